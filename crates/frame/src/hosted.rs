//! The frame loop inside someone else's.

use std::time::Duration;

use daybook_base::Color;
use daybook_journal::{Journal, Limits};
use glam::UVec2;

use crate::driver::Driver;
use crate::{Env, Event, FrameError, Node, Response};

/// Runs a tree for a host that has its own window, events and renderer, on any graphics API.
///
/// The host sends it events, among them [`Event::Resized`] and [`Event::ScaleChanged`]. In each
/// frame it gets a journal to flush, and finds in [`Hosted::env`] what the nodes want of the
/// window.
///
/// ```
/// use std::time::Duration;
///
/// use daybook_frame::{FrameError, Hosted, OrbitCamera, render};
/// use daybook_journal::Backend;
///
/// let mut tree = Hosted::new([800, 600], render(daybook_mesh::cube()).camera(OrbitCamera::default()), || ());
///
/// fn frame(tree: &mut Hosted, backend: &mut dyn Backend, passed: Duration) -> Result<(), FrameError> {
///     tree.advance(passed)?.flush(backend)?;
///     Ok(())
/// }
/// ```
#[derive(Debug)]
#[must_use]
pub struct Hosted(Driver);

impl Hosted {
    /// A screen of this size, at a scale factor of 1, whose frames are drawn over the host's
    /// picture.
    ///
    /// `wake` is called, on any thread, when [`Env::waker`] asks for a frame.
    pub fn new(
        size_px: impl Into<UVec2>,
        root: impl Into<Node>,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let mut driver = Driver::new(size_px.into(), root.into(), wake);
        driver.background = None;
        Self(driver)
    }

    /// Has each frame start with this colour.
    pub fn with_background(mut self, background: Color) -> Self {
        self.0.background = Some(background);
        self
    }

    /// Tells the nodes what the host's device can do. By default they take it for the least.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.0.env.limits = limits;
        self
    }

    /// Sends an event. One that is consumed is not meant for the host.
    pub fn send(&mut self, event: Event) -> Response {
        self.0.send(&event)
    }

    /// Moves the clock on by `delta`, runs the tree, and returns the journal that holds the frame.
    pub fn advance(&mut self, delta: Duration) -> Result<&mut Journal, FrameError> {
        let driver = &mut self.0;
        driver.prepare()?;
        driver.set_time(driver.env.now.saturating_add(delta));
        driver.deliver_wake();
        if let Err(error) = driver.execute() {
            // No clear will cover the half that was logged.
            driver.journal.batch(&driver.env.limits).ok();
            return Err(error);
        }
        Ok(&mut driver.journal)
    }

    /// The clock, the input, and what the nodes have asked of the window.
    pub fn env(&self) -> &Env {
        &self.0.env
    }
}
