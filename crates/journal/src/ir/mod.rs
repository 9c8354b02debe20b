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
//! 2. Walk the steps in order. Create a copy of each texture, mesh, recording and program at first
//!    use, and free it when its [`Liveness`] ends; [`Cache`] does the bookkeeping.
//!
//! # Shaders
//!
//! [`MaterialBatch::wgsl`] has the entry points [`VERTEX_ENTRY`] and [`FRAGMENT_ENTRY`], and:
//!
//! | Group | Binding | Holds |
//! |---|---|---|
//! | 0 | 0 to 3 | uniform blocks, at [`Draw::uniform_offsets`], of [`UNIFORM_BLOCK_BYTES`] |
//! | 0 | 4 | the stream, a `texture_2d<u32>` without a sampler |
//! | 1 | 2n, 2n + 1 | the texture and sampler of layer n, if it has a texture |
//!
//! # Conventions
//!
//! They are WebGPU's: clip space has y up and depth from 0 to 1, row 0 of every texture and target
//! is the top, and edges follow the top-left rule. Targets are RGBA8 without sRGB conversion, and
//! each has a depth and stencil buffer of its own, which starts at depth 1.

mod batches;
mod cache;
mod dump;
mod heap;
mod mesh;
mod pipeline;
mod resource;

pub use batches::{
    Batches, Call, Draw, Geometry, LayoutBatch, MaterialBatch, Pass, Step, TextureBinding,
};
pub use cache::{Cache, Liveness};
#[doc(hidden)]
pub use heap::__keep_heap_between_frames;
pub(crate) use mesh::FIRST_HOOK_LOCATION;
pub use mesh::{Attribute, AttributeFormat, PackedMesh, VertexLayout};
pub use pipeline::{Pipeline, Stencil, Topology};
pub use resource::{Origin, RetainedStream, Storage, StorageFormat};

pub use crate::shader::Program;
pub use crate::texture::{Patch, Revision};

/// The width in texels of the texture that holds a stream. Its last row may be partly filled.
pub const STREAM_WIDTH: u32 = 2048;

/// The size of one texel of a stream.
pub const STREAM_TEXEL_BYTES: u32 = 16;

/// The size to bind each uniform block with. [`Batches::uniforms`] is long enough for all of them.
pub const UNIFORM_BLOCK_BYTES: [u32; 4] = crate::shader::BLOCK_BYTES;

/// The name of the vertex entry point.
pub const VERTEX_ENTRY: &str = "db_vertex";

/// The name of the fragment entry point.
pub const FRAGMENT_ENTRY: &str = "db_fragment";

/// The most layers that a material has.
pub const MAX_LAYERS: usize = 4;

/// The index buffer for [`Call::Quads`] of up to `count` quads.
pub fn quad_indices(count: u32) -> Vec<u32> {
    (0..count).flat_map(|quad| [0, 2, 1, 1, 2, 3].map(|corner| quad * 4 + corner)).collect()
}
