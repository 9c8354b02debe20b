//! A file has changed when its stamp has. The file system's events only say when to look.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub(crate) use daybook_base::files::file_size;

/// Files, as they were when they were read. Those that were missing count too.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stamps(BTreeMap<PathBuf, Stamp>);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stamp {
    Missing,
    Present {
        modified: Option<SystemTime>,
        bytes: u64,
        identity: [i64; 3],
    },
    /// It changed while it was being read, so it equals no later stamp.
    Unsure,
}

impl Stamp {
    fn of(path: &Path) -> Self {
        let Ok(file) = fs::metadata(path) else { return Self::Missing };
        // This tells apart copies that keep the size and the time, as `cp -p` and `rsync` do.
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            [file.ino().cast_signed(), file.ctime(), file.ctime_nsec()]
        };
        #[cfg(not(unix))]
        let identity = [0; 3];
        Self::Present { modified: file.modified().ok(), bytes: file.len(), identity }
    }
}

impl Stamps {
    /// Notes a file that has been, or is about to be, read by work that began at `start`.
    pub(crate) fn note(&mut self, path: &Path, start: SystemTime) {
        self.0.entry(path.to_owned()).or_insert_with(|| match Stamp::of(path) {
            Stamp::Present { modified: Some(time), .. } if (start..now()).contains(&time) => {
                Stamp::Unsure
            }
            stamp => stamp,
        });
    }

    pub(crate) fn include(&mut self, other: &Self) {
        for (path, stamp) in &other.0 {
            self.0.entry(path.clone()).or_insert(*stamp);
        }
    }

    pub(crate) fn are_current(&self) -> bool {
        self.0.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }
}

/// A browser's files never change, and it has no such clock.
pub(crate) fn now() -> SystemTime {
    if cfg!(target_family = "wasm") { SystemTime::UNIX_EPOCH } else { SystemTime::now() }
}
