//! Triangulation keeps the area and the winding of any simple polygon.

use daybook_mesh::glam::{Vec2, Vec3, vec2, vec3};
use daybook_mesh::*;

use crate::support::*;

/// From every `step`th starting corner, in each plane and in a slanted one, facing both ways.
fn check(outline: &[Vec2], step: usize) {
    let edges = outline.iter().zip(outline.iter().cycle().skip(1));
    let area: f64 = edges.map(|(a, b)| a.as_dvec2().perp_dot(b.as_dvec2()) / 2.0).sum();
    let slanted = (vec3(0.6, 0.8, 0.0), vec3(-0.48, 0.36, 0.8));
    let planes = [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X), slanted];
    for (right, up) in planes.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]) {
        for start in (0..outline.len()).step_by(step) {
            let corners = outline.iter().cycle().skip(start).take(outline.len());
            let face = polygon(corners.map(|point| right * point.x + up * point.y));
            for mesh in [face.clone(), face.triangulate(), Mesh::new(Bare(face.clone()))] {
                let triangles = triangles(&mesh);
                assert_eq!(triangles.len(), outline.len() - 2);
                assert!(triangles.iter().all(|t| area_vector(t).dot(right.cross(up)) >= -1e-6));
                assert_near(mesh.area().unwrap(), area, 1e-5);
            }
            assert_near(face.subdivide(2).area().unwrap(), area, 1e-5);
        }
    }
}

fn star(corners: u32) -> Vec<Vec2> {
    let points = circle(1.0, corners).into_iter().enumerate();
    points.map(|(index, point)| point * if index % 2 == 1 { 0.2 } else { 1.0 }).collect()
}

#[test]
fn an_l_shape_keeps_its_area_and_winding() {
    check(&L_SHAPE, 1);
}

#[test]
fn a_dart_is_cut_along_its_inner_diagonal() {
    check(&[Vec2::ZERO, Vec2::X * 4.0, vec2(0.5, 0.5), Vec2::Y * 4.0], 1);
}

#[test]
fn faces_of_5_7_and_1000_corners_keep_their_area_and_winding() {
    for (corners, step) in [(5, 1), (7, 1), (1000, 777)] {
        check(&circle(1.0, corners), step);
        check(&star(corners), step);
    }
}

#[test]
fn corners_on_a_straight_edge_stay_connected() {
    let outline = [[0, 0], [1, 0], [2, 0], [3, 0], [3, 2], [2, 1], [0, 2], [0, 1]];
    let outline = outline.map(|[x, y]| vec2(x as f32, y as f32));
    check(&outline, 1);
    assert_eq!(open_edges(&polygon(outline.map(|point| point.extend(0.0)))), 8);
}

#[test]
fn holes_that_touch_are_both_left_out() {
    let outline = [vec2(0.0, 0.0), vec2(20.0, 0.0), vec2(20.0, 25.0), vec2(0.0, 25.0)];
    let holes = [
        vec![vec2(3.0, 3.0), vec2(2.0, 12.0), vec2(9.0, 15.0)],
        vec![vec2(9.0, 21.0), vec2(2.0, 12.0), vec2(7.0, 22.0)],
    ];
    for outline in [outline.to_vec(), outline.into_iter().rev().collect()] {
        let mesh = polygon_with_holes(outline, holes.clone());
        assert_eq!(mesh.area().unwrap(), 454.5);
        assert_normals_follow_winding("holes", &mesh, 1.0 - f32::EPSILON);
    }
}

#[test]
fn faces_without_area_or_order_still_bake() {
    let bow_tie = [Vec3::ZERO, Vec3::ONE, Vec3::X, Vec3::Y, Vec3::Z, Vec3::X];
    for corners in [[Vec3::ONE; 6], std::array::from_fn(|i| Vec3::X * i as f32), bow_tie] {
        assert_eq!(polygon(corners).bake().unwrap().triangle_count(), 4);
    }
}
