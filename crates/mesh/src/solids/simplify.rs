//! Fewer triangles, by meshoptimizer's edge collapses. Vertices then move to where they fit the old
//! surface best, so that a solid does not shrink.

use optimesh::simplifier::{
    AttributesMut, SIMPLIFY_ERROR_ABSOLUTE, SIMPLIFY_PERMISSIVE, SIMPLIFY_VERTEX_PROTECT,
    SimplifyTarget, VertexDataMut, simplify_with_update,
};

use super::check_size;
use crate::data::block::Block;
use crate::data::rows::RowLayout;
use crate::data::shell::{Shell, exact_places};
use crate::data::snap::snap_together;
use crate::data::weld::weld_corners;
use crate::error::Arguments;
use crate::{Mesh, VertexData};

/// Afterwards, faces that meet at more than this keep their edge.
const CREASE_RADIANS: f32 = 0.9;
/// What an error in another channel counts for, beside one in position across the whole mesh.
const CHANNEL_WEIGHT: f32 = 0.01;
/// meshoptimizer takes no more.
const MAX_ROW_WIDTH: usize = 32;

impl Mesh {
    /// About this share of its triangles, from 0 to 1. It stays closed if it was, and keeps the
    /// seams of its texture coordinates and surfaces, so more may remain. Its normals are worked
    /// out anew.
    #[doc(alias = "decimate")]
    pub fn simplify(&self, share: f32) -> Self {
        self.simplified(share, f32::MAX)
    }

    /// The same, as far as it goes without moving the surface by more than about `distance`.
    pub fn simplify_within(&self, distance: f32) -> Self {
        self.simplified(0.0, distance)
    }

    fn simplified(&self, share: f32, distance: f32) -> Self {
        let fewer = self.derive(move |input, progress| {
            let (layout, arguments) =
                (RowLayout::of(&input.summary().channels), Arguments("simplify"));
            arguments.require((0.0..=1.0).contains(&share), "the share must be from 0 to 1")?;
            arguments.require(distance >= 0.0, "the distance must be zero or more")?;
            arguments
                .require(layout.width() <= MAX_ROW_WIDTH, "the mesh has too many attributes")?;
            check_size(input)?;
            let mut block = input.whole(progress)?;
            arguments.require(
                block.vertices.positions.iter().all(|it| it.is_finite()),
                "the positions must be finite",
            )?;
            block.conform(&layout.0);
            input.stored_as(collapsed(block, &layout, share, distance))
        });
        fewer.smooth_normals(CREASE_RADIANS)
    }
}

fn collapsed(mut block: Block, layout: &RowLayout, share: f32, distance: f32) -> Block {
    snap_together(&mut [&mut block.vertices.positions]);
    let (shell, surfaces) =
        (Shell::of(&block), Vec::from_iter(block.surface_runs().map(|(_, it)| it)));
    // Vertices are shared whatever their normals, but not between surfaces.
    let mut corners = VertexData::default();
    corners.append_picked(&block.vertices, shell.triangles.as_flattened());
    corners.normals.fill(glam::Vec3::Z);
    let run_of = |corner: usize| shell.run_ends.partition_point(|&end| end <= corner / 3);
    let mut firsts = rustc_hash::FxHashMap::default();
    let first_runs = Vec::from_iter(
        (0..).zip(&surfaces).map(|(run, surface)| *firsts.entry(surface).or_insert(run)),
    );
    corners.int_attributes =
        vec![(0, (0..corners.positions.len()).map(|it| first_runs[run_of(it)]).collect())];
    let mut data = weld_corners(&corners);
    let Some((_, runs)) = data.int_attributes.pop().filter(|_| !data.indices.is_empty()) else {
        return Block::default();
    };

    let (count, width) = (data.positions.len(), layout.width());
    let is_seam = |(vertex, first): (usize, u32)| {
        (runs[vertex], data.uvs.get(vertex)) != (runs[first as usize], data.uvs.get(first as usize))
    };
    let places = exact_places(&data.positions).into_iter().enumerate();
    let locks =
        Vec::from_iter(places.map(|it| if is_seam(it) { SIMPLIFY_VERTEX_PROTECT } else { 0 }));
    let (mut rows, weights) = (
        layout.pack(&data, 0..count),
        Vec::from_iter((0..width).map(|it| if it < 6 { 0.0 } else { CHANNEL_WEIGHT })),
    );
    let (kept, _) = simplify_with_update(
        &mut data.indices,
        &mut VertexDataMut {
            positions: bytemuck::cast_slice_mut(&mut data.positions),
            count,
            stride: 12,
        },
        &mut AttributesMut { data: &mut rows, stride: 4 * width, weights: &weights, count: width },
        Some(&locks),
        &SimplifyTarget {
            target_index_count: 3
                * ((shell.triangles.len() as f64 * f64::from(share)) as usize)
                    .max(4)
                    .min(shell.triangles.len()),
            target_error: distance,
            options: SIMPLIFY_PERMISSIVE | SIMPLIFY_ERROR_ABSOLUTE,
        },
    );

    let mut out = Block {
        vertices: VertexData { positions: data.positions, ..layout.unpack(&rows) },
        ..Block::default()
    };
    for &triangle in data.indices[..kept].as_chunks::<3>().0 {
        out.change_surface(out.len(), surfaces[runs[triangle[0] as usize] as usize]);
        out.push_solid_triangle(triangle);
    }
    out.picked(0..out.len())
}
