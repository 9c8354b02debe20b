//! State that would spoil any careless guest's picture, and a record of it that owes nothing to the
//! backend's own list.

use std::collections::BTreeMap;

use daybook::GlApi;
use daybook::glow_0_18::glow::{self, HasContext};

use super::context::Host;

macro_rules! named {
    ($($name:ident)*) => { &[$((stringify!($name), glow::$name)),*] };
}

type Names = &'static [(&'static str, u32)];

const SWITCHES: Names = named!(BLEND CULL_FACE DEPTH_TEST DITHER POLYGON_OFFSET_FILL SCISSOR_TEST
    RASTERIZER_DISCARD SAMPLE_ALPHA_TO_COVERAGE SAMPLE_COVERAGE STENCIL_TEST);

const DESKTOP_SWITCHES: Names = named!(COLOR_LOGIC_OP CLIP_DISTANCE0 CLIP_DISTANCE5 DEPTH_CLAMP
    FRAMEBUFFER_SRGB LINE_SMOOTH PRIMITIVE_RESTART SAMPLE_ALPHA_TO_ONE SAMPLE_MASK);

const PIXEL_STORE: Names = named!(PACK_ROW_LENGTH PACK_SKIP_PIXELS PACK_SKIP_ROWS UNPACK_ROW_LENGTH
    UNPACK_IMAGE_HEIGHT UNPACK_SKIP_IMAGES UNPACK_SKIP_PIXELS UNPACK_SKIP_ROWS PACK_ALIGNMENT
    UNPACK_ALIGNMENT);

const VALUES: Names = named!(ACTIVE_TEXTURE ARRAY_BUFFER_BINDING BLEND_COLOR BLEND_DST_ALPHA
    BLEND_DST_RGB BLEND_EQUATION_ALPHA BLEND_EQUATION_RGB BLEND_SRC_ALPHA BLEND_SRC_RGB
    COLOR_CLEAR_VALUE COLOR_WRITEMASK CULL_FACE_MODE CURRENT_PROGRAM DEPTH_CLEAR_VALUE DEPTH_FUNC
    DEPTH_RANGE DEPTH_WRITEMASK DRAW_BUFFER0 DRAW_FRAMEBUFFER_BINDING ELEMENT_ARRAY_BUFFER_BINDING
    FRONT_FACE LINE_WIDTH PIXEL_PACK_BUFFER_BINDING PIXEL_UNPACK_BUFFER_BINDING READ_BUFFER
    READ_FRAMEBUFFER_BINDING RENDERBUFFER_BINDING SCISSOR_BOX STENCIL_BACK_FAIL STENCIL_BACK_FUNC
    STENCIL_BACK_PASS_DEPTH_FAIL STENCIL_BACK_PASS_DEPTH_PASS STENCIL_BACK_REF
    STENCIL_BACK_VALUE_MASK STENCIL_BACK_WRITEMASK STENCIL_CLEAR_VALUE STENCIL_FAIL STENCIL_FUNC
    STENCIL_PASS_DEPTH_FAIL STENCIL_PASS_DEPTH_PASS STENCIL_REF STENCIL_VALUE_MASK STENCIL_WRITEMASK
    UNIFORM_BUFFER_BINDING VERTEX_ARRAY_BINDING VIEWPORT);

const DESKTOP_VALUES: Names = named!(MULTISAMPLE POLYGON_MODE PROGRAM_POINT_SIZE UNPACK_SWAP_BYTES);

const OF_EACH_UNIT: Names = named!(SAMPLER_BINDING TEXTURE_BINDING_2D TEXTURE_BINDING_2D_ARRAY);

const OF_EACH_BLOCK: Names =
    named!(UNIFORM_BUFFER_BINDING UNIFORM_BUFFER_SIZE UNIFORM_BUFFER_START);

const UNITS: u32 = 16;
const BLOCKS: u32 = 24;

impl Host {
    fn on_desktop(&self, names: Names) -> Names {
        if self.api == GlApi::Desktop { names } else { &[] }
    }

    /// Runs `guest` in unusual state, checks that it left that alone, and undoes what would hinder
    /// [`Host::read`].
    #[track_caller]
    pub(super) fn in_unusual_state(&self, guest: impl FnOnce()) {
        self.set_unusual_state();
        let before = self.state();
        guest();
        let after = self.state();
        let changes = before.iter().zip(after.values()).filter(|((_, was), is)| was != is);
        let changes = Vec::from_iter(changes);
        assert!(changes.is_empty(), "{:?}: {changes:?}", self.api);

        let gl = &self.gl;
        // SAFETY: the context is current.
        unsafe {
            for (_, switch) in [SWITCHES, self.on_desktop(DESKTOP_SWITCHES)].concat() {
                gl.disable(switch);
            }
            for &(label, name) in PIXEL_STORE {
                gl.pixel_store_i32(name, label.ends_with("ALIGNMENT").into());
            }
            gl.bind_buffer(glow::PIXEL_PACK_BUFFER, None);
            gl.bind_buffer(glow::PIXEL_UNPACK_BUFFER, None);
            gl.color_mask(true, true, true, true);
            gl.depth_mask(true);
        }
    }

