//! The steps of a flush, and the three levels under each pass.

use std::ops::Range;

use daybook_base::Sampler;
use daybook_mesh::VertexArray;
use glam::UVec2;

use super::{Liveness, PackedMesh, Pass, Pipeline, PixelCopy, Revision, Storage};
use crate::record::{Record, STREAM_WIDTH, Table, Texel, blocks};
use crate::{BreakReason, DrawError, PixelRect, Shader, Stats};

/// One flush, ready to draw. It prints as a tree.
#[derive(Clone, Debug, Default)]
pub struct Batches {
    pub(crate) screen_size_px: UVec2,
    pub(crate) steps: Vec<Step>,
    pub(crate) layouts: Vec<LayoutBatch>,
    pub(crate) materials: Vec<MaterialBatch>,
    pub(crate) draws: Vec<Draw>,
    pub(crate) textures: Vec<TextureBinding>,
    pub(crate) uniform_offsets: Vec<u32>,
    pub(crate) records: Vec<Record>,
    pub(crate) table: Table,
    pub(crate) uniforms: Vec<u8>,
    pub(crate) max_quads: u32,
    pub(crate) ends_frame: bool,
    pub(crate) stats: Stats,
    pub(crate) error: Option<DrawError>,
}

impl Batches {
    /// The size that the screen must have. Never zero, and within the backend's limits.
    pub fn screen_size_px(&self) -> UVec2 {
        self.screen_size_px
    }

    /// What to do, in order.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The first level.
    pub fn layouts(&self, pass: &Pass) -> &[LayoutBatch] {
        &self.layouts[pass.layouts.clone()]
    }

    /// The second level.
    pub fn materials(&self, layout: &LayoutBatch) -> &[MaterialBatch] {
        &self.materials[layout.materials.clone()]
    }

    /// The third level.
    pub fn draws(&self, material: &MaterialBatch) -> &[Draw] {
        &self.draws[material.draws.clone()]
    }

    /// The textures that a material binds, in the order of their bindings.
    pub fn textures(&self, material: &MaterialBatch) -> &[TextureBinding] {
        &self.textures[material.textures.clone()]
    }

    /// Where in [`Batches::uniforms`] each of a draw's blocks starts.
    pub fn uniform_offsets(&self, draw: &Draw) -> &[u32] {
        &self.uniform_offsets[draw.uniform_offsets.clone()]
    }

    /// Whether this flush is the first of a frame, as one that clears the screen is.
    pub fn starts_frame(&self) -> bool {
        let first = self.passes().find(|pass| pass.target.is_none());
        first.is_some_and(|pass| pass.color.clear.is_some())
    }

    /// Whether this flush is known to be the last of a frame.
    pub fn ends_frame(&self) -> bool {
        self.ends_frame
    }

    /// The steps that draw.
    pub fn passes(&self) -> impl Iterator<Item = &Pass> + Clone {
        self.steps.iter().filter_map(|step| match step {
            Step::Pass(pass) => Some(pass),
            _ => None,
        })
    }

    /// The parts of the screen that are copied.
    pub fn screen_reads(&self) -> impl Iterator<Item = PixelRect> {
        self.steps.iter().filter_map(|step| match step {
            Step::Copy(PixelCopy { from: None, region, .. }) => Some(*region),
            _ => None,
        })
    }

    /// All streamed vertex data, as a few rectangles of tightly packed texels in order.
    pub fn stream(&self) -> impl Iterator<Item = (PixelRect, &[u8])> {
        let records: &[Texel] = bytemuck::cast_slice(&self.records);
        blocks(0, records).chain(blocks(records.len() as u32, self.table.all()))
    }

    /// The rows that the stream's texture needs. They are within the backend's limits.
    pub fn stream_rows(&self) -> u32 {
        (self.records.len() as u32 * Record::TEXELS + self.table.next_index())
            .div_ceil(STREAM_WIDTH)
    }

    /// All uniform blocks.
    pub fn uniforms(&self) -> &[u8] {
        &self.uniforms
    }

    /// The largest count of any [`Call::Quads`], to size the index buffer by.
    pub fn max_quads(&self) -> u32 {
        self.max_quads
    }

    /// The counts for this flush.
    pub fn stats(&self) -> &Stats {
        &self.stats
    }

    /// The first mistake since the flush before. The draws it concerns are left out.
    pub fn error(&self) -> Option<&DrawError> {
        self.error.as_ref()
    }

    /// The value, or `None` with the mistake kept if it is the first.
    pub(crate) fn accept<T>(&mut self, result: Result<T, DrawError>) -> Option<T> {
        result.map_err(|error| self.error.get_or_insert(error)).ok()
    }

