//! Laid-out text is plain, immutable data in local units: glyphs to draw and cells to edit by.
//! It does not depend on the scale that it is drawn at.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use daybook_base::{Color, Id};
use daybook_journal::Rect;
use glam::Vec2;

use super::Fonts;
use super::faces::FaceNumber;
use super::span::Run;
use super::style::Format;

/// A shaped and wrapped string, from [`TextStyle::layout`](crate::TextStyle::layout), to measure,
/// draw and place carets in. It is cheap to clone.
///
/// Points and rectangles are relative to the position that the text is drawn at. An index is a byte
/// offset into the string; one within a character, or past the end, means the caret before it.
///
/// ```
/// use daybook_paint::{Fonts, TextStyle};
/// use glam::vec2;
///
/// let text = TextStyle::new(&Fonts::new(), 16.0).layout("café au lait");
/// let clicked = text.index_at(vec2(35.0, 8.0));
/// assert_eq!(&text.as_str()[..clicked], "café");
/// assert!((text.caret(clicked).min.x - 35.0).abs() < 4.0);
/// ```
#[derive(Clone)]
pub struct Text {
    pub(super) fonts: Fonts,
    pub(super) layout: Arc<Layout>,
    /// The top left corner, from the anchor.
    pub(super) origin: Vec2,
    pub(super) outline: Option<(f32, Color)>,
}

pub(super) struct Layout {
    pub(super) id: Id,
    pub(super) string: Box<str>,
    /// There are none if all of the string has the format's look.
    pub(super) runs: Box<[Run]>,
    pub(super) format: Format,
    pub(super) size: Vec2,
    pub(super) is_shortened: bool,
    /// How far ink may reach beyond the box of its line.
    pub(super) overhang: f32,
    /// There is at least one.
    pub(super) lines: Vec<Line>,
    pub(super) pieces: Vec<Piece>,
    pub(super) glyphs: Vec<Glyph>,
    /// In the order of the string. The last one is empty, and starts at its end.
    pub(super) cells: Vec<Cell>,
}

pub(super) struct Line {
    pub(super) pieces: Range<usize>,
    /// Where the line starts, once aligned. Its glyphs and cells are placed from here.
    pub(super) left: f32,
    /// These three are from the top of the text.
    pub(super) top: f32,
    pub(super) baseline: f32,
    pub(super) bottom: f32,
}

/// Neighbouring glyphs of one line that look alike.
pub(super) struct Piece {
    pub(super) glyphs: Range<usize>,
    pub(super) size: f32,
    pub(super) color: Option<Color>,
    /// The lines under and through them, from the left end of the baseline.
    pub(super) rules: [Option<Rect>; 2],
}

pub(super) struct Glyph {
    pub(super) face: FaceNumber,
    pub(super) id: u16,
    /// From the left end of the line's baseline.
    pub(super) position: Vec2,
}

/// The room that one character takes, as a reader counts them, or one line break.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub(super) index: usize,
    pub(super) line: usize,
    /// The side where reading enters the cell, and the side where it leaves.
    pub(super) leading: f32,
    pub(super) trailing: f32,
}

impl Text {
    /// The string.
    pub fn as_str(&self) -> &str {
        &self.layout.string
    }

    /// The width of the longest line, and the height of all lines. An empty string has one line.
    pub fn size(&self) -> Vec2 {
        self.layout.size
    }

    /// The box of that size, placed by the anchor.
    pub fn bounds(&self) -> Rect {
        Rect::from_min_size(self.origin, self.size())
    }

    /// The number of lines, after wrapping.
    pub fn line_count(&self) -> usize {
        self.layout.lines.len()
    }

    /// Whether some of the string was left out, to keep to the
    /// [lines](crate::TextStyle::with_max_lines).
    pub fn is_shortened(&self) -> bool {
        self.layout.is_shortened
    }

    /// The y of the first line's baseline, to line up text of different sizes.
    pub fn baseline(&self) -> f32 {
        self.origin.y + self.layout.lines[0].baseline
    }
}

impl Layout {
    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.string.len()
            + self.lines.capacity() * size_of::<Line>()
            + size_of_val(&*self.runs)
            + self.pieces.capacity() * size_of::<Piece>()
            + self.glyphs.capacity() * size_of::<Glyph>()
            + self.cells.capacity() * size_of::<Cell>()
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Text").field(&self.as_str()).field(&self.bounds()).finish()
    }
}
