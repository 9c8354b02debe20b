// Samples and combines the texture layers.

// The fragment's own array layer, and its record's packed region.
var<private> db_array_layer: f32;
var<private> db_region: vec2u;

// Keeps a filter from reaching outside a region, so that atlas tiles need no border.
fn db_confine(texel: vec2f, region: vec4f, layer: DbLayer) -> vec2f {
    return (min(max(texel, vec2f(0.5)), region.zw - 0.5) + region.xy) * layer.texel_size;
}

// Where a pixel's centre is on a border between texels, the choice must not hang on rounding.
fn db_nearest(texel: vec2f, texels_per_pixel: vec2f) -> vec2f {
    return floor(texel + min(texels_per_pixel, vec2f(1.0)) / 64.0) + 0.5;
}

#for layers
#if TEXTURED
#if ARRAY
@group(1) @binding($TEXTURE_BINDING) var db_texture_$N: texture_2d_array<f32>;
#else
@group(1) @binding($TEXTURE_BINDING) var db_texture_$N: texture_2d<f32>;
#end
@group(1) @binding($SAMPLER_BINDING) var db_sampler_$N: sampler;

#if PART
fn db_tap_$N(texel: vec2f, array_layer: i32, dx: vec2f, dy: vec2f) -> vec4f {
    let layer = db_material.layers[$N];
    let at = db_confine(texel, layer.region, layer);
    return textureSampleGrad(db_texture_$N, db_sampler_$N, at$ARRAY_LAYER, dx, dy);
}
#end

fn db_sample_$N(uv: vec2f) -> vec4f {
    let layer = db_material.layers[$N];
#if FOLDED
    let array_layer = i32(round(db_array_layer + db_region_array_layer(db_region)));
    let region = db_region_texels(db_region);
    var texel = uv * region.zw;
#if NEAREST
    texel = db_nearest(texel, fwidth(texel));
#end
    let at = db_confine(texel, region, layer);
    let color = textureSampleLevel(db_texture_$N, db_sampler_$N, at$ARRAY_LAYER, 0.0);
    return select(color.$CHANNELS, vec4f(1.0), db_region.x == DB_NONE);
#else
    let array_layer = i32(round(db_array_layer + db_material.array_layers[$N]));
#if PART
    // The gradients come from before the wrap, which would make them jump.
    let size = layer.region.zw;
    let dx = dpdx(uv) * size * layer.texel_size;
    let dy = dpdy(uv) * size * layer.texel_size;
    let mirrored = 1.0 - abs(1.0 - 2.0 * fract(uv / 2.0));
    let texel = select(select(uv, fract(uv), $REPEATS), mirrored, $MIRRORS) * size;
    var color = db_tap_$N(texel, array_layer, dx, dy);
#if SEAMS
    // Within half a texel of a repeating side, the opposite side has a share.
    let share = select(vec2f(), max(0.5 - min(texel, size - texel), vec2f()), $REPEATS);
    let across = size - texel;
    let beside = db_tap_$N(vec2f(across.x, texel.y), array_layer, dx, dy);
    let below = db_tap_$N(vec2f(texel.x, across.y), array_layer, dx, dy);
    let opposite = db_tap_$N(across, array_layer, dx, dy);
    color = mix(mix(color, beside, share.x), mix(below, opposite, share.x), share.y);
#end
    return color.$CHANNELS;
#else
    return textureSample(db_texture_$N, db_sampler_$N, uv$ARRAY_LAYER).$CHANNELS;
#end
#end
}
#end

fn db_combine_$N(texel: vec4f, previous: vec4f, draw_color: vec4f) -> vec4f {
    let constant = db_material.layers[$N].constant;
    return saturate(vec4f(($COLOR_RULE).rgb, ($ALPHA_RULE).a));
}

#end
fn db_layers(in: DbVaryings) -> vec4f {
#if ANY_ARRAY
    db_array_layer = in.scalars.x;
#end
#if ANY_FOLDED
    db_region = in.packed.xy;
#end
#if VARYING_COLOR
    let draw_color = in.color;
#else
    let draw_color = db_premultiply(db_unpack_color(in.packed.z));
#end
    var color = draw_color;
#for layers
#if TEXTURED
#if SHAPES
    let uv_$N = select(in.uv_$N, vec2f(length(in.uv_$N), 0.5), in.scalars.z > 0.5);
#else
    let uv_$N = in.uv_$N;
#end
    color = db_combine_$N(db_sample_$N(uv_$N), color, draw_color);
#else
    color = db_combine_$N(vec4f(1.0), color, draw_color);
#end
#end
    return color;
}

#if HOOK
// Every layer is sampled, because a branch would leave the gradients undefined.
fn sample_layer(layer: u32, uv: vec2f) -> vec4f {
    var color = vec4f(1.0);
#for layers
#if TEXTURED
    color = select(color, db_sample_$N(uv), layer == $Nu);
#end
#end
    return color;
}
#end

