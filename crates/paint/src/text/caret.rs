//! Every index has one caret, on the side where reading enters its character. A point maps to the
//! nearest of those same carets, so the two directions agree, in mixed directions too.

use std::ops::Range;

use daybook_journal::Rect;
use glam::Vec2;

use super::Text;
use super::layout::{Cell, Line};

impl Text {
    /// The caret before the character at `index`: no width, and the height of a line.
    pub fn caret(&self, index: usize) -> Rect {
        let cell = self.layout.cells[self.cell_of(index)];
        self.cell_rect(Cell { trailing: cell.leading, ..cell })
    }

    /// The index of the caret nearest to `point`, on the nearest line.
    pub fn index_at(&self, point: Vec2) -> usize {
        let (layout, point) = (&self.layout, point - self.origin);
        let line = layout.lines[1..].partition_point(|line| line.top <= point.y);
        let x = (point.x - layout.lines[line].left).clamp(-1.0, layout.size.x + 1.0);
        let from_line = &layout.cells[layout.cells.partition_point(|cell| cell.line < line)..];
        // A line that holds only the rest of a broken character has no cell of its own.
        let carets = from_line.iter().take_while(|cell| cell.line == from_line[0].line);
        let nearest = carets.min_by(|a, b| (a.leading - x).abs().total_cmp(&(b.leading - x).abs()));
        nearest.map_or(layout.string.len(), |cell| cell.index)
    }

    /// The index one character after `index`, or the end. A letter with its accents, a joined
    /// emoji and a CRLF each count as one.
    pub fn next_index(&self, index: usize) -> usize {
        let next = self.layout.cells.get(self.cell_of(index) + 1);
        next.map_or(self.layout.string.len(), |cell| cell.index)
    }

    /// The index one character before `index`, or the start.
    pub fn previous_index(&self, index: usize) -> usize {
        let index = index.min(self.layout.string.len());
        self.layout.cells[self.cell_of(index.saturating_sub(1))].index
    }

    /// The rectangles that highlight a range, whose ends may come in either order. There is one
    /// for each line, or more where the direction changes.
    pub fn selection(&self, range: Range<usize>) -> impl Iterator<Item = Rect> {
        let (a, b) = (self.cell_of(range.start), self.cell_of(range.end));
        let touch = |a: &Cell, b: &Cell| a.line == b.line && (a.trailing - b.leading).abs() < 0.01;
        let runs = self.layout.cells[a.min(b)..a.max(b)].chunk_by(touch);
        runs.filter_map(|run| run.iter().map(|&cell| self.cell_rect(cell)).reduce(Rect::union))
            .filter(|rect| !rect.is_empty())
    }

    fn cell_of(&self, index: usize) -> usize {
        self.layout.cells.partition_point(|cell| cell.index <= index) - 1
    }

    fn cell_rect(&self, cell: Cell) -> Rect {
        let Line { left, top, bottom, .. } = self.layout.lines[cell.line];
        Rect::spanning(Vec2::new(left + cell.leading, top), Vec2::new(left + cell.trailing, bottom))
            .translated(self.origin)
    }
}
