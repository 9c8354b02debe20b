// What the stages read, and what they pass on. `blocks.rs` fills the blocks.

struct DbDraw {
    model: mat4x4f,
    first_texel: u32,
    table_start: u32,
    tint: u32,
    replay_links: u32,
    replay: vec4u,
    pixel_size: vec2f,
    offset: vec2f,
    offsets: u32,
    copies_per_record: u32,
}

struct DbLight {
    place: vec4f,
    // With the reciprocal of the range in w.
    color: vec4f,
    // Its value at the direction of a ray is how far within the beam that is.
    beam: vec4f,
}

struct DbScene {
    pixels_from_world: mat4x4f,
    distance_from_world: vec4f,
    eye: vec4f,
    // With the number of lights in w.
    ambient: vec4f,
    lights: array<DbLight, 8>,
}

struct DbSlot {
    texel_size: vec2f,
    flags: u32,
    binding: u32,
}

struct DbLayer {
    axes: vec4f,
    translation: vec4f,
    texture: DbSlot,
    region: vec4f,
    constant: vec4f,
}

struct DbMaterial {
    layers: array<DbLayer, 4>,
    slots: array<DbSlot, DB_MAX_SLOTS>,
    array_layers: vec4f,
    fog_color: vec4f,
    fog: vec2f,
    highlight: vec2f,
    alpha_reference: f32,
}

@group(0) @binding(1) var<uniform> db_draw: DbDraw;
@group(0) @binding(2) var<uniform> db_scene: DbScene;
@group(0) @binding(3) var<uniform> db_material: DbMaterial;
#if BLOCK_UNIFORMS
@group(0) @binding(4) var<uniform> uniforms: Uniforms;
#end
#if STREAMED_UNIFORMS
var<private> uniforms: Uniforms;
#end
#if HOOK_ATTRIBUTES
var<private> attributes: Attributes;
#end

struct DbInput {
#if MESH
    @builtin(instance_index) instance: u32,
    @location($MESH_POSITION) position: vec3f,
#else
    @builtin(vertex_index) index: u32,
#end
#if MORPH_TARGETS
    @builtin(vertex_index) index: u32,
#end
#if MESH_END_POSITION
    @location($MESH_END_POSITION) end_position: vec3f,
#end
#if MESH_NORMAL
    @location($MESH_NORMAL) normal: vec3f,
#end
#if MESH_END_NORMAL
    @location($MESH_END_NORMAL) end_normal: vec3f,
#end
#if MESH_COLOR
    @location($MESH_COLOR) color: vec4f,
#end
#if MESH_UV
    @location($MESH_UV) uv: vec2f,
#end
#if MESH_ARRAY_LAYER
    @location($MESH_ARRAY_LAYER) array_layer: f32,
#end
#if MESH_SECOND_UV
    @location($MESH_SECOND_UV) second_uv: vec2f,
#end
#if MESH_TANGENT
    @location($MESH_TANGENT) tangent: vec4f,
#end
#if SKINNED
    @location($MESH_JOINTS) joints: vec4u,
    @location($MESH_WEIGHTS) weights: vec4f,
#end
#for attributes
    @location($N) attribute_$N: $TYPE,
#end
}

// At most 14. WebGL 2 has 15, and which way a face is turned takes one.
struct DbVaryings {
    // Two programs then give one vertex the same depth.
    @builtin(position) @invariant clip_position: vec4f,
#if VARYING_COLOR
    @location($LOCATION) color: vec4f,
#end
#for layers
#if STARTS_PAIR
    // The coordinates of this layer and the next.
    @location($LOCATION) $PAIR: $PAIR_TYPE,
#end
#end
#if ANY_FOLDED
    // The first layer's region, still packed: for small quads, setting up a varying costs more than
    // unpacking. Then the record's colour, or under a hook the region before it was cropped.
    @location($LOCATION) @interpolate(flat, either) packed: vec4u,
#end
#if MESH_SCALARS || SPARE_UVS
    // The vertex's array layer, the draw's alpha, and the second set of coordinates if it has no
    // other place.
    @location($LOCATION) scalars: vec4f,
#end
#if RAMPS
    @location($LOCATION) @interpolate(flat, either) ramp: vec4u,
#end
#if LINKED
    // The clip, the hook's uniforms, and the mask's address and size. A recording has no masks, and
    // has the pixels of its own clip there.
    @location($LOCATION) @interpolate(flat, either) links: vec4u,
#end
#if VARYING_OFFSET || TRANSMISSION
    // The record's offset, and the world's units in one of the mesh's.
    @location($LOCATION) @interpolate(flat, either) offset_and_scale: vec3f,
#end
#if EFFECT
    // The place in each of the two pictures.
    @location($LOCATION) texels: vec4f,
    @location($LOCATION) @interpolate(flat, either) first_bounds: vec4f,
    @location($LOCATION) @interpolate(flat, either) second_bounds: vec4f,
    @location($LOCATION) @interpolate(flat, either) readings: vec4u,
    @location($LOCATION) @interpolate(flat, either) numbers: vec4f,
    @location($LOCATION) @interpolate(flat, either) numbers_link: u32,
#end
#if RECORDED_CLIP
    @location($LOCATION) within_clip: vec4f,
#end
#if OWN_SHAPES || OWN_MASKS
    // The point within the shape or the mask, and half the shape's size.
    @location($LOCATION) point: vec4f,
#end
#if OWN_SHAPES
    @location($LOCATION) @interpolate(flat, either) shape_style: vec4f,
#if ALL_SHAPES || SEGMENTS
    @location($LOCATION) @interpolate(flat, either) shape_details: vec4f,
#end
#end
#if SHADED || FOG
    // With the hook's u in w.
    @location($LOCATION) world_position: vec4f,
#end
#if SMOOTH
    @location($LOCATION) normal: vec3f,
#end
#if MAP_UVS
    // Both sets of coordinates.
    @location($LOCATION) map_uvs: vec4f,
#end
#if MESH_TANGENT
    @location($LOCATION) tangent: vec4f,
#end
#if FRAGMENT_HOOK
    // With the hook's v in w.
    @location($LOCATION) local_position: vec4f,
    @location($LOCATION) custom: vec4f,
#end
}

#if HOOK
// A hook may have a variable named `min`.
fn db_index(index: u32, last: u32) -> u32 {
    return min(index, last);
}
#end

fn db_unpack_color(word: u32) -> vec4f {
    return vec4f(vec4i((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u))) / 255.0;
}

fn db_premultiply(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

fn db_straight_rgb(color: vec4f) -> vec3f {
    return color.rgb / max(color.a, 1e-6);
}


fn db_unit(direction: vec3f, otherwise: vec3f) -> vec3f {
    let squared = dot(direction, direction);
    return select(otherwise, direction * inverseSqrt(max(squared, 1e-36)), squared > 1e-36);
}

#if LIT || PHYSICAL || CONVERTS
fn db_linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn db_srgb_from_linear(color: vec3f) -> vec3f {
    let curved = 1.055 * pow(max(color, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curved, color * 12.92, color <= vec3f(0.0031308));
}
#end
