// The vertex stage: finds the vertex in the stream or the mesh, and places it.

struct DbSource {
    vertex: Vertex,
    matrix: u32,
    // Where the vertex is within its record's texture coordinates.
    at: vec2f,
    // A triangle has vertices left over, because records are counted as quads.
    is_spare: bool,
}

#if MESH
fn db_source(input: DbInput, record: DbRecord, extras: DbExtras) -> DbSource {
    var vertex = Vertex(input.position, vec3f(0.0, 0.0, 1.0), db_unpack_color(record.color), vec2f(), vec4f());
#if MESH_END_POSITION
    vertex.position = mix(input.position, input.end_position, bitcast<f32>(record.head.y));
#end
#if MESH_NORMAL
    vertex.normal = input.normal;
#end
#if MESH_COLOR
#if OPAQUE_SURFACE
    vertex.color *= vec4f(input.color.rgb, 1.0);
#else
    vertex.color *= input.color;
#end
#end
#if MESH_UV
    vertex.uv = input.uv;
#end
    let at = select(vertex.uv, vertex.position.xy, db_has(record, DB_MAPPED));
    return DbSource(vertex, record.head.x, at, false);
}
#else
fn db_source(input: DbInput, record: DbRecord, extras: DbExtras) -> DbSource {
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

    let head = bitcast<vec4f>(record.head);
    let a = vec3f(head.xy, extras.z.x);
    let b = vec3f(head.zw, extras.z.y);
    let c = vec3f(record.third_corner, extras.z.z);
    // Copied where it can be, so that rounding opens no gap between neighbours.
    let d = select(select(b + c - a, c, b == a), b, c == a);
    let position = select(select(a, b, is_right), select(c, d, is_right), is_below);
    let color = select(select(record.color, extras.colors.x, is_right), extras.colors.y, is_below);
    let vertex = Vertex(position, vec3f(0.0, 0.0, 1.0), db_unpack_color(color), vec2f(), vec4f());
    return DbSource(vertex, extras.matrix, vec2f(f32(is_right), f32(is_below)), is_spare);
}
#end

#if SMOOTH
// The cofactors are the inverse transpose times the determinant, so only its sign is undone.
fn db_transform_normal(matrix: mat4x4f, normal: vec3f) -> vec3f {
    let x = matrix[0].xyz;
    let y = matrix[1].xyz;
    let z = matrix[2].xyz;
    let turned = mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * normal;
    return db_unit(select(turned, -turned, dot(x, cross(y, z)) < 0.0), vec3f());
}
#end

@vertex
fn db_vertex(input: DbInput) -> DbVaryings {
#if MESH
    let record = db_record(input.instance);
#else
    let record = db_record(input.index / $VERTICES_PER_RECORDu);
#end
    let extras = db_extras(record);
    let source = db_source(input, record, extras);
    var point = source.vertex;
    point.color = db_premultiply(point.color);
#if ANY_LAYER
    let entry = db_layer_entry(record, 0u, source.at);
    point.uv = entry.uv;
#end
#for attributes
    attributes.$NAME = input.attribute_$N;
#end
#if VERTEX_HOOK
    point = vertex(point);
#end

#if MESH || EXTRAS
    let matrix = db_matrix(source.matrix);
    let placed = matrix * vec4f(point.position, 1.0);
#else
    let placed = vec4f(point.position, 1.0);
#end
    let world = db_draw.model * placed;
    let pixel = db_scene.pixels_from_world * world;

    var out: DbVaryings;
    let from_corner = pixel.xy * db_draw.pixel_size - pixel.w;
    out.clip_position = vec4f(from_corner.x, -from_corner.y, pixel.zw);
#if FACE_EDGES || FACE_CORNERS
    out.clip_position = select(out.clip_position, vec4f(2.0, 2.0, 2.0, 1.0), source.is_spare);
#end
#if VARYING_COLOR
    out.color = point.color;
#end
#for layers
#if TEXTURED
#if FIRST
    out.uv_$N = point.uv;
#else
    out.uv_$N = db_layer_entry(record, $Nu, source.at).uv;
#end
#if MATRIX
    let layer_$N = db_material.layers[$N];
    out.uv_$N = layer_$N.u_axis * out.uv_$N.x + layer_$N.v_axis * out.uv_$N.y + layer_$N.translation;
#end
#end
#end
#if ANY_FOLDED
    out.packed = vec3u(entry.region, record.color);
#end
#if ANY_ARRAY || MASKED_SURFACE || SHAPES
    out.scalars = vec3f(0.0, db_unpack_color(record.color).a, f32(db_has(record, DB_RADIAL)));
#if MESH_ARRAY_LAYER
    out.scalars.x = input.array_layer;
#end
#end
#if EXTRAS
    out.clip_distances = vec4f(1.0);
    if extras.clip != DB_NONE {
        let clipped = select(pixel, placed, db_draw.is_recorded != 0u);
        let sides = db_vector(extras.clip) * clipped.w;
        out.clip_distances = vec4f(clipped.xy - sides.xy, sides.zw - clipped.xy);
    }
#end
#if SHAPES
    if extras.sdf != DB_NONE {
        let sizes = db_vector(extras.sdf);
        out.sdf_point = vec4f((2.0 * source.at - 1.0) * sizes.zw, sizes.xy);
        out.sdf_style = db_vector(extras.sdf + 1u);
        out.sdf_angles = db_vector(extras.sdf + 2u);
    }
#end
#if SHADED || FOG
    out.world_position = world.xyz / world.w;
#end
#if SMOOTH
    out.normal = db_transform_normal(db_draw.model * matrix, point.normal);
#end
#if FRAGMENT_HOOK
    out.local_position = point.position;
    out.hook_uv = point.uv;
    out.custom = point.custom;
#end
    return out;
}

