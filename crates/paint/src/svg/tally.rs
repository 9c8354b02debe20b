//! What one load adds up, over the file and all that it names. usvg's callbacks share it.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use daybook_base::files;

use super::error::Result;
use super::{Svg, SvgError, SvgErrorKind};

const MAX_WARNINGS: usize = 100;

#[derive(Default)]
pub(super) struct Tally(Mutex<Totals>);

#[derive(Default)]
struct Totals {
    bytes: u64,
    elements: u64,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
    /// A limit that a callback found to be passed, and had no way to return.
    excess: Option<SvgError>,
}

impl Tally {
    fn lock(&self) -> MutexGuard<'_, Totals> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn warn(&self, warning: impl Into<String>) {
        let (warnings, warning) = (&mut self.lock().warnings, warning.into());
        if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    pub(super) fn add_bytes(&self, bytes: u64) -> Result {
        let total = &mut self.lock().bytes;
        *total = total.saturating_add(bytes);
        SvgError::check("bytes", *total, Svg::MAX_BYTES)
    }

    pub(super) fn add_elements(&self, elements: u64) -> Result {
        let total = &mut self.lock().elements;
        *total = total.saturating_add(elements);
        SvgError::check("elements", *total, Svg::MAX_ELEMENTS)
    }

    pub(super) fn mention(&self, path: &Path) {
        self.lock().files.push(path.to_owned());
    }

    pub(super) fn read_file(&self, path: &Path) -> Result<Vec<u8>> {
        let unreadable = |error| SvgError::new(SvgErrorKind::Io, error);
        self.mention(path);
        self.add_bytes(files::file_size(path).map_err(unreadable)?)?;
        files::read_file(path).map_err(unreadable)
    }

    pub(super) fn unpack(&self, gzip: &[u8]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let read =
            flate2::read::GzDecoder::new(gzip).take(Svg::MAX_BYTES + 1).read_to_end(&mut bytes);
        read.map_err(|error| {
            SvgError::new(SvgErrorKind::Syntax, format!("this cannot be unpacked: {error}"))
        })?;
        self.add_bytes(bytes.len() as u64).map(|()| bytes)
    }

    pub(super) fn note_excess(&self, error: SvgError) {
        self.lock().excess.get_or_insert(error);
    }

    pub(super) fn check_excess(&self) -> Result {
        self.lock().excess.clone().map_or(Ok(()), Err)
    }

    /// The warnings and the files.
    pub(super) fn finish(self) -> (Vec<String>, Vec<PathBuf>) {
        let Totals { warnings, mut files, .. } = std::mem::take(&mut *self.lock());
        files.sort();
        files.dedup();
        (warnings, files)
    }
}
