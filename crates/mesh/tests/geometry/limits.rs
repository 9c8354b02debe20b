//! Huge and deep graphs. Any walk that followed their faces or their paths would never end, so
//! finishing is part of each test.

use daybook_mesh::glam::{Vec3, vec3};
use daybook_mesh::*;

use crate::agreement::COMBINATORS;
use crate::support::*;

fn doubled(mesh: Mesh, times: u32) -> Mesh {
    (0..times).fold(mesh, |mesh, _| mesh.join(mesh.translate(Vec3::X)))
}

#[test]
fn a_sphere_of_a_billion_faces_answers_for_any_of_them() {
    let ball = sphere(40_000, 25_000).scale(Vec3::splat(2.0)).color_from_normals();
    assert_eq!(ball.face_count(), 1_000_000_000);
    assert_at(ball.position_at(500_020_000, 0), Vec3::Z * 2.0);
    for face in [0, 123_456_789, 999_999_999] {
        let corner = Answers::asked(&ball, face, 2);
        assert_at(corner.position, corner.normal.unwrap() * 2.0);
    }
    assert_at(
        icosphere(29).position_at(1 << 62, 1).normalize(),
        icosphere(29).normal_at(1 << 62, 1).unwrap(),
    );
}

#[test]
fn a_mesh_too_large_to_bake_whole_is_refused_but_bakes_in_chunks() {
    let textured = cone(1.0, 1.0, 3).texture(&swatch(Color::RED));
    let huge = [
        grid(1_000_000, 1_000_000),
        sphere(u32::MAX, u32::MAX),
        doubled(textured, 60),
        cube().subdivide(20),
    ];
    for mesh in huge {
        assert!(matches!(mesh.bake(), Err(MeshError::TooLarge { .. })));
        assert!(mesh.bounds().is_err() && mesh.area().is_err() && mesh.volume().is_err());
        assert!(mesh.faces(0..mesh.face_count()).is_err());
        assert!(mesh.bake_chunks(100).take(3).all(|chunk| chunk.unwrap().triangle_count() >= 100));
        let last = mesh.face_count() - 1;
        assert_eq!(in_bulk(&mesh, last - 9..last + 1), by_corner(&mesh, last - 9..last + 1));
    }
}

#[test]
fn every_combinator_answers_or_refuses_over_a_huge_mesh() {
    for huge in [grid(1_000_000, 1_000_000), doubled(sphere(3, 3), 60)] {
        for mesh in COMBINATORS.iter().map(|combine| combine(&huge, &huge)) {
            assert!(matches!(mesh.bake(), Err(MeshError::TooLarge { .. } | MeshError::Overflow)));
            if mesh.prepare().is_ok() {
                assert!(Answers::asked(&mesh, mesh.face_count() - 1, 0).position.is_finite());
            }
        }
    }
}

#[test]
fn totals_past_64_bits_are_an_error() {
    for mesh in [doubled(cube(), 64), cube().subdivide(31), grid(u32::MAX, u32::MAX).triangulate()]
    {
        assert!(matches!(mesh.prepare(), Err(MeshError::Overflow)));
    }
    assert_eq!(doubled(Mesh::default(), 200).bake().unwrap().triangle_count(), 0);
}

#[test]
fn a_few_faces_with_very_many_corners_count_towards_the_limits() {
    let wheel = polygon(circle(1.0, 10_000).into_iter().map(|point| point.extend(0.0)));
    let wheels = doubled(wheel, 20);
    assert!(matches!(wheels.bake(), Err(MeshError::TooLarge { .. })));
    assert!(wheels.area().is_err() && wheels.faces(1..1 << 20).is_err());
    assert!(wheels.bake_chunks(1 << 19).next().unwrap().is_err());
}

#[test]
fn small_meshes_with_exponentially_many_paths_bake() {
    let morphs = (0..60).fold(cube(), |mesh, _| mesh.morph_to(mesh.translate(Vec3::X)));
    assert_eq!(morphs.bounds().unwrap().unwrap().max, vec3(1.5, 0.5, 0.5));
    let sieve = |mesh: Mesh, _| mesh.join(&mesh).filter_faces(|face| face.index() % 2 == 0);
    assert_eq!((0..60).fold(grid(5, 1), sieve).area().unwrap().round(), 1.0);
}

#[test]
fn a_chain_of_100_000_nodes_bakes_answers_and_drops_on_a_small_stack() {
    let work = || {
        let tile = triangle(Vec3::ZERO, Vec3::X, Vec3::Y);
        let chain = (0..100_000).fold(tile.clone(), |mesh, step| match step % 3 {
            0 => mesh.join(&tile),
            1 => mesh.translate(Vec3::Z),
            _ => mesh.color(Color::rgb(step as u8, 0, 0)),
        });
        let baked = chain.bake().unwrap();
        assert_eq!((baked.triangle_count(), baked.bounds().unwrap().max.z), (33_335, 33_333.0));
        assert_eq!(chain.position_at(0, 1), vec3(1.0, 0.0, 33_333.0));
        assert_eq!(chain.color_at(0, 1), Some(Color::rgb(99_998_u32 as u8, 0, 0)));
        for (face, corners) in (0..).zip(in_bulk(&chain, 0..33_335)) {
            assert_eq!(corners[1].position.z, (33_334 - face.max(1)) as f32);
            assert_eq!(corners[1].position, chain.position_at(face, 1));
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_chain_of_100_000_closures_and_wrappers_does_too() {
    struct Lift;
    impl Forward for Lift {
        fn position(&self, corner: &Corner) -> Vec3 {
            corner.position() + Vec3::Z
        }
    }
    let work = || {
        let chain = |nodes: u32| {
            (0..nodes / 2)
                .fold(grid(2, 1), |mesh, _| mesh.map_positions(|p| p + Vec3::Z).wrap(Lift))
        };
        drop(chain(100_000));
        let chain = chain(100_000);
        assert_eq!(chain.bake().unwrap().bounds().unwrap().min.z, 100_000.0);
        assert_eq!(chain.position_at(1, 0).z, 100_000.0);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}
