//! The drawing methods. They need no state of their own, so they are a trait on the journal.

use daybook_base::Color;
use daybook_journal::{Effects, Journal, Paint, Rect};
use glam::{Affine2, Mat4, Vec2, Vec4};

#[cfg(feature = "svg")]
use crate::Svg;
#[cfg(feature = "text")]
use crate::Text;
use crate::coverage::Ink;
use crate::{NineSlice, Pattern, Shape, Stroke};

mod sealed {
    pub trait Sealed {}

    impl Sealed for daybook_journal::Journal {}
}

/// Shapes and text for a [`Journal`].
///
/// Edges are anti-aliased through alpha, so they need a material that blends, as the default does.
pub trait Canvas: sealed::Sealed {
    /// Fills a shape with a colour, a [gradient](crate::Gradient), or a texture that spans it.
    fn fill<'a>(&mut self, shape: impl Into<Shape<'a>>, paint: impl Into<Paint<'a>>);

    /// Draws a line along a shape's edge. No pixel is drawn twice, so a translucent line is even
    /// where it crosses itself.
    fn stroke<'a>(
        &mut self,
        shape: impl Into<Shape<'a>>,
        stroke: impl Into<Stroke>,
        paint: impl Into<Paint<'a>>,
    );

    /// Fills a shape with a pattern.
    fn fill_pattern<'a>(&mut self, shape: impl Into<Shape<'a>>, pattern: &Pattern);

    /// Draws a line along a shape's edge with a pattern.
    fn stroke_pattern<'a>(
        &mut self,
        shape: impl Into<Shape<'a>>,
        stroke: impl Into<Stroke>,
        pattern: &Pattern,
    );

    /// Fills a shape, blurred with this standard deviation. For a rounded rectangle or an ellipse
    /// that is one quad, which comes close to the blur, and for a path it is a layer.
    fn draw_shadow<'a>(&mut self, shape: impl Into<Shape<'a>>, deviation: f32, color: Color);

    /// Draws a straight line with flat ends. A level or upright one lands on whole pixels, and has
    /// the same number of them across wherever it is.
    fn draw_rule<'a>(&mut self, start: Vec2, end: Vec2, width: f32, paint: impl Into<Paint<'a>>);

    /// Keeps later draws inside a shape, until [`Journal::pop_clip`]. Its edge is as smooth as a
    /// fill's, and it ends no batch.
    fn push_clip_shape<'a>(&mut self, shape: impl Into<Shape<'a>>);

    /// Stretches an image over `rect`, multiplied by `tint`.
    fn draw_nine_slice(&mut self, image: &NineSlice, rect: Rect, tint: Color);

    /// Draws text with its [anchor](crate::TextStyle::with_anchor), at first the top left corner,
    /// on the pixel corner nearest to `position`.
    #[cfg(feature = "text")]
    fn draw_text(&mut self, text: &Text, position: Vec2, color: Color);

    /// Draws an SVG as large as fits in the middle of `rect`.
    #[cfg(feature = "svg")]
    fn draw_svg(&mut self, svg: &Svg, rect: Rect);
}

