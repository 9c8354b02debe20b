//! Geometry that is already in memory. It is checked once, on the way in, and trusted after that.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::data::block::Block;
use crate::error::{Result, check_limit};
use crate::graph::bulk::no_such_texture;
use crate::graph::limits::check_corners;
use crate::graph::node::Prepared;
use crate::{Image, Mesh, MeshError, Surface, VertexData};

/// Indexed polygons, for [`Mesh::from_buffers`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Buffers {
    /// The vertices. Their `indices` list every face's corners in turn.
    pub vertices: VertexData,
    /// How many corners each face has; empty if all are triangles.
    pub corner_counts: Vec<u32>,
    /// The surfaces in use.
    pub surfaces: Vec<Surface>,
    /// For each face, an index into `surfaces` or [`Buffers::NO_SURFACE`]; empty if none has one.
    pub face_surfaces: Vec<u32>,
    /// The images that surfaces refer to.
    pub textures: Vec<Image>,
}

impl Buffers {
    /// In `face_surfaces`, a face that leaves everything to the material.
    pub const NO_SURFACE: u32 = u32::MAX;

    pub(crate) fn from_block(block: Block) -> Self {
        let corner_counts = block.faces(0).map(|face| face.corner_count() as u32).collect();
        let (mut surfaces, mut face_surfaces) = (Vec::new(), Vec::new());
        let mut numbers = FxHashMap::default();
        for (faces, surface) in block.surface_runs().filter(|_| !block.surfaces.is_empty()) {
            let number = surface.map_or(Self::NO_SURFACE, |surface| {
                *numbers.entry(surface).or_insert_with(|| {
                    surfaces.push(surface);
                    surfaces.len() as u32 - 1
                })
            });
            face_surfaces.resize(faces.end, number);
        }
        let vertices = block.vertices;
        Self { vertices, corner_counts, surfaces, face_surfaces, textures: Vec::new() }
    }

    pub(crate) fn into_block(self, texture_count: usize) -> Result<Block> {
        let mut vertices = self.vertices;
        check_vertices(&mut vertices)?;
        let ends = face_ends(self.corner_counts, vertices.indices.len())?;
        let mut block = Block { vertices, ends, ..Block::default() };

        let (given, faces) = (self.face_surfaces.len(), block.len());
        if given != 0 && given != faces {
            return inconsistent(format!("there are {faces} faces but {given} face surfaces"));
        }
        for (face, &number) in self.face_surfaces.iter().enumerate() {
            let surface = self.surfaces.get(number as usize).copied();
            if surface.is_none() && number != Self::NO_SURFACE {
                return inconsistent(format!("face {face} has surface {number}, which is missing"));
            }
            block.change_surface(face, surface);
        }
        check_textures(&block, texture_count)?;
        Ok(block)
    }
}

fn inconsistent<T>(problem: String) -> Result<T> {
    Err(MeshError::Inconsistent(problem))
}

pub(crate) fn check_vertices(vertices: &mut VertexData) -> Result<()> {
    fn sort<T>(attributes: &mut Vec<(u32, Vec<T>)>) -> Result<()> {
        attributes.retain(|(_, values)| !values.is_empty());
        attributes.sort_by_key(|(id, _)| *id);
        match attributes.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => inconsistent(format!("attribute {} is given twice", pair[0].0)),
            None => Ok(()),
        }
    }
    let count = vertices.positions.len();
    check_corners(count.max(vertices.indices.len()))?;
    if let Some(len) = vertices.odd_length() {
        return inconsistent(format!("there are {count} positions but {len} values in a channel"));
    }
    if let Some(index) = vertices.indices.iter().find(|&&index| index as usize >= count) {
        return inconsistent(format!("index {index} is past the end of the {count} vertices"));
    }
    if vertices.joints.len() != vertices.weights.len() {
        return inconsistent("joints and weights come together".into());
    }
    sort(&mut vertices.float_attributes)?;
    sort(&mut vertices.int_attributes)
}

fn face_ends(mut corner_counts: Vec<u32>, indices: usize) -> Result<Vec<u32>> {
    if corner_counts.is_empty() {
        corner_counts = vec![3; indices.div_ceil(3)];
    }
    let mut corners = 0;
    for count in &mut corner_counts {
        check_limit("corners in one face", u64::from(*count), Mesh::MAX_FACE_CORNERS)?;
        corners += u64::from(*count);
        *count = corners as u32;
    }
    if corners != indices as u64 {
        return inconsistent(format!("the faces have {corners} corners but {indices} indices"));
    }
    Ok(corner_counts)
}

pub(crate) fn check_textures(block: &Block, texture_count: usize) -> Result<()> {
    let mut used = block.surfaces.iter().filter_map(|(_, surface)| surface.as_ref()?.texture);
    used.find(|&index| index >= texture_count).map_or(Ok(()), |index| Err(no_such_texture(index)))
}

impl Mesh {
    /// A mesh of your own vertices and indices, or an error that says how they disagree.
    ///
    /// Vertices that no face uses are left out of a bake.
    pub fn from_buffers(mut buffers: Buffers) -> Result<Self, MeshError> {
        let textures: Arc<[Image]> = std::mem::take(&mut buffers.textures).into();
        Ok(Self::from_block(buffers.into_block(textures.len())?, textures))
    }

    /// `block` is trusted, and so are its indices into `textures`.
    pub(crate) fn from_block(block: Block, textures: Arc<[Image]>) -> Self {
        let block = Arc::new(block);
        Self::leaf(move || {
            let mut prepared = Prepared::stored(Arc::clone(&block))?;
            prepared.summary.textures = textures.len();
            let textures = Arc::clone(&textures);
            Ok(prepared.with_textures(move |index| Ok(textures.get(index).cloned())))
        })
    }
}
