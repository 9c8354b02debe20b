//! Where draws land and how they are seen: the target's size, the viewport and the projection.

use glam::{Affine2, Mat2, Mat4, UVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};

use super::LayerSpace;
use crate::{Effects, PixelRect, Projection, Rect};

#[derive(Clone, Copy)]
pub(crate) struct View {
    /// A recording has no pixels yet, so everything called pixels is then in its own units.
    pub(crate) is_recording: bool,
    /// Where the device cuts by itself. A layer has neighbours on its page, so for one it is
    /// everything.
    pub(crate) target_px: Rect,
    /// The pixels of the target or the layer, and the furthest that a layer within it may reach.
    pub(crate) area_px: Rect,
    pub(crate) reachable_px: Rect,
    /// From the target's pixels to those of the current layer.
    pub(crate) shift_px: Vec2,
    pub(crate) scale_factor: f32,
    pub(crate) viewport_px: Rect,
    pub(crate) projection: Projection,
    pub(crate) pixels_from_world: Mat4,
    pub(crate) is_mirrored: bool,
    /// The offset and the scale from pixels to the plane z = 0, if that faces us upright.
    world_from_pixels: Option<[Vec4; 2]>,
}

impl View {
    pub(crate) fn of_target(size_px: UVec2, scale_factor: f32) -> Self {
        let target_px = PixelRect::of_size(size_px).to_rect();
        let view = Self {
            is_recording: false,
            target_px,
            area_px: target_px,
            reachable_px: target_px.expanded(Effects::MAX_REACH_PX),
            viewport_px: target_px,
            ..Self::of_recording(scale_factor)
        };
        view.with_projection(Projection::PIXELS)
    }

    pub(crate) fn of_recording(scale_factor: f32) -> Self {
        Self {
            is_recording: true,
            target_px: Rect::EVERYTHING,
            area_px: Rect::EVERYTHING,
            reachable_px: Rect::EVERYTHING,
            shift_px: Vec2::ZERO,
            scale_factor,
            viewport_px: Rect::default(),
            projection: Projection::PIXELS,
            pixels_from_world: Mat4::IDENTITY,
            is_mirrored: false,
            world_from_pixels: Some([Vec4::ZERO, Vec4::ONE]),
        }
    }

    /// The same view of the world, in the pixels of a layer.
    pub(crate) fn of_layer(self, &LayerSpace { area_px, shift_px, .. }: &LayerSpace) -> Self {
        let view = Self {
            target_px: Rect::EVERYTHING,
            area_px,
            reachable_px: self.reachable_px.translated(shift_px),
            shift_px: self.shift_px + shift_px,
            ..self
        };
        view.with_viewport(self.viewport_px.translated(shift_px))
    }

    pub(crate) fn with_projection(self, projection: Projection) -> Self {
        let pixels_from_world = projection.pixels_from_world(self.viewport_px, self.scale_factor);
        Self {
            projection,
            is_mirrored: projection.is_mirrored(),
            ..self.with_matrix(pixels_from_world)
        }
    }

    pub(crate) fn with_matrix(self, pixels_from_world: Mat4) -> Self {
        let Mat4 { x_axis, y_axis, w_axis, .. } = pixels_from_world;
        let is_upright = [x_axis.y, x_axis.z, y_axis.x, y_axis.z, w_axis.w - 1.0] == [0.0; 5]
            && (0.0..=1.0).contains(&w_axis.z);
        let world_from_pixels = planar(&pixels_from_world)
            .filter(|_| is_upright)
            .map(|it| [it.translation.xyxy(), Vec2::new(x_axis.x, y_axis.y).recip().xyxy()])
            .filter(|[offset, scale]| offset.is_finite() && scale.is_finite());
        Self { pixels_from_world, world_from_pixels, ..self }
    }

    /// The part of the plane z = 0 that lands in these pixels, if it is a rectangle.
    #[inline]
    pub(crate) fn world_rect(&self, rect_px: Rect) -> Option<Rect> {
        let [offset, scale] = self.world_from_pixels.filter(|_| !rect_px.is_empty())?;
        let sides = (rect_px.to_vec4() - offset) * scale;
        Some(Rect::spanning(sides.xy(), sides.zw()))
    }

    /// The reverse of [`View::world_rect`], from two opposite corners.
    #[inline]
    pub(crate) fn pixel_rect(&self, corners: Vec4) -> Option<Rect> {
        let [offset, _] = self.world_from_pixels?;
        let Mat4 { x_axis, y_axis, .. } = self.pixels_from_world;
        let sides = corners * (x_axis + y_axis).xyxy() + offset;
        sides.is_finite().then(|| Rect::spanning(sides.xy(), sides.zw()))
    }

    pub(crate) fn with_viewport(self, viewport_px: Rect) -> Self {
        Self { viewport_px, ..self }.with_projection(self.projection)
    }

    /// The scale and the offset from the plane z = 0 to pixels, if that faces us upright.
    #[inline]
    pub(crate) fn upright_scale_and_offset(&self) -> Option<[Vec2; 2]> {
        let [offset, _] = self.world_from_pixels?;
        let Mat4 { x_axis, y_axis, .. } = self.pixels_from_world;
        Some([(x_axis + y_axis).xy(), offset.xy()])
    }

    /// Whether a point's z has no bearing on its pixel, nor on anything once this is replayed.
    #[inline]
    pub(crate) fn ignores_z(&self) -> bool {
        self.pixels_from_world.z_axis.xyw() == glam::Vec3::ZERO && !self.is_recording
    }

    /// The real pixels that one of this view's stands for.
    pub(crate) fn pixels_per_unit(&self) -> f32 {
        if self.is_recording { self.scale_factor } else { 1.0 }
    }
}

/// What the matrix does to x and y in the plane z = 0, unless that involves perspective.
#[inline]
pub(crate) fn planar(matrix: &Mat4) -> Option<Affine2> {
    let Mat4 { x_axis, y_axis, w_axis, .. } = *matrix;
    (x_axis.w == 0.0 && y_axis.w == 0.0 && w_axis.w > 0.0).then(|| {
        let [x, y, translation] = [x_axis, y_axis, w_axis].map(|axis| (axis / w_axis.w).xy());
        Affine2::from_mat2_translation(Mat2::from_cols(x, y), translation)
    })
}
