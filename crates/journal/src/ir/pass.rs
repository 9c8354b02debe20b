//! A pass, and what it draws into.

use std::ops::Range;

use glam::UVec2;

use super::{Storage, StorageFormat};
use crate::{DrawError, PixelRect};

/// A sequence of draws into one target. Viewports are already folded into matrices and scissors.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pass {
    /// The render target, or `None` for the screen.
    pub target: Option<Storage>,
    /// The size of the target.
    pub size_px: UVec2,
    /// The samples in each of its pixels.
    pub samples: u32,
    /// Its colour, premultiplied. The resolved pixels are always kept. If it is not used, there is
    /// none: the target holds the depths, and fragment shaders have no output.
    pub color: Attachment,
    /// Its depths.
    pub depth: Attachment,
    /// A rectangle outside which no pixel changes. It is the whole target unless
    /// [`Limits::wants_drawn_area`](crate::Limits::wants_drawn_area) is set.
    pub drawn_px: PixelRect,
    /// Whether the program cleared the colour, even if this pass only warms up and so does not.
    pub(crate) starts_afresh: bool,
    /// Whether it is the last pass into a page of layers, whose target then goes to another.
    pub(crate) finishes_page: bool,
    pub(crate) layouts: Range<usize>,
}

/// A copy of resolved pixels into a render target that has one sample.
///
/// A backend that has no copy of either makes a transparent one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PixelCopy {
    /// The render target to read, or `None` for the screen.
    pub from: Option<Storage>,
    /// The pixels to read: not empty, and within that.
    pub region: PixelRect,
    /// The render target to write, which is another.
    pub to: Storage,
    /// Where the top left pixel goes.
    pub to_origin: UVec2,
}

/// What a pass does with one of its target's buffers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Attachment {
    /// What each sample holds.
    pub format: StorageFormat,
    /// What to clear it to first. A depth is in every component.
    pub clear: Option<[f32; 4]>,
    /// Whether any draw reads or writes it.
    pub is_used: bool,
    /// Whether a later pass may rely on its samples. If not, they need not be stored.
    pub is_kept: bool,
}

impl Pass {
    /// A backend calls this as it begins the pass, and says whether it has a copy of the target. It
    /// draws the pass whatever the answer.
    ///
    /// # Errors
    /// [`DrawError::ContentsLost`] if the pass builds on pixels that another backend drew.
    pub fn begin(&self, has_copy: bool) -> Result<(), DrawError> {
        let Some(target) = &self.target else { return Ok(()) };
        let outcome = if has_copy || self.starts_afresh { Ok(()) } else { target.check_missing() };
        target.mark_drawn();
        outcome
    }
}
