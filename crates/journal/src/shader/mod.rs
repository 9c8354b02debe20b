//! The one source of all shaders: WGSL templates, the key that picks a variant of them, and the
//! uniform blocks that they read.

mod blocks;
mod hook;
mod program;
mod source;
mod template;

pub(crate) use blocks::{BLOCK_BYTES, DrawBlock, MaterialBlock, SceneBlock};
pub(crate) use hook::{HookAttribute, MAX_HOOK_ATTRIBUTES, UniformWords};
pub use hook::{Shader, ShaderError, UniformValue};
pub use program::Program;
pub(crate) use program::{Detail, Primitive};
