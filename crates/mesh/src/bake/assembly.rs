//! The two halves of a bake: pieces, which any thread can make, and the assembly that takes them
//! in order.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::bake::parallel;
use crate::data::block::Block;
use crate::data::bounds::Extent;
use crate::error::Result;
use crate::graph::limits::check_triangles;
use crate::{Mesh, MeshError, Part, Surface, VertexData};

pub(crate) struct Baked {
    pub data: VertexData,
    pub parts: Vec<Part>,
    pub extent: Extent,
}

/// A block and all that can be worked out from it alone.
#[derive(Default)]
pub(crate) struct Piece {
    block: Block,
    triangles: Vec<u32>,
    /// The surface of each stretch of `triangles`, and where the stretch ends.
    runs: Vec<(Option<Surface>, usize)>,
    extent: Extent,
}

impl Piece {
    pub(crate) fn make(&mut self, mesh: &Mesh, faces: Range<u64>) -> Result<()> {
        mesh.gather(faces, &mut self.block)?;
        self.triangles.clear();
        self.runs.clear();
        let corners = self.block.vertices.indices.len();
        self.triangles.reserve(3 * corners.saturating_sub(2 * self.block.len()));
        for (faces, surface) in self.block.surface_runs() {
            self.block.triangulate(faces, &mut self.triangles);
            self.runs.push((surface, self.triangles.len()));
        }
        self.extent = Extent::of(&self.block.vertices);
        Ok(())
    }
}

/// The result so far, with its triangles still in the order of their faces.
#[derive(Default)]
pub(crate) struct Assembly {
    vertices: VertexData,
    indices: Vec<u32>,
    runs: Vec<(Option<Surface>, Range<usize>)>,
    extent: Extent,
    faces: u64,
    total_faces: u64,
}

impl Assembly {
    /// An assembly that expects this many faces, and at least this many triangles.
    pub(crate) fn new(total_faces: u64, triangles: u64) -> Result<Self> {
        check_triangles(triangles.max(total_faces))?;
        let mut assembly = Self { total_faces, ..Self::default() };
        reserve(&mut assembly.indices, 3 * triangles as usize)?;
        Ok(assembly)
    }

    pub(crate) fn append(&mut self, wave: &[Piece]) -> Result<()> {
        let (mut vertices, mut indices) = (self.vertices.positions.len(), self.indices.len());
        let mut first_vertex = vertices as u32;
        for piece in wave {
            let start = indices;
            for &(surface, end) in &piece.runs {
                let run = std::mem::replace(&mut indices, start + end)..start + end;
                match self.runs.last_mut() {
                    _ if run.is_empty() => {}
                    Some((last, range)) if *last == surface => range.end = run.end,
                    _ => self.runs.push((surface, run)),
                }
            }
            vertices += piece.block.vertices.positions.len();
            self.faces += piece.block.len() as u64;
            self.extent = self.extent.union(piece.extent);
        }
        check_triangles(indices.max(vertices) as u64 / 3)?;
        if indices > self.indices.capacity() {
            let forecast = self.forecast(indices);
            reserve(&mut self.indices, forecast)
                .or_else(|_| reserve(&mut self.indices, indices))?;
        }
        if vertices > self.vertices.positions.capacity() {
            let forecast = self.forecast(vertices);
            for like in wave.iter().map(|piece| &piece.block.vertices) {
                let all = &mut self.vertices;
                all.try_reserve(like, forecast).or_else(|_| all.try_reserve(like, vertices))?;
            }
        }
        // Much of a bake's time is the system supplying fresh pages, which threads can share.
        parallel::both(
            wave.len() > 1,
            || wave.iter().for_each(|piece| self.vertices.append(&piece.block.vertices)),
            || {
                for piece in wave {
                    let base = first_vertex;
                    self.indices.extend(piece.triangles.iter().map(|index| index + base));
                    first_vertex += piece.block.vertices.positions.len() as u32;
                }
            },
        );
        Ok(())
    }

    /// How long an array of `len` will be if the remaining faces are like those so far, and a
    /// little more. Doubling instead could leave half of the memory unused.
    fn forecast(&self, len: usize) -> usize {
        let rest = len as f64 * (self.total_faces - self.faces) as f64 / self.faces as f64;
        (len + (rest * 1.03) as usize).min(3 * Mesh::MAX_BAKED_TRIANGLES as usize).max(len)
    }

    /// Brings together the triangles of each surface, in order of first appearance.
    pub(crate) fn finish(mut self, mesh: &Mesh) -> Result<Baked> {
        let mut used: Vec<usize> = self.runs.iter().filter_map(|run| run.0?.texture).collect();
        used.sort_unstable();
        used.dedup();
        let images = mesh.images(&used)?;

        let mut groups: Vec<(Part, Vec<Range<usize>>)> = Vec::new();
        let mut numbers = FxHashMap::default();
        for (surface, run) in &self.runs {
            let texture = surface.and_then(|surface| surface.texture);
            let image = texture.map(|index| &images[used.partition_point(|&i| i < index)]);
            // Two indices may name one image, as when a textured mesh is joined to itself.
            let key = (surface.map(|s| Surface { texture: None, ..s }), image.map(|i| i.id()));
            let number = *numbers.entry(key).or_insert_with(|| {
                let part = Part { indices: 0..0, surface: *surface, image: image.cloned() };
                groups.push((part, Vec::new()));
                groups.len() - 1
            });
            groups[number].1.push(run.clone());
        }
        let runs = || groups.iter().flat_map(|(_, runs)| runs);
        if !runs().is_sorted_by_key(|run| run.start) {
            let mut grouped = Vec::new();
            reserve(&mut grouped, self.indices.len())?;
            runs().for_each(|run| grouped.extend_from_slice(&self.indices[run.clone()]));
            self.indices = grouped;
        }
        let mut end = 0;
        let parts = groups.into_iter().map(|(part, runs)| {
            let start = end;
            end += runs.iter().map(|run| run.len() as u32).sum::<u32>();
            Part { indices: start..end, ..part }
        });
        self.indices.shrink_to_fit();
        self.vertices.shrink_to_fit();
        let data = VertexData { indices: self.indices, ..self.vertices };
        Ok(Baked { data, parts: parts.collect(), extent: self.extent })
    }
}

fn reserve(indices: &mut Vec<u32>, total: usize) -> Result<()> {
    indices.try_reserve_exact(total - indices.len()).map_err(|_| MeshError::OutOfMemory)
}
