//! Where draws land and how they are seen: targets, viewports, the projection and the lights.

use glam::{Mat4, UVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::Journal;
use super::transform::planar;
use crate::ir::Storage;
use crate::shader::SceneBlock;
use crate::{DrawError, Lights, PixelRect, Projection, Rect, RenderTarget};

#[derive(Clone, Copy)]
pub(super) struct View {
    /// A recording has no pixels yet, so everything called pixels is then in its own units.
    pub(super) is_recording: bool,
    pub(super) target_px: Rect,
    pub(super) scale_factor: f32,
    viewport_px: Rect,
    projection: Projection,
    pub(super) pixels_from_world: Mat4,
    pub(super) is_mirrored: bool,
    /// The offset and the scale from pixels to the plane z = 0, if that faces us upright.
    world_from_pixels: Option<[Vec4; 2]>,
    /// The index of this view and the lights among the log's scenes, once a draw has needed it.
    pub(super) scene: Option<u32>,
}

/// What a pushed viewport or target has to restore.
pub(super) struct Scope {
    view: View,
    /// The number of clips, with the scope's own, which only its pop may remove.
    pub(super) clip_count: usize,
    pub(super) target: Option<TargetScope>,
}

pub(super) struct TargetScope {
    pub(super) storage: Storage,
    matrix_depth: usize,
}

impl View {
    pub(super) fn of_target(size_px: UVec2, scale_factor: f32) -> Self {
        let target_px = PixelRect::of_size(size_px).to_rect();
        let view = Self {
            is_recording: false,
            target_px,
            viewport_px: target_px,
            ..Self::of_recording(scale_factor)
        };
        view.with_projection(Projection::PIXELS)
    }

    pub(super) fn of_recording(scale_factor: f32) -> Self {
        Self {
            is_recording: true,
            target_px: Rect::EVERYTHING,
            scale_factor,
            viewport_px: Rect::default(),
            projection: Projection::PIXELS,
            pixels_from_world: Mat4::IDENTITY,
            is_mirrored: false,
            world_from_pixels: Some([Vec4::ZERO, Vec4::ONE]),
            scene: None,
        }
    }

    fn with_projection(self, projection: Projection) -> Self {
        let pixels_from_world = projection.pixels_from_world(self.viewport_px, self.scale_factor);
        Self {
            projection,
            is_mirrored: projection.is_mirrored(),
            ..self.with_matrix(pixels_from_world)
        }
    }

    pub(super) fn with_matrix(self, pixels_from_world: Mat4) -> Self {
        let Mat4 { x_axis, y_axis, w_axis, .. } = pixels_from_world;
        let is_upright = [x_axis.y, x_axis.z, y_axis.x, y_axis.z, w_axis.w - 1.0] == [0.0; 5]
            && (0.0..=1.0).contains(&w_axis.z);
        let world_from_pixels = planar(&pixels_from_world)
            .filter(|_| is_upright)
            .map(|it| [it.translation.xyxy(), Vec2::new(x_axis.x, y_axis.y).recip().xyxy()])
            .filter(|[offset, scale]| offset.is_finite() && scale.is_finite());
        Self { pixels_from_world, world_from_pixels, scene: None, ..self }
    }

    /// The part of the plane z = 0 that lands in these pixels, if it is a rectangle.
    #[inline]
    pub(super) fn world_rect(&self, rect_px: Rect) -> Option<Rect> {
        let [offset, scale] = self.world_from_pixels.filter(|_| !rect_px.is_empty())?;
        let sides = (rect_px.to_vec4() - offset) * scale;
        Some(Rect::spanning(sides.xy(), sides.zw()))
    }

    /// The reverse of [`View::world_rect`], from two opposite corners.
    #[inline]
    pub(super) fn pixel_rect(&self, corners: Vec4) -> Option<Rect> {
        let [offset, _] = self.world_from_pixels?;
        let Mat4 { x_axis, y_axis, .. } = self.pixels_from_world;
        let sides = corners * (x_axis + y_axis).xyxy() + offset;
        sides.is_finite().then(|| Rect::spanning(sides.xy(), sides.zw()))
    }

    /// The real pixels that one of this view's stands for.
    pub(super) fn pixels_per_unit(&self) -> f32 {
        if self.is_recording { self.scale_factor } else { 1.0 }
    }
}

impl Journal {
    /// Sets the size of the screen, and its pixels per logical pixel. Pops all clips, viewports
    /// and targets.
    pub fn resize(&mut self, size_px: impl Into<UVec2>, scale_factor: f32) {
        if self.refuse_in_recording("a resize") {
            return;
        }
        self.pop_all_scopes();
        self.screen_size_px = size_px.into();
        let screen = View::of_target(self.screen_size_px, self.checked_scale_factor(scale_factor));
        self.view = screen.with_projection(self.view.projection);
        self.clips.open_target(self.view.target_px);
        self.realign_lane();
    }

    /// The size of the current viewport in logical pixels. It is zero in a recording.
    pub fn size(&self) -> Vec2 {
        self.view.viewport_px.size() / self.view.scale_factor
    }

    /// The current target's pixels per logical pixel.
    pub fn scale_factor(&self) -> f32 {
        self.view.scale_factor
    }

    /// Sets the camera.
    pub fn set_projection(&mut self, projection: Projection) {
        if projection != self.view.projection && !self.refuse_in_recording("a projection") {
            self.view = self.view.with_projection(projection);
            self.realign_lane();
        }
    }

    /// The camera.
    pub fn projection(&self) -> Projection {
        self.view.projection
    }

    /// Sets the lights, which materials with [`Lighting`](crate::Lighting) answer.
    pub fn set_lights(&mut self, lights: Lights) {
        if lights != self.lights && !self.refuse_in_recording("a change of lights") {
            let (count, limit) = (lights.count as u64, Lights::MAX as u64);
            self.log.accept(DrawError::check_limit("the number of lights", count, limit));
            self.close_lane();
            self.lights = lights;
            self.forget_scenes();
        }
    }

    /// The lights.
    pub fn lights(&self) -> Lights {
        self.lights
    }

    /// Draws into a part of the current viewport, given in logical pixels whatever the matrix.
    /// The projection fills that part, and nothing is drawn outside it.
    pub fn push_viewport(&mut self, rect: Rect) {
        if self.refuse_in_recording("a viewport") {
            return;
        }
        let View { viewport_px: outer_px, scale_factor, projection, .. } = self.view;
        let viewport_px = Rect::from_vec4(rect.to_vec4() * scale_factor).translated(outer_px.min);
        self.push_scope(None);
        self.view = View { viewport_px, ..self.view }.with_projection(projection);
        self.narrow_clip(viewport_px);
    }

    /// Restores the viewport, the projection and the clip of the latest [`Journal::push_viewport`].
    pub fn pop_viewport(&mut self) {
        match self.scopes.last() {
            Some(Scope { target: None, .. }) => self.pop_scope(),
            _ => self.log.fail(DrawError::UnbalancedPop("pop_viewport")),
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
        self.push_scope(Some(TargetScope {
            storage: storage.clone(),
            matrix_depth: self.matrices.depth(),
        }));
        self.push_matrix();
        self.set_matrix(Mat4::IDENTITY);
        self.log.passes.push_target(storage);
        self.view =
            View::of_target(storage.size_px(), self.checked_scale_factor(target.scale_factor()));
        self.clips.open_target(self.view.target_px);
        self.realign_lane();
    }

    /// Restores the target, matrix, projection and clip of the latest [`Journal::push_target`].
    pub fn pop_target(&mut self) {
        match self.scopes.last() {
            Some(Scope { target: Some(_), .. }) => self.pop_scope(),
            _ => self.log.fail(DrawError::UnbalancedPop("pop_target")),
        }
    }

    fn push_scope(&mut self, target: Option<TargetScope>) {
        self.close_lane();
        self.clips.save();
        self.scopes.push(Scope { view: self.view, clip_count: self.clips.count(), target });
    }

    fn pop_scope(&mut self) {
        let Some(Scope { view, clip_count, target }) = self.scopes.pop() else { return };
        self.close_lane();
        if let Some(TargetScope { matrix_depth, .. }) = target {
            self.log.passes.pop_target();
            self.matrices.pop_to(matrix_depth);
        }
        self.view = view;
        self.clips.restore(clip_count - 1);
        self.realign_lane();
    }

    pub(super) fn pop_all_scopes(&mut self) {
        while !self.scopes.is_empty() {
            self.pop_scope();
        }
        self.clips.restore(0);
        self.realign_lane();
    }

    #[inline]
    pub(super) fn scene(&mut self) -> u32 {
        self.view.scene.unwrap_or_else(|| self.intern_scene())
    }

    #[cold]
    fn intern_scene(&mut self) -> u32 {
        let scene =
            SceneBlock::new(self.view.pixels_from_world, &self.view.projection, &self.lights);
        *self.view.scene.insert(self.log.scenes.insert_full(scene).0 as u32)
    }

    pub(super) fn forget_scenes(&mut self) {
        self.view.scene = None;
        self.scopes.iter_mut().for_each(|scope| scope.view.scene = None);
    }

    pub(super) fn checked_scale_factor(&mut self, scale_factor: f32) -> f32 {
        if scale_factor.is_normal() && scale_factor > 0.0 {
            return scale_factor;
        }
        self.log.fail(DrawError::InvalidScaleFactor(scale_factor));
        1.0
    }

    pub(super) fn refuse_in_recording(&mut self, what: &'static str) -> bool {
        if self.view.is_recording {
            self.log.fail(DrawError::NotRecordable(what));
        }
        self.view.is_recording
    }
}
