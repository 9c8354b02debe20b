//! What every runner does with a tree, so that a test on one says something about the others.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Wake;
use std::time::Duration;

use daybook_base::Color;
use daybook_journal::{Backend, DrawError, Journal, Stats};
use glam::UVec2;

use crate::error::Result;
use crate::{Env, Event, Node, Response};

#[derive(Debug)]
pub(crate) struct Driver {
    pub(crate) env: Env,
    pub(crate) journal: Journal,
    /// Without one, a frame is drawn over what is there.
    pub(crate) background: Option<Color>,
    root: Node,
    last_frame: Option<Duration>,
    signal: Arc<Signal>,
}

/// Merges wake-ups until the runner has seen them, so that no thread can flood its queue.
struct Signal {
    raised: AtomicBool,
    notify: Box<dyn Fn() + Send + Sync>,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        if !self.raised.swap(true, Ordering::AcqRel) {
            (self.notify)();
        }
    }
}

impl std::fmt::Debug for Signal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.raised.fmt(f)
    }
}

impl Driver {
    /// `notify` is called, on any thread, when [`Driver::deliver_wake`] has something to do.
    pub(crate) fn new(
        size_px: UVec2,
        root: Node,
        notify: impl Fn() + Send + Sync + 'static,
    ) -> Self {
        let signal = Arc::new(Signal { raised: AtomicBool::new(false), notify: Box::new(notify) });
        Self {
            env: Env::new(size_px, Arc::clone(&signal).into()),
            journal: Journal::new(size_px),
            background: Some(Color::BLACK),
            root,
            last_frame: None,
            signal,
        }
    }

    pub(crate) fn prepare(&mut self) -> Result {
        self.root.prepare(&mut self.env)
    }

    /// Moves the clock, which never goes back.
    pub(crate) fn set_time(&mut self, now: Duration) {
        self.env.now = self.env.now.max(now);
        self.env.scope.time = self.env.now;
    }

    /// Makes the next frame's delta zero, so that nothing jumps by the length of a pause.
    pub(crate) fn rest(&mut self) {
        self.last_frame = None;
    }

    pub(crate) fn set_scale_factor(&mut self, scale_factor: f32) {
        if scale_factor.is_normal() && scale_factor > 0.0 {
            self.env.scale_factor = scale_factor;
        }
    }

    pub(crate) fn has_pixels(&self) -> bool {
        self.env.size_px.min_element() > 0
    }

    pub(crate) fn send(&mut self, event: &Event) -> Response {
        match *event {
            Event::Resized { size_px } => self.env.size_px = size_px,
            Event::ScaleChanged(scale_factor) => self.set_scale_factor(scale_factor),
            // The real releases will go to another window.
            Event::Focused(false) | Event::Suspended => {
                for release in self.env.input.releases() {
                    self.send(&release);
                }
            }
            _ => self.env.input.apply(event),
        }
        self.env.request_redraw();
        let response = self.root.handle_event(&mut self.env, event);
        if *event == Event::CloseRequested && !response.is_consumed() {
            self.env.quit();
        }
        response
    }

    pub(crate) fn deliver_wake(&mut self) {
        if self.signal.raised.swap(false, Ordering::AcqRel) {
            self.send(&Event::Wake);
        }
    }

    /// Logs one frame. If a node fails, what was logged before it stays in the journal, under the
    /// next frame's clear.
    pub(crate) fn execute(&mut self) -> Result {
        let Self { env, journal, .. } = self;
        env.scope.delta = env.now - self.last_frame.replace(env.now).unwrap_or(env.now);
        env.redraw_at = None;
        env.depth_is_used = false;
        journal.resize(env.size_px, env.scale_factor);
        self.background.into_iter().for_each(|color| journal.clear(color));
        let result = self.root.execute(env, journal);
        env.stage.finish(journal);
        journal.reset();
        env.input.pressed.clear();
        env.frame_count += 1;
        result
    }

    /// Draws what was logged. A mistake that a node takes care of is no error; a lost backend is.
    pub(crate) fn flush(&mut self, backend: &mut dyn Backend) -> Result<Stats, DrawError> {
        let stats = self.journal.finish_frame(backend).or_else(|error| {
            // This goes round `send`: a redraw for it would fail again, for ever.
            let event = Event::DrawFailed(error.to_string());
            if !is_loss(&error) && self.root.handle_event(&mut self.env, &event).is_consumed() {
                Ok(self.journal.last_stats())
            } else {
                Err(error)
            }
        })?;
        if std::mem::take(&mut self.env.wants_screenshot) {
            self.send(&Event::Screenshot(backend.read_back(None)?.to_image()));
        }
        Ok(stats)
    }
}

/// Whether only a new backend can go on after `error`.
pub(crate) fn is_loss(error: &DrawError) -> bool {
    matches!(error, DrawError::ContextLost(_) | DrawError::SurfaceLost(_))
}
