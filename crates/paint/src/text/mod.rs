//! Text: cosmic-text shapes and wraps it, skrifa reads its outlines, and each glyph is a small texture
//! that the journal's atlas batches like any other.

mod cache;
mod caret;
mod color_glyph;
mod color_paint;
mod draw;
mod faces;
mod fonts;
mod glyph;
mod glyphs;
mod layout;
mod scale;
mod shaping;
mod style;

pub(crate) use draw::draw;
pub use fonts::{FontError, FontStats, Fonts};
pub use layout::Text;
pub use style::{Align, TextStyle};
