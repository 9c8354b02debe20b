//! Catmull and Clark's subdivision. Positions are averaged over the surface, in which vertices in
//! one place are one. The other channels are only halved, so that their seams stay where they are.

use std::f32::consts::PI;

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::Mesh;
use crate::data::block::Block;
use crate::data::rows::RowLayout;
use crate::data::shell::exact_places;
use crate::data::snap::snap_together;
use crate::error::Arguments;
use crate::graph::limits::check_triangles;

impl Mesh {
    /// Rounds a mesh off: each of `levels` (at most 12) cuts every face into a quad for each
    /// corner, and moves the corners towards a smooth surface. Open borders become smooth curves,
    /// and keep their tips.
    ///
    /// This needs the whole mesh at once. Morphs, skins and integer attributes are lost.
    pub fn smooth_subdivide(&self, levels: u32) -> Self {
        if levels == 0 {
            return self.clone();
        }
        let rounded = self.derive(move |input, progress| {
            Arguments("smooth_subdivide").at_most("levels", levels, 12)?;
            check_triangles(input.summary().topology.work().saturating_mul(4_u64.pow(levels)))?;
            let (mut block, layout) =
                (input.whole(progress)?, RowLayout::of(&input.summary().channels));
            block.conform(&layout.0);
            snap_together(&mut [&mut block.vertices.positions]);
            for _ in 0..levels {
                progress.check()?;
                block = subdivided(&block, &layout);
            }
            input.stored_as(block)
        });
        rounded.smooth_normals(PI)
    }
}

/// A sum of points, to take the mean of.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: Vec3,
    count: f32,
}

impl Mean {
    fn add(&mut self, point: Vec3) {
        (self.sum, self.count) = (self.sum + point, self.count + 1.0);
    }

    fn get(self) -> Vec3 {
        self.sum / self.count
    }
}

/// Where the corners and the middles of the edges go.
struct Smoothed {
    place_of: Vec<u32>,
    corners: Vec<Vec3>,
    edges: FxHashMap<[u32; 2], Vec3>,
}

fn sides(corners: &[u32]) -> impl Iterator<Item = [u32; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

fn unordered([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

impl Smoothed {
    fn new(block: &Block) -> Self {
        let (points, place_of) =
            (&block.vertices.positions, exact_places(&block.vertices.positions));
        let [mut faces, mut middles, mut border] =
            [(); 3].map(|()| vec![Mean::default(); points.len()]);
        let mut beside = FxHashMap::<[u32; 2], Mean>::default();
        for corners in (0..block.len()).map(|face| block.corners(face)) {
            let center =
                corners.iter().map(|&it| points[it as usize]).sum::<Vec3>() / corners.len() as f32;
            for [from, to] in sides(corners)
                .map(|side| side.map(|it| place_of[it as usize]))
                .filter(|[a, b]| a != b)
            {
                faces[from as usize].add(center);
                beside.entry(unordered([from, to])).or_default().add(center);
            }
        }
        let edges = beside.into_iter().map(|(ends, centers)| {
            let middle = points[ends[0] as usize].midpoint(points[ends[1] as usize]);
            let (means, point) = match centers.count {
                2.0 => (&mut middles, middle.midpoint(centers.get())),
                _ => (&mut border, middle),
            };
            ends.iter().for_each(|&end| means[end as usize].add(middle));
            (ends, point)
        });
        let edges = edges.collect();
        let corner = |place: usize| match (border[place].count, middles[place].count) {
            (0.0, valence @ 3.0..) => {
                (faces[place].get() + 2.0 * middles[place].get() + (valence - 3.0) * points[place])
                    / valence
            }
            (2.0, 1.0..) => points[place].midpoint(border[place].get()),
            _ => points[place],
        };
        Self { corners: (0..points.len()).map(corner).collect(), edges, place_of }
    }

    fn corner(&self, vertex: u32) -> Vec3 {
        self.corners[self.place_of[vertex as usize] as usize]
    }

    fn middle(&self, side: [u32; 2]) -> Vec3 {
        let ends = unordered(side.map(|it| self.place_of[it as usize]));
        self.edges.get(&ends).copied().unwrap_or(self.corner(side[0]))
    }
}

fn subdivided(block: &Block, layout: &RowLayout) -> Block {
    let (smoothed, count, width) =
        (Smoothed::new(block), block.vertices.positions.len(), layout.width());
    let mut rows: Vec<f32> = layout.pack(&block.vertices, 0..count);
    let mut add_mean = |vertices: &[u32]| {
        for column in 0..width {
            rows.push(
                vertices.iter().map(|&it| rows[it as usize * width + column]).sum::<f32>()
                    / vertices.len() as f32,
            );
        }
        (rows.len() / width - 1) as u32
    };

    let (mut out, mut middles) = (Block::default(), FxHashMap::default());
    for face in (0..block.len()).filter(|&face| block.corners(face).len() >= 3) {
        let (corners, center) = (block.corners(face), add_mean(block.corners(face)));
        let mut middle = |side| *middles.entry(unordered(side)).or_insert_with(|| add_mean(&side));
        let mut before = middle([corners[corners.len() - 1], corners[0]]);
        out.change_surface(out.len(), block.surface(face));
        for side in sides(corners) {
            let after = middle(side);
            out.push_face([side[0], after, center, before]);
            before = after;
        }
    }

    out.vertices = crate::VertexData { indices: out.vertices.indices, ..layout.unpack(&rows) };
    let points = &mut out.vertices.positions;
    (0..count).for_each(|vertex| points[vertex] = smoothed.corner(vertex as u32));
    middles.into_iter().for_each(|(side, vertex)| points[vertex as usize] = smoothed.middle(side));
    out
}
