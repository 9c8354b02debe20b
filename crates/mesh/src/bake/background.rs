//! A bake on a thread of its own, or in slices where there are no threads.

use std::sync::{Mutex, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

use web_time::Instant;

use super::Waves;
use crate::error::Result;
use crate::{BakeOptions, BakeProgress, Mesh, MeshError, VertexArray};

/// About half of a frame.
const SLICE: Duration = Duration::from_millis(8);

/// A bake that runs on a thread of its own. Dropping it cancels the bake.
///
/// Where no thread can be started, as in a browser, each call of [`is_finished`](Self::is_finished)
/// does a few milliseconds of the work. A boolean, or another node that needs all of its input at
/// once, is one such slice.
#[must_use = "dropping the job cancels the bake"]
pub struct BakeJob {
    worker: Worker,
    guard: CancelOnDrop,
}

enum Worker {
    Thread(JoinHandle<Result<VertexArray>>),
    Caller(Box<Mutex<Sliced>>),
}

struct Sliced {
    mesh: Mesh,
    options: BakeOptions,
    waves: Option<Waves>,
    outcome: Option<Result<VertexArray>>,
}

impl Sliced {
    /// Returns whether the bake is over.
    fn work_for(&mut self, time: Duration) -> bool {
        let start = Instant::now();
        while self.outcome.is_none() {
            self.outcome = self.step().transpose();
            if start.elapsed() >= time {
                break;
            }
        }
        self.outcome.is_some()
    }

    fn step(&mut self) -> Result<Option<VertexArray>> {
        let (mesh, progress) = (&self.mesh, &self.options.progress);
        let mut waves = match self.waves.take() {
            Some(waves) => waves,
            None => Waves::new(mesh, 0..mesh.prepare_watching(progress)?.summary.topology.faces)?,
        };
        if waves.advance(mesh, progress)? {
            self.waves = Some(waves);
            return Ok(None);
        }
        Ok(Some(self.options.wrap(waves.finish(mesh, progress)?, mesh)))
    }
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
        match &self.worker {
            Worker::Thread(thread) => thread.is_finished(),
            Worker::Caller(sliced) => {
                sliced.lock().unwrap_or_else(PoisonError::into_inner).work_for(SLICE)
            }
        }
    }

    /// Waits for the result. A panic in one of your closures continues here.
    pub fn wait(mut self) -> Result<VertexArray, MeshError> {
        self.guard.0 = None;
        match self.worker {
            Worker::Thread(thread) => {
                thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            }
            Worker::Caller(sliced) => {
                let mut sliced = sliced.into_inner().unwrap_or_else(PoisonError::into_inner);
                sliced.work_for(Duration::MAX);
                sliced.outcome.unwrap_or(Err(MeshError::Cancelled))
            }
        }
    }
}

impl std::fmt::Debug for BakeJob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BakeJob").field("fraction", &self.fraction()).finish_non_exhaustive()
    }
}

impl Mesh {
    /// Starts [`bake_with`](Self::bake_with) on another thread.
    pub fn bake_in_background(&self, options: BakeOptions) -> BakeJob {
        let guard = CancelOnDrop(Some(options.progress.clone()));
        let (mesh, its_options, builder) = (
            self.clone(),
            options.clone(),
            std::thread::Builder::new().name("daybook-bake".into()),
        );
        let worker = match builder.spawn(move || mesh.bake_with(its_options)) {
            Ok(thread) => Worker::Thread(thread),
            Err(_) => Worker::Caller(
                Mutex::new(Sliced { mesh: self.clone(), options, waves: None, outcome: None })
                    .into(),
            ),
        };
        BakeJob { worker, guard }
    }
}
