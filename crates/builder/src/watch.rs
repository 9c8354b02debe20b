//! Waits for files to change. It watches their folders, since an editor often saves by renaming a
//! new file over the old one, and since a file that is missing may yet appear.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// One save is several events. This much quiet ends it.
const SETTLE: Duration = Duration::from_millis(40);
/// A folder may never be quiet, if a log is written there.
const MAX_SETTLE: Duration = Duration::from_millis(400);

pub(crate) struct Watch {
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    rings: Receiver<()>,
}

/// Dropping this ends the [`Watch::wait`] of another thread.
pub(crate) struct KeepWatching {
    _bell: Arc<SyncSender<()>>,
}

impl Watch {
    pub(crate) fn new() -> notify::Result<(Self, KeepWatching)> {
        let (bell, rings) = sync_channel(1);
        let bell = Arc::new(bell);
        let weak: Weak<SyncSender<()>> = Arc::downgrade(&bell);
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Our own reading is an event too. An error may stand for events that were lost.
            let is_news = !event.is_ok_and(|event| event.kind.is_access());
            if let Some(bell) = weak.upgrade().filter(|_| is_news) {
                // If the channel is full, the bell is ringing already.
                bell.try_send(()).ok();
            }
        })?;
        Ok((Self { watcher, folders: BTreeSet::new(), rings }, KeepWatching { _bell: bell }))
    }

    /// Watches `files` and no others. It goes on after an error, and returns the first.
    pub(crate) fn follow<'a>(
        &mut self,
        files: impl Iterator<Item = &'a Path>,
    ) -> notify::Result<()> {
        // A link changes when it is pointed elsewhere, and when what it points to is saved.
        let real_and_given = |file: &Path| [fs::canonicalize(file), std::path::absolute(file)];
        let files = files.flat_map(real_and_given).flatten();
        let folders: BTreeSet<_> = files.filter_map(|file| nearest_folder(&file)).collect();
        for stale in self.folders.difference(&folders) {
            // This fails if the folder is gone, and then so is its watch.
            self.watcher.unwatch(stale).ok();
        }
        self.folders = folders;
        // Those that are watched already may have been deleted and made again.
        let watch = |folder: &PathBuf| self.watcher.watch(folder, RecursiveMode::NonRecursive);
        self.folders.iter().map(watch).reduce(Result::and).unwrap_or(Ok(()))
    }

    /// Waits until something has happened in a folder. False once nobody is interested.
    pub(crate) fn wait(&self) -> bool {
        if self.rings.recv().is_err() {
            return false;
        }
        let start = Instant::now();
        while start.elapsed() < MAX_SETTLE && self.rings.recv_timeout(SETTLE).is_ok() {}
        true
    }
}

fn nearest_folder(file: &Path) -> Option<PathBuf> {
    fs::canonicalize(file.ancestors().skip(1).find(|folder| folder.is_dir())?).ok()
}
