//! A wrapper says only what it changes. It is shown the inner mesh's answers, already made in bulk,
//! so no fast path can go around it and whatever it leaves alone costs nothing.

use std::any::TypeId;
use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::block::Block;
use crate::buffers::check_textures;
use crate::bulk::check_corners;
use crate::error::{Result, check_limit};
use crate::node::{Prepared, Stage};
use crate::topology::Topology;
use crate::vertex_data::set_attribute;
use crate::{Channels, Color, Corner, Face, Image, Mesh, MeshError, Surface};

/// A change to some of a mesh's answers; [`Mesh::wrap`] applies it.
///
/// Each method is given what the inner mesh says, and by default passes that on. An override is
/// always honoured, in single queries and in baking, and it adds its channel if the inner mesh
/// lacks it. Answers must depend only on the arguments.
///
/// ```
/// use daybook_mesh::{Color, Corner, FaceCollection, Forward, sphere};
///
/// /// White above a height.
/// struct Snow(f32);
///
/// impl Forward for Snow {
///     fn color(&self, corner: &Corner) -> Color {
///         if corner.position().y > self.0 { Color::WHITE } else { Color::GREEN }
///     }
/// }
///
/// let planet = sphere(32, 16).wrap(Snow(0.8));
/// assert_eq!(planet.color_at(0, 0), Some(Color::WHITE));
/// assert!(planet.bake()?.channels().color);
/// # Ok::<(), daybook_mesh::MeshError>(())
/// ```
#[doc(alias = "ForwardFaceCollection")]
#[expect(unused_variables, reason = "the defaults ignore arguments whose names document them")]
pub trait Forward: Send + Sync + 'static {
    /// Does whatever must come before the other queries. It runs once, after `inner` is prepared.
    fn prepare(&self, inner: &Mesh) -> Result<(), MeshError> {
        Ok(())
    }

    /// The number of faces. Those past the inner mesh's last start again from its first.
    fn face_count(&self, inner_count: u64) -> u64 {
        inner_count
    }

    /// The number of corners of a face. Those past its last start again from its first.
    fn corner_count(&self, face: &Face) -> usize {
        face.pass_on::<Self, _>(Query::CornerCount, face.corner_count())
    }

    /// The channels. Override this to list the ids of your own attributes, or to drop a channel.
    fn channels(&self, inner: Channels) -> Channels {
        inner
    }

    /// Where a corner is.
    fn position(&self, corner: &Corner) -> Vec3 {
        corner.face.pass_on::<Self, _>(Query::Position, corner.position())
    }

    /// Where a corner is at the end of a morph. By default it moves as far as the inner one does,
    /// from [your position](Self::position).
    fn end_position(&self, corner: &Corner) -> Vec3 {
        let end = self.position(corner) + (corner.end_position() - corner.position());
        corner.face.pass_on::<Self, _>(Query::EndPosition, end)
    }

    /// A corner's unit normal.
    fn normal(&self, corner: &Corner) -> Vec3 {
        corner.face.pass_on::<Self, _>(Query::Normal, corner.normal())
    }

    /// A corner's colour.
    fn color(&self, corner: &Corner) -> Color {
        corner.face.pass_on::<Self, _>(Query::Color, corner.color())
    }

    /// A corner's texture coordinates.
    fn uv(&self, corner: &Corner) -> Vec2 {
        corner.face.pass_on::<Self, _>(Query::Uv, corner.uv())
    }

    /// A corner's third texture coordinate, an array layer.
    fn uv_layer(&self, corner: &Corner) -> f32 {
        corner.face.pass_on::<Self, _>(Query::UvLayer, corner.uv_layer())
    }

    /// A corner's float attribute, for each `id` in [`channels`](Self::channels).
    fn float_attribute(&self, corner: &Corner, id: u32) -> f32 {
        corner.face.pass_on::<Self, _>(Query::FloatAttribute, corner.float_attribute(id))
    }

    /// A corner's integer attribute, for each `id` in [`channels`](Self::channels).
    fn int_attribute(&self, corner: &Corner, id: u32) -> i32 {
        corner.face.pass_on::<Self, _>(Query::IntAttribute, corner.int_attribute(id))
    }

    /// The number of textures.
    fn texture_count(&self, inner_count: usize) -> usize {
        inner_count
    }

    /// A texture's pixels, or `None` for the inner mesh's.
    fn texture_image(&self, index: usize) -> Result<Option<Image>, MeshError> {
        Ok(None)
    }

    /// How a face is drawn; `None` leaves everything to the material.
    fn surface(&self, face: &Face) -> Option<Surface> {
        face.pass_on::<Self, _>(Query::Surface, face.surface())
    }
}

