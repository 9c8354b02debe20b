//! What a face says about how it is drawn, in terms that need no graphics API.

use crate::Sampler;

/// What a face's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// Fragments with alpha of at least this cutoff (out of 255) are opaque; the rest are dropped.
    Mask(u8),
    /// Alpha is opacity.
    Blend,
}

/// How a face is drawn. A face without one leaves all this to the material it is drawn with.
///
/// The default is untextured, opaque and one-sided.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Surface {
    /// The texture, as an index into those of the face's own collection.
    pub texture: Option<usize>,
    /// How the texture is sampled.
    pub sampler: Sampler,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether the back is drawn too.
    pub double_sided: bool,
    /// Whether the back is hidden even by a material that draws both sides, as glTF can ask.
    pub hides_back: bool,
}

impl Surface {
    /// Sets the index of the texture.
    #[must_use]
    pub const fn with_texture(self, texture: usize) -> Self {
        Self { texture: Some(texture), ..self }
    }

    /// Sets how the texture is sampled.
    #[must_use]
    pub const fn with_sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }

    /// Sets what alpha means.
    #[must_use]
    pub const fn with_alpha_mode(self, alpha_mode: AlphaMode) -> Self {
        Self { alpha_mode, ..self }
    }

    /// Sets whether the back is drawn too.
    #[must_use]
    pub const fn with_double_sided(self, double_sided: bool) -> Self {
        Self { double_sided, hides_back: self.hides_back && !double_sided, ..self }
    }
}
