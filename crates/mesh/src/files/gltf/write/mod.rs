//! Writes a whole model as one GLB, with everything that the reader reads.

mod file;
mod materials;
mod meshes;

use std::io::Write;

use glam::{DAffine3, DMat4, Mat4};
use serde_json::{Value, json};

use self::file::{Glb, set};
use self::materials::MaterialWriter;
use super::fields::{INTERPOLATIONS, PROPERTIES, theirs};
use crate::files::error::Result;
use crate::{Clip, LightShape, ModelCamera, ModelData, ModelLight, ModelNode, Property, Transform};

pub(in crate::files) fn write(data: &ModelData, out: &mut dyn Write) -> Result<()> {
    let (mut glb, mut materials) = (Glb::new(), MaterialWriter::new(data));
    let mut meshes = Vec::new();
    for mesh in &data.meshes {
        meshes.push(meshes::add_mesh(&mut glb, &mut materials, mesh)?);
    }
    for (index, node) in data.nodes.iter().enumerate() {
        let json = node_json(&mut glb, node, node.mesh.and_then(|mesh| meshes[mesh]));
        glb.add("/nodes", json);
        match node.parent {
            Some(parent) => glb.add(&format!("/nodes/{parent}/children"), index.into()),
            None => glb.add("/scenes/0/nodes", index.into()),
        };
    }
    for skin in &data.skins {
        let (joints, matrices): (Vec<usize>, Vec<Mat4>) = skin.joints.iter().copied().unzip();
        let matrices = glb.add_floats(bytemuck::cast_slice(&matrices), "MAT4", None);
        glb.add("/skins", json!({ "joints": joints, "inverseBindMatrices": matrices }));
    }
    for clip in data.clips.iter().filter(|clip| !clip.tracks.is_empty()) {
        let json = clip_json(&mut glb, clip);
        glb.add("/animations", json);
    }
    glb.write(out)
}

fn named(name: &str, mut json: Value) -> Value {
    if !name.is_empty() {
        json["name"] = name.into();
    }
    json
}

fn node_json(glb: &mut Glb, node: &ModelNode, mesh: Option<usize>) -> Value {
    let mut json = named(&node.name, json!({}));
    let matrix = node.base * node.transform.to_affine();
    match if node.base == DAffine3::IDENTITY { Some(node.transform) } else { Transform::of(matrix) }
    {
        Some(Transform { translation, rotation, scale }) => {
            let parts = [
                ("translation", translation != glam::DVec3::ZERO, json!(translation.to_array())),
                ("rotation", rotation != glam::Quat::IDENTITY, json!(rotation.to_array())),
                ("scale", scale != glam::Vec3::ONE, json!(scale.to_array())),
            ];
            parts.into_iter().filter(|part| part.1).for_each(|(key, _, value)| json[key] = value);
        }
        None => json["matrix"] = json!(DMat4::from(matrix).to_cols_array()),
    }
    if let Some(mesh) = mesh {
        json["mesh"] = mesh.into();
        node.skin.inspect(|&skin| json["skin"] = skin.into());
        if node.weights.iter().any(|&weight| weight != 0.0) {
            json["weights"] = json!(node.weights);
        }
        if !node.instances.is_empty() {
            set(
                &mut json,
                "/extensions/EXT_mesh_gpu_instancing/attributes",
                instances_json(glb, &node.instances),
            );
        }
    }
    if let Some(camera) = node.camera {
        json["camera"] = glb.add("/cameras", camera_json(camera)).into();
    }
    if let Some(light) = node.light {
        let index = glb.add("/extensions/KHR_lights_punctual/lights", light_json(light));
        set(&mut json, "/extensions/KHR_lights_punctual/light", index.into());
    }
    json
}

fn instances_json(glb: &mut Glb, instances: &[Mat4]) -> Value {
    let (mut scales, mut rotations, mut translations) = (Vec::new(), Vec::new(), Vec::new());
    for matrix in instances {
        let hidden = Transform { scale: glam::Vec3::ZERO, ..Transform::default() };
        let parts = Transform::of(DAffine3::from_mat4(matrix.as_dmat4())).unwrap_or(hidden);
        scales.extend(parts.scale.to_array());
        rotations.extend(parts.rotation.to_array());
        translations.extend(matrix.w_axis.truncate().to_array());
    }
    json!({
        "TRANSLATION": glb.add_floats(&translations, "VEC3", None),
        "ROTATION": glb.add_floats(&rotations, "VEC4", None),
        "SCALE": glb.add_floats(&scales, "VEC3", None),
    })
}

fn camera_json(camera: ModelCamera) -> Value {
    match camera {
        ModelCamera::Perspective { radians, aspect, near, far } => {
            let mut lens = json!({ "yfov": radians, "znear": near });
            aspect.inspect(|&aspect| lens["aspectRatio"] = aspect.into());
            if far.is_finite() {
                lens["zfar"] = far.into();
            }
            json!({ "type": "perspective", "perspective": lens })
        }
        ModelCamera::Orthographic { half_width, half_height, near, far } => {
            let lens = json!({ "xmag": half_width, "ymag": half_height, "znear": near, "zfar": far.min(f32::MAX) });
            json!({ "type": "orthographic", "orthographic": lens })
        }
    }
}

fn light_json(ModelLight { shape, color, intensity, range }: ModelLight) -> Value {
    let mut json = json!({ "color": color.to_array(), "intensity": intensity });
    json["type"] = match shape {
        LightShape::Directional => "directional",
        LightShape::Point => "point",
        LightShape::Spot { inner_radians, outer_radians } => {
            json["spot"] =
                json!({ "innerConeAngle": inner_radians, "outerConeAngle": outer_radians });
            "spot"
        }
    }
    .into();
    if range.is_finite() && shape != LightShape::Directional {
        json["range"] = range.into();
    }
    json
}

fn clip_json(glb: &mut Glb, clip: &Clip) -> Value {
    let (mut samplers, mut channels) = (Vec::new(), Vec::new());
    for track in &clip.tracks {
        let shape = match track.property {
            Property::Translation | Property::Scale => "VEC3",
            Property::Rotation => "VEC4",
            Property::Weights => "SCALAR",
        };
        let target = json!({ "node": track.node, "path": theirs(&PROPERTIES, track.property) });
        channels.push(json!({ "sampler": samplers.len(), "target": target }));
        samplers.push(json!({
            "input": glb.add_bounded(&track.times, "SCALAR", None),
            "output": glb.add_floats(&track.values, shape, None),
            "interpolation": theirs(&INTERPOLATIONS, track.interpolation),
        }));
    }
    named(&clip.name, json!({ "samplers": samplers, "channels": channels }))
}
