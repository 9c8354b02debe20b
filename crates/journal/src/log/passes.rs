//! Orders passes by dependency as they are logged.
//!
//! A pass stays open while a nested target or layer is drawn, and runs after it, so that rendering
//! to a texture does not split the screen's batches. It is split only where that would change the
//! result. `waves.rs` has the part that concerns layers.

use daybook_base::Id;
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::waves::OpenLayer;
use super::{PageId, Pages, Run, Slots};
use crate::resource::{Origin, Revision, Storage};
use crate::{BreakReason, DrawError, Msaa, PixelRect, Rect};

/// What a pass draws into.
#[derive(Clone, Default)]
pub(crate) enum Output {
    #[default]
    Screen,
    Target(Storage),
    Page(PageId),
    /// Its runs move to pages before anything is drawn.
    Undecided,
}

/// Pixels that a page takes from what has been drawn.
pub(crate) struct PageCopy {
    pub(crate) from: Output,
    pub(crate) region: PixelRect,
    pub(crate) to_origin: UVec2,
}

/// A copy of what had been drawn before a pass, for its glass to show.
#[derive(Clone)]
pub(crate) struct Backdrop {
    pub(crate) target: Storage,
    pub(crate) area_px: Rect,
    /// How many runs the pass had when the last of them was glass.
    fresh_runs: usize,
}

#[derive(Default)]
pub(crate) struct PassLog {
    pub(crate) output: Output,
    pub(crate) clear_color: Option<[f32; 4]>,
    pub(crate) clear_depth: bool,
    pub(crate) runs: Vec<Run>,
    pub(crate) copies: Vec<PageCopy>,
    pub(crate) backdrop: Option<Backdrop>,
    /// Those of the states that name this pass. A page's runs come with states of another.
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

    /// Whether nothing but glass has been drawn since the backdrop was copied.
    pub(crate) fn has_fresh_backdrop(&self) -> bool {
        self.backdrop.as_ref().is_some_and(|it| it.fresh_runs == self.runs.len())
            && self.clear_color.is_none()
    }

    /// Notes that the latest run is glass.
    pub(crate) fn keep_backdrop_fresh(&mut self) {
        self.backdrop.iter_mut().for_each(|it| it.fresh_runs = self.runs.len());
    }

    fn draws_into(&self, storage: &Storage) -> bool {
        matches!(&self.output, Output::Target(target) if target.id() == storage.id())
    }

    fn reset(&mut self, output: Output) {
        self.runs.clear();
        self.copies.clear();
        self.slots.clear();
        self.sampled.clear();
        (self.output, self.split_by, self.backdrop) = (output, None, None);
        (self.clear_color, self.clear_depth) = (None, false);
    }
}

/// All passes of a log, in no order.
#[derive(Default)]
pub(super) struct PassList {
    /// Those past `used` are kept for their memory.
    all: Vec<PassLog>,
    used: usize,
}

impl PassList {
    pub(super) fn open(&mut self, output: Output) -> u32 {
        if self.all.len() == self.used {
            self.all.push(PassLog::default());
        }
        self.all[self.used].reset(output);
        self.used += 1;
        self.used as u32 - 1
    }

    /// Opens a pass that starts with the page transparent.
    pub(super) fn open_cleared(&mut self, page: PageId) -> u32 {
        let index = self.open(Output::Page(page));
        (self[index].clear_color, self[index].clear_depth) = (Some([0.0; 4]), true);
        index
    }

    /// Moves the runs from `first` on to the end of another pass.
    pub(super) fn move_runs(&mut self, from: u32, first: usize, to: u32) {
        let [from, to] =
            self.all.get_disjoint_mut([from as usize, to as usize]).expect("they are two passes");
        to.runs.extend(from.runs.drain(first.min(from.runs.len())..));
    }
}

impl std::ops::Index<u32> for PassList {
    type Output = PassLog;

    #[inline]
    fn index(&self, index: u32) -> &PassLog {
        &self.all[index as usize]
    }
}

impl std::ops::IndexMut<u32> for PassList {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut PassLog {
        &mut self.all[index as usize]
    }
}

/// The screen, a target or a layer, while it is drawn into.
#[derive(Default)]
pub(super) struct Open {
    pub(super) pass: u32,
    /// The index of its offset.
    pub(super) place: u32,
    /// `None` for as many samples as the screen has.
    pub(super) msaa: Option<Msaa>,
    pub(super) layer: Option<OpenLayer>,
}

pub(crate) struct Passes {
    pub(super) list: PassList,
    pub(super) current: Open,
    /// What is open around the current one, outermost first.
    pub(super) suspended: Vec<Open>,
    /// In the order in which they are to run.
    pub(super) closed: Vec<u32>,
    pub(super) pages: Pages,
    /// The pass that layers are logged in until they have a place, if there are any.
    pub(super) wave: Option<u32>,
    /// From a layer's pixels to those of its page. The first is zero, and is for all but layers.
    pub(super) offsets_px: Vec<Vec2>,
    /// The area of the pictures that an open pass may have yet to read.
    pub(super) unread_px: u64,
}

impl Default for Passes {
    fn default() -> Self {
        let mut passes = Self {
            list: PassList::default(),
            current: Open::default(),
            suspended: Vec::new(),
            closed: Vec::new(),
            pages: Pages::default(),
            wave: None,
            offsets_px: Vec::new(),
            unread_px: 0,
        };
        passes.clear();
        passes
    }
}

