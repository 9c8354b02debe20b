//! `daybook render`. Every frame is complete under a temporary name before any takes its own, so a
//! failure leaves what was there before.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use daybook::frame::{Headless, Node, draw, group};
use daybook::{Backend, BackendOptions, Batching};
use daybook_builder::{Loader, Scene};
use tempfile::TempPath;

use crate::args::{Render, Shot};
use crate::{Result, load_and_bake, progress, refuse_input};

pub(crate) fn run(options: &Render) -> Result {
    if !options.output.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png")) {
        return Err(format!("{}: the name must end in .png", options.output.display()).into());
    }
    let scene = load_and_bake(&options.input.file, &mut Loader::default())?;
    let mut backend_options = BackendOptions::default();
    backend_options.msaa = scene.msaa();
    let backend = options.backend.kind()?.headless(backend_options)?;
    let in_scene =
        |error: &dyn std::error::Error| format!("{}: {error}", options.input.file.display());
    let mut app = start(&scene, &options.shot, backend).map_err(|error| in_scene(&*error))?;

    let (bar, mut drafts) = (progress::counter("Rendering", options.frames), Vec::new());
    for frame in 0..options.frames {
        let path = frame_path(&options.output, frame, options.frames);
        refuse_input(&scene, &path)?;
        // From the start, so that rounding does not add up.
        let time =
            options.shot.time.saturating_add(Duration::from_secs(frame.into()) / options.fps);
        app.advance(time - app.env().time()).map_err(|error| in_scene(&error))?;
        let png = app.read_back()?.to_image().encode_png()?;
        drafts.push(Draft::write(&path, &png).map_err(|error| in_file(&path, &error))?);
        bar.inc(1);
    }
    drafts.into_iter().try_for_each(Draft::replace_target)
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

fn in_file(path: &Path, error: &io::Error) -> String {
    format!("{}: {error}", path.display())
}

/// A complete file beside its target. Dropping it deletes it.
struct Draft(TempPath, PathBuf);

impl Draft {
    fn write(path: &Path, bytes: &[u8]) -> io::Result<Self> {
        // A link stays, and what it points to is replaced.
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(&target);
        // Made this way it has the usual permissions, and not those of a secret.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        match fs::metadata(&target) {
            Ok(old) if !old.is_file() => return Err(io::Error::other("not a regular file")),
            Ok(old) if old.permissions().readonly() => return Err(io::Error::other("read-only")),
            Ok(old) => file.as_file().set_permissions(old.permissions())?,
            Err(_) => {}
        }
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(Self(file.into_temp_path(), target))
    }

    fn replace_target(self) -> Result {
        Ok(self.0.persist(&self.1).map_err(|failure| in_file(&self.1, &failure.error))?)
    }
}
