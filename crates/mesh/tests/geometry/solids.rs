//! Booleans, and the other nodes that take a mesh as a whole.

use std::f32::consts::{FRAC_PI_2, PI};

use daybook_mesh::glam::{Quat, UVec2, Vec3, vec3};
use daybook_mesh::*;

use crate::support::{assert_at, assert_near, assert_normals_follow_winding, triangles};

fn volume(mesh: &Mesh) -> f64 {
    assert!(mesh.is_closed().unwrap());
    mesh.volume().unwrap()
}

/// One of a few solids. On a grid, many of its faces lie in one plane with those of another.
fn primitive(rng: &mut fastrand::Rng, is_on_grid: bool) -> Mesh {
    let shapes = [
        cube(),
        cuboid(vec3(2.0, 1.0, 0.5)),
        cylinder(0.5, 1.0, 12),
        cone(0.5, 1.0, 8),
        sphere(10, 6),
        torus(0.5, 0.25, 8, 4),
    ];
    let shape = &shapes[rng.usize(..shapes.len())];
    let mut three = |steps: u8| {
        Vec3::from([(); 3].map(|()| {
            if is_on_grid { f32::from(rng.u8(..steps)) } else { f32::from(steps) * rng.f32() }
        }))
    };
    let turn = three(4) * FRAC_PI_2;
    shape
        .rotate(Quat::from_euler(glam::EulerRot::XYZ, turn.x, turn.y, turn.z))
        .translate(three(3) * 0.25)
}

#[test]
fn the_union_and_the_intersection_of_two_solids_add_up_to_both() {
    for seed in 0..120 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let pair = [(); 2].map(|()| primitive(rng, seed % 2 == 0));
        let [a, b] = pair.each_ref().map(volume);
        let [all, common, rest] =
            [union, intersection, difference].map(|cut| volume(&cut(pair.clone())));
        assert!((all + common - a - b).abs() < 1e-5, "seed {seed}");
        assert!((rest + common - a).abs() < 1e-5, "seed {seed}");
    }
}

#[test]
fn a_cube_minus_itself_is_empty() {
    assert_eq!(difference([cube(), cube()]).bake().unwrap().triangle_count(), 0);
}

#[test]
fn cubes_that_share_a_face_unite_into_one_body() {
    let brick = union([cube(), cube().translate(Vec3::X)]);
    assert_eq!((brick.area().unwrap(), volume(&brick)), (10.0, 2.0));
}

#[test]
fn bodies_that_overlap_within_one_operand_count_once() {
    let bars = join([cuboid(vec3(3.0, 1.0, 1.0)), cuboid(vec3(1.0, 3.0, 1.0))]);
    assert_near(volume(&union([bars.clone()])), 5.0, 1e-6);
    assert_near(volume(&difference([cuboid(Vec3::splat(4.0)), bars])), 59.0, 1e-6);
}

#[test]
fn a_hollow_solid_stays_hollow() {
    let hollow = difference([cuboid(Vec3::splat(3.0)), cube()]);
    assert_near(volume(&union([hollow, cube().translate(Vec3::X * 2.0)])), 27.0, 1e-6);
}

#[test]
fn an_open_input_is_named() {
    let error = difference([cube(), cube(), grid(1, 1)]).bake().unwrap_err();
    assert!(
        matches!(error, MeshError::NotClosed { node: "difference", input: 2, open_edges: 4, .. }),
        "{error}"
    );
}

#[test]
fn a_cut_keeps_colours_textures_and_smooth_normals() {
    let image = Image::from_fn(UVec2::ONE, |_, _| Color::WHITE).unwrap();
    let (block, ball) = (
        cuboid(Vec3::splat(2.0)).color(Color::RED),
        sphere(32, 16).color(Color::BLUE).texture(&image),
    );
    let cut = difference([block, ball.translate(Vec3::ONE)]);
    let (hollow, flat): (Vec<_>, Vec<_>) =
        triangles(&cut).into_iter().flatten().partition(|it| it.color == Some(Color::BLUE));
    assert!(hollow.len() > 100 && flat.len() > 30);
    for corner in hollow {
        assert!(corner.normal.unwrap().dot((Vec3::ONE - corner.position).normalize()) > 0.9999);
        assert!(corner.surface.unwrap().texture.is_some());
        let latitude = (corner.position.y - 1.0).acos() / PI;
        assert!((corner.uv.unwrap().y - latitude).abs() < 0.01);
    }
    for corner in flat {
        assert_eq!(
            (corner.color, corner.normal.unwrap().abs().max_element()),
            (Some(Color::RED), 1.0)
        );
        assert_eq!(corner.surface.and_then(|it| it.texture), None);
    }
}

