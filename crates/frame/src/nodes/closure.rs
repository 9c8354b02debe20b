//! Leaves made of one closure.

use daybook_journal::Journal;

use crate::error::Result;
use crate::{Env, Event, Key, MainLoopItem, Node, Response};

/// Calls `draw` in every frame. The matrix, material, projection and lights that it sets end with
/// it.
pub fn draw(draw: impl FnMut(&mut Env, &mut Journal) + 'static) -> Node {
    Node::new(Draw(draw))
}

/// Calls `handle` with every event that reaches this node.
pub fn on_event(handle: impl FnMut(&mut Env, &Event) -> Response + 'static) -> Node {
    Node::built_in(OnEvent(handle))
}

/// Calls `action` at each press of `key`, which it consumes. Repeats do not count.
pub fn on_key(key: Key, mut action: impl FnMut(&mut Env) + 'static) -> Node {
    on_event(move |env, event| {
        let pressed = event.is_press_of(key);
        if pressed {
            action(env);
        }
        Response::consumed_if(pressed)
    })
}

struct Draw<F>(F);

impl<F: FnMut(&mut Env, &mut Journal)> MainLoopItem for Draw<F> {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        (self.0)(env, journal);
        Ok(())
    }
}

struct OnEvent<F>(F);

impl<F: FnMut(&mut Env, &Event) -> Response> MainLoopItem for OnEvent<F> {
    fn execute(&mut self, _: &mut Env, _: &mut Journal) -> Result {
        Ok(())
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        (self.0)(env, event)
    }
}
