//! Unsaved work is kept in a folder of the user's, to be offered again after a crash.
//!
//! Each editor has a `.toml` file there for its work, and holds a lock on a `.lock` file beside it.
//! The system frees that when the process ends, so work whose lock can be taken is nobody's.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use daybook_base::Draft;

use super::SceneFile;
use crate::editor::text::{Data, string};

/// The least time between two writes, so that a drag does not wear the disk.
const PAUSE: Duration = Duration::from_millis(200);

type Work = Option<(SceneFile, Arc<str>)>;

pub(crate) struct Recovery {
    folder: PathBuf,
    kept: Option<Arc<str>>,
    works: Option<Sender<Work>>,
    failures: Receiver<io::Error>,
    writer: Option<JoinHandle<()>>,
}

impl Recovery {
    pub(crate) fn new(folder: PathBuf) -> Self {
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Self::start(folder.join(format!("{}-{}.toml", now.as_nanos(), std::process::id())), None)
    }

    /// Goes on with the file of work that was left behind, so that there is no moment without one.
    pub(crate) fn adopting(work: Unsaved) -> Self {
        let mut recovery = Self::start(work.path, Some(work.lock));
        recovery.kept = Some(work.text.into());
        recovery
    }

    fn start(path: PathBuf, mut lock: Option<File>) -> Self {
        let ((works, queue), (report, failures)) = (channel::<Work>(), channel());
        let folder = path.with_file_name("");
        let writer = std::thread::spawn(move || {
            while let Ok(first) = queue.recv() {
                let work = queue.try_iter().last().unwrap_or(first);
                store(&path, &work, &mut lock).map_err(|error| report.send(error)).ok();
                std::thread::sleep(if work.is_some() { PAUSE } else { Duration::ZERO });
            }
        });
        Self { folder, kept: None, works: Some(works), failures, writer: Some(writer) }
    }

    /// Has `text` kept, or with `None` forgets what was. The error is that of an earlier call.
    pub(crate) fn keep(&mut self, file: &SceneFile, text: Option<&Arc<str>>) -> io::Result<()> {
        if self.kept.as_ref() != text {
            self.kept = text.cloned();
            self.works
                .as_ref()
                .map(|works| works.send(text.map(|text| (file.clone(), Arc::clone(text)))));
        }
        self.failures.try_recv().map_or(Ok(()), Err)
    }

    /// The newest work that an editor left behind and that `is_wanted`.
    pub(crate) fn find(&self, is_wanted: impl Fn(&Unsaved) -> bool) -> Option<Unsaved> {
        let mut paths =
            Vec::from_iter(fs::read_dir(&self.folder).ok()?.flatten().map(|entry| entry.path()));
        paths.sort();
        paths
            .into_iter()
            .rev()
            .filter(|path| path.extension().is_some_and(|it| it == "toml"))
            .filter_map(Unsaved::claim)
            .find(is_wanted)
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.works = None;
        self.writer.take().map(JoinHandle::join);
    }
}

fn lock(path: &Path) -> io::Result<File> {
    let file = File::create(path.with_extension("lock"))?;
    file.try_lock()?;
    Ok(file)
}

fn store(path: &Path, work: &Work, held: &mut Option<File>) -> io::Result<()> {
    let Some((file, text)) = work else {
        return held.take().map_or(Ok(()), |lock| remove(path, lock));
    };
    if held.is_none() {
        let mut folder = fs::DirBuilder::new();
        // A scene may come from a folder that others cannot read.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(path.parent().unwrap_or(path))?;
        *held = Some(lock(path)?);
    }
    let [scene, saved, text] = [&*file.path.to_string_lossy(), &file.saved, text].map(string);
    let contents =
        format!("path = {scene}\nnamed = {}\nsaved = {saved}\ntext = {text}\n", file.is_named);
    Draft::write(path, |file| file.write_all(contents.as_bytes()))?.commit()
}

fn remove(path: &Path, lock: File) -> io::Result<()> {
    fs::remove_file(path)?;
    drop(lock);
    fs::remove_file(path.with_extension("lock"))
}

/// Work that was left behind. No other editor offers it while this exists.
pub(crate) struct Unsaved {
    /// The scene's file as that editor last saw it.
    pub(crate) file: SceneFile,
    pub(crate) text: String,
    path: PathBuf,
    lock: File,
}

impl Unsaved {
    fn claim(path: PathBuf) -> Option<Self> {
        let (lock, data) = (lock(&path).ok()?, Data::parse(&fs::read_to_string(&path).ok()?).ok()?);
        let text = |key| data.get(key)?.as_text();
        let mut file = SceneFile::untitled(Path::new(""), text("saved")?);
        (file.path, file.is_named) =
            (text("path")?.into(), data.get("named") == Some(&Data::Bool(true)));
        Some(Self { file, text: text("text")?.to_owned(), path, lock })
    }

    pub(crate) fn discard(self) -> io::Result<()> {
        remove(&self.path, self.lock)
    }
}
