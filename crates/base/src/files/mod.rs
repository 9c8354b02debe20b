//! The one way to read a file. In a browser, a path is a URL, which may be relative to the page.

#[cfg_attr(target_family = "wasm", path = "web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "disk.rs")]
mod platform;

use std::io;
use std::path::{Path, PathBuf};

/// The bytes of a file. In a browser the page waits for the download, as a program waits for a
/// disk.
#[doc(alias = "fetch")]
pub fn read_file(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    platform::read(path.as_ref())
}

/// The size of a regular file, or 0 if a server does not tell. A pipe or a device is refused, since
/// it might never end.
pub fn file_size(path: &Path) -> io::Result<u64> {
    platform::size(path)
}

/// The path of a file or a folder from the root, with links and `..` worked out. In a browser, that
/// is from the origin, and asks no server.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    platform::real(path)
}
