//! A layer while it is open.

use glam::{Mat2, Mat4, Vec2, Vec4Swizzles};

use super::DrawState;
use crate::{Effects, MaskMode, Rect};

/// Layers whose pixels are shifted alike have the same view, and so can share draw calls.
const SHIFT_STEP_PX: f32 = 256.0;

/// Why a layer was opened.
pub(crate) enum LayerRole {
    Effects(Effects),
    /// It masks the layer around it.
    Mask(MaskMode),
    /// It is one copy of a pattern.
    Tile,
}

/// The pixels of a layer, and how the local units at its push land on them.
#[derive(Clone, Copy)]
pub(crate) struct LayerSpace {
    /// All that can have a bearing on what shows.
    pub(crate) area_px: Rect,
    /// From the pixels around the layer to its own, none of which are negative.
    pub(crate) shift_px: Vec2,
    pixels_from_local: Mat4,
    /// The pixels of a unit along x and along y, at the local origin.
    steps_px: Mat2,
}

impl LayerSpace {
    /// A layer that is cut to exactly these pixels of what is around it.
    pub(crate) fn covering(area_px: Rect) -> Self {
        let area_px = if area_px.is_empty() { Rect::default() } else { area_px };
        let shift_px = (-area_px.min / SHIFT_STEP_PX).ceil().max(Vec2::ZERO) * SHIFT_STEP_PX;
        Self {
            area_px: area_px.translated(shift_px),
            shift_px,
            pixels_from_local: Mat4::IDENTITY,
            steps_px: Mat2::IDENTITY,
        }
    }

    /// What is just outside the clip can blur or cast a shadow into it, so the layer has that too.
    pub(crate) fn for_effects(state: &DrawState, effects: &Effects) -> Self {
        let [x, y] =
            state.pixel_steps(Vec2::ZERO).map(|it| if it.is_finite() { it } else { Vec2::ZERO });
        let (pixels_from_local, visible_px) = (state.to_pixels(), state.clips.visible_px());
        let reach_px = (effects.reach() * (x.abs() + y.abs()).max_element()).ceil();
        let mut area_px = visible_px.expanded(reach_px.min(Effects::MAX_REACH_PX));
        if visible_px.is_empty() || effects.opacity == 0.0 {
            area_px = Rect::NOTHING;
        }
        if let Some(graph) = &effects.graph
            && effects.reach() == graph.reach()
        {
            area_px = area_px.intersection(pixels_around(graph.region, &pixels_from_local));
        }
        let space = Self::covering(area_px.intersection(state.view.reachable_px));
        Self { pixels_from_local, steps_px: Mat2::from_cols(x, y), ..space }
    }

    pub(crate) fn pixels_around(&self, rect: Rect) -> Rect {
        pixels_around(rect, &self.pixels_from_local).translated(self.shift_px)
    }

    pub(crate) fn offset_px(&self, offset: Vec2) -> Vec2 {
        self.steps_px * offset
    }

    /// The deviations along the axes of the pixels, for these along the local axes.
    pub(crate) fn deviation_px(&self, deviation: Vec2) -> Vec2 {
        let deviation = deviation.max(Vec2::ZERO);
        let [x, y] = [self.steps_px.x_axis * deviation.x, self.steps_px.y_axis * deviation.y];
        Vec2::new(x.x.hypot(y.x), x.y.hypot(y.y))
    }
}

/// Whole pixels around `rect`. A side that rounding has put a hair past a pixel does not count.
fn pixels_around(rect: Rect, pixels_from_local: &Mat4) -> Rect {
    const HAIR_PX: f32 = 1.0 / 64.0;
    let corners = rect.corners().into_iter().chain([rect.max]);
    let around = corners.map(|corner| {
        let point = *pixels_from_local * corner.extend(0.0).extend(1.0);
        let place = point.xy() / point.w;
        let is_in_view = point.w > 0.0 && place.is_finite();
        if is_in_view { Rect { min: place, max: place } } else { Rect::EVERYTHING }
    });
    match rect.is_empty() {
        true => Rect::NOTHING,
        false => around.fold(Rect::NOTHING, Rect::union).expanded(-HAIR_PX).rounded_out(),
    }
}
