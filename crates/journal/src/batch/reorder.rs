//! A draw joins the earliest group of its family that is not before any draw that it overlaps.
//!
//! The screen remembers the latest group over each pixel, so there is no look-back to run out of:
//! a draw can pass any number of others.

use rustc_hash::FxHashMap;

use super::occupancy::{Area, Grid, Occupancy};
use crate::Rect;
use crate::log::Tie;

#[derive(Clone, Copy)]
pub(super) enum Order {
    /// It stays after everything that it overlaps.
    Strict,
    /// The depth test decides between it and its like, so they may swap.
    Free {
        /// Whether a strict draw comes later, and so has to know where this one is.
        is_followed: bool,
        /// It stays after those that it overlaps and that have the same tie.
        tie: Option<Tie>,
    },
}

#[derive(Default)]
pub(super) struct Reorderer {
    grid: Grid,
    strict: Occupancy,
    free: Occupancy,
    /// The latest strict draw and its group, not yet in `strict`. Draws that pile up on the same
    /// bounds, as a background, a border and a picture do, then cost one search in all.
    pending: Option<(Rect, Area, u32)>,
    /// For each family, its groups in order, counted from the start of its pass.
    groups_of: Vec<Vec<u32>>,
    /// The families that have any.
    families: Vec<u32>,
    group_count: u32,
    /// The latest group of each tie.
    ties: FxHashMap<Tie, u32>,
}

impl Reorderer {
    pub(super) fn begin_pass(&mut self, grid: Grid) {
        self.families.drain(..).for_each(|family| self.groups_of[family as usize].clear());
        self.ties.clear();
        self.strict.reset(&grid);
        self.free.reset(&grid);
        (self.grid, self.pending, self.group_count) = (grid, None, 0);
    }

    pub(super) fn group_count(&self, family: u32) -> usize {
        self.groups_of[family as usize].len()
    }

    /// The group for a draw: one that exists, or the next. Without a family it joins none.
    #[inline(always)]
    pub(super) fn place(&mut self, family: Option<u32>, bounds_px: Rect, order: Order) -> u32 {
        if let (Order::Strict, Some((pending_px, area, floor))) = (order, self.pending)
            && pending_px.to_vec4() == bounds_px.to_vec4()
        {
            let group = self.group_from(family, floor);
            self.pending = Some((bounds_px, area, group));
            return group;
        }
        if let Some((_, area, group)) = self.pending.take() {
            self.strict.cover(area, group);
        }
        let area = self.grid.area(bounds_px);
        let floor = self.strict.latest(area);
        match order {
            Order::Strict => {
                let floor = floor.max(self.free.latest(area));
                let group = self.group_from(family, floor);
                self.pending = Some((bounds_px, area, group));
                group
            }
            Order::Free { is_followed, tie } => {
                // A draw that it must stay after is no later than either of these two.
                let rival = tie.and_then(|tie| self.ties.get(&tie));
                let tied =
                    rival.map_or(0, |&latest_alike| latest_alike.min(self.free.latest(area)));
                let group = self.group_from(family, floor.max(tied));
                if let Some(tie) = tie {
                    let latest_alike = self.ties.entry(tie).or_default();
                    *latest_alike = group.max(*latest_alike);
                }
                if is_followed || tie.is_some() {
                    self.free.cover(area, group);
                }
                group
            }
        }
    }

    #[inline]
    fn group_from(&mut self, family: Option<u32>, floor: u32) -> u32 {
        if let Some(family) = family {
            if family as usize >= self.groups_of.len() {
                self.groups_of.resize_with(family as usize + 1, Vec::new);
            }
            let groups = &mut self.groups_of[family as usize];
            if groups.last().is_some_and(|&last| last >= floor) {
                return groups[groups.partition_point(|&group| group < floor)];
            }
            if groups.is_empty() {
                self.families.push(family);
            }
            groups.push(self.group_count);
        }
        self.group_count += 1;
        self.group_count - 1
    }
}
