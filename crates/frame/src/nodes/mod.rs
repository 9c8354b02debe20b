//! The built-in nodes. Each leaves the journal's state as it found it.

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
pub use closure::{draw, on_event, on_key};
pub use fixed_step::{FixedStep, fixed_step};
pub use group::group;
#[cfg(feature = "text")]
pub use inspector::inspector;
pub use render::{MeshSource, render, render_in_background};
pub use select::{sequence, switch};
pub use state::Instance;
pub(crate) use translucent::{Translucent, back_to_front};
