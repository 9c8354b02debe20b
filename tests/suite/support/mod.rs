//! Draws one scene with every driver and strategy, and says where the pictures are wrong.
//!
//! ```text
//! let mut rig = Rig::new();
//! rig.render([2, 1], |journal| journal.draw_rect(Rect::UNIT, Color::RED)).assert_art(&["R."]);
//! ```

mod pictures;
mod rig;

pub(crate) use pictures::{Picture, Pictures, color_of_letter};
pub(crate) use rig::{Canvas, Driver, Rig, journal_with};
