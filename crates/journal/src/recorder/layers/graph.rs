//! Runs the steps of an [`EffectGraph`], each as at most a few quads.

use daybook_base::Color;
use glam::{Vec2, Vec4};

use super::picture::{Picture, Recipe};
use crate::log::Formula;
use crate::recorder::Recorder;
use crate::state::LayerSpace;
use crate::{
    BlendMode, ColorMatrix, ColorSpace, Composite, Effect, EffectGraph, EffectInput, Rect,
};

/// The weights of [`Formula::Composite`] that put the first picture over the second.
pub(super) const OVER: [Vec4; 1] = [Vec4::new(1.0, 0.0, 1.0, -1.0)];

impl Recorder {
    pub(super) fn run_graph(
        &mut self,
        graph: &EffectGraph,
        content: Picture,
        layer: &LayerSpace,
    ) -> Picture {
        let mut results = std::mem::take(&mut self.layers.results);
        let all_px = layer.pixels_around(graph.region).intersection(layer.area_px);
        let content = self.cut(content, all_px);
        results.extend([content, content.silhouette(Color::BLACK)]);
        let mut last = Picture::TRANSPARENT;
        for step in &graph.steps {
            let window_px = layer.pixels_around(step.region).intersection(all_px);
            let input = |input: EffectInput| *results.get(input.0).unwrap_or(&Picture::TRANSPARENT);
            let result = self.run_step(&step.effect, step.space, input, layer, window_px, all_px);
            last = self.cut(result, window_px);
            results.push(last);
        }
        results.clear();
        self.layers.results = results;
        last
    }

    /// The result is complete within `window_px`. No input reaches beyond `all_px`.
    fn run_step(
        &mut self,
        effect: &Effect,
        space: ColorSpace,
        read: impl Fn(EffectInput) -> Picture + Clone,
        layer: &LayerSpace,
        window_px: Rect,
        all_px: Rect,
    ) -> Picture {
        let mut combine = |formula, pictures, numbers: Vec4, fills_window: bool| {
            let numbers = [numbers];
            let recipe = Recipe::new(formula, pictures, &numbers).in_space(space);
            let bounds_px = if fills_window { window_px } else { recipe.bounds_px() };
            self.make(bounds_px.intersection(window_px), [recipe])
        };
        match *effect {
            Effect::Flood(color) => Picture::flood(window_px, color),
            Effect::Offset { input, offset } => read(input).moved(layer.offset_px(offset).round()),
            Effect::Blur { input, deviation } => {
                let (mut picture, deviation_px) = (read(input), layer.deviation_px(deviation));
                // A silhouette has one colour, which is the same in whichever space it is blurred.
                if picture.space != space && !picture.is_silhouette() && deviation != Vec2::ZERO {
                    picture = self.flatten(picture, all_px, space);
                }
                self.blur(picture, deviation_px, all_px)
            }
            Effect::Shadow { input, offset, deviation, color } => {
                let blurred = self.blur(read(input), layer.deviation_px(deviation), all_px);
                let shadow = blurred.silhouette(color).moved(layer.offset_px(offset));
                let recipe = Recipe::new(Formula::Composite, [read(input), shadow], &OVER);
                self.make(recipe.bounds_px().intersection(window_px), [recipe.in_space(space)])
            }
            Effect::ColorMatrix { input, matrix } => {
                self.change_colors(read(input), matrix, space, window_px)
            }
            Effect::Merge(ref inputs) => {
                let recipes = inputs.iter().map(|&input| Recipe::copy(read(input)).in_space(space));
                let bounds_px = recipes.clone().map(|recipe| recipe.bounds_px());
                let bounds_px = bounds_px.fold(Rect::NOTHING, Rect::union);
                self.make(bounds_px.intersection(window_px), recipes)
            }
            Effect::Blend { above, below, mode } => {
                let pictures = [above, below].map(read);
                match mode {
                    BlendMode::PlusLighter => {
                        combine(Formula::Arithmetic, pictures, Vec4::new(0.0, 1.0, 1.0, 0.0), false)
                    }
                    _ => combine(Formula::Blend, pictures, blend_numbers(mode, true), false),
                }
            }
            Effect::Composite { above, below, rule } => {
                let pictures = [above, below].map(read);
                let weights = match rule {
                    Composite::Over => OVER[0],
                    Composite::In => Vec4::new(0.0, 1.0, 0.0, 0.0),
                    Composite::Out => Vec4::new(1.0, -1.0, 0.0, 0.0),
                    Composite::Atop => Vec4::new(0.0, 1.0, 1.0, -1.0),
                    Composite::Xor => Vec4::new(1.0, -1.0, 1.0, -1.0),
                    Composite::Arithmetic(weights @ [.., constant]) => {
                        return combine(
                            Formula::Arithmetic,
                            pictures,
                            weights.into(),
                            constant > 0.0,
                        );
                    }
                };
                combine(Formula::Composite, pictures, weights, false)
            }
        }
    }

    pub(super) fn change_colors(
        &mut self,
        picture: Picture,
        ColorMatrix { weights, constants }: ColorMatrix,
        space: ColorSpace,
        window_px: Rect,
    ) -> Picture {
        let numbers = [constants, weights.x_axis, weights.y_axis, weights.z_axis, weights.w_axis];
        let recipe = Recipe::new(Formula::Matrix, [picture, Picture::TRANSPARENT], &numbers);
        // A constant alpha gives a colour to what had none.
        let bounds_px = if constants.w > 0.0 { window_px } else { picture.bounds_px() };
        self.make(bounds_px.intersection(window_px), [recipe.in_space(space)])
    }

    /// A copy of what is within `window_px`, with a texel for each pixel.
    pub(super) fn flatten(
        &mut self,
        picture: Picture,
        window_px: Rect,
        space: ColorSpace,
    ) -> Picture {
        let bounds_px = picture.bounds_px().intersection(window_px);
        self.make(bounds_px, [Recipe::copy(picture).in_space(space)])
    }

    fn cut(&mut self, picture: Picture, window_px: Rect) -> Picture {
        picture.cut(window_px).unwrap_or_else(|| self.flatten(picture, window_px, picture.space))
    }
}

/// The numbers of [`Formula::Blend`]. Without the backdrop, the result is yet to be drawn over
/// that.
pub(super) fn blend_numbers(mode: BlendMode, adds_backdrop: bool) -> Vec4 {
    Vec4::new(mode as u32 as f32, adds_backdrop.into(), 0.0, 0.0)
}
