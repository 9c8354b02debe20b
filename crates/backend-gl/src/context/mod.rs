//! The contexts that a backend makes for itself.

#[cfg_attr(target_family = "wasm", path = "web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native/mod.rs")]
mod system;

use daybook_journal::DrawError;
use glam::UVec2;

pub(crate) use self::system::{headless, windowed};
use crate::device::Device;
use crate::targets::Target;

/// A flavour of OpenGL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GlApi {
    /// OpenGL 3.3 core, or later.
    Desktop,
    /// OpenGL ES 3.0 or later, or WebGL 2.
    Es,
}

impl GlApi {
    /// In order of preference.
    pub(crate) const ALL: &[Self] = &[Self::Desktop, Self::Es];
}

/// A context that belongs to one backend. Dropping it frees all that is in it.
pub(crate) trait Context {
    /// Cheap if it is current already.
    fn make_current(&self) -> Result<(), DrawError>;

    /// Its functions. It must be current.
    fn load(&self) -> glow::Context;

    /// Tells the window, if there is one, the size of the next picture.
    fn resize(&mut self, _size_px: UVec2) -> Result<(), DrawError> {
        Ok(())
    }

    /// Shows `screen` in the window, if there is one.
    fn present(&self, _gl: &Device, _screen: &mut Target) -> Result<(), DrawError> {
        Ok(())
    }
}
