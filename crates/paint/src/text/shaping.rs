//! Stacks wrapped paragraphs, aligns their lines, and shares out each cluster of glyphs among the
//! characters that it stands for.

use std::ops::Range;

use cosmic_text::LayoutGlyph;
use daybook_journal::Rect;
use glam::{DVec2, Vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::Align;
use super::faces::Faces;
use super::fallback::Forms;
use super::layout::{Cell, Glyph, Layout, Line, Piece};
use super::span::Run;
use super::style::Format;
use super::wrapping::{Paragraph, Styled, Wrapped, Wrapper, extent, extent_at_wrap};

pub(super) fn lay_out(faces: &mut Faces, string: &str, runs: &[Run], format: &Format) -> Layout {
    let plain = [(string.len(), format.look.clone())];
    let styles = if runs.is_empty() { &plain } else { runs }.iter();
    let styles = Vec::from_iter(styles.map(|(end, look)| Styled {
        end: *end,
        look,
        choice: faces.choose(look, None),
    }));
    let layout = Layout {
        id: daybook_base::Id::next(),
        string: string.into(),
        runs: runs.into(),
        format: format.clone(),
        size: Vec2::ZERO,
        is_shortened: false,
        overhang: 0.0,
        lines: Vec::new(),
        pieces: Vec::new(),
        glyphs: Vec::new(),
        cells: Vec::new(),
    };
    let wrapper = Wrapper { faces, format, forms: format.forms.or_else(|| Forms::of_text(string)) };
    let mut builder = Builder { wrapper, layout, placements: Vec::new(), bottom: 0.0 };
    for range in paragraphs(string) {
        let (rest, room) = (&string[range.end..], format.max_lines - builder.layout.lines.len());
        let mut paragraph = Paragraph::new(string, range, &styles);
        let mut wrapped = builder.wrapper.wrap(&paragraph);
        let is_full = wrapped.lines.len() >= room;
        if is_full && (wrapped.lines.len() > room || !rest.trim_start().is_empty()) {
            (paragraph, wrapped) = builder.wrapper.shorten(&paragraph, &wrapped.lines, room);
            builder.layout.is_shortened = true;
        }
        builder.add_paragraph(&paragraph, wrapped);
        if is_full {
            break;
        }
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
    wrapper: Wrapper<'a>,
    layout: Layout,
    /// For each line, its width, and the share of its spare room that goes to its left.
    placements: Vec<(f32, f32)>,
    /// The heights of many lines would not add up in single precision.
    bottom: f64,
}

impl Builder<'_> {
    fn add_paragraph(
        &mut self,
        whole: &Paragraph<'_>,
        Wrapped { lines, is_right_to_left }: Wrapped,
    ) {
        let (paragraph, offset, align) = (&*whole.text, whole.offset, self.layout.format.align);
        let share_to_the_left = match align {
            Align::Start | Align::Justify => f32::from(is_right_to_left),
            Align::End => f32::from(!is_right_to_left),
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
            let width = self.add_line(whole, &mut line.glyphs, ends);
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

    /// Adds the glyphs, moved so that their left end is at zero, and returns their width.
    fn add_line(
        &mut self,
        paragraph: &Paragraph<'_>,
        glyphs: &mut [LayoutGlyph],
        (left, right): (f32, f32),
    ) -> f32 {
        glyphs.iter_mut().for_each(|glyph| glyph.x -= left);
        let style_of = |glyph: &LayoutGlyph| paragraph.style_at(glyph.start);
        let line_height_em = self.layout.format.line_height_em;
        // How far a style reaches above the baseline and below it.
        let reach = |style: &Styled<'_>| {
            let baseline_em = style.choice.baseline_em();
            (Vec2::new(baseline_em, -baseline_em).as_dvec2() + f64::from(line_height_em) / 2.0)
                * f64::from(style.look.size)
        };
        let (first, mut furthest) = (self.layout.pieces.len(), None);
        for alike in glyphs.chunk_by(|a, b| style_of(a) == style_of(b)) {
            let style = &paragraph.styles[style_of(&alike[0])];
            self.add_piece(style, alike, right - left);
            furthest = Some(reach(style).max(furthest.unwrap_or(DVec2::MIN)));
        }
        let [above, below] = furthest.unwrap_or_else(|| reach(&paragraph.styles[0])).to_array();
        let [top, baseline, bottom] = [0.0, above, above + below].map(|y| (self.bottom + y) as f32);
        self.bottom += above + below;
        let pieces = first..self.layout.pieces.len();
        self.layout.lines.push(Line { pieces, left: 0.0, top, baseline, bottom });
        right - left
    }

    fn add_piece(
        &mut self,
        Styled { look, choice, .. }: &Styled<'_>,
        glyphs: &[LayoutGlyph],
        line_width: f32,
    ) {
        let first = self.layout.glyphs.len();
        for glyph in glyphs {
            let offset = Vec2::new(glyph.x_offset, -glyph.y_offset) * glyph.font_size;
            let reach = offset.abs().max_element() + 2.0 * glyph.font_size;
            self.layout.overhang = self.layout.overhang.max(reach);
            if let Some(face) = self.wrapper.faces.number(glyph) {
                let position = Vec2::new(glyph.x, glyph.y) + offset;
                self.layout.glyphs.push(Glyph { face, id: glyph.glyph_id, position });
            }
        }
        let ((left, right), rules_em) = (extent(glyphs), choice.rules_em());
        let rule = |index: usize, is_on: bool| {
            let [top, bottom] = rules_em[index].map(|y| y * look.size);
            let rect = Rect {
                min: Vec2::new(left.max(0.0), top),
                max: Vec2::new(right.min(line_width), bottom),
            };
            (is_on && !rect.is_empty()).then_some(rect)
        };
        self.layout.pieces.push(Piece {
            glyphs: first..self.layout.glyphs.len(),
            size: look.size,
            color: look.color,
            rules: [rule(0, look.has_underline), rule(1, look.has_strikethrough)],
        });
    }

    fn finish(self) -> Layout {
        let mut layout = self.layout;
        let widest = self.placements.iter().map(|(width, _)| *width).fold(0.0, f32::max);
        layout.size = Vec2::new(widest, self.bottom as f32);
        // The last caret stands for all that was left out.
        layout.cells.last_mut().expect("a paragraph has a cell for its end").index =
            layout.string.len();
        for (line, (width, share)) in layout.lines.iter_mut().zip(self.placements) {
            line.left = (widest - width) * share;
        }
        layout.lines.shrink_to_fit();
        layout.pieces.shrink_to_fit();
        layout.glyphs.shrink_to_fit();
        layout.cells.shrink_to_fit();
        layout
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
