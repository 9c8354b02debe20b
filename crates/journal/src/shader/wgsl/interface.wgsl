// What the stages read, and what they pass on. `blocks.rs` fills the blocks.

struct DbDraw {
    model: mat4x4f,
    first_texel: u32,
    table_start: u32,
    is_recorded: u32,
    tint: u32,
    pixel_size: vec2f,
}

struct DbLight {
    place: vec4f,
    // With the reciprocal of the range in w.
    color: vec4f,
}

struct DbScene {
    pixels_from_world: mat4x4f,
    distance_from_world: vec4f,
    eye: vec4f,
    // With the number of lights in w.
    ambient: vec4f,
    lights: array<DbLight, 8>,
}

struct DbLayer {
    u_axis: vec2f,
    v_axis: vec2f,
    translation: vec2f,
    texel_size: vec2f,
    region: vec4f,
    constant: vec4f,
}

struct DbMaterial {
    layers: array<DbLayer, 4>,
    array_layers: vec4f,
    fog_color: vec4f,
    fog: vec2f,
    highlight: vec2f,
    alpha_reference: f32,
}

@group(0) @binding(0) var<uniform> db_draw: DbDraw;
@group(0) @binding(1) var<uniform> db_scene: DbScene;
@group(0) @binding(2) var<uniform> db_material: DbMaterial;
#if HOOK_UNIFORMS
@group(0) @binding(3) var<uniform> uniforms: Uniforms;
#end
#if HOOK_ATTRIBUTES
var<private> attributes: Attributes;
#end

struct DbInput {
#if MESH
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3f,
#else
    @builtin(vertex_index) index: u32,
#end
#if MESH_END_POSITION
    @location(1) end_position: vec3f,
#end
#if MESH_NORMAL
    @location(2) normal: vec3f,
#end
#if MESH_COLOR
    @location(3) color: vec4f,
#end
#if MESH_UV
    @location(4) uv: vec2f,
#end
#if MESH_ARRAY_LAYER
    @location(5) array_layer: f32,
#end
#for attributes
    @location($N) attribute_$N: $TYPE,
#end
}

// At most the 15 that every device has, because a hook's layers are never folded.
struct DbVaryings {
    @builtin(position) clip_position: vec4f,
#if VARYING_COLOR
    @location($LOCATION) color: vec4f,
#end
#for layers
#if TEXTURED
    @location($LOCATION) uv_$N: vec2f,
#end
#end
#if ANY_FOLDED
    // The first layer's region and the record's colour, still packed: for small quads, setting up
    // a varying costs more than unpacking.
    @location($LOCATION) @interpolate(flat, either) packed: vec3u,
#end
#if ANY_ARRAY || MASKED_SURFACE || SHAPES
    // The vertex's array layer, the draw's alpha, and 1 for a radial gradient.
    @location($LOCATION) scalars: vec3f,
#end
#if EXTRAS
    // How far inside each side of the clip this is.
    @location($LOCATION) clip_distances: vec4f,
#end
#if SHAPES
    // The point within the shape, and half the shape's size.
    @location($LOCATION) sdf_point: vec4f,
    @location($LOCATION) @interpolate(flat, either) sdf_style: vec4f,
    @location($LOCATION) @interpolate(flat, either) sdf_angles: vec4f,
#end
#if SHADED || FOG
    @location($LOCATION) world_position: vec3f,
#end
#if SMOOTH
    @location($LOCATION) normal: vec3f,
#end
#if FRAGMENT_HOOK
    @location($LOCATION) local_position: vec3f,
    @location($LOCATION) hook_uv: vec2f,
    @location($LOCATION) custom: vec4f,
#end
}

fn db_unpack_color(word: u32) -> vec4f {
    return vec4f(vec4i((vec4u(word) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u))) / 255.0;
}

fn db_premultiply(color: vec4f) -> vec4f {
    return vec4f(color.rgb * color.a, color.a);
}

fn db_straight_rgb(color: vec4f) -> vec3f {
    return color.rgb / max(color.a, 1e-6);
}

