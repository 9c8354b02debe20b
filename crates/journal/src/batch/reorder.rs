//! A draw joins the earliest group of its state that is not before any draw that it overlaps.
//!
//! The screen remembers the latest group over each pixel, so there is no look-back to run out of:
//! a draw can pass any number of others.

use super::occupancy::{Area, Grid, Occupancy};
use crate::Rect;
use crate::log::StateKey;

#[derive(Clone, Copy)]
pub(super) enum Order {
    /// It stays after everything that it overlaps.
    Strict,
    /// The depth test decides between it and its like, so they may swap.
    Free {
        /// Whether a strict draw comes later, and so has to know where this one is.
        is_followed: bool,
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
    /// For each state, its groups in order, counted from the start of its pass.
    groups_of: Vec<Vec<u32>>,
    group_count: u32,
}

impl Reorderer {
    pub(super) fn begin_flush(&mut self, state_count: usize) {
        self.groups_of.iter_mut().take(state_count).for_each(Vec::clear);
        self.groups_of.resize_with(state_count.max(self.groups_of.len()), Vec::new);
    }

    pub(super) fn begin_pass(&mut self, grid: Grid) {
        self.strict.reset(&grid);
        self.free.reset(&grid);
        (self.grid, self.pending, self.group_count) = (grid, None, 0);
    }

    pub(super) fn group_count(&self, state: StateKey) -> usize {
        self.groups_of[state.index()].len()
    }

    /// The group for a draw: one that exists, or the next. Without a state it joins none.
    #[inline]
    pub(super) fn place(&mut self, state: Option<StateKey>, bounds_px: Rect, order: Order) -> u32 {
        if let (Order::Strict, Some((pending_px, area, floor))) = (order, self.pending)
            && pending_px.to_vec4() == bounds_px.to_vec4()
        {
            let group = self.group_from(state, floor);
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
                let group = self.group_from(state, floor);
                self.pending = Some((bounds_px, area, group));
                group
            }
            Order::Free { is_followed } => {
                let group = self.group_from(state, floor);
                if is_followed {
                    self.free.cover(area, group);
                }
                group
            }
        }
    }

    #[inline]
    fn group_from(&mut self, state: Option<StateKey>, floor: u32) -> u32 {
        if let Some(state) = state {
            let groups = &mut self.groups_of[state.index()];
            if groups.last().is_some_and(|&last| last >= floor) {
                return groups[groups.partition_point(|&group| group < floor)];
            }
            groups.push(self.group_count);
        }
        self.group_count += 1;
        self.group_count - 1
    }
}
