//! Draws a picture with no display, and writes it to a PNG file.
//!
//! ```sh
//! cargo run --example headless -- picture.png
//! ```

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;

use daybook::frame::{BackendKind, Camera};
use daybook::glam::{Mat4, vec2, vec3};
use daybook::mesh::{sphere, torus};
use daybook::paint::{Canvas, Gradient, Shape};
use daybook::{BackendOptions, Color, Journal, Lighting, Material, Msaa, Rect};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [path] = &arguments[..] else {
        eprintln!("Usage: headless FILE.png");
        return ExitCode::FAILURE;
    };
    if let Err(error) = draw_to(path.as_ref()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn draw_to(path: &Path) -> Result<(), Box<dyn Error>> {
    let mut options = BackendOptions::default();
    options.msaa = Msaa::X4;
    let mut backend = BackendKind::from_env()?.headless(options)?;
    let mut journal = Journal::new([800, 600]);

    // 2D is in pixels from the top left corner.
    let dusk = Gradient::new([(0.0, Color::hex(0x0f172a)), (1.0, Color::hex(0x5b2a86))]);
    let sky = dusk.linear(vec2(0.0, 0.0), vec2(0.0, 600.0));
    journal.draw_rect(Rect::new(0.0, 0.0, 800.0, 600.0), sky);
    for index in 0..48 {
        let along = index as f32 / 48.0;
        let height = 60.0 + 40.0 * (along * 11.0).sin();
        let bar = Rect::new(19.0 + along * 768.0, 580.0 - height, 10.0, height);
        journal.fill(Shape::rounded_rect(bar, 5.0), Color::hsv(0.5 + 0.5 * along, 0.6, 1.0));
    }

    // 3D goes into the same journal.
    let ring = torus(1.25, 0.08, 96, 16).color(Color::hex(0xfbbf24));
    let planet = sphere(64, 32).scale(vec3(0.8, 0.8, 0.8)).color(Color::hex(0x38bdf8)).join(ring);
    journal.set_projection(Camera::default().projection(journal.size()));
    journal.set_material(&Material::lit().with_lighting(Lighting::glossy(0.5, 40.0)));
    journal.transform(Mat4::from_translation(vec3(0.0, 0.3, 0.0)) * Mat4::from_rotation_z(0.35));
    journal.draw_mesh(&planet.bake()?, Color::WHITE);

    let stats = journal.flush(&mut *backend)?;
    backend.read_back(None)?.to_image().save_png(path)?;
    let (draws, calls, device) = (stats.entries, stats.draw_calls, backend.description());
    println!("Wrote {}: {draws} draws in {calls} draw calls on {device}", path.display());
    Ok(())
}
