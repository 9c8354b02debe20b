//! Masks are judged by the ink that they hold, and by where they put it.

use std::f32::consts::{PI, TAU};

use daybook_journal::MaskFill;
use glam::{Vec2, dvec2, vec2};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Shape;

const WINDOW: [IVec2; 2] = [IVec2::splat(-256), IVec2::splat(256)];
const FILL: Option<Stroke> = None;

fn round(width: f32) -> Option<Stroke> {
    Some(Stroke::new(width).with_cap(Cap::Round).with_join(Join::Round))
}

fn flat(width: f32) -> Option<Stroke> {
    Some(Stroke::new(width))
}

fn mask_under(matrix: DAffine2, path: &Path, stroke: Option<Stroke>) -> Mask {
    Ink::new(Cow::Borrowed(path), stroke).mask(matrix, WINDOW, false)
}

fn mask(path: &Path, stroke: Option<Stroke>) -> Mask {
    mask_under(DAffine2::IDENTITY, path, stroke)
}

/// The sum over all pieces, so that an overlap would show.
fn ink_at(mask: &Mask, pixel: IVec2) -> f32 {
    let level = |piece: &daybook_journal::MaskPiece| {
        let [x, y] = (pixel - piece.origin).to_array().map(|at| at as usize);
        let [width, height] = piece.size.map(usize::from);
        (x < width && y < height).then(|| match piece.fill {
            MaskFill::Solid => 255,
            MaskFill::Column(offset) => mask.coverage()[offset as usize + y],
            MaskFill::Pixels(offset) => {
                mask.coverage()[offset as usize + x * height.next_multiple_of(8) + y]
            }
        })
    };
    mask.pieces().iter().filter_map(level).map(|level| f32::from(level) / 255.0).sum()
}

fn ink(mask: &Mask) -> f32 {
    let sum = |offset: u32, [width, height]: [usize; 2]| {
        let columns =
            mask.coverage()[offset as usize..].chunks(height.next_multiple_of(8)).take(width);
        columns.flat_map(|column| &column[..height]).map(|&level| usize::from(level)).sum::<usize>()
    };
    let levels = mask.pieces().iter().map(|piece| {
        let [width, height] = piece.size.map(usize::from);
        match piece.fill {
            MaskFill::Solid => 255 * width * height,
            MaskFill::Column(offset) => width * sum(offset, [1, height]),
            MaskFill::Pixels(offset) => sum(offset, [width, height]),
        }
    });
    levels.sum::<usize>() as f32 / 255.0
}

fn distance_to(points: &[Vec2], point: Vec2) -> f32 {
    let to_line = |&[a, b]: &[Vec2; 2]| {
        let along = (point - a).dot(b - a) / a.distance_squared(b).max(1e-12);
        point.distance(a.lerp(b, along.clamp(0.0, 1.0)))
    };
    points.array_windows().map(to_line).fold(f32::MAX, f32::min)
}

#[track_caller]
fn check_ink(path: &Path, stroke: Option<Stroke>, expected: f32) {
    let actual = ink(&mask(path, stroke));
    assert!((actual - expected).abs() <= 0.5 + expected * 0.003, "{actual} is not {expected}");
}

fn square(path: Path, min: f32, max: f32) -> Path {
    let corners = [vec2(max, min), vec2(max, max), vec2(min, max)];
    corners.into_iter().fold(path.move_to(vec2(min, min)), Path::line_to).close()
}

#[test]
fn fills_hold_their_area() {
    let center = vec2(3.0, -7.0);
    check_ink(&square(Path::new(), 0.0, 20.0), FILL, 400.0);
    check_ink(&square(Path::new(), -100.3, 99.7), FILL, 40_000.0);
    check_ink(&Shape::circle(center, 50.0).to_path(), FILL, PI * 2500.0);
    check_ink(&Shape::pie(center, 50.0, 1.0, -2.0).to_path(), FILL, 2500.0);
    let rounded = Shape::rounded_rect(Rect::new(0.0, 0.0, 60.0, 40.0), 10.0);
    check_ink(&rounded.to_path(), FILL, 2000.0 + PI * 100.0);
}

#[test]
fn the_fill_rule_decides_what_is_a_hole() {
    let nested = square(square(Path::new(), 0.0, 30.0), 10.0, 20.0);
    check_ink(&nested, FILL, 900.0);
    check_ink(&nested.with_fill_rule(FillRule::EvenOdd), FILL, 800.0);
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
        check_ink(&elbow, Some(stroke), expected);
    }
    check_ink(&square(Path::new(), 0.0, 20.0), Some(pen), 800.0);
    check_ink(&Shape::circle(Vec2::ZERO, 10.0).to_path(), round(60.0), PI * 1600.0);
}

