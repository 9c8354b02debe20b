//! The drawing methods. They need no state of their own, so they are a trait on the journal.

use daybook_base::Color;
use daybook_journal::{Journal, Paint, Rect};
#[cfg(feature = "text")]
use glam::Vec2;

#[cfg(feature = "text")]
use crate::Text;
use crate::tessellate::{Job, Style};
use crate::{NineSlice, Path, Shape, Stroke, scale};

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

    /// Keeps later draws inside a shape, until [`Journal::pop_clip`]. Like every clip it keeps the
    /// pixels whose centres are inside, so its edge is smooth only with multisampling.
    fn push_clip_shape<'a>(&mut self, shape: impl Into<Shape<'a>>);

    /// Stretches an image over `rect`, multiplied by `tint`.
    fn draw_nine_slice(&mut self, image: &NineSlice, rect: Rect, tint: Color);

    /// Draws text with its [anchor](crate::TextStyle::with_anchor), at first the top left corner,
    /// on the pixel corner nearest to `position`.
    #[cfg(feature = "text")]
    fn draw_text(&mut self, text: &Text, position: Vec2, color: Color);
}

impl Canvas for Journal {
    fn fill<'a>(&mut self, shape: impl Into<Shape<'a>>, paint: impl Into<Paint<'a>>) {
        let shape = shape.into();
        match shape.fill_sdf() {
            Some(sdf) => self.draw_sdf(sdf, paint),
            None => draw_path(self, &shape.to_path(), Style::Fill, paint.into()),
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
            None => draw_path(self, &shape.to_path(), Style::Stroke(stroke), paint.into()),
        }
    }

    fn push_clip_shape<'a>(&mut self, shape: impl Into<Shape<'a>>) {
        let shape = shape.into();
        if let Some(rect) = shape.as_rect() {
            return self.push_clip(rect);
        }
        let job = Job { style: Style::Clip, scale: scale::per_axis(self) };
        let triangles = shape.to_path().tessellated(job);
        let positions: Vec<_> = triangles.vertices.iter().map(|v| v.position.truncate()).collect();
        self.push_clip_triangles(&positions, &triangles.indices);
    }

    fn draw_nine_slice(&mut self, image: &NineSlice, rect: Rect, tint: Color) {
        self.draw_rects(image.pieces(rect), Paint::from(&image.texture).with_color(tint));
    }

    #[cfg(feature = "text")]
    fn draw_text(&mut self, text: &Text, position: Vec2, color: Color) {
        crate::text::draw(self, text, position, color);
    }
}

fn draw_path(journal: &mut Journal, path: &Path, style: Style, paint: Paint<'_>) {
    let job = Job { style, scale: scale::per_axis(journal) };
    let Some(bounds) = job.bounds(path) else { return };
    // What is not finite goes on to the journal, which counts it as skipped.
    if !bounds.size().is_finite() || journal.is_visible(bounds) {
        let triangles = path.tessellated(job);
        journal.draw_indexed(&triangles.vertices, &triangles.indices, paint);
    }
}
