//! Everything that can end a frame loop early.

use std::error::Error;

use daybook_journal::DrawError;
use daybook_mesh::MeshError;

/// Why a node or a runner could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// A backend could not be opened, or a frame could not be drawn in full.
    #[error(transparent)]
    Draw(#[from] DrawError),
    /// A mesh could not be baked.
    #[error(transparent)]
    Mesh(#[from] MeshError),
    /// There is no display to open a window on. [`Headless`](crate::Headless) needs none.
    #[error("no display: {0}")]
    NoDisplay(String),
    /// The window system refused.
    #[error("the window could not be run: {0}")]
    Window(String),
    /// The system's clipboard could not be reached.
    #[error("the clipboard failed: {0}")]
    Clipboard(String),

    /// Nodes are nested deeper than [`Node::MAX_DEPTH`](crate::Node::MAX_DEPTH).
    #[error(
        "nodes are nested more than {} deep; put siblings in a `group`",
        crate::Node::MAX_DEPTH
    )]
    TooDeep,
    /// A name is not that of any key, easing or backend.
    #[error("unknown {what} {name:?}; expected one of: {}", expected.join(", "))]
    UnknownName {
        /// The kind of thing named.
        what: &'static str,
        /// The name given.
        name: String,
        /// The names there are.
        expected: Vec<&'static str>,
    },
    /// An error of the program's own.
    #[error(transparent)]
    Other(Box<dyn Error + Send + Sync>),
}

impl FrameError {
    /// Wraps an error, or a message, of the program's own.
    pub fn other(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Other(error.into())
    }
}

/// Shows an error to the user: on standard error, or in a browser on the page and in the console.
/// There, what `main` returns is not shown.
pub fn show_error(error: impl std::fmt::Display) {
    #[cfg(target_family = "wasm")]
    crate::page::show_error(&error.to_string());
    #[cfg(not(target_family = "wasm"))]
    eprintln!("error: {error}");
}

pub(crate) type Result<T = (), E = FrameError> = std::result::Result<T, E>;

/// Gives an enum with `ALL` and `name` its `Display`, and a `FromStr` that ignores case.
macro_rules! parse_by_name {
    ($type:ty, $what:literal) => {
        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::FrameError;

            fn from_str(name: &str) -> std::result::Result<Self, Self::Err> {
                let found = Self::ALL.iter().find(|value| value.name().eq_ignore_ascii_case(name));
                found.copied().ok_or_else(|| $crate::FrameError::UnknownName {
                    what: $what,
                    name: name.to_owned(),
                    expected: Self::ALL.iter().map(|value| value.name()).collect(),
                })
            }
        }
    };
}
pub(crate) use parse_by_name;
