//! What all views of one texture share.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use daybook_base::Id;
use glam::UVec2;

use super::{History, Liveness, Patch, Revision};
use crate::record::{STREAM_WIDTH, Texel};
use crate::{DrawError, Msaa, PixelRect};

/// One texture object on the device. Several [`Texture`](crate::Texture)s can be views of it.
#[derive(Clone, Debug)]
pub struct Storage(Arc<Store>);

impl Storage {
    /// The key for a backend's copy.
    #[inline]
    pub fn id(&self) -> Id {
        self.0.id
    }

    /// Width and height.
    #[inline]
    pub fn size_px(&self) -> UVec2 {
        self.0.size_px
    }

    /// The number of layers of an array texture, or `None` for a plain one.
    pub fn array_layers(&self) -> Option<u32> {
        self.0.array_layers
    }

    /// What a pixel holds.
    pub fn format(&self) -> StorageFormat {
        self.0.format
    }

    /// Where the pixels come from.
    pub fn origin(&self) -> Origin {
        self.0.origin
    }

    /// How long a backend's copy is needed.
    pub fn liveness(&self) -> Liveness {
        Liveness::of(&self.0)
    }

    /// What a backend asks when it is to read this texture and has no copy. A target that no
    /// backend has drawn into is transparent by right, and anything else has been lost.
    pub fn check_missing(&self) -> Result<(), DrawError> {
        let is_blank =
            matches!(self.origin(), Origin::Target(_)) && !self.0.drawn.load(Ordering::Relaxed);
        if is_blank { Ok(()) } else { Err(DrawError::ContentsLost) }
    }
}

/// What a stored pixel holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StorageFormat {
    /// Four normalised bytes, which are sampled as they are.
    Rgba8,
    /// The same, but the colours are converted from sRGB to linear light before they are filtered.
    Rgba8Srgb,
    /// Four floats of 16 bits.
    Rgba16Float,
    /// One normalised byte, in the red channel.
    R8,
    /// Four words of data. They are fetched, never sampled.
    Rgba32Uint,
    /// A depth of at least 24 bits. Its sampler compares: a sample is 1 where the shader's depth is
    /// less or equal.
    Depth24,
}

impl StorageFormat {
    /// The size of a pixel.
    pub const fn pixel_bytes(self) -> usize {
        match self {
            Self::Rgba8 | Self::Rgba8Srgb | Self::Depth24 => 4,
            Self::Rgba16Float => 8,
            Self::R8 => 1,
            Self::Rgba32Uint => 16,
        }
    }
}

/// Where a texture's pixels come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// From [`Step::Upload`](crate::ir::Step::Upload).
    Pixels,
    /// From passes, whose samples are resolved before it is read.
    Target(Msaa),
    /// From the host, which hands its texture to the backend.
    Host,
}

#[derive(Debug)]
struct Store {
    id: Id,
    size_px: UVec2,
    array_layers: Option<u32>,
    format: StorageFormat,
    origin: Origin,
    /// The id until the first update, then that of the latest. Lets a draw notice a change of
    /// pixels without taking the lock.
    version: AtomicU64,
    /// Whether a backend has ever drawn into this render target.
    drawn: AtomicBool,
    history: Mutex<History>,
    /// Textures that stand for earlier revisions, each with its stamp.
    snapshots: Mutex<Vec<(Id, Weak<Store>)>>,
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
        Self(Arc::new(Store {
            id,
            size_px,
            array_layers,
            format,
            origin,
            version,
            drawn,
            history,
            snapshots: Mutex::default(),
        }))
    }

    /// A texture with these tightly packed rows.
    pub(crate) fn filled(size_px: UVec2, format: StorageFormat, bytes: Arc<[u8]>) -> Self {
        let whole = Patch { region: PixelRect::of_size(size_px), layer: 0, bytes };
        Self::new(size_px, None, format, Origin::Pixels, [whole].into_iter().collect())
    }

    /// A texture of data that is laid out as a stream is.
    pub(crate) fn of_texels(mut texels: Vec<Texel>) -> Self {
        let width = STREAM_WIDTH as usize;
        texels.resize(texels.len().max(1).next_multiple_of(width), [0; 4]);
        let size_px = UVec2::new(STREAM_WIDTH, (texels.len() / width) as u32);
        Self::filled(size_px, StorageFormat::Rgba32Uint, bytemuck::cast_slice(&texels).into())
    }

    /// A render target with one sample.
    pub(crate) fn target(size_px: UVec2, format: StorageFormat) -> Self {
        Self::new(size_px, None, format, Origin::Target(Msaa::Off), History::default())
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

    pub(crate) fn mark_drawn(&self) {
        self.0.drawn.store(true, Ordering::Relaxed);
    }

    /// A texture that never changes, with the pixels of an earlier revision. All who ask share it.
    pub(super) fn snapshot(revision: &Revision) -> Self {
        let Store { size_px, array_layers, format, origin, ref snapshots, .. } =
            *revision.storage.0;
        let mut snapshots = snapshots.lock().unwrap_or_else(PoisonError::into_inner);
        snapshots.retain(|(_, store)| store.strong_count() > 0);
        let known = snapshots.iter().find(|(stamp, _)| *stamp == revision.stamp());
        known.and_then(|(_, store)| store.upgrade()).map(Self).unwrap_or_else(|| {
            let snapshot =
                Self::new(size_px, array_layers, format, origin, revision.history.clone());
            snapshots.push((revision.stamp(), Arc::downgrade(&snapshot.0)));
            snapshot
        })
    }

    pub(crate) fn update(&self, patch: Patch) {
        let mut history = self.history();
        let layers = self.array_layers().unwrap_or(1);
        if layers == 1 && patch.region.size == self.size_px() {
            *history = History::default();
        }
        history.push(patch);
        // Flattening costs a texture's worth of bytes, so it waits until patches have added as
        // much.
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

/// One-channel pixels as premultiplied white.
pub(crate) fn coverage_to_rgba(coverage: &[u8]) -> Arc<[u8]> {
    coverage.iter().flat_map(|&alpha| [alpha; 4]).collect()
}
