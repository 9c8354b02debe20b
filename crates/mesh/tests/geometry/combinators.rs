//! Each combinator against a value that is known beforehand.

use std::f32::consts::{FRAC_PI_2, PI, TAU};
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use daybook_mesh::glam::{Mat4, Quat, Vec2, Vec3, vec2, vec3, vec4};
use daybook_mesh::*;

use crate::agreement::COMBINATORS;
use crate::support::*;

#[test]
fn scaling_turns_normals_the_other_way() {
    let slope = triangle(Vec3::X, Vec3::Y, Vec3::X + Vec3::Z);
    assert_at(slope.normal_at(0, 0).unwrap(), vec3(1.0, 1.0, 0.0).normalize());
    let scaled = slope.scale(vec3(2.0, 1.0, 1.0));
    for normal in [scaled.normal_at(0, 0), triangles(&scaled)[0][0].normal] {
        assert_at(normal.unwrap(), vec3(0.5, 1.0, 0.0).normalize());
    }
}

#[test]
fn mirroring_keeps_faces_outward() {
    let solid = cone(1.0, 2.0, 12).translate(Vec3::ONE);
    let mirrored = [
        solid.mirror(vec3(1.0, 2.0, 3.0)),
        solid.scale(vec3(1.0, -1.0, 1.0)),
        solid.scale(Vec3::NEG_ONE).mirror(Vec3::X),
        solid.repeat([Mat4::from_scale(Vec3::NEG_ONE)]),
        solid.flip().mirror(Vec3::Y).flip(),
    ];
    for mesh in mirrored {
        assert_near(mesh.volume().unwrap(), 2.0, 1e-5);
        assert_normals_follow_winding("mirrored", &mesh, 0.9);
    }
    assert_near(solid.flip().volume().unwrap(), -2.0, 1e-5);
    assert_normals_follow_winding("flipped", &solid.flip(), 0.9);
}

#[test]
fn transforms_apply_in_the_order_written() {
    let moved = triangle(Vec3::X, Vec3::Y, Vec3::Z).translate(Vec3::X);
    let turned = moved.rotate(Quat::from_rotation_z(FRAC_PI_2)).scale(vec3(1.0, 3.0, 1.0));
    assert_at(turned.position_at(0, 0), Vec3::Y * 6.0);
}

#[test]
fn a_perspective_matrix_divides_and_keeps_normals_true() {
    let frustum = cube().transform(Mat4 { z_axis: vec4(0.0, 0.0, 1.0, 1.0), ..Mat4::IDENTITY });
    assert_at(frustum.bounds().unwrap().unwrap().min, Vec3::NEG_ONE);
    assert_normals_follow_winding("frustum", &frustum, 0.9999);
}

#[test]
fn fitting_centres_and_keeps_proportions() {
    let target = Bounds::new(Vec3::ZERO, Vec3::splat(2.0));
    let fitted = |mesh: Mesh| mesh.translate(Vec3::X * 9.0).fit(target).bounds().unwrap();
    let tall = Bounds::new(vec3(0.75, 0.0, 0.5), vec3(1.25, 2.0, 1.5));
    assert_eq!(fitted(cuboid(vec3(1.0, 4.0, 2.0))), Some(tall));
    assert_eq!(fitted(grid(1, 1)), Some(Bounds::new(Vec3::Z, vec3(2.0, 2.0, 1.0))));
}

#[test]
fn a_join_fills_in_the_channels_that_a_part_lacks() {
    let rich = cube().color(Color::RED).morph_to(cube().translate(Vec3::X));
    let joined = rich.float_attribute(3, |_| 7.0).join(Mesh::new(Bare(grid(1, 1))));
    let corner = Answers::asked(&joined, 6, 0);
    assert_eq!((corner.color, corner.normal), (Some(Color::WHITE), Some(Vec3::Z)));
    assert_eq!((corner.end_position, corner.floats), (Some(corner.position), vec![(3, 0.0)]));
}

#[test]
fn repeating_places_each_copy() {
    let row = cube().repeat_at((0..5000).map(|x| Vec3::X * x as f32));
    assert_eq!(row.position_at(6 * 4321 + 2, 1), cube().position_at(2, 1) + Vec3::X * 4321.0);
    assert_near(row.volume().unwrap(), 5000.0, 1e-9);
}

#[test]
fn a_filter_keeps_the_chosen_faces_and_their_shared_vertices() {
    let sheet = grid(200, 200);
    let patterns: [fn(u64) -> bool; 4] =
        [|i| i % 2 == 0, |i| i % 97 > 90, |i| i % 8 == 0 || i % 1000 == 999, |i| i > 39_000];
    for keep in patterns {
        let filtered = sheet.filter_faces(move |face| keep(face.index()));
        let kept: Vec<u64> = (0..40_000).filter(|&face| keep(face)).collect();
        let found = in_bulk(&filtered, 0..filtered.face_count());
        let expected = kept.iter().map(|&face| sheet.position_at(face, 2));
        assert!(found.iter().map(|face| face[2].position).eq(expected));
    }
    let left = grid(4, 4).filter_faces(|face| face.center().x < 0.0).bake().unwrap();
    assert_eq!((left.triangle_count(), left.vertex_count()), (16, 15));
}

