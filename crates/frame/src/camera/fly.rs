//! First person without gravity: keys move the eye, and the pointer turns the head.

use std::time::Duration;

use glam::{Vec2, Vec3};

use super::gesture::{Gestures, limit_zoom};
use super::{Camera, CameraControl};
use crate::{Env, Event, Key, Response};

const RADIANS_PER_PIXEL: f32 = 0.004;
const SPRINT: f32 = 4.0;

/// Each key's direction as right, up and forward.
const KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::Z),
    (Key::S, Vec3::NEG_Z),
    (Key::D, Vec3::X),
    (Key::A, Vec3::NEG_X),
    (Key::E, Vec3::Y),
    (Key::Q, Vec3::NEG_Y),
];

/// A camera that flies. W, A, S and D move it, E and Q raise and lower it, Shift hurries, and the
/// wheel changes the speed. Dragging turns it, as does any motion while the pointer is
/// [grabbed](Env::set_pointer_grabbed).
#[derive(Clone, Debug)]
#[must_use]
pub struct FlyCamera {
    camera: Camera,
    units_per_second: f32,
    throttle: f32,
    /// The keys whose presses came this far, so that typing in a field flies nowhere.
    held: [bool; KEYS.len()],
    gestures: Gestures,
}

impl FlyCamera {
    /// Starts from `camera`, at a speed that reaches its target in a second.
    pub fn new(camera: Camera) -> Self {
        Self {
            camera,
            units_per_second: camera.distance(),
            throttle: 1.0,
            held: [false; KEYS.len()],
            gestures: Gestures::default(),
        }
    }

    /// Sets the speed.
    pub fn with_speed(self, units_per_second: f32) -> Self {
        Self { units_per_second, ..self }
    }

    fn look(&mut self, pixels: Vec2) {
        if pixels != Vec2::ZERO && pixels.is_finite() {
            let (eye, sight) =
                (self.camera.eye(), self.camera.turned_sight(pixels * RADIANS_PER_PIXEL));
            self.camera = self.camera.looking_at(eye, eye + sight);
        }
    }
}

/// Starts from the default [`Camera`].
impl Default for FlyCamera {
    fn default() -> Self {
        Self::new(Camera::default())
    }
}

impl CameraControl for FlyCamera {
    fn camera(&mut self, env: &mut Env) -> Camera {
        let mut heading = Vec3::ZERO;
        for (held, (key, direction)) in self.held.iter_mut().zip(KEYS) {
            *held &= env.is_key_down(key);
            if *held {
                heading += direction;
            }
        }
        if heading != Vec3::ZERO {
            let (right, _) = self.camera.right_and_up();
            let way = right * heading.x + Vec3::Y * heading.y + self.camera.forward() * heading.z;
            let sprint = if env.modifiers().shift { SPRINT } else { 1.0 };
            let length = self.units_per_second * self.throttle * sprint * env.delta().as_secs_f32();
            self.camera = self.camera.moved(way.normalize_or_zero() * length);
            env.redraw_in(Duration::ZERO);
        }
        self.camera
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        match *event {
            Event::KeyDown { key, .. } => {
                let Some(slot) = KEYS.iter().position(|&(known, _)| known == key) else {
                    return Response::Ignored;
                };
                self.held[slot] = true;
            }
            Event::RawMotion { delta } if env.is_pointer_grabbed() => self.look(delta),
            _ => {
                let Some(motion) = self.gestures.follow(env, event) else {
                    return Response::Ignored;
                };
                limit_zoom(&mut self.throttle, motion.zoom);
                if !env.is_pointer_grabbed() {
                    self.look(motion.drag + motion.pan);
                }
            }
        }
        Response::Consumed
    }
}
