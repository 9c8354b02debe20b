//! Dashes, corners, gradients, patterns and rules.

use std::f32::consts::{PI, TAU};

use daybook::glam::{Affine2, Vec2, vec2};
use daybook::paint::{Canvas, Cap, Gradient, Path, Pattern, Shape, Spread, Stroke};
use daybook::{Color, Effects, Journal, Rect};

use super::{alpha, center_of, ink};
use crate::support::Rig;

#[track_caller]
fn assert_ink(rig: &mut Rig, area: f32, draw: impl Fn(&mut Journal)) {
    for picture in rig.render([128, 64], draw).iter() {
        assert!(
            (ink(picture) - area).abs() <= area / 100.0,
            "{picture}: {}, not {area}",
            ink(picture)
        );
    }
}

#[test]
fn dashes_cover_their_share_of_a_line_however_fine_they_are() {
    let (mut rig, line) = (Rig::new(), Shape::line(vec2(10.0, 10.0), vec2(110.0, 10.0)));
    let pen = Stroke::new(2.0);
    for (pen, area) in [
        (pen.with_dashes([10.0, 5.0]), 140.0),
        (pen.with_dashes([10.0, 5.0]).with_dash_offset(-5.0), 130.0),
        (pen.with_dashes([10.0]), 100.0),
        (pen.with_dashes([1e-6, 1e-6]), 100.0),
        (pen.with_dashes([3e-30, 1e-30]), 150.0),
        (pen.with_dashes([0.0, 0.0]), 200.0),
        (pen.with_dashes([0.0, 15.0]).with_cap(Cap::Square), 28.0),
    ] {
        assert_ink(&mut rig, area, |journal| journal.stroke(line, pen, Color::WHITE));
    }
    let (ring, pen) = (Shape::circle(vec2(32.0, 32.0), 25.0), pen.with_dashes([TAU * 2.0, PI]));
    assert_ink(&mut rig, 0.8 * 2.0 * TAU * 25.0, |journal| journal.stroke(ring, pen, Color::WHITE));
}

#[test]
fn dashes_keep_their_places_when_most_of_the_path_is_out_of_view() {
    let path =
        Path::new().move_to(vec2(-3e6, 20.0)).arc(vec2(-500.0, 320.0), 300.0, -PI / 2.0, TAU);
    let (path, pen) = (path.line_to(vec2(3e6, 20.0)), Stroke::new(2.0).with_dashes([10.0, 5.0]));
    let pictures = Rig::new().render([64, 32], |journal| journal.stroke(&path, pen, Color::WHITE));
    pictures.assert_where(|x, y| {
        let along = (300.0 * TAU + x as f32 + 0.5) % 15.0;
        let is_at_an_end = (along % 10.0).min(along % 5.0).min(5.0 - along % 5.0) < 1.0;
        (y == 20 && !is_at_an_end).then_some(if along < 10.0 { 0xffffffff } else { 0 })
    });
}

#[test]
fn the_last_dash_of_a_closed_contour_joins_the_first() {
    let (square, pen) = (Rect::new(8.0, 8.0, 20.0, 20.0), Stroke::new(4.0));
    let mut rig = Rig::new();
    for dashes in [[10.0, 5.0], [99.0, 5.0]] {
        let pictures =
            rig.render([40, 40], |it| it.stroke(square, pen.with_dashes(dashes), Color::WHITE));
        pictures.assert_pixel(6, 6, 0xffffffff);
    }
}

#[test]
fn each_corner_has_its_own_radius_in_fills_clips_and_shadows() {
    let (mut rig, rect) = (Rig::new(), Rect::new(12.0, 12.0, 100.0, 40.0));
    // The second radius is more than half of the height, and the last four have to shrink by half.
    for (radii, drawn) in [
        ([0.0, 30.0, 10.0, 4.0], [0.0, 30.0, 10.0, 4.0]),
        ([60.0, 0.0, 8.0, 20.0], [30.0, 0.0, 4.0, 10.0]),
    ] {
        let shape = Shape::rounded_corners(rect, radii);
        let cut: f32 = drawn.iter().map(|radius| radius * radius * (1.0 - PI / 4.0)).sum();
        assert_ink(&mut rig, 4000.0 - cut, |journal| journal.fill(shape, Color::WHITE));
        let filled = rig.render([128, 64], |journal| journal.fill(shape, Color::WHITE));
        let clipped = rig.render([128, 64], |journal| {
            journal.push_clip_shape(shape);
            journal.draw_rect(rect.expanded(9.0), Color::WHITE);
        });
        clipped.assert_match(&filled, 2);
        let picture = filled.iter().next().unwrap();
        for (x, y) in picture.positions().filter(|&(x, y)| (alpha(picture, x, y) - 0.5).abs() > 0.3)
        {
            assert_eq!(shape.contains(center_of(x, y)), alpha(picture, x, y) > 0.5, "{x}, {y}");
        }
        let blurred = rig.render([128, 64], |journal| {
            journal.push_layer(&Effects::new().with_blur(2.0));
            journal.fill(shape, Color::WHITE);
            journal.pop_layer();
        });
        // One quad cannot thin out at a bend as much as a blur does.
        rig.render([128, 64], |journal| journal.draw_shadow(shape, 2.0, Color::WHITE))
            .assert_match(&blurred, 24);
    }
}

