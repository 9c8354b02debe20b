//! Lit pixels against Lambert's law, worked out here in linear light.

use daybook::glam::{Mat4, Quat, Vec2, Vec3};
use daybook::{Color, Cull, Journal, Light, Lighting, Lights, Material, Mesh, Rect, mesh};

use super::props::{area, cell, center_of, front_view, panel, panel_buffers, shift, stored, under};
use crate::support::Rig;

const ALBEDO: Color = Color::hex(0xe0c080);
const AMBIENT: Color = Color::hex(0x303050);
const SUN: Color = Color::hex(0xfff0d0);
const TO_SUN: Vec3 = Vec3::new(0.48, 0.6, 0.64);

fn linear(color: Color) -> Vec3 {
    color.to_linear().truncate()
}

fn lit_by(light: Vec3) -> u32 {
    stored(Color::from_linear((linear(ALBEDO) * light).extend(1.0)))
}

fn in_sunlight(normal: Vec3) -> u32 {
    lit_by(linear(AMBIENT) + linear(SUN) * normal.normalize().dot(TO_SUN).max(0.0))
}

fn set_up(journal: &mut Journal) {
    journal.set_projection(front_view(journal.size()));
    journal.set_lights(Lights::ambient(AMBIENT).with_light(Light::directional(-TO_SUN * 3.0, SUN)));
    journal.set_material(&Material::lit());
}

#[test]
fn normals_are_right_for_each_instance_under_any_scale() {
    let slope = Quat::from_rotation_y(std::f32::consts::FRAC_PI_4);
    let tile = mesh::grid(1, 1).rotate(slope).bake().unwrap();
    let instances = [
        (Mat4::IDENTITY, Vec3::new(1.0, 0.0, 1.0)),
        (Mat4::from_scale(Vec3::new(2.0, 1.0, 1.0)), Vec3::new(0.5, 0.0, 1.0)),
        (Mat4::from_scale(Vec3::new(0.5, 0.7, 3.0)), Vec3::new(2.0, 0.0, 1.0 / 3.0)),
        (Mat4::from_scale(Vec3::new(-2.0, 1.0, 1.0)), Vec3::new(-0.5, 0.0, 1.0)),
        (
            Mat4::from_rotation_z(std::f32::consts::FRAC_PI_2)
                * Mat4::from_scale(Vec3::new(1.0, 1.0, 0.5)),
            Vec3::new(0.0, 1.0, 2.0),
        ),
        (Mat4::from_scale(Vec3::new(-0.2, 1.0, 4.0)), Vec3::new(-5.0, 0.0, 0.25)),
    ];
    let pictures = Rig::new().render([6, 1], |journal| {
        set_up(journal);
        for (x, (matrix, _)) in (0..).zip(instances) {
            under(journal, shift(x as f32 + 0.5, 0.5, 0.0) * matrix, |journal| {
                journal.draw_mesh(&tile, ALBEDO);
            });
        }
    });
    pictures.assert_each(|x, _| in_sunlight(instances[x as usize].1));
}

// Chromium's software rasteriser snaps corners to sixteenths of a pixel, which is too coarse for
// this.
#[cfg(not(target_family = "wasm"))]
#[test]
fn a_squashed_sphere_has_the_normals_of_an_ellipsoid() {
    let (radii, sphere) = (Vec3::new(30.0, 12.0, 20.0), mesh::sphere(192, 96).bake().unwrap());
    let pictures = Rig::new().render([64, 32], |journal| {
        set_up(journal);
        journal.transform(shift(32.0, 16.0, 0.0) * Mat4::from_scale(radii));
        journal.draw_mesh(&sphere, ALBEDO);
    });
    pictures.assert_where(|x, y| {
        let across =
            (center_of(x, y) - Vec2::new(32.0, 16.0)) * Vec2::new(1.0, -1.0) / radii.truncate();
        let on_sphere = across.extend((1.0 - across.length_squared()).sqrt());
        (across.length() < 0.9).then(|| in_sunlight(on_sphere / radii))
    });
}

