//! A turntable: the camera circles its target and stays upright.

use std::time::Duration;

use glam::Vec2;

use super::gesture::{Gestures, limit_zoom};
use super::{Camera, CameraControl};
use crate::{Env, Event, Response};

const RADIANS_PER_PIXEL: f32 = 0.008;

/// A camera that circles its target. The left button or one finger turns it; another button, Shift
/// or two fingers pan; the wheel or a pinch zooms, by up to 1,000 times either way.
#[derive(Clone, Debug)]
#[must_use]
pub struct OrbitCamera {
    camera: Camera,
    spin_radians_per_second: f32,
    zoom: f32,
    gestures: Gestures,
}

impl OrbitCamera {
    /// Starts from `camera`.
    pub fn new(camera: Camera) -> Self {
        Self { camera, spin_radians_per_second: 0.0, zoom: 1.0, gestures: Gestures::default() }
    }

    /// Circles by itself until the user takes over.
    pub fn with_spin(self, radians_per_second: f32) -> Self {
        Self { spin_radians_per_second: radians_per_second, ..self }
    }

    fn turn(&mut self, angles: Vec2) {
        if angles != Vec2::ZERO {
            let target = self.camera.target();
            self.camera = self.camera.looking_at(target - self.camera.turned_sight(angles), target);
        }
    }
}

/// Starts from the default [`Camera`].
impl Default for OrbitCamera {
    fn default() -> Self {
        Self::new(Camera::default())
    }
}

impl CameraControl for OrbitCamera {
    fn camera(&mut self, env: &mut Env) -> Camera {
        if self.spin_radians_per_second != 0.0 {
            self.turn(Vec2::X * self.spin_radians_per_second * env.delta().as_secs_f32());
            env.redraw_in(Duration::ZERO);
        }
        self.camera
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let Some(mut motion) = self.gestures.follow(env, event) else { return Response::Ignored };
        if env.modifiers().shift {
            motion.pan += std::mem::take(&mut motion.drag);
        }
        if motion.drag != Vec2::ZERO {
            self.spin_radians_per_second = 0.0;
        }
        self.turn(motion.drag * RADIANS_PER_PIXEL);
        let (right, up) = self.camera.right_and_up();
        let pan = motion.pan * self.camera.units_per_pixel(env.size());
        let zoom = limit_zoom(&mut self.zoom, motion.zoom);
        self.camera = self.camera.moved(up * pan.y - right * pan.x).zoomed(zoom);
        Response::Consumed
    }
}
