// The formulas that make a colour from one or two pictures. `recorder/layers/picture.rs` has the
// diagram of their numbers.

#if EFFECT
@group(1) @binding(0) var db_first_page: texture_2d<f32>;
@group(1) @binding(1) var db_first_sampler: sampler;
@group(1) @binding(2) var db_second_page: texture_2d<f32>;
@group(1) @binding(3) var db_second_sampler: sampler;

// Keeps the filter from a picture's neighbours on the page.
fn db_within_picture(at: vec2f, bounds: vec4f) -> vec2f {
    return min(max(at, bounds.xy + 0.5), bounds.zw - 0.5);
}

// What the filter would leave of the edge texels, if transparent ones lay around them.
fn db_picture_share(at: vec2f, bounds: vec4f, flags: u32) -> f32 {
    let shares = saturate(min(at - bounds.xy, bounds.zw - at) + 0.5);
    return select(shares.x * shares.y, 1.0, (flags & DB_EXTENDED) != 0u);
}

fn db_first_texels(in: DbVaryings, at: vec2f) -> vec4f {
    let uv = db_within_picture(at, in.first_bounds) / vec2f(textureDimensions(db_first_page));
    let color = textureSampleLevel(db_first_page, db_first_sampler, uv, 0.0);
    let flags = in.readings.z;
    return select(color, vec4f(1.0), (flags & DB_FLOODED) != 0u) * db_picture_share(at, in.first_bounds, flags);
}

fn db_read(texels: vec4f, tint: u32, flags: u32) -> vec4f {
    var color = select(texels, db_premultiply(db_unpack_color(tint)) * texels.a, (flags & DB_SILHOUETTE) != 0u);
#if CONVERTS
    var straight = saturate(db_straight_rgb(color));
    if (flags & DB_TO_LINEAR) != 0u {
        straight = db_linear_from_srgb(straight);
    }
    if (flags & DB_TO_SRGB) != 0u {
        straight = db_srgb_from_linear(straight);
    }
    color = vec4f(straight * color.a, color.a);
#end
    return color;
}

fn db_first(in: DbVaryings) -> vec4f {
    return db_read(db_first_texels(in, in.texels.xy), in.readings.x, in.readings.z);
}

fn db_second(in: DbVaryings) -> vec4f {
    let uv = db_within_picture(in.texels.zw, in.second_bounds) / vec2f(textureDimensions(db_second_page));
    let flags = in.readings.z >> 8u;
    let color = select(textureSampleLevel(db_second_page, db_second_sampler, uv, 0.0), vec4f(1.0), (flags & DB_FLOODED) != 0u);
    return db_read(color * db_picture_share(in.texels.zw, in.second_bounds, flags), in.readings.y, flags);
}

// The formula's numbers past the first texel of them.
fn db_further_numbers(in: DbVaryings, index: u32) -> vec4f {
    return db_linked_vector(in.numbers_link + index);
}

fn db_formula(in: DbVaryings) -> vec4f {
    let numbers = in.numbers;
#if COPY
    let color = db_first(in);
    let luminance = dot(color.rgb, vec3f(0.2125, 0.7154, 0.0721));
    return select(color, vec4f(luminance), (in.readings.z & DB_LUMINANCE) != 0u);
#end
#if BLUR
    // The axis, the deviation in texels, and the deviations that count. One sample between two
    // texels has them both in the right proportion.
    let center = dot(in.texels.xy, numbers.xy);
    let reach = ceil(numbers.z * numbers.w);
    let first = floor(center + 0.25) + 0.5 - reach - center;
    let falloff = -0.5 / (numbers.z * numbers.z);
    var sum = vec4f();
    var total = 0.0;
    for (var pair = 0.0; pair <= reach; pair += 1.0) {
        let distances = first + 2.0 * pair + vec2f(0.0, 1.0);
        let weights = exp(distances * distances * falloff);
        let weight = weights.x + weights.y;
        sum += weight * db_first_texels(in, in.texels.xy + numbers.xy * (distances.x + weights.y / max(weight, 1e-30)));
        total += weight;
    }
    return sum / total;
#end
#if COLOR_MATRIX
    let color = db_first(in);
    let weights = mat4x4f(db_further_numbers(in, 1u), db_further_numbers(in, 2u), db_further_numbers(in, 3u), db_further_numbers(in, 4u));
    return db_premultiply(saturate(weights * vec4f(saturate(db_straight_rgb(color)), color.a) + numbers));
#end
#if TILE
    // The rows of a matrix from the pixel to the tile. The filter is done by hand, to wrap around.
    let pixel = vec3f(in.texels.zw, 1.0);
    let divisor = dot(db_further_numbers(in, 2u).xyz, pixel);
    let size = in.first_bounds.zw - in.first_bounds.xy;
    let at = fract(vec2f(dot(numbers.xyz, pixel), dot(db_further_numbers(in, 1u).xyz, pixel)) / divisor) * size - 0.5;
    let share = fract(at);
    let corners = vec4i(in.first_bounds.xyxy) + vec4i(floor(at).xyxy + vec4f(0.0, 0.0, 1.0, 1.0) + size.xyxy) % vec4i(size.xyxy);
    let top = mix(textureLoad(db_first_page, corners.xy, 0), textureLoad(db_first_page, corners.zy, 0), share.x);
    let bottom = mix(textureLoad(db_first_page, corners.xw, 0), textureLoad(db_first_page, corners.zw, 0), share.x);
    return select(vec4f(), mix(top, bottom, share.y), divisor > 0.0);
#end
#if COMPOSITE || ARITHMETIC || BLEND
    let above = db_first(in);
    let below = db_second(in);
#end
#if COMPOSITE
    return above * (numbers.x + numbers.y * below.a) + below * (numbers.z + numbers.w * above.a);
#end
#if ARITHMETIC
    let sum = saturate(numbers.x * above * below + numbers.y * above + numbers.z * below + numbers.w);
    return min(sum, sum.aaaa);
#end
#if BLEND
    // The mode, and 1 to add the backdrop.
    let own = saturate(db_straight_rgb(above));
    let mixed = db_mix_colors(u32(numbers.x), own, saturate(db_straight_rgb(below)));
    return db_premultiply(vec4f(mix(own, mixed, below.a), above.a)) + below * (1.0 - above.a) * numbers.y;
#end
}
#end
