//! `daybook render`. Each frame takes its name as soon as it is complete.

use std::path::{Path, PathBuf};
use std::time::Duration;

use daybook::frame::{Headless, Node, draw, group};
use daybook::{Backend, BackendOptions, Batching};
use daybook_builder::Scene;

use crate::args::{Render, Shot};
use crate::interrupts::Interrupts;
use crate::{Result, load_and_bake, progress};

pub(crate) fn run(options: &Render) -> Result {
    if !options.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
        return Err(format!("{}: the name must end in .png", options.output.display()).into());
    }
    let mut loader = options.input.loader().with_view(options.shot.look.options());
    let scene = load_and_bake(&options.input.file, &mut loader)?;
    let path_of = |frame| frame_path(&options.output, frame, options.frames);
    scene.refuse_inputs((0..options.frames).map(path_of))?;
    let mut backend_options = BackendOptions::default();
    backend_options.msaa = scene.msaa();
    let backend = options.backend.kind()?.headless(backend_options)?;
    let in_scene =
        |error: &dyn std::error::Error| format!("{}: {error}", options.input.file.display());
    let mut app = start(&scene, &options.shot, backend).map_err(|error| in_scene(&*error))?;

    let (bar, interrupts) = (progress::counter("Rendering", options.frames), Interrupts::new()?);
    for frame in 0..options.frames {
        // From the start, so that rounding does not add up.
        let time =
            options.shot.time.saturating_add(Duration::from_secs(frame.into()) / options.fps);
        app.advance(time - app.env().time()).map_err(|error| in_scene(&error))?;
        let image = app.read_back()?.to_image();
        interrupts.after(|| image.save_png(path_of(frame)))?;
        bar.inc(1);
    }
    Ok(())
}

/// A runner that is ready to advance to the time of `shot`.
pub(crate) fn start(scene: &Scene, shot: &Shot, backend: Box<dyn Backend>) -> Result<Headless> {
    let root = batched(scene.view()?, shot.batching.batching);
    let app = Headless::new(shot.size.unwrap_or(scene.size()), root);
    let mut app = app.with_background(scene.background()).with_backend(backend);
    // A camera that spins counts the time since its first frame.
    if !shot.time.is_zero() {
        app.advance(Duration::ZERO)?;
    }
    Ok(app)
}

pub(crate) fn batched(root: Node, batching: Batching) -> Node {
    let choose = draw(move |_, journal| {
        let mut options = journal.options();
        options.batching = batching;
        journal.set_options(options);
    });
    group([choose, root])
}

fn frame_path(output: &Path, frame: u32, frames: u32) -> PathBuf {
    if frames == 1 {
        return output.to_owned();
    }
    let digits = (frames - 1).to_string().len().max(4);
    let mut name = output.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{frame:0digits$}."));
    name.push(output.extension().unwrap_or_default());
    output.with_file_name(name)
}
