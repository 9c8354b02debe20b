//! Anti-aliasing without multisampling: alpha falls from one to zero between half a pixel inside
//! the edge and half a pixel outside it, which is the share of a pixel that a straight edge covers.
//!
//! Where the shape is thinner than a pixel the two inner borders would cross. There they stop in
//! the middle, and alpha peaks lower, so that the amount of ink stays right.

use glam::Vec2;

use super::region::{Region, longer_axis};
use super::{Coverage, with_neighbours};
use crate::FillRule;

/// Corners this close together are one: the direction between them is mostly rounding error.
const RESOLUTION_PX: f32 = 1.0 / 32.0;

/// The longest miter, as a multiple of the distance that it moves an edge by.
const MAX_MITER: f32 = 16.0;

/// A line across the fringe, through a corner of the edge.
#[derive(Clone, Copy)]
struct Rib {
    corner: Vec2,
    /// The moves that take the corner's two edges one pixel in, and one pixel out.
    inward: Vec2,
    outward: Vec2,
    /// The share of `inward` that lies within the shape.
    thickness: f32,
}

pub(super) fn anti_alias(region: &Region) -> Option<Coverage> {
    let mut loops = region.edge_loops();
    loops.iter_mut().for_each(merge_close_corners);
    loops.retain(|corners| corners.len() >= 3);
    let mut rings: Vec<Vec<Rib>> = loops.iter().map(|corners| ribs(corners)).collect();
    measure_thickness(&mut rings, &loops);
    if rings.iter().flatten().any(Rib::is_thin) {
        rings.iter_mut().for_each(|ring| *ring = with_ribs_beside_thin_ones(ring));
        measure_thickness(&mut rings, &loops);
    }

    // Moving the region's own vertices in would fold its slivers over, so it is filled anew.
    let cores: Vec<_> = rings.iter().map(|ring| ring.iter().map(Rib::inner).collect()).collect();
    let mut coverage = Coverage::from(Region::fill(&cores, FillRule::NonZero)?);
    for ring in rings {
        let first = coverage.points.len() as u32;
        let count = ring.len() as u32;
        for (at, rib) in (0..).zip(ring) {
            coverage.points.extend([(rib.inner(), rib.peak_alpha()), (rib.outer(), 0.0)]);
            let (this, next) = (first + 2 * at, first + 2 * ((at + 1) % count));
            coverage.indices.extend([this, this + 1, next + 1, this, next + 1, next]);
        }
    }
    Some(coverage)
}

fn merge_close_corners(corners: &mut Vec<Vec2>) {
    let are_close = |a: Vec2, b: Vec2| a.distance_squared(b) < RESOLUTION_PX * RESOLUTION_PX;
    corners.dedup_by(|a, b| are_close(*a, *b));
    while let [first, .., last] = corners[..]
        && are_close(first, last)
    {
        corners.pop();
    }
}

fn ribs(corners: &[Vec2]) -> Vec<Rib> {
    let mut ribs = Vec::with_capacity(corners.len());
    for [before, corner, after] in with_neighbours(corners) {
        let (incoming, outgoing) = ((corner - before).normalize(), (after - corner).normalize());
        let cosine = incoming.dot(outgoing);
        let rib = |inward, outward| Rib { corner, inward, outward, thickness: 1.0 };
        if cosine > -0.3 {
            let miter = (incoming + outgoing).perp() / (1.0 + cosine);
            ribs.push(rib(miter, -miter));
            continue;
        }
        // A sharp corner's miter would be a long spike, so the side it points to is cut square.
        let length = (2.0 / (1.0 + cosine).max(0.0)).sqrt().min(MAX_MITER);
        let between_edges = (outgoing - incoming).normalize();
        // Half of a move is made, which must not carry it across a small hole and onto the ink.
        let room = 2.0 * corner.distance(before).max(corner.distance(after));
        let sides = [(incoming.perp(), incoming), (outgoing.perp(), -outgoing)];
        ribs.extend(sides.map(|(normal, beyond)| {
            if incoming.perp_dot(outgoing) >= 0.0 {
                rib(between_edges * length, beyond - normal)
            } else {
                rib(beyond + normal, between_edges * length.min(room))
            }
        }));
    }
    ribs
}

/// Without them, the thinness of a narrow neck would spread along the whole of its edges.
fn with_ribs_beside_thin_ones(ring: &[Rib]) -> Vec<Rib> {
    let mut ribs = Vec::with_capacity(ring.len());
    for [_, from, to] in with_neighbours(ring) {
        ribs.push(from);
        let (along, length) = (to.corner - from.corner).normalize_and_length();
        let [after, before] = [from, to].map(|rib| 1.0 + rib.inward.length());
        if length > 2.0 * (after + before) {
            let inward = along.perp();
            let rib = |corner| Rib { corner, inward, outward: -inward, thickness: 1.0 };
            ribs.extend(from.is_thin().then(|| rib(from.corner + along * after)));
            ribs.extend(to.is_thin().then(|| rib(to.corner - along * before)));
        }
    }
    ribs
}

/// Finds where each rib first leaves the shape again. Sorted along one axis, only the few ribs
/// beside an edge are tested against it.
fn measure_thickness(rings: &mut [Vec<Rib>], loops: &[Vec<Vec2>]) {
    let axis = longer_axis(loops.iter().flatten().copied());
    let mut ribs: Vec<&mut Rib> = rings.iter_mut().flatten().collect();
    ribs.sort_unstable_by(|a, b| a.corner[axis].total_cmp(&b.corner[axis]));
    let reach = ribs.iter().map(|rib| rib.inward[axis].abs()).fold(0.0, f32::max);
    for [_, a, b] in loops.iter().flat_map(|corners| with_neighbours(corners)) {
        let (low, high) = (a[axis].min(b[axis]) - reach, a[axis].max(b[axis]) + reach);
        let first = ribs.partition_point(|rib| rib.corner[axis] < low);
        for rib in ribs[first..].iter_mut().take_while(|rib| rib.corner[axis] <= high) {
            rib.stop_at(a, b);
        }
    }
}

impl Rib {
    /// Lowers the thickness to where the rib leaves through the edge from `a` to `b`, if it does.
    fn stop_at(&mut self, a: Vec2, b: Vec2) {
        let (edge, to_edge) = (b - a, a - self.corner);
        let leaving = self.inward.perp_dot(edge);
        if leaving <= 0.0 || a == self.corner || b == self.corner {
            return;
        }
        let along_rib = to_edge.perp_dot(edge) / leaving;
        let along_edge = to_edge.perp_dot(self.inward) / leaving;
        if along_rib >= 0.0 && (-1e-3..=1.001).contains(&along_edge) {
            self.thickness = self.thickness.min(along_rib);
        }
    }

    /// A line one pixel wide is not, whatever the rounding.
    fn is_thin(&self) -> bool {
        self.thickness < 0.9
    }

    fn inner(&self) -> Vec2 {
        // Just short of half, so that opposite borders never touch.
        self.corner + self.inward * (0.499 * self.thickness)
    }

    fn outer(&self) -> Vec2 {
        self.corner + self.outward * 0.499
    }

    /// The height of a triangle with the area `thickness` on the base `thickness + 1`.
    fn peak_alpha(&self) -> f32 {
        2.0 * self.thickness / (1.0 + self.thickness)
    }
}
