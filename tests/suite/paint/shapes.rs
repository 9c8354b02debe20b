//! Shapes are judged against the share of each pixel that their exact geometry covers.

use std::f32::consts::TAU;

use daybook::glam::{Affine2, Vec2, vec2};
use daybook::paint::{Canvas, Cap, FillRule, Gradient, Join, NineSlice, Path, Shape, Stroke};
use daybook::{Color, Journal, PixelFormat, Rect, Sampler, Sdf, Texture};

use super::{alpha, center_of, ink};
use crate::support::{Rig, color_of_letter};

const WHITE: u32 = 0xffffffff;

/// The nearest point of a line: how far along it is, and how far `point` is from it.
fn along_and_across(point: Vec2, [start, end]: [Vec2; 2]) -> Vec2 {
    let direction = (end - start).normalize();
    vec2(direction.dot(point - start), direction.perp_dot(point - start).abs())
}

fn distance_to_line(point: Vec2, [start, end]: [Vec2; 2]) -> f32 {
    point.distance(start.move_towards(end, along_and_across(point, [start, end]).x.max(0.0)))
}

/// Checks `draw` against `is_inside`, both around the origin: as it is, and turned and stretched.
#[track_caller]
fn check_coverage(rig: &mut Rig, draw: impl Fn(&mut Journal), is_inside: impl Fn(Vec2) -> bool) {
    const SAMPLES: u32 = 256;
    let middle = vec2(40.3, 39.6);
    for (scale, radians) in [(Vec2::ONE, 0.0), (vec2(-1.4, 0.7), 0.6)] {
        let to_local = Affine2::from_scale_angle_translation(scale, radians, middle).inverse();
        let share = |pixel: u32| {
            let offset =
                |at: u32| vec2((at as f32 + 0.5) / SAMPLES as f32, at as f32 * 0.618 % 1.0);
            let corner = center_of(pixel % 80, pixel / 80) - 0.5;
            let hit = |&at: &u32| is_inside(to_local.transform_point2(corner + offset(at)));
            (0..SAMPLES).filter(hit).count() as f32 / SAMPLES as f32
        };
        let exact: Vec<f32> = (0..80 * 80).map(share).collect();
        let area: f32 = exact.iter().sum();
        let pictures = rig.render([80, 80], |journal| {
            journal.translate(middle);
            journal.rotate(radians);
            journal.scale(scale);
            draw(journal);
        });
        for picture in pictures.iter() {
            for ((x, y), exact) in picture.positions().zip(&exact) {
                // A distance cannot tell a corner from an edge, which costs up to a quarter there.
                let actual = alpha(picture, x, y);
                assert!((actual - exact).abs() <= 0.3, "{picture}, {scale}: {actual} at {x}, {y}");
            }
            let ink = ink(picture);
            assert!((ink - area).abs() <= 1.0 + area * 0.01, "{picture}, {scale}: {ink} of {area}");
        }
        pictures.assert_match(&pictures.first(), 2);
    }
}

#[test]
fn filled_shapes_cover_what_their_geometry_does() {
    let rig = &mut Rig::new();
    let mut check = |shape: Shape<'_>, is_inside: &dyn Fn(Vec2) -> bool| {
        check_coverage(rig, |journal| journal.fill(shape, Color::WHITE), is_inside);
    };
    let (half, thin) = (vec2(22.0, 12.0), vec2(22.0, 0.2));
    let [rect, sliver] = [half, thin].map(|half| Rect { min: -half, max: half });
    check(rect.into(), &|at| rect.contains(at));
    check(sliver.into(), &|at| sliver.contains(at));
    check(Shape::rounded_rect(rect, 7.0), &|at| {
        (at.abs() - half + 7.0).max(Vec2::ZERO).length() < 7.0
    });
    check(Shape::ellipse(rect), &|at| (at / half).length() < 1.0);
    check(Shape::pie(Vec2::ZERO, 22.0, 1.0, -2.0), &|at| {
        at.length() < 22.0 && at.to_angle().abs() < 1.0
    });
    check(Shape::pie(Vec2::ZERO, 22.0, 1.0, TAU), &|at| at.length() < 22.0);
    for half_sweep in [0.0, 0.01] {
        check(Shape::pie(Vec2::ZERO, 22.0, -half_sweep, 2.0 * half_sweep), &|at| {
            at.length() < 22.0 && at.to_angle().abs() < half_sweep
        });
    }
    check(Shape::circle(Vec2::ZERO, 0.2), &|at| at.length() < 0.2);
    let diamond = Path::from_iter([Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|at| at * half));
    check((&diamond).into(), &|at| (at / half).abs().element_sum() < 1.0);
}

