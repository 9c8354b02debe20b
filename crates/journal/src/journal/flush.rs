//! Turns the log into batches, and starts the next log in the same drawing state.

use super::Journal;
use crate::batch::{Destination, Purpose, max_stream_texels};
use crate::ir::{Batches, Step};
use crate::state::ScopeKind;
use crate::{Backend, DrawError, Limits, Pixels, RenderTarget, Stats};

impl Journal {
    /// Batches everything logged so far and has `backend` draw it. The drawing state stays.
    ///
    /// # Errors
    ///
    /// The backend's, or else the first mistake among the draws, of which all others were drawn.
    /// The log is empty afterwards either way.
    pub fn flush(&mut self, backend: &mut dyn Backend) -> Result<Stats, DrawError> {
        self.deliver(backend, Purpose::Draw)
    }

    /// [`flush`](Self::flush), when nothing more will be drawn on the screen before it is cleared.
    /// The device can then drop the screen's depths and samples without storing them.
    pub fn finish_frame(&mut self, backend: &mut dyn Backend) -> Result<Stats, DrawError> {
        self.deliver(backend, Purpose::EndFrame)
    }

    /// Has `backend` compile the shaders and upload the textures and meshes that the logged draws
    /// need, and drops those draws unseen. Log a typical frame and call this while a program loads,
    /// and the first real frame has no pause for them.
    pub fn warm_up(&mut self, backend: &mut dyn Backend) -> Result<(), DrawError> {
        self.deliver(backend, Purpose::WarmUp).map(drop)
    }

    /// Batches everything logged so far, to look at or to give to [`Backend::draw`] yourself.
    ///
    /// # Errors
    ///
    /// The screen is empty, it or the stream is beyond `limits`, or there is a mistake among the
    /// draws. The log is empty afterwards either way.
    pub fn batch(&mut self, limits: &Limits) -> Result<&Batches, DrawError> {
        self.fill_batches(&Destination {
            limits: *limits,
            has_mesh: &|_, _| false,
            purpose: Purpose::Draw,
        })?;
        self.batches.error.clone().map_or(Ok(&self.batches), Err)
    }

    /// Flushes, and returns the pixels of `target`, or of the screen.
    pub fn read_back(
        &mut self,
        backend: &mut dyn Backend,
        target: Option<&RenderTarget>,
    ) -> Result<Pixels, DrawError> {
        self.flush(backend)?;
        backend.read_back(target)
    }

    /// The counts of the latest flush.
    pub fn last_stats(&self) -> Stats {
        self.last_stats
    }

    fn deliver(&mut self, backend: &mut dyn Backend, purpose: Purpose) -> Result<Stats, DrawError> {
        let has_mesh = |mesh: &_, topology| backend.has_mesh(mesh, topology);
        self.fill_batches(&Destination { limits: backend.limits(), has_mesh: &has_mesh, purpose })?;
        let drawn = backend.draw(&self.batches);
        for step in self.batches.steps() {
            if let Step::UploadMesh(mesh) = step
                && backend.has_mesh(mesh.array(), mesh.topology())
            {
                mesh.array().release();
            }
        }
        let mistake = self.batches.error.take();
        // Lets go of the handles now, and logs into the memory that is still in the cache.
        self.batches.clear();
        std::mem::swap(&mut self.batches.records, &mut self.recorder.log.records);
        std::mem::swap(&mut self.batches.table, &mut self.recorder.log.table);
        drawn.and(mistake.map_or(Ok(self.last_stats), Err))
    }

    fn fill_batches(&mut self, destination: &Destination<'_>) -> Result<(), DrawError> {
        if self.refuse_in_recording("a flush") {
            return Err(DrawError::NotRecordable("a flush"));
        }
        self.batches.clear();
        self.batches.screen_size_px = self.screen_size_px;
        let recorder = &mut self.recorder;
        let resources = (&mut recorder.atlas, &mut recorder.heap);
        let result = self.batcher.run(
            &mut recorder.log,
            resources,
            self.state.options,
            destination,
            &mut self.batches,
        );
        self.last_stats = self.batches.stats;

        recorder.start_next_log(max_stream_texels(&destination.limits));
        self.state.change().materials.end_flush();
        let passes = recorder.log.passes_mut();
        for scope in &self.state.scopes {
            match &scope.kind {
                ScopeKind::Target(target) => passes.push_target(target),
                ScopeKind::Layer(space, _) => {
                    passes.push_layer(space.area_px, self.batcher.take_unfinished_layer());
                }
                ScopeKind::Viewport | ScopeKind::RecordedLayer { .. } => {}
            }
        }
        result
    }
}
