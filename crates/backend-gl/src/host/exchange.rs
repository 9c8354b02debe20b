//! Carries pixels between the host's framebuffer and our screen.
//!
//! Drawing straight into the host's would need the picture the other way up, which moves every edge
//! that passes through a pixel centre, and would use up the host's depths. Only the part that
//! a flush draws on is carried.

use std::collections::hash_map::Entry;

use daybook_journal::{DrawError, PixelRect};
use glow::{DRAW_FRAMEBUFFER, HasContext, READ_FRAMEBUFFER};
use rustc_hash::FxHashMap;

use crate::device::Device;
use crate::draw::Renderer;
use crate::glsl::Program;
use crate::settings::Setting;
use crate::targets;

/// How the picture reaches the host's framebuffer.
#[derive(Clone, Copy)]
pub(super) enum Route {
    /// The host's pixels are copied in from this colour buffer, drawn on, and copied back.
    Copy { color_buffer: u32 },
    /// A copy would lose samples or precision, so a transparent layer is drawn on and laid over.
    Layer { encodes_srgb: bool },
}

/// A variant of `exchange.wgsl`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Conversion {
    flip: bool,
    linearize: bool,
}

pub(super) struct Exchange {
    pub(super) framebuffer: Option<glow::Framebuffer>,
    max_draw_buffers: i32,
    programs: FxHashMap<Conversion, Program>,
}

impl Exchange {
    pub(super) fn new(gl: &Device, framebuffer: Option<glow::Framebuffer>) -> Self {
        // SAFETY: the context is current, and this parameter is one integer.
        let max_draw_buffers = unsafe { gl.get_parameter_i32(glow::MAX_DRAW_BUFFERS) };
        Self { framebuffer, max_draw_buffers, programs: FxHashMap::default() }
    }

