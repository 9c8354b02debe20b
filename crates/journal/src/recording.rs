//! Drawing that is logged and batched once, and drawn many times.

use std::ops::Range;
use std::sync::Arc;

use glam::Mat4;

use crate::atlas::Atlas;
use crate::batch::{Grid, Plan, check_stream};
use crate::ir::RetainedStream;
use crate::log::{Log, Record, Source, State, StencilShape};
use crate::shader::{Detail, UniformWords};
use crate::{DrawError, Journal, JournalOptions, Rect};

/// Draws that were logged and batched once, for [`Journal::draw_recording`] to draw again under any
/// matrix at almost no cost.
///
/// It is cheap to clone, can be made on any thread, and works with every journal and backend. It
/// keeps the pixels that its textures had, except that a render target is sampled at each replay.
///
/// ```
/// use daybook_journal::{Journal, Recording, Rect, glam::Vec2};
/// use daybook_base::Color;
///
/// let ruler = Recording::new(|journal| {
///     for tick in 0..1000 {
///         journal.draw_rect(Rect::new(tick as f32 * 10.0, 0.0, 1.0, 8.0), Color::WHITE);
///     }
/// })?;
/// let mut journal = Journal::new([640, 480]);
/// journal.translate(Vec2::new(-250.0, 20.0));
/// journal.draw_recording(&ruler);
/// # Ok::<(), daybook_journal::DrawError>(())
/// ```
#[derive(Clone)]
pub struct Recording(Arc<Recorded>);

pub(crate) struct Recorded {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) stencils: Vec<StencilShape>,
    /// `None` unless everything is flat and has known bounds.
    pub(crate) bounds: Option<Rect>,
}

/// One draw call of a recording.
pub(crate) struct Piece {
    /// Of its context, only the stencil has a meaning.
    pub(crate) state: State,
    pub(crate) hook_values: Option<UniformWords>,
    pub(crate) detail: Detail,
    pub(crate) model: Mat4,
    pub(crate) stream: RetainedStream,
    pub(crate) records: Range<u32>,
}

impl Recording {
    /// Records what `draw` draws, starting from the identity matrix and the default material.
    ///
    /// # Errors
    ///
    /// The first mistake among the draws. Targets, viewports, clears, the projection and the lights
    /// belong to the journal that replays it, and are [`DrawError::NotRecordable`].
    pub fn new(draw: impl FnOnce(&mut Journal)) -> Result<Self, DrawError> {
        Self::with_scale_factor(1.0, draw)
    }

    /// The same, with text and curves made for this many pixels per unit.
    pub fn with_scale_factor(
        scale_factor: f32,
        draw: impl FnOnce(&mut Journal),
    ) -> Result<Self, DrawError> {
        Journal::record(scale_factor, draw).map(|recorded| Self(Arc::new(recorded)))
    }

    pub(crate) fn recorded(&self) -> &Recorded {
        &self.0
    }
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording")
            .field("draw_calls", &self.0.pieces.len())
            .finish_non_exhaustive()
    }
}

impl Recorded {
    pub(crate) fn new(
        log: &mut Log,
        atlas: &mut Atlas,
        options: JournalOptions,
    ) -> Result<Self, DrawError> {
        log.error.take().map_or(Ok(()), Err)?;
        let (mut known, mut is_bounded) = (Rect::NOTHING, true);
        for run in log.passes.in_order().flat_map(|pass| &pass.runs) {
            log.for_each_entry(run, |_, bounds| match bounds == Rect::EVERYTHING {
                true => is_bounded = false,
                false => known = known.union(bounds),
            });
        }

        let (mut plan, mut records) = (Plan::default(), Vec::new());
        plan.build(log, options, |_| Grid::of_recording(known));
        let table_start = plan.fill_stream(log, &mut records);
        check_stream(&records, Record::MAX_TEXELS)?;
        let own = RetainedStream::new(records.into(), table_start);

        let pieces = plan.groups().iter().map(|group| {
            let mut state = log.states[group.state].clone();
            for binding in state.bindings.iter_mut().flatten() {
                binding.source = Source::Texture(binding.revision(atlas));
            }
            Piece {
                hook_values: state.hook_values.map(|index| log.hook_values[index as usize]),
                state,
                detail: log.states.usage(group.state).detail_needed(false),
                model: log
                    .placement(group.placement)
                    .map_or(Mat4::IDENTITY, |placement| placement.model),
                stream: log.retained(group.placement).unwrap_or(&own).clone(),
                records: group.first..group.first + group.count,
            }
        });
        let pieces = pieces.collect();
        let mut stencils = std::mem::take(&mut log.stencils);
        for shape in &mut stencils {
            shape.retained.get_or_insert_with(|| own.clone());
        }
        Ok(Self { pieces, stencils, bounds: is_bounded.then_some(known) })
    }
}
