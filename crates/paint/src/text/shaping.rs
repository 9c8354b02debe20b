//! cosmic-text shapes, orders and wraps one paragraph at a time. This stacks the paragraphs, aligns
//! their lines, and shares out each cluster of glyphs among the characters that it stands for.

use std::ops::Range;

use cosmic_text::{AttrsList, Hinting, LayoutGlyph, LayoutLine, ShapeLine, Shaping, Wrap};
use glam::Vec2;
use unicode_segmentation::UnicodeSegmentation;

use super::Align;
use super::faces::Faces;
use super::layout::{Cell, Glyph, Layout, Line};
use super::style::Format;

const SPACES_PER_TAB: u16 = 4;
const SOFT_HYPHEN: char = '\u{ad}';

pub(super) fn lay_out(faces: &mut Faces, string: &str, format: &Format) -> Layout {
    let (attributes, baseline_em) = faces.resolve(format);
    let layout = Layout {
        id: daybook_base::Id::next(),
        string: string.into(),
        format: format.clone(),
        size: Vec2::ZERO,
        baseline: format.line_height() / 2.0 + baseline_em * format.size,
        overhang: 0.0,
        lines: Vec::new(),
        glyphs: Vec::new(),
        cells: Vec::new(),
    };
    let mut builder = Builder { faces, attributes, layout, placements: Vec::new() };
    for range in paragraphs(string) {
        builder.add_paragraph(&string[range.clone()], range.start);
    }
    builder.finish()
}

/// The stretches between line breaks. cosmic-text panics on a paragraph that holds any of these.
fn paragraphs(string: &str) -> impl Iterator<Item = Range<usize>> {
    let is_break =
        |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut next = Some(0);
    std::iter::from_fn(move || {
        let start = next.take()?;
        let Some((length, found)) = string[start..].match_indices(is_break).next() else {
            return Some(start..string.len());
        };
        let end = start + length;
        next = Some(end + if string[end..].starts_with("\r\n") { 2 } else { found.len() });
        Some(start..end)
    })
}

struct Builder<'a> {
    faces: &'a mut Faces,
    attributes: AttrsList,
    layout: Layout,
    /// For each line, its width, and the share of its spare room that goes to its left.
    placements: Vec<(f32, f32)>,
}

impl Builder<'_> {
    fn add_paragraph(&mut self, paragraph: &str, offset: usize) {
        let Format { size, max_width, align, .. } = self.layout.format;
        let system = &mut self.faces.system;
        let shaped =
            ShapeLine::new(system, paragraph, &self.attributes, Shaping::Advanced, SPACES_PER_TAB);
        // Wrapping adds advances up in another order than measuring, and text must fit its measure.
        let max_width = Some(max_width * (1.0 + 1e-5)).filter(|width| width.is_finite());
        let wrap = if max_width.is_some() { Wrap::WordOrGlyph } else { Wrap::None };
        // Lines are measured from zero: set against a far right edge they would lose their digits.
        let flush = if align == Align::Justify {
            cosmic_text::Align::Justified
        } else {
            cosmic_text::Align::Left
        };
        let wrapped =
            |max_width| shaped.layout(size, max_width, wrap, Some(flush), None, Hinting::Disabled);
        let mut lines = wrapped(max_width);
        if let Some(max_width) = max_width.filter(|_| paragraph.contains(SOFT_HYPHEN))
            && let Some(hyphen) = self.hyphen()
        {
            add_hyphens(&mut lines, paragraph, &hyphen);
            // The wrapping knew of no hyphens, so where one does not fit it has to leave room.
            if lines.iter().any(|line| overhangs(&line.glyphs, paragraph, max_width)) {
                lines = wrapped(Some((max_width - hyphen.w).max(0.0)));
                add_hyphens(&mut lines, paragraph, &hyphen);
            }
        }
        let share_to_the_left = match align {
            Align::Start | Align::Justify => f32::from(shaped.rtl),
            Align::End => f32::from(!shaped.rtl),
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };

        let mut starts: Vec<usize> = paragraph.grapheme_indices(true).map(|(at, _)| at).collect();
        starts.push(paragraph.len());
        let mut cells = vec![None; starts.len()];
        let mut previous = Cell { line: self.layout.lines.len(), ..Cell::default() };
        let last = lines.len().saturating_sub(1);
        for (number, mut line) in lines.into_iter().enumerate() {
            let ends = if number == last {
                extent(&line.glyphs)
            } else {
                extent_at_wrap(&line.glyphs, paragraph)
            };
            let width = self.add_line(&mut line.glyphs, ends);
            self.placements.push((width, share_to_the_left));
            for cluster in line.glyphs.chunk_by(|a, b| a.start == b.start) {
                share_out(cluster, self.layout.lines.len() - 1, &starts, &mut cells);
            }
        }
        // A line break, and a space that wrapping swallowed, sit at the end of what came before.
        for (start, cell) in starts.into_iter().zip(cells) {
            let cell = cell.unwrap_or(Cell { leading: previous.trailing, ..previous });
            let line = cell.line.max(previous.line);
            // The carets of spaces that hang outside their line stay at its end.
            let width = self.placements.get(line).map_or(0.0, |&(width, _)| width);
            let [leading, trailing] = [cell.leading, cell.trailing].map(|x| x.min(width).max(0.0));
            previous = Cell { index: offset + start, line, leading, trailing };
            self.layout.cells.push(previous);
        }
    }

    fn hyphen(&mut self) -> Option<LayoutGlyph> {
        let shaped = ShapeLine::new(
            &mut self.faces.system,
            "-",
            &self.attributes,
            Shaping::Advanced,
            SPACES_PER_TAB,
        );
        let mut lines =
            shaped.layout(self.layout.format.size, None, Wrap::None, None, None, Hinting::Disabled);
        lines.pop()?.glyphs.pop()
    }

    /// Adds the glyphs, moved so that their left end is at zero, and returns their width.
    fn add_line(&mut self, glyphs: &mut [LayoutGlyph], (left, right): (f32, f32)) -> f32 {
        let first = self.layout.glyphs.len();
        for glyph in glyphs {
            glyph.x -= left;
            let offset = Vec2::new(glyph.x_offset, -glyph.y_offset) * glyph.font_size;
            let reach = offset.abs().max_element() + 2.0 * glyph.font_size;
            self.layout.overhang = self.layout.overhang.max(reach);
            if let Some(face) = self.faces.number(glyph) {
                let position = Vec2::new(glyph.x, glyph.y) + offset;
                self.layout.glyphs.push(Glyph { face, id: glyph.glyph_id, position });
            }
        }
        self.layout.lines.push(Line { glyphs: first..self.layout.glyphs.len(), left: 0.0 });
        right - left
    }

    fn finish(self) -> Layout {
        let mut layout = self.layout;
        let widest = self.placements.iter().map(|(width, _)| *width).fold(0.0, f32::max);
        layout.size = Vec2::new(widest, layout.lines.len() as f32 * layout.format.line_height());
        for (line, (width, share)) in layout.lines.iter_mut().zip(self.placements) {
            line.left = (widest - width) * share;
        }
        layout.lines.shrink_to_fit();
        layout.glyphs.shrink_to_fit();
        layout.cells.shrink_to_fit();
        layout
    }
}

