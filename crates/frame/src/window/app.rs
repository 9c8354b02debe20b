//! The winit event loop. Events go to the tree as they come, so none is merged or dropped, and
//! before the loop sleeps it decides when the next frame is due.

use std::sync::Arc;
use std::time::Duration;

use daybook_journal::{BackendOptions, DrawError, Rect, Texture};
use glam::{UVec2, Vec2};
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, Ime, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use super::output::{Opened, Output};
use super::translate::{self, Translator};
use super::{NativeWindow, Redraw, Window, controls, system};
use crate::driver::Driver;
use crate::env::Controls;
use crate::error::Result;
use crate::{Event, FrameError, Node};

/// If the system holds a frame back for this long, the window was hidden. Wayland has no other way
/// to say so.
const HIDDEN_TIME: Duration = Duration::from_millis(500);

pub(super) struct App<F> {
    settings: Window,
    open: F,
    driver: Driver,
    output: Output,
    window: Option<Arc<NativeWindow>>,
    applied: Controls,
    translator: Translator,
    /// When the clock was at zero: once the backend was open and the tree prepared.
    start: Option<Instant>,
    /// When the frame that has yet to come was asked for.
    asked: Option<Instant>,
    is_resumed: bool,
    focused: bool,
    occluded: bool,
    pub(super) error: Option<FrameError>,
}

pub(super) fn check_size(size: UVec2) -> Result {
    if size.min_element() == 0 {
        return Err(DrawError::ZeroSize { size_px: size }.into());
    }
    Ok(DrawError::check_limit(
        "the side of a window",
        size.max_element().into(),
        Texture::MAX_SIDE_PX.into(),
    )?)
}

impl<F: FnMut(Arc<NativeWindow>, BackendOptions) -> Opened> App<F> {
    pub(super) fn new(settings: Window, open: F, root: Node, event_loop: &EventLoop<()>) -> Self {
        let proxy = event_loop.create_proxy();
        // Waking a loop that has ended does nothing.
        let mut driver = Driver::new(settings.size, root, move || _ = proxy.send_event(()));
        driver.background = Some(settings.background);
        driver.env.clipboard = system::CLIPBOARD;
        driver.env.set_title(&settings.title);
        driver.env.set_fullscreen(settings.fullscreen);
        Self {
            applied: driver.env.controls.clone(),
            settings,
            open,
            driver,
            output: Output::default(),
            window: None,
            translator: Translator::default(),
            start: None,
            asked: None,
            is_resumed: false,
            focused: false,
            occluded: false,
            error: None,
        }
    }

