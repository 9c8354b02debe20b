//! Every failure to load a scene says where it is: in which file, and on which line.

use std::error::Error;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

/// What the body of a [kind](crate::kinds) fails with. Any error or message converts into it.
pub type BuildError = Box<dyn Error + Send + Sync>;

/// Why a scene could not be loaded. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    place: Place,
    kind: SceneErrorKind,
    message: String,
}

/// The sort of mistake behind a [`SceneError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SceneErrorKind {
    /// A scene file could not be read.
    Io,
    /// The text is not TOML.
    Syntax,
    /// The version is missing, or is not one that this release reads.
    Version,
    /// A node's kind is not in the registry.
    UnknownKind,
    /// A node, or the file itself, has a key that means nothing there.
    UnknownParam,
    /// A node lacks its kind, or a parameter that has no default.
    MissingParam,
    /// A value, or the node that a link names, has another type than its parameter.
    WrongType,
    /// A link names no node.
    MissingLink,
    /// An expression is not well formed, uses an unknown name, or has no value.
    Expression,
    /// One of the file's `[params]` is outside its range.
    OutOfRange,
    /// Nodes, parameters or files lead back to themselves.
    Cycle,
    /// It is not clear which node is the scene's output, or that node cannot be shown.
    Output,
    /// The scene is past a limit, such as [`Scene::MAX_FACES`](crate::Scene::MAX_FACES).
    TooLarge,
    /// A node could not be made from its parameters, or from a file that they name.
    Build,
}

impl SceneError {
    /// The sort of mistake.
    pub fn kind(&self) -> SceneErrorKind {
        self.kind
    }

    /// The file to look in, which may be one that the scene imports.
    pub fn path(&self) -> &Path {
        &self.place.path
    }

    /// The line, counted from 1, where one is to blame.
    pub fn line(&self) -> Option<usize> {
        self.place.line
    }

    /// The cause, without the file and line.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.message)
    }
}

impl Error for SceneError {}

pub(crate) type Result<T = (), E = SceneError> = std::result::Result<T, E>;

/// A file, or a line of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub(crate) path: Arc<Path>,
    pub(crate) line: Option<usize>,
}

impl Place {
    pub(crate) fn file(path: &Path) -> Self {
        Self { path: path.into(), line: None }
    }

    pub(crate) fn at_line(&self, line: usize) -> Self {
        Self { path: Arc::clone(&self.path), line: Some(line) }
    }

    pub(crate) fn error(&self, kind: SceneErrorKind, message: impl Into<String>) -> SceneError {
        SceneError { place: self.clone(), kind, message: message.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.path.display())?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}
