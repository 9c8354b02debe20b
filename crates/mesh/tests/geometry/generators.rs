//! Each generator against the formula for its shape.

use std::f32::consts::{PI, TAU};

use daybook_mesh::glam::{UVec2, Vec2, Vec3, vec2, vec3};
use daybook_mesh::*;

use crate::support::*;

/// Each closed shape at resolution `n`, with the volume that it tends to.
fn solids(n: u32) -> Vec<(&'static str, Mesh, f32)> {
    let ball = |radius: f32| 4.0 / 3.0 * PI * radius.powi(3);
    let core = vec3(0.5, 1.5, 2.5);
    let rounded = core.element_product()
        + 0.5 * core.dot(vec3(core.y, core.z, core.x))
        + PI * 0.0625 * core.element_sum()
        + ball(0.25);
    let washer = [vec2(1.0, 0.0), vec2(2.0, 0.0), vec2(2.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)];
    let arc = (0..=n).map(|step| Vec2::from_angle((step as f32 / n as f32 - 0.5) * PI));
    let hoop = (0..=n).map(|step| Vec2::from_angle(step as f32 / n as f32 * TAU).extend(0.0) * 2.0);
    let elbow = [Vec3::ZERO, Vec3::X * 2.0, vec3(2.0, 3.0, 0.0), vec3(2.0, 3.0, 1.0)];
    let knot: Vec<Vec3> = (0..=4 * n)
        .map(|step| step as f32 / (4 * n) as f32 * TAU)
        .map(|t| (Vec2::from_angle(2.0 * t) * (2.0 + (3.0 * t).cos())).extend((3.0 * t).sin()))
        .collect();
    let knot_length: f32 = knot.windows(2).map(|edge| edge[0].distance(edge[1])).sum();
    let squares = [0.25, 1.25, 2.25].map(|y| {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|p| p * 0.5 + vec2(0.25, y)).to_vec()
    });
    let mut l_with_straight_point = L_SHAPE.to_vec();
    l_with_straight_point.insert(1, vec2(2.0, 0.0));
    vec![
        ("cuboid", cuboid(vec3(1.0, 2.0, 3.0)), 6.0),
        ("rounded box", rounded_box(vec3(1.0, 2.0, 3.0), 0.25, n / 8), rounded),
        ("box rounded to a ball", rounded_box(Vec3::ONE, 0.5, n / 8), ball(0.5)),
        ("sphere", sphere(n, n / 2), ball(1.0)),
        ("icosphere", icosphere(n.ilog2() - 2), ball(1.0)),
        ("cylinder", cylinder(2.0, 3.0, n), PI * 12.0),
        ("cone", cone(2.0, 3.0, n), PI * 4.0),
        ("capsule", capsule(0.5, 2.0, n, n / 4), ball(0.5) + PI * 0.5),
        ("capsule without a waist", capsule(0.5, 0.0, n, n / 4), ball(0.5)),
        ("torus", torus(2.0, 0.5, n, n), PI * PI),
        ("lathed washer", lathe(washer, n), PI * 3.0),
        ("lathed arc", lathe(arc, n), ball(1.0)),
        ("extruded L", extrude(l_with_straight_point, [], 2.0), 12.0),
        ("extruded L with holes in line", extrude(L_SHAPE, squares, 2.0), 10.5),
        ("extruded pipe", extrude(circle(2.0, n), [circle(1.0, n)], 2.0), PI * 6.0),
        ("bent tube", tube(elbow, 0.25, n), PI * 0.375),
        ("hoop", tube(hoop, 0.5, n), PI * PI),
        ("knot", tube(knot, 0.25, n), PI * 0.0625 * knot_length),
    ]
}

#[test]
fn solids_are_closed_and_their_normals_point_outward() {
    for (name, solid, _) in solids(16) {
        assert_normals_follow_winding(name, &solid, 0.7);
        assert_eq!(open_edges(&solid), 0, "{name}");
    }
}

#[test]
fn volumes_converge_on_the_formulas() {
    for ((name, coarse, rough), (_, fine, exact)) in solids(16).into_iter().zip(solids(64)) {
        let error = |mesh: &Mesh, exact| (mesh.volume().unwrap() / f64::from(exact) - 1.0).abs();
        let (coarse, fine) = (error(&coarse, rough), error(&fine, exact));
        assert!(fine < 0.005 && fine <= coarse / 10.0 + 1e-6, "{name}: {coarse}, then {fine}");
    }
}

fn sheets() -> Vec<(&'static str, Mesh, f32)> {
    let ramp = Image::from_fn(UVec2::new(6, 3), |x, _| Color::hsv(0.0, 0.0, x as f32 / 5.0));
    let wall = |uv: Vec2| vec3((uv.x * TAU).sin(), -uv.y, (uv.x * TAU).cos());
    vec![
        ("triangle", triangle(Vec3::ZERO, Vec3::Y * 2.0, Vec3::Z), 1.0),
        ("quad", quad(Vec3::ZERO, Vec3::X, vec3(1.0, 0.0, -2.0), Vec3::Z * -2.0), 2.0),
        ("floor", polygon(L_SHAPE.map(|p| vec3(p.x, 0.0, -p.y))), 6.0),
        ("ceiling", polygon(L_SHAPE.map(|p| vec3(p.x, 0.0, p.y))), 6.0),
        ("holes", polygon_with_holes(circle(2.0, 256), [circle(1.0, 256)]), 3.0 * PI),
        ("grid", grid(3, 5), 1.0),
        ("disc", disc(2.0, 256), 4.0 * PI),
        ("ring", ring(1.0, 2.0, 256), 3.0 * PI),
        ("parametric", parametric(256, 2, wall), TAU),
        ("height field", height_field(4, 3, |uv| uv.y), 2_f32.sqrt()),
        ("image", height_field_from_image(&ramp.unwrap()), 2_f32.sqrt()),
        ("one pixel", height_field_from_image(&swatch(Color::WHITE)), 1.0),
    ]
}

