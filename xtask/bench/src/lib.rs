//! What every contestant of the benchmark shares: the seeded scenes, and the way it is timed.
//!
//! Each contestant is a process of its own, which [`serve`]s the `bench` program. So each has its
//! own context, allocator and peak memory, and a crash costs one row.

#![forbid(unsafe_code)]

mod figure;
mod forest;
#[cfg(feature = "egui")]
mod interface;
mod memory;
mod scene;
mod solids;
mod sphere;
mod worker;
mod workload;

pub use figure::{FONT_PX, Figure, Form, Lift, Mark, Outline, Step};
pub use forest::{Forest, Species};
pub use glam;
#[cfg(feature = "egui")]
pub use interface::{Interface, Piece};
pub use scene::{
    Blend, CHUNK_TILES, Chunk, Content, Cut, GLYPH_SHEET, MeshDraw, Quad, Rect, SPRITE_PX, Scene,
    Shape, Sprite, SpriteCall, TEXTURE_PX, TILE_PX, Tile, Widget,
};
pub use solids::Solids;
pub use sphere::{MeshSummary, SphereSize, sphere_transforms};
pub use worker::{Contestant, Counts, Facts, Job, Reply, SetUp, median, serve};
pub use workload::Workload;
