//! Notices when the scene's file, or one that it uses, changes on the disk.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Waker;
use std::time::SystemTime;

use super::document::SceneFile;
use crate::stamps::Stamps;
use crate::watch::{KeepWatching, Wake, Watch};

#[derive(Default)]
pub(crate) struct Watcher {
    /// How many changes have been taken.
    pub(crate) revision: u64,
    has_change: Arc<AtomicBool>,
    /// The scene's file, as it was before it was last looked at.
    own: Option<(PathBuf, Stamps)>,
    /// What a thread is watching. It ends at the first change.
    watched: Option<(Stamps, KeepWatching)>,
}

impl Watcher {
    /// Watches the scene's file and its `inputs`.
    pub(crate) fn watch(&mut self, file: &SceneFile, inputs: &Stamps, waker: Waker) {
        if self.own.as_ref().is_none_or(|own| own.0 != file.path) {
            // It may have changed since it was read.
            self.own = Some((file.path.clone(), Stamps::default()));
            self.look_again();
            return waker.wake();
        }
        let mut stamps = inputs.clone();
        self.own.iter().for_each(|own| stamps.include(&own.1));
        if self.watched.as_ref().is_some_and(|watched| watched.0 == stamps) {
            return;
        }
        let ((mut watch, keep), has_change) = (Watch::new(), Arc::clone(&self.has_change));
        self.watched = Some((stamps.clone(), keep));
        std::thread::spawn(move || {
            loop {
                watch.follow(stamps.paths());
                if !stamps.are_current() {
                    has_change.store(true, Ordering::Release);
                    return waker.wake();
                }
                if watch.wait() == Wake::End {
                    return;
                }
            }
        });
    }

    pub(crate) fn look_again(&self) {
        self.has_change.store(true, Ordering::Release);
    }

    /// Whether something has changed. If so, the caller is to look at the scene's file now.
    pub(crate) fn take_change(&mut self) -> bool {
        let Some((path, stamps)) =
            self.own.as_mut().filter(|_| self.has_change.swap(false, Ordering::AcqRel))
        else {
            return false;
        };
        *stamps = Stamps::default();
        stamps.note(path, SystemTime::now());
        self.revision += 1;
        true
    }
}
