//! A style is everything about text but its string, place and colour.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::Vec2;

use super::{Fonts, Text};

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
    format: Format,
    anchor: Vec2,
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
    pub(super) family: Option<Arc<str>>,
    pub(super) size: f32,
    pub(super) weight: u16,
    pub(super) is_italic: bool,
    pub(super) line_height_em: f32,
    pub(super) max_width: f32,
    pub(super) align: Align,
}

impl TextStyle {
    /// The default family of `fonts` at this [size](TextStyle::with_size).
    pub fn new(fonts: &Fonts, size: f32) -> Self {
        let format = Format {
            family: None,
            size: length(size),
            weight: 400,
            is_italic: false,
            line_height_em: 1.25,
            max_width: f32::INFINITY,
            align: Align::Start,
        };
        Self { fonts: fonts.clone(), format, anchor: Vec2::ZERO }
    }

    /// Shapes and wraps `string`, or finds it in the cache. Call it every frame, or keep the result.
    pub fn layout(&self, string: &str) -> Text {
        let layout = self.fonts.lock().layout(string, &self.format);
        Text { origin: -self.anchor * layout.size, layout, fonts: self.fonts.clone() }
    }

    /// Sets the size of the em in local units, like CSS's `font-size`. It is at most a million,
    /// and text of zero, negative or NaN size is invisible.
    #[must_use]
    pub fn with_size(&self, size: f32) -> Self {
        self.edited(|format| format.size = length(size))
    }

    /// Sets the family, by one of the names in [`Fonts::families`]. With any other name, the
    /// default family stands in.
    #[must_use]
    pub fn with_family(&self, name: &str) -> Self {
        self.edited(|format| format.family = Some(name.into()))
    }

    /// Sets the weight, where 400 is regular and 700 bold. The family's nearest is used.
    #[must_use]
    pub fn with_weight(&self, weight: u16) -> Self {
        self.edited(|format| format.weight = weight.clamp(1, 1000))
    }

    /// Sets whether the text is italic. A family without an italic face is slanted.
    #[must_use]
    pub fn with_italic(&self, is_italic: bool) -> Self {
        self.edited(|format| format.is_italic = is_italic)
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

fn length(value: f32) -> f32 {
    if value > 0.0 { value.min(MAX_LENGTH) } else { 0.0 }
}

impl Format {
    pub(super) fn line_height(&self) -> f32 {
        self.size * self.line_height_em
    }
}

impl Hash for Format {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { family, size, weight, is_italic, line_height_em, max_width, align } = self;
        (family, weight, is_italic, align).hash(state);
        [size, line_height_em, max_width].map(|length| length.to_bits()).hash(state);
    }
}
