//! The backend that borrows a host's context, and hands it back as it found it.

mod exchange;
mod state;

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use daybook_journal::ir::{Batches, Origin, Topology};
use daybook_journal::{
    Backend, BackendOptions, BackendStats, DrawError, Limits, PixelRect, Pixels, RenderTarget,
    Texture,
};
use daybook_mesh::VertexArray;
use glow::HasContext;

use self::exchange::{Exchange, Route};
pub(crate) use self::state::HostState;
use crate::device::Device;
use crate::draw::Renderer;
use crate::objects::{self, Object};
use crate::settings::Setting;

/// Draws in another renderer's OpenGL context, on top of what is in its framebuffer.
///
/// The host may leave any state set, and finds it unchanged after each call. Its depth and stencil
/// buffers are neither read nor written, and each flush starts with depths of its own.
/// In a browser, the bindings that were used are left empty.
///
/// ```no_run
/// use daybook_backend_gl::glow_0_18::{HostedGlBackend, glow};
/// use daybook_journal::{BackendOptions, Journal, Rect};
/// use daybook_base::Color;
///
/// # fn host_context() -> std::sync::Arc<glow::Context> { unreachable!() }
/// // SAFETY: the host's context stays current on this thread.
/// let mut backend = unsafe { HostedGlBackend::new(host_context(), None, BackendOptions::default()) }?;
/// let mut journal = Journal::new([800, 600]);
///
/// // In each frame, between the host's own draws:
/// journal.draw_rect(Rect::new(10.0, 10.0, 100.0, 50.0), Color::WHITE);
/// journal.flush(&mut backend)?;
/// # Ok::<(), daybook_journal::DrawError>(())
/// ```
pub struct HostedGlBackend {
    renderer: Renderer,
    exchange: Exchange,
}

impl HostedGlBackend {
    /// A backend that draws into `framebuffer`, or into the window's own if that is `None`. Give
    /// the journal the size of the framebuffer. `options.vsync` and debug output are the host's.
    ///
    /// # Errors
    /// [`DrawError::Unsupported`] if the context is older than OpenGL 3.3 or OpenGL ES 3.0.
    ///
    /// # Safety
    /// The context of `gl` must be current on this thread now, whenever the backend is called, and
    /// when it is dropped or else be [abandoned](Self::abandon). The host must not change or
    /// delete objects that the backend has made.
    pub unsafe fn new(
        gl: Arc<glow::Context>,
        framebuffer: Option<glow::Framebuffer>,
        options: BackendOptions,
    ) -> Result<Self, DrawError> {
        // SAFETY: the caller keeps the context current, and `borrow_context` sets the baseline.
        let gl = unsafe { Device::new(gl, options) }?;
        let renderer = borrow_context(&gl, || Renderer::new(&gl))?;
        Ok(Self { renderer, exchange: Exchange::new(&gl, framebuffer) })
    }

    /// Directs later flushes to another framebuffer, or to the window's own.
    pub fn set_framebuffer(&mut self, framebuffer: Option<glow::Framebuffer>) {
        self.exchange.framebuffer = framebuffer;
    }

    /// Draws the host's 2D texture `name` wherever `texture`, from [`Texture::hosted`], is drawn.
    ///
    /// Its pixels are premultiplied RGBA with the top row first, and only its first level is read.
    /// Its bytes are taken as they are, even if its format is sRGB.
    /// It remains the host's, to update between flushes and to delete after its last draw.
    ///
    /// # Errors
    /// [`DrawError::Unsupported`] if `texture` is of another kind or `name` is not a texture.
    pub fn import_texture(
        &mut self,
        texture: &Texture,
        name: glow::Texture,
    ) -> Result<(), DrawError> {
        let Renderer { gl, textures, .. } = &mut self.renderer;
        let storage = texture.storage();
        if storage.origin() != Origin::Host {
            let problem = "only a texture from `Texture::hosted` can stand for one of the host's";
            return Err(DrawError::Unsupported(problem.into()));
        }
        gl.discard_errors()?;
        // SAFETY: the context is current.
        if !unsafe { gl.is_texture(name) } {
            return Err(DrawError::Unsupported(format!(
                "{name:?} is not a texture of this context"
            )));
        }
        if !gl.can_skip_srgb_decoding() && borrow_context(gl, || is_srgb(gl, name))? {
            let problem =
                "an sRGB texture needs GL_EXT_texture_sRGB_decode, which this context lacks";
            return Err(DrawError::Unsupported(problem.into()));
        }
        textures.imported.insert(storage.id(), storage.liveness(), name);
        Ok(())
    }

    /// Drops the backend without a call to OpenGL, for when its context has been destroyed.
    pub fn abandon(self) {
        self.renderer.gl.lose();
    }

