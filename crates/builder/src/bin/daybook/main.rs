//! The `daybook` command. Results go to stdout and messages to stderr.

#![forbid(unsafe_code)]

mod args;
mod batches;
mod info;
mod progress;
mod render;
mod view;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use daybook::mesh::ModelFormat;
use daybook_builder::{Loader, Registry, Scene};

use self::args::{Cli, Command};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(format_args!("error: {error}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result {
    match command {
        Command::View { input, size, backend, batching } => {
            view::run(&input.file, size, backend.kind()?, batching.batching)
        }
        Command::Render(options) => render::run(&options),
        Command::Export { input, output } => export(&input.file, &output),
        Command::Info { input, json } => info::run(&input.file, json),
        Command::Batches { input, shot } => batches::run(&input.file, &shot),
        Command::Check { input } => check(&input.file),
        Command::Nodes { kind: Some(kind), .. } => print(Registry::new().kind(&kind)?),
        Command::Nodes { markdown: true, .. } => print(Registry::new().reference()),
        Command::Nodes { .. } => print(Registry::new()),
    }
}

fn export(file: &Path, output: &Path) -> Result {
    if matches!(ModelFormat::from_path(output), None | Some(ModelFormat::Gltf)) {
        let endings = ".glb, .obj, .stl or .ply";
        return Err(format!("{}: the name must end in {endings}", output.display()).into());
    }
    let scene = load(file, &mut Loader::default())?;
    refuse_input(&scene, output)?;
    let _spinner = progress::spinner(format!("Writing {}", output.display()));
    Ok(scene.mesh().save(output)?)
}

fn check(file: &Path) -> Result {
    let scene = load_and_bake(file, &mut Loader::default())?;
    scene.check()?;
    print(format_args!("{}: ok\n", file.display()))
}

fn load_quietly(file: &Path, loader: &mut Loader) -> Result<Scene> {
    let _spinner = progress::spinner(format!("Loading {}", file.display()));
    Ok(loader.load(file)?)
}

fn load(file: &Path, loader: &mut Loader) -> Result<Scene> {
    load_quietly(file, loader).inspect(tell_warnings)
}

fn load_and_bake(file: &Path, loader: &mut Loader) -> Result<Scene> {
    let scene = load(file, loader)?;
    let bar = progress::Share::new("Baking");
    scene.bake(|share| bar.set(share))?;
    Ok(scene)
}

/// A slip of the hand must not replace a model or a texture with what was made from it.
fn refuse_input(scene: &Scene, output: &Path) -> Result {
    let Ok(real) = output.canonicalize() else { return Ok(()) };
    if scene.files().iter().any(|file| file.canonicalize().is_ok_and(|file| file == real)) {
        return Err(format!("{}: this is an input; choose another name", output.display()).into());
    }
    Ok(())
}

fn tell_warnings(scene: &Scene) {
    scene.warnings().iter().for_each(|warning| tell(format_args!("warning: {warning}")));
}

/// Unlike `eprintln!`, this does not panic when nobody listens.
fn tell(message: impl Display) {
    writeln!(io::stderr(), "{message}").ok();
}

fn print(result: impl Display) -> Result {
    match io::stdout().write_all(result.to_string().as_bytes()) {
        // The reader has seen enough, as `head` has.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
