//! Makes scenes that are crowded and mostly of few states, so that there is much to merge and move.

use daybook::glam::{Affine2, Mat2, Vec2};
use daybook::{Color, Rect};
use proptest::collection::vec;
use proptest::prelude::*;

use super::scene::{Draw, Item, MATERIALS, Shape, TEXTURES};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    /// Whole positions, quarter turns, mirrors and whole zooms.
    OnPixels,
    /// Any position, turn and zoom.
    Anywhere,
}

pub(super) fn scene(placement: Placement) -> impl Strategy<Value = Vec<Item>> {
    let leaf = prop_oneof![
        30 => draw(placement).prop_map(Item::Draw),
        1 => vec(draw(placement), 1..6).prop_map(Item::Recorded),
        1 => color().prop_map(Item::UpdateTexture),
    ];
    let item = leaf.prop_recursive(3, 24, 8, move |item| {
        let items = || vec(item.clone(), 1..8);
        prop_oneof![
            4 => (transform(placement), items()).prop_map(|(matrix, items)| Item::Transformed(matrix, items)),
            4 => (rect(placement, 24), items()).prop_map(|(rect, items)| Item::Clipped(rect, items)),
            1 => (rect(placement, 24), items()).prop_map(|(rect, items)| Item::ClippedToTriangle(rect, items)),
            1 => (point(placement), items()).prop_map(|(at, items)| Item::Offscreen(at, items)),
        ]
    });
    vec(item, 1..24)
}

fn draw(placement: Placement) -> impl Strategy<Value = Draw> {
    let others = vec![Shape::Triangle, Shape::Hairline, Shape::Smooth, Shape::Mesh, Shape::Morph];
    let shape = prop_oneof![2 => Just(Shape::Quad), 3 => prop::sample::select(others)];
    let material = prop_oneof![0..2_usize, 0..MATERIALS];
    (shape, rect(placement, 10), color(), material, prop::option::of(0..TEXTURES)).prop_map(
        |(shape, rect, color, material, texture)| Draw { shape, rect, color, material, texture },
    )
}

fn color() -> impl Strategy<Value = Color> {
    (any::<[u8; 3]>(), prop_oneof![Just(255), 60..255_u8])
        .prop_map(|([r, g, b], a)| Color::rgba(r, g, b, a))
}

fn point(placement: Placement) -> impl Strategy<Value = Vec2> {
    let snap =
        move |point: Vec2| if placement == Placement::OnPixels { point.round() } else { point };
    (-16.0..112.0_f32, -16.0..80.0_f32).prop_map(move |point| snap(point.into()))
}

/// With sides of up to `steps` times 4.
fn rect(placement: Placement, steps: u8) -> impl Strategy<Value = Rect> {
    (point(placement), 1..=steps, 1..=steps)
        .prop_map(|(min, x, y)| Rect::from_min_size(min, Vec2::new(x.into(), y.into()) * 4.0))
}

/// About the middle of the screen, so that most of a scene stays in view.
fn transform(placement: Placement) -> impl Strategy<Value = Affine2> {
    let linear = match placement {
        Placement::OnPixels => prop::sample::select(vec![
            Mat2::IDENTITY,
            Mat2::from_cols(Vec2::Y, Vec2::NEG_X),
            Mat2::from_diagonal(Vec2::new(-1.0, 1.0)),
            Mat2::from_diagonal(Vec2::new(2.0, 1.0)),
        ])
        .boxed(),
        Placement::Anywhere => (0.6..1.7_f32, 0.6..1.7_f32, prop_oneof![Just(0.0), -3.2..3.2_f32])
            .prop_map(|(x, y, angle)| Mat2::from_scale_angle(Vec2::new(x, y), angle))
            .boxed(),
    };
    let middle = Vec2::new(48.0, 32.0);
    (linear, point(placement))
        .prop_map(move |(linear, to)| Affine2::from_mat2_translation(linear, to - linear * middle))
}
