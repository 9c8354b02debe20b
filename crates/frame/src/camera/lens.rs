//! Where the viewer is and how much they see. The lens is measured across the shorter side of the
//! viewport, so what fits in the view goes on fitting however the window is resized.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use daybook_journal::Projection;
use daybook_mesh::{Bounds, Ray};
use glam::camera::rh::{proj::directx as proj, view};
use glam::{Mat4, Vec2, Vec3};

/// A perspective or orthographic view of a world in which y is up.
///
/// ```
/// use daybook_frame::Camera;
/// use glam::{Vec2, Vec3};
///
/// let camera = Camera::default().looking_at(Vec3::new(0.0, 0.0, 5.0), Vec3::ZERO);
/// let ray = camera.ray(Vec2::new(400.0, 300.0), Vec2::new(800.0, 600.0));
/// assert_eq!(ray.direction(), Vec3::NEG_Z);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Camera {
    eye: Vec3,
    target: Vec3,
    lens: Lens,
    depth_range: Option<(f32, f32)>,
    /// The centre and the radius of what it was fitted to.
    subject: Option<(Vec3, f32)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Lens {
    Perspective { half_angle: f32 },
    Orthographic { half_extent: f32 },
}

/// A 45 degree view of the origin, from 4 units away in front and a little above.
impl Default for Camera {
    fn default() -> Self {
        Self::perspective(FRAC_PI_4)
    }
}

impl Camera {
    /// A camera that sees this angle across the shorter side of the viewport.
    pub fn perspective(field_of_view_radians: f32) -> Self {
        Self::new(Lens::Perspective {
            half_angle: 0.5 * field_of_view_radians.clamp(1e-4, PI - 1e-2),
        })
    }

    /// A camera without perspective that sees this many units across the shorter side.
    pub fn orthographic(extent: f32) -> Self {
        Self::new(Lens::Orthographic { half_extent: 0.5 * extent.max(f32::MIN_POSITIVE) })
    }

    fn new(lens: Lens) -> Self {
        Self {
            eye: Vec3::new(0.0, 1.12, 3.84),
            target: Vec3::ZERO,
            lens,
            depth_range: None,
            subject: None,
        }
    }

    /// Stands at `eye` and looks at `target`.
    pub fn looking_at(self, eye: Vec3, target: Vec3) -> Self {
        Self { eye, target, ..self }
    }

    /// Draws only what is between these distances along the line of sight. By default that is from
    /// a hundredth to a thousand times the distance to the target; without perspective, a hundred
    /// times that distance or the extent, ahead and behind.
    pub fn with_depth_range(self, near: f32, far: f32) -> Self {
        Self { depth_range: Some((near, far)), ..self }
    }

    /// Looks at the middle of `bounds`, in the same direction as before, from where all of it is in
    /// view at any rotation. `None`, the bounds of an empty mesh, changes nothing.
    ///
    /// From then on the default depth range starts up to a quarter of the way to `bounds`, so that
    /// close layers do not fight.
    pub fn fitted(self, bounds: impl Into<Option<Bounds>>) -> Self {
        let Some(bounds) = bounds.into() else { return self };
        let radius = (0.5 * bounds.size().as_dvec3().length()) as f32;
        let radius = if radius.is_normal() { radius } else { 1.0 };
        let (lens, distance) = match self.lens {
            Lens::Perspective { half_angle } => (self.lens, radius / half_angle.sin()),
            Lens::Orthographic { .. } => (Lens::Orthographic { half_extent: radius }, 2.0 * radius),
        };
        let target = bounds.center();
        Self {
            eye: target - self.forward() * distance,
            target,
            lens,
            subject: Some((target, radius)),
            ..self
        }
    }

    /// Where the viewer is.
    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// What is in the middle of the view.
    pub fn target(&self) -> Vec3 {
        self.target
    }

    /// The projection for a viewport of this size, for [`Journal::set_projection`].
    ///
    /// [`Journal::set_projection`]: daybook_journal::Journal::set_projection
    pub fn projection(&self, viewport_size: Vec2) -> Projection {
        Projection::new(self.clip_from_view(viewport_size), self.view_from_world())
    }

