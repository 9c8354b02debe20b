//! Waits for files to change. It watches their folders, since an editor often saves by renaming a
//! new file over the old one, and since a file that is missing may yet appear. Where the system
//! cannot watch, the caller is woken now and then to look for itself.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

/// One save is several events. This much quiet ends it.
const SETTLE: Duration = Duration::from_millis(40);
/// A folder may never be quiet, if a log is written there.
const MAX_SETTLE: Duration = Duration::from_millis(400);
/// How often to look at files that are not watched.
const POLL: Duration = Duration::from_millis(250);
/// The longest chain of symbolic links that is followed, as on Linux.
const MAX_LINKS: usize = 40;

pub(crate) struct Watch {
    watcher: Option<RecommendedWatcher>,
    /// The folders that are watched, each with the time at which it was made.
    watched: BTreeMap<PathBuf, Option<SystemTime>>,
    /// What events said was deleted or renamed. A watch on such a folder has ended.
    gone: Arc<Mutex<BTreeSet<PathBuf>>>,
    misses_a_folder: bool,
    rings: Receiver<()>,
}

/// Dropping this ends the [`Watch::wait`] of another thread.
pub(crate) struct KeepWatching {
    _bell: Arc<SyncSender<()>>,
}

/// Why [`Watch::wait`] returned.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Wake {
    /// Something happened in a folder.
    Event,
    /// It is time to look at the files that are not watched.
    Poll,
    /// Nobody is interested any more.
    End,
}

impl Watch {
    pub(crate) fn new() -> (Self, KeepWatching) {
        let (bell, rings) = sync_channel(1);
        let (bell, gone) = (Arc::new(bell), Arc::<Mutex<BTreeSet<_>>>::default());
        let (weak_bell, noted_gone) = (Arc::downgrade(&bell), Arc::clone(&gone));
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            match event {
                // Our own reading is an event too.
                Ok(event) if event.kind.is_access() => return,
                Ok(event) if ends_watch(event.kind) => {
                    noted_gone.lock().unwrap_or_else(PoisonError::into_inner).extend(event.paths);
                }
                // An error may stand for events that were lost.
                _ => {}
            }
            // If the channel is full, the bell is ringing already.
            weak_bell.upgrade().map(|bell| bell.try_send(()));
        });
        let watch = Self {
            watcher: watcher.ok(),
            watched: BTreeMap::new(),
            gone,
            misses_a_folder: true,
            rings,
        };
        (watch, KeepWatching { _bell: bell })
    }

    /// Watches `files` and no others, and returns how many folders that added.
    pub(crate) fn follow<'a>(&mut self, files: impl Iterator<Item = &'a Path>) -> usize {
        let gone = std::mem::take(&mut *self.gone.lock().unwrap_or_else(PoisonError::into_inner));
        let Some(watcher) = &mut self.watcher else { return 0 };
        let wanted: BTreeSet<PathBuf> = files.flat_map(folders_of).collect();
        self.watched.retain(|folder, made| {
            let stays = wanted.contains(folder) && !gone.contains(folder) && *made == birth(folder);
            if !stays {
                // This fails if the folder is gone, and then so is its watch.
                watcher.unwatch(folder).ok();
            }
            stays
        });
        let kept = self.watched.len();
        for folder in &wanted {
            if !self.watched.contains_key(folder)
                && watcher.watch(folder, RecursiveMode::NonRecursive).is_ok()
            {
                self.watched.insert(folder.clone(), birth(folder));
            }
        }
        self.misses_a_folder = self.watched.len() < wanted.len();
        self.watched.len() - kept
    }

    /// Waits until the files may have changed.
    pub(crate) fn wait(&self) -> Wake {
        let patience = if self.misses_a_folder { POLL } else { Duration::MAX };
        match self.rings.recv_timeout(patience) {
            Ok(()) => {}
            Err(RecvTimeoutError::Timeout) => return Wake::Poll,
            Err(RecvTimeoutError::Disconnected) => return Wake::End,
        }
        let start = Instant::now();
        while start.elapsed() < MAX_SETTLE && self.rings.recv_timeout(SETTLE).is_ok() {}
        Wake::Event
    }
}

fn ends_watch(kind: notify::EventKind) -> bool {
    kind.is_remove()
        || matches!(kind, notify::EventKind::Modify(notify::event::ModifyKind::Name(_)))
}

/// This tells a folder from one that has taken its place.
fn birth(folder: &Path) -> Option<SystemTime> {
    fs::metadata(folder).and_then(|folder| folder.created()).ok()
}

/// The folder of `file`, and of each link on the way to it, since any of those may be repointed.
fn folders_of(file: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let mut pending = Vec::from_iter(std::path::absolute(file));
    for _ in 0..MAX_LINKS {
        let Some(path) = pending.pop() else { break };
        folders.extend(nearest_folder(&path));
        for step in path.ancestors() {
            if let (Ok(destination), Some(folder)) = (fs::read_link(step), step.parent()) {
                folders.extend(nearest_folder(step));
                pending.push(folder.join(destination));
            }
        }
    }
    folders
}

fn nearest_folder(file: &Path) -> Option<PathBuf> {
    fs::canonicalize(file.ancestors().skip(1).find(|folder| folder.is_dir())?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_watched_once_and_again_only_when_it_is_made_anew() {
        let root = tempfile::tempdir().unwrap();
        let (folder, (mut watch, _keep)) = (root.path().join("parts"), Watch::new());
        let file = folder.join("a.toml");
        fs::create_dir(&folder).unwrap();
        assert_eq!(watch.follow([&*file].into_iter()), 1);
        fs::write(&file, "").unwrap();
        assert_eq!(watch.wait(), Wake::Event);
        assert_eq!(watch.follow([&*file].into_iter()), 0);

        fs::remove_dir_all(&folder).unwrap();
        fs::create_dir(&folder).unwrap();
        assert_eq!(watch.wait(), Wake::Event);
        assert_eq!(watch.follow([&*file].into_iter()), 1);
    }

    #[test]
    fn without_a_watcher_the_files_are_polled() {
        let (watch, keep) = Watch::new();
        let mut watch = Watch { watcher: None, ..watch };
        watch.follow([Path::new("a.toml")].into_iter());
        assert_eq!(watch.wait(), Wake::Poll);
        drop(keep);
        assert_eq!(watch.wait(), Wake::End);
    }

    #[test]
    #[cfg(unix)]
    fn repointing_a_link_to_a_folder_is_an_event() {
        let root = tempfile::tempdir().unwrap();
        let link = root.path().join("current");
        fs::create_dir(root.path().join("v1")).unwrap();
        std::os::unix::fs::symlink("v1", &link).unwrap();
        let (mut watch, _keep) = Watch::new();
        assert_eq!(watch.follow([&*link.join("a.toml")].into_iter()), 2);
        fs::remove_file(&link).unwrap();
        assert_eq!(watch.wait(), Wake::Event);
    }
}
