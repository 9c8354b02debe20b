//! Chains of nodes never fail; what is wrong with one is reported when the mesh is prepared.

use std::error::Error;
use std::sync::Arc;

/// Why a mesh could not be prepared, measured or baked.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum MeshError {
    /// A generator or combinator was given something it cannot work with.
    #[error("{node}: {problem}")]
    BadArgument {
        /// The function that was called.
        node: &'static str,
        /// What it needs.
        problem: String,
    },
    /// Buffers, or the answers of a collection or wrapper, contradict each other.
    #[error("inconsistent mesh data: {0}")]
    Inconsistent(String),
    /// The mesh is past a stated limit. One that is too large to bake whole can still be
    /// [baked in chunks](crate::Mesh::bake_chunks).
    #[error("the mesh has at least {count} {what}, and the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are, or how many had been found.
        count: u64,
        /// How many there may be.
        limit: u64,
    },
    /// A boolean was given a mesh that encloses nothing, since it has holes in its surface.
    #[error(
        "{node}: mesh {input} is not a closed solid: it has {open_edges} open edges, one of them at {near}"
    )]
    NotClosed {
        /// The function that was called.
        node: &'static str,
        /// The place of that mesh among its arguments, from 0.
        input: usize,
        /// How many edges lack a face on their other side.
        open_edges: usize,
        /// One end of such an edge.
        near: glam::Vec3,
    },
    /// The number of faces or textures does not fit in 64 bits.
    #[error("the mesh has too many faces or textures to count in 64 bits")]
    Overflow,
    /// The system refused the memory for a baked mesh.
    #[error("there is not enough memory to bake the mesh whole; bake it in chunks")]
    OutOfMemory,
    /// The bake was cancelled.
    #[error("the bake was cancelled")]
    Cancelled,
    /// An error from your own collection or wrapper, or from the system.
    #[error(transparent)]
    Other(Arc<dyn Error + Send + Sync>),
}

impl MeshError {
    /// Wraps any error or message, for your own `prepare` to return.
    pub fn other(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Other(error.into().into())
    }
}

pub(crate) type Result<T, E = MeshError> = std::result::Result<T, E>;

pub(crate) fn check_limit(what: &'static str, count: u64, limit: u64) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(MeshError::TooLarge { what, count, limit }) }
}

/// Checks the arguments of the named node.
#[derive(Clone, Copy)]
pub(crate) struct Arguments(pub &'static str);

impl Arguments {
    pub(crate) fn error(self, problem: impl Into<String>) -> MeshError {
        MeshError::BadArgument { node: self.0, problem: problem.into() }
    }

    pub(crate) fn require(self, holds: bool, problem: &str) -> Result<Self> {
        if holds { Ok(self) } else { Err(self.error(problem)) }
    }

    pub(crate) fn positive(self, name: &str, value: f32) -> Result<Self> {
        if value > 0.0 && value.is_finite() {
            return Ok(self);
        }
        Err(self.error(format!("{name} must be positive and finite, but is {value}")))
    }

    pub(crate) fn at_most(self, name: &str, value: u32, most: u32) -> Result<Self> {
        if value <= most {
            return Ok(self);
        }
        Err(self.error(format!("{name} must be at most {most}, but is {value}")))
    }

    pub(crate) fn at_least(self, name: &str, value: u32, least: u32) -> Result<Self> {
        if value >= least {
            return Ok(self);
        }
        Err(self.error(format!("{name} must be at least {least}, but is {value}")))
    }
}
