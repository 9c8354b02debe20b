//! A first program: a lit mesh that the pointer can turn, under a flat rectangle.

use daybook::frame::{FrameError, OrbitCamera, Window, draw, render};
use daybook::mesh::{cube, torus};
use daybook::{Color, Rect};

fn main() -> Result<(), FrameError> {
    let ring = torus(1.1, 0.2, 64, 24).color(Color::hex(0xf59e0b));
    let mesh = cube().color(Color::hex(0x38bdf8)).join(ring);
    let scene = render(mesh).camera(OrbitCamera::default().with_spin(0.5));
    let bar = draw(|env, journal| {
        let width = 200.0 + 100.0 * env.time().as_secs_f32().sin();
        journal.draw_rect(Rect::new(20.0, 20.0, width, 12.0), Color::WHITE);
    });
    Window::new("Daybook").run(scene.overlay(bar))
}
