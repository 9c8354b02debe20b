//! Mice, wheels and fingers all come down to dragging and zooming, which is all a camera needs.

use glam::Vec2;

use crate::{Button, Env, Event, TouchPhase};

/// How much one notch of the wheel magnifies.
const ZOOM_PER_NOTCH: f32 = 1.15;

/// What one event adds to a gesture, in logical pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    /// By the left button or one finger.
    pub(super) drag: Vec2,
    /// By another button or two fingers.
    pub(super) pan: Vec2,
    pub(super) zoom: f32,
    /// Where the pointer, or the middle of the fingers, is afterwards.
    pub(super) center: Vec2,
}

impl Motion {
    fn still(center: Vec2) -> Self {
        Self { drag: Vec2::ZERO, pan: Vec2::ZERO, zoom: 1.0, center }
    }
}

/// The drags that began with an event that reached this camera.
#[derive(Clone, Debug, Default)]
pub(super) struct Gestures {
    held: Option<(Button, Vec2)>,
    fingers: Vec<(u64, Vec2)>,
}

impl Gestures {
    /// What `event` does, if it is part of a gesture.
    pub(super) fn follow(&mut self, env: &Env, event: &Event) -> Option<Motion> {
        // Another node may have consumed the release.
        self.held.take_if(|&mut (button, _)| !env.is_button_down(button));
        self.fingers.retain(|(id, _)| env.input.touches.contains(id));
        let motion = match *event {
            Event::PointerDown { button, position } => {
                self.held = Some((button, position));
                Motion::still(position)
            }
            Event::PointerMoved { position } => {
                let (button, last) = self.held.as_mut()?;
                let delta = position - std::mem::replace(last, position);
                match button {
                    Button::Left => Motion { drag: delta, ..Motion::still(position) },
                    _ => Motion { pan: delta, ..Motion::still(position) },
                }
            }
            Event::Wheel { delta, position } => {
                let zoom = ZOOM_PER_NOTCH.powf(delta.y / Event::WHEEL_NOTCH);
                Motion { zoom, ..Motion::still(position) }
            }
            Event::Pinch { factor, position } if factor > 0.0 => {
                Motion { zoom: factor, ..Motion::still(position) }
            }
            Event::Touch { id, phase: TouchPhase::Started, position } => {
                self.fingers.retain(|&(other, _)| other != id);
                self.fingers.push((id, position));
                Motion::still(position)
            }
            Event::Touch { id, phase: TouchPhase::Moved, position } => {
                self.move_finger(id, position)?
            }
            _ => return None,
        };
        (motion.drag + motion.pan + motion.center + motion.zoom).is_finite().then_some(motion)
    }

    fn move_finger(&mut self, id: u64, position: Vec2) -> Option<Motion> {
        let (_, last) = self.fingers.iter_mut().find(|(finger, _)| *finger == id)?;
        let last = std::mem::replace(last, position);
        let delta = position - last;
        Some(match self.fingers.iter().find(|(finger, _)| *finger != id) {
            None => Motion { drag: delta, ..Motion::still(position) },
            Some(&(_, other)) => Motion {
                pan: delta * 0.5,
                zoom: position.distance(other).max(1.0) / last.distance(other).max(1.0),
                ..Motion::still(position.midpoint(other))
            },
        })
    }
}

/// The part of `factor` that keeps `total` within a range where `f32` still draws well, and the
/// way back stays open.
pub(super) fn limit_zoom(total: &mut f32, factor: f32) -> f32 {
    let before = std::mem::replace(total, (*total * factor).clamp(1e-3, 1e3));
    *total / before
}
