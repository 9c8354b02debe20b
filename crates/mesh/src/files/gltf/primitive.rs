//! A primitive becomes a vertex array in its own space, with the channels that its material uses.

use std::rc::Rc;

use glam::{DVec3, Vec2, Vec3, Vec4};

use super::accessor::{Accessor, Accessors};
use super::compression::decode_draco;
use super::document::{Document, get};
use super::material::Materials;
use super::schema::{self, Attributes};
use super::tangents::add_tangents;
use crate::data::block::Block;
use crate::data::vertex_data::{renumber, strongest_joints};
use crate::files::assemble::{check_positions, check_vertices, mend_normals};
use crate::files::context::Context;
use crate::files::error::{Result, malformed};
use crate::files::origin::recentre;
use crate::files::text::quoted;
use crate::{Color, Elements, MapKind, MorphTarget, Pbr, Primitive, VertexArray, VertexData};

const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// How many triangles, lines or points a primitive has, by its own account.
pub(super) fn element_count(document: &Document, primitive: &schema::Primitive) -> Result<u64> {
    let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(0) };
    let corners =
        get("accessor", &document.root.accessors, primitive.indices.unwrap_or(positions))?.count;
    match primitive.mode.unwrap_or(TRIANGLES) {
        TRIANGLES => Ok(corners / 3),
        TRIANGLE_STRIP | TRIANGLE_FAN => Ok(corners.saturating_sub(2)),
        LINES => Ok(corners / 2),
        POINTS | LINE_LOOP | LINE_STRIP => Ok(corners),
        _ => Err(malformed("there is an unknown primitive mode")),
    }
}

pub(super) struct PrimitiveReader<'a, 'b> {
    json: &'a schema::Primitive,
    accessors: &'b mut Accessors<'a>,
    draco: Option<draco_core::Mesh>,
    /// How many vertices the file has, and those of them that are read.
    count: usize,
    used: Vec<u32>,
}

impl<'a, 'b> PrimitiveReader<'a, 'b> {
    /// `None` for a primitive without positions, which shows nothing.
    pub(super) fn read(
        json: &'a schema::Primitive,
        accessors: &'b mut Accessors<'a>,
        materials: &mut Materials,
        context: &mut Context,
    ) -> Result<Option<Primitive>> {
        let Some(&positions) = json.attributes.get("POSITION") else { return Ok(None) };
        let document = accessors.document;
        let decode = |draco: &schema::Draco| {
            decode_draco(document.view(draco.buffer_view)?.0, element_count(document, json)?)
        };
        let draco = json.extensions.draco.as_ref().map(decode).transpose()?;
        let count = match &draco {
            Some(mesh) => mesh.num_points(),
            None => accessors.get(positions)?.count,
        };
        check_vertices(count as u64)?;
        let mut reader = Self { json, accessors, draco, count, used: Vec::new() };
        let (elements, mut indices) = reader.elements()?;
        // Where a few indices pick from many vertices, only those are read.
        let is_dense = count <= indices.len();
        reader.used = if is_dense { (0..count as u32).collect() } else { renumber(&mut indices) };

        let material = materials.place(json.material, context)?;
        let (pbr, uv_sets) = &materials.all[material];
        let mut vertices = reader.vertices(*uv_sets, context)?;
        vertices.indices = indices;
        let mut vertices = mended(vertices, elements, pbr, &mut reader.used)?;
        let targets = reader.targets(context)?;
        // A skin's matrices apply to the positions as they are.
        let offset = if vertices.joints.is_empty() {
            recentre(&mut vertices.positions)
        } else {
            DVec3::ZERO
        };
        let geometry = VertexArray::from_vertices(vertices, elements, targets)?.into();
        Ok(Some(Primitive { geometry, material: Some(material), offset }))
    }