/// The methods of [`Forward`] that are asked for every face or corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Query {
    CornerCount,
    Position,
    EndPosition,
    Normal,
    Color,
    Uv,
    UvLayer,
    FloatAttribute,
    IntAttribute,
    Surface,
}

/// Rust cannot ask whether a method is overridden, so the defaults sign the face that they are
/// called with. An override has no way to call the default that it replaces: one call settles it.
impl Face<'_> {
    #[inline]
    fn pass_on<W: ?Sized + 'static, T>(&self, query: Query, answer: T) -> T {
        self.passed_on.set(Some((TypeId::of::<W>(), query)));
        answer
    }

    fn finds_override<W: 'static, T>(&self, query: Query, ask: impl FnOnce() -> T) -> bool {
        self.passed_on.set(None);
        ask();
        self.passed_on.get() != Some((TypeId::of::<W>(), query))
    }
}

impl Mesh {
    /// This mesh, with the answers that `wrapper` overrides.
    pub fn wrap(&self, wrapper: impl Forward) -> Self {
        let wrapper = Arc::new(wrapper);
        self.derive(move |input, _| Wrapped::prepare(Arc::clone(&wrapper), input))
    }
}

struct Wrapped<W> {
    wrapper: Arc<W>,
    inner_faces: u64,
    inner_channels: Channels,
    texture_count: usize,
    overrides: Overrides,
}

/// The answers that have to be asked of the wrapper.
#[derive(Default)]
struct Overrides {
    corner_count: bool,
    position: bool,
    surface: bool,
    channels: Channels,
}

impl<W: Forward> Wrapped<W> {
    fn prepare(wrapper: Arc<W>, input: &Mesh) -> Result<Prepared> {
        wrapper.prepare(input)?;
        let inner = input.summary();
        let faces = wrapper.face_count(inner.topology.faces);
        if inner.topology.faces == 0 && faces > 0 {
            return Err(MeshError::Inconsistent("a wrapper adds faces to an empty mesh".into()));
        }
        let mut summary = inner.clone();
        summary.textures = wrapper.texture_count(inner.textures);
        summary.channels = wrapper.channels(summary.channels);
        summary.channels.sort_ids();
        let overrides = Overrides::find(&*wrapper, input, faces, &summary.channels)?;
        summary.channels.include(&overrides.channels);
        if overrides.corner_count || faces != inner.topology.faces {
            summary.topology = Topology::unknown(faces);
        }
        let stage = Self {
            wrapper: Arc::clone(&wrapper),
            inner_faces: inner.topology.faces,
            inner_channels: inner.channels.clone(),
            texture_count: summary.textures,
            overrides,
        };
        Ok(Prepared::stage(summary, stage).with_textures(move |index| wrapper.texture_image(index)))
    }
}

impl Overrides {
    /// Tries the wrapper on the first corner that there is.
    fn find<W: Forward>(wrapper: &W, input: &Mesh, faces: u64, listed: &Channels) -> Result<Self> {
        let mut found = Self::default();
        for index in 0..faces.min(input.summary().topology.faces) {
            let block = input.single_face(index)?;
            let face = Face::new(&block, 0, index);
            macro_rules! overrides {
                ($query:ident, $answer:expr) => {
                    face.finds_override::<W, _>(Query::$query, || $answer)
                };
            }
            found.corner_count = overrides!(CornerCount, wrapper.corner_count(&face));
            found.surface = overrides!(Surface, wrapper.surface(&face));
            let corner = face.corners().take(wrapper.corner_count(&face)).next();
            let Some(corner) = &corner else { continue };
            found.position = overrides!(Position, wrapper.position(corner));
            found.channels = Channels {
                end_position: overrides!(EndPosition, wrapper.end_position(corner))
                    || (found.position && listed.end_position),
                normal: overrides!(Normal, wrapper.normal(corner)),
                color: overrides!(Color, wrapper.color(corner)),
                uv: overrides!(Uv, wrapper.uv(corner)),
                uv_layer: overrides!(UvLayer, wrapper.uv_layer(corner)),
                float_attributes: overridden_ids(&listed.float_attributes, |id| {
                    overrides!(FloatAttribute, wrapper.float_attribute(corner, id))
                })?,
                int_attributes: overridden_ids(&listed.int_attributes, |id| {
                    overrides!(IntAttribute, wrapper.int_attribute(corner, id))
                })?,
            };
            break;
        }
        Ok(found)
    }
}

