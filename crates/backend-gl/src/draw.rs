//! Walks the batches. A part that fails is left out and the rest is drawn, as in the journal.

use std::rc::Rc;

use daybook_journal::DrawError;
use daybook_journal::ir::{
    Batches, Call, Geometry, LayoutBatch, MAX_BLOCKS, MaterialBatch, Pass, Step,
};
use glam::UVec2;
use glow::HasContext;

use crate::device::{Device, unknown};
use crate::meshes::Meshes;
use crate::pipelines::{BoundPipeline, Pipelines};
use crate::stream::Streams;
use crate::targets::{Targets, set_scissor};
use crate::textures::Textures;

/// Everything that a backend keeps in its context, whoever owns that.
pub(crate) struct Renderer {
    pub(crate) gl: Rc<Device>,
    pub(crate) description: String,
    pub(crate) meshes: Meshes,
    pub(crate) targets: Targets,
    pub(crate) textures: Textures,
    pipelines: Pipelines,
    pub(crate) streams: Streams,
    first_error: Option<DrawError>,
}

impl Renderer {
    pub(crate) fn new(gl: &Rc<Device>) -> Result<Self, DrawError> {
        Ok(Self {
            gl: Rc::clone(gl),
            description: gl.describe(),
            meshes: Meshes::new(gl)?,
            targets: Targets::default(),
            textures: Textures::new(gl)?,
            pipelines: Pipelines::default(),
            streams: Streams::new(gl)?,
            first_error: None,
        })
    }

    /// Frees the copies of dropped handles, sizes the screen, and uploads what all passes share.
    pub(crate) fn prepare(&mut self, batches: &Batches) -> Result<(), DrawError> {
        self.meshes.sweep();
        self.targets.sweep();
        self.textures.sweep();
        self.pipelines.sweep();
        self.targets.fit_screen(&self.gl, batches.screen_size_px())?;
        self.meshes.reserve_quads(&self.gl, batches.max_quads())?;
        self.streams.upload(&self.gl, batches)
    }

    /// Draws batches that have just been prepared.
    pub(crate) fn draw(&mut self, batches: &Batches) -> Result<(), DrawError> {
        for step in batches.steps() {
            let result = match step {
                Step::Upload(revision) => self.textures.upload(&self.gl, revision),
                Step::UploadMesh(mesh) => self.meshes.upload(&self.gl, mesh),
                Step::Pass(pass) => self.draw_pass(batches, pass),
                Step::Copy(copy) => self.targets.copy(&self.gl, copy),
                other => Err(unknown(other)),
            };
            self.note(result);
        }
        self.meshes.drop_spares();
        self.first_error.take().map_or(Ok(()), Err)
    }

    pub(crate) fn wait(&mut self) -> Result<(), DrawError> {
        // SAFETY: the context is current.
        unsafe { self.gl.finish() };
        Ok(())
    }

    fn note(&mut self, result: Result<(), DrawError>) {
        if let Err(error) = result {
            self.first_error.get_or_insert(error);
        }
    }

    fn draw_pass(&mut self, batches: &Batches, pass: &Pass) -> Result<(), DrawError> {
        let target = match &pass.target {
            None => self.targets.screen()?,
            Some(storage) => {
                let outcome = pass.begin(self.targets.get(storage.id()).is_some());
                self.note(outcome);
                self.targets.get_or_create(&self.gl, storage)?
            }
        };
        target.begin_pass(&self.gl, pass)?;
        self.streams.bind(&self.gl);
        for layout in batches.layouts(pass) {
            let result = self.draw_layout(batches, layout, pass.size_px);
            self.note(result);
        }
        let target = match &pass.target {
            None => self.targets.screen()?,
            Some(storage) => self.targets.get_or_create(&self.gl, storage)?,
        };
        target.end_pass(&self.gl, pass);
        Ok(())
    }

    fn draw_layout(
        &mut self,
        batches: &Batches,
        layout: &LayoutBatch,
        target_size_px: UVec2,
    ) -> Result<(), DrawError> {
        for material in batches.materials(layout) {
            match &layout.geometry {
                Geometry::Streamed => self.meshes.bind_streamed(&self.gl),
                Geometry::Mesh(mesh) => self.meshes.bind(&self.gl, mesh, &material.pipeline)?,
                other => return Err(unknown(other)),
            }
            set_scissor(&self.gl, Some(material.scissor).filter(|it| it.size != target_size_px));
            let result = self.draw_material(batches, material);
            self.note(result);
        }
        Ok(())
    }

    fn draw_material(
        &mut self,
        batches: &Batches,
        material: &MaterialBatch,
    ) -> Result<(), DrawError> {
        let BoundPipeline { mode, blocks } = self.pipelines.bind(&self.gl, material)?;
        for (unit, binding) in (0..).zip(batches.textures(material)) {
            match self.textures.bind(&self.gl, unit, binding, &mut self.targets) {
                lost @ Err(DrawError::ContentsLost) => self.note(lost),
                result => result?,
            }
        }
        // Neighbours mostly differ in one block, and this finds it sooner than the device would.
        let mut bound_offsets = [None; MAX_BLOCKS];
        for draw in batches.draws(material) {
            for (block, &offset) in batches.uniform_offsets(draw).iter().enumerate() {
                if blocks[block] && bound_offsets[block] != Some(offset) {
                    bound_offsets[block] = Some(offset);
                    self.streams.bind_uniforms(
                        &self.gl,
                        block,
                        offset,
                        material.block_bytes[block],
                    );
                }
            }
            issue(&self.gl, mode, &draw.call)?;
        }
        Ok(())
    }
}

fn issue(gl: &Device, mode: u32, call: &Call) -> Result<(), DrawError> {
    use glow::UNSIGNED_INT;
    // SAFETY: the context is current. The bound vertex array has an index buffer wherever one is
    // read, so no offset is a pointer, and only the journal makes calls, within their buffers.
    unsafe {
        match *call {
            Call::Quads { count } => gl.draw_elements(mode, count as i32 * 6, UNSIGNED_INT, 0),
            Call::Vertices { count } => gl.draw_arrays(mode, 0, count as i32),
            Call::Mesh { ref indices, instances } => {
                let (count, offset) = (indices.len() as i32, indices.start as i32 * 4);
                gl.draw_elements_instanced(mode, count, UNSIGNED_INT, offset, instances as i32);
            }
            ref other => return Err(unknown(other)),
        }
    }
    gl.count(|stats| stats.draw_calls += 1);
    Ok(())
}
