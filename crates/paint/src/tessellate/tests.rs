//! Triangles are judged by the ink that they hold, and by where they put it.

use std::f32::consts::{PI, TAU};

use glam::vec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::{Cap, Join, Shape};

const ROUND: Stroke = Stroke::new(1.0).with_cap(Cap::Round).with_join(Join::Round);

fn run(path: &Path, style: Style) -> Triangles {
    Job { style, scale: Vec2::ONE }.run(path)
}

fn round(width: f32) -> Style {
    Style::Stroke(Stroke { width, ..ROUND })
}

fn corners(triangles: &Triangles) -> impl Iterator<Item = [(Vec2, f32); 3]> {
    let corner = |index: u32| {
        let vertex = triangles.vertices[index as usize];
        (vertex.position.truncate(), vertex.color.to_vec4().w)
    };
    triangles.indices.as_chunks().0.iter().map(move |indices| indices.map(corner))
}

/// Area times alpha. Overlapping triangles count twice.
fn ink(triangles: &Triangles) -> f32 {
    let ink = |[a, b, c]: [(Vec2, f32); 3]| {
        (b.0 - a.0).perp_dot(c.0 - a.0).abs() / 2.0 * (a.1 + b.1 + c.1) / 3.0
    };
    corners(triangles).map(ink).sum()
}

