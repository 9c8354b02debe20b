//! The choice between Daybook's own backends, made at run time.

use daybook_journal::{Backend, BackendOptions, DrawError};

use crate::FrameError;
use crate::error::parse_by_name;

/// One of Daybook's backends. Each needs the cargo feature of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BackendKind {
    /// OpenGL 3.3, OpenGL ES 3.0 or WebGL 2.
    Gl,
    /// wgpu: Vulkan, Metal, Direct3D 12 or WebGPU.
    Wgpu,
}

/// OpenGL, unless only wgpu is compiled in. In a browser, wgpu if that is compiled in.
impl Default for BackendKind {
    fn default() -> Self {
        if cfg!(all(feature = "wgpu", any(not(feature = "gl"), target_family = "wasm"))) {
            Self::Wgpu
        } else {
            Self::Gl
        }
    }
}

/// Calls the same constructor of whichever backend `$kind` is.
macro_rules! open {
    ($kind:ident.$constructor:ident($($argument:ident),*)) => {
        match $kind {
            #[cfg(feature = "gl")]
            Self::Gl => Ok(Box::new(daybook_backend_gl::GlBackend::$constructor($($argument),*)?)),
            #[cfg(all(feature = "wgpu", target_family = "wasm"))]
            Self::Wgpu => {
                let _ = ($($argument,)*);
                Err(DrawError::Unsupported("in a browser, `WgpuBackend` has to be awaited".into()))
            }
            #[cfg(all(feature = "wgpu", not(target_family = "wasm")))]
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

    /// The kind that `DAYBOOK_BACKEND` names, or the default if that is unset or empty. In a
    /// browser it is the `?backend=` of the page's URL.
    pub fn from_env() -> Result<Self, FrameError> {
        #[cfg(target_family = "wasm")]
        let name = crate::page::query("backend");
        #[cfg(not(target_family = "wasm"))]
        let name =
            std::env::var_os("DAYBOOK_BACKEND").map(|name| name.to_string_lossy().into_owned());
        name.filter(|name| !name.is_empty()).map_or(Ok(Self::default()), |name| name.parse())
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
