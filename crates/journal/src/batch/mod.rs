//! From the log to the IR, in two stages that all strategies share.
//!
//! The [`Plan`] puts records into groups, each of which will be one draw call. The emitter writes
//! the groups out in three levels. What `Merged` folds away is already gone when a draw is logged.

mod attachments;
mod emit;
mod lighting;
mod occupancy;
mod offsets;
mod plan;
mod pool;
mod reasons;
mod reorder;
mod replays;
mod resolve;
mod ties;

use daybook_mesh::VertexArray;
use glam::Vec2;

pub(crate) use occupancy::Grid;
pub(crate) use plan::Plan;

use crate::ir::{Batches, Origin, STREAM_WIDTH, Storage, Topology};
use crate::log::{Log, Output, PassLog};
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
    pool: pool::Pool,
    drawn_px: Vec<Option<Rect>>,
    offsets: Vec<Vec2>,
}

impl Batcher {
    /// Fills `batches`, which is empty but for the size of its screen.
    pub(crate) fn run(
        &mut self,
        log: &mut Log,
        resources: (&mut Atlas, &mut Heap),
        options: JournalOptions,
        destination: &Destination<'_>,
        batches: &mut Batches,
    ) -> Result<(), DrawError> {
        log.passes_mut().close_wave();
        log.log_shadows(&destination.limits);
        let result = self.fill(log, resources, options, destination, batches);
        self.pool.end_flush(log, result.is_ok() && destination.purpose != Purpose::WarmUp);
        result
    }

    /// The target of the outermost layer that the latest flush left open, if it drew into one.
    pub(crate) fn take_unfinished_layer(&mut self) -> Option<Storage> {
        self.pool.unfinished.pop()
    }

    fn fill(
        &mut self,
        log: &mut Log,
        (atlas, heap): (&mut Atlas, &mut Heap),
        options: JournalOptions,
        destination: &Destination<'_>,
        batches: &mut Batches,
    ) -> Result<(), DrawError> {
        let (screen_size_px, limits) = (batches.screen_size_px, &destination.limits);
        DrawError::check_size(screen_size_px, limits.max_texture_side_px)?;
        log.overflow.clone().map_or(Ok(()), Err)?;
        log.check_size(max_stream_texels(limits))?;
        let grid = |pass: &PassLog| match &pass.output {
            Output::Target(target) => {
                Grid::of_target(target.size_px(), target.origin() != Origin::Target(Msaa::Off))
            }
            Output::Page(page) => {
                let page = &log.passes().pages().all()[page.0 as usize];
                let is_multisampled =
                    page.kind.msaa.map_or(limits.screen_samples > 1, |msaa| msaa != Msaa::Off);
                Grid::of_target(page.size_px, is_multisampled)
            }
            Output::Screen | Output::Undecided => {
                Grid::of_target(screen_size_px, limits.screen_samples > 1)
            }
        };
        self.plan.build(log, options, grid);
        replays::link(&mut self.plan, log);
        offsets::write(&mut self.plan, log, &mut self.offsets);
        self.pool.lend(log, &self.plan, limits)?;
        log.check_size(max_stream_texels(limits))?;
        self.drawn_px.clear();
        self.drawn_px.extend(log.passes().in_order().map(|pass| {
            let is_wanted = limits.wants_drawn_area && matches!(pass.output, Output::Screen);
            is_wanted.then(|| log.bounds_px(&pass.runs))
        }));
        self.plan.fill_stream(log, &mut batches.records);
        let table_start = batches.records.len() as u32 * Record::TEXELS;

        (batches.stats, batches.error) = (log.stats, log.error.take());
        let flush = resolve::Flush { log, destination, pool: &self.pool, options, table_start };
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
