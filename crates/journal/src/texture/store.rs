//! What all views of one texture share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use daybook_base::Id;
use glam::UVec2;

use super::{History, Patch, Revision};
use crate::PixelRect;
use crate::ir::{Origin, Storage, StorageFormat};

#[derive(Debug)]
pub(crate) struct Store {
    pub(crate) id: Id,
    pub(crate) size_px: UVec2,
    pub(crate) array_layers: Option<u32>,
    pub(crate) format: StorageFormat,
    pub(crate) origin: Origin,
    /// The id until the first update, then that of the latest. Lets a draw notice a change of
    /// pixels without taking the lock.
    version: AtomicU64,
    /// Whether a pass has ever drawn into this render target.
    drawn: AtomicBool,
    history: Mutex<History>,
}

impl Storage {
    pub(crate) fn new(
        size_px: UVec2,
        array_layers: Option<u32>,
        format: StorageFormat,
        origin: Origin,
        history: History,
    ) -> Self {
        let id = Id::next();
        let (version, drawn, history) = (id.get().into(), false.into(), history.into());
        Self(Arc::new(Store { id, size_px, array_layers, format, origin, version, drawn, history }))
    }

    /// Unique to this texture with its present pixels.
    #[inline]
    pub(crate) fn version(&self) -> u64 {
        self.0.version.load(Ordering::Acquire)
    }

    pub(crate) fn was_updated(&self) -> bool {
        self.version() != self.id().get()
    }

    pub(crate) fn revision(&self) -> Revision {
        Revision { storage: self.clone(), history: self.history().clone() }
    }

    /// Notes that a pass draws into this target, and tells whether it is the first.
    pub(crate) fn mark_drawn(&self) -> bool {
        !self.0.drawn.swap(true, Ordering::Relaxed)
    }

    pub(super) fn update(&self, patch: Patch) {
        let mut history = self.history();
        let layers = self.array_layers().unwrap_or(1);
        if layers == 1 && patch.region.size == self.size_px() {
            *history = History::default();
        }
        history.push(patch);
        // Flattening costs a texture's worth of bytes, so it waits until patches have added as much.
        let whole_bytes = self.layer_bytes() * layers as usize;
        if history.total_bytes() > 2 * whole_bytes + 4096 {
            *history = self.flattened(&history, layers);
        }
        self.0.version.store(Id::next().get(), Ordering::Release);
    }

    /// The same pixels as one patch for each layer.
    fn flattened(&self, history: &History, layers: u32) -> History {
        let pixel_bytes = self.format().pixel_bytes();
        let row_bytes = self.size_px().x as usize * pixel_bytes;
        let mut images = vec![vec![0; self.layer_bytes()]; layers as usize];
        for Patch { region, layer, bytes } in history.patches_since(None) {
            let rows = images[*layer as usize].chunks_exact_mut(row_bytes);
            let patch_rows = bytes.chunks_exact(region.size.x as usize * pixel_bytes);
            for (row, patch_row) in rows.skip(region.origin.y as usize).zip(patch_rows) {
                row[region.origin.x as usize * pixel_bytes..][..patch_row.len()]
                    .copy_from_slice(patch_row);
            }
        }
        let region = PixelRect::of_size(self.size_px());
        (0..)
            .zip(images)
            .map(|(layer, bytes)| Patch { region, layer, bytes: bytes.into() })
            .collect()
    }

    fn layer_bytes(&self) -> usize {
        self.size_px().x as usize * self.size_px().y as usize * self.format().pixel_bytes()
    }

    fn history(&self) -> MutexGuard<'_, History> {
        self.0.history.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
