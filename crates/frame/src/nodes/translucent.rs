//! The journal keeps the order it is given, so translucent meshes wait here until the opaque ones
//! are logged, and then go in from the farthest to the nearest.

use daybook_base::Color;
use daybook_journal::{Journal, Lights, Material};
use daybook_mesh::VertexArray;
use glam::{Mat4, Vec3};

use crate::error::Result;
use crate::node::restoring;
use crate::{Env, Node};

impl Node {
    /// Draws the translucent parts of the [`render`](crate::render) nodes inside after everything
    /// else inside, the farthest first.
    ///
    /// Cameras, clips and overlays do this themselves. Use it under an item of your own that sets
    /// a projection, clip, target or shader uniform for its children.
    pub fn back_to_front(self) -> Self {
        self.wrapped(back_to_front)
    }
}

/// A part of a mesh, with the state that it is to be drawn in.
#[derive(Debug)]
pub(crate) struct Translucent {
    pub(super) mesh: VertexArray,
    pub(super) part: usize,
    pub(super) weight: f32,
    pub(super) tint: Color,
    pub(super) matrix: Mat4,
    pub(super) material: Material,
    pub(super) lights: Lights,
    /// Where its centre is along the line of sight; less is farther.
    pub(super) view_z: f32,
    /// Its place in the queue, which settles ties.
    pub(super) order: usize,
}

/// Where a local point is along the line of sight; less is farther.
pub(super) fn view_z(journal: &Journal, point: Vec3) -> f32 {
    let world = journal.matrix() * point.extend(1.0);
    journal.projection().matrices().map_or(world, |(_, view_from_world)| view_from_world * world).z
}

pub(crate) fn back_to_front(child: &mut Node, env: &mut Env, journal: &mut Journal) -> Result {
    let first = env.translucent.len();
    let result = env.scoped(|scope| scope.sorting = true, |env| child.execute(env, journal));
    // An unstable sort allocates nothing.
    env.translucent[first..]
        .sort_unstable_by(|a, b| a.view_z.total_cmp(&b.view_z).then(a.order.cmp(&b.order)));
    restoring(journal, |journal| {
        for draw in env.translucent.drain(first..) {
            journal.set_matrix(draw.matrix);
            journal.set_material(&draw.material);
            journal.set_lights(draw.lights);
            journal.draw_mesh_part(&draw.mesh, draw.part, draw.weight, draw.tint);
        }
    });
    result
}
