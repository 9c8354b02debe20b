//! Orders passes by dependency as they are logged.
//!
//! A pass stays open while a nested target is drawn, and runs after it, so that rendering to a
//! texture does not split the screen's batches. It is split only where that would change the result.

use daybook_base::Id;
use rustc_hash::FxHashMap;

use super::{Run, Slots};
use crate::resource::{Revision, Storage};
use crate::{BreakReason, DrawError};

#[derive(Default)]
pub(crate) struct PassLog {
    /// `None` for the screen.
    pub(crate) target: Option<Storage>,
    pub(crate) clear_color: Option<[f32; 4]>,
    pub(crate) clear_depth: bool,
    pub(crate) runs: Vec<Run>,
    pub(crate) slots: Slots,
    /// Why it was split from the pass that continues it.
    pub(crate) split_by: Option<BreakReason>,
    /// The stamp of the one revision at which each texture is sampled.
    sampled: FxHashMap<Id, Id>,
}

impl PassLog {
    pub(crate) fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.clear_color.is_none() && !self.clear_depth
    }

    fn draws_into(&self, storage: &Storage) -> bool {
        self.target.as_ref().is_some_and(|target| target.id() == storage.id())
    }

    fn reset(&mut self, target: Option<Storage>) {
        self.runs.clear();
        self.slots.clear();
        self.sampled.clear();
        (self.target, self.split_by) = (target, None);
        (self.clear_color, self.clear_depth) = (None, false);
    }
}

pub(crate) struct Passes {
    /// Those past `used` are kept for their memory.
    all: Vec<PassLog>,
    used: u32,
    current: u32,
    /// The open passes around the current one, outermost first.
    suspended: Vec<u32>,
    /// In the order in which they are to run.
    closed: Vec<u32>,
}

impl Default for Passes {
    fn default() -> Self {
        Self {
            all: vec![PassLog::default()],
            used: 1,
            current: 0,
            suspended: Vec::new(),
            closed: Vec::new(),
        }
    }
}

impl Passes {
    #[inline]
    pub(crate) fn current_index(&self) -> u32 {
        self.current
    }

    #[inline]
    pub(crate) fn current(&mut self) -> &mut PassLog {
        &mut self.all[self.current as usize]
    }

    /// All passes, in the order in which they are to run.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = &PassLog> + Clone {
        let open = std::iter::once(&self.current).chain(self.suspended.iter().rev());
        self.closed.iter().chain(open).map(|&index| &self.all[index as usize])
    }

    pub(crate) fn push_target(&mut self, target: &Storage) {
        self.suspended.push(self.current);
        self.split_suspended(|pass| {
            pass.draws_into(target) || pass.sampled.contains_key(&target.id())
        });
        self.current = self.open(Some(target.clone()));
    }

    pub(crate) fn pop_target(&mut self) {
        if let Some(outer) = self.suspended.pop() {
            self.closed.push(self.current);
            self.current = outer;
        }
    }

    /// Continues in a pass that has no draws yet.
    pub(crate) fn split(&mut self, reason: BreakReason) {
        self.current = self.continuation(self.current, reason);
    }

    /// Makes the current pass one in which a draw can sample all these textures.
    pub(crate) fn sample<'a>(
        &mut self,
        textures: impl Iterator<Item = &'a Revision> + Clone,
    ) -> Result<(), DrawError> {
        for texture in textures.clone() {
            let storage = texture.storage();
            if self.current().draws_into(storage) {
                return Err(DrawError::TargetFeedback);
            }
            self.split_suspended(|pass| pass.draws_into(storage));
            let sampled_at = self.current().sampled.get(&storage.id());
            if sampled_at.is_some_and(|&stamp| stamp != texture.stamp()) {
                self.split(BreakReason::TextureUpdate);
            }
        }
        self.current()
            .sampled
            .extend(textures.map(|texture| (texture.storage().id(), texture.stamp())));
        Ok(())
    }

    /// Closes the suspended passes that have to run before what is logged next.
    fn split_suspended(&mut self, must_run_first: impl Fn(&PassLog) -> bool) {
        for depth in 0..self.suspended.len() {
            let index = self.suspended[depth];
            let pass = &self.all[index as usize];
            if !pass.is_empty() && must_run_first(pass) {
                self.suspended[depth] = self.continuation(index, BreakReason::Pass);
            }
        }
    }

    fn continuation(&mut self, index: u32, reason: BreakReason) -> u32 {
        let pass = &mut self.all[index as usize];
        pass.split_by = Some(reason);
        self.closed.push(index);
        let target = pass.target.clone();
        self.open(target)
    }

    fn open(&mut self, target: Option<Storage>) -> u32 {
        let index = self.used;
        self.used += 1;
        if self.all.len() < self.used as usize {
            self.all.push(PassLog::default());
        }
        self.all[index as usize].reset(target);
        index
    }

    pub(super) fn drop_runs(&mut self) {
        self.all.iter_mut().for_each(|pass| pass.runs.clear());
    }

    /// Leaves one empty pass, into the screen.
    pub(super) fn clear(&mut self) {
        self.all[..self.used as usize].iter_mut().for_each(|pass| pass.reset(None));
        self.closed.clear();
        self.suspended.clear();
        (self.used, self.current) = (1, 0);
    }
}
