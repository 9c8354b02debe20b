//! A glTF scene becomes a lazy join of its nodes, each a transform of a mesh that is read once.
//! The transform keeps a mirrored node facing outward.

mod accessor;
mod document;
mod material;
mod primitive;
mod write;

use std::collections::BTreeMap;

use glam::{Affine3A, DMat4, Mat4, Quat, Vec3, Vec4};
use gltf::json::{self, Index};

use self::document::Document;
use self::primitive::{Primitives, triangle_count};
pub(super) use self::write::write;
use super::assemble::check_triangles;
use super::context::Context;
use super::error::{Result, malformed};
use crate::{Bounds, Mesh, join};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<Mesh> {
    let document = Document::parse(bytes, context)?;
    let instances = instances(&document)?;
    let mut uses = BTreeMap::<_, u64>::new();
    instances.iter().for_each(|&(mesh, _)| *uses.entry(mesh).or_default() += 1);

    // A small file can repeat its data many times, so triangles are counted before any is read.
    let mut triangles: u64 = 0;
    for (&mesh, &uses) in &uses {
        for primitive in &document.get("mesh", mesh)?.primitives {
            let count = triangle_count(&document, primitive)?.saturating_mul(uses);
            triangles = triangles.saturating_add(count);
        }
    }
    check_triangles(triangles)?;

    let (mut primitives, mut meshes) = (Primitives::new(&document), BTreeMap::new());
    for &mesh in uses.keys() {
        let parts = document.get("mesh", mesh)?.primitives.iter();
        let parts: Result<Vec<Mesh>> = parts.map(|part| primitives.read(part, context)).collect();
        let joined = join(parts?);
        meshes.insert(mesh, (joined.bounds()?, joined));
    }
    let placed = instances.into_iter().map(|(index, matrix)| {
        let (bounds, mesh) = &meshes[&index];
        if bounds.is_some_and(|bounds| !stays_finite(bounds, matrix)) {
            return Err(malformed(format!("a node moves mesh {index} out of the range of floats")));
        }
        Ok(mesh.transform(matrix))
    });
    Ok(join(placed.collect::<Result<Vec<_>>>()?))
}

fn stays_finite(Bounds { min, max }: Bounds, matrix: Mat4) -> bool {
    (matrix.abs() * min.abs().max(max.abs()).extend(1.0)).is_finite()
}

/// Each use of a mesh in the scene, depth first, with its place in the world.
fn instances(document: &Document) -> Result<Vec<(Index<json::Mesh>, Mat4)>> {
    let root = &document.root;
    if root.nodes.is_empty() && root.scenes.is_empty() {
        let all = (0..root.meshes.len() as u32).map(|mesh| (Index::new(mesh), Mat4::IDENTITY));
        return Ok(all.collect());
    }
    let mut pending: Vec<_> =
        top_nodes(document)?.into_iter().rev().map(|node| (node, DMat4::IDENTITY)).collect();
    let mut visited = vec![false; root.nodes.len()];
    let mut instances = Vec::new();
    while let Some((index, parent)) = pending.pop() {
        let node = document.get("node", index)?;
        if std::mem::replace(&mut visited[index.value()], true) {
            return Err(malformed(format!("node {index} has two parents, or is its own ancestor")));
        }
        let local = local_matrix(node);
        let local =
            local.ok_or_else(|| malformed(format!("the matrix of node {index} is not affine")))?;
        let world = parent * local.as_dmat4();
        if !world.as_mat4().is_finite() {
            return Err(malformed(format!("the transform of node {index} is not finite")));
        }
        instances.extend(node.mesh.map(|mesh| (mesh, world.as_mat4())));
        pending.extend(node.children.iter().flatten().rev().map(|&child| (child, world)));
    }
    Ok(instances)
}

/// Those of the default scene, or else of the first; without scenes, every node without a parent.
fn top_nodes(document: &Document) -> Result<Vec<Index<json::Node>>> {
    let root = &document.root;
    if !root.scenes.is_empty() {
        return Ok(document.get("scene", root.scene.unwrap_or(Index::new(0)))?.nodes.clone());
    }
    let children = root.nodes.iter().flat_map(|node| node.children.iter().flatten());
    let children: std::collections::HashSet<_> = children.collect();
    let all = (0..root.nodes.len() as u32).map(Index::new);
    Ok(all.filter(|node| !children.contains(node)).collect())
}

/// The node's own transform, unless it is not affine.
fn local_matrix(node: &json::Node) -> Option<Mat4> {
    if let Some(matrix) = node.matrix.as_ref().map(Mat4::from_cols_array) {
        // An exporter that inverted a matrix leaves its last row a little off.
        let is_affine = matrix.row(3).abs_diff_eq(Vec4::W, 1e-4);
        return is_affine.then(|| Affine3A::from_mat4(matrix).into());
    }
    let rotation = node.rotation.and_then(|rotation| Vec4::from(rotation.0).try_normalize());
    Some(Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    ))
}
