//! A style is everything about text but its string, place and colour.

use std::hash::{Hash, Hasher};

use daybook_base::Color;
use glam::Vec2;

use super::fallback::Forms;
use super::span::{self, Look, Run};
use super::{Fonts, Span, Text};

/// Sizes and line heights are kept below this, so that sums of them stay finite.
const MAX_LENGTH: f32 = 1e6;

/// A font and size, and how lines wrap and align.
///
/// A style never changes: each `with_*` method returns a new one, cheaply.
///
/// ```
/// use daybook_journal::Journal;
/// use daybook_base::Color;
/// use daybook_paint::{Canvas, Fonts, TextStyle};
/// use glam::vec2;
///
/// let body = TextStyle::new(&Fonts::new(), 16.0);
/// let title = body.with_size(32.0).with_weight(700).with_anchor(vec2(0.5, 0.5));
///
/// let mut journal = Journal::new([640, 480]);
/// journal.draw_text(&title.layout("Paused"), vec2(320.0, 240.0), Color::WHITE);
/// assert_eq!(body.layout("two\nlines").size().y, 40.0);
/// ```
#[derive(Clone, Debug)]
pub struct TextStyle {
    fonts: Fonts,
    pub(super) format: Format,
    anchor: Vec2,
    outline: Option<(f32, Color)>,
}

/// Where shorter lines go within the width of the longest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Align {
    /// Left, or right in a paragraph that starts with a right-to-left letter.
    #[default]
    Start,
    /// The side opposite to [`Align::Start`].
    End,
    /// The left side.
    Left,
    /// The middle.
    Center,
    /// The right side.
    Right,
    /// Wrapped lines fill the [maximum width](TextStyle::with_max_width), by wider spaces.
    Justify,
}

/// The part of a style that a layout depends on. It holds no NaN.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Format {
    pub(super) look: Look,
    pub(super) forms: Option<Forms>,
    pub(super) max_lines: usize,
    pub(super) line_height_em: f32,
    pub(super) max_width: f32,
    pub(super) align: Align,
}

impl TextStyle {
    /// The default family of `fonts` at this [size](TextStyle::with_size).
    pub fn new(fonts: &Fonts, size: f32) -> Self {
        let format = Format {
            look: Look {
                family: None,
                size: length(size),
                weight: 400,
                is_italic: false,
                color: None,
                has_underline: false,
                has_strikethrough: false,
            },
            forms: None,
            max_lines: usize::MAX,
            line_height_em: 1.25,
            max_width: f32::INFINITY,
            align: Align::Start,
        };
        Self { fonts: fonts.clone(), format, anchor: Vec2::ZERO, outline: None }
    }

    /// Shapes and wraps `string`, or finds it in the cache. Call it every frame, or keep the
    /// result.
    pub fn layout(&self, string: &str) -> Text {
        self.layout_runs(string, &[])
    }

    /// The same for [spans](Span) of different styles, which are shaped and wrapped as one string.
    pub fn layout_spans<'a>(&self, spans: impl IntoIterator<Item = impl Into<Span<'a>>>) -> Text {
        let (string, runs) = span::join(spans.into_iter().map(Into::into), &self.format.look);
        self.layout_runs(&string, &runs)
    }

    fn layout_runs(&self, string: &str, runs: &[Run]) -> Text {
        let layout = self.fonts.lock().layout(string, runs, &self.format);
        Text {
            origin: -self.anchor * layout.size,
            layout,
            fonts: self.fonts.clone(),
            outline: self.outline,
        }
    }

    /// Sets the size of the em in local units, like CSS's `font-size`. It is at most a million,
    /// and text of zero, negative or NaN size is invisible.
    #[must_use]
    pub fn with_size(&self, size: f32) -> Self {
        self.edited(|format| format.look.size = length(size))
    }

    /// Sets the family, by one of the names in [`Fonts::families`]. With any other name, the
    /// default family stands in.
    #[must_use]
    pub fn with_family(&self, name: &str) -> Self {
        self.edited(|format| format.look.family = Some(name.into()))
    }

    /// Sets the weight, where 400 is regular and 700 bold. The family's nearest is used.
    #[must_use]
    pub fn with_weight(&self, weight: u16) -> Self {
        self.edited(|format| format.look.weight = weight.clamp(1, 1000))
    }

    /// Sets whether the text is italic. A family without an italic face is slanted.
    #[must_use]
    pub fn with_italic(&self, is_italic: bool) -> Self {
        self.edited(|format| format.look.is_italic = is_italic)
    }

    /// Sets whether the text has a line under it.
    #[must_use]
    pub fn with_underline(&self, has_underline: bool) -> Self {
        self.edited(|format| format.look.has_underline = has_underline)
    }

    /// Sets whether the text has a line through it.
    #[must_use]
    pub fn with_strikethrough(&self, has_strikethrough: bool) -> Self {
        self.edited(|format| format.look.has_strikethrough = has_strikethrough)
    }

    /// Draws a border of this width around the letters, behind them. It does not count in the size.
    #[must_use]
    pub fn with_outline(&self, width: f32, color: Color) -> Self {
        Self { outline: (width > 0.0).then_some((length(width), color)), ..self.clone() }
    }

    /// Sets the language by its tag, such as `ja` or `zh-Hant`. That decides which font stands in
    /// for Chinese characters. Without it, the kana or Hangul in the text do.
    #[must_use]
    pub fn with_language(&self, tag: &str) -> Self {
        self.edited(|format| format.forms = Forms::of_language(tag))
    }

    /// Keeps to this many lines, and at least one. If there is more, the last ends in an ellipsis.
    #[must_use]
    pub fn with_max_lines(&self, count: usize) -> Self {
        self.edited(|format| format.max_lines = count.max(1))
    }

    /// Sets the distance between lines, as a multiple of the size. The default is 1.25.
    #[must_use]
    pub fn with_line_height(&self, times_size: f32) -> Self {
        self.edited(|format| format.line_height_em = length(times_size))
    }

    /// Wraps lines at this width: between words, or within one that is wider by itself.
    #[must_use]
    pub fn with_max_width(&self, width: f32) -> Self {
        let width = if width.is_nan() { f32::INFINITY } else { width.max(0.0) };
        self.edited(|format| format.max_width = width)
    }

    /// Sets how lines align with each other. To align the text as a whole, set its anchor.
    #[must_use]
    pub fn with_align(&self, align: Align) -> Self {
        self.edited(|format| format.align = align)
    }

    /// Sets the point of the text that lands on the position it is drawn at: (0, 0) is its top
    /// left corner and the default, (0.5, 0.5) its middle and (1, 1) its bottom right corner.
    #[must_use]
    pub fn with_anchor(&self, anchor: Vec2) -> Self {
        Self { anchor, ..self.clone() }
    }

    /// The fonts that the style draws from.
    pub fn fonts(&self) -> &Fonts {
        &self.fonts
    }

    fn edited(&self, edit: impl FnOnce(&mut Format)) -> Self {
        let mut style = self.clone();
        edit(&mut style.format);
        style
    }
}

pub(super) fn length(value: f32) -> f32 {
    if value > 0.0 { value.min(MAX_LENGTH) } else { 0.0 }
}

impl Hash for Format {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { look, forms, max_lines, line_height_em, max_width, align } = self;
        (look, forms, max_lines, align).hash(state);
        [line_height_em, max_width].map(|length| length.to_bits()).hash(state);
    }
}
