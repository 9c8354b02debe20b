//! Textures that make pictures comparable. They are smooth, so that the precision of a filter does
//! not show, and lopsided, so that a flip or a wrong region does.

use glam::{UVec2, Vec2, Vec3};

use super::TEXTURE_PX;

/// A soft disc in the `index`th hue. Its clear rim hides how an atlas pads it.
pub(super) fn disc(index: usize) -> Vec<u8> {
    paint(TEXTURE_PX, |uv| disc_at(index, uv))
}

/// A sheet of such discs, each 32 px and of another hue than its neighbours.
pub(super) fn sheet(index: usize, side_px: u32) -> Vec<u8> {
    paint(side_px, |uv| {
        let place = uv * (side_px / TEXTURE_PX) as f32;
        disc_at(index + place.floor().dot(Vec2::new(1.0, 7.0)) as usize, place.fract())
    })
}

fn disc_at(index: usize, uv: Vec2) -> (Vec3, f32) {
    (shaded(index, uv), (2.4 - 5.0 * uv.distance(Vec2::splat(0.5))).clamp(0.0, 0.9))
}

/// An opaque gradient in the `index`th hue.
pub(super) fn opaque(index: usize) -> Vec<u8> {
    paint(TEXTURE_PX, |uv| (shaded(index, uv), 1.0))
}

/// Sixteen different white waves, in four rows of four.
pub(super) fn glyph_sheet() -> Vec<u8> {
    paint(TEXTURE_PX, |uv| {
        let cell = (uv * 4.0).floor();
        let phase = (uv * 4.0 - cell).dot(Vec2::new(3.0, 5.0)) + cell.dot(Vec2::new(1.0, 4.0));
        (Vec3::ONE, 0.5 + 0.5 * phase.sin())
    })
}

fn shaded(index: usize, uv: Vec2) -> Vec3 {
    let hue = Vec3::new(0.0, 2.1, 4.2).map(|offset| (index as f32 * 2.4 + offset).cos());
    (hue * 0.3 + 0.3) + Vec3::new(uv.x, uv.y, 1.0 - uv.x) * 0.4
}

fn paint(side_px: u32, texel: impl Fn(Vec2) -> (Vec3, f32)) -> Vec<u8> {
    let texels = (0..side_px * side_px).map(|i| UVec2::new(i % side_px, i / side_px));
    texels
        .map(|at| texel((at.as_vec2() + 0.5) / side_px as f32))
        .flat_map(|(color, alpha)| ((color * alpha).extend(alpha) * 255.0).round().to_array())
        .map(|channel| channel as u8)
        .collect()
}
