//! A model as one lazy mesh: a join of its nodes, in which each material has become the colour of
//! its vertices and a surface. A primitive that no node deforms is converted once for all of them.

use std::collections::HashMap;

use glam::Vec4;

use crate::data::block::Block;
use crate::error::Result;
use crate::graph::carried::Carried;
use crate::{
    Color, Deformation, Elements, MapKind, Mesh, MeshSource, Pbr, Pose, Primitive, Surface,
    VertexArray, VertexData, join,
};

/// The faces of a model in this pose, relative to its origin.
pub(super) fn flatten(pose: &Pose) -> Result<Mesh> {
    let (mut rigid, mut placed) = (HashMap::<*const Primitive, Mesh>::new(), Vec::new());
    for (node, primitive) in pose.data().shown() {
        let deformation = pose.deformation(node);
        let material = primitive.material.map(|index| &pose.data().materials[index]);
        let is_rigid =
            deformation.joints.is_empty() && deformation.weights.iter().all(|&it| it == 0.0);
        let mesh = match (&primitive.geometry, rigid.get(&std::ptr::from_ref(primitive))) {
            (MeshSource::Lazy(mesh), _) if is_rigid && material.is_none() => mesh.clone(),
            (_, Some(known)) if is_rigid => known.clone(),
            (geometry, _) => faces_of(&geometry.bake()?, deformation, material)?,
        };
        if is_rigid {
            rigid.insert(primitive, mesh.clone());
        }
        let matrices = pose.exact_placements(node, primitive);
        placed.extend(matrices.map(|matrix| match matrix == glam::DAffine3::IDENTITY {
            true => mesh.clone(),
            false => mesh.carry(Carried::transform(matrix)),
        }));
    }
    Ok(join(placed))
}

fn faces_of(array: &VertexArray, deformation: Deformation, material: Option<&Pbr>) -> Result<Mesh> {
    if array.elements() != Elements::Triangles {
        return Ok(Mesh::default());
    }
    let mut vertices = array.deformed(deformation)?;
    // The first morph target becomes the mesh's one morph.
    if !array.morph_targets().is_empty() {
        let mut weights = deformation.weights.to_vec();
        weights.resize(weights.len().max(1), 0.0);
        weights[0] = 1.0;
        let end = array.deformed(Deformation { weights: &weights, ..deformation })?;
        (vertices.end_positions, vertices.end_normals) = (end.positions, end.normals);
    }
    let base = material.and_then(|material| material.maps.get(&MapKind::BaseColor));
    if let Some(map) = base {
        if map.uses_second_uv {
            vertices.uvs = std::mem::take(&mut vertices.second_uvs);
        }
        vertices.uvs.iter_mut().for_each(|uv| *uv = map.transform.transform_point2(*uv));
    }
    (vertices.tangents, vertices.second_uvs, vertices.joints, vertices.weights) =
        Default::default();
    multiply_colors(&mut vertices, material.map_or(Vec4::ONE, |material| material.base_color));

    let ends = (3..=vertices.indices.len() as u32).step_by(3).collect();
    let mut block = Block { vertices, ends, ..Block::default() };
    let mut images = Vec::from_iter(base.map(|map| map.image.clone()));
    let own = material.map(|material| Surface {
        texture: base.map(|_| 0),
        sampler: base.map(|map| map.sampler.with_anisotropy(false)).unwrap_or_default(),
        alpha_mode: material.alpha_mode,
        double_sided: material.double_sided,
        hides_back: !material.double_sided,
    });
    for part in array.parts() {
        let texture = part.image.as_ref().map(|_| images.len());
        images.extend(part.image.clone());
        let surface = part.surface.map(|surface| Surface { texture, ..surface });
        block.change_surface(part.indices.start as usize / 3, surface.or(own));
    }
    if array.is_mirrored_by(deformation) {
        block.reverse_winding();
    }
    let mesh = Mesh::from_block(block, images.into());
    Ok(if array.channels().normal { mesh } else { mesh.flat_normals() })
}

fn multiply_colors(vertices: &mut VertexData, factor: Vec4) {
    if factor == Vec4::ONE {
        return;
    }
    match vertices.colors.is_empty() {
        true => vertices.colors.resize(vertices.positions.len(), Color::from_linear(factor)),
        false => vertices.colors.iter_mut().for_each(|color| {
            *color = Color::from_linear(color.to_linear() * factor);
        }),
    }
}
