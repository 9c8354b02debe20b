//! Image files, through the `image` crate, whose types stay out of the public API.

use std::io::Cursor;
use std::path::Path;

use glam::UVec2;
use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader};

use crate::color_profile::to_srgb;
use crate::{Image, ImageError};

impl Image {
    /// Reads a PNG (feature `png`) or JPEG (feature `jpeg`) file, whatever its name ends in.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ImageError> {
        ImageError::in_file(path.as_ref(), |path| Self::decode(&crate::files::read_file(path)?))
    }

    /// Reads the bytes of an image file. A photograph is turned upright, as its EXIF data says,
    /// and colours are converted from the file's profile to sRGB.
    pub fn decode(bytes: &[u8]) -> Result<Self, ImageError> {
        let (mut stored, orientation, icc_profile) = read(bytes)?;
        stored.apply_orientation(orientation);
        Self::from_stored(stored, icc_profile)
    }

    /// [`decode`](Self::decode) for a model's texture, whose coordinates refer to the pixels as
    /// they are stored, whichever way up that is.
    pub fn decode_unturned(bytes: &[u8]) -> Result<Self, ImageError> {
        let (stored, _, icc_profile) = read(bytes)?;
        Self::from_stored(stored, icc_profile)
    }

    /// The same for pixels that are data, or that belong to a format which fixes their colour
    /// space, as glTF does.
    pub fn decode_as_stored(bytes: &[u8]) -> Result<Self, ImageError> {
        Self::from_stored(read(bytes)?.0, None)
    }

    fn from_stored(stored: DynamicImage, icc_profile: Option<Vec<u8>>) -> Result<Self, ImageError> {
        let size_px = UVec2::new(stored.width(), stored.height());
        let is_deep = stored.color().bytes_per_pixel() > stored.color().channel_count();
        let deep_levels = is_deep.then(|| levels(stored.to_rgba16().as_raw(), 1));
        let rgba = stored.into_rgba8().into_raw();
        let Some(srgb) = icc_profile.and_then(|profile| to_srgb(&profile, &rgba)) else {
            return Ok(Self::new(size_px, rgba)?.with_levels(deep_levels));
        };
        let levels = deep_levels.unwrap_or_else(|| levels(&rgba, 257));
        Ok(Self::new(size_px, srgb)?.with_levels(Some(levels)))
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

    /// Writes this image to a PNG file. An existing file is replaced only once the new one is
    /// complete.
    #[cfg(feature = "png")]
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), ImageError> {
        ImageError::in_file(path.as_ref(), |path| {
            let png = self.encode_png()?;
            Ok(crate::Draft::write(path, |out| out.write_all(&png))?.commit()?)
        })
    }
}

/// The pixels of a file, which way up they are, and its colour profile.
fn read(bytes: &[u8]) -> Result<(DynamicImage, Orientation, Option<Vec<u8>>), ImageError> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?;
    #[cfg(feature = "jpeg")]
    let is_jpeg = reader.format() == Some(image::ImageFormat::Jpeg);
    let mut decoder = reader.into_decoder().map_err(codec)?;
    // The header is checked before anything is allocated for it.
    Image::byte_len(decoder.dimensions().into())?;
    #[cfg(feature = "jpeg")]
    if is_jpeg && jpeg_is_cut_short(bytes) {
        return Err(ImageError::Codec("the JPEG is cut short".into()));
    }
    let orientation = decoder.orientation().map_err(codec)?;
    let icc_profile = decoder.icc_profile().ok().flatten();
    Ok((DynamicImage::from_decoder(decoder).map_err(codec)?, orientation, icc_profile))
}

/// `image` runs its decoder in a lenient mode, which forgives the harmless faults of real files
/// but also paints missing rows grey. The strict mode is asked about that one fault.
#[cfg(feature = "jpeg")]
fn jpeg_is_cut_short(bytes: &[u8]) -> bool {
    use zune_jpeg::errors::DecodeErrors;
    use zune_jpeg::zune_core::options::DecoderOptions;

    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    if bytes.ends_with(&END_OF_IMAGE) {
        return false;
    }
    let options = DecoderOptions::default()
        .set_strict_mode(true)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    // Some cameras leave out only the end marker.
    let ended = Cursor::new([bytes, &END_OF_IMAGE].concat());
    let decoded = zune_jpeg::JpegDecoder::new_with_options(ended, options).decode();
    matches!(decoded, Err(DecodeErrors::ExhaustedData | DecodeErrors::IoErrors(_)))
}

/// The mean of each pixel's red, green and blue, which `scale` brings to 16 bits.
fn levels<T: Copy + Into<u32>>(rgba: &[T], scale: u32) -> Vec<u16> {
    let mean = |&[r, g, b, _]: &[T; 4]| (r.into() + g.into() + b.into()) * scale / 3;
    rgba.as_chunks().0.iter().map(|pixel| mean(pixel) as u16).collect()
}

fn codec(error: image::ImageError) -> ImageError {
    ImageError::Codec(error.to_string())
}
