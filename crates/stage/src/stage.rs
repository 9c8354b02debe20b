//! The journal keeps the order that it is given, so whatever shows what is behind it waits here
//! until the solid things are logged. Glass goes next, and then the translucent parts from far to
//! near.

use std::ops::Range;

use daybook_base::Color;
use daybook_journal::{
    Ambience, Blend, Cull, Depth, Instances, Journal, Lights, Material, Posed, Projection,
};
use daybook_mesh::{Deformation, Pose};
use glam::{Mat4, Vec3};

use crate::variants::Variants;
use crate::{Actor, Prop};

/// Draws props and actors into a journal, under its current matrix, material and lights, and in the
/// order that they need. Keep one from frame to frame.
#[derive(Debug, Default)]
pub struct Stage {
    waiting: Vec<Waiting>,
    /// Copies of what deforms those that wait, since a pose may change before their turn.
    joints: Vec<Mat4>,
    weights: Vec<f32>,
    variants: Variants,
}

/// How one draw differs from its mesh. It converts from a tint.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Look<'a> {
    /// What its colours are multiplied by. An alpha below 1 makes it translucent.
    pub tint: Color,
    /// How far it has moved from its positions (0) to its end positions (1).
    pub morph: f32,
    /// If there are any, it is drawn at each of them.
    pub instances: Option<&'a Instances>,
}

impl Default for Look<'_> {
    fn default() -> Self {
        Color::WHITE.into()
    }
}

impl From<Color> for Look<'_> {
    fn from(tint: Color) -> Self {
        Self { tint, morph: 0.0, instances: None }
    }
}

impl<'a> From<&'a Instances> for Look<'a> {
    fn from(instances: &'a Instances) -> Self {
        Self { instances: Some(instances), ..Self::default() }
    }
}

/// A place in a stage's queue, for [`Stage::finish_since`].
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    waiting: usize,
    joints: usize,
    weights: usize,
}

/// A part of a mesh, with the state that it is to be drawn in.
#[derive(Debug)]
struct Waiting {
    prop: Prop,
    part: usize,
    tint: Color,
    morph: f32,
    joints: Range<usize>,
    weights: Range<usize>,
    state: State,
    /// Where its centre is along the line of sight. Less is farther.
    view_z: f32,
    /// Its place in the queue, which settles ties.
    order: usize,
}

#[derive(Debug)]
struct State {
    matrix: Mat4,
    material: Material,
    projection: Projection,
    lights: Lights,
    ambience: Ambience,
}

