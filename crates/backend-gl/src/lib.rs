//! Draws Daybook's batches with OpenGL 3.3 core or OpenGL ES 3.0, using nothing that WebGL 2 lacks.
//!
//! | Feature | Type | Draws into |
//! |---|---|---|
//! | `context` (default) | `GlBackend` | a window, or no display at all; absent on WebAssembly |
//! | `host` | `glow_0_18::HostedGlBackend` | a framebuffer in another renderer's context |
//!
//! Programs normally reach both through the `daybook` crate.

#![cfg(any(all(feature = "context", not(target_family = "wasm")), feature = "host"))]
#![expect(unsafe_code, reason = "every call into OpenGL is unsafe")]

#[cfg(all(feature = "context", not(target_family = "wasm")))]
mod backend;
#[cfg(all(feature = "context", not(target_family = "wasm")))]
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

#[cfg(all(feature = "context", not(target_family = "wasm")))]
pub use self::{backend::GlBackend, context::GlApi};

/// Drawing inside a renderer that uses glow 0.18.
///
/// Start at [`HostedGlBackend`](glow_0_18::HostedGlBackend).
#[cfg(feature = "host")]
pub mod glow_0_18 {
    pub use glow;

    pub use crate::host::HostedGlBackend;
}
