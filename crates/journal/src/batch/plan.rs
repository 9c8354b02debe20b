//! Puts the log's records into groups, each of which becomes one draw call.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Grid;
use super::reorder::{Order, Reorderer};
use super::replays::MAX_LINKED_RECORDS;
use super::ties::Ties;
use crate::log::{Log, PassLog, Run, State, StateKey, Usage};
use crate::needs::Needs;
use crate::record::Record;
use crate::{Batching, JournalOptions};

/// So many sprites in a row are worth a draw call, if that spares them the shader of some shapes.
const MANY_SPRITES: usize = 2048;

#[derive(Default)]
pub(crate) struct Plan {
    groups: Vec<Group>,
    /// For each pass in order, where its groups end.
    pass_ends: Vec<usize>,
    spans: Vec<Span>,
    /// Whether a record of the log has to move to be with its group.
    moves_records: bool,
    reorderer: Reorderer,
    ties: Ties,
    families: Families,
    /// For each state, whether the depth test sorts its draws.
    is_free: Vec<bool>,
    /// Which families have been seen so far.
    is_seen: Vec<bool>,
}

pub(crate) struct Group {
    pub(crate) state: StateKey,
    pub(crate) set: u32,
    pub(crate) model: Option<u32>,
    pub(crate) usage: Usage,
    /// Where its records start in their stream, and how many there are. A group of one replay has
    /// that replay's index.
    pub(crate) first: u32,
    pub(crate) count: u32,
    /// Where in the table its links start, if it is a group of several replays.
    pub(super) links: Option<u32>,
    /// The index of its layer's offset.
    pub(super) place: u32,
    /// Where in the table its records' own offsets start, if they are in several layers.
    pub(super) offsets: Option<u32>,
    /// Whether only an overlap kept it out of an earlier group.
    pub(super) was_blocked: bool,
    family: Option<u32>,
    first_span: u32,
    last_span: u32,
}

/// Neighbouring records of one group, in a linked list.
struct Span {
    records: Range<u32>,
    place: u32,
    /// 0 ends the list: the very first span follows none.
    next: u32,
}

/// Runs that can share a draw call are a family. Nearly always that is all runs of one state, and
/// the family's number is the state's.
#[derive(Default)]
struct Families {
    /// For each state, whether any of its runs needs a costly shader.
    is_costly: Vec<bool>,
    /// The numbers of the other families, by state, set, place and whether they are of many
    /// sprites.
    others: FxHashMap<(StateKey, u32, u32, bool), u32>,
}

impl Families {
    fn begin_flush(&mut self, log: &Log) {
        self.others.clear();
        self.is_costly.clear();
        self.is_costly.resize(log.states.iter().len(), false);
        let passes = log.passes().in_order().filter(|_| log.longest_run >= MANY_SPRITES);
        for run in passes.flat_map(|pass| &pass.runs) {
            self.is_costly[run.state.index()] |= run.usage.needs.has_any(Needs::FOR_PIXELS);
        }
    }

    fn count(&self) -> usize {
        self.is_costly.len() + self.others.len()
    }

