//! Flat regions, and the solids that are made from them.

use std::f64::consts::PI;

use daybook_mesh::glam::{Vec2, vec2};
use daybook_mesh::{Bevel, Corners, Mesh, Outline, extrude, polygon_with_holes};

use crate::support::assert_near;

fn square(x: f32, y: f32, side: f32) -> Vec<Vec2> {
    vec![vec2(x, y), vec2(x + side, y), vec2(x + side, y + side), vec2(x, y + side)]
}

/// Its volume, if it is closed as a program that reads an STL sees it: two faces at each edge.
#[track_caller]
fn printed_volume(mesh: &Mesh) -> f64 {
    let mut edges = std::collections::HashMap::<_, u32>::new();
    for triangle in crate::support::triangles(mesh) {
        let corners = triangle.map(|it| (it.position + 0.0).to_array().map(f32::to_bits));
        (0..3).for_each(|side| {
            *edges.entry((corners[side], corners[(side + 1) % 3])).or_default() += 1;
        });
    }
    assert!(
        edges.iter().all(|(&(from, to), &count)| count == 1 && edges.contains_key(&(to, from)))
    );
    mesh.volume().unwrap()
}

#[test]
fn holes_may_line_up_overlap_or_cross_the_edge() {
    let cases = [
        (vec![square(2.0, 2.0, 2.0), square(6.0, 2.0, 2.0)], 92.0),
        (vec![square(2.0, 2.0, 4.0), square(4.0, 4.0, 4.0)], 72.0),
        (vec![square(8.0, 4.0, 4.0)], 92.0),
        (vec![square(2.0, 2.0, 2.0), square(4.0, 4.0, 2.0)], 92.0),
    ];
    for (holes, volume) in cases {
        assert_near(printed_volume(&extrude(square(0.0, 0.0, 10.0), holes, 1.0)), volume, 1e-5);
    }
}

#[test]
fn any_polygons_extrude_into_a_closed_solid_with_or_without_a_bevel() {
    for seed in 0..200 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut coordinate =
            || if seed % 2 == 0 { f32::from(rng.u8(..6)) } else { 6.0 * rng.f32() };
        let [edge, hole] = [7, 4]
            .map(|count| Outline::polygon((0..count).map(|_| vec2(coordinate(), coordinate()))));
        let outline = edge.difference([hole]);
        let (area, volume) = (outline.area().unwrap(), printed_volume(&outline.extrude(1.0)));
        assert!((area - volume).abs() < 1e-3, "seed {seed}: {area} {volume}");
        let beveled = outline.extrude_beveled(1.0, Bevel::new(0.2, 2));
        assert!(beveled.is_closed().unwrap(), "seed {seed}");
        assert!((-1e-6..=volume + 1e-3).contains(&beveled.volume().unwrap()), "seed {seed}");
    }
}

#[test]
fn a_bevel_takes_off_what_it_says() {
    let block = Outline::polygon(square(0.0, 0.0, 4.0)).extrude_beveled(2.0, Bevel::new(0.5, 1));
    let frustum = 0.5 / 3.0 * (16.0 + 12.0 + 9.0);
    assert_near(printed_volume(&block), 16.0 + 2.0 * frustum, 1e-5);
}

#[test]
fn outlines_have_booleans_and_an_offset() {
    let [a, b] = [0.0, 1.0].map(|at| Outline::polygon(square(at, at, 2.0)));
    let areas = [a.union([b.clone()]), a.intersection([b.clone()]), a.difference([b])];
    assert_eq!(areas.map(|it| it.area().unwrap()), [7.0, 1.0, 3.0]);
    assert_near(a.offset(1.0, Corners::Sharp).area().unwrap(), 16.0, 1e-5);
    assert_near(a.offset(1.0, Corners::Round).area().unwrap(), 12.0 + PI, 1e-3);
    assert_near(a.offset(-0.5, Corners::Round).area().unwrap(), 1.0, 1e-5);
    assert_eq!(a.offset(-1.5, Corners::Round).bounds().unwrap(), None);
    assert_near(Outline::rounded_rect(vec2(4.0, 2.0), 1.0, 64).area().unwrap(), 4.0 + PI, 1e-3);
}

#[test]
fn a_turned_outline_is_a_solid() {
    let circle = Outline::circle(1.0, 128);
    assert_near(printed_volume(&circle.lathe(128)), 4.0 / 3.0 * PI, 0.002);
    let pipe = circle.difference([Outline::circle(0.5, 128)]).translate(vec2(3.0, 0.0)).lathe(128);
    assert_near(printed_volume(&pipe), 6.0 * PI * 0.75 * PI, 0.002);
}

#[test]
fn a_polygon_keeps_the_points_along_a_straight_edge() {
    let corners = [[0.0, 0.0], [1.0, 0.0], [2.0, 0.0], [2.0, 2.0]].map(Vec2::from);
    let polygon = polygon_with_holes(corners, []);
    assert_eq!((polygon.bake().unwrap().triangle_count(), polygon.area().unwrap()), (2, 2.0));
}

#[test]
fn rings_that_touch_cross_and_double_back_fill_as_their_outlines_do() {
    let mut state = 17_u32;
    let mut next = || {
        state = state.wrapping_mul(1664525).wrapping_add(1013904223);
        (state >> 30) as f32
    };
    for _ in 0..2000 {
        let [outline, holes @ ..] =
            [6, 4, 3].map(|count| Vec::from_iter((0..count).map(|_| vec2(next(), next()))));
        let cut = Outline::polygon(outline.clone()).difference(holes.clone().map(Outline::polygon));
        let (found, expected) = (polygon_with_holes(outline, holes), cut.fill());
        assert!((found.area().unwrap() - expected.area().unwrap()).abs() < 1e-4);
    }
}
