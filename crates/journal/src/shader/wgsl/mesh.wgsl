// Finds a mesh's vertex, morphed and then skinned. `recorder/meshes.rs` says what its record holds.

#if MESH
#if MESH_NORMAL
// The cofactors are the inverse transpose times the determinant, so only its sign is undone.
fn db_transform_normal(matrix: mat4x4f, normal: vec3f) -> vec3f {
    let x = matrix[0].xyz;
    let y = matrix[1].xyz;
    let z = matrix[2].xyz;
    let turned = mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * normal;
    return db_unit(select(turned, -turned, dot(x, cross(y, z)) < 0.0), vec3f());
}
#end

#if MESH_TANGENT
var<private> db_tangent: vec4f;

fn db_transform_tangent(matrix: mat4x4f) {
    let is_mirrored = dot(matrix[0].xyz, cross(matrix[1].xyz, matrix[2].xyz)) < 0.0;
    let turned = db_unit((matrix * vec4f(db_tangent.xyz, 0.0)).xyz, vec3f());
    db_tangent = vec4f(turned, select(db_tangent.w, -db_tangent.w, is_mirrored));
}
#end

#if SKINNED || COPIES
fn db_from_rows(x: vec4f, y: vec4f, z: vec4f) -> mat4x4f {
    return transpose(mat4x4f(x, y, z, vec4f(0.0, 0.0, 0.0, 1.0)));
}
#end

#if SKINNED
fn db_skin(first: u32, joints: vec4u, weights: vec4f) -> mat4x4f {
    // A joint without weight may have any number, and what lies there may be NaN.
    let at = first + 3u * select(vec4u(), joints, weights != vec4f());
    let x = mat4x4f(db_vector(at.x), db_vector(at.y), db_vector(at.z), db_vector(at.w));
    let y = mat4x4f(db_vector(at.x + 1u), db_vector(at.y + 1u), db_vector(at.z + 1u), db_vector(at.w + 1u));
    let z = mat4x4f(db_vector(at.x + 2u), db_vector(at.y + 2u), db_vector(at.z + 2u), db_vector(at.w + 2u));
    return db_from_rows(x * weights, y * weights, z * weights);
}
#end

#for morph_targets
@group(1) @binding($TEXTURE_BINDING) var db_morph_targets: texture_2d<u32>;
#end

#for copies
@group(1) @binding($TEXTURE_BINDING) var db_copies: texture_2d<u32>;

struct DbCopy {
    matrix: mat4x4f,
    color: vec4f,
    // The last cluster may have fewer copies than the draw call makes.
    is_missing: bool,
}

fn db_copy(record: DbRecord, instance: u32) -> DbCopy {
    let within = instance % db_draw.copies_per_record;
    let is_missing = within >= u32(record.third_corner.y);
    let at = db_texel_at(4u * (u32(record.third_corner.x) + select(within, 0u, is_missing)));
    let x = bitcast<vec4f>(textureLoad(db_copies, at, 0));
    let y = bitcast<vec4f>(textureLoad(db_copies, at + vec2u(1u, 0u), 0));
    let z = bitcast<vec4f>(textureLoad(db_copies, at + vec2u(2u, 0u), 0));
    let color = db_unpack_color(textureLoad(db_copies, at + vec2u(3u, 0u), 0).x);
    return DbCopy(db_from_rows(x, y, z), color, is_missing);
}
#end

fn db_source(input: DbInput, record: DbRecord, links: vec4u) -> DbSource {
    var vertex = Vertex(input.position, vec3f(0.0, 0.0, 1.0), db_unpack_color(record.color), vec2f(), vec4f());
    let morph = bitcast<f32>(record.head.y);
#if MESH_END_POSITION
    vertex.position = mix(input.position, input.end_position, morph);
#end
#if MESH_END_NORMAL
    vertex.normal = db_unit(mix(input.normal, input.end_normal, morph), vec3f());
#else
#if MESH_NORMAL
    vertex.normal = input.normal;
#end
#end
#if MESH_TANGENT
    db_tangent = input.tangent;
#end
#if MORPH_TARGETS
    let list = record.table + record.head.w;
    for (var left = db_texel(list).x; left > 0u; left--) {
        let weighted = db_texel(list + left);
        let change = textureLoad(db_morph_targets, db_texel_at(weighted.x + input.index), 0);
        let turn = vec3i((vec3u(change.w) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) - 512;
        vertex.position += bitcast<vec3f>(change.xyz) * bitcast<f32>(weighted.y);
        vertex.normal += vec3f(turn) / 255.0 * bitcast<f32>(weighted.y);
    }
    vertex.normal = db_unit(vertex.normal, vec3f());
#end
#if SKINNED
    let skin = db_skin(record.table + record.head.z, input.joints, input.weights);
    vertex.position = (skin * vec4f(vertex.position, 1.0)).xyz;
#if MESH_NORMAL
    vertex.normal = db_transform_normal(skin, vertex.normal);
#end
#if MESH_TANGENT
    db_transform_tangent(skin);
#end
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
    return DbSource(vertex, record.head.x, at, false, false);
}
#end
