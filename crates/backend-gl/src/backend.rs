//! The backend that owns its context, and makes it current whenever it is called.

use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use daybook_journal::ir::{Batches, Topology};
use daybook_journal::{
    Backend, BackendOptions, BackendStats, DrawError, Limits, Pixels, RenderTarget,
};
use daybook_mesh::VertexArray;
use glow::HasContext;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::context::{self, Context, GlApi};
use crate::device::Device;
use crate::draw::Renderer;

/// Draws with an OpenGL context of its own, into a window or with no display.
///
/// It stays on the thread that made it. Any number can share a thread, because each makes its
/// context current when it is called or dropped; it does not put back the one from before.
///
/// ```
/// use daybook_backend_gl::GlBackend;
/// use daybook_journal::{BackendOptions, Journal};
/// use daybook_base::Color;
///
/// let mut backend = GlBackend::headless(BackendOptions::default())?;
/// let mut journal = Journal::new([64, 64]);
/// journal.clear(Color::WHITE);
/// assert_eq!(journal.read_back(&mut backend, None)?.pixel(0, 0), [255; 4]);
/// # Ok::<(), daybook_journal::DrawError>(())
/// ```
pub struct GlBackend {
    // Fields are dropped in order, and the objects must go before their context.
    renderer: Renderer,
    context: Box<dyn Context>,
    complaint: Complaint,
    validates: bool,
}

/// Asking for errors makes a threaded driver stop and catch up, so a warm frame does not ask.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Checking {
    Always,
    UnlessWarm,
}

impl GlBackend {
    /// A backend that needs no display, on OpenGL 3.3 or else OpenGL ES 3.0. It takes a GPU if
    /// there is one, and a software rasteriser otherwise. On Linux, `DAYBOOK_GPU` chooses one by a
    /// part of its name.
    ///
    /// # Errors
    /// [`DrawError::NoDriver`], with what was tried and what to install.
    pub fn headless(options: BackendOptions) -> Result<Self, DrawError> {
        Self::new(context::headless(GlApi::ALL, options)?, options)
    }

    /// The same as [`GlBackend::headless`], on this API alone.
    pub fn headless_with(api: GlApi, options: BackendOptions) -> Result<Self, DrawError> {
        Self::new(context::headless(&[api], options)?, options)
    }

    /// A backend that presents to `window`, and keeps it alive. Give the journal the window's size.
    ///
    /// # Errors
    /// [`DrawError::NoDriver`], with what was tried and what to install.
    pub fn windowed(
        window: Arc<impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static>,
        options: BackendOptions,
    ) -> Result<Self, DrawError> {
        Self::new(context::windowed(window, options)?, options)
    }

    fn new(context: Box<dyn Context>, options: BackendOptions) -> Result<Self, DrawError> {
        context.make_current()?;
        let mut gl = context.load();
        let complaint = Complaint::default();
        if options.validation && gl.supports_debug() {
            // SAFETY: the context is current, and is so again when `drop` lets go of `gl`.
            unsafe { complaint.listen_to(&mut gl) };
        }
        // SAFETY: `run` and `drop` make the context current, and nothing else changes its state.
        let gl = unsafe { Device::new(gl.into(), options) }?;
        gl.set_baseline();
        let renderer = Renderer::new(&gl)?;
        Ok(Self { renderer, context, complaint, validates: options.validation })
    }

    /// Does `work` in the context. What the driver has to say outranks the result.
    fn run<T>(
        &mut self,
        checking: Checking,
        work: impl FnOnce(&mut Renderer, &dyn Context) -> Result<T, DrawError>,
    ) -> Result<T, DrawError> {
        self.renderer.gl.check_alive()?;
        let result = self.context.make_current().and_then(|()| {
            let created = self.renderer.gl.stats().objects_created;
            let result = work(&mut self.renderer, &*self.context);
            let is_warm = self.renderer.gl.stats().objects_created == created;
            if checking == Checking::UnlessWarm && is_warm && !self.validates {
                return result;
            }
            self.renderer.gl.check().and(result)
        });
        match (result, self.complaint.take()) {
            (Err(lost @ DrawError::ContextLost(_)), _) => {
                self.renderer.gl.lose();
                Err(lost)
            }
            (_, Some(message)) => Err(DrawError::Driver(message)),
            (result, None) => result,
        }
    }
}

