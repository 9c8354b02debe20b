//! What one load gathers besides geometry: the files it touched, and its warnings. Names inside a
//! model were written on someone else's machine, so finding them is forgiving. They may also
//! have been written to do harm, so they reach only as far as the folders around the model.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use daybook_base::files::{file_size, read_file, real_path};

use super::error::{ModelErrorKind, Result};
use crate::error::check_limit;
use crate::{Model, ModelWarning};

const MAX_WARNINGS: usize = 100;

/// What a named file is for, which decides how far from the model it may lie.
#[derive(Clone, Copy)]
pub(super) enum Purpose {
    /// Any bytes pass for geometry, so it must lie within the model's folder.
    Geometry,
    /// Textures and material libraries are often in a folder beside the model's.
    Appearance,
}

#[derive(Default)]
pub(super) struct Context {
    /// The model's folder; `None` for a model in memory, which may open no file.
    folder: Option<PathBuf>,
    /// A further folder that the caller lets the model read from, with links resolved.
    root: Option<PathBuf>,
    /// The side files of a model in memory, by their [tidy](tidy) names.
    given: HashMap<PathBuf, Vec<u8>>,
    files: Vec<PathBuf>,
    warnings: Vec<ModelWarning>,
    bytes_read: u64,
    /// The entries of each folder searched so far, by their names in lower case.
    listings: HashMap<PathBuf, HashMap<String, OsString>>,
}

impl Context {
    pub(super) fn beside(model: &Path, root: Option<PathBuf>) -> Self {
        let folder = model.parent().map(Path::to_owned);
        Self { folder, root, files: vec![model.to_owned()], ..Self::default() }
    }

    pub(super) fn in_memory(files: impl Iterator<Item = (String, Vec<u8>)>) -> Self {
        let given = files.map(|(name, bytes)| (tidy(name.replace('\\', "/").as_ref()), bytes));
        Self { given: given.collect(), ..Self::default() }
    }

    pub(super) fn finish(mut self) -> (Vec<ModelWarning>, Vec<PathBuf>) {
        let mut seen = std::collections::HashSet::new();
        self.files.retain(|path| seen.insert(path.clone()));
        (self.warnings, self.files)
    }

