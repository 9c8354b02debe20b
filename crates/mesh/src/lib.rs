//! Lazy, composable meshes with fast baking and model files.

#![forbid(unsafe_code)]

mod bounds;
mod buffers;
mod channels;
mod color;
#[cfg(any(feature = "obj", feature = "stl", feature = "ply", feature = "gltf"))]
mod files;
mod id;
mod image;
#[cfg(any(feature = "png", feature = "jpeg"))]
mod image_file;
mod surface;
mod vertex_array;
mod vertex_data;

pub use glam;

pub use self::bounds::Bounds;
pub use self::buffers::Buffers;
pub use self::channels::Channels;
pub use self::color::{Color, ParseColorError};
#[cfg(any(feature = "obj", feature = "stl", feature = "ply", feature = "gltf"))]
pub use self::files::*;
pub use self::id::Id;
pub use self::image::{Image, ImageError};
pub use self::surface::{AlphaMode, Filter, Sampler, Surface, Wrap};
pub use self::vertex_array::Part;
pub use self::vertex_data::VertexData;
