//! How an image is filtered and wrapped when it is drawn, in terms that need no graphics API.

/// How texels are combined into a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filter {
    /// The closest one.
    Nearest,
    /// A weighted mean of the neighbours.
    Linear,
}

/// What lies outside texture coordinates 0..1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The edge, continued.
    Clamp,
    /// The image again.
    Repeat,
    /// The image again, every other copy mirrored.
    Mirror,
}

/// How a texture is sampled. The default is [`Sampler::LINEAR`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampler {
    /// The filter where the texture is drawn smaller than it is.
    pub min: Filter,
    /// The filter where it is drawn larger.
    pub mag: Filter,
    /// The filter between mipmap levels; `None` uses no mipmaps.
    pub mipmap: Option<Filter>,
    /// Horizontal wrapping.
    pub wrap_u: Wrap,
    /// Vertical wrapping.
    pub wrap_v: Wrap,
    /// Whether it stays sharp when seen at a slant, where the device can do that. It counts only
    /// with mipmaps and with linear filters throughout.
    pub is_anisotropic: bool,
}

impl Sampler {
    /// Smooth and clamped, without mipmaps.
    pub const LINEAR: Self = Self {
        min: Filter::Linear,
        mag: Filter::Linear,
        mipmap: None,
        wrap_u: Wrap::Clamp,
        wrap_v: Wrap::Clamp,
        is_anisotropic: false,
    };

    /// Blocky and clamped, without mipmaps.
    pub const NEAREST: Self = Self::LINEAR.with_filters(Filter::Nearest, Filter::Nearest);

    /// Sets the filters for minifying and magnifying.
    #[must_use]
    pub const fn with_filters(self, min: Filter, mag: Filter) -> Self {
        Self { min, mag, ..self }
    }

    /// Uses mipmaps, with this filter between levels.
    #[must_use]
    pub const fn with_mipmaps(self, between_levels: Filter) -> Self {
        Self { mipmap: Some(between_levels), ..self }
    }

    /// Sets whether it stays sharp at a slant. Such a texture shares no draw call with others.
    #[must_use]
    pub const fn with_anisotropy(self, is_anisotropic: bool) -> Self {
        Self { is_anisotropic, ..self }
    }

    /// The most samples that a device should take along a slant.
    pub fn anisotropy(self) -> u16 {
        let is_smooth = [Some(self.min), Some(self.mag), self.mipmap] == [Some(Filter::Linear); 3];
        if self.is_anisotropic && is_smooth { 8 } else { 1 }
    }

    /// Sets the wrapping of each axis.
    #[must_use]
    pub const fn with_wrap(self, u: Wrap, v: Wrap) -> Self {
        Self { wrap_u: u, wrap_v: v, ..self }
    }
}

impl Default for Sampler {
    fn default() -> Self {
        Self::LINEAR
    }
}
