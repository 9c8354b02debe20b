//! The log of one flush: records, grouped into runs that share a state, within passes.
//!
//! Records are written in their final form, so a log that needs no reordering is uploaded as it is.

mod binding;
mod pages;
mod passes;
mod run;
mod scene;
mod shadows;
mod state;
mod waves;

use std::num::NonZeroU32;
use std::ops::Range;

use daybook_mesh::Bounds;
use glam::{Mat4, Vec4Swizzles};

pub(crate) use binding::{Binding, Fixed, Slot, SlotPlace, Slots, Source};
pub(crate) use pages::{PageId, PageKind, Pages};
pub(crate) use passes::{Output, PassLog, Passes};
pub(crate) use run::{Outline, Run, Tie, Usage};
pub(crate) use scene::{Scene, SceneBlock};
pub(crate) use shadows::{Caster, Drawn, MAX_CASCADES, Shadows};
pub(crate) use state::{
    Formula, MeshForm, MeshPart, Primitive, Processing, State, StateKey, States,
};
pub(crate) use waves::Room;

use crate::record::{self, Record, STREAM_TEXEL_BYTES, Table};
use crate::{DrawError, IndexSet, Rect, Stats};

#[derive(Default)]
pub(crate) struct Log {
    pub(crate) records: Vec<Record>,
    pub(crate) table: Table,
    pub(crate) states: States,
    pub(crate) scenes: IndexSet<Scene>,
    /// The matrices of runs that have not folded theirs into their records.
    pub(crate) models: Vec<Mat4>,
    pub(crate) replays: Vec<Replay>,
    pub(crate) shadows: Shadows,
    /// In a recording, a box around all that is lit or writes depth.
    pub(crate) solid_bounds: Option<Bounds>,
    /// The most records in one run of quads.
    pub(crate) longest_run: usize,
    /// Counts entries, and those culled or skipped.
    pub(crate) stats: Stats,
    pub(crate) error: Option<DrawError>,
    /// Why the log was given up, if it grew past its limits.
    pub(crate) overflow: Option<DrawError>,
    outlines: Vec<Outline>,
    passes: Passes,
    /// The run that quads are being added to, unless the ticket is 0. Its records end with the
    /// log's.
    open: Run,
    ticket: u64,
    /// Whether the run that was open before had the same state.
    may_continue: bool,
}

/// Some records of a recording, in the heap, and how they are drawn this time.
#[derive(Clone, Copy)]
pub(crate) struct Replay {
    pub(crate) model: Mat4,
    /// Where in the heap the records and their table start.
    pub(crate) first_texel: u32,
    pub(crate) table_start: u32,
    pub(crate) count: u32,
    pub(crate) clip: u32,
    /// The heap's address of a texel for each of the recording's textures, which says where that is
    /// now.
    pub(crate) textures: u32,
}

impl Log {
    /// The most texels in a stream: 512 MiB, which is what a typical device can hold.
    pub(crate) const MAX_TEXELS: u32 = 1 << 25;

    /// Keeps the first mistake, for the flush to report.
    #[cold]
    pub(crate) fn fail(&mut self, error: DrawError) {
        self.error.get_or_insert(error);
    }

    /// The value, or `None` with the mistake kept.
    pub(crate) fn accept<T>(&mut self, result: Result<T, DrawError>) -> Option<T> {
        result.map_err(|error| self.fail(error)).ok()
    }

    #[inline]
    pub(crate) fn record_count(&self) -> u32 {
        self.records.len() as u32
    }

    #[inline(always)]
    pub(crate) fn push_record(&mut self, record: Record) {
        if self.records.len() == self.records.capacity() {
            self.keep_within_limits();
        }
        self.records.push(record);
    }

    #[inline]
    pub(crate) fn push_caster(&mut self, caster: Caster) {
        if self.shadows.caster_count().is_multiple_of(1 << 16) {
            self.keep_within_limits();
        }
        self.shadows.cast(caster);
    }

