//! Siblings. What is drawn last is on top, so it is the first to hear of an event.

use daybook_journal::Journal;
use daybook_mesh::Id;

use crate::error::Result;
use crate::{Env, Event, MainLoopItem, Node, Response};

/// Draws `nodes` in order, and offers them events in the opposite order.
pub fn group(nodes: impl IntoIterator<Item = Node>) -> Node {
    Node::built_in(Group(nodes.into_iter().collect()))
}

pub(super) struct Group(pub(super) Vec<Node>);

impl MainLoopItem for Group {
    fn prepare(&mut self, env: &mut Env) -> Result {
        self.0.iter_mut().try_for_each(|node| node.prepare(env))
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        self.0.iter_mut().try_for_each(|node| node.execute(env, journal))
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let mut topmost_first = self.0.iter_mut().rev();
        Response::consumed_if(topmost_first.any(|node| node.handle_event(env, event).is_consumed()))
    }

    fn material_id(&self) -> Option<Id> {
        let mut ids = self.0.iter().filter_map(Node::material_id);
        ids.next().filter(|&first| ids.all(|id| id == first))
    }
}
