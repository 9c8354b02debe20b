//! How a layer finds its texels. Whatever can go into the table does, because what remains in the
//! binding is state, and a change of state ends a batch.

use daybook_base::{Sampler, Wrap};
use glam::UVec2;

use crate::atlas::Atlas;
use crate::ir::Revision;
use crate::{PixelRect, Texture};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Binding {
    pub(crate) source: Source,
    pub(crate) sampler: Sampler,
    pub(crate) addressing: Addressing,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// A page of the journal's atlas, which may gain tiles until the flush.
    Page(usize),
    Texture(Revision),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Addressing {
    /// Each record names its own [`TexelRegion`], and is clamped to it.
    Folded,
    /// Every record reads this part of the texture.
    Fixed { region: PixelRect, array_layer: u16 },
}

/// A region and an array layer in two words: for each axis, 13 bits of origin, 13 of size less
/// one, and half of the layer's 12.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TexelRegion(pub(super) [u32; 2]);

impl TexelRegion {
    const MAX_SIDE_PX: u32 = 1 << 13;

    fn new(origin: UVec2, size: UVec2, array_layer: u16) -> Self {
        let layer = UVec2::new(u32::from(array_layer) & 63, u32::from(array_layer) >> 6);
        Self((origin | (size - 1) << 13_u32 | layer << 26_u32).into())
    }
}

impl Binding {
    pub(crate) fn fixed(texture: &Texture) -> Self {
        let view = texture.view();
        Self {
            source: Source::Texture(texture.storage().revision()),
            sampler: view.sampler,
            addressing: Addressing::Fixed { region: view.region, array_layer: view.layer },
        }
    }

    /// `None` if the sampler needs more than a clamp in the shader can give.
    pub(crate) fn folded(
        texture: &Texture,
        atlas: Option<&mut Atlas>,
    ) -> Option<(Self, TexelRegion)> {
        let (storage, view) = (texture.storage(), texture.view());
        let sampler = view.sampler;
        let can_fold = sampler.mipmap.is_none()
            && sampler.min == sampler.mag
            && (sampler.wrap_u, sampler.wrap_v) == (Wrap::Clamp, Wrap::Clamp)
            && storage.size_px().max_element() <= TexelRegion::MAX_SIDE_PX;
        if !can_fold {
            return None;
        }
        let (source, offset) = match atlas.and_then(|atlas| atlas.place(storage)) {
            Some((page, origin)) => (Source::Page(page), origin),
            None => (Source::Texture(storage.revision()), UVec2::ZERO),
        };
        let region = TexelRegion::new(offset + view.region.origin, view.region.size, view.layer);
        Some((Self { source, sampler, addressing: Addressing::Folded }, region))
    }

    /// The texture, unless it is a page of the journal's atlas.
    pub(crate) fn texture(&self) -> Option<&Revision> {
        match &self.source {
            Source::Page(_) => None,
            Source::Texture(revision) => Some(revision),
        }
    }

    pub(crate) fn revision(&self, atlas: &mut Atlas) -> Revision {
        match &self.source {
            Source::Page(page) => atlas.revision(*page),
            Source::Texture(revision) => revision.clone(),
        }
    }
}
