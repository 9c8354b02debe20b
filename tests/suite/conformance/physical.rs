//! Physical materials against values that follow from glTF's specification.

use std::f32::consts::PI;

use daybook::glam::{Vec3, vec3};
use daybook::mesh::{self, Map, MapKind, Model, ModelData, ModelFormat, Pbr};
use daybook::stage::{Actor, Look, Stage};
use daybook::{
    Ambience, Color, Environment, Image, Journal, Light, Lights, Material, Mesh, Sampler, Shader,
    ToneMapping,
};

use super::props::{area, front_view, grey, panel, panel_buffers, shift, stored, under};
use crate::support::Rig;

/// A front view with no tone mapping.
pub(super) fn set_up(journal: &mut Journal, lights: Lights, environment: Option<&Environment>) {
    let mut ambience = Ambience::default();
    (ambience.environment, ambience.tone_mapping) = (environment.cloned(), ToneMapping::None);
    journal.set_projection(front_view(journal.size()));
    journal.set_lights(lights);
    journal.set_ambience(&ambience);
}

/// Half as bright as white, with no reflection.
pub(super) fn chalk() -> Pbr {
    let mut pbr = Pbr::default().with_specular(0.0, Color::WHITE);
    pbr.base_color = Vec3::splat(0.5).extend(1.0);
    pbr
}

fn headlight() -> Lights {
    Lights::NONE.with_light(Light::directional(Vec3::NEG_Z, Color::WHITE).with_intensity(PI))
}

fn wall(journal: &mut Journal, material: &Material, z: f32) {
    journal.set_material(material);
    journal
        .draw_mesh(&panel(area(0, 0, 64, 64)).translate(Vec3::Z * z).bake().unwrap(), Color::WHITE);
}

#[test]
fn a_white_sphere_vanishes_in_an_even_light() {
    let (environment, ball) = (
        Environment::uniform(Vec3::splat(0.5)),
        mesh::sphere(48, 24).scale(Vec3::splat(7.5)).bake().unwrap(),
    );
    let pictures = Rig::new().render([96, 32], |journal| {
        set_up(journal, Lights::NONE, Some(&environment));
        journal.draw_sky();
        for (metallic, step) in [0.0, 1.0]
            .into_iter()
            .flat_map(|metallic| (0..6_u8).map(move |it| (metallic, f32::from(it))))
        {
            journal.set_material(&Material::physical(
                &Pbr::default().with_metallic(metallic).with_roughness(step / 5.0),
            ));
            under(journal, shift(8.0 + 16.0 * step, 8.0 + 16.0 * metallic, 0.0), |journal| {
                journal.draw_mesh(&ball, Color::WHITE);
            });
        }
    });
    pictures.assert_pixel(0, 0, 0xbcbcbcff);
    pictures.assert_match(
        &Rig::new().render([96, 32], |journal| journal.clear(Color::hex(0xbcbcbc))),
        8,
    );
}

#[test]
fn a_matte_surface_sends_back_its_share_of_a_light_of_pi() {
    let pictures = Rig::new().render([2, 2], |journal| {
        set_up(journal, headlight(), None);
        wall(journal, &Material::physical(&chalk()), 0.0);
    });
    pictures.assert_each(|_, _| 0xbcbcbcff);
}

#[test]
fn a_model_mixes_its_colours_in_linear_light_and_an_unlit_one_keeps_them() {
    let mut buffers = panel_buffers(area(0, 0, 1, 1));
    let color_at = |position: &Vec3| if position.x == 0.0 { Color::RED } else { Color::GREEN };
    buffers.vertices.colors = buffers.vertices.positions.iter().map(color_at).collect();
    let checker =
        Image::from_fn(
            [64, 64].into(),
            |x, y| if (x + y) % 2 == 0 { Color::BLACK } else { Color::WHITE },
        )
        .unwrap();
    let tiles = [
        (Mesh::from_buffers(buffers).unwrap(), Pbr::default()),
        (panel(area(1, 0, 1, 1)), Pbr::default().with_map(MapKind::BaseColor, &checker)),
        (panel(area(2, 0, 1, 1)), Pbr::new(Color::hex(0xff8003))),
    ];
    let actors = tiles.map(|(mesh, pbr)| {
        let mut data = ModelData::of_mesh(mesh);
        (data.materials, data.meshes[0].primitives[0].material) = (vec![pbr.unlit()], Some(0));
        Actor::new(&through_a_file(data)).unwrap()
    });
    let pictures = Rig::new().render([3, 1], |journal| {
        journal.set_projection(front_view(journal.size()));
        actors.iter().for_each(|it| {
            Stage::new().draw_actor(journal, it, &it.model().pose(), Look::default());
        });
    });
    pictures.assert_pixels(&[0xbcbc00ff, 0xbcbcbcff, 0xff8003ff]);
}

fn through_a_file(data: ModelData) -> Model {
    Model::from_bytes(
        &Model::new(data).unwrap().encode(ModelFormat::Glb).unwrap(),
        ModelFormat::Glb,
    )
    .unwrap()
}

