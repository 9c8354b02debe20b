//! The contract of every mesh: faces answered on demand, one corner at a time.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use crate::data::block::{Block, Vertex};
use crate::data::channels::for_each_channel;
use crate::data::weld::weld_corners;
use crate::error::{Result, check_limit};
use crate::graph::bulk::no_such_texture;
use crate::graph::limits::check_corners;
use crate::graph::node::{Prepared, Source, Summary};
use crate::graph::topology::Topology;
use crate::{Buffers, Channels, Color, Image, Mesh, MeshError, Surface, VertexData};

/// A list of faces, each with any number of corners, answered on demand.
///
/// Three methods are enough, and [`Mesh::new`] makes the result a mesh like any other. Answers
/// must depend only on the arguments: they are asked for in any order, from any thread, and
/// again after a lost context. To change an existing mesh, see [`Forward`](crate::Forward).
///
/// ```
/// use daybook_mesh::{FaceCollection, Mesh, glam::Vec3};
///
/// /// A row of unit squares.
/// struct Tiles(u64);
///
/// impl FaceCollection for Tiles {
///     fn face_count(&self) -> u64 {
///         self.0
///     }
///     fn corner_count(&self, _face: u64) -> usize {
///         4
///     }
///     fn position_at(&self, face: u64, corner: usize) -> Vec3 {
///         let square = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y];
///         square[corner] + Vec3::X * face as f32
///     }
/// }
///
/// assert_eq!(Mesh::new(Tiles(10)).area()?, 10.0);
/// # Ok::<(), daybook_mesh::MeshError>(())
/// ```
#[expect(unused_variables, reason = "the defaults ignore arguments whose names document them")]
pub trait FaceCollection: Send + Sync {
    /// Does whatever must come before the other queries. A [`Mesh`] calls it once, however many
    /// parents share it.
    fn prepare(&self) -> Result<(), MeshError> {
        Ok(())
    }

    /// The number of faces.
    fn face_count(&self) -> u64;

    /// The number of corners of a face. With fewer than three it draws nothing.
    fn corner_count(&self, face: u64) -> usize;

    /// Where a corner is. Corners run counter-clockwise as seen from the front.
    fn position_at(&self, face: u64, corner: usize) -> Vec3;

    /// The channels present. By default they are those that the first corner answers for, so
    /// override this only to list attribute ids, or a channel that only some corners have.
    fn channels(&self) -> Channels {
        let first = (0..self.face_count()).find(|&face| self.corner_count(face) > 0);
        first.map(|face| channels_at(self, face, 0)).unwrap_or_default()
    }

    /// Where a corner is at the end of a morph.
    fn end_position_at(&self, face: u64, corner: usize) -> Option<Vec3> {
        None
    }

    /// A corner's unit normal.
    fn normal_at(&self, face: u64, corner: usize) -> Option<Vec3> {
        None
    }

    /// A corner's unit normal at the end of a morph; `None` keeps the one that it starts with.
    fn end_normal_at(&self, face: u64, corner: usize) -> Option<Vec3> {
        None
    }

    /// A corner's colour.
    fn color_at(&self, face: u64, corner: usize) -> Option<Color> {
        None
    }

    /// A corner's texture coordinates; (0, 0) is the top left of the image.
    fn uv_at(&self, face: u64, corner: usize) -> Option<Vec2> {
        None
    }

    /// A corner's third texture coordinate, an array layer.
    fn uv_layer_at(&self, face: u64, corner: usize) -> Option<f32> {
        None
    }

    /// A corner's second texture coordinates.
    fn second_uv_at(&self, face: u64, corner: usize) -> Option<Vec2> {
        None
    }

    /// A corner's tangent, with its handedness in w.
    fn tangent_at(&self, face: u64, corner: usize) -> Option<Vec4> {
        None
    }

    /// The four joints that a corner follows.
    fn joints_at(&self, face: u64, corner: usize) -> Option<[u16; 4]> {
        None
    }

    /// The share of each of those joints.
    fn weights_at(&self, face: u64, corner: usize) -> Option<Vec4> {
        None
    }

    /// A corner's float attribute, for an `id` listed in [`channels`](Self::channels).
    fn float_attribute_at(&self, face: u64, corner: usize, id: u32) -> Option<f32> {
        None
    }

    /// A corner's integer attribute, for an `id` listed in [`channels`](Self::channels).
    fn int_attribute_at(&self, face: u64, corner: usize, id: u32) -> Option<i32> {
        None
    }

    /// The number of textures.
    fn texture_count(&self) -> usize {
        0
    }

    /// A texture's pixels. Baking asks only for those that some face uses.
    fn texture_image(&self, index: usize) -> Result<Image, MeshError> {
        Err(no_such_texture(index))
    }

    /// How a face is drawn; `None` leaves everything to the material.
    fn face_surface(&self, face: u64) -> Option<Surface> {
        None
    }

    /// The bulk path: a range of faces at once, indexed. Surfaces refer to this collection's
    /// textures, and [`Buffers::textures`] stays empty.
    ///
    /// The default asks corner by corner and merges equal vertices. An override must give the
    /// same values as the other queries.
    fn faces(&self, faces: Range<u64>) -> Result<Buffers, MeshError> {
        ask_each_corner(self, faces).map(Buffers::from_block)
    }
}

