// The vertex stage: finds the vertex in the stream or the mesh, and places it.

struct DbSource {
    vertex: Vertex,
    matrix: u32,
    // Where the vertex is within its record's texture coordinates.
    at: vec2f,
    // A triangle has vertices left over, because records are counted as quads.
    is_spare: bool,
    is_premultiplied: bool,
}

#if MESH
// `mesh.wgsl` has the other one.
#else
fn db_source(input: DbInput, record: DbRecord, links: vec4u) -> DbSource {
    let is_triangle = db_has(record, DB_TRIANGLE);
    let turn = input.index % $VERTICES_PER_RECORDu;
#if FACE_EDGES
    // Two bits for each end of the edges 0-2, 2-1, 1-0, 1-3 and 3-2.
    let corner = (0xbd168u >> (2u * turn)) & 3u;
    let is_spare = is_triangle && turn >= 6u;
#else
    let is_spare = is_triangle && turn == 3u;
    let corner = select(turn, 2u, is_spare);
#end
    let is_right = (corner & 1u) != 0u;
    let is_below = corner >= 2u;

    var depths = vec3f();
    var colors = vec3u(record.color, record.color, 0u);
#if PLACING
    if db_has(record, DB_DEPTHS) {
        depths = db_vector(db_section(record, DB_DEPTHS)).xyz;
    }
    if db_has(record, DB_COLORS) {
        colors = db_texel(db_section(record, DB_COLORS)).xyz;
    }
#end
    let head = bitcast<vec4f>(record.head);
    let a = vec3f(head.xy, depths.x);
    let b = vec3f(head.zw, depths.y);
    let c = vec3f(record.third_corner, depths.z);
    // Copied where it can be, so that rounding opens no gap between neighbours.
    let d = select(select(b + c - a, c, b == a), b, c == a);
    let position = select(select(a, b, is_right), select(c, d, is_right), is_below);
    let color = select(select(record.color, colors.x, is_right), colors.y, is_below);
    let vertex = Vertex(position, vec3f(0.0, 0.0, 1.0), db_unpack_color(color), vec2f(), vec4f());
    return DbSource(vertex, links.x, vec2f(f32(is_right), f32(is_below)), is_spare, colors.z != 0u);
}
#end

#if RECORDED_CLIP
struct DbRecordedClip {
    // The first pixel and the first past the last, each in 16 bits an axis.
    pixels: vec2u,
    // How many pixels the point is within each side, times the point's w.
    within: vec4f,
}

// As in `push_clip`, a rectangle that lands upright keeps whole pixels, and any other has soft
// edges.
fn db_recorded_clip(record: DbRecord, link: u32, point: vec3f) -> DbRecordedClip {
    var clip = DbRecordedClip(vec2u(0u, DB_NONE), vec4f(point.z));
    if link == DB_NONE {
        return clip;
    }
    let sides = db_vector(record.table + link);
    let matrix = db_scene.pixels_from_world * record.model;
    let x = matrix[0].xyw;
    let y = matrix[1].xyw;
    let origin = matrix[3].xyw;
    let size = sides.zw - sides.xy;
    let slants = abs(vec4f(x.yx * size.x, y.xy * size.y) / origin.z);
    let slant = min(max(slants.x, slants.z), max(slants.y, slants.w));
    if x.z == 0.0 && y.z == 0.0 && origin.z > 0.0 && slant < 1.0 / 512.0 {
        let corners = (x.xyxy * sides.xxzz + y.xyxy * sides.yyww + origin.xyxy) / origin.z;
        let ordered = vec4f(min(corners.xy, corners.zw), max(corners.xy, corners.zw));
        let snapped = vec4u(clamp(ceil(ordered - 0.5), vec4f(), vec4f(65535.0)));
        clip.pixels = snapped.xz | (snapped.yw << vec2u(16u));
        return clip;
    }
    // These are the rows of the inverse matrix, and so each side is a line on the target.
    let facing = sign(dot(x, cross(y, origin)));
    let u = cross(y, origin) * facing;
    let v = cross(origin, x) * facing;
    let w = cross(x, y) * facing;
    let lines = mat4x3f(u - sides.x * w, sides.z * w - u, v - sides.y * w, sides.w * w - v);
    let lengths = vec4f(length(lines[0].xy), length(lines[1].xy), length(lines[2].xy), length(lines[3].xy));
    clip.within = clamp((point * lines) / max(lengths, vec4f(1e-30)), vec4f(-1e20), vec4f(1e20));
    return clip;
}
#end

