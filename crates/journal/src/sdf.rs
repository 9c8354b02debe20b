//! Shapes given by their signed distance, so that one quad draws each with smooth edges.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use glam::{Affine2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use crate::Rect;
use crate::needs::Needs;
use crate::record::{ARC, CORNERS, ELLIPSE, FLAT_ARC, PIE, ROUNDED_RECT};

/// An anti-aliased shape that is drawn as one quad, in the same batch as rectangles and glyphs.
///
/// Angles start at the x axis and turn towards the y axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sdf {
    /// One of the kinds of shape in the record format.
    kind: u32,
    is_line: bool,
    /// The box around the shape, before it is turned about its centre to lie along `direction`.
    pub(crate) rect: Rect,
    direction: Vec2,
    corner_radius: f32,
    /// The start and the sweep of a sector, or the radius of each corner.
    details: Vec4,
    stroke_width: Option<f32>,
    blur_radius: f32,
}

impl Sdf {
    /// A rectangle with round corners. The radius is at most half the shorter side.
    #[inline]
    pub fn rounded_rect(rect: Rect, radius: f32) -> Self {
        Self { corner_radius: radius, ..Self::of(ROUNDED_RECT, rect) }
    }

    /// A rectangle with a radius for each corner, clockwise from the top left one. If two do not
    /// fit along a side, all shrink in proportion, as in CSS.
    pub fn rounded_corners(rect: Rect, radii: [f32; 4]) -> Self {
        let radii = Self::fitted_radii(rect, radii);
        match radii == [radii[0]; 4] {
            true => Self::rounded_rect(rect, radii[0]),
            false => Self { details: radii.into(), ..Self::of(CORNERS, rect) },
        }
    }

    /// The radii that [`Sdf::rounded_corners`] draws with.
    pub fn fitted_radii(rect: Rect, radii: [f32; 4]) -> [f32; 4] {
        let radii = Vec4::from(radii.map(|radius| radius.clamp(0.0, 1e30)));
        let room = rect.size().abs().xyxy() / (radii + radii.yzwx());
        (radii * room.to_array().into_iter().fold(1.0, f32::min)).into()
    }

    /// The ellipse or circle that fills `rect`.
    #[inline]
    pub fn ellipse(rect: Rect) -> Self {
        // A circle is a rounded square, which takes a far simpler shader.
        let size = rect.size().abs();
        if (size.x - size.y).abs() <= size.x * 1e-3 {
            return Self::rounded_rect(rect, f32::INFINITY);
        }
        Self::of(ELLIPSE, rect)
    }

    /// A slice of a disc.
    pub fn pie(center: Vec2, radius: f32, start_radians: f32, sweep_radians: f32) -> Self {
        let rect = Rect::from_center_size(center, Vec2::splat(2.0 * radius));
        Self { details: Vec4::new(start_radians, sweep_radians, 0.0, 0.0), ..Self::of(PIE, rect) }
    }

    /// A line of this width along part of a circle, with round ends.
    pub fn arc(
        center: Vec2,
        radius: f32,
        start_radians: f32,
        sweep_radians: f32,
        width: f32,
    ) -> Self {
        let corner_radius = width.abs() * 0.5;
        let pie = Self::pie(center, radius.abs() + corner_radius, start_radians, sweep_radians);
        Self { kind: ARC, corner_radius, ..pie }
    }

    /// A straight line of this width, with round ends. A texture runs along it.
    pub fn line(start: Vec2, end: Vec2, width: f32) -> Self {
        let (direction, length) = (end - start).normalize_and_length();
        let size = Vec2::new(length, 0.0) + width.abs();
        let rect = Rect::from_center_size(start.midpoint(end), size);
        Self { is_line: true, direction, ..Self::rounded_rect(rect, width.abs() * 0.5) }
    }

    /// Cuts a line or an arc off square at its end points. Other shapes have no ends.
    #[must_use]
    pub fn with_flat_ends(self) -> Self {
        match self.kind {
            _ if self.is_line => {
                let cap = Vec2::new(self.corner_radius, 0.0);
                let rect = Rect { min: self.rect.min + cap, max: self.rect.max - cap };
                Self { rect, corner_radius: 0.0, ..self }
            }
            ARC => Self { kind: FLAT_ARC, ..self },
            _ => self,
        }
    }

