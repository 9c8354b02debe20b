// Light, which adds up in linear space, and fog.

#if SHADED
fn db_towards_eye(position: vec3f) -> vec3f {
    return db_unit(db_scene.eye.xyz - position * db_scene.eye.w, vec3f(0.0, 0.0, 1.0));
}

// The unit normal, in world space, of the side that is seen.
fn db_normal(in: DbVaryings, is_front: bool) -> vec3f {
    let eye = db_towards_eye(in.world_position.xyz);
    let facet = db_unit(cross(dpdx(in.world_position.xyz), dpdy(in.world_position.xyz)), eye);
    let seen = select(-facet, facet, dot(facet, eye) >= 0.0);
#if SMOOTH
    return db_unit(select(-in.normal, in.normal, is_front), seen);
#else
    return seen;
#end
}
#end

#if LIT || REFLECTS
// The share of a light that its beam and its shadows let through to a point.
fn db_beam(light: i32, position: vec3f, normal: vec3f, direction: vec3f) -> f32 {
    let within = saturate(dot(db_scene.lights[light].beam, vec4f(-direction, 1.0)));
#if SHADOWS
    if within > 0.0 {
        return within * within * db_unshaded(light, position, normal, direction);
    }
#end
    return within * within;
}
#end

#if LIT
fn db_light(color: vec4f, position: vec3f, normal: vec3f) -> vec4f {
    let eye = db_towards_eye(position);
    var diffuse = db_scene.ambient.rgb;
#if ENVIRONMENT
    diffuse += db_irradiance(normal);
#end
    var highlight = vec3f();
    for (var index = 0; index < i32(db_scene.ambient.w); index++) {
        let light = db_scene.lights[index];
        let offset = light.place.xyz - position * light.place.w;
        let reach = length(offset) * light.color.w;
        let falloff = saturate(1.0 - reach * reach);
        let direction = db_unit(offset, normal);
        let beam = db_beam(index, position, normal, direction);
        let arriving = light.color.rgb * falloff * falloff * beam * max(dot(normal, direction), 0.0);
        let alignment = max(dot(normal, db_unit(direction + eye, normal)), 1e-6);
        diffuse += arriving;
        highlight += arriving * pow(alignment, db_material.highlight.y);
    }
    let albedo = db_linear_from_srgb(saturate(db_straight_rgb(color)));
    let lit = saturate(albedo * diffuse + highlight * db_material.highlight.x);
    return db_premultiply(vec4f(db_srgb_from_linear(lit), color.a));
}
#end

#if FOG
fn db_fog(color: vec4f, position: vec3f) -> vec4f {
    let away = dot(db_scene.distance_from_world, vec4f(position, 1.0));
#if LINEAR_FOG
    let clarity = (db_material.fog.y - away) * db_material.fog.x;
#else
    let thickness = max(away, 0.0) * db_material.fog.x;
#if EXP2_FOG
    let clarity = exp(-thickness * thickness);
#else
    let clarity = exp(-thickness);
#end
#end
    let amount = (1.0 - saturate(clarity)) * db_material.fog_color.a;
    return vec4f(mix(color.rgb, db_material.fog_color.rgb * color.a, amount), color.a);
}
#end

