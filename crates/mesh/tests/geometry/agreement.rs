//! For every built-in node, and for random graphs of them, the bulk path and baking say what the
//! per-corner queries say.

use daybook_mesh::glam::{Mat4, Quat, UVec2, Vec2, Vec3, vec2, vec3, vec4};
use daybook_mesh::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

/// Every generator, at a resolution that depends on `n`.
pub(crate) fn generators(n: u32) -> Vec<Mesh> {
    let hole = vec![vec2(0.2, 0.2), vec2(0.8, 0.3), vec2(0.4, 2.0)];
    let slope =
        Image::from_fn(UVec2::new(n + 1, 3), |x, y| Color::hsv(0.0, 0.0, (x * y) as f32 / 9.0));
    let mut buffers = cube().texture(&swatch(Color::RED)).faces(0..6).unwrap();
    buffers.textures.push(swatch(Color::RED));
    vec![
        triangle(Vec3::X, Vec3::Y, Vec3::Z),
        quad(Vec3::ZERO, Vec3::X, vec3(0.3, 0.3, 0.0), Vec3::Y),
        polygon(L_SHAPE.map(|point| point.extend(1.0))),
        polygon_with_holes(L_SHAPE, [hole.clone()]),
        grid(n + 1, 2),
        disc(1.5, n + 3),
        ring(0.5, 1.0, n + 3),
        cuboid(vec3(1.0, 2.0, 3.0)),
        rounded_box(vec3(1.0, 2.0, 0.5), 0.25, 1),
        sphere(n + 3, 2 + n % 3),
        icosphere(n % 2),
        cylinder(0.5, 2.0, n + 3),
        cone(0.5, 2.0, n + 3),
        capsule(0.5, 1.0, n + 3, 2),
        torus(1.0, 0.25, n + 3, 3),
        parametric(n + 1, 2, |uv| vec3(uv.x, -uv.y, uv.x * uv.y)),
        height_field(2, n + 1, |uv| (uv.x * 3.0).sin() * uv.y),
        height_field_from_image(&slope.unwrap()),
        extrude(L_SHAPE, [hole], 0.5),
        lathe([Vec2::Y, Vec2::ONE, vec2(1.2, 0.5), Vec2::X], n + 3),
        tube([Vec3::ZERO, Vec3::X, Vec3::ONE], 0.2, n + 3),
        Mesh::from_buffers(buffers).unwrap(),
        Mesh::new(Bare(sphere(n + 3, 3))),
    ]
}

struct Ripple;

impl Forward for Ripple {
    fn position(&self, corner: &Corner) -> Vec3 {
        corner.position() + corner.normal() * 0.1
    }

    fn color(&self, corner: &Corner) -> Color {
        Color::rgb(corner.face().index() as u8, corner.index() as u8, 0)
    }
}

/// Every combinator. The second mesh is for those that take one.
pub(crate) const COMBINATORS: &[fn(&Mesh, &Mesh) -> Mesh] = &[
    |mesh, _| mesh.translate(vec3(1.0, -2.0, 0.5)),
    |mesh, _| mesh.rotate(Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), 1.0)),
    |mesh, _| mesh.scale(vec3(2.0, -1.0, 0.5)),
    |mesh, _| mesh.mirror(Vec3::ONE),
    |mesh, _| mesh.transform(Mat4 { z_axis: vec4(0.3, 0.0, 1.0, 0.0), ..Mat4::IDENTITY }),
    |mesh, _| mesh.transform(Mat4 { z_axis: vec4(0.0, 0.0, 1.0, 0.01), ..Mat4::IDENTITY }),
    |mesh, _| mesh.fit(Bounds::new(Vec3::ZERO, Vec3::ONE)),
    |mesh, other| mesh.join(other),
    |mesh, other| join([other.clone(), Mesh::default(), mesh.clone(), mesh.clone()]),
    |mesh, _| mesh.repeat([Mat4::from_rotation_y(1.0), Mat4::from_scale(Vec3::NEG_ONE)]),
    |mesh, _| mesh.repeat_at([Vec3::X, Vec3::Y]),
    |mesh, _| mesh.filter_faces(|face| face.index() % 3 != 1),
    |mesh, _| mesh.filter_faces(|face| face.index() % 13 < 2),
    |mesh, _| mesh.flip(),
    |mesh, _| mesh.triangulate(),
    |mesh, _| mesh.subdivide(1),
    |mesh, _| mesh.map_positions(|p| p + Vec3::Y * p.x.sin()),
    |mesh, _| mesh.map_normals(|normal| normal + Vec3::X * 0.5),
    |mesh, _| mesh.map_colors(|color| color * Color::hex(0x80ffc0)),
    |mesh, _| mesh.map_uvs(|uv| uv * 2.0 + 1.0),
    |mesh, _| mesh.flat_normals(),
    |mesh, _| mesh.smooth_normals(1.0),
    |mesh, _| mesh.color(Color::CYAN),
    |mesh, _| mesh.color_faces(|face| Color::hsv(face.index() as f32 / 7.0, 1.0, 1.0)),
    |mesh, _| mesh.color_from_normals(),
    |mesh, _| mesh.color_gradient((Vec3::ZERO, Color::RED), (Vec3::ONE, Color::BLUE)),
    |mesh, _| mesh.planar_uvs(Vec3::X, Vec3::Z),
    |mesh, _| mesh.box_uvs(),
    |mesh, _| mesh.cylindrical_uvs(),
    |mesh, _| mesh.spherical_uvs(),
    |mesh, _| mesh.texture(&swatch(Color::GREEN)),
    |mesh, _| {
        mesh.texture_faces([Color::BLUE, Color::YELLOW].map(swatch), |face| {
            let choice = face.index() as usize % 3;
            (choice < 2).then(|| Surface::default().with_texture(choice))
        })
    },
    |mesh, _| mesh.float_attribute(5, |corner| corner.position().y),
    |mesh, _| mesh.float_attribute(2, |corner| corner.index() as f32),
    |mesh, _| mesh.int_attribute(5, |corner| corner.face().index() as i32),
    |mesh, _| mesh.uv_layer(|corner| corner.face().corner_count() as f32),
    |mesh, _| mesh.morph_to(mesh.scale(vec3(1.0, 2.0, 1.0))),
    |mesh, _| mesh.cache(),
    |mesh, _| mesh.wrap(Ripple),
];

