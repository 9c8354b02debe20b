//! Puts the log's records into groups, each of which becomes one draw call.

use std::ops::Range;

use super::Grid;
use super::reorder::{Order, Reorderer};
use crate::log::{Log, PassLog, Record, Run, StateKey};
use crate::{Batching, JournalOptions};

#[derive(Default)]
pub(crate) struct Plan {
    groups: Vec<Group>,
    /// For each pass in order, where its groups end.
    pass_ends: Vec<usize>,
    spans: Vec<Span>,
    reorderer: Reorderer,
    /// Which states a pass has used so far.
    is_seen: Vec<bool>,
}

pub(crate) struct Group {
    pub(crate) state: StateKey,
    pub(crate) placement: Option<u32>,
    /// Where its records start in their stream.
    pub(crate) first: u32,
    pub(crate) count: u32,
    /// Whether only an overlap kept it out of an earlier group.
    pub(super) was_blocked: bool,
    first_span: u32,
    last_span: u32,
}

/// Neighbouring records of one group, in a linked list.
struct Span {
    records: Range<u32>,
    /// 0 ends the list: the very first span follows none.
    next: u32,
}

impl Plan {
    pub(crate) fn build(
        &mut self,
        log: &Log,
        options: JournalOptions,
        grid: impl Fn(&PassLog) -> Grid,
    ) {
        self.groups.clear();
        self.pass_ends.clear();
        self.spans.clear();
        self.is_seen.clear();
        self.is_seen.resize(log.states.len(), false);
        self.reorderer.begin_flush(log.states.len());
        for pass in log.passes.in_order() {
            if options.merges() && options.reorder && self.returns_to_a_state(log, &pass.runs) {
                self.reorder(log, &pass.runs, grid(pass), options.exact_depth_ties);
            } else {
                self.join_neighbours(log, &pass.runs, options.batching);
            }
            self.pass_ends.push(self.groups.len());
        }
    }

    pub(crate) fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub(super) fn groups_by_pass(&self) -> impl Iterator<Item = &[Group]> {
        self.pass_ends
            .iter()
            .scan(0, |start, &end| Some(&self.groups[std::mem::replace(start, end)..end]))
    }

    /// Moves the records into `stream` so that each group's are together, and adds the table.
    /// Returns the texel at which that starts.
    pub(crate) fn fill_stream(&mut self, log: &mut Log, stream: &mut Vec<Record>) -> u32 {
        if self.spans.len() == self.groups.len() {
            std::mem::swap(stream, &mut log.records);
        } else {
            for group in
                self.groups.iter_mut().filter(|group| log.retained(group.placement).is_none())
            {
                group.first = stream.len() as u32;
                let next =
                    |span: &&Span| self.spans.get(span.next as usize).filter(|_| span.next != 0);
                for span in std::iter::successors(self.spans.get(group.first_span as usize), next) {
                    match &log.records[span.records.start as usize..span.records.end as usize] {
                        &[record] => stream.push(record),
                        records => stream.extend_from_slice(records),
                    }
                }
            }
        }
        log.table.append_to(stream)
    }

    /// Otherwise there is nothing to gain, and no bounds are looked at.
    fn returns_to_a_state(&mut self, log: &Log, runs: &[Run]) -> bool {
        let mut previous = None;
        runs.iter().any(|run| {
            let state = log.states.drawn_as(run.state);
            let key = Some(state).filter(|_| run.placement.is_none());
            std::mem::replace(&mut previous, key) != key
                && key.is_some()
                && std::mem::replace(&mut self.is_seen[state.index()], true)
        })
    }

    fn join_neighbours(&mut self, log: &Log, runs: &[Run], batching: Batching) {
        let first_group = self.groups.len();
        for run in runs {
            let state = log.states.drawn_as(run.state);
            let is_alike = |last: &Group| (last.state, last.placement) == (state, run.placement);
            if batching != Batching::Unbatched
                && self.groups[first_group..].last().is_some_and(is_alike)
            {
                self.join(self.groups.len() - 1, run.records.clone());
            } else {
                self.open(state, run.placement, run.records.clone(), false);
            }
        }
    }

    fn reorder(&mut self, log: &Log, runs: &[Run], grid: Grid, exact_depth_ties: bool) {
        let first_group = self.groups.len();
        let is_free = |run: &Run| !exact_depth_ties && log.states.is_order_free(run.state);
        let last_ordered = runs.iter().rposition(|run| !is_free(run));
        self.reorderer.begin_pass(grid);
        for (index, run) in runs.iter().enumerate() {
            let state = log.states.drawn_as(run.state);
            let order = match is_free(run) {
                true => Order::Free { is_followed: last_ordered > Some(index) },
                false => Order::Strict,
            };
            let joins = Some(state).filter(|_| run.placement.is_none());
            log.for_each_entry(
                run,
                #[inline(always)]
                |records, bounds_px| {
                    let group =
                        first_group + self.reorderer.place(joins, bounds_px, order) as usize;
                    if group < self.groups.len() {
                        self.join(group, records);
                    } else {
                        let was_blocked =
                            joins.is_some_and(|state| self.reorderer.group_count(state) > 1);
                        self.open(state, run.placement, records, was_blocked);
                    }
                },
            );
        }
    }

    fn open(
        &mut self,
        state: StateKey,
        placement: Option<u32>,
        records: Range<u32>,
        was_blocked: bool,
    ) {
        let (first, count, span) =
            (records.start, records.end - records.start, self.spans.len() as u32);
        self.groups.push(Group {
            state,
            placement,
            first,
            count,
            was_blocked,
            first_span: span,
            last_span: span,
        });
        self.spans.push(Span { records, next: 0 });
    }

    #[inline]
    fn join(&mut self, group: usize, records: Range<u32>) {
        let (group, next) = (&mut self.groups[group], self.spans.len() as u32);
        group.count += records.end - records.start;
        let last = &mut self.spans[group.last_span as usize];
        if last.records.end == records.start {
            last.records.end = records.end;
        } else {
            (last.next, group.last_span) = (next, next);
            self.spans.push(Span { records, next: 0 });
        }
    }
}
