//! Nodes that change one piece of state for everything inside them.

use std::time::Duration;

use daybook_base::Color;
use daybook_journal::{Instance, Instances, Journal, Lights, Material};
use glam::Mat4;

use crate::env::Scope;
use crate::node::Wrapper;
use crate::{Env, Node, Timeline};

impl Node {
    /// Draws this with `material`, unless a node inside binds another.
    pub fn material(self, material: Material) -> Self {
        let (material_id, takes_instances) = (Some(material.id()), self.takes_instances);
        let around = move |child: &mut Self, env: &mut Env, journal: &mut Journal| {
            let outer = journal.material().clone();
            journal.set_material(&material);
            let result = child.execute(env, journal);
            journal.set_material(&outer);
            result
        };
        Self::built_in(Wrapper { child: self, around, material_id })
            .taking_instances(takes_instances)
    }

    /// Draws this under `lights`.
    pub fn lights(self, lights: Lights) -> Self {
        self.lights_with(move |_| lights)
    }

    /// Draws this under the lights that `lights` returns in each frame.
    pub fn lights_with(self, mut lights: impl FnMut(&mut Env) -> Lights + 'static) -> Self {
        self.wrapped(move |child, env, journal| {
            let outer = journal.lights();
            journal.set_lights(lights(env));
            let result = child.execute(env, journal);
            journal.set_lights(outer);
            result
        })
    }

    /// Moves this by `matrix`.
    pub fn transform(self, matrix: Mat4) -> Self {
        self.transform_with(move |_| matrix)
    }

    /// Moves this by the matrix that `matrix` returns in each frame.
    pub fn transform_with(self, mut matrix: impl FnMut(&mut Env) -> Mat4 + 'static) -> Self {
        self.wrapped(move |child, env, journal| {
            let outer = journal.matrix();
            journal.transform(matrix(env));
            let result = child.execute(env, journal);
            journal.set_matrix(outer);
            result
        })
    }

    /// Moves this by a function of the timeline's progress, and asks for frames while that runs.
    ///
    /// ```
    /// # use std::{f32::consts::TAU, time::Duration};
    /// # use daybook_frame::{Repeat, Timeline, render};
    /// # use glam::Mat4;
    /// let turn = Timeline::new(Duration::from_secs(4)).with_repeat(Repeat::Loop);
    /// let node = render(daybook_mesh::cube()).animate(turn, |t| Mat4::from_rotation_y(t * TAU));
    /// ```
    pub fn animate(
        self,
        timeline: Timeline,
        mut matrix: impl FnMut(f32) -> Mat4 + 'static,
    ) -> Self {
        self.transform_with(move |env| matrix(timeline.play(env)))
    }

    /// Moves the meshes of the [`render`](crate::render) nodes inside from their positions to their
    /// end positions, as the timeline goes from 0 to 1.
    pub fn morph(self, timeline: Timeline) -> Self {
        self.wrapped(move |child, env, journal| {
            let weight = timeline.play(env);
            env.scoped(|scope| scope.morph_weight = weight, |env| child.execute(env, journal))
        })
    }

    /// Multiplies the colours of the [`render`](crate::render) nodes inside by `tint`. An alpha
    /// below 1 makes them translucent.
    pub fn tint(self, tint: Color) -> Self {
        let takes_instances = self.takes_instances;
        let tinted = self.wrapped(move |child, env, journal| {
            env.scoped(
                |scope| scope.tint = multiplied(scope.tint, tint),
                |env| child.execute(env, journal),
            )
        });
        tinted.taking_instances(takes_instances)
    }

    /// Draws this once for each instance. The journal merges the copies of a mesh into one draw.
    ///
    /// Directly around a [`render`](crate::render) node, with nothing between but materials and
    /// tints, the instances stay on the device, and a frame takes the same time however many they
    /// are.
    ///
    /// Time passes for the first copy alone: the others see an [`Env::delta`] of zero.
    pub fn instances(self, instances: impl IntoIterator<Item = impl Into<Instance>>) -> Self {
        if self.takes_instances {
            let instances = Instances::new(instances);
            return self.wrapped(move |child, env, journal| {
                env.instances = Some(instances.clone());
                let result = child.execute(env, journal);
                env.instances = None;
                result
            });
        }
        let instances: Vec<Instance> = instances.into_iter().map(Into::into).collect();
        self.wrapped(move |child, env, journal| {
            let (outer_matrix, Scope { tint, mut delta, .. }) = (journal.matrix(), env.scope);
            let result = env.scoped(
                |_| (),
                |env| {
                    instances.iter().try_for_each(|instance| {
                        env.scope.tint = multiplied(tint, instance.tint);
                        env.scope.delta = std::mem::replace(&mut delta, Duration::ZERO);
                        journal.set_matrix(outer_matrix * instance.matrix);
                        child.execute(env, journal)
                    })
                },
            );
            journal.set_matrix(outer_matrix);
            result
        })
    }
}

fn multiplied(a: Color, b: Color) -> Color {
    if a == Color::WHITE { b } else { Color::from_vec4(a.to_vec4() * b.to_vec4()) }
}
