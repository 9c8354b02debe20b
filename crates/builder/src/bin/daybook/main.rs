//! The `daybook` command. Results go to stdout and messages to stderr.

#![forbid(unsafe_code)]

mod args;
mod batches;
mod export;
mod info;
mod interrupts;
mod progress;
mod render;
mod view;

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use daybook::frame::{BackendKind, Redraw, Window};
use daybook::glam::UVec2;
use daybook_builder::{Editor, Loader, Registry, Scene};

use self::args::{Cli, Command, Input};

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
        Command::View { input, size, look, time, backend, batching } => {
            view::run(&input, size, &look, time, backend.kind()?, batching.batching)
        }
        Command::Edit { file, root, size, backend } => {
            edit(file.as_deref(), root, size, backend.kind()?)
        }
        Command::Render(options) => render::run(&options),
        Command::Export { input, output, unit } => export::run(&input, &output, unit),
        Command::Info { input, json } => info::run(&input, json),
        Command::Batches { input, shot } => batches::run(&input, &shot),
        Command::Check { input } => check(&input),
        Command::Nodes { kind: Some(kind), .. } => print(Registry::new().kind(&kind)?),
        Command::Nodes { markdown: true, .. } => print(Registry::new().reference()),
        Command::Nodes { .. } => print(Registry::new()),
    }
}

fn edit(file: Option<&Path>, root: Option<PathBuf>, size: UVec2, backend: BackendKind) -> Result {
    let loader = root.into_iter().fold(Loader::default(), Loader::with_model_root);
    let editor = match file {
        Some(file) => Editor::open(file, loader)?,
        None => Editor::new(loader),
    };
    let window =
        Window::new("Daybook").with_size(size).with_redraw(Redraw::OnDemand).with_backend(backend);
    Ok(window.run(editor.with_backend(backend))?)
}

fn check(input: &Input) -> Result {
    let scene = load_and_bake(&input.file, &mut input.loader())?;
    scene.check()?;
    print(format_args!("{}: ok\n", input.file.display()))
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