impl Passes {
    #[inline]
    pub(crate) fn current_index(&self) -> u32 {
        self.current.pass
    }

    #[inline]
    pub(crate) fn current(&mut self) -> &mut PassLog {
        &mut self.list[self.current.pass]
    }

    #[inline]
    pub(crate) fn get(&self, index: u32) -> &PassLog {
        &self.list[index]
    }

    pub(crate) fn all(&self) -> &[PassLog] {
        &self.list.all[..self.list.used]
    }

    /// The passes that draw, in the order in which they are to run. No wave may be open.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = &PassLog> + Clone {
        debug_assert!(self.wave.is_none());
        let open = std::iter::once(&self.current).chain(self.suspended.iter().rev());
        let indices = self.closed.iter().copied().chain(open.map(|open| open.pass));
        indices.map(|index| &self.list[index])
    }

    pub(crate) fn push_target(&mut self, target: &Storage) {
        // Layers without a place are always the innermost of what is open.
        if self.is_unplaced() {
            self.close_wave();
        }
        self.split_open(|pass| pass.draws_into(target) || pass.sampled.contains_key(&target.id()));
        let msaa = if let Origin::Target(msaa) = target.origin() { msaa } else { Msaa::Off };
        let pass = self.list.open(Output::Target(target.clone()));
        self.enter(Open { pass, place: 0, msaa: Some(msaa), layer: None });
    }

    pub(crate) fn pop_target(&mut self) {
        self.close_wave();
        let left = self.leave();
        self.closed.push(left.pass);
    }

    pub(super) fn enter(&mut self, inner: Open) {
        self.suspended.push(std::mem::replace(&mut self.current, inner));
    }

    pub(super) fn leave(&mut self) -> Open {
        let outer = self.suspended.pop().expect("the drawing state counts pushes and pops");
        std::mem::replace(&mut self.current, outer)
    }

    /// Continues in a pass that has no draws yet.
    pub(crate) fn split(&mut self, reason: BreakReason) {
        self.close_wave();
        self.current.pass = self.continuation(self.current.pass, reason);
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
            self.split_open(|pass| pass.draws_into(storage));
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

    /// Closes the open passes that have to run before what is logged next.
    pub(super) fn split_open(&mut self, must_run_first: impl Fn(&PassLog) -> bool) {
        for depth in 0..=self.suspended.len() {
            let index = self.open_at(depth).pass;
            if must_run_first(&self.list[index]) && !self.list[index].is_empty() {
                self.close_wave();
                let index = self.open_at(depth).pass;
                self.open_at(depth).pass = self.continuation(index, BreakReason::Pass);
            }
        }
    }

    /// What is open at this depth, where the screen is at 0.
    pub(super) fn open_at(&mut self, depth: usize) -> &mut Open {
        self.suspended.get_mut(depth).unwrap_or(&mut self.current)
    }

    pub(super) fn continuation(&mut self, index: u32, reason: BreakReason) -> u32 {
        self.list[index].split_by = Some(reason);
        self.closed.push(index);
        let (next, closed) = (self.list.open(self.list[index].output.clone()), &self.list[index]);
        let backdrop = closed.backdrop.clone().filter(|_| closed.has_fresh_backdrop());
        self.list[next].backdrop = backdrop.map(|it| Backdrop { fresh_runs: 0, ..it });
        next
    }

    /// Opens a pass that clears the depths of `target`, and runs before all others.
    pub(super) fn open_before_all(&mut self, target: Storage) -> u32 {
        let pass = self.list.open(Output::Target(target));
        self.list[pass].clear_depth = true;
        self.closed.insert(0, pass);
        pass
    }

    /// Copies `area_px` of what is being drawn into to `target`, and goes on in a pass that has
    /// that for its backdrop.
    pub(crate) fn copy_backdrop(&mut self, area_px: Rect, target: &Storage) {
        self.close_wave();
        let shows_it =
            |pass: &PassLog| pass.backdrop.as_ref().is_some_and(|it| it.target.id() == target.id());
        self.split_open(shows_it);
        for depth in 0..=self.suspended.len() {
            let index = self.open_at(depth).pass;
            self.list[index].backdrop.take_if(|it| it.target.id() == target.id());
        }
        if !self.current().is_empty() {
            self.split(BreakReason::Backdrop);
        }
        let origin = (area_px.min + self.offset_px(self.current.place)).as_uvec2();
        let (from, region) =
            (self.current().output.clone(), PixelRect { origin, size: target.size_px() });
        let pass = self.list.open(Output::Target(target.clone()));
        self.list[pass].copies.push(PageCopy { from, region, to_origin: UVec2::ZERO });
        self.closed.push(pass);
        self.current().backdrop = Some(Backdrop { target: target.clone(), area_px, fresh_runs: 0 });
    }

    pub(super) fn drop_runs(&mut self) {
        self.list.all.iter_mut().for_each(|pass| pass.runs.clear());
    }

    /// Leaves one empty pass, into the screen.
    pub(super) fn clear(&mut self) {
        let used = std::mem::take(&mut self.list.used);
        self.list.all[..used].iter_mut().for_each(|pass| pass.reset(Output::Screen));
        self.current = Open { pass: self.list.open(Output::Screen), ..Open::default() };
        self.closed.clear();
        self.suspended.clear();
        self.pages.clear();
        self.offsets_px.clear();
        self.offsets_px.push(Vec2::ZERO);
        (self.wave, self.unread_px) = (None, 0);
    }
}
