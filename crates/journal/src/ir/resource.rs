//! Textures and retained streams, as a backend sees them.

use std::sync::Arc;

use daybook_base::Id;
use glam::UVec2;

use super::Liveness;
use crate::Msaa;
use crate::log::Record;
use crate::texture::Store;

/// One texture object on the device. Several [`Texture`](crate::Texture)s can be views of it.
#[derive(Clone, Debug)]
pub struct Storage(pub(crate) Arc<Store>);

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
}

/// What a stored pixel holds. Neither format converts from sRGB when it is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StorageFormat {
    /// Four normalised bytes, premultiplied.
    Rgba8,
    /// One normalised byte, in the red channel.
    R8,
}

impl StorageFormat {
    /// The size of a pixel.
    pub const fn pixel_bytes(self) -> usize {
        match self {
            Self::Rgba8 => 4,
            Self::R8 => 1,
        }
    }
}

/// Where a texture's pixels come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// From [`Step::Upload`](super::Step::Upload).
    Pixels,
    /// From passes, whose samples are resolved before it is read.
    Target(Msaa),
    /// From the host, which hands its texture to the backend.
    Host,
}

/// The stream of a recording. It never changes, so it is uploaded once.
#[derive(Clone, Debug)]
pub struct RetainedStream(Arc<Retained>);

#[derive(Debug)]
struct Retained {
    id: Id,
    records: Box<[Record]>,
    table_start: u32,
}

impl RetainedStream {
    pub(crate) fn new(records: Box<[Record]>, table_start: u32) -> Self {
        Self(Arc::new(Retained { id: Id::next(), records, table_start }))
    }

    /// The key for a backend's copy.
    pub fn id(&self) -> Id {
        self.0.id
    }

    /// The texels, as in [`Batches::stream`](super::Batches::stream).
    pub fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0.records)
    }

    /// How long a backend's copy is needed.
    pub fn liveness(&self) -> Liveness {
        Liveness::of(&self.0)
    }

    pub(crate) fn table_start(&self) -> u32 {
        self.0.table_start
    }
}
