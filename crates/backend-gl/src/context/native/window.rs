//! A context with a window's surface, which only ever receives a copy of the screen.

use std::any::Any;
use std::num::NonZeroU32;
use std::sync::Arc;

use daybook_journal::{BackendOptions, DrawError};
use glam::UVec2;
use glutin::config::{Config, GetGlConfig};
use glutin::context::PossiblyCurrentContext;
use glutin::display::{Display, GetGlDisplay};
use glutin::error::Error;
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawWindowHandle};

use super::{Context, Failure, GlApi, choose_config, create_context, platform, runtime_error};
use crate::device::Device;
use crate::targets::{self, Target};

pub(super) struct WindowContext {
    // Fields are dropped in order, and the window must go last.
    /// Absent only if making it again has failed.
    surface: Option<Surface<WindowSurface>>,
    context: PossiblyCurrentContext,
    /// Unknown until the first draw, as a window handle does not tell.
    size_px: Option<UVec2>,
    vsync: bool,
    handle: RawWindowHandle,
    _window: Arc<dyn Any>,
}

impl WindowContext {
    pub(super) fn new(
        window: Arc<impl HasWindowHandle + HasDisplayHandle + 'static>,
        api: GlApi,
        options: BackendOptions,
    ) -> Result<Self, Failure> {
        let handle = window.window_handle()?.as_raw();
        // SAFETY: both handles are valid while `window` lives, and it is kept until the end.
        let (config, context) = unsafe {
            let display =
                Display::new(window.display_handle()?.as_raw(), platform::window_api(handle))?;
            let config = choose_config(&display, api, Some(handle))?;
            let context = create_context(&display, &config, api, Some(handle), options)?;
            (config, context.treat_as_possibly_current())
        };
        let vsync = options.vsync;
        let mut this =
            Self { surface: None, context, size_px: None, vsync, handle, _window: window };
        this.create_surface(&config, UVec2::ONE)?;
        Ok(this)
    }

    fn create_surface(&mut self, config: &Config, size_px: UVec2) -> Result<(), Error> {
        // A window can have only one surface.
        self.release();
        self.surface = None;
        let [width, height] = non_zero(size_px);
        let attributes = SurfaceAttributesBuilder::<WindowSurface>::new().with_srgb(Some(false));
        let attributes = attributes.build(self.handle, width, height);
        // SAFETY: the window outlives the surface.
        let surface = unsafe { config.display().create_window_surface(config, &attributes) }?;
        self.context.make_current(&surface)?;
        let interval =
            if self.vsync { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
        // Where the driver gives no choice, the picture is right all the same.
        _ = surface.set_swap_interval(&self.context, interval);
        self.surface = Some(surface);
        Ok(())
    }

    fn surface(&self) -> Result<&Surface<WindowSurface>, DrawError> {
        self.surface
            .as_ref()
            .ok_or_else(|| DrawError::SurfaceLost("the window has no surface".into()))
    }

    /// A context or surface is not destroyed for as long as it is current.
    fn release(&self) {
        if self.context.is_current() {
            _ = self.context.make_not_current_in_place();
        }
    }
}

impl Context for WindowContext {
    fn make_current(&self) -> Result<(), DrawError> {
        if self.context.is_current() {
            return Ok(());
        }
        self.context.make_current(self.surface()?).map_err(runtime_error)
    }

    fn load(&self) -> glow::Context {
        super::load_from(&self.context.display())
    }

    fn resize(&mut self, size_px: UVec2) -> Result<(), DrawError> {
        match self.size_px.replace(size_px) {
            // Making the surface current may have fixed the size of its first frame at one pixel.
            None if matches!(self.handle, RawWindowHandle::Wayland(_)) => {
                self.create_surface(&self.context.config(), size_px).map_err(runtime_error)?;
            }
            before if before != Some(size_px) => {
                let [width, height] = non_zero(size_px);
                self.surface()?.resize(&self.context, width, height);
            }
            _ => {}
        }
        Ok(())
    }

    fn present(&self, gl: &Device, screen: &mut Target) -> Result<(), DrawError> {
        let surface = self.surface()?;
        let (width, height) = (surface.width(), surface.height());
        let window_size_px = width.zip(height).map_or(screen.size_px, UVec2::from);
        // A window may grow before the program hears of it.
        if window_size_px.cmpgt(screen.size_px).any() {
            targets::draw_into(gl, None, window_size_px);
            targets::clear_color(gl, [0.0, 0.0, 0.0, 1.0]);
        }
        screen.copy_out(gl, None, window_size_px.y, None);
        surface.swap_buffers(&self.context).map_err(runtime_error)
    }
}

impl Drop for WindowContext {
    fn drop(&mut self) {
        self.release();
    }
}

fn non_zero(size_px: UVec2) -> [NonZeroU32; 2] {
    size_px.to_array().map(|side| NonZeroU32::new(side).unwrap_or(NonZeroU32::MIN))
}
