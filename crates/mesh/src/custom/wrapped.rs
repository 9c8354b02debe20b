//! The node that applies a [`Forward`] wrapper. It finds out once which methods are overridden, and
//! then asks only those.

use std::ops::Range;
use std::sync::Arc;

use crate::custom::buffers::check_textures;
use crate::custom::forward::{Answerer, carried_end_normal, carried_end_position};
use crate::data::block::Block;
use crate::data::channels::for_each_channel;
use crate::data::vertex_data::set_attribute;
use crate::error::{Result, check_limit};
use crate::graph::limits::check_corners;
use crate::graph::node::{Prepared, Stage};
use crate::graph::topology::Topology;
use crate::{BakeProgress, Channels, Corner, Face, Forward, Mesh, MeshError};

impl Mesh {
    /// This mesh, with the answers that `wrapper` overrides.
    pub fn wrap(&self, wrapper: impl Forward) -> Self {
        let wrapper = Arc::new(wrapper);
        self.derive(move |input, progress| Wrapped::prepare(Arc::clone(&wrapper), input, progress))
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
    fn prepare(wrapper: Arc<W>, input: &Mesh, progress: &BakeProgress) -> Result<Prepared> {
        wrapper.prepare(input)?;
        let inner = input.summary();
        let faces = wrapper.face_count(inner.topology.faces);
        if inner.topology.faces == 0 && faces > 0 {
            return Err(MeshError::Inconsistent("a wrapper adds faces to an empty mesh".into()));
        }
        let mut summary = inner.clone();
        summary.textures = wrapper.texture_count(inner.textures);
        summary.channels = wrapper.channels(summary.channels);
        summary.channels.settle();
        let mut overrides = Overrides::find(&*wrapper, input, faces, &summary.channels, progress)?;
        summary.channels.include(&overrides.channels);
        // The defaults for the end of a morph follow the wrapper's answers for its start.
        let asked = &mut overrides.channels;
        asked.end_position |= overrides.position && summary.channels.end_position;
        asked.end_normal = (asked.end_normal || asked.normal) && summary.channels.end_normal;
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
    fn find<W: Forward>(
        wrapper: &W,
        input: &Mesh,
        faces: u64,
        listed: &Channels,
        progress: &BakeProgress,
    ) -> Result<Self> {
        let mut found = Self::default();
        let faces = faces.min(input.summary().topology.faces);
        for index in 0..faces {
            let block = input.single_face(index)?;
            let face = Face::new(&block, 0, index);
            macro_rules! answerer {
                ($method:ident($($argument:expr),*)) => {
                    face.answerer::<W, _>(stringify!($method), || wrapper.$method($($argument),*))
                };
            }
            found.corner_count = answerer!(corner_count(&face)) != Answerer::Default;
            found.surface = answerer!(surface(&face)) != Answerer::Default;
            let corner = face.corners().take(wrapper.corner_count(&face)).next();
            let Some(corner) = &corner else { continue };
            found.position = answerer!(position(corner)) != Answerer::Default;

            macro_rules! default_answer {
                (end_position, $at:ident) => {
                    carried_end_position(wrapper.position($at), $at)
                };
                (end_normal, $at:ident) => {
                    carried_end_normal(wrapper.normal($at), $at)
                };
                ($name:ident, $at:ident) => {
                    $at.$name()
                };
            }
            macro_rules! find {
                ($name:ident, $($rest:tt)*) => {
                    found.channels.$name = match answerer!($name(corner)) {
                        Answerer::Default => false,
                        Answerer::Override => true,
                        // Only its answers can tell whether it adds the channel.
                        Answerer::Delegate => {
                            let differs =
                                |at: &Corner| wrapper.$name(at) != default_answer!($name, at);
                            listed.$name || any_corner(wrapper, input, faces, progress, differs)?
                        }
                    }
                };
            }
            for_each_channel!(find);
            found.channels.float_attributes = overridden_ids(&listed.float_attributes, |id| {
                answerer!(float_attribute(corner, id))
            })?;
            found.channels.int_attributes =
                overridden_ids(&listed.int_attributes, |id| answerer!(int_attribute(corner, id)))?;
            break;
        }
        Ok(found)
    }
}

/// Whether `test` holds at any corner that the wrapper keeps of the first `faces` faces. In a mesh
/// that is too large to visit, it is taken to.
fn any_corner(
    wrapper: &impl Forward,
    input: &Mesh,
    faces: u64,
    progress: &BakeProgress,
    test: impl Fn(&Corner) -> bool,
) -> Result<bool> {
    if input.summary().topology.triangles_in(&(0..faces)) > Mesh::MAX_SCANNED_TRIANGLES {
        return Ok(true);
    }
    let holds_in =
        |face: Face| face.corners().take(wrapper.corner_count(&face)).any(|at| test(&at));
    let mut block = Block::default();
    for faces in input.summary().blocks(0..faces) {
        progress.check()?;
        input.gather(faces.clone(), &mut block)?;
        if block.faces(faces.start).any(holds_in) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The `listed` ids, if attributes are overridden. With none listed the override would be lost.
fn overridden_ids(listed: &[u32], answerer: impl Fn(u32) -> Answerer) -> Result<Vec<u32>> {
    match answerer(listed.first().copied().unwrap_or(0)) {
        Answerer::Default => Ok(Vec::new()),
        Answerer::Override if listed.is_empty() => {
            let problem = "a wrapper answers for attributes, but no id is listed in its `channels`";
            Err(MeshError::Inconsistent(problem.into()))
        }
        Answerer::Override | Answerer::Delegate => Ok(listed.to_vec()),
    }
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
        macro_rules! ask_if_overridden {
            ($name:ident, $array:ident, $($rest:tt)*) => {
                if overrides.channels.$name {
                    block.vertices.$array = ask!($name);
                }
            };
        }
        for_each_channel!(ask_if_overridden);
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