#[test]
fn a_stroke_that_crosses_or_retraces_itself_is_drawn_once() {
    let bar = |path: Path, end: Vec2| path.move_to(-end).line_to(end);
    check_ink(&bar(bar(Path::new(), vec2(20.0, 0.0)), vec2(0.0, 20.0)), flat(10.0), 700.0);
    check_ink(&bar(Path::new(), vec2(20.0, 0.0)).line_to(Vec2::ZERO), flat(10.0), 400.0);
}

#[test]
fn what_is_thinner_than_a_pixel_is_fainter() {
    for width in [0.1, 0.5, 1.0] {
        check_ink(&Shape::from(Rect::new(0.0, 0.3, 100.0, width)).to_path(), FILL, 100.0 * width);
        check_ink(&Shape::line(Vec2::ZERO, vec2(60.0, 80.0)).to_path(), flat(width), 100.0 * width);
    }
}

#[test]
fn a_pixel_has_the_share_that_is_covered_at_any_scale() {
    let matrix = DAffine2::from_scale_angle_translation(dvec2(400.0, 0.25), 0.0, dvec2(0.25, 0.5));
    let mask = mask_under(matrix, &square(Path::new(), 0.0, 100.0), FILL);
    for (pixel, share) in
        [([-1, 9], 0.0), ([0, 9], 0.75), ([99, 0], 0.5), ([0, 25], 0.375), ([99, 9], 1.0)]
    {
        assert!((ink_at(&mask, pixel.into()) - share).abs() < 0.003, "at {pixel:?}");
    }
}

#[test]
fn a_flat_cap_is_square_to_its_curve() {
    let arc = mask(&Path::new().arc(vec2(0.0, 0.5), 50.0, 0.0, 1.0), flat(40.0));
    for x in [33, 50, 67] {
        assert!((ink_at(&arc, IVec2::X * x) - 0.5).abs() < 0.02);
    }
}

#[test]
fn a_wide_round_stroke_on_short_lines_stays_within_half_its_width() {
    let points = [vec2(69.0, -155.0), vec2(71.0, -158.0), vec2(74.0, -158.0)];
    check_ink(&Path::from_iter(points), round(100.0), PI * 2500.0 + 50.0 * (6.606 + 5.831));
}

#[test]
fn a_stroke_wider_than_its_arc_sweeps_a_sector_on_either_side_of_the_centre() {
    for (radius, width, sweep) in [(10.0, 100.0, 1.5), (4.0, 200.0, -2.5), (30.0, 70.0, 3.0_f32)] {
        let [near, far] = [width / 2.0 + radius, width / 2.0 - radius];
        let arc = Path::new().arc(Vec2::ZERO, radius, 0.0, sweep);
        check_ink(&arc, flat(width), sweep.abs() / 2.0 * (near * near + far * far));
    }
}

#[test]
fn a_line_without_length_is_a_dot_only_if_it_has_caps() {
    let dot = Path::from_iter([Vec2::ONE; 3]);
    check_ink(&dot, round(60.0), PI * 900.0);
    check_ink(&dot, Some(Stroke::new(10.0).with_cap(Cap::Square)), 100.0);
    check_ink(&dot, flat(10.0), 0.0);
    check_ink(&Path::new().move_to(Vec2::ONE), round(10.0), 0.0);
}

#[test]
fn only_the_visible_part_of_a_huge_curve_becomes_lines() {
    let (flattener, mut lines) =
        (Flattener::new([DVec2::ZERO, DVec2::splat(1000.0)], TOLERANCE_PX), 0);
    let curve =
        [dvec2(-1e8, 1e8), dvec2(-1e7, -1e8 / 3.0), dvec2(1e7, -1e8 / 3.0), dvec2(1e8, 1e8)];
    flattener.cubic(curve, 0.0, &mut |_, _| lines += 1);
    assert!((2..200).contains(&lines), "{lines}");
    check_ink(&Path::new().arc(vec2(-1e7, 0.0), 1e7, 0.0, TAU), FILL, 256.0 * 512.0);
}

#[test]
fn a_mask_of_many_slabs_has_no_seam() {
    let disc = Ink::new(Shape::circle(Vec2::splat(1000.0), 900.0).to_path(), None);
    for is_dense in [false, true] {
        let actual =
            ink(&disc.mask(DAffine2::IDENTITY, [IVec2::ZERO, IVec2::splat(2000)], is_dense));
        assert!((actual / (PI * 810_000.0) - 1.0).abs() < 1e-4, "{actual}");
    }
}

