//! A half-line, and where it meets the two shapes that picking starts with.

use glam::Vec3;

use crate::Bounds;

/// The points that lie under one point of the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    origin: Vec3,
    direction: Vec3,
}

impl Ray {
    /// A ray from `origin`. A zero `direction` counts as negative z.
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        Self { origin, direction: direction.normalize_or(Vec3::NEG_Z) }
    }

    /// Where it starts.
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// Its direction, of length 1.
    pub fn direction(&self) -> Vec3 {
        self.direction
    }

    /// The point at `distance` along it.
    pub fn at(&self, distance: f32) -> Vec3 {
        self.origin + self.direction * distance
    }

    /// The distance at which it meets the plane through `point`, from either side.
    pub fn distance_to_plane(&self, point: Vec3, normal: Vec3) -> Option<f32> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance >= 0.0 && distance.is_finite()).then_some(distance)
    }

    /// The distance at which it enters `bounds`: zero, if it starts inside.
    pub fn distance_to_bounds(&self, bounds: Bounds) -> Option<f32> {
        let (mut enter, mut leave) = (0.0, f32::INFINITY);
        for axis in 0..3 {
            let [low, high] = [bounds.min, bounds.max].map(|side| side[axis] - self.origin[axis]);
            let pace = self.direction[axis];
            if pace != 0.0 {
                enter = (low / pace).min(high / pace).max(enter);
                leave = (low / pace).max(high / pace).min(leave);
            } else if low > 0.0 || high < 0.0 {
                return None;
            }
        }
        (enter <= leave && self.origin.is_finite()).then_some(enter)
    }
}