    pub(super) fn warn(&mut self, warning: ModelWarning) {
        if self.warnings.len() < MAX_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub(super) fn note(&mut self, what_was_skipped: impl Into<String>) {
        self.warn(ModelWarning::Skipped(what_was_skipped.into()));
    }

    pub(super) fn count_bytes(&mut self, bytes: u64) -> Result<()> {
        self.bytes_read = self.bytes_read.saturating_add(bytes);
        Ok(check_limit("bytes", self.bytes_read, Model::MAX_BYTES)?)
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        if self.folder.is_none() {
            let bytes =
                self.given.get(path).ok_or(io::Error::from(io::ErrorKind::NotFound))?.clone();
            return self.count_bytes(bytes.len() as u64).map(|()| bytes);
        }
        self.count_bytes(file_size(path)?)?;
        Ok(read_file(path)?)
    }

    /// Reads a file that the model can do without; if that fails, there is a warning.
    pub(super) fn read_optional(&mut self, path: &Path) -> Result<Option<Vec<u8>>> {
        match self.read(path) {
            Err(error) if matches!(error.kind(), ModelErrorKind::Io(_)) => {
                self.note(error.in_file(path).to_string());
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    /// [`find`](Self::find), with a warning if there is no such file.
    pub(super) fn find_optional(&mut self, name: &str, named_in: Option<&Path>) -> Option<PathBuf> {
        self.find(name, named_in, Purpose::Appearance).map_err(|warning| self.warn(warning)).ok()
    }

    /// Counts a file among the model's even if it is never read, so that nothing writes over it.
    pub(super) fn mention(&mut self, name: &str, named_in: Option<&Path>) {
        self.find(name, named_in, Purpose::Appearance).ok();
    }

    /// The file that `name` means in the model, or in the file `named_in`. Failing the whole name,
    /// its last part is tried: exporters often write the path on the artist's disk, and the file
    /// then travels beside the model.
    pub(super) fn find(
        &mut self,
        name: &str,
        named_in: Option<&Path>,
        purpose: Purpose,
    ) -> Result<PathBuf, ModelWarning> {
        let name = name.trim_matches('"').replace('\\', "/");
        let model_folder = self.folder.clone().unwrap_or_default();
        let folder = named_in.and_then(Path::parent).unwrap_or(&model_folder);
        let last_part = name.rsplit('/').next().unwrap_or_default();
        // On Windows, merely asking about `//host/share` would reach the network.
        let whole = if name.starts_with("//") { last_part } else { &name };

        let mut failure = ModelWarning::MissingFile(folder.join(whole));
        if self.folder.is_none() {
            let names = [whole, last_part].into_iter();
            let mut paths = names.flat_map(|name| [tidy(&folder.join(name)), tidy(name.as_ref())]);
            return paths.find(|path| self.given.contains_key(path)).ok_or(failure);
        }
        for name in [whole, last_part] {
            for folder in [folder, &model_folder] {
                // In a browser, merely looking for a file is a request.
                if cfg!(target_family = "wasm")
                    && let Err(outside) =
                        self.check_reach(&folder.join(name), &model_folder, purpose)
                {
                    failure = outside;
                    continue;
                }
                let Some(path) = self.find_in(folder, name) else { continue };
                match self.check_reach(&path, &model_folder, purpose) {
                    Ok(()) => return Ok(path),
                    Err(outside) => failure = outside,
                }
            }
        }
        Err(failure)
    }

    fn find_in(&mut self, folder: &Path, name: &str) -> Option<PathBuf> {
        let path = folder.join(name);
        self.files.push(path.clone());
        if file_size(&path).is_ok() {
            return Some(path);
        }
        self.find_in_any_case(folder, name.as_ref()).inspect(|path| self.files.push(path.clone()))
    }

    fn check_reach(
        &self,
        path: &Path,
        model_folder: &Path,
        purpose: Purpose,
    ) -> Result<(), ModelWarning> {
        let missing = |_| ModelWarning::MissingFile(path.to_owned());
        let real = real_path(path).map_err(missing)?;
        let near = real_path(&model_folder.join(match purpose {
            Purpose::Geometry => ".",
            Purpose::Appearance => "..",
        }))
        .map_err(missing)?;
        if self.root.iter().chain([&near]).any(|root| real.starts_with(root)) {
            return Ok(());
        }
        let root = self.root.clone().filter(|root| near.starts_with(root)).unwrap_or(near);
        Err(ModelWarning::OutsideRoot { path: path.to_owned(), root })
    }

    /// Windows and macOS ignore case in names, so models made there often get it wrong.
    fn find_in_any_case(&mut self, folder: &Path, name: &Path) -> Option<PathBuf> {
        let lower = |name: &std::ffi::OsStr| name.to_string_lossy().to_lowercase();
        let mut path = folder.to_owned();
        for component in name.components() {
            let Component::Normal(part) = component else {
                path.push(component);
                continue;
            };
            let listing = self.listings.entry(path.clone()).or_insert_with(|| {
                let entries = fs::read_dir(path.join(".")).into_iter().flatten().flatten();
                entries.map(|entry| (lower(&entry.file_name()), entry.file_name())).collect()
            });
            path.push(listing.get(&lower(part))?);
        }
        path.is_file().then_some(path)
    }
}

/// A name in lower case, with `.` and `..` worked out.
fn tidy(name: &Path) -> PathBuf {
    let mut path = PathBuf::new();
    for component in name.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            other => path.push(other.as_os_str().to_string_lossy().to_lowercase()),
        }
    }
    path
}
