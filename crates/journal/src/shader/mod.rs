//! The one source of all shaders: WGSL templates, the key that picks a variant of them, and the
//! uniform blocks that they read.

mod blocks;
mod program;
mod source;
mod template;

pub(crate) use blocks::{BLOCK_BYTES, DrawBlock, MaterialBlock, SlotBlock};
pub use program::Program;
pub(crate) use program::{Assembly, MESH_INPUTS, Sampling};
