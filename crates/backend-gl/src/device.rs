//! The context as the rest of the crate sees it. All state is changed through [`Device::set`], so
//! no call is made twice and a host's state can be put back without a list of what was touched.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use daybook_journal::{BackendOptions, BackendStats, DrawError, Limits, ir};
use glow::HasContext;
use rustc_hash::FxHashMap;

#[cfg(feature = "host")]
use crate::host::HostState;
use crate::settings::{self, Indexed, Key, Setting};

/// What `glGetError` answers in WebGL in place of `GL_CONTEXT_LOST`.
const CONTEXT_LOST_WEBGL: u32 = 0x9242;

/// An OpenGL context, with what is known of its state.
///
/// # Invariant
/// Whenever code in this crate uses a device or drops one of its objects, the context is current
/// and [`Device::set_baseline`] is in force; or else the device [is lost](Device::lose), and makes
/// no more calls. The two backends see to this, and every `SAFETY` comment rests on it.
pub(crate) struct Device {
    gl: Arc<glow::Context>,
    pub(crate) limits: Limits,
    pub(crate) fast_paths: FastPaths,
    max_index: u64,
    indexed: Indexed,
    known: RefCell<FxHashMap<Key, Setting>>,
    stats: RefCell<BackendStats>,
    lost: Cell<bool>,
    #[cfg(feature = "host")]
    pub(crate) host_state: HostState,
}

/// What is used beyond OpenGL 3.3, where the driver has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct FastPaths {
    /// Textures of fixed shape, which the driver need not check at each use.
    pub(crate) immutable_textures: bool,
    /// Saying that pixels are about to be replaced, so that a tiled GPU does not load them.
    pub(crate) invalidation: bool,
}

impl Device {
    /// Asks the context what it can do, and changes no state.
    ///
    /// # Safety
    /// The context is current, and the caller upholds the invariant from here on.
    pub(crate) unsafe fn new(
        gl: Arc<glow::Context>,
        options: BackendOptions,
    ) -> Result<Rc<Self>, DrawError> {
        let &glow::Version { major, minor, is_embedded, .. } = gl.version();
        if (major, minor) < if is_embedded { (3, 0) } else { (3, 3) } {
            let api = if is_embedded { "OpenGL ES" } else { "OpenGL" };
            let problem = format!("{api} {major}.{minor} is older than OpenGL 3.3 and ES 3.0");
            return Err(DrawError::Unsupported(problem));
        }
        // SAFETY: the context is current, and each of these parameters is one integer.
        let integer = |name| unsafe { gl.get_parameter_i32(name) } as u32;
        let mut viewport = [0; 2];
        // SAFETY: the context is current, and this parameter is two integers.
        unsafe { gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut viewport) };
        // OpenGL ES 3.0 promises only 2^24 - 1, and OpenGL 3.3 has no such limit.
        let max_index = match is_embedded {
            // SAFETY: the context is current, and this parameter is one integer.
            true => unsafe { gl.get_parameter_i64(glow::MAX_ELEMENT_INDEX) as u64 },
            false => u32::MAX.into(),
        };
        let mut limits = Limits::default();
        limits.max_texture_side_px = integer(glow::MAX_TEXTURE_SIZE)
            .min(integer(glow::MAX_RENDERBUFFER_SIZE))
            .min(viewport[0].min(viewport[1]) as u32);
        limits.max_array_layers = integer(glow::MAX_ARRAY_TEXTURE_LAYERS);
        limits.uniform_alignment_bytes = integer(glow::UNIFORM_BUFFER_OFFSET_ALIGNMENT);
        limits.screen_samples = options.msaa.samples();

