//! Text is crisp when each texel of a glyph lands on one pixel. So glyphs are made at the size they
//! have on the target, and placed on a grid that is the target's own pixels whenever it can be.

use daybook_base::Color;
use daybook_journal::{Journal, Paint, Rect};
use glam::Vec2;

use super::Text;
use super::glyph::{GlyphKey, PHASES, Picture};
use crate::scale::{coarse, round_to_bits};

/// Above this em, a quarter of a pixel no longer shows in the spacing.
const MAX_PHASED_EM_PX: f32 = 48.0;

/// Below this em there is nothing to see.
const MIN_EM_PX: f32 = 0.25;

/// Square cells over the local plane, one for each texel of a glyph.
#[derive(Clone, Copy)]
struct Grid {
    cells_per_unit: f32,
    /// Where the local origin is, in cells.
    origin: Vec2,
}

impl Grid {
    fn of(journal: &Journal) -> Self {
        if let Some(matrix) = journal.pixels_from_local() {
            let diagonal = Vec2::new(matrix.x_axis.x, matrix.y_axis.y);
            let scale = diagonal.x.abs();
            let errors = [matrix.x_axis.y, matrix.y_axis.x, diagonal.y.abs() - scale];
            if errors.iter().all(|error| error.abs() < scale * 1e-5) {
                let origin = (matrix.translation * diagonal.signum()).fract_gl();
                return Self { cells_per_unit: scale, origin };
            }
        }
        // No grid fits the pixels. This is the one that a recording of the same text has.
        let zoom = coarse(journal.pixel_scale() / journal.scale_factor());
        Self { cells_per_unit: zoom * journal.scale_factor(), origin: Vec2::ZERO }
    }

    fn nearest_corner(self, point: Vec2) -> Vec2 {
        nearest_whole(point * self.cells_per_unit + self.origin)
    }

    fn to_local(self, cell: Vec2) -> Vec2 {
        (cell - self.origin) / self.cells_per_unit
    }
}

/// Halves, which centred text often lands on, go the same way despite rounding error.
fn nearest_whole(point: Vec2) -> Vec2 {
    (point + 0.504).floor()
}

pub(crate) fn draw(journal: &mut Journal, text: &Text, position: Vec2, color: Color) {
    let (layout, corner) = (&*text.layout, position + text.origin);
    if !corner.is_finite() {
        // The journal skips this, and counts that it did.
        return journal.draw_rect(Rect::from_min_size(corner, layout.size), color);
    }
    let line_height = layout.format.line_height();
    let ink_of = |lines: std::ops::Range<usize>| {
        let top = corner.y + lines.start as f32 * line_height;
        Rect::new(corner.x, top, layout.size.x, lines.len() as f32 * line_height)
            .expanded(layout.overhang)
    };
    let grid = Grid::of(journal);
    let exact_em_px = layout.format.size * grid.cells_per_unit;
    if exact_em_px < MIN_EM_PX || !journal.is_visible(ink_of(0..layout.lines.len())) {
        return;
    }
    // Rounded, so that a zoom makes a bounded number of sizes.
    let em_px = round_to_bits(exact_em_px, 6);
    let phases = if em_px <= MAX_PHASED_EM_PX { f32::from(PHASES) } else { 1.0 };
    let corner_cell = grid.nearest_corner(corner);

    let mut fonts = text.fonts.lock();
    for (number, line) in layout.lines.iter().enumerate() {
        if layout.lines.len() > 1 && !journal.is_visible(ink_of(number..number + 1)) {
            continue;
        }
        let start = Vec2::new(line.left, number as f32 * line_height + layout.baseline);
        let start_cell = corner_cell + nearest_whole(start * grid.cells_per_unit);
        for glyph in &layout.glyphs[line.glyphs.clone()] {
            let steps = Vec2::new(phases, 1.0);
            let offset = nearest_whole(glyph.position * grid.cells_per_unit * steps) / steps;
            let phase = (offset.fract_gl().x * f32::from(PHASES)) as u8;
            let cell = start_cell + offset.floor();
            let key =
                GlyphKey { face: glyph.face, id: glyph.id, phase, em_px_bits: em_px.to_bits() };
            fonts.with_picture(key, |picture| match picture {
                Picture::Blank => {}
                Picture::Bitmap { texture, rect_px, has_color } => {
                    let [min, max] = [rect_px.min, rect_px.max].map(|at| grid.to_local(cell + at));
                    let tint =
                        if *has_color { Color { a: color.a, ..Color::WHITE } } else { color };
                    journal.draw_rect(Rect { min, max }, Paint::from(texture).with_color(tint));
                }
                Picture::Triangles(triangles) => {
                    journal.push_matrix();
                    journal.translate(grid.to_local(cell));
                    journal.scale(Vec2::splat(layout.format.size / em_px));
                    journal.draw_indexed(&triangles.vertices, &triangles.indices, color);
                    journal.pop_matrix();
                }
            });
        }
    }
}
