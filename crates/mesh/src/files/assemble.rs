//! The last step of every reader: positions must be sound, and everything else is made so.

use glam::{Vec2, Vec3};

use super::error::{Result, malformed};
use crate::data::block::Block;
use crate::error::check_limit;
use crate::{Elements, Image, Mesh, Model, Primitive, VertexArray, VertexData};

/// The warning for what some exporters write in place of loose edges.
pub(super) const SHORT_FACES: &str = "faces with fewer than three corners were left out";

pub(super) fn check_triangles(count: u64) -> Result<()> {
    Ok(check_limit("triangles", count, Model::MAX_TRIANGLES)?)
}

pub(super) fn check_vertices(count: u64) -> Result<()> {
    Ok(check_limit("vertices", count, 3 * Model::MAX_TRIANGLES)?)
}

/// Adds a face of `corners` corners, at least three, to a list of where each face ends.
pub(super) fn end_face(ends: &mut Vec<u32>, corners: usize) -> Result<()> {
    check_limit("corners in one face", corners as u64, Mesh::MAX_FACE_CORNERS)?;
    let end = u64::from(ends.last().copied().unwrap_or(0)) + corners as u64;
    check_triangles(end - 2 * (ends.len() as u64 + 1))?;
    ends.push(end as u32);
    Ok(())
}

/// OBJ and PLY count `v` up from the bottom of the image. This converts either way.
pub(super) fn flip_v(uv: Vec2) -> Vec2 {
    Vec2::new(uv.x, 1.0 - uv.y)
}

/// What to divide colours by that should run to 1, but that some programs write up to 255.
pub(super) fn color_range(components: impl IntoIterator<Item = f32>) -> f32 {
    if components.into_iter().any(|component| component > 2.0) { 255.0 } else { 1.0 }
}

/// The mesh of `block`, whose indices are in range. Corners without a usable normal get their
/// face's.
pub(super) fn into_mesh(mut block: Block, textures: Vec<Image>) -> Result<Mesh> {
    check_positions(&block)?;
    // Exporters write NaN where an unwrap failed, on faces that are otherwise fine.
    block.vertices.uvs.iter_mut().filter(|uv| !uv.is_finite()).for_each(|uv| *uv = Vec2::ZERO);
    mend_normals(&mut block);
    let has_normals = !block.vertices.normals.is_empty();
    let mesh = Mesh::from_block(block, textures.into());
    Ok(if has_normals { mesh } else { mesh.flat_normals() })
}

/// The lines or points that `indices` make of `vertices`. Those with an end that is not finite are
/// left out, since that is how a depth camera marks what it did not see.
pub(super) fn loose_elements(
    vertices: &VertexData,
    indices: &[u32],
    elements: Elements,
) -> Result<Option<Primitive>> {
    check_triangles((indices.len() / elements as usize) as u64)?;
    let is_finite =
        |element: &&[u32]| element.iter().all(|&it| vertices.positions[it as usize].is_finite());
    let indices =
        indices.chunks_exact(elements as usize).filter(is_finite).flatten().copied().collect();
    let mut data = VertexData { indices, ..VertexData::default() };
    if data.indices.is_empty() {
        return Ok(None);
    }
    data.fetch_indexed(vertices);
    (data.normals, data.uvs) = Default::default();
    Ok(Some(Primitive::new(VertexArray::from_vertices(data, elements, Vec::new())?, None)))
}

/// Only the vertices that faces use count: a depth camera writes NaN for those it did not see.
pub(super) fn check_positions(block: &Block) -> Result<()> {
    let data = &block.vertices;
    let positions = &data.positions;
    if !positions.iter().all(|position| position.is_finite()) {
        let is_bad = |&vertex: &u32| !positions[vertex as usize].is_finite();
        if let Some(corner) = data.indices.iter().position(is_bad) {
            let face = block.ends.partition_point(|&end| end as usize <= corner) + 1;
            let at = positions[data.indices[corner] as usize];
            return Err(malformed(format!(
                "face {face} has a corner at {at}, which is not finite"
            )));
        }
    }
    Ok(())
}

pub(super) fn mend_normals(block: &mut Block) {
    let mut normals = std::mem::take(&mut block.vertices.normals);
    normals.iter_mut().for_each(|normal| *normal = normal.normalize_or_zero());
    if normals.iter().all(|&normal| normal == Vec3::ZERO) {
        return;
    }
    if normals.contains(&Vec3::ZERO) {
        let mut per_corner = Vec::with_capacity(block.vertices.indices.len());
        for face in block.faces(0) {
            let flat = face.normal();
            let given = face.vertices().iter().map(|&vertex| normals[vertex as usize]);
            per_corner.extend(given.map(|normal| if normal == Vec3::ZERO { flat } else { normal }));
        }
        normals = block.split(&per_corner);
    }
    block.vertices.normals = normals;
}