#[test]
fn strokes_cover_what_their_geometry_does() {
    let rig = &mut Rig::new();
    let mut check = |shape: Shape<'_>, stroke: Stroke, is_inside: &dyn Fn(Vec2) -> bool| {
        check_coverage(rig, |journal| journal.stroke(shape, stroke, Color::WHITE), is_inside);
    };
    let pen = Stroke::new(6.0);
    let ends = [vec2(-20.0, -8.0), vec2(16.0, 7.0)];
    let line = Shape::line(ends[0], ends[1]);
    let is_in_bar = |at, half_width: f32, cap: f32| {
        let place = along_and_across(at, ends);
        (-cap..39.0 + cap).contains(&place.x) && place.y < half_width
    };
    check(line, pen, &|at| is_in_bar(at, 3.0, 0.0));
    check(line, 0.4.into(), &|at| is_in_bar(at, 0.2, 0.0));
    check(line, pen.with_cap(Cap::Square), &|at| is_in_bar(at, 3.0, 3.0));
    check(line, pen.with_cap(Cap::Round), &|at| distance_to_line(at, ends) < 3.0);

    let off_ring = |at: Vec2| (at.length() - 20.0).abs();
    check(Shape::circle(Vec2::ZERO, 20.0), pen, &|at| off_ring(at) < 3.0);
    check(Shape::circle(Vec2::ZERO, 20.0), 0.4.into(), &|at| off_ring(at) < 0.2);
    check(Shape::arc(Vec2::ZERO, 20.0, 1.0, TAU), pen, &|at| off_ring(at) < 3.0);
    for half_sweep in [0.7, 2.5] {
        let arc = Shape::arc(Vec2::ZERO, 20.0, half_sweep, -2.0 * half_sweep);
        let is_in_band = |at: Vec2| off_ring(at) < 3.0 && at.to_angle().abs() < half_sweep;
        let end = Vec2::from_angle(half_sweep) * 20.0;
        check(arc, pen, &is_in_band);
        check(arc, pen.with_cap(Cap::Round), &|at| {
            is_in_band(at) || at.with_y(at.y.abs()).distance(end) < 3.0
        });
    }
    let radii = vec2(22.0, 5.0);
    let on_oval = |step: u8| Vec2::from_angle(f32::from(step) * TAU / 96.0) * radii;
    let quarter = Vec::from_iter((0..=24).map(on_oval));
    check(Shape::ellipse(Rect { min: -radii, max: radii }), pen, &|at| {
        at.abs().cmplt(radii + 3.0).all()
            && quarter.array_windows().any(|&line| distance_to_line(at.abs(), line) < 3.0)
    });
    let rect = Rect::new(-18.0, -10.0, 36.0, 20.0);
    check(rect.into(), pen, &|at| {
        rect.expanded(3.0).contains(at) && !rect.expanded(-3.0).contains(at)
    });
}

#[test]
fn edges_on_pixel_borders_are_sharp() {
    let pictures = Rig::new().render([8, 5], |journal| {
        journal.fill(Rect::new(0.0, 0.0, 2.0, 2.0), Color::RED);
        journal.stroke(Rect::new(3.5, 0.5, 3.0, 2.0), 1.0, Color::GREEN);
        journal.stroke(Shape::line(vec2(1.0, 4.5), vec2(6.0, 4.5)), 1.0, Color::BLUE);
        journal.stroke(Shape::line(vec2(7.5, 5.0), vec2(7.5, 2.0)), 1.0, Color::WHITE);
    });
    pictures.assert_art(&["RR.GGGG.", "RR.G..G.", "...GGGGW", ".......W", ".BBBBB.W"]);
}