fn channels_at<C: FaceCollection + ?Sized>(collection: &C, face: u64, corner: usize) -> Channels {
    let mut channels = Channels::default();
    macro_rules! ask {
        ($name:ident, $array:ident, $query:ident, $neutral:expr) => {
            channels.$name = collection.$query(face, corner).is_some()
        };
    }
    for_each_channel!(ask);
    channels.settle();
    channels
}

fn ask_each_corner<C: FaceCollection + ?Sized>(collection: &C, faces: Range<u64>) -> Result<Block> {
    /// An answer in a channel that was said to be absent would be lost, so it is an error.
    fn push<T>(values: &mut Vec<T>, listed: bool, answer: Option<T>, neutral: T) -> Result<()> {
        if listed {
            values.push(answer.unwrap_or(neutral));
        } else if answer.is_some() {
            let problem = "a corner has a channel that the first lacks; list it in `channels`";
            return Err(MeshError::Inconsistent(problem.into()));
        }
        Ok(())
    }
    let mut has = collection.channels();
    has.settle();
    let mut block = Block::default();
    let mut all = VertexData {
        float_attributes: has.float_attributes.iter().map(|&id| (id, Vec::new())).collect(),
        int_attributes: has.int_attributes.iter().map(|&id| (id, Vec::new())).collect(),
        ..VertexData::default()
    };
    for face in faces {
        let (first, count) = (all.positions.len(), collection.corner_count(face));
        check_limit("corners in one face", count as u64, Mesh::MAX_FACE_CORNERS)?;
        check_corners(first + count)?;
        all.positions.extend((0..count).map(|corner| collection.position_at(face, corner)));
        let flat = if has.normal { flat_normal(&all.positions[first..]) } else { Vec3::Z };
        for corner in 0..count {
            let vertex = first + corner;
            // For three channels, the corner's other values say more than a constant.
            macro_rules! absent {
                (end_position, $neutral:expr) => {
                    all.positions[vertex]
                };
                (normal, $neutral:expr) => {
                    flat
                };
                (end_normal, $neutral:expr) => {
                    all.normals.get(vertex).copied().unwrap_or(flat)
                };
                ($name:ident, $neutral:expr) => {
                    $neutral
                };
            }
            macro_rules! ask {
                ($name:ident, $array:ident, $query:ident, $neutral:expr) => {
                    let (answer, absent) =
                        (collection.$query(face, corner), absent!($name, $neutral));
                    push(&mut all.$array, has.$name, answer, absent)?
                };
            }
            for_each_channel!(ask);
            for (id, values) in &mut all.float_attributes {
                values.push(collection.float_attribute_at(face, corner, *id).unwrap_or(0.0));
            }
            for (id, values) in &mut all.int_attributes {
                values.push(collection.int_attribute_at(face, corner, *id).unwrap_or(0));
            }
        }
        block.change_surface(block.len(), collection.face_surface(face));
        block.ends.push((first + count) as u32);
    }
    block.vertices = weld_corners(&all);
    Ok(block)
}

fn flat_normal(points: &[Vec3]) -> Vec3 {
    crate::data::block::area_vector(points.iter().copied()).normalize_or(glam::DVec3::Z).as_vec3()
}

impl Mesh {
    /// A mesh of your own collection.
    pub fn new(collection: impl FaceCollection + 'static) -> Self {
        let collection: Arc<dyn FaceCollection> = Arc::new(collection);
        Self::from(collection)
    }
}

impl From<Arc<dyn FaceCollection>> for Mesh {
    fn from(collection: Arc<dyn FaceCollection>) -> Self {
        Self::leaf(move || {
            collection.prepare()?;
            let topology = Topology::unknown(collection.face_count());
            let mut summary = Summary::new(topology, collection.channels());
            summary.channels.settle();
            summary.textures = collection.texture_count();
            let source = Foreign { collection: Arc::clone(&collection), summary: summary.clone() };
            let collection = Arc::clone(&collection);
            let texture = move |index| collection.texture_image(index).map(Some);
            Ok(Prepared::source(summary, source).with_textures(texture))
        })
    }
}

/// A user's collection, whose answers are checked before any node relies on them.
struct Foreign {
    collection: Arc<dyn FaceCollection>,
    summary: Summary,
}

impl Source for Foreign {
    fn fill(&self, faces: Range<u64>, out: &mut Block) -> Result<()> {
        *out = self.collection.faces(faces.clone())?.into_block(self.summary.textures)?;
        if out.len() as u64 != faces.end - faces.start {
            let problem = format!("asked for faces {faces:?}, a collection gave {}", out.len());
            return Err(MeshError::Inconsistent(problem));
        }
        out.conform(&self.summary.channels);
        Ok(())
    }

    fn corner_count(&self, face: u64) -> usize {
        self.collection.corner_count(face)
    }

    fn vertex(&self, face: u64, corner: usize) -> Vertex {
        let position = |corner| self.collection.position_at(face, corner);
        let flat = || flat_normal(&Vec::from_iter((0..self.corner_count(face)).map(position)));
        let normal = || self.collection.normal_at(face, corner).unwrap_or_else(flat);
        Vertex {
            position: position(corner),
            normal: if self.summary.channels.normal { normal() } else { Vec3::Z },
            uv: self.collection.uv_at(face, corner).unwrap_or_default(),
        }
    }
}
