//! What stops a model from loading is an error; what only leaves it plainer is a warning.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use crate::MeshError;

/// Why a model could not be read or written. It prints as `file:line: cause`.
#[derive(Debug, thiserror::Error)]
pub struct ModelError {
    kind: ModelErrorKind,
    path: Option<PathBuf>,
    line: Option<usize>,
}

/// The cause of a [`ModelError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ModelErrorKind {
    /// The file system refused, or a file that holds part of the geometry is missing.
    #[error(transparent)]
    Io(io::Error),
    /// The file's extension names no format.
    #[error("the name must end in .obj, .stl, .ply, .gltf or .glb")]
    UnknownFormat,
    /// The file may be sound, but it needs a cargo feature that is off, or a version or extension
    /// of the format that Daybook lacks.
    #[error("{0}")]
    Unsupported(String),
    /// The file is damaged or cut short, or is not in this format.
    #[error("{0}")]
    Malformed(String),
    /// The model is past a limit, such as [`Model::MAX_TRIANGLES`](crate::Model::MAX_TRIANGLES).
    #[error("the model has at least {count} {what}, and the limit is {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are, or how many had been found.
        count: u64,
        /// How many there may be.
        limit: u64,
    },
    /// The mesh to be written could not be baked.
    #[error(transparent)]
    Mesh(MeshError),
}

impl ModelError {
    /// The cause.
    pub fn kind(&self) -> &ModelErrorKind {
        &self.kind
    }

    /// The file, unless the model was in memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line of a text file, counted from 1, where one is to blame.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// Names the file, unless the error already names one.
    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { path: self.path.or_else(|| Some(path.to_owned())), ..self }
    }

    pub(super) fn at_line(self, line: usize) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        self.kind.fmt(f)
    }
}

impl From<ModelErrorKind> for ModelError {
    fn from(kind: ModelErrorKind) -> Self {
        Self { kind, path: None, line: None }
    }
}

impl From<io::Error> for ModelError {
    fn from(error: io::Error) -> Self {
        ModelErrorKind::Io(error).into()
    }
}

impl From<MeshError> for ModelError {
    fn from(error: MeshError) -> Self {
        match error {
            MeshError::TooLarge { what, count, limit } => {
                ModelErrorKind::TooLarge { what, count, limit }.into()
            }
            other => ModelErrorKind::Mesh(other).into(),
        }
    }
}

pub(super) type Result<T, E = ModelError> = std::result::Result<T, E>;

pub(super) fn malformed(problem: impl Into<String>) -> ModelError {
    ModelErrorKind::Malformed(problem.into()).into()
}

pub(super) fn unsupported(problem: impl Into<String>) -> ModelError {
    ModelErrorKind::Unsupported(problem.into()).into()
}
