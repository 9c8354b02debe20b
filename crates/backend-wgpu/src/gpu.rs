//! The device, wrapped so that its failures are [`DrawError`]s and its objects are counted.
//!
//! Errors are caught by scopes and not by handlers, because a host's device has the host's. A
//! browser answers a scope only later, so there none is used: a device of our own has handlers, and
//! a host's errors reach the host.

use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::pin;
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

use daybook_journal::{BackendStats, DrawError, Limits};

/// The kinds of object that [`BackendStats`] counts.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ObjectKind {
    Buffer,
    Texture,
    Pipeline,
    Binding,
}

/// An object that is counted as alive until it is dropped.
#[derive(Debug, PartialEq)]
pub(crate) struct Counted<T> {
    object: T,
    _tally: Arc<()>,
}

impl<T> Deref for Counted<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

#[derive(Debug)]
pub(crate) struct Gpu {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) limits: Limits,
    /// The running totals. The numbers alive are the reference counts of `tallies`.
    pub(crate) totals: BackendStats,
    tallies: [Arc<()>; 4],
    /// What a handler has heard, for the next call to report.
    late: Arc<Mutex<Option<DrawError>>>,
}

impl Gpu {
    pub(crate) fn new(device: wgpu::Device, queue: wgpu::Queue, screen_samples: u32) -> Self {
        let offered = device.limits();
        let mut limits = Limits::default();
        limits.max_texture_side_px = offered.max_texture_dimension_2d;
        limits.max_array_layers = offered.max_texture_array_layers;
        limits.max_buffer_bytes = offered.max_buffer_size;
        limits.uniform_alignment_bytes = offered.min_uniform_buffer_offset_alignment;
        limits.screen_samples = screen_samples;
        Self {
            device,
            queue,
            limits,
            totals: BackendStats::default(),
            tallies: Default::default(),
            late: Arc::default(),
        }
    }

