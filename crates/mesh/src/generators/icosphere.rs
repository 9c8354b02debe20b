//! An icosphere is made of other nodes: cut each triangle in four, push the corners out, repeat.

use glam::Vec3;

use super::turn;
use crate::Mesh;
use crate::data::block::Block;
use crate::error::Arguments;
use crate::graph::node::Prepared;

/// A sphere of radius 1 whose triangles are nearly equal: an icosahedron, cut in four `levels`
/// times (at most 29), so 20 x 4^levels faces.
///
/// Its texture coordinates are a [`sphere`](crate::sphere)'s. Faces on the seam reach a little past
/// 0 or 1, so the texture should repeat.
#[doc(alias = "icosahedron")]
pub fn icosphere(levels: u32) -> Mesh {
    if let Err(error) = Arguments("icosphere").at_most("levels", levels, 29) {
        return Mesh::failing(error);
    }
    let round = |mesh: Mesh, _| {
        mesh.subdivide(1).edit(
            |_| {},
            |_, block| {
                let data = &mut block.vertices;
                data.positions.clone_from(&data.normals);
            },
        )
    };
    (0..levels).fold(Mesh::leaf(|| Prepared::stored(icosahedron())), round).spherical_uvs()
}

/// Two poles, and between them ten points that zigzag around the y axis.
fn icosahedron() -> Block {
    let height = 0.2_f32.sqrt();
    let belt = (0..10).map(|step| {
        let around = -turn(f64::from(step) / 10.0) * 2.0 * height;
        Vec3::new(around.y, if step % 2 == 0 { height } else { -height }, around.x)
    });
    let mut block = Block::default();
    block.vertices.positions = belt.chain([Vec3::Y, Vec3::NEG_Y]).collect();
    block.vertices.normals = block.vertices.positions.clone();
    for first in (0..10).step_by(2) {
        let [a, b, c, d] = [0, 1, 2, 3].map(|step| (first + step) % 10);
        for face in [[10, a, c], [a, b, c], [c, b, d], [b, 11, d]] {
            block.push_face(face);
        }
    }
    block
}
