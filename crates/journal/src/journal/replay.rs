//! Makes recordings, and draws them. A recording is a log that was batched once and kept.

use daybook_mesh::Bounds;
use glam::{Mat4, UVec2};

use super::Journal;
use super::footprint::Reach;
use super::view::View;
use crate::log::{Binding, Context, Placement, Run, Shape, StencilShape, Usage};
use crate::recording::{Piece, Recorded};
use crate::{DrawError, Recording, Rect};

impl Journal {
    pub(crate) fn record(
        scale_factor: f32,
        draw: impl FnOnce(&mut Self),
    ) -> Result<Recorded, DrawError> {
        let mut journal = Self::with_view(UVec2::ZERO, View::of_recording(1.0));
        journal.view.scale_factor = journal.checked_scale_factor(scale_factor);
        draw(&mut journal);
        journal.close_lane();
        Recorded::new(&mut journal.log, &mut journal.atlas, journal.options)
    }

    /// Draws a recording under the current matrix, clip, projection and lights. Nothing is uploaded
    /// for its vertices after the first time.
    pub fn draw_recording(&mut self, recording: &Recording) {
        let recorded = recording.recorded();
        self.close_lane();
        self.log.stats.entries += recorded.pieces.len();
        if recorded.pieces.is_empty() {
            return;
        }
        let (rect, reach) =
            recorded.bounds.map_or((Rect::default(), Reach::Anywhere), |rect| (rect, Reach::Exact));
        let bounds = Bounds { min: rect.min.extend(0.0), max: rect.max.extend(0.0) };
        let Some(footprint) = self.footprint(bounds, reach) else { return };

        self.clips.save();
        if self.view.is_recording && footprint.is_cut {
            // The inner records cannot take another clip, and a recording has no scissor.
            self.clip_to_rect_shape(Mat4::IDENTITY, self.clips.current.visible_px);
        }
        let replayed = self.replay(recorded, footprint.bounds_px);
        self.log.accept(replayed);
        self.pop_clip();
    }

    fn replay(&mut self, recorded: &Recorded, bounds_px: Rect) -> Result<(), DrawError> {
        let (outer_stencil, first_stencil) = (self.clips.stencil(), self.log.stencils.len() as u32);
        let stencil = |inner: Option<u32>| inner.map(|key| first_stencil + key).or(outer_stencil);
        for shape in &recorded.stencils {
            self.log.stencils.push(StencilShape {
                parent: stencil(shape.parent),
                depth: self.log.stencil_depth(outer_stencil, shape.depth)?,
                pixels_from_local: self.to_pixels() * shape.pixels_from_local,
                ..shape.clone()
            });
        }
        for Piece { state, hook_values, detail, model, stream, records } in &recorded.pieces {
            let sampled = self
                .log
                .passes
                .sample(state.bindings.iter().flatten().filter_map(Binding::texture));
            if self.log.accept(sampled).is_none() {
                continue;
            }
            let mut state = state.clone();
            state.context = Context { stencil: stencil(state.context.stencil), ..self.context() };
            state.hook_values =
                hook_values.map(|words| self.log.hook_values.insert_full(words).0 as u32);
            if let Shape::Mesh(mesh) = &mut state.shape {
                mesh.is_mirrored ^= self.is_mirrored();
            }
            let placement = self.log.place(Placement {
                model: self.matrices.get() * *model,
                visible_px: self.clips.current.visible_px,
                retained: Some(stream.clone()),
            });
            let state = self.log.states.intern(state, self.options.merges());
            let run = Run {
                records: records.clone(),
                state,
                placement: Some(placement),
                bounds_px: Some(bounds_px),
            };
            self.log.push_run(run, Usage { detail: *detail, ..Usage::NONE });
        }
        Ok(())
    }
}
