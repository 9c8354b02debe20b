//! Textures: handles that are made without a device and work with every backend.

mod format;
mod target;

use daybook_base::{Filter, Image, Sampler};
use glam::UVec2;

pub use format::PixelFormat;
pub use target::RenderTarget;

use crate::resource::{
    History, KeptStorage, Origin, Patch, Storage, StorageFormat, coverage_to_rgba,
};
use crate::{DrawError, PixelRect};

/// A picture to draw with, or a view of part of one, together with its sampler.
///
/// It is cheap to clone. Small textures share atlas pages by themselves and large ones share a draw
/// call, so drawing many different ones does not end a batch. The pixels stay in memory, so the
/// texture outlives any backend.
///
/// ```
/// use daybook_journal::{PixelFormat, PixelRect, Texture};
///
/// let sheet = Texture::new([64, 16], PixelFormat::Rgba8, &[255; 64 * 16 * 4])?;
/// let second_frame = sheet.region(PixelRect::new(16, 0, 16, 16))?;
/// # Ok::<(), daybook_journal::DrawError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Texture {
    storage: Storage,
    view: View,
    /// [`View::packed`], so that a draw compares two numbers.
    packed_view: [u64; 2],
}

/// The part of a storage that a texture shows, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct View {
    pub(crate) region: PixelRect,
    pub(crate) layer: u16,
    pub(crate) sampler: Sampler,
}

impl View {
    /// The bits that the first word of [`View::packed`] takes.
    const SAMPLER_AND_LAYER_BITS: u32 = 20;

    /// The sampler and the layer in one word, and the region in another.
    #[inline]
    fn packed(&self) -> [u64; 2] {
        let Sampler { min, mag, mipmap, wrap_u, wrap_v, is_anisotropic, .. } = self.sampler;
        let mipmap = mipmap.map_or(0, |filter: Filter| filter as u64 + 1);
        let sampler = min as u64
            | (mag as u64) << 1
            | mipmap << 2
            | (wrap_u as u64) << 4
            | (wrap_v as u64) << 6;
        let pair = |point: UVec2| u64::from(point.x | point.y << 16);
        [
            sampler | u64::from(is_anisotropic) << 8 | u64::from(self.layer) << 9,
            pair(self.region.origin) | pair(self.region.size) << 32,
        ]
    }
}

/// Equal for two textures that show the same pixels in the same way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TextureKey {
    pub(crate) pixels: u64,
    pub(crate) region: u64,
}

impl TextureKey {
    /// No real texture has an empty region.
    pub(crate) const UNLIKE_ANY: Self = Self { pixels: 1, region: 0 };

    /// The default key stands for no texture.
    #[inline(always)]
    pub(crate) fn of(texture: Option<&Texture>) -> Self {
        let Some(Texture { storage, packed_view: [sampler_and_layer, region], .. }) = texture
        else {
            return Self::default();
        };
        let pixels = storage.version() << View::SAMPLER_AND_LAYER_BITS | sampler_and_layer;
        Self { pixels, region: *region }
    }
}

/// A texture with the pixels that it had when it was recorded.
#[derive(Debug)]
pub(crate) struct KeptTexture {
    storage: KeptStorage,
    view: View,
}

impl KeptTexture {
    pub(crate) fn new(texture: &Texture) -> Self {
        Self { storage: KeptStorage::new(texture.storage.revision()), view: texture.view }
    }

    pub(crate) fn get(&self) -> Texture {
        Texture::viewing(self.storage.get().clone(), self.view)
    }
}

impl Texture {
    /// The longest side of any texture. A device may allow less, which a flush reports.
    pub const MAX_SIDE_PX: u32 = 32_768;

    /// The most layers of any array texture. A device may allow fewer, which a flush reports.
    pub const MAX_ARRAY_LAYERS: u32 = 2048;

    /// A texture from tightly packed rows, the top one first.
    pub fn new(
        size_px: impl Into<UVec2>,
        format: PixelFormat,
        bytes: &[u8],
    ) -> Result<Self, DrawError> {
        Self::from_layers(size_px.into(), None, format, bytes)
    }

    /// An array texture from `layers` pictures, one after another. A mesh's third texture
    /// coordinate picks the layer, counted from the one that [`Texture::layer`] chose.
    pub fn array(
        size_px: impl Into<UVec2>,
        layers: u32,
        format: PixelFormat,
        bytes: &[u8],
    ) -> Result<Self, DrawError> {
        Self::from_layers(size_px.into(), Some(layers), format, bytes)
    }

    /// A texture from an image, such as a decoded PNG or JPEG.
    pub fn from_image(image: &Image) -> Result<Self, DrawError> {
        Self::new(image.size_px(), PixelFormat::Rgba8, image.rgba())
    }

