//! Text as paths.

use glam::{Affine2, Vec2};

use super::Text;
use super::faces::Faces;
use super::glyph::{pixels_from_outline, unscaled_outline};
use super::layout::{Layout, Line};
use crate::Path;

impl Text {
    /// The outlines of the letters, placed as the text is, to fill with a gradient, to stroke or to
    /// clip with. Underlines are left out, and so are emoji that have no outline.
    pub fn to_path(&self) -> Path {
        let faces = &self.fonts.lock().faces;
        self.layout.lines.iter().fold(Path::new(), |path, line| {
            let start = self.origin + Vec2::new(line.left, line.baseline);
            path.with_path(&line_path(faces, &self.layout, line), Affine2::from_translation(start))
        })
    }
}

/// The outlines of one line, from the left end of its baseline.
pub(super) fn line_path(faces: &Faces, layout: &Layout, line: &Line) -> Path {
    let mut path = Path::new();
    for piece in &layout.pieces[line.pieces.clone()] {
        for glyph in &layout.glyphs[piece.glyphs.clone()] {
            let face = faces.get(glyph.face);
            let scale = Vec2::splat(piece.size / face.units_per_em);
            let placing = Affine2::from_scale_angle_translation(scale, 0.0, glyph.position);
            path = path.with_path(
                &unscaled_outline(face, glyph.id.into(), pixels_from_outline(face)),
                placing,
            );
        }
    }
    path
}
