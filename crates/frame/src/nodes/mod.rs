//! The built-in nodes. Each leaves the journal's state as it found it.

mod actor;
mod ambience;
mod closure;
mod fixed_step;
mod group;
#[cfg(feature = "text")]
mod inspector;
mod layer;
mod render;
mod select;
mod state;
mod surround;
mod translucent;

pub(crate) use self::group::Group;
pub use actor::{actor, actor_with, play};
pub use closure::{draw, on_event, on_key};
pub use fixed_step::{FixedStep, fixed_step};
pub use group::group;
#[cfg(feature = "text")]
pub use inspector::inspector;
pub use render::{render, render_in_background};
pub use select::{sequence, switch};
pub(crate) use translucent::back_to_front;
