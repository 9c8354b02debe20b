//! From winit's events to ours.

use std::collections::HashMap;

use glam::{UVec2, Vec2};
use winit::dpi::PhysicalPosition;
use winit::event::{ElementState, Ime, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, KeyLocation, ModifiersState, NamedKey, PhysicalKey};

use crate::{Button, Env, Event, Key, Modifiers, TouchPhase};

#[derive(Default)]
pub(super) struct Translator {
    /// What each held key counted as when it went down, which a modifier may have changed since.
    held: HashMap<PhysicalKey, Key>,
}

impl Translator {
    /// The events that `event` amounts to: a key press can also type.
    pub(super) fn translate(&mut self, env: &Env, event: WindowEvent) -> [Option<Event>; 2] {
        match event {
            // winit makes up presses for the keys held when the focus arrives. Only modifiers
            // should count: the Tab of an Alt+Tab was not meant for this window.
            WindowEvent::KeyboardInput { event, is_synthetic, .. } if event.state.is_pressed() => {
                let key = key(&event);
                if is_synthetic && !is_modifier(key) {
                    return [None, None];
                }
                let key = *self.held.entry(event.physical_key).or_insert(key);
                let is_shortcut = is_shortcut(env.modifiers(), std::env::consts::OS);
                let character = event.logical_key.to_text().and_then(only_character);
                let character = character.map(|c| if is_shortcut { latin(c, key) } else { c });
                if cfg!(target_os = "macos") && env.modifiers().logo && character == Some('q') {
                    return [Some(Event::CloseRequested), None];
                }
                let text = event.text.filter(|_| !is_shortcut).and_then(|text| typed(&text));
                [Some(Event::KeyDown { key, character, repeat: event.repeat }), text]
            }
            WindowEvent::KeyboardInput { event, .. } => {
                [self.held.remove(&event.physical_key).map(|key| Event::KeyUp { key }), None]
            }
            event => {
                if event == WindowEvent::Focused(false) {
                    // The driver releases them.
                    self.held.clear();
                }
                [stateless(env, event), None]
            }
        }
    }
}

pub(super) fn modifiers(state: ModifiersState) -> Modifiers {
    Modifiers {
        shift: state.shift_key(),
        control: state.control_key(),
        alt: state.alt_key(),
        logo: state.super_key(),
    }
}

/// Whether a key that is pressed with these modifiers gives a command, and types nothing.
fn is_shortcut(Modifiers { control, alt, logo, .. }: Modifiers, system: &str) -> bool {
    match system {
        // Option types accents and symbols.
        "macos" | "ios" => logo || control,
        // Control with Alt is how Windows spells AltGr.
        // A browser does not say which system it is on.
        "" => logo || (control && !alt),
        "windows" => logo || control != alt,
        _ => logo || control || alt,
    }
}

/// Shortcuts are named in Latin letters, so on a layout of another script they go by the place.
fn latin(character: char, key: Key) -> char {
    /// Greek is the first block of Unicode that holds another script.
    const FIRST_OF_OTHER_SCRIPTS: char = '\u{370}';
    match key.us_character() {
        Some(by_place) if character >= FIRST_OF_OTHER_SCRIPTS => by_place,
        _ => character,
    }
}

fn stateless(env: &Env, event: WindowEvent) -> Option<Event> {
    let logical =
        |at: PhysicalPosition<f64>| Vec2::new(at.x as f32, at.y as f32) / env.scale_factor;
    let position = env.input.pointer;
    Some(match event {
        WindowEvent::Resized(size) => {
            Event::Resized { size_px: UVec2::new(size.width, size.height) }
        }
        WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
            Event::ScaleChanged(scale_factor as f32)
        }
        WindowEvent::CloseRequested => Event::CloseRequested,
        WindowEvent::DroppedFile(path) => Event::FileDropped(path),
        WindowEvent::Focused(focused) => Event::Focused(focused),
        WindowEvent::Ime(Ime::Commit(text)) => typed(&text)?,
        WindowEvent::Ime(Ime::Preedit(text, caret)) => {
            Event::Composition { text, caret: caret.map(|(a, b)| a.min(b)..a.max(b)) }
        }
        WindowEvent::Ime(Ime::Disabled) => Event::Composition { text: String::new(), caret: None },
        WindowEvent::CursorMoved { position, .. } => {
            Event::PointerMoved { position: logical(position) }
        }
        WindowEvent::CursorLeft { .. } => Event::PointerLeft,
        WindowEvent::MouseInput { state, button: which, .. } => match state {
            ElementState::Pressed => Event::PointerDown { button: button(which), position },
            ElementState::Released => Event::PointerUp { button: button(which), position },
        },
        WindowEvent::MouseWheel { delta, .. } => {
            let delta = match delta {
                MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y) * Event::WHEEL_NOTCH,
                MouseScrollDelta::PixelDelta(pixels) => logical(pixels),
            };
            Event::Wheel { delta, position }
        }
        WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
            Event::Pinch { factor: delta.exp() as f32, position }
        }
        WindowEvent::Touch(touch) => {
            let phase = match touch.phase {
                winit::event::TouchPhase::Started => TouchPhase::Started,
                winit::event::TouchPhase::Moved => TouchPhase::Moved,
                winit::event::TouchPhase::Ended => TouchPhase::Ended,
                winit::event::TouchPhase::Cancelled => TouchPhase::Cancelled,
            };
            Event::Touch { id: touch.id, phase, position: logical(touch.location) }
        }
        _ => return None,
    })
}