    /// Runs `step` at the present time, unless the run is ending. An error ends it.
    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result) {
        if self.driver.env.is_quitting() {
            return;
        }
        if let Some(start) = self.start {
            self.driver.set_time(start.elapsed());
        }
        if let Err(error) = step(self) {
            #[cfg(target_family = "wasm")]
            crate::show_error(&error);
            self.error = Some(error);
            self.driver.env.quit();
        }
    }

    fn resume(&mut self, event_loop: &ActiveEventLoop) -> Result {
        let window = match &self.window {
            Some(window) => Arc::clone(window),
            None => self.create_window(event_loop)?,
        };
        self.output.resume(&mut self.driver, || (self.open)(window, self.settings.options))?;
        if self.output.is_open() {
            self.driver.prepare()?;
            self.start.get_or_insert_with(Instant::now);
        }
        Ok(())
    }

    fn create_window(&mut self, event_loop: &ActiveEventLoop) -> Result<Arc<NativeWindow>> {
        let attributes = system::attributes(&self.settings, &self.driver.env)
            .with_title(controls::title(&self.settings.title))
            .with_fullscreen(controls::fullscreen(self.settings.fullscreen));
        let window = event_loop.create_window(attributes);
        let window = window.map_err(|error| FrameError::Window(error.to_string()))?;
        self.driver.env.size_px = UVec2::new(window.inner_size().width, window.inner_size().height);
        self.driver.set_scale_factor(window.scale_factor() as f32);
        Ok(Arc::clone(self.window.insert(Arc::new(NativeWindow(window)))))
    }

    fn can_draw(&self) -> bool {
        self.output.is_open() && self.driver.has_pixels() && !self.occluded
    }

    fn frame(&mut self) -> Result {
        if self.asked.take().is_some_and(|asked| asked.elapsed() > HIDDEN_TIME) {
            self.driver.rest();
        }
        let Some(window) = self.window.as_ref().filter(|_| self.can_draw()) else { return Ok(()) };
        let options = self.settings.options;
        // On Wayland this ties the next frame to the compositor's.
        let before_present = || {
            if options.vsync {
                window.0.pre_present_notify();
            }
        };
        self.output
            .frame(&mut self.driver, before_present, || (self.open)(Arc::clone(window), options))
    }

    /// Asks for a frame if one is due, and says how long the loop may sleep.
    fn schedule(&mut self) -> ControlFlow {
        let wait = match self.settings.redraw {
            Redraw::Continuous if !self.output.is_retrying() => Some(Duration::ZERO),
            Redraw::Continuous | Redraw::OnDemand => self.driver.env.next_redraw(),
        };
        match (wait.filter(|_| self.can_draw()), &self.window) {
            (Some(Duration::ZERO), Some(window)) => {
                window.0.request_redraw();
                self.asked.get_or_insert_with(Instant::now);
                ControlFlow::Wait
            }
            (Some(wait), _) => ControlFlow::wait_duration(wait),
            (None, _) => {
                self.driver.rest();
                ControlFlow::Wait
            }
        }
    }
}

impl<F: FnMut(Arc<NativeWindow>, BackendOptions) -> Opened> ApplicationHandler for App<F> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.is_resumed = true;
        self.attempt(|app| app.resume(event_loop));
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.is_resumed = false;
        self.output.suspend(&mut self.driver);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        self.attempt(|app| {
            // The browser may have a backend ready.
            if app.is_resumed && !app.output.is_open() {
                app.resume(event_loop)?;
            }
            app.driver.deliver_wake();
            Ok(())
        });
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.attempt(|app| {
            match event {
                // While the user holds the title bar, Windows sends only this, so it has to ask for
                // the next.
                WindowEvent::RedrawRequested => return app.frame().map(|()| _ = app.schedule()),
                // Wayland has forgotten the caret when the focus comes back.
                WindowEvent::Ime(Ime::Enabled) => {
                    app.applied.ime_caret = app.applied.ime_caret.map(|_| Rect::default());
                }
                WindowEvent::Destroyed => app.driver.env.quit(),
                WindowEvent::Focused(focused) => app.focused = focused,
                WindowEvent::ModifiersChanged(modifiers) => {
                    app.driver.env.input.system_modifiers =
                        Some(translate::modifiers(modifiers.state()));
                    app.driver.env.request_redraw();
                }
                WindowEvent::Occluded(occluded) => {
                    app.occluded = occluded;
                    app.driver.env.request_redraw();
                }
                _ => {}
            }
            for event in app.translator.translate(&app.driver.env, event).iter().flatten() {
                app.driver.send(event);
            }
            Ok(())
        });
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta: (x, y) }, true) = (event, self.focused) {
            self.attempt(|app| {
                app.driver.send(&Event::RawMotion { delta: Vec2::new(x as f32, y as f32) });
                Ok(())
            });
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.attempt(|app| {
            if let Some(window) = &app.window {
                controls::apply(&window.0, &mut app.applied, &app.driver.env.controls, app.focused);
            }
            event_loop.set_control_flow(app.schedule());
            Ok(())
        });
        if self.driver.env.is_quitting() {
            event_loop.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Both refer to the connection to the display, which closes with the loop.
        self.output = Output::default();
        self.window = None;
    }
}
