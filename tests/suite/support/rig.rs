//! One backend for each driver, kept for a whole test because compiling shaders is the slow part.

use daybook::{
    Backend, BackendOptions, Batching, Color, GlApi, GlBackend, Journal, Msaa, RenderTarget, Stats,
    WgpuBackend,
};

use super::{Picture, Pictures};

/// A way to reach the pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Driver {
    /// OpenGL 3.3 core, with whatever fast paths it has; or in a browser, WebGL 2.
    Gl,
    /// OpenGL ES 3.0, with the fast paths off.
    Gles,
    /// wgpu.
    Wgpu,
}

impl Driver {
    #[cfg(not(target_family = "wasm"))]
    pub(crate) const ALL: [Self; 3] = [Self::Gl, Self::Gles, Self::Wgpu];
    #[cfg(target_family = "wasm")]
    pub(crate) const ALL: [Self; 2] = [Self::Gl, Self::Wgpu];

    /// A headless backend that reports every complaint of its driver as an error.
    pub(crate) fn backend(self, msaa: Msaa) -> Box<dyn Backend> {
        let mut options = BackendOptions::default();
        options.msaa = msaa;
        options.validation = true;
        options.fast_paths = self != Self::Gles;
        let gl = |api| GlBackend::headless_with(api, options).map(|gl| Box::new(gl) as _);
        let backend = match self {
            Self::Gl => gl(if cfg!(target_family = "wasm") { GlApi::Es } else { GlApi::Desktop }),
            Self::Gles => gl(GlApi::Es),
            #[cfg(target_family = "wasm")]
            Self::Wgpu => Ok(crate::browser::wgpu_backend(msaa)),
            #[cfg(not(target_family = "wasm"))]
            Self::Wgpu => WgpuBackend::headless(options).map(|wgpu| Box::new(wgpu) as _),
        };
        backend.unwrap_or_else(|error| panic!("{self:?}: {error}"))
    }
}

/// A backend for each [`Driver`].
pub(crate) struct Rig {
    backends: [(Driver, Box<dyn Backend>); Driver::ALL.len()],
}

impl Rig {
    pub(crate) fn new() -> Self {
        Self::multisampled(Msaa::Off)
    }

    pub(crate) fn multisampled(msaa: Msaa) -> Self {
        Self { backends: Driver::ALL.map(|driver| (driver, driver.backend(msaa))) }
    }

    /// The screen after `scene`, for every driver and strategy.
    ///
    /// A render target's pixels live on one backend, so `scene` makes its own targets.
    pub(crate) fn render(&mut self, size_px: [u32; 2], scene: impl Fn(&mut Journal)) -> Pictures {
        let mut pictures = Vec::new();
        self.each(size_px, |canvas| {
            scene(&mut canvas.journal);
            pictures.extend(canvas.read_back(None));
        });
        pictures.into_iter().collect()
    }

    /// Runs `test` for every driver and strategy.
    pub(crate) fn each(&mut self, size_px: [u32; 2], mut test: impl FnMut(&mut Canvas<'_>)) {
        for (driver, backend) in self.backends() {
            for &batching in Batching::ALL {
                test(&mut Canvas::new(size_px, driver, backend, batching));
            }
        }
    }

    pub(crate) fn backends(&mut self) -> impl Iterator<Item = (Driver, &mut dyn Backend)> {
        self.backends.iter_mut().map(|(driver, backend)| (*driver, &mut **backend as _))
    }
}

pub(crate) fn journal_with(size_px: [u32; 2], batching: Batching) -> Journal {
    let mut journal = Journal::new(size_px);
    let mut options = journal.options();
    options.batching = batching;
    journal.set_options(options);
    journal
}

/// A new journal whose screen starts transparent, with the backend that draws it.
pub(crate) struct Canvas<'a> {
    pub(crate) journal: Journal,
    pub(crate) backend: &'a mut dyn Backend,
    label: String,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(
        size_px: [u32; 2],
        driver: Driver,
        backend: &'a mut dyn Backend,
        batching: Batching,
    ) -> Self {
        let mut journal = journal_with(size_px, batching);
        journal.clear(Color::TRANSPARENT);
        Self { journal, backend, label: format!("{driver:?}-{batching}") }
    }

    #[track_caller]
    pub(crate) fn flush(&mut self) -> Stats {
        self.journal.flush(self.backend).expect("the flush succeeds")
    }

    /// Flushes, and reads `target` or the screen.
    #[track_caller]
    pub(crate) fn read_back(&mut self, target: Option<&RenderTarget>) -> Pictures {
        let pixels = self.journal.read_back(self.backend, target).expect("the read-back succeeds");
        Picture::new(&self.label, pixels).into()
    }
}

impl Drop for Canvas<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("while drawing with {}", self.label);
        }
    }
}