    /// Passes if the stream that this log will become has at most `max_texels`.
    pub(crate) fn check_size(&self, max_texels: u32) -> Result<(), DrawError> {
        let bytes = |texels: u64| texels * u64::from(STREAM_TEXEL_BYTES);
        let table = u64::from(self.table.next_index());
        // A replay takes about as much memory in the log as this many texels.
        let replays = self.replays.len() as u64 * 8;
        let records = self.records.len().max(self.shadows.caster_count()) as u64;
        let all = records * u64::from(Record::TEXELS) + table + replays;
        let what = "the size in bytes of the vertex data of one flush or recording";
        DrawError::check_limit(what, bytes(all), bytes(max_texels.min(Self::MAX_TEXELS).into()))?;
        let what =
            "the size in bytes of the coordinates, matrices and masks of one flush or recording";
        DrawError::check_limit(what, bytes(table), bytes(record::INDEX.into()))
    }

    /// Runs before a list of the log grows. A log that no flush could take is given up at once,
    /// and what is drawn into it from then on is dropped whenever it fills the same memory again.
    #[cold]
    fn keep_within_limits(&mut self) {
        let has_room = Self::MAX_TEXELS - Record::TEXELS;
        if self.overflow.is_none() {
            let runs = self.passes.all().iter().map(|pass| pass.runs.len() as u64).sum();
            let counted =
                DrawError::check_limit("the number of draws in one flush", runs, (1 << 23) - 1);
            self.overflow = self.check_size(has_room).and(counted).err();
        }
        if self.overflow.is_some() {
            self.records.clear();
            self.table.clear();
            self.models.clear();
            self.outlines.clear();
            self.replays.clear();
            self.passes.drop_runs();
            self.shadows.drop_casters();
            self.open.records = 0..0;
        }
    }

    /// Whether the open run was started with this ticket. Quads can then go on being pushed.
    #[inline(always)]
    pub(crate) fn is_open(&self, ticket: u64) -> bool {
        self.ticket == ticket
    }

    #[inline(always)]
    pub(crate) fn open_run(&mut self) -> &mut Run {
        debug_assert_ne!(self.ticket, 0, "no run is open");
        &mut self.open
    }

    /// Starts a run of quads, which takes all records until the log is used in any other way.
    #[inline(always)]
    pub(crate) fn start_run(&mut self, ticket: u64, run: Run) {
        debug_assert!(ticket != 0 && run.outline.is_none());
        debug_assert_eq!(self.states[run.state].pass, self.passes.current_index());
        self.end_run();
        self.may_continue = self.open.state == run.state;
        self.open = Run { records: self.record_count()..self.record_count(), ..run };
        self.ticket = ticket;
    }

    #[inline(always)]
    pub(crate) fn end_run(&mut self) {
        if self.ticket == 0 {
            return;
        }
        self.ticket = 0;
        let Run { records: Range { start, .. }, state, set, usage, .. } = self.open;
        let (records, place) = (start..self.record_count(), self.passes.current.place);
        let run = Run { records, state, set, usage, outline: None, place };
        let mut longest = run.records.len();
        self.stats.entries += longest;
        if self.may_continue
            && let Some(last) = self.passes.current().runs.last_mut()
            && last.continue_with(&run)
        {
            longest = last.records.len();
        } else if longest > 0 {
            self.push_run(run);
        }
        self.longest_run = self.longest_run.max(longest);
    }

    /// Adds a run of one draw, whose records are complete.
    #[inline(always)]
    pub(crate) fn push_draw(&mut self, run: Run, outline: Outline) {
        let outline = self.add_outline(outline);
        self.push_run(Run { outline, ..run });
    }

    #[inline(always)]
    fn add_outline(&mut self, outline: Outline) -> Option<NonZeroU32> {
        self.outlines.push(outline);
        NonZeroU32::new(self.outlines.len() as u32)
    }

    #[inline(always)]
    pub(crate) fn outline(&self, run: &Run) -> Option<&Outline> {
        run.outline.map(|number| &self.outlines[number.get() as usize - 1])
    }

    #[inline(always)]
    pub(crate) fn model_of(&self, run: &Run) -> Option<u32> {
        self.outline(run)?.model
    }

