// The shapes of `sdf.rs`. Each gives the direction out of its edge and the signed distance to it,
// so that the edge is one pixel soft under any matrix.

#if SHAPES
struct DbEdge {
    direction: vec2f,
    offset: f32,
}

fn db_away_from(point: vec2f, nearest: vec2f) -> DbEdge {
    let gap = length(point - nearest);
    return DbEdge(select(vec2f(1.0, 0.0), (point - nearest) / gap, gap > 0.0), gap);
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
    return DbEdge(direction * db_signs(point), dot(direction, past) - radius);
}

// Exact for circles, and to first order for other ellipses.
fn db_ellipse(point: vec2f, half_size: vec2f) -> DbEdge {
    let radii = max(half_size, vec2f(1e-6));
    let unit = max(abs(point) / radii, vec2f(1e-5));
    let gradient = unit / radii;
    let level = length(unit);
    return DbEdge(normalize(gradient) * db_signs(point), level * (level - 1.0) / length(gradient));
}

// A pie or an arc, worked out where it is symmetric about the x axis.
fn db_sector(point: vec2f, outer: f32, half_width: f32, angles: vec4f, is_arc: bool) -> DbEdge {
    let axis = angles.xy;
    let opening = angles.zw;
    var across = vec2f(-axis.y, axis.x);
    across = select(across, -across, dot(point, across) < 0.0);
    let turned = vec2f(dot(point, axis), dot(point, across));
    let is_full = opening.x <= -1.0;
    let is_within = is_full || turned.y * opening.x < turned.x * opening.y;

    var edge = db_away_from(turned, vec2f());
    if is_arc {
        edge = db_away_from(turned, select(opening, edge.direction, is_within) * (outer - half_width));
        edge.offset -= half_width;
    } else {
        edge.offset -= outer;
        var side = db_away_from(turned, opening * clamp(dot(turned, opening), 0.0, outer));
        side.offset = select(side.offset, -side.offset, is_within);
        if !is_full && side.offset > edge.offset {
            edge = side;
        }
    }
    return DbEdge(axis * edge.direction.x + across * edge.direction.y, edge.offset);
}

fn db_inside(offset: f32, pixel_size: f32, blur: f32) -> f32 {
    let ramp = saturate(0.5 - offset / (pixel_size + 2.0 * blur));
    return select(ramp, smoothstep(0.0, 1.0, ramp), blur > 0.0);
}

fn db_coverage(in: DbVaryings) -> f32 {
    let point = in.sdf_point.xy;
    let half_size = in.sdf_point.zw;
    let dx = dpdx(point);
    let dy = dpdy(point);
    let kind = i32(in.sdf_style.x);
    let radius = in.sdf_style.y;
    let half_stroke = in.sdf_style.z;
    let blur = in.sdf_style.w;

    var edge: DbEdge;
    if kind == 0 {
        return 1.0;
    } else if kind == 1 {
        edge = db_rounded_rect(point, half_size, radius);
    } else if kind == 2 {
        edge = db_ellipse(point, half_size);
    } else {
        edge = db_sector(point, half_size.x, radius, in.sdf_angles, kind == 4);
    }
    let pixel_size = max(length(vec2f(dot(edge.direction, dx), dot(edge.direction, dy))), 1e-20);
    if half_stroke < 0.0 {
        return db_inside(edge.offset, pixel_size, blur);
    }
    // As a difference, so that a line thinner than a pixel fades.
    let outer = db_inside(edge.offset - half_stroke, pixel_size, blur);
    return outer - db_inside(edge.offset + half_stroke, pixel_size, blur);
}
#end

