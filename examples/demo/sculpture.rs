//! What stands in the middle: a mesh composed from small pieces, or the user's model.

use std::f32::consts::TAU;
use std::time::Duration;

use daybook::frame::{Node, Repeat, Timeline, render};
use daybook::glam::{Mat4, Quat, Vec3, vec3};
use daybook::mesh::{Model, icosphere, join, sphere, tube};
use daybook::{Bounds, Color, Light, Lighting, Lights, Material};

/// A point of a trefoil, which closes after one turn.
fn trefoil(turns: f32) -> Vec3 {
    let angle = turns * TAU;
    let radius = 0.92 + 0.4 * (3.0 * angle).cos();
    vec3(radius * (2.0 * angle).sin(), radius * (2.0 * angle).cos(), 0.48 * (3.0 * angle).sin())
}

/// A point of a line that winds around the trefoil.
fn winding(turns: f32, distance: f32, phase_turns: f32) -> Vec3 {
    let along = (trefoil(turns + 1e-3) - trefoil(turns - 1e-3)).normalize();
    let around = Quat::from_axis_angle(along, (turns * 9.0 + phase_turns) * TAU);
    trefoil(turns) + around * along.cross(Vec3::Z).normalize() * distance
}

fn closed_path(count: u32, point: impl Fn(f32) -> Vec3) -> impl Iterator<Item = Vec3> {
    (0..=count).map(move |index| point((index % count) as f32 / count as f32))
}

/// A knot wound with wire and pearls, around a gem. Nothing is computed until it is baked.
pub(crate) fn knot() -> Node {
    let body = tube(closed_path(300, trefoil), 0.2, 32).color_gradient(
        (vec3(-0.8, 0.8, 0.0), Color::hex(0x22d3ee)),
        (vec3(0.8, -0.6, 0.0), Color::hex(0xc026d3)),
    );
    let wire = tube(closed_path(600, |t| winding(t, 0.205, 0.0)), 0.018, 8);
    let pearls = sphere(12, 8).scale(Vec3::splat(0.034));
    let pearls = pearls.repeat_at((0..180).map(|index| winding(index as f32 / 180.0, 0.21, 0.5)));
    let gem = icosphere(1).flat_normals().scale(Vec3::splat(0.24));
    let gold = Color::hex(0xffc857);
    let mesh = join([body, wire.color(gold), pearls.color(Color::hex(0xfff7ed)), gem.color(gold)]);

    let turn = Timeline::new(Duration::from_secs(60)).with_repeat(Repeat::Loop);
    let lights = Lights::ambient(Color::hex(0x34305c))
        .with_light(Light::directional(vec3(0.5, -0.7, -0.6), Color::hex(0xfff4e6)))
        .with_light(Light::directional(vec3(-0.9, 0.3, -0.1), Color::hex(0xd9468f)))
        .with_light(Light::directional(vec3(0.4, -0.2, 0.9), Color::hex(0x60a5fa)));
    render(mesh)
        .animate(turn, |t| Mat4::from_rotation_z(t * TAU))
        .transform(Mat4::from_translation(Vec3::Y * 0.1) * Mat4::from_rotation_y(-0.3))
        .material(Material::lit().with_lighting(Lighting::glossy(0.8, 70.0)))
        .lights(lights)
}

/// The model in its own colours, at the size of the knot.
pub(crate) fn model(model: &Model) -> Node {
    let room = Bounds::new(vec3(-1.2, -1.0, -1.2), vec3(1.2, 1.7, 1.2));
    let sun = Light::directional(vec3(0.5, -0.6, -0.7), Color::hex(0xfff4e6));
    let lights = Lights::ambient(Color::hex(0x8a88b0)).with_light(sun.with_intensity(1.3));
    render(model.mesh().fit(room)).transform(Mat4::from_rotation_y(-0.5)).lights(lights)
}
