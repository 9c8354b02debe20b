//! Models in the frame, in their own materials and under their own lights.

use std::time::Duration;

use daybook_journal::Journal;
use daybook_mesh::Pose;
use daybook_stage::Actor;

use crate::error::Result;
use crate::{Env, MainLoopItem, Node};

/// Draws a model in its default pose. Its own lights are added to the current ones while it is
/// drawn, as far as there is [room](daybook_journal::Lights::MAX).
pub fn actor(actor: &Actor) -> Node {
    actor_with(actor, |_, _| ())
}

/// Draws a model as [`actor`] does, while one of its clips loops on the node's clock.
///
/// # Panics
/// If the model has no such clip.
pub fn play(actor: &Actor, clip: usize) -> Node {
    let clip_data = actor.model().clips[clip].clone();
    actor_with(actor, move |env, pose| {
        pose.set_clip(clip, clip_data.looped(env.time().as_secs_f64()));
        env.redraw_in(Duration::ZERO);
    })
}

/// Draws a model as [`actor`] does, after `pose` has changed the pose of the frame before.
pub fn actor_with(actor: &Actor, pose: impl FnMut(&mut Env, &mut Pose) + 'static) -> Node {
    Node::built_in(Acting { actor: actor.clone(), pose: actor.model().pose(), change: pose })
}

struct Acting<F> {
    actor: Actor,
    pose: Pose,
    change: F,
}

impl<F: FnMut(&mut Env, &mut Pose)> MainLoopItem for Acting<F> {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        let Self { actor, pose, change } = self;
        change(env, pose);
        let outer = journal.lights();
        journal.set_lights(actor.with_lights(outer, pose, journal.matrix()));
        env.on_stage(journal, |stage, journal, look| stage.draw_actor(journal, actor, pose, look));
        journal.set_lights(outer);
        Ok(())
    }
}
