//! Frame nodes that draw meshes, place them, and choose what is shown.

use std::sync::Arc;
use std::time::Duration;

use daybook::frame::{self, Easing, Env, FrameError, Key, MainLoopItem, Node, Repeat, Timeline};
use daybook::glam::{Mat4, Vec2, Vec3, Vec4};
use daybook::{Color, Id, Journal, Material, Shader, UniformValue};

use super::along;
use super::movements::steps;
use crate::blueprint::{Drawn, Plan, Role};
use crate::registry::{Copies, Points};
use crate::studio::{find_clip, warn_of_lights};
use crate::{Blueprint, BuildError, Kind, Movement, kinds};

pub(super) fn kinds() -> Vec<Kind> {
    drawing().into_iter().chain(choosing()).collect()
}

fn drawing() -> Vec<Kind> {
    Vec::from(kinds! {
        /// Draws a mesh, with its own colours and textures.
        render[inputs](
            /// The mesh.
            mesh: Drawn,
            /// Short for a `tint` around this node.
            color: Option<Color>,
            /// Short for a `bind` around it.
            material: Option<Material>,
            /// Short for a `place` around it.
            movement: Option<Movement>,
        ) -> Blueprint {
            let node = color.into_iter().fold(Blueprint::render(mesh, inputs.name()), tinted);
            movement.into_iter().fold(material.into_iter().fold(node, bound), placed)
        }

        /// Draws a model in its own materials and lights, and plays one of its clips. A model that
        /// lies far from zero is drawn relative to its own origin.
        actor[inputs](
            /// A `model` node.
            mesh: Drawn,
            /// The clip's name, or its place counted from 0. Without one, the model stands still.
            animation: Option<String>,
            /// Short for a `place` around this node.
            movement: Option<Movement>,
        ) -> Blueprint {
            let model = mesh.to_model()?;
            let clip = animation.map(|name| find_clip(&model, &name)).transpose()?;
            warn_of_lights(&model).inspect(|warning| inputs.warn(warning));
            let act = move |actor: &_| {
                clip.map_or_else(|| frame::actor(actor), |clip| frame::play(actor, clip))
            };
            movement.into_iter().fold(Blueprint::actor(mesh, inputs.name(), act), placed)
        }

        /// Draws several nodes in order.
        group(
            /// The nodes.
            nodes: Vec<Blueprint>,
        ) -> Blueprint {
            Blueprint::group(nodes)
        }

        /// Draws a node with a material, unless a node inside binds another.
        bind(
            /// The node.
            node: Blueprint,
            /// The material.
            material: Material,
        ) -> Blueprint {
            bound(node, material)
        }

        /// Moves a node.
        place(
            /// The node.
            node: Blueprint,
            /// The movement.
            movement: Movement,
        ) -> Blueprint {
            placed(node, movement)
        }

        /// Multiplies the colours of the meshes in a node.
        tint(
            /// The node.
            node: Blueprint,
            /// The colour. Alpha makes them translucent.
            color: Color = "#ffffff",
        ) -> Blueprint {
            tinted(node, color)
        }

        /// Draws a node many times, each one step on from the last. Its meshes are stored once.
        instances(
            /// The node.
            node: Blueprint,
            /// How many, the first of which is not moved.
            count: Copies = 2,
            /// The step, as it is at time zero.
            step: Movement,
            /// Tints, blended from the first copy to the last.
            colors: Vec<Color> = [],
        ) -> Blueprint {
            instanced(&node, steps(&step, count)?, &colors)
        }

        /// Draws a node at each point. Its meshes are stored once.
        instances_at(
            /// The node.
            node: Blueprint,
            /// The points.
            points: Points,
            /// Tints, blended from the first copy to the last.
            colors: Vec<Color> = [],
        ) -> Blueprint {
            instanced(&node, points.0.into_iter().map(Mat4::from_translation).collect(), &colors)
        }

        /// Moves the meshes in a node to the shapes that `morph_to` gave them.
        morph(
            /// The node.
            node: Blueprint,
            /// How long it takes.
            seconds: Duration = 1,
            /// How long it waits first.
            delay: Duration = 0,
            /// Its pace.
            easing: Easing = "linear",
            /// What follows the end.
            repeat: Repeat = "once",
        ) -> Blueprint {
            let timeline = Timeline::new(seconds).with_delay(delay).with_easing(easing);
            node.wrap(move |node| node.morph(timeline.with_repeat(repeat)))
        }

        /// Sets a uniform of a shader, and draws a node. The value holds until it is set again.
        uniform(
            /// The node.
            node: Blueprint,
            /// The shader.
            shader: Shader,
            /// A field of its `struct Uniforms`.
            name: String,
            /// One to four numbers, for an `f32` or a vector, or sixteen for a matrix by columns.
            value: Vec<f32> = [0],
            /// What is added to each number in each second.
            per_second: f32 = 0,
        ) -> Blueprint {
            let uniform = Arc::new(Uniform { shader, name, value, per_second });
            uniform.set(&mut Journal::new([1, 1]), Duration::ZERO)?;
            node.wrap(move |node| {
                Node::new(WithUniform(node.back_to_front(), Arc::clone(&uniform)))
            })
        }

        /// Draws the translucent meshes in a node last, the farthest first. A camera does this too.
        back_to_front(
            /// The node.
            node: Blueprint,
        ) -> Blueprint {
            node.wrap(Node::back_to_front)
        }
    })
}

