// How much of a pixel a fragment covers: by its own shape or mask, and by its clip.

#if MASKS
// A mask is the address of its first byte, and its columns and rows.
fn db_mask_size(mask: vec2u) -> vec2i {
    return vec2i(vec2u(mask.y & 0xffffu, mask.y >> 16u));
}

fn db_mask_pixel(mask: vec2u, pixel: vec2i) -> f32 {
    let size = db_mask_size(mask);
    let at = clamp(pixel, vec2i(), size - 1);
    let address = (mask.x & ~DB_IN_HEAP) + u32(at.x * ((size.y + 7) & ~7) + at.y);
    var texel: vec4u;
    if (mask.x & DB_IN_HEAP) != 0u {
        texel = textureLoad(db_heap, db_texel_at(address / 16u), 0);
    } else {
        texel = db_linked(address / 16u);
    }
    let pair = select(texel.xy, texel.zw, (address & 8u) != 0u);
    let word = select(pair.x, pair.y, (address & 4u) != 0u);
    return f32(i32((word >> (8u * (address & 3u))) & 255u)) / 255.0;
}

fn db_mask_coverage(mask: vec2u, point: vec2f) -> f32 {
#if FILTERED_MASKS
    let first = floor(point - 0.5);
    let share = point - 0.5 - first;
    let pixel = vec2i(first);
    let top = mix(db_mask_pixel(mask, pixel), db_mask_pixel(mask, pixel + vec2i(1, 0)), share.x);
    let bottom = mix(db_mask_pixel(mask, pixel + vec2i(0, 1)), db_mask_pixel(mask, pixel + 1), share.x);
    return mix(top, bottom, share.y);
#else
    return db_mask_pixel(mask, vec2i(floor(point)));
#end
}
#end

#if OWN_SHAPES || OWN_MASKS
fn db_own_coverage(in: DbVaryings) -> f32 {
    var coverage = 1.0;
#if OWN_SHAPES
    let dx = dpdx(in.point.xy);
    let dy = dpdy(in.point.xy);
    let kind = u32(in.shape_style.x);
#if ROUNDED_RECTS
    if kind != 0u && kind != DB_SEGMENT {
#if ALL_SHAPES
        coverage = db_shape_coverage(in.point, in.shape_style, in.shape_details, dx, dy);
#else
        coverage = db_shape_coverage(in.point, in.shape_style, vec4f(), dx, dy);
#end
    }
#end
#if SEGMENTS
    if kind == DB_SEGMENT {
        coverage = db_segment_coverage(in.point, in.shape_style.y, in.shape_details.xy, dx, dy);
    }
#end
#end
#if OWN_MASKS
    if in.links.w != 0u {
        coverage = db_mask_coverage(in.links.zw, in.point.xy);
    }
#end
    return coverage;
}
#end

#if SHAPED_CLIPS
// `recorder/clips.rs` has the diagram of a clip's nodes.
fn db_clip_shape_coverage(link: u32, head: vec4u, pixel: vec2f) -> f32 {
    let x = db_linked_vector(link + 1u).xyz;
    let y = db_linked_vector(link + 2u).xyz;
    let w = db_linked_vector(link + 3u).xyz;
    let place = vec3f(pixel, 1.0);
    let divisor = dot(w, place);
    let point = vec2f(dot(x, place), dot(y, place)) / divisor;
    var coverage = 0.0;
#if MASKS
    if head.y == DB_CLIP_MASK {
        coverage = db_mask_coverage(head.zw, point);
    }
#end
#if ROUNDED_RECTS
    if head.y == DB_CLIP_SHAPE {
        let dx = (vec2f(x.x, y.x) - point * w.x) / divisor;
        let dy = (vec2f(x.y, y.y) - point * w.y) / divisor;
        let half_size = db_linked_vector(link + 4u).xy;
        coverage = db_shape_coverage(vec4f(point, half_size), db_linked_vector(link + 5u), db_linked_vector(link + 6u), dx, dy);
    }
#end
    // Beyond the horizon, the plane of the shape is behind the eye.
    return select(0.0, coverage, divisor > 0.0);
}
#end

#if CLIPS || RECORDED_CLIP
fn db_rect_coverage(corners: vec2u, pixel: vec2f) -> f32 {
    let sides = vec4f(vec4i((corners.xxyy >> vec4u(0u, 16u, 0u, 16u)) & vec4u(0xffffu)));
    return f32(all(pixel >= sides.xy) && all(pixel < sides.zw));
}
#end

#if CLIPS
fn db_clip_coverage(first: u32, pixel: vec2f) -> f32 {
    if first == DB_NONE {
        return 1.0;
    }
    var head = db_linked(first);
    var coverage = db_rect_coverage(head.zw, pixel);
#if SHAPED_CLIPS
    while head.x != DB_NONE && coverage > 0.0 {
        let link = head.x;
        head = db_linked(link);
        coverage *= db_clip_shape_coverage(link, head, pixel);
    }
#end
#if HARD_CLIPS
    coverage = step(0.5, coverage);
#end
    return coverage;
}
#end


#if RECORDED_CLIP
fn db_recorded_clip_coverage(in: DbVaryings, pixel: vec2f) -> f32 {
    let ramps = saturate(in.within_clip * in.clip_position.w + 0.5);
    let shares = max(ramps.xz + ramps.yw - 1.0, vec2f());
    let coverage = shares.x * shares.y * db_rect_coverage(in.links.zw, pixel);
#if HARD_CLIPS
    return step(0.5, coverage);
#else
    return coverage;
#end
}
#end
