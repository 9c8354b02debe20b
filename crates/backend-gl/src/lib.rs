//! Draws Daybook's batches with OpenGL 3.3 core, OpenGL ES 3.0 or WebGL 2.
//!
//! | Feature | Type | Draws into |
//! |---|---|---|
//! | `context` (default) | `GlBackend` | a window or a canvas, or no display at all |
//! | `host` | `glow_0_18::HostedGlBackend` | a framebuffer in another renderer's context |
//!
//! Programs normally reach both through the `daybook` crate.

#![cfg(any(feature = "context", feature = "host"))]
#![expect(unsafe_code, reason = "every call into OpenGL is unsafe")]

#[cfg(feature = "context")]
mod backend;
#[cfg(feature = "context")]
mod context;
mod device;
mod draw;
mod glsl;
#[cfg(feature = "host")]
mod host;
mod meshes;
mod objects;
mod pipelines;
mod read_back;
mod settings;
mod stream;
mod targets;
mod textures;

#[cfg(feature = "context")]
pub use self::{backend::GlBackend, context::GlApi};

/// Drawing inside a renderer that uses glow 0.18.
///
/// Start at [`HostedGlBackend`](glow_0_18::HostedGlBackend).
#[cfg(feature = "host")]
pub mod glow_0_18 {
    pub use glow;

    pub use crate::host::HostedGlBackend;
}
