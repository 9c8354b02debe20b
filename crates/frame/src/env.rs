//! A node's view of the world. What it asks of the window is recorded here, and the runner acts on
//! it afterwards, so a test can read the same requests.

use std::task::Waker;
use std::time::Duration;

use daybook_base::Color;
use daybook_journal::{Backend, Instances, Journal, Limits, Material, Rect};
use daybook_stage::{Look, Stage};
use glam::{UVec2, Vec2};

use crate::camera::View;
use crate::clipboard::Clipboard;
use crate::input::Input;
use crate::{Button, Cursor, FrameError, Key, Modifiers, Ray};

/// The clock, the state of the input devices, and the controls of the window.
#[derive(Debug)]
#[doc(alias = "MainLoopEnv")]
pub struct Env {
    pub(crate) scope: Scope,
    pub(crate) input: Input,
    pub(crate) controls: Controls,
    pub(crate) size_px: UVec2,
    pub(crate) scale_factor: f32,
    pub(crate) frame_count: u64,
    backend_description: String,
    pub(crate) limits: Limits,
    /// The runner's clock, which no node shifts.
    pub(crate) now: Duration,
    pub(crate) redraw_at: Option<Duration>,
    pub(crate) stage: Stage,
    /// Where the one mesh inside an `instances` node is to be drawn.
    pub(crate) instances: Option<Instances>,
    /// Whether a camera has drawn in this frame, so that the next must clear its depths away.
    pub(crate) depth_is_used: bool,
    /// The default material, made once because making one allocates.
    pub(crate) plain_material: Material,
    pub(crate) clipboard: Clipboard,
    pub(crate) wants_screenshot: bool,
    quitting: bool,
    waker: Waker,
}

/// What a node inherits from the nodes around it, besides the journal's own state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    pub(crate) time: Duration,
    pub(crate) delta: Duration,
    /// Whether `time` stands still, so that waiting for it to pass is pointless.
    pub(crate) paused: bool,
    pub(crate) view: View,
    pub(crate) tint: Color,
    pub(crate) morph_weight: f32,
    /// Whether a node above will draw what waits on the stage.
    pub(crate) sorting: bool,
    /// Whether the next camera is to draw the sky.
    pub(crate) wants_sky: bool,
}

/// How the nodes want the window to be.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Controls {
    pub(crate) title: String,
    pub(crate) cursor: Cursor,
    pub(crate) pointer_grabbed: bool,
    pub(crate) ime_caret: Option<Rect>,
    pub(crate) fullscreen: bool,
}

/// # Time
impl Env {
    /// The time on this node's clock. It counts from the start of the run, unless a
    /// [`sequence`](crate::sequence), [`switch`](crate::switch) or
    /// [`trigger`](crate::Node::trigger) above has restarted it.
    pub fn time(&self) -> Duration {
        self.scope.time
    }

    /// The time since the last frame. It is zero in the first frame, and in the first after the
    /// window has been idle or hidden.
    pub fn delta(&self) -> Duration {
        self.scope.delta
    }

    /// The number of frames drawn so far.
    pub fn frame_count(&self) -> u64 {
        self.frame_count
    }

    /// Runs `body` with the clock showing `time`, for nodes that give their children another one.
    pub fn at_time<T>(&mut self, time: Duration, body: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|scope| scope.time = time, body)
    }
}

/// # The screen
impl Env {
    /// The size of the window in logical pixels.
    pub fn size(&self) -> Vec2 {
        self.size_px.as_vec2() / self.scale_factor
    }

    /// The size of the window in physical pixels.
    pub fn size_px(&self) -> UVec2 {
        self.size_px
    }

    /// Physical pixels per logical pixel.
    pub fn scale_factor(&self) -> f32 {
        self.scale_factor
    }

    /// The API and device that draw the frames, for people to read.
    pub fn backend_description(&self) -> &str {
        &self.backend_description
    }

    /// What the device that draws the frames can do.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// What lies under a point of the window, in the world of the nearest
    /// [`camera`](crate::Node::camera) above. In 2D the ray starts at the point itself, with any
    /// [`pan_zoom`](crate::Node::pan_zoom) undone, and runs into the screen.
    pub fn ray(&self, position: Vec2) -> Ray {
        self.scope.view.ray(position)
    }

    /// The stage that [`render`](crate::render) and [`actor`](crate::actor) draw on. What your own
    /// item draws on it is sorted with theirs, and the camera above finishes it.
    pub fn stage(&mut self) -> &mut Stage {
        &mut self.stage
    }
}

/// # Input
///
/// These follow the devices, whether or not a node consumed the events.
impl Env {
    /// Whether `key` is held.
    pub fn is_key_down(&self, key: Key) -> bool {
        self.input.keys.contains(&key)
    }

    /// Whether `key` went down since the last frame, even if it is up again.
    pub fn was_key_pressed(&self, key: Key) -> bool {
        self.input.pressed.contains(&key)
    }

    /// The modifier keys that are held.
    pub fn modifiers(&self) -> Modifiers {
        self.input.modifiers()
    }

    /// Whether `button` is held.
    pub fn is_button_down(&self, button: Button) -> bool {
        self.input.buttons.contains(&button)
    }

    /// Where the pointer is, in logical pixels, unless it has left the window.
    pub fn pointer(&self) -> Option<Vec2> {
        self.input.pointer_inside.then_some(self.input.pointer)
    }
}

