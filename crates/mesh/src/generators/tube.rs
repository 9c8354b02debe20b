//! A circle is carried along a path, turning no more than the path does, so the tube does not
//! twist.

use std::sync::Arc;

use glam::{DQuat, DVec3, Quat, Vec2, Vec3, vec2};

use super::lattice::Lattice;
use super::strips::SMOOTH_COS;
use super::turn;
use crate::data::block::Vertex;
use crate::error::Arguments;

use crate::{Mesh, join};

/// A round tube with `sides` faces around and mitred joints. A path that ends where it began makes
/// a loop; any other gets flat ends. Bends of over 40 degrees stay sharp.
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
        let joints = joints(&path, closed, radius);
        let ends = [(joints[0], -1.0), (joints[joints.len() - 1], 1.0)];
        let caps = ends.into_iter().filter(|_| !closed).map(|(end, sign)| cap(end, sign, sides));
        Ok(join(smooth_strips(&joints).into_iter().map(|strip| wall(strip, sides)).chain(caps)))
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
    /// At a sharp bend, what turns `axes` to lie across the edge before, and the edge after.
    crease: Option<[Quat; 2]>,
}

impl Joint {
    /// The joint as the edge before it (0) or after it (1) sees it.
    fn side(self, side: usize) -> Self {
        let turned = |turns: [Quat; 2]| self.axes.map(|axis| turns[side] * axis);
        Self { axes: self.crease.map_or(self.axes, turned), ..self }
    }
}

/// Cuts the tube at its creases.
fn smooth_strips(joints: &[Joint]) -> Vec<Arc<[Joint]>> {
    let (mut strips, mut strip) = (Vec::new(), vec![joints[0].side(1)]);
    for (at, joint) in joints.iter().enumerate().skip(1) {
        strip.push(joint.side(0));
        if joint.crease.is_some() || at + 1 == joints.len() {
            strips.push(std::mem::replace(&mut strip, vec![joint.side(1)]).into());
        }
    }
    strips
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
            (tangent, own.normalize(), [before, after], along)
        })
        .collect();

    // A loop comes back turned about its own direction, which is undone evenly along it.
    let ((tangent, start, ..), (_, end, ..)) = (frames[0], frames[last + 1]);
    let twist = if closed { end.cross(start).dot(tangent).atan2(end.dot(start)) } else { 0.0 };
    let joints = frames.iter().zip(path).map(|(&(tangent, across, edges, along), &center)| {
        let [before, after] = edges;
        let across = DQuat::from_axis_angle(tangent, twist * along) * across;
        let axes = [across, across.cross(tangent)];
        let bend = (after - before).normalize_or_zero();
        let stretch = 1.0 / tangent.dot(after).max(1.0 / MITRE_LIMIT) - 1.0;
        let spokes = axes.map(|axis| (axis + bend * (axis.dot(bend) * stretch)).as_vec3() * radius);
        let crease = (before.dot(after) < SMOOTH_COS.into())
            .then(|| edges.map(|edge| DQuat::from_rotation_arc(tangent, edge).as_quat()));
        Joint { center, axes: axes.map(|axis| axis.as_vec3()), spokes, along: along as f32, crease }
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
