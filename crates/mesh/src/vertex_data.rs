//! Vertices as one array a channel, so that a node touches only the channel it changes.

use glam::{Vec2, Vec3};

use crate::Color;

/// Indexed vertices. A channel is either empty (absent) or as long as `positions`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct VertexData {
    /// Where each vertex is.
    pub positions: Vec<Vec3>,
    /// Where each vertex is at the end of a morph.
    pub end_positions: Vec<Vec3>,
    /// Unit normals.
    pub normals: Vec<Vec3>,
    /// Colours.
    pub colors: Vec<Color>,
    /// Texture coordinates; (0, 0) is the top left of the image.
    pub uvs: Vec<Vec2>,
    /// Third texture coordinates: layers of an array texture.
    pub uv_layers: Vec<f32>,
    /// Float attributes, each with its id.
    pub float_attributes: Vec<(u32, Vec<f32>)>,
    /// Integer attributes, each with its id.
    pub int_attributes: Vec<(u32, Vec<i32>)>,
    /// The vertex of every corner, face after face. Once baked, every face is a triangle.
    pub indices: Vec<u32>,
}
