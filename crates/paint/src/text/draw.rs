//! Text is crisp when each texel of a glyph lands on one pixel. So glyphs are made at the size they
//! have on the target, and placed on a grid that is the target's own pixels whenever it can be.
//!
//! Snapping to pixels would make text shake while it is zoomed. So it snaps only at *resting*
//! zooms, which are the multiples of a quarter, and glides from each to the next.

use daybook_base::Color;
use daybook_journal::{Journal, Paint, Rect};
use glam::{IVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::Text;
use super::fonts::State;
use super::glyph::{GlyphKey, PHASES, Picture};
use super::layout::{Layout, Line, Piece};
use super::scale::{coarse, round_to_bits};
use crate::{Canvas, Join, Path, Stroke};

/// Above this em, a quarter of a pixel no longer shows in the spacing.
const MAX_PHASED_EM_PX: f32 = 48.0;

/// Below this em there is nothing to see.
const MIN_EM_PX: f32 = 0.25;

const PHASE_BITS: i32 = PHASES.ilog2() as i32;

const RESTING_ZOOMS_PER_UNIT: f32 = 4.0;

/// Square cells over the local plane, one for each texel of a glyph.
#[derive(Clone, Copy)]
struct Grid {
    cells_per_unit: f32,
    /// Where the local origin is, in cells.
    origin: Vec2,
    /// Unless the zoom is a resting one, the cells per unit at those below and above it, and how
    /// far it is from the one to the other.
    gliding: Option<([f32; 2], f32)>,
}

impl Grid {
    fn of(journal: &Journal) -> Self {
        let scale_factor = journal.scale_factor();
        let (cells_per_unit, origin, zoom) = match Self::on_pixels(journal) {
            Some((scale, origin)) => (scale, origin, scale / scale_factor),
            // No grid fits the pixels. This is the one that a recording of the same text has.
            None => {
                let zoom = journal.pixel_scale() / scale_factor;
                (coarse(zoom) * scale_factor, Vec2::ZERO, zoom)
            }
        };
        let steps = zoom * RESTING_ZOOMS_PER_UNIT;
        let below = floor(Vec2::splat(steps + 1e-3)).x;
        let resting = [below, below + 1.0].map(|step| step / RESTING_ZOOMS_PER_UNIT * scale_factor);
        Self {
            cells_per_unit,
            origin,
            gliding: (steps - below > 1e-3).then_some((resting, steps - below)),
        }
    }

    /// The scale and the origin, if the local axes lie along the target's, either way round.
    fn on_pixels(journal: &Journal) -> Option<(f32, Vec2)> {
        let matrix = journal.pixels_from_local()?;
        let scale = matrix.x_axis.abs().max_element();
        let axes = [matrix.x_axis, matrix.y_axis].map(|axis| axis / scale);
        let [x, y] = axes.map(nearest_whole);
        let fits = x.abs_diff_eq(axes[0], 1e-5) && y.abs_diff_eq(axes[1], 1e-5);
        let is_square = x.abs().element_sum() == 1.0 && y.abs() == x.perp().abs();
        let origin = Vec2::new(matrix.translation.dot(x), matrix.translation.dot(y));
        (fits && is_square).then(|| (scale, origin - floor(origin)))
    }

    fn to_local(self, cell: Vec2) -> Vec2 {
        (cell - self.origin) / self.cells_per_unit
    }

    /// The cell at which a line starts that is `start` from the text's `corner`.
    fn line_start(self, corner: Vec2, start: Vec2) -> Vec2 {
        let snapped = |scale: f32, origin: Vec2| {
            nearest_whole(corner * scale + origin) + nearest_whole(start * scale)
        };
        let Some((resting, share)) = self.gliding else {
            return snapped(self.cells_per_unit, self.origin);
        };
        let [below, above] =
            resting.map(|scale| snapped(scale, Vec2::ZERO) - (corner + start) * scale);
        (corner + start) * self.cells_per_unit + self.origin + below.lerp(above, share)
    }
}

/// Without a call to the system's library, which `f32::floor` is on most processors.
#[inline]
fn floor(point: Vec2) -> Vec2 {
    let towards_zero = point.as_i64vec2().as_vec2();
    Vec2::select(towards_zero.cmpgt(point), towards_zero - 1.0, towards_zero)
}

/// Halves, which centred text often lands on, go the same way despite rounding error.
#[inline]
fn nearest_whole(point: Vec2) -> Vec2 {
    floor(point + 0.504)
}

pub(crate) fn draw(journal: &mut Journal, text: &Text, position: Vec2, color: Color) {
    let (layout, corner) = (&*text.layout, position + text.origin);
    if !corner.is_finite() {
        // The journal skips this, and counts that it did.
        return journal.draw_rect(Rect::from_min_size(corner, layout.size), color);
    }
    let overhang = layout.overhang + text.outline.map_or(0.0, |(width, _)| width);
    let ink_between = |top: f32, bottom: f32| {
        Rect::new(corner.x, corner.y + top, layout.size.x, bottom - top).expanded(overhang)
    };
    if !journal.is_visible(ink_between(0.0, layout.size.y)) {
        return;
    }
    let grid = Grid::of(journal);
    let fonts = &mut *text.fonts.lock();
    let start_if_visible = |journal: &Journal, line: &Line| {
        let is_visible =
            layout.lines.len() == 1 || journal.is_visible(ink_between(line.top, line.bottom));
        is_visible.then(|| grid.line_start(corner, Vec2::new(line.left, line.baseline)))
    };
    // All borders come first, or one would cover the tails of the line above.
    if let Some((width, border_color)) = text.outline {
        for (number, line) in layout.lines.iter().enumerate() {
            if let Some(start) = start_if_visible(journal, line) {
                let path = fonts.glyphs.outline(&fonts.faces, layout, number);
                let pieces = &layout.pieces[line.pieces.clone()];
                draw_border(
                    journal,
                    (path, pieces),
                    grid.to_local(start),
                    width,
                    faded(border_color, color),
                );
            }
        }
    }
    for line in &layout.lines {
        let Some(start) = start_if_visible(journal, line) else { continue };
        for number in line.pieces.clone() {
            let piece = &layout.pieces[number];
            let color = piece.color.map_or(color, |own| faded(own, color));
            draw_glyphs(journal, fonts, (layout, number), grid, start, color);
            for rule in piece.rules.iter().flatten() {
                journal.fill(journal.snap_to_pixels(rule.translated(grid.to_local(start))), color);
            }
        }
    }
}

fn faded(color: Color, by: Color) -> Color {
    color * Color { a: by.a, ..Color::WHITE }
}

fn draw_border(
    journal: &mut Journal,
    (path, pieces): (&Path, &[Piece]),
    start: Vec2,
    width: f32,
    color: Color,
) {
    for rule in pieces.iter().flat_map(|piece| piece.rules).flatten() {
        journal.fill(journal.snap_to_pixels(rule.translated(start)).expanded(width), color);
    }
    journal.push_matrix();
    journal.translate(start);
    journal.stroke(path, Stroke::new(2.0 * width).with_join(Join::Round), color);
    journal.pop_matrix();
}

/// Draws one piece of a line that starts at the cell `start`.
#[inline]
fn draw_glyphs(
    journal: &mut Journal,
    State { faces, glyphs, .. }: &mut State,
    (layout, number): (&Layout, usize),
    grid: Grid,
    start: Vec2,
    color: Color,
) {
    let piece = &layout.pieces[number];
    let exact_em_px = piece.size * grid.cells_per_unit;
    if exact_em_px < MIN_EM_PX {
        return;
    }
    // Rounded, so that a zoom makes a bounded number of sizes.
    let em_px = round_to_bits(exact_em_px, 6);
    // A place is counted in steps of `1 << shift` phases.
    let shift = match grid.gliding {
        Some(_) => IVec2::ZERO,
        None if em_px <= MAX_PHASED_EM_PX => IVec2::new(0, PHASE_BITS),
        None => IVec2::splat(PHASE_BITS),
    };
    let steps_per_cell = (IVec2::splat(PHASES.into()) >> shift).as_vec2();
    let units_per_cell = grid.cells_per_unit.recip();
    let brush = Brush { color, units_per_cell, units_per_path_px: piece.size / em_px };

    let start_cell = floor(start);
    let (scale, bias) =
        (steps_per_cell * grid.cells_per_unit, (start - start_cell) * steps_per_cell + 0.504);
    let placed = layout.glyphs[piece.glyphs.clone()].iter().map(|glyph| {
        let phases = floor_to_int(glyph.position * scale + bias) << shift;
        let phase = (phases & i32::from(PHASES - 1)).to_array().map(|phase| phase as u8);
        let (is_hinted, em_px_bits) = (grid.gliding.is_none(), em_px.to_bits());
        (
            GlyphKey { face: glyph.face, id: glyph.id, phase, is_hinted, em_px_bits },
            (phases >> PHASE_BITS).as_vec2(),
        )
    });
    let origin = start_cell - grid.origin;
    if grid.gliding.is_some() {
        placed.for_each(|(key, cell)| {
            brush.draw(journal, glyphs.picture(faces, key), origin + cell);
        });
    } else {
        // The line starts on a whole cell, so its pictures are the same wherever it is.
        let key = (layout.id, number, grid.cells_per_unit.to_bits());
        glyphs.with_line(faces, key, placed, |line| {
            line.iter().for_each(|picture| brush.draw(journal, picture, origin));
        });
    }
}

struct Brush {
    color: Color,
    units_per_cell: f32,
    units_per_path_px: f32,
}

impl Brush {
    /// Draws a picture whose origin is at `cell`.
    #[inline(always)]
    fn draw(&self, journal: &mut Journal, picture: &Picture, cell: Vec2) {
        match picture {
            Picture::Blank => {}
            Picture::Bitmap { texture, rect_px, has_color } => {
                let sides =
                    (Vec4::from((rect_px.min, rect_px.max)) + cell.xyxy()) * self.units_per_cell;
                let tint =
                    if *has_color { Color { a: self.color.a, ..Color::WHITE } } else { self.color };
                journal.draw_rect(
                    Rect { min: sides.xy(), max: sides.zw() },
                    Paint::from(texture).with_color(tint),
                );
            }
            Picture::Path { path, origin_px } => self.draw_path(journal, path, cell + origin_px),
        }
    }

    #[cold]
    fn draw_path(&self, journal: &mut Journal, path: &Path, cell: Vec2) {
        journal.push_matrix();
        journal.translate(cell * self.units_per_cell);
        journal.scale(Vec2::splat(self.units_per_path_px));
        journal.fill(path, self.color);
        journal.pop_matrix();
    }
}

#[inline]
fn floor_to_int(point: Vec2) -> IVec2 {
    let towards_zero = point.as_ivec2();
    let is_above = towards_zero.as_vec2().cmpgt(point);
    towards_zero.saturating_sub(IVec2::from(is_above))
}
