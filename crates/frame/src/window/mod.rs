//! A window on the desktop, or a canvas in a browser. winit stays behind this module: none of its
//! types get out.

mod app;
mod controls;
mod output;
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop.rs")]
mod system;
mod translate;

use daybook_base::Color;
use daybook_journal::{BackendOptions, Msaa};
use glam::UVec2;
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle,
};

use crate::{BackendKind, FrameError, Node};

/// A window that runs a tree of nodes until it is closed.
///
/// ```no_run
/// use daybook_frame::{OrbitCamera, Window, render};
///
/// Window::new("Cube").run(render(daybook_mesh::cube()).camera(OrbitCamera::default()))?;
/// # Ok::<(), daybook_frame::FrameError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a window opens when it is run"]
#[doc(alias = "BLK", alias = "blk_window")]
pub struct Window {
    title: String,
    size: UVec2,
    background: Color,
    redraw: Redraw,
    fullscreen: bool,
    backend: Option<BackendKind>,
    options: BackendOptions,
}

/// When a window draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Redraw {
    /// Frame after frame, while it can be seen.
    #[default]
    Continuous,
    /// After an event, and when a node [asks](crate::Env::request_redraw), as the built-in animated
    /// ones do. In between it uses no CPU.
    OnDemand,
}

impl Window {
    /// A window of 1280 by 720 logical pixels, which redraws continuously in step with the display.
    pub fn new(title: impl Into<String>) -> Self {
        #[cfg(target_family = "wasm")]
        system::show_panics();
        Self {
            title: title.into(),
            size: UVec2::new(1280, 720),
            background: Color::BLACK,
            redraw: Redraw::default(),
            fullscreen: false,
            backend: None,
            options: BackendOptions::default(),
        }
    }

    /// Sets the size to start with, in logical pixels. In a browser it counts only for a canvas
    /// that the page gives none.
    pub fn with_size(self, size: impl Into<UVec2>) -> Self {
        Self { size: size.into(), ..self }
    }

    /// Sets the colour that each frame starts with. Black by default.
    pub fn with_background(self, background: Color) -> Self {
        Self { background, ..self }
    }

    /// Sets when frames are drawn.
    pub fn with_redraw(self, redraw: Redraw) -> Self {
        Self { redraw, ..self }
    }

    /// Sets whether the window starts out filling the monitor.
    pub fn with_fullscreen(self, fullscreen: bool) -> Self {
        Self { fullscreen, ..self }
    }

    /// Sets whether frames wait for the display.
    pub fn with_vsync(mut self, vsync: bool) -> Self {
        self.options.vsync = vsync;
        self
    }

    /// Sets the anti-aliasing of meshes and triangles. Off by default.
    pub fn with_msaa(mut self, msaa: Msaa) -> Self {
        self.options.msaa = msaa;
        self
    }

    /// Chooses the backend, in place of [`BackendKind::from_env`].
    pub fn with_backend(self, backend: BackendKind) -> Self {
        Self { backend: Some(backend), ..self }
    }

    /// Opens the window and runs `root` until a node quits or the user closes it.
    ///
    /// A process can do this once. On macOS it must do so on the main thread. In a browser the call
    /// returns at once, the tree goes on running, and errors are [shown](crate::show_error) on the
    /// page.
    ///
    /// # Errors
    ///
    /// [`FrameError::NoDisplay`] if there is nowhere to open it, and any error of the backend or a
    /// node. A lost context or surface is an error only if new backends are lost at once too.
    pub fn run(self, root: impl Into<Node>) -> Result<(), FrameError> {
        system::run(self, root.into())
    }

    /// Like [`Window::run`], with any backend. `open` is called at the start, and again after a
    /// suspension or a lost context or surface, once the backend before has been dropped.
    #[cfg(not(target_family = "wasm"))]
    pub fn run_with(
        self,
        mut open: impl FnMut(
            std::sync::Arc<NativeWindow>,
            BackendOptions,
        )
            -> Result<Box<dyn daybook_journal::Backend>, daybook_journal::DrawError>,
        root: impl Into<Node>,
    ) -> Result<(), FrameError> {
        system::run_with(self, move |window, options| open(window, options).map(Some), root.into())
    }
}

/// The system's window, for a backend to draw on. It stays open while anything holds it.
#[derive(Debug)]
pub struct NativeWindow(winit::window::Window);

impl HasWindowHandle for NativeWindow {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.0.window_handle()
    }
}

impl HasDisplayHandle for NativeWindow {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.0.display_handle()
    }
}