    /// `None` for a run that needs a draw call to itself.
    #[inline(always)]
    fn of(&mut self, log: &Log, run: &Run, merges: bool) -> Option<u32> {
        let is_replay = !log.replays.is_empty() && log.states[run.state].is_replay;
        if is_replay {
            let is_small = log.replays[run.records.start as usize].count <= MAX_LINKED_RECORDS;
            if !(is_small && merges) {
                return None;
            }
        }
        let is_many_sprites = run.records.len() >= MANY_SPRITES
            && run.outline.is_none()
            && self.is_costly[run.state.index()]
            && !run.usage.needs.has_any(Needs::FOR_PIXELS);
        // The records of other runs can each be given an offset.
        let place = if is_replay || !merges { run.place } else { 0 };
        if (run.set, place, is_many_sprites) == (0, 0, false) {
            return Some(run.state.index() as u32);
        }
        let next = self.count() as u32;
        Some(*self.others.entry((run.state, run.set, place, is_many_sprites)).or_insert(next))
    }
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
        self.moves_records = false;
        self.families.begin_flush(log);
        self.ties.begin_flush(log);
        // The order within a recording was settled when it was made.
        let is_free = |state: &State| {
            !options.exact_depth_ties && !state.is_replay && state.style.is_order_free()
        };
        self.is_free.clear();
        self.is_free.extend(log.states.iter().map(is_free));
        for pass in log.passes().in_order() {
            if options.merges() && options.reorder && self.returns_to_a_family(log, &pass.runs) {
                self.reorder(log, &pass.runs, grid(pass));
            } else {
                self.join_neighbours(log, &pass.runs, options.batching);
            }
            self.pass_ends.push(self.groups.len());
        }
    }

    pub(crate) fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub(crate) fn groups_by_pass(&self) -> impl Iterator<Item = &[Group]> {
        let starts = [0].into_iter().chain(self.pass_ends.iter().copied());
        starts.zip(&self.pass_ends).map(|(start, &end)| &self.groups[start..end])
    }

    /// Where in the log the group's records are.
    pub(super) fn spans(&self, group: &Group) -> impl Iterator<Item = Range<u32>> {
        self.spans_of(group).map(|span| span.records.clone())
    }

    /// The places of the group's records in order, each with the number of neighbours that have it.
    pub(super) fn places(&self, group: &Group) -> impl Iterator<Item = (u32, usize)> {
        self.spans_of(group).map(|span| (span.place, span.records.len()))
    }

    fn spans_of(&self, group: &Group) -> impl Iterator<Item = &Span> {
        let next = |span: &&Span| self.spans.get(span.next as usize).filter(|_| span.next != 0);
        std::iter::successors(self.spans.get(group.first_span as usize), next)
    }

    pub(super) fn set_offsets(&mut self, group: usize, link: u32) {
        self.groups[group].offsets = Some(link);
    }

    pub(super) fn set_links(&mut self, group: usize, first_link: u32, count: u32) {
        let group = &mut self.groups[group];
        (group.links, group.count) = (Some(first_link), count);
        group.usage.needs |= Needs::REPLAY_LINKS;
    }

    /// Moves the records into `stream` so that each group's are together.
    pub(crate) fn fill_stream(&mut self, log: &mut Log, stream: &mut Vec<Record>) {
        if !self.moves_records {
            return std::mem::swap(stream, &mut log.records);
        }
        for index in 0..self.groups.len() {
            if log.states[self.groups[index].state].is_replay {
                continue;
            }
            self.groups[index].first = stream.len() as u32;
            for span in self.spans(&self.groups[index]) {
                match &log.records[span.start as usize..span.end as usize] {
                    &[record] => stream.push(record),
                    records => stream.extend_from_slice(records),
                }
            }
        }
    }

    /// Once the stream is filled, each stretch of it with its group, in the order of the log. It is
    /// empty if the groups are in that order already.
    pub(crate) fn original_order(&self) -> Vec<(usize, Range<u32>)> {
        let mut stretches = Vec::new();
        for (index, group) in self.groups.iter().enumerate().filter(|_| self.moves_records) {
            let mut first = group.first;
            for span in self.spans(group) {
                let end = first + span.len() as u32;
                stretches.push((span.start, (index, first..end)));
                first = end;
            }
        }
        stretches.sort_unstable_by_key(|(logged_at, _)| *logged_at);
        stretches.into_iter().map(|(_, stretch)| stretch).collect()
    }

    /// Otherwise there is nothing to gain, and no bounds are looked at.
    fn returns_to_a_family(&mut self, log: &Log, runs: &[Run]) -> bool {
        let mut previous = None;
        for run in runs {
            let family = self.families.of(log, run, true);
            self.is_seen.resize(self.families.count(), false);
            if let Some(number) = family.filter(|_| family != previous) {
                if self.is_seen[number as usize] {
                    return true;
                }
                self.is_seen[number as usize] = true;
            }
            previous = family;
        }
        false
    }

    fn join_neighbours(&mut self, log: &Log, runs: &[Run], batching: Batching) {
        let first_group = self.groups.len();
        for run in runs {
            let family = self.families.of(log, run, batching == Batching::Merged);
            // A run with a matrix of its own leaves its clip to the scissor too.
            let is_alike = |last: &Group| {
                (last.family, last.model) == (family, log.model_of(run))
                    && (log.model_of(run).is_none() || last.usage.clip_px == run.usage.clip_px)
            };
            let may_join = batching != Batching::Unbatched && family.is_some();
            if may_join && self.groups[first_group..].last().is_some_and(is_alike) {
                self.join(log, self.groups.len() - 1, run, run.records.clone());
            } else {
                self.open(log, run, family, run.records.clone(), false);
            }
        }
    }

    fn reorder(&mut self, log: &Log, runs: &[Run], grid: Grid) {
        let first_group = self.groups.len();
        let last_ordered = runs.iter().rposition(|run| !self.is_free[run.state.index()]);
        self.reorderer.begin_pass(grid);
        for (index, run) in runs.iter().enumerate() {
            let is_free = self.is_free[run.state.index()];
            let family = self.families.of(log, run, true).filter(|_| log.model_of(run).is_none());
            let offset_px = log.passes().offset_px(run.place);
            log.for_each_entry(
                run,
                #[inline(always)]
                |records, bounds_px| {
                    let order = match is_free {
                        true => Order::Free {
                            is_followed: last_ordered > Some(index),
                            tie: self.ties.of(log, run, records.start),
                        },
                        false => Order::Strict,
                    };
                    let group = first_group
                        + self.reorderer.place(family, bounds_px.translated(offset_px), order)
                            as usize;
                    if group < self.groups.len() {
                        self.join(log, group, run, records);
                    } else {
                        let was_blocked =
                            family.is_some_and(|family| self.reorderer.group_count(family) > 1);
                        self.open(log, run, family, records, was_blocked);
                    }
                },
            );
        }
    }

    fn open(
        &mut self,
        log: &Log,
        run: &Run,
        family: Option<u32>,
        records: Range<u32>,
        was_blocked: bool,
    ) {
        let span = self.spans.len() as u32;
        self.groups.push(Group {
            state: run.state,
            set: run.set,
            model: log.model_of(run),
            usage: run.usage,
            first: records.start,
            count: records.end - records.start,
            links: None,
            place: run.place,
            offsets: None,
            was_blocked,
            family,
            first_span: span,
            last_span: span,
        });
        self.spans.push(Span { records, place: run.place, next: 0 });
    }

    #[inline]
    fn join(&mut self, log: &Log, group: usize, run: &Run, records: Range<u32>) {
        let (group, next) = (&mut self.groups[group], self.spans.len() as u32);
        debug_assert_eq!((group.state, group.set), (run.state, run.set));
        group.count += records.end - records.start;
        group.usage.include(&run.usage);
        let last = &mut self.spans[group.last_span as usize];
        let is_next = last.records.end == records.start;
        if is_next && last.place == run.place {
            last.records.end = records.end;
        } else {
            if group.place != run.place {
                // One scissor cannot serve two places.
                (group.usage.needs, group.usage.clip_px) =
                    (group.usage.needs | Needs::OFFSETS, [0; 4]);
            }
            (last.next, group.last_span) = (next, next);
            self.spans.push(Span { records, place: run.place, next: 0 });
            self.moves_records =
                self.moves_records || !(is_next || log.states[run.state].is_replay);
        }
    }
}