    fn elements(&mut self) -> Result<(Elements, Vec<u32>)> {
        let corners = self.corners()?;
        if let Some(vertex) = corners.iter().find(|&&vertex| vertex as usize >= self.count) {
            let count = self.count;
            return Err(malformed(format!(
                "a primitive uses vertex {vertex}, but there are only {count}"
            )));
        }
        let mode = self.json.mode.filter(|_| self.draco.is_none()).unwrap_or(TRIANGLES);
        let (pairs, triples) = (corners.array_windows::<2>(), corners.array_windows());
        let strip = |(step, &[a, b, c]): (usize, &[u32; 3])| {
            if step % 2 == 0 { [a, b, c] } else { [a, c, b] }
        };
        let closing = corners
            .last()
            .zip(corners.first())
            .filter(|_| mode == LINE_LOOP)
            .map(|(a, b)| [*a, *b]);
        Ok(match mode {
            POINTS => (Elements::Points, corners),
            LINE_LOOP | LINE_STRIP => {
                (Elements::Lines, pairs.copied().chain(closing).flatten().collect())
            }
            TRIANGLE_STRIP => (Elements::Triangles, triples.enumerate().flat_map(strip).collect()),
            TRIANGLE_FAN => {
                (Elements::Triangles, triples.flat_map(|&[_, b, c]| [b, c, corners[0]]).collect())
            }
            LINES if corners.len().is_multiple_of(2) => (Elements::Lines, corners),
            TRIANGLES if corners.len().is_multiple_of(3) => (Elements::Triangles, corners),
            _ => {
                let what = if mode == LINES { "lines" } else { "triangles" };
                return Err(malformed(format!("{} corners do not make {what}", corners.len())));
            }
        })
    }

    /// The vertices in the order that they are drawn.
    fn corners(&mut self) -> Result<Vec<u32>> {
        if let Some(mesh) = &self.draco {
            return Ok(mesh.faces().iter().flatten().map(|point| point.0).collect());
        }
        let Some(index) = self.json.indices else { return Ok((0..self.count as u32).collect()) };
        let accessor = self.accessors.get(index)?;
        if !accessor.holds_indices() {
            return Err(malformed(format!("accessor {index} cannot hold indices")));
        }
        Ok((0..accessor.count).map(|corner| accessor.index(corner)).collect())
    }

    fn vertices(
        &mut self,
        [first, second]: [Option<u32>; 2],
        context: &mut Context,
    ) -> Result<VertexData> {
        let own = &self.json.attributes;
        let uv = |it: &Accessor, at| {
            Some(Vec2::from_slice(it.vector(at).as_ref()))
                .filter(|uv| uv.is_finite())
                .unwrap_or_default()
        };
        let tangent = |it: &Accessor, at| {
            let stored = it.vector(at);
            stored.truncate().normalize_or_zero().extend(if stored.w < 0.0 { -1.0 } else { 1.0 })
        };
        let mut data = VertexData {
            positions: self.channel(own, "POSITION", ("positions", &[3]), vector)?,
            normals: self.channel(own, "NORMAL", ("normals", &[3]), vector)?,
            tangents: self.channel(own, "TANGENT", ("tangents", &[4]), tangent)?,
            colors: self.channel(own, "COLOR_0", ("colours", &[3, 4]), |it, at| {
                Color::from_linear(it.color(at))
            })?,
            ..VertexData::default()
        };
        for (set, uvs) in [(first.or(Some(0)), &mut data.uvs), (second, &mut data.second_uvs)] {
            if let Some(set) = set {
                *uvs = self.channel(
                    own,
                    &format!("TEXCOORD_{set}"),
                    ("texture coordinates", &[2]),
                    uv,
                )?;
            }
        }
        let mut sets = Vec::<(Vec<Vec4>, Vec<Vec4>)>::new();
        for set in (0..2).take_while(|set| own.contains_key(&format!("WEIGHTS_{set}"))) {
            let joints =
                self.channel(own, &format!("JOINTS_{set}"), ("joints", &[4]), Accessor::vector)?;
            let weights =
                self.channel(own, &format!("WEIGHTS_{set}"), ("weights", &[4]), Accessor::vector)?;
            sets.extend((!joints.is_empty()).then_some((joints, weights)));
        }
        if sets.len() > 1 {
            context.note(
                "of the joints that a vertex follows, all but the four strongest were left out",
            );
        }
        let influences = |vertex: usize| {
            let pairs = sets.iter().map(move |(joints, weights)| (joints[vertex], weights[vertex]));
            strongest_joints(pairs.flat_map(|(joints, weights)| {
                joints.as_u16vec4().to_array().into_iter().zip(weights.to_array())
            }))
        };
        (data.joints, data.weights) =
            (0..self.used.len()).filter(|_| !sets.is_empty()).map(influences).unzip();
        Ok(data)
    }