    /// Only a line of this width, centred on the shape's edge.
    #[must_use]
    #[inline]
    pub fn stroked(self, width: f32) -> Self {
        Self { stroke_width: Some(width.abs()), ..self }
    }

    /// Fades out from this far inside the edge to this far outside it, as for a shadow.
    #[must_use]
    pub fn blurred(self, radius: f32) -> Self {
        Self { blur_radius: radius.abs(), ..self }
    }

    #[inline]
    fn of(kind: u32, rect: Rect) -> Self {
        // `spanning` would hide a NaN, which has to reach the journal to be counted.
        let rect = if rect.is_finite() { Rect::spanning(rect.min, rect.max) } else { rect };
        Self {
            kind,
            is_line: false,
            rect,
            direction: Vec2::X,
            corner_radius: 0.0,
            details: Vec4::ZERO,
            stroke_width: None,
            blur_radius: 0.0,
        }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        let stroke_width = self.stroke_width.unwrap_or(0.0);
        let numbers = self.details + Vec4::new(stroke_width, self.blur_radius, 0.0, 0.0);
        self.rect.is_finite() && !self.corner_radius.is_nan() && numbers.is_finite()
    }

    /// The quad that holds the shape and its soft edge, where a pixel is this large.
    #[inline]
    pub(crate) fn quad(&self, pixel_size: f32) -> Rect {
        self.rect.expanded(self.stroke_width.unwrap_or(0.0) * 0.5 + self.blur_radius + pixel_size)
    }

    #[inline]
    pub(crate) fn is_turned(&self) -> bool {
        self.direction != Vec2::X
    }

    #[inline]
    pub(crate) fn needs(&self) -> Needs {
        if self.kind == ROUNDED_RECT { Needs::ROUNDED_RECTS } else { Needs::ALL_SHAPES }
    }

    /// A rectangle that the shape covers wholly, if a large one is easily found.
    pub(crate) fn core(&self) -> Option<Rect> {
        let is_solid = self.stroke_width.is_none() && self.blur_radius == 0.0 && !self.is_turned();
        let radius = self.corner_radius.min(self.rect.size().min_element() * 0.5).max(0.0);
        let radius = radius.max(self.details.max_element());
        (is_solid && matches!(self.kind, ROUNDED_RECT | CORNERS))
            .then(|| self.rect.expanded(-radius * (1.0 - FRAC_1_SQRT_2)))
    }

    /// From the space in which the shape is centred and unturned.
    pub(crate) fn local_from_shape(&self) -> Affine2 {
        Affine2::from_cols(self.direction, self.direction.perp(), self.rect.center())
    }

    /// Where a point of [`Sdf::quad`] is once the shape is turned.
    #[inline]
    pub(crate) fn turned(&self, point: Vec2) -> Vec2 {
        let arm = point - self.rect.center();
        point + (self.direction - Vec2::X).rotate(arm)
    }

    /// The shape as `sdf.wgsl` reads it.
    #[inline]
    pub(crate) fn to_vectors(self, quad: Rect) -> [Vec4; 3] {
        let (half_quad, half_size) = (quad.size() * 0.5, self.rect.size() * 0.5);
        let radius = self.corner_radius.min(half_size.min_element()).max(0.0);
        let half_stroke = self.stroke_width.map_or(-1.0, |width| width * 0.5);
        let mut details = self.details;
        if matches!(self.kind, PIE | ARC | FLAT_ARC) {
            let [start_radians, sweep_radians, ..] = self.details.to_array();
            let axis = Vec2::from_angle(start_radians + sweep_radians * 0.5);
            let opening = Vec2::from_angle((sweep_radians.abs() * 0.5).min(PI));
            details = (axis, opening).into();
        }
        [
            (half_size, half_quad).into(),
            Vec4::new(self.kind as f32, radius, half_stroke, self.blur_radius),
            details,
        ]
    }
}
