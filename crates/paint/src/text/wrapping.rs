//! cosmic-text shapes, orders and wraps one paragraph at a time. This tells it the fonts, and adds
//! what it lacks: hyphens at breaks, and an ellipsis.

use std::borrow::Cow;
use std::ops::Range;

use cosmic_text::{Attrs, AttrsList, Hinting, LayoutGlyph, LayoutLine, ShapeLine, Shaping, Wrap};
use unicode_segmentation::UnicodeSegmentation;

use super::Align;
use super::faces::{Choice, Faces};
use super::fallback::{Forms, is_east_asian, is_emoji};
use super::span::Look;
use super::style::Format;

const SPACES_PER_TAB: u16 = 4;
const SOFT_HYPHEN: char = '\u{ad}';
const ELLIPSIS: &str = "…";

/// A look, and the font that it has.
pub(super) struct Styled<'a> {
    /// The index of the whole string at which it ends.
    pub(super) end: usize,
    pub(super) look: &'a Look,
    pub(super) choice: Choice,
}

/// The text between two line breaks.
pub(super) struct Paragraph<'a> {
    pub(super) text: Cow<'a, str>,
    /// Where it starts in the whole string.
    pub(super) offset: usize,
    /// Those that it touches, of which there is at least one. The last goes on to its end.
    pub(super) styles: &'a [Styled<'a>],
}

pub(super) struct Wrapped {
    pub(super) lines: Vec<LayoutLine>,
    pub(super) is_right_to_left: bool,
}

pub(super) struct Wrapper<'a> {
    pub(super) faces: &'a mut Faces,
    pub(super) format: &'a Format,
    pub(super) forms: Option<Forms>,
}

impl<'a> Paragraph<'a> {
    pub(super) fn new(string: &'a str, range: Range<usize>, styles: &'a [Styled<'a>]) -> Self {
        let first = styles[..styles.len() - 1].partition_point(|style| style.end <= range.start);
        let styles = &styles[first..];
        let last = styles[..styles.len() - 1].partition_point(|style| style.end < range.end);
        Self { offset: range.start, text: string[range].into(), styles: &styles[..=last] }
    }

    /// Which of its styles the character at `index` has.
    pub(super) fn style_at(&self, index: usize) -> usize {
        self.styles[..self.styles.len() - 1]
            .partition_point(|style| style.end <= self.offset + index)
    }

    /// What is before `end`, with an ellipsis in the style of its last character.
    fn shortened(&self, end: usize) -> Self {
        let kept = self.text[..end].trim_end();
        let styles = &self.styles[..=self.style_at(kept.len().saturating_sub(1))];
        Self { text: [kept, ELLIPSIS].concat().into(), offset: self.offset, styles }
    }
}

impl Wrapper<'_> {
    pub(super) fn wrap(&mut self, paragraph: &Paragraph<'_>) -> Wrapped {
        let (&Format { max_width, align, .. }, text) = (self.format, &*paragraph.text);
        let attributes = self.attributes(paragraph);
        let shaped = self.shape(text, &attributes);
        // Wrapping adds advances up in another order than measuring, and text must fit its measure.
        let max_width = Some(max_width * (1.0 + 1e-5)).filter(|width| width.is_finite());
        let wrap = if max_width.is_some() { Wrap::WordOrGlyph } else { Wrap::None };
        // Lines are measured from zero: set against a far right edge they would lose their digits.
        let flush = if align == Align::Justify {
            cosmic_text::Align::Justified
        } else {
            cosmic_text::Align::Left
        };
        let size = paragraph.styles[0].look.size;
        let wrapped =
            |max_width| shaped.layout(size, max_width, wrap, Some(flush), None, Hinting::Disabled);
        let mut lines = wrapped(max_width);
        if let Some(max_width) = max_width.filter(|_| text.contains(SOFT_HYPHEN)) {
            let widest = self.add_hyphens(&mut lines, paragraph);
            // The wrapping knew of no hyphens, so where one does not fit it has to leave room.
            if lines.iter().any(|line| overhangs(&line.glyphs, text, max_width)) {
                lines = wrapped(Some((max_width - widest).max(0.0)));
                self.add_hyphens(&mut lines, paragraph);
            }
        }
        Wrapped { lines, is_right_to_left: shaped.rtl }
    }

