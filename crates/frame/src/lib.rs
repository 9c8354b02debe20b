//! A frame is a tree of small nodes that draw through the journal.
//!
//! Leaves come from [`render`], [`draw`] and [`on_event`], or from your own [`MainLoopItem`].
//! The methods of [`Node`] wrap them, and [`group`], [`sequence`] and [`switch`] combine them.
//! `Window` runs the tree on screen; [`Headless`] runs it on a clock and events that you supply;
//! and [`Hosted`] runs it inside a renderer of your own.
//!
//! ```
//! use std::time::Duration;
//!
//! use daybook_frame::{Headless, OrbitCamera, render};
//!
//! let scene = render(daybook_mesh::cube()).camera(OrbitCamera::default());
//! let stats = Headless::new([640, 480], scene).advance(Duration::ZERO)?;
//! assert_eq!(stats.draw_calls, 1);
//! # Ok::<(), daybook_frame::FrameError>(())
//! ```

#![forbid(unsafe_code)]

mod backend_kind;
mod camera;
mod clipboard;
mod cursor;
mod depth;
mod driver;
mod env;
mod error;
mod event;
mod headless;
mod hosted;
mod input;
mod key;
mod node;
mod nodes;
#[cfg(target_family = "wasm")]
mod page;
mod pane;
mod timeline;
#[cfg(feature = "window")]
mod window;

pub use daybook_journal::Instance;
pub use daybook_mesh::{MeshSource, Ray};
#[cfg(feature = "window")]
pub use raw_window_handle;

pub use self::backend_kind::BackendKind;
pub use self::camera::{Camera, CameraControl, FlyCamera, OrbitCamera};
pub use self::cursor::Cursor;
pub use self::env::Env;
pub use self::error::{FrameError, show_error};
pub use self::event::{Button, Event, Response, TouchPhase};
pub use self::headless::Headless;
pub use self::hosted::Hosted;
pub use self::input::Modifiers;
pub use self::key::Key;
pub use self::node::{MainLoopItem, Node};
#[cfg(feature = "text")]
pub use self::nodes::inspector;
pub use self::nodes::{
    FixedStep, actor, actor_with, draw, fixed_step, group, on_event, on_key, play, render,
    render_in_background, sequence, switch,
};
pub use self::pane::Pane;
pub use self::timeline::{Easing, Repeat, Timeline};
#[cfg(feature = "window")]
pub use self::window::{NativeWindow, Redraw, Window};
