//! A rigged figure, made in code. `Model::load("hero.glb")` would do in its place.

use std::f32::consts::TAU;

use daybook::Color;
use daybook::glam::{Mat4, Quat, Vec3, vec3};
use daybook::mesh::*;

pub(crate) const WALK: usize = 0;
pub(crate) const WAVE: usize = 1;
pub(crate) const LEFT_FOREARM: usize = 2;

/// The body is joint 0. Each limb then has a joint where it starts, and one where it bends: the
/// left arm, the right arm, the left leg and the right leg.
const LIMBS: [(Vec3, f32, f32); 4] = [
    (vec3(0.27, 1.36, 0.0), 0.27, 0.065),
    (vec3(-0.27, 1.36, 0.0), 0.27, 0.065),
    (vec3(0.11, 0.84, 0.0), 0.38, 0.085),
    (vec3(-0.11, 0.84, 0.0), 0.38, 0.085),
];

pub(crate) fn model() -> Result<Model, MeshError> {
    let ball = |radii: Vec3, y, z, color| {
        sphere(24, 12).scale(radii).translate(vec3(0.0, y, z)).color(Color::hex(color))
    };
    let trunk = join([
        capsule(0.21, 0.36, 24, 8).translate(Vec3::Y * 1.12).color(Color::hex(0xd9482b)),
        rounded_box(vec3(0.32, 0.42, 0.2), 0.07, 4)
            .translate(vec3(0.0, 1.18, -0.26))
            .color(Color::hex(0xe3a82b)),
        ball(Vec3::splat(0.17), 1.66, 0.0, 0xf0c3a0),
        ball(vec3(0.3, 0.025, 0.3), 1.75, 0.0, 0x6b4a2f),
        ball(vec3(0.165, 0.14, 0.165), 1.76, 0.0, 0x6b4a2f),
    ]);
    let (mut data, mut parts, mut rests) =
        (ModelData::default(), vec![trunk.skin(|_| [(0, 1.0)])], vec![Vec3::ZERO]);
    data.nodes.push(ModelNode::new("body", None, Vec3::ZERO));
    for (start, half, radius) in LIMBS {
        let (upper, bend) = (data.nodes.len(), start - Vec3::Y * half);
        data.nodes.extend([
            ModelNode::new("limb", Some(0), start),
            ModelNode::new("bend", Some(upper), bend - start),
        ]);
        rests.extend([start, bend]);
        let limb = capsule(radius, 2.0 * half, 12, 4).subdivide(3).translate(bend);
        parts.push(limb.color(Color::hex(if upper < 5 { 0xd9482b } else { 0x2f4668 })).skin(
            move |corner| {
                let lower = (0.5 + 6.0 * (bend.y - corner.position().y)).clamp(0.0, 1.0);
                [(upper as u16, 1.0 - lower), (upper as u16 + 1, lower)]
            },
        ));
    }
    (data.nodes[0].mesh, data.nodes[0].skin) = (Some(0), Some(0));
    data.materials.push(Pbr::default().with_roughness(0.7).with_sheen(Color::GRAY, 0.5));
    data.meshes.push(ModelMesh::new("figure", [Primitive::new(join(parts), Some(0))]));
    data.skins
        .push(Skin::new(rests.into_iter().map(|rest| Mat4::from_translation(-rest)).enumerate()));

    let stride = [(1, 1.0), (3, -1.0), (5, -1.0), (7, 1.0)].into_iter().flat_map(|(limb, side)| {
        let bend =
            move |turn: f32| if limb < 5 { -0.6 } else { 0.9 * (-side * turn.cos()).max(0.0) };
        [
            track(limb, 0.9, move |turn| Quat::from_rotation_x(0.5 * side * turn.sin())),
            track(limb + 1, 0.9, move |turn| Quat::from_rotation_x(bend(turn))),
        ]
    });
    let wave = [
        track(3, 1.6, |_| Quat::from_rotation_z(-2.3)),
        track(4, 1.6, |turn| Quat::from_rotation_z(0.6 * (3.0 * turn).sin() - 0.5)),
    ];
    data.clips = vec![Clip::new("walk", stride), Clip::new("wave", wave)];
    Model::new(data)
}

/// Turns a joint by a function of an angle, which goes round once in the clip.
fn track(joint: usize, seconds: f32, rotation: impl Fn(f32) -> Quat) -> Track {
    let shares = (0..=24_u8).map(|key| f32::from(key) / 24.0);
    let values = Vec::from_iter(shares.clone().flat_map(|share| rotation(share * TAU).to_array()));
    Track::new(
        joint,
        Property::Rotation,
        Vec::from_iter(shares.map(|share| share * seconds)),
        values,
    )
}
