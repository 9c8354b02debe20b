//! For whoever takes a mesh whether or not it is baked yet.

use crate::{FaceCollection, Mesh, MeshError, VertexArray};

/// A [`Mesh`] or a [`VertexArray`]. It converts from either, and from a reference to one.
#[derive(Clone, Debug)]
pub enum MeshSource {
    /// A mesh that has yet to be baked.
    Lazy(Mesh),
    /// One that has been.
    Baked(VertexArray),
}

impl MeshSource {
    /// The baked mesh. A lazy one is baked at each call.
    pub fn bake(&self) -> Result<VertexArray, MeshError> {
        match self {
            Self::Lazy(mesh) => mesh.bake(),
            Self::Baked(array) => Ok(array.clone()),
        }
    }

    pub(crate) fn has_joints(&self) -> bool {
        match self {
            Self::Lazy(mesh) => mesh.channels().joints,
            Self::Baked(array) => array.channels().joints,
        }
    }
}

impl From<Mesh> for MeshSource {
    fn from(mesh: Mesh) -> Self {
        Self::Lazy(mesh)
    }
}

impl From<VertexArray> for MeshSource {
    fn from(mesh: VertexArray) -> Self {
        Self::Baked(mesh)
    }
}

impl<T: Clone + Into<Self>> From<&T> for MeshSource {
    fn from(mesh: &T) -> Self {
        mesh.clone().into()
    }
}
