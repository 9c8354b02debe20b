// The light that a physical surface sends to the eye, by the model in glTF's specification.

#if REFLECTS
fn db_most(color: vec3f) -> f32 {
    return max(max(color.r, color.g), color.b);
}

// Schlick's curve, from what is reflected head on to what is at a grazing angle.
fn db_fresnel(reflectance: vec4f, cosine: f32) -> vec3f {
    let rest = 1.0 - cosine;
    return mix(reflectance.rgb, reflectance.aaa, rest * rest * rest * rest * rest);
}

// GGX's facets with Smith's masking, times the cosine of the light's angle.
fn db_highlight(normal: vec3f, eye: vec3f, light: vec3f, halfway: vec3f, roughness: f32) -> f32 {
    let squared = roughness * roughness * roughness * roughness;
    let cosines = saturate(vec2f(dot(normal, eye), dot(normal, light)));
    // The cross product keeps the digits that one less the cosine squared would lose.
    let across = cross(normal, halfway);
    let spread = dot(across, across) * (1.0 - squared) + squared;
    let masking = dot(cosines.yx, sqrt(cosines * cosines * (1.0 - squared) + squared));
    return squared / (DB_PI * spread * spread) * 0.5 * cosines.y / max(masking, 1e-6);
}

#if SHEEN
// The Charlie distribution, with Neubelt's visibility.
fn db_sheen(n_v: f32, n_l: f32, n_h: f32, roughness: f32) -> f32 {
    let power = 1.0 / pow(max(roughness, 0.07), 2.0);
    let fibres = (2.0 + power) * pow(max(1.0 - n_h * n_h, 1e-4), 0.5 * power) / (2.0 * DB_PI);
    return fibres / max(4.0 * (n_l + n_v - n_l * n_v), 1e-4);
}
#end

// The shares of an even light that leave after one bounce among the facets, and after several. With
// the second, after Fdez-Agüera, a rough white surface loses nothing.
fn db_bounces(reflectance: vec4f, response: vec2f) -> mat2x3f {
    let once = reflectance.rgb * response.x + reflectance.a * response.y;
    let missed = 1.0 - response.x - response.y;
    let mean = mix(reflectance.rgb, reflectance.aaa, 1.0 / 21.0);
    return mat2x3f(once, once * mean * missed / (1.0 - mean * missed));
}

// A rough reflection leans towards the normal.
fn db_reflected(normal: vec3f, eye: vec3f, roughness: f32) -> vec3f {
    let leaning = mix(reflect(-eye, normal), normal, roughness * roughness * roughness * roughness);
    return db_radiance(db_unit(leaning, normal), roughness) + db_ambience.ambient.rgb;
}

#for backdrop
@group(1) @binding($TEXTURE_BINDING) var db_backdrop: texture_2d<f32>;
@group(1) @binding($SAMPLER_BINDING) var db_backdrop_sampler: sampler;

// What is behind the point at which a ray leaves the glass, premultiplied. Rough glass reads a
// smaller mipmap, four times over so that its texels do not show.
fn db_behind(exit: vec3f, roughness: f32) -> vec4f {
    let pixel = db_scene.pixels_from_world * vec4f(exit, 1.0);
    let at = pixel.xy / max(pixel.w, 1e-20) * db_physical.backdrop.xy + db_physical.backdrop.zw;
    let smallest = -log2(db_physical.backdrop.x);
    // Even the roughest glass sends most light on within a narrow cone, and so shows what is close
    // behind.
    let level = clamp(smallest - 3.5, 0.0, smallest * roughness * saturate(2.0 * db_physical.finish.w - 2.0));
    let reach = db_physical.backdrop.xy * 0.5 * (exp2(level) - 1.0);
    var sum = vec4f();
    for (var tap = 0; tap < 4; tap++) {
        let corner = vec2f(f32(tap % 2), f32(tap / 2)) * 2.0 - 1.0;
        sum += textureSampleLevel(db_backdrop, db_backdrop_sampler, at + corner * reach, level);
    }
    return vec4f(db_unshown(db_linear_from_srgb(saturate(db_straight_rgb(sum)))) * sum.a, sum.a) / 4.0;
}
#end

// The light that the layers of a surface send to the eye. `matte` is yet to be coloured.
struct DbGathered {
    matte: vec3f,
    shine: vec3f,
    sheen: vec3f,
    coat: vec3f,
}

const DB_COAT = vec4f(0.04, 0.04, 0.04, 1.0);

