//! Per-corner answers of a [`Mesh`]. Where only routes lie between a face and its source, the
//! source answers directly. Otherwise the one face is made in bulk and remembered.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};

use crate::data::block::Vertex;
use crate::data::vertex_data::attribute;
use crate::error::{Arguments, Result};
use crate::graph::bulk::no_such_texture;
use crate::graph::carried::Carried;
use crate::graph::node::{Operation, Source, Summary};
use crate::{
    BakeProgress, Buffers, Channels, Color, FaceCollection, Image, Mesh, MeshError, Surface,
    VertexData,
};

impl Mesh {
    /// The summary, if the mesh can be prepared and has this face.
    fn summary_with(&self, face: u64) -> Option<&Summary> {
        Some(&self.prepared().ok()?.summary).filter(|summary| face < summary.topology.faces)
    }

    /// Follows routes to the source of `face`, unless a stage is in the way.
    fn locate(&self, face: u64) -> Option<(&dyn Source, &Channels, u64, Carried)> {
        self.summary_with(face)?;
        let mut at = (self, face, Carried::default());
        loop {
            let (mesh, face, carried) = at;
            let prepared = mesh.ready();
            match &prepared.operation {
                Operation::Source(source) => {
                    return Some((source.as_ref(), &prepared.summary.channels, face, carried));
                }
                Operation::Stage(_) => return None,
                Operation::Route(route) => {
                    route.follow(
                        mesh.inputs(),
                        face..face + 1,
                        &carried,
                        |mesh, faces, carried| {
                            at = (mesh, faces.start, carried);
                        },
                    );
                }
            }
        }
    }

    /// A corner straight from its source, if that has the channel, and what is still to be applied.
    fn direct(
        &self,
        face: u64,
        corner: usize,
        has: impl Fn(&Channels) -> bool,
    ) -> Option<(Vertex, Carried)> {
        let (source, channels, face, carried) = self.locate(face)?;
        let count = source.corner_count(face);
        (has(channels) && corner < count).then(|| {
            let corner = if carried.reversed { (count - corner) % count } else { corner };
            (source.vertex(face, corner), carried)
        })
    }

    /// A corner's value in one channel, by way of a block of its face.
    fn through_block<T: Copy>(
        &self,
        face: u64,
        corner: usize,
        has: impl Fn(&Channels) -> bool,
        channel: impl Fn(&VertexData) -> &[T],
    ) -> Option<T> {
        self.summary_with(face).filter(|summary| has(&summary.channels))?;
        let block = self.single_face(face).ok()?;
        let vertex = *block.corners(0).get(corner)?;
        Some(channel(&block.vertices)[vertex as usize])
    }
}

/// Every query prepares the mesh if need be. A mesh that cannot be prepared has no faces, and a
/// face or corner that does not exist answers zero or `None`; `prepare` tells the cause.
impl FaceCollection for Mesh {
    fn prepare(&self) -> Result<()> {
        self.prepared().map(drop)
    }

    fn face_count(&self) -> u64 {
        self.prepared().map_or(0, |prepared| prepared.summary.topology.faces)
    }

    fn corner_count(&self, face: u64) -> usize {
        if let Some((source, _, face, _)) = self.locate(face) {
            return source.corner_count(face);
        }
        let block = self.summary_with(face).and_then(|_| self.single_face(face).ok());
        block.map_or(0, |block| block.corners(0).len())
    }

    fn channels(&self) -> Channels {
        self.prepared().map(|prepared| prepared.summary.channels.clone()).unwrap_or_default()
    }

    fn position_at(&self, face: u64, corner: usize) -> Vec3 {
        let Some((mut vertex, carried)) = self.direct(face, corner, |_| true) else {
            return self
                .through_block(face, corner, |_| true, |v| &v.positions)
                .unwrap_or_default();
        };
        carried.move_points(std::slice::from_mut(&mut vertex.position));
        vertex.position
    }

    fn end_position_at(&self, face: u64, corner: usize) -> Option<Vec3> {
        self.through_block(face, corner, |has| has.end_position, |v| &v.end_positions)
    }

    fn normal_at(&self, face: u64, corner: usize) -> Option<Vec3> {
        let Some((mut vertex, carried)) = self.direct(face, corner, |has| has.normal) else {
            return self.through_block(face, corner, |has| has.normal, |v| &v.normals);
        };
        carried.turn_normals(std::slice::from_mut(&mut vertex.normal));
        Some(vertex.normal)
    }

    fn end_normal_at(&self, face: u64, corner: usize) -> Option<Vec3> {
        self.through_block(face, corner, |has| has.end_normal, |v| &v.end_normals)
    }

    fn color_at(&self, face: u64, corner: usize) -> Option<Color> {
        self.through_block(face, corner, |has| has.color, |v| &v.colors)
    }

    fn uv_at(&self, face: u64, corner: usize) -> Option<Vec2> {
        let direct = self.direct(face, corner, |has| has.uv).map(|(vertex, _)| vertex.uv);
        direct.or_else(|| self.through_block(face, corner, |has| has.uv, |v| &v.uvs))
    }

    fn uv_layer_at(&self, face: u64, corner: usize) -> Option<f32> {
        self.through_block(face, corner, |has| has.uv_layer, |v| &v.uv_layers)
    }

    fn second_uv_at(&self, face: u64, corner: usize) -> Option<Vec2> {
        self.through_block(face, corner, |has| has.second_uv, |v| &v.second_uvs)
    }

    fn tangent_at(&self, face: u64, corner: usize) -> Option<Vec4> {
        self.through_block(face, corner, |has| has.tangent, |v| &v.tangents)
    }

    fn joints_at(&self, face: u64, corner: usize) -> Option<[u16; 4]> {
        self.through_block(face, corner, |has| has.joints, |v| &v.joints)
    }

    fn weights_at(&self, face: u64, corner: usize) -> Option<Vec4> {
        self.through_block(face, corner, |has| has.weights, |v| &v.weights)
    }

    fn float_attribute_at(&self, face: u64, corner: usize, id: u32) -> Option<f32> {
        let has = |has: &Channels| has.float_attributes.contains(&id);
        self.through_block(face, corner, has, |v| attribute(&v.float_attributes, id))
    }

    fn int_attribute_at(&self, face: u64, corner: usize, id: u32) -> Option<i32> {
        let has = |has: &Channels| has.int_attributes.contains(&id);
        self.through_block(face, corner, has, |v| attribute(&v.int_attributes, id))
    }

    fn texture_count(&self) -> usize {
        self.prepared().map_or(0, |prepared| prepared.summary.textures)
    }

    fn texture_image(&self, index: usize) -> Result<Image, MeshError> {
        if index >= self.prepared()?.summary.textures {
            return Err(no_such_texture(index));
        }
        Ok(self.images(&[index])?.remove(0))
    }

    fn face_surface(&self, face: u64) -> Option<Surface> {
        self.summary_with(face)?;
        self.single_face(face).ok()?.surface(0)
    }

    fn faces(&self, faces: Range<u64>) -> Result<Buffers, MeshError> {
        let count = self.prepared()?.summary.topology.faces;
        Arguments("faces").require(faces.end <= count, "the range runs past the last face")?;
        let faces = faces.start.min(faces.end)..faces.end;
        self.collect(faces, &BakeProgress::default()).map(Buffers::from_block)
    }
}
