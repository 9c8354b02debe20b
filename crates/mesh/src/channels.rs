//! Which per-corner values a mesh has, so that only those are computed and stored.

/// The channels present beside the position, which always is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Channels {
    /// The morph target.
    pub end_position: bool,
    /// Normals.
    pub normal: bool,
    /// Colours.
    pub color: bool,
    /// Texture coordinates.
    pub uv: bool,
    /// The third texture coordinate, an array layer.
    pub uv_layer: bool,
    /// The ids of the float attributes, ascending.
    pub float_attributes: Vec<u32>,
    /// The ids of the integer attributes, ascending.
    pub int_attributes: Vec<u32>,
}
