//! Translucent meshes wait on the stage until the opaque ones are logged. This node ends their
//! wait.

use daybook_journal::Journal;

use crate::error::Result;
use crate::{Env, Node};

impl Node {
    /// Draws the translucent parts of the [`render`](crate::render) nodes inside after everything
    /// else inside, the farthest first.
    ///
    /// Cameras, clips and overlays do this themselves. Use it under an item of your own that sets
    /// a projection, clip, target or shader uniform for its children.
    pub fn back_to_front(self) -> Self {
        self.wrapped(back_to_front)
    }
}

pub(crate) fn back_to_front(child: &mut Node, env: &mut Env, journal: &mut Journal) -> Result {
    let mark = env.stage.mark();
    let result = env.scoped(|scope| scope.sorting = true, |env| child.execute(env, journal));
    env.stage.finish_since(journal, mark);
    result
}
