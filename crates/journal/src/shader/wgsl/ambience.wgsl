// A scene's surroundings: its environment, its shadows, and the way from light to a picture.

#if ENVIRONMENT || SHADOWS
struct DbShadowView {
    tile_from_world: mat4x4f,
    // The origin and the side of its tile in the texture, and the side of a texel in the world.
    tile: vec4f,
}

struct DbAmbience {
    // Where in the environment's texture each level is, and then the table of responses.
    places: array<vec4f, 10>,
    // Its intensity and its turns, the exposure, and 1 if tones are mapped.
    settings: vec4f,
    // The light from everywhere that physical materials get, with the side of a shadow's texel.
    ambient: vec4f,
    // For each light, its first view and the one after its last.
    views_of: array<vec4i, 8>,
    views: array<DbShadowView, 11>,
}

@group(0) @binding(5) var<uniform> db_ambience: DbAmbience;
#end

#for environment
@group(1) @binding($TEXTURE_BINDING) var db_environment: texture_2d<f32>;
@group(1) @binding($SAMPLER_BINDING) var db_environment_sampler: sampler;

const DB_PI = 3.14159265;
const DB_ROUGHEST = 8;
const DB_RESPONSES = 9;

fn db_environment_at(place: i32, at: vec2f) -> vec3f {
    let part = db_ambience.places[place];
    return textureSampleLevel(db_environment, db_environment_sampler, part.xy + part.zw * at, 0.0).rgb;
}

fn db_on_panorama(direction: vec3f) -> vec2f {
    let turns = atan2(direction.z, direction.x + 1e-20) / (2.0 * DB_PI) + db_ambience.settings.y;
    return vec2f(fract(turns + 0.5), acos(clamp(direction.y, -1.0, 1.0)) / DB_PI);
}

// What a white matte surface sends on.
fn db_irradiance(normal: vec3f) -> vec3f {
    return db_environment_at(DB_ROUGHEST, db_on_panorama(normal)) * db_ambience.settings.x;
}

fn db_radiance(direction: vec3f, roughness: f32) -> vec3f {
    let at = db_on_panorama(direction);
    let level = pow(clamp(roughness, 1e-9, 0.9999), 2.0 / 3.0) * f32(DB_ROUGHEST);
    let sharper = db_environment_at(i32(level), at);
    return mix(sharper, db_environment_at(i32(level) + 1, at), fract(level)) * db_ambience.settings.x;
}

// Khronos's PBR Neutral. It takes off the 4% that any non-metal reflects, leaves colours alone up
// to a knee, and above that squeezes the brightest channel and lets the others fade to white.
const DB_KNEE = 0.76;
const DB_WHITENING = 0.15;

fn db_shown(light: vec3f) -> vec3f {
    var color = max(light, vec3f()) * db_ambience.settings.z;
    if db_ambience.settings.w == 0.0 {
        return saturate(color);
    }
    let least = min(min(color.r, color.g), min(color.b, 0.08));
    color -= least - least * least / 0.16;
    let peak = max(max(color.r, color.g), color.b);
    if peak < DB_KNEE {
        return color;
    }
    let room = 1.0 - DB_KNEE;
    let squeezed = 1.0 - room * room / (peak + room - DB_KNEE);
    return mix(vec3f(squeezed), color * (squeezed / peak), 1.0 / (DB_WHITENING * (peak - squeezed) + 1.0));
}

// The light that would be shown as this colour.
fn db_unshown(shown: vec3f) -> vec3f {
    var color = shown;
    if db_ambience.settings.w != 0.0 {
        let squeezed = min(max(max(color.r, color.g), color.b), 0.99);
        if squeezed > DB_KNEE {
            let room = 1.0 - DB_KNEE;
            let peak = room * room / (1.0 - squeezed) - room + DB_KNEE;
            let unfaded = mix(vec3f(squeezed), color, DB_WHITENING * (peak - squeezed) + 1.0);
            color = max(unfaded, vec3f()) * (peak / squeezed);
        }
        let least = min(min(color.r, color.g), min(color.b, 0.04));
        color += sqrt(least * 0.16) - least;
    }
    return color / max(db_ambience.settings.z, 1e-20);
}
#end

#for shadows
@group(1) @binding($TEXTURE_BINDING) var db_shadows: texture_depth_2d;
@group(1) @binding($SAMPLER_BINDING) var db_shadow_sampler: sampler_comparison;

// Nine filtered taps, which reach two texels from their middle.
fn db_filtered_shadow(at: vec2f, depth: f32) -> f32 {
    var sum = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2f(f32(tap % 3 - 1), f32(tap / 3 - 1)) * db_ambience.ambient.w;
        sum += textureSampleCompareLevel(db_shadows, db_shadow_sampler, at + offset, depth);
    }
    return sum / 9.0;
}

// The share of a light that reaches a point. The first view that holds the point counts, and fades
// into the next towards its sides.
fn db_unshaded(light: i32, position: vec3f, normal: vec3f, direction: vec3f) -> f32 {
    let views = db_ambience.views_of[light];
    // Lifted by this many texels, a plane at any slope is clear of itself under the whole filter.
    let lift = normal * (0.5 + 3.0 * length(cross(normal, direction)));
    var lit = 0.0;
    var weight = 0.0;
    for (var index = views.x; index < views.y && weight < 1.0; index++) {
        let view = db_ambience.views[index];
        let away = (view.tile_from_world * vec4f(position, 1.0)).w;
        let placed = view.tile_from_world * vec4f(position + lift * (view.tile.w * away), 1.0);
        let at = placed.xyz / max(placed.w, 1e-30);
        let inside = 0.5 - max(abs(at.x - 0.5), abs(at.y - 0.5)) - 2.0 * db_ambience.ambient.w / view.tile.z;
        if inside > 0.0 && at.z < 1.0 {
            let share = (1.0 - weight) * min(inside * 16.0, 1.0);
            lit += share * db_filtered_shadow(view.tile.xy + at.xy * view.tile.z, at.z);
            weight += share;
        }
    }
    return select(1.0, lit / max(weight, 1e-30), weight > 0.0);
}
#end
