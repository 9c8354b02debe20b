// Keeps a filter from reaching outside a region of a texture, so that tiles need no border.

#if ANY_REGION
// A region's origin and size in texels, and its texture.
struct DbRegion {
    origin: vec2f,
    size: vec2f,
    slot: DbSlot,
}

fn db_flag(region: DbRegion, flag: u32) -> bool {
    return (region.slot.flags & flag) != 0u;
}

fn db_confine(texel: vec2f, region: DbRegion) -> vec2f {
    return (min(max(texel, vec2f(0.5)), region.size - 0.5) + region.origin) * region.slot.texel_size;
}

// The size of a mipmap level, and the first and the last centre among its texels that lie wholly
// within the region. The last is before the first if there are none.
struct DbLevel {
    size: vec2f,
    first: vec2f,
    last: vec2f,
}

fn db_level(region: DbRegion, level: f32) -> DbLevel {
    let size = max(floor(round(1.0 / region.slot.texel_size) * exp2(-level) + 1e-3), vec2f(1.0));
    let scale = size * region.slot.texel_size;
    return DbLevel(size, ceil(region.origin * scale - 2e-3) + 0.5, floor((region.origin + region.size) * scale + 2e-3) - 0.5);
}

fn db_confine_to_level(texel: vec2f, region: DbRegion, level: f32) -> vec2f {
    let within = db_level(region, level);
    let at = (region.origin + texel) * region.slot.texel_size * within.size;
    return min(max(at, within.first), max(within.first, within.last)) / within.size;
}

// The level to sample: that which the size on screen calls for, as long as the region still has a
// texel of its own there. It is negative where the texture is magnified.
fn db_choose_level(region: DbRegion, dx: vec2f, dy: vec2f) -> f32 {
    let wanted = 0.5 * log2(max(max(dot(dx, dx), dot(dy, dy)), 1e-12));
    let is_whole = region.size * region.slot.texel_size > vec2f(1.0 - 1e-5);
    let sides = select(region.size, vec2f(65536.0), is_whole);
    var coarsest = floor(log2(min(sides.x, sides.y)) + 1e-4);
    let within = db_level(region, coarsest);
    coarsest -= f32(any(within.last < within.first));
    let level = min(wanted, select(0.0, max(coarsest, 0.0), db_flag(region, DB_HAS_LEVELS)));
    return select(select(round(level), level, db_flag(region, DB_BLENDS_LEVELS)), -1.0, wanted < 1e-3);
}

// Where a pixel's centre is on a border between texels, the choice must not hang on rounding.
fn db_nearest(texel: vec2f, texels_per_pixel: vec2f) -> vec2f {
    return floor(texel + min(texels_per_pixel, vec2f(1.0)) / 64.0) + 0.5;
}
#end