    #[inline(always)]
    fn push_run(&mut self, run: Run) {
        debug_assert_eq!(
            self.ticket, 0,
            "a run of quads is still open, and would take these records"
        );
        debug_assert_eq!(self.states[run.state].pass, self.passes.current_index());
        let runs = &self.passes.current().runs;
        if runs.len() == runs.capacity() {
            self.keep_within_limits();
        }
        let place = self.passes.current.place;
        self.passes.current().runs.push(Run { place, ..run });
    }

    /// Adds a run of one quad, to the current pass or to that of a page.
    pub(crate) fn push_quad(&mut self, record: Record, state: StateKey, usage: Usage) {
        self.push_record(record);
        let records = self.record_count() - 1..self.record_count();
        let run = Run { records, state, usage, ..Run::default() };
        match self.states[state].pass {
            pass if pass == self.passes.current_index() => self.push_run(run),
            pass => self.passes.list[pass].runs.push(run),
        }
    }

    #[inline]
    pub(crate) fn passes(&self) -> &Passes {
        &self.passes
    }

    /// The open run belongs to the current pass, so it ends before that can change.
    #[inline]
    pub(crate) fn passes_mut(&mut self) -> &mut Passes {
        self.end_run();
        &mut self.passes
    }

    /// The index of `model`. Only a neighbour can share one, because only neighbours join.
    pub(crate) fn add_model(&mut self, model: Mat4) -> u32 {
        if self.models.last() != Some(&model) {
            self.models.push(model);
        }
        self.models.len() as u32 - 1
    }

    /// Calls `visit` with the records and the bounds of each draw in the run.
    #[inline(always)]
    pub(crate) fn for_each_entry(&self, run: &Run, mut visit: impl FnMut(Range<u32>, Rect)) {
        if let Some(&Outline { bounds_px, .. }) = self.outline(run) {
            return visit(run.records.clone(), bounds_px);
        }
        // Runs of quads are logged only under projections that keep the axes.
        let matrix = &self.scenes[self.states[run.state].scene as usize].block.pixels_from_world;
        let (scale, offset) = ((matrix.x_axis + matrix.y_axis).xyxy(), matrix.w_axis.xyxy());
        for index in run.records.clone() {
            let [top, bottom] = self.records[index as usize].quad_corners();
            visit(index..index + 1, Rect::around(top * scale + offset, bottom * scale + offset));
        }
    }

    /// A rectangle around all pixels that these runs may touch.
    pub(crate) fn bounds_px(&self, runs: &[Run]) -> Rect {
        let mut all = Rect::NOTHING;
        for run in runs {
            let mut own = Rect::NOTHING;
            self.for_each_entry(run, |_, bounds_px| own = own.union(bounds_px));
            let own = run.usage.shared_clip_px().map_or(own, |clip_px| own.intersection(clip_px));
            if !own.is_empty() {
                all = all.union(own);
            }
        }
        all
    }

    /// Whether the current pass may have drawn within `rect_px`. A long one is not searched.
    pub(crate) fn may_have_drawn_on(&self, rect_px: Rect) -> bool {
        const MOST_SEARCHED: usize = 4096;
        let (mut searched, mut is_touched) = (0, false);
        self.passes.get(self.passes.current_index()).runs.iter().rev().any(|run| {
            searched += if run.outline.is_some() { 1 } else { run.records.len() };
            searched > MOST_SEARCHED || {
                self.for_each_entry(run, |_, bounds_px| {
                    is_touched |= !bounds_px.intersection(rect_px).is_empty();
                });
                is_touched
            }
        })
    }

    /// Empties the log, keeping its memory unless that grew past the limits.
    pub(crate) fn clear(&mut self) {
        if self.overflow.is_some() {
            *self = Self::default();
        }
        self.records.clear();
        self.table.clear();
        self.passes.clear();
        self.states.clear();
        self.scenes.clear();
        self.models.clear();
        self.outlines.clear();
        self.replays.clear();
        self.shadows.clear();
        self.solid_bounds = None;
        self.longest_run = 0;
        (self.stats, self.error, self.ticket) = (Stats::default(), None, 0);
    }
}
