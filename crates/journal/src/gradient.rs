//! A gradient is a texture with one texel for each stop, so it lives in the atlas and batches with
//! everything else. The shader finds the two stops around a pixel, and the sampler mixes them. That
//! keeps a hard stop sharp at any size.

use std::f32::consts::TAU;
use std::sync::Arc;

use daybook_base::{Color, Id};
use glam::{Affine2, Vec2, Vec4};

use crate::record::{CONIC, LINEAR, RADIAL, TWO_CIRCLES, Texel};
use crate::{Paint, PixelFormat, Texture};

/// The widest texture that every device has. A gradient of more stops is thinned out evenly.
const MAX_STOPS: usize = 2048;

/// A run of colours, which [`Gradient::linear`] and its like lay over any draw.
///
/// Make it once and keep it: laying it out is free. Colours are mixed premultiplied, as in CSS, so
/// a fade to transparent does not darken.
///
/// ```
/// # use daybook_journal::{Gradient, Journal, Rect, Spread, glam::vec2};
/// # use daybook_base::Color;
/// # let mut journal = Journal::new([640, 480]);
/// let sky = Rect::new(0.0, 0.0, 640.0, 480.0);
/// let dusk = Gradient::new([(0.0, Color::hex(0x1e1b4b)), (1.0, Color::hex(0xfb923c))]);
/// journal.draw_rect(sky, dusk.linear(vec2(0.0, 0.0), vec2(0.0, 480.0)));
/// journal.draw_rect(sky, dusk.with_spread(Spread::Reflect).radial(sky.center(), 50.0));
/// ```
#[derive(Clone, Debug)]
pub struct Gradient {
    pub(crate) stops: Arc<Stops>,
    spread: Spread,
}

#[derive(Debug)]
pub(crate) struct Stops {
    pub(crate) id: Id,
    colors: Texture,
    /// The offsets at the start and the end of each stretch between two stops. They run from 0 to
    /// 1.
    pub(crate) stretches: Vec<Texel>,
    are_evenly_spaced: bool,
}

/// What a [`Gradient`] does beyond its ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Spread {
    /// The end colours go on.
    #[default]
    Pad,
    /// It starts again.
    Repeat,
    /// It runs back and forth.
    Reflect,
}

/// How the shader gets from a point to an offset along a gradient.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RampShape {
    /// One of the shapes of gradient in the record format.
    kind: u32,
    /// The radius at offset 0, and how much it grows up to offset 1.
    radii: [f32; 2],
}

impl Gradient {
    /// A gradient through colours at offsets from 0 to 1, in any order. Two at one offset make a
    /// step. With none it is transparent, and a stop whose offset is not finite is left out.
    pub fn new(stops: impl IntoIterator<Item = (f32, Color)>) -> Self {
        let stops = from_zero_to_one(stops);
        let bytes = stops.iter().flat_map(|(_, color)| color.round().to_array().map(|it| it as u8));
        let size_px = [stops.len() as u32, 1];
        let colors = Texture::new(size_px, PixelFormat::Rgba8Premultiplied, &Vec::from_iter(bytes));
        let spacing = 1.0 / (stops.len() - 1) as f32;
        let stretches = || stops.array_windows().map(|[start, end]| [start.0, end.0]);
        let stops = Stops {
            id: Id::next(),
            colors: colors.expect("there are at least two stops, and not too many"),
            stretches: stretches().map(|ends| bytemuck::cast([ends; 2])).collect(),
            are_evenly_spaced: stretches().all(|[start, end]| (end - start - spacing).abs() < 1e-6),
        };
        Self { stops: stops.into(), spread: Spread::Pad }
    }

    /// The same colours, going on in another way beyond their ends.
    #[must_use]
    pub fn with_spread(&self, spread: Spread) -> Self {
        Self { stops: Arc::clone(&self.stops), spread }
    }

