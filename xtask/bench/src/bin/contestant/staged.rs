//! Draws the lit 3D workloads on a stage.

use anyhow::Result;
use bench::glam::camera::rh::{proj::directx::perspective, view::look_at_mat4};
use bench::glam::{Mat4, Quat, Vec3};
use bench::{Content, Forest, Species};
use daybook_journal::{
    Ambience, Instances, Journal, Light, Lights, Material, Projection, ToneMapping,
};
use daybook_mesh::{
    Buffers, Clip, Color, Mesh, Model, ModelData, ModelMesh, ModelNode, Pbr, Pose, Primitive,
    Property, Skin, Track, cylinder, sphere,
};
use daybook_stage::{Actor, Look, Prop, Stage};

use crate::draw::color;

const JOINTS: u16 = 24;
const BONE_LENGTH: f32 = 0.08;

/// What is kept from frame to frame.
#[derive(Default)]
pub(crate) struct Kept {
    stage: Stage,
    trees: Vec<(Prop, Material, Instances)>,
    figure: Option<(Actor, Pose)>,
}

impl Kept {
    pub(crate) fn new(content: &Content) -> Result<Self> {
        let mut kept = Self::default();
        match content {
            Content::Forest(forest) => {
                kept.trees = forest.0.iter().map(tree).collect::<Result<_>>()?;
            }
            Content::Crowd(_) => {
                let model = figure()?;
                kept.figure = Some((Actor::new(&model)?, model.pose()));
            }
            _ => {}
        }
        Ok(kept)
    }

    pub(crate) fn draw_forest(&mut self, journal: &mut Journal) {
        set_up(journal, true);
        for (prop, material, instances) in &self.trees {
            journal.set_material(material);
            self.stage.draw_prop(journal, prop, instances);
        }
        self.stage.finish(journal);
    }

    pub(crate) fn draw_crowd(
        &mut self,
        journal: &mut Journal,
        figures: &[(Vec3, f32)],
        frame: u32,
    ) {
        let Some((actor, pose)) = &mut self.figure else { return };
        set_up(journal, false);
        for &(place, seconds) in figures {
            pose.set_clip(
                0,
                actor.model().clips[0].looped(f64::from(seconds) + f64::from(frame) / 60.0),
            );
            journal.set_matrix(Mat4::from_translation(place));
            self.stage.draw_actor(journal, actor, pose, Look::default());
        }
        self.stage.finish(journal);
    }
}

fn set_up(journal: &mut Journal, has_shadows: bool) {
    let ([near, far], size) = (Forest::DEPTH_RANGE, journal.size());
    let lens = perspective(Forest::FIELD_OF_VIEW_RADIANS, size.x / size.y, near, far);
    journal
        .set_projection(Projection::new(lens, look_at_mat4(Forest::EYE, Forest::TARGET, Vec3::Y)));
    let ambient = Color::from_linear(Vec3::splat(Forest::AMBIENT).extend(1.0));
    let sun = Light::directional(Forest::SUN, Color::WHITE).with_intensity(Forest::SUN_LUX);
    journal.set_lights(Lights::ambient(ambient).with_light(sun));
    let mut ambience = Ambience::default();
    (ambience.has_shadows, ambience.tone_mapping) = (has_shadows, ToneMapping::None);
    journal.set_ambience(&ambience);
}

fn tree(species: &Species) -> Result<(Prop, Material, Instances)> {
    let mut buffers = Buffers::default();
    buffers.vertices.positions.clone_from(&species.corners);
    buffers.vertices.indices = (0..species.corners.len() as u32).collect();
    let material =
        Material::physical(&Pbr::new(color(species.color)).with_roughness(Forest::ROUGHNESS));
    Ok((
        Prop::new(Mesh::from_buffers(buffers)?.flat_normals())?,
        material,
        Instances::new(species.places.iter().copied()),
    ))
}

/// A stalk with a head, in two materials, every joint of which sways.
fn figure() -> Result<Model> {
    let height = BONE_LENGTH * f32::from(JOINTS - 1);
    let skinned = |mesh: Mesh| {
        mesh.skin(|corner| {
            let along = (corner.position().y / BONE_LENGTH).clamp(0.0, f32::from(JOINTS) - 1.001);
            [(along as u16, 1.0 - along.fract()), (along as u16 + 1, along.fract())]
        })
    };
    let body = skinned(cylinder(0.15, height, 6).subdivide(2).translate(Vec3::Y * 0.5 * height));
    let head = skinned(sphere(10, 6).scale(Vec3::splat(0.25)).translate(Vec3::Y * height));

    let (mut data, joints) = (ModelData::default(), 0..usize::from(JOINTS));
    let offset = |joint| if joint == 0 { Vec3::ZERO } else { Vec3::Y * BONE_LENGTH };
    data.nodes.extend(
        joints.clone().map(|joint| ModelNode::new("", joint.checked_sub(1), offset(joint))),
    );
    (data.nodes[0].mesh, data.nodes[0].skin) = (Some(0), Some(0));
    data.meshes
        .push(ModelMesh::new("", [Primitive::new(body, Some(0)), Primitive::new(head, Some(1))]));
    data.materials = vec![Pbr::new(Color::GREEN), Pbr::new(Color::YELLOW).with_roughness(0.2)];
    let bound = |joint| (joint, Mat4::from_translation(Vec3::NEG_Y * BONE_LENGTH * joint as f32));
    data.skins.push(Skin::new(joints.clone().map(bound)));
    let times: Vec<f32> = (0..=30_u8).map(|key| f32::from(key) / 30.0).collect();
    let track = |joint| {
        let turn = |time: &f32| {
            Quat::from_rotation_z(0.1 * (time * std::f32::consts::TAU + 0.3 * joint as f32).sin())
        };
        Track::new(
            joint,
            Property::Rotation,
            &times[..],
            Vec::from_iter(times.iter().flat_map(|it| turn(it).to_array())),
        )
    };
    data.clips.push(Clip::new("sway", joints.map(track)));
    Ok(Model::new(data)?)
}
