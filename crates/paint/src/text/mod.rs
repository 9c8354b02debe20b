//! Text: cosmic-text shapes and wraps it, skrifa reads its outlines, and each glyph is a small
//! texture that the journal's atlas batches like any other.

mod cache;
mod caret;
mod color_glyph;
mod color_paint;
mod draw;
mod faces;
mod fallback;
mod fonts;
mod glyph;
mod glyphs;
mod layout;
mod outline;
mod scale;
mod shaping;
mod span;
mod style;
#[cfg(feature = "svg")]
mod svg_fonts;
mod wrapping;

pub(crate) use draw::draw;
pub use fonts::{FontError, FontStats, Fonts};
pub use layout::Text;
pub use span::Span;
pub use style::{Align, TextStyle};
#[cfg(feature = "svg")]
pub(crate) use svg_fonts::SvgFonts;
