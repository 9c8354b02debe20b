//! Which parts of the record format a draw call uses. Its program reads those and no others.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Needs(u16);

impl Needs {
    pub(crate) const NOTHING: Self = Self(0);
    pub(crate) const CROP: Self = Self(1);
    /// Depths, colours of corners, or a matrix.
    pub(crate) const PLACING: Self = Self(1 << 1);
    /// A rectangular clip, unless a scissor does the cutting.
    pub(crate) const RECT_CLIP: Self = Self(1 << 2);
    pub(crate) const SHAPED_CLIP: Self = Self(1 << 3);
    pub(crate) const MASKS: Self = Self(1 << 4);
    /// Masks whose pixels are not the target's.
    pub(crate) const FILTERED_MASKS: Self = Self(1 << 5 | Self::MASKS.0);
    pub(crate) const ROUNDED_RECTS: Self = Self(1 << 6);
    pub(crate) const ALL_SHAPES: Self = Self(1 << 7 | Self::ROUNDED_RECTS.0);
    pub(crate) const SEGMENTS: Self = Self(1 << 8);
    /// Gradients that a sampler cannot do by itself.
    pub(crate) const RAMPS: Self = Self(1 << 9);
    /// A hook's uniforms, which differ within the draw call.
    pub(crate) const UNIFORMS: Self = Self(1 << 10);

    /// A rectangular clip within a recording.
    pub(crate) const RECORDED_CLIP: Self = Self(1 << 11);
    /// The links of several replays. As a branch on a uniform, this would have lavapipe compile the
    /// vertex shader again for every draw call, and leak it.
    pub(crate) const REPLAY_LINKS: Self = Self(1 << 12);
    /// An offset for each record, because they are in several layers.
    pub(crate) const OFFSETS: Self = Self(1 << 13);

    /// Those that cost time at every pixel.
    pub(crate) const FOR_PIXELS: Self = Self(
        !(Self::CROP.0
            | Self::PLACING.0
            | Self::RECT_CLIP.0
            | Self::REPLAY_LINKS.0
            | Self::OFFSETS.0),
    );

    /// These needs, with all others of the first tier that meets them. A program for each mixture
    /// would mean a pause to compile one whenever something new came into view.
    pub(crate) fn rounded_up(self) -> Self {
        let placed = Self::CROP | Self::PLACING;
        let cut = placed | Self::RECT_CLIP;
        let common = cut | Self::ROUNDED_RECTS | Self::MASKS | Self::SEGMENTS | Self::SHAPED_CLIP;
        let all = common | Self::ALL_SHAPES | Self::FILTERED_MASKS | Self::RAMPS;
        let tiers = [
            Self::NOTHING,
            Self::CROP,
            placed,
            cut,
            cut | Self::ROUNDED_RECTS,
            cut | Self::MASKS,
            cut | Self::SEGMENTS,
            cut | Self::ROUNDED_RECTS | Self::SHAPED_CLIP,
            common,
            common | Self::RAMPS,
        ];
        let tiered =
            self.without(Self::UNIFORMS | Self::RECORDED_CLIP | Self::REPLAY_LINKS | Self::OFFSETS);
        self | tiers.into_iter().find(|tier| tier.has(tiered)).unwrap_or(all)
    }

    #[inline]
    pub(crate) fn has(self, all_of: Self) -> bool {
        self.0 & all_of.0 == all_of.0
    }

    #[inline]
    pub(crate) fn has_any(self, of: Self) -> bool {
        self.0 & of.0 != 0
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl std::ops::BitOr for Needs {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitOrAssign for Needs {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
