// The blend modes of the W3C's "Compositing and Blending", on colours that are not premultiplied.

#if BLEND
#for blend_modes
const DB_MODE_$NAME = $Nu;
#end

fn db_least(color: vec3f) -> f32 {
    return min(min(color.r, color.g), color.b);
}

fn db_spread(color: vec3f) -> f32 {
    return -db_least(-color) - db_least(color);
}

fn db_saturated_like(color: vec3f, like: vec3f) -> vec3f {
    return (color - db_least(color)) * db_spread(like) / max(db_spread(color), 1e-4);
}

// The colour with the luminosity of another, made greyer where it would leave the range.
fn db_lit_like(color: vec3f, like: vec3f) -> vec3f {
    let weights = vec3f(0.3, 0.59, 0.11);
    let wanted = dot(like, weights);
    let tint = color - dot(color, weights);
    let room = vec2f(wanted, 1.0 - wanted) / max(-vec2f(db_least(tint), db_least(-tint)), vec2f(1e-6));
    return wanted + tint * min(min(room.x, room.y), 1.0);
}

fn db_hard_light(above: vec3f, below: vec3f) -> vec3f {
    return select(1.0 - 2.0 * (1.0 - above) * (1.0 - below), 2.0 * above * below, above <= vec3f(0.5));
}

fn db_mix_colors(mode: u32, above: vec3f, below: vec3f) -> vec3f {
    var mixed = above;
    switch mode {
        case DB_MODE_MULTIPLY: { mixed = above * below; }
        case DB_MODE_SCREEN: { mixed = above + below - above * below; }
        case DB_MODE_OVERLAY: { mixed = db_hard_light(below, above); }
        case DB_MODE_DARKEN: { mixed = min(above, below); }
        case DB_MODE_LIGHTEN: { mixed = max(above, below); }
        case DB_MODE_COLOR_DODGE: { mixed = saturate(below / max(1.0 - above, vec3f(1e-4))); }
        case DB_MODE_COLOR_BURN: { mixed = 1.0 - saturate((1.0 - below) / max(above, vec3f(1e-4))); }
        case DB_MODE_HARD_LIGHT: { mixed = db_hard_light(above, below); }
        case DB_MODE_SOFT_LIGHT: {
            let lifted = select(sqrt(below), ((16.0 * below - 12.0) * below + 4.0) * below, below <= vec3f(0.25));
            mixed = below + (2.0 * above - 1.0) * select(lifted - below, below * (1.0 - below), above <= vec3f(0.5));
        }
        case DB_MODE_DIFFERENCE: { mixed = abs(above - below); }
        case DB_MODE_EXCLUSION: { mixed = above + below - 2.0 * above * below; }
        case DB_MODE_HUE: { mixed = db_lit_like(db_saturated_like(above, below), below); }
        case DB_MODE_SATURATION: { mixed = db_lit_like(db_saturated_like(below, above), below); }
        case DB_MODE_COLOR: { mixed = db_lit_like(above, below); }
        case DB_MODE_LUMINOSITY: { mixed = db_lit_like(below, above); }
        default: {}
    }
    return mixed;
}
#end