#[test]
fn subdividing_keeps_the_shape_closed_and_interpolates() {
    let solid = cone(1.0, 2.0, 5).join(cube().translate(Vec3::X * 4.0));
    let fine = solid.subdivide(3);
    assert_eq!((fine.face_count(), open_edges(&fine)), (16 * 64, 0));
    assert_near(fine.volume().unwrap(), solid.volume().unwrap(), 1e-6);

    let sheet = grid(1, 1).float_attribute(0, |corner| corner.position().x).subdivide(2);
    assert_eq!(sheet.bake().unwrap().vertex_count(), 25);
    for corner in triangles(&sheet).concat() {
        assert_eq!(corner.uv, Some(corner.position.truncate() * vec2(1.0, -1.0) + 0.5));
        assert_eq!(corner.floats, [(0, corner.position.x)]);
    }
}

#[test]
fn refining_skips_faces_that_draw_nothing() {
    let mut buffers = grid(2, 1).faces(0..2).unwrap();
    buffers.vertices.indices.splice(4..4, [0, 1]);
    buffers.corner_counts = vec![0, 4, 2, 4, 0];
    let mesh = Mesh::from_buffers(buffers).unwrap();
    for (refined, faces) in [(mesh.triangulate(), 4), (mesh.subdivide(1), 8)] {
        assert_eq!((refined.face_count(), refined.area().unwrap()), (faces, 1.0));
        assert_eq!(in_bulk(&refined, 1..faces), by_corner(&refined, 1..faces));
    }
}

#[test]
fn smoothing_stops_at_creases() {
    let faceted = cylinder(1.0, 1.0, 16).flat_normals();
    let (smoothed, true_one) = (faceted.smooth_normals(0.5), cylinder(1.0, 1.0, 16));
    for (found, expected) in triangles(&smoothed).concat().iter().zip(triangles(&true_one).concat())
    {
        assert_at(found.normal.unwrap(), expected.normal.unwrap());
    }
    assert_normals_follow_winding("flat", &faceted, 0.99999);
    assert_normals_follow_winding("sharp", &faceted.smooth_normals(0.3), 0.99999);
}

#[test]
fn smoothing_does_not_depend_on_how_faces_are_cut() {
    for mesh in [cube(), cube().triangulate(), Mesh::new(Bare(cube()))] {
        for corner in triangles(&mesh.smooth_normals(FRAC_PI_2)).concat() {
            assert_at(corner.normal.unwrap(), corner.position.normalize());
        }
    }
}

#[test]
fn smoothing_closes_seams_that_rounding_left_open() {
    let ball = parametric(24, 12, |uv| {
        let (around, down) = (Vec2::from_angle(uv.x * TAU), Vec2::from_angle(uv.y * PI));
        vec3(around.y * down.y, down.x, around.x * down.y)
    });
    let ball = ball.rotate(Quat::from_rotation_x(0.4).mul_quat(Quat::from_rotation_y(1.0)));
    for corner in triangles(&ball.smooth_normals(1.0)).concat() {
        assert!(corner.normal.unwrap().distance(corner.position) < 0.02, "{corner:?}");
    }
}

#[test]
fn smoothing_keeps_the_two_sides_of_a_sheet_apart() {
    let sheet = grid(2, 2).join(grid(2, 2).flip());
    assert_normals_follow_winding("sheet", &sheet.smooth_normals(PI), 1.0);
}

#[test]
fn colours_come_from_faces_normals_and_gradients() {
    let first = |mesh: Mesh| mesh.color_at(0, 0).unwrap();
    assert_eq!(first(cube().color(Color::RED).color(Color::BLUE)), Color::BLUE);
    assert_eq!(first(cube().color_from_normals()), Color::rgb(255, 128, 128));
    assert_eq!(first(cube().map_colors(|color| color * Color::GRAY)), Color::GRAY);
    let gradient = |top| cube().color_gradient((Vec3::ZERO, Color::BLACK), (top, Color::WHITE));
    assert_eq!([1.0, 0.1].map(|y| first(gradient(Vec3::Y * y))), [Color::GRAY, Color::WHITE]);

    let checks = grid(2, 1).color_faces(|face| [Color::RED, Color::BLUE][face.index() as usize]);
    let colors: Vec<_> = triangles(&checks).concat().iter().map(|c| c.color.unwrap()).collect();
    assert_eq!(colors, [[Color::RED; 6], [Color::BLUE; 6]].concat());
}

