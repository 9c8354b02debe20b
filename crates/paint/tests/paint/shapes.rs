//! What shapes log, and what they do with bad input.

use daybook_base::Color;
use daybook_journal::{Journal, PixelFormat, Rect, Stats, Texture};
use daybook_paint::{Canvas, Cap, Gradient, Join, NineSlice, Path, Shape, Stroke};
use glam::{Vec2, vec2};

use crate::frame;

const BOX: Rect = Rect::new(10.0, 10.0, 60.0, 40.0);

fn stats(draw: impl FnOnce(&mut Journal)) -> Stats {
    frame(&mut Journal::new([200, 200]), draw)
}

fn triangle(tip: Vec2) -> Path {
    Path::from_iter([vec2(10.0, 10.0), vec2(90.0, 10.0), tip])
}

/// Every kind of shape, with `value` as one of its coordinates.
fn shapes(value: f32, path: &Path) -> [Shape<'_>; 8] {
    let (rect, point) = (Rect { max: vec2(value, 50.0), ..BOX }, vec2(value, 50.0));
    [
        rect.into(),
        Shape::rounded_rect(rect, 8.0),
        Shape::ellipse(rect),
        Shape::circle(point, 20.0),
        Shape::line(BOX.min, point),
        Shape::arc(point, 20.0, 0.5, 2.0),
        Shape::pie(point, 20.0, 0.5, 2.0),
        path.into(),
    ]
}

#[test]
fn the_common_shapes_share_one_draw_with_images_and_gradients() {
    let texture = Texture::new([8, 8], PixelFormat::Alpha8, &[255; 64]).unwrap();
    let gradient = Gradient::new([(0.0, Color::RED), (1.0, Color::BLUE)]);
    let center = BOX.center();
    let stats = stats(|journal| {
        journal.draw_rect(BOX, &texture);
        journal.fill(Shape::rounded_rect(BOX, 8.0), gradient.linear(BOX.min, BOX.max));
        journal.fill(Shape::circle(center, 20.0), gradient.radial(center, 20.0));
        journal.fill(Shape::pie(center, 20.0, 0.0, 1.0), Color::RED);
        journal.stroke(BOX, 1.0, Color::RED);
        journal.stroke(Shape::ellipse(BOX), 2.0, Color::RED);
        for cap in [Cap::Butt, Cap::Round, Cap::Square] {
            journal.stroke(
                Shape::line(BOX.min, BOX.max),
                Stroke::new(3.0).with_cap(cap),
                Color::RED,
            );
        }
        for cap in [Cap::Butt, Cap::Round] {
            let arc = Shape::arc(center, 20.0, 0.0, 2.0);
            journal.stroke(arc, Stroke::new(3.0).with_cap(cap), Color::RED);
        }
        journal.draw_nine_slice(&NineSlice::new(&texture, [2; 4]), BOX, Color::WHITE);
    });
    assert_eq!((stats.entries, stats.draw_calls), (20, 1));
}

#[test]
fn empty_paths_and_strokes_draw_nothing() {
    let (point, other) = (vec2(5.0, 5.0), vec2(50.0, 50.0));
    let stats = stats(|journal| {
        for path in [Path::new(), Path::new().close(), Path::new().move_to(point).move_to(other)] {
            journal.fill(&path, Color::RED);
            journal.stroke(&path, Stroke::new(4.0).with_cap(Cap::Round), Color::RED);
        }
        journal.fill(Shape::line(point, other), Color::RED);
        for width in [0.0, -1.0] {
            journal.stroke(BOX, width, Color::RED);
            journal.stroke(&triangle(other), width, Color::RED);
        }
    });
    assert_eq!((stats.draw_calls, stats.skipped), (0, 0));
}

#[test]
fn a_shape_that_is_not_finite_is_skipped_and_counted() {
    let good = triangle(vec2(50.0, 90.0));
    for value in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for shape in shapes(value, &triangle(vec2(value, 90.0))) {
            let stats = stats(|journal| {
                journal.fill(&good, Color::RED);
                journal.fill(shape, Color::RED);
                journal.stroke(shape, 2.0, Color::RED);
                journal.stroke(shape, Stroke::new(2.0).with_join(Join::Bevel), Color::RED);
                journal.fill(&good, Color::RED);
            });
            assert_eq!((stats.skipped, stats.draw_calls), (3, 1), "{shape:?}");
        }
    }
    for shape in shapes(50.0, &good) {
        let stats = stats(|journal| journal.stroke(shape, f32::NAN, Color::RED));
        assert_eq!((stats.skipped, stats.draw_calls), (1, 0), "{shape:?}");
    }
}

