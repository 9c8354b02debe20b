//! The state that a graphics API compiles together.

use super::{Program, VertexLayout};
use crate::{BlendRule, ColorMask, Cull, Depth, Winding};

/// A program with its fixed-function state: a key for a cache of pipelines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pipeline {
    /// Stands for the shader source, as a key for a cache of programs.
    pub program: Program,
    /// How to read the mesh's vertex buffer. Has no attributes for streamed geometry.
    pub vertex_layout: VertexLayout,
    /// What the vertices make.
    pub topology: Topology,
    /// The rules for colour and for alpha, or `None` to replace.
    pub blend: Option<[BlendRule; 2]>,
    /// The channels that are written.
    pub color_mask: ColorMask,
    /// The depth test.
    pub depth: Depth,
    /// The faces that are left out.
    pub cull: Cull,
    /// The winding of front faces, as seen in the picture.
    pub front_face: Winding,
}

/// What a list of vertices makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// A triangle from each three.
    Triangles,
    /// A line one pixel wide from each two.
    Lines,
    /// One pixel from each.
    Points,
}