@vertex
fn db_vertex(input: DbInput) -> DbVaryings {
#if MESH
#if COPIES
    let index = input.instance / db_draw.copies_per_record;
#else
    let index = input.instance;
#end
#else
    let index = input.index / $VERTICES_PER_RECORDu;
#end
    let record = db_record(index);
    let links = db_links(record);
    let source = db_source(input, record, links);
    var point = source.vertex;
#if COPIES
    let copy = db_copy(record, input.instance);
    point.color *= copy.color;
#end
    let straight_color = point.color;
    point.color = select(db_premultiply(point.color), point.color, source.is_premultiplied);
    var out: DbVaryings;

#if OWN_SHAPES
    if db_has(record, DB_SHAPE) {
        let last = db_section(record, DB_SHAPE);
        let sizes = db_vector(last - 2u);
        out.point = vec4f((2.0 * source.at - 1.0) * sizes.zw, sizes.xy);
        out.shape_style = db_vector(last - 1u);
#if ALL_SHAPES
        out.shape_details = db_vector(last);
#end
#if SEGMENTS
        if out.shape_style.x == f32(DB_SEGMENT) {
            // The quad lies along the segment, with room for the line's width and its soft edge.
            let head = bitcast<vec4f>(record.head);
            let along = record.third_corner - head.zw;
            let reach = normalize(along) * (out.shape_style.y + out.shape_style.z);
            let sides = 2.0 * source.at - 1.0;
            let offset = along * source.at.x + reach * sides.x + vec2f(-reach.y, reach.x) * sides.y;
            point.position = vec3f(head.zw + offset, 0.0);
            out.point = vec4f(offset, along);
            out.shape_details = vec4f(head.xy - head.zw, 0.0, 0.0);
        }
#end
    }
#end
#if LINKED
#if REPLAY
    out.links = vec4u(record.clip, record.table + links.z, 0u, 0u);
#else
    out.links = vec4u(links.y, record.table + links.z, 0u, 0u);
#end
#end
#if OWN_MASKS
    if db_has(record, DB_MASK) {
        let mask = db_texel(db_section(record, DB_MASK)).xy;
        out.links = vec4u(out.links.xy, mask);
        out.point = vec4f(source.at * vec2f(db_mask_size(mask)), 0.0, 0.0);
    }
#end

#if EFFECT
    let first = db_linked_vector(links.z);
    let second = db_linked_vector(links.z + 2u);
    out.texels = point.position.xyxy * vec4f(first.xy, second.xy) + vec4f(first.zw, second.zw);
    out.first_bounds = db_linked_vector(links.z + 1u);
    out.second_bounds = db_linked_vector(links.z + 3u);
    out.readings = db_linked(links.z + 4u);
    out.numbers_link = links.z + 5u;
    out.numbers = db_linked_vector(out.numbers_link);
#end
#if ANY_LAYER
    var entry = db_layer_entry(record, 0u, source.at);
    point.uv = entry.uv;
#end
#for attributes
    attributes.$NAME = input.attribute_$N;
#end
#if VERTEX_HOOK
#if STREAMED_UNIFORMS
    db_load_uniforms(record.table + links.z);
#end
    point = vertex(point);
#end

    var world = vec4f(point.position, 1.0);
    var placing = record.model;
#if COPIES
    world = copy.matrix * world;
#end
#if PLACING
    let matrix = db_matrix(record, source.matrix);
    world = matrix * world;
    placing *= matrix;
#end
#if COPIES
    placing *= copy.matrix;
#end
    world = record.model * world;
    var pixel = db_scene.pixels_from_world * world;
#if SKY
    pixel.z = pixel.w;
#end
#if BACKS_YIELD
    // Two faces are often stored back to back. The one that is turned away goes a little farther
    // off.
    let away = world.xyz / world.w * db_scene.eye.w - db_scene.eye.xyz;
    if dot(db_transform_normal(placing, point.normal), away) > 0.0 {
        let farther = db_scene.pixels_from_world * vec4f(world.xyz / world.w + 1e-4 * away, 1.0);
        pixel.z = select(pixel.z, farther.z / farther.w * pixel.w, farther.w != 0.0);
    }
#end
#if OFFSETS
    let offsets = db_linked_vector(db_draw.offsets + index / 2u);
    let offset = select(offsets.xy, offsets.zw, index % 2u == 1u);
#else
    let offset = db_draw.offset;
#end
#if VARYING_OFFSET
    out.offset_and_scale = vec3f(offset, 0.0);
#end
    let from_corner = (pixel.xy + offset * pixel.w) * db_draw.pixel_size - pixel.w;
    out.clip_position = vec4f(from_corner.x, -from_corner.y, pixel.zw);
#if RECORDED_CLIP
    let clip = db_recorded_clip(record, links.y, pixel.xyw);
    out.links = vec4u(out.links.xy, clip.pixels);
    out.within_clip = clip.within;
#end
    let out_of_view = vec4f(2.0, 2.0, 2.0, 1.0);
#if FACE_EDGES || FACE_CORNERS
    out.clip_position = select(out.clip_position, out_of_view, source.is_spare);
#end
#if REPLAY_LINKS
    out.clip_position = select(out.clip_position, out_of_view, record.is_missing);
#end

#if COPIES
    out.clip_position = select(out.clip_position, out_of_view, copy.is_missing);
#end
#if PHYSICAL
#if VERTEX_HOOK
    out.color = vec4f(db_linear_from_srgb(max(db_straight_rgb(point.color), vec3f())), point.color.a);
#else
    out.color = vec4f(db_linear_from_srgb(straight_color.rgb), straight_color.a);
#end
#else
#if VARYING_COLOR
    out.color = point.color;
#end
#end
#if ANY_LAYER
    entry.uv = point.uv;
#end
#if ANY_FOLDED
#if REPLAYED_SLOTS
    entry.region = db_relocate(record, entry.region);
#end
    let uncropped = entry.region;
#if CROP
    entry = db_crop(record, entry);
#end
#if HOOK
    out.packed = vec4u(entry.region, uncropped);
#else
    out.packed = vec4u(entry.region, record.color, 0u);
#end
#end
#for layers
#if TEXTURED
#if FIRST
    var uv_$N = entry.uv;
#else
    var uv_$N = db_layer_entry(record, $Nu, source.at).uv;
#end
#if MATRIX
    let layer_$N = db_material.layers[$N];
    uv_$N = layer_$N.axes.xy * uv_$N.x + layer_$N.axes.zw * uv_$N.y + layer_$N.translation.xy;
#end
    out.$PAIR.$U = uv_$N.x;
    out.$PAIR.$V = uv_$N.y;
#end
#end
#if RAMPS
    if links.w != DB_NONE {
        out.ramp = db_texel(record.table + links.w) + vec4u(record.table, 0u, 0u, 0u);
    }
#end
#if SPARE_UVS
    out.scalars = vec4f(0.0, 0.0, input.second_uv);
#end
#if MESH_SCALARS
    out.scalars.y = db_unpack_color(record.color).a;
#if MESH_ARRAY_LAYER
    out.scalars.x = input.array_layer;
#end
#end
#if SHADED || FOG
    out.world_position = vec4f(world.xyz / world.w, point.uv.x);
#end
#if SMOOTH
    out.normal = db_transform_normal(placing, point.normal);
#end
#if MAP_UVS
#if MESH_SECOND_UV
    out.map_uvs = vec4f(point.uv, input.second_uv);
#else
    out.map_uvs = point.uv.xyxy;
#end
#end
#if MESH_TANGENT
    db_transform_tangent(placing);
    out.tangent = db_tangent;
#end
#if TRANSMISSION
    out.offset_and_scale.z = (length(placing[0].xyz) + length(placing[1].xyz) + length(placing[2].xyz)) / 3.0;
#end
#if FRAGMENT_HOOK
    out.local_position = vec4f(point.position, point.uv.y);
    out.custom = point.custom;
#end
    return out;
}