#[test]
fn a_wide_round_stroke_on_short_lines_stays_within_half_its_width() {
    let points = [vec2(69.0, -155.0), vec2(71.0, -158.0), vec2(74.0, -158.0)];
    let (path, shift) = (Path::from_iter(points), vec2(0.0, 220.0));
    let pictures = Rig::new().render([140, 130], |journal| {
        journal.translate(shift);
        let pen = Stroke::new(100.0).with_cap(Cap::Round).with_join(Join::Round);
        journal.stroke(&path, pen, Color::WHITE);
    });
    pictures.assert_where(|x, y| {
        let lines = points.array_windows();
        let distances = lines.map(|&line| distance_to_line(center_of(x, y) - shift, line));
        // A pixel whose centre is half its diagonal from the edge is wholly on one side.
        match distances.fold(f32::MAX, f32::min) {
            ..49.25 => Some(WHITE),
            50.75.. => Some(0),
            _ => None,
        }
    });
}

#[test]
fn a_translucent_stroke_is_even_where_it_crosses_itself() {
    let points = [(0.0, 3.0), (7.0, 3.0), (7.0, 1.0), (3.0, 1.0), (3.0, 6.0)].map(Vec2::from);
    let path = Path::from_iter(points);
    let rows = ["..######.", "..######.", "########.", "########.", "..##.....", "..##....."];
    Rig::new()
        .render([9, 6], |journal| journal.stroke(&path, 2.0, Color::rgba(255, 0, 0, 128)))
        .assert_each(|x, y| {
            u32::from(rows[y as usize].as_bytes()[x as usize] == b'#') * 0x80000080
        });
}

#[test]
fn a_path_fills_and_clips_by_its_rule() {
    let add_rect = |path: Path, Rect { min, max }| {
        path.move_to(min).line_to(min.with_x(max.x)).line_to(max).line_to(min.with_y(max.y))
    };
    let rects = [Rect::new(0.0, 0.0, 5.0, 4.0), Rect::new(1.0, 1.0, 2.0, 1.0)];
    let nested = rects.into_iter().fold(Path::new(), add_rect);
    let mut rig = Rig::new();
    for (rule, row) in [(FillRule::NonZero, "RRRRR.GGGGG."), (FillRule::EvenOdd, "R..RR.G..GG.")] {
        let (path, full) = (nested.clone().with_fill_rule(rule), "RRRRR.GGGGG.");
        let pictures = rig.render([12, 4], |journal| {
            journal.fill(&path, Color::RED);
            journal.translate(vec2(6.0, 0.0));
            journal.push_clip_shape(&path);
            journal.draw_rect(Rect::new(-6.0, 0.0, 12.0, 4.0), Color::GREEN);
            journal.pop_clip();
        });
        pictures.assert_art(&[full, row, full, full]);
    }
}

#[test]
fn the_alpha_of_a_filled_path_adds_up_to_its_area_however_thin_or_far_it_is() {
    let far = Vec2::splat(1e6);
    let triangle = |corners: [Vec2; 3]| {
        (
            Path::from_iter(corners),
            (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]).abs() / 2.0,
        )
    };
    let disc = |center| {
        (Path::new().arc(center, 30.0, 0.0, std::f32::consts::TAU), std::f32::consts::PI * 900.0)
    };
    let cases = [
        (Vec2::ZERO, triangle([vec2(3.2, 4.0), vec2(90.0, 20.5), vec2(40.0, 77.7)])),
        (Vec2::ZERO, triangle([vec2(2.0, 3.0), vec2(92.0, 61.0), vec2(92.0, 61.4)])),
        (Vec2::ZERO, disc(vec2(40.3, 40.0))),
        (far, disc(far + 40.0)),
        (far, triangle([far + 2.0, far + vec2(92.0, 61.0), far + vec2(92.0, 61.5)])),
    ];
    let mut rig = Rig::new();
    for (origin, (path, area)) in cases {
        let pictures = rig.render([96, 80], |journal| {
            journal.translate(-origin);
            journal.fill(&path, Color::WHITE);
        });
        for picture in pictures.iter() {
            let alphas = picture.positions().map(|(x, y)| picture.pixel(x, y) & 0xff);
            let ink = alphas.sum::<u32>() as f32 / 255.0;
            assert!((ink / area - 1.0).abs() < 0.01, "{picture}: {ink} is not {area}");
        }
    }
}

