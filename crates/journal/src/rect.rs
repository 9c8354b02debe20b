//! Axis-aligned rectangles, in drawing units and in whole pixels.

use daybook_mesh::Bounds;
use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};

/// An axis-aligned rectangle.
///
/// With `max` below `min` on an axis it draws mirrored, and clips everything away.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// From (0, 0) to (1, 1): a whole texture.
    pub const UNIT: Self = Self::new(0.0, 0.0, 1.0, 1.0);

    /// Holds every position worth drawing, yet is finite, so that it holds no infinity.
    pub(crate) const EVERYTHING: Self = Self { min: Vec2::splat(-1e30), max: Vec2::splat(1e30) };

    /// The identity of [`Rect::union`].
    pub(crate) const NOTHING: Self = Self { min: Self::EVERYTHING.max, max: Self::EVERYTHING.min };

    /// The rectangle with this top left corner and size.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// The rectangle with this top left corner and size.
    #[inline]
    pub fn from_min_size(min: Vec2, size: Vec2) -> Self {
        Self { min, max: min + size }
    }

    /// The rectangle with this centre and size.
    #[inline]
    pub fn from_center_size(center: Vec2, size: Vec2) -> Self {
        Self::from_min_size(center - size * 0.5, size)
    }

    /// The smallest rectangle that holds both points.
    #[inline]
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// Width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// Whether no point is inside.
    #[inline]
    pub fn is_empty(self) -> bool {
        !self.min.cmplt(self.max).all()
    }

    /// Whether `point` is inside. The top and left edges are; the bottom and right ones are not.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        (self.min.cmple(point) & point.cmplt(self.max)).all()
    }

    /// What both rectangles cover, which may be [empty](Rect::is_empty).
    #[inline]
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        let (a, b) = (self.to_vec4(), other.to_vec4());
        Self::from_vec4((a.max(b).xy(), a.min(b).zw()).into())
    }

    /// The smallest rectangle that holds both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        let (a, b) = (self.to_vec4(), other.to_vec4());
        Self::from_vec4((a.min(b).xy(), a.max(b).zw()).into())
    }

    /// Grown by `margin` on every side, or shrunk if it is negative.
    #[inline]
    #[must_use]
    pub fn expanded(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Moved by `offset`.
    #[inline]
    #[must_use]
    pub fn translated(self, offset: Vec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The smallest rectangle with whole sides that holds this one.
    pub(crate) fn rounded_out(self) -> Self {
        Self { min: self.min.floor(), max: self.max.ceil() }
    }

    #[inline]
    pub(crate) fn is_finite(self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    #[inline]
    pub(crate) fn encloses(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// As a box without thickness, in the plane z = 0.
    #[inline]
    pub(crate) fn to_box(self) -> Bounds {
        Bounds { min: self.min.extend(0.0), max: self.max.extend(0.0) }
    }

    /// As left, top, right and bottom, for arithmetic on all four at once.
    #[inline]
    pub(crate) fn to_vec4(self) -> Vec4 {
        (self.min, self.max).into()
    }

    #[inline]
    pub(crate) fn from_vec4(sides: Vec4) -> Self {
        Self { min: sides.xy(), max: sides.zw() }
    }

    /// The smallest rectangle that holds four points, given in two pairs.
    #[inline]
    pub(crate) fn around(first: Vec4, second: Vec4) -> Self {
        let (min, max) = (first.min(second), first.max(second));
        Self { min: min.min(min.zwxy()).xy(), max: max.max(max.zwxy()).xy() }
    }

    /// Top left, top right and bottom left: the three that fix a parallelogram.
    #[inline]
    pub(crate) fn corners(self) -> [Vec2; 3] {
        [self.min, Vec2::new(self.max.x, self.min.y), Vec2::new(self.min.x, self.max.y)]
    }
}

/// A rectangle of whole pixels, with row 0 at the top.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PixelRect {
    /// The top left pixel.
    pub origin: UVec2,
    /// Width and height.
    pub size: UVec2,
}

impl PixelRect {
    /// The rectangle with this top left pixel and size.
    #[inline]
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { origin: UVec2::new(x, y), size: UVec2::new(width, height) }
    }

    pub(crate) const fn of_size(size: UVec2) -> Self {
        Self { origin: UVec2::ZERO, size }
    }

    /// `rect` has whole, non-negative coordinates.
    pub(crate) fn to_rect(self) -> Rect {
        Rect::from_min_size(self.origin.as_vec2(), self.size.as_vec2())
    }
}
