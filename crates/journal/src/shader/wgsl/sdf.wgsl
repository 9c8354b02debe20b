// The shapes of `sdf.rs`. Each gives the direction out of its edge and the signed distance to it,
// so that the edge is one pixel soft under any matrix.
//
// A distance alone would cover half a pixel however thin the shape is. So an edge also says how far
// behind it the opposite one lies, and no shape covers more of a pixel than its box does.

#if ROUNDED_RECTS || SEGMENTS
const DB_THICK = 1e30;

struct DbEdge {
    direction: vec2f,
    offset: f32,
    thickness: f32,
}

// A shape is what lies behind both.
struct DbEdges {
    first: DbEdge,
    second: DbEdge,
}

// How far local space moves from one pixel to the next, and how much softer than that edges are.
struct DbFilter {
    dx: vec2f,
    dy: vec2f,
    blur: f32,
}

fn db_away_from(point: vec2f, nearest: vec2f) -> DbEdge {
    let gap = length(point - nearest);
    return DbEdge(select(vec2f(1.0, 0.0), (point - nearest) / gap, gap > 0.0), gap, DB_THICK);
}

fn db_signs(point: vec2f) -> vec2f {
    return select(vec2f(1.0), vec2f(-1.0), point < vec2f());
}

fn db_rounded_rect(point: vec2f, half_size: vec2f, radius: f32) -> DbEdge {
    let past = abs(point) - half_size + radius;
    var direction = select(vec2f(0.0, 1.0), vec2f(1.0, 0.0), past.x > past.y);
    // Without a radius, a stroke keeps the corner square.
    if radius > 0.0 && all(past > vec2f()) {
        direction = normalize(past);
    }
    return DbEdge(direction * db_signs(point), dot(direction, past) - radius, DB_THICK);
}

#if ALL_SHAPES
// A radius can be more than half a side, so each corner is asked, and the one that cuts deepest
// counts.
fn db_rounded_corners(point: vec2f, half_size: vec2f, radii: vec4f) -> DbEdge {
    var edge = db_rounded_rect(point, half_size, 0.0);
    for (var corner = 0; corner < 4; corner++) {
        let signs = select(vec2f(-1.0), vec2f(1.0), vec2(corner == 1 || corner == 2, corner >= 2));
        let past = point * signs - half_size + radii[corner];
        let offset = length(past) - radii[corner];
        if radii[corner] > 0.0 && all(past > vec2f()) && offset > edge.offset {
            edge = DbEdge(normalize(past) * signs, offset, DB_THICK);
        }
    }
    return edge;
}

// Finds the nearest point by taking the edge for a circle around its centre of curvature, again
// and again. The usual first-order distance is far off in a wide stroke around a flat ellipse.
fn db_ellipse(point: vec2f, half_size: vec2f) -> DbEdge {
    let longer = max(max(half_size.x, half_size.y), 1e-6);
    let radii = max(half_size / longer, vec2f(1e-3));
    let folded = abs(point) / longer;
    let evolute = (radii * radii - radii.yx * radii.yx) / radii;
    var unit = vec2f(0.70710678);
    for (var left = select(4, 1, radii.x == radii.y); left > 0; left--) {
        let center = evolute * unit * unit * unit;
        let nearest = center + db_away_from(folded, center).direction * distance(radii * unit, center);
        unit = normalize(clamp(nearest / radii, vec2f(1e-9), vec2f(1.0)));
    }
    let direction = normalize(unit / radii);
    let offset = dot(direction, folded - radii * unit) * longer;
    // Twice the way along the normal to the longer axis, where the nearest edge changes.
    let shorter = min(radii.x, radii.y);
    let thickness = 2.0 * shorter * shorter * length(unit / radii) * longer;
    return DbEdge(direction * db_signs(point), offset, thickness);
}

