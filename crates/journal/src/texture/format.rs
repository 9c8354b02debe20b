//! The forms in which users hand over pixels.

use std::sync::Arc;

use daybook_base::Color;
use glam::UVec2;

use crate::DrawError;
use crate::resource::StorageFormat;

/// The layout of the bytes that a texture is made or updated from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PixelFormat {
    /// sRGB red, green, blue and straight alpha, as in image files.
    Rgba8,
    /// The same, with the colours already multiplied by alpha.
    Rgba8Premultiplied,
    /// One byte of coverage, which is drawn as white of that alpha.
    Alpha8,
}

impl PixelFormat {
    pub(super) fn stored_as(self) -> StorageFormat {
        match self {
            Self::Rgba8 | Self::Rgba8Premultiplied => StorageFormat::Rgba8,
            Self::Alpha8 => StorageFormat::R8,
        }
    }

    pub(super) fn check_length(
        self,
        size_px: UVec2,
        layers: u32,
        bytes: &[u8],
    ) -> Result<(), DrawError> {
        let factors = [size_px.x, size_px.y, layers].map(|factor| factor as usize);
        let expected =
            factors.into_iter().fold(self.stored_as().pixel_bytes(), usize::saturating_mul);
        if bytes.len() != expected {
            return Err(DrawError::WrongByteCount { expected, actual: bytes.len() });
        }
        Ok(())
    }

    /// Pixels of this format as they are stored.
    pub(super) fn convert(self, bytes: &[u8]) -> Arc<[u8]> {
        match self {
            Self::Rgba8 => {
                map_pixels(bytes, |[r, g, b, a]| Color::rgba(r, g, b, a).premultiplied())
            }
            Self::Rgba8Premultiplied | Self::Alpha8 => bytes.into(),
        }
    }
}

pub(super) fn map_pixels(rgba: &[u8], map: impl Fn([u8; 4]) -> [u8; 4]) -> Arc<[u8]> {
    let mut bytes = Arc::<[u8]>::from(rgba);
    for pixel in Arc::make_mut(&mut bytes).as_chunks_mut().0 {
        *pixel = map(*pixel);
    }
    bytes
}
