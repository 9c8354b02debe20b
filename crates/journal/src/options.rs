//! How hard a journal tries to batch.

use std::fmt;
use std::str::FromStr;

/// A strategy for turning the log into batches. All give the same picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Batching {
    /// One draw call for each entry: the oracle for tests.
    Unbatched,
    /// Joins neighbours that share layout, material and matrix.
    ThreeLevel,
    /// Removes the reasons to split first: folds matrices and clips into the geometry,
    /// shares atlas pages, instances meshes, and moves draws past those they do not overlap.
    #[default]
    Merged,
}

impl Batching {
    /// Every strategy.
    pub const ALL: &[Self] = &[Self::Unbatched, Self::ThreeLevel, Self::Merged];

    fn name(self) -> &'static str {
        match self {
            Self::Unbatched => "unbatched",
            Self::ThreeLevel => "three-level",
            Self::Merged => "merged",
        }
    }
}

impl fmt::Display for Batching {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Batching {
    type Err = ParseBatchingError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::ALL.iter().find(|batching| batching.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| ParseBatchingError(name.to_owned()))
    }
}

/// The text names no [`Batching`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a batching strategy; use merged, three-level or unbatched")]
pub struct ParseBatchingError(String);

/// The settings of a [`Journal`](crate::Journal).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JournalOptions {
    /// The strategy. [`Batching::Merged`] by default.
    pub batching: Batching,
    /// Whether `Merged` lets textures share pages and draw calls. On by default.
    pub atlas: bool,
    /// Whether `Merged` moves draws past others. On by default.
    pub reorder: bool,
    /// Whether all opaque, depth-writing draws that overlap keep their order, which shows only
    /// where their depths are exactly equal. Flat draws in one plane, and one mesh under one
    /// matrix, keep it in any case. Off by default.
    pub exact_depth_ties: bool,
    /// Whether each draw call is tinted in a colour of its own. Off by default.
    pub tint_batches: bool,
}

impl JournalOptions {
    pub(crate) fn merges(&self) -> bool {
        self.batching == Batching::Merged
    }
}

impl Default for JournalOptions {
    fn default() -> Self {
        Self {
            batching: Batching::Merged,
            atlas: true,
            reorder: true,
            exact_depth_ties: false,
            tint_batches: false,
        }
    }
}
