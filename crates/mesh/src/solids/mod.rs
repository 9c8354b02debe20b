//! The nodes that need a library for solid geometry. Each works on whole meshes when it is
//! prepared, and keeps its result.

mod boolean;
mod exchange;
mod shapes;
mod simplify;

pub use self::boolean::{difference, intersection, union};
pub use self::shapes::implicit;
use crate::Mesh;

impl Mesh {
    /// The most triangles that go into one boolean, hull or simplification.
    pub const MAX_SOLID_TRIANGLES: u64 = 1 << 23;
}

/// Passes if this prepared mesh is small enough.
fn check_size(mesh: &Mesh) -> crate::error::Result<()> {
    crate::error::check_limit(
        "triangles in one operation on solids",
        mesh.summary().topology.work(),
        Mesh::MAX_SOLID_TRIANGLES,
    )
}
