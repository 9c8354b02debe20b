//! The file's nodes, put in an order in which each comes after its parent.

use std::f32::consts::FRAC_PI_4;

use glam::{DAffine3, DMat4, DVec4, Mat4, Quat, Vec3, Vec4};

use super::accessor::Accessors;
use super::document::{Document, get};
use super::schema::{self, Root};
use crate::files::error::{Result, malformed};
use crate::{LightShape, ModelCamera, ModelLight, ModelNode, Transform};

/// A node's place in the tree.
pub(super) struct Placed {
    /// Its number in the file.
    pub index: usize,
    pub parent: Option<usize>,
    /// A node outside the scene shows nothing, but may still be a joint.
    pub is_shown: bool,
}

/// The nodes of the default scene, depth first, and then those of no scene.
pub(super) fn in_order(root: &Root) -> Result<Vec<Placed>> {
    let mut is_child = vec![false; root.nodes.len()];
    for &child in root.nodes.iter().flat_map(|node| &node.children) {
        is_child.get_mut(child).into_iter().for_each(|it| *it = true);
    }
    let tops: Vec<usize> = (0..root.nodes.len()).filter(|&node| !is_child[node]).collect();
    let shown = match root.scenes.is_empty() {
        true => &tops,
        false => &get("scene", &root.scenes, root.scene.unwrap_or(0))?.nodes,
    };
    let starts =
        shown.iter().map(|&index| (index, true)).chain(tops.iter().map(|&index| (index, false)));
    let mut pending: Vec<_> =
        starts.rev().map(|(index, is_shown)| Placed { index, parent: None, is_shown }).collect();
    let (mut order, mut is_visited) = (Vec::new(), vec![false; root.nodes.len()]);
    while let Some(placed @ Placed { index, is_shown, .. }) = pending.pop() {
        let node = get("node", &root.nodes, index)?;
        match std::mem::replace(&mut is_visited[index], true) {
            true if is_shown => {
                return Err(malformed(format!(
                    "node {index} has two parents, or is its own ancestor"
                )));
            }
            true => continue,
            false => {}
        }
        let parent = Some(order.len());
        pending.extend(node.children.iter().rev().map(|&index| Placed { index, parent, is_shown }));
        order.push(placed);
    }
    Ok(order)
}

/// A node, with its mesh and its skin still under their numbers in the file.
pub(super) fn read(placed: &Placed, accessors: &mut Accessors) -> Result<ModelNode> {
    let (root, index) = (&accessors.document.root, placed.index);
    let json = &root.nodes[index];
    let mut node =
        ModelNode { name: json.name.clone(), parent: placed.parent, ..ModelNode::default() };
    match json.matrix.as_ref().map(DMat4::from_cols_array) {
        // An exporter that inverted a matrix leaves its last row a little off.
        Some(matrix) if matrix.row(3).abs_diff_eq(DVec4::W, 1e-4) => {
            node.base = DAffine3::from_mat4(matrix);
        }
        Some(_) => return Err(malformed(format!("the matrix of node {index} is not affine"))),
        None => {
            let scale = json.scale.map_or(Vec3::ONE, Vec3::from);
            node.transform = Transform {
                translation: json.translation.into(),
                rotation: unit(json.rotation.into()),
                scale,
            };
        }
    }
    if !placed.is_shown {
        return Ok(node);
    }
    (node.mesh, node.skin) = (json.mesh, json.skin.filter(|_| json.mesh.is_some()));
    if let Some(mesh) = json.mesh.map(|mesh| get("mesh", &root.meshes, mesh)).transpose()? {
        node.weights = if json.weights.is_empty() { &mesh.weights } else { &json.weights }.clone();
        node.weights
            .resize(mesh.primitives.iter().map(|it| it.targets.len()).max().unwrap_or(0), 0.0);
        node.instances = instances(json, accessors)?;
    }
    if let Some(index) = json.camera {
        node.camera = camera(get("camera", &root.cameras, index)?);
    }
    if let Some(used) = &json.extensions.light {
        node.light = Some(light(get("light", &root.extensions.lights.lights, used.light)?)?);
    }
    Ok(node)
}

/// How many instances a node has, by its own account, if it lists any.
pub(super) fn instance_count(document: &Document, node: &schema::Node) -> Result<Option<u64>> {
    let first = node.extensions.instancing.as_ref().and_then(|it| it.attributes.values().next());
    first.map(|&index| Ok(get("accessor", &document.root.accessors, index)?.count)).transpose()
}

fn instances(node: &schema::Node, accessors: &mut Accessors) -> Result<Vec<Mat4>> {
    let count = instance_count(accessors.document, node)?.unwrap_or(0) as usize;
    let mut list = |name: &str, width: usize| {
        let index = node.extensions.instancing.as_ref().and_then(|it| it.attributes.get(name));
        let Some(&index) = index else { return Ok(None) };
        let numbers = accessors.numbers(index)?;
        match numbers.len() == count * width {
            true => Ok(Some(numbers)),
            false => Err(malformed(format!("accessor {index} cannot hold {count} instances"))),
        }
    };
    let (translations, rotations, scales) =
        (list("TRANSLATION", 3)?, list("ROTATION", 4)?, list("SCALE", 3)?);
    let matrix = |at: usize| {
        Mat4::from_scale_rotation_translation(
            scales.as_ref().map_or(Vec3::ONE, |all| Vec3::from_slice(&all[3 * at..])),
            rotations.as_ref().map_or(Quat::IDENTITY, |all| unit(Vec4::from_slice(&all[4 * at..]))),
            translations.as_ref().map_or(Vec3::ZERO, |all| Vec3::from_slice(&all[3 * at..])),
        )
    };
    Ok((0..count).map(matrix).collect())
}

fn unit(rotation: Vec4) -> Quat {
    Quat::from_vec4(rotation.normalize_or(Vec4::W))
}

fn camera(json: &schema::Camera) -> Option<ModelCamera> {
    let lens = json.perspective.as_ref().or(json.orthographic.as_ref())?;
    let (near, far) = (lens.znear, lens.zfar.unwrap_or(f32::INFINITY));
    Some(match json.perspective {
        Some(_) => {
            ModelCamera::Perspective { radians: lens.yfov, aspect: lens.aspect_ratio, near, far }
        }
        None => {
            ModelCamera::Orthographic { half_width: lens.xmag, half_height: lens.ymag, near, far }
        }
    })
}

fn light(json: &schema::Light) -> Result<ModelLight> {
    let shape = match json.r#type.as_str() {
        "directional" => LightShape::Directional,
        "point" => LightShape::Point,
        "spot" => LightShape::Spot {
            inner_radians: json.spot.inner_cone_angle,
            outer_radians: json.spot.outer_cone_angle.unwrap_or(FRAC_PI_4),
        },
        _ => return Err(malformed("there is an unknown type of light")),
    };
    Ok(ModelLight {
        shape,
        color: json.color.map_or(Vec3::ONE, Vec3::from),
        intensity: json.intensity.unwrap_or(1.0),
        range: json.range.filter(|&range| range > 0.0).unwrap_or(f32::INFINITY),
    })
}
