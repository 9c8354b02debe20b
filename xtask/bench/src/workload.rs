//! The names of the jobs that contestants are timed on.

use serde::{Deserialize, Serialize};

/// A job that is timed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "runner", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Workload {
    /// 100,000 quads of 4x4 px at random positions, with one texture.
    Sprites,
    /// `sprites`, each inside its own push, translate, rotate and pop.
    Rotated,
    /// `sprites`, cycling through 16 separately created textures.
    Mixed,
    /// 10,000 clipped widgets, each a background, one of 15 icons and 8 glyphs.
    Ui,
    /// 25,000 cells, each four quads on top of each other with four blend modes.
    Layered,
    /// Cogl's own benchmark: two grids of solid quads, each with its own matrix and colour.
    CoglJournal,
    /// 10,000 depth-tested draws, cycling through 3 small meshes and 4 materials.
    Meshes,
    /// `ui`, recorded once and drawn each frame under a new translation.
    Static,
    /// 100,000 quads that defeat reordering: all overlap, and every tenth covers the target.
    Overlap,
    /// A 1000x1000 sphere under 8 transforms, baked with normals and texture coordinates.
    Bake,
    /// A million faces under varied nodes and a user's wrapper, baked.
    BakeMixed,
    /// A file of a million triangles, read from memory in each format and baked.
    Load,
}

impl Workload {
    /// Whether the workload draws a [`Scene`](crate::Scene). The others make a mesh.
    pub fn draws(self) -> bool {
        !matches!(self, Self::Bake | Self::BakeMixed | Self::Load)
    }
}
