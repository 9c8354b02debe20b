//! A scene is plain data, made before timing, that each contestant draws with its own calls.
//! Positions are in pixels from the top left, and textures are premultiplied.

mod generate;
mod textures;

pub(crate) use generate::grid;
use glam::{Mat4, UVec2, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Figure, Forest};

/// The side of a texture that is no sprite sheet.
pub const TEXTURE_PX: u32 = 32;
/// The side of a [`Sprite`].
pub const SPRITE_PX: f32 = 4.0;
/// The side of a [`Tile`].
pub const TILE_PX: f32 = 5.0;
/// Which of the textures holds a [`Widget`]'s glyphs.
pub const GLYPH_SHEET: usize = 15;

/// The tiles along each side of a [`Chunk`].
pub const CHUNK_TILES: u32 = 16;

/// Everything that one frame draws.
#[derive(Debug, PartialEq)]
pub struct Scene {
    /// The size of the target.
    pub size_px: UVec2,
    /// The opaque colour that the target is cleared to.
    pub background: [u8; 4],
    /// The RGBA pixels of each texture, and how it is blended. Each makes one material.
    pub materials: Vec<(Vec<u8>, Blend)>,
    /// The side of every texture.
    pub texture_px: u32,
    /// The draws, in order.
    pub content: Content,
}

/// The draws of a scene.
#[derive(Debug, PartialEq)]
pub enum Content {
    /// Upright sprites, whose position is their top left corner.
    Sprites(Vec<Sprite>),
    /// The same, drawn in another way.
    Respelled(SpriteCall, Vec<Sprite>),
    /// Lines of text, each with its top left corner.
    Lines(Vec<(String, Vec2)>),
    /// Parts of sprite sheets.
    Cuts(Vec<Cut>),
    /// A tile map.
    Map {
        /// Its chunks.
        chunks: Vec<Chunk>,
        /// Whether each is recorded once.
        is_recorded: bool,
    },
    /// Vector drawing.
    Figure(Figure),
    /// Sprites that are centred on their position and turned.
    Rotated(Vec<Sprite>),
    /// Widgets, drawn anew each frame.
    Widgets(Vec<Widget>),
    /// Widgets that are recorded once.
    Recorded(Vec<Widget>),
    /// Quads of any size.
    Quads(Vec<Quad>),
    /// Solid tiles.
    Tiles {
        /// The clip around all of them.
        clip: Rect,
        /// The tiles.
        tiles: Vec<Tile>,
    },
    /// Instances of lit meshes.
    Forest(Forest),
    /// Skinned figures, each with its place and its time in seconds.
    Crowd(Vec<(Vec3, f32)>),
    /// What egui makes, which is not known here.
    Interface,
    /// Depth-tested meshes, with neither face culled.
    Meshes {
        /// From view space to clip space, with depth from 0 to 1.
        projection: Mat4,
        /// The meshes.
        shapes: Vec<Shape>,
        /// Their draws.
        draws: Vec<MeshDraw>,
    },
}

impl Scene {
    /// The size of every target but that of Cogl's own benchmark.
    pub const SIZE_PX: UVec2 = UVec2::new(1280, 720);

    /// The number of quads, meshes or marks in a frame.
    pub fn count(&self) -> usize {
        match &self.content {
            Content::Sprites(sprites)
            | Content::Rotated(sprites)
            | Content::Respelled(_, sprites) => sprites.len(),
            Content::Lines(lines) => lines.iter().map(|(line, _)| line.len()).sum(),
            Content::Cuts(cuts) => cuts.len(),
            Content::Map { chunks, .. } => chunks.iter().map(|chunk| chunk.tiles.len()).sum(),
            Content::Figure(figure) => figure.marks.len(),
            Content::Widgets(widgets) | Content::Recorded(widgets) => widgets.len() * 10,
            Content::Quads(quads) => quads.len(),
            Content::Tiles { tiles, .. } => tiles.len(),
            Content::Meshes { draws, .. } => draws.len(),
            Content::Forest(forest) => forest.0.iter().map(|species| species.places.len()).sum(),
            Content::Crowd(figures) => figures.len(),
            Content::Interface => 0,
        }
    }
}

