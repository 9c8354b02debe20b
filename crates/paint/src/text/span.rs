//! Parts of a paragraph that differ from its style.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use daybook_base::Color;

use super::style::length;

/// Some text, and how it differs from the style that [lays it out](crate::TextStyle::layout_spans).
/// A string converts into one that does not differ at all.
///
/// ```
/// use daybook_base::Color;
/// use daybook_paint::{Fonts, Span, TextStyle};
///
/// let alert = TextStyle::new(&Fonts::new(), 16.0).with_max_width(200.0).layout_spans([
///     Span::new("Disk full").with_weight(700).with_color(Color::RED),
///     Span::new(" on "),
///     Span::new("/var/log").with_family(Fonts::MONO).with_underline(true),
/// ]);
/// assert_eq!(alert.as_str(), "Disk full on /var/log");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Span<'a> {
    text: &'a str,
    family: Option<&'a str>,
    size: Option<f32>,
    weight: Option<u16>,
    is_italic: Option<bool>,
    color: Option<Color>,
    has_underline: Option<bool>,
    has_strikethrough: Option<bool>,
}

impl<'a> Span<'a> {
    /// Text in the paragraph's own style.
    pub fn new(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }

    /// Sets the [family](crate::TextStyle::with_family).
    pub fn with_family(self, name: &'a str) -> Self {
        Self { family: Some(name), ..self }
    }

    /// Sets the [size](crate::TextStyle::with_size). A line is as high as its spans need.
    pub fn with_size(self, size: f32) -> Self {
        Self { size: Some(length(size)), ..self }
    }

    /// Sets the [weight](crate::TextStyle::with_weight).
    pub fn with_weight(self, weight: u16) -> Self {
        Self { weight: Some(weight.clamp(1, 1000)), ..self }
    }

    /// Sets whether it is italic.
    pub fn with_italic(self, is_italic: bool) -> Self {
        Self { is_italic: Some(is_italic), ..self }
    }

    /// Gives it a colour of its own. The alpha that the text is drawn with still fades it.
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Sets whether it has a line under it.
    pub fn with_underline(self, has_underline: bool) -> Self {
        Self { has_underline: Some(has_underline), ..self }
    }

    /// Sets whether it has a line through it.
    pub fn with_strikethrough(self, has_strikethrough: bool) -> Self {
        Self { has_strikethrough: Some(has_strikethrough), ..self }
    }

    fn look(&self, base: &Look) -> Look {
        Look {
            family: self.family.map(Arc::from).or_else(|| base.family.clone()),
            size: self.size.unwrap_or(base.size),
            weight: self.weight.unwrap_or(base.weight),
            is_italic: self.is_italic.unwrap_or(base.is_italic),
            color: self.color,
            has_underline: self.has_underline.unwrap_or(base.has_underline),
            has_strikethrough: self.has_strikethrough.unwrap_or(base.has_strikethrough),
        }
    }
}

impl<'a> From<&'a str> for Span<'a> {
    fn from(text: &'a str) -> Self {
        Self::new(text)
    }
}

/// All that can change within a paragraph. It holds no NaN.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Look {
    pub(super) family: Option<Arc<str>>,
    pub(super) size: f32,
    pub(super) weight: u16,
    pub(super) is_italic: bool,
    pub(super) color: Option<Color>,
    pub(super) has_underline: bool,
    pub(super) has_strikethrough: bool,
}

impl Hash for Look {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Self { family, size, weight, is_italic, color, has_underline, has_strikethrough } =
            self;
        let switches = [is_italic, has_underline, has_strikethrough].map(|&is_on| u64::from(is_on));
        let small = u64::from(*weight) << 3 | switches[0] << 2 | switches[1] << 1 | switches[2];
        (family, color, small << 32 | u64::from(size.to_bits())).hash(state);
    }
}

/// The look of a string from the end of the run before up to this index.
pub(super) type Run = (usize, Look);

/// The spans as one string and its runs. Neighbours that look alike become one.
pub(super) fn join<'a>(spans: impl Iterator<Item = Span<'a>>, base: &Look) -> (String, Vec<Run>) {
    let (mut string, mut runs) = (String::new(), Vec::<Run>::new());
    for span in spans.filter(|span| !span.text.is_empty()) {
        string += span.text;
        let look = span.look(base);
        runs.pop_if(|(_, before)| *before == look);
        runs.push((string.len(), look));
    }
    (string, runs)
}
