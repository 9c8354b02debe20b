//! What makes one draw depend on others: shadows, and the picture that glass lets through.

use daybook_mesh::Bounds;
use glam::Mat4;

use super::Recorder;
use crate::resource::{Storage, StorageFormat};
use crate::state::DrawState;

/// Targets of this many sizes are kept for backdrops.
const MAX_BACKDROPS: usize = 4;

#[derive(Default)]
pub(super) struct LightingCache {
    /// The stamp of the latest scene with shadows, and its camera if any light in it casts them.
    camera: (u64, Option<u32>),
    /// The one that was used last comes last.
    backdrops: Vec<Storage>,
    has_glass: bool,
}

impl LightingCache {
    pub(super) fn clear(&mut self) {
        self.camera = (0, None);
        if !std::mem::take(&mut self.has_glass) && self.backdrops.len() > 1 {
            self.backdrops.remove(0);
        }
    }
}

impl Recorder {
    /// The camera among whose shadows a draw takes part, if there are any.
    #[inline(always)]
    pub(super) fn casting_camera(&mut self, state: &DrawState) -> Option<u32> {
        if !state.ambience.has_shadows {
            return None;
        }
        if self.lighting.camera.0 != state.scene_stamp {
            let (projection, lights) = (state.view.projection, &state.lights);
            let casts = projection.matrices().is_some() && lights.casting().next().is_some();
            let camera = casts.then(|| self.log.shadows.enter(projection, lights));
            self.lighting.camera = (state.scene_stamp, camera.and_then(|it| self.log.accept(it)));
        }
        self.lighting.camera.1
    }

    /// Notes a draw of the current material that is in view.
    #[inline(always)]
    pub(super) fn receive(&mut self, state: &DrawState, matrix: &Mat4, bounds: Bounds) {
        if let Some(camera) = self.casting_camera(state).filter(|_| state.materials.traits().is_lit)
        {
            self.log.shadows.receive(camera, bounds.transformed(matrix));
        }
    }

    /// Copies what has been drawn, for glass to show, unless nothing but glass has been since the
    /// last copy. This can start a new pass.
    #[cold]
    pub(super) fn prepare_backdrop(&mut self, state: &DrawState) {
        let area_px = state.view.area_px;
        if state.view.is_recording
            || area_px.is_empty()
            || self.log.passes_mut().current().has_fresh_backdrop()
        {
            return;
        }
        let (size_px, kept) = (area_px.size().as_uvec2(), &mut self.lighting.backdrops);
        let known =
            kept.iter().position(|target| target.size_px() == size_px).map(|at| kept.remove(at));
        kept.drain(..(kept.len() + 1).saturating_sub(MAX_BACKDROPS));
        let target =
            kept.push_mut(known.unwrap_or_else(|| Storage::target(size_px, StorageFormat::Rgba8)));
        self.log.passes_mut().copy_backdrop(area_px, target);
        self.lighting.has_glass = true;
    }
}