/// The left and right ends of some glyphs' advances.
fn extent(glyphs: &[LayoutGlyph]) -> (f32, f32) {
    let spans = glyphs.iter().map(|glyph| (glyph.x, glyph.x + glyph.w));
    spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default()
}

/// The same for a line that wraps. The spaces at which it does so hang outside it.
fn extent_at_wrap(glyphs: &[LayoutGlyph], paragraph: &str) -> (f32, f32) {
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

/// Shows `hyphen` at the end of each line that wraps at a soft one.
fn add_hyphens(lines: &mut [LayoutLine], paragraph: &str, hyphen: &LayoutGlyph) {
    let Some((_, wrapped)) = lines.split_last_mut() else { return };
    for LayoutLine { glyphs, .. } in wrapped {
        let Some((index, last)) = glyphs.iter().enumerate().max_by_key(|(_, glyph)| glyph.end)
        else {
            continue;
        };
        if paragraph[..last.end].ends_with(SOFT_HYPHEN) {
            let (left, right) = extent(glyphs);
            let x = if last.level.is_rtl() { left - hyphen.w } else { right };
            let shown = LayoutGlyph {
                start: last.start,
                end: last.end,
                level: last.level,
                x,
                ..hyphen.clone()
            };
            glyphs.insert(index + 1, shown);
        }
    }
}

/// Gives the characters of a cluster equal parts of its width: a ligature has carets within it.
/// A character that spans several clusters grows to hold them all.
fn share_out(cluster: &[LayoutGlyph], line: usize, starts: &[usize], cells: &mut [Option<Cell>]) {
    let LayoutGlyph { start, end, level, .. } = cluster[0];
    let first = starts.partition_point(|&at| at <= start) - 1;
    let count = starts.partition_point(|&at| at < end).saturating_sub(first);
    let (left, right) = extent(cluster);
    let (entry, exit) = if level.is_rtl() { (right, left) } else { (left, right) };
    let edge = |part: usize| entry + (exit - entry) * part as f32 / count as f32;
    for (part, cell) in cells[first..first + count].iter_mut().enumerate() {
        let (leading, trailing) = (edge(part), edge(part + 1));
        let cell = cell.get_or_insert(Cell { index: 0, line, leading, trailing });
        if cell.line == line && level.is_rtl() {
            (cell.leading, cell.trailing) =
                (cell.leading.max(leading), cell.trailing.min(trailing));
        } else if cell.line == line {
            (cell.leading, cell.trailing) =
                (cell.leading.min(leading), cell.trailing.max(trailing));
        }
    }
}
