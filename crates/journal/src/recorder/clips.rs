//! Writes the current clip into the table, as a chain for the fragment shader to walk.
//!
//! ```text
//! rectangle  [parent, CLIP_RECT, left | top << 16, right | bottom << 16]
//! shape      [parent, CLIP_SHAPE, 0, 0]           3 rows of form_from_pixels, 3 texels of SHAPE
//! mask       [parent, CLIP_MASK, address, size]   3 rows of form_from_pixels
//! ```
//!
//! In a recording it is one texel of four sides, which the vertex shader places.

use daybook_base::Id;

use super::Recorder;
use crate::log::Usage;
use crate::needs::Needs;
use crate::record::{CLIP_MASK, CLIP_RECT, CLIP_SHAPE, NONE};
use crate::state::{ClipForm, ClipShape, DrawState};

/// A clip in the table, and what it takes to cut by it.
#[derive(Clone, Copy)]
pub(super) struct ClipLink {
    pub(super) link: u32,
    pub(super) needs: Needs,
}

impl ClipLink {
    pub(super) const NONE: Self = Self { link: NONE, needs: Needs::NOTHING };
}

/// What is in the table already.
#[derive(Default)]
pub(super) struct ClipLinks {
    /// By their depth among the clip's shapes.
    shapes: Vec<(Id, ClipLink)>,
    /// With the stamp of the state that it is for.
    latest: Option<(u64, ClipLink)>,
}

impl ClipLinks {
    pub(super) fn clear(&mut self) {
        self.shapes.clear();
        self.latest = None;
    }
}

impl Recorder {
    #[inline]
    pub(super) fn clip_link(&mut self, state: &DrawState) -> ClipLink {
        match self.clips.latest {
            Some((stamp, link)) if stamp == state.place_stamp() => link,
            _ => self.push_clip(state),
        }
    }

    fn push_clip(&mut self, state: &DrawState) -> ClipLink {
        if let Some(rect) = state.clips.recorded() {
            let clip = ClipLink {
                link: self.log.table.push_vectors(&[rect.to_vec4()]),
                needs: Needs::RECORDED_CLIP,
            };
            return self.clips.latest.insert((state.place_stamp(), clip)).1;
        }
        let mut parent = ClipLink::NONE;
        for (depth, shape) in state.clips.shapes().iter().enumerate() {
            if self.clips.shapes.get(depth).is_none_or(|&(id, _)| id != shape.id) {
                let link = self.push_clip_shape(shape, parent);
                self.clips.shapes.truncate(depth);
                self.clips.shapes.push((shape.id, link));
            }
            parent = self.clips.shapes[depth].1;
        }
        let [min, max]: [u32; 2] = bytemuck::cast(Usage::under(state.clips.visible_px()).clip_px);
        let link = self.log.table.push(&[[parent.link, CLIP_RECT, min, max]]);
        let clip = ClipLink { link, needs: parent.needs | Needs::RECT_CLIP };
        self.clips.latest = Some((state.place_stamp(), clip));
        clip
    }

    fn push_clip_shape(&mut self, shape: &ClipShape, parent: ClipLink) -> ClipLink {
        let head = match &shape.form {
            ClipForm::Sdf(_) => [parent.link, CLIP_SHAPE, 0, 0],
            ClipForm::Mask(mask) => {
                let block = mask.pieces()[0].block(self.mask_address(mask));
                let [address, size]: [u32; 2] =
                    bytemuck::cast(block.expect("a clip's mask is dense"));
                [parent.link, CLIP_MASK, address, size]
            }
        };
        let table = &mut self.log.table;
        let link = table.push(&[head]);
        table.push_vectors(&[0, 1, 2].map(|row| shape.form_from_pixels.row(row).extend(0.0)));
        if let ClipForm::Sdf(vectors) = &shape.form {
            table.push_vectors(vectors);
        }
        ClipLink { link, needs: parent.needs | shape.needs | Needs::SHAPED_CLIP }
    }
}
