//! A Gaussian blur in two passes, whatever its width.
//!
//! Each pass blurs along one axis, and works out only one value for every half of a deviation: the
//! result has no finer detail, and the sampler fills in the rest. A blur twice as wide reads twice
//! as many texels for each value, and has half as many values.

use glam::{Vec2, Vec4};

use super::picture::{Picture, Recipe};
use crate::effects::BLUR_REACH;
use crate::log::Formula;
use crate::recorder::Recorder;
use crate::{Effects, Rect};

/// A narrower blur leaves every pixel as it is.
const MIN_DEVIATION_PX: f32 = 0.25;

impl Recorder {
    /// The blurred picture, which is complete within `window_px`.
    pub(super) fn blur(
        &mut self,
        mut picture: Picture,
        deviation_px: Vec2,
        window_px: Rect,
    ) -> Picture {
        let deviation_px = deviation_px.map(|it| match it >= MIN_DEVIATION_PX {
            true => it.min(Effects::MAX_REACH_PX),
            false => 0.0,
        });
        if deviation_px == Vec2::ZERO || picture.is_transparent() {
            return picture;
        }
        if !picture.is_on_pixels() {
            picture = self.flatten(picture, window_px, picture.space);
        }
        let spacing_px = (deviation_px / 2.0).floor().max(Vec2::ONE);
        // Filling in between values that are this far apart blurs a little by itself.
        let filling = spacing_px.map(|it| if it > 1.0 { it * it / 6.0 } else { 0.0 });
        let mut variance = deviation_px * deviation_px - filling;
        if deviation_px.x > 0.0 {
            // The sampler averages two rows at no cost, which halves the work of both passes.
            let rows = spacing_px.y.min(2.0);
            variance.y -= (rows - 1.0) / 4.0;
            let texel_px = Vec2::new(spacing_px.x, rows);
            picture = self.blur_along(Vec2::X, picture, variance.x.sqrt(), texel_px, window_px);
        }
        if deviation_px.y > 0.0 {
            picture = self.blur_along(Vec2::Y, picture, variance.y.sqrt(), spacing_px, window_px);
        }
        picture
    }

    /// One pass, whose result has texels of this size.
    fn blur_along(
        &mut self,
        axis: Vec2,
        source: Picture,
        deviation_px: f32,
        texel_px: Vec2,
        window_px: Rect,
    ) -> Picture {
        let (bounds, reach) = (source.bounds_px(), axis * deviation_px * BLUR_REACH);
        let spread = Rect { min: bounds.min - reach, max: bounds.max + reach };
        // The pixels at the edge of the window lie between a value within it and one beyond.
        let needed = Rect { min: window_px.min - texel_px, max: window_px.max + texel_px };
        let Rect { min, max } = spread.intersection(needed);
        // The grid starts at the layer's origin, so that the result does not depend on the bounds.
        let texels = Rect { min: min / texel_px, max: max / texel_px }.rounded_out();
        let numbers = [Vec4::from((axis, deviation_px / source.texel_px.dot(axis), BLUR_REACH))];
        let pictures = [source.enlarged(texel_px.recip()), Picture::TRANSPARENT];
        let recipe = Recipe::new(Formula::Blur, pictures, &numbers).in_space(source.space);
        self.make(texels, [recipe]).enlarged(texel_px).read_like(&source)
    }
}
