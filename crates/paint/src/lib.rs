//! Anti-aliased shapes, paths, gradients, text and SVG, drawn through Daybook's journal.
//!
//! [`Canvas`] adds the drawing methods to a [`Journal`](daybook_journal::Journal). They log quads
//! like any other draw, so they follow its matrix, material and clip, and batch
//! with everything else.
//!
//! ```
//! use daybook_journal::{Journal, Rect};
//! use daybook_base::Color;
//! use daybook_paint::{Canvas, Shape};
//!
//! let mut journal = Journal::new([640, 480]);
//! let button = Shape::rounded_rect(Rect::new(20.0, 20.0, 120.0, 36.0), 8.0);
//! journal.fill(button, Color::hex(0x2563eb));
//! journal.stroke(button, 1.5, Color::WHITE);
//! ```

#![forbid(unsafe_code)]

mod canvas;
mod coverage;
mod nine_slice;
mod outline;
mod path;
mod pattern;
mod shape;
mod stroke;
#[cfg(feature = "svg")]
mod svg;
#[cfg(feature = "text")]
mod text;

pub use canvas::Canvas;
pub use daybook_journal::{Gradient, Spread};
pub use nine_slice::NineSlice;
pub use path::{FillRule, Path};
pub use pattern::Pattern;
pub use shape::Shape;
pub use stroke::{Cap, Join, Stroke};
#[cfg(feature = "svg")]
pub use svg::{PathDataError, Svg, SvgError, SvgErrorKind, SvgOutline, SvgReader};
#[cfg(feature = "text")]
pub use text::{Align, FontError, FontStats, Fonts, Span, Text, TextStyle};
