//! How large a mesh may be.

use crate::Mesh;
use crate::error::{Result, check_limit};

impl Mesh {
    /// The most triangles in one [`VertexArray`](crate::VertexArray): about 4 GB with normals and
    /// texture coordinates.
    pub const MAX_BAKED_TRIANGLES: u64 = 1 << 27;

    /// The most triangles for a node or query that has to visit them all, such as
    /// [`filter_faces`](Self::filter_faces) or [`area`](Self::area).
    pub const MAX_SCANNED_TRIANGLES: u64 = 1 << 31;

    /// The most corners in one face or outline.
    pub const MAX_FACE_CORNERS: u64 = 1 << 24;
}

pub(crate) fn check_triangles(triangles: u64) -> Result<()> {
    check_limit("triangles to bake at once", triangles, Mesh::MAX_BAKED_TRIANGLES)
}

/// Refuses a block that could not be baked, well before its 32-bit indices could overflow.
pub(crate) fn check_corners(corners: usize) -> Result<()> {
    check_limit("corners to hold at once", corners as u64, 3 * Mesh::MAX_BAKED_TRIANGLES)
}