#[test]
fn a_sphere_simplified_to_a_tenth_keeps_its_volume() {
    for ball in [sphere(128, 64), icosphere(4)] {
        let (before, simple) = (triangles(&ball).len(), ball.simplify(0.1));
        assert!((before / 12..=before / 10).contains(&triangles(&simple).len()));
        assert_near(volume(&simple), volume(&ball), 0.02);
    }
}

#[test]
fn simplifying_within_a_distance_stops_there() {
    let [coarse, fine] = [0.05, 0.005].map(|distance| {
        let corners = Vec::from_iter(triangles(&icosphere(4).simplify_within(distance)));
        let middles = corners.iter().map(|it| it.iter().map(|it| it.position).sum::<Vec3>() / 3.0);
        assert!(middles.map(|it| (it.length() - 1.0).abs()).all(|error| error < 2.0 * distance));
        corners.len()
    });
    assert!(coarse < fine / 3 && fine < 5120, "{coarse} {fine}");
}

#[test]
fn a_hull_wraps_its_mesh() {
    let hull = cube().repeat_at([Vec3::ZERO, Vec3::X * 3.0]).convex_hull();
    assert_near(volume(&hull), 4.0, 1e-6);
    assert_normals_follow_winding("hull", &hull, 0.999);
    assert!(grid(2, 2).convex_hull().bake().is_err());
}

#[test]
fn smooth_subdivision_rounds_a_cube_and_keeps_it_closed() {
    let pebble = cube().smooth_subdivide(3);
    assert_eq!(triangles(&pebble).len(), 6 * 64 * 2);
    assert!((0.3..0.4).contains(&volume(&pebble)));
    assert_normals_follow_winding("pebble", &pebble, 0.95);
}

#[test]
fn displacement_follows_its_seed_and_opens_no_seam() {
    let bumpy = |seed| cube().subdivide(3).displace_by_noise(Noise::new(0.5, 2, seed), 0.1);
    assert_eq!(volume(&bumpy(1)), volume(&bumpy(1)));
    assert_ne!(volume(&bumpy(1)), volume(&bumpy(2)));
    let white = Image::from_fn(UVec2::ONE, |_, _| Color::WHITE).unwrap();
    assert_at(
        grid(2, 2).displace_by_image(&white, 0.25).bounds().unwrap().unwrap().max,
        vec3(0.5, 0.5, 0.25),
    );
}

#[test]
fn twist_bend_and_taper_leave_the_bottom_and_move_the_top() {
    let post = cuboid(vec3(0.2, 2.0, 0.1)).subdivide(5);
    assert_near(volume(&post.twist(FRAC_PI_2)), 0.04, 0.01);
    assert_near(volume(&post.taper(0.5)), 0.04 * 7.0 / 12.0, 0.001);
    let bent = post.bend(FRAC_PI_2);
    assert_near(volume(&bent), 0.04, 0.001);
    assert_near(bent.bounds().unwrap().unwrap().max.x.into(), 4.0 / std::f64::consts::PI, 1e-4);
    assert_normals_follow_winding("bent", &bent, 0.99);
}

#[test]
fn copies_are_scattered_by_area() {
    let fields = join([grid(1, 1), grid(9, 9).scale(vec3(3.0, 1.0, 1.0)).translate(Vec3::Z)]);
    let places = Scatter::new(2000, 7).places(&fields).unwrap();
    assert_near(places.iter().filter(|it| it.w_axis.z > 0.5).count() as f64, 1500.0, 0.05);
    places.iter().for_each(|place| assert_at(place.y_axis.truncate(), Vec3::Z));
    assert_eq!(places, Scatter::new(2000, 7).places(&fields).unwrap());
    assert_near(volume(&cube().scatter(&fields, Scatter::new(5, 0))), 5.0, 1e-5);
}

#[test]
fn a_distance_function_gives_a_closed_surface_even_where_the_box_cuts_it() {
    let upper = Bounds::new(vec3(-1.5, 0.0, -1.5), Vec3::splat(1.5));
    assert_near(
        volume(&implicit(upper, 0.1, |point| point.length() - 1.0)),
        2.0 / 3.0 * std::f64::consts::PI,
        0.02,
    );
    assert!(matches!(implicit(upper, 1e-6, |_| 0.0).bake(), Err(MeshError::TooLarge { .. })));
}