    /// Paint with offset 0 at `start` and 1 at `end`, in local coordinates. If they are the same
    /// point, it has the last colour.
    pub fn linear(&self, start: Vec2, end: Vec2) -> Paint<'_> {
        let slope = (end - start) / start.distance_squared(end);
        if start == end {
            return self.plain(Vec2::ZERO, 1.0);
        }
        if self.stops.are_evenly_spaced && self.spread == Spread::Pad {
            return self.plain(slope, -slope.dot(start));
        }
        self.shaped(LINEAR, [0.0, 1.0], along(start, end - start))
    }

    /// Paint with offset 0 at `center` and 1 at `radius` from it, in local coordinates. With a
    /// radius of zero, it has the last colour.
    pub fn radial(&self, center: Vec2, radius: f32) -> Paint<'_> {
        self.two_circles(center, 0.0, center, radius.abs())
    }

    /// Paint whose offsets lie on circles that move and grow from a first, at 0, to a second, at 1.
    /// What none of them passes over is transparent. If they are the same, it has the last colour.
    pub fn two_circles(
        &self,
        start: Vec2,
        start_radius: f32,
        end: Vec2,
        end_radius: f32,
    ) -> Paint<'_> {
        let (distance, growth) = (start.distance(end), end_radius - start_radius);
        if distance > growth.abs() * 1e-4 {
            let radii = [start_radius / distance, growth / distance];
            return self.shaped(TWO_CIRCLES, radii, along(start, end - start));
        }
        if growth == 0.0 {
            return self.plain(Vec2::ZERO, 1.0);
        }
        self.shaped(RADIAL, [start_radius, growth], Affine2::from_translation(-start))
    }

    /// Paint that runs once around `center`, from this angle and from the x axis towards the y
    /// axis.
    pub fn conic(&self, center: Vec2, start_radians: f32) -> Paint<'_> {
        self.shaped(CONIC, [0.0, TAU], along(center, Vec2::from_angle(start_radians)))
    }

    /// What the sampler can do by itself: the offset is `slope` times the position, and `offset`.
    fn plain(&self, slope: Vec2, offset: f32) -> Paint<'_> {
        let count = self.stops.colors.size_px().x as f32;
        let [x, y] = (slope * (count - 1.0) / count).to_array().map(|it| Vec2::new(it, 0.0));
        let origin = Vec2::new((offset * (count - 1.0) + 0.5) / count, 0.5);
        Paint::from(&self.stops.colors).with_mapping(Affine2::from_cols(x, y, origin))
    }

    fn shaped(&self, kind: u32, radii: [f32; 2], mapping: Affine2) -> Paint<'_> {
        Paint::from(&self.stops.colors).with_ramp(mapping, self, RampShape { kind, radii })
    }

    /// The texel that `ramp.wgsl` reads, given the link to the stretches.
    pub(crate) fn head(&self, shape: RampShape, stretches: u32) -> Texel {
        let count = self.stops.stretches.len() as u32;
        let [radius, growth] = shape.radii.map(f32::to_bits);
        [stretches, count | shape.kind << 16 | (self.spread as u32) << 24, radius, growth]
    }
}

/// To the space in which `origin` is at zero, and `axis` is the unit along x.
fn along(origin: Vec2, axis: Vec2) -> Affine2 {
    Affine2::from_cols(axis, axis.perp(), origin).inverse()
}

/// Premultiplied stops in order, of which the first is at 0 and the last at 1.
fn from_zero_to_one(stops: impl IntoIterator<Item = (f32, Color)>) -> Vec<(f32, Vec4)> {
    let premultiplied = |color: Color| color.to_vec4().with_w(1.0) * f32::from(color.a);
    let finite = stops.into_iter().filter(|(offset, _)| offset.is_finite());
    let mut stops =
        Vec::from_iter(finite.map(|(offset, color)| (offset + 0.0, premultiplied(color))));
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    let stop_at = |offset: f32| {
        let (before, after) = stops.split_at(stops.partition_point(|stop| stop.0 <= offset));
        let color = match (before.last(), after.first()) {
            (Some(a), Some(b)) => a.1.lerp(b.1, (offset - a.0) / (b.0 - a.0)),
            (only, other) => only.or(other).map_or(Vec4::ZERO, |stop| stop.1),
        };
        (offset, color)
    };
    let end = |offset: f32| stops.iter().all(|stop| stop.0 != offset).then(|| stop_at(offset));
    let within = stops.iter().copied().filter(|stop| (0.0..=1.0).contains(&stop.0));
    let all = Vec::from_iter(end(0.0).into_iter().chain(within).chain(end(1.0)));
    if all.len() <= MAX_STOPS {
        return all;
    }
    (0..MAX_STOPS).map(|index| stop_at(index as f32 / (MAX_STOPS - 1) as f32)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stops(stops: impl IntoIterator<Item = (f32, Color)>) -> Vec<(f32, [f32; 4])> {
        from_zero_to_one(stops).into_iter().map(|(offset, color)| (offset, color.into())).collect()
    }

    #[test]
    fn a_fade_to_transparent_keeps_its_hue_where_it_is_cut_short() {
        let fade = stops([(2.0, Color::rgba(0, 255, 0, 0)), (0.0, Color::RED)]);
        assert_eq!(fade, [(0.0, [255.0, 0.0, 0.0, 255.0]), (1.0, [127.5, 0.0, 0.0, 127.5])]);
    }

    #[test]
    fn missing_and_non_finite_stops_are_no_error() {
        assert_eq!(stops([]), [(0.0, [0.0; 4]), (1.0, [0.0; 4])]);
        let white = [(0.0, [255.0; 4]), (1.0, [255.0; 4])];
        assert_eq!(stops([(f32::NAN, Color::RED), (7.0, Color::WHITE)]), white);
    }

    #[test]
    fn any_number_of_stops_fits_a_texture() {
        let many = (0..50_000_u16).map(|index| (f32::from(index) / 50_000.0, Color::RED));
        assert_eq!(stops(many).len(), MAX_STOPS);
    }
}