#[test]
fn exposure_scales_light_and_the_neutral_curve_bends_only_highlights() {
    let mut rig = Rig::new();
    // Below the knee it takes off 0.04. Above, 2 - 0.04 becomes 1 - 0.24^2 / 1.44.
    for (exposure, shown) in [(0.5, 0.46), (2.0, 0.96)] {
        let pictures = rig.render([1, 1], |journal| {
            set_up(journal, Lights::NONE, None);
            let mut ambience = Ambience::default();
            ambience.exposure = exposure;
            journal.set_ambience(&ambience);
            wall(journal, &Material::physical(&chalk().with_emissive(Color::WHITE, 1.0)), 0.0);
        });
        pictures.assert_pixels(&[grey(shown)]);
    }
}

#[test]
fn a_spot_light_falls_with_the_square_of_the_distance_and_ends_at_its_cone() {
    let spot =
        Light::spot(vec3(0.5, 0.5, 10.0), Vec3::NEG_Z, [0.3, 0.5], f32::INFINITY, Color::WHITE);
    let pictures = Rig::new().render([8, 1], |journal| {
        set_up(journal, Lights::NONE.with_light(spot.with_intensity(100.0 * PI)), None);
        wall(journal, &Material::physical(&chalk()), 0.0);
    });
    let within = |x: u32| grey(0.5 * (100.0 / (100.0 + (x * x) as f32)).powf(1.5));
    pictures.assert_where(|x, _| {
        [(x <= 3, within(x)), (x >= 6, grey(0.0))].into_iter().find(|it| it.0).map(|it| it.1)
    });
}

#[test]
fn a_normal_map_tilts_the_surface_with_green_up() {
    let tilted = Image::from_fn([1, 1].into(), |_, _| Color::rgb(128, 204, 230)).unwrap();
    let from_above = Light::directional(vec3(0.0, -0.6, -0.8), Color::WHITE).with_intensity(PI);
    let tile = mesh::grid(1, 1).scale(Vec3::splat(8.0)).bake().unwrap();
    let pictures = Rig::new().render([2, 2], |journal| {
        set_up(journal, Lights::NONE.with_light(from_above), None);
        journal.set_material(&Material::physical(&chalk().with_map(MapKind::Normal, &tilted)));
        journal.draw_mesh(&tile, Color::WHITE);
    });
    pictures.assert_each(|_, _| grey(0.5));
}

#[test]
fn a_hook_changes_the_base_colour_before_it_is_lit() {
    let hook = Shader::new(
        "fn fragment(f: Fragment) -> vec4f { return vec4f(f.color.r, 0.0, 1.0, 1.0); }",
    )
    .unwrap();
    let pictures = Rig::new().render([1, 1], |journal| {
        set_up(journal, headlight(), None);
        wall(journal, &Material::physical(&chalk()).with_shader(&hook), 0.0);
    });
    pictures.assert_pixels(&[0xbc00ffff]);
}

#[test]
fn under_a_hook_each_map_follows_its_own_coordinates() {
    let hook = Shader::new("fn fragment(f: Fragment) -> vec4f { return f.color; }").unwrap();
    let halves = |left| {
        let pixel = |x, _| if x == 0 { left } else { Color::BLACK };
        Map::from(&Image::from_fn([2, 1].into(), pixel).unwrap()).with_sampler(Sampler::NEAREST)
    };
    let pbr = chalk()
        .with_emissive(Color::WHITE, 1.0)
        .with_map(MapKind::BaseColor, halves(Color::RED))
        .with_map(MapKind::Emissive, halves(Color::BLUE).with_second_uv());
    let mut buffers = panel_buffers(area(0, 0, 2, 1));
    buffers.vertices.second_uvs = buffers.vertices.uvs.iter().map(|uv| 1.0 - *uv).collect();
    let strip = Mesh::from_buffers(buffers).unwrap().bake().unwrap();
    let pictures = Rig::new().render([2, 1], |journal| {
        set_up(journal, headlight(), None);
        journal.set_material(&Material::physical(&pbr).with_shader(&hook));
        journal.draw_mesh(&strip, Color::WHITE);
    });
    pictures.assert_pixels(&[0xbc0000ff, 0x0000ffff]);
}

#[test]
fn glass_shows_what_is_behind_it_as_its_volume_dims_it() {
    let glass =
        Pbr::default().with_specular(0.0, Color::WHITE).with_roughness(0.0).with_transmission(1.0);
    let glass = Material::physical(&glass.with_volume(
        2.0,
        Color::from_linear(vec3(1.0, 0.5, 1.0).extend(1.0)),
        1.0,
    ));
    let pictures = Rig::new().render([4, 4], |journal| {
        set_up(journal, Lights::NONE, None);
        wall(journal, &Material::physical(&Pbr::new(Color::YELLOW).unlit()), -5.0);
        wall(journal, &glass, 0.0);
    });
    pictures.assert_each(|_, _| stored(Color::from_linear(vec3(1.0, 0.25, 0.0).extend(1.0))));
}
