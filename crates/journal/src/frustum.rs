//! Boxes against the planes around what a view sees, four planes at a time.

use glam::{Mat4, Vec3A, Vec4};

use crate::Rect;

/// Each matrix has a plane in each row, which faces inward.
pub(crate) struct Frustum {
    planes: [Mat4; 2],
    magnitudes: [Mat4; 2],
}

/// How much of a box may be within a frustum.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Share {
    None,
    Part,
    All,
}

impl Frustum {
    pub(crate) const EVERYTHING: Self =
        Self { planes: [Mat4::ZERO; 2], magnitudes: [Mat4::ZERO; 2] };

    /// What `matrix` takes into `area`, and to depths from `least_depth`, if there is one, to 1.
    pub(crate) fn new(matrix: &Mat4, area: Rect, least_depth: Option<f32>) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        let sides = Mat4::from_cols(
            x - area.min.x * w,
            area.max.x * w - x,
            y - area.min.y * w,
            area.max.y * w - y,
        );
        let ends = Mat4::from_cols(
            w - z,
            least_depth.map_or(Vec4::ZERO, |least| z - least * w),
            Vec4::ZERO,
            Vec4::ZERO,
        );
        let planes = [sides.transpose(), ends.transpose()];
        Self { planes, magnitudes: planes.map(|planes| planes.abs()) }
    }

    #[inline]
    pub(crate) fn share_of(&self, center: Vec3A, half: Vec3A) -> Share {
        let distances = self.planes.map(|planes| planes * center.extend(1.0));
        let reaches = self.magnitudes.map(|magnitudes| magnitudes * half.extend(0.0));
        if (distances[0] + reaches[0]).min(distances[1] + reaches[1]).cmplt(Vec4::ZERO).any() {
            Share::None
        } else if (distances[0] - reaches[0]).min(distances[1] - reaches[1]).cmpge(Vec4::ZERO).all()
        {
            Share::All
        } else {
            Share::Part
        }
    }
}
