//! How many flushes a backend should let the device fall behind by.

use super::Batches;

/// Counts the flushes of a frame, so that what is in flight is measured in frames. A program that
/// flushes five times a frame then waits for the device no sooner than one that flushes once.
#[derive(Clone, Copy, Debug)]
pub struct FrameCounter {
    in_this_frame: usize,
    in_last_frame: usize,
}

impl Default for FrameCounter {
    fn default() -> Self {
        Self { in_this_frame: 0, in_last_frame: 1 }
    }
}

impl FrameCounter {
    /// A frame of more flushes than this, as in a batch job, gets no more buffers for them.
    const MAX_FLUSHES: usize = 8;

    /// Counts a flush, and returns how many make a frame, going by the last whole one.
    pub fn count(&mut self, batches: &Batches) -> usize {
        if batches.starts_frame() {
            self.end_frame();
        }
        self.in_this_frame = self.in_this_frame.saturating_add(1);
        if batches.ends_frame() {
            self.end_frame();
        }
        self.in_last_frame
    }

    /// Notes that the frame is complete, as when it is presented.
    pub fn end_frame(&mut self) {
        if self.in_this_frame > 0 {
            self.in_last_frame = self.in_this_frame.min(Self::MAX_FLUSHES);
            self.in_this_frame = 0;
        }
    }
}