/// # Requests
impl Env {
    /// Ends the run once the current frame or event is over.
    pub fn quit(&mut self) {
        self.quitting = true;
    }

    /// Whether the run is ending.
    pub fn is_quitting(&self) -> bool {
        self.quitting
    }

    /// Asks a window that redraws on demand for another frame. Every event does so by itself.
    pub fn request_redraw(&mut self) {
        self.request_redraw_after(Duration::ZERO);
    }

    /// Asks for a frame after `delay` at the latest. Each frame forgets the requests before it.
    pub fn request_redraw_after(&mut self, delay: Duration) {
        let time = self.now.saturating_add(delay);
        self.redraw_at = Some(self.redraw_at.map_or(time, |earlier| earlier.min(time)));
    }

    /// How soon a frame is wanted, if at all.
    pub fn next_redraw(&self) -> Option<Duration> {
        self.redraw_at.map(|time| time.saturating_sub(self.now))
    }

    /// A handle that any thread can wake, which sends [`Event::Wake`](crate::Event::Wake) and draws
    /// a frame. Pass the news itself through a channel.
    pub fn waker(&self) -> Waker {
        self.waker.clone()
    }

    /// Asks for the picture of the frame that is being drawn, or else of the next. It comes as an
    /// [`Event::Screenshot`](crate::Event::Screenshot).
    pub fn request_screenshot(&mut self) {
        self.wants_screenshot = true;
        self.request_redraw();
    }

    /// The text on the clipboard, if it holds any. [`Headless`](crate::Headless) has one of its
    /// own.
    pub fn clipboard_text(&mut self) -> Result<Option<String>, FrameError> {
        self.clipboard.text()
    }

    /// Puts text on the clipboard.
    pub fn set_clipboard_text(&mut self, text: &str) -> Result<(), FrameError> {
        self.clipboard.set_text(text)
    }

    /// Sets the window's title.
    pub fn set_title(&mut self, title: &str) {
        title.clone_into(&mut self.controls.title);
    }

    /// The window's title.
    pub fn title(&self) -> &str {
        &self.controls.title
    }

    /// Sets the look of the pointer, until it is set again.
    pub fn set_cursor(&mut self, cursor: Cursor) {
        self.controls.cursor = cursor;
    }

    /// The look of the pointer.
    pub fn cursor(&self) -> Cursor {
        self.controls.cursor
    }

    /// Hides the pointer and keeps it in the window while that has the focus, for steering by
    /// [`Event::RawMotion`](crate::Event::RawMotion).
    pub fn set_pointer_grabbed(&mut self, grabbed: bool) {
        self.controls.pointer_grabbed = grabbed;
    }

    /// Whether the pointer is to be grabbed.
    pub fn is_pointer_grabbed(&self) -> bool {
        self.controls.pointer_grabbed
    }

    /// Enables the input method, which puts its candidates beside `caret` (in logical pixels),
    /// or disables it with `None`.
    pub fn set_ime_caret(&mut self, caret: Option<Rect>) {
        self.controls.ime_caret = caret;
    }

    /// The caret of the input method, if that is enabled.
    pub fn ime_caret(&self) -> Option<Rect> {
        self.controls.ime_caret
    }

    /// Fills the monitor with the window, or ends that.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.controls.fullscreen = fullscreen;
    }

    /// Whether the window is to fill the monitor.
    pub fn is_fullscreen(&self) -> bool {
        self.controls.fullscreen
    }
}

impl Env {
    pub(crate) fn new(size_px: UVec2, waker: Waker) -> Self {
        Self {
            scope: Scope {
                time: Duration::ZERO,
                delta: Duration::ZERO,
                paused: false,
                view: View::PIXELS,
                tint: Color::WHITE,
                morph_weight: 0.0,
                sorting: false,
                wants_sky: false,
            },
            input: Input::default(),
            controls: Controls::default(),
            size_px,
            scale_factor: 1.0,
            frame_count: 0,
            backend_description: String::new(),
            limits: Limits::default(),
            now: Duration::ZERO,
            redraw_at: None,
            stage: Stage::new(),
            instances: None,
            depth_is_used: false,
            plain_material: Material::new(),
            clipboard: Clipboard::Private(None),
            wants_screenshot: false,
            quitting: false,
            waker,
        }
    }

    pub(crate) fn describe(&mut self, backend: &dyn Backend) {
        (self.backend_description, self.limits) = (backend.description(), backend.limits());
    }

    /// Runs `body` in an edited scope.
    pub(crate) fn scoped<T>(
        &mut self,
        edit: impl FnOnce(&mut Scope),
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope;
        edit(&mut self.scope);
        let result = body(self);
        self.scope = outer;
        result
    }

    /// Has `draw` draw on the stage, with the look that the nodes around give it.
    pub(crate) fn on_stage(
        &mut self,
        journal: &mut Journal,
        draw: impl FnOnce(&mut Stage, &mut Journal, Look<'_>),
    ) {
        let (mark, mut look) = (self.stage.mark(), Look::from(self.scope.tint));
        (look.morph, look.instances) = (self.scope.morph_weight, self.instances.as_ref());
        draw(&mut self.stage, journal, look);
        if !self.scope.sorting {
            self.stage.finish_since(journal, mark);
        }
    }

    /// Asks for a frame once this node's clock has gone on by `wait`.
    pub(crate) fn redraw_in(&mut self, wait: Duration) {
        if !self.scope.paused {
            self.request_redraw_after(wait);
        }
    }
}
