//! Keys by where they are, so that WASD is the same shape on every layout.

use crate::error::parse_by_name;

macro_rules! keys {
    ($($key:ident $(= $code:ident)?)*) => {
        /// A key, named for what is at its place on a US keyboard. Keys that the user has turned
        /// into modifiers, Escape or cursor keys count as those.
        ///
        /// For typing use [`Event::Text`](crate::Event::Text), and for shortcuts the `character`
        /// of [`Event::KeyDown`](crate::Event::KeyDown). It parses from its name, in any case.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Key {
            $(#[doc = concat!("The ", stringify!($key), " key.")] $key,)*
            /// Any other key.
            Unknown,
        }

        impl Key {
            /// Every key with a name.
            pub const ALL: &[Self] = &[$(Self::$key),*];

            fn name(self) -> &'static str {
                match self {
                    $(Self::$key => stringify!($key),)*
                    Self::Unknown => "Unknown",
                }
            }

            #[cfg(feature = "window")]
            pub(crate) fn from_code(code: winit::keyboard::KeyCode) -> Self {
                match code {
                    $(keys!(@code $($code)? $key) => Self::$key,)*
                    _ => Self::Unknown,
                }
            }
        }
    };
    (@code $code:ident $($key:ident)?) => { winit::keyboard::KeyCode::$code };
}

keys! {
    A = KeyA  B = KeyB  C = KeyC  D = KeyD  E = KeyE  F = KeyF  G = KeyG  H = KeyH  I = KeyI
    J = KeyJ  K = KeyK  L = KeyL  M = KeyM  N = KeyN  O = KeyO  P = KeyP  Q = KeyQ  R = KeyR
    S = KeyS  T = KeyT  U = KeyU  V = KeyV  W = KeyW  X = KeyX  Y = KeyY  Z = KeyZ
    Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
    Left = ArrowLeft  Right = ArrowRight  Up = ArrowUp  Down = ArrowDown
    Home End PageUp PageDown Insert Delete Backspace Enter Tab Space Escape
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
    CapsLock NumLock ScrollLock PrintScreen Pause ContextMenu
    Backquote Minus Equal BracketLeft BracketRight Backslash IntlBackslash
    Semicolon Quote Comma Period Slash
    Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
    NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal
}

impl Key {
    /// What the key types on a US keyboard, if that is a letter or punctuation.
    #[cfg(feature = "window")]
    pub(crate) fn us_character(self) -> Option<char> {
        Some(match self {
            Self::Backquote => '`',
            Self::Minus => '-',
            Self::Equal => '=',
            Self::BracketLeft => '[',
            Self::BracketRight => ']',
            Self::Backslash => '\\',
            Self::Semicolon => ';',
            Self::Quote => '\'',
            Self::Comma => ',',
            Self::Period => '.',
            Self::Slash => '/',
            _ => self.name().trim_start_matches("Digit").parse::<char>().ok()?.to_ascii_lowercase(),
        })
    }
}

parse_by_name!(Key, "key");
