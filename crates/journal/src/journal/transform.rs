//! The calls that change the matrix. None of them ends a batch under `Merged`, or touches the log.

use glam::{Affine2, Mat4, Vec2, Vec4};

use super::Journal;
use crate::{DrawError, Rect};

impl Journal {
    /// Saves the matrix, for [`Journal::pop_matrix`] to restore.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn push_matrix(&mut self) {
        self.state.matrices.push();
    }

    /// Restores the matrix of the latest [`Journal::push_matrix`].
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn pop_matrix(&mut self) {
        if !self.state.matrices.pop() {
            self.recorder.log.fail(DrawError::UnbalancedPop("pop_matrix"));
        }
    }

    /// Moves what is drawn next.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn translate(&mut self, offset: Vec2) {
        self.state.matrices.translate(offset);
    }

    /// Turns what is drawn next from the x axis towards the y axis: clockwise, where y is down.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn rotate(&mut self, radians: f32) {
        self.state.matrices.rotate(radians);
    }

    /// Stretches what is drawn next.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn scale(&mut self, factors: Vec2) {
        self.state.matrices.scale(factors);
    }

    /// Applies any matrix to what is drawn next, before the current one.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn transform(&mut self, matrix: Mat4) {
        self.set_matrix(self.state.matrices.get() * matrix);
    }

    /// Replaces the matrix.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn set_matrix(&mut self, world_from_local: Mat4) {
        self.state.matrices.set(world_from_local);
    }

    /// The matrix from local coordinates to the world.
    #[inline]
    pub fn matrix(&self) -> Mat4 {
        self.state.matrices.get()
    }

    /// Where the local plane z = 0 lands in the target's pixels, or `None` under perspective.
    pub fn pixels_from_local(&self) -> Option<Affine2> {
        self.state.pixels_from_local()
    }

    /// Whether all four sides of `rect` land on borders between pixels, so that it has no soft
    /// edge. In a recording that is never known.
    #[inline]
    pub fn is_on_pixels(&self, rect: Rect) -> bool {
        let (view, matrices) = (&self.state.view, &self.state.matrices);
        let Some([scale, offset]) = view.upright_scale_and_offset() else { return false };
        let [top, bottom] = matrices.corners(rect);
        let sides = Vec4::new(top.x, top.y, bottom.z, bottom.w) * Vec4::from((scale, scale))
            + Vec4::from((offset, offset));
        // Adding and taking away this number rounds, on processors that have no instruction for it.
        const ROUNDER: f32 = (3 << 22) as f32;
        let is_whole =
            ((sides + ROUNDER) - ROUNDER - sides).abs().cmplt(Vec4::splat(1.0 / 512.0)).all();
        is_whole && matrices.is_upright() && !view.is_recording
    }

    /// The rectangle nearest to `rect` that lies on whole pixels, and is at least one wide and
    /// high. Its size does not depend on where it is, so rules of one width all look alike, also at
    /// a scale factor of 1.5. It is `rect` itself if the matrix leaves that at a slant.
    pub fn snap_to_pixels(&self, rect: Rect) -> Rect {
        let is_upright = |matrix: &Affine2| {
            let slant = matrix.x_axis.abs().min_element() + matrix.y_axis.abs().min_element();
            let area = matrix.matrix2.determinant();
            area.is_normal() && slant * slant < area.abs() * 1e-10
        };
        let Some(matrix) = self.pixels_from_local().filter(is_upright) else { return rect };
        let [a, b] = [rect.min, rect.max].map(|corner| matrix.transform_point2(corner));
        // Halves go the same way despite rounding error.
        let nearest = |value: Vec2| (value + 0.504).floor();
        let size_px = nearest(matrix.transform_vector2(rect.size()).abs()).max(Vec2::ONE);
        let min_px = nearest(a.midpoint(b) - size_px / 2.0);
        let [a, b] =
            [min_px, min_px + size_px].map(|corner| matrix.inverse().transform_point2(corner));
        if rect.is_empty() { rect } else { Rect::spanning(a, b) }
    }

    /// How many pixels a local unit spans at the local origin, along the axis that is longer.
    pub fn pixel_scale(&self) -> f32 {
        let [x, y] = self.state.pixel_steps(Vec2::ZERO);
        Some(x.length().max(y.length()))
            .filter(|scale| scale.is_normal())
            .unwrap_or(self.state.view.scale_factor)
    }
}
