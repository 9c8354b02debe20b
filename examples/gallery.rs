//! Draws the mesh generators and combinators side by side, and writes the picture to a PNG file.
//!
//! ```sh
//! cargo run --example gallery --features solids -- docs/images/meshes.png
//! ```

use std::error::Error;
use std::f32::consts::{PI, TAU};
use std::path::Path;
use std::process::ExitCode;

use daybook::frame::{BackendKind, Camera};
use daybook::glam::{Mat4, Quat, UVec2, Vec2, Vec3, vec2, vec3};
use daybook::mesh::*;
use daybook::paint::{Canvas, Fonts, Shape, TextStyle};
use daybook::{
    BackendOptions, Cull, Journal, Light, Lighting, Lights, Material, Msaa, Projection, Rect,
};

const COLUMNS: usize = 8;
const CELL: Vec2 = vec2(168.0, 176.0);
const MARGIN: f32 = 8.0;

const CORAL: Color = Color::hex(0xfb7185);
const GOLD: Color = Color::hex(0xfbbf24);
const SKY: Color = Color::hex(0x38bdf8);

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [path] = &arguments[..] else {
        eprintln!("Usage: gallery FILE.png");
        return ExitCode::FAILURE;
    };
    if let Err(error) = draw_to(path.as_ref()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// A star in the xy plane, counter-clockwise.
fn star(points: u32, outer: f32, inner: f32) -> Vec<Vec2> {
    let corner = |step: u32| {
        let direction = Vec2::from_angle(PI * (0.5 + step as f32 / points as f32));
        direction * if step.is_multiple_of(2) { outer } else { inner }
    };
    (0..2 * points).map(corner).collect()
}

fn generators() -> Result<Vec<(&'static str, Mesh)>, Box<dyn Error>> {
    let moebius = |uv: Vec2| {
        let across = Vec2::from_angle(uv.x * PI) * (uv.y - 0.5) * 0.9;
        Quat::from_rotation_y(uv.x * TAU) * vec3(1.0 + across.x, across.y, 0.0)
    };
    let ripples = |uv: Vec2| {
        let distance = uv.distance(Vec2::splat(0.5));
        0.2 * (distance * 28.0).cos() * (-distance * 4.0).exp()
    };
    let steps = Image::from_fn(UVec2::splat(64), |x, y| {
        Color::hsv(0.0, 0.0, (x.min(y).min(63 - x).min(63 - y) / 7) as f32 * 0.1)
    })?;
    let vase = (0..=32).map(|step| step as f32 / 32.0);
    let vase = vase.map(|t| vec2(0.45 + 0.25 * (t * 6.5).sin(), 1.8 * t));
    let knot = (0..=160)
        .map(|step| step as f32 / 160.0 * TAU)
        .map(|t| (Vec2::from_angle(2.0 * t) * (2.0 + (3.0 * t).cos())).extend((3.0 * t).sin()));
    let mut octahedron = Buffers::default();
    octahedron.vertices.positions = [Vec3::AXES, Vec3::AXES.map(|axis| -axis)].concat();
    octahedron.vertices.indices =
        vec![0, 1, 2, 2, 1, 3, 3, 1, 5, 5, 1, 0, 2, 4, 0, 3, 4, 2, 5, 4, 3, 0, 4, 5];

    Ok(vec![
        ("triangle", triangle(Vec3::NEG_X, Vec3::X, Vec3::Y * 1.7)),
        ("quad", quad(Vec3::ZERO, Vec3::X, vec3(1.2, 1.0, 0.0), vec3(0.2, 0.8, 0.0))),
        ("polygon", polygon(star(5, 1.0, 0.45).into_iter().map(|point| point.extend(0.0)))),
        ("polygon_with_holes", polygon_with_holes(star(3, 1.0, 1.0), [star(5, 0.7, 0.3)])),
        ("grid", grid(5, 5)),
        ("disc", disc(1.0, 48)),
        ("ring", ring(0.55, 1.0, 48)),
        ("cuboid", cuboid(vec3(1.3, 1.0, 1.0))),
        ("rounded_box", rounded_box(vec3(1.3, 1.0, 1.0), 0.2, 4)),
        ("sphere", sphere(48, 24)),
        ("icosphere", icosphere(1).flat_normals()),
        ("cylinder", cylinder(0.7, 1.6, 48)),
        ("cone", cone(0.8, 1.7, 48)),
        ("capsule", capsule(0.5, 1.0, 48, 12)),
        ("torus", torus(1.0, 0.4, 48, 24)),
        ("parametric", parametric(96, 6, moebius)),
        ("height_field", height_field(64, 64, ripples)),
        ("height_field_from_image", height_field_from_image(&steps)),
        ("extrude", extrude(star(6, 1.0, 0.65), [star(16, 0.3, 0.3)], 0.4)),
        ("lathe", lathe([Vec2::ZERO].into_iter().chain(vase), 48)),
        ("tube", tube(knot, 0.45, 16)),
        ("Mesh::from_buffers", Mesh::from_buffers(octahedron)?.box_uvs().flat_normals()),
    ])
}

/// Pushes a mesh out along its normals, in ridges.
struct Ridges;

impl Forward for Ridges {
    fn position(&self, corner: &Corner) -> Vec3 {
        corner.position() + corner.normal() * 0.08 * (corner.uv().x * 12.0 * TAU).sin()
    }
}

fn solids() -> Vec<(&'static str, Mesh)> {
    let pair = [cuboid(Vec3::splat(1.5)).color(SKY), sphere(64, 32).color(CORAL)];
    let (post, ball) = (cuboid(vec3(0.7, 2.0, 0.7)).subdivide(5), icosphere(5));
    let cross = union(Vec3::AXES.map(|axis| cuboid(1.0 + 2.0 * axis)));
    let gyroid = |point: Vec3| {
        let turned = point * 5.0;
        let wave = turned.map(f32::sin).dot(vec3(turned.y, turned.z, turned.x).map(f32::cos));
        (0.2 * wave.abs() - 0.08).max(point.length() - 1.0)
    };
    let letter =
        TextStyle::new(&Fonts::new(), 100.0).with_weight(700).layout("&").to_path().to_outline(0.1);
    let badge = Outline::polygon(star(5, 1.0, 0.45));
    let badge = badge.offset(0.25, Corners::Round).difference([badge]);
    let spikes = cone(0.08, 0.6, 8).scatter(&ball, Scatter::new(200, 1).with_scales(0.5, 1.3));
    vec![
        ("union", union(pair.clone())),
        ("difference", difference(pair.clone())),
        ("intersection", intersection(pair)),
        ("convex_hull", cross.convex_hull().color(GOLD)),
        ("simplify", torus(1.0, 0.4, 96, 48).simplify(0.02).flat_normals().color(CORAL)),
        ("smooth_subdivide", cross.smooth_subdivide(3).color(SKY)),
        ("displace_by_noise", ball.displace_by_noise(Noise::new(0.6, 3, 1), 0.3).color(GOLD)),
        ("twist", post.twist(PI).color(CORAL)),
        ("bend", post.bend(0.6 * PI).color(SKY)),
        ("taper", post.taper(0.3).color(GOLD)),
        ("scatter", ball.color(CORAL).join(spikes.color(GOLD))),
        (
            "implicit",
            implicit(Bounds::new(Vec3::splat(-1.1), Vec3::splat(1.1)), 0.04, gyroid).color(SKY),
        ),
        ("Outline::offset", badge.extrude(0.3).color(GOLD)),
        ("extrude_beveled", letter.extrude_beveled(20.0, Bevel::new(3.0, 3)).color(CORAL)),
    ]
}

fn combinators(checks: &Image) -> Vec<(&'static str, Mesh)> {
    let (ball, hoop) = (sphere(48, 24), torus(1.0, 0.4, 96, 24));
    let pebble = rounded_box(Vec3::ONE, 0.3, 6).subdivide(3);
    let horn = cone(0.4, 1.4, 32).rotate(Quat::from_rotation_z(-0.5)).translate(Vec3::X * 0.5);
    let spiral = (0..24).map(|step| {
        let place = Mat4::from_translation(vec3(0.7, step as f32 * 0.09, 0.0));
        Mat4::from_rotation_y(step as f32 * 0.42) * place
    });
    let twist = |point: Vec3| Quat::from_rotation_y(point.y * 1.2) * point;
    let twisted = cuboid(vec3(0.8, 1.8, 0.8)).subdivide(5).map_positions(twist);
    let hue = |face: &Face| Color::hsv(face.index() as f32 * 0.137, 0.55, 1.0);
    let every_other =
        |face: &Face| face.index().is_multiple_of(2).then(|| Surface::default().with_texture(0));
    let textured = |mesh: Mesh| mesh.map_uvs(|uv| uv * 1.5).texture(checks).color(SKY);
    vec![
        ("join", ball.color(SKY).join(torus(1.6, 0.12, 48, 12).color(GOLD))),
        ("mirror", horn.color(SKY).join(horn.mirror(Vec3::X).color(CORAL))),
        ("repeat", cuboid(vec3(0.9, 0.07, 0.3)).repeat(spiral).color(GOLD)),
        ("filter_faces", ball.filter_faces(|face| face.index() / 96 % 2 == 1).color(CORAL)),
        ("subdivide", cube().subdivide(2).color_faces(hue)),
        ("map_positions", twisted.smooth_normals(0.7).color(SKY)),
        ("flat_normals", torus(1.0, 0.4, 12, 6).flat_normals().color(GOLD)),
        ("smooth_normals", torus(1.0, 0.4, 12, 6).smooth_normals(1.2).color(GOLD)),
        ("color_faces", icosphere(1).color_faces(hue)),
        ("color_from_normals", hoop.color_from_normals()),
        ("color_gradient", ball.color_gradient((Vec3::Y, GOLD), (Vec3::NEG_Y * 0.5, CORAL))),
        ("planar_uvs", textured(pebble.planar_uvs(Vec3::X, Vec3::NEG_Y))),
        ("box_uvs", textured(pebble.box_uvs())),
        ("cylindrical_uvs", textured(pebble.cylindrical_uvs())),
        ("spherical_uvs", textured(pebble.spherical_uvs())),
        (
            "texture_faces",
            cube().subdivide(1).texture_faces([checks.clone()], every_other).color(CORAL),
        ),
        (
            "morph_to",
            cube()
                .subdivide(4)
                .morph_to(cube().subdivide(4).map_positions(|p| p.normalize() * 0.6))
                .color_from_normals(),
        ),
        ("wrap", hoop.wrap(Ridges).smooth_normals(1.2).color(CORAL)),
    ]
}

fn draw_to(path: &Path) -> Result<(), Box<dyn Error>> {
    let checks = Image::from_fn(UVec2::splat(256), |x, y| {
        if (x / 32 + y / 32).is_multiple_of(2) { Color::WHITE } else { Color::hex(0xb4b8c4) }
    })?;
    let mut cells = generators()?;
    for (index, (_, mesh)) in cells.iter_mut().enumerate() {
        *mesh = mesh.texture(&checks).color(Color::hsv(0.45 + index as f32 * 0.033, 0.55, 1.0));
    }
    cells.extend(combinators(&checks));
    cells.extend(solids());

    let table = vec2(COLUMNS as f32, cells.len().div_ceil(COLUMNS) as f32);
    let mut journal = Journal::new((table * CELL + 2.0 * MARGIN).as_uvec2());
    journal.clear(Color::hex(0x0f172a));
    let key = Light::directional(vec3(0.45, -0.55, -0.7), Color::WHITE).with_intensity(0.8);
    let fill = Light::directional(vec3(-1.0, 0.1, -0.2), Color::hex(0x606880));
    journal.set_lights(Lights::ambient(Color::hex(0x686c78)).with_light(key).with_light(fill));
    let label = TextStyle::new(&Fonts::new(), 12.0).with_anchor(vec2(0.5, 1.0));
    for (index, (name, mesh)) in cells.iter().enumerate() {
        let corner = vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32) * CELL + MARGIN;
        let card = Rect::new(corner.x + 3.0, corner.y + 3.0, CELL.x - 6.0, CELL.y - 6.0);
        journal.fill(Shape::rounded_rect(card, 10.0), Color::hex(0x1e293b));
        let foot = vec2(card.center().x, card.max.y - 6.0);
        journal.draw_text(&label.layout(name), foot, Color::hex(0xcbd5e1));
        draw_in(&mut journal, Rect::new(corner.x, corner.y + 4.0, CELL.x, CELL.y - 28.0), mesh)?;
    }

    let mut options = BackendOptions::default();
    options.msaa = Msaa::X4;
    let mut backend = BackendKind::from_env()?.headless(options)?;
    journal.flush(&mut *backend)?;
    backend.read_back(None)?.to_image().save_png(path)?;
    println!("Wrote {}: {} meshes", path.display(), cells.len());
    Ok(())
}

/// Draws `mesh` from above and to its right, as large as fits in `viewport`.
fn draw_in(journal: &mut Journal, viewport: Rect, mesh: &Mesh) -> Result<(), MeshError> {
    let turned = mesh.rotate(Quat::from_rotation_x(0.5) * Quat::from_rotation_y(-0.5));
    let baked = turned.fit(Bounds::new(vec3(-1.1, -1.0, -2.0), vec3(1.1, 1.0, 2.0))).bake()?;
    let camera = Camera::orthographic(2.4).looking_at(Vec3::Z * 5.0, Vec3::ZERO);
    let glossy = Material::lit().with_lighting(Lighting::glossy(0.25, 40.0));
    journal.push_viewport(viewport);
    journal.set_projection(camera.projection(viewport.size()));
    journal.set_material(&glossy.with_cull(Cull::None));
    journal.draw_morph(&baked, 0.6, Color::WHITE);
    journal.pop_viewport();
    journal.set_projection(Projection::PIXELS);
    journal.set_material(&Material::new());
    Ok(())
}
