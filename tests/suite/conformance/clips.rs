//! An upright clip keeps the pixels whose centres are inside it, and any other has the soft edge of
//! a fill, however the journal chooses to apply them.

use daybook::glam::{Affine2, Mat4, Vec2};
use daybook::paint::{Canvas, Path, Shape};
use daybook::{Batching, Color, DrawError, Journal, Material, Rect, RenderTarget, Sdf, Vertex};

use super::props::{area, art, cell, center_of, corners, noise, panel, polygons, under};
use crate::support::{Pictures, Rig};

const RED: u32 = 0xff0000ff;
const EVERYWHERE: Rect = Rect::new(-100.0, -100.0, 400.0, 400.0);

/// How far a point is inside a convex outline that is counter-clockwise where y is down.
fn depth_within(outline: &[Vec2], point: Vec2) -> f32 {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    edges.map(|(&a, &b)| (point - a).perp_dot((b - a).normalize())).fold(f32::MAX, f32::min)
}

/// `inside` at a positive depth and transparent at a negative one, but for the pixels on the edge.
fn by_depth(depth: f32, inside: u32) -> Option<u32> {
    (depth.abs() > std::f32::consts::FRAC_1_SQRT_2).then_some(if depth > 0.0 { inside } else { 0 })
}

/// Clips to `rect` turned about its top left corner.
fn push_turned_clip(journal: &mut Journal, rect: Rect, radians: f32) {
    let matrix = Mat4::from_translation(rect.min.extend(0.0)) * Mat4::from_rotation_z(radians);
    under(journal, matrix, |journal| journal.push_clip(rect.translated(-rect.min)));
}

fn turned(rect: Rect, radians: f32) -> [Vec2; 4] {
    let matrix = Affine2::from_angle_translation(radians, rect.min);
    corners(rect).map(|corner| matrix.transform_point2(corner - rect.min))
}

#[test]
fn meshes_and_rectangles_keep_their_order_under_one_clip() {
    let [left, right] = [0, 200].map(|x| panel(area(x, 0, 100, 100)).bake().unwrap());
    let pictures = Rig::new().render([300, 100], |journal| {
        journal.push_clip(area(0, 50, 300, 50));
        journal.draw_mesh(&left, Color::RED);
        journal.draw_rect(area(100, 0, 200, 100), Color::GREEN);
        journal.draw_mesh(&right, Color::BLUE);
        journal.pop_clip();
    });
    pictures.assert_each(
        |x, y| if y < 50 { 0 } else { [RED, 0x00ff00ff, 0x0000ffff][x as usize / 100] },
    );
}

#[test]
fn nested_clips_intersect_and_pop_back() {
    let pictures = Rig::new().render_forms([6, 4], |journal, form| {
        form.draw(journal, EVERYWHERE, Color::BLUE);
        journal.push_clip(Rect::new(0.5, 0.4, 4.0, 2.2));
        form.draw(journal, EVERYWHERE, Color::GREEN);
        journal.translate(Vec2::new(6.0, 1.0));
        journal.scale(Vec2::new(-2.0, 1.0));
        journal.push_clip(area(0, 0, 2, 9));
        form.draw(journal, EVERYWHERE, Color::RED);
        journal.pop_clip();
        journal.set_matrix(Mat4::IDENTITY);
        form.draw(journal, area(0, 2, 1, 2), Color::WHITE);
        journal.pop_clip();
        form.draw(journal, cell(5, 3), Color::YELLOW);
    });
    pictures.assert_art(&["GGGGBB", "GGRRBB", "WGRRBB", "BBBBBY"]);
}

#[test]
fn a_clip_only_hides_and_moves_nothing() {
    let (texture, clip) = (noise([9, 7], 0), Rect::new(5.3, 4.5, 14.4, 9.0));
    let scene = |journal: &mut Journal| {
        journal.draw_rect(Rect::new(1.2, 0.7, 15.0, 11.0), &texture);
        journal.draw_sdf(Sdf::ellipse(area(12, 2, 11, 14)), Color::rgba(0, 255, 0, 99));
        journal.rotate(0.4);
        journal.draw_rect(area(6, 3, 18, 6), &texture);
        journal.draw_lines(&[Vec2::ZERO, Vec2::new(30.0, 2.0)].map(Vertex::from), Color::WHITE);
    };
    let mut rig = Rig::new();
    let whole = rig.render([24, 18], scene);
    let clipped = rig.render([24, 18], |journal| {
        journal.push_clip(clip);
        scene(journal);
    });
    for (clipped, whole) in clipped.into_iter().zip(whole) {
        let expected = |x, y| if clip.contains(center_of(x, y)) { whole.pixel(x, y) } else { 0 };
        Pictures::from(clipped).assert_each(expected);
    }
}

