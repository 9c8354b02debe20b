//! The calls that open and close layers.

use super::Journal;
use crate::recording::Action;
use crate::state::{LayerRole, LayerSpace, Scope, ScopeKind};
use crate::{DrawError, Effects, MaskMode};

impl Journal {
    /// Gathers what is drawn until [`Journal::pop_layer`], and draws that as one picture with
    /// `effects`, under the clip of this call.
    ///
    /// The matrix, the material and the camera stay as they are. A layer starts transparent, has
    /// depths of its own, and is as large as what is drawn into it. Layers nest, and those that do
    /// not depend on each other share their passes and draw calls.
    pub fn push_layer(&mut self, effects: &Effects) {
        if self.tape.is_some() {
            return self.open_recorded_layer(effects);
        }
        let space = LayerSpace::for_effects(&self.state, effects);
        let has_backdrop = effects.backdrop_blur > 0.0 && !space.area_px.is_empty();
        let backdrop = has_backdrop
            .then(|| self.recorder.blurred_backdrop(&self.state, &space, effects.backdrop_blur));
        self.open_layer(space, LayerRole::Effects(effects.clone()));
        if let Some(backdrop) = backdrop {
            self.recorder.show_picture(&self.state, backdrop);
        }
    }

    /// Ends the content of the current layer. What is drawn from here to [`Journal::pop_layer`]
    /// does not show, but says how much of each pixel of that content does. Several masks multiply.
    ///
    /// ```
    /// # use daybook_base::Color;
    /// # use daybook_journal::{Effects, Journal, MaskMode, Rect, Sdf};
    /// # let (mut journal, photo) = (Journal::new([640, 480]), Color::RED);
    /// let frame = Rect::new(20.0, 20.0, 200.0, 200.0);
    /// journal.push_layer(&Effects::new());
    /// journal.draw_rect(frame, photo);
    /// journal.start_mask(MaskMode::Alpha);
    /// journal.draw_sdf(Sdf::ellipse(frame.expanded(-20.0)).blurred(20.0), Color::WHITE);
    /// journal.pop_layer();
    /// ```
    pub fn start_mask(&mut self, mode: MaskMode) {
        self.close_mask();
        match self.state.scopes.last() {
            Some(Scope { kind: ScopeKind::RecordedLayer { .. }, .. }) => {
                self.pop_clips_of_scope();
                self.record(Action::StartMask(mode));
            }
            Some(&Scope { kind: ScopeKind::Layer(LayerSpace { area_px, .. }, _), .. }) => {
                self.pop_clips_of_scope();
                let content_px = self.recorder.layer_bounds_px(area_px);
                self.open_layer(LayerSpace::covering(content_px), LayerRole::Mask(mode));
            }
            _ => self.recorder.log.fail(DrawError::MaskOutsideLayer),
        }
    }

    /// Draws the layer of the latest [`Journal::push_layer`], and restores the projection and the
    /// clip of that call.
    pub fn pop_layer(&mut self) {
        self.close_mask();
        match self.state.scopes.last().map(|scope| &scope.kind) {
            Some(ScopeKind::Layer(..) | ScopeKind::RecordedLayer { .. }) => self.pop_scope(),
            _ => self.recorder.log.fail(DrawError::UnbalancedPop("pop_layer")),
        }
    }

    pub(super) fn open_layer(&mut self, space: LayerSpace, role: LayerRole) {
        self.state.push_scope(ScopeKind::Layer(space, role));
        self.state.set_view(self.state.view.of_layer(&space));
        self.state.change().clips.open_target(space.area_px);
        self.recorder.log.passes_mut().push_layer(space.area_px, None);
    }

    pub(super) fn close_layer(&mut self) {
        let Some(Scope { kind: ScopeKind::Layer(space, role), .. }) = self.state.pop_scope() else {
            return;
        };
        let bounds_px = self.recorder.layer_bounds_px(space.area_px);
        let content = self.recorder.take_layer(bounds_px);
        match role {
            LayerRole::Effects(effects) => {
                self.recorder.show_layer(&self.state, content, &space, &effects);
            }
            LayerRole::Mask(mode) => {
                self.recorder.apply_mask(&self.state, content, mode, space.area_px);
            }
            LayerRole::Tile => {}
        }
        self.recorder.log.passes_mut().free_pages_if_many();
    }

    fn close_mask(&mut self) {
        if let Some(Scope { kind: ScopeKind::Layer(_, LayerRole::Mask(_)), .. }) =
            self.state.scopes.last()
        {
            self.close_layer();
        }
    }

    fn pop_clips_of_scope(&mut self) {
        let own = self.state.scopes.last().map_or(0, |scope| scope.clip_count);
        while self.state.clips.count() > own {
            self.pop_clip();
        }
    }

    /// The clip cuts the finished layer, and not each draw within it.
    fn open_recorded_layer(&mut self, effects: &Effects) {
        let clip = self.state.clips.recorded();
        if let Some(rect) = clip {
            self.push_matrix();
            self.set_matrix(glam::Mat4::IDENTITY);
            self.record(Action::ClipToRect(rect));
            self.pop_matrix();
        }
        self.record(Action::PushLayer(effects.clone().into()));
        self.state.push_scope(ScopeKind::RecordedLayer { has_clip: clip.is_some() });
        self.state.change().clips.forget_recorded();
    }

    pub(super) fn close_recorded_layer(&mut self) {
        self.pop_clips_of_scope();
        self.record(Action::PopLayer);
        if let Some(Scope { kind: ScopeKind::RecordedLayer { has_clip: true }, .. }) =
            self.state.pop_scope()
        {
            self.record(Action::PopClip);
        }
    }
}
