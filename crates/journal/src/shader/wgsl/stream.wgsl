// Unpacks the stream. `record.rs` has the diagram, and gives the constants.

@group(0) @binding(0) var db_stream: texture_2d<u32>;

fn db_texel_at(index: u32) -> vec2u {
    return vec2u(index % DB_STREAM_WIDTH, index / DB_STREAM_WIDTH);
}

// What a link of this flush leads to.
fn db_linked(link: u32) -> vec4u {
    return textureLoad(db_stream, db_texel_at(db_draw.table_start + link), 0);
}

fn db_linked_vector(link: u32) -> vec4f {
    return bitcast<vec4f>(db_linked(link));
}

#if REPLAY || MASKS
@group(1) @binding($HEAP_BINDING) var db_heap: texture_2d<u32>;
#end

// A texel of the records or of their table, which for a recording are in the heap.
fn db_texel(index: u32) -> vec4u {
#if REPLAY
    return textureLoad(db_heap, db_texel_at(index), 0);
#else
    return textureLoad(db_stream, db_texel_at(index), 0);
#end
}

fn db_vector(index: u32) -> vec4f {
    return bitcast<vec4f>(db_texel(index));
}

#if STREAMED_UNIFORMS
fn db_load_uniforms(first: u32) {
    $UNIFORM_LOADS
}
#end

struct DbRecord {
    // The first two corners, or an instance's matrix and morph weight.
    head: vec4u,
    third_corner: vec2f,
    color: u32,
    reference: u32,
    // Where its table starts.
    table: u32,
    // The rest comes from the draw call, or from the replay.
    model: mat4x4f,
    clip: u32,
    textures: u32,
    is_missing: bool,
}

fn db_record(index: u32) -> DbRecord {
    var first = db_draw.first_texel + 2u * index;
    var model = db_draw.model;
    var is_missing = false;
#if REPLAY_LINKS
#if MESH
    let link = db_linked(db_draw.replay_links + index);
    first = link.x;
#else
    let link = db_linked(db_draw.replay_links + index / DB_RECORDS_PER_LINK);
    let within = index % DB_RECORDS_PER_LINK;
    is_missing = within >= link.y;
    first = link.x + select(2u * within, 0u, is_missing);
#end
    let replay = db_linked(link.z);
    let columns = link.z + vec4u(1u, 2u, 3u, 4u);
    model = mat4x4f(db_linked_vector(columns.x), db_linked_vector(columns.y), db_linked_vector(columns.z), db_linked_vector(columns.w));
#else
#if REPLAY
    let replay = db_draw.replay;
#else
    let replay = vec3u(db_draw.table_start, DB_NONE, DB_NONE);
#end
#end
    let tail = db_texel(first + 1u);
    return DbRecord(db_texel(first), bitcast<vec2f>(tail.xy), tail.z, tail.w, replay.x, model, replay.y, replay.z, is_missing);
}

fn db_has(record: DbRecord, flag: u32) -> bool {
    return (record.reference & flag) != 0u;
}

fn db_entry(record: DbRecord) -> u32 {
    return record.table + (record.reference & DB_INDEX);
}

// The last texel of a section. Those with lower flags lie between it and the layers, one texel
// each.
fn db_section(record: DbRecord, flag: u32) -> u32 {
    let nearer = (record.reference & (flag - 1u)) / DB_CROP;
    // Each digit of this number counts the bits of its own place.
    let count = ((0x32212110u >> (4u * (nearer & 7u))) & 3u) + ((nearer >> 3u) & 1u) + (nearer >> 4u);
    return db_entry(record) - count - 1u;
}

// The matrix, the clip, the hook's uniforms, and the gradient.
fn db_links(record: DbRecord) -> vec4u {
    var links = vec4u(DB_NONE);
#if PLACING || LINKED || RAMPS || EFFECT
    if db_has(record, DB_LINKS) {
        links = db_texel(db_section(record, DB_LINKS));
    }
#end
    return links;
}

#if PLACING
fn db_matrix(record: DbRecord, link: u32) -> mat4x4f {
    if link == DB_NONE {
        return mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
    }
    let first = record.table + link;
    return mat4x4f(db_vector(first), db_vector(first + 1u), db_vector(first + 2u), db_vector(first + 3u));
}
#end

struct DbLayerEntry {
    uv: vec2f,
    // `DB_NONE` in both words stands for white.
    region: vec2u,
}

// `at` is (0, 0), (1, 0) and (0, 1) at the record's three corners.
fn db_layer_entry(record: DbRecord, layer: u32, at: vec2f) -> DbLayerEntry {
    let is_solid = db_has(record, DB_SOLID);
    var layers = db_entry(record);
#if PLACING
    if db_has(record, DB_DEPTHS) {
        let borrowed = db_texel(db_section(record, DB_DEPTHS)).w;
        layers = select(record.table + borrowed, layers, borrowed == DB_NONE);
    }
#end
    let first = select(layers + 2u * layer, 0u, is_solid);
    let head = db_vector(first);
    let tail = db_texel(first + 1u);
    let uv = head.xy * (1.0 - at.x - at.y) + head.zw * at.x + bitcast<vec2f>(tail.xy) * at.y;
    return DbLayerEntry(select(uv, vec2f(), is_solid), select(tail.zw, vec2u(DB_NONE), is_solid));
}

const DB_NUMBER_SHIFT = 2u * DB_REGION_BITS;
const DB_NUMBER_BITS = 32u - DB_NUMBER_SHIFT;

fn db_is_white(region: vec2u) -> bool {
    return (region.x & region.y) == DB_NONE;
}

// The origin and the size in texels.
fn db_region_texels(region: vec2u) -> vec4f {
    let fields = (region.xyxy >> vec4u(0u, 0u, DB_REGION_BITS, DB_REGION_BITS)) & vec4u((1u << DB_REGION_BITS) - 1u);
    return vec4f(vec4i(fields) + vec4i(0, 0, 1, 1));
}

fn db_region_number(region: vec2u) -> u32 {
    return (region.x >> DB_NUMBER_SHIFT) | ((region.y >> DB_NUMBER_SHIFT) << DB_NUMBER_BITS);
}

#if REPLAYED_SLOTS
// Moves a recording's region to where its texture is in this pass.
fn db_relocate(record: DbRecord, region: vec2u) -> vec2u {
    if db_is_white(region) {
        return region;
    }
    let place = db_texel(record.textures + db_region_number(region));
    return (region & vec2u((1u << DB_NUMBER_SHIFT) - 1u)) + place.xy + vec2u(place.z << DB_NUMBER_SHIFT, 0u);
}
#end

#if CROP
// Narrows the region to the texels that the record's part of the texture touches.
fn db_crop(record: DbRecord, entry: DbLayerEntry) -> DbLayerEntry {
    if !db_has(record, DB_CROP) || db_is_white(entry.region) {
        return entry;
    }
    // A side that is this near to a border between texels is on it.
    let slack = 1.0 / 64.0;
    let size = db_region_texels(entry.region).zw;
    let part = db_vector(db_section(record, DB_CROP)) * size.xyxy;
    let origin = min(floor(min(part.xy, part.zw) + slack), size - 1.0);
    let part_size = max(ceil(max(part.xy, part.zw) - slack) - origin, vec2f(1.0));
    let region = entry.region + vec2u(origin) - (vec2u(size - part_size) << vec2u(DB_REGION_BITS));
    return DbLayerEntry((entry.uv * size - origin) / part_size, region);
}
#end

