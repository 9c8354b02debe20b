//! The arithmetic of a COLR glyph's brushes and layers, for one pixel. Colours are premultiplied.

use cosmic_text::skrifa::color::{Brush, ColorStop, CompositeMode, Extend};
use glam::{Vec2, Vec3, Vec4};

/// The brush's colour at a point of its own space. `palette` has straight alpha.
pub(super) fn brush_color(brush: &Brush<'_>, palette: &[Vec4], point: Vec2) -> Vec4 {
    // The one index past any palette asks for the colour of the text.
    let color = |index: u16, alpha: f32| {
        let straight = palette.get(usize::from(index)).copied().unwrap_or(Vec4::ONE);
        straight.with_w(1.0) * straight.w * alpha
    };
    let (offset, stops, extend) = match *brush {
        Brush::Solid { palette_index, alpha } => return color(palette_index, alpha),
        Brush::LinearGradient { p0, p1, color_stops, extend } => {
            let (start, along) = (Vec2::new(p0.x, p0.y), Vec2::new(p1.x - p0.x, p1.y - p0.y));
            ((point - start).dot(along) / along.length_squared(), color_stops, extend)
        }
        Brush::RadialGradient { c0, r0, c1, r1, color_stops, extend } => {
            let (start, along) = (Vec2::new(c0.x, c0.y), Vec2::new(c1.x - c0.x, c1.y - c0.y));
            (between_circles(point - start, along, r0, r1 - r0), color_stops, extend)
        }
        Brush::SweepGradient { c0, start_angle, end_angle, color_stops, extend } => {
            // skrifa's angles are clockwise, and y is up.
            let degrees = (c0.y - point.y).atan2(point.x - c0.x).to_degrees().rem_euclid(360.0);
            ((degrees - start_angle) / (end_angle - start_angle), color_stops, extend)
        }
    };
    let offset = match extend {
        Extend::Repeat => offset.rem_euclid(1.0),
        Extend::Reflect => 1.0 - (offset.rem_euclid(2.0) - 1.0).abs(),
        _ => offset,
    };
    let of = |stop: &ColorStop| color(stop.palette_index, stop.alpha);
    let (before, after) = stops.split_at(stops.partition_point(|stop| stop.offset <= offset));
    match (before.last(), after.first()) {
        _ if offset.is_nan() => Vec4::ZERO,
        (Some(a), Some(b)) => of(a).lerp(of(b), (offset - a.offset) / (b.offset - a.offset)),
        (a, b) => a.or(b).map_or(Vec4::ZERO, of),
    }
}

/// The greatest `t` for which the point is on the circle of radius `radius + t * growth` around
/// `t * along`, or NaN if it is on none.
fn between_circles(point: Vec2, along: Vec2, radius: f32, growth: f32) -> f32 {
    let a = along.length_squared() - growth * growth;
    let (b, c) = (point.dot(along) + radius * growth, point.length_squared() - radius * radius);
    let sum = b + (b * b - a * c).sqrt().copysign(b);
    let roots =
        [sum / a, c / sum].into_iter().filter(|t| t.is_finite() && radius + t * growth >= 0.0);
    roots.fold(f32::NAN, f32::max)
}

/// Follows the W3C's *Compositing and Blending*.
pub(super) fn composite(mode: CompositeMode, above: Vec4, below: Vec4) -> Vec4 {
    let (bare_above, bare_below) = (1.0 - above.w, 1.0 - below.w);
    match mode {
        CompositeMode::Clear => Vec4::ZERO,
        CompositeMode::Src => above,
        CompositeMode::Dest => below,
        CompositeMode::SrcOver => above + below * bare_above,
        CompositeMode::DestOver => above * bare_below + below,
        CompositeMode::SrcIn => above * below.w,
        CompositeMode::DestIn => below * above.w,
        CompositeMode::SrcOut => above * bare_below,
        CompositeMode::DestOut => below * bare_above,
        CompositeMode::SrcAtop => above * below.w + below * bare_above,
        CompositeMode::DestAtop => above * bare_below + below * above.w,
        CompositeMode::Xor => above * bare_below + below * bare_above,
        CompositeMode::Plus => (above + below).min(Vec4::ONE),
        _ => {
            let [source, backdrop] =
                [above, below].map(|color| color.truncate() / color.w.max(1e-6));
            above * bare_below
                + below * bare_above
                + blend(mode, source, backdrop).extend(1.0) * above.w * below.w
        }
    }
}

