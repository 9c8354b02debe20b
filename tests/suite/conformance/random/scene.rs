//! A scene as plain data, so that a failing one can be shrunk and printed. Scenes are crowded and
//! mostly of few states, so that there is much to merge and move.

use daybook::glam::{Affine2, Mat2, Vec2};
use daybook::{Color, Rect};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::props::TEXTURES;

pub(super) const SIZE_PX: [u32; 2] = [128, 96];

#[derive(Clone, Debug)]
pub(super) struct Scene {
    pub(super) scale_factor: f32,
    pub(super) items: Vec<Item>,
}

#[derive(Clone, Debug)]
pub(super) enum Item {
    Draw(Draw),
    /// A small rectangle of every texture, in a row from this point.
    AllTextures(Vec2),
    UpdateTexture(usize, Color),
    Within(Scope, Vec<Item>),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Scope {
    Matrix(Affine2),
    Clip(Rect),
    RoundClip(Rect),
    /// Half of the rectangle.
    PathClip(Rect),
    Recording,
    Layer(Treatment),
    Viewport(Rect),
    /// A new target, which is then drawn at this point.
    Target(Vec2),
    /// A camera that sees the plane lean away by this much along x and y.
    Perspective(Vec2),
}

/// What is done to a layer.
#[derive(Clone, Copy, Debug)]
pub(super) enum Treatment {
    Faded,
    Multiplied,
    Masked(Rect),
    Shadowed,
    Frosted,
}

#[derive(Clone, Debug)]
pub(super) struct Draw {
    pub(super) shape: Shape,
    pub(super) rect: Rect,
    pub(super) color: Color,
    pub(super) material: usize,
    pub(super) texture: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Quad,
    /// A quad that shows a quarter of its texture.
    Tile,
    Triangle,
    Hairline,
    Smooth,
    Conic,
    Mesh,
    Morph,
    Fill,
    Stroke,
    /// A polyline that is long enough to be drawn segment by segment.
    Chart,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    /// Whole positions, quarter turns, mirrors and whole zooms.
    OnPixels,
    /// Any position, turn, zoom and perspective.
    Anywhere,
}

/// It uses the default material, and these two.
pub(super) fn any_scene(
    placement: Placement,
    materials: [usize; 2],
) -> impl Strategy<Value = Scene> {
    let recordable = leaf(placement, materials)
        .prop_recursive(2, 8, 4, move |item| within(recordable_scope(placement), item));
    let leaf = prop_oneof![12 => leaf(placement, materials), 1 => within(Just(Scope::Recording), recordable)];
    let item = leaf.prop_recursive(3, 24, 8, move |item| within(scope(placement), item));
    let scale_factors = match placement {
        Placement::OnPixels => vec![1.0, 1.0, 2.0],
        Placement::Anywhere => vec![1.0, 1.25, 1.5],
    };
    (select(scale_factors), vec(item, 1..24))
        .prop_map(|(scale_factor, items)| Scene { scale_factor, items })
}

fn within(
    scope: impl Strategy<Value = Scope>,
    item: impl Strategy<Value = Item>,
) -> impl Strategy<Value = Item> {
    (scope, vec(item, 1..8)).prop_map(|(scope, items)| Item::Within(scope, items))
}

fn leaf(placement: Placement, materials: [usize; 2]) -> impl Strategy<Value = Item> {
    prop_oneof![
        120 => draw(placement, materials).prop_map(Item::Draw),
        4 => (select(vec![0, 4, 5, 6]), color()).prop_map(|(texture, color)| Item::UpdateTexture(texture, color)),
        1 => point(placement).prop_map(Item::AllTextures),
    ]
}

fn recordable_scope(placement: Placement) -> impl Strategy<Value = Scope> {
    // A blur would spread the pixel at a slanted edge that two programs may round differently.
    let treatments =
        [Treatment::Faded, Treatment::Multiplied, Treatment::Shadowed, Treatment::Frosted];
    let count = if placement == Placement::OnPixels { 4 } else { 2 };
    let masked = rect(placement, 24).prop_map(Treatment::Masked);
    prop_oneof![
        3 => prop_oneof![3 => select(treatments[..count].to_vec()), 1 => masked].prop_map(Scope::Layer),
        4 => transform(placement).prop_map(Scope::Matrix),
        4 => rect(placement, 24).prop_map(Scope::Clip),
        1 => rect(placement, 24).prop_map(Scope::RoundClip),
        1 => rect(placement, 24).prop_map(Scope::PathClip),
    ]
}

fn scope(placement: Placement) -> impl Strategy<Value = Scope> {
    let lean = (-0.25..0.25_f32, -0.25..0.25_f32).prop_map(Vec2::from);
    let seen_askew = match placement {
        Placement::OnPixels => transform(placement).prop_map(Scope::Matrix).boxed(),
        Placement::Anywhere => lean.prop_map(Scope::Perspective).boxed(),
    };
    prop_oneof![
        10 => recordable_scope(placement),
        1 => point(placement).prop_map(Scope::Target),
        1 => rect(placement, 24).prop_map(Scope::Viewport),
        1 => seen_askew,
    ]
}

fn draw(placement: Placement, materials: [usize; 2]) -> impl Strategy<Value = Draw> {
    use Shape::*;
    let any_shape =
        || select(vec![Quad, Quad, Tile, Triangle, Smooth, Mesh, Morph, Fill, Stroke, Chart, Text]);
    let small_texture = || (1..3_usize).prop_map(Some);
    // Each mixture of these has programs of its own, which a software driver is slow to compile.
    let look = prop_oneof![
        4 => (select(vec![Quad, Tile, Triangle, Fill]), Just(0), texture().prop_map(Some)),
        1 => (Just(Conic), Just(0), Just(None)),
        1 => (Just(Hairline), select(vec![0, materials[0]]), Just(None)),
        5 => (any_shape(), Just(0), prop_oneof![Just(None), small_texture()]),
        7 => (select(vec![Quad, Tile, Triangle, Smooth, Mesh, Morph, Fill]), select(materials.to_vec()), small_texture()),
    ];
    (look, rect(placement, 10), color()).prop_map(|((shape, material, texture), rect, color)| {
        Draw { shape, rect, color, material, texture }
    })
}

fn texture() -> impl Strategy<Value = usize> {
    prop_oneof![2 => 0..4_usize, 1 => 0..TEXTURES]
}

fn color() -> impl Strategy<Value = Color> {
    (any::<[u8; 3]>(), prop_oneof![Just(255), 60..255_u8])
        .prop_map(|([r, g, b], a)| Color::rgba(r, g, b, a))
}

/// Positions and zooms are binary fractions, so that where nothing is turned the products are
/// exact, and a whole row of pixels cannot hang on the order in which matrices are multiplied.
fn point(placement: Placement) -> impl Strategy<Value = Vec2> {
    let steps = if placement == Placement::OnPixels { 1.0 } else { 16.0 };
    (-16.0..112.0_f32, -16.0..80.0_f32)
        .prop_map(move |point| (Vec2::from(point) * steps).round() / steps)
}

/// With sides of up to `steps` times 4.
fn rect(placement: Placement, steps: u8) -> impl Strategy<Value = Rect> {
    (point(placement), 1..=steps, 1..=steps)
        .prop_map(|(min, x, y)| Rect::from_min_size(min, Vec2::new(x.into(), y.into()) * 4.0))
}

/// About the middle of the screen, so that most of a scene stays in view.
fn transform(placement: Placement) -> impl Strategy<Value = Affine2> {
    let zoom = || (5..14_u8).prop_map(|eighths| f32::from(eighths) / 8.0);
    let linear = match placement {
        Placement::OnPixels => select(vec![
            Mat2::IDENTITY,
            Mat2::from_cols(Vec2::Y, Vec2::NEG_X),
            Mat2::from_diagonal(Vec2::new(-1.0, 1.0)),
            Mat2::from_diagonal(Vec2::new(2.0, 1.0)),
        ])
        .boxed(),
        Placement::Anywhere => (zoom(), zoom(), prop_oneof![Just(0.0), -3.2..3.2_f32])
            .prop_map(|(x, y, angle)| Mat2::from_scale_angle(Vec2::new(x, y), angle))
            .boxed(),
    };
    let middle = Vec2::new(48.0, 32.0);
    (linear, point(placement))
        .prop_map(move |(linear, to)| Affine2::from_mat2_translation(linear, to - linear * middle))
}
