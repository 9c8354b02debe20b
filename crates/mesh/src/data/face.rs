//! Closures and wrappers see a face through a view into data that was already made in bulk.

use std::any::TypeId;
use std::cell::Cell;
use std::fmt;

use glam::{DVec3, Vec2, Vec3, Vec4};

use crate::data::block::{Block, area_vector};
use crate::data::vertex_data::attribute;
use crate::{Color, Surface};

/// One face of the mesh that a closure or a [`Forward`](crate::Forward) wrapper is applied to.
pub struct Face<'a> {
    block: &'a Block,
    in_block: usize,
    index: u64,
    /// The `Self` and the name of the last default method of `Forward` that ran on this face.
    pub(crate) passed_on: Cell<Option<(TypeId, &'static str)>>,
}

impl<'a> Face<'a> {
    #[inline]
    pub(crate) fn new(block: &'a Block, in_block: usize, index: u64) -> Self {
        Self { block, in_block, index, passed_on: Cell::new(None) }
    }

    /// Which face of the mesh this is.
    #[inline]
    pub fn index(&self) -> u64 {
        self.index
    }

    /// How many corners it has.
    #[inline]
    pub fn corner_count(&self) -> usize {
        self.vertices().len()
    }

    /// Its corners, counter-clockwise as seen from the front.
    #[inline]
    pub fn corners(&self) -> impl ExactSizeIterator<Item = Corner<'_>> {
        let vertices = self.vertices().iter().enumerate();
        vertices.map(|(index, &vertex)| Corner::new(self, index, vertex))
    }

    /// The mean of its corners.
    pub fn center(&self) -> Vec3 {
        let sum: DVec3 = self.positions().map(|position| position.as_dvec3()).sum();
        (sum / self.corner_count().max(1) as f64).as_vec3()
    }

    /// The unit normal of its plane; +z if it has no area.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        area_vector(self.positions()).normalize_or(DVec3::Z).as_vec3()
    }

    /// Its surface.
    pub fn surface(&self) -> Option<Surface> {
        self.block.surface(self.in_block)
    }

    #[inline]
    pub(crate) fn vertices(&self) -> &'a [u32] {
        self.block.corners(self.in_block)
    }

    #[inline]
    pub(crate) fn positions(&self) -> impl Iterator<Item = Vec3> {
        self.vertices().iter().map(|&vertex| self.block.vertices.positions[vertex as usize])
    }
}

/// One corner of a [`Face`]. A channel that the mesh lacks reads as its neutral value.
pub struct Corner<'a> {
    pub(crate) face: &'a Face<'a>,
    index: usize,
    pub(crate) vertex: usize,
    /// Whether anything was read that other corners at this vertex may not share.
    pub(crate) singled_out: Cell<bool>,
}

impl<'a> Corner<'a> {
    #[inline]
    pub(crate) fn new(face: &'a Face<'a>, index: usize, vertex: u32) -> Self {
        Self { face, index, vertex: vertex as usize, singled_out: Cell::new(false) }
    }

    /// The face it belongs to.
    #[inline]
    pub fn face(&self) -> &Face<'a> {
        self.singled_out.set(true);
        self.face
    }

    /// Which corner of its face it is.
    #[inline]
    pub fn index(&self) -> usize {
        self.singled_out.set(true);
        self.index
    }

    /// Where it is.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.read(&self.face.block.vertices.positions).unwrap_or_default()
    }

    /// Where it is at the end of a morph; without one, its position.
    #[inline]
    pub fn end_position(&self) -> Vec3 {
        self.read(&self.face.block.vertices.end_positions).unwrap_or_else(|| self.position())
    }

    /// Its normal; without one, its face's.
    #[inline]
    pub fn normal(&self) -> Vec3 {
        self.read(&self.face.block.vertices.normals).unwrap_or_else(|| self.face().normal())
    }

    /// Its normal at the end of a morph; without one, its normal.
    #[inline]
    pub fn end_normal(&self) -> Vec3 {
        self.read(&self.face.block.vertices.end_normals).unwrap_or_else(|| self.normal())
    }

    /// Its colour; without one, white.
    #[inline]
    pub fn color(&self) -> Color {
        self.read(&self.face.block.vertices.colors).unwrap_or(Color::WHITE)
    }

    /// Its texture coordinates; without any, zero.
    #[inline]
    pub fn uv(&self) -> Vec2 {
        self.read(&self.face.block.vertices.uvs).unwrap_or_default()
    }

    /// Its third texture coordinate; without one, zero.
    #[inline]
    pub fn uv_layer(&self) -> f32 {
        self.read(&self.face.block.vertices.uv_layers).unwrap_or_default()
    }

    /// Its second texture coordinates; without any, zero.
    #[inline]
    pub fn second_uv(&self) -> Vec2 {
        self.read(&self.face.block.vertices.second_uvs).unwrap_or_default()
    }

    /// Its tangent; without one, zero.
    #[inline]
    pub fn tangent(&self) -> Vec4 {
        self.read(&self.face.block.vertices.tangents).unwrap_or_default()
    }

    /// The joints that it follows; without any, joint 0.
    #[inline]
    pub fn joints(&self) -> [u16; 4] {
        self.read(&self.face.block.vertices.joints).unwrap_or_default()
    }

    /// The share of each of those; without any, the first has all.
    #[inline]
    pub fn weights(&self) -> Vec4 {
        self.read(&self.face.block.vertices.weights).unwrap_or(Vec4::X)
    }

    /// Its float attribute `id`; without one, zero.
    #[inline]
    pub fn float_attribute(&self, id: u32) -> f32 {
        self.read(attribute(&self.face.block.vertices.float_attributes, id)).unwrap_or_default()
    }

    /// Its integer attribute `id`; without one, zero.
    #[inline]
    pub fn int_attribute(&self, id: u32) -> i32 {
        self.read(attribute(&self.face.block.vertices.int_attributes, id)).unwrap_or_default()
    }

    #[inline]
    fn read<T: Copy>(&self, values: &[T]) -> Option<T> {
        values.get(self.vertex).copied()
    }
}

impl Block {
    /// The value of `answer` at every corner, with faces numbered from `first`. An answer that
    /// read only the vertex holds for every corner there, so it is asked for just once.
    pub(crate) fn per_corner<T: Copy>(&self, first: u64, answer: impl Fn(&Corner) -> T) -> Vec<T> {
        let mut by_vertex = vec![None; self.vertices.positions.len()];
        let mut values = Vec::with_capacity(self.vertices.indices.len());
        for face in self.faces(first) {
            values.extend(face.corners().map(|corner| {
                by_vertex[corner.vertex].unwrap_or_else(|| {
                    let value = answer(&corner);
                    by_vertex[corner.vertex] = (!corner.singled_out.get()).then_some(value);
                    value
                })
            }));
        }
        values
    }
}

impl fmt::Debug for Face<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Face({})", self.index)
    }
}

impl fmt::Debug for Corner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Corner({} of face {})", self.index, self.face.index)
    }
}
