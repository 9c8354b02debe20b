//! Baking gathers and triangulates a wave of blocks while it appends the wave before. Where blocks
//! begin depends only on the mesh, so the bytes are the same for any number of threads, and little
//! is in memory beside the result.

mod assembly;
pub(crate) mod background;
pub(crate) mod deform;
mod separate;
pub(crate) mod source;
pub(crate) mod vertex_array;

use std::ops::Range;

use crate::bake::assembly::{Assembly, Baked, Piece};
use crate::error::{Arguments, Result};
use crate::graph::parallel;
use crate::graph::topology::pieces;
use crate::{BakeProgress, Mesh, MeshError, VertexArray};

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
        Ok(options.wrap(baked, self))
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

    fn bake_faces(&self, faces: Range<u64>, progress: &BakeProgress) -> Result<Baked> {
        let mut waves = Waves::new(self, faces)?;
        while waves.advance(self, progress)? {}
        waves.finish(self, progress)
    }
}

impl BakeOptions {
    fn wrap(&self, baked: Baked, mesh: &Mesh) -> VertexArray {
        VertexArray::new(baked, (!self.keep).then(|| mesh.clone()))
    }
}

/// A bake that is under way.
struct Waves {
    assembly: Assembly,
    blocks: Vec<Range<u64>>,
    done: usize,
    at_once: usize,
    made: Vec<Piece>,
    making: Vec<Piece>,
}

impl Waves {
    fn new(mesh: &Mesh, faces: Range<u64>) -> Result<Self> {
        let summary = mesh.summary();
        let assembly =
            Assembly::new(faces.end - faces.start, summary.topology.triangles_in(&faces))?;
        let blocks: Vec<_> = summary.blocks(faces).collect();
        // At most a sixth of a large mesh is in flight, whatever the number of cores.
        let at_once = parallel::threads().min((blocks.len() / 12).max(2));
        Ok(Self { assembly, blocks, done: 0, at_once, made: Vec::new(), making: Vec::new() })
    }

    /// Makes the next wave, and returns whether there was one.
    fn advance(&mut self, mesh: &Mesh, progress: &BakeProgress) -> Result<bool> {
        let Self { assembly, blocks, done, at_once, made, making } = self;
        let Some(wave) = blocks[*done..].chunks(*at_once).next() else { return Ok(false) };
        progress.check()?;
        progress.set(*done as u64, blocks.len() as u64);
        making.resize_with(wave.len(), Piece::default);
        let mut jobs: Vec<_> = making.iter_mut().zip(wave).collect();
        let (appended, gathered) = parallel::both(
            !made.is_empty(),
            || assembly.append(made),
            || parallel::try_each(&mut jobs, |(piece, faces)| piece.make(mesh, (*faces).clone())),
        );
        appended.and(gathered)?;
        std::mem::swap(made, making);
        *done += wave.len();
        Ok(true)
    }

    fn finish(mut self, mesh: &Mesh, progress: &BakeProgress) -> Result<Baked> {
        self.assembly.append(&self.made)?;
        drop((self.made, self.making));
        let baked = self.assembly.finish(mesh)?;
        progress.set(1, 1);
        Ok(baked)
    }
}