#[test]
fn a_clip_that_is_empty_or_not_finite_hides_everything() {
    for path in [Path::new(), triangle(Vec2::NAN)] {
        let stats = stats(|journal| {
            journal.push_clip_shape(&path);
            journal.draw_rect(BOX, Color::RED);
            journal.pop_clip();
        });
        assert_eq!(stats.draw_calls, 0);
    }
}

#[test]
fn extreme_numbers_leave_later_draws_alone() {
    let extremes = [0.0, -30.0, 1e-30, 1e8, 1e30, f32::MAX, f32::INFINITY, f32::NAN];
    for (a, b) in extremes.into_iter().flat_map(|a| extremes.map(|b| (a, b))) {
        let path = triangle(vec2(a, 90.0)).quad_to(vec2(b, a), BOX.max).arc(BOX.min, a, b, b);
        let others = [Shape::rounded_rect(BOX, a), Shape::pie(BOX.max, b, a, a)];
        let stats = stats(|journal| {
            for scale in [1.0, b] {
                journal.push_matrix();
                journal.scale(vec2(scale, 1.0));
                for shape in shapes(a, &path).into_iter().chain(others) {
                    journal.fill(shape, Color::RED);
                    journal.stroke(shape, Stroke::new(b).with_miter_limit(a), Color::RED);
                }
                journal.pop_matrix();
            }
            journal.draw_rect(BOX, Color::RED);
        });
        assert!(stats.draw_calls > 0, "{a} {b}");
    }
}

#[test]
fn a_kept_path_that_moves_sends_no_coverage_once_it_is_warm() {
    let (path, mut journal) =
        (Path::new().arc(vec2(30.0, 30.0), 20.0, 0.0, 5.0), Journal::new([640, 480]));
    let bytes = Vec::from_iter((0..200).map(|_| {
        journal.translate(vec2(0.37, 0.61));
        frame(&mut journal, |journal| journal.fill(&path, Color::RED)).stream_bytes
    }));
    assert!(bytes[0] > 1600 && bytes[150..].iter().all(|&bytes| bytes == 48), "{bytes:?}");
}

#[test]
fn a_line_that_crosses_itself_everywhere_sends_no_more_than_its_pixels() {
    let noise = |index: u32| (index.wrapping_mul(0x9e37_79b9) >> 26) as f32;
    let line: Path = (0..20_000).map(|index| vec2(index as f32 / 100.0, noise(index))).collect();
    let stats = stats(|journal| journal.stroke(&line, 1.5, Color::rgba(0, 0, 0, 128)));
    assert!(stats.draw_calls == 1 && stats.stream_bytes < 2 * 200 * 72, "{stats}");
}

#[test]
fn a_point_is_in_a_path_or_its_stroke_where_they_are_drawn() {
    use daybook_paint::{FillRule, Stroke};
    let ring = |path: Path, radius| path.arc(Vec2::splat(1e4), radius, 0.0, 7.0).close();
    let rings = ring(ring(Path::new(), 100.0), 50.0);
    let at = |distance: f32| 1e4 + Vec2::from_angle(0.3) * distance;
    assert_eq!([0.0, 99.9, 100.1].map(|it| rings.contains(at(it))), [true, true, false]);
    let rings = rings.with_fill_rule(FillRule::EvenOdd);
    assert_eq!([49.9, 50.1].map(|it| rings.contains(at(it))), [false, true]);
    assert_eq!(
        [75.0, 97.9, 98.1].map(|it| rings.stroke_contains(4.0, at(it))),
        [false, false, true]
    );

    let (line, dashed) =
        (Shape::line(Vec2::ZERO, Vec2::X * 30.0), Stroke::new(2.0).with_dashes([10.0, 5.0]));
    let hits = [-0.1, 5.0, 12.0, 16.0].map(|x| line.stroke_contains(dashed, Vec2::new(x, 0.9)));
    assert_eq!(hits, [false, true, false, true]);
    assert!(
        !line.contains(Vec2::X) && !rings.contains(Vec2::NAN) && !Path::new().contains(Vec2::ZERO)
    );
}
