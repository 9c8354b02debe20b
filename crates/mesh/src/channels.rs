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

impl Channels {
    /// What every generator has.
    pub(crate) fn normal_and_uv() -> Self {
        Self { normal: true, uv: true, ..Self::default() }
    }

    /// Adds the channels of `other`, whose ids may be in any order.
    pub(crate) fn include(&mut self, other: &Self) {
        self.end_position |= other.end_position;
        self.normal |= other.normal;
        self.color |= other.color;
        self.uv |= other.uv;
        self.uv_layer |= other.uv_layer;
        self.float_attributes.extend(&other.float_attributes);
        self.int_attributes.extend(&other.int_attributes);
        self.sort_ids();
    }

    pub(crate) fn sort_ids(&mut self) {
        for ids in [&mut self.float_attributes, &mut self.int_attributes] {
            ids.sort_unstable();
            ids.dedup();
        }
    }
}