#[test]
fn sheets_have_their_area_and_normals() {
    for (name, sheet, area) in sheets() {
        assert_normals_follow_winding(name, &sheet, 0.999);
        assert_near(sheet.area().unwrap(), area.into(), 2e-4);
    }
}

#[test]
fn textures_are_never_mirrored_and_stay_within_the_image() {
    for (name, mesh, _) in solids(16).into_iter().chain(sheets()) {
        let reach = if name == "icosphere" { 0.7 } else { 0.5 + 1e-6 };
        for triangle in triangles(&mesh) {
            let [a, b, c] = triangle.map(|corner| corner.uv.unwrap());
            // With v running down, counter-clockwise has a negative area.
            assert!((b - a).perp_dot(c - a) < 0.0, "{name}: {a} {b} {c}");
            assert!((a - 0.5).abs().max_element() <= reach, "{name}: {a}");
        }
    }
}

#[test]
fn textures_stand_upright_when_seen_from_the_front() {
    let fronts =
        [grid(2, 2), cube(), sphere(8, 4), icosphere(1), cylinder(1.0, 1.0, 8), disc(1.0, 8)];
    for mesh in fronts {
        let corners = triangles(&mesh).concat();
        let mut front = corners.iter().filter(|corner| corner.normal.unwrap().z > 0.5).peekable();
        assert!(front.peek().is_some());
        for Answers { position, uv, .. } in front {
            let offset = (uv.unwrap() - 0.5) * vec2(1.0, -1.0);
            assert!((offset * position.truncate()).min_element() >= 0.0, "{uv:?} at {position}");
        }
    }
}

#[test]
fn a_parametric_sphere_has_true_normals_at_its_poles_and_seam() {
    let ball = parametric(16, 8, |uv| {
        assert!(uv.min_element() >= 0.0 && uv.max_element() <= 1.0);
        let (around, down) = (Vec2::from_angle(uv.x * TAU), Vec2::from_angle(uv.y * PI));
        vec3(around.y * down.y, down.x, around.x * down.y)
    });
    for corner in triangles(&ball).concat() {
        let at_pole = corner.position.y.abs() == 1.0;
        let error = corner.normal.unwrap().distance(corner.position);
        assert!(error < if at_pole { 0.02 } else { 1e-3 }, "{corner:?}");
    }
}

#[test]
fn a_looped_tube_does_not_twist_where_it_closes() {
    let (_, knot, _) = solids(32).pop().unwrap();
    assert_normals_follow_winding("knot", &knot, 0.97);
}

#[test]
fn a_tube_that_doubles_back_stays_finite_and_closed() {
    let hairpin = tube([Vec3::ZERO, Vec3::X * 2.0, Vec3::X], 0.1, 6);
    assert!(hairpin.bake().unwrap().is_finite());
    assert_eq!(open_edges(&hairpin), 0);
}

#[test]
fn a_bad_argument_is_an_error_that_names_it() {
    let nan = Vec3::NAN;
    let cases = [
        (sphere(2, 8), "sphere: segments must be at least 3"),
        (icosphere(u32::MAX), "icosphere: levels must be at most 29"),
        (grid(0, 1), "grid: columns"),
        (disc(f32::NAN, 8), "disc: radius"),
        (ring(2.0, 1.0, 8), "ring: inner_radius"),
        (cuboid(Vec3::X), "cuboid: size.y"),
        (rounded_box(Vec3::ONE, 0.6, 2), "rounded_box: radius"),
        (cylinder(1.0, -1.0, 8), "cylinder: height"),
        (cone(1.0, 1.0, 0), "cone: segments"),
        (capsule(1.0, 1.0, 8, u32::MAX), "capsule: rings"),
        (torus(1.0, 0.0, 8, 8), "torus: tube_radius"),
        (triangle(nan, nan, nan), "triangle: the corners"),
        (polygon([]), "polygon: a face needs three"),
        (polygon_with_holes([Vec2::ZERO], []), "polygon_with_holes: the outline"),
        (parametric(1, 0, |_| Vec3::ZERO), "parametric: rows"),
        (extrude([Vec2::NAN, Vec2::X, Vec2::Y], [], 1.0), "extrude: the points"),
        (extrude(Vec::<Vec2>::new(), [], 1.0), "extrude: the outline"),
        (lathe([Vec2::NEG_X, Vec2::Y], 8), "lathe: the profile's points"),
        (tube([Vec3::X, Vec3::X], 1.0, 8), "tube: the path needs two"),
        (tube([Vec3::X, nan], 1.0, 8), "tube: the path must be finite"),
        (cube().translate(nan), "translate:"),
        (cube().mirror(Vec3::ZERO), "mirror:"),
        (cube().repeat_at([nan]), "repeat:"),
        (cube().subdivide(u32::MAX), "subdivide: levels"),
        (cube().smooth_normals(f32::NAN), "smooth_normals:"),
        (cube().planar_uvs(nan, nan), "planar_uvs:"),
        (cube().morph_to(grid(1, 1)), "morph_to: 6 faces cannot become 1"),
        (cube().morph_to(disc(1.0, 6)), "morph_to: each face"),
        (cube().morph_to(Mesh::new(Bare(disc(1.0, 6)))), "morph_to: each face"),
    ];
    for (mesh, start) in cases {
        let message = failure(&cube().join(mesh).flip());
        assert!(message.starts_with(start), "{message}");
    }
}