#[test]
fn gradients_of_every_shape_and_spread_have_their_offsets() {
    let (mut rig, center) = (Rig::new(), vec2(32.0, 16.0));
    let fade = Gradient::new([(0.0, Color::TRANSPARENT), (1.0, Color::WHITE)]);
    let (repeated, reflected) =
        (fade.with_spread(Spread::Repeat), fade.with_spread(Spread::Reflect));
    let turned = Affine2::from_angle(PI / 2.0);
    let cases: [(_, &dyn Fn(Vec2) -> f32); 6] = [
        (repeated.linear(Vec2::ZERO, Vec2::X * 10.0), &|at| (at.x / 10.0).fract()),
        (reflected.linear(Vec2::ZERO, Vec2::X * 10.0).with_transform(turned), &|at| {
            1.0 - (at.y / 10.0 % 2.0 - 1.0).abs()
        }),
        (fade.conic(center, PI), &|at| (center - at).to_angle().rem_euclid(TAU) / TAU),
        (fade.two_circles(center, 4.0, center, 20.0), &|at| (at.distance(center) - 4.0) / 16.0),
        // Each circle passes through the focus, and none reaches to its left.
        (fade.two_circles(center, 0.0, center + Vec2::X * 9.0, 9.0), &|at| {
            if at.x < center.x {
                0.0
            } else {
                at.distance_squared(center) / (18.0 * (at.x - center.x))
            }
        }),
        // A band between two circles of one size.
        (fade.two_circles(center.with_x(0.0), 8.0, center.with_x(64.0), 8.0), &|at| {
            let reach = (64.0 - (at.y - center.y).powi(2)).sqrt();
            if reach.is_nan() { 0.0 } else { (at.x + reach) / 64.0 }
        }),
    ];
    for (paint, offset) in cases {
        let pictures = rig
            .render([64, 32], |journal| journal.draw_rect(Rect::new(0.0, 0.0, 64.0, 32.0), paint));
        pictures.assert_each(|x, y| {
            (offset(center_of(x, y)).clamp(0.0, 1.0) * 255.0).round() as u32 * 0x01010101
        });
    }
}

#[test]
fn a_hard_stop_is_sharp_in_a_gradient_of_any_length() {
    let flag = Gradient::new([
        (0.0, Color::RED),
        (0.3, Color::RED),
        (0.3, Color::BLUE),
        (1.0, Color::BLUE),
    ]);
    let paint = flag.linear(vec2(-2998.0, 0.0), vec2(7002.0, 0.0));
    Rig::new()
        .render([4, 1], |journal| journal.draw_rect(Rect::new(0.0, 0.0, 4.0, 1.0), paint))
        .assert_art(&["RRBB"]);
}

#[test]
fn a_pattern_repeats_its_tile_alone_and_is_sharp_at_any_size() {
    let pattern = Pattern::new(Rect::new(0.0, 0.0, 2.0, 1.0), |tile| {
        tile.draw_rect(Rect::new(-5.0, 0.0, 6.0, 9.0), Color::RED);
        tile.fill(&Path::from_svg("M1 0H9V1H1z").unwrap(), Color::BLUE);
    });
    let (pattern, mut rig) = (pattern.unwrap(), Rig::new());
    for (scale, shift, row) in
        [(1.0, 0.0, ".BRBRBR."), (2.0, 0.0, ".RBBRRB."), (5000.0, 3.0, ".BBRRRR.")]
    {
        let placed = pattern.with_transform(Affine2::from_scale_angle_translation(
            Vec2::splat(scale),
            0.0,
            Vec2::X * shift,
        ));
        let line = Shape::line(vec2(1.0, 0.5), vec2(7.0, 0.5));
        rig.render([8, 1], |journal| journal.fill_pattern(Rect::new(1.0, 0.0, 6.0, 1.0), &placed))
            .assert_art(&[row]);
        rig.render([8, 1], |journal| journal.stroke_pattern(line, 1.0, &placed)).assert_art(&[row]);
    }
}

#[test]
fn rules_land_on_whole_pixels_and_look_alike_at_a_scale_of_one_and_a_half() {
    let pictures = Rig::new().render([6, 60], |journal| {
        journal.resize([6, 60], 1.5);
        for y in [3.0, 10.0, 16.3, 23.5, 30.9] {
            journal.draw_rule(vec2(0.0, y), vec2(4.0, y), 1.0, Color::WHITE);
        }
    });
    for picture in pictures.iter() {
        let column = Vec::from_iter((0..60).map(|y| picture.pixel(2, y)));
        let rules = column.split(|&pixel| pixel == 0).filter(|rule| !rule.is_empty());
        assert_eq!(Vec::from_iter(rules), [[0xffffffff; 2]; 5], "{picture}");
    }
}