impl Stage {
    /// A stage with nothing waiting.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws a mesh with its own colours, textures and alpha modes, over the current material.
    ///
    /// A part is translucent if its surface, its colours or the tint say so, or if the material
    /// blends.
    pub fn draw_prop<'a>(&mut self, journal: &mut Journal, prop: &Prop, look: impl Into<Look<'a>>) {
        self.draw(journal, prop, Deformation::default(), look.into());
    }

    /// Draws a model in its own materials, which take the fog and the hooks of the current one. Its
    /// own lights count only if they are [set](Actor::with_lights).
    pub fn draw_actor<'a>(
        &mut self,
        journal: &mut Journal,
        actor: &Actor,
        pose: &Pose,
        look: impl Into<Look<'a>>,
    ) {
        let look = look.into();
        if look.instances.is_some() {
            return each_copy(journal, look, |journal, look| {
                self.draw_actor(journal, actor, pose, look);
            });
        }
        let (matrix, material) = (journal.matrix(), journal.material().clone());
        for piece in actor.pieces() {
            journal.set_matrix(matrix * piece.matrix(pose));
            journal.set_material(&self.variants.finished(&material, &piece.finish));
            let look = Look { instances: piece.instances.as_ref(), ..look };
            self.draw(journal, &piece.prop, piece.deformation(pose), look);
        }
        journal.set_matrix(matrix);
        journal.set_material(&material);
    }

    /// Draws all that waits. Call it once a frame, after the last solid thing.
    pub fn finish(&mut self, journal: &mut Journal) {
        self.finish_since(journal, Mark { waiting: 0, joints: 0, weights: 0 });
        self.variants.end_frame();
    }

    /// The present end of the queue.
    pub fn mark(&self) -> Mark {
        Mark { waiting: self.waiting.len(), joints: self.joints.len(), weights: self.weights.len() }
    }

    /// Draws what has come to wait since `mark`, as is due before a clip, a layer or a target is
    /// popped.
    pub fn finish_since(&mut self, journal: &mut Journal, mark: Mark) {
        let Some(due @ [_, ..]) = self.waiting.get_mut(mark.waiting..) else { return };
        // An unstable sort allocates nothing.
        due.sort_unstable_by(|a, b| {
            let glass_first = b.state.material.is_glass().cmp(&a.state.material.is_glass());
            glass_first.then(a.view_z.total_cmp(&b.view_z)).then(a.order.cmp(&b.order))
        });
        let outer = State::of(journal, journal.material().clone());
        for it in self.waiting.drain(mark.waiting..) {
            let deformation =
                Deformation { joints: &self.joints[it.joints], weights: &self.weights[it.weights] };
            let posed = posed(&it.prop, deformation, it.morph).with_part(it.part);
            it.state.put_into(journal);
            let material = &it.state.material;
            let is_hollow = material.pbr().is_some() && material.cull() == Cull::None;
            if is_hollow && !material.depth().write && it.prop.can_cull(it.part) {
                // The far side of a hollow thing has to come first.
                for cull in [Cull::Front, Cull::Back] {
                    journal.set_material(&self.variants.culling(material, cull));
                    journal.draw_posed(posed, it.tint);
                }
            } else {
                journal.draw_posed(posed, it.tint);
            }
        }
        outer.put_into(journal);
        self.joints.truncate(mark.joints);
        self.weights.truncate(mark.weights);
    }

    fn draw(
        &mut self,
        journal: &mut Journal,
        prop: &Prop,
        deformation: Deformation<'_>,
        look: Look<'_>,
    ) {
        let (material, whole) = (journal.material(), posed(prop, deformation, look.morph));
        let is_faded = look.tint.a < 255 || look.instances.is_some_and(|it| !it.is_opaque());
        let all_blend = is_faded || material.blend() != Blend::REPLACE;
        if !all_blend && !material.is_glass() && prop.is_opaque() {
            return match look.instances {
                Some(instances) => journal.draw_instances(whole, instances, look.tint),
                None => journal.draw_posed(whole, look.tint),
            };
        }
        if look.instances.is_some() {
            return each_copy(journal, look, |journal, look| {
                self.draw(journal, prop, deformation, look);
            });
        }

        let (material, parts) = (material.clone(), prop.parts().iter().enumerate());
        let is_solid =
            |part: usize| !all_blend && !material.is_glass() && !prop.parts()[part].is_translucent;
        for (part, _) in parts.clone().filter(|&(part, _)| is_solid(part)) {
            journal.draw_posed(whole.with_part(part), look.tint);
        }
        let (joints, weights) = (
            keep(&mut self.joints, deformation.joints),
            keep(&mut self.weights, deformation.weights),
        );
        for (part, facts) in parts.filter(|&(part, _)| !is_solid(part)) {
            let mut own = if all_blend || facts.is_translucent {
                self.variants.blending(&material)
            } else {
                material.clone()
            };
            if !is_faded
                && facts.has_solid_spots
                && own.blend() == Blend::OVER
                && may_split(&material)
            {
                let [solid, clear] = self.variants.split(&own);
                journal.set_material(&solid);
                journal.draw_posed(whole.with_part(part), look.tint);
                own = clear;
            }
            // Without a depth test, the order of the calls is all that says what is in front.
            if own.depth() == Depth::OFF {
                journal.set_material(&own);
                journal.draw_posed(whole.with_part(part), look.tint);
                continue;
            }
            self.waiting.push(Waiting {
                prop: prop.clone(),
                part,
                tint: look.tint,
                morph: look.morph,
                joints: joints.clone(),
                weights: weights.clone(),
                state: State::of(journal, own),
                view_z: view_z(journal, posed_center(prop, deformation).unwrap_or(facts.center)),
                order: self.waiting.len(),
            });
        }
        journal.set_material(&material);
    }
}

/// Whether the spots of full alpha may hide what is behind them. A material that was told to blend
/// and to write no depth is taken at its word, but for a physical one, whose alpha mode told it so.
fn may_split(material: &Material) -> bool {
    let is_for_solids = match material.pbr() {
        Some(pbr) => {
            pbr.base_color.w >= 1.0 && !material.is_glass() && material.depth() != Depth::OFF
        }
        None => material.blend() == Blend::REPLACE && material.depth().write,
    };
    is_for_solids && !material.tests_alpha()
}

fn posed<'a>(prop: &'a Prop, deformation: Deformation<'a>, morph: f32) -> Posed<'a> {
    Posed::from(prop.drawn()).with_morph(morph).with_deformation(deformation)
}

/// A skin can take a mesh anywhere, so there the middle of the whole stands for each part's.
fn posed_center(prop: &Prop, deformation: Deformation<'_>) -> Option<Vec3> {
    let bounds = (!deformation.joints.is_empty()).then(|| prop.mesh().deformed_bounds(deformation));
    Some(bounds??.center())
}

fn each_copy(
    journal: &mut Journal,
    look: Look<'_>,
    mut draw: impl FnMut(&mut Journal, Look<'static>),
) {
    let outer = journal.matrix();
    for instance in look.instances.iter().flat_map(|it| it.as_slice()) {
        journal.set_matrix(outer * instance.matrix);
        draw(journal, Look { tint: look.tint * instance.tint, morph: look.morph, instances: None });
    }
    journal.set_matrix(outer);
}

fn keep<T: Copy>(list: &mut Vec<T>, values: &[T]) -> Range<usize> {
    list.extend_from_slice(values);
    list.len() - values.len()..list.len()
}

fn view_z(journal: &Journal, point: Vec3) -> f32 {
    let world = journal.matrix() * point.extend(1.0);
    journal.projection().matrices().map_or(world, |(_, view_from_world)| view_from_world * world).z
}

impl State {
    fn of(journal: &Journal, material: Material) -> Self {
        let (projection, lights, ambience) =
            (journal.projection(), journal.lights(), journal.ambience().clone());
        Self { matrix: journal.matrix(), material, projection, lights, ambience }
    }

    fn put_into(&self, journal: &mut Journal) {
        journal.set_matrix(self.matrix);
        journal.set_material(&self.material);
        journal.set_projection(self.projection);
        journal.set_lights(self.lights);
        journal.set_ambience(&self.ambience);
    }
}
