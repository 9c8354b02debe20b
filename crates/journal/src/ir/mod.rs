//! The batch IR: the only thing a [`Backend`](crate::Backend) reads.
//!
//! [`Batches`] is a list of [`Step`]s. Each [`Pass`] nests three levels, so that the costliest
//! change happens least often: [`LayoutBatch`], [`MaterialBatch`], [`Draw`].
//!
//! # What a backend does
//!
//! 1. Upload [`Batches::stream`] to an `Rgba32Uint` texture, [`STREAM_WIDTH`] texels wide, and
//!    [`Batches::uniforms`] to a uniform buffer. Vertex shaders fetch quads, triangles and mesh
//!    instances from that texture, so their packing is no concern of the backend's.
//! 2. Walk the steps in order. Create a copy of each texture, mesh, target and program at first
//!    use, and free it when its [`Liveness`] ends; [`Cache`] does the bookkeeping.
//!
//! A backend knows formats, bindings and attachments, and no feature of the journal. The rules for
//! a copy that is missing are [`Pass::begin`], [`Storage::check_missing`] and
//! [`Pixels::of_missing`](crate::Pixels::of_missing).
//!
//! # Shaders
//!
//! [`MaterialBatch::wgsl`] has the entry points [`VERTEX_ENTRY`] and [`FRAGMENT_ENTRY`], and:
//!
//! | Group | Binding | Holds |
//! |---|---|---|
//! | 0 | 0 | the stream, a `texture_2d<u32>` without a sampler |
//! | 0 | n + 1 | uniform block n of [`MaterialBatch::block_bytes`], at [`Batches::uniform_offsets`] |
//! | 1 | 2n, 2n + 1 | texture n of [`Batches::textures`], and its sampler if it has one |
//!
//! # Conventions
//!
//! They are WebGPU's: clip space has y up and depth from 0 to 1, row 0 of every texture and target
//! is the top, and edges follow the top-left rule. A new target is transparent, and has a depth
//! buffer of its own, which starts at 1.

mod batches;
mod dump;
mod frames;
mod mesh;
mod pass;
mod pipeline;
mod wanted_gpu;

pub use self::wanted_gpu::WantedGpu;
pub use batches::{
    Batches, Call, Draw, Geometry, LayoutBatch, MaterialBatch, Step, TextureBinding,
};
pub use frames::FrameCounter;
pub use mesh::{Attribute, AttributeFormat, PackedMesh, VertexLayout};
pub use pass::{Attachment, Pass, PixelCopy};
pub use pipeline::{Pipeline, Topology};

pub use crate::record::STREAM_WIDTH;
pub use crate::resource::{Cache, Liveness, Origin, Patch, Revision, Storage, StorageFormat};
pub use crate::shader::Program;

/// The name of the vertex entry point.
pub const VERTEX_ENTRY: &str = "db_vertex";

/// The name of the fragment entry point.
pub const FRAGMENT_ENTRY: &str = "db_fragment";

/// The most textures that a draw call binds, besides the stream.
pub const MAX_TEXTURES: usize = 15;

/// The most uniform blocks that a draw call binds.
pub const MAX_BLOCKS: usize = 6;

/// The index buffer for [`Call::Quads`] of up to `count` quads.
pub fn quad_indices(count: u32) -> Vec<u32> {
    (0..count).flat_map(|quad| [0, 2, 1, 1, 2, 3].map(|corner| quad * 4 + corner)).collect()
}