        let has = |extension| is_embedded || gl.supported_extensions().contains(extension);
        let fast_paths = FastPaths {
            immutable_textures: options.fast_paths && has("GL_ARB_texture_storage"),
            invalidation: options.fast_paths && has("GL_ARB_invalidate_subdata"),
        };
        let indexed = Indexed::of(&gl);
        let device = Self {
            gl,
            limits,
            fast_paths,
            max_index,
            indexed,
            known: RefCell::default(),
            stats: RefCell::default(),
            lost: Cell::new(false),
            #[cfg(feature = "host")]
            host_state: HostState::default(),
        };
        device.discard_errors()?;
        if limits.max_texture_side_px < ir::STREAM_WIDTH {
            let problem = format!("textures must reach {} pixels a side", ir::STREAM_WIDTH);
            return Err(DrawError::Unsupported(problem));
        }
        Ok(Rc::new(device))
    }

    /// The version and the name of the renderer.
    pub(crate) fn describe(&self) -> String {
        // SAFETY: the context is current.
        let [version, renderer] =
            [glow::VERSION, glow::RENDERER].map(|name| unsafe { self.get_parameter_string(name) });
        let api = if self.version().is_embedded { "" } else { "OpenGL " };
        format!("{api}{version} on {renderer}")
    }

    pub(crate) fn can_skip_srgb_decoding(&self) -> bool {
        self.supported_extensions().contains("GL_EXT_texture_sRGB_decode")
    }

    pub(crate) fn has_anisotropy(&self) -> bool {
        let names = ["GL_EXT_texture_filter_anisotropic", "EXT_texture_filter_anisotropic"];
        names.iter().any(|&name| self.supported_extensions().contains(name))
    }

    /// Passes if indices can reach this many vertices.
    pub(crate) fn check_vertex_count(&self, count: u64) -> Result<(), DrawError> {
        DrawError::check_limit("the number of vertices in a draw", count, self.max_index + 1)
    }

    /// Puts `setting` in force, with a call only if it is not in force already.
    #[inline]
    pub(crate) fn set(&self, setting: Setting) {
        if self.known.borrow().get(&setting.key()) != Some(&setting) {
            self.change(setting);
        }
    }

    fn change(&self, setting: Setting) {
        if let Some(companion) = setting.companion() {
            self.set(companion);
        }
        self.known.borrow_mut().insert(setting.key(), setting);
        #[cfg(feature = "host")]
        if self.host_state.save(self, setting) == Some(setting) {
            return;
        }
        self.count(|stats| stats.state_changes += 1);
        // SAFETY: the context is current, and the companion has just been set.
        unsafe { setting.apply(self, self.indexed) };
    }

    pub(crate) fn enable(&self, capability: u32, on: bool) {
        self.set(Setting::Enabled(capability, on));
    }

    /// Binds a texture so that the `glTex*` calls that follow act on it, and read packed rows.
    pub(crate) fn edit_texture(&self, unit: u32, target: u32, texture: glow::Texture) {
        settings::for_uploads(self.version(), target != glow::TEXTURE_2D)
            .for_each(|setting| self.set(setting));
        self.set(Setting::Texture { unit, target, texture: Some(texture) });
        self.set(Setting::ActiveUnit(unit));
    }

    pub(crate) fn set_baseline(&self) {
        settings::baseline(self.version()).for_each(|setting| self.set(setting));
    }

    /// Stops trusting what is known of the settings that `is_stale` picks.
    pub(crate) fn forget(&self, is_stale: impl Fn(Setting) -> bool) {
        self.known.borrow_mut().retain(|_, setting| !is_stale(*setting));
    }

    #[inline]
    pub(crate) fn count(&self, update: impl FnOnce(&mut BackendStats)) {
        update(&mut self.stats.borrow_mut());
    }

    pub(crate) fn count_upload(&self, bytes: &[u8]) {
        self.count(|stats| stats.upload_bytes += bytes.len() as u64);
    }

    pub(crate) fn stats(&self) -> BackendStats {
        *self.stats.borrow()
    }

    /// Gives the context up for good. Its objects are no longer deleted, because it is gone or
    /// another context would receive the calls.
    pub(crate) fn lose(&self) {
        self.lost.set(true);
    }

    /// Passes unless the context is known to be lost, and makes no call.
    pub(crate) fn check_alive(&self) -> Result<(), DrawError> {
        if self.lost.get() {
            return Err(DrawError::ContextLost("the OpenGL context was reset or destroyed".into()));
        }
        Ok(())
    }

    /// Reports the first error since the last check, if there was one.
    pub(crate) fn check(&self) -> Result<(), DrawError> {
        let name = match self.take_error()? {
            glow::NO_ERROR => return Ok(()),
            glow::OUT_OF_MEMORY => "out of memory".into(),
            glow::INVALID_ENUM => "GL_INVALID_ENUM".into(),
            glow::INVALID_VALUE => "GL_INVALID_VALUE".into(),
            glow::INVALID_OPERATION => "GL_INVALID_OPERATION".into(),
            glow::INVALID_FRAMEBUFFER_OPERATION => "GL_INVALID_FRAMEBUFFER_OPERATION".into(),
            code => format!("OpenGL error {code:#06x}"),
        };
        Err(DrawError::Driver(name))
    }

    /// Clears the errors that others have caused. Only a lost context is ours to report.
    pub(crate) fn discard_errors(&self) -> Result<(), DrawError> {
        self.take_error().map(drop)
    }

    fn take_error(&self) -> Result<u32, DrawError> {
        self.check_alive()?;
        let mut first = glow::NO_ERROR;
        // There is one flag for each kind of error, and some drivers never clear the last.
        for _ in 0..8 {
            self.count(|stats| stats.queries += 1);
            // SAFETY: the context is current.
            match unsafe { self.get_error() } {
                glow::NO_ERROR => break,
                glow::CONTEXT_LOST | CONTEXT_LOST_WEBGL => self.lose(),
                code if first == glow::NO_ERROR => first = code,
                _ => {}
            }
        }
        self.check_alive().map(|()| first)
    }
}

impl Deref for Device {
    type Target = glow::Context;

    fn deref(&self) -> &glow::Context {
        &self.gl
    }
}

/// The error for a part of the IR that is newer than this crate.
#[cold]
pub(crate) fn unknown(value: impl Debug) -> DrawError {
    DrawError::Unsupported(format!("this version of the OpenGL backend does not know {value:?}"))
}
