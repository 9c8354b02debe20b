//! A gradient is a one-row texture, so it lives in the atlas and batches with everything else.

use daybook_base::Color;
use daybook_journal::{Paint, PixelFormat, Texture};
use glam::{Affine2, Mat2, Vec2, Vec4};

const RAMP_PX: u32 = 256;

/// A run of colours, which [`Gradient::linear`] and [`Gradient::radial`] lay over any draw.
///
/// Make it once and keep it: laying it out is free. Colours are mixed premultiplied, as in CSS, so
/// a fade to transparent does not darken. Beyond its ends, the end colours go on.
///
/// ```
/// # use daybook_journal::{Journal, Rect};
/// # use daybook_base::Color;
/// # use daybook_paint::{Canvas, Gradient, Shape};
/// # use glam::vec2;
/// # let mut journal = Journal::new([640, 480]);
/// let dusk = Gradient::new([(0.0, Color::hex(0x1e1b4b)), (1.0, Color::hex(0xfb923c))]);
/// journal.draw_rect(Rect::new(0.0, 0.0, 640.0, 480.0), dusk.linear(vec2(0.0, 0.0), vec2(0.0, 480.0)));
/// let sun = vec2(320.0, 400.0);
/// journal.fill(Shape::circle(sun, 50.0), dusk.radial(sun, 50.0));
/// ```
#[derive(Clone, Debug)]
pub struct Gradient {
    ramp: Texture,
}

impl Gradient {
    /// A gradient through colours at offsets from 0 to 1, in any order. Two at one offset make a
    /// step. With none it is transparent, and a stop whose offset is not finite is left out.
    pub fn new(stops: impl IntoIterator<Item = (f32, Color)>) -> Self {
        let ramp = Texture::new([RAMP_PX, 1], PixelFormat::Rgba8Premultiplied, &ramp(stops));
        Self { ramp: ramp.expect("the ramp has a fixed, valid size") }
    }

    /// Paint with offset 0 at `start` and 1 at `end`, in local coordinates. If they are the same
    /// point, it has the last colour.
    pub fn linear(&self, start: Vec2, end: Vec2) -> Paint<'_> {
        let slope = (end - start) / start.distance_squared(end);
        let (slope, offset) =
            if start == end { (Vec2::ZERO, 1.0) } else { (slope, -slope.dot(start)) };
        let columns = Mat2::from_cols(Vec2::new(slope.x, 0.0), Vec2::new(slope.y, 0.0));
        let mapping = Affine2::from_mat2_translation(columns, Vec2::new(offset, 0.5));
        Paint::from(&self.ramp).with_mapping(mapping)
    }

    /// Paint with offset 0 at `center` and 1 at `radius` from it, in local coordinates. With a
    /// radius of zero, it has the last colour.
    pub fn radial(&self, center: Vec2, radius: f32) -> Paint<'_> {
        if radius == 0.0 {
            return self.linear(center, center);
        }
        let mapping = Affine2::from_scale(Vec2::splat(radius.recip()));
        Paint::from(&self.ramp).with_radial_mapping(mapping * Affine2::from_translation(-center))
    }
}

/// The premultiplied pixels of the ramp.
fn ramp(stops: impl IntoIterator<Item = (f32, Color)>) -> Vec<u8> {
    let premultiplied = |color: Color| color.to_vec4().with_w(1.0) * f32::from(color.a);
    let mut stops: Vec<(f32, Vec4)> = stops
        .into_iter()
        .filter(|(offset, _)| offset.is_finite())
        .map(|(offset, color)| (offset, premultiplied(color)))
        .collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    let color_at = |offset: f32| {
        let (before, after) = stops.split_at(stops.partition_point(|stop| stop.0 <= offset));
        match (before.last(), after.first()) {
            (Some(a), Some(b)) => a.1.lerp(b.1, (offset - a.0) / (b.0 - a.0)),
            (Some(only), None) | (None, Some(only)) => only.1,
            (None, None) => Vec4::ZERO,
        }
    };
    // The outer texels also colour all that lies beyond the ends, so they hold the ends exactly.
    let inner = (1..RAMP_PX - 1).map(|texel| (texel as f32 + 0.5) / RAMP_PX as f32);
    let offsets = [0.0].into_iter().chain(inner).chain([1.0]);
    offsets.flat_map(|offset| color_at(offset).round().to_array().map(|c| c as u8)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texels<const N: usize>(stops: [(f32, Color); N]) -> Vec<[u8; 4]> {
        ramp(stops).as_chunks().0.to_vec()
    }

    #[test]
    fn a_fade_to_transparent_keeps_its_hue() {
        let fade = texels([(1.0, Color::rgba(0, 255, 0, 0)), (0.0, Color::RED)]);
        assert_eq!([fade[0], fade[128], fade[255]], [[255, 0, 0, 255], [127, 0, 0, 127], [0; 4]]);
    }

    #[test]
    fn two_stops_at_one_offset_make_a_step() {
        let step = texels([(0.5, Color::RED), (0.5, Color::BLUE)]);
        assert_eq!([step[127], step[128]], [Color::RED, Color::BLUE].map(Color::to_array));
    }

    #[test]
    fn missing_and_non_finite_stops_are_no_error() {
        assert_eq!(texels([]), [[0; 4]; 256]);
        assert_eq!(texels([(f32::NAN, Color::RED), (7.0, Color::WHITE)]), [[255; 4]; 256]);
    }
}
