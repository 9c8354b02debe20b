// From a point of a gradient to a place between two of its colours. `gradient.rs` writes the head:
// the link to the stretches, their count with the shape and the spread, a radius, and its growth.

#if RAMPS
// The greatest offset whose circle passes through the point, and 1 if there is one. The circle of
// offset t lies around (t, 0).
fn db_between_circles(point: vec2f, radius: f32, growth: f32) -> vec2f {
    let a = 1.0 - growth * growth;
    let b = point.x + radius * growth;
    let c = dot(point, point) - radius * radius;
    let discriminant = b * b - a * c;
    // This form of the roots keeps its digits where one circle touches the other from within.
    let sum = b + select(-1.0, 1.0, b >= 0.0) * sqrt(max(discriminant, 0.0));
    let is_finite = abs(vec2f(a, sum)) > vec2f(1e-6, 1e-20);
    let roots = vec2f(sum, c) / select(vec2f(1.0), vec2f(a, sum), is_finite);
    let counted = select(vec2f(-1e30), select(vec2f(-1e30), roots, radius + roots * growth >= vec2f()), is_finite);
    let offset = max(counted.x, counted.y);
    return vec2f(offset, f32(discriminant >= 0.0 && offset > -1e30));
}

// The texture coordinate, and 1 where the gradient has a colour.
fn db_ramp(head: vec4u, point: vec2f) -> vec3f {
    let shape = (head.y >> 16u) & 255u;
    if shape == 0u {
        return vec3f(point, 1.0);
    }
    let radii = bitcast<vec2f>(head.zw);
    var place = vec2f(point.x, 1.0);
    if shape == DB_RADIAL {
        place.x = (length(point) - radii.x) / radii.y;
    } else if shape == DB_TWO_CIRCLES {
        place = db_between_circles(point, radii.x, radii.y);
    } else if shape == DB_CONIC {
        place.x = fract(atan2(point.y, select(point.x, 1.0, all(point == vec2f()))) / radii.y);
    }
    var offset = place.x;
    offset = select(offset, fract(offset), head.y >> 24u == DB_REPEAT);
    offset = select(offset, 1.0 - abs(1.0 - 2.0 * fract(offset / 2.0)), head.y >> 24u == DB_REFLECT);

    let count = head.y & 0xffffu;
    var first = 0u;
    for (var left = count; left > 1u; left -= left / 2u) {
        first += select(0u, left / 2u, offset >= db_vector(head.x + first + left / 2u).x);
    }
    let ends = db_vector(head.x + first);
    let share = saturate((clamp(offset, -1.0, 2.0) - ends.x) / max(ends.y - ends.x, 1e-20));
    return vec3f((f32(first) + share + 0.5) / f32(count + 1u), 0.5, place.y);
}
#end
