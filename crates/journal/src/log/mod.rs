//! The log of one flush: records, grouped into runs that share a state, within passes.
//!
//! Records are written in their final form, so a log that needs no reordering is uploaded as it is.

mod binding;
mod passes;
mod record;
mod state;

use std::ops::Range;

use glam::{Mat4, Vec4Swizzles};

pub(crate) use binding::{Addressing, Binding, Source, TexelRegion};
pub(crate) use passes::{PassLog, Passes};
pub(crate) use record::{Extras, Record, Table};
pub(crate) use state::{Context, MeshPart, Shape, State, StateKey, States, Usage};

use crate::ir::RetainedStream;
use crate::shader::{SceneBlock, UniformWords};
use crate::{DrawError, IndexSet, Rect, Stats};

#[derive(Default)]
pub(crate) struct Log {
    pub(crate) records: Vec<Record>,
    pub(crate) table: Table,
    pub(crate) passes: Passes,
    pub(crate) states: States,
    pub(crate) scenes: IndexSet<SceneBlock>,
    pub(crate) hook_values: IndexSet<UniformWords>,
    pub(crate) placements: Vec<Placement>,
    pub(crate) stencils: Vec<StencilShape>,
    /// Counts entries, and those culled or skipped.
    pub(crate) stats: Stats,
    pub(crate) error: Option<DrawError>,
    /// The state of the latest run.
    latest: Option<StateKey>,
    /// Where the latest run starts, while flat quads are still being added to it.
    flat_start: Option<u32>,
}

/// Neighbouring records that are drawn alike.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub(crate) records: Range<u32>,
    pub(crate) state: StateKey,
    /// `None` if the matrix and the clip are folded into the records.
    pub(crate) placement: Option<u32>,
    /// The pixels that the run may touch. `None` marks flat quads, each an entry of its own, whose
    /// bounds are read from their records only if they are needed.
    pub(crate) bounds_px: Option<Rect>,
}

/// What a draw call has to supply because it is not in the records.
#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub(crate) model: Mat4,
    pub(crate) visible_px: Rect,
    /// The stream that holds the records, if they are a recording's.
    pub(crate) retained: Option<RetainedStream>,
}

/// A clip that is not a rectangle of pixels. With its parents, it forms a path in a tree.
#[derive(Clone, Debug)]
pub(crate) struct StencilShape {
    pub(crate) parent: Option<u32>,
    /// The stencil value inside it: 1 for a shape without a parent.
    pub(crate) depth: u8,
    pub(crate) pixels_from_local: Mat4,
    /// Where in the table its triangles start, as records.
    pub(crate) table_index: u32,
    pub(crate) triangles: u32,
    /// The stream that holds that table, if it is a recording's.
    pub(crate) retained: Option<RetainedStream>,
}

impl Log {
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

    /// Makes the records that follow flat quads of this state, all within `visible_px`.
    #[inline]
    pub(crate) fn begin_flat_run(&mut self, state: StateKey, visible_px: Rect) {
        let is_open = |state| self.flat_start.is_some() && self.latest == Some(state);
        if is_open(state) {
            return;
        }
        let state = self.states.following(self.latest, state);
        if !is_open(state) {
            self.end_flat_run();
            self.states.include_visible(state, visible_px);
            (self.latest, self.flat_start) = (Some(state), Some(self.record_count()));
        }
    }

    /// Notes that one of the flat quads reaches outside `visible_px`, and carries it as its clip.
    pub(crate) fn cut_flat_run(&mut self, visible_px: Rect) {
        if let Some(state) = self.latest {
            self.states.include(state, Usage { cut_px: visible_px, ..Usage::NONE });
        }
    }

    /// Must come before any other change to the records, the passes or the clip.
    #[inline]
    pub(crate) fn end_flat_run(&mut self) {
        let (Some(start), Some(state)) = (self.flat_start.take(), self.latest) else { return };
        let end = self.record_count();
        self.stats.entries += (end - start) as usize;
        let runs = &mut self.passes.current().runs;
        match runs.last_mut() {
            Some(last)
                if last.state == state && last.records.end == start && last.bounds_px.is_none() =>
            {
                last.records.end = end;
            }
            _ => runs.push(Run { records: start..end, state, placement: None, bounds_px: None }),
        }
    }

    pub(crate) fn push_run(&mut self, run: Run, usage: Usage) {
        let state = self.states.following(self.latest, run.state);
        self.states.include(state, usage);
        self.latest = Some(state);
        self.passes.current().runs.push(Run { state, ..run });
    }

    /// Calls `visit` with the records and the bounds of each draw in the run.
    #[inline(always)]
    pub(crate) fn for_each_entry(&self, run: &Run, mut visit: impl FnMut(Range<u32>, Rect)) {
        if let Some(bounds_px) = run.bounds_px {
            return visit(run.records.clone(), bounds_px);
        }
        // Flat quads are logged only under projections that keep the axes.
        let matrix = &self.scenes[self.states[run.state].context.scene as usize].pixels_from_world;
        let (scale, offset) = ((matrix.x_axis + matrix.y_axis).xyxy(), matrix.w_axis.xyxy());
        for index in run.records.clone() {
            let [top, bottom] = self.records[index as usize].quad_corners();
            visit(index..index + 1, Rect::around(top * scale + offset, bottom * scale + offset));
        }
    }

    /// The key of `placement`. Only a neighbour can share one, because only neighbours join.
    pub(crate) fn place(&mut self, placement: Placement) -> u32 {
        let is_repeat = self.placements.last().is_some_and(|last| {
            (last.model, last.visible_px) == (placement.model, placement.visible_px)
                && last.retained.is_none()
                && placement.retained.is_none()
        });
        if !is_repeat {
            self.placements.push(placement);
        }
        self.placements.len() as u32 - 1
    }

    pub(crate) fn placement(&self, key: Option<u32>) -> Option<&Placement> {
        key.map(|key| &self.placements[key as usize])
    }

    pub(crate) fn retained(&self, placement: Option<u32>) -> Option<&RetainedStream> {
        self.placement(placement)?.retained.as_ref()
    }

    /// The stencil value inside a shape that is `more` levels below `parent`.
    pub(crate) fn stencil_depth(&self, parent: Option<u32>, more: u8) -> Result<u8, DrawError> {
        let above = parent.map_or(0, |parent| self.stencils[parent as usize].depth);
        let depth = u64::from(above) + u64::from(more);
        DrawError::check_limit("the nesting of rotated and shaped clips", depth, u8::MAX.into())?;
        Ok(depth as u8)
    }

    /// Empties the log, keeping its memory.
    pub(crate) fn clear(&mut self) {
        self.records.clear();
        self.table.clear();
        self.passes.clear();
        self.states.clear();
        self.scenes.clear();
        self.hook_values.clear();
        self.placements.clear();
        self.stencils.clear();
        self.stats = Stats::default();
        (self.error, self.latest, self.flat_start) = (None, None, None);
    }
}
