//! Makes recordings, and draws them.

use std::sync::Arc;

use glam::{Mat4, UVec2};

use super::Journal;
use crate::batch::Plan;
use crate::log::Log;
use crate::paint::KeptPaint;
use crate::recording::{Action, Item, KeptDraw, block_of};
use crate::state::View;
use crate::texture::KeptTexture;
use crate::{Coverage, DrawError, Paint, Recording};

/// A recording while it is made.
#[derive(Default)]
pub(super) struct Tape {
    items: Vec<Item>,
    plan: Plan,
    error: Option<DrawError>,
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

    /// The same, with text and the soft edges of shapes made for this many pixels per unit.
    pub fn with_scale_factor(
        scale_factor: f32,
        draw: impl FnOnce(&mut Journal),
    ) -> Result<Self, DrawError> {
        let mut journal = Journal::with_view(UVec2::ZERO, View::of_recording(1.0));
        let scale_factor = journal.checked_scale_factor(scale_factor);
        journal.state.set_view(View::of_recording(scale_factor));
        journal.tape = Some(Tape::default());
        draw(&mut journal);
        journal.pop_all_scopes();
        journal.end_block();
        let Tape { items, error, .. } = journal.tape.unwrap_or_default();
        error.map_or(Ok(Self(items.into())), Err)
    }
}

impl Journal {
    /// Draws a recording under the current matrix, clip, projection and lights. Nothing is uploaded
    /// for its rectangles, shapes, text and meshes after the first time.
    pub fn draw_recording(&mut self, recording: &Recording) {
        if let [Item { matrix, clip: None, action: Action::Draw(block) }] = &*recording.0
            && *matrix == Mat4::IDENTITY
            && self.tape.is_none()
        {
            return self.recorder.replay(&self.state, block);
        }
        let outer = self.matrix();
        self.push_matrix();
        for Item { matrix, clip, action } in recording.0.iter() {
            if let Some(clip) = *clip {
                self.set_matrix(outer);
                self.push_clip(clip);
            }
            self.set_matrix(outer * *matrix);
            match action {
                Action::PushLayer(effects) => self.push_layer(effects),
                Action::StartMask(mode) => self.start_mask(*mode),
                Action::PopLayer => self.pop_layer(),
                action if self.tape.is_some() => self.record(action.clone()),
                Action::Draw(block) => self.recorder.replay(&self.state, block),
                Action::Cover(draw) => self.replay_coverage(draw),
                Action::ClipToRect(rect) => self.push_clip(*rect),
                Action::ClipToSdf(shape) => self.push_clip_sdf(*shape),
                Action::ClipToCoverage(shape) => self.push_clip_coverage(&**shape),
                Action::PopClip => self.pop_clip(),
                Action::Tile { recording, tile, opacity } => {
                    self.draw_tiled(recording, *tile, *opacity);
                }
            }
            if clip.is_some() {
                self.pop_clip();
            }
        }
        self.pop_matrix();
    }

    fn replay_coverage(&mut self, draw: &KeptDraw) {
        let outer_material = self.material().clone();
        if draw.textures.iter().any(Option::is_some) {
            let textures = draw.textures.each_ref().map(|kept| kept.as_ref().map(KeptTexture::get));
            self.set_material(&draw.material.with_textures(textures));
        } else {
            self.set_material(&draw.material);
        }
        let hook = draw.material.style().shader.as_ref().zip(draw.uniforms.as_deref());
        let outer_uniforms = hook.map(|(shader, words)| {
            (shader, std::mem::replace(self.state.change_materials().uniforms_mut(shader), *words))
        });
        draw.paint.lend(|paint| self.draw_coverage(&*draw.shape, paint));
        if let Some((shader, words)) = outer_uniforms {
            *self.state.change_materials().uniforms_mut(shader) = words;
        }
        self.set_material(&outer_material);
    }

    pub(super) fn record_coverage(&mut self, shape: &dyn Coverage, paint: &Paint<'_>) {
        let material = self.material();
        let shader = material.style().shader.as_ref().filter(|shader| shader.has_uniforms());
        self.record(Action::Cover(Arc::new(KeptDraw {
            shape: shape.to_shared(),
            paint: KeptPaint::new(paint),
            material: material.clone(),
            textures: material
                .textures()
                .each_ref()
                .map(|texture| texture.as_ref().map(KeptTexture::new)),
            uniforms: shader.map(|shader| Box::new(*self.state.materials.uniforms(shader))),
        })));
    }

    /// Adds an item under the current matrix, after the draws that have been logged.
    pub(super) fn record(&mut self, action: Action) {
        self.end_block();
        let clip =
            self.state.clips.recorded().filter(|_| {
                matches!(action, Action::Draw(_) | Action::Cover(_) | Action::Tile { .. })
            });
        let item = Item { matrix: self.matrix(), clip, action };
        if let Some(tape) = &mut self.tape {
            tape.push(Ok(Some(item)));
        }
    }

    fn end_block(&mut self) {
        let Some(tape) = &mut self.tape else { return };
        let block = block_of(&mut self.recorder.log, &mut tape.plan);
        let is_logged = !matches!(block, Ok(None));
        let item = |block| Item {
            matrix: Mat4::IDENTITY,
            clip: None,
            action: Action::Draw(Arc::new(block)),
        };
        tape.push(block.map(|block| block.map(item)));
        if is_logged {
            self.recorder.start_next_log(Log::MAX_TEXELS);
        }
    }
}

impl Tape {
    fn push(&mut self, item: Result<Option<Item>, DrawError>) {
        let (count, limit) = (self.items.len() as u64 + 1, Recording::MAX_ITEMS as u64);
        match DrawError::check_limit("the number of paths and clips in a recording", count, limit)
            .and(item)
        {
            Ok(item) => self.items.extend(item),
            Err(error) => _ = self.error.get_or_insert(error),
        }
    }
}
