//! Adds up edges into the exact area that a shape covers in each pixel.
//!
//! An edge adds its height to the winding of everything to its right. Each *cell* holds how much
//! the winding changes from the pixel before, so a running sum along the row gives the coverage,
//! and only cells that an edge passes through are ever visited.
//!
//! Rows come in *bands* of eight, stored column by column, so that one running sum serves eight
//! rows at once. A band becomes strips of coverage where it has edges, and spans between them.

use std::cell::Cell;

use daybook_journal::{Mask, MaskFill, MaskPiece};
use glam::{IVec2, UVec2, Vec2, Vec4};

use super::edges::Line;
use crate::FillRule;

const BAND: usize = 8;
/// The columns that are marked together as having an edge.
const TILE: usize = 4;
/// A gap of up to this many tiles between two strips costs less as part of them than as a span.
const MAX_GAP_TILES: usize = 3;
/// The cells that are worked on at once, 1 MiB. A larger mask takes several *slabs* of rows.
const SLAB_CELLS: usize = 1 << 18;
/// A mask with no more pixels than this is cheapest as one quad.
const MAX_DENSE_PIXELS: u32 = 48 * 48;
/// The most memory for lines and coverage that a thread keeps from one path to the next.
const MAX_KEPT_BYTES: usize = 32 << 20;

/// Adding this leaves a number's nearest integer in the lowest bits.
const ROUNDER: f32 = (3 << 22) as f32;

/// Between masks, all cells are zero and no tile is marked.
#[derive(Default)]
pub(super) struct Scratch {
    pub(super) lines: Vec<Line>,
    /// The lines in the order of their first slabs, and those that reach the current one.
    sorted: Vec<Line>,
    active: Vec<Line>,
    slab: Slab,
    pieces: Vec<MaskPiece>,
    /// Each is a band's eight bytes of one column.
    coverage: Vec<[u8; BAND]>,
}

#[derive(Default)]
struct Slab {
    cells: Vec<[f32; BAND]>,
    marks: Vec<u8>,
    /// The columns of a band, with two to spare, in whole words of marks.
    stride: usize,
}

/// Lends this thread's working memory. Clearing it for each path would cost more than the path.
pub(super) fn with_scratch<T>(work: impl FnOnce(&mut Scratch) -> T) -> T {
    thread_local!(static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) });
    let mut scratch = SCRATCH.take().unwrap_or_default();
    let result = work(&mut scratch);
    if size_of::<Line>() * 3 * scratch.lines.capacity() + BAND * scratch.coverage.capacity()
        <= MAX_KEPT_BYTES
    {
        SCRATCH.set(Some(scratch));
    }
    result
}

impl Scratch {
    /// The mask of the lines, all of which are between the pixels `first` and `end` of a window at
    /// `window_origin`.
    pub(super) fn rasterize(
        &mut self,
        window_origin: IVec2,
        [first, end]: [UVec2; 2],
        rule: FillRule,
        is_dense: bool,
    ) -> Mask {
        let size = end.saturating_sub(first);
        if size.min_element() == 0 {
            return Mask::new(Vec::new(), Vec::new());
        }
        let (origin, [width, height]) =
            (window_origin + first.as_ivec2(), size.to_array().map(|side| side as usize));
        let (bands, is_dense) =
            (height.div_ceil(BAND), is_dense || size.element_product() <= MAX_DENSE_PIXELS);
        let slab_bands = self.slab.fit(width, bands);
        self.pieces.clear();
        self.coverage.clear();
        if is_dense {
            self.coverage.resize(width * bands, [0; BAND]);
            self.pieces.push(MaskPiece {
                origin,
                size: [width as u16, height as u16],
                fill: MaskFill::Pixels(0),
            });
        }

        let slab_rows = (slab_bands * BAND) as f32;
        let slab_ends = self.sort_by_slab(bands.div_ceil(slab_bands), first.y as f32, slab_rows);
        for (number, first_band) in (0..bands).step_by(slab_bands).enumerate() {
            let corner = first.as_vec2() + Vec2::Y * (first_band * BAND) as f32;
            let limits = Vec2::new(width as f32, slab_rows);
            if slab_ends.is_empty() {
                self.lines.iter().for_each(|line| self.slab.add(line, corner, limits));
            } else {
                self.active.retain(|line| line.bottom.y > corner.y);
                self.active
                    .extend_from_slice(&self.sorted[slab_ends[number]..slab_ends[number + 1]]);
                self.active.iter().for_each(|line| self.slab.add(line, corner, limits));
            }
            for band in first_band..bands.min(first_band + slab_bands) {
                let (cells, marks) = self.slab.band(band - first_band);
                if is_dense {
                    let mut sum = RunningSum::new(rule);
                    let columns = self.coverage[band..].iter_mut().step_by(bands);
                    columns.zip(&mut *cells).for_each(|(column, cell)| *column = sum.take(cell));
                    marks.fill(0);
                } else {
                    let origin = origin + IVec2::Y * (band * BAND) as i32;
                    let strips = Strips {
                        origin,
                        width,
                        rows: BAND.min(height - band * BAND),
                        pieces: &mut self.pieces,
                        coverage: &mut self.coverage,
                    };
                    strips.sweep(cells, marks, RunningSum::new(rule));
                }
                cells[width..width + 2].fill([0.0; BAND]);
            }
        }
        self.active.clear();
        if is_dense && self.coverage.iter().all(|&column| column == [0; BAND]) {
            return Mask::new(Vec::new(), Vec::new());
        }

        let mut texels = vec![[0; 4]; self.coverage.len().div_ceil(2)];
        let bytes = self.coverage.as_flattened();
        bytemuck::cast_slice_mut(&mut texels)[..bytes.len()].copy_from_slice(bytes);
        Mask::new(self.pieces.clone(), texels)
    }

