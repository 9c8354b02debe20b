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
    /// `sprites`, each moved to a z of its own.
    Lifted,
    /// `sprites` as solid shapes, drawn by `fill`.
    Filled,
    /// `sprites`, each a `region` that is made in the loop.
    Regions,
    /// 100,000 glyphs, in kept lines of 100.
    Glyphs,
    /// 320 cards: a rounded fill; under a clip a bar, a circle and two labels; a rounded border.
    Cards,
    /// `cards` with a rounded clip.
    CardsRound,
    /// 1,100 cells, each a rectangle and a number.
    Table,
    /// 50,000 translucent circles of radius 2.5.
    Scatter,
    /// 8 noisy opaque polylines of 2,000 points, made anew each frame.
    Chart,
    /// `chart-dense` with a tenth of the points.
    ChartTenth,
    /// One translucent noisy polyline of 100,000 points, made anew each frame.
    ChartDense,
    /// 200 large, overlapping, curved paths, filled and stroked, and kept.
    Drawing,
    /// `drawing`, 1.2% larger each frame.
    DrawingZoom,
    /// 1,008 kept paths of 24 px.
    Icons,
    /// `icons`, 1.2% larger each frame.
    IconsZoom,
    /// 200 cards, each a translucent layer with a blurred shadow.
    Layers,
    /// 10,000 y-sorted sprites of 32 px from four sheets of 2048 px.
    Sheets,
    /// The tiles of `chunks`, drawn one by one.
    Tiles,
    /// A tile map of 1,000 recordings, each of 16x16 tiles from one sheet.
    Chunks,
    /// 50,000 instances of 3 lit meshes, a third in view, with one light that casts shadows.
    Forest,
    /// 500 skinned figures of 24 joints, each at its own time.
    Crowd,
    /// egui's demo windows, all open: only the painting.
    Egui,
    /// The whole editor, while a graph of 500 nodes pans and zooms.
    Editor,
    /// A 1000x1000 sphere under 8 transforms, baked with normals and texture coordinates.
    Bake,
    /// A million faces under varied nodes and a user's wrapper, baked.
    BakeMixed,
    /// A plate with 1,000 holes of 32 sides taken out of it, baked.
    Drill,
    /// A sphere of 200,000 triangles taken out of another, baked.
    Carve,
    /// A file of a million triangles, read from memory in each format and baked.
    Load,
}

impl Workload {
    /// Whether it is a [`Figure`](crate::Figure), which the vector libraries draw too.
    pub fn is_figure(self) -> bool {
        use Workload::*;
        matches!(
            self,
            Cards
                | CardsRound
                | Table
                | Scatter
                | Chart
                | ChartTenth
                | ChartDense
                | Drawing
                | DrawingZoom
                | Icons
                | IconsZoom
                | Layers
        )
    }

    /// Whether it is one of the ways to draw quads that are compared with `sprites`.
    pub fn is_like_sprites(self) -> bool {
        matches!(self, Self::Lifted | Self::Filled | Self::Regions | Self::Glyphs)
    }

    /// Whether the workload draws a [`Scene`](crate::Scene). The others make a mesh.
    pub fn draws(self) -> bool {
        !(matches!(self, Self::Bake | Self::BakeMixed | Self::Load) || self.is_boolean())
    }

    /// Whether egui makes what it draws.
    pub fn is_interface(self) -> bool {
        matches!(self, Self::Egui | Self::Editor)
    }

    /// Whether it cuts [`Solids`](crate::Solids).
    pub fn is_boolean(self) -> bool {
        matches!(self, Self::Drill | Self::Carve)
    }
}