    /// A stand-in for a premultiplied RGBA texture of the host's, which the backend must import.
    pub fn hosted(size_px: impl Into<UVec2>) -> Result<Self, DrawError> {
        let size_px = size_px.into();
        DrawError::check_size(size_px, Self::MAX_SIDE_PX)?;
        let history = History::default();
        Ok(Self::whole(Storage::new(size_px, None, StorageFormat::Rgba8, Origin::Host, history)))
    }

    /// The image with every alpha at 255. Premultiplying would lose the colour under a low alpha.
    pub(crate) fn from_image_without_alpha(image: &Image) -> Result<Self, DrawError> {
        let bytes = format::map_pixels(image.rgba(), |[r, g, b, _]| [r, g, b, 255]);
        Self::new(image.size_px(), PixelFormat::Rgba8Premultiplied, &bytes)
    }

    fn from_layers(
        size_px: UVec2,
        array_layers: Option<u32>,
        format: PixelFormat,
        bytes: &[u8],
    ) -> Result<Self, DrawError> {
        let layers = array_layers.unwrap_or(1);
        DrawError::check_size(size_px * layers.min(1), Self::MAX_SIDE_PX)?;
        DrawError::check_limit(
            "the number of array layers",
            layers.into(),
            Self::MAX_ARRAY_LAYERS.into(),
        )?;
        format.check_length(size_px, layers, bytes)?;
        let region = PixelRect::of_size(size_px);
        let history = (0..)
            .zip(bytes.chunks_exact(bytes.len() / layers as usize))
            .map(|(layer, bytes)| Patch { region, layer, bytes: format.convert(bytes) })
            .collect();
        Ok(Self::whole(Storage::new(
            size_px,
            array_layers,
            format.stored_as(),
            Origin::Pixels,
            history,
        )))
    }

    fn whole(storage: Storage) -> Self {
        let region = PixelRect::of_size(storage.size_px());
        Self::viewing(storage, View { region, layer: 0, sampler: Sampler::LINEAR })
    }

    #[inline]
    fn viewing(storage: Storage, view: View) -> Self {
        Self { storage, view, packed_view: view.packed() }
    }

    /// The size of this view.
    #[inline]
    pub fn size_px(&self) -> UVec2 {
        self.view.region.size
    }

    /// The same pixels with another sampler. The first is [`Sampler::LINEAR`].
    #[must_use]
    pub fn with_sampler(&self, sampler: Sampler) -> Self {
        self.with_view(View { sampler, ..self.view })
    }

    /// A view of part of this texture. Coordinates from 0 to 1 span the part, wrap around it, and
    /// never reach its neighbours, even in the smaller mipmaps. It is cheap enough for every draw.
    #[inline]
    pub fn region(&self, region: PixelRect) -> Result<Self, DrawError> {
        let view = View { region: self.locate(region)?, ..self.view };
        Ok(Self {
            storage: self.storage.clone(),
            view,
            packed_view: [self.packed_view[0], view.packed()[1]],
        })
    }

    /// A view of one layer of an array texture.
    pub fn layer(&self, index: u32) -> Result<Self, DrawError> {
        let count = self.storage.array_layers().unwrap_or(1);
        if index >= count {
            return Err(DrawError::IndexOutOfRange {
                what: "array layers",
                index,
                count: count as usize,
            });
        }
        Ok(self.with_view(View { layer: index as u16, ..self.view }))
    }

    /// Replaces the pixels of this view, for every view that shares them. Draws that are already
    /// logged or recorded keep the old ones. To update a part, update its [`Texture::region`].
    ///
    /// An RGBA texture takes any format, and a one-channel texture keeps the alpha of RGBA pixels.
    pub fn update(&self, format: PixelFormat, bytes: &[u8]) -> Result<(), DrawError> {
        if self.storage.origin() != Origin::Pixels {
            return Err(DrawError::NotUpdatable);
        }
        format.check_length(self.size_px(), 1, bytes)?;
        let bytes = match (format.stored_as(), self.storage.format()) {
            (StorageFormat::R8, StorageFormat::Rgba8) => coverage_to_rgba(bytes),
            (StorageFormat::Rgba8, StorageFormat::R8) => {
                bytes.iter().skip(3).step_by(4).copied().collect()
            }
            _ => format.convert(bytes),
        };
        self.storage.update(Patch {
            region: self.view.region,
            layer: self.view.layer.into(),
            bytes,
        });
        Ok(())
    }

    /// The texture object that backends know this by.
    #[inline]
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    #[inline]
    pub(crate) fn view(&self) -> &View {
        &self.view
    }

    #[inline]
    fn with_view(&self, view: View) -> Self {
        Self::viewing(self.storage.clone(), view)
    }

    /// Where in the storage a region of this view is.
    #[inline]
    fn locate(&self, region: PixelRect) -> Result<PixelRect, DrawError> {
        let end = region.origin.saturating_add(region.size);
        if region.size.min_element() == 0 || end.cmpgt(self.size_px()).any() {
            return Err(DrawError::RegionOutOfBounds { region, size_px: self.size_px() });
        }
        Ok(PixelRect { origin: self.view.region.origin + region.origin, ..region })
    }
}
