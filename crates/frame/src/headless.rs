//! The frame loop with the clock and the events in the caller's hands.

use std::collections::VecDeque;
use std::fmt;
use std::time::Duration;

use daybook_base::Color;
use daybook_journal::ir::Batches;
use daybook_journal::{Backend, DrawError, Limits, Pixels, RenderTarget, Stats};
use glam::UVec2;

use crate::driver::Driver;
use crate::{Env, Event, FrameError, Node, Response};

/// Runs a tree without a window: for pictures, and for testing a program in `cargo test`.
///
/// Until it is given a backend it batches the frames and draws nothing, which needs no driver.
///
/// ```
/// use std::time::Duration;
///
/// use daybook_frame::{Env, Event, Headless, Key, on_key};
///
/// let script = [(Duration::from_secs(2), Event::key_down(Key::Escape))];
/// let mut app = Headless::new([640, 480], on_key(Key::Escape, Env::quit)).with_script(script);
/// while !app.env().is_quitting() {
///     app.advance(Duration::from_millis(100))?;
/// }
/// assert_eq!(app.env().time(), Duration::from_secs(2));
/// # Ok::<(), daybook_frame::FrameError>(())
/// ```
#[must_use]
pub struct Headless {
    driver: Driver,
    backend: Box<dyn Backend>,
    script: VecDeque<(Duration, Event)>,
}

impl Headless {
    /// A screen of this size, at a scale factor of 1, with the clock at zero.
    pub fn new(size_px: impl Into<UVec2>, root: impl Into<Node>) -> Self {
        let mut driver = Driver::new(size_px.into(), root.into(), || ());
        driver.env.describe(&NoBackend);
        Self { driver, backend: Box::new(NoBackend), script: VecDeque::new() }
    }

    /// Draws the frames with `backend`.
    pub fn with_backend(mut self, backend: Box<dyn Backend>) -> Self {
        self.driver.env.describe(&*backend);
        Self { backend, ..self }
    }

    /// Sets the colour that each frame starts with. Black by default.
    pub fn with_background(mut self, background: Color) -> Self {
        self.driver.background = Some(background);
        self
    }

    /// Sets the physical pixels per logical pixel, if that is a positive number.
    pub fn with_scale_factor(mut self, scale_factor: f32) -> Self {
        self.driver.set_scale_factor(scale_factor);
        self
    }

    /// Adds events to send when the clock reaches their times. Equal times keep their order.
    pub fn with_script(mut self, events: impl IntoIterator<Item = (Duration, Event)>) -> Self {
        self.script.extend(events);
        self.script.make_contiguous().sort_by_key(|&(time, _)| time);
        self
    }

    /// Sends an event now.
    pub fn send(&mut self, event: Event) -> Response {
        self.driver.send(&event)
    }

    /// Moves the clock on by `delta`, sends the events and wake-ups that are due, and draws a
    /// frame.
    ///
    /// # Errors
    ///
    /// A node's or the flush's. An empty screen is [`DrawError::ZeroSize`] in the first frame;
    /// after that it counts as a minimised window, and the frame is skipped.
    pub fn advance(&mut self, delta: Duration) -> Result<Stats, FrameError> {
        let driver = &mut self.driver;
        driver.prepare()?;
        let now = driver.env.now.saturating_add(delta);
        while let Some((time, event)) = self.script.pop_front_if(|(time, _)| *time <= now) {
            driver.set_time(time);
            driver.send(&event);
        }
        driver.set_time(now);
        driver.deliver_wake();
        if !driver.has_pixels() {
            driver.rest();
            return match driver.env.frame_count {
                0 => Err(DrawError::ZeroSize { size_px: driver.env.size_px }.into()),
                _ => Ok(Stats::default()),
            };
        }
        driver.execute()?;
        Ok(driver.flush(&mut *self.backend)?)
    }

    /// The picture of the last frame.
    pub fn read_back(&mut self) -> Result<Pixels, DrawError> {
        self.backend.read_back(None)
    }

    /// The clock, the input, and what the nodes have asked of the window.
    pub fn env(&self) -> &Env {
        &self.driver.env
    }
}

impl fmt::Debug for Headless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Headless").field("env", self.env()).finish_non_exhaustive()
    }
}

struct NoBackend;

impl Backend for NoBackend {
    fn limits(&self) -> Limits {
        // As on most desktops, so that a test refuses nothing that a window would draw.
        let mut limits = Limits::default();
        limits.max_texture_side_px = 16384;
        limits
    }

    fn draw(&mut self, _: &Batches) -> Result<(), DrawError> {
        Ok(())
    }

    fn read_back(&mut self, _: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        Err(DrawError::NoDriver("pixels need a backend; call `Headless::with_backend`".into()))
    }

    fn description(&self) -> String {
        "no backend".into()
    }
}