/// Points on a coarse grid, so that many coincide or line up, or anywhere.
fn points() -> impl Strategy<Value = Vec<Vec2>> {
    let on_grid = (0..6, 0..6).prop_map(|(x, y)| vec2(x as f32, y as f32) * 20.0);
    let anywhere = (0.0..100.0_f32, 0.0..100.0_f32).prop_map(Vec2::from);
    prop::collection::vec(prop_oneof![on_grid, anywhere], 2..12)
}

/// Pixels, each with its centre.
fn probes() -> impl Iterator<Item = (IVec2, Vec2)> {
    (0..144)
        .map(|at| IVec2::new(at % 12 * 11 - 7, at / 12 * 9 - 3))
        .map(|pixel| (pixel, pixel.as_vec2() + 0.5))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), ..Default::default() })]

    #[test]
    fn a_round_stroke_covers_once_what_is_near_its_path(points in points(), width in 1.0..60.0_f32) {
        let mask = mask(&points.iter().copied().collect(), round(width));
        for (pixel, center) in probes() {
            let (depth, ink) = (width / 2.0 - distance_to(&points, center), ink_at(&mask, pixel));
            prop_assert!(
                depth.abs() < 1.0 || ink == f32::from(depth > 0.0),
                "{ink} at {pixel}, {depth} deep"
            );
        }
    }

    #[test]
    fn a_round_stroke_covers_once_what_is_near_its_curve(
        [from, a, b, end] in prop::array::uniform4((30.0..70.0_f32, 30.0..70.0_f32).prop_map(Vec2::from)),
        width in 1.0..120.0_f32,
    ) {
        let mask = mask(&Path::new().move_to(from).cubic_to(a, b, end), round(width));
        let on_curve = |t: f32| {
            from.lerp(a, t).lerp(a.lerp(b, t), t).lerp(a.lerp(b, t).lerp(b.lerp(end, t), t), t)
        };
        let points: Vec<Vec2> = (0..=50).map(|step| on_curve(step as f32 / 50.0)).collect();
        for (pixel, center) in probes() {
            let (depth, ink) = (width / 2.0 - distance_to(&points, center), ink_at(&mask, pixel));
            prop_assert!(
                depth.abs() < 1.0 || ink == f32::from(depth > 0.0),
                "{ink} at {pixel}, {depth} deep"
            );
        }
    }

    #[test]
    fn a_fill_covers_once_what_its_rule_says(mut points in points(), even_odd: bool) {
        let rule = if even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
        let mask = mask(&Path::from_iter(points.clone()).with_fill_rule(rule), FILL);
        points.push(points[0]);
        for (pixel, center) in probes().filter(|&(_, center)| distance_to(&points, center) > 1.0) {
            let turn: f32 =
                points.array_windows().map(|&[a, b]| (a - center).angle_to(b - center)).sum();
            let winding = (turn / TAU).round() as i32;
            let expected = f32::from(if even_odd { winding % 2 != 0 } else { winding != 0 });
            prop_assert_eq!(
                ink_at(&mask, pixel),
                expected,
                "at {}, wound {} times",
                pixel,
                winding
            );
        }
    }

    #[test]
    fn any_curve_stays_within_its_bounds_and_the_window(
        points in points(),
        width in 0.0..40.0_f32,
        cap in prop::sample::select(&[Cap::Butt, Cap::Round, Cap::Square][..]),
        join in prop::sample::select(&[Join::Miter, Join::Round, Join::Bevel][..]),
        zoom in -3.0..4.0_f32,
    ) {
        let curves = points.as_chunks().0.iter();
        let path = curves.fold(Path::new(), |path, &[a, b, end]| path.cubic_to(a, b, end));
        let scale = 10_f32.powf(zoom);
        for stroke in [FILL, Some(Stroke::new(width).with_cap(cap).with_join(join))] {
            let bounds = Ink::new(Cow::Borrowed(&path), stroke).bounds().unwrap_or_default();
            let first = (bounds.min * scale - 1.0).floor().as_ivec2().max(WINDOW[0]);
            let end = (bounds.max * scale + 1.0).ceil().as_ivec2().min(WINDOW[1]);
            for piece in mask_under(DAffine2::from_scale(DVec2::splat(scale.into())), &path, stroke).pieces() {
                let piece_end = piece.origin + IVec2::from(piece.size.map(i32::from));
                prop_assert!(
                    piece.origin.cmpge(first).all() && piece_end.cmple(end).all(),
                    "{piece:?}"
                );
            }
        }
    }
}