/// `from` and `to` are shares of the faces, out of 255.
fn check(mesh: &Mesh, from: u8, to: u8) {
    mesh.prepare().unwrap();
    let count = mesh.face_count();
    let expected = by_corner(mesh, 0..count);
    assert_eq!(in_bulk(mesh, 0..count), expected);
    let [from, to] = [from.min(to), from.max(to)].map(|share| count * u64::from(share) / 255);
    assert_eq!(in_bulk(mesh, from..to), expected[from as usize..to as usize]);

    // Baking groups triangles by surface, and otherwise keeps the order of their faces.
    let baked = triangles(mesh);
    assert_eq!(baked.len(), expected.iter().map(|face| face.len() - 2).sum::<usize>());
    let look = |corner: &Answers| {
        let image = corner.surface?.texture.map(|index| mesh.texture_image(index).unwrap().id());
        Some((image, corner.surface?.sampler))
    };
    for part in baked.chunk_by(|a, b| a[0].surface == b[0].surface) {
        let faces = expected.iter().filter(|face| look(&face[0]) == look(&part[0][0]));
        let parents = faces.flat_map(|face| std::iter::repeat_n(face, face.len() - 2));
        assert_eq!(parents.clone().count(), part.len());
        for (triangle, face) in part.iter().zip(parents) {
            for corner in triangle {
                assert!(face.contains(&Answers { surface: face[0].surface, ..corner.clone() }));
            }
        }
    }
}

#[test]
fn every_combinator_agrees_with_itself_over_every_generator() {
    let generators = generators(1);
    for (index, mesh) in generators.iter().enumerate() {
        check(mesh, 40, 200);
        for (number, combine) in COMBINATORS.iter().enumerate() {
            println!("generator {index}, combinator {number}");
            check(&combine(mesh, &generators[(index + number) % generators.len()]), 90, 170);
        }
    }
}

#[test]
fn a_long_chain_of_joins_agrees_with_itself_and_with_one_wide_join() {
    let turn = Quat::from_rotation_y(0.1);
    let part = |step: u32| grid(1 + step % 3, 1).texture(&swatch(Color::rgb(step as u8, 0, 0)));
    let (mut chain, mut parts) = (cube(), vec![cube()]);
    for step in 0..70 {
        let in_front = step % 4 == 0;
        chain = if in_front { part(step).join(chain) } else { chain.join(part(step)) };
        parts.insert(if in_front { 0 } else { parts.len() }, part(step));
        if step % 3 == 0 {
            chain = chain.rotate(turn).flip();
            parts.iter_mut().for_each(|part| *part = part.rotate(turn).flip());
        }
    }
    check(&chain, 30, 220);
    let wide = join(parts);
    for (found, expected) in triangles(&chain).concat().iter().zip(triangles(&wide).concat()) {
        assert_at(found.position, expected.position);
        assert_eq!(found.surface, expected.surface);
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 150,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn random_graphs_agree_with_themselves(
        resolution in 0..4_u32,
        starts: [prop::sample::Index; 2],
        steps in prop::collection::vec((0..COMBINATORS.len(), any::<bool>()), 2..8),
        range: [u8; 2],
    ) {
        let generators = generators(resolution);
        let mut meshes = starts.map(|start| start.get(&generators).clone());
        for (combinator, swap) in steps {
            if swap {
                meshes.reverse();
            }
            if meshes[0].face_count() < 100 {
                meshes[0] = COMBINATORS[combinator](&meshes[0], &meshes[1]);
            }
        }
        check(&meshes[0].join(&meshes[1]), range[0], range[1]);
    }
}
