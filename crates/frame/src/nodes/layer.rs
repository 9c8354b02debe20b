//! Nodes that draw their child as a layer.

use daybook_journal::{Effects, Journal, MaskMode};

use super::back_to_front;
use crate::error::Result;
use crate::{Env, Event, MainLoopItem, Node, Response};

impl Node {
    /// Draws this as one picture, with `effects`.
    ///
    /// ```
    /// # use daybook_frame::{OrbitCamera, render};
    /// # use daybook_journal::{ColorMatrix, Effects};
    /// let paused = Effects::new().with_blur(4.0).with_color_matrix(ColorMatrix::saturation(0.0));
    /// let node = render(daybook_mesh::cube()).camera(OrbitCamera::default()).effects(paused);
    /// ```
    pub fn effects(self, effects: Effects) -> Self {
        self.effects_with(move |_| effects.clone())
    }

    /// Draws this as one picture, with the effects that `effects` returns in each frame.
    pub fn effects_with(self, mut effects: impl FnMut(&mut Env) -> Effects + 'static) -> Self {
        self.wrapped(move |child, env, journal| {
            journal.push_layer(&effects(env));
            let result = with_own_depths(child, env, journal);
            journal.pop_layer();
            result
        })
    }

    /// Shows of this only what `mask` covers. The mask hears broadcasts, and no input.
    pub fn masked(self, mask: impl Into<Self>, mode: MaskMode) -> Self {
        Self::built_in(Masked { child: self, mask: mask.into(), mode })
    }
}

fn with_own_depths(child: &mut Node, env: &mut Env, journal: &mut Journal) -> Result {
    let outer_depth_is_used = std::mem::take(&mut env.depth_is_used);
    let result = back_to_front(child, env, journal);
    env.depth_is_used = outer_depth_is_used;
    result
}

struct Masked {
    child: Node,
    mask: Node,
    mode: MaskMode,
}

impl MainLoopItem for Masked {
    fn prepare(&mut self, env: &mut Env) -> Result {
        self.child.prepare(env)?;
        self.mask.prepare(env)
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        journal.push_layer(&Effects::new());
        let result = with_own_depths(&mut self.child, env, journal).and_then(|()| {
            journal.start_mask(self.mode);
            with_own_depths(&mut self.mask, env, journal)
        });
        journal.pop_layer();
        result
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        if event.is_broadcast() {
            self.mask.handle_event(env, event);
        }
        self.child.handle_event(env, event)
    }
}
