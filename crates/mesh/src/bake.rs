//! Baking gathers and triangulates a few blocks at a time, and appends them in order. Where blocks
//! begin depends only on the mesh, so the bytes are the same for any number of threads, and little
//! is in memory beside the result.

use std::ops::Range;

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashMap;

use crate::block::Block;
use crate::bulk::pieces;
use crate::error::{Arguments, Result, check_limit};
use crate::{
    BakeProgress, Bounds, Mesh, MeshError, Part, Surface, VertexArray, VertexData, parallel,
};

/// Options for [`Mesh::bake_with`].
#[derive(Clone, Debug)]
pub struct BakeOptions {
    keep: bool,
    pub(crate) progress: BakeProgress,
}

/// Keeps the data.
impl Default for BakeOptions {
    fn default() -> Self {
        Self { keep: true, progress: BakeProgress::default() }
    }
}

impl BakeOptions {
    /// Whether the CPU copy outlives the upload. If not, the lazy mesh is kept in its place and
    /// is baked again when another backend needs it.
    #[must_use]
    pub fn with_keep(self, keep: bool) -> Self {
        Self { keep, ..self }
    }

    /// Reports to `progress`, and stops when that is cancelled.
    #[must_use]
    pub fn with_progress(self, progress: &BakeProgress) -> Self {
        Self { progress: progress.clone(), ..self }
    }
}

impl Mesh {
    /// The most triangles in one [`VertexArray`]: about 4 GB with normals and texture coordinates.
    pub const MAX_BAKED_TRIANGLES: u64 = 1 << 27;

    /// The most triangles for a node or query that has to visit them all, such as
    /// [`filter_faces`](Self::filter_faces) or [`area`](Self::area).
    pub const MAX_SCANNED_TRIANGLES: u64 = 1 << 31;

    /// The most corners in one face or outline.
    pub const MAX_FACE_CORNERS: u64 = 1 << 24;

    /// Computes the mesh as indexed triangles, grouped by surface, and keeps the CPU copy.
    ///
    /// # Errors
    ///
    /// The first bad argument in the chain, or [`MeshError::TooLarge`] past
    /// [`MAX_BAKED_TRIANGLES`](Self::MAX_BAKED_TRIANGLES).
    #[doc(alias = "create_vertex_array")]
    pub fn bake(&self) -> Result<VertexArray, MeshError> {
        self.bake_with(BakeOptions::default())
    }

    /// [`bake`](Self::bake), with a say in what is kept, and with progress and cancellation.
    pub fn bake_with(&self, options: BakeOptions) -> Result<VertexArray, MeshError> {
        let faces = self.prepare_watching(&options.progress)?.summary.topology.faces;
        let baked = self.bake_faces(0..faces, &options.progress)?;
        Ok(VertexArray::new(baked, (!options.keep).then(|| self.clone())))
    }

    /// Bakes `faces_per_chunk` faces at each step, so a mesh of any size can be drawn or written
    /// in bounded memory. The first error ends the sequence.
    pub fn bake_chunks(
        &self,
        faces_per_chunk: u32,
    ) -> impl Iterator<Item = Result<VertexArray, MeshError>> + Send + use<> {
        let mesh = self.clone();
        let mut next_face = Some(0);
        let bake_from = move |first: u64| {
            Arguments("bake_chunks").at_least("faces_per_chunk", faces_per_chunk, 1)?;
            let faces = first..mesh.prepared()?.summary.topology.faces;
            let Some(chunk) = pieces(faces, faces_per_chunk.into()).next() else { return Ok(None) };
            Ok(Some((chunk.end, mesh.bake_faces(chunk, &BakeProgress::default())?)))
        };
        std::iter::from_fn(move || {
            let chunk = bake_from(next_face.take()?).transpose()?;
            Some(chunk.map(|(end, baked)| {
                next_face = Some(end);
                VertexArray::new(baked, None)
            }))
        })
    }

    pub(crate) fn bake_faces(&self, faces: Range<u64>, progress: &BakeProgress) -> Result<Baked> {
        let summary = self.summary();
        let count = faces.end - faces.start;
        let triangles = summary.topology.triangles_in(&faces);
        check_triangles(triangles.max(count))?;

        let mut assembly = Assembly { total_faces: count, ..Assembly::default() };
        reserve(&mut assembly.indices, 3 * triangles as usize)?;
        // At most a sixth of a large mesh is in flight, whatever the number of cores.
        let blocks = summary.blocks(faces.clone()).count();
        let at_once = parallel::threads().min((blocks / 6).max(4)).min(blocks);
        let mut wave: Vec<Piece> = std::iter::repeat_with(Piece::default).take(at_once).collect();
        let mut ranges = summary.blocks(faces);
        while assembly.faces < count {
            progress.check()?;
            progress.set(assembly.faces, count);
            let mut jobs: Vec<_> = wave.iter_mut().zip(&mut ranges).collect();
            parallel::try_each(&mut jobs, |(piece, faces)| piece.make(self, faces.clone()))?;
            let made = jobs.len();
            assembly.append(&wave[..made])?;
        }
        drop(wave);
        let baked = assembly.finish(self)?;
        progress.set(1, 1);
        Ok(baked)
    }
}

pub(crate) fn check_triangles(triangles: u64) -> Result<()> {
    check_limit("triangles to bake at once", triangles, Mesh::MAX_BAKED_TRIANGLES)
}

pub(crate) struct Baked {
    pub data: VertexData,
    pub parts: Vec<Part>,
    pub extent: Extent,
}

/// Where the vertices are, at both ends of a morph.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    /// Around the finite positions.
    pub bounds: Option<Bounds>,
    pub any_not_finite: bool,
}

impl Extent {
    pub(crate) fn of(data: &VertexData) -> Self {
        Self::of_points(&data.positions).union(Self::of_points(&data.end_positions))
    }

    fn of_points(points: &[Vec3]) -> Self {
        let (mut min, mut max, mut poison) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY, Vec3A::ZERO);
        for point in points.iter().map(|&point| Vec3A::from(point)) {
            // Zero times a number is zero unless the number is infinite or NaN.
            (min, max, poison) = (min.min(point), max.max(point), poison + point * 0.0);
        }
        if poison.is_nan() {
            return Self {
                bounds: Bounds::from_points(points.iter().copied()),
                any_not_finite: true,
            };
        }
        let bounds = (!points.is_empty()).then(|| Bounds { min: min.into(), max: max.into() });
        Self { bounds, any_not_finite: false }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            bounds: self.bounds.into_iter().chain(other.bounds).reduce(Bounds::union),
            any_not_finite: self.any_not_finite || other.any_not_finite,
        }
    }
}

/// A block and all that can be worked out from it alone.
#[derive(Default)]
struct Piece {
    block: Block,
    triangles: Vec<u32>,
    /// The surface of each stretch of `triangles`, and where the stretch ends.
    runs: Vec<(Option<Surface>, usize)>,
    extent: Extent,
}

impl Piece {
    fn make(&mut self, mesh: &Mesh, faces: Range<u64>) -> Result<()> {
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
struct Assembly {
    vertices: VertexData,
    indices: Vec<u32>,
    runs: Vec<(Option<Surface>, Range<usize>)>,
    extent: Extent,
    faces: u64,
    total_faces: u64,
}

impl Assembly {
    fn append(&mut self, wave: &[Piece]) -> Result<()> {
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
        // Most of a bake's time is the system supplying fresh pages, which threads can share.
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
    fn finish(mut self, mesh: &Mesh) -> Result<Baked> {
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