// The curved and the straight edge of a pie or an arc, worked out where it is symmetric about the
// x axis. Without a straight edge, both are the curved one.
fn db_sector(point: vec2f, outer: f32, half_width: f32, angles: vec4f, kind: u32) -> DbEdges {
    let axis = angles.xy;
    let opening = angles.zw;
    var across = vec2f(-axis.y, axis.x);
    across = select(across, -across, dot(point, across) < 0.0);
    let turned = vec2f(dot(point, axis), dot(point, across));
    let is_full = opening.x <= -1.0;
    let is_within = is_full || turned.y * opening.x < turned.x * opening.y;

    var rim = db_away_from(turned, vec2f());
    if kind == DB_PIE {
        rim.offset -= outer;
    } else {
        let toward = select(rim.direction, opening, kind == DB_ARC && !is_within);
        rim = db_away_from(turned, toward * (outer - half_width));
        rim = DbEdge(rim.direction, rim.offset - half_width, 2.0 * half_width);
    }
    var side = rim;
    if kind != DB_ARC && !is_full {
        let along = clamp(dot(turned, opening), 0.0, outer);
        side = db_away_from(turned, opening * along);
        side.offset = select(side.offset, -side.offset, is_within);
        if opening.x > opening.y {
            // The tangent of the whole angle, which is acute.
            let slope = 2.0 * opening.x * opening.y / (opening.x * opening.x - opening.y * opening.y);
            side.thickness = along * slope;
        }
    }
    rim.direction = axis * rim.direction.x + across * rim.direction.y;
    side.direction = axis * side.direction.x + across * side.direction.y;
    return DbEdges(rim, side);
}
#end

// The share of a pixel between an edge and its opposite, once both have moved out by `growth`.
fn db_between(edge: DbEdge, growth: f32, soft: DbFilter) -> f32 {
    let pixel_size = length(vec2f(dot(edge.direction, soft.dx), dot(edge.direction, soft.dy)));
    let offsets = edge.offset - growth + vec2f(0.0, max(edge.thickness + 2.0 * growth, 0.0));
    let width = max(pixel_size, 1e-20) + 2.0 * soft.blur;
    let ramps = 0.5 - clamp(offsets, vec2f(-0.5 * width), vec2f(0.5 * width)) / width;
    let shares = select(ramps, smoothstep(vec2f(0.0), vec2f(1.0), ramps), soft.blur > 0.0);
    return shares.x - shares.y;
}

// The share of a pixel that the shape covers, once it has grown by `growth`.
fn db_inside(edges: DbEdges, place: vec4f, growth: f32, soft: DbFilter) -> f32 {
    let past = abs(place.xy) - place.zw;
    let in_box = db_between(DbEdge(vec2f(1.0, 0.0), past.x, 2.0 * place.z), growth, soft)
        * db_between(DbEdge(vec2f(0.0, 1.0), past.y, 2.0 * place.w), growth, soft);
    return min(in_box, min(db_between(edges.first, growth, soft), db_between(edges.second, growth, soft)));
}

// `place` is the point and half the shape's size. `style` is the kind, the radius, half the width
// of the stroke, and the blur.
fn db_shape_coverage(place: vec4f, style: vec4f, details: vec4f, dx: vec2f, dy: vec2f) -> f32 {
    let soft = DbFilter(dx, dy, style.w);
    let kind = u32(style.x);
    let half_stroke = style.z;

    let edge = db_rounded_rect(place.xy, place.zw, style.y);
    var edges = DbEdges(edge, edge);
#if ALL_SHAPES
    if kind == DB_ELLIPSE {
        var rim = db_ellipse(place.xy, place.zw);
        // A blur reaches the body behind a thin tip.
        rim.thickness = select(rim.thickness, DB_THICK, soft.blur > 0.0);
        edges = DbEdges(rim, rim);
    } else if kind == DB_CORNERS {
        let rim = db_rounded_corners(place.xy, place.zw, details);
        edges = DbEdges(rim, rim);
    } else if kind != DB_ROUNDED_RECT {
        edges = db_sector(place.xy, place.z, style.y, details, kind);
    }
#end
    let outer = db_inside(edges, place, max(half_stroke, 0.0), soft);
    if half_stroke < 0.0 {
        return outer;
    }
    // As a difference, so that a line thinner than a pixel fades.
    return max(outer - db_inside(edges, place, -half_stroke, soft), 0.0);
}
#end

#if SEGMENTS
// The share of a pixel within `half_width` of the segment from the origin to `end`.
fn db_near_segment(point: vec2f, end: vec2f, half_width: f32, dx: vec2f, dy: vec2f) -> f32 {
    let edge = db_away_from(point, end * saturate(dot(point, end) / max(dot(end, end), 1e-30)));
    return db_between(DbEdge(edge.direction, edge.offset - half_width, 2.0 * half_width), 0.0, DbFilter(dx, dy, 0.0));
}

// Blended over what the segment before has drawn, this gives the greater of the two coverages.
fn db_segment_coverage(place: vec4f, half_width: f32, before: vec2f, dx: vec2f, dy: vec2f) -> f32 {
    let own = db_near_segment(place.xy, place.zw, half_width, dx, dy);
    let drawn = select(db_near_segment(place.xy, before, half_width, dx, dy), 0.0, all(before == vec2f()));
    return saturate((own - drawn) / max(1.0 - drawn, 1e-4));
}
#end

