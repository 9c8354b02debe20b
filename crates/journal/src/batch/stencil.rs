//! Keeps track of the clip shapes that the stencil buffer holds.
//!
//! Inside n nested shapes the buffer holds n. Going from one clip to another erases the shapes that
//! they do not share and draws the new ones, and only when a draw needs it.

use crate::ir::Stencil;
use crate::log::StencilShape;

#[derive(Default)]
pub(super) struct StencilBuffer {
    /// The innermost shape that is drawn.
    innermost: Option<u32>,
    /// The shapes still to draw, innermost first.
    entering: Vec<u32>,
    /// Where the way out ends and the way in begins.
    shared: Option<u32>,
}

impl StencilBuffer {
    pub(super) fn begin_pass(&mut self) {
        self.innermost = None;
    }

    /// Sets the clip that [`StencilBuffer::next_step`] leads to.
    pub(super) fn aim_at(&mut self, wanted: u32, shapes: &[StencilShape]) {
        let depth = |key: Option<u32>| key.map_or(0, |key| shapes[key as usize].depth);
        let parent = |key: Option<u32>| shapes[key? as usize].parent;
        let (mut held, mut wanted) = (self.innermost, Some(wanted));
        while held != wanted {
            if depth(held) > depth(wanted) {
                held = parent(held);
            } else {
                self.entering.extend(wanted);
                wanted = parent(wanted);
            }
        }
        self.shared = held;
    }

    /// The next shape to draw, what that does to the buffer, and the value where it does so.
    pub(super) fn next_step<'a>(
        &mut self,
        shapes: &'a [StencilShape],
    ) -> Option<(&'a StencilShape, Stencil, u8)> {
        if self.innermost != self.shared {
            let shape = &shapes[self.innermost? as usize];
            self.innermost = shape.parent;
            return Some((shape, Stencil::Decrement, shape.depth));
        }
        let key = self.entering.pop()?;
        (self.innermost, self.shared) = (Some(key), Some(key));
        let shape = &shapes[key as usize];
        Some((shape, Stencil::Increment, shape.depth - 1))
    }
}
