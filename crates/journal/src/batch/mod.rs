//! From the log to the IR, in two stages that all strategies share.
//!
//! The [`Plan`] puts records into groups, each of which will be one draw call. The emitter writes
//! the groups out in three levels. What `Merged` folds away is already gone when a draw is logged.

mod attachments;
mod emit;
mod occupancy;
mod plan;
mod reasons;
mod reorder;
mod replays;
mod resolve;
mod ties;

use daybook_mesh::VertexArray;

pub(crate) use occupancy::Grid;
pub(crate) use plan::Plan;

use crate::ir::{Batches, Origin, STREAM_WIDTH, Topology};
use crate::log::{Log, PassLog};
use crate::record::Record;
use crate::resource::{Atlas, Heap};
use crate::{DrawError, JournalOptions, Limits, Msaa, Rect};

/// Who the batches are for, and why.
pub(crate) struct Destination<'a> {
    pub(crate) limits: Limits,
    pub(crate) has_mesh: &'a dyn Fn(&VertexArray, Topology) -> bool,
    pub(crate) purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Draw,
    /// To draw, with nothing to follow before the screen is cleared.
    EndFrame,
    /// To have everything created, and nothing drawn.
    WarmUp,
}

/// The memory that batching keeps from one flush to the next.
#[derive(Default)]
pub(crate) struct Batcher {
    plan: Plan,
    resolver: resolve::Resolver,
    attachments: attachments::Lifetimes,
    drawn_px: Vec<Option<Rect>>,
}

impl Batcher {
    /// Fills `batches`, which is empty but for the size of its screen.
    pub(crate) fn run(
        &mut self,
        log: &mut Log,
        (atlas, heap): (&mut Atlas, &mut Heap),
        options: JournalOptions,
        destination: &Destination<'_>,
        batches: &mut Batches,
    ) -> Result<(), DrawError> {
        let (screen_size_px, limits) = (batches.screen_size_px, &destination.limits);
        log.end_run();
        DrawError::check_size(screen_size_px, limits.max_texture_side_px)?;
        log.overflow.clone().map_or(Ok(()), Err)?;
        log.check_size(max_stream_texels(limits))?;
        let grid = |pass: &PassLog| match &pass.target {
            Some(target) => {
                Grid::of_target(target.size_px(), target.origin() != Origin::Target(Msaa::Off))
            }
            None => Grid::of_target(screen_size_px, limits.screen_samples > 1),
        };
        self.plan.build(log, options, grid);
        replays::link(&mut self.plan, log);
        log.check_size(max_stream_texels(limits))?;
        self.drawn_px.clear();
        self.drawn_px.extend(log.passes().in_order().map(|pass| {
            (limits.wants_drawn_area && pass.target.is_none()).then(|| drawn_area(log, pass))
        }));
        self.plan.fill_stream(log, &mut batches.records);
        let table_start = batches.records.len() as u32 * Record::TEXELS;

        (batches.stats, batches.error) = (log.stats, log.error.take());
        let flush = resolve::Flush { log, destination, options, table_start };
        let resolver = self.resolver.begin(flush, atlas, heap, batches);
        emit::emit(resolver, &self.plan, &self.drawn_px);
        self.attachments.settle(batches, destination.purpose);
        std::mem::swap(&mut batches.table, &mut log.table);
        batches.count();
        Ok(())
    }
}

pub(crate) fn max_stream_texels(limits: &Limits) -> u32 {
    limits.max_texture_side_px.saturating_mul(STREAM_WIDTH).min(Log::MAX_TEXELS)
}

fn drawn_area(log: &Log, pass: &PassLog) -> Rect {
    let mut area = Rect::NOTHING;
    for run in &pass.runs {
        log.for_each_entry(run, |_, bounds_px| area = area.union(bounds_px));
    }
    area
}
