//! From Daybook's events to egui's.

use daybook_frame::{Button, Env, Event, Key, TouchPhase};
use egui::{ImeEvent, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2};
use glam::Vec2;

/// The clipboard is read when egui gets this, since a cut before it may not have happened yet.
pub(crate) const PASTE: egui::Event = egui::Event::Paste(String::new());

/// What has happened since egui last ran.
#[derive(Debug, Default)]
pub(crate) struct Input {
    pub(crate) events: Vec<egui::Event>,
    pub(crate) is_unfocused: bool,
    modifiers: Modifiers,
    /// The finger that stands for the pointer.
    finger: Option<u64>,
}

impl Input {
    /// The events up to the second thing that the user did. egui takes a frame's events as
    /// simultaneous, so in a slow frame the text after a Tab, or the drag after a press, would go
    /// to the wrong widget.
    pub(crate) fn take_step(&mut self, env: &mut Env, is_typing: bool) -> Vec<egui::Event> {
        use egui::Event::{Copy, Cut, Key, Paste, PointerButton, PointerMoved, Text};
        let events = &self.events;
        let is_press = |index: &usize| match events[*index] {
            Key { key, pressed, repeat, .. } => {
                let is_letter = is_typing && matches!(events.get(index + 1), Some(Text(_)));
                pressed && !repeat && !is_letter && !is_modifier(key)
            }
            PointerButton { pressed, .. } => pressed,
            Copy | Cut | Paste(_) => true,
            _ => false,
        };
        let end = (0..events.len()).find(is_press).and_then(|first| {
            if events[..first].iter().any(|event| matches!(event, Text(_))) {
                return Some(first);
            }
            let is_click = matches!(events[first], PointerButton { .. });
            (first + 1..events.len()).find(|index| match events[*index] {
                // The first is the key's own letter.
                Text(_) => is_click || *index > first + 1,
                PointerMoved(_) => is_click,
                _ => is_press(index),
            })
        });
        let step = self.events.drain(..end.unwrap_or(self.events.len()));
        step.filter_map(|event| fill_paste(env, event)).collect()
    }

    pub(crate) fn follow_modifiers(&mut self, env: &Env) {
        let (held, is_mac) = (env.modifiers(), cfg!(target_vendor = "apple"));
        // A browser may be on any system, so there both keys give commands.
        let command = if is_mac {
            held.logo
        } else {
            held.control || (held.logo && cfg!(target_family = "wasm"))
        };
        let now = Modifiers {
            alt: held.alt,
            ctrl: held.control,
            shift: held.shift,
            mac_cmd: is_mac && held.logo,
            command,
        };
        if now != self.modifiers {
            self.modifiers = now;
            self.events.push(egui::Event::ModifiersChanged(now));
        }
    }

    /// `zoom` is the logical pixels in one of egui's points.
    pub(crate) fn add(&mut self, env: &Env, event: &Event, zoom: f32) {
        self.follow_modifiers(env);
        let (modifiers, point) = (self.modifiers, |at: Vec2| Pos2::new(at.x, at.y) / zoom);
        let press = |button, at, pressed| {
            Some(egui::Event::PointerButton {
                pos: point(at),
                button: pointer_button(button)?,
                pressed,
                modifiers,
            })
        };
        let translated = match *event {
            Event::KeyDown { key, character, repeat } => self.key_down(key, character, repeat),
            Event::KeyUp { key } => named(key).map(|key| egui::Event::Key {
                key,
                physical_key: Some(key),
                pressed: false,
                repeat: false,
                modifiers,
            }),
            Event::Text(ref text) => Some(egui::Event::Text(text.clone())),
            Event::Composition { ref text, ref caret } => {
                let characters =
                    |bytes| text.char_indices().take_while(|&(at, _)| at < bytes).count();
                let active_range_chars =
                    caret.as_ref().map(|caret| characters(caret.start)..characters(caret.end));
                Some(egui::Event::Ime(ImeEvent::Preedit { text: text.clone(), active_range_chars }))
            }
            Event::PointerMoved { position } => Some(egui::Event::PointerMoved(point(position))),
            Event::PointerDown { button, position } => press(button, position, true),
            Event::PointerUp { button, position } => press(button, position, false),
            Event::PointerLeft => Some(egui::Event::PointerGone),
            Event::Wheel { delta, .. } => {
                // egui spreads the jump of a notch over a few frames.
                let (unit, delta, source) = match (delta / Event::WHEEL_NOTCH).fract() == Vec2::ZERO
                {
                    true => (
                        MouseWheelUnit::Line,
                        egui::vec2(delta.x, delta.y) / Event::WHEEL_NOTCH,
                        MouseWheelSource::Wheel,
                    ),
                    false => {
                        (MouseWheelUnit::Point, point(delta).to_vec2(), MouseWheelSource::Unknown)
                    }
                };
                Some(egui::Event::MouseWheel {
                    unit,
                    delta,
                    phase: egui::TouchPhase::Move,
                    source,
                    modifiers,
                })
            }
            Event::Pinch { factor, .. } => Some(egui::Event::Zoom(factor)),
            Event::Touch { id, phase, position } => return self.touch(id, phase, point(position)),
            Event::Focused(is_focused) => {
                self.is_unfocused = !is_focused;
                Some(egui::Event::WindowFocused(is_focused))
            }
            _ => None,
        };
        self.events.extend(translated);
    }

