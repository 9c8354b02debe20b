//! Why an SVG could not be read.

use std::fmt;
use std::path::{Path, PathBuf};

/// Why an [`Svg`](crate::Svg) could not be read. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SvgError {
    kind: SvgErrorKind,
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

/// The sort of mistake behind an [`SvgError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SvgErrorKind {
    /// The file could not be read.
    Io,
    /// It is not XML.
    Syntax,
    /// It is XML, but no SVG that has a size.
    Invalid,
    /// It is past a limit, such as [`Svg::MAX_ELEMENTS`](crate::Svg::MAX_ELEMENTS).
    TooLarge,
}

impl SvgError {
    /// The sort of mistake.
    pub fn kind(&self) -> SvgErrorKind {
        self.kind
    }

    /// The file, unless the SVG came from bytes.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The line, counted from 1, where one is to blame.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The cause, without the file and line.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub(super) fn new(kind: SvgErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, path: None, line: None, message: message.to_string() }
    }

    /// Passes if `count` of `what` is within `limit`.
    pub(super) fn check(what: &str, count: u64, limit: u64) -> Result<(), Self> {
        if count <= limit { Ok(()) } else { Err(Self::excess(what, limit)) }
    }

    pub(super) fn excess(what: &str, limit: u64) -> Self {
        Self::new(
            SvgErrorKind::TooLarge,
            format!("this asks for more than the limit of {limit} {what}"),
        )
    }

    pub(super) fn at_line(self, line: usize) -> Self {
        Self { line: self.line.or(Some(line)), ..self }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }
}

impl fmt::Display for SvgError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for SvgError {}

pub(super) type Result<T = (), E = SvgError> = std::result::Result<T, E>;
