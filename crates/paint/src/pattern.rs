//! A drawing that repeats in both directions.

use daybook_journal::{DrawError, Journal, Recording, Rect};
use glam::Affine2;

use crate::canvas::lifted;

/// A tile of any drawing, to fill or stroke shapes with. Its paths are sharp under any matrix, and
/// the time does not depend on how many copies show.
///
/// An image needs none: draw it with a repeating sampler and
/// [`Paint::with_mapping`](daybook_journal::Paint::with_mapping).
///
/// ```
/// # use daybook_base::Color;
/// # use daybook_journal::{Journal, Rect};
/// # use daybook_paint::{Canvas, Pattern, Shape};
/// # use glam::{Affine2, vec2};
/// # let mut journal = Journal::new([640, 480]);
/// let stripes = Pattern::new(Rect::new(0.0, 0.0, 8.0, 8.0), |tile| {
///     tile.fill(Rect::new(0.0, 0.0, 4.0, 8.0), Color::YELLOW);
/// })?;
/// let hatching = stripes.with_transform(Affine2::from_angle(0.8));
/// journal.fill_pattern(Shape::circle(vec2(100.0, 100.0), 80.0), &hatching);
/// # Ok::<(), daybook_journal::DrawError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    drawing: Recording,
    tile: Rect,
    local_from_tile: Affine2,
    opacity: f32,
}

impl Pattern {
    /// Repeats the part `tile` of what `draw` draws.
    ///
    /// # Errors
    /// Those of [`Recording::new`].
    pub fn new(tile: Rect, draw: impl FnOnce(&mut Journal)) -> Result<Self, DrawError> {
        let drawing = Recording::new(draw)?;
        Ok(Self { drawing, tile, local_from_tile: Affine2::IDENTITY, opacity: 1.0 })
    }

    /// The same pattern, moved, turned or stretched by `matrix`.
    #[must_use]
    pub fn with_transform(&self, matrix: Affine2) -> Self {
        Self { local_from_tile: matrix * self.local_from_tile, ..self.clone() }
    }

    /// The same pattern, faded from 0 to 1.
    #[must_use]
    pub fn with_opacity(&self, opacity: f32) -> Self {
        Self { opacity, ..self.clone() }
    }

    pub(crate) fn fill_clip(&self, journal: &mut Journal) {
        journal.push_matrix();
        journal.transform(lifted(self.local_from_tile));
        journal.draw_tiled(&self.drawing, self.tile, self.opacity);
        journal.pop_matrix();
    }
}