#[test]
fn turned_clips_nest_with_upright_ones_and_pop_back() {
    let (outer, upright, inner) = (area(10, -2, 24, 18), area(3, 4, 22, 30), area(2, 14, 30, 7));
    let pictures = Rig::new().render_forms([32, 28], |journal, form| {
        push_turned_clip(journal, outer, 0.5);
        form.draw(journal, EVERYWHERE, Color::BLUE);
        journal.push_clip(upright);
        push_turned_clip(journal, inner, -0.3);
        form.draw(journal, EVERYWHERE, Color::RED);
        journal.pop_clip();
        journal.pop_clip();
        form.draw(journal, area(0, 0, 32, 5), Color::GREEN);
        journal.pop_clip();
        form.draw(journal, area(0, 27, 32, 1), Color::WHITE);
    });
    pictures.assert_where(|x, y| {
        let depth = |outline: [Vec2; 4]| depth_within(&outline, center_of(x, y));
        let color = match y {
            27 => return Some(0xffffffff),
            ..5 => 0x00ff00ff,
            _ => by_depth(depth(turned(inner, -0.3)), RED)
                .map(|inner| if upright.contains(center_of(x, y)) { inner } else { 0 })?,
        };
        by_depth(depth(turned(outer, 0.5)), if color == 0 { 0x0000ffff } else { color })
    });
}

// Chromium's software rasteriser snaps corners to sixteenths of a pixel, which is too coarse for
// this.
#[cfg(not(target_family = "wasm"))]
#[test]
fn white_under_a_shaped_clip_equals_a_white_fill_of_that_shape() {
    let star: Path =
        (0..5_u8).map(|at| Vec2::from_angle(f32::from(at) * 2.5133) * 15.0 + 16.3).collect();
    let shapes = [
        Shape::rounded_rect(Rect::new(2.3, 3.0, 27.0, 22.5), 8.0),
        Shape::circle(Vec2::new(15.2, 16.0), 11.7),
        Shape::ellipse(area(1, 9, 30, 12)),
        Shape::pie(Vec2::splat(16.0), 14.0, 0.3, 4.0),
        Shape::from(&star),
    ];
    let mut rig = Rig::new();
    for shape in shapes {
        for matrix in
            [Mat4::IDENTITY, Mat4::from_rotation_z(0.2) * Mat4::from_scale([1.1, 0.8, 1.0].into())]
        {
            let filled = rig.render([32, 32], |journal| {
                under(journal, matrix, |journal| journal.fill(shape, Color::WHITE));
            });
            let clipped = rig.render([32, 32], |journal| {
                under(journal, matrix, |journal| journal.push_clip_shape(shape));
                journal.draw_rect(EVERYWHERE, Color::WHITE);
            });
            clipped.assert_match(&filled, 2);
        }
    }
}

#[test]
fn nested_shaped_clips_multiply() {
    let top_half = polygons(&[&corners(Rect::new(0.0, -9.0, 2.0, 9.5))]);
    let pictures = Rig::new().render_forms([3, 1], |journal, form| {
        journal.push_clip_shape(&top_half);
        journal.push_clip_shape(Shape::rounded_rect(Rect::new(0.5, -9.0, 20.0, 20.0), 1.0));
        form.draw(journal, EVERYWHERE, Color::WHITE);
    });
    pictures.assert_pixels(&[0x40404040, 0x80808080, 0]);
}

