//! Image files, through the `image` crate, whose types stay out of the public API.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::{Image, ImageError};

impl Image {
    /// Reads a PNG (feature `png`) or JPEG (feature `jpeg`) file, whatever its name ends in.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImageError> {
        in_file(path.as_ref(), |path| Self::decode(&std::fs::read(path)?))
    }

    /// Reads the bytes of an image file. A photograph is turned upright, as its EXIF data says.
    pub fn decode(bytes: &[u8]) -> Result<Self, ImageError> {
        let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
        let mut decoder = reader.into_decoder().map_err(codec)?;
        // The header is checked before anything is allocated for it.
        Self::byte_len(decoder.dimensions().into())?;
        let orientation = decoder.orientation().map_err(codec)?;
        let mut decoded = DynamicImage::from_decoder(decoder).map_err(codec)?;
        decoded.apply_orientation(orientation);
        let rgba = decoded.into_rgba8();
        Self::new(rgba.dimensions().into(), rgba.into_raw())
    }

    /// The bytes of a PNG file of this image.
    #[cfg(feature = "png")]
    pub fn encode_png(&self) -> Result<Vec<u8>, ImageError> {
        use image::ImageEncoder;
        let mut bytes = Vec::new();
        let size_px = self.size_px();
        image::codecs::png::PngEncoder::new(&mut bytes)
            .write_image(self.rgba(), size_px.x, size_px.y, image::ExtendedColorType::Rgba8)
            .map_err(codec)?;
        Ok(bytes)
    }

    /// Writes this image to a PNG file.
    #[cfg(feature = "png")]
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), ImageError> {
        in_file(path.as_ref(), |path| Ok(std::fs::write(path, self.encode_png()?)?))
    }
}

fn in_file<T>(
    path: &Path,
    work: impl FnOnce(&Path) -> Result<T, ImageError>,
) -> Result<T, ImageError> {
    work(path).map_err(|cause| ImageError::File { path: path.to_owned(), cause: Box::new(cause) })
}

fn codec(error: image::ImageError) -> ImageError {
    ImageError::Codec(error.to_string())
}
