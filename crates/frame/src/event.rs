//! What happens to a window, as plain values that a test can write down.

use std::ops::Range;
use std::path::PathBuf;

use daybook_base::Image;
use glam::{UVec2, Vec2};

use crate::Key;

/// Something that happened. Positions are logical pixels from the window's top left corner.
///
/// Input goes to the nodes that are shown, the topmost first, until one consumes it.
/// A [broadcast](Event::is_broadcast) reaches every node.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "MainLoopEvent")]
pub enum Event {
    /// A key went down, or is repeating.
    KeyDown {
        /// Where it is.
        key: Key,
        /// What it stands for on the user's layout, in lower case: for shortcuts such as Ctrl+Z.
        /// In a shortcut, a letter of another script is the Latin one at its place.
        character: Option<char>,
        /// Whether it was already down.
        repeat: bool,
    },
    /// A key came up, or the window lost the focus while it was down.
    KeyUp {
        /// Where it is.
        key: Key,
    },
    /// Text was typed, or an input method finished composing it. It has no control characters.
    Text(String),
    /// An input method's unfinished text changed. Show it at the caret; empty text ends it.
    Composition {
        /// The text so far.
        text: String,
        /// The bytes of `text` that the input method's own caret spans.
        caret: Option<Range<usize>>,
    },
    /// The pointer moved.
    PointerMoved {
        /// Where it is now.
        position: Vec2,
    },
    /// A button went down.
    PointerDown {
        /// Which.
        button: Button,
        /// Where the pointer is.
        position: Vec2,
    },
    /// A button came up, or the window lost the focus while it was down.
    PointerUp {
        /// Which.
        button: Button,
        /// Where the pointer is.
        position: Vec2,
    },
    /// The pointer left the window.
    PointerLeft,
    /// The mouse moved while the window had the focus, whether or not the pointer could follow.
    RawMotion {
        /// How far, in the device's own units.
        delta: Vec2,
    },
    /// The wheel or touchpad scrolled.
    Wheel {
        /// How far the content should move, in logical pixels. A notch is [`Event::WHEEL_NOTCH`].
        delta: Vec2,
        /// Where the pointer is.
        position: Vec2,
    },
    /// Two fingers on a touchpad moved apart or together.
    Pinch {
        /// How much larger the content should become.
        factor: f32,
        /// Where the pointer is.
        position: Vec2,
    },
    /// A finger touched the screen, moved or left it.
    Touch {
        /// The same for one finger from start to end.
        id: u64,
        /// What it did.
        phase: TouchPhase,
        /// Where it is.
        position: Vec2,
    },
    /// A file was dropped on the window.
    FileDropped(PathBuf),
    /// The user asked to close the window, which happens unless a node consumes this.
    CloseRequested,
    /// A frame could not be drawn in full, for this reason. The runner returns the error unless a
    /// node consumes this.
    DrawFailed(String),
    /// Broadcast: the window has another size. No frames are drawn while it is empty.
    Resized {
        /// The size in physical pixels.
        size_px: UVec2,
    },
    /// Broadcast: a logical pixel now covers this many physical ones.
    ScaleChanged(f32),
    /// Broadcast: the window gained or lost the keyboard focus.
    Focused(bool),
    /// Broadcast: [`Env::waker`](crate::Env::waker) was woken, once or more, since the last of
    /// these.
    Wake,
    /// Broadcast: the picture that [`Env::request_screenshot`](crate::Env::request_screenshot)
    /// asked for.
    Screenshot(Image),
    /// Broadcast: the system took the window's surface away. No frames are drawn until `Resumed`.
    Suspended,
    /// Broadcast: drawing goes on with a new backend, after `Suspended` or a lost context or
    /// surface. All handles work as before, but render targets must be drawn again.
    Resumed,
}

impl Event {
    /// The logical pixels that one notch of a wheel scrolls.
    pub const WHEEL_NOTCH: f32 = 48.0;

    /// The first press of `key`, for scripts.
    pub const fn key_down(key: Key) -> Self {
        Self::KeyDown { key, character: None, repeat: false }
    }

    /// Whether this is the first press of `key`, as opposed to a repeat or anything else.
    pub fn is_press_of(&self, key: Key) -> bool {
        matches!(*self, Self::KeyDown { key: pressed, repeat: false, .. } if pressed == key)
    }

    /// Whether this reaches every node, shown or not, and cannot be consumed.
    pub fn is_broadcast(&self) -> bool {
        use Event::{Focused, Resized, Resumed, ScaleChanged, Screenshot, Suspended, Wake};
        matches!(
            self,
            Resized { .. }
                | ScaleChanged(_)
                | Focused(_)
                | Wake
                | Screenshot(_)
                | Suspended
                | Resumed
        )
    }

    /// The same event, with any position moved by `offset`.
    #[must_use]
    pub fn translated(mut self, offset: Vec2) -> Self {
        if let Self::PointerMoved { position }
        | Self::PointerDown { position, .. }
        | Self::PointerUp { position, .. }
        | Self::Wheel { position, .. }
        | Self::Pinch { position, .. }
        | Self::Touch { position, .. } = &mut self
        {
            *position += offset;
        }
        self
    }

    /// Where this starts something. Moves and releases are aimed nowhere: they go on with a drag.
    pub fn aim(&self) -> Option<Vec2> {
        match *self {
            Self::PointerDown { position, .. }
            | Self::Wheel { position, .. }
            | Self::Pinch { position, .. }
            | Self::Touch { phase: TouchPhase::Started, position, .. } => Some(position),
            _ => None,
        }
    }
}

/// What a node did with an event.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Response {
    /// The event goes on to the nodes beneath.
    #[default]
    Ignored,
    /// The event goes no further.
    Consumed,
}

impl Response {
    /// `Consumed` if `consumed` holds.
    pub const fn consumed_if(consumed: bool) -> Self {
        if consumed { Self::Consumed } else { Self::Ignored }
    }

    /// Whether this is `Consumed`.
    pub const fn is_consumed(self) -> bool {
        matches!(self, Self::Consumed)
    }
}

/// A button of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The primary one.
    Left,
    /// The secondary one.
    Right,
    /// The wheel.
    Middle,
    /// The side button that goes back.
    Back,
    /// The side button that goes forward.
    Forward,
    /// Any other, by the system's number.
    Other(u16),
}

/// What a finger did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TouchPhase {
    /// It came down.
    Started,
    /// It moved.
    Moved,
    /// It was lifted.
    Ended,
    /// The system took the touch over, so it should have no effect.
    Cancelled,
}