    fn set_unusual_state(&self) {
        let gl = &self.gl;
        let other = self.framebuffer([3, 3], glow::RGBA8, 0);
        self.framebuffer([2, 2], glow::RGBA8, 0);
        // SAFETY: the context is current, and nothing is drawn or copied.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(other.name));
            self.bind_unusual_objects();
            for (_, switch) in [SWITCHES, self.on_desktop(DESKTOP_SWITCHES)].concat() {
                gl.enable(switch);
            }
            for &(_, name) in PIXEL_STORE {
                gl.pixel_store_i32(name, 8);
            }
            gl.viewport(1, 2, 3, 4);
            gl.scissor(0, 1, 1, 1);
            gl.color_mask(false, true, false, false);
            gl.blend_equation_separate(glow::MIN, glow::FUNC_REVERSE_SUBTRACT);
            gl.blend_func_separate(glow::DST_COLOR, glow::ZERO, glow::SRC_ALPHA, glow::DST_ALPHA);
            gl.blend_color(0.1, 0.2, 0.3, 0.4);
            gl.cull_face(glow::FRONT_AND_BACK);
            gl.front_face(glow::CW);
            gl.depth_func(glow::NEVER);
            gl.depth_mask(false);
            gl.depth_range(0.75, 0.25);
            gl.polygon_offset(9.0, 9e6);
            gl.sample_coverage(0.0, false);
            for (face, bits) in [(glow::FRONT, 0x06), (glow::BACK, 0x18)] {
                gl.stencil_func_separate(face, glow::NEVER, 0, bits);
                gl.stencil_op_separate(face, glow::INVERT, glow::ZERO, glow::REPLACE);
                gl.stencil_mask_separate(face, bits << 2);
            }
            if self.api == GlApi::Desktop {
                gl.disable(glow::MULTISAMPLE);
                gl.polygon_mode(glow::FRONT_AND_BACK, glow::LINE);
                gl.pixel_store_i32(glow::UNPACK_SWAP_BYTES, 1);
            }
            assert_eq!(gl.get_error(), glow::NO_ERROR);
        }
    }

    fn bind_unusual_objects(&self) {
        let gl = &self.gl;
        let version = if self.api == GlApi::Es { "300 es" } else { "330" };
        // SAFETY: the context is current, and nothing is drawn or copied.
        unsafe {
            let program = gl.create_program().unwrap();
            for kind in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER] {
                let shader = gl.create_shader(kind).unwrap();
                let body = if kind == glow::VERTEX_SHADER { "gl_Position = vec4(0);" } else { "" };
                gl.shader_source(shader, &format!("#version {version}\nvoid main() {{ {body} }}"));
                gl.compile_shader(shader);
                gl.attach_shader(program, shader);
            }
            gl.link_program(program);
            gl.use_program(Some(program));
            gl.bind_vertex_array(gl.create_vertex_array().ok());
            for unit in (0..UNITS).rev().chain([7]) {
                gl.active_texture(glow::TEXTURE0 + unit);
                gl.bind_texture(glow::TEXTURE_2D, gl.create_texture().ok());
                gl.bind_texture(glow::TEXTURE_2D_ARRAY, gl.create_texture().ok());
                gl.bind_sampler(unit, gl.create_sampler().ok());
            }
            let buffer = |target| {
                let buffer = gl.create_buffer().ok();
                gl.bind_buffer(target, buffer);
                gl.buffer_data_size(target, 1024, glow::STATIC_DRAW);
                buffer
            };
            for index in 0..BLOCKS {
                let name = buffer(glow::UNIFORM_BUFFER);
                match index % 2 {
                    0 => gl.bind_buffer_base(glow::UNIFORM_BUFFER, index, name),
                    _ => gl.bind_buffer_range(glow::UNIFORM_BUFFER, index, name, 256, 16),
                }
            }
            buffer(glow::UNIFORM_BUFFER);
            buffer(glow::ARRAY_BUFFER);
            buffer(glow::ELEMENT_ARRAY_BUFFER);
            buffer(glow::PIXEL_PACK_BUFFER);
            buffer(glow::PIXEL_UNPACK_BUFFER);
        }
    }

    fn state(&self) -> BTreeMap<(&'static str, u32), [f32; 4]> {
        let gl = &self.gl;
        let lists = [SWITCHES, PIXEL_STORE, VALUES];
        let desktop_lists = [DESKTOP_SWITCHES, DESKTOP_VALUES].map(|names| self.on_desktop(names));
        let mut state = BTreeMap::new();
        // SAFETY: the context is current, and none of these parameters has over four values.
        unsafe {
            let mut ask = |names: Names, index| {
                for &(label, name) in names {
                    gl.get_parameter_f32_slice(
                        name,
                        state.entry((label, index)).or_insert([0.0; 4]),
                    );
                }
            };
            lists.into_iter().chain(desktop_lists).for_each(|names| ask(names, 0));
            let active = gl.get_parameter_i32(glow::ACTIVE_TEXTURE) as u32;
            for unit in 0..UNITS {
                gl.active_texture(glow::TEXTURE0 + unit);
                ask(OF_EACH_UNIT, unit);
            }
            gl.active_texture(active);
            for index in 0..BLOCKS {
                for &(label, name) in OF_EACH_BLOCK {
                    let value = gl.get_parameter_indexed_i64(name, index) as f32;
                    state.insert((label, index + 1), [value; 4]);
                }
            }
            assert_eq!(gl.get_error(), glow::NO_ERROR);
        }
        state
    }
}
