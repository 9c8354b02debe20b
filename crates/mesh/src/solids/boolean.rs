//! Union, difference and intersection. Manifold works them out; this makes sure that it is given
//! what it needs, which is closed bodies that do not overlap within one operand.

use glam::Vec3;
use manifold_rust::csg_tree::CsgNode;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::OpType;

use super::check_size;
use super::exchange::{Exchange, Operand};
use crate::data::block::Block;
use crate::data::rows::RowLayout;
use crate::data::snap::snap_together;
use crate::error::{Arguments, Result};
use crate::graph::parallel::map_in_order;
use crate::{BakeProgress, Mesh, MeshError, join};

/// The solid that fills all of `meshes`, with no faces inside it.
///
/// Each must be [closed](Mesh::is_closed). It may have several bodies, which may overlap, but one
/// body should not pass through itself. Faces keep their normals, colours, textures and texture
/// coordinates, and lose morphs, skins and integer attributes.
///
/// ```
/// use daybook_mesh::{cube, glam::Vec3, union};
///
/// let brick = union([cube(), cube().translate(Vec3::X)]);
/// assert_eq!(brick.area()?, 10.0);
/// # Ok::<(), daybook_mesh::MeshError>(())
/// ```
pub fn union(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    boolean("union", OpType::Add, meshes.into_iter().collect())
}

/// The first of `meshes` without all the others. See [`union`] for what they must be.
pub fn difference(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    boolean("difference", OpType::Subtract, meshes.into_iter().collect())
}

/// What all of `meshes` have in common. See [`union`] for what they must be.
pub fn intersection(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    boolean("intersection", OpType::Intersect, meshes.into_iter().collect())
}

fn boolean(name: &'static str, operation: OpType, meshes: Vec<Mesh>) -> Mesh {
    // The join has every channel and every texture, and numbers the textures as the result will.
    let counts = meshes.clone();
    join(meshes).derive(move |all, progress| {
        check_size(all)?;
        let layout = RowLayout::of(&all.summary().channels);
        let mut blocks = blocks_of(all, &counts, &layout, progress)?;
        let is_finite =
            |block: &Block| block.vertices.positions.iter().all(|it: &Vec3| it.is_finite());
        Arguments(name).require(blocks.iter().all(is_finite), "the positions must be finite")?;
        snap_together(&mut Vec::from_iter(
            blocks.iter_mut().map(|block| &mut block.vertices.positions),
        ));

        let exchange = Exchange::new(layout, &blocks);
        let operands = map_in_order(blocks.into_iter().enumerate().collect(), |(input, block)| {
            progress.check()?;
            let not_closed =
                |(open_edges, near)| MeshError::NotClosed { node: name, input, open_edges, near };
            let bodies = exchange.bodies(&Operand::new(block).map_err(not_closed)?, progress);
            Ok(CsgNode::op_n(
                OpType::Add,
                bodies.into_iter().map(|it| CsgNode::leaf(it.into_impl())).collect(),
            ))
        });
        let tree = CsgNode::op_n(operation, operands.into_iter().collect::<Result<_>>()?);
        let solid = Manifold::from_impl(tree.evaluate_with_token(Some(progress.token())));
        progress.check()?;
        all.stored_as(exchange.block(name, &solid)?)
    })
}

/// The faces of each of the `meshes` that `all` joins.
fn blocks_of(
    all: &Mesh,
    meshes: &[Mesh],
    layout: &RowLayout,
    progress: &BakeProgress,
) -> Result<Vec<Block>> {
    let mut end = 0;
    let ranges = meshes.iter().map(|mesh| {
        let start = end;
        end += mesh.summary().topology.faces;
        start..end
    });
    let collect = |faces| {
        all.collect(faces, progress).map(|mut block| {
            block.conform(&layout.0);
            block
        })
    };
    map_in_order(ranges.collect(), collect).into_iter().collect()
}
