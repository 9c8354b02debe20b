//! Solids that Manifold makes from points alone, or from a function.

use glam::{DVec3, Vec3};
use manifold_rust::linalg;
use manifold_rust::manifold::Manifold;
use rustc_hash::FxHashMap;

use super::check_size;
use crate::data::block::Block;
use crate::error::{Arguments, check_limit};
use crate::graph::node::Prepared;
use crate::{Bounds, Mesh};

/// The faces of a hull keep their edge if they meet at more than this.
const CREASE_RADIANS: f32 = 0.5;

impl Mesh {
    /// The most cells in which [`implicit`] looks for a surface.
    pub const MAX_IMPLICIT_CELLS: u64 = 1 << 25;

    /// The smallest convex solid around it, with the colours of its corners. A flat mesh gives an
    /// error.
    #[doc(alias = "hull")]
    pub fn convex_hull(&self) -> Self {
        let hull = self.derive(|input, progress| {
            check_size(input)?;
            let data = input.whole(progress)?.vertices;
            let arguments = Arguments("convex_hull").require(
                data.positions.iter().all(|it| it.is_finite()),
                "the positions must be finite",
            )?;
            let solid = Manifold::hull(&Vec::from_iter(
                data.positions.iter().map(|it| theirs(it.as_dvec3())),
            ));
            arguments
                .require(data.positions.is_empty() || solid.volume() > 0.0, "the mesh is flat")?;

            let (mut block, key) =
                (bare_block(&solid), |point: &Vec3| point.to_array().map(f32::to_bits));
            let colors: FxHashMap<_, _> = data.positions.iter().map(key).zip(data.colors).collect();
            block.vertices.colors = block
                .vertices
                .positions
                .iter()
                .map(|it| colors.get(&key(it)).copied())
                .collect::<Option<_>>()
                .unwrap_or_default();
            Prepared::stored(block)
        });
        hull.smooth_normals(CREASE_RADIANS).box_uvs()
    }
}

/// The closed surface of where `distance` is negative, cut off at `bounds`. It finds details down
/// to about the size of `cell`. The function need not be a true distance, and NaN counts as
/// outside.
///
/// ```
/// use daybook_mesh::{Bounds, glam::Vec3, implicit};
///
/// let ball = implicit(Bounds::new(Vec3::splat(-2.0), Vec3::splat(2.0)), 0.2, |p| p.length() - 1.0);
/// assert!((ball.volume()? - 4.19).abs() < 0.1);
/// # Ok::<(), daybook_mesh::MeshError>(())
/// ```
#[doc(alias = "sdf", alias = "level_set", alias = "isosurface")]
pub fn implicit(
    bounds: Bounds,
    cell: f32,
    distance: impl Fn(Vec3) -> f32 + Send + Sync + 'static,
) -> Mesh {
    let surface = Mesh::node(Vec::new(), move |_, progress| {
        let (size, arguments) =
            (bounds.size().as_dvec3(), Arguments("implicit").positive("cell", cell)?);
        arguments.require(
            size.is_finite() && size.min_element() >= cell.into(),
            "each side of the box must be finite, and at least a cell",
        )?;
        check_limit(
            "cells",
            (size / f64::from(cell)).element_product() as u64,
            Mesh::MAX_IMPLICIT_CELLS,
        )?;
        let depth = |point: linalg::Vec3| match progress.check() {
            Ok(()) => match distance(DVec3::new(point.x, point.y, point.z).as_vec3()) {
                distance if distance.is_nan() => -1e30,
                distance => -f64::from(distance).clamp(-1e30, 1e30),
            },
            Err(_) => -1.0,
        };
        let region = manifold_rust::types::Box {
            min: theirs(bounds.min.as_dvec3()),
            max: theirs(bounds.max.as_dvec3()),
        };
        let solid = Manifold::level_set(depth, region, cell.into());
        progress.check()?;
        Prepared::stored(bare_block(&solid))
    });
    surface.smooth_normals(1.0).box_uvs()
}

fn theirs(point: DVec3) -> linalg::Vec3 {
    linalg::Vec3::new(point.x, point.y, point.z)
}

/// Positions and triangles.
fn bare_block(solid: &Manifold) -> Block {
    let (mesh, mut block) = (solid.get_mesh_gl(-1), Block::default());
    block.vertices.positions = mesh.vert_properties.chunks(3).map(Vec3::from_slice).collect();
    for &triangle in mesh.tri_verts.as_chunks::<3>().0 {
        block.push_solid_triangle(triangle);
    }
    block
}