impl Canvas for Journal {
    #[inline]
    fn fill<'a>(&mut self, shape: impl Into<Shape<'a>>, paint: impl Into<Paint<'a>>) {
        let shape = shape.into();
        if let Some(rect) =
            shape.as_rect().filter(|&rect| !rect.is_empty() && self.is_on_pixels(rect))
        {
            return self.draw_rect(rect, paint);
        }
        match shape.fill_sdf() {
            Some(sdf) => self.draw_sdf(sdf, paint),
            None => draw_path(self, shape, None, paint.into()),
        }
    }

    fn stroke<'a>(
        &mut self,
        shape: impl Into<Shape<'a>>,
        stroke: impl Into<Stroke>,
        paint: impl Into<Paint<'a>>,
    ) {
        let (shape, stroke) = (shape.into(), stroke.into());
        if stroke.width <= 0.0 {
            return;
        }
        match shape.stroke_sdf(stroke) {
            Some(sdf) => self.draw_sdf(sdf, paint),
            None => draw_path(self, shape, Some(stroke), paint.into()),
        }
    }

    fn fill_pattern<'a>(&mut self, shape: impl Into<Shape<'a>>, pattern: &Pattern) {
        push_soft_clip(self, shape.into());
        pattern.fill_clip(self);
        self.pop_clip();
    }

    fn stroke_pattern<'a>(
        &mut self,
        shape: impl Into<Shape<'a>>,
        stroke: impl Into<Stroke>,
        pattern: &Pattern,
    ) {
        let stroke = stroke.into();
        if stroke.width > 0.0 {
            self.push_clip_coverage(&Ink::new(shape.into().to_path(), Some(stroke)));
            pattern.fill_clip(self);
            self.pop_clip();
        }
    }

    fn draw_shadow<'a>(&mut self, shape: impl Into<Shape<'a>>, deviation: f32, color: Color) {
        /// The shader's ramp is nearest to a Gaussian edge when it reaches this many deviations.
        const RAMP_DEVIATIONS: f32 = 2.12;
        let shape = shape.into();
        match shape.fill_sdf() {
            Some(sdf) => self.draw_sdf(sdf.blurred(deviation.max(0.0) * RAMP_DEVIATIONS), color),
            None => {
                self.push_layer(&Effects::new().with_blur(deviation));
                self.fill(shape, color);
                self.pop_layer();
            }
        }
    }

    fn draw_rule<'a>(&mut self, start: Vec2, end: Vec2, width: f32, paint: impl Into<Paint<'a>>) {
        if start.x != end.x && start.y != end.y {
            return self.stroke(Shape::line(start, end), width, paint);
        }
        let across = if start.y == end.y { Vec2::Y } else { Vec2::X } * width / 2.0;
        let rect = Rect { min: start.min(end) - across, max: start.max(end) + across };
        if !rect.is_empty() {
            self.fill(self.snap_to_pixels(rect), paint);
        }
    }

    fn push_clip_shape<'a>(&mut self, shape: impl Into<Shape<'a>>) {
        let shape = shape.into();
        match shape.as_rect() {
            Some(rect) => self.push_clip(rect),
            None => push_soft_clip(self, shape),
        }
    }

    fn draw_nine_slice(&mut self, image: &NineSlice, rect: Rect, tint: Color) {
        self.draw_rects(image.pieces(rect), Paint::from(&image.texture).with_color(tint));
    }

    #[cfg(feature = "text")]
    fn draw_text(&mut self, text: &Text, position: Vec2, color: Color) {
        crate::text::draw(self, text, position, color);
    }

    #[cfg(feature = "svg")]
    fn draw_svg(&mut self, svg: &Svg, rect: Rect) {
        svg.draw(self, rect);
    }
}

fn draw_path(journal: &mut Journal, shape: Shape<'_>, stroke: Option<Stroke>, paint: Paint<'_>) {
    journal.draw_coverage(&Ink::new(shape.to_path(), stroke), paint);
}

/// Clips with the edge that a fill has, even if the shape is an upright rectangle.
pub(crate) fn push_soft_clip(journal: &mut Journal, shape: Shape<'_>) {
    match shape.fill_sdf() {
        Some(sdf) => journal.push_clip_sdf(sdf),
        None => journal.push_clip_coverage(&Ink::new(shape.to_path(), None)),
    }
}

/// The same map of the plane, for the journal.
pub(crate) fn lifted(matrix: Affine2) -> Mat4 {
    let [x, y, origin] = matrix.to_cols_array_2d().map(|[x, y]| Vec4::new(x, y, 0.0, 0.0));
    Mat4::from_cols(x, y, Vec4::Z, origin + Vec4::W)
}
