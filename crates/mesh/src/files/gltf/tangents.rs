//! A normal map is right only with the tangents that it was baked with. For a file that has none,
//! glTF says that those are MikkTSpace's.

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Affine2, Vec2, Vec3, Vec4};

use crate::data::block::Block;
use crate::{Map, VertexData};

/// Gives triangles that have normals the tangents for `map`, if they have its coordinates.
pub(super) fn add_tangents(block: &mut Block, map: &Map) {
    let data = &block.vertices;
    let uvs = if map.uses_second_uv { &data.second_uvs } else { &data.uvs };
    if uvs.is_empty() {
        return;
    }
    let tangents = vec![Vec4::X + Vec4::W; data.indices.len()];
    let mut triangles = Triangles { data, uvs, transform: map.transform, tangents };
    if generate_tangents(&mut triangles).is_ok() {
        let per_corner = triangles.tangents;
        block.vertices.tangents = block.split(&per_corner);
    }
}

struct Triangles<'a> {
    data: &'a VertexData,
    uvs: &'a [Vec2],
    transform: Affine2,
    /// For each corner.
    tangents: Vec<Vec4>,
}

impl Triangles<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.data.indices[3 * face + corner] as usize
    }
}

impl Geometry for Triangles<'_> {
    fn num_faces(&self) -> usize {
        self.data.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.data.positions[self.vertex(face, corner)].into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.data.normals[self.vertex(face, corner)].into()
    }

    /// MikkTSpace counts `v` upwards.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.transform.transform_vector2(self.uvs[self.vertex(face, corner)]);
        [uv.x, -uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        if let Some([x, y, z, w]) = space.map(|space| space.tangent_encoded()) {
            self.tangents[3 * face + corner] = Vec3::new(x, y, z).normalize_or(Vec3::X).extend(w);
        }
    }
}