/// The `listed` ids, if attributes are overridden. With none listed the override would be lost.
fn overridden_ids(listed: &[u32], is_overridden: impl Fn(u32) -> bool) -> Result<Vec<u32>> {
    if !is_overridden(listed.first().copied().unwrap_or(0)) {
        return Ok(Vec::new());
    }
    if listed.is_empty() {
        let problem = "a wrapper answers for attributes, but no id is listed in its `channels`";
        return Err(MeshError::Inconsistent(problem.into()));
    }
    Ok(listed.to_vec())
}

impl<W: Forward> Stage for Wrapped<W> {
    fn needs(&self, mut faces: Range<u64>, ask: &mut dyn FnMut(usize, Range<u64>)) {
        while !faces.is_empty() {
            let start = faces.start % self.inner_faces;
            let len = (faces.end - faces.start).min(self.inner_faces - start);
            ask(0, start..start + len);
            faces.start += len;
        }
    }

    fn reads(&self) -> Option<&Channels> {
        Some(&self.inner_channels)
    }

    fn apply(&self, faces: Range<u64>, block: &mut Block) -> Result<()> {
        let (wrapper, overrides, first) = (&*self.wrapper, &self.overrides, faces.start);
        if overrides.corner_count {
            self.recount_corners(first, block)?;
        }
        let surfaces =
            (overrides.surface).then(|| block.surfaces_by(first, |f| wrapper.surface(f)));
        self.ask_corners(first, block);
        if let Some(surfaces) = surfaces {
            block.surfaces = surfaces;
        }
        check_textures(block, self.texture_count)
    }
}

impl<W: Forward> Wrapped<W> {
    fn recount_corners(&self, first: u64, block: &mut Block) -> Result<()> {
        let mut recounted = Block::default();
        for face in block.faces(first) {
            let count = self.wrapper.corner_count(&face);
            check_limit("corners in one face", count as u64, Mesh::MAX_FACE_CORNERS)?;
            check_corners(recounted.vertices.indices.len() + count)?;
            recounted.push_face(face.vertices().iter().copied().cycle().take(count));
        }
        (block.vertices.indices, block.ends) = (recounted.vertices.indices, recounted.ends);
        *block = Block { convex: false, ..block.picked(0..block.len()) };
        Ok(())
    }

    fn ask_corners(&self, first: u64, block: &mut Block) {
        let (wrapper, overrides) = (&*self.wrapper, &self.overrides);
        if !overrides.position && overrides.channels == Channels::default() {
            return;
        }
        block.convex &= !overrides.position;
        // Every override sees the inner mesh's values, and not those of the overrides before it.
        let inner = block.clone();
        macro_rules! ask {
            ($method:ident $(, $id:ident)?) => {
                block.split(&inner.per_corner(first, |corner| wrapper.$method(corner $(, $id)?)))
            };
        }
        if overrides.position {
            block.vertices.positions = ask!(position);
        }
        if overrides.channels.end_position {
            block.vertices.end_positions = ask!(end_position);
        }
        if overrides.channels.normal {
            block.vertices.normals = ask!(normal);
        }
        if overrides.channels.color {
            block.vertices.colors = ask!(color);
        }
        if overrides.channels.uv {
            block.vertices.uvs = ask!(uv);
        }
        if overrides.channels.uv_layer {
            block.vertices.uv_layers = ask!(uv_layer);
        }
        for &id in &overrides.channels.float_attributes {
            let values = ask!(float_attribute, id);
            set_attribute(&mut block.vertices.float_attributes, id, values);
        }
        for &id in &overrides.channels.int_attributes {
            let values = ask!(int_attribute, id);
            set_attribute(&mut block.vertices.int_attributes, id, values);
        }
    }
}