/// The sum of the alphas of all triangles over `point`.
fn ink_at(triangles: &Triangles, point: Vec2) -> f32 {
    let ink = |corners: [(Vec2, f32); 3]| {
        let [a, b, c] = corners.map(|(position, _)| position.as_dvec2() - point.as_dvec2());
        let areas = glam::dvec3(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let weights = (areas / areas.element_sum()).as_vec3();
        let is_inside = weights.is_finite() && weights.min_element() > 0.0;
        if is_inside { weights.dot(corners.map(|(_, alpha)| alpha).into()) } else { 0.0 }
    };
    corners(triangles).map(ink).sum()
}

fn distance_to(points: &[Vec2], point: Vec2) -> f32 {
    let to_line = |&[a, b]: &[Vec2; 2]| {
        let along = (point - a).dot(b - a) / a.distance_squared(b).max(1e-12);
        point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
    };
    points.array_windows().map(to_line).fold(f32::MAX, f32::min)
}

#[track_caller]
fn check_ink(path: &Path, style: Style, expected: f32) {
    let actual = ink(&run(path, style));
    assert!((actual - expected).abs() <= 0.5 + expected * 0.003, "{actual} is not {expected}");
}

fn square(path: Path, min: f32, max: f32) -> Path {
    let corners = [vec2(max, min), vec2(max, max), vec2(min, max)];
    corners.into_iter().fold(path.move_to(vec2(min, min)), Path::line_to).close()
}

#[test]
fn fills_hold_their_area() {
    let center = vec2(3.0, -7.0);
    for style in [Style::Fill, Style::Clip] {
        check_ink(&square(Path::new(), 0.0, 20.0), style, 400.0);
        check_ink(&Shape::circle(center, 50.0).to_path(), style, PI * 2500.0);
        check_ink(&Shape::pie(center, 50.0, 1.0, -2.0).to_path(), style, 2500.0);
        let rounded = Shape::rounded_rect(Rect::new(0.0, 0.0, 60.0, 40.0), 10.0);
        check_ink(&rounded.to_path(), style, 2000.0 + PI * 100.0);
    }
}

#[test]
fn the_fill_rule_decides_what_is_a_hole() {
    let nested = square(square(Path::new(), 0.0, 30.0), 10.0, 20.0);
    check_ink(&nested, Style::Fill, 900.0);
    check_ink(&nested.with_fill_rule(FillRule::EvenOdd), Style::Fill, 800.0);
}

#[test]
fn caps_and_joins_add_their_area() {
    let elbow = Path::from_iter([vec2(0.0, 0.0), vec2(30.0, 0.0), vec2(30.0, 30.0)]);
    let pen = Stroke::new(10.0);
    for (stroke, expected) in [
        (pen, 600.0),
        (pen.with_miter_limit(1.4), 587.5),
        (pen.with_join(Join::Bevel), 587.5),
        (pen.with_join(Join::Round), 575.0 + PI * 6.25),
        (pen.with_cap(Cap::Square), 700.0),
        (pen.with_cap(Cap::Round), 600.0 + PI * 25.0),
    ] {
        check_ink(&elbow, Style::Stroke(stroke), expected);
    }
    check_ink(&square(Path::new(), 0.0, 20.0), Style::Stroke(pen), 800.0);
    check_ink(&Shape::circle(Vec2::ZERO, 10.0).to_path(), round(60.0), PI * 1600.0);
}

#[test]
fn a_stroke_that_crosses_or_retraces_itself_is_drawn_once() {
    let bar = |path: Path, end: Vec2| path.move_to(-end).line_to(end);
    let cross = bar(bar(Path::new(), vec2(20.0, 0.0)), vec2(0.0, 20.0));
    check_ink(&cross, Style::Stroke(10.0.into()), 700.0);
    let there_and_back = bar(Path::new(), vec2(20.0, 0.0)).line_to(Vec2::ZERO);
    check_ink(&there_and_back, Style::Stroke(10.0.into()), 400.0);
}

#[test]
fn what_is_thinner_than_a_pixel_is_fainter() {
    for width in [0.1, 0.5, 1.0] {
        let sliver = Shape::from(Rect::new(0.0, 0.3, 100.0, width)).to_path();
        check_ink(&sliver, Style::Fill, 100.0 * width);
        let line = Shape::line(Vec2::ZERO, vec2(60.0, 80.0)).to_path();
        check_ink(&line, Style::Stroke(width.into()), 100.0 * width);
    }
}

#[test]
fn the_fringe_of_a_sliver_of_a_hole_stays_near_the_hole() {
    let hole = Path::from_iter([vec2(10.0, 10.0), vec2(12.0, 10.1), vec2(12.0, 9.9)]).close();
    let triangles = run(&square(hole, 0.0, 30.0).with_fill_rule(FillRule::EvenOdd), Style::Fill);
    for x in [13.1, 14.1, 16.1] {
        assert!((ink_at(&triangles, vec2(x, 10.01)) - 1.0).abs() < 1e-3, "at {x}");
    }
}

#[test]
fn a_narrow_neck_leaves_the_rest_of_its_edges_smooth() {
    let half = [vec2(-0.1, 0.1), vec2(0.0, 60.0), vec2(60.0, 60.0), vec2(60.0, 0.0)];
    let triangles = run(&Path::from_iter(half.into_iter().chain(half.map(|it| -it))), Style::Fill);
    for (along, inside_px) in [(5.0, -0.25), (5.0, 0.25), (30.0, 0.0)] {
        let across = inside_px - 0.1 * (1.0 - along / 60.0);
        for point in [vec2(along, across), vec2(across, along)] {
            assert!((ink_at(&triangles, point) - (0.5 + inside_px)).abs() < 0.01, "at {point}");
        }
    }
}

#[test]
fn the_fringe_is_a_pixel_wide_on_each_axis_at_any_scale() {
    let scale = vec2(400.0, 0.25);
    let triangles = Job { style: Style::Fill, scale }.run(&square(Path::new(), 0.0, 100.0));
    for inside_px in [-0.6_f32, -0.25, 0.0, 0.25, 0.6] {
        for point in [vec2(inside_px / scale.x, 51.0), vec2(51.0, inside_px / scale.y)] {
            assert!((ink_at(&triangles, point) - (0.5 + inside_px).clamp(0.0, 1.0)).abs() < 0.01);
        }
    }
}

#[test]
fn a_flat_cap_is_square_to_its_curve() {
    let arc = run(&Path::new().arc(Vec2::ZERO, 50.0, 0.0, 1.0), Style::Stroke(40.0.into()));
    for x in [33.0, 50.1, 67.0] {
        assert!((ink_at(&arc, vec2(x, 0.0)) - 0.5).abs() < 0.02);
    }
}

#[test]
fn a_wide_round_stroke_on_short_lines_stays_within_half_its_width() {
    let points = [vec2(69.0, -155.0), vec2(71.0, -158.0), vec2(74.0, -158.0)];
    let triangles = run(&Path::from_iter(points), round(100.0));
    // The edge is where the fringe is at half alpha: half a pixel from either of its borders.
    for (position, alpha) in corners(&triangles).flatten() {
        let edge = distance_to(&points, position) + alpha - 0.5;
        assert!((49.9..=50.01).contains(&edge), "the edge is {edge} from the path");
    }
    check_ink(&Path::from_iter(points), round(100.0), PI * 2500.0 + 50.0 * (6.606 + 5.831));
}

#[test]
fn a_stroke_wider_than_its_arc_sweeps_a_sector_on_either_side_of_the_centre() {
    for (radius, width, sweep) in [(10.0, 100.0, 1.5), (4.0, 200.0, -2.5), (30.0, 70.0, 3.0_f32)] {
        let [near, far] = [width / 2.0 + radius, width / 2.0 - radius];
        let arc = Path::new().arc(Vec2::ZERO, radius, 0.0, sweep);
        check_ink(&arc, Style::Stroke(width.into()), sweep.abs() / 2.0 * (near * near + far * far));
    }
}

#[test]
fn the_outline_of_a_tight_curve_has_fewer_crossings_than_points() {
    let loops = Path::new().cubic_to(vec2(3e3, 0.0), vec2(3e3, 2e3), vec2(0.0, 1e3));
    for path in [&loops, &Path::new().arc(Vec2::ZERO, 100.0, 0.0, TAU)] {
        let contours = flatten::flatten(path, TOLERANCE_PX);
        let polygons = outline::outline(&contours, Stroke::new(1e4), TOLERANCE_PX);
        let region = Region::fill(&polygons, FillRule::NonZero).unwrap();
        assert!(region.points.len() < 2 * polygons.concat().len());
    }
}

#[test]
fn a_line_without_length_is_a_dot_only_if_it_has_caps() {
    let dot = Path::from_iter([Vec2::ONE; 3]);
    check_ink(&dot, round(60.0), PI * 900.0);
    check_ink(&dot, Style::Stroke(Stroke::new(10.0).with_cap(Cap::Square)), 100.0);
    check_ink(&dot, Style::Stroke(10.0.into()), 0.0);
    check_ink(&Path::new().move_to(Vec2::ONE), round(10.0), 0.0);
}

#[test]
fn a_huge_curve_becomes_a_bounded_number_of_triangles() {
    let circle = Path::new().arc(Vec2::ZERO, 1e8, 0.0, TAU);
    for style in [Style::Fill, round(1e8)] {
        assert!((100..40_000).contains(&run(&circle, style).vertices.len()));
    }
}

/// Points on a coarse grid, so that many coincide or line up, or anywhere.
fn points() -> impl Strategy<Value = Vec<Vec2>> {
    let on_grid = (0..6, 0..6).prop_map(|(x, y)| vec2(x as f32, y as f32) * 20.0);
    let anywhere = (0.0..100.0_f32, 0.0..100.0_f32).prop_map(Vec2::from);
    prop::collection::vec(prop_oneof![on_grid, anywhere], 2..12)
}

fn probes() -> impl Iterator<Item = Vec2> {
    (0..144).map(|at| vec2((at % 12) as f32 * 10.37 - 7.1, (at / 12) as f32 * 10.19 - 6.3))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn a_round_stroke_covers_once_what_is_near_its_path(points in points(), width in 1.0..60.0_f32) {
        let triangles = run(&points.iter().copied().collect(), round(width));
        for probe in probes() {
            let (depth, ink) = (width / 2.0 - distance_to(&points, probe), ink_at(&triangles, probe));
            prop_assert!(depth.abs() < 1.0 || ink == f32::from(depth > 0.0) || (ink - 1.0).abs() < 1e-3 && depth > 0.0, "{ink} at {probe}, {depth} deep");
        }
    }

    #[test]
    fn a_round_stroke_covers_once_what_is_near_its_curve(
        [from, a, b, end] in prop::array::uniform4((30.0..70.0_f32, 30.0..70.0_f32).prop_map(Vec2::from)),
        width in 1.0..120.0_f32,
    ) {
        let triangles = run(&Path::new().move_to(from).cubic_to(a, b, end), round(width));
        let on_curve = |t: f32| from.lerp(a, t).lerp(a.lerp(b, t), t).lerp(a.lerp(b, t).lerp(b.lerp(end, t), t), t);
        let points: Vec<Vec2> = (0..=50).map(|step| on_curve(step as f32 / 50.0)).collect();
        for probe in probes() {
            let (depth, ink) = (width / 2.0 - distance_to(&points, probe), ink_at(&triangles, probe));
            prop_assert!(depth.abs() < 1.0 || (ink - f32::from(depth > 0.0)).abs() < 1e-3, "{ink} at {probe}, {depth} deep");
        }
    }

    #[test]
    fn a_fill_covers_once_what_its_rule_says(mut points in points(), even_odd: bool) {
        let rule = if even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
        let triangles = run(&Path::from_iter(points.clone()).with_fill_rule(rule), Style::Fill);
        points.push(points[0]);
        for probe in probes().filter(|&probe| distance_to(&points, probe) > 1.0) {
            let turn: f32 = points.array_windows().map(|&[a, b]| (a - probe).angle_to(b - probe)).sum();
            let winding = (turn / TAU).round() as i32;
            let expected = f32::from(if even_odd { winding % 2 != 0 } else { winding != 0 });
            let ink = ink_at(&triangles, probe);
            prop_assert!((ink - expected).abs() < 1e-3, "{ink} at {probe}, wound {winding} times");
        }
    }

    #[test]
    fn any_curve_gives_finite_triangles_within_its_bounds(
        points in points(),
        width in 0.0..40.0_f32,
        cap in prop::sample::select(&[Cap::Butt, Cap::Round, Cap::Square][..]),
        join in prop::sample::select(&[Join::Miter, Join::Round, Join::Bevel][..]),
        zoom in -3.0..4.0_f32,
    ) {
        let curves = points.as_chunks().0.iter();
        let path = curves.fold(Path::new(), |path, &[a, b, end]| path.cubic_to(a, b, end));
        for style in [Style::Fill, Style::Stroke(Stroke::new(width).with_cap(cap).with_join(join))] {
            let job = Job { style, scale: Vec2::splat(10_f32.powf(zoom)) };
            for (position, alpha) in corners(&job.run(&path)).flatten() {
                prop_assert!(position.is_finite());
                prop_assert!(alpha == 0.0 || job.bounds(&path).unwrap().contains(position));
            }
        }
    }
}