/// The key's place, unless the layout or Num Lock has made it a key that does not type.
fn key(event: &KeyEvent) -> Key {
    let sided = |left, right| if event.location == KeyLocation::Right { right } else { left };
    match (&event.logical_key, event.physical_key) {
        (keyboard::Key::Named(NamedKey::Shift), _) => sided(Key::ShiftLeft, Key::ShiftRight),
        (keyboard::Key::Named(NamedKey::Control), _) => sided(Key::ControlLeft, Key::ControlRight),
        (keyboard::Key::Named(NamedKey::Alt), _) => sided(Key::AltLeft, Key::AltRight),
        (keyboard::Key::Named(NamedKey::Super), _) => sided(Key::SuperLeft, Key::SuperRight),
        (keyboard::Key::Named(named), _) if let Some(key) = editing_key(*named) => key,
        (_, PhysicalKey::Code(code)) => Key::from_code(code),
        (_, PhysicalKey::Unidentified(_)) => Key::Unknown,
    }
}

fn editing_key(named: NamedKey) -> Option<Key> {
    Some(match named {
        NamedKey::Escape => Key::Escape,
        NamedKey::Enter => Key::Enter,
        NamedKey::Backspace => Key::Backspace,
        NamedKey::Delete => Key::Delete,
        NamedKey::Insert => Key::Insert,
        NamedKey::Home => Key::Home,
        NamedKey::End => Key::End,
        NamedKey::PageUp => Key::PageUp,
        NamedKey::PageDown => Key::PageDown,
        NamedKey::ArrowLeft => Key::Left,
        NamedKey::ArrowRight => Key::Right,
        NamedKey::ArrowUp => Key::Up,
        NamedKey::ArrowDown => Key::Down,
        _ => return None,
    })
}

fn is_modifier(key: Key) -> bool {
    use Key::{
        AltLeft, AltRight, ControlLeft, ControlRight, ShiftLeft, ShiftRight, SuperLeft, SuperRight,
    };
    [ShiftLeft, ShiftRight, ControlLeft, ControlRight, AltLeft, AltRight, SuperLeft, SuperRight]
        .contains(&key)
}

fn only_character(text: &str) -> Option<char> {
    text.parse::<char>().ok().filter(|character| !character.is_control())?.to_lowercase().next()
}

fn typed(text: &str) -> Option<Event> {
    let text = text.replace(char::is_control, "");
    (!text.is_empty()).then_some(Event::Text(text))
}

fn button(button: MouseButton) -> Button {
    match button {
        MouseButton::Left => Button::Left,
        MouseButton::Right => Button::Right,
        MouseButton::Middle => Button::Middle,
        MouseButton::Back => Button::Back,
        MouseButton::Forward => Button::Forward,
        MouseButton::Other(number) => Button::Other(number),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn alt_types_only_where_the_system_uses_it_for_that() {
        let alt = modifiers(ModifiersState::ALT);
        let both = modifiers(ModifiersState::ALT | ModifiersState::CONTROL);
        let systems = ["linux", "windows", "macos"];
        assert_eq!(systems.map(|system| is_shortcut(alt, system)), [true, true, false]);
        assert_eq!(systems.map(|system| is_shortcut(both, system)), [true, false, true]);
    }

    #[test]
    fn a_shortcut_keeps_its_latin_layout_and_otherwise_goes_by_the_place() {
        assert_eq!(latin('я', Key::Z), 'z');
        assert_eq!(latin('х', Key::BracketLeft), '[');
        assert_eq!(latin('y', Key::Z), 'y');
        assert_eq!(latin('ö', Key::Semicolon), 'ö');
    }
}