fn blend(mode: CompositeMode, source: Vec3, backdrop: Vec3) -> Vec3 {
    let each = |rule: fn(f32, f32) -> f32| {
        Vec3::from_array([0, 1, 2].map(|at| rule(source[at], backdrop[at])))
    };
    let saturated = |color: Vec3, like: Vec3| {
        let spread = |color: Vec3| color.max_element() - color.min_element();
        (color - color.min_element()) * spread(like) / spread(color).max(1e-6)
    };
    match mode {
        CompositeMode::Multiply => source * backdrop,
        CompositeMode::Screen => source + backdrop - source * backdrop,
        CompositeMode::Darken => source.min(backdrop),
        CompositeMode::Lighten => source.max(backdrop),
        CompositeMode::Difference => (source - backdrop).abs(),
        CompositeMode::Exclusion => source + backdrop - 2.0 * source * backdrop,
        CompositeMode::Overlay => blend(CompositeMode::HardLight, backdrop, source),
        CompositeMode::HardLight => {
            each(|s, b| if s <= 0.5 { 2.0 * s * b } else { 1.0 - 2.0 * (1.0 - s) * (1.0 - b) })
        }
        CompositeMode::ColorDodge => each(|s, b| (b / (1.0 - s).max(1e-6)).min(1.0)),
        CompositeMode::ColorBurn => each(|s, b| 1.0 - ((1.0 - b) / s.max(1e-6)).min(1.0)),
        CompositeMode::SoftLight => each(|s, b| {
            let lifted = if b <= 0.25 { ((16.0 * b - 12.0) * b + 4.0) * b } else { b.sqrt() };
            b + (2.0 * s - 1.0) * if s <= 0.5 { b * (1.0 - b) } else { lifted - b }
        }),
        CompositeMode::HslHue => lit_like(saturated(source, backdrop), backdrop),
        CompositeMode::HslSaturation => lit_like(saturated(backdrop, source), backdrop),
        CompositeMode::HslColor => lit_like(source, backdrop),
        CompositeMode::HslLuminosity => lit_like(backdrop, source),
        _ => source,
    }
}

/// The colour with the luminosity of another, made greyer where it would leave the range.
fn lit_like(color: Vec3, like: Vec3) -> Vec3 {
    let [own, wanted] = [color, like].map(|color| color.dot(Vec3::new(0.3, 0.59, 0.11)));
    let tint = color - own;
    let room = (wanted / (-tint.min_element()).max(1e-6))
        .min((1.0 - wanted) / tint.max_element().max(1e-6));
    wanted + tint * room.min(1.0)
}

#[cfg(test)]
mod tests {
    use cosmic_text::skrifa::raw::types::Point;

    use super::*;

    #[test]
    fn gradients_run_from_their_first_stop_to_their_last() {
        let palette = [Vec4::W, Vec4::ONE];
        let color_stops = &[0, 1].map(|index| ColorStop {
            offset: index.into(),
            palette_index: index,
            alpha: 1.0,
        });
        let (c0, c1, extend) = (Point::new(0.0, 0.0), Point::new(8.0, 0.0), Extend::Reflect);
        for (brush, point, level) in [
            (Brush::LinearGradient { p0: c0, p1: c1, color_stops, extend }, [10.0, 5.0], 0.75),
            (
                Brush::RadialGradient { c0, r0: 1.0, c1: c0, r1: 9.0, color_stops, extend },
                [3.0, 4.0],
                0.5,
            ),
            (
                Brush::RadialGradient { c0, r0: 0.0, c1, r1: 8.0, color_stops, extend },
                [4.0, 0.0],
                0.25,
            ),
            (
                Brush::SweepGradient {
                    c0,
                    start_angle: 0.0,
                    end_angle: 360.0,
                    color_stops,
                    extend,
                },
                [0.0, -1.0],
                0.25,
            ),
        ] {
            let color = brush_color(&brush, &palette, point.into());
            assert!(color.abs_diff_eq(Vec3::splat(level).extend(1.0), 1e-5), "{brush:?}: {color}");
        }
    }

    #[test]
    fn layers_of_grey_blend_to_their_known_levels() {
        use CompositeMode::*;
        let [above, below] = [191.0, 64.0].map(|level| Vec3::splat(level / 255.0).extend(1.0));
        let levels =
            [Multiply, Screen, Overlay, Exclusion, HardLight, HslLuminosity, HslHue, DestIn, Xor]
                .map(|mode| (composite(mode, above, below).x * 255.0).round() as u8);
        assert_eq!(levels, [48, 207, 96, 159, 159, 191, 64, 64, 0]);
    }
}