    fn targets(&mut self, context: &mut Context) -> Result<Vec<MorphTarget>> {
        let mut targets = Vec::new();
        for target in &self.json.targets {
            let is_read =
                |name: &&String| ["POSITION", "NORMAL", "TANGENT"].contains(&name.as_str());
            for name in target.keys().filter(|name| !is_read(name)) {
                context.note(format!("the morphing of {} was left out", quoted(name)));
            }
            let mut positions =
                self.channel(target, "POSITION", ("morph displacements", &[3]), vector)?;
            positions.resize(self.used.len(), Vec3::ZERO);
            if !positions.iter().all(|it| it.is_finite()) {
                return Err(malformed("a morph target moves a vertex to where it is not finite"));
            }
            let turn = |it: &Accessor, at| {
                Some(vector(it, at)).filter(|it| it.is_finite()).unwrap_or_default()
            };
            let normals = self.channel(target, "NORMAL", ("morph normals", &[3]), turn)?;
            targets.push(MorphTarget { positions, normals });
        }
        Ok(targets)
    }

    /// An attribute's value at each vertex that is read. It is empty if there is no such attribute.
    fn channel<T>(
        &mut self,
        attributes: &Attributes,
        name: &str,
        (what, components): (&str, &[usize]),
        read: impl Fn(&Accessor<'a>, usize) -> T,
    ) -> Result<Vec<T>> {
        let Some(&index) = attributes.get(name) else { return Ok(Vec::new()) };
        let packed = self
            .json
            .extensions
            .draco
            .as_ref()
            .filter(|_| std::ptr::eq(attributes, &self.json.attributes));
        let accessor = match self.draco.as_ref().zip(packed.and_then(|it| it.attributes.get(name)))
        {
            Some((mesh, &id)) => {
                let json = get("accessor", &self.accessors.document.root.accessors, index)?;
                Rc::new(Accessor::of_draco(json, mesh, id)?)
            }
            None => self.accessors.get(index)?,
        };
        if accessor.count < self.count || !components.contains(&accessor.components) {
            return Err(malformed(format!("accessor {index} cannot hold {} {what}", self.count)));
        }
        Ok(self.used.iter().map(|&vertex| read(&accessor, vertex as usize)).collect())
    }
}

fn vector(accessor: &Accessor, element: usize) -> Vec3 {
    accessor.vector(element).truncate()
}

/// Gives corners the normals and tangents that they lack. That copies vertices, so `used`, which
/// has the file's number for each, is copied along with them.
fn mended(
    mut vertices: VertexData,
    elements: Elements,
    pbr: &Pbr,
    used: &mut Vec<u32>,
) -> Result<VertexData> {
    vertices.int_attributes = vec![(0, used.iter().map(|&vertex| vertex as i32).collect())];
    let corners = elements as usize;
    let ends = (corners as u32..=vertices.indices.len() as u32).step_by(corners).collect();
    let mut block = Block { vertices, ends, ..Block::default() };
    check_positions(&block)?;
    // Vertices that nothing uses may be anything.
    block
        .vertices
        .positions
        .iter_mut()
        .filter(|it| !it.is_finite())
        .for_each(|it| *it = Vec3::ZERO);
    mend_normals(&mut block);
    let map =
        [MapKind::Normal, MapKind::ClearcoatNormal].iter().find_map(|kind| pbr.maps.get(kind));
    match map.filter(|_| !block.vertices.normals.is_empty() && elements == Elements::Triangles) {
        Some(map) if block.vertices.tangents.is_empty() => add_tangents(&mut block, map),
        Some(_) => {}
        None => block.vertices.tangents.clear(),
    }
    let numbers = block.vertices.int_attributes.drain(..).flat_map(|(_, numbers)| numbers);
    *used = numbers.map(|vertex| vertex as u32).collect();
    Ok(block.vertices)
}
