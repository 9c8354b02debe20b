//! Turns a layer that has been drawn into a picture, and draws that with its effects.

mod blur;
mod graph;
mod picture;

use glam::{Mat3, Vec2};
use rustc_hash::FxHashMap;

use self::graph::{OVER, blend_numbers};
pub(crate) use self::picture::Picture;
use self::picture::Recipe;
use super::Recorder;
use crate::effects::{BLUR_REACH, Shadow};
use crate::log::{Formula, Processing, StateKey};
use crate::record::{EXTENDED, LUMINANCE};
use crate::state::{DrawState, LayerSpace};
use crate::{Blend, BlendFactor, BlendMode, ColorSpace, Effects, MaskMode, Rect};

#[derive(Default)]
pub(super) struct LayerCache {
    /// By pass.
    states: FxHashMap<(u32, Processing, Blend), StateKey>,
    /// Kept for its memory.
    results: Vec<Picture>,
}

impl LayerCache {
    pub(super) fn clear(&mut self) {
        self.states.clear();
    }
}

impl Recorder {
    /// Whole pixels around all that the current layer has drawn in its `area_px`.
    pub(crate) fn layer_bounds_px(&mut self, area_px: Rect) -> Rect {
        self.log.end_run();
        let drawn_px = self.log.passes().unplaced_runs().map(|runs| self.log.bounds_px(runs));
        drawn_px.map_or(area_px, |drawn_px| drawn_px.rounded_out().intersection(area_px))
    }

    /// Ends the current layer, which has drawn nothing outside `bounds_px`.
    pub(crate) fn take_layer(&mut self, bounds_px: Rect) -> Picture {
        Picture::new(self.log.passes_mut().pop_layer(bounds_px), bounds_px)
    }

    /// What has been drawn so far within the clip, blurred, in the pixels of a layer to come.
    pub(crate) fn blurred_backdrop(
        &mut self,
        state: &DrawState,
        layer: &LayerSpace,
        deviation: f32,
    ) -> Picture {
        let deviation_px = layer.deviation_px(Vec2::splat(deviation));
        let reach_px = deviation_px.max_element().min(Effects::MAX_REACH_PX) * BLUR_REACH;
        let shown_px = layer.area_px.translated(-layer.shift_px);
        let read_px = shown_px.expanded(reach_px.ceil()).intersection(state.view.area_px);
        let mut backdrop = self.backdrop(read_px);
        // Otherwise the edges of the target would fade.
        backdrop.flags |= EXTENDED;
        self.blur(backdrop, deviation_px, read_px).moved(layer.shift_px)
    }

    pub(crate) fn show_picture(&mut self, state: &DrawState, picture: Picture) {
        self.show(state, picture.bounds_px(), &Recipe::copy(picture), Blend::OVER);
    }

    /// Draws a layer's content, with its effects, into what was around the layer.
    pub(crate) fn show_layer(
        &mut self,
        state: &DrawState,
        mut content: Picture,
        layer: &LayerSpace,
        effects: &Effects,
    ) {
        let window_px = layer.area_px;
        if let Some(graph) = &effects.graph {
            content = self.run_graph(graph, content, layer);
        }
        if let Some(matrix) = effects.color_matrix {
            content = self.change_colors(content, matrix, ColorSpace::Srgb, window_px);
        }
        content = self.blur(content, layer.deviation_px(Vec2::splat(effects.blur)), window_px);
        let mut recipe = Recipe::copy(content);
        if let Some(Shadow { offset, deviation, color }) = effects.shadow {
            let blurred = self.blur(content, layer.deviation_px(Vec2::splat(deviation)), window_px);
            let shadow = blurred.silhouette(color).moved(layer.offset_px(offset));
            recipe = Recipe::new(Formula::Composite, [content, shadow], &OVER);
        }
        recipe.pictures = recipe.pictures.map(|picture| picture.moved(-layer.shift_px));
        let rect_px = recipe.bounds_px().intersection(state.clips.visible_px());

        let (opacity, numbers) = (effects.opacity, [blend_numbers(effects.blend_mode, false)]);
        let blend = match effects.blend_mode {
            BlendMode::Normal => Blend::OVER,
            BlendMode::Screen => Blend::SCREEN,
            BlendMode::PlusLighter => Blend::ADD,
            // The device cannot blend in any other way, so the shader reads a copy of the backdrop.
            _ => {
                let is_one_picture = recipe.formula == Formula::Copy;
                let above =
                    if is_one_picture { recipe.pictures[0] } else { self.make(rect_px, [recipe]) };
                recipe = Recipe::new(Formula::Blend, [above, self.backdrop(rect_px)], &numbers);
                Blend::OVER
            }
        };
        self.show(state, rect_px, &Recipe { opacity, ..recipe }, blend);
    }

    /// Multiplies all of `rect_px` in the current layer by a mask.
    pub(crate) fn apply_mask(
        &mut self,
        state: &DrawState,
        mut mask: Picture,
        mode: MaskMode,
        rect_px: Rect,
    ) {
        if mode != MaskMode::Alpha {
            mask.flags |= LUMINANCE;
        }
        let is_linear = mode == MaskMode::LinearLuminance;
        let space = if is_linear { ColorSpace::Linear } else { ColorSpace::Srgb };
        let keep_within = Blend::sum(BlendFactor::Zero, BlendFactor::SourceAlpha);
        self.show(state, rect_px, &Recipe::copy(mask).in_space(space), keep_within);
    }

    /// Fills the clip with a tile, of which the unit square of `tile_from_pixels` is one copy.
    pub(crate) fn show_tiles(
        &mut self,
        state: &DrawState,
        tile: Picture,
        tile_from_pixels: Mat3,
        opacity: f32,
    ) {
        let numbers = [0, 1, 2].map(|row| tile_from_pixels.row(row).extend(0.0));
        // The second picture is never read. Its texels are the quad's own pixels.
        let recipe = Recipe::new(Formula::Tile, [tile, Picture::TRANSPARENT], &numbers);
        self.show(state, state.clips.visible_px(), &Recipe { opacity, ..recipe }, Blend::OVER);
    }

    fn backdrop(&mut self, rect_px: Rect) -> Picture {
        if rect_px.is_empty() {
            return Picture::TRANSPARENT;
        }
        self.log.end_run();
        let is_drawn_on = self.log.may_have_drawn_on(rect_px);
        Picture::new(Some(self.log.passes_mut().copy(rect_px, is_drawn_on)), rect_px)
    }
}
