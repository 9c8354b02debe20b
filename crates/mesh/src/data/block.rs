//! A block is the bulk answer for a range of faces: indexed polygons, few enough to stay in the
//! cache while each node in turn works on them.

use std::ops::Range;

use glam::{DVec3, Vec2, Vec3};

use crate::data::channels::for_each_channel;
use crate::data::vertex_data::{NONE, attribute, set_attribute};
use crate::{Channels, Face, Surface, VertexData};

/// The channels that generators make.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    pub vertices: VertexData,
    /// Where each face's corners end in `vertices.indices`.
    pub ends: Vec<u32>,
    /// Each face at which the surface changes, and what to. Faces before the first have none.
    pub surfaces: Vec<(usize, Option<Surface>)>,
    /// Every face is known to be convex, so a fan triangulates it.
    pub convex: bool,
}

impl Block {
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn clear(&mut self) {
        self.vertices.clear();
        self.vertices.indices.clear();
        self.ends.clear();
        self.surfaces.clear();
        self.convex = false;
    }

    /// Where the corners of `faces` are in `vertices.indices`.
    #[inline]
    pub(crate) fn span(&self, faces: Range<usize>) -> Range<usize> {
        let start = |face: usize| face.checked_sub(1).map_or(0, |last| self.ends[last] as usize);
        start(faces.start)..start(faces.end)
    }

    /// The vertex of each corner of `face`.
    #[inline]
    pub(crate) fn corners(&self, face: usize) -> &[u32] {
        &self.vertices.indices[self.span(face..face + 1)]
    }

