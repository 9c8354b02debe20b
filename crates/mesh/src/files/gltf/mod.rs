//! glTF. The default scene is read, with the meshes and materials that it uses.

mod accessor;
mod compression;
mod document;
mod fields;
mod material;
mod motion;
mod nodes;
mod primitive;
mod schema;
mod tangents;
mod write;

use std::collections::BTreeMap;

use glam::{BVec3, Vec3};

use self::accessor::Accessors;
use self::document::{Document, get};
use self::material::Materials;
use self::nodes::Placed;
use self::primitive::{PrimitiveReader, element_count};
pub(super) use self::write::write;
use super::assemble::{check_triangles, check_vertices};
use super::context::Context;
use super::error::{Result, malformed};
use super::origin::origin_for;
use crate::error::check_limit;
use crate::{Model, ModelData, ModelMesh, VertexArray};

pub(super) fn read(bytes: &[u8], context: &mut Context) -> Result<ModelData> {
    let mut document = Document::parse(bytes, context)?;
    let root = &mut document.root;
    if root.nodes.is_empty() && root.scenes.is_empty() {
        let node = |mesh| schema::Node { mesh: Some(mesh), ..schema::Node::default() };
        root.nodes = (0..root.meshes.len()).map(node).collect();
    }
    let (root, order) = (&document.root, nodes::in_order(&document.root)?);
    check_size(&document, &order)?;

    let (mut accessors, mut materials) = (Accessors::new(&document), Materials::new(&document));
    let (mut data, mut places) = (ModelData::default(), vec![None; root.nodes.len()]);
    for (place, placed) in order.iter().enumerate() {
        places[placed.index] = Some(place);
        data.nodes.push(nodes::read(placed, &mut accessors)?);
    }
    for index in renumber(data.nodes.iter_mut().map(|node| &mut node.mesh)) {
        let mut mesh = ModelMesh::new(&root.meshes[index].name, []);
        for json in &root.meshes[index].primitives {
            mesh.primitives.extend(PrimitiveReader::read(
                json,
                &mut accessors,
                &mut materials,
                context,
            )?);
        }
        data.meshes.push(mesh);
    }
    data.materials = materials.all.into_iter().map(|(pbr, _)| pbr).collect();
    for index in renumber(data.nodes.iter_mut().map(|node| &mut node.skin)) {
        data.skins.push(motion::skin(get("skin", &root.skins, index)?, &places, &mut accessors)?);
    }
    for json in &root.animations {
        data.clips.push(motion::clip(json, &places, &mut data.nodes, &mut accessors, context));
    }
    data.origin = find_origin(&data, root, &order)?;
    Ok(data)
}

/// Numbers the items that are used from 0, in the file's order, and returns their old numbers.
fn renumber<'a>(uses: impl Iterator<Item = &'a mut Option<usize>>) -> Vec<usize> {
    let mut uses: Vec<_> = uses.flatten().collect();
    let mut used: Vec<usize> = uses.iter().map(|index| **index).collect();
    used.sort_unstable();
    used.dedup();
    uses.iter_mut().for_each(|index| **index = used.partition_point(|it| it < index));
    used
}

/// A small file can repeat its data many times, so everything is counted before any is read.
fn check_size(document: &Document, order: &[Placed]) -> Result<()> {
    let (root, mut uses, mut instances) = (&document.root, BTreeMap::<usize, u64>::new(), 0u64);
    for node in order.iter().filter(|it| it.is_shown).map(|it| &root.nodes[it.index]) {
        let Some(mesh) = node.mesh else { continue };
        let listed = nodes::instance_count(document, node)?;
        instances = instances.saturating_add(listed.unwrap_or(0));
        check_limit("instances", instances, Model::MAX_INSTANCES)?;
        *uses.entry(mesh).or_default() += listed.unwrap_or(1).max(1);
    }
    let (mut elements, mut displacements, mut draws) = (0u64, 0u64, 0u64);
    for (mesh, uses) in uses {
        for primitive in &get("mesh", &root.meshes, mesh)?.primitives {
            let (count, targets) =
                (element_count(document, primitive)?, primitive.targets.len() as u64);
            check_limit("morph targets", targets, VertexArray::MAX_MORPH_TARGETS as u64)?;
            let positions =
                primitive.attributes.get("POSITION").and_then(|&it| root.accessors.get(it));
            let vertices = positions.map_or(0, |it| it.count).min(count.saturating_mul(3));
            elements = elements.saturating_add(count.saturating_mul(uses));
            displacements = displacements.saturating_add(vertices.saturating_mul(targets));
            draws = draws.saturating_add(uses);
        }
    }
    check_triangles(elements)?;
    check_limit("instances", draws, Model::MAX_INSTANCES)?;
    check_vertices(displacements)
}

/// Also checks that everything lands within the range of floats.
fn find_origin(data: &ModelData, root: &schema::Root, order: &[Placed]) -> Result<glam::DVec3> {
    let pose = Model::new(data.clone())?.pose();
    if let Some(node) = (0..order.len()).find(|&node| !pose.matrix(node).is_finite()) {
        return Err(malformed(format!(
            "the transform of node {} is not finite",
            order[node].index
        )));
    }
    let (mut min, mut max) = (glam::DVec3::INFINITY, glam::DVec3::NEG_INFINITY);
    for (node, primitive) in data.shown() {
        let Some(bounds) = primitive.geometry.bake()?.deformed_bounds(pose.deformation(node))
        else {
            continue;
        };
        let corners: [Vec3; 8] = std::array::from_fn(|at| {
            Vec3::select(BVec3::new(at & 1 != 0, at & 2 != 0, at & 4 != 0), bounds.max, bounds.min)
        });
        for matrix in pose.exact_placements(node, primitive) {
            let reach = (matrix.matrix3.abs() * bounds.min.abs().max(bounds.max.abs()).as_dvec3())
                + matrix.translation.abs();
            if !reach.as_vec3().is_finite() {
                let mesh = root.nodes[order[node].index].mesh.unwrap_or_default();
                return Err(malformed(format!(
                    "a node moves mesh {mesh} out of the range of floats"
                )));
            }
            for corner in corners.map(|corner| matrix.transform_point3(corner.into())) {
                (min, max) = (min.min(corner), max.max(corner));
            }
        }
    }
    Ok(origin_for([min, max]))
}