#[test]
fn a_gradient_is_the_same_on_every_kind_of_shape() {
    let gradient = Gradient::new([(0.0, Color::RED), (1.0, Color::BLUE)]);
    let (start, end) = (vec2(8.0, 6.0), vec2(24.0, 18.0));
    let triangle = Path::from_iter([vec2(-9.0, -9.0), vec2(99.0, -9.0), vec2(-9.0, 99.0)]);
    let linear = |at: Vec2| (at - start).dot(end - start) / 400.0;
    let radial = |at: Vec2| at.distance(start) / 20.0;
    let mut rig = Rig::new();
    for (paint, offset_at) in [
        (gradient.linear(start, end), &linear as &dyn Fn(Vec2) -> f32),
        (gradient.radial(start, 20.0), &radial),
    ] {
        let draws: [&dyn Fn(&mut Journal); 4] = [
            &|journal| journal.draw_rect(Rect::new(0.0, 0.0, 32.0, 24.0), paint),
            &|journal| journal.fill(Shape::circle(end, 50.0), paint),
            &|journal| {
                journal.stroke(Shape::line(vec2(-30.0, 50.0), vec2(60.0, -20.0)), 90.0, paint);
            },
            &|journal| journal.fill(&triangle, paint),
        ];
        for draw in draws {
            rig.render([32, 24], draw).assert_each(|x, y| {
                u32::from_be_bytes(
                    Color::RED.lerp(Color::BLUE, offset_at(center_of(x, y))).to_array(),
                )
            });
        }
    }
}

fn art(rows: &[&str]) -> Texture {
    let bytes =
        Vec::from_iter(rows.concat().chars().flat_map(|at| color_of_letter(at).to_be_bytes()));
    let size_px = [rows[0].len() as u32, rows.len() as u32];
    Texture::new(size_px, PixelFormat::Rgba8, &bytes).unwrap().with_sampler(Sampler::NEAREST)
}

#[test]
fn a_texture_spans_the_shape_that_it_fills() {
    let (texture, rect) = (art(&["RGBW", "CMYK"]), Rect::new(0.0, 0.0, 4.0, 2.0));
    let path = Path::from_iter([(0.0, 0.0), (4.0, 0.0), (4.0, 2.0), (0.0, 2.0)].map(Vec2::from));
    let pictures = Rig::new().render([8, 2], |journal| {
        journal.fill(rect.translated(vec2(4.0, 0.0)), &texture);
        journal.fill(&path, &texture);
    });
    pictures.assert_art(&["RGBWRGBW", "CMYKCMYK"]);
}

#[test]
fn a_nine_slice_stretches_only_between_its_borders() {
    let image = NineSlice::new(&art(&["RGBW", "CKMY", "WBGR"]), [1, 1, 2, 1]);
    Rig::new()
        .render([7, 4], |journal| {
            journal.draw_nine_slice(&image, Rect::new(0.0, 0.0, 6.0, 4.0), Color::WHITE);
        })
        .assert_art(&["RGGGBW.", "CKKKMY.", "CKKKMY.", "WBBBGR."]);
}

#[test]
fn a_blurred_shape_fades_across_its_radius() {
    let shadow = Sdf::rounded_rect(Rect::new(-50.0, -50.0, 58.5, 100.0), 0.0).blurred(6.0);
    let pictures = Rig::new().render([17, 1], |journal| journal.draw_sdf(shadow, Color::BLACK));
    pictures.assert_pixel(1, 0, 0xff).assert_pixel(8, 0, 0x80).assert_pixel(15, 0, 0);
    for picture in pictures.iter() {
        assert!((3..14).map(|x| alpha(picture, x, 0)).is_sorted_by(|a, b| a > b), "{picture}");
    }
}

#[test]
fn empty_and_nan_paths_leave_their_neighbours_alone() {
    let nan = Path::from_iter([Vec2::ZERO, vec2(9.0, 0.0), vec2(f32::NAN, 9.0)]);
    let pictures = Rig::new().render([3, 1], |journal| {
        journal.fill(Rect::UNIT, Color::RED);
        for path in [&Path::new(), &nan] {
            journal.fill(path, Color::WHITE);
            journal.stroke(path, 5.0, Color::WHITE);
            journal.push_clip_shape(path);
            journal.draw_rect(Rect::new(0.0, 0.0, 3.0, 1.0), Color::WHITE);
            journal.pop_clip();
        }
        journal.fill(Rect::new(2.0, 0.0, 1.0, 1.0), Color::BLUE);
    });
    pictures.assert_art(&["R.B"]);
}
