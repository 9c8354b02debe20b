//! What is held right now, folded from the events, so that scripts and windows agree.

use std::collections::BTreeSet;

use glam::Vec2;

use crate::{Button, Event, Key, TouchPhase};

/// The modifier keys that are down, on either side of the keyboard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Modifiers {
    /// Shift.
    pub shift: bool,
    /// Control.
    pub control: bool,
    /// Alt, or Option.
    pub alt: bool,
    /// The Windows, Command or Super key.
    pub logo: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Input {
    pub(crate) keys: BTreeSet<Key>,
    /// Those that went down since the last frame, even if they are up again.
    pub(crate) pressed: BTreeSet<Key>,
    /// What a window system says, which knows of latched modifiers. A script has only its keys.
    pub(crate) system_modifiers: Option<Modifiers>,
    pub(crate) buttons: BTreeSet<Button>,
    pub(crate) touches: BTreeSet<u64>,
    pub(crate) pointer: Vec2,
    pub(crate) pointer_inside: bool,
}

impl Input {
    pub(crate) fn apply(&mut self, event: &Event) {
        match *event {
            Event::KeyDown { key, repeat, .. } => {
                self.keys.insert(key);
                if !repeat {
                    self.pressed.insert(key);
                }
            }
            Event::KeyUp { key } => _ = self.keys.remove(&key),
            Event::PointerMoved { position } | Event::Wheel { position, .. } => {
                self.point(position);
            }
            Event::PointerDown { button, position } => {
                self.buttons.insert(button);
                self.point(position);
            }
            Event::PointerUp { button, position } => {
                self.buttons.remove(&button);
                self.pointer = position;
            }
            Event::PointerLeft => self.pointer_inside = false,
            Event::Touch { id, phase: TouchPhase::Started | TouchPhase::Moved, .. } => {
                self.touches.insert(id);
            }
            Event::Touch { id, .. } => _ = self.touches.remove(&id),
            _ => {}
        }
    }

    fn point(&mut self, position: Vec2) {
        (self.pointer, self.pointer_inside) = (position, true);
    }

    /// The events that let go of every key and button.
    pub(crate) fn releases(&self) -> Vec<Event> {
        let position = self.pointer;
        let keys = self.keys.iter().map(|&key| Event::KeyUp { key });
        keys.chain(self.buttons.iter().map(|&button| Event::PointerUp { button, position }))
            .collect()
    }

    pub(crate) fn modifiers(&self) -> Modifiers {
        let either = |left, right| self.keys.contains(&left) || self.keys.contains(&right);
        self.system_modifiers.unwrap_or(Modifiers {
            shift: either(Key::ShiftLeft, Key::ShiftRight),
            control: either(Key::ControlLeft, Key::ControlRight),
            alt: either(Key::AltLeft, Key::AltRight),
            logo: either(Key::SuperLeft, Key::SuperRight),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_latched_modifier_counts_though_no_key_is_held_and_a_stuck_key_does_not() {
        let latched = Modifiers { control: true, ..Modifiers::default() };
        let input = Input {
            keys: [Key::AltLeft].into(),
            system_modifiers: Some(latched),
            ..Input::default()
        };
        assert_eq!(input.modifiers(), latched);
    }
}
