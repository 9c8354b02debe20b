//! Nodes that decide what is shown, and from when its clock counts. What is hidden gets no input,
//! but it is prepared with the rest and hears every broadcast.

use std::time::Duration;

use daybook_base::Id;
use daybook_journal::Journal;

use super::group::Group;
use crate::env::Scope;
use crate::error::Result;
use crate::{Env, Event, Key, MainLoopItem, Node, Repeat, Response};

/// Shows each node for its duration, on a clock that starts with its turn. With [`Repeat::Once`]
/// the last one stays.
pub fn sequence(steps: impl IntoIterator<Item = (Duration, Node)>, repeat: Repeat) -> Node {
    let mut end = Duration::ZERO;
    let with_end = |(duration, node)| {
        end = end.saturating_add(duration);
        (end, node)
    };
    let (ends, nodes) = steps.into_iter().map(with_end).unzip();
    select(nodes, Sequence { ends, repeat })
}

/// Shows the first of `nodes`, and at each press of `key` the next, on a clock that starts then.
///
/// With [`Node::empty`] as one of two, it is a toggle.
pub fn switch(key: Key, nodes: impl IntoIterator<Item = Node>) -> Node {
    let nodes: Vec<_> = nodes.into_iter().collect();
    let count = nodes.len().max(1);
    select(nodes, Keyed { key, count, index: 0, start: Some(Duration::ZERO) })
}

impl Node {
    /// Holds the clock at zero until `key` is pressed, and starts it from zero at each press.
    pub fn trigger(self, key: Key) -> Self {
        select(vec![self], Keyed { key, count: 1, index: 0, start: None })
    }

    /// Shows this only while `condition` holds. Its clock goes on meanwhile.
    pub fn show_when(self, condition: impl FnMut(&Env) -> bool + 'static) -> Self {
        select(vec![self], ShowWhen(condition))
    }
}

/// The child to show, and its clock: `None` holds that at zero.
struct Choice {
    index: usize,
    time: Option<Duration>,
}

impl Choice {
    fn set_clock(&self, scope: &mut Scope) {
        scope.time = self.time.unwrap_or_default();
        scope.delta = scope.delta.min(scope.time);
        scope.paused |= self.time.is_none();
    }
}

trait Selector {
    fn choose(&mut self, env: &mut Env) -> Option<Choice>;

    /// Offered what the child that is shown has not consumed.
    fn handle_event(&mut self, _: &Env, _: &Event) -> Response {
        Response::Ignored
    }
}

fn select(children: Vec<Node>, selector: impl Selector + 'static) -> Node {
    Node::built_in(Select {
        children: Group { nodes: children.into(), ..Group::default() },
        selector,
    })
}

struct Select<S> {
    children: Group,
    selector: S,
}

impl<S: Selector> Select<S> {
    fn with_shown<T>(
        &mut self,
        env: &mut Env,
        body: impl FnOnce(&mut Node, &mut Env) -> T,
    ) -> Option<T> {
        let choice = self.selector.choose(env)?;
        let child = self.children.nodes.get_mut(choice.index)?;
        Some(env.scoped(|scope| choice.set_clock(scope), |env| body(child, env)))
    }
}

impl<S: Selector> MainLoopItem for Select<S> {
    fn prepare(&mut self, env: &mut Env) -> Result {
        self.children.prepare(env)
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        self.with_shown(env, |child, env| child.execute(env, journal)).unwrap_or(Ok(()))
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        if event.is_broadcast() {
            return self.children.handle_event(env, event);
        }
        match self.with_shown(env, |child, env| child.handle_event(env, event)) {
            Some(Response::Consumed) => Response::Consumed,
            _ => self.selector.handle_event(env, event),
        }
    }

    fn material_id(&self) -> Option<Id> {
        self.children.material_id()
    }
}

struct Sequence {
    ends: Vec<Duration>,
    repeat: Repeat,
}

impl Selector for Sequence {
    fn choose(&mut self, env: &mut Env) -> Option<Choice> {
        let (&total, earlier) = self.ends.split_last()?;
        let time = self.repeat.fold(env.time(), total);
        let index = earlier.partition_point(|&end| end <= time);
        match self.repeat {
            _ if total.is_zero() => {}
            Repeat::Once if index == earlier.len() => {}
            // On the way back the children's clocks run backwards, which they cannot foresee.
            Repeat::PingPong => env.redraw_in(Duration::ZERO),
            _ => env.redraw_in(self.ends[index] - time),
        }
        let start = earlier[..index].last().copied().unwrap_or_default();
        Some(Choice { index, time: Some(time - start) })
    }
}

struct Keyed {
    key: Key,
    count: usize,
    index: usize,
    start: Option<Duration>,
}

impl Selector for Keyed {
    fn choose(&mut self, env: &mut Env) -> Option<Choice> {
        // The clock above may have been restarted since the press.
        self.start = self.start.map(|start| start.min(env.time()));
        Some(Choice { index: self.index, time: self.start.map(|start| env.time() - start) })
    }

    fn handle_event(&mut self, env: &Env, event: &Event) -> Response {
        let pressed = event.is_press_of(self.key);
        if pressed {
            self.index = (self.index + 1) % self.count;
            self.start = Some(env.time());
        }
        Response::consumed_if(pressed)
    }
}

struct ShowWhen<F>(F);

impl<F: FnMut(&Env) -> bool> Selector for ShowWhen<F> {
    fn choose(&mut self, env: &mut Env) -> Option<Choice> {
        (self.0)(env).then(|| Choice { index: 0, time: Some(env.time()) })
    }
}
