//! Each part of a vertex array becomes a glTF primitive. They share its vertices.

use bytemuck::cast_slice;
use glam::{DVec3, Vec3, Vec4};
use serde_json::{Value, json};

use super::file::{Glb, INDICES, VERTICES};
use super::materials::MaterialWriter;
use super::named;
use crate::files::error::Result;
use crate::files::gltf::schema::{UNSIGNED_INT, UNSIGNED_SHORT};
use crate::{AlphaMode, Color, Elements, ModelMesh, MorphTarget, Surface, VertexArray, VertexData};

/// The mesh's place in the file, unless it is empty.
pub(super) fn add_mesh(
    glb: &mut Glb,
    materials: &mut MaterialWriter,
    mesh: &ModelMesh,
) -> Result<Option<usize>> {
    let mut primitives = Vec::new();
    for primitive in &mesh.primitives {
        let array = primitive.geometry.bake()?;
        if array.index_count() == 0 {
            continue;
        }
        let data = array.data()?;
        let shared = add_vertices(glb, &array, &data, primitive.offset);
        for part in array.parts() {
            let indices = &data.indices[part.indices.start as usize..part.indices.end as usize];
            let groups = match part.surface.is_some() || primitive.material.is_some() {
                true => vec![(part.surface, indices.to_vec())],
                false => by_opacity(indices, array.elements(), &data.colors).into(),
            };
            for (surface, indices) in groups.into_iter().filter(|group| !group.1.is_empty()) {
                let (mut json, own) = (shared.clone(), (surface, part.image.as_ref()));
                let indices = indices.iter().map(|index| index.to_le_bytes());
                json["indices"] = glb.add_numbers(indices, UNSIGNED_INT, "SCALAR", INDICES).into();
                json["material"] =
                    materials.add(glb, primitive.material, own, array.channels())?.into();
                primitives.push(json);
            }
        }
    }
    let is_empty = primitives.is_empty();
    Ok((!is_empty)
        .then(|| glb.add("/meshes", named(&mesh.name, json!({ "primitives": primitives })))))
}

/// A primitive that has only its mode, its attributes and its morph targets.
fn add_vertices(glb: &mut Glb, array: &VertexArray, data: &VertexData, offset: DVec3) -> Value {
    let positions: Vec<Vec3> = data.positions.iter().map(|it| it + offset.as_vec3()).collect();
    let mut attributes =
        json!({ "POSITION": glb.add_bounded(cast_slice(&positions), "VEC3", VERTICES) });
    let are_tangents_whole =
        data.tangents.iter().all(|it| it.truncate().is_normalized() && it.w.abs() == 1.0);
    let tangents: &[Vec4] = if are_tangents_whole { &data.tangents } else { &[] };
    // A second set of coordinates may not come without a first.
    let first_uvs = if data.uvs.is_empty() { &data.second_uvs } else { &data.uvs };
    let channels: [(&str, &str, &[f32]); 5] = [
        ("NORMAL", "VEC3", cast_slice(&data.normals)),
        ("TANGENT", "VEC4", cast_slice(tangents)),
        ("TEXCOORD_0", "VEC2", cast_slice(first_uvs)),
        ("TEXCOORD_1", "VEC2", cast_slice(&data.second_uvs)),
        ("WEIGHTS_0", "VEC4", cast_slice(&data.weights)),
    ];
    for (name, shape, floats) in channels.into_iter().filter(|channel| !channel.2.is_empty()) {
        attributes[name] = glb.add_floats(floats, shape, VERTICES).into();
    }
    let mut add_shorts = |shorts: &[u16]| {
        glb.add_numbers(shorts.iter().map(|it| it.to_le_bytes()), UNSIGNED_SHORT, "VEC4", VERTICES)
    };
    if !data.joints.is_empty() {
        attributes["JOINTS_0"] = add_shorts(data.joints.as_flattened()).into();
    }
    if !data.colors.is_empty() {
        // glTF's colours are linear, where it takes 16 bits to tell our darkest levels apart.
        let levels = |color: &Color| (color.to_linear() * 65535.0).round().as_u16vec4().to_array();
        let accessor = add_shorts(&Vec::from_iter(data.colors.iter().flat_map(levels)));
        glb.root["accessors"][accessor]["normalized"] = true.into();
        attributes["COLOR_0"] = accessor.into();
    }
    let mode = match array.elements() {
        Elements::Points => 0,
        Elements::Lines => 1,
        Elements::Triangles => 4,
    };
    let mut primitive = json!({ "attributes": attributes, "mode": mode });
    let change = |starts: &[Vec3], ends: &[Vec3]| {
        starts.iter().zip(ends).map(|(start, end)| end - start).collect()
    };
    let morph = MorphTarget {
        positions: change(&data.positions, &data.end_positions),
        normals: change(&data.normals, &data.end_normals),
    };
    let targets =
        array.morph_targets().iter().chain([&morph]).filter(|it| !it.positions.is_empty());
    let targets: Vec<Value> =
        targets.map(|target| add_target(glb, target, !data.normals.is_empty())).collect();
    if !targets.is_empty() {
        primitive["targets"] = targets.into();
    }
    primitive
}

fn add_target(glb: &mut Glb, target: &MorphTarget, has_normals: bool) -> Value {
    let mut json =
        json!({ "POSITION": glb.add_bounded(cast_slice(&target.positions), "VEC3", VERTICES) });
    if has_normals && !target.normals.is_empty() {
        json["NORMAL"] = glb.add_floats(cast_slice(&target.normals), "VEC3", VERTICES).into();
    }
    json
}

/// Surfaces for what has none. One blended material for all would spoil the depth of what is solid.
fn by_opacity(
    indices: &[u32],
    elements: Elements,
    colors: &[Color],
) -> [(Option<Surface>, Vec<u32>); 2] {
    let is_solid = |&vertex: &u32| colors.get(vertex as usize).is_none_or(|color| color.a == 255);
    let (solid, translucent): (Vec<&[u32]>, Vec<&[u32]>) =
        indices.chunks(elements as usize).partition(|element| element.iter().all(is_solid));
    let blended = Surface::default().with_alpha_mode(AlphaMode::Blend);
    [(None, solid.concat()), (Some(blended), translucent.concat())]
}
