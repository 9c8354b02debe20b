//! A primitive becomes a mesh of triangles in its own space, with its material's colour in its
//! vertices.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use glam::Vec4;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self, Index};

use super::accessor::Accessor;
use super::document::{Document, valid};
use super::material::Materials;
use crate::data::block::Block;
use crate::data::vertex_data::renumber;
use crate::files::assemble::{check_vertices, into_mesh};
use crate::files::context::Context;
use crate::files::error::{Result, malformed};
use crate::{Color, Mesh};

/// How many triangles a primitive has, by its own account.
pub(super) fn triangle_count(document: &Document, primitive: &Primitive) -> Result<u64> {
    let Some(positions) = attribute(primitive, Semantic::Positions) else { return Ok(0) };
    let corners = document.get("accessor", primitive.indices.unwrap_or(positions))?.count.0;
    Ok(match valid("primitive mode", primitive.mode)? {
        Mode::Triangles => corners / 3,
        Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
    })
}

fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<json::Accessor>> {
    primitive.attributes.get(&Valid(semantic)).copied()
}

pub(super) struct Primitives<'a> {
    document: &'a Document<'a>,
    accessors: HashMap<usize, Rc<Accessor<'a>>>,
    materials: Materials,
}

impl<'a> Primitives<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Self { document, accessors: HashMap::new(), materials: Materials::default() }
    }

    pub(super) fn read(&mut self, json: &Primitive, context: &mut Context) -> Result<Mesh> {
        let Some(positions) = attribute(json, Semantic::Positions) else {
            return Ok(Mesh::default());
        };
        if !matches!(json.mode, Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) {
            context.note("lines and points were left out");
            return Ok(Mesh::default());
        }
        let count = self.accessor(positions)?.count;
        check_vertices(count as u64)?;
        let mut block = Block::default();
        let data = &mut block.vertices;
        data.indices = triangles(json.mode.unwrap(), self.corners(json, count)?)?;
        let used = vertices_to_read(&mut data.indices, count);
        let material = self.materials.get(self.document, json.material, context)?;

        let mut channel = |index: Option<_>, name, components: &[usize]| {
            let Some(index) = index else { return Ok(None) };
            let accessor = self.accessor(index)?;
            if accessor.count < count || !components.contains(&accessor.components) {
                return Err(malformed(format!("accessor {index} cannot hold {count} {name}")));
            }
            Ok(Some(accessor))
        };
        let target = json.targets.iter().flatten().next();
        let uv_set = Semantic::TexCoords(material.uv_set);
        let positions = channel(Some(positions), "positions", &[3])?;
        let moves =
            channel(target.and_then(|target| target.positions), "morph displacements", &[3])?;
        let turns = channel(target.and_then(|target| target.normals), "morph normals", &[3])?;
        let normals = channel(attribute(json, Semantic::Normals), "normals", &[3])?;
        let uvs = channel(attribute(json, uv_set), "texture coordinates", &[2])?;
        let colors = channel(attribute(json, Semantic::Colors(0)), "colours", &[3, 4])?;

        let vector = |accessor: &Accessor, vertex| accessor.vector(vertex).truncate();
        data.positions = gather(positions, &used, vector);
        data.normals = gather(normals, &used, vector);
        data.end_positions = gather(moves, &used, vector);
        data.end_positions.iter_mut().zip(&data.positions).for_each(|(end, start)| *end += start);
        if !data.end_positions.is_empty() {
            let turns = gather(turns, &used, vector);
            data.end_normals =
                data.normals.iter().zip(turns).map(|(start, turn)| start + turn).collect();
        }
        data.uvs = gather(uvs, &used, |uvs, vertex| {
            material.uv_transform.transform_point2(vector(uvs, vertex).truncate())
        });
        data.colors = gather(colors, &used, |colors, vertex| {
            Color::from_linear(colors.color(vertex) * material.factor)
        });
        if data.colors.is_empty() && material.factor != Vec4::ONE {
            data.colors = vec![Color::from_linear(material.factor); used.len()];
        }
        block.ends = (3..=data.indices.len() as u32).step_by(3).collect();
        block.change_surface(0, Some(material.surface));
        into_mesh(block, Vec::from_iter(material.image))
    }

    fn accessor(&mut self, index: Index<json::Accessor>) -> Result<Rc<Accessor<'a>>> {
        Ok(Rc::clone(match self.accessors.entry(index.value()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Rc::new(Accessor::new(self.document, index)?)),
        }))
    }

    /// The vertices in the order that they are drawn.
    fn corners(&mut self, json: &Primitive, vertices: usize) -> Result<Vec<u32>> {
        let Some(index) = json.indices else { return Ok((0..vertices as u32).collect()) };
        let accessor = self.accessor(index)?;
        if !accessor.holds_indices() {
            return Err(malformed(format!("accessor {index} cannot hold indices")));
        }
        let corners: Vec<u32> = (0..accessor.count).map(|corner| accessor.index(corner)).collect();
        match corners.iter().find(|&&vertex| vertex as usize >= vertices) {
            None => Ok(corners),
            Some(vertex) => Err(malformed(format!(
                "accessor {index} uses vertex {vertex}, but there are only {vertices}"
            ))),
        }
    }
}

fn triangles(mode: Mode, corners: Vec<u32>) -> Result<Vec<u32>> {
    let steps = corners.array_windows();
    Ok(match mode {
        Mode::TriangleFan => steps.flat_map(|&[_, b, c]| [b, c, corners[0]]).collect(),
        Mode::TriangleStrip => steps
            .enumerate()
            .flat_map(|(step, &[a, b, c])| if step % 2 == 0 { [a, b, c] } else { [a, c, b] })
            .collect(),
        _ if corners.len().is_multiple_of(3) => corners,
        _ => return Err(malformed(format!("{} corners do not make triangles", corners.len()))),
    })
}

/// The vertices to read. Where a few indices pick from many vertices, they are renumbered so
/// that only those are.
fn vertices_to_read(indices: &mut [u32], vertices: usize) -> Vec<u32> {
    if vertices <= indices.len() { (0..vertices as u32).collect() } else { renumber(indices) }
}

fn gather<T>(
    accessor: Option<Rc<Accessor>>,
    vertices: &[u32],
    read: impl Fn(&Accessor, usize) -> T,
) -> Vec<T> {
    let Some(accessor) = accessor else { return Vec::new() };
    vertices.iter().map(|&vertex| read(&accessor, vertex as usize)).collect()
}
