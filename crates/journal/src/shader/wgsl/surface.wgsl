// What a physical material is like at one point: its numbers, times its maps.

#if PHYSICAL
// `material/physical.rs` says what each field holds.
struct DbPhysical {
    base_color: vec4f,
    emissive: vec4f,
    specular: vec4f,
    finish: vec4f,
    clearcoat: vec4f,
    sheen: vec4f,
    volume: vec4f,
    transmission: vec4f,
    backdrop: vec4f,
    maps: array<vec4f, 28>,
}

@group(0) @binding(6) var<uniform> db_physical: DbPhysical;

#for images
@group(1) @binding($TEXTURE_BINDING) var db_image_$T: texture_2d<f32>;
@group(1) @binding($SAMPLER_BINDING) var db_image_sampler_$T: sampler;
#end

#if MAPS
fn db_map_uv(in: DbVaryings, kind: i32) -> vec2f {
    let axes = db_physical.maps[2 * kind];
    let rest = db_physical.maps[2 * kind + 1];
#if MAP_UVS
    let uv = select(in.map_uvs.xy, in.map_uvs.zw, rest.z != 0.0);
#else
    var uv = vec2f(in.world_position.w, in.local_position.w);
#if SPARE_UVS
    uv = select(uv, in.scalars.zw, rest.z != 0.0);
#end
#end
    return axes.xy * uv.x + axes.zw * uv.y + rest.xy;
}
#end

#for maps
fn db_map_$N(in: DbVaryings) -> vec4f {
    return textureSample(db_image_$T, db_image_sampler_$T, db_map_uv(in, $N));
}
#end

// Both of these are premultiplied.
fn db_decode(color: vec4f) -> vec4f {
    return vec4f(db_linear_from_srgb(max(db_straight_rgb(color), vec3f())) * color.a, color.a);
}

fn db_encode(color: vec4f) -> vec4f {
    return vec4f(db_srgb_from_linear(db_straight_rgb(color)) * color.a, color.a);
}

// Linear and premultiplied.
fn db_base_color(in: DbVaryings) -> vec4f {
    var color = in.color * db_physical.base_color;
#if BASE_COLOR_MAP
#if OPAQUE_SURFACE
    color *= vec4f(db_map_$BASE_COLOR_MAP(in).rgb, 1.0);
#else
    color *= db_map_$BASE_COLOR_MAP(in);
#end
#end
#if ANY_LAYER
    return db_premultiply(color) * db_decode(db_layers(in));
#else
    return db_premultiply(color);
#end
}
#end

#if NORMAL_MAPS
// The normal that a map's texel stands for. Without tangents, the slopes of its coordinates say
// which way the map lies.
fn db_bent(in: DbVaryings, kind: i32, texel: vec3f, scale: f32, normal: vec3f, is_front: bool) -> vec3f {
    let uv = db_map_uv(in, kind);
    let steps = mat2x3f(dpdx(in.world_position.xyz), dpdy(in.world_position.xyz));
    let u = vec2f(dpdx(uv.x), dpdy(uv.x));
    let v = vec2f(dpdx(uv.y), dpdy(uv.y));
    let side = select(-1.0, 1.0, is_front);
    let turn = sign(u.x * v.y - u.y * v.x) * side;
    var right = steps * vec2f(v.y, -v.x) * turn;
    var up = steps * vec2f(u.y, -u.x) * turn;
#if MESH_TANGENT
    if any(in.tangent.xyz != vec3f()) {
        right = in.tangent.xyz * side;
        up = cross(normal, in.tangent.xyz) * in.tangent.w;
    }
#end
    right = db_unit(right - normal * dot(normal, right), vec3f());
    up = db_unit(up - normal * dot(normal, up), vec3f());
    let slope = 2.0 * texel - 1.0;
    return db_unit((right * slope.x + up * slope.y) * scale + normal * slope.z, normal);
}
#end

#if REFLECTS
struct DbSurface {
    color: vec3f,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
    // What a non-metal reflects head on, and at a grazing angle.
    specular: vec4f,
    emissive: vec3f,
    occlusion: f32,
    // Its strength and its roughness.
    coat: vec2f,
    coat_normal: vec3f,
    sheen: vec4f,
    transmission: f32,
    thickness: f32,
}

fn db_surface(in: DbVaryings, color: vec3f, normal: vec3f, is_front: bool) -> DbSurface {
    var it = DbSurface(
        color, normal, db_physical.finish.x, db_physical.finish.y, db_physical.specular, db_physical.emissive.rgb, 1.0,
        db_physical.clearcoat.xy, normal, db_physical.sheen, db_physical.transmission.x, db_physical.volume.w,
    );
#if METALLIC_ROUGHNESS_MAP
    let finish = db_map_$METALLIC_ROUGHNESS_MAP(in);
    it.metallic *= finish.b;
    it.roughness *= finish.g;
#end
#if NORMAL_MAP
    it.normal = db_bent(in, $NORMAL_MAP, db_map_$NORMAL_MAP(in).rgb, db_physical.finish.z, normal, is_front);
#end
#if EMISSIVE_MAP
    it.emissive *= db_map_$EMISSIVE_MAP(in).rgb;
#end
#if OCCLUSION_MAP
    it.occlusion = mix(1.0, db_map_$OCCLUSION_MAP(in).r, db_physical.emissive.w);
#end
#if TRANSMISSION_MAP
    it.transmission *= db_map_$TRANSMISSION_MAP(in).r;
#end
#if THICKNESS_MAP
    it.thickness *= db_map_$THICKNESS_MAP(in).g;
#end
#if SPECULAR_COLOR_MAP
    it.specular *= vec4f(db_map_$SPECULAR_COLOR_MAP(in).rgb, 1.0);
#end
#if SPECULAR_MAP
    it.specular.a *= db_map_$SPECULAR_MAP(in).a;
#end
#if CLEARCOAT_MAP
    it.coat.x *= db_map_$CLEARCOAT_MAP(in).r;
#end
#if CLEARCOAT_ROUGHNESS_MAP
    it.coat.y *= db_map_$CLEARCOAT_ROUGHNESS_MAP(in).g;
#end
#if CLEARCOAT_NORMAL_MAP
    let coat_texel = db_map_$CLEARCOAT_NORMAL_MAP(in).rgb;
    it.coat_normal = db_bent(in, $CLEARCOAT_NORMAL_MAP, coat_texel, db_physical.clearcoat.z, normal, is_front);
#end
#if SHEEN_COLOR_MAP
    it.sheen *= vec4f(db_map_$SHEEN_COLOR_MAP(in).rgb, 1.0);
#end
#if SHEEN_ROUGHNESS_MAP
    it.sheen.a *= db_map_$SHEEN_ROUGHNESS_MAP(in).a;
#end
    it.specular = vec4f(min(it.specular.rgb, vec3f(1.0)), 1.0) * it.specular.a;
    // A highlight that is narrower than a pixel would flicker, so a tight curve counts as rough.
    let bend = max(abs(dpdx(normal)), abs(dpdy(normal)));
    let blur = max(max(bend.x, bend.y), bend.z);
    it.roughness = min(max(it.roughness, 0.05) + blur, 1.0);
    it.coat.y = min(max(it.coat.y, 0.05) + blur, 1.0);
    return it;
}
#end
