//! A composed mesh or a model file in a ring of sprites, with the counts of the batches.

mod captions;
mod sculpture;
mod sprites;

use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use daybook::frame::{
    BackendKind, Camera, Env, FrameError, Headless, Key, Node, OrbitCamera, Window, group,
    inspector, on_key, switch,
};
use daybook::glam::vec3;
use daybook::mesh::Model;
use daybook::paint::Fonts;
use daybook::{BackendOptions, Msaa};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const USAGE: &str = "\
Usage: demo [MODEL] [--backend gl|wgpu] [--png FILE]

Shows MODEL (OBJ, STL, PLY, glTF or GLB), or a mesh of its own, in a window.
With --png, or with no display, it writes one frame to a file instead.";

#[derive(Default)]
struct Options {
    model: Option<PathBuf>,
    backend: Option<BackendKind>,
    png: Option<PathBuf>,
    help: bool,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = OsString>) -> Result<Self> {
        let mut options = Self::default();
        while let Some(argument) = arguments.next() {
            let text = argument.to_string_lossy();
            let (name, joined) = text.split_once('=').map_or((&*text, None), |(a, b)| (a, Some(b)));
            let mut value = || {
                let value = joined.map(OsString::from).or_else(|| arguments.next());
                value.ok_or_else(|| format!("{name} needs a value\n\n{USAGE}"))
            };
            match name {
                "--backend" => options.backend = Some(value()?.to_string_lossy().parse()?),
                "--png" => options.png = Some(value()?.into()),
                "--help" | "-h" => options.help = true,
                _ if name.starts_with('-') || options.model.is_some() => {
                    return Err(format!("unexpected argument {text:?}\n\n{USAGE}").into());
                }
                _ => options.model = Some(argument.into()),
            }
        }
        Ok(options)
    }
}

fn main() -> ExitCode {
    if let Err(error) = Options::parse(std::env::args_os().skip(1)).and_then(run) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn run(options: Options) -> Result {
    if options.help {
        println!("{USAGE}");
        return Ok(());
    }
    let backend = options.backend.map_or_else(BackendKind::from_env, Ok)?;
    let model = options.model.map(Model::load).transpose()?;
    for warning in model.iter().flat_map(Model::warnings) {
        eprintln!("warning: {warning}");
    }
    let root = || scene(model.as_ref());
    if let Some(path) = options.png {
        return save(root(), backend, &path);
    }
    match Window::new("Daybook").with_backend(backend).with_msaa(Msaa::X4).run(root()) {
        Err(error @ FrameError::NoDisplay(_)) => {
            eprintln!("Drawing to a file, since there is {error}");
            save(root(), backend, &std::env::current_exe()?.with_file_name("demo.png"))
        }
        result => Ok(result?),
    }
}

fn scene(model: Option<&Model>) -> Node {
    let fonts = Fonts::new();
    let sprites = sprites::Sprites::new();
    let centerpiece = model.map_or_else(sculpture::knot, sculpture::model);
    let camera = Camera::perspective(0.6).looking_at(vec3(0.0, 2.1, 7.8), vec3(0.0, -0.45, 0.0));
    let world =
        group([centerpiece, sprites.ring()]).camera(OrbitCamera::new(camera).with_spin(0.1));
    group([sprites.sky(), world]).overlay(group([
        captions::captions(&fonts),
        switch(Key::F3, [Node::empty(), inspector(&fonts)]),
        on_key(Key::Escape, Env::quit),
    ]))
}

fn save(root: Node, backend: BackendKind, path: &Path) -> Result {
    let mut options = BackendOptions::default();
    options.msaa = Msaa::X4;
    let mut app = Headless::new([1600, 900], root)
        .with_scale_factor(1.25)
        .with_backend(backend.headless(options)?);
    // Each frame shows the counts of the one before, which include those of its captions.
    app.advance(Duration::ZERO)?;
    app.advance(Duration::ZERO)?;
    let stats = app.advance(Duration::ZERO)?;
    app.read_back()?.to_image().save_png(path)?;
    let (draws, calls, device) = (stats.entries, stats.draw_calls, app.env().backend_description());
    println!("Wrote {}: {draws} draws in {calls} draw calls on {device}", path.display());
    Ok(())
}