impl Backend for GlBackend {
    fn limits(&self) -> Limits {
        self.renderer.gl.limits
    }

    fn draw(&mut self, batches: &Batches) -> Result<(), DrawError> {
        self.renderer.gl.check_alive()?;
        self.context.resize(batches.screen_size_px())?;
        self.run(Checking::UnlessWarm, |renderer, _| {
            renderer.prepare(batches)?;
            renderer.draw(batches)
        })
    }

    fn has_mesh(&self, mesh: &VertexArray, topology: Topology) -> bool {
        self.renderer.meshes.has(mesh, topology)
    }

    fn read_back(&mut self, target: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        self.run(Checking::Always, |renderer, _| renderer.read_back(target))
    }

    fn present(&mut self) -> Result<(), DrawError> {
        self.renderer.streams.frames.end_frame();
        self.run(Checking::UnlessWarm, |Renderer { gl, targets, .. }, context| {
            // Before the first draw there is nothing to show.
            targets.screen().map_or(Ok(()), |screen| context.present(gl, screen))
        })
    }

    fn wait(&mut self) -> Result<(), DrawError> {
        self.run(Checking::Always, |renderer, _| renderer.wait())
    }

    fn description(&self) -> String {
        self.renderer.description.clone()
    }

    fn stats(&self) -> BackendStats {
        self.renderer.gl.stats()
    }
}

impl Drop for GlBackend {
    fn drop(&mut self) {
        // Destroying the context frees its objects.
        self.renderer.gl.lose();
        if self.complaint.is_listening() && self.context.make_current().is_err() {
            // Dropping glow's context would silence whichever other context is current.
            std::mem::forget(std::rc::Rc::clone(&self.renderer.gl));
        }
    }
}

impl fmt::Debug for GlBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("GlBackend").field(&self.renderer.description).finish()
    }
}

/// The first message of the driver's debug output that is more than advice.
#[derive(Default)]
struct Complaint(Arc<Mutex<Option<String>>>);

impl Complaint {
    /// # Safety
    /// The context is current, now and when `gl` is dropped, and has debug output.
    unsafe fn listen_to(&self, gl: &mut glow::Context) {
        const FAULTS: [u32; 4] = [
            glow::DEBUG_TYPE_ERROR,
            glow::DEBUG_TYPE_UNDEFINED_BEHAVIOR,
            glow::DEBUG_TYPE_DEPRECATED_BEHAVIOR,
            glow::DEBUG_TYPE_PORTABILITY,
        ];
        let first = Arc::clone(&self.0);
        // SAFETY: as the caller promises.
        unsafe {
            gl.enable(glow::DEBUG_OUTPUT);
            gl.enable(glow::DEBUG_OUTPUT_SYNCHRONOUS);
            gl.debug_message_callback(move |_source, kind, _id, _severity, message| {
                if FAULTS.contains(&kind) {
                    let mut first = first.lock().unwrap_or_else(PoisonError::into_inner);
                    first.get_or_insert_with(|| message.to_owned());
                }
            });
        }
    }

    fn is_listening(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    fn take(&self) -> Option<String> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn provoke_error(validation: bool) -> String {
        let mut options = BackendOptions::default();
        options.validation = validation;
        let mut backend = GlBackend::headless(options).unwrap();
        // Dropping a backend must not silence another one.
        let other = GlBackend::headless(options).unwrap();
        backend.wait().unwrap();
        drop(other);
        let result = backend.run(Checking::Always, |renderer, _| {
            renderer.gl.enable(glow::TRIANGLES, true);
            Ok(())
        });
        backend.wait().expect("an error is reported once");
        let Err(DrawError::Driver(message)) = result else { panic!("{result:?}") };
        message
    }

    #[test]
    fn an_invalid_call_is_a_driver_error() {
        assert_eq!(provoke_error(false), "GL_INVALID_ENUM");
    }

    #[test]
    fn validation_gives_the_drivers_own_words() {
        let message = provoke_error(true);
        assert!(message.contains("GL_INVALID_ENUM") && message.len() > 15, "{message}");
    }
}