#[test]
fn maps_change_their_own_channel() {
    let sheet = grid(1, 1).morph_to(grid(1, 1).translate(Vec3::Z));
    let mapped =
        sheet.map_positions(|p| p * 2.0).map_normals(|n| n + Vec3::X).map_uvs(|uv| uv + 3.0);
    let corner = Answers::asked(&mapped, 0, 0);
    assert_eq!((corner.position, corner.uv), (vec3(-1.0, 1.0, 0.0), Some(Vec2::splat(3.0))));
    assert_eq!(corner.end_position, Some(vec3(-1.0, 1.0, 2.0)));
    assert_at(corner.normal.unwrap(), vec3(1.0, 0.0, 1.0).normalize());
}

#[test]
fn each_projection_gives_its_own_shape_the_generators_coordinates() {
    let wall = cylinder(1.0, 1.0, 7).filter_faces(|face| face.corner_count() == 4);
    type Project = fn(&Mesh) -> Mesh;
    let cases: [(Mesh, Project); 4] = [
        (grid(3, 2), |mesh| mesh.planar_uvs(Vec3::X, Vec3::NEG_Y)),
        (cube(), Mesh::box_uvs),
        (wall, Mesh::cylindrical_uvs),
        (sphere(8, 5), Mesh::spherical_uvs),
    ];
    for (shape, project) in cases {
        let projected = triangles(&project(&Mesh::new(Bare(shape.clone())))).concat();
        for (found, expected) in projected.iter().zip(triangles(&shape).concat()) {
            assert_at(found.uv.unwrap().extend(0.0), expected.uv.unwrap().extend(0.0));
        }
    }
}

#[test]
fn a_morph_moves_with_its_mesh_and_its_bounds_cover_both_ends() {
    let morph = cube().morph_to(cube().translate(Vec3::X * 2.0)).scale(Vec3::splat(2.0));
    assert_eq!(morph.end_position_at(3, 1), Some(morph.position_at(3, 1) + Vec3::X * 4.0));
    let both = Some(Bounds::new(Vec3::NEG_ONE, vec3(5.0, 1.0, 1.0)));
    assert_eq!((morph.bounds().unwrap(), morph.bake().unwrap().bounds()), (both, both));
}

#[test]
fn nothing_is_computed_until_asked_and_a_cache_computes_once() {
    let calls = Arc::new(AtomicU32::new(0));
    let counter = Arc::clone(&calls);
    let counted = cube().map_positions(move |position| {
        counter.fetch_add(1, Ordering::Relaxed);
        position
    });
    let chains: Vec<_> = COMBINATORS.iter().map(|combine| combine(&counted, &counted)).collect();
    assert_eq!((calls.load(Ordering::Relaxed), chains.len()), (0, COMBINATORS.len()));

    let many = counted.cache().repeat_at([Vec3::ZERO; 10]);
    assert_eq!((many.area().unwrap(), many.bake().unwrap().triangle_count()), (60.0, 120));
    assert_eq!(calls.load(Ordering::Relaxed), 24);
}

#[test]
fn every_combinator_accepts_an_empty_mesh() {
    for mesh in COMBINATORS.iter().map(|combine| combine(&Mesh::default(), &Mesh::default())) {
        let baked = mesh.bake().unwrap();
        assert_eq!((baked.triangle_count(), baked.bounds(), mesh.area().unwrap()), (0, None, 0.0));
    }
}

#[test]
fn every_combinator_passes_on_positions_that_are_not_finite() {
    let broken = polygon(L_SHAPE.map(|point| point.extend(0.0))).join(sphere(4, 3));
    let broken = broken.map_positions(|p| if p.x > 0.5 { p / 0.0 } else { p });
    for mesh in COMBINATORS.iter().map(|combine| combine(&broken, &cube())) {
        assert!(!mesh.bake().unwrap().is_finite());
    }
}

#[test]
fn a_morph_ends_with_the_normals_of_its_target_whatever_comes_after() {
    let turned = cube().transform(Mat4::from_rotation_x(1.0));
    let steps: [fn(&Mesh) -> Mesh; 6] = [
        Mesh::clone,
        Mesh::flip,
        Mesh::flat_normals,
        |mesh| mesh.smooth_normals(2.0),
        |mesh| mesh.scale(Vec3::new(1.0, 2.0, -3.0)),
        |mesh| mesh.map_normals(|normal| normal + Vec3::X * 0.5),
    ];
    for step in steps {
        let (morph, target) = (step(&cube().morph_to(&turned)), step(&turned));
        for (face, corner) in (0..6).flat_map(|face| (0..4).map(move |corner| (face, corner))) {
            let end = morph.end_normal_at(face, corner).unwrap();
            assert!(end.abs_diff_eq(target.normal_at(face, corner).unwrap(), 1e-5));
        }
    }
}
