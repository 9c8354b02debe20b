//! How the world maps onto the viewport.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use crate::Rect;

/// How far in front of and behind the screen [`Projection::PIXELS`] reaches.
const PIXELS_DEPTH: f32 = 10_000.0;

/// A camera: how the world maps onto the viewport.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Projection(Option<(Mat4, Mat4)>);

impl Projection {
    /// Logical pixels from the viewport's top left corner, with y down. The default.
    ///
    /// Larger z is nearer, and what is between -10,000 and 10,000 is drawn.
    pub const PIXELS: Self = Self(None);

    /// A right-handed camera that looks along -z, with clip depth from 0 to 1.
    pub const fn new(clip_from_view: Mat4, view_from_world: Mat4) -> Self {
        Self(Some((clip_from_view, view_from_world)))
    }

    /// The arguments of [`Projection::new`], or `None` for [`Projection::PIXELS`].
    pub const fn matrices(&self) -> Option<(Mat4, Mat4)> {
        self.0
    }

    /// To homogeneous pixels of the target, with depth from 0 to w.
    pub(crate) fn pixels_from_world(&self, viewport_px: Rect, scale_factor: f32) -> Mat4 {
        let scaled =
            |scale: Vec3, offset: Vec3| Mat4::from_translation(offset) * Mat4::from_scale(scale);
        match self.0 {
            None => {
                let scale = Vec3::new(scale_factor, scale_factor, -0.5 / PIXELS_DEPTH);
                scaled(scale, viewport_px.min.extend(0.5))
            }
            Some((clip_from_view, view_from_world)) => {
                let half = viewport_px.size() * 0.5;
                let place =
                    scaled(Vec3::new(half.x, -half.y, 1.0), viewport_px.center().extend(0.0));
                place * clip_from_view * view_from_world
            }
        }
    }

    pub(crate) fn view_from_world(&self) -> Mat4 {
        self.0.map_or(Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)), |(_, view)| view)
    }

    /// Whether the picture is a mirror image of what the eye sees, as it is wherever y is down.
    pub(crate) fn is_mirrored(&self) -> bool {
        let lens = self.0.map_or(1.0, |(clip, _)| clip.x_axis.xy().perp_dot(clip.y_axis.xy()));
        (lens < 0.0) != (self.view_from_world().determinant() < 0.0)
    }

    /// The eye as a homogeneous point, which is a direction if the projection is parallel.
    pub(crate) fn eye(&self) -> Vec4 {
        let is_perspective = self.0.is_some_and(|(clip, _)| clip.row(3).truncate() != Vec3::ZERO);
        self.view_from_world().inverse() * if is_perspective { Vec4::W } else { Vec4::Z }
    }
}