    /// Notes why the latest draw call ended.
    pub(crate) fn end_draw(&mut self, reason: BreakReason) {
        if let Some(draw) = self.draws.last_mut() {
            draw.ended_by = reason;
        }
    }

    /// Completes the counts from the lists.
    pub(crate) fn count(&mut self) {
        self.stats.passes = self.passes().count();
        self.stats.layout_batches = self.layouts.len();
        self.stats.material_batches = self.materials.len();
        self.stats.draw_calls = self.draws.len();
        self.stats.stream_bytes = self.stream().map(|(_, bytes)| bytes.len()).sum();
        self.stats.uniform_bytes = self.uniforms.len();
        for draw in &self.draws {
            self.stats.breaks[draw.ended_by as usize] += 1;
        }
    }

    /// Empties the lists and keeps their memory.
    pub(crate) fn clear(&mut self) {
        self.steps.clear();
        self.layouts.clear();
        self.materials.clear();
        self.draws.clear();
        self.textures.clear();
        self.uniform_offsets.clear();
        self.records.clear();
        self.table.clear();
        self.uniforms.clear();
        self.max_quads = 0;
        self.stats = Stats::default();
        self.error = None;
    }
}

/// One thing to do.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Step {
    /// Bring a texture to this revision, if it is at another. Every flush names each texture of
    /// [`Origin::Pixels`](super::Origin::Pixels) before the first pass that samples it.
    Upload(Revision),
    /// Keep these buffers. It comes before the first pass that draws a mesh which the backend
    /// [lacks](crate::Backend::has_mesh). It may take over the buffers of a mesh of the same
    /// [lineage](VertexArray::lineage) that is gone, and then needs only the vertices.
    UploadMesh(PackedMesh),
    /// Draw.
    Pass(Pass),
    /// Copy pixels, for a layer that reads what is behind it.
    Copy(PixelCopy),
}

/// Draws that read their vertices in the same way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayoutBatch {
    /// Where the vertices come from.
    pub geometry: Geometry,
    /// The number of material layers, which fixes the stride of texture coordinates.
    pub layers: usize,
    pub(crate) is_recorded: bool,
    pub(crate) materials: Range<usize>,
}

/// Where vertices come from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Geometry {
    /// From the stream alone, with no vertex buffer.
    Streamed,
    /// From this mesh's [`PackedMesh`], with instances from the stream.
    Mesh(VertexArray),
}

/// Draws that share all state.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MaterialBatch {
    /// The program and the fixed-function state.
    pub pipeline: Pipeline,
    /// The size to bind each uniform block with.
    pub block_bytes: &'static [u32],
    /// The pixels that may change: not empty, and within the target.
    pub scissor: PixelRect,
    /// The premultiplied value of [`BlendFactor::Constant`](crate::BlendFactor::Constant).
    pub blend_constant: [f32; 4],
    pub(crate) shader: Option<Shader>,
    pub(crate) textures: Range<usize>,
    pub(crate) draws: Range<usize>,
}

impl MaterialBatch {
    /// The source of [`Pipeline::program`]. It is generated by this call, so cache the result.
    pub fn wgsl(&self) -> String {
        self.pipeline.program.wgsl(self.shader.as_ref())
    }

    /// How long the program can be asked for again: for ever, unless it has a user's hook.
    pub fn program_liveness(&self) -> Liveness {
        self.shader.as_ref().map_or(Liveness::FOREVER, Shader::liveness)
    }
}

/// A texture and how to sample it. If the sampler has mipmaps, the backend makes them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TextureBinding {
    /// The texture.
    pub storage: Storage,
    /// The sampler, unless the texture holds integers, which are fetched.
    pub sampler: Option<Sampler>,
}

/// One draw call, with its matrix.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw {
    /// What to draw. Vertex and instance numbers always start at 0.
    pub call: Call,
    /// Why the next draw is not part of this one.
    pub ended_by: BreakReason,
    pub(crate) uniform_offsets: Range<usize>,
}

/// The arguments of a draw call. A count of zero asks only that its pipeline be made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Call {
    /// Draw the first `6 * count` of [`quad_indices`](super::quad_indices).
    Quads {
        /// The number of quads.
        count: u32,
    },
    /// Draw without indices.
    Vertices {
        /// The number of vertices.
        count: u32,
    },
    /// Draw instances of a range of the mesh's indices for the pipeline's topology.
    Mesh {
        /// The range of indices.
        indices: Range<u32>,
        /// The number of instances.
        instances: u32,
    },
}