fn choosing() -> Vec<Kind> {
    Vec::from(kinds! {
        /// Shows nodes one after another, each on a clock that starts with its turn.
        sequence(
            /// The nodes.
            nodes: Vec<Blueprint>,
            /// How long each is shown: one time for each, or one for all.
            seconds: Vec<Duration> = [1],
            /// What follows the last.
            repeat: Repeat = "loop",
        ) -> Blueprint {
            if seconds.len() != 1 && seconds.len() != nodes.len() {
                let (nodes, times) = (nodes.len(), seconds.len());
                return Err(
                    format!("there are {nodes} nodes, but {times} times in `seconds`").into()
                );
            }
            let make =
                move |nodes| frame::sequence(seconds.iter().copied().cycle().zip(nodes), repeat);
            Plan::of(nodes, make).in_role(Role::First).into()
        }

        /// Shows the first node, and at each press of a key the next.
        switch(
            /// The nodes. An empty `group` shows nothing.
            nodes: Vec<Blueprint>,
            /// The key, by its place on a US keyboard: `A`, `Digit1`, `F1`, `Left`, `Enter`.
            key: Key = "Space",
        ) -> Blueprint {
            Plan::of(nodes, move |nodes| frame::switch(key, nodes)).in_role(Role::First).into()
        }

        /// Holds a node's clock at zero, and starts it at each press of a key.
        trigger(
            /// The node.
            node: Blueprint,
            /// The key, as for `switch`.
            key: Key = "Space",
        ) -> Blueprint {
            node.wrap(move |node| node.trigger(key))
        }
    })
}

fn bound(node: Blueprint, material: Material) -> Blueprint {
    let role = Role::Bound(material.pbr().cloned().map(Box::new));
    node.wrapper(move |node| node.material(material.clone())).in_role(role).into()
}

pub(crate) fn placed(node: Blueprint, movement: Movement) -> Blueprint {
    let start = movement.at(Duration::ZERO);
    let plan = node.wrapper(move |node| movement.apply(node));
    plan.in_role(Role::Placed(start)).into()
}

fn tinted(node: Blueprint, tint: Color) -> Blueprint {
    let plan = node.wrapper(move |node| node.tint(tint));
    plan.in_role(Role::Tinted(tint)).into()
}

fn instanced(node: &Blueprint, matrices: Vec<Mat4>, colors: &[Color]) -> Blueprint {
    let last = matrices.len().saturating_sub(1).max(1) as f32;
    let tints = (0..matrices.len()).map(|copy| along(colors, copy as f32 / last));
    let copies: Arc<[(Mat4, Color)]> = matrices.into_iter().zip(tints).collect();
    let drawn = Arc::clone(&copies);
    node.wrapper(move |node| node.instances(drawn.iter().copied()))
        .in_role(Role::Copies(copies))
        .into()
}

struct Uniform {
    shader: Shader,
    name: String,
    value: Vec<f32>,
    per_second: f32,
}

impl Uniform {
    fn set(&self, journal: &mut Journal, time: Duration) -> Result<(), BuildError> {
        let (numbers, added) = (&self.value[..], self.per_second * time.as_secs_f32());
        let value = match numbers.len() {
            1 => UniformValue::F32(numbers[0] + added),
            2 => UniformValue::Vec2(Vec2::from_slice(numbers) + added),
            3 => UniformValue::Vec3(Vec3::from_slice(numbers) + added),
            4 => UniformValue::Vec4(Vec4::from_slice(numbers) + added),
            16 => UniformValue::Mat4(Mat4::from_cols_array(&std::array::from_fn(|i| {
                numbers[i] + added
            }))),
            count => return Err(format!("`value` has {count} numbers, not 1 to 4 or 16").into()),
        };
        Ok(journal.set_uniform(&self.shader, &self.name, value)?)
    }
}

struct WithUniform(Node, Arc<Uniform>);

impl MainLoopItem for WithUniform {
    fn prepare(&mut self, env: &mut Env) -> Result<(), FrameError> {
        self.0.prepare(env)
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        if self.1.per_second != 0.0 {
            env.request_redraw();
        }
        self.1.set(journal, env.time()).map_err(FrameError::Other)?;
        self.0.execute(env, journal)
    }

    fn handle_event(&mut self, env: &mut Env, event: &frame::Event) -> frame::Response {
        self.0.handle_event(env, event)
    }

    fn material_id(&self) -> Option<Id> {
        self.0.material_id()
    }
}
