//! The choice between Daybook's own backends, made at run time.

use daybook_journal::{Backend, BackendOptions, DrawError};

use crate::FrameError;
use crate::error::parse_by_name;

/// One of Daybook's backends. Each needs the cargo feature of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BackendKind {
    /// OpenGL 3.3 or OpenGL ES 3.0.
    Gl,
    /// wgpu: Vulkan, Metal or Direct3D 12.
    Wgpu,
}

/// OpenGL, unless only wgpu is compiled in.
impl Default for BackendKind {
    fn default() -> Self {
        if cfg!(all(feature = "wgpu", not(feature = "gl"))) { Self::Wgpu } else { Self::Gl }
    }
}

/// Calls the same constructor of whichever backend `$kind` is.
macro_rules! open {
    ($kind:ident.$constructor:ident($($argument:ident),*)) => {
        match $kind {
            #[cfg(feature = "gl")]
            Self::Gl => Ok(Box::new(daybook_backend_gl::GlBackend::$constructor($($argument),*)?)),
            #[cfg(feature = "wgpu")]
            Self::Wgpu => {
                Ok(Box::new(daybook_backend_wgpu::WgpuBackend::$constructor($($argument),*)?))
            }
            #[cfg(not(all(feature = "gl", feature = "wgpu")))]
            absent => {
                let _ = ($($argument,)*);
                let advice = format!("this program was built without daybook's `{absent}` feature");
                Err(DrawError::Unsupported(advice))
            }
        }
    };
}

impl BackendKind {
    /// Every kind, compiled in or not. They parse from `gl` and `wgpu`.
    pub const ALL: &[Self] = &[Self::Gl, Self::Wgpu];

    fn name(self) -> &'static str {
        match self {
            Self::Gl => "gl",
            Self::Wgpu => "wgpu",
        }
    }

    /// The kind that `DAYBOOK_BACKEND` names, or the default if that is unset or empty.
    pub fn from_env() -> Result<Self, FrameError> {
        let name = std::env::var_os("DAYBOOK_BACKEND").filter(|name| !name.is_empty());
        name.map_or(Ok(Self::default()), |name| name.to_string_lossy().parse())
    }

    /// Opens a backend that needs no display.
    pub fn headless(self, options: BackendOptions) -> Result<Box<dyn Backend>, DrawError> {
        open!(self.headless(options))
    }

    /// Opens a backend on the window that [`Window::run_with`](crate::Window::run_with) offers.
    #[cfg(feature = "window")]
    pub fn windowed(
        self,
        window: std::sync::Arc<crate::NativeWindow>,
        options: BackendOptions,
    ) -> Result<Box<dyn Backend>, DrawError> {
        open!(self.windowed(window, options))
    }
}

parse_by_name!(BackendKind, "backend");