#[test]
fn geometry_without_normals_is_flat_and_a_back_face_is_lit_from_its_own_side() {
    let tilt = Mat4::from_rotation_x(-0.6);
    let with_normals = panel(Rect::new(-0.5, -0.5, 1.0, 1.0));
    let without = Mesh::from_buffers(panel_buffers(Rect::new(-0.5, -0.5, 1.0, 1.0))).unwrap();
    let meshes = [with_normals, without].map(|mesh| mesh.bake().unwrap());
    let pictures = Rig::new().render_forms([3, 2], |journal, form| {
        set_up(journal);
        journal.set_material(&Material::lit().with_cull(Cull::None));
        for (y, turn) in [(0.5, 0.0), (1.5, std::f32::consts::PI)] {
            let at = |x| shift(x, y, 0.0) * tilt * Mat4::from_rotation_y(turn);
            under(journal, at(0.5), |journal| journal.draw_mesh(&meshes[0], ALBEDO));
            under(journal, at(1.5), |journal| journal.draw_mesh(&meshes[1], ALBEDO));
            under(journal, at(2.5), |journal| {
                form.draw(journal, Rect::new(-0.5, -0.5, 1.0, 1.0), ALBEDO);
            });
        }
    });
    pictures.assert_each(|_, _| in_sunlight(tilt.transform_vector3(Vec3::Z)));
}

#[test]
fn each_draw_keeps_its_lights_and_all_eight_count() {
    let dim = Light::directional(Vec3::NEG_Z, Color::WHITE).with_intensity(0.1);
    let pictures = Rig::new().render([9, 1], |journal| {
        set_up(journal);
        journal.set_material(&Material::lit().with_cull(Cull::None));
        for count in 0..=8 {
            journal.set_lights(
                (0..count).fold(Lights::ambient(Color::BLACK), |lights, _| lights.with_light(dim)),
            );
            journal.draw_rect(cell(count, 0), ALBEDO);
        }
    });
    pictures.assert_each(|count, _| lit_by(Vec3::splat(count as f32 * 0.1)));
}

#[test]
fn a_point_light_fades_to_nothing_at_its_range() {
    let (lamp, range) = (Vec3::new(6.0, 9.0, 4.0), 12.0);
    let pictures = Rig::new().render([24, 12], |journal| {
        set_up(journal);
        journal.set_material(&Material::lit().with_cull(Cull::None));
        journal.set_lights(Lights::ambient(AMBIENT).with_light(Light::point(lamp, range, SUN)));
        journal.translate(Vec2::new(5.0, 2.0));
        journal.draw_rect(area(-5, -2, 24, 12), ALBEDO);
    });
    pictures.assert_each(|x, y| {
        let to_lamp = lamp - center_of(x, 11 - y).extend(0.0);
        let falloff = (1.0 - (to_lamp.length() / range).powi(2)).max(0.0).powi(2);
        lit_by(linear(AMBIENT) + linear(SUN) * to_lamp.normalize().z * falloff)
    });
}

#[test]
fn a_highlight_has_the_colour_of_the_light_and_leaves_alpha_alone() {
    let pictures = Rig::new().render([2, 1], |journal| {
        set_up(journal);
        journal.set_material(&Material::new().with_lighting(Lighting::glossy(0.5, 20.0)));
        journal.set_lights(
            Lights::ambient(Color::BLACK)
                .with_light(Light::directional(Vec3::NEG_Z, Color::YELLOW)),
        );
        journal.draw_rect(cell(0, 0), Color::BLUE);
        journal.set_material(&Material::new().with_lighting(Lighting::MATTE));
        journal.draw_rect(cell(1, 0), Color::rgba(200, 100, 255, 128));
    });
    pictures.assert_pixels(&[0xbcbc00ff, 0x64320080]);
}

#[test]
fn a_morphing_mesh_turns_its_normals_with_it() {
    let tile =
        |radians| mesh::grid(1, 1).scale(Vec3::splat(40.0)).rotate(Quat::from_rotation_y(radians));
    let morph = tile(0.0).morph_to(tile(1.0)).bake().unwrap();
    let mut rig = Rig::new();
    for weight in [0.0, 0.5, 1.0] {
        let pictures = rig.render([2, 2], |journal| {
            set_up(journal);
            journal.draw_morph(&morph, weight, ALBEDO);
        });
        pictures.assert_each(|_, _| in_sunlight(Quat::from_rotation_y(weight) * Vec3::Z));
    }
}
