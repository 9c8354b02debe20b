//! Daybook inside a program that owns its window and its OpenGL context.
//!
//! The host draws a backdrop, Daybook draws a panel that shows one of the host's textures, and the
//! host draws a band over both, with state that it set before Daybook ran.
//!
//! `cargo run --example embed_gl --features glow-0-18`

#![expect(unsafe_code, reason = "the host calls OpenGL itself")]

mod host;

use std::error::Error;
use std::time::Instant;

use daybook::glam::{UVec2, Vec2};
use daybook::glow_0_18::HostedGlBackend;
use daybook::{BackendOptions, Color, Journal, Rect, Sdf, Texture};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

use self::host::Host;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let mut app = App { scene: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

struct Scene {
    // Fields are dropped in order, and the backend must go before the context.
    backend: HostedGlBackend,
    host: Host,
    journal: Journal,
    checkers: Texture,
    start: Instant,
}

impl Scene {
    fn new(event_loop: &ActiveEventLoop) -> Result<Self> {
        let host = Host::new(event_loop)?;
        // SAFETY: the host's context is the only one, and stays current until the host is dropped.
        let mut backend =
            unsafe { HostedGlBackend::new(host.gl.clone(), None, BackendOptions::default()) }?;
        let checkers = Texture::hosted(Host::TEXTURE_SIZE_PX)?;
        backend.import_texture(&checkers, host.texture)?;
        Ok(Self { backend, host, journal: Journal::new([1, 1]), checkers, start: Instant::now() })
    }

    fn draw(&mut self) -> Result {
        let size_px = UVec2::from(<[u32; 2]>::from(self.host.window.inner_size()));
        if size_px.min_element() == 0 {
            return Ok(());
        }
        let seconds = self.start.elapsed().as_secs_f32();
        self.host.draw_backdrop(size_px, seconds);

        self.journal.resize(size_px, self.host.window.scale_factor() as f32);
        draw_panel(&mut self.journal, &self.checkers, seconds);
        self.journal.flush(&mut self.backend)?;

        self.host.draw_band();
        self.host.present()
    }
}

fn draw_panel(journal: &mut Journal, checkers: &Texture, seconds: f32) {
    let panel = Rect::new(40.0, 40.0, 400.0, 200.0);
    journal.draw_sdf(Sdf::rounded_rect(panel, 16.0), Color::rgba(16, 20, 32, 200));
    for bar in 0..12 {
        let height = 80.0 + 60.0 * (seconds * 2.0 + bar as f32 * 0.6).sin();
        let place = Rect::new(220.0 + bar as f32 * 17.0, 220.0 - height, 12.0, height);
        journal.draw_sdf(Sdf::rounded_rect(place, 4.0), Color::hsv(bar as f32 / 30.0, 0.7, 1.0));
    }
    journal.push_matrix();
    journal.translate(Vec2::new(130.0, 140.0));
    journal.rotate(seconds * 0.5);
    journal.draw_rect(Rect::new(-50.0, -50.0, 100.0, 100.0), checkers);
    journal.pop_matrix();
}

struct App {
    scene: Option<Scene>,
    outcome: Result,
}

impl App {
    fn stop(&mut self, event_loop: &ActiveEventLoop, outcome: Result) {
        self.outcome = outcome;
        event_loop.exit();
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.scene.is_none() {
            match Scene::new(event_loop) {
                Ok(scene) => self.scene = Some(scene),
                Err(error) => self.stop(event_loop, Err(error)),
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(scene) = &mut self.scene else { return };
        match event {
            WindowEvent::CloseRequested => self.stop(event_loop, Ok(())),
            WindowEvent::Resized(_) => scene.host.fit_window(),
            WindowEvent::RedrawRequested => match scene.draw() {
                Ok(()) => scene.host.window.request_redraw(),
                error => self.stop(event_loop, error),
            },
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The context must not outlive the connection to the display.
        self.scene = None;
    }
}