    /// As much of a paragraph as fits `count` of its lines with an ellipsis. The last line is
    /// filled character by character.
    pub(super) fn shorten<'a>(
        &mut self,
        paragraph: &Paragraph<'a>,
        lines: &[LayoutLine],
        count: usize,
    ) -> (Paragraph<'a>, Wrapped) {
        let mut candidates =
            Vec::from_iter(lines[count - 1..].iter().take(2).flat_map(|line| &line.glyphs));
        candidates.sort_by_key(|glyph| glyph.start);
        let start = candidates.first().map_or(0, |glyph| glyph.start);
        let mut width = 0.0;
        let overflowing = candidates.iter().find(|glyph| {
            width += glyph.w;
            width > self.format.max_width
        });
        let end =
            overflowing.map_or(candidates.last().map_or(0, |glyph| glyph.end), |glyph| glyph.end);
        let starts = paragraph.text[start..end].grapheme_indices(true).map(|(at, _)| start + at);
        let ends = Vec::from_iter(starts.chain([end]));
        // Nearly always one of the last few fits, and each try shapes the paragraph again.
        let (mut fitting, mut too_long, mut stride) = (0, ends.len(), 2);
        while fitting + 1 < too_long {
            let tried = too_long.saturating_sub(stride).max(fitting.midpoint(too_long));
            match self.wrap(&paragraph.shortened(ends[tried])).lines.len() <= count {
                true => fitting = tried,
                false => (too_long, stride) = (tried, stride * 2),
            }
        }
        let shortened = paragraph.shortened(ends[fitting]);
        let mut wrapped = self.wrap(&shortened);
        wrapped.lines.truncate(count);
        (shortened, wrapped)
    }

    fn shape(&mut self, text: &str, attributes: &AttrsList) -> ShapeLine {
        ShapeLine::new(&mut self.faces.system, text, attributes, Shaping::Advanced, SPACES_PER_TAB)
    }

    fn attributes(&mut self, paragraph: &Paragraph<'_>) -> AttrsList {
        let usual = &paragraph.styles[0].choice.attributes;
        let (mut list, mut start) = (AttrsList::new(&usual.as_attrs()), 0);
        for (index, style) in paragraph.styles.iter().enumerate() {
            let is_last = index + 1 == paragraph.styles.len();
            let end = if is_last { paragraph.text.len() } else { style.end - paragraph.offset };
            if style.choice.attributes != *usual {
                list.add_span(start..end, &style.choice.attributes.as_attrs());
            }
            if !paragraph.text[start..end].is_ascii() {
                self.add_stand_ins(&mut list, &paragraph.text[start..end], start, style);
            }
            start = end;
        }
        list
    }

    /// Names the fonts of emoji and of East Asian characters. cosmic-text finds all others.
    fn add_stand_ins(
        &mut self,
        list: &mut AttrsList,
        text: &str,
        offset: usize,
        style: &Styled<'_>,
    ) {
        let (mut in_color, mut east_asian) = (None, None);
        for (index, cluster) in text.grapheme_indices(true) {
            let Some(first) = cluster.chars().next() else { continue };
            let stand_in = if is_emoji(cluster)
                && !(style.choice.has_color() && style.choice.has(first))
            {
                let choices = in_color.get_or_insert_with(|| self.faces.color_choices(style.look));
                choices.iter().find(|choice| choice.has(first))
            } else if is_east_asian(first) && !style.choice.has(first) {
                let forms = self.forms.unwrap_or(Forms::Simplified);
                east_asian
                    .get_or_insert_with(|| self.faces.east_asian_choice(style.look, forms))
                    .as_ref()
            } else {
                None
            };
            if let Some(Choice { attributes, .. }) = stand_in {
                list.add_span(
                    offset + index..offset + index + cluster.len(),
                    &attributes.as_attrs(),
                );
            }
        }
    }

    /// Shows a hyphen at the end of each line that wraps at a soft one, and returns the widest.
    fn add_hyphens(&mut self, lines: &mut [LayoutLine], paragraph: &Paragraph<'_>) -> f32 {
        let Some((_, wrapped)) = lines.split_last_mut() else { return 0.0 };
        let mut widest: f32 = 0.0;
        for LayoutLine { glyphs, .. } in wrapped {
            let last = glyphs.iter().enumerate().max_by_key(|(_, glyph)| glyph.end);
            let last = last.filter(|(_, last)| paragraph.text[..last.end].ends_with(SOFT_HYPHEN));
            let Some((index, &LayoutGlyph { start, end, level, .. })) = last else { continue };
            let style = &paragraph.styles[paragraph.style_at(start)];
            let Some(hyphen) = self.hyphen(&style.choice.attributes.as_attrs()) else { continue };
            let (left, right) = extent(glyphs);
            let x = if level.is_rtl() { left - hyphen.w } else { right };
            widest = widest.max(hyphen.w);
            glyphs.insert(index + 1, LayoutGlyph { start, end, level, x, ..hyphen });
        }
        widest
    }

    fn hyphen(&mut self, attributes: &Attrs<'_>) -> Option<LayoutGlyph> {
        let shaped = self.shape("-", &AttrsList::new(attributes));
        shaped.layout(1.0, None, Wrap::None, None, None, Hinting::Disabled).pop()?.glyphs.pop()
    }
}

/// The left and right ends of some glyphs' advances.
pub(super) fn extent(glyphs: &[LayoutGlyph]) -> (f32, f32) {
    let spans = glyphs.iter().map(|glyph| (glyph.x, glyph.x + glyph.w));
    spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// The same for a line that wraps. The spaces at which it does so hang outside it.
pub(super) fn extent_at_wrap(glyphs: &[LayoutGlyph], paragraph: &str) -> (f32, f32) {
    let end = glyphs.iter().map(|glyph| glyph.end).max().unwrap_or(0);
    let inked_end = paragraph[..end].trim_end().len();
    let inked = glyphs.iter().filter(|glyph| glyph.start < inked_end);
    let spans = inked.map(|glyph| (glyph.x, glyph.x + glyph.w));
    let start = glyphs.first().map_or(0.0, |glyph| glyph.x);
    spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((start, start))
}

fn overhangs(glyphs: &[LayoutGlyph], paragraph: &str, max_width: f32) -> bool {
    let (left, right) = extent_at_wrap(glyphs, paragraph);
    right - left > max_width
}
