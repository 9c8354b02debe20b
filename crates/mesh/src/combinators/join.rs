//! Many meshes as one. A face is found by binary search or by division, never by a linear search.

use std::borrow::Borrow;
use std::sync::Arc;

use glam::{DAffine3, Mat4, Vec3};

use super::transform::affine;
use crate::error::Arguments;
use crate::graph::node::{Prepared, Summary};
use crate::graph::route::{Joined, Route};
use crate::graph::topology::Topology;
use crate::{Channels, Mesh, MeshError};

/// The faces of all the meshes, in order.
///
/// The result has every channel that any of them has. Where one lacks a channel it gets neutral
/// values: flat normals, white, no movement in a morph, and otherwise zero.
pub fn join(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    Mesh::node(meshes.into_iter().collect(), |inputs, _| {
        let inputs = inputs.iter().filter(|mesh| mesh.summary().topology.faces > 0);
        let topology = Topology::joined(inputs.clone().map(|mesh| &mesh.summary().topology))?;
        let mut total = Summary::new(topology, Channels::default());
        let (mut parts, mut first_face) = (Vec::new(), 0);
        for mesh in inputs {
            let part = mesh.summary();
            parts.push(Joined { mesh: mesh.clone(), first_face, first_texture: total.textures });
            first_face += part.topology.faces;
            total.textures =
                total.textures.checked_add(part.textures).ok_or(MeshError::Overflow)?;
            total.channels.include(&part.channels);
            total.effort = total.effort.max(part.effort);
            total.block_faces = total.block_faces.max(part.block_faces);
        }
        parts.shrink_to_fit();
        Ok(Prepared::route(total, Route::join(parts)))
    })
}

impl Mesh {
    /// The faces of this mesh, then those of `other`. [`join`] takes any number.
    pub fn join(&self, other: impl Borrow<Self>) -> Self {
        join([self.clone(), other.borrow().clone()])
    }

    /// One copy under each matrix. The matrices must be finite and without perspective.
    ///
    /// Each copy is computed anew; [`cache`](Self::cache) a costly mesh first.
    pub fn repeat(&self, matrices: impl IntoIterator<Item = Mat4>) -> Self {
        let matrices: Option<Arc<[DAffine3]>> = matrices.into_iter().map(affine).collect();
        self.derive(move |input, _| {
            let problem = "every matrix or point must be finite, and without perspective";
            let matrices = matrices.clone().ok_or_else(|| Arguments("repeat").error(problem))?;
            let mut summary = input.summary().clone();
            summary.topology = Topology::joined(matrices.iter().map(|_| &summary.topology))?;
            Ok(Prepared::route(summary, Route::Repeat(matrices)))
        })
    }

    /// One copy moved to each point.
    pub fn repeat_at(&self, points: impl IntoIterator<Item = Vec3>) -> Self {
        self.repeat(points.into_iter().map(Mat4::from_translation))
    }
}

/// A mesh with no faces.
impl Default for Mesh {
    fn default() -> Self {
        join([])
    }
}
