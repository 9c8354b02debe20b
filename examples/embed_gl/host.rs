//! Stands for your renderer. It knows nothing of Daybook but the version of glow.

use std::sync::Arc;

use daybook::glam::UVec2;
use daybook::glow_0_18::glow::{self, HasContext};
use glutin::config::ConfigTemplateBuilder;
use glutin::context::{ContextApi, ContextAttributesBuilder, PossiblyCurrentContext, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, WindowSurface};
use glutin_winit::{DisplayBuilder, GlWindow};
use winit::dpi::LogicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::HasWindowHandle;
use winit::window::Window;

use crate::Result;

const VERTEX_SHADER: &str = "#version 330 core
    out vec2 at;
    void main() {
        at = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
        gl_Position = vec4(at * 2.0 - 1.0, 0.0, 1.0);
    }";

const FRAGMENT_SHADER: &str = "#version 330 core
    uniform float seconds;
    uniform bool is_band;
    in vec2 at;
    out vec4 color;
    void main() {
        float wave = 0.5 + 0.5 * sin(at.x * 14.0 + at.y * 9.0 + seconds);
        float band = 1.0 - smoothstep(0.04, 0.045, abs(at.y - 0.3 - at.x * 0.3));
        color = is_band ? vec4(1.0, 1.0, 1.0, band * 0.4)
                        : vec4(mix(vec3(0.1, 0.3, 0.5), vec3(0.2, 0.6, 0.6), wave), 1.0);
    }";

pub(crate) struct Host {
    pub(crate) gl: Arc<glow::Context>,
    pub(crate) texture: glow::Texture,
    program: glow::Program,
    surface: Surface<WindowSurface>,
    context: PossiblyCurrentContext,
    pub(crate) window: Window,
}

impl Host {
    pub(crate) const TEXTURE_SIZE_PX: [u32; 2] = [64, 64];

    pub(crate) fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let attributes = Window::default_attributes()
            .with_title("Daybook in an OpenGL host")
            .with_inner_size(LogicalSize::new(640, 360));
        let (window, config) = DisplayBuilder::new()
            .with_window_attributes(Some(attributes))
            .build(event_loop, ConfigTemplateBuilder::new(), |mut configs| {
                configs.next().expect("glutin offers at least one")
            })?;
        let (window, display) = (window.ok_or("no window was made")?, config.display());
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(Version::new(3, 3))))
            .build(Some(window.window_handle()?.as_raw()));
        let surface = window.build_surface_attributes(Default::default())?;
        // SAFETY: the window outlives the surface and the context, which is current before its use.
        unsafe {
            let surface = display.create_window_surface(&config, &surface)?;
            let context = display.create_context(&config, &attributes)?.make_current(&surface)?;
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            let (program, texture) = (create_program(&gl)?, create_checkers(&gl)?);
            // This state is set once, and is still in force after every flush.
            gl.use_program(Some(program));
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));
            gl.enable(glow::BLEND);
            gl.blend_func_separate(
                glow::SRC_ALPHA,
                glow::ONE_MINUS_SRC_ALPHA,
                glow::ONE,
                glow::ONE,
            );
            Ok(Self { gl: gl.into(), texture, program, surface, context, window })
        }
    }

    pub(crate) fn fit_window(&self) {
        self.window.resize_surface(&self.surface, &self.context);
    }

    pub(crate) fn draw_backdrop(&self, size_px: UVec2, seconds: f32) {
        let gl = &self.gl;
        // SAFETY: the context is current, and the program is in use.
        unsafe {
            gl.viewport(0, 0, size_px.x as i32, size_px.y as i32);
            gl.uniform_1_f32(gl.get_uniform_location(self.program, "seconds").as_ref(), seconds);
        }
        self.fill(false);
    }

    pub(crate) fn draw_band(&self) {
        self.fill(true);
    }

    pub(crate) fn present(&self) -> Result {
        Ok(self.surface.swap_buffers(&self.context)?)
    }

    fn fill(&self, is_band: bool) {
        let gl = &self.gl;
        // SAFETY: the context is current, and the program is in use and reads no attributes.
        unsafe {
            let location = gl.get_uniform_location(self.program, "is_band");
            gl.uniform_1_i32(location.as_ref(), is_band.into());
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
    }
}

/// # Safety
/// The context is current.
unsafe fn create_program(gl: &glow::Context) -> Result<glow::Program> {
    let stages = [(glow::VERTEX_SHADER, VERTEX_SHADER), (glow::FRAGMENT_SHADER, FRAGMENT_SHADER)];
    // SAFETY: as the caller promises.
    unsafe {
        let program = gl.create_program()?;
        for (kind, source) in stages {
            let shader = gl.create_shader(kind)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        if !gl.get_program_link_status(program) {
            return Err(gl.get_program_info_log(program).into());
        }
        Ok(program)
    }
}

/// # Safety
/// The context is current.
unsafe fn create_checkers(gl: &glow::Context) -> Result<glow::Texture> {
    use glow::{RGBA, RGBA8, TEXTURE_2D, UNSIGNED_BYTE};
    let [width, height] = Host::TEXTURE_SIZE_PX.map(|side| side as i32);
    let colors = [[255, 200, 60, 255], [200, 60, 90, 255]];
    let color = |index| colors[(index % width / 16 + index / width / 16) as usize % 2];
    let rgba = Vec::from_iter((0..width * height).flat_map(color));
    // SAFETY: as the caller promises, and `rgba` holds every pixel.
    unsafe {
        let texture = gl.create_texture()?;
        gl.bind_texture(TEXTURE_2D, Some(texture));
        let pixels = glow::PixelUnpackData::Slice(Some(&rgba));
        gl.tex_image_2d(TEXTURE_2D, 0, RGBA8 as i32, width, height, 0, RGBA, UNSIGNED_BYTE, pixels);
        Ok(texture)
    }
}
