//! Draws Daybook's batches with wgpu.
//!
//! | Feature | Gives |
//! |---|---|
//! | `device` (default) | `WgpuBackend`, which opens a device and draws offscreen or into a window |
//! | `host` | the module `wgpu_31`, which draws into a host's render pass |

#![cfg(any(feature = "device", feature = "host"))]
#![forbid(unsafe_code)]
#![cfg_attr(
    target_family = "wasm",
    expect(clippy::arc_with_non_send_sync, reason = "elsewhere a backend is `Send`")
)]

#[cfg(feature = "device")]
mod backend;
mod bindings;
mod blit;
mod commands;
#[cfg(feature = "device")]
mod context;
mod convert;
mod draw;
mod gpu;
#[cfg(feature = "host")]
mod host;
mod image;
mod meshes;
mod pipelines;
mod read_back;
mod receipt;
#[cfg(feature = "host")]
mod route;
mod staging;
mod stream;
mod targets;
mod textures;
#[cfg(feature = "device")]
mod window;

#[cfg(feature = "device")]
pub use backend::WgpuBackend;

/// Drawing inside a renderer that uses wgpu 31.
///
/// Start at [`HostedWgpuBackend`](wgpu_31::HostedWgpuBackend).
#[cfg(feature = "host")]
pub mod wgpu_31 {
    pub use wgpu;

    pub use crate::host::{HostedWgpuBackend, PassFormat, Prepared};
}
