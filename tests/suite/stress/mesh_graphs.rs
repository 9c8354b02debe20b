//! Any graph of mesh nodes, with any arguments, bakes into a sound vertex array or is refused.

use daybook::glam::{Quat, Vec2};
use daybook::mesh::{self, FaceCollection};
use daybook::{Bounds, Color, Image, Mesh};

use super::dice::Dice;

/// A larger mesh is slow, not wrong.
const MAX_FACES: u64 = 2000;

/// Builds the graph that `bytes` stand for, and returns how many of its nodes baked.
pub(crate) fn run(bytes: &[u8]) -> usize {
    let dice = &mut Dice(bytes);
    let mut sound = vec![mesh::cube()];
    while !dice.is_spent() && sound.len() < 24 {
        let [a, b] = [(); 2].map(|()| dice.pick(&sound));
        let node = if dice.below(3) == 0 { generator(dice) } else { combinator(dice, &a, &b) };
        if node.prepare().is_ok() && node.face_count() <= MAX_FACES && bakes(&node) {
            sound.push(node);
        }
    }
    sound.len() - 1
}

fn bakes(mesh: &Mesh) -> bool {
    let Ok(array) = mesh.bake() else { return false };
    let data = array.data().unwrap();
    let count = data.positions.len();
    assert!(data.indices.iter().all(|&index| (index as usize) < count));
    for length in [data.normals.len(), data.colors.len(), data.uvs.len()] {
        assert!(length == 0 || length == count);
    }
    let in_parts: usize = array.parts().iter().map(|part| part.indices.len()).sum();
    assert_eq!((in_parts, in_parts % 3), (data.indices.len(), 0));
    let corners = (0..mesh.face_count()).map(|face| mesh.corner_count(face));
    assert!(in_parts / 3 <= corners.map(|count| count.saturating_sub(2)).sum());
    // The measures go their own way through the graph.
    _ = (mesh.bounds(), mesh.area(), mesh.volume());
    true
}

fn generator(dice: &mut Dice<'_>) -> Mesh {
    let [m, n] = [(); 2].map(|()| dice.pick(&[3, 4, 5, 8, 3, 4, 2, 1, 0, u32::MAX]));
    let (a, b) = (dice.number(), dice.number());
    let outline = |dice: &mut Dice<'_>| dice.list(9, Dice::vec2);
    match dice.below(16) {
        0 => mesh::sphere(m, n),
        1 => mesh::icosphere(m.wrapping_sub(3)),
        2 => mesh::cuboid(dice.vec3()),
        3 => mesh::rounded_box(dice.vec3(), a, m),
        4 => mesh::torus(a, b, m, n),
        5 => mesh::capsule(a, b, m, n),
        6 => mesh::cylinder(a, b, m),
        7 => mesh::cone(a, b, m),
        8 => mesh::ring(a, b, m),
        9 => mesh::grid(m, n),
        10 => mesh::height_field(m, n, move |uv| uv.x * a / (uv.y - b)),
        11 => mesh::polygon(dice.list(12, Dice::vec3)),
        12 => mesh::polygon_with_holes(outline(dice), dice.list(3, outline)),
        13 => mesh::extrude(outline(dice), dice.list(2, outline), a),
        14 => mesh::lathe(outline(dice), m),
        _ => mesh::tube(dice.list(6, Dice::vec3), a, m),
    }
}

fn combinator(dice: &mut Dice<'_>, mesh: &Mesh, other: &Mesh) -> Mesh {
    let (number, vector, every) = (dice.number(), dice.vec3(), u64::from(dice.below(4)) + 1);
    match dice.below(32) {
        0 | 1 => mesh.join(other),
        2 => mesh.repeat(dice.list(4, Dice::matrix)),
        3 => mesh.transform(dice.matrix()),
        4 => mesh.scale(vector),
        5 => mesh.rotate(Quat::from_scaled_axis(vector)),
        6 => mesh.mirror(vector),
        7 => mesh.fit(Bounds { min: dice.vec3(), max: vector }),
        8 => mesh.flip(),
        9 => mesh.filter_faces(move |face| face.index() % every > 0),
        10 => mesh.triangulate(),
        11 => mesh.subdivide(dice.pick(&[1, 2, 0, 40])),
        12 => mesh.map_positions(move |position| position / (position + vector)),
        13 => mesh.flat_normals(),
        14 => mesh.smooth_normals(number),
        15 => mesh.color_gradient((vector, dice.color()), (dice.vec3(), Color::RED)),
        16 => mesh.spherical_uvs().map_uvs(move |uv| uv * Vec2::splat(number)),
        17 => mesh.box_uvs(),
        18 => mesh.texture(&Image::from_fn([1, 1].into(), |_, _| Color::RED).unwrap()),
        19 => mesh.float_attribute(every as u32, move |_| number),
        20 => mesh.morph_to(other),
        21 => mesh::union([mesh.clone(), other.clone()]),
        22 => mesh::difference([mesh.clone(), other.translate(vector)]),
        23 => mesh.convex_hull(),
        24 => mesh.simplify(number),
        25 => mesh.smooth_subdivide(dice.pick(&[1, 0, 40])),
        26 => mesh.displace_by_noise(mesh::Noise::new(number, 2, 0), vector.x),
        27 => mesh.twist(number).taper(vector.x),
        28 => mesh.bend(number),
        29 => mesh.scatter(other, mesh::Scatter::new(3, 0).with_scales(number, vector.x)),
        30 => {
            let outline = mesh::Outline::polygon(dice.list(9, Dice::vec2))
                .offset(vector.x, mesh::Corners::Round);
            outline.extrude_beveled(1.0, mesh::Bevel::new(number, 2)).join(outline.lathe(3))
        }
        _ => mesh.cache(),
    }
}
