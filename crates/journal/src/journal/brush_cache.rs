//! The brushes of one flush, by what they were made from.
//!
//! Programs switch among a few brushes at almost every draw. Those sit in a small table that is
//! indexed directly, which answers sooner than the hash map behind it.

use rustc_hash::FxHashMap;

use super::brush::Brush;

const SLOTS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BrushKey {
    pub(super) pass_and_scene: u64,
    pub(super) stencil_and_hook_values: u64,
    pub(super) part_and_material: u64,
    pub(super) mesh: u64,
    pub(super) texture: u64,
    pub(super) version: u64,
}

impl BrushKey {
    /// Ids are handed out in sequence, so things that were made together get different slots.
    #[inline(always)]
    fn slot(&self) -> usize {
        let material = self.part_and_material.wrapping_mul(5);
        self.texture.wrapping_add(material).wrapping_add(self.mesh << 2) as usize % SLOTS
    }
}

pub(super) struct BrushCache {
    recent: Box<[Option<(BrushKey, Brush)>; SLOTS]>,
    all: FxHashMap<BrushKey, Brush>,
}

impl BrushCache {
    pub(super) fn new() -> Self {
        Self { recent: Box::new([None; SLOTS]), all: FxHashMap::default() }
    }

    #[inline(always)]
    pub(super) fn get(&mut self, key: BrushKey) -> Option<&Brush> {
        let slot = &mut self.recent[key.slot()];
        if !slot.as_ref().is_some_and(|(held, _)| *held == key) {
            *slot = Some((key, *self.all.get(&key)?));
        }
        slot.as_ref().map(|(_, brush)| brush)
    }

    pub(super) fn insert(&mut self, key: BrushKey, brush: Brush) {
        self.all.insert(key, brush);
    }

    pub(super) fn clear(&mut self) {
        self.recent.fill(None);
        self.all.clear();
    }
}
