//! An image cut three by three, so that it stretches without distorting its corners.

use daybook_journal::{Rect, Texture};
use glam::Vec2;

/// A frame or button image whose corners keep their size while its sides and middle stretch.
///
/// ```
/// # use daybook_journal::{Journal, PixelFormat, Rect, Texture};
/// # use daybook_base::Color;
/// # use daybook_paint::{Canvas, NineSlice};
/// # let mut journal = Journal::new([640, 480]);
/// # let texture = Texture::new([24, 24], PixelFormat::Alpha8, &[255; 24 * 24])?;
/// let panel = NineSlice::new(&texture, [8, 8, 8, 8]);
/// journal.draw_nine_slice(&panel, Rect::new(10.0, 10.0, 300.0, 120.0), Color::WHITE);
/// # Ok::<(), daybook_journal::DrawError>(())
/// ```
#[derive(Clone, Debug)]
pub struct NineSlice {
    pub(crate) texture: Texture,
    /// The left and top borders, then the right and bottom ones.
    borders_px: [Vec2; 2],
    scale: f32,
}

impl NineSlice {
    /// Cuts `texture` this many of its pixels from the left, top, right and bottom. Borders that
    /// do not fit, in the texture or where it is drawn, shrink in proportion.
    pub fn new(texture: &Texture, borders_px: [u32; 4]) -> Self {
        let [left, top, right, bottom] = borders_px.map(|border| border as f32);
        let borders_px = [Vec2::new(left, top), Vec2::new(right, bottom)];
        let fit = (texture.size_px().as_vec2() / (borders_px[0] + borders_px[1])).min(Vec2::ONE);
        Self { texture: texture.clone(), borders_px: borders_px.map(|side| side * fit), scale: 1.0 }
    }

    /// Sets how many local units a pixel of the border covers. The default is 1.
    #[must_use]
    pub fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Where each piece goes in `rect`, with its texture coordinates.
    pub(crate) fn pieces(&self, rect: Rect) -> impl Iterator<Item = (Rect, Rect)> + use<> {
        let [near, far] = self.borders_px;
        // One factor for both axes keeps the corners' shape.
        let fit =
            (rect.size().abs() / (near + far)).to_array().into_iter().fold(self.scale, f32::min);
        let inward = rect.size().signum() * fit.max(0.0);
        let cuts = [rect.min, rect.min + near * inward, rect.max - far * inward, rect.max];
        let size_px = self.texture.size_px().as_vec2();
        let uvs = [Vec2::ZERO, near / size_px, 1.0 - far / size_px, Vec2::ONE];
        let cell = |at: [Vec2; 4], column: usize, row: usize| Rect {
            min: Vec2::new(at[column].x, at[row].y),
            max: Vec2::new(at[column + 1].x, at[row + 1].y),
        };
        (0..9)
            .map(move |index| (cell(cuts, index % 3, index / 3), cell(uvs, index % 3, index / 3)))
            .filter(|(piece, _)| piece.size().element_product() != 0.0)
    }
}

#[cfg(test)]
mod tests {
    use daybook_journal::PixelFormat;

    use super::*;

    fn pieces(borders_px: [u32; 4], rect: Rect) -> Vec<(Rect, Rect)> {
        let texture = Texture::new([16, 16], PixelFormat::Alpha8, &[255; 256]).unwrap();
        NineSlice::new(&texture, borders_px).pieces(rect).collect()
    }

    #[test]
    fn corners_keep_their_size() {
        let pieces = pieces([2, 4, 8, 4], Rect::new(10.0, 20.0, 100.0, 50.0));
        assert_eq!(pieces[0], (Rect::new(10.0, 20.0, 2.0, 4.0), Rect::new(0.0, 0.0, 0.125, 0.25)));
        assert_eq!(pieces[8], (Rect::new(102.0, 66.0, 8.0, 4.0), Rect::new(0.5, 0.75, 0.5, 0.25)));
    }

    #[test]
    fn pieces_tile_the_rectangle_whatever_the_borders() {
        for borders_px in [[0; 4], [4; 4], [0, 3, 0, 5], [u32::MAX; 4]] {
            for side in [4.0, 64.0, -64.0] {
                let pieces = pieces(borders_px, Rect::new(0.0, 0.0, side, 32.0));
                let areas = pieces.iter().map(|(piece, _)| piece.size().element_product().abs());
                assert_eq!(areas.sum::<f32>(), side.abs() * 32.0, "{borders_px:?} in {side}");
            }
        }
    }
}
