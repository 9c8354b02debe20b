//! The one source of all shaders: WGSL templates, the key that picks a variant of them, and the
//! uniform blocks that they read.

mod blocks;
mod extras;
mod program;
mod source;
mod template;

pub(crate) use blocks::{AmbienceBlock, BLOCK_BYTES, DrawBlock, MaterialBlock, SlotBlock};
pub(crate) use extras::{Extras, PhysicalProgram};
pub use program::Program;
pub(crate) use program::{Assembly, MESH_INPUTS, Sampling, location_of};
