//! Small textures share pages, so that switching between them is no change of state.
//!
//! A tile never moves, and needs no border, because the shader clamps each quad to its own tile.
//! Positions are in texels, so a page's texture is only as large as its tiles need.

use etagere::{AllocId, AtlasAllocator, size2};
use glam::UVec2;
use rustc_hash::FxHashMap;

use daybook_base::Id;

use super::{History, Liveness, Origin, Patch, Revision, Storage, StorageFormat, coverage_to_rgba};
use crate::PixelRect;

/// The largest texture that every device has.
const PAGE_SIDE_PX: i32 = 2048;
const MAX_TILE_SIDE_PX: u32 = 512;
const FLUSHES_BETWEEN_SWEEPS: u64 = 64;

#[derive(Default)]
pub(crate) struct Atlas {
    pages: Vec<Page>,
    tiles: FxHashMap<Id, Tile>,
    flush: u64,
    is_swept: bool,
}

struct Page {
    allocator: AtlasAllocator,
    history: History,
    live_bytes: usize,
    extent_px: UVec2,
    storage: Option<Storage>,
}

struct Tile {
    page: usize,
    allocation: AllocId,
    patch: Patch,
    texture: Liveness,
    /// A dropped texture keeps its place until the draws that use it have been flushed.
    last_flush: u64,
}

impl Atlas {
    /// The page that holds this texture and its origin there, or `None` if it is not suited.
    pub(crate) fn place(&mut self, storage: &Storage) -> Option<(usize, UVec2)> {
        // A texture that changed once is likely to change again, which would churn the page.
        let is_suited = storage.size_px().max_element() <= MAX_TILE_SIDE_PX
            && storage.origin() == Origin::Pixels
            && storage.array_layers().is_none()
            && !storage.was_updated();
        if !is_suited {
            return None;
        }
        if !self.tiles.contains_key(&storage.id()) {
            self.insert(storage)?;
        }
        let tile = self.tiles.get_mut(&storage.id())?;
        tile.last_flush = self.flush;
        Some((tile.page, tile.patch.region.origin))
    }

    /// The page with all tiles placed so far.
    pub(crate) fn revision(&mut self, page: usize) -> Revision {
        let Page { history, extent_px, storage, .. } = &mut self.pages[page];
        let size_px = extent_px.map(u32::next_power_of_two);
        storage.take_if(|storage| storage.size_px() != size_px);
        let storage = storage.get_or_insert_with(|| {
            Storage::new(size_px, None, StorageFormat::Rgba8, Origin::Pixels, History::default())
        });
        Revision { storage: storage.clone(), history: history.clone() }
    }

    pub(crate) fn end_flush(&mut self) {
        self.flush += 1;
        self.is_swept = false;
        if self.flush.is_multiple_of(FLUSHES_BETWEEN_SWEEPS) {
            self.sweep();
        }
    }

    fn insert(&mut self, storage: &Storage) -> Option<()> {
        let revision = storage.revision();
        let pixels = &revision.history.sole_patch()?.bytes;
        let bytes = match storage.format() {
            StorageFormat::R8 => coverage_to_rgba(pixels),
            _ => pixels.clone(),
        };
        if !self.is_swept {
            self.is_swept = true;
            self.sweep();
        }
        let size_px = storage.size_px();
        let (index, allocation) = self.allocate(size_px)?;
        let origin = UVec2::from(allocation.rectangle.min.to_u32().to_array());
        let patch = Patch { region: PixelRect { origin, size: size_px }, layer: 0, bytes };

        let page = &mut self.pages[index];
        page.extent_px = page.extent_px.max(origin + size_px);
        page.live_bytes += History::cost_bytes(&patch);
        page.history.push(patch.clone());
        let (allocation, texture) = (allocation.id, storage.liveness());
        let tile = Tile { page: index, allocation, patch, texture, last_flush: self.flush };
        self.tiles.insert(storage.id(), tile);
        Some(())
    }

    fn allocate(&mut self, size_px: UVec2) -> Option<(usize, etagere::Allocation)> {
        let size = size2(size_px.x as i32, size_px.y as i32);
        let mut pages = self.pages.iter_mut().enumerate();
        pages.find_map(|(index, page)| Some((index, page.allocator.allocate(size)?))).or_else(
            || {
                let index = self.pages.len();
                Some((index, self.pages.push_mut(Page::new()).allocator.allocate(size)?))
            },
        )
    }

    /// Frees the tiles of dropped textures, and their pixels once they outweigh the rest.
    fn sweep(&mut self) {
        let is_dead =
            |_: &Id, tile: &mut Tile| tile.last_flush < self.flush && !tile.texture.is_alive();
        for (_, tile) in self.tiles.extract_if(is_dead) {
            let page = &mut self.pages[tile.page];
            page.allocator.deallocate(tile.allocation);
            page.live_bytes -= History::cost_bytes(&tile.patch);
        }
        for (index, page) in self.pages.iter_mut().enumerate() {
            if page.history.total_bytes() > 2 * page.live_bytes {
                let tiles = self.tiles.values().filter(|tile| tile.page == index);
                page.history = tiles.map(|tile| tile.patch.clone()).collect();
            }
            if page.live_bytes == 0 {
                (page.extent_px, page.storage) = (UVec2::ZERO, None);
            }
        }
    }
}

impl Page {
    fn new() -> Self {
        Self {
            allocator: AtlasAllocator::new(size2(PAGE_SIDE_PX, PAGE_SIDE_PX)),
            history: History::default(),
            live_bytes: 0,
            extent_px: UVec2::ZERO,
            storage: None,
        }
    }
}
