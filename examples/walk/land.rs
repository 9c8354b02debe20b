//! Hills, a wood of instances, and the sky that lights them.

use daybook::glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use daybook::mesh::{MeshError, Pbr, cone, cylinder, icosphere, join, parametric};
use daybook::stage::{Picker, Prop, Stage};
use daybook::{Color, Environment, Fog, Instances, Journal, Material};

pub(crate) const SUNLIGHT: Vec3 = vec3(0.75, -0.5, -0.42);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Thing {
    Ground,
    Scenery,
}

pub(crate) struct Land {
    things: Vec<(Prop, Instances)>,
    material: Material,
    pub(crate) picker: Picker<Thing>,
}

pub(crate) fn height(at: Vec2) -> f32 {
    let hills = (at.x * 0.07 + 2.0).sin() * (at.y * 0.09).cos() + 1.0;
    0.25 * (at.x * 0.4).sin() * (at.y * 0.33).cos() + hills * (at.length_squared() / 700.0).min(4.0)
}

pub(crate) fn sky() -> Environment {
    let [ground, haze, blue] =
        [0x6d8050, 0xdbe4ec, 0x5b9be0].map(|rgb| Color::hex(rgb).to_linear().truncate());
    Environment::from_fn(|way| {
        if way.y < -0.05 { ground } else { haze.lerp(blue, (3.5 * way.y).clamp(0.0, 1.0).sqrt()) }
    })
}

impl Land {
    pub(crate) fn new(fog: Fog) -> Result<Self, MeshError> {
        let on_ground = |at: Vec2| at.extend(height(at)).xzy();
        let ground = parametric(160, 160, move |uv| on_ground((uv - 0.5) * 160.0)).color_gradient(
            (Vec3::NEG_Y * 0.3, Color::hex(0x6a9440)),
            (Vec3::Y * 2.0, Color::hex(0x9aae52)),
        );
        let tier =
            |level: f32| cone(1.15 - 0.25 * level, 1.6, 7).translate(Vec3::Y * (1.5 + 0.8 * level));
        let trunk = cylinder(0.14, 2.0, 6).color(Color::hex(0x70492e));
        let pine = join([0.0, 1.0, 2.0].map(tier)).color(Color::hex(0x3f7d4c)).join(&trunk);
        let maple = icosphere(1)
            .scale(Vec3::splat(1.15))
            .translate(Vec3::Y * 2.0)
            .color(Color::hex(0xf0962e))
            .join(&trunk);
        let rock = icosphere(0).scale(vec3(0.4, 0.25, 0.3)).color(Color::hex(0xa09c94));
        let flower = icosphere(0)
            .scale(Vec3::splat(0.035))
            .translate(Vec3::Y * 0.06)
            .color(Color::hex(0xfff3c4));

        // A sunflower's spiral spreads them evenly, and a wobble hides its arms.
        let scatter = |count: u16, clearing: f32, radius: f32| {
            let spot = move |n: f32| {
                Vec2::from_angle(n * 2.4) * radius * (n / f32::from(count)).sqrt()
                    + vec2((n * 7.1).sin(), (n * 5.3).cos())
            };
            let spots = (0..count)
                .map(f32::from)
                .map(move |n| (n, spot(n)))
                .filter(move |(_, at)| at.distance(vec2(0.5, 5.0)) > clearing);
            Instances::new(spots.map(move |(n, at)| {
                let (size, shade) = (
                    Vec3::splat(1.0 + 0.3 * (n * 3.7).sin()),
                    Color::WHITE.lerp(Color::hex(0xc8c890), (n * 0.37).fract()),
                );
                (
                    Mat4::from_scale_rotation_translation(
                        size,
                        Quat::from_rotation_y(n),
                        on_ground(at),
                    ),
                    shade,
                )
            }))
        };
        let mut land = Self {
            things: Vec::new(),
            material: Material::physical(&Pbr::default().with_roughness(0.9)).with_fog(fog),
            picker: Picker::new(),
        };
        land.add(Thing::Ground, Prop::new(ground)?, Instances::new([Mat4::IDENTITY]));
        for (mesh, places) in [
            (pine, scatter(520, 10.0, 75.0)),
            (maple, scatter(150, 8.0, 52.0)),
            (rock, scatter(160, 4.0, 30.0)),
            (flower, scatter(1500, 0.0, 20.0)),
        ] {
            land.add(Thing::Scenery, Prop::new(mesh.flat_normals())?, places);
        }
        Ok(land)
    }

    fn add(&mut self, thing: Thing, prop: Prop, places: Instances) {
        self.picker.add_instances(thing, prop.mesh(), &places, Mat4::IDENTITY);
        self.things.push((prop, places));
    }

    pub(crate) fn draw(&self, stage: &mut Stage, journal: &mut Journal) {
        journal.set_material(&self.material);
        self.things.iter().for_each(|(prop, places)| stage.draw_prop(journal, prop, places));
    }
}
