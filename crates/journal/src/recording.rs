//! Drawing that is logged and batched once, and drawn many times.
//!
//! A recording is a list of items. Ordinary draws and upright clips are in blocks, which stay on
//! the device. Paths, layers and other clips depend on the pixels that they land on, so they are
//! kept as they were given, and the journal that replays them makes them as sharp as its own.

use std::sync::Arc;

use glam::Mat4;

use crate::batch::{Grid, Plan};
use crate::hook::UniformWords;
use crate::log::{Log, Source};
use crate::material::MAX_LAYERS;
use crate::needs::Needs;
use crate::paint::KeptPaint;
use crate::record::Record;
use crate::recorder::{Block, Piece};
use crate::resource::KeptStorage;
use crate::texture::KeptTexture;
use crate::{Coverage, DrawError, Effects, JournalOptions, MaskMode, Material, Rect, Sdf, Shader};

/// Draws that were logged and batched once, for
/// [`Journal::draw_recording`](crate::Journal::draw_recording) to draw again under any matrix at
/// almost no cost.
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
pub struct Recording(pub(crate) Arc<[Item]>);

#[derive(Clone)]
pub(crate) struct Item {
    pub(crate) matrix: Mat4,
    /// For a draw, the upright clip that it was made under, which `matrix` does not apply to.
    pub(crate) clip: Option<Rect>,
    pub(crate) action: Action,
}

#[derive(Clone)]
pub(crate) enum Action {
    Draw(Arc<Block>),
    Cover(Arc<KeptDraw>),
    ClipToRect(Rect),
    ClipToSdf(Sdf),
    ClipToCoverage(Arc<dyn Coverage>),
    PopClip,
    PushLayer(Arc<Effects>),
    StartMask(MaskMode),
    PopLayer,
    Tile { recording: Recording, tile: Rect, opacity: f32 },
}

/// A draw of a [`Coverage`], with all that it was drawn with.
pub(crate) struct KeptDraw {
    pub(crate) shape: Arc<dyn Coverage>,
    pub(crate) paint: KeptPaint,
    pub(crate) material: Material,
    pub(crate) textures: [Option<KeptTexture>; MAX_LAYERS],
    pub(crate) uniforms: Option<Box<UniformWords>>,
}

impl Recording {
    /// The most blocks, paths and clips in a recording, with those of the recordings within it.
    pub(crate) const MAX_ITEMS: usize = 1 << 22;
}

impl std::fmt::Debug for Recording {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Recording").field("items", &self.0.len()).finish_non_exhaustive()
    }
}

/// Batches a recording's log, unless it has no draws.
pub(crate) fn block_of(log: &mut Log, plan: &mut Plan) -> Result<Option<Block>, DrawError> {
    log.end_run();
    log.error.take().or(log.overflow.clone()).map_or(Ok(()), Err)?;
    log.check_size(Log::MAX_TEXELS)?;
    if log.records.is_empty() {
        return Ok(None);
    }
    let (mut known, mut is_bounded) = (Rect::NOTHING, true);
    for run in log.passes().in_order().flat_map(|pass| &pass.runs) {
        log.for_each_entry(run, |_, bounds| match bounds == Rect::EVERYTHING {
            true => is_bounded = false,
            false => known = known.union(bounds),
        });
    }

    plan.build(log, JournalOptions::default(), |_| Grid::of_recording(known, log.records.len()));
    let mut records = Vec::new();
    plan.fill_stream(log, &mut records);
    let original_order = plan.original_order();
    let mut block = Block {
        id: daybook_base::Id::next(),
        texels: [bytemuck::cast_slice(&records), log.table.all()].concat(),
        table_start: records.len() as u32 * Record::TEXELS,
        textures: Vec::new(),
        pieces: Vec::new(),
        relies_on_depth: !original_order.is_empty()
            && log.states.iter().any(|state| state.style.is_order_free()),
        original_order,
        bounds: is_bounded.then_some(known),
        solid_bounds: log.solid_bounds,
    };
    for (pass, groups) in log.passes().in_order().zip(plan.groups_by_pass()) {
        let mut first_textures = Vec::new();
        for slots in pass.slots.sets() {
            first_textures.push(block.textures.len());
            block.textures.extend(slots.iter().map(|slot| match &slot.source {
                Source::Texture(revision) => (KeptStorage::new(revision.clone()), slot.sampler),
                Source::Page(_) => unreachable!("a recording has no atlas"),
            }));
        }
        for group in groups {
            let records = group.first..group.first + group.count;
            let sampling = records.clone().filter(|_| group.usage.slots != 0);
            let mut numbers: Vec<u32> =
                sampling.filter_map(|record| block.texture_number(record)).collect();
            numbers.sort_unstable();
            numbers.dedup();
            numbers.shrink_to_fit();

            let mut state =
                crate::log::State { is_replay: true, ..log.states[group.state].clone() };
            let mut needs = group.usage.needs;
            if state.style.shader.as_ref().is_some_and(Shader::has_uniforms) {
                needs |= Needs::UNIFORMS;
            }
            let kept =
                state.revisions_mut().map(|revision| KeptStorage::new(revision.clone())).collect();
            let first_texture = first_textures.get(group.set as usize).copied().unwrap_or(0);
            block.pieces.push(Piece { state, kept, needs, records, first_texture, numbers });
        }
    }
    Ok(Some(block))
}
