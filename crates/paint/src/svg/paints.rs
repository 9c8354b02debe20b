//! Fills and strokes one of usvg's paths.

use std::borrow::Cow;

use daybook_base::Color;
use daybook_journal::{Journal, Paint, Rect};
use glam::{Vec2, Vec4};
use usvg::{BaseGradient, ColorInterpolation, LineCap, LineJoin, PaintOrder, SpreadMethod};

use super::drawing::{Drawing, fill_rule_of, matrix_of, rect_of};
use super::error::Result;
use super::path_data::path_of;
use super::{SvgError, SvgErrorKind};
use crate::coverage::Ink;
use crate::{Cap, FillRule, Gradient, Join, Pattern, Spread, Stroke};

/// The stops that stand in for a stretch which SVG mixes in another way than the sampler does.
const STOPS_PER_STRETCH: u8 = 24;

impl<'a> Drawing<'a> {
    pub(super) fn path(
        &mut self,
        journal: &mut Journal,
        shape: &'a usvg::Path,
        opacity: f32,
    ) -> Result {
        let path = path_of(shape.data())
            .with_fill_rule(shape.fill().map_or(FillRule::NonZero, fill_rule_of));
        let is_crisp = !shape.rendering_mode().use_shape_antialiasing();
        let ink = |stroke, dashes| Ink { path: Cow::Borrowed(&path), stroke, dashes, is_crisp };
        let fill = shape.fill().map(|fill| (ink(None, None), fill.paint(), fill.opacity()));
        let stroke = shape.stroke().map(|stroke| {
            let dashes = stroke.dasharray().map(Into::into);
            (ink(Some(stroke_of(stroke)), dashes), stroke.paint(), stroke.opacity())
        });
        let in_order = match shape.paint_order() {
            PaintOrder::FillAndStroke => [fill, stroke],
            PaintOrder::StrokeAndFill => [stroke, fill],
        };
        for (ink, paint, own_opacity) in in_order.into_iter().flatten() {
            self.paint(journal, &ink, paint, own_opacity.get() * opacity)?;
        }
        Ok(())
    }

    fn paint(
        &mut self,
        journal: &mut Journal,
        ink: &Ink<'_>,
        paint: &'a usvg::Paint,
        opacity: f32,
    ) -> Result {
        let mut draw = |paint: Paint<'_>, base: &BaseGradient| {
            let placed = paint.with_transform(matrix_of(base.transform()));
            journal.draw_coverage(ink, placed.with_color(Color::WHITE.with_alpha(opacity)));
        };
        match paint {
            usvg::Paint::Color(color) => {
                journal.draw_coverage(ink, color_of(*color).with_alpha(opacity));
            }
            usvg::Paint::LinearGradient(line) => {
                let [start, end] =
                    [Vec2::new(line.x1(), line.y1()), Vec2::new(line.x2(), line.y2())];
                draw(self.gradient(line).linear(start, end), line);
            }
            usvg::Paint::RadialGradient(disc) => {
                let [focus, center] =
                    [Vec2::new(disc.fx(), disc.fy()), Vec2::new(disc.cx(), disc.cy())];
                draw(
                    self.gradient(disc).two_circles(focus, disc.fr().get(), center, disc.r().get()),
                    disc,
                );
            }
            usvg::Paint::Pattern(pattern) => {
                let pattern = self.pattern(pattern)?.with_opacity(opacity);
                journal.push_clip_coverage(ink);
                pattern.fill_clip(journal);
                journal.pop_clip();
            }
        }
        Ok(())
    }

    fn gradient(&mut self, base: &BaseGradient) -> &Gradient {
        self.gradients.entry(base).or_insert_with(|| {
            Gradient::new(stops_of(base)).with_spread(match base.spread_method() {
                SpreadMethod::Pad => Spread::Pad,
                SpreadMethod::Reflect => Spread::Reflect,
                SpreadMethod::Repeat => Spread::Repeat,
            })
        })
    }

    fn pattern(&mut self, source: &'a usvg::Pattern) -> Result<Pattern> {
        let (rect, outer) = (rect_of(source.rect()), self.canvas_from_local);
        let local_from_tile = matrix_of(source.transform().pre_translate(rect.min.x, rect.min.y));
        let tile = Rect::from_min_size(Vec2::ZERO, rect.size());
        self.canvas_from_local *= local_from_tile;
        let mut outcome = self.count_area(Some(tile), 1);
        let pattern = Pattern::new(tile, |journal| {
            outcome = outcome.clone().and_then(|()| self.children(journal, source.root(), 1.0));
        });
        self.canvas_from_local = outer;
        let pattern =
            outcome.and(pattern.map_err(|error| SvgError::new(SvgErrorKind::TooLarge, error)));
        Ok(pattern?.with_transform(local_from_tile))
    }
}

/// SVG mixes colours that are not premultiplied, and may do so in linear light.
fn stops_of(gradient: &BaseGradient) -> Vec<(f32, Color)> {
    let is_linear = gradient.color_interpolation() == ColorInterpolation::LinearRGB;
    let mix = |a: Color, b: Color, share: f32| match is_linear {
        true => Color::from_linear(a.to_linear().lerp(b.to_linear(), share)),
        false => Color::from_vec4(Vec4::lerp(a.to_vec4(), b.to_vec4(), share)),
    };
    let mut stops: Vec<(f32, Color)> = Vec::new();
    for stop in gradient.stops() {
        let (offset, color) =
            (stop.offset().get(), color_of(stop.color()).with_alpha(stop.opacity().get()));
        if let Some(&(start, before)) = stops.last()
            && (is_linear || before.a != color.a)
            && before.with_alpha(1.0) != color.with_alpha(1.0)
            && start < offset
        {
            let shares =
                (1..STOPS_PER_STRETCH).map(|step| f32::from(step) / f32::from(STOPS_PER_STRETCH));
            stops.extend(
                shares.map(|share| (start + (offset - start) * share, mix(before, color, share))),
            );
        }
        stops.push((offset, color));
    }
    stops
}

fn stroke_of(stroke: &usvg::Stroke) -> Stroke {
    let cap = match stroke.linecap() {
        LineCap::Butt => Cap::Butt,
        LineCap::Round => Cap::Round,
        LineCap::Square => Cap::Square,
    };
    let join = match stroke.linejoin() {
        LineJoin::Miter => Join::Miter,
        LineJoin::MiterClip => Join::MiterClip,
        LineJoin::Round => Join::Round,
        LineJoin::Bevel => Join::Bevel,
    };
    let pen = Stroke::new(stroke.width().get()).with_cap(cap).with_join(join);
    pen.with_miter_limit(stroke.miterlimit().get()).with_dash_offset(stroke.dashoffset())
}

fn color_of(usvg::Color { red, green, blue }: usvg::Color) -> Color {
    Color::rgb(red, green, blue)
}
