//! Daybook inside a program that owns its window, its wgpu device and its render pass.
//!
//! ```sh
//! cargo run --example embed_wgpu --features wgpu,wgpu-31
//! ```
//!
//! A real host needs only `wgpu-31`, and chooses graphics APIs in its own dependency on wgpu.

mod host;

use std::error::Error;
use std::sync::Arc;
use std::time::Instant;

use daybook::frame::Camera;
use daybook::glam::{EulerRot, Mat4, vec2};
use daybook::paint::{Canvas, Shape};
use daybook::wgpu_31::{HostedWgpuBackend, PassFormat};
use daybook::{Color, Journal, Material, Rect, VertexArray, mesh};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use self::host::{DEPTH_FORMAT, Host};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result {
    let ring = mesh::torus(0.8, 0.3, 64, 32).bake()?;
    let scene = Scene { ring, material: Material::lit(), start: Instant::now() };
    let mut app = App { scene, journal: Journal::new([0, 0]), output: None, outcome: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.outcome
}

/// Handles belong to no device, so they outlast a suspension.
struct Scene {
    ring: VertexArray,
    material: Material,
    start: Instant,
}

impl Scene {
    fn draw(&self, journal: &mut Journal) {
        let (time, size) = (self.start.elapsed().as_secs_f32(), journal.size());
        journal.set_projection(Camera::default().projection(size));
        journal.set_material(&self.material);
        journal.set_matrix(Mat4::from_euler(EulerRot::YXZ, time * 0.7, 0.6 + time * 0.4, 0.0));
        journal.draw_mesh(&self.ring, Color::hex(0xfbbf24));
        journal.reset();

        let panel = Rect::new(size.x / 2.0 - 200.0, size.y - 110.0, 400.0, 80.0);
        journal.fill(Shape::rounded_rect(panel, 16.0), Color::BLACK.with_alpha(0.5));
        for along in (0..24).map(|index| index as f32 / 23.0) {
            let center = vec2(panel.min.x + 27.0 + along * 346.0, panel.center().y);
            let height = 34.0 + 22.0 * (time * 3.0 + along * 9.0).sin();
            let bar = Rect::from_center_size(center, vec2(8.0, height));
            journal.fill(Shape::rounded_rect(bar, 4.0), Color::hsv(along, 0.5, 1.0));
        }
    }
}

struct App {
    scene: Scene,
    journal: Journal,
    output: Option<(Host, HostedWgpuBackend)>,
    outcome: Result,
}

impl App {
    fn open(&mut self, events: &ActiveEventLoop) -> Result {
        let attributes = Window::default_attributes().with_title("Daybook in a wgpu host");
        let host = Host::new(Arc::new(events.create_window(attributes)?))?;
        let format = PassFormat::new(host.config.format).with_depth_stencil(DEPTH_FORMAT);
        let backend = HostedWgpuBackend::new(&host.device, &host.queue, format)?;
        self.output = Some((host, backend));
        Ok(())
    }

    fn redraw(&mut self) -> Result {
        let Some((host, backend)) = &mut self.output else { return Ok(()) };
        host.window.request_redraw();
        let Some(frame) = host.next_frame()? else { return Ok(()) };
        let size_px = [host.config.width, host.config.height];
        self.journal.resize(size_px, host.window.scale_factor() as f32);
        self.scene.draw(&mut self.journal);

        // Before the pass: Daybook's uploads and offscreen passes go into the host's encoder.
        let mut encoder = host.device.create_command_encoder(&Default::default());
        let prepared = backend.prepare(&mut self.journal, &mut encoder)?;
        if let Some(mistake) = prepared.error() {
            eprintln!("warning: {mistake}");
        }

        // In the pass: the host, Daybook, and the host again.
        let mut pass = frame.begin_pass(&mut encoder);
        pass.set_pipeline(&host.backdrop);
        pass.draw(0..3, 0..1);
        prepared.render(&mut pass);
        pass.set_pipeline(&host.vignette);
        pass.draw(0..3, 0..1);
        drop(pass);

        host.queue.submit([encoder.finish()]);
        host.window.pre_present_notify();
        host.queue.present(frame.texture);
        Ok(())
    }

    fn exit_on_error(&mut self, events: &ActiveEventLoop, outcome: Result) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.output.is_none() {
            let outcome = self.open(events);
            self.exit_on_error(events, outcome);
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.output = None;
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.output = None;
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::RedrawRequested => {
                let outcome = self.redraw();
                self.exit_on_error(events, outcome);
            }
            _ => {}
        }
    }
}
