//! The paths of an SVG file as a figure that fills the target. All contestants get the same paths,
//! so clips, masks and text are left out, and a gradient or a pattern is grey.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use bench::glam::{Affine2, Vec2};
use bench::{Figure, Mark, Outline, Scene, Step};
use usvg::tiny_skia_path::{PathSegment, Point};
use usvg::{FillRule, Group, Node, Opacity, Paint, Tree};

pub(crate) fn read(path: &Path) -> Result<Figure> {
    let figure = std::fs::read(path).map_err(anyhow::Error::from).and_then(|bytes| parse(&bytes));
    figure.with_context(|| format!("cannot read {}", path.display()))
}

fn parse(bytes: &[u8]) -> Result<Figure> {
    let tree = Tree::from_data(bytes, &Default::default(), &Default::default())?;
    let (size, room) =
        (Vec2::new(tree.size().width(), tree.size().height()), Scene::SIZE_PX.as_vec2());
    let scale = (room / size).min_element();
    let fit =
        Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, (room - size * scale) / 2.0);
    let mut figure = Figure::default();
    add_group(&mut figure, tree.root(), fit);
    ensure!(!figure.marks.is_empty(), "it has no paths");
    Ok(figure)
}

fn add_group(figure: &mut Figure, group: &Group, fit: Affine2) {
    for node in group.children() {
        match node {
            Node::Group(group) => add_group(figure, group, fit),
            Node::Path(path) if path.is_visible() => add_path(figure, path, fit),
            _ => {}
        }
    }
}

fn add_path(figure: &mut Figure, path: &usvg::Path, fit: Affine2) {
    let usvg::Transform { sx, ky, kx, sy, tx, ty } = path.abs_transform();
    let matrix = fit * Affine2::from_cols_array(&[sx, ky, kx, sy, tx, ty]);
    let at = |point: Point| matrix.transform_point2(Vec2::new(point.x, point.y));
    let mut last = Vec2::ZERO;
    let step = |segment| {
        let step = match segment {
            PathSegment::MoveTo(point) => Step::Move(at(point)),
            PathSegment::LineTo(end) => Step::Line(at(end)),
            PathSegment::QuadTo(control, end) => {
                let [a, b] = [last, at(end)].map(|point| point.lerp(at(control), 2.0 / 3.0));
                Step::Cubic([a, b, at(end)])
            }
            PathSegment::CubicTo(a, b, end) => Step::Cubic([a, b, end].map(at)),
            PathSegment::Close => Step::Close,
        };
        if let Step::Move(end) | Step::Line(end) | Step::Cubic([.., end]) = step {
            last = end;
        }
        step
    };
    let is_even_odd = path.fill().is_some_and(|fill| fill.rule() == FillRule::EvenOdd);
    let form =
        figure.keep(Outline { steps: path.data().segments().map(step).collect(), is_even_odd });
    if let Some(fill) = path.fill() {
        figure.marks.push(Mark::Fill(form.clone(), color(fill.paint(), fill.opacity())));
    }
    if let Some(stroke) = path.stroke() {
        let width = stroke.width().get() * matrix.matrix2.determinant().abs().sqrt();
        figure.marks.push(Mark::Stroke(form, width, color(stroke.paint(), stroke.opacity())));
    }
}

fn color(paint: &Paint, opacity: Opacity) -> [u8; 4] {
    match paint {
        Paint::Color(color) => [color.red, color.green, color.blue, opacity.to_u8()],
        _ => [128, 128, 128, opacity.to_u8()],
    }
}

#[cfg(test)]
mod tests {
    use bench::Form;

    use super::*;

    #[test]
    fn a_drawing_is_fitted_to_the_middle_of_the_target() {
        let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">
            <path transform="translate(5)" d="M0 0L5 10" fill="none" stroke="red"/></svg>"#;
        let figure = parse(svg.as_bytes()).unwrap();
        assert_eq!(figure.marks, [Mark::Stroke(Form::Kept(0), 72.0, [255, 0, 0, 255])]);
        assert_eq!(
            figure.outlines[0].steps,
            [Step::Move([640.0, 0.0].into()), Step::Line([1000.0, 720.0].into())]
        );
        assert!(parse(b"<svg xmlns='http://www.w3.org/2000/svg'/>").is_err());
    }
}
