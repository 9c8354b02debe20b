//! The calls that say where draws land and how they are seen: targets, viewports, the projection
//! and the lights.

use glam::{UVec2, Vec2};

use super::Journal;
use crate::state::{Scope, ScopeKind, View};
use crate::{Ambience, DrawError, Lights, Projection, Rect, RenderTarget};

impl Journal {
    /// Sets the size of the screen, and its pixels per logical pixel. Pops all clips, viewports,
    /// layers and targets.
    pub fn resize(&mut self, size_px: impl Into<UVec2>, scale_factor: f32) {
        if self.refuse_in_recording("a resize") {
            return;
        }
        self.pop_all_scopes();
        self.screen_size_px = size_px.into();
        let screen = View::of_target(self.screen_size_px, self.checked_scale_factor(scale_factor));
        self.state.set_view(screen.with_projection(self.state.view.projection));
        self.state.change().clips.open_target(screen.target_px);
    }

    /// The size of the current viewport in logical pixels. It is zero in a recording.
    pub fn size(&self) -> Vec2 {
        self.state.view.viewport_px.size() / self.state.view.scale_factor
    }

    /// The current target's pixels per logical pixel.
    pub fn scale_factor(&self) -> f32 {
        self.state.view.scale_factor
    }

    /// Sets the camera.
    pub fn set_projection(&mut self, projection: Projection) {
        if projection != self.state.view.projection && !self.refuse_in_recording("a projection") {
            self.state.set_view(self.state.view.with_projection(projection));
        }
    }

    /// The camera.
    pub fn projection(&self) -> Projection {
        self.state.view.projection
    }

    /// Sets the lights, which materials with [`Lighting`](crate::Lighting) answer.
    pub fn set_lights(&mut self, lights: Lights) {
        if lights != self.state.lights && !self.refuse_in_recording("a change of lights") {
            let (count, limit) = (lights.count as u64, Lights::MAX as u64);
            self.recorder.log.accept(DrawError::check_limit("the number of lights", count, limit));
            self.state.set_lights(lights);
        }
    }

    /// The lights.
    pub fn lights(&self) -> Lights {
        self.state.lights
    }

    /// Sets the environment, the shadows and the tone mapping.
    ///
    /// With shadows, each mesh that writes depth shades all lit draws of the same flush and
    /// projection, whether they come before it or after, and whether or not it is in view itself.
    pub fn set_ambience(&mut self, ambience: &Ambience) {
        if *ambience != self.state.ambience && !self.refuse_in_recording("a change of ambience") {
            self.state.set_ambience(ambience.clone());
        }
    }

    /// The environment, the shadows and the tone mapping.
    pub fn ambience(&self) -> &Ambience {
        &self.state.ambience
    }

    /// Draws into a part of the current viewport, given in logical pixels whatever the matrix.
    /// The projection fills that part, and nothing is drawn outside it.
    pub fn push_viewport(&mut self, rect: Rect) {
        if self.refuse_in_recording("a viewport") {
            return;
        }
        let View { viewport_px: outer_px, scale_factor, .. } = self.state.view;
        let viewport_px = Rect::from_vec4(rect.to_vec4() * scale_factor).translated(outer_px.min);
        self.state.push_scope(ScopeKind::Viewport);
        self.state.set_view(self.state.view.with_viewport(viewport_px));
        self.state.change().clips.narrow(viewport_px);
    }

    /// Restores the viewport, the projection and the clip of the latest [`Journal::push_viewport`].
    pub fn pop_viewport(&mut self) {
        match self.state.scopes.last() {
            Some(Scope { kind: ScopeKind::Viewport, .. }) => self.pop_scope(),
            _ => self.recorder.log.fail(DrawError::UnbalancedPop("pop_viewport")),
        }
    }

    /// Draws into `target`, starting with the identity matrix, [`Projection::PIXELS`] and no clip.
    ///
    /// This need not split the batches around it: the target is drawn ahead of them.
    pub fn push_target(&mut self, target: &RenderTarget) {
        if self.refuse_in_recording("a render target") {
            return;
        }
        let storage = target.texture().storage();
        let view =
            View::of_target(storage.size_px(), self.checked_scale_factor(target.scale_factor()));
        self.state.push_scope(ScopeKind::Target(storage.clone()));
        self.state.set_view(view);
        self.state.change().clips.open_target(view.target_px);
        self.recorder.log.passes_mut().push_target(storage);
    }

    /// Restores the target, matrix, projection and clip of the latest [`Journal::push_target`].
    pub fn pop_target(&mut self) {
        match self.state.scopes.last() {
            Some(Scope { kind: ScopeKind::Target(_), .. }) => self.pop_scope(),
            _ => self.recorder.log.fail(DrawError::UnbalancedPop("pop_target")),
        }
    }

    pub(super) fn pop_scope(&mut self) {
        match self.state.scopes.last().map(|scope| &scope.kind) {
            Some(ScopeKind::Layer(..)) => self.close_layer(),
            Some(ScopeKind::RecordedLayer { .. }) => self.close_recorded_layer(),
            Some(ScopeKind::Target(_)) => {
                self.state.pop_scope();
                self.recorder.log.passes_mut().pop_target();
            }
            Some(ScopeKind::Viewport) | None => _ = self.state.pop_scope(),
        }
    }

    pub(super) fn pop_all_scopes(&mut self) {
        while !self.state.scopes.is_empty() {
            self.pop_scope();
        }
        while self.state.clips.count() > 0 {
            self.pop_clip();
        }
    }

    pub(super) fn checked_scale_factor(&mut self, scale_factor: f32) -> f32 {
        if scale_factor.is_normal() && scale_factor > 0.0 {
            return scale_factor;
        }
        self.recorder.log.fail(DrawError::InvalidScaleFactor(scale_factor));
        1.0
    }

    pub(super) fn refuse_in_recording(&mut self, what: &'static str) -> bool {
        if self.state.view.is_recording {
            self.recorder.log.fail(DrawError::NotRecordable(what));
        }
        self.state.view.is_recording
    }
}
