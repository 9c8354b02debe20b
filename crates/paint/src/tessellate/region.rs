//! The inside of some polygons, as triangles. Whatever the crossings and the fill rule, its true
//! edge is made of the triangles' sides that no other triangle shares.

use glam::Vec2;
use lyon_tessellation::{
    BuffersBuilder, FillOptions, FillTessellator, FillVertex, Orientation, VertexBuffers,
};

use crate::FillRule;

pub(super) struct Region {
    pub(super) points: Vec<Vec2>,
    /// Side `i` of the triangles runs from `indices[i]` to the next corner of the same triangle.
    pub(super) indices: Vec<u32>,
}

/// The index of the longer axis of the box around `points`.
pub(super) fn longer_axis(points: impl Iterator<Item = Vec2>) -> usize {
    let grow = |(min, max): (Vec2, Vec2), point| (min.min(point), max.max(point));
    let (min, max) = points.fold((Vec2::MAX, Vec2::MIN), grow);
    (max - min).max_position()
}

impl Region {
    /// `None` if lyon gives up.
    pub(super) fn fill(polygons: &[Vec<Vec2>], rule: FillRule) -> Option<Self> {
        // A sweep slows with the edges that it cuts at once, and a chart is cut least along it.
        let axis = longer_axis(polygons.iter().flatten().copied());
        let options = match rule {
            FillRule::NonZero => FillOptions::non_zero(),
            FillRule::EvenOdd => FillOptions::even_odd(),
        }
        .with_sweep_orientation([Orientation::Horizontal, Orientation::Vertical][axis])
        .with_tolerance(1e-3);

        let mut buffers = VertexBuffers::<Vec2, u32>::new();
        let position = |vertex: FillVertex<'_>| Vec2::from(vertex.position().to_array());
        let mut output = BuffersBuilder::new(&mut buffers, position);
        let mut tessellator = FillTessellator::new();
        let mut builder = tessellator.builder(&options, &mut output);
        for polygon in polygons.iter().filter(|polygon| polygon.len() >= 3) {
            builder.begin(polygon[0].to_array().into());
            for point in &polygon[1..] {
                builder.line_to(point.to_array().into());
            }
            builder.close();
        }
        builder.build().ok()?;
        Some(Self { points: buffers.vertices, indices: buffers.indices })
    }

    /// The loops of the edge, each with the inside a quarter turn on from its direction.
    pub(super) fn edge_loops(&self) -> Vec<Vec<Vec2>> {
        let twins = self.twins();
        let mut is_done: Vec<bool> = twins.iter().map(Option::is_some).collect();
        let mut loops = Vec::new();
        for first in 0..twins.len() {
            let (mut side, mut tail) = (first, self.indices[first]);
            let (mut points, mut area_to_the_inside) = (Vec::new(), 0.0);
            while !std::mem::replace(&mut is_done[side], true) {
                let head = self.indices[side] ^ self.indices[next(side)] ^ tail;
                let apex = self.indices[next(next(side))];
                let [a, b, c] = [tail, head, apex].map(|index| self.points[index as usize]);
                points.push(a);
                area_to_the_inside += (b - a).perp_dot(c - a);
                // Turn around the head, from triangle to triangle, to the next unshared side.
                side = self.other_side_at(head, side);
                while let Some(twin) = twins[side] {
                    side = self.other_side_at(head, twin as usize);
                }
                tail = head;
            }
            // A triangle without area may be wound either way, so the loop votes as a whole.
            if area_to_the_inside < 0.0 {
                points.reverse();
            }
            if points.len() >= 3 {
                loops.push(points);
            }
        }
        loops
    }

    /// For each side, the side of another triangle that has the same ends.
    fn twins(&self) -> Vec<Option<u32>> {
        let ends = |side: usize| {
            let (a, b) = (self.indices[side], self.indices[next(side)]);
            u64::from(a.min(b)) << 32 | u64::from(a.max(b))
        };
        let mut sides: Vec<_> = (0..self.indices.len()).map(|at| (ends(at), at as u32)).collect();
        sides.sort_unstable();
        let mut twins = vec![None; sides.len()];
        for same in sides.chunk_by(|a, b| a.0 == b.0) {
            for &[(_, a), (_, b)] in same.as_chunks().0 {
                (twins[a as usize], twins[b as usize]) = (Some(b), Some(a));
            }
        }
        twins
    }

    /// The side of the same triangle that meets `side` at `corner`.
    fn other_side_at(&self, corner: u32, side: usize) -> usize {
        if self.indices[side] == corner { next(next(side)) } else { next(side) }
    }
}

fn next(side: usize) -> usize {
    if side % 3 == 2 { side - 2 } else { side + 1 }
}
