//! Lazy, composable meshes with fast baking and model files. Nothing here needs a GPU.
//!
//! A generator such as [`sphere`] starts a [`Mesh`], and its methods make new meshes from it
//! without computing anything. [`Mesh::bake`] does the work and gives an indexed [`VertexArray`].
//!
//! ```
//! use daybook_mesh::{Color, cone, cylinder, glam::Vec3};
//!
//! let trunk = cylinder(0.1, 1.0, 8).color(Color::hex(0x6b4226));
//! let crown = cone(0.6, 1.5, 8).translate(Vec3::Y).color(Color::GREEN);
//! let avenue = trunk.join(crown).repeat_at((0..100).map(|x| Vec3::X * x as f32));
//! assert_eq!(avenue.bake()?.triangle_count(), 4800);
//! # Ok::<(), daybook_mesh::MeshError>(())
//! ```
//!
//! Implement [`FaceCollection`] for a mesh of your own, or [`Forward`] to change some answers of
//! another. Space is right-handed with y up, and front faces are counter-clockwise.
//!
//! | Feature | Adds |
//! |---|---|
//! | `rayon` | Baking on every core, with the same result |
//! | `solids` | Booleans, hulls, simplification and surfaces from distances |
//! | `png`, `jpeg` | Image files |
//! | `obj`, `stl`, `ply`, `gltf` | Reading and writing model files |

#![forbid(unsafe_code)]

// Imports run one way: each module uses only those before it.
mod error;

mod data;

mod graph;

mod custom;

mod combinators;
mod generators;
mod outline;
#[cfg(feature = "solids")]
mod solids;

mod picking;

mod bake;

mod model;

#[cfg(any(feature = "obj", feature = "stl", feature = "ply", feature = "gltf"))]
mod files;

pub use daybook_base::{Color, Filter, Id, Image, ImageError, ParseColorError, Sampler, Wrap};
pub use glam;

pub use self::bake::BakeOptions;
pub use self::bake::background::BakeJob;
pub use self::bake::deform::{Deformation, MorphTarget};
pub use self::bake::source::MeshSource;
pub use self::bake::vertex_array::{Elements, Part, VertexArray, VerticesMut};
pub use self::combinators::{Noise, Scatter, join};
pub use self::custom::buffers::Buffers;
pub use self::custom::collection::FaceCollection;
pub use self::custom::forward::Forward;
pub use self::data::bounds::Bounds;
pub use self::data::channels::{Channels, VertexData};
pub use self::data::face::{Corner, Face};
pub use self::data::surface::{AlphaMode, Surface};
pub use self::error::MeshError;
#[cfg(any(feature = "obj", feature = "stl", feature = "ply", feature = "gltf"))]
pub use self::files::*;
pub use self::generators::{
    capsule, cone, cube, cuboid, cylinder, disc, grid, height_field, height_field_from_image,
    icosphere, lathe, parametric, polygon, quad, ring, rounded_box, sphere, torus, triangle, tube,
};
pub use self::graph::mesh::Mesh;
pub use self::graph::progress::BakeProgress;
pub use self::model::*;
pub use self::outline::{Bevel, Corners, Outline, extrude, polygon_with_holes};
pub use self::picking::{BoundsTree, Ray, TriangleHit};
#[cfg(feature = "solids")]
pub use self::solids::{difference, implicit, intersection, union};
