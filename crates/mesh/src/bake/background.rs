//! A bake on a thread of its own.

use std::thread::JoinHandle;

use crate::error::Result;
use crate::{BakeOptions, BakeProgress, Mesh, MeshError, VertexArray};

/// A bake that runs on a thread of its own. Dropping it cancels the bake.
#[derive(Debug)]
#[must_use = "dropping the job cancels the bake"]
pub struct BakeJob {
    thread: std::io::Result<JoinHandle<Result<VertexArray>>>,
    guard: CancelOnDrop,
}

#[derive(Debug)]
struct CancelOnDrop(Option<BakeProgress>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(BakeProgress::cancel);
    }
}

impl BakeJob {
    /// The share of the faces that is done, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.guard.0.as_ref().map_or(1.0, BakeProgress::fraction)
    }

    /// Asks the bake to stop, without waiting for it.
    pub fn cancel(&self) {
        self.guard.0.iter().for_each(BakeProgress::cancel);
    }

    /// Whether [`wait`](Self::wait) would return at once.
    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().map_or(true, JoinHandle::is_finished)
    }

    /// Waits for the result. A panic in one of your closures continues here.
    pub fn wait(mut self) -> Result<VertexArray, MeshError> {
        self.guard.0 = None;
        let outcome = self.thread.map_err(MeshError::other)?.join();
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Mesh {
    /// Starts [`bake_with`](Self::bake_with) on another thread.
    pub fn bake_in_background(&self, options: BakeOptions) -> BakeJob {
        let (mesh, guard) = (self.clone(), CancelOnDrop(Some(options.progress.clone())));
        let builder = std::thread::Builder::new().name("daybook-bake".into());
        BakeJob { thread: builder.spawn(move || mesh.bake_with(options)), guard }
    }
}