    /// Returns where the lines of each slab start, and the last end. One slab needs no sorting.
    fn sort_by_slab(&mut self, slabs: usize, top: f32, slab_rows: f32) -> Vec<usize> {
        if slabs == 1 {
            return Vec::new();
        }
        let slab_of = |line: &Line| (((line.top.y - top) / slab_rows) as usize).min(slabs - 1);
        let mut starts = vec![0; slabs + 2];
        self.lines.iter().for_each(|line| starts[slab_of(line) + 2] += 1);
        (2..starts.len()).for_each(|slab| starts[slab] += starts[slab - 1]);
        self.sorted.resize(self.lines.len(), Line::default());
        for line in &self.lines {
            let next = &mut starts[slab_of(line) + 1];
            self.sorted[*next] = *line;
            *next += 1;
        }
        starts
    }
}

impl Slab {
    /// Makes room for as many of these bands as a slab holds, and returns how many that is.
    fn fit(&mut self, width: usize, bands: usize) -> usize {
        self.stride = (width + 2).next_multiple_of(TILE * size_of::<u64>());
        let bands = (SLAB_CELLS / BAND / self.stride).clamp(1, bands);
        if self.cells.len() < bands * self.stride {
            self.cells.resize(bands * self.stride, [0.0; BAND]);
            self.marks.resize(bands * self.stride / TILE, 0);
        }
        bands
    }

    fn band(&mut self, band: usize) -> (&mut [[f32; BAND]], &mut [u8]) {
        let tiles = self.stride / TILE;
        (
            &mut self.cells[band * self.stride..][..self.stride],
            &mut self.marks[band * tiles..][..tiles],
        )
    }

    /// Adds the part of `line` that is within `limits` of the slab's `corner`.
    #[inline]
    fn add(&mut self, line: &Line, corner: Vec2, limits: Vec2) {
        let (top, bottom) = (line.top - corner, line.bottom - corner);
        let slope = (bottom.x - top.x) / (bottom.y - top.y);
        let x_at = |y: f32| clamp(top.x + (y - top.y) * slope, limits.x);
        let (mut y, last_y) = (clamp(top.y, limits.y), clamp(bottom.y, limits.y));
        let (mut x, mut row) = (x_at(y), y as i32);
        while y < last_y {
            let next_y = if ((row + 1) as f32) < last_y { (row + 1) as f32 } else { last_y };
            let next_x = x_at(next_y);
            let ends = if x < next_x { [x, next_x] } else { [next_x, x] };
            self.add_in_row(row as usize, ends, (next_y - y) * line.winding);
            (x, y, row) = (next_x, next_y, row + 1);
        }
    }

    /// Adds a piece of an edge that rises by `height` between `left` and `right` within one row.
    #[inline(always)]
    fn add_in_row(&mut self, row: usize, [left, right]: [f32; 2], height: f32) {
        let (first, lane) = (left as i32, row % BAND);
        let (start, first_x) = (row / BAND * self.stride + first as usize, first as f32);
        if right <= first_x + 1.0 {
            // The pixel is covered right of the edge's middle, and the next one wholly.
            let passed_on = height * (0.5 * (left + right) - first_x);
            let [own, next] = &mut self.cells[start..start + 2] else { unreachable!() };
            own[lane] += height - passed_on;
            next[lane] += passed_on;
            self.marks[start / TILE] = 1;
            self.marks[(start + 1) / TILE] = 1;
            return;
        }
        // Each pixel that it passes through takes its share of the height in the same way.
        let (count, height_per_x) = ((right as i32 - first + 1) as usize, height / (right - left));
        let (mut from, mut side, mut passed_on) = (left, first_x, 0.0);
        let cells = &mut self.cells[start..=start + count];
        for cell in &mut cells[..count] {
            let to = if side + 1.0 < right { side + 1.0 } else { right };
            let share = (to - from) * height_per_x;
            let for_next = share * (0.5 * (from + to) - side);
            cell[lane] += passed_on + share - for_next;
            (from, side, passed_on) = (to, side + 1.0, for_next);
        }
        cells[count][lane] += passed_on;
        self.marks[start / TILE..=(start + count) / TILE].iter_mut().for_each(|mark| *mark = 1);
    }
}

