//! What the peers that draw with OpenGL share.

#[cfg(target_os = "linux")]
mod egl;

use anyhow::{Error, Result};
use bench::Facts;
use bench::glam::{Mat4, UVec2, Vec3};
use glow::HasContext;

#[cfg(target_os = "linux")]
pub use egl::Headless;

/// The facts of a peer that counts nothing: which device its current context draws on.
pub fn facts(gl: &glow::Context) -> Facts {
    // SAFETY: each peer keeps its context current on its only thread.
    Facts { adapter: Some(unsafe { gl.get_parameter_string(glow::RENDERER) }), ..Facts::default() }
}

/// Makes a framebuffer and draws into it from now on.
pub fn bind_target(
    gl: &glow::Context,
    size_px: UVec2,
    has_stencil: bool,
) -> Result<glow::Framebuffer> {
    use glow::{FRAMEBUFFER, RENDERBUFFER};
    let [width, height] = size_px.as_ivec2().to_array();
    let stencil = has_stencil.then_some((glow::DEPTH24_STENCIL8, glow::DEPTH_STENCIL_ATTACHMENT));
    // SAFETY: the context is current.
    unsafe {
        let framebuffer = gl.create_framebuffer().map_err(Error::msg)?;
        gl.bind_framebuffer(FRAMEBUFFER, Some(framebuffer));
        for (format, attachment) in
            stencil.into_iter().chain([(glow::RGBA8, glow::COLOR_ATTACHMENT0)])
        {
            let buffer = Some(gl.create_renderbuffer().map_err(Error::msg)?);
            gl.bind_renderbuffer(RENDERBUFFER, buffer);
            gl.renderbuffer_storage(RENDERBUFFER, format, width, height);
            gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, buffer);
        }
        gl.viewport(0, 0, width, height);
        Ok(framebuffer)
    }
}

/// The bound framebuffer's pixels, in OpenGL's order of rows.
pub fn read_pixels(gl: &glow::Context, size_px: UVec2) -> Vec<u8> {
    let mut pixels = vec![0; 4 * size_px.element_product() as usize];
    let [width, height] = size_px.as_ivec2().to_array();
    let into = glow::PixelPackData::Slice(Some(&mut pixels));
    // SAFETY: the context is current, and `pixels` has room for the whole target.
    unsafe { gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, into) };
    pixels
}

/// Turns a projection with depth from 0 to 1 into OpenGL's, with depth from -1 to 1.
pub fn gl_projection(projection: Mat4) -> Mat4 {
    Mat4::from_translation(Vec3::NEG_Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, 2.0)) * projection
}

/// A colour's channels from 0 to 1.
pub fn unit_color(color: [u8; 4]) -> [f32; 4] {
    color.map(|channel| f32::from(channel) / 255.0)
}

#[cfg(any(feature = "manifold", feature = "skia"))]
pub mod script;
