//! Which group was the latest to draw on each pixel.
//!
//! A tile of 8x8 pixels holds a 64-bit mask for each of a few groups, so that neighbours a pixel
//! apart are known not to overlap. Every shortcut here errs towards a later group, which can cost a
//! draw call but never changes the picture.

use glam::{UVec2, UVec4, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use crate::Rect;

const TILE_SIDE: u32 = 8;
const SLOTS: usize = 4;
const MAX_GRID_SIDE: f32 = 4096.0;
const CELLS_PER_RECORD: f32 = 2048.0;

/// A pixel's centre is half a pixel in. The rest allows for the rasteriser's rounding.
const CENTER_INSET: f32 = 0.46;

/// The tile visits that a pass may spend for each of its tiles, and for each draw. This keeps the
/// time linear in the log, however large the draws are.
const CREDIT_PER_TILE: usize = 16;
const CREDIT_PER_CALL: usize = 8;

/// How bounds map to cells, which are pixels unless there are too many or none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Grid {
    origin: Vec2,
    cells_per_unit: f32,
    size: Vec2,
    inset: f32,
}

/// The cells from `xy` up to `zw`.
#[derive(Clone, Copy)]
pub(super) struct Area(UVec4);

impl Grid {
    pub(super) fn of_target(size_px: UVec2, is_multisampled: bool) -> Self {
        let grid = Self::covering(Vec2::ZERO, size_px.as_vec2(), 1.0);
        // Only a pixel's centre is tested, so a draw that misses it leaves the pixel alone.
        let samples_centers = !is_multisampled && grid.cells_per_unit == 1.0;
        Self { inset: if samples_centers { CENTER_INSET } else { 0.0 }, ..grid }
    }

    /// A recording can be drawn at any zoom, so it has only the shapes themselves to go by.
    /// Its cells are in proportion to its records, so that a small one is cheap to make.
    pub(crate) fn of_recording(bounds: Rect, records: usize) -> Self {
        let bounds = if bounds.is_empty() { Rect::UNIT } else { bounds };
        let origin = bounds.min.floor();
        let size = bounds.max - origin;
        let affordable = (CELLS_PER_RECORD * records as f32 / size.element_product()).sqrt();
        Self::covering(origin, size, affordable.log2().floor().exp2().min(1024.0))
    }

    /// The scale is a power of two, so that whole coordinates fall on the borders of cells.
    fn covering(origin: Vec2, size: Vec2, max_cells_per_unit: f32) -> Self {
        let fitting = (MAX_GRID_SIDE / size.max_element()).log2().floor().exp2();
        let cells_per_unit = fitting.min(max_cells_per_unit);
        Self { origin, cells_per_unit, size: (size * cells_per_unit).ceil(), inset: 0.0 }
    }

    #[inline]
    pub(super) fn area(&self, bounds: Rect) -> Area {
        let sides = (bounds.to_vec4() - self.origin.xyxy()) * self.cells_per_unit;
        // Measured inwards from each side of the grid, truncation rounds every side outwards.
        let margins = Vec4::from((sides.xy(), self.size - sides.zw())) + self.inset;
        let margins = margins.max(Vec4::ZERO).min(self.size.xyxy()).as_ivec4().as_uvec4();
        Area((margins.xy(), self.size.as_ivec2().as_uvec2() - margins.zw()).into())
    }
}

#[derive(Clone, Copy, Default)]
struct Tile {
    levels: [u32; SLOTS],
    masks: [u64; SLOTS],
}

/// A group's level is its number plus `base`, which only grows, so no pass has to clear the tiles.
#[derive(Default)]
pub(super) struct Occupancy {
    tiles: Vec<Tile>,
    size_tiles: UVec2,
    base: u32,
    /// The level that every cell has at least.
    everywhere: u32,
    /// The level that no cell is above.
    top: u32,
    credit: usize,
}

