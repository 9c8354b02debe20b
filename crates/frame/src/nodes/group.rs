//! Siblings. What is drawn last is on top, so it is the first to hear of an event.

use std::collections::VecDeque;

use daybook_base::Id;
use daybook_journal::Journal;

use crate::error::Result;
use crate::{Env, Event, MainLoopItem, Node, Response};

/// Draws `nodes` in order, and offers them events in the opposite order.
pub fn group(nodes: impl IntoIterator<Item = Node>) -> Node {
    let mut all = VecDeque::new();
    for mut node in nodes {
        let Some(Group { nodes: inner, .. }) = node.as_group() else {
            all.push_back(node);
            continue;
        };
        // The shorter list moves, so that a loop which adds to either end takes linear time.
        if inner.len() > all.len() {
            std::mem::swap(inner, &mut all);
            inner.drain(..).rev().for_each(|earlier| all.push_front(earlier));
        } else {
            all.append(inner);
        }
    }
    Node::from_group(Group { nodes: all, draws_all_at_once: false })
}

#[derive(Default)]
pub(crate) struct Group {
    pub(super) nodes: VecDeque<Node>,
    /// Whether none of the nodes leaves a translucent mesh for a node above to sort.
    pub(super) draws_all_at_once: bool,
}

impl MainLoopItem for Group {
    fn prepare(&mut self, env: &mut Env) -> Result {
        self.nodes.iter_mut().try_for_each(|node| node.prepare(env))
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        self.nodes.iter_mut().try_for_each(|node| node.execute(env, journal))
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let mut topmost_first = self.nodes.iter_mut().rev();
        Response::consumed_if(topmost_first.any(|node| node.handle_event(env, event).is_consumed()))
    }

    fn material_id(&self) -> Option<Id> {
        let mut ids = self.nodes.iter().filter_map(Node::material_id);
        ids.next().filter(|&first| ids.all(|id| id == first))
    }
}
