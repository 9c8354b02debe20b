//! Reordering keeps every pair of draws that share a pixel in order.

use daybook_base::Color;
use daybook_journal::glam::{Mat4, Vec2, Vec3};
use daybook_journal::ir::{Batches, Call};
use daybook_journal::{Blend, Journal, Limits, Material, Rect, Sdf, Vertex};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{cube, materials, texture};

const SIDE_PX: usize = 48;

/// The colour of each record, in the order of drawing. This alone knows how records are packed.
pub(crate) fn colors_in_order(batches: &Batches) -> Vec<Color> {
    let draws = materials(batches).flat_map(|material| batches.draws(material));
    let stream: Vec<u8> = batches.stream().flat_map(|(_, bytes)| bytes).copied().collect();
    let records = draws.flat_map(|draw| {
        let block = &batches.uniforms()[batches.uniform_offsets(draw)[0] as usize..];
        let first_texel = u32::from_ne_bytes(block[64..68].try_into().unwrap());
        let count = match draw.call {
            Call::Quads { count } | Call::Mesh { instances: count, .. } => count,
            Call::Vertices { count } => count / 2,
            _ => unreachable!(),
        };
        stream[16 * first_texel as usize..].chunks(32).take(count as usize)
    });
    records.map(|record| Color::rgba(record[24], record[25], record[26], record[27])).collect()
}

#[derive(Clone, Debug)]
struct Shape {
    kind: u8,
    material: usize,
    place: Vec2,
    size: Vec2,
    radians: f32,
    clip: Option<Rect>,
}

fn shapes() -> impl Strategy<Value = Vec<Shape>> {
    // Quarters of a pixel put many edges exactly on centres and borders.
    let point = |range: std::ops::Range<i16>| {
        [range.clone(), range].prop_map(|xy| Vec2::from(xy.map(f32::from)) / 4.0)
    };
    let size = || prop_oneof![8 => point(1..32), 1 => point(1..400), 2 => Just(Vec2::splat(4.0))];
    let place = || prop_oneof![8 => point(-16..200), 1 => Just(Vec2::splat(8.0))];
    let clip = proptest::option::weighted(
        0.2,
        (place(), point(1..120)).prop_map(|(min, size)| Rect::from_min_size(min, size)),
    );
    let radians = prop_oneof![3 => Just(0.0), 1 => 0.0..6.3_f32];
    let shape = (0..6_u8, 0..5_usize, place(), size(), radians, clip).prop_map(
        |(kind, material, place, size, radians, clip)| Shape {
            kind,
            material,
            place,
            size,
            radians,
            clip,
        },
    );
    proptest::collection::vec(shape, 1..250)
}

impl Shape {
    /// Whether it can touch this pixel, worked out without the journal's bounds.
    fn covers(&self, center: Vec2) -> bool {
        let local = Vec2::from_angle(-self.radians).rotate(center - self.place) / self.size;
        let is_inside = match self.kind {
            3 => local.min_element() >= 0.0 && local.element_sum() <= 1.0,
            4 => (0.0..=1.0).contains(&local.x) && (local.y * self.size.y).abs() <= 0.5,
            _ => local.min_element() >= 0.0 && local.max_element() <= 1.0,
        };
        let is_clipped = self.clip.is_some_and(|clip| !clip.contains(center));
        is_inside && !is_clipped
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn overlapping_draws_keep_their_order(frames in [shapes(), shapes()]) {
        let looks =
            [Blend::OVER, Blend::ADD, Blend::SCREEN].map(|blend| Material::new().with_blend(blend));
        let looks = [&looks[..], &[Material::opaque(), Material::lit()]].concat();
        let (picture, cube) = (texture(2), cube());
        // The second frame meets what the first left in the journal.
        let mut journal = Journal::new([SIDE_PX as u32; 2]);
        for shapes in frames {
            for (index, shape) in shapes.iter().enumerate() {
                let (color, rect) =
                    (Color::rgb(index as u8, 0, 0), Rect::from_min_size(Vec2::ZERO, shape.size));
                journal.reset();
                journal.set_material(&looks[shape.material]);
                shape.clip.inspect(|&clip| journal.push_clip(clip));
                journal.translate(shape.place);
                journal.rotate(shape.radians);
                let corners =
                    [Vec2::ZERO, Vec2::X, Vec2::Y].map(|corner| Vertex::from(corner * shape.size));
                match shape.kind {
                    0 => journal.draw_rect(rect, color),
                    1 => journal.draw_rect(rect, daybook_journal::Paint::from(&picture).with_color(color)),
                    2 => journal.draw_sdf(Sdf::rounded_rect(rect, 0.0), color),
                    3 => journal.draw_triangles(&corners, color),
                    4 => journal.draw_lines(&corners[..2], color),
                    _ => {
                        journal.scale(shape.size);
                        journal.transform(Mat4::from_translation(Vec3::splat(0.5)));
                        journal.draw_mesh(&cube, color);
                    }
                }
            }
            let drawn = colors_in_order(journal.batch(&Limits::default()).unwrap());
            let turns = Vec::from_iter(
                (0..shapes.len())
                    .map(|index| drawn.iter().position(|color| usize::from(color.r) == index)),
            );

            for pixel in 0..SIDE_PX * SIDE_PX {
                let center = Vec2::new((pixel % SIDE_PX) as f32, (pixel / SIDE_PX) as f32) + 0.5;
                let here =
                    Vec::from_iter((0..shapes.len()).filter(|&index| shapes[index].covers(center)));
                for (at, &later) in here.iter().enumerate() {
                    prop_assert!(turns[later].is_some(), "draw {later} was dropped");
                    for &earlier in &here[..at] {
                        let depth_decides =
                            shapes[earlier].material >= 3 && shapes[later].material >= 3;
                        prop_assert!(
                            depth_decides || turns[earlier] < turns[later],
                            "{later} passed {earlier} at {center}"
                        );
                    }
                }
            }
        }
    }
}
