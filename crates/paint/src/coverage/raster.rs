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

/// A number for each row of a band.
type Column = [Vec4; 2];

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
    cells: Vec<Column>,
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
        is_crisp: bool,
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
                marks.fill(0);
                cells[width..width + 2].fill([Vec4::ZERO; 2]);
            }
        }
        self.active.clear();
        if is_crisp {
            let levels = self.coverage.as_flattened_mut();
            levels.iter_mut().for_each(|level| *level = if *level >= 128 { 255 } else { 0 });
        }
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
            self.cells.resize(bands * self.stride, [Vec4::ZERO; 2]);
            self.marks.resize(bands * self.stride / TILE, 0);
        }
        bands
    }

    fn band(&mut self, band: usize) -> (&mut [Column], &mut [u8]) {
        let tiles = self.stride / TILE;
        (
            &mut self.cells[band * self.stride..][..self.stride],
            &mut self.marks[band * tiles..][..tiles],
        )
    }

    /// Adds the part of `line` that is within `limits` of the slab's `corner`, four rows at a time.
    ///
    /// Within one row the line is a ramp. The area that is right of it and left of some x grows as
    /// a parabola and then as a straight line, and a cell gets the second difference of that.
    #[inline(always)]
    fn add(&mut self, line: &Line, corner: Vec2, limits: Vec2) {
        let (top, bottom) = (line.top - corner, line.bottom - corner);
        let slope = (bottom.x - top.x) / (bottom.y - top.y);
        let (first_y, last_y) = (clamp(top.y, limits.y), clamp(bottom.y, limits.y));
        let on_line = |y: Vec4| y.max(Vec4::splat(first_y)).min(Vec4::splat(last_y));
        let x_at =
            |y: Vec4| ((y - top.y) * slope + top.x).max(Vec4::ZERO).min(Vec4::splat(limits.x));
        let mut row = first_y as i32 & !3;
        while (row as f32) < last_y {
            let rows = Vec4::new(0.0, 1.0, 2.0, 3.0) + row as f32;
            let (from_y, to_y) = (on_line(rows), on_line(rows + 1.0));
            let (from_x, to_x) = (x_at(from_y), x_at(to_y));
            let (left, right) = (from_x.min(to_x), from_x.max(to_x));
            let (height, width) = ((to_y - from_y) * line.winding, right - left);
            let bend = 0.5 * height / width.max(Vec4::splat(1e-12));

            let ends = if slope < 0.0 { [to_x.w, from_x.x] } else { [from_x.x, to_x.w] };
            let [first, last] = [whole_part(ends[0]), whole_part(ends[1])];
            let (band, half) = (row as usize / BAND * self.stride, row as usize / 4 % 2);
            let columns = band + first..band + last.max(first) + 2;
            let mut past_left = first as i32 as f32 - left;
            let (mut area, mut covered) = (Vec4::ZERO, Vec4::ZERO);
            let [cells @ .., next] = &mut self.cells[columns.clone()] else { unreachable!() };
            for cell in cells {
                past_left += 1.0;
                let along = past_left.max(Vec4::ZERO).min(width);
                let next_area = along * along * bend + (past_left - width).max(Vec4::ZERO) * height;
                cell[half] += next_area - area - covered;
                (covered, area) = (next_area - area, next_area);
            }
            next[half] += height - covered;

            let marks = &mut self.marks[columns.start / TILE..(columns.end - 1) / TILE + 1];
            marks[0] = 1;
            marks[marks.len() - 1] = 1;
            if marks.len() > 2 {
                marks.fill(1);
            }
            row += 4;
        }
    }
}

/// Rounds a number from 0 to the side of a target down, sooner than `as` does. A whole number can
/// also come out one less, which only costs a cell.
#[inline(always)]
fn whole_part(value: f32) -> usize {
    let rounded = (value - 0.5 + ROUNDER).to_bits();
    (rounded - ROUNDER.to_bits()) as usize
}

/// `value` within 0 and `limit`, and 0 for NaN. Unlike `f32::clamp`, it is two instructions.
#[inline(always)]
fn clamp(value: f32, limit: f32) -> f32 {
    let positive = if value > 0.0 { value } else { 0.0 };
    if positive < limit { positive } else { limit }
}

/// The winding of a band's eight rows, from left to right.
struct RunningSum {
    windings: Column,
    is_even_odd: bool,
}

impl RunningSum {
    fn new(rule: FillRule) -> Self {
        Self { windings: [Vec4::ZERO; 2], is_even_odd: rule == FillRule::EvenOdd }
    }

    /// Moves on by one column, whose cell is left empty, and returns its coverage.
    #[inline(always)]
    fn take(&mut self, cell: &mut Column) -> [u8; BAND] {
        self.windings[0] += cell[0];
        self.windings[1] += cell[1];
        *cell = [Vec4::ZERO; 2];
        let level = |mut winding: Vec4| {
            if self.is_even_odd {
                winding -= ((winding * 0.5 + ROUNDER) - ROUNDER) * 2.0;
            }
            winding.abs().min(Vec4::ONE) * 255.0 + ROUNDER
        };
        // A level is the lowest byte of its float.
        let [low, high]: [[u64; 2]; 2] =
            bytemuck::cast([level(self.windings[0]), level(self.windings[1])]);
        let gather = |[a, b]: [u64; 2]| {
            let bytes = a & 0xff_0000_00ff | (b & 0xff_0000_00ff) << 16;
            (bytes | bytes >> 24) & 0xffff_ffff
        };
        (gather(low) | gather(high) << 32).to_le_bytes()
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
    fn sweep(mut self, cells: &mut [Column], marks: &[u8], mut sum: RunningSum) {
        let mut next = next_mark(marks, 0);
        while let Some(first_tile) = next {
            let mut end_tile = first_tile;
            while let Some(tile) = next.filter(|&tile| tile <= end_tile + MAX_GAP_TILES) {
                end_tile = tile + 1;
                next = next_mark(marks, end_tile);
            }
            let [start, end, span_end] =
                [first_tile * TILE, end_tile * TILE, next.map_or(self.width, |tile| tile * TILE)]
                    .map(|x| x.min(self.width));
            let offset = self.offset();
            self.coverage.extend(cells[start..end].iter_mut().map(|cell| sum.take(cell)));
            self.push(start, end, MaskFill::Pixels(offset));

            // Level edges leave no mark, so the rows of a span can differ.
            let column = sum.take(&mut [Vec4::ZERO; 2]);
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
