//! The one way in which a file is replaced: it is completed under a temporary name beside its
//! target, and then renamed. Whoever reads the target sees the old file or the new one, whole.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// The longest chain of symbolic links that is followed, as on Linux.
const MAX_LINKS: usize = 40;

/// A complete file under a temporary name. Dropping it deletes it.
#[derive(Debug)]
#[must_use = "a draft is deleted unless it is committed"]
pub struct Draft {
    temporary: TempPath,
    target: PathBuf,
}

impl Draft {
    /// Has `fill` write what is to stand at `path`, with the permissions of the file there.
    ///
    /// A symbolic link stays, and the file that it points to is written, even one that does not
    /// exist yet. A read-only file is refused, and so is anything but a regular file.
    pub fn write<E: From<io::Error>>(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<Self, E> {
        let target = follow_links(path)?;
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            let problem = "this is read-only, or not a regular file";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, problem).into());
        }
        // A rename is atomic only within one folder. `create_new` gives the usual permissions,
        // where a temporary file's own would be private.
        let folder = target.parent().unwrap_or(&target);
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file());
        fill(&mut out)?;
        out.into_inner().map_err(|error| error.into_error())?.sync_all()?;
        Ok(Self { temporary: file.into_temp_path(), target })
    }

    /// Gives the draft its target's name.
    pub fn commit(self) -> io::Result<()> {
        self.temporary.persist(&self.target).map_err(|failure| failure.error)
    }
}

/// Where a write to `path` lands. Unlike `canonicalize`, this needs no file to be there.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(destination) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(destination);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}
