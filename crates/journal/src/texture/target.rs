//! Textures that are drawn into.

use glam::UVec2;

use super::Texture;
use crate::resource::{History, Origin, Storage, StorageFormat};
use crate::{DrawError, Msaa};

/// A texture that can be drawn into, with [`Journal::push_target`](crate::Journal::push_target).
///
/// It starts transparent. Its pixels live on the backend alone, so they are lost with it.
#[derive(Clone, Debug)]
pub struct RenderTarget {
    texture: Texture,
    scale_factor: f32,
}

impl RenderTarget {
    /// A target of this size, with a scale factor of 1 and one sample per pixel.
    pub fn new(size_px: impl Into<UVec2>) -> Result<Self, DrawError> {
        Self::multisampled(size_px, Msaa::Off)
    }

    /// A target of this size with anti-aliasing.
    pub fn multisampled(size_px: impl Into<UVec2>, msaa: Msaa) -> Result<Self, DrawError> {
        let size_px = size_px.into();
        DrawError::check_size(size_px, Texture::MAX_SIDE_PX)?;
        let origin = Origin::Target(msaa);
        let storage = Storage::new(size_px, None, StorageFormat::Rgba8, origin, History::default());
        Ok(Self { texture: Texture::whole(storage), scale_factor: 1.0 })
    }

    /// The same target, drawn into at this many pixels per logical pixel.
    #[must_use]
    pub fn with_scale_factor(self, scale_factor: f32) -> Self {
        Self { scale_factor, ..self }
    }

    /// Pixels per logical pixel.
    pub fn scale_factor(&self) -> f32 {
        self.scale_factor
    }

    /// The target as a texture to draw with.
    pub fn texture(&self) -> &Texture {
        &self.texture
    }
}
