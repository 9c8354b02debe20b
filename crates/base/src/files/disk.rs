//! Files on a disk.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    fs::read(path)
}

pub(super) fn size(path: &Path) -> io::Result<u64> {
    let file = fs::metadata(path)?;
    if file.is_file() {
        Ok(file.len())
    } else {
        Err(io::Error::other("this is not a regular file"))
    }
}

pub(super) fn real(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path)
}