/// Daybook's other ways to draw a sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SpriteCall {
    /// Under a matrix that gives it a z.
    Lifted,
    /// As a solid shape, on whole pixels.
    Filled,
    /// As a region of its texture.
    Region,
}

/// A part of a sprite sheet, and where it goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    /// Where it goes.
    pub rect: Rect,
    /// Where it is in the sheet.
    pub texels: Rect,
    /// An index into the scene's materials.
    pub material: u32,
}

/// A square of a tile map.
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    /// Its top left corner.
    pub position: Vec2,
    /// Its tiles, placed from that corner.
    pub tiles: Vec<Cut>,
}

/// A rectangle in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// The width.
    pub w: f32,
    /// The height.
    pub h: f32,
}

/// A textured square of [`SPRITE_PX`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    /// Where it is.
    pub position: Vec2,
    /// Its clockwise turn in radians, in a [`Content::Rotated`].
    pub angle: f32,
    /// An index into the scene's materials.
    pub material: u32,
}

/// A textured rectangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quad {
    /// Where it is.
    pub rect: Rect,
    /// An index into the scene's materials.
    pub material: u32,
}

/// A solid square of [`TILE_PX`], turned about its top left corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tile {
    /// Its top left corner.
    pub position: Vec2,
    /// Its clockwise turn in radians. Only opaque tiles are turned.
    pub angle: Option<f32>,
    /// Its colour, for an API that takes straight alpha.
    pub straight: [u8; 4],
    /// Its colour, for an API that takes premultiplied alpha.
    pub premultiplied: [u8; 4],
}

/// A background, an icon and two rows of glyphs, under a clip that cuts into them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Widget {
    position: Vec2,
    text: [u8; 8],
    /// The opaque colour of the background.
    pub color: [u8; 4],
    /// The icon's index into the scene's materials.
    pub icon: u32,
}

impl Widget {
    /// The clip, on whole pixels.
    #[inline]
    pub fn clip(&self) -> Rect {
        self.part(0.0, 0.0, 11.0, 6.0)
    }

    /// Where the background goes.
    #[inline]
    pub fn background(&self) -> Rect {
        self.part(0.0, 0.0, 12.0, 7.0)
    }

    /// Where the icon goes.
    #[inline]
    pub fn icon_rect(&self) -> Rect {
        self.part(0.0, 1.0, 4.0, 4.0)
    }

    /// Where each glyph goes, and its texels in the [`GLYPH_SHEET`].
    #[inline]
    pub fn glyphs(&self) -> impl Iterator<Item = (Rect, Rect)> {
        (0u8..).zip(self.text).map(|(place, glyph)| {
            let (column, row) = (f32::from(place % 4), f32::from(place / 4));
            let (x, y) = (f32::from(glyph % 4) * 8.0, f32::from(glyph / 4) * 8.0);
            let rect = self.part(4.0 + column * 2.0, 1.0 + row * 3.0, 2.0, 3.0);
            (rect, Rect { x, y, w: 8.0, h: 8.0 })
        })
    }

    #[inline]
    fn part(&self, x: f32, y: f32, w: f32, h: f32) -> Rect {
        Rect { x: self.position.x + x, y: self.position.y + y, w, h }
    }
}

/// A small indexed mesh.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// Each vertex's position and texture coordinates.
    pub vertices: Vec<(Vec3, Vec2)>,
    /// Three for each triangle.
    pub indices: Vec<u16>,
}

/// One draw of a [`Shape`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshDraw {
    /// From the shape's space to view space.
    pub modelview: Mat4,
    /// An index into the scene's shapes.
    pub shape: u32,
    /// An index into the scene's materials.
    pub material: u32,
}

/// How premultiplied colour and alpha meet the target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    /// No blending.
    Replace,
    /// Source + destination x (1 - source alpha).
    Over,
    /// Source + destination.
    Add,
    /// Source x destination + destination x (1 - source alpha).
    Multiply,
    /// Source + destination x (1 - source).
    Screen,
}