    fn key_down(
        &mut self,
        place: Key,
        character: Option<char>,
        repeat: bool,
    ) -> Option<egui::Event> {
        let (modifiers, physical_key) = (self.modifiers, named(place));
        let key = character
            .and_then(|it| egui::Key::from_name(it.encode_utf8(&mut [0; 4])))
            .or(physical_key)?;
        let event = |pressed| egui::Event::Key {
            key,
            physical_key,
            pressed,
            repeat: repeat && pressed,
            modifiers,
        };
        match key {
            egui::Key::C if modifiers.command => Some(egui::Event::Copy),
            egui::Key::X if modifiers.command => Some(egui::Event::Cut),
            egui::Key::V if modifiers.command => Some(PASTE),
            // A release names only the place, so on another layout egui would hold this key for
            // ever.
            _ if Some(key) != physical_key => {
                self.events.push(event(true));
                Some(event(false))
            }
            _ => Some(event(true)),
        }
    }

    fn touch(&mut self, id: u64, phase: TouchPhase, pos: Pos2) {
        let phase = match phase {
            TouchPhase::Started => egui::TouchPhase::Start,
            TouchPhase::Moved => egui::TouchPhase::Move,
            TouchPhase::Ended => egui::TouchPhase::End,
            _ => egui::TouchPhase::Cancel,
        };
        self.events.push(egui::Event::Touch {
            device_id: egui::TouchDeviceId(0),
            id: id.into(),
            phase,
            pos,
            force: None,
        });
        self.finger = self.finger.or((phase == egui::TouchPhase::Start).then_some(id));
        if self.finger != Some(id) {
            return;
        }
        let button = |pressed| egui::Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: self.modifiers,
        };
        match phase {
            egui::TouchPhase::Start => {
                self.events.extend([egui::Event::PointerMoved(pos), button(true)]);
            }
            egui::TouchPhase::Move => self.events.push(egui::Event::PointerMoved(pos)),
            egui::TouchPhase::End | egui::TouchPhase::Cancel => {
                self.events.extend((phase == egui::TouchPhase::End).then(|| button(false)));
                self.events.push(egui::Event::PointerGone);
                self.finger = None;
            }
        }
    }
}

/// Gives a paste its text, or drops it if there is none.
fn fill_paste(env: &mut Env, event: egui::Event) -> Option<egui::Event> {
    if event != PASTE {
        return Some(event);
    }
    let text = env.clipboard_text().inspect_err(|error| log::warn!("{error}")).ok()??;
    Some(egui::Event::Paste(text.replace("\r\n", "\n")))
}

fn is_modifier(key: egui::Key) -> bool {
    use egui::Key::{AltLeft, AltRight, ControlLeft, ControlRight};
    use egui::Key::{ShiftLeft, ShiftRight, SuperLeft, SuperRight};
    matches!(
        key,
        ShiftLeft
            | ControlLeft
            | AltLeft
            | SuperLeft
            | ShiftRight
            | ControlRight
            | AltRight
            | SuperRight
    )
}

/// Both crates name their keys as browsers do.
fn named(key: Key) -> Option<egui::Key> {
    egui::Key::from_name(&key.to_string())
}

fn pointer_button(button: Button) -> Option<PointerButton> {
    Some(match button {
        Button::Left => PointerButton::Primary,
        Button::Right => PointerButton::Secondary,
        Button::Middle => PointerButton::Middle,
        Button::Back => PointerButton::Extra1,
        Button::Forward => PointerButton::Extra2,
        _ => return None,
    })
}