impl Occupancy {
    pub(super) fn reset(&mut self, grid: &Grid) {
        if self.top > u32::MAX / 2 {
            *self = Self::default();
        }
        self.size_tiles = grid.size.as_uvec2().map(|cells| cells.div_ceil(TILE_SIDE));
        (self.base, self.everywhere) = (self.top, self.top);
        self.credit = CREDIT_PER_TILE * self.size_tiles.element_product() as usize;
    }

    /// The latest group within `area`.
    #[inline]
    pub(super) fn latest(&mut self, area: Area) -> u32 {
        let mut latest = self.everywhere;
        if latest < self.top
            && !self.visit(area, |tile, mask| latest = latest.max(tile.latest(mask)))
        {
            latest = self.top;
        }
        latest - self.base
    }

    #[inline]
    pub(super) fn cover(&mut self, area: Area, group: u32) {
        let (level, everywhere) = (self.base + group, self.everywhere);
        if level <= everywhere {
            return;
        }
        let tile_count = self.size_tiles.element_product() as usize;
        if self.tiles.len() < tile_count {
            self.tiles.resize(tile_count, Tile::default());
        }
        self.top = self.top.max(level);
        if !self.visit(area, |tile, mask| tile.cover(mask, level, everywhere)) {
            self.everywhere = level;
        }
    }

    /// Calls `each` with every tile of the area and its cells there, unless that is too much work.
    #[inline]
    fn visit(&mut self, Area(cells): Area, mut each: impl FnMut(&mut Tile, u64)) -> bool {
        self.credit += CREDIT_PER_CALL;
        if cells.xy().cmpge(cells.zw()).any() {
            return true;
        }
        let (first, last) = (cells.xy(), cells.zw() - 1);
        let (first_tile, last_tile) = (first / TILE_SIDE, last / TILE_SIDE);
        let Some(credit) =
            self.credit.checked_sub((last_tile - first_tile + 1).element_product() as usize)
        else {
            return false;
        };
        self.credit = credit;

        const EACH_ROW: u64 = 0x0101_0101_0101_0101;
        let (skip_first, skip_last) = (first % TILE_SIDE, TILE_SIDE - 1 - last % TILE_SIDE);
        let left = u64::from(u8::MAX << skip_first.x) * EACH_ROW;
        let right = u64::from(u8::MAX >> skip_last.x) * EACH_ROW;
        let (mut rows, bottom) = (u64::MAX << (8 * skip_first.y), u64::MAX >> (8 * skip_last.y));
        for y in first_tile.y..last_tile.y + 1 {
            if y == last_tile.y {
                rows &= bottom;
            }
            let start = (y * self.size_tiles.x + first_tile.x) as usize;
            let end = start + (last_tile.x - first_tile.x) as usize;
            let mut mask = rows & left;
            for tile in &mut self.tiles[start..end] {
                each(tile, mask);
                mask = rows;
            }
            each(&mut self.tiles[end], mask & right);
            rows = u64::MAX;
        }
        true
    }
}

impl Tile {
    #[inline]
    fn latest(&self, mask: u64) -> u32 {
        (0..SLOTS)
            .map(|slot| if self.masks[slot] & mask != 0 { self.levels[slot] } else { 0 })
            .fold(0, u32::max)
    }

    #[inline]
    fn cover(&mut self, mask: u64, level: u32, everywhere: u32) {
        if let Some(slot) = self.levels.iter().position(|&held| held == level) {
            self.masks[slot] |= mask;
            return;
        }
        // A slot is spent if what it holds is from an earlier pass or is now hidden.
        let is_spent = |slot: &usize| {
            self.levels[*slot] <= everywhere
                || (self.levels[*slot] < level && self.masks[*slot] & !mask == 0)
        };
        let slot = (0..SLOTS).find(is_spent).unwrap_or_else(|| self.merge_two_earliest());
        (self.levels[slot], self.masks[slot]) = (level, mask);
    }

    /// Returns the slot that this frees.
    fn merge_two_earliest(&mut self) -> usize {
        let mut slots: [usize; SLOTS] = std::array::from_fn(|slot| slot);
        slots.sort_unstable_by_key(|&slot| self.levels[slot]);
        self.masks[slots[1]] |= self.masks[slots[0]];
        slots[0]
    }
}
