//! Works out what a pass need not store. Depths and samples are dead if the next pass into the same
//! target clears them, or if the frame ends first. A tiled GPU then never writes them to memory.

use daybook_base::Id;
use rustc_hash::FxHashMap;

use super::Purpose;
use crate::ir::{Batches, Step, Storage};

#[derive(Default)]
pub(super) struct Lifetimes {
    /// By target, whether anything later reads its samples, and its depths.
    are_read: FxHashMap<Option<Id>, [bool; 2]>,
}

impl Lifetimes {
    pub(super) fn settle(&mut self, batches: &mut Batches, purpose: Purpose) {
        batches.ends_frame = purpose == Purpose::EndFrame;
        self.are_read.clear();
        self.are_read.insert(None, [!batches.ends_frame; 2]);
        for step in batches.steps.iter_mut().rev() {
            let Step::Pass(pass) = step else { continue };
            let [samples, depths] =
                self.are_read.entry(pass.target.as_ref().map(Storage::id)).or_insert([true; 2]);
            if pass.finishes_page {
                (*samples, *depths) = (false, false);
            }
            (pass.color.is_kept, pass.depth.is_kept) = (*samples, *depths);
            *samples = pass.color.clear.is_none();
            *depths = pass.depth.clear.is_none() && (pass.depth.is_used || *depths);
        }
    }
}
