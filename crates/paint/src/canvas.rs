//! The drawing methods. They need no state of their own, so they are a trait on the journal.

use daybook_base::Color;
use daybook_journal::{Journal, Paint, Rect};
#[cfg(feature = "text")]
use glam::Vec2;

#[cfg(feature = "text")]
use crate::Text;
use crate::coverage::Ink;
use crate::{NineSlice, Shape, Stroke};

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

    /// Keeps later draws inside a shape, until [`Journal::pop_clip`]. Its edge is as smooth as a fill's,
    /// and it ends no batch.
    fn push_clip_shape<'a>(&mut self, shape: impl Into<Shape<'a>>);

    /// Stretches an image over `rect`, multiplied by `tint`.
    fn draw_nine_slice(&mut self, image: &NineSlice, rect: Rect, tint: Color);

    /// Draws text with its [anchor](crate::TextStyle::with_anchor), at first the top left corner,
    /// on the pixel corner nearest to `position`.
    #[cfg(feature = "text")]
    fn draw_text(&mut self, text: &Text, position: Vec2, color: Color);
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

    fn push_clip_shape<'a>(&mut self, shape: impl Into<Shape<'a>>) {
        let shape = shape.into();
        if let Some(rect) = shape.as_rect() {
            return self.push_clip(rect);
        }
        match shape.fill_sdf() {
            Some(sdf) => self.push_clip_sdf(sdf),
            None => self.push_clip_coverage(&Ink { path: shape.to_path(), stroke: None }),
        }
    }

    fn draw_nine_slice(&mut self, image: &NineSlice, rect: Rect, tint: Color) {
        self.draw_rects(image.pieces(rect), Paint::from(&image.texture).with_color(tint));
    }

    #[cfg(feature = "text")]
    fn draw_text(&mut self, text: &Text, position: Vec2, color: Color) {
        crate::text::draw(self, text, position, color);
    }
}

fn draw_path(journal: &mut Journal, shape: Shape<'_>, stroke: Option<Stroke>, paint: Paint<'_>) {
    journal.draw_coverage(&Ink { path: shape.to_path(), stroke }, paint);
}
