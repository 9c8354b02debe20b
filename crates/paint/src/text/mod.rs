//! Text: cosmic-text shapes and wraps it, swash rasterises it, and each glyph is a small texture
//! that the journal's atlas batches like any other.

mod cache;
mod caret;
mod draw;
mod faces;
mod fonts;
mod glyph;
mod layout;
mod scale;
mod shaping;
mod style;

pub(crate) use draw::draw;
pub use fonts::{FontError, FontStats, Fonts};
pub use layout::Text;
pub use style::{Align, TextStyle};
