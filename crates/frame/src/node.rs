//! The one trait of the frame tree, and the box that makes any implementation a part of it.

use std::fmt;

use daybook_base::Id;
use daybook_journal::Journal;

use crate::depth::{Level, drop_item};
use crate::error::Result;
use crate::nodes::Group;
use crate::{Env, Event, FrameError, Response};

/// A part of a frame: something that draws, answers events, or both.
///
/// ```
/// use daybook_frame::{Env, Event, FrameError, Key, MainLoopItem, Node, Response};
/// use daybook_journal::{Journal, Rect};
/// use daybook_base::Color;
///
/// struct Bar(f32);
///
/// impl MainLoopItem for Bar {
///     fn execute(&mut self, _: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
///         journal.draw_rect(Rect::new(0.0, 0.0, self.0, 20.0), Color::RED);
///         Ok(())
///     }
///
///     fn handle_event(&mut self, _: &mut Env, event: &Event) -> Response {
///         let grow = event.is_press_of(Key::Space);
///         self.0 += if grow { 10.0 } else { 0.0 };
///         Response::consumed_if(grow)
///     }
/// }
///
/// let node = Node::new(Bar(100.0));
/// ```
pub trait MainLoopItem {
    /// Does the slow or fallible work, once, before anything else is called.
    fn prepare(&mut self, env: &mut Env) -> Result<(), FrameError> {
        let _ = env;
        Ok(())
    }

    /// Draws one frame. An error ends the run.
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError>;

    /// Answers an event.
    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        let _ = (env, event);
        Response::Ignored
    }

    /// The id of the outermost material that this binds, if there is exactly one.
    #[doc(alias = "shader_id")]
    fn material_id(&self) -> Option<Id> {
        None
    }
}

/// Any [`MainLoopItem`], boxed. Its methods wrap it in further nodes, each of which applies to
/// everything before it in the chain.
///
/// A node prepares itself at first use, so an item that holds one can replace it at any time.
#[must_use = "a node does nothing until a runner has it"]
#[doc(alias = "ML")]
pub struct Node {
    item: Item,
    prepared: bool,
    /// Whether the item may leave the journal's state changed, as the built-in ones never do.
    isolated: bool,
    /// Whether it is one mesh that is not moved, which can draw all of [`Env::instances`] at once.
    pub(crate) takes_instances: bool,
}

/// Groups are told apart so that a loop which adds one node at a time makes a list, not a chain.
pub(crate) enum Item {
    Group(Group),
    Other(Box<dyn MainLoopItem>),
}

impl Item {
    fn get(&mut self) -> &mut dyn MainLoopItem {
        match self {
            Self::Group(group) => group,
            Self::Other(item) => item.as_mut(),
        }
    }
}

impl Node {
    /// The deepest nesting of nodes. Past it, preparing and executing give
    /// [`FrameError::TooDeep`]. Groups within groups, and a chain of overlays, count as one level.
    pub const MAX_DEPTH: u32 = 1024;

    /// Boxes an item. The matrix, material, projection, lights and ambience that it sets end with
    /// it.
    pub fn new(item: impl MainLoopItem + 'static) -> Self {
        Self {
            item: Item::Other(Box::new(item)),
            prepared: false,
            isolated: true,
            takes_instances: false,
        }
    }

    /// A node that draws nothing.
    pub fn empty() -> Self {
        crate::group([])
    }

    pub(crate) fn built_in(item: impl MainLoopItem + 'static) -> Self {
        Self {
            item: Item::Other(Box::new(item)),
            prepared: false,
            isolated: false,
            takes_instances: false,
        }
    }

    pub(crate) fn from_group(group: Group) -> Self {
        Self { item: Item::Group(group), prepared: false, isolated: false, takes_instances: false }
    }

    pub(crate) fn taking_instances(mut self, takes_instances: bool) -> Self {
        self.takes_instances = takes_instances;
        self
    }

    pub(crate) fn as_group(&mut self) -> Option<&mut Group> {
        match &mut self.item {
            Item::Group(group) => Some(group),
            Item::Other(_) => None,
        }
    }

    /// Calls [`MainLoopItem::prepare`], unless that has succeeded before.
    pub fn prepare(&mut self, env: &mut Env) -> Result<(), FrameError> {
        if !self.prepared {
            let _level = Level::enter()?;
            self.item.get().prepare(env)?;
            self.prepared = true;
        }
        Ok(())
    }

    /// Calls [`MainLoopItem::execute`].
    pub fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        self.prepare(env)?;
        let (_level, item) = (Level::enter()?, self.item.get());
        if self.isolated {
            restoring(journal, |journal| item.execute(env, journal))
        } else {
            item.execute(env, journal)
        }
    }

    /// Calls [`MainLoopItem::handle_event`]. A broadcast is never consumed.
    pub fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        // If preparing fails here it fails again in `execute`, which can report it.
        let consumed = self.prepare(env).is_ok()
            && Level::enter()
                .is_ok_and(|_level| self.item.get().handle_event(env, event).is_consumed());
        Response::consumed_if(consumed && !event.is_broadcast())
    }

    /// Calls [`MainLoopItem::material_id`].
    pub fn material_id(&self) -> Option<Id> {
        let _level = Level::enter().ok()?;
        match &self.item {
            Item::Group(group) => group.material_id(),
            Item::Other(item) => item.material_id(),
        }
    }

    /// A node that executes this one through `around`, and passes everything else on.
    pub(crate) fn wrapped(
        self,
        around: impl FnMut(&mut Self, &mut Env, &mut Journal) -> Result + 'static,
    ) -> Self {
        let material_id = self.material_id();
        Self::built_in(Wrapper { child: self, around, material_id })
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        drop_item(std::mem::replace(&mut self.item, Item::Group(Group::default())));
    }
}

impl<T: MainLoopItem + 'static> From<T> for Node {
    fn from(item: T) -> Self {
        Self::new(item)
    }
}

impl Default for Node {
    fn default() -> Self {
        Self::empty()
    }
}

impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Node").field("prepared", &self.prepared).finish_non_exhaustive()
    }
}

/// Runs `body`, then puts back the state that has no stack in the journal.
// Inlined, the saved state would be on the stack at every level of the tree.
#[inline(never)]
pub(crate) fn restoring<T>(journal: &mut Journal, body: impl FnOnce(&mut Journal) -> T) -> T {
    let (matrix, material) = (journal.matrix(), journal.material().clone());
    let (projection, lights, ambience) =
        (journal.projection(), journal.lights(), journal.ambience().clone());
    let result = body(journal);
    journal.set_matrix(matrix);
    journal.set_material(&material);
    journal.set_projection(projection);
    journal.set_lights(lights);
    journal.set_ambience(&ambience);
    result
}

/// A parent that changes only how its child is executed.
pub(crate) struct Wrapper<F> {
    pub(crate) child: Node,
    pub(crate) around: F,
    pub(crate) material_id: Option<Id>,
}

impl<F: FnMut(&mut Node, &mut Env, &mut Journal) -> Result> MainLoopItem for Wrapper<F> {
    fn prepare(&mut self, env: &mut Env) -> Result {
        self.child.prepare(env)
    }

    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result {
        (self.around)(&mut self.child, env, journal)
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        self.child.handle_event(env, event)
    }

    fn material_id(&self) -> Option<Id> {
        self.material_id
    }
}
