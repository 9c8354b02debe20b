//! An extrusion is a flat region twice, and a wall along each of its rings.

use glam::{DVec2, Vec2, Vec3, vec2};

use super::flat::Region;
use super::outline::smooth_strips;
use crate::Mesh;
use crate::data::block::{Block, Vertex};
use crate::error::Arguments;
use crate::graph::carried::Carried;
use crate::graph::node::Prepared;

/// A [`polygon_with_holes`](crate::polygon_with_holes) made solid, from z = `-depth / 2` to
/// `depth / 2`. Bends of over 40 degrees stay sharp.
///
/// The texture covers each end, and wraps once around each wall.
#[doc(alias = "extrusion")]
pub fn extrude<P: Into<DVec2>>(
    outline: impl IntoIterator<Item = P>,
    holes: impl IntoIterator<Item = Vec<P>>,
    depth: f32,
) -> Mesh {
    let mut region = Region::new(outline, holes);
    region.0.iter_mut().for_each(drop_straight_points);
    Mesh::leaf(move || {
        let mut front = region.fill(Arguments("extrude").positive("depth", depth)?)?;
        let mut back = front.clone();
        front.vertices.positions.iter_mut().for_each(|point| point.z = depth / 2.0);
        back.vertices.positions.iter_mut().for_each(|point| point.z = -depth / 2.0);
        back.vertices.uvs.iter_mut().for_each(|uv| uv.x = 1.0 - uv.x);
        Carried { reversed: true, ..Carried::default() }.apply(&mut back);
        let mut solid = front;
        solid.append(&back);
        for (index, ring) in region.0.iter().enumerate() {
            push_wall(&mut solid, ring, index > 0, depth);
        }
        Prepared::stored(solid)
    })
}

/// Triangulation may skip a point on a straight edge, and then the wall must not have it either.
fn drop_straight_points(ring: &mut Vec<DVec2>) {
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    let point = |at: usize| ring[at % ring.len()];
    let bends =
        |&at: &usize| (point(at) - point(at - 1)).perp_dot(point(at + 1) - point(at)) != 0.0;
    *ring = (ring.len()..2 * ring.len()).filter(bends).map(point).collect();
}

fn push_wall(solid: &mut Block, ring: &[DVec2], is_hole: bool, depth: f32) {
    let mut points: Vec<Vec2> = ring.iter().chain(ring.first()).map(|p| p.as_vec2()).collect();
    points.dedup();
    if points.len() < 4 {
        return;
    }
    // Normals point to the left, so the outline must run clockwise and a hole the other way.
    let area: f64 = ring.windows(2).map(|e| (e[0] - ring[0]).perp_dot(e[1] - ring[0])).sum();
    if (area > 0.0) != is_hole {
        points.reverse();
    }
    for strip in smooth_strips(&points, |_| false) {
        let first = solid.vertices.positions.len() as u32;
        for knot in &strip {
            for v in [0.0, 1.0] {
                solid.push_vertex(Vertex {
                    position: knot.point.extend((0.5 - v) * depth),
                    normal: Vec3::from((knot.normal, 0.0)),
                    uv: vec2(1.0 - knot.along, v),
                });
            }
        }
        for near in (first..).step_by(2).take(strip.len() - 1) {
            solid.push_face([near, near + 2, near + 3, near + 1]);
        }
    }
}
