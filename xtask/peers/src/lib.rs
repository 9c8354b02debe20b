//! What the peers that draw with OpenGL share.

#[cfg(target_os = "linux")]
mod egl;

use bench::Facts;
use bench::glam::{Mat4, Vec3};
use glow::HasContext;

#[cfg(target_os = "linux")]
pub use egl::Headless;

/// The facts of a peer that counts nothing: which device its current context draws on.
pub fn facts(gl: &glow::Context) -> Facts {
    // SAFETY: each peer keeps its context current on its only thread.
    Facts { adapter: Some(unsafe { gl.get_parameter_string(glow::RENDERER) }), ..Facts::default() }
}

/// Turns a projection with depth from 0 to 1 into OpenGL's, with depth from -1 to 1.
pub fn gl_projection(projection: Mat4) -> Mat4 {
    Mat4::from_translation(Vec3::NEG_Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, 2.0)) * projection
}

/// A colour's channels from 0 to 1.
pub fn unit_color(color: [u8; 4]) -> [f32; 4] {
    color.map(|channel| f32::from(channel) / 255.0)
}
