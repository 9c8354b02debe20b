//! From the log to the IR, in two stages that all strategies share.
//!
//! The [`Plan`] puts records into groups, each of which will be one draw call. The emitter writes
//! the groups out in three levels. What `Merged` folds away is already gone when a draw is logged.

mod emit;
mod occupancy;
mod plan;
mod reasons;
mod reorder;
mod resolve;
mod stencil;

pub(crate) use occupancy::Grid;
pub(crate) use plan::Plan;

use crate::atlas::Atlas;
use crate::ir::{Batches, Origin, STREAM_WIDTH};
use crate::log::{Log, PassLog, Record};
use crate::{DrawError, JournalOptions, Limits};

/// The memory that batching keeps from one flush to the next.
#[derive(Default)]
pub(crate) struct Batcher {
    plan: Plan,
    resolver: resolve::Resolver,
    stencil: stencil::StencilBuffer,
}

impl Batcher {
    /// Fills `batches`, which is empty but for the size of its screen.
    pub(crate) fn run(
        &mut self,
        log: &mut Log,
        atlas: &mut Atlas,
        options: JournalOptions,
        limits: &Limits,
        batches: &mut Batches,
    ) -> Result<(), DrawError> {
        let screen_size_px = batches.screen_size_px;
        DrawError::check_size(screen_size_px, limits.max_texture_side_px)?;
        let grid = |pass: &PassLog| match &pass.target {
            Some(target) => Grid::of_target(
                target.size_px(),
                target.origin() != Origin::Target(crate::Msaa::Off),
            ),
            None => Grid::of_target(screen_size_px, limits.screen_samples > 1),
        };
        self.plan.build(log, options, grid);
        let table_start = self.plan.fill_stream(log, &mut batches.stream);
        check_stream(&batches.stream, max_stream_texels(limits))?;

        (batches.stats, batches.error) = (log.stats, log.error.take());
        let Self { plan, resolver, stencil } = self;
        let frame = resolve::Frame { log, limits, table_start, is_tinted: options.tint_batches };
        emit::Emitter::new(frame, options.batching, atlas, resolver, stencil, batches).emit(plan);
        Ok(())
    }
}

fn max_stream_texels(limits: &Limits) -> u32 {
    limits.max_texture_side_px.saturating_mul(STREAM_WIDTH).min(Record::MAX_TEXELS)
}

pub(crate) fn check_stream(stream: &[Record], max_texels: u32) -> Result<(), DrawError> {
    check_stream_bytes(size_of_val(stream), max_texels)
}

fn check_stream_bytes(bytes: usize, max_texels: u32) -> Result<(), DrawError> {
    let limit = u64::from(max_texels) * u64::from(crate::ir::STREAM_TEXEL_BYTES);
    DrawError::check_limit(
        "the size in bytes of the vertex data of one flush or recording",
        bytes as u64,
        limit,
    )
}
