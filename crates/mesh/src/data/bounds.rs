//! The axis-aligned box: the cheapest thing that says where a mesh is.

use glam::{Mat3A, Mat4, Vec3, Vec3A};

use crate::VertexData;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The least coordinate on each axis.
    pub min: Vec3,
    /// The greatest coordinate on each axis.
    pub max: Vec3,
}

impl Bounds {
    /// The box with these two opposite corners.
    pub fn new(a: Vec3, b: Vec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The smallest box around the finite points, if there are any.
    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let finite = points.into_iter().filter(|point| point.is_finite());
        finite.map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec3 {
        self.min * 0.5 + self.max * 0.5
    }

    /// The length along each axis.
    #[inline]
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// The smallest box around this one under `matrix`, which has no perspective.
    #[inline]
    #[must_use]
    pub fn transformed(self, matrix: &Mat4) -> Self {
        let center = matrix.transform_point3a(self.center().into());
        let half = Mat3A::from_mat4(*matrix).abs() * Vec3A::from(self.max * 0.5 - self.min * 0.5);
        Self { min: (center - half).into(), max: (center + half).into() }
    }

    /// The smallest box around both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }
}

/// Where the vertices are, at both ends of a morph.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    /// Around the finite positions.
    pub bounds: Option<Bounds>,
    pub any_not_finite: bool,
}

impl Extent {
    pub(crate) fn of(data: &VertexData) -> Self {
        Self::of_points(&data.positions).union(Self::of_points(&data.end_positions))
    }

    fn of_points(points: &[Vec3]) -> Self {
        let (mut min, mut max, mut poison) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY, Vec3A::ZERO);
        for point in points.iter().map(|&point| Vec3A::from(point)) {
            // Zero times a number is zero unless the number is infinite or NaN.
            (min, max, poison) = (min.min(point), max.max(point), poison + point * 0.0);
        }
        if poison.is_nan() {
            return Self {
                bounds: Bounds::from_points(points.iter().copied()),
                any_not_finite: true,
            };
        }
        let bounds = (!points.is_empty()).then(|| Bounds { min: min.into(), max: max.into() });
        Self { bounds, any_not_finite: false }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.into_iter().chain(other.bounds).reduce(Bounds::union),
            any_not_finite: self.any_not_finite || other.any_not_finite,
        }
    }
}
