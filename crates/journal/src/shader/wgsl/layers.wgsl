// Samples and combines the texture layers.

// The fragment's own array layer, and the packed region of the first layer.
var<private> db_array_layer: f32;
var<private> db_region: vec2u;

#for layers
#if TEXTURED
#for textures
#if ARRAY
@group(1) @binding($TEXTURE_BINDING) var db_texture_$Nx$T: texture_2d_array<f32>;
#else
@group(1) @binding($TEXTURE_BINDING) var db_texture_$Nx$T: texture_2d<f32>;
#end
@group(1) @binding($SAMPLER_BINDING) var db_sampler_$Nx$T: sampler;
#end

#if FOLDED || PART
fn db_fetch_$N(at: vec2f, region: DbRegion, array_layer: i32, level: f32) -> vec4f {
#if SEVERAL
    var color: vec4f;
    switch region.slot.binding {
#for textures
        $CASE: {
            color = textureSampleLevel(db_texture_$Nx$T, db_sampler_$Nx$T, at, level);
        }
#end
    }
    return color;
#else
    return textureSampleLevel(db_texture_$Nx0, db_sampler_$Nx0, at$ARRAY_LAYER, level);
#end
}

// Each of the two levels is kept within the region by itself.
fn db_tap_$N(texel: vec2f, region: DbRegion, array_layer: i32, level: f32) -> vec4f {
#if MINIFIES
    let finer = max(floor(level), 0.0);
    // Exactly 0 would call for the filter that magnifies.
    let least = select(0.0, 1.0 / 256.0, level >= 0.0 && db_flag(region, DB_FILTERS_DIFFER));
    let color = db_fetch_$N(db_confine_to_level(texel, region, finer), region, array_layer, max(finer, least));
    if level <= finer {
        return color;
    }
    let coarser = db_fetch_$N(db_confine_to_level(texel, region, finer + 1.0), region, array_layer, finer + 1.0);
    return mix(color, coarser, level - finer);
#else
    return db_fetch_$N(db_confine(texel, region), region, array_layer, 0.0);
#end
}

fn db_sample_$N(uv: vec2f) -> vec4f {
#if FOLDED
    let texels = db_region_texels(db_region);
    let number = db_region_number(db_region);
#if SEVERAL
    let region = DbRegion(texels.xy, texels.zw, db_material.slots[min(number, DB_MAX_SLOTS - 1u)]);
#else
    let region = DbRegion(texels.xy, texels.zw, db_material.slots[0]);
#end
    let array_layer = i32(round(db_array_layer + f32(number)));
#else
    let layer = db_material.layers[$N];
    let region = DbRegion(layer.region.xy, layer.region.zw, layer.texture);
    let array_layer = i32(round(db_array_layer + db_material.array_layers[$N]));
#end
    var texel = uv * region.size;
    // The gradients come from before the wrap, which would make them jump.
#if MINIFIES
    let level = db_choose_level(region, dpdx(texel), dpdy(texel));
#else
    let level = -1.0;
#end
#if NEAREST
    let texels_per_pixel = fwidth(texel);
#end
#if PART
    let mirrored = 1.0 - abs(1.0 - 2.0 * fract(uv / 2.0));
    texel = select(select(uv, fract(uv), $REPEATS), mirrored, $MIRRORS) * region.size;
#end
#if NEAREST
    texel = select(texel, db_nearest(texel, texels_per_pixel), level < 0.0 && db_flag(region, DB_MAGNIFIES_NEAREST));
#end
    var color = db_tap_$N(texel, region, array_layer, level);
#if SEAMS
    // Within half a texel of a repeating side, the opposite side has a share.
    let across = region.size - texel;
    let share = select(vec2f(), max(0.5 - min(texel, across) * exp2(-max(level, 0.0)), vec2f()), $REPEATS);
    let beside = db_tap_$N(vec2f(across.x, texel.y), region, array_layer, level);
    let below = db_tap_$N(vec2f(texel.x, across.y), region, array_layer, level);
    let opposite = db_tap_$N(across, region, array_layer, level);
    color = mix(mix(color, beside, share.x), mix(below, opposite, share.x), share.y);
#end
#if ONE_CHANNEL
    color = select(color, color.rrrr, db_flag(region, DB_ONE_CHANNEL));
#end
#if FOLDED
    color = select(color, vec4f(1.0), db_is_white(db_region));
#end
    return color;
}
#else
fn db_sample_$N(uv: vec2f) -> vec4f {
    let array_layer = i32(round(db_array_layer + db_material.array_layers[$N]));
    let color = textureSample(db_texture_$Nx0, db_sampler_$Nx0, uv$ARRAY_LAYER);
#if ONE_CHANNEL
    return color.rrrr;
#else
    return color;
#end
}
#end
#end

#if FIRST
#if TEXTURED
fn db_first_layer(in: DbVaryings) -> vec4f {
#if RAMPS
    let place = db_ramp(in.ramp, in.uvs_0.xy);
    return db_sample_0(place.xy) * place.z;
#else
    return db_sample_0(in.uvs_0.xy);
#end
}
#end
#end

fn db_combine_$N(texel: vec4f, previous: vec4f, draw_color: vec4f) -> vec4f {
    let constant = db_material.layers[$N].constant;
    return saturate(vec4f(($COLOR_RULE).rgb, ($ALPHA_RULE).a));
}

#end
fn db_layers(in: DbVaryings) -> vec4f {
#if MESH_SCALARS
    db_array_layer = in.scalars.x;
#end
#if ANY_FOLDED
    db_region = in.packed.xy;
#end
#if PHYSICAL
    // The colours are multiplied in later, in linear light.
    let draw_color = vec4f(1.0);
#else
#if VARYING_COLOR
    let draw_color = in.color;
#else
    let draw_color = db_premultiply(db_unpack_color(in.packed.z));
#end
#end
    var color = draw_color;
#for layers
#if TEXTURED
#if FIRST
    color = db_combine_$N(db_first_layer(in), color, draw_color);
#else
    color = db_combine_$N(db_sample_$N(in.$PAIR.$U$V), color, draw_color);
#end
#else
    color = db_combine_$N(vec4f(1.0), color, draw_color);
#end
#end
#if HOOK
#if ANY_FOLDED
    // The hook's own coordinates span the whole texture.
    db_region = in.packed.zw;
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

