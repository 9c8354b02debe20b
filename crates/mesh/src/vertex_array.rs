//! A baked mesh.

use std::ops::Range;

use crate::{Image, Surface};

/// A run of triangles that share a surface.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The run, within [`VertexData::indices`](crate::VertexData::indices).
    pub indices: Range<u32>,
    /// Its surface; `None` leaves everything to the material it is drawn with.
    pub surface: Option<Surface>,
    /// The surface's texture.
    pub image: Option<Image>,
}