/// `value` within 0 and `limit`, and 0 for NaN. Unlike `f32::clamp`, it is two instructions.
#[inline(always)]
fn clamp(value: f32, limit: f32) -> f32 {
    let positive = if value > 0.0 { value } else { 0.0 };
    if positive < limit { positive } else { limit }
}

/// The winding of a band's eight rows, from left to right.
struct RunningSum {
    windings: [Vec4; 2],
    is_even_odd: bool,
}

impl RunningSum {
    fn new(rule: FillRule) -> Self {
        Self { windings: [Vec4::ZERO; 2], is_even_odd: rule == FillRule::EvenOdd }
    }

    /// Moves on by one column, whose cell is left empty, and returns its coverage.
    #[inline(always)]
    fn take(&mut self, cell: &mut [f32; BAND]) -> [u8; BAND] {
        self.windings[0] += Vec4::from_slice(&cell[..4]);
        self.windings[1] += Vec4::from_slice(&cell[4..]);
        *cell = [0.0; BAND];
        let levels = self.windings.map(|mut winding| {
            if self.is_even_odd {
                winding -= ((winding * 0.5 + ROUNDER) - ROUNDER) * 2.0;
            }
            winding.abs().min(Vec4::ONE) * 255.0 + ROUNDER
        });
        bytemuck::cast::<_, [u32; BAND]>(levels).map(|bits| bits as u8)
    }
}

/// Where one band's pieces go.
struct Strips<'a> {
    origin: IVec2,
    width: usize,
    rows: usize,
    pieces: &'a mut Vec<MaskPiece>,
    coverage: &'a mut Vec<[u8; BAND]>,
}

impl Strips<'_> {
    fn sweep(mut self, cells: &mut [[f32; BAND]], marks: &mut [u8], mut sum: RunningSum) {
        let mut next = next_mark(marks, 0);
        while let Some(first_tile) = next {
            let mut end_tile = first_tile;
            while let Some(tile) = next.filter(|&tile| tile <= end_tile + MAX_GAP_TILES) {
                (marks[tile], end_tile) = (0, tile + 1);
                next = next_mark(marks, end_tile);
            }
            let [start, end, span_end] =
                [first_tile * TILE, end_tile * TILE, next.map_or(self.width, |tile| tile * TILE)]
                    .map(|x| x.min(self.width));
            let offset = self.offset();
            self.coverage.extend(cells[start..end].iter_mut().map(|cell| sum.take(cell)));
            self.push(start, end, MaskFill::Pixels(offset));

            // Level edges leave no mark, so the rows of a span can differ.
            let column = sum.take(&mut [0.0; BAND]);
            let used = u64::MAX >> (8 * (BAND - self.rows));
            match u64::from_le_bytes(column) & used {
                0 => {}
                bits if bits == used => self.push(end, span_end, MaskFill::Solid),
                _ => {
                    self.push(end, span_end, MaskFill::Column(self.offset()));
                    self.coverage.push(column);
                }
            }
        }
    }

    fn offset(&self) -> u32 {
        (self.coverage.len() * BAND) as u32
    }

    fn push(&mut self, start: usize, end: usize, fill: MaskFill) {
        if start < end {
            let (origin, size) =
                (self.origin + IVec2::X * start as i32, [(end - start) as u16, self.rows as u16]);
            self.pieces.push(MaskPiece { origin, size, fill });
        }
    }
}

/// The first marked tile from `from` on. Eight are looked at in each step.
#[inline]
fn next_mark(marks: &[u8], from: usize) -> Option<usize> {
    let (words, mut skipped) = (marks.as_chunks::<8>().0, from % 8);
    for (index, &word) in words.iter().enumerate().skip(from / 8) {
        let word = u64::from_le_bytes(word) >> (8 * skipped);
        if word != 0 {
            return Some(index * 8 + skipped + word.trailing_zeros() as usize / 8);
        }
        skipped = 0;
    }
    None
}
