//! Lends render targets to a flush's pages. A target is free again after the last pass that reads
//! its page, so the memory follows the layers that are needed at one time, and not their number.

use glam::UVec2;

use super::plan::{Group, Plan};
use crate::ir::{Origin, Storage};
use crate::log::{Log, Output, PageId, PassLog, Primitive};
use crate::{DrawError, Limits, Msaa, RenderTarget};

/// Sides are multiples of this, so that a layer that grows a little keeps its target.
const SIDE_STEP_PX: u32 = 128;

/// A target is cleared whole, so it is not lent to a page of less than this share of its area.
const MAX_WASTE: u64 = 4;

/// The most pixels in the targets that are in use at one time: 1 GiB, without samples or depths.
const MAX_BUSY_PX: u64 = 1 << 28;

/// An idle target is dropped after this many flushes, and sooner if the idle ones have this many
/// pixels.
const FLUSHES_KEPT: u64 = 120;
const MAX_IDLE_PX: u64 = 1 << 26;

#[derive(Default)]
pub(super) struct Pool {
    /// The one that has been idle longest comes first, and each has the flush that last used it.
    idle: Vec<(Storage, u64)>,
    flush: u64,
    /// By page.
    lent: Vec<Option<Storage>>,
    /// By page, the place in the order of the last pass that draws on it, and that uses it at all.
    last_drawn: Vec<usize>,
    last_used: Vec<usize>,
    /// The targets of layers that are still open, innermost first.
    pub(super) unfinished: Vec<Storage>,
}

impl Pool {
    /// Gives each page that is used a target.
    pub(super) fn lend(
        &mut self,
        log: &Log,
        plan: &Plan,
        limits: &Limits,
    ) -> Result<(), DrawError> {
        self.flush += 1;
        self.idle.retain(|&(_, flush)| self.flush - flush <= FLUSHES_KEPT);
        let pages = log.passes().pages().all();
        self.lent.extend(pages.iter().map(|page| page.inherited.clone()));
        if pages.is_empty() {
            return Ok(());
        }
        self.find_last_uses(log, plan);
        let mut busy_px: u64 = self.lent.iter().flatten().map(area_px).sum();
        for (index, (pass, groups)) in
            log.passes().in_order().zip(plan.groups_by_pass()).enumerate()
        {
            if let Some(PageId(id)) = page_of(&pass.output)
                && self.lent[id as usize].is_none()
            {
                let page = &pages[id as usize];
                let screen = if limits.screen_samples > 1 { Msaa::X4 } else { Msaa::Off };
                let target = self.take(page.size_px, page.kind.msaa.unwrap_or(screen), limits)?;
                busy_px += area_px(&target);
                DrawError::check_limit(
                    "the area of the layers in use at one time",
                    busy_px,
                    MAX_BUSY_PX,
                )?;
                self.lent[id as usize] = Some(target);
            }
            for PageId(id) in pages_used(log, pass, groups) {
                if self.last_used[id as usize] == index {
                    self.last_used[id as usize] = usize::MAX;
                    let target = self.get(PageId(id)).clone();
                    busy_px -= area_px(&target);
                    self.idle.push((target, self.flush));
                }
            }
        }
        let mut idle_px: u64 = self.idle.iter().map(|(target, _)| area_px(target)).sum();
        self.idle.retain(|(target, flush)| {
            let is_kept = idle_px <= MAX_IDLE_PX || *flush == self.flush;
            idle_px -= if is_kept { 0 } else { area_px(target) };
            is_kept
        });
        Ok(())
    }

    pub(super) fn get(&self, page: PageId) -> &Storage {
        self.lent[page.0 as usize].as_ref().expect("a page is drawn on before it is read")
    }

    /// The target that a pass draws into, or `None` for the screen.
    pub(super) fn target_of<'a>(&'a self, output: &'a Output) -> Option<&'a Storage> {
        match output {
            Output::Target(target) => Some(target),
            Output::Page(page) => Some(self.get(*page)),
            Output::Screen | Output::Undecided => None,
        }
    }

    /// Whether the pass at this place in the order finishes a page.
    pub(super) fn is_last_pass(&self, index: usize, output: &Output) -> bool {
        page_of(output).is_some_and(|page| self.last_drawn[page.0 as usize] == index)
    }

    /// Ends the flush. The open layers go on from their targets if those `were_drawn`.
    pub(super) fn end_flush(&mut self, log: &Log, were_drawn: bool) {
        self.unfinished.clear();
        for page in log.passes().open_pages().filter(|_| were_drawn) {
            self.unfinished.push(self.get(page).clone());
        }
        self.lent.clear();
    }

    fn find_last_uses(&mut self, log: &Log, plan: &Plan) {
        for list in [&mut self.last_drawn, &mut self.last_used] {
            list.clear();
            list.resize(self.lent.len(), usize::MAX);
        }
        for (index, (pass, groups)) in
            log.passes().in_order().zip(plan.groups_by_pass()).enumerate()
        {
            page_of(&pass.output).inspect(|page| self.last_drawn[page.0 as usize] = index);
            pages_used(log, pass, groups).for_each(|page| self.last_used[page.0 as usize] = index);
        }
        for PageId(id) in log.passes().open_pages() {
            (self.last_drawn[id as usize], self.last_used[id as usize]) = (usize::MAX, usize::MAX);
        }
    }

    /// The smallest idle target that suits, or else a new one.
    fn take(&mut self, size_px: UVec2, msaa: Msaa, limits: &Limits) -> Result<Storage, DrawError> {
        let side_px = size_px.max_element();
        DrawError::check_limit(
            "the side of a layer",
            side_px.into(),
            limits.max_texture_side_px.into(),
        )?;
        let rounded_px =
            size_px.map(|side| side.next_multiple_of(SIDE_STEP_PX).min(limits.max_texture_side_px));
        let suits = |target: &Storage| {
            target.origin() == Origin::Target(msaa)
                && target.size_px().cmpge(size_px).all()
                && target.size_px().max_element() <= limits.max_texture_side_px
                && area_px(target) <= MAX_WASTE * rounded_px.as_u64vec2().element_product()
        };
        let suitable = self.idle.iter().enumerate().filter(|(_, (target, _))| suits(target));
        match suitable.min_by_key(|(_, (target, _))| (area_px(target), target.id().get())) {
            Some((index, _)) => Ok(self.idle.remove(index).0),
            None => Ok(RenderTarget::multisampled(rounded_px, msaa)?.texture().storage().clone()),
        }
    }
}

fn area_px(target: &Storage) -> u64 {
    target.size_px().as_u64vec2().element_product()
}

fn page_of(output: &Output) -> Option<PageId> {
    if let Output::Page(page) = output { Some(*page) } else { None }
}

/// The pages that a pass draws on or reads, some of them more than once.
fn pages_used(log: &Log, pass: &PassLog, groups: &[Group]) -> impl Iterator<Item = PageId> {
    let sampled = groups.iter().flat_map(|group| match &log.states[group.state].primitive {
        Primitive::Effect(processing) => processing.pages,
        _ => [None; 2],
    });
    let copied = pass.copies.iter().map(|copy| page_of(&copy.from));
    sampled.chain(copied).chain([page_of(&pass.output)]).flatten()
}
