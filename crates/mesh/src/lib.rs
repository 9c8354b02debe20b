//! Lazy, composable meshes with fast baking and model files. Nothing here needs a GPU.
//!
//! A generator such as [`sphere`] starts a [`Mesh`], and its methods make new meshes from it without
//! computing anything. [`Mesh::bake`] does the work and gives an indexed [`VertexArray`].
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
//! | `png`, `jpeg` | Image files |
//! | `obj`, `stl`, `ply`, `gltf` | Reading and writing model files |

#![forbid(unsafe_code)]

mod assembly;
mod background;
mod bake;
mod block;
mod bounds;
mod buffers;
mod bulk;
mod carried;
mod channels;
mod collection;
mod color;
mod combinators;
mod error;
mod face;
#[cfg(any(feature = "obj", feature = "stl", feature = "ply", feature = "gltf"))]
mod files;
mod forward;
mod generators;
mod id;
mod image;
#[cfg(any(feature = "png", feature = "jpeg"))]
mod image_file;
mod lanes;
mod measure;
mod mesh;
mod node;
mod parallel;
mod query;
mod route;
mod stored;
mod surface;
mod topology;
mod triangulate;
mod vertex_array;
mod vertex_data;
mod weld;

pub use glam;

pub use self::background::{BakeJob, BakeProgress};
pub use self::bake::BakeOptions;
pub use self::bounds::Bounds;
pub use self::buffers::Buffers;
pub use self::channels::Channels;
pub use self::collection::FaceCollection;
pub use self::color::{Color, ParseColorError};
pub use self::combinators::join;
pub use self::error::MeshError;
pub use self::face::{Corner, Face};
#[cfg(any(feature = "obj", feature = "stl", feature = "ply", feature = "gltf"))]
pub use self::files::*;
pub use self::forward::Forward;
pub use self::generators::{
    capsule, cone, cube, cuboid, cylinder, disc, extrude, grid, height_field,
    height_field_from_image, icosphere, lathe, parametric, polygon, polygon_with_holes, quad, ring,
    rounded_box, sphere, torus, triangle, tube,
};
pub use self::id::Id;
pub use self::image::{Image, ImageError};
pub use self::mesh::Mesh;
pub use self::surface::{AlphaMode, Filter, Sampler, Surface, Wrap};
pub use self::vertex_array::{Part, VertexArray};
pub use self::vertex_data::VertexData;
