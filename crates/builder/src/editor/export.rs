//! Writes the node that is shown as a picture or a model, on a thread of its own.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::task::Waker;
use std::thread::JoinHandle;
use std::time::Duration;

use daybook::BackendOptions;
use daybook::frame::{BackendKind, Headless};

use super::build::{Builds, Order};
use super::files::has_ending;
use super::panels::Preview;
use crate::cameras::{Cameras, Poses};
use crate::{BuildError, Scene};

/// What to tell the user, either way.
type Outcome = Result<String, String>;

#[derive(Default)]
pub(crate) struct Exports {
    pub(crate) backend: Option<BackendKind>,
    /// Files to write, each once the one before is done and the node is built.
    pub(crate) waiting: Vec<PathBuf>,
    running: Option<(JoinHandle<()>, Receiver<Outcome>)>,
}

impl Exports {
    /// Starts an export that can start, and returns the news of one that has ended.
    pub(crate) fn update(
        &mut self,
        builds: &Builds,
        order: &Order,
        preview: &Preview,
        waker: Waker,
    ) -> Option<Outcome> {
        if let Some((_, news)) = &self.running {
            let news = news.try_recv().ok()?;
            self.running = None;
            return Some(news);
        }
        let picture = builds.picture.as_ref().filter(|picture| picture.order == *order);
        if self.waiting.is_empty() || (picture.is_none() && builds.busy_for().is_some()) {
            return None;
        }
        let path = self.waiting.remove(0);
        let Some(scene) = picture.map(|picture| picture.scene.clone()) else {
            return Some(Err(format!(
                "{} was not written, since the node or one of its inputs has a mistake.",
                path.display()
            )));
        };
        let ((sender, news), (backend, poses, time)) =
            (channel(), (self.backend, preview.poses(), preview.time()));
        let thread = std::thread::spawn(move || {
            let written = if has_ending(&path, "png") {
                picture_file(&scene, &path, backend, poses, time)
            } else {
                model_file(&scene, &path)
            };
            sender
                .send(
                    written
                        .map(|warnings| format!("Wrote {}{warnings}", path.display()))
                        .map_err(|error| error.to_string()),
                )
                .ok();
            waker.wake();
        });
        self.running = Some((thread, news));
        None
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.running.is_some() || !self.waiting.is_empty()
    }
}

/// A file that is being written is finished, even if the window closes.
impl Drop for Exports {
    fn drop(&mut self) {
        self.running.take().map(|(thread, _)| thread.join());
    }
}

fn picture_file(
    scene: &Scene,
    path: &Path,
    backend: Option<BackendKind>,
    poses: Poses,
    time: Duration,
) -> Result<String, BuildError> {
    scene.refuse_inputs([path])?;
    let mut options = BackendOptions::default();
    options.msaa = scene.msaa();
    let backend = backend
        .map_or_else(BackendKind::from_env, Ok)
        .map_err(|error| error.to_string())?
        .headless(options)?;
    let root = scene.view_with(&mut Cameras::keeping(poses, false))?;
    let mut app =
        Headless::new(scene.size(), root).with_background(scene.background()).with_backend(backend);
    app.advance(time).map_err(|error| error.to_string())?;
    app.read_back()?.to_image().save_png(path)?;
    Ok(String::new())
}

fn model_file(scene: &Scene, path: &Path) -> Result<String, BuildError> {
    let export = scene.export(path, None)?;
    export.files.write()?;
    Ok(export.warnings.iter().map(|warning| format!("; {warning}")).collect())
}