fn db_from_lights(it: DbSurface, position: vec3f, facing: vec3f, eye: vec3f) -> DbGathered {
    var sum: DbGathered;
    for (var index = 0; index < i32(db_scene.ambient.w); index++) {
        let light = db_scene.lights[index];
        let offset = light.place.xyz - position * light.place.w;
        let direction = db_unit(offset, it.normal);
        let squared = max(dot(offset, offset), 1e-8);
        let reach = squared * light.color.w * light.color.w;
        let falloff = saturate(1.0 - reach * reach) / squared;
        let arriving = light.color.rgb * falloff * db_beam(index, position, facing, direction);
        let halfway = db_unit(direction + eye, it.normal);
        let v_h = saturate(dot(eye, halfway));
        let n_l = saturate(dot(it.normal, direction));
        let fresnel = db_fresnel(it.specular, v_h);
        let mirrored = mix(fresnel, db_fresnel(vec4f(it.color, 1.0), v_h), it.metallic);
        sum.matte += arriving * (n_l * (1.0 - db_most(fresnel)) / DB_PI);
        sum.shine += arriving * mirrored * db_highlight(it.normal, eye, direction, halfway, it.roughness);
#if SHEEN
        sum.sheen += arriving * n_l * db_sheen(saturate(dot(it.normal, eye)), n_l, dot(it.normal, halfway), it.sheen.a);
#end
#if CLEARCOAT
        sum.coat += arriving * db_fresnel(DB_COAT, v_h) * db_highlight(it.coat_normal, eye, direction, halfway, it.coat.y);
#end
    }
    return sum;
}

// From the base colour, which is linear and premultiplied, to what is shown.
fn db_reflect(in: DbVaryings, base: vec4f, facing: vec3f, is_front: bool) -> vec4f {
    let position = in.world_position.xyz;
    let eye = db_towards_eye(position);
    let it = db_surface(in, db_straight_rgb(base), facing, is_front);
    var sum = db_from_lights(it, position, facing, eye);

    let n_v = saturate(dot(it.normal, eye));
    let response = db_environment_at(DB_RESPONSES, vec2f(n_v, it.roughness)).xy;
    let irradiance = (db_irradiance(it.normal) + db_ambience.ambient.rgb) * it.occlusion;
    // After Lagarde: a crevice hides less of a sharp reflection that leaves it head on.
    let openness = saturate(pow(n_v + it.occlusion + 1e-6, exp2(-16.0 * it.roughness - 1.0)) - 1.0 + it.occlusion);
    let around = mat2x3f(db_reflected(it.normal, eye, it.roughness) * openness, irradiance);
    let plain = db_bounces(it.specular, response);
    let metal = db_bounces(vec4f(it.color, 1.0), response);
    let entering = 1.0 - db_most(plain[0] + plain[1]);
    sum.shine += around[0] * mix(plain[0], metal[0], it.metallic) + around[1] * mix(plain[1], metal[1], it.metallic);
    sum.matte += irradiance * entering;

    let body = it.color * (1.0 - it.metallic);
    var alpha = 1.0;
#if TRANSMISSION
    let depth = it.thickness * in.offset_and_scale.z;
    let behind = db_behind(position + refract(-eye, it.normal, 1.0 / db_physical.finish.w) * depth, it.roughness);
    let passed = exp(-db_physical.volume.rgb * depth) * entering;
    sum.matte = mix(sum.matte, behind.rgb * passed, it.transmission);
    alpha -= (1.0 - behind.a) * it.transmission * dot(body * passed, vec3f(1.0 / 3.0));
#end
    var light = sum.matte * body + sum.shine;
#if SHEEN
    let fuzz = min(db_environment_at(DB_RESPONSES, vec2f(n_v, it.sheen.a)).z, 1.0);
    light = light * (1.0 - db_most(it.sheen.rgb) * fuzz) + it.sheen.rgb * (sum.sheen + irradiance * fuzz);
#end
    light += it.emissive;
#if CLEARCOAT
    let coat_n_v = saturate(dot(it.coat_normal, eye));
    let coat_response = db_environment_at(DB_RESPONSES, vec2f(coat_n_v, it.coat.y)).xy;
    sum.coat += db_reflected(it.coat_normal, eye, it.coat.y) * db_bounces(DB_COAT, coat_response)[0] * it.occlusion;
    light = light * (1.0 - it.coat.x * db_fresnel(DB_COAT, coat_n_v)) + it.coat.x * sum.coat;
#end
    return db_premultiply(vec4f(db_srgb_from_linear(db_shown(light / max(alpha, 1e-3))), alpha * base.a));
}
#end
