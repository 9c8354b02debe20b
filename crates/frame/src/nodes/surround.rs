//! Nodes that change where their child lands: within a clip, in a texture, or flat over the rest.
//! Translucent meshes that wait for their turn cannot outlive such a change, so each settles its
//! own.

use daybook_base::{Color, Id};
use daybook_journal::{Journal, Projection, Rect, RenderTarget};
use glam::{Affine2, Mat4};

use super::{Group, back_to_front};
use crate::camera::{View, local_from_window};
use crate::error::Result;
use crate::node::restoring;
use crate::{Env, Event, MainLoopItem, Node, Response};

impl Node {
    /// Shows only what is within `rect`, in local coordinates. In 2D, presses, touches and
    /// scrolling that start outside it do not reach this node.
    pub fn clip(self, rect: Rect) -> Self {
        Self::built_in(Clip { child: self, rect, local_from_window: Some(Affine2::IDENTITY) })
    }

    /// Draws this into `target`, cleared to `background`, and not onto the screen. Nodes that come
    /// later can draw with the target's texture.
    pub fn render_to(self, target: &RenderTarget, background: Color) -> Self {
        let target = target.clone();
        self.wrapped(move |child, env, journal| {
            child.execute_into(&target, background, env, journal)
        })
    }

    pub(crate) fn execute_into(
        &mut self,
        target: &RenderTarget,
        background: Color,
        env: &mut Env,
        journal: &mut Journal,
    ) -> Result {
        let outer_depth_is_used = std::mem::take(&mut env.depth_is_used);
        journal.push_target(target);
        journal.clear(background);
        let result = flat(self, env, journal);
        journal.pop_target();
        env.depth_is_used = outer_depth_is_used;
        result
    }

    /// Draws `overlay` over this in plain 2D: logical pixels, no matrix, the default material.
    /// The overlay is offered events first.
    pub fn overlay(mut self, overlay: impl Into<Self>) -> Self {
        let mut nodes = match self.as_group() {
            Some(group) if group.draws_all_at_once => std::mem::take(&mut group.nodes),
            _ => [self.back_to_front()].into(),
        };
        nodes.push_back(Self::built_in(Overlay(overlay.into())));
        Self::from_group(Group { nodes, draws_all_at_once: true })
    }
}

/// Executes `child` as if it were the root.
fn flat(child: &mut Node, env: &mut Env, journal: &mut Journal) -> Result {
    restoring(journal, |journal| {
        journal.set_projection(Projection::PIXELS);
        journal.set_matrix(Mat4::IDENTITY);
        journal.set_material(&env.plain_material);
        env.scoped(
            |scope| (scope.view, scope.sorting) = (View::PIXELS, false),
            |env| child.execute(env, journal),
        )
    })
}

struct Overlay(Node);

impl MainLoopItem for Overlay {
    fn prepare(&mut self, env: &mut Env) -> Result {
        self.0.prepare(env)
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        flat(&mut self.0, env, journal)
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        env.scoped(|scope| scope.view = View::PIXELS, |env| self.0.handle_event(env, event))
    }
}

struct Clip {
    child: Node,
    rect: Rect,
    /// As in the last frame, which is what the user aims at. `None` under perspective.
    local_from_window: Option<Affine2>,
}

impl MainLoopItem for Clip {
    fn prepare(&mut self, env: &mut Env) -> Result {
        self.child.prepare(env)
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        self.local_from_window = local_from_window(journal);
        journal.push_clip(self.rect);
        let result = back_to_front(&mut self.child, env, journal);
        journal.pop_clip();
        result
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        match event.aim().zip(self.local_from_window) {
            Some((aim, matrix)) if !self.rect.contains(matrix.transform_point2(aim)) => {
                Response::Ignored
            }
            _ => self.child.handle_event(env, event),
        }
    }

    fn material_id(&self) -> Option<Id> {
        self.child.material_id()
    }
}
