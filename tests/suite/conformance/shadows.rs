//! A wall faces the camera, and the sun shines at it from the left at 45 degrees. So whatever is 40
//! in front of the wall, and out of view to the left, throws its shadow 40 to the right.

use std::f32::consts::{PI, SQRT_2};

use daybook::glam::{Mat4, Vec3, vec3};
use daybook::mesh::{AlphaMode, Deformation, Map, MapKind};
use daybook::{
    Color, Environment, Instances, Journal, Light, Lights, Material, Posed, Rect, Sampler,
};

use super::physical::{chalk, set_up};
use super::props::{area, art_image, center_of, grey, panel, shift};
use crate::support::{Pictures, Rig};

const AROUND: f32 = 0.2;

fn render(light: Light, casters: impl Fn(&mut Journal)) -> Pictures {
    let environment = Environment::uniform(Vec3::splat(AROUND));
    Rig::new().render([32, 32], |journal| {
        set_up(journal, Lights::NONE.with_light(light), Some(&environment));
        let mut ambience = journal.ambience().clone();
        ambience.has_shadows = true;
        journal.set_ambience(&ambience);
        journal.set_material(&Material::physical(&chalk()));
        journal.draw_mesh(&panel(area(0, 0, 32, 32)).bake().unwrap(), Color::WHITE);
        journal.set_matrix(shift(-40.0, 0.0, 40.0));
        casters(journal);
    })
}

/// The shaded areas are given with y up, and keep the light of the environment.
#[track_caller]
fn assert_shades(shaded: &[Rect], casters: impl Fn(&mut Journal)) {
    let sun = Light::directional(vec3(1.0, 0.0, -1.0), Color::WHITE).with_intensity(PI * SQRT_2);
    let is_shaded = |x, y: u32| shaded.iter().any(|area| area.contains(center_of(x, 31 - y)));
    render(sun, casters).assert_each(|x, y| grey(0.5 * (AROUND + f32::from(!is_shaded(x, y)))));
}

#[test]
fn a_caster_out_of_view_takes_away_the_sun_and_leaves_the_environment() {
    let caster = panel(area(4, 8, 10, 6)).bake().unwrap();
    assert_shades(&[area(4, 8, 10, 6)], |journal| journal.draw_mesh(&caster, Color::WHITE));
}

#[test]
fn a_plane_that_is_lit_at_80_degrees_has_no_speckle() {
    let (sine, cosine) = 80f32.to_radians().sin_cos();
    let low = Light::directional(vec3(0.8 * sine, 0.6 * sine, -cosine), Color::WHITE)
        .with_intensity(PI / cosine);
    render(low, |_| ()).assert_each(|_, _| grey(0.5 * (AROUND + 1.0)));
}

#[test]
fn a_masked_mesh_casts_what_is_left_of_it() {
    let holed = chalk().with_map(
        MapKind::BaseColor,
        Map::from(&art_image(&["W.W."])).with_sampler(Sampler::NEAREST),
    );
    let (material, caster) = (
        Material::physical(&holed.with_alpha_mode(AlphaMode::Mask(128))),
        panel(area(4, 8, 16, 6)).bake().unwrap(),
    );
    assert_shades(&[area(4, 8, 4, 6), area(12, 8, 4, 6)], |journal| {
        journal.set_material(&material);
        journal.draw_mesh(&caster, Color::WHITE);
    });
}

#[test]
fn a_skinned_mesh_casts_its_pose() {
    let caster = panel(area(0, 0, 4, 4))
        .skin(|corner| [((corner.position().x > 2.0).into(), 1.0)])
        .bake()
        .unwrap();
    let joints = [shift(2.0, 20.0, 0.0), shift(12.0, 20.0, 0.0)];
    let posed =
        Posed::from(&caster).with_deformation(Deformation { joints: &joints, weights: &[] });
    assert_shades(&[area(2, 20, 14, 4)], |journal| journal.draw_posed(posed, Color::WHITE));
}

#[test]
fn each_of_many_instances_casts() {
    let places = || (0..400).map(|index| area(index % 4 * 8, index / 4 * 8 - 400, 3, 3));
    let instances =
        Instances::new(places().map(|place| Mat4::from_translation(place.min.extend(0.0))));
    let caster = panel(area(0, 0, 3, 3)).bake().unwrap();
    assert_shades(&Vec::from_iter(places()), |journal| {
        journal.draw_instances(&caster, &instances, Color::WHITE);
    });
}

#[test]
fn a_spot_light_throws_a_larger_shadow() {
    let spot = Light::spot(
        vec3(-80.0, 0.0, 80.0),
        vec3(96.0, 16.0, -80.0),
        [0.3, 0.4],
        500.0,
        Color::WHITE,
    );
    let caster = panel(area(2, 4, 5, 3)).bake().unwrap();
    for picture in
        render(spot.with_intensity(4e4), |journal| journal.draw_mesh(&caster, Color::WHITE))
    {
        for (x, y) in picture.positions() {
            let is_dark = picture.pixel(x, y) >> 24 <= (grey(0.5 * AROUND) >> 24) + 1;
            assert_eq!(
                is_dark,
                area(4, 8, 10, 6).contains(center_of(x, 31 - y)),
                "{picture} at ({x}, {y})"
            );
        }
    }
}
