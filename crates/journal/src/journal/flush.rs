//! Turns the log into batches, and starts the next log in the same drawing state.

use super::Journal;
use crate::ir::Batches;
use crate::{Backend, DrawError, Limits, Pixels, RenderTarget, Stats};

impl Journal {
    /// Batches everything logged so far and has `backend` draw it. The drawing state stays.
    ///
    /// # Errors
    ///
    /// The backend's, or else the first mistake among the draws, of which all others were drawn.
    /// The log is empty afterwards either way.
    pub fn flush(&mut self, backend: &mut dyn Backend) -> Result<Stats, DrawError> {
        let drawn = backend.draw(self.batch(&backend.limits())?);
        let mistake = self.batches.error.take();
        // Lets go of the handles now, and logs into the memory that is still in the cache.
        self.batches.clear();
        std::mem::swap(&mut self.batches.stream, &mut self.log.records);
        drawn.and(mistake.map_or(Ok(self.last_stats), Err))
    }

    /// Batches everything logged so far, to look at or to give to [`Backend::draw`] yourself.
    ///
    /// # Errors
    ///
    /// The screen is empty, or it or the stream is beyond `limits`. Mistakes among the draws are
    /// in [`Batches::error`].
    pub fn batch(&mut self, limits: &Limits) -> Result<&Batches, DrawError> {
        if self.refuse_in_recording("a flush") {
            return Err(DrawError::NotRecordable("a flush"));
        }
        self.close_lane();
        self.batches.clear();
        self.batches.screen_size_px = self.screen_size_px;
        let result = self.batcher.run(
            &mut self.log,
            &mut self.atlas,
            self.options,
            limits,
            &mut self.batches,
        );
        self.last_stats = self.batches.stats;
        self.start_next_log();
        result.map(|()| &self.batches)
    }

    /// Flushes, and returns the pixels of `target`, or of the screen.
    pub fn read_back(
        &mut self,
        backend: &mut dyn Backend,
        target: Option<&RenderTarget>,
    ) -> Result<Pixels, DrawError> {
        if let Some(target) = target {
            // One that was never drawn into gets its first clear this way.
            self.push_target(target);
            self.pop_target();
        }
        self.flush(backend)?;
        backend.read_back(target)
    }

    /// The counts of the latest flush.
    pub fn last_stats(&self) -> Stats {
        self.last_stats
    }

    fn start_next_log(&mut self) {
        self.log.clear();
        self.palette.end_flush();
        self.atlas.end_flush();
        self.forget_scenes();
        self.clips.log_shapes(0, &mut self.log);
        for target in self.scopes.iter().filter_map(|scope| scope.target.as_ref()) {
            self.log.passes.push_target(&target.storage);
        }
    }
}
