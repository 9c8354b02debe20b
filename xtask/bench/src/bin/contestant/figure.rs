//! Draws a figure with the calls that the manual teaches.

use bench::glam::Vec2;
use bench::{FONT_PX, Figure, Form, Mark, Outline, Step};
use daybook_journal::{Effects, Journal};
use daybook_paint::{Canvas, FillRule, Fonts, Path, Shape, TextStyle};

use crate::draw::{color, rect};

/// What is kept from frame to frame.
pub(crate) struct Kept {
    paths: Vec<Path>,
    style: TextStyle,
}

impl Kept {
    pub(crate) fn new(figure: &Figure) -> Self {
        Self { paths: figure.outlines.iter().map(path).collect(), style: text_style() }
    }

    pub(crate) fn draw(&self, journal: &mut Journal, figure: &Figure, frame: u32) {
        let (scale, offset) = figure.view(frame);
        journal.push_matrix();
        journal.translate(offset);
        journal.scale(Vec2::splat(scale));
        for mark in &figure.marks {
            match mark {
                Mark::Fill(form, rgba) => {
                    self.with_shape(form, |shape| journal.fill(shape, color(*rgba)));
                }
                Mark::Stroke(form, width, rgba) => {
                    self.with_shape(form, |shape| journal.stroke(shape, *width, color(*rgba)));
                }
                Mark::Clip(area, radius) => {
                    journal.push_clip_shape(Shape::rounded_rect(rect(*area), *radius));
                }
                Mark::PopClip => journal.pop_clip(),
                Mark::Layer(lift) => {
                    let faded = Effects::new().with_opacity(lift.opacity);
                    journal.push_layer(&faded.with_shadow(
                        lift.offset,
                        lift.deviation,
                        color(lift.shadow),
                    ));
                }
                Mark::PopLayer => journal.pop_layer(),
                Mark::Label(string, start, rgba) => {
                    let text = self.style.layout(string);
                    journal.draw_text(&text, *start - Vec2::Y * text.baseline(), color(*rgba));
                }
            }
        }
        journal.pop_matrix();
    }

    #[inline]
    fn with_shape(&self, form: &Form, draw: impl FnOnce(Shape<'_>)) {
        match form {
            Form::Rect(area, radius) => draw(Shape::rounded_rect(rect(*area), *radius)),
            Form::Circle(center, radius) => draw(Shape::circle(*center, *radius)),
            Form::Kept(index) => draw((&self.paths[*index]).into()),
            Form::Polyline(points) => draw((&Path::from_iter(points.iter().copied())).into()),
        }
    }
}

pub(crate) fn text_style() -> TextStyle {
    TextStyle::new(&Fonts::new(), FONT_PX)
}

fn path(outline: &Outline) -> Path {
    let path = outline.steps.iter().fold(Path::new(), |path, step| match *step {
        Step::Move(point) => path.move_to(point),
        Step::Line(end) => path.line_to(end),
        Step::Cubic([a, b, end]) => path.cubic_to(a, b, end),
        Step::Close => path.close(),
    });
    path.with_fill_rule(if outline.is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero })
}
