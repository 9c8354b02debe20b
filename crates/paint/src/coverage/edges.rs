//! The edges of a shape, in pixels and cut to a window. Only their sum counts, so they can come in
//! any order, and need not form closed contours as long as every end is also a start.

use glam::{DAffine2, DVec2, IVec2, UVec2, Vec2, Vec4, Vec4Swizzles};

/// An edge within the window. It runs downwards if `winding` is 1, and upwards if it is -1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line {
    pub(super) top: Vec2,
    pub(super) bottom: Vec2,
    pub(super) winding: f32,
}

pub(super) struct Edges<'a> {
    lines: &'a mut Vec<Line>,
    /// To pixels from the window's top left corner.
    matrix: DAffine2,
    size: DVec2,
    /// Around the lines, each twice over.
    min: Vec4,
    max: Vec4,
}

impl<'a> Edges<'a> {
    pub(super) fn new(
        lines: &'a mut Vec<Line>,
        pixels_from_local: DAffine2,
        [min, max]: [IVec2; 2],
    ) -> Self {
        lines.clear();
        let matrix = DAffine2::from_translation(-min.as_dvec2()) * pixels_from_local;
        Self {
            lines,
            matrix,
            size: (max - min).as_dvec2(),
            min: Vec4::INFINITY,
            max: Vec4::NEG_INFINITY,
        }
    }

    /// Adds an edge between two local points.
    #[inline(always)]
    pub(super) fn add(&mut self, from: DVec2, to: DVec2) {
        let (from, to) = (self.matrix.transform_point2(from), self.matrix.transform_point2(to));
        let is_within = |point: DVec2| point.cmpge(DVec2::ZERO) & point.cmple(self.size);
        if (is_within(from) & is_within(to)).all() {
            return self.push(from, to, 1.0);
        }
        let (top, bottom, winding) = if from.y < to.y { (from, to, 1.0) } else { (to, from, -1.0) };
        if top.y < self.size.y && bottom.y > 0.0 && top.y < bottom.y {
            self.add_cut(top, bottom, winding);
        }
    }

    /// What is beside the window is pressed against its side, where it winds the same pixels.
    #[inline(never)]
    fn add_cut(&mut self, top: DVec2, bottom: DVec2, winding: f32) {
        let slope = (bottom.x - top.x) / (bottom.y - top.y);
        // Measuring from the nearer end keeps the most digits.
        let near = if top.y.abs() < bottom.y.abs() { top } else { bottom };
        let (first, last) = (top.y.max(0.0), bottom.y.min(self.size.y));
        let at_side = |x: f64| (near.y + (x - near.x) / slope).max(first).min(last);
        let (left, right) = (at_side(0.0), at_side(self.size.x));
        let point =
            |y: f64| DVec2::new((near.x + (y - near.y) * slope).max(0.0).min(self.size.x), y);
        for [top, bottom] in
            [first, left.min(right), left.max(right), last].map(point).array_windows()
        {
            self.push(*top, *bottom, winding);
        }
    }

    #[inline(always)]
    fn push(&mut self, from: DVec2, to: DVec2, winding: f32) {
        let ends = Vec4::from((from.as_vec2(), to.as_vec2()));
        let (min, max) = (ends.min(ends.zwxy()), ends.max(ends.zwxy()));
        if min.y < max.y {
            (self.min, self.max) = (self.min.min(min), self.max.max(max));
            // Which way an edge runs is as good as random, so this must not be a branch.
            let ordered = Vec4::select(ends.yyyy().cmplt(ends.wwww()), ends, ends.zwxy());
            self.lines.push(Line {
                top: ordered.xy(),
                bottom: ordered.zw(),
                winding: winding.copysign(winding * (ends.w - ends.y)),
            });
        }
    }

    /// The first pixel of the window that the shape can cover, and the first past the last. With
    /// `has_border`, they leave an empty pixel on each side where the window has one.
    pub(super) fn touched(&self, has_border: bool) -> [UVec2; 2] {
        if self.lines.is_empty() {
            return [UVec2::ZERO; 2];
        }
        let border = u32::from(has_border);
        let first = self.min.xy().as_uvec2().saturating_sub(UVec2::splat(border));
        [first, (self.max.xy().ceil().as_uvec2() + border).min(self.size.as_uvec2())]
    }
}
