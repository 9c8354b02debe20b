//! The part of Cogl 1.22's C API that the scenes need.

use std::ffi::{c_char, c_int, c_void};

/// Any Cogl object.
pub type Object = *mut c_void;
/// Where an error would go. Given null, Cogl prints the error and aborts.
pub type ErrorOut = *mut *mut c_void;

pub const WINSYS_ID_STUB: c_int = 1;
pub const DRIVER_GL: c_int = 2;
pub const PIXEL_FORMAT_RGBA_8888_PRE: c_int = 3 | 1 << 4 | 1 << 7;
pub const BUFFER_BIT_COLOR: usize = 1;
pub const BUFFER_BIT_DEPTH: usize = 2;
pub const WRAP_MODE_CLAMP_TO_EDGE: c_int = 0x812F;
pub const VERTICES_MODE_TRIANGLES: c_int = 4;
pub const INDICES_TYPE_UNSIGNED_SHORT: c_int = 1;

/// Room for a `CoglMatrix`, which has private fields after its 16 floats.
#[derive(Default)]
#[repr(C, align(8))]
pub struct Matrix([[u32; 16]; 3]);

/// Room for a `CoglDepthState`, whose fields are all private.
#[derive(Default)]
#[repr(C)]
pub struct DepthState([u32; 16]);

// Cogl's stub window system looks for OpenGL's functions among the program's own symbols.
#[link(name = "GL", kind = "dylib")]
unsafe extern "C" {
    pub fn glFinish();
}

#[rustfmt::skip]
#[link(name = "cogl", kind = "dylib")]
unsafe extern "C" {
    pub fn cogl_renderer_new() -> Object;
    pub fn cogl_renderer_set_winsys_id(renderer: Object, id: c_int);
    pub fn cogl_renderer_set_driver(renderer: Object, driver: c_int);
    pub fn cogl_display_new(renderer: Object, template: Object) -> Object;
    pub fn cogl_context_new(display: Object, error: ErrorOut) -> Object;

    pub fn cogl_texture_2d_new_with_size(context: Object, width: c_int, height: c_int) -> Object;
    pub fn cogl_texture_2d_new_from_data(context: Object, width: c_int, height: c_int, format: c_int, stride: c_int, data: *const u8, error: ErrorOut) -> Object;
    pub fn cogl_atlas_texture_new_from_data(context: Object, width: c_int, height: c_int, format: c_int, stride: c_int, data: *const u8, error: ErrorOut) -> Object;
    pub fn cogl_offscreen_new_with_texture(texture: Object) -> Object;

    pub fn cogl_pipeline_new(context: Object) -> Object;
    pub fn cogl_pipeline_copy(pipeline: Object) -> Object;
    pub fn cogl_pipeline_set_color4ub(pipeline: Object, r: u8, g: u8, b: u8, a: u8);
    pub fn cogl_pipeline_set_blend(pipeline: Object, rule: *const c_char, error: ErrorOut) -> c_int;
    pub fn cogl_pipeline_set_layer_texture(pipeline: Object, layer: c_int, texture: Object);
    pub fn cogl_pipeline_set_layer_wrap_mode(pipeline: Object, layer: c_int, mode: c_int);
    pub fn cogl_pipeline_set_depth_state(pipeline: Object, state: &DepthState, error: ErrorOut) -> c_int;
    pub fn cogl_depth_state_init(state: &mut DepthState);
    pub fn cogl_depth_state_set_test_enabled(state: &mut DepthState, enabled: c_int);
    pub fn cogl_matrix_init_from_array(matrix: &mut Matrix, columns: &[f32; 16]);

    pub fn cogl_primitive_new_p3t2(context: Object, mode: c_int, count: c_int, vertices: *const [f32; 5]) -> Object;
    pub fn cogl_indices_new(context: Object, kind: c_int, indices: *const u16, count: c_int) -> Object;
    pub fn cogl_primitive_set_indices(primitive: Object, indices: Object, count: c_int);
    pub fn cogl_primitive_draw(primitive: Object, target: Object, pipeline: Object);

    pub fn cogl_framebuffer_set_dither_enabled(target: Object, enabled: c_int);
    pub fn cogl_framebuffer_orthographic(target: Object, x1: f32, y1: f32, x2: f32, y2: f32, near: f32, far: f32);
    pub fn cogl_framebuffer_set_projection_matrix(target: Object, matrix: &Matrix);
    pub fn cogl_framebuffer_set_modelview_matrix(target: Object, matrix: &Matrix);
    pub fn cogl_framebuffer_clear4f(target: Object, buffers: usize, r: f32, g: f32, b: f32, a: f32);
    pub fn cogl_framebuffer_push_matrix(target: Object);
    pub fn cogl_framebuffer_pop_matrix(target: Object);
    pub fn cogl_framebuffer_translate(target: Object, x: f32, y: f32, z: f32);
    pub fn cogl_framebuffer_rotate(target: Object, degrees: f32, x: f32, y: f32, z: f32);
    pub fn cogl_framebuffer_push_rectangle_clip(target: Object, x1: f32, y1: f32, x2: f32, y2: f32);
    pub fn cogl_framebuffer_pop_clip(target: Object);
    pub fn cogl_framebuffer_draw_rectangle(target: Object, pipeline: Object, x1: f32, y1: f32, x2: f32, y2: f32);
    pub fn cogl_framebuffer_draw_textured_rectangle(target: Object, pipeline: Object, x1: f32, y1: f32, x2: f32, y2: f32, s1: f32, t1: f32, s2: f32, t2: f32);
    pub fn cogl_framebuffer_read_pixels(target: Object, x: c_int, y: c_int, width: c_int, height: c_int, format: c_int, pixels: *mut u8) -> c_int;
    pub fn cogl_flush();
}
