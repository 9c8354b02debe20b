//! The heap is a texture of the stream's kind that lasts from flush to flush. It holds the records
//! of recordings and the coverage of kept paths, so that they are uploaded once.
//!
//! Blocks are only ever appended. Once most of them are no longer drawn, the heap starts afresh,
//! and each block that is still wanted comes back the next time it is drawn.

use daybook_base::Id;
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::{History, Origin, Patch, Revision, Storage, StorageFormat};

use crate::record::{STREAM_WIDTH, Texel, blocks};

/// A heap below this size, 4 MiB, is not worth emptying.
const SMALL_TEXELS: u32 = 1 << 18;
/// Unless it has more blocks than this, since keeping track of a tiny one takes more than its
/// texels.
const FEW_BLOCKS: usize = 2048;
/// A block that has not been drawn for this many flushes counts as unwanted.
const FLUSHES_UNTIL_UNWANTED: u64 = 120;

#[derive(Default)]
pub(crate) struct Heap {
    blocks: FxHashMap<Id, Block>,
    /// The ids of the blocks that are known by their contents.
    ids: FxHashMap<Box<[Texel]>, Id>,
    /// The texels in `history`.
    written: u32,
    history: History,
    /// Those that follow, and are not in it yet.
    appended: Vec<Texel>,
    storage: Option<Storage>,
    flush: u64,
    /// The size at which the wanted blocks are next added up.
    next_census: u32,
}

struct Block {
    address: u32,
    texels: u32,
    last_flush: u64,
}

impl Heap {
    /// The address of the block `id`, which holds `texels`.
    #[inline]
    pub(crate) fn place(&mut self, id: Id, texels: &[Texel]) -> u32 {
        let address = self.len();
        let block = self.blocks.entry(id).or_insert_with(|| {
            self.appended.extend_from_slice(texels);
            Block { address, texels: texels.len() as u32, last_flush: 0 }
        });
        block.last_flush = self.flush;
        block.address
    }

    /// The address of a small block that holds `texels`, which all who ask for the same share.
    pub(crate) fn share(&mut self, texels: &[Texel]) -> u32 {
        let known = self.ids.get(texels).copied();
        let id = known.unwrap_or_else(|| *self.ids.entry(texels.into()).or_insert(Id::next()));
        self.place(id, texels)
    }

    /// The size in texels.
    pub(crate) fn len(&self) -> u32 {
        self.written.saturating_add(self.appended.len() as u32)
    }

    /// The heap with all blocks placed so far. It has room to grow, up to `max_rows`.
    pub(crate) fn revision(&mut self, max_rows: u32) -> Revision {
        for (region, bytes) in blocks(self.written, &self.appended) {
            self.history.push(Patch { region, layer: 0, bytes: bytes.into() });
        }
        self.written = self.len();
        self.appended = Vec::new();

        let rows = self.written.div_ceil(STREAM_WIDTH).max(1);
        self.storage.take_if(|storage| !(rows..=max_rows).contains(&storage.size_px().y));
        let storage = self.storage.get_or_insert_with(|| {
            let size_px =
                UVec2::new(STREAM_WIDTH, rows.next_power_of_two().min(max_rows).max(rows));
            Storage::new(
                size_px,
                None,
                StorageFormat::Rgba32Uint,
                Origin::Pixels,
                History::default(),
            )
        });
        Revision { storage: storage.clone(), history: self.history.clone() }
    }

    /// Starts afresh if most of the heap is unwanted, or if it is near `max_texels`.
    pub(crate) fn end_flush(&mut self, max_texels: u32) {
        let is_tight = self.len() > max_texels / 2;
        let is_due =
            self.flush.is_multiple_of(FLUSHES_UNTIL_UNWANTED) || self.len() > self.next_census;
        let is_small = self.len() <= SMALL_TEXELS && self.blocks.len() <= FEW_BLOCKS;
        if is_tight || (is_due && !is_small) {
            let patience = if is_tight { 1 } else { FLUSHES_UNTIL_UNWANTED };
            let wanted =
                self.blocks.values().filter(|block| self.flush - block.last_flush < patience);
            let wanted: u64 = wanted.map(|block| u64::from(block.texels)).sum();
            if 2 * wanted < self.len().into() || self.len() > max_texels {
                *self = Self { flush: self.flush, ..Self::default() };
            }
            self.next_census = self.len().saturating_add(self.len() / 2);
        }
        self.flush += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiny_blocks_that_are_drawn_once_do_not_pile_up() {
        let mut heap = Heap::default();
        for _ in 0..10_000 {
            heap.place(Id::next(), &[Texel::default()]);
            heap.end_flush(u32::MAX);
            assert!(heap.blocks.len() <= FEW_BLOCKS + FLUSHES_UNTIL_UNWANTED as usize);
        }
    }
}
