//! A circle is carried along a path, turning no more than the path does, so the tube does not twist.

use std::sync::Arc;

use glam::{DQuat, DVec3, Vec2, Vec3, vec2};

use super::lattice::Lattice;
use super::turn;
use crate::error::Arguments;
use crate::node::Vertex;
use crate::{Mesh, join};

/// A round tube with `sides` faces around and mitred joints. A path that ends where it began makes
/// a loop; any other gets flat ends.
///
/// The texture wraps once around, and runs from the start of the path to its end.
#[doc(alias = "sweep")]
pub fn tube(path: impl IntoIterator<Item = Vec3>, radius: f32, sides: u32) -> Mesh {
    let mut path: Vec<Vec3> = path.into_iter().collect();
    // A path made from sines misses its start by a rounding error.
    let noise = 1e-5 * crate::Bounds::from_points(path.clone()).map_or(0.0, |b| b.size().length());
    if let [first, _, _, .., last] = &mut path[..]
        && first.distance(*last) <= noise
    {
        *last = *first;
    }
    path.dedup();
    Mesh::deferred(move || {
        let arguments =
            Arguments("tube").positive("radius", radius)?.at_least("sides", sides, 3)?;
        arguments.require(path.len() >= 2, "the path needs two different points")?;
        arguments.require(path.iter().all(|p| p.is_finite()), "the path must be finite")?;
        let closed = path.first() == path.last();
        let joints: Arc<[Joint]> = joints(&path, closed, radius).into();
        let ends = [(joints[0], -1.0), (joints[joints.len() - 1], 1.0)];
        let caps = ends.into_iter().filter(|_| !closed).map(|(end, sign)| cap(end, sign, sides));
        Ok(join([wall(joints, sides)].into_iter().chain(caps)))
    })
}

/// The cross-section at one point of the path.
#[derive(Clone, Copy)]
struct Joint {
    center: Vec3,
    /// Unit vectors across the path.
    axes: [Vec3; 2],
    /// The same, as long as the mitre needs.
    spokes: [Vec3; 2],
    along: f32,
}

fn mix(axes: [Vec3; 2], direction: Vec2) -> Vec3 {
    axes[0] * direction.x + axes[1] * direction.y
}

fn joints(path: &[Vec3], closed: bool, radius: f32) -> Vec<Joint> {
    /// How far the mitre of a sharp bend may stretch the circle.
    const MITRE_LIMIT: f64 = 4.0;
    let edges = path.windows(2).map(|edge| edge[1].as_dvec3() - edge[0].as_dvec3());
    let edges: Vec<(DVec3, f64)> = edges.map(DVec3::normalize_and_length).collect();
    let length: f64 = edges.iter().map(|(_, length)| length).sum();
    let last = edges.len() - 1;

    let mut across = edges[if closed { last } else { 0 }].0.any_orthonormal_vector();
    let mut walked = 0.0;
    let frames: Vec<_> = (0..path.len())
        .map(|at| {
            let before = edges[at.checked_sub(1).unwrap_or(if closed { last } else { 0 })].0;
            let after = edges.get(at).unwrap_or(&edges[if closed { 0 } else { last }]).0;
            let tangent = (before + after).try_normalize().unwrap_or(across.cross(before));
            let own = (DQuat::from_rotation_arc(before, tangent) * across).reject_from(tangent);
            across = (DQuat::from_rotation_arc(tangent, after) * own).normalize();
            let along = walked / length;
            walked += edges.get(at).map_or(0.0, |(_, length)| *length);
            (tangent, own.normalize(), after - before, tangent.dot(after), along)
        })
        .collect();

    // A loop comes back turned about its own direction, which is undone evenly along it.
    let ((tangent, start, ..), (_, end, ..)) = (frames[0], frames[last + 1]);
    let twist = if closed { end.cross(start).dot(tangent).atan2(end.dot(start)) } else { 0.0 };
    let joints = frames.iter().zip(path).map(|(&(tangent, across, bend, cos, along), &center)| {
        let across = DQuat::from_axis_angle(tangent, twist * along) * across;
        let axes = [across, across.cross(tangent)];
        let (bend, stretch) = (bend.normalize_or_zero(), 1.0 / cos.max(1.0 / MITRE_LIMIT) - 1.0);
        let spokes = axes.map(|axis| (axis + bend * (axis.dot(bend) * stretch)).as_vec3() * radius);
        Joint { center, axes: axes.map(|axis| axis.as_vec3()), spokes, along: along as f32 }
    });
    let mut joints: Vec<Joint> = joints.collect();
    if closed {
        joints[last + 1] = Joint { along: 1.0, ..joints[0] };
    }
    joints
}

fn wall(joints: Arc<[Joint]>, sides: u32) -> Mesh {
    Mesh::leaf(move || {
        let joints = Arc::clone(&joints);
        Lattice { convex: false, ..Lattice::new(sides, joints.len() as u32 - 1) }.prepare(
            move |x| (turn(x / f64::from(sides)), (x / f64::from(sides)) as f32),
            move |row| joints[row as usize],
            |(direction, u), joint| Vertex {
                position: joint.center + mix(joint.spokes, direction),
                normal: mix(joint.axes, direction),
                uv: vec2(u, joint.along),
            },
        )
    })
}

/// A fan over one end; `sign` says whether it faces along the path or against it.
fn cap(joint: Joint, sign: f32, sides: u32) -> Mesh {
    let pole = u32::from(sign > 0.0);
    Mesh::leaf(move || {
        Lattice { poles: [pole == 0, pole == 1], ..Lattice::new(sides, 1) }.prepare(
            move |x| turn(x / f64::from(sides)),
            move |row| if row == pole { 0.0 } else { 1.0 },
            move |direction, reach| Vertex {
                position: joint.center + mix(joint.spokes, direction * reach),
                normal: joint.axes[1].cross(joint.axes[0]) * sign,
                uv: direction * vec2(0.5, 0.5 * sign) * reach + 0.5,
            },
        )
    })
}
