//! Daybook inside another program's wgpu renderer.

mod host;
mod lifetimes;
mod passes;

use daybook::{Color, PixelFormat, Rect, Sampler, Texture};

pub(crate) use self::host::{Host, Setup};

/// The square of one unit at `(x, 0)`.
fn cell(x: u8) -> Rect {
    Rect::new(x.into(), 0.0, 1.0, 1.0)
}

fn swatch(color: Color) -> Texture {
    let texture = Texture::new([1, 1], PixelFormat::Rgba8, &color.to_array());
    texture.unwrap().with_sampler(Sampler::NEAREST)
}

fn repaint(swatch: &Texture, color: Color) {
    swatch.update(PixelFormat::Rgba8, &color.to_array()).unwrap();
}