    /// A view of each face, numbered from `first`.
    #[inline]
    pub(crate) fn faces(&self, first: u64) -> impl Iterator<Item = Face<'_>> {
        (0..self.len()).map(move |face| Face::new(self, face, first + face as u64))
    }

    #[inline]
    pub(crate) fn push_vertex(&mut self, vertex: Vertex) {
        self.vertices.positions.push(vertex.position);
        self.vertices.normals.push(vertex.normal);
        self.vertices.uvs.push(vertex.uv);
    }

    #[inline]
    pub(crate) fn push_face(&mut self, corners: impl IntoIterator<Item = u32>) {
        self.vertices.indices.extend(corners);
        self.ends.push(self.vertices.indices.len() as u32);
    }

    /// Leaves out a triangle with two corners in one place. Its other two edges cancel, so a solid
    /// stays closed.
    pub(crate) fn push_solid_triangle(&mut self, triangle: [u32; 3]) {
        let [a, b, c] = triangle.map(|vertex| self.vertices.positions[vertex as usize]);
        if a != b && b != c && c != a {
            self.push_face(triangle);
        }
    }

    pub(crate) fn surface(&self, face: usize) -> Option<Surface> {
        let changes = self.surfaces.partition_point(|&(first, _)| first <= face);
        self.surfaces[..changes].last()?.1
    }

    /// Gives `surface` to the faces from `face` on. Faces must come in ascending order.
    pub(crate) fn change_surface(&mut self, face: usize, surface: Option<Surface>) {
        self.surfaces.pop_if(|(first, _)| *first == face);
        if self.surfaces.last().and_then(|&(_, last)| last) != surface {
            self.surfaces.push((face, surface));
        }
    }

    /// What `surfaces` would be if each face had the one that `choose` gives it.
    pub(crate) fn surfaces_by(
        &self,
        first: u64,
        choose: impl Fn(&Face) -> Option<Surface>,
    ) -> Vec<(usize, Option<Surface>)> {
        let mut chosen = Self::default();
        for (index, face) in self.faces(first).enumerate() {
            chosen.change_surface(index, choose(&face));
        }
        chosen.surfaces
    }

    /// The runs of faces that share a surface.
    pub(crate) fn surface_runs(&self) -> impl Iterator<Item = (Range<usize>, Option<Surface>)> {
        let starts = [(0, None)].into_iter().chain(self.surfaces.iter().copied());
        let ends = self.surfaces.iter().map(|&(first, _)| first).chain([self.len()]);
        let runs = starts.zip(ends).map(|((start, surface), end)| (start..end, surface));
        runs.filter(|(faces, _)| !faces.is_empty())
    }

    /// Appends a block with the same channels.
    pub(crate) fn append(&mut self, other: &Self) {
        let (faces, corners) = (self.len(), self.vertices.indices.len() as u32);
        let vertices = self.vertices.positions.len() as u32;
        self.convex = other.convex && (self.convex || faces == 0);
        for (run, surface) in other.surface_runs() {
            self.change_surface(faces + run.start, surface);
        }
        self.ends.extend(other.ends.iter().map(|end| end + corners));
        self.vertices.indices.extend(other.vertices.indices.iter().map(|index| index + vertices));
        self.vertices.append(&other.vertices);
    }

    /// Fills the empty block `out` with `faces` and only the vertices that they use.
    pub(crate) fn extract(&self, faces: Range<usize>, out: &mut Self) {
        let span = self.span(faces.clone());
        out.vertices.indices.extend_from_slice(&self.vertices.indices[span.clone()]);
        out.vertices.fetch_indexed(&self.vertices);
        out.ends.extend(self.ends[faces.clone()].iter().map(|end| end - span.start as u32));
        out.convex = self.convex;

        out.change_surface(0, self.surface(faces.start));
        let later = self.surfaces.partition_point(|&(first, _)| first <= faces.start);
        let changes = self.surfaces[later..].iter().take_while(|(first, _)| *first < faces.end);
        out.surfaces.extend(changes.map(|&(first, surface)| (first - faces.start, surface)));
    }

    /// [`extract`](Self::extract), for faces that need not be neighbours.
    pub(crate) fn picked(&self, faces: impl Iterator<Item = usize>) -> Self {
        let mut out = Self { convex: self.convex, ..Self::default() };
        for face in faces {
            out.change_surface(out.len(), self.surface(face));
            out.push_face(self.corners(face).iter().copied());
        }
        out.vertices.fetch_indexed(&self.vertices);
        out
    }

    /// Drops every face outside `faces`.
    pub(crate) fn keep(&mut self, faces: Range<usize>) {
        if faces.len() < self.len() {
            std::mem::take(self).extract(faces, self);
        }
    }

    /// Turns a value for each corner into a value for each vertex, by copying the vertices
    /// whose corners disagree. Corners that agree go on sharing.
    pub(crate) fn split<T: Copy + PartialEq>(&mut self, per_corner: &[T]) -> Vec<T> {
        if per_corner.is_empty() {
            Vec::new()
        } else {
            self.split_by(|corner, _| per_corner[corner])
        }
    }

    /// [`split`](Self::split), which asks for each value by its corner and that corner's vertex.
    pub(crate) fn split_by<T: Copy + PartialEq>(
        &mut self,
        value: impl Fn(usize, u32) -> T,
    ) -> Vec<T> {
        /// How many copies of a vertex are searched, so that the hub of a fan stays linear.
        const SEARCHED: usize = 8;
        let Some(&first) = self.vertices.indices.first() else { return Vec::new() };
        let count = self.vertices.positions.len();
        let mut values = vec![value(0, first); count];
        // Each vertex has a list of its copies: `newest` is the head, `older` the links.
        let (mut newest, mut older) = (vec![NONE; count], vec![NONE; count]);
        let mut copies = Vec::new();
        for (corner, index) in self.vertices.indices.iter_mut().enumerate() {
            let (vertex, value) = (*index as usize, value(corner, *index));
            let head = newest[vertex];
            if head == NONE {
                (newest[vertex], values[vertex]) = (*index, value);
                continue;
            }
            let next = |&copy: &u32| Some(older[copy as usize]).filter(|&copy| copy != NONE);
            let mut candidates = std::iter::successors(Some(head), next).take(SEARCHED);
            *index = candidates.find(|&copy| values[copy as usize] == value).unwrap_or_else(|| {
                copies.push(*index);
                values.push(value);
                newest[vertex] = values.len() as u32 - 1;
                newest[vertex]
            });
            if older.len() < values.len() {
                older.push(head);
            }
        }
        self.vertices.append_copies(&copies);
        values
    }

    /// [`split`](Self::split), with one value for all the corners of a face.
    pub(crate) fn split_by_face<T: Copy + PartialEq>(
        &mut self,
        first: u64,
        value: impl Fn(&Face) -> T,
    ) -> Vec<T> {
        let mut per_corner = Vec::with_capacity(self.vertices.indices.len());
        for face in self.faces(first) {
            per_corner.extend(std::iter::repeat_n(value(&face), face.corner_count()));
        }
        self.split(&per_corner)
    }

    pub(crate) fn set_flat_normals(&mut self) {
        self.set_normals(|block| block.split_by_face(0, |face| face.normal()));
    }

    /// Replaces the normals by what `make` works out from the positions, at each end of a morph.
    pub(crate) fn set_normals(&mut self, make: impl Fn(&mut Self) -> Vec<Vec3>) {
        self.vertices.normals.clear();
        self.vertices.end_normals.clear();
        self.vertices.normals = make(self);
        if !self.vertices.end_positions.is_empty() {
            self.vertices.swap_morph_ends();
            self.vertices.normals = make(self);
            self.vertices.swap_morph_ends();
        }
    }

    /// Leaves exactly `channels`, giving neutral values to those that were absent.
    pub(crate) fn conform(&mut self, channels: &Channels) {
        fn fit<T: Clone>(values: &mut Vec<T>, wanted: bool, count: usize, neutral: T) {
            values.resize(if wanted { count } else { 0 }, neutral);
        }
        fn fit_ids<T: Clone + Default>(found: &mut Vec<(u32, Vec<T>)>, ids: &[u32], count: usize) {
            found.retain(|(id, _)| ids.contains(id));
            for &id in ids {
                if attribute(found, id).is_empty() {
                    set_attribute(found, id, vec![T::default(); count]);
                }
            }
        }
        if channels.normal && self.vertices.normals.is_empty() {
            self.set_flat_normals();
        }
        let data = &mut self.vertices;
        let count = data.positions.len();
        if channels.end_position && data.end_positions.is_empty() {
            data.end_positions.extend_from_slice(&data.positions);
        }
        if channels.end_normal && data.end_normals.is_empty() {
            data.end_normals.extend_from_slice(&data.normals);
        }
        macro_rules! fit {
            ($name:ident, $array:ident, $query:ident, $neutral:expr) => {
                fit(&mut data.$array, channels.$name, count, $neutral)
            };
        }
        for_each_channel!(fit);
        fit_ids(&mut data.float_attributes, &channels.float_attributes, count);
        fit_ids(&mut data.int_attributes, &channels.int_attributes, count);
    }

    /// Reverses every face. The first corner stays first, so quads keep their diagonal.
    pub(crate) fn reverse_winding(&mut self) {
        for face in 0..self.len() {
            let span = self.span(face..face + 1);
            if let Some((_, rest)) = self.vertices.indices[span].split_first_mut() {
                rest.reverse();
            }
        }
    }
}

/// A polygon's normal times twice its area. It is right for concave polygons too.
#[inline]
pub(crate) fn area_vector(points: impl IntoIterator<Item = Vec3>) -> DVec3 {
    let mut points = points.into_iter().map(|point| point.as_dvec3());
    let origin = points.next().unwrap_or_default();
    let (mut sum, mut previous) = (DVec3::ZERO, DVec3::ZERO);
    for spoke in points.map(|point| point - origin) {
        sum += previous.cross(spoke);
        previous = spoke;
    }
    sum
}
