//! A mesh that is already in memory.

use crate::{Image, Surface, VertexData};

/// Your own geometry, for `Mesh::from_buffers`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Buffers {
    /// The vertices. Their `indices` list every face's corners in turn.
    pub vertices: VertexData,
    /// How many corners each face has; empty if all are triangles.
    pub corner_counts: Vec<u32>,
    /// The surfaces in use.
    pub surfaces: Vec<Surface>,
    /// For each face, an index into `surfaces`; empty if faces have no surface.
    pub face_surfaces: Vec<u32>,
    /// The images that surfaces refer to.
    pub textures: Vec<Image>,
}
