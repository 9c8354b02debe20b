//! The calls that change the matrix. None of them ends a batch under `Merged`, or touches the log.

use glam::{Affine2, Mat2, Mat4, Vec2, Vec4, Vec4Swizzles};

use super::Journal;
use crate::DrawError;

impl Journal {
    /// Saves the matrix, for [`Journal::pop_matrix`] to restore.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn push_matrix(&mut self) {
        self.matrices.push();
    }

    /// Restores the matrix of the latest [`Journal::push_matrix`].
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn pop_matrix(&mut self) {
        if !self.matrices.pop() {
            self.log.fail(DrawError::UnbalancedPop("pop_matrix"));
        }
    }

    /// Moves what is drawn next.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn translate(&mut self, offset: Vec2) {
        self.matrices.translate(offset);
    }

    /// Turns what is drawn next from the x axis towards the y axis: clockwise, where y is down.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn rotate(&mut self, radians: f32) {
        self.matrices.rotate(radians);
    }

    /// Stretches what is drawn next.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn scale(&mut self, factors: Vec2) {
        self.matrices.scale(factors);
    }

    /// Applies any matrix to what is drawn next, before the current one.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn transform(&mut self, matrix: Mat4) {
        self.set_matrix(self.matrices.get() * matrix);
    }

    /// Replaces the matrix.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn set_matrix(&mut self, world_from_local: Mat4) {
        self.matrices.set(world_from_local);
    }

    /// The matrix from local coordinates to the world.
    #[inline]
    pub fn matrix(&self) -> Mat4 {
        self.matrices.get()
    }

    /// Where the local plane z = 0 lands in the target's pixels, or `None` under perspective.
    pub fn pixels_from_local(&self) -> Option<Affine2> {
        let zoom = Affine2::from_scale(Vec2::splat(self.view.pixels_per_unit()));
        Some(zoom * planar(&self.to_pixels())?)
    }

    /// How many pixels a local unit spans at the local origin, along the axis that is longer.
    pub fn pixel_scale(&self) -> f32 {
        let [x, y] = self.pixel_steps(Vec2::ZERO);
        Some(x.length().max(y.length()))
            .filter(|scale| scale.is_normal())
            .unwrap_or(self.view.scale_factor)
    }

    /// The largest local distance that one pixel spans at `point`.
    pub(super) fn pixel_size_at(&self, point: Vec2) -> f32 {
        let [x, y] = self.pixel_steps(point);
        Some(x.length().max(y.length()) / x.perp_dot(y).abs())
            .filter(|size| size.is_finite())
            .unwrap_or(0.0)
    }

    /// How far a point moves in pixels for a local unit along x, and along y.
    fn pixel_steps(&self, point: Vec2) -> [Vec2; 2] {
        let matrix = self.to_pixels();
        let place = matrix * Vec4::from((point, Vec2::Y));
        let factor = self.view.pixels_per_unit() / place.w;
        [matrix.x_axis, matrix.y_axis]
            .map(|axis| (axis.xy() - place.xy() * (axis.w / place.w)) * factor)
    }

    /// From local coordinates to the space of clips and bounds.
    #[inline]
    pub(super) fn to_pixels(&self) -> Mat4 {
        self.view.pixels_from_world * self.matrices.get()
    }
}

/// What the matrix does to x and y in the plane z = 0, unless that involves perspective.
#[inline]
pub(super) fn planar(matrix: &Mat4) -> Option<Affine2> {
    let Mat4 { x_axis, y_axis, w_axis, .. } = *matrix;
    (x_axis.w == 0.0 && y_axis.w == 0.0 && w_axis.w > 0.0).then(|| {
        let [x, y, translation] = [x_axis, y_axis, w_axis].map(|axis| (axis / w_axis.w).xy());
        Affine2::from_mat2_translation(Mat2::from_cols(x, y), translation)
    })
}
