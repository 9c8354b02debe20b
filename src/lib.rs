//! Draw 2D and 3D in natural order; a journal turns the draws into a few batches for OpenGL or wgpu.

#![forbid(unsafe_code)]

#[cfg(any(feature = "gl", feature = "glow-0-18"))]
pub use daybook_backend_gl::*;
#[cfg(any(feature = "wgpu", feature = "wgpu-31"))]
pub use daybook_backend_wgpu::*;
pub use daybook_journal::*;
pub use daybook_mesh::{Bounds, Color, Filter, Id, Image, Mesh, Sampler, VertexArray, Wrap};
pub use {daybook_frame as frame, daybook_mesh as mesh, daybook_paint as paint, glam};
