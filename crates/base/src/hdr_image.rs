//! Pictures of light, whose values go far above 1.

use std::path::Path;

use glam::{UVec2, Vec3};
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder};

use crate::{Image, ImageError};

/// Linear colours of any brightness, with row 0 on top. It is never empty.
#[derive(Clone)]
pub struct HdrImage {
    size_px: UVec2,
    rgb: Vec<f32>,
}

impl HdrImage {
    /// Reads a Radiance `.hdr` file of at most [`Image::MAX_PIXELS`].
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImageError> {
        ImageError::in_file(path.as_ref(), |path| Self::decode(&crate::files::read_file(path)?))
    }

    /// Reads the bytes of such a file.
    pub fn decode(bytes: &[u8]) -> Result<Self, ImageError> {
        let refused =
            |cause| ImageError::Codec(format!("this cannot be read as Radiance HDR: {cause}"));
        // Some programs name themselves where the format wants the word RADIANCE.
        let decoder = HdrDecoder::new_nonstrict(bytes).map_err(refused)?;
        let size_px = decoder.dimensions().into();
        // No run is longer than 128 pixels, so a header that promises more is refused before memory
        // is taken.
        if Image::byte_len(size_px)? / 256 > bytes.len() {
            return Err(ImageError::Codec("the Radiance HDR file is cut short".into()));
        }
        Ok(Self {
            size_px,
            rgb: DynamicImage::from_decoder(decoder).map_err(refused)?.into_rgb32f().into_raw(),
        })
    }

    /// Width and height.
    pub fn size_px(&self) -> UVec2 {
        self.size_px
    }

    /// The rows, top first.
    pub fn pixels(&self) -> &[Vec3] {
        bytemuck::cast_slice(&self.rgb)
    }
}

impl std::fmt::Debug for HdrImage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "HdrImage({}x{})", self.size_px.x, self.size_px.y)
    }
}