    /// What lies under `position`, in logical pixels from the viewport's top left corner.
    pub fn ray(&self, position: Vec2, viewport_size: Vec2) -> Ray {
        let (right, up) = self.right_and_up();
        let offset = (2.0 * position - viewport_size) / shorter_side(viewport_size);
        let across = (right * offset.x - up * offset.y) * self.spread();
        match self.lens {
            Lens::Perspective { .. } => Ray::new(self.eye, self.forward() + across),
            Lens::Orthographic { .. } => Ray::new(self.eye + across, self.forward()),
        }
    }

    /// Where in the viewport `point` appears, unless it is behind a perspective camera.
    pub fn project(&self, point: Vec3, viewport_size: Vec2) -> Option<Vec2> {
        let clip =
            self.clip_from_view(viewport_size) * (self.view_from_world() * point.extend(1.0));
        (clip.w > 0.0).then(|| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * 0.5 * viewport_size)
    }

    fn view_from_world(&self) -> Mat4 {
        view::look_to_mat4(self.eye, self.forward(), self.right_and_up().1)
    }

    fn clip_from_view(&self, viewport_size: Vec2) -> Mat4 {
        let half = viewport_size.max(Vec2::ONE) / shorter_side(viewport_size) * self.spread();
        let distance = self.distance();
        match self.lens {
            Lens::Perspective { .. } => {
                let clear =
                    self.subject.map_or(0.0, |(center, radius)| self.eye.distance(center) - radius);
                let (near, far) = self.depth_range.unwrap_or((
                    (0.25 * clear).clamp(0.01 * distance, 0.5 * distance),
                    1000.0 * distance,
                ));
                proj::perspective(2.0 * half.y.atan(), half.x / half.y, near, far)
            }
            Lens::Orthographic { half_extent } => {
                let reach = 100.0 * distance.max(2.0 * half_extent);
                let (near, far) = self.depth_range.unwrap_or((-reach, reach));
                proj::orthographic(-half.x, half.x, -half.y, half.y, near, far)
            }
        }
    }

    /// Half the shorter side of the view; under perspective, one unit from the eye.
    fn spread(&self) -> f32 {
        match self.lens {
            Lens::Perspective { half_angle } => half_angle.tan(),
            Lens::Orthographic { half_extent } => half_extent,
        }
    }

    pub(super) fn distance(&self) -> f32 {
        Some(self.eye.distance(self.target)).filter(|distance| distance.is_normal()).unwrap_or(1.0)
    }

    pub(super) fn forward(&self) -> Vec3 {
        (self.target - self.eye).normalize_or(Vec3::NEG_Z)
    }

    /// Looking straight up or down, x is to the right.
    pub(super) fn right_and_up(&self) -> (Vec3, Vec3) {
        let forward = self.forward();
        let right = forward.cross(Vec3::Y).normalize_or(Vec3::X);
        (right, right.cross(forward))
    }

    /// From the eye to the target, after turning right by `angles.x` and down by `angles.y`.
    /// It stops short of the poles, where the picture would spin.
    pub(super) fn turned_sight(&self, angles: Vec2) -> Vec3 {
        const MAX_PITCH: f32 = FRAC_PI_2 - 0.01;
        let (forward, (right, _)) = (self.forward(), self.right_and_up());
        let yaw = right.z.atan2(right.x) + angles.x;
        let pitch = (forward.y.clamp(-1.0, 1.0).asin() - angles.y).clamp(-MAX_PITCH, MAX_PITCH);
        Vec3::new(yaw.sin() * pitch.cos(), pitch.sin(), -yaw.cos() * pitch.cos()) * self.distance()
    }

    pub(super) fn moved(self, offset: Vec3) -> Self {
        self.looking_at(self.eye + offset, self.target + offset)
    }

    /// Magnifies what is at the target by `factor`.
    pub(super) fn zoomed(self, factor: f32) -> Self {
        let lens = match self.lens {
            Lens::Orthographic { half_extent } => {
                Lens::Orthographic { half_extent: half_extent / factor }
            }
            perspective => perspective,
        };
        Self { eye: self.target - self.forward() * (self.distance() / factor), lens, ..self }
    }

    /// The length at the target that one logical pixel covers.
    pub(super) fn units_per_pixel(&self, viewport_size: Vec2) -> f32 {
        let depth =
            if matches!(self.lens, Lens::Perspective { .. }) { self.distance() } else { 1.0 };
        2.0 * self.spread() * depth / shorter_side(viewport_size)
    }
}

fn shorter_side(viewport_size: Vec2) -> f32 {
    viewport_size.min_element().max(1.0)
}