#[test]
fn shaped_and_turned_clips_end_no_batch() {
    let (texture, wedge) = (noise([4, 4], 0), polygons(&[&corners(area(0, 0, 9, 9))[..3]]));
    Rig::new().each([100, 12], |canvas| {
        for index in 0..9 {
            let journal = &mut canvas.journal;
            journal.translate(Vec2::X * 10.0);
            match index % 3 {
                0 => journal.push_clip_shape(Shape::circle(Vec2::splat(5.0), 4.0)),
                1 => journal.push_clip_shape(&wedge),
                _ => push_turned_clip(journal, area(2, 2, 6, 6), 0.3),
            }
            journal.draw_rect(area(0, 0, 9, 9), &texture);
            journal.pop_clip();
        }
        let is_merged = canvas.journal.options().batching == Batching::Merged;
        assert_eq!(canvas.flush().draw_calls, if is_merged { 1 } else { 9 });
    });
}

fn push_shape_clip(journal: &mut Journal, rect: Rect) {
    journal.push_clip_shape(&polygons(&[&corners(rect)]));
}

#[test]
fn a_shape_clip_leaves_no_trace_for_the_next() {
    let pictures = Rig::new().render([6, 2], |journal| {
        journal.set_material(&Material::opaque());
        let pair = |x| polygons(&[&corners(cell(x, 0)), &corners(cell(x + 2, 1))]);
        for (x, color) in [(0, Color::RED), (1, Color::GREEN), (3, Color::BLUE)] {
            journal.push_clip_shape(&pair(x));
            journal.draw_rect(EVERYWHERE, color);
            journal.pop_clip();
        }
    });
    pictures.assert_art(&["RG.B..", "..RG.B"]);
}

#[test]
fn a_shape_clip_outlasts_flushes_targets_and_clears() {
    Rig::new().each([4, 2], |canvas| {
        let target = RenderTarget::new([2, 1]).unwrap();
        let ends = polygons(&[&corners(area(0, 0, 3, 1)), &corners(area(1, 1, 3, 1))]);
        canvas.journal.push_clip_shape(&ends);
        canvas.journal.draw_rect(EVERYWHERE, Color::RED);
        canvas.read_back(None).assert_art(&["RRR.", ".RRR"]);
        canvas.journal.clear(Color::GREEN);
        canvas.journal.push_target(&target);
        push_shape_clip(&mut canvas.journal, cell(1, 0));
        canvas.journal.draw_rect(EVERYWHERE, &art(&["B"]));
        canvas.journal.pop_clip();
        canvas.journal.pop_target();
        canvas.journal.draw_rect(area(1, 0, 2, 1), target.texture());
        canvas.journal.draw_rect(area(0, 1, 2, 1), Color::WHITE);
        canvas.read_back(None).assert_art(&["GGB.", ".WGG"]);
    });
}

#[test]
fn shape_clips_nest_to_their_limit_and_then_give_an_error() {
    Rig::new().each([256, 1], |canvas| {
        for x in 1..=255 {
            push_shape_clip(&mut canvas.journal, area(x, 0, 256, 1));
        }
        canvas.journal.draw_rect(EVERYWHERE, Color::RED);
        canvas.read_back(None).assert_each(|x, _| if x == 255 { RED } else { 0 });
        push_shape_clip(&mut canvas.journal, EVERYWHERE);
        canvas.journal.draw_rect(EVERYWHERE, Color::GREEN);
        let outcome = canvas.journal.flush(canvas.backend);
        assert!(matches!(outcome, Err(DrawError::LimitExceeded { .. })), "{outcome:?}");
    });
}

#[test]
fn senseless_clips_hide_everything_and_huge_ones_nothing() {
    let rows = [
        (area(3, 9, -9, -9), 0),
        (area(1, 0, 0, 9), 0),
        (area(-9, -9, 5, 5), 0),
        (area(1_000_000, 0, 9, 9), 0),
        (Rect::new(f32::NAN, 0.0, 9.0, 9.0), 0),
        (Rect::new(-1e9, -1e9, 2e9, 2e9), RED),
        (Rect { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY }, RED),
    ];
    let pictures = Rig::new().render_forms([rows.len() as u32, 2], |journal, form| {
        for (x, (clip, _)) in (0..).zip(rows) {
            journal.push_clip(clip);
            form.draw(journal, cell(x, 0), Color::RED);
            journal.pop_clip();
        }
        journal.push_clip_shape(&Path::new());
        form.draw(journal, EVERYWHERE, Color::GREEN);
    });
    pictures.assert_each(|x, y| if y == 0 { rows[x as usize].1 } else { 0 });
}
