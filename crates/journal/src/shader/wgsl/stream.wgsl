// Unpacks the stream, which `record.rs` packs.

@group(0) @binding(4) var db_stream: texture_2d<u32>;

const DB_TRIANGLE = 1u << 31u;
const DB_SOLID = 1u << 30u;
const DB_EXTRAS = 1u << 29u;
const DB_RADIAL = 1u << 28u;
const DB_MAPPED = 1u << 27u;
const DB_NONE = 0xffffffffu;

struct DbRecord {
    // The first two corners, or an instance's matrix and morph weight.
    head: vec4u,
    third_corner: vec2f,
    color: u32,
    reference: u32,
}

struct DbExtras {
    z: vec3f,
    sdf: u32,
    matrix: u32,
    clip: u32,
    colors: vec2u,
}

fn db_texel(index: u32) -> vec4u {
    return textureLoad(db_stream, vec2u(index % $STREAM_WIDTHu, index / $STREAM_WIDTHu), 0);
}

fn db_vector(link: u32) -> vec4f {
    return bitcast<vec4f>(db_texel(db_draw.table_start + link));
}

fn db_matrix(link: u32) -> mat4x4f {
    if link == DB_NONE {
        return mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
    }
    return mat4x4f(db_vector(link), db_vector(link + 1u), db_vector(link + 2u), db_vector(link + 3u));
}

fn db_record(index: u32) -> DbRecord {
    let first = db_draw.first_texel + 2u * index;
    let tail = db_texel(first + 1u);
    return DbRecord(db_texel(first), bitcast<vec2f>(tail.xy), tail.z, tail.w);
}

fn db_has(record: DbRecord, flag: u32) -> bool {
    return (record.reference & flag) != 0u;
}

fn db_entry(record: DbRecord) -> u32 {
    return db_draw.table_start + (record.reference & (DB_MAPPED - 1u));
}

fn db_extras(record: DbRecord) -> DbExtras {
#if EXTRAS
    if db_has(record, DB_EXTRAS) {
        let first = db_texel(db_entry(record) - 2u);
        let second = db_texel(db_entry(record) - 1u);
        return DbExtras(bitcast<vec3f>(first.xyz), first.w, second.x, second.y, second.zw);
    }
#end
    return DbExtras(vec3f(), DB_NONE, DB_NONE, DB_NONE, vec2u(record.color));
}

struct DbLayerEntry {
    uv: vec2f,
    // `DB_NONE`, which no region packs to, stands for white.
    region: vec2u,
}

// `at` is (0, 0), (1, 0) and (0, 1) at the record's three corners.
fn db_layer_entry(record: DbRecord, layer: u32, at: vec2f) -> DbLayerEntry {
    let is_solid = db_has(record, DB_SOLID);
    let first = select(db_entry(record) + 2u * layer, 0u, is_solid);
    let head = bitcast<vec4f>(db_texel(first));
    let tail = db_texel(first + 1u);
    let uv = head.xy * (1.0 - at.x - at.y) + head.zw * at.x + bitcast<vec2f>(tail.xy) * at.y;
    return DbLayerEntry(select(uv, vec2f(), is_solid), select(tail.zw, vec2u(DB_NONE), is_solid));
}

// The origin and the size in texels.
fn db_region_texels(region: vec2u) -> vec4f {
    return vec4f(vec4i((region.xyxy >> vec4u(0u, 0u, 13u, 13u)) & vec4u(8191u)) + vec4i(0, 0, 1, 1));
}

fn db_region_array_layer(region: vec2u) -> f32 {
    return f32((region.x >> 26u) | ((region.y >> 26u) << 6u));
}