    /// Looks at the framebuffer anew for each flush, because the host may have rebuilt it.
    pub(super) fn choose_route(&self, gl: &Device) -> Result<Route, DrawError> {
        // SAFETY: the context is current.
        if let Some(name) = self.framebuffer.filter(|&name| !unsafe { gl.is_framebuffer(name) }) {
            return Err(DrawError::Unsupported(format!(
                "{name:?} is not a framebuffer of this context"
            )));
        }
        gl.set(Setting::Framebuffer(DRAW_FRAMEBUFFER, self.framebuffer));
        targets::check_complete(gl)?;
        let is_es = gl.version().is_embedded;
        // SAFETY: the context is current, and each of these parameters is one value.
        unsafe {
            let color_buffer = gl.get_parameter_i32(glow::DRAW_BUFFER0) as u32;
            // A copy or a draw would write to all of them.
            let is_on = |index| gl.get_parameter_i32(glow::DRAW_BUFFER0 + index as u32) != 0;
            // A window's own framebuffer has one, whatever a browser says of the others.
            let others = 1..self.framebuffer.map_or(1, |_| self.max_draw_buffers);
            gl.count(|stats| stats.queries += 5 + others.len() as u64);
            if color_buffer == glow::NONE || others.into_iter().any(is_on) {
                let problem = "the framebuffer must have exactly one draw buffer, the first";
                return Err(DrawError::Unsupported(problem.into()));
            }
            let attachment = match color_buffer {
                glow::BACK if !is_es => glow::BACK_LEFT,
                glow::FRONT => glow::FRONT_LEFT,
                attachment => attachment,
            };
            let ask = |name| {
                gl.get_framebuffer_attachment_parameter_i32(DRAW_FRAMEBUFFER, attachment, name)
                    as u32
            };
            // On the desktop the baseline has turned the conversion off.
            let encodes_srgb = is_es
                && ask(glow::FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == glow::SRGB
                && (!gl.supported_extensions().contains("GL_EXT_sRGB_write_control")
                    || gl.is_enabled(glow::FRAMEBUFFER_SRGB));
            let copies_exactly = !encodes_srgb
                && ask(glow::FRAMEBUFFER_ATTACHMENT_RED_SIZE) == 8
                && gl.get_parameter_i32(glow::SAMPLE_BUFFERS) == 0;
            Ok(if copies_exactly {
                Route::Copy { color_buffer }
            } else {
                Route::Layer { encodes_srgb }
            })
        }
    }

    /// Gives the screen what the first draws are to blend with.
    pub(super) fn fill_screen(
        &mut self,
        renderer: &mut Renderer,
        route: Route,
        part: PixelRect,
    ) -> Result<(), DrawError> {
        let (gl, screen) = (&renderer.gl, renderer.targets.screen()?);
        let Route::Copy { color_buffer } = route else {
            screen.bind(gl);
            targets::clear_color(gl, [0.0; 4]);
            return Ok(());
        };
        gl.set(Setting::Framebuffer(READ_FRAMEBUFFER, self.framebuffer));
        // The read buffer is state of the host's framebuffer, not of the context.
        // SAFETY: the context is current, and the host's framebuffer stays bound for reading.
        let is_filled = unsafe {
            let read_buffer = gl.get_parameter_i32(glow::READ_BUFFER) as u32;
            gl.read_buffer(color_buffer);
            let is_filled = screen.copy_in(gl, self.framebuffer, part);
            gl.read_buffer(read_buffer);
            is_filled
        };
        if is_filled {
            return Ok(());
        }
        screen.bind(gl);
        gl.enable(glow::BLEND, false);
        targets::set_scissor(gl, Some(part));
        self.draw_screen_texture(renderer, Conversion { flip: false, linearize: false })
    }

    /// Puts the finished screen into the host's framebuffer.
    pub(super) fn deliver_screen(
        &mut self,
        renderer: &mut Renderer,
        route: Route,
        part: PixelRect,
    ) -> Result<(), DrawError> {
        let (gl, screen) = (&renderer.gl, renderer.targets.screen()?);
        let Route::Layer { encodes_srgb } = route else {
            screen.copy_out(gl, self.framebuffer, screen.size_px.y, Some(part));
            return Ok(());
        };
        screen.resolve(gl);
        targets::draw_into(gl, self.framebuffer, screen.size_px);
        targets::set_scissor(gl, Some(targets::upside_down(part, screen.size_px.y)));
        gl.enable(glow::BLEND, true);
        gl.set(Setting::BlendEquations([glow::FUNC_ADD; 2]));
        let (source, destination) = (glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
        gl.set(Setting::BlendFactors([source, destination, source, destination]));
        self.draw_screen_texture(renderer, Conversion { flip: true, linearize: encodes_srgb })
    }

    /// Covers the scissor with the screen's resolved pixels.
    fn draw_screen_texture(
        &mut self,
        renderer: &mut Renderer,
        conversion: Conversion,
    ) -> Result<(), DrawError> {
        let gl = &renderer.gl;
        let program = match self.programs.entry(conversion) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let Conversion { flip, linearize } = conversion;
                let body = include_str!("exchange.wgsl");
                let wgsl = format!("const FLIP = {flip};\nconst LINEARIZE = {linearize};\n{body}");
                entry.insert(Program::new(gl, &wgsl, false)?)
            }
        };
        gl.set(Setting::Program(Some(program.object.name())));
        renderer.meshes.bind_streamed(gl);
        renderer.targets.screen()?.color.bind(gl, 0, false);
        gl.set(Setting::Sampler { unit: 0, sampler: None });
        gl.set(Setting::ColorMask([true; 4]));
        for test in [glow::DEPTH_TEST, glow::CULL_FACE] {
            gl.enable(test, false);
        }
        // SAFETY: the context is current, and the program reads no attributes.
        unsafe { gl.draw_arrays(glow::TRIANGLES, 0, 3) };
        gl.count(|stats| stats.draw_calls += 1);
        Ok(())
    }
}