    fn run<T>(
        &mut self,
        work: impl FnOnce(&mut Renderer, &mut Exchange) -> Result<T, DrawError>,
    ) -> Result<T, DrawError> {
        let gl = self.renderer.gl.clone();
        borrow_context(&gl, || work(&mut self.renderer, &mut self.exchange))
    }
}

/// Does `work` from the baseline state, and then puts the host's state back.
fn borrow_context<T>(
    gl: &Device,
    work: impl FnOnce() -> Result<T, DrawError>,
) -> Result<T, DrawError> {
    gl.discard_errors()?;
    gl.host_state.start_saving(gl);
    gl.set_baseline();
    let result = work();
    gl.host_state.restore(gl);
    gl.check().and(result)
}

/// OpenGL ES 3.0 tells a texture's format only through a framebuffer.
fn is_srgb(gl: &Rc<Device>, texture: glow::Texture) -> Result<bool, DrawError> {
    use glow::{COLOR_ATTACHMENT0, FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING, READ_FRAMEBUFFER};
    let framebuffer = Object::<objects::Framebuffer>::new(gl)?;
    gl.set(Setting::Framebuffer(READ_FRAMEBUFFER, Some(framebuffer.name())));
    // SAFETY: the context is current, and the parameter is one integer.
    let encoding = unsafe {
        gl.framebuffer_texture_2d(
            READ_FRAMEBUFFER,
            COLOR_ATTACHMENT0,
            glow::TEXTURE_2D,
            Some(texture),
            0,
        );
        gl.get_framebuffer_attachment_parameter_i32(
            READ_FRAMEBUFFER,
            COLOR_ATTACHMENT0,
            FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING,
        )
    };
    Ok(encoding as u32 == glow::SRGB)
}

/// glow cannot call `glClipControl`, so this is the one state that the host must set itself.
fn check_clip_control(gl: &Device) -> Result<(), DrawError> {
    let has = |extension| gl.supported_extensions().contains(extension);
    if has("GL_ARB_clip_control") || has("GL_EXT_clip_control") {
        gl.count(|stats| stats.queries += 2);
        // SAFETY: the context is current, and each of these parameters is one integer.
        let modes = [glow::CLIP_ORIGIN, glow::CLIP_DEPTH_MODE]
            .map(|name| unsafe { gl.get_parameter_i32(name) } as u32);
        if modes != [glow::LOWER_LEFT, glow::NEGATIVE_ONE_TO_ONE] {
            let problem =
                "glClipControl must be at GL_LOWER_LEFT and GL_NEGATIVE_ONE_TO_ONE during a flush";
            return Err(DrawError::Unsupported(problem.into()));
        }
    }
    Ok(())
}

impl Backend for HostedGlBackend {
    fn limits(&self) -> Limits {
        let mut limits = self.renderer.gl.limits;
        limits.wants_drawn_area = true;
        limits
    }

    fn draw(&mut self, batches: &Batches) -> Result<(), DrawError> {
        let on_screen = batches.passes().filter(|pass| pass.target.is_none());
        let drawn = on_screen
            .map(|pass| pass.drawn_px)
            .chain(batches.screen_reads())
            .filter(|part| part.size.min_element() > 0);
        let corners = drawn.map(|part| (part.origin, part.origin + part.size));
        let part = corners
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .map(|(origin, end)| PixelRect { origin, size: end - origin });
        self.run(|renderer, exchange| {
            check_clip_control(&renderer.gl)?;
            renderer.prepare(batches)?;
            // Nothing says where the host's frames begin, so each flush has depths of its own.
            renderer.targets.screen()?.forget_depths();
            let Some(part) = part else { return renderer.draw(batches) };
            let route = exchange.choose_route(&renderer.gl)?;
            if !batches.starts_frame() {
                exchange.fill_screen(renderer, route, part)?;
            }
            let drawn = renderer.draw(batches);
            exchange.deliver_screen(renderer, route, part).and(drawn)
        })
    }

    fn has_mesh(&self, mesh: &VertexArray, topology: Topology) -> bool {
        self.renderer.meshes.has(mesh, topology)
    }

    fn read_back(&mut self, target: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        self.run(|renderer, exchange| {
            // The screen has only the part that was drawn on, and the host has the rest.
            if let (None, Ok(screen)) = (target, renderer.targets.screen()) {
                let whole = PixelRect::new(0, 0, screen.size_px.x, screen.size_px.y);
                if let route @ Route::Copy { .. } = exchange.choose_route(&renderer.gl)? {
                    exchange.fill_screen(renderer, route, whole)?;
                }
            }
            renderer.read_back(target)
        })
    }

    fn wait(&mut self) -> Result<(), DrawError> {
        self.run(|renderer, _| renderer.wait())
    }

    fn description(&self) -> String {
        self.renderer.description.clone()
    }

    fn stats(&self) -> BackendStats {
        self.renderer.gl.stats()
    }
}

impl fmt::Debug for HostedGlBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("HostedGlBackend").field(&self.renderer.description).finish()
    }
}