    /// Takes over the handlers of a device of our own.
    #[cfg(all(target_family = "wasm", feature = "device"))]
    pub(crate) fn listen(&self) {
        let [errors, losses] = [(); 2].map(|()| Arc::clone(&self.late));
        self.device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            errors
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .get_or_insert(driver_error(error));
        }));
        self.device.set_device_lost_callback(move |_, message| {
            *losses.lock().unwrap_or_else(PoisonError::into_inner) =
                Some(DrawError::ContextLost(message));
        });
    }

    pub(crate) fn stats(&self) -> BackendStats {
        let mut stats = self.totals;
        [stats.buffers, stats.textures, stats.pipelines, stats.bindings] =
            self.tallies.each_ref().map(|tally| Arc::strong_count(tally) - 1);
        stats
    }

    /// Makes an object. wgpu hands out an invalid one when it fails, which must not get cached.
    pub(crate) fn create<T>(
        &mut self,
        kind: ObjectKind,
        make: impl FnOnce(&wgpu::Device) -> T,
    ) -> Result<Counted<T>, DrawError> {
        let object = self.checked(make)?;
        self.totals.objects_created += 1;
        Ok(Counted { object, _tally: Arc::clone(&self.tallies[kind as usize]) })
    }

    /// Makes a buffer that holds `bytes`, a whole number of words, for good.
    pub(crate) fn create_filled_buffer(
        &mut self,
        label: &str,
        usage: wgpu::BufferUsages,
        bytes: &[u8],
    ) -> Result<Counted<wgpu::Buffer>, DrawError> {
        // wgpu cannot bind an empty buffer.
        let size = (bytes.len() as u64).max(wgpu::COPY_BUFFER_ALIGNMENT);
        let buffer = self.create_buffer(label, usage | wgpu::BufferUsages::COPY_DST, size)?;
        self.checked(|_| self.queue.write_buffer(&buffer, 0, bytes))?;
        self.totals.upload_bytes += bytes.len() as u64;
        Ok(buffer)
    }

    /// Makes a buffer, mapped if it is one to write to.
    pub(crate) fn create_buffer(
        &mut self,
        label: &str,
        usage: wgpu::BufferUsages,
        size: u64,
    ) -> Result<Counted<wgpu::Buffer>, DrawError> {
        DrawError::check_limit(
            "the size in bytes of a buffer",
            size,
            self.limits.max_buffer_bytes,
        )?;
        let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
        let label = Some(label);
        let descriptor = wgpu::BufferDescriptor { label, size, usage, mapped_at_creation };
        self.create(ObjectKind::Buffer, |device| device.create_buffer(&descriptor))
    }

    /// Runs `work`, and fails if wgpu objects to any of it.
    pub(crate) fn checked<T>(&self, work: impl FnOnce(&wgpu::Device) -> T) -> Result<T, DrawError> {
        let watch = self.watch();
        let value = work(&self.device);
        self.verdict(watch).map(|()| value)
    }

    /// Starts to catch this thread's errors, until [`Self::verdict`].
    pub(crate) fn watch(&self) -> Watch {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        let mut scopes = [Validation, Internal, OutOfMemory].map(|filter| {
            cfg!(not(target_family = "wasm")).then(|| self.device.push_error_scope(filter))
        });
        scopes.reverse();
        Watch(scopes)
    }

    pub(crate) fn verdict(&self, Watch(scopes): Watch) -> Result<(), DrawError> {
        let errors = scopes.map(|scope| now_or_never(scope?.pop()).flatten());
        self.check_alive()?;
        errors.into_iter().flatten().next().map_or(Ok(()), |error| Err(driver_error(error)))
    }

    /// Fails if the device is lost, after which wgpu ignores most calls in silence.
    pub(crate) fn check_alive(&self) -> Result<(), DrawError> {
        #[cfg(not(target_family = "wasm"))]
        if self.device.as_core().is_some_and(|device| !device.is_valid()) {
            return Err(DrawError::ContextLost("the wgpu device was destroyed or reset".into()));
        }
        let mut late = self.late.lock().unwrap_or_else(PoisonError::into_inner);
        // An error is reported once, and a loss for ever.
        late.take_if(|error| !matches!(error, DrawError::ContextLost(_)))
            .or_else(|| late.clone())
            .map_or(Ok(()), Err)
    }

    /// Blocks until `submission`, or else everything submitted, is done and its callbacks have run.
    /// A browser cannot wait, and paces the frames itself.
    pub(crate) fn wait(&self, submission: Option<wgpu::SubmissionIndex>) -> Result<(), DrawError> {
        if cfg!(target_family = "wasm") {
            return self.check_alive();
        }
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: None };
        // wgpu panics if the device is lost while it waits.
        let outcome = catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
        self.check_alive()?;
        outcome.unwrap_or_else(|panic| resume_unwind(panic)).map(drop).map_err(driver_error)
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        let descriptor = wgpu::CommandEncoderDescriptor { label: Some("daybook") };
        self.device.create_command_encoder(&descriptor)
    }

    pub(crate) fn submit(
        &self,
        encoder: wgpu::CommandEncoder,
    ) -> Result<Option<wgpu::SubmissionIndex>, DrawError> {
        self.checked(|_| self.queue.submit([encoder.finish()]))
    }
}

/// Error scopes, the innermost first: the order in which they must be popped or dropped.
#[must_use]
pub(crate) struct Watch([Option<wgpu::ErrorScopeGuard>; 3]);

pub(crate) fn driver_error(error: impl std::fmt::Display) -> DrawError {
    DrawError::Driver(error.to_string())
}

/// The error for a part of the IR that is newer than this backend.
pub(crate) fn unknown(part: impl std::fmt::Debug) -> DrawError {
    DrawError::Unsupported(format!("the wgpu backend does not know {part:?}"))
}

fn now_or_never<T>(future: impl Future<Output = T>) -> Option<T> {
    match pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => Some(value),
        Poll::Pending => None,
    }
}
