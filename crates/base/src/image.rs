//! Pixels as an immutable, shared value, so that a mesh or a logged draw can hold on to them.

use std::any::Any;
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, Weak};

use glam::UVec2;

use crate::{Color, Id};

/// Straight sRGB pixels with alpha, row 0 on top. Never empty, and cheap to clone.
///
/// Two images are equal when their sizes and pixels are.
#[derive(Clone)]
pub struct Image {
    id: Id,
    size_px: UVec2,
    rgba: Arc<Vec<u8>>,
    /// The grey levels that its file stored, where `rgba` has lost them to rounding or a profile.
    levels: Option<Arc<[u16]>>,
}

/// Why an image could not be made, read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// A side is zero, or there are more than [`Image::MAX_PIXELS`].
    #[error("an image of {}x{} px is empty or has over {} pixels", .size_px.x, .size_px.y, Image::MAX_PIXELS)]
    BadSize {
        /// The size asked for.
        size_px: UVec2,
    },
    /// The data is not four bytes for each pixel.
    #[error("the image needs {expected} bytes of RGBA, but {found} were given")]
    BadLength {
        /// Four times the pixel count.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// The bytes are damaged, or in a format whose cargo feature is off.
    #[error("{0}")]
    Codec(String),
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// One of the other errors, with the file it concerns.
    #[error("{}: {cause}", .path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        cause: Box<ImageError>,
    },
}

#[cfg(any(feature = "png", feature = "jpeg", feature = "hdr"))]
impl ImageError {
    /// Does `work`, and names the file in its error.
    pub(crate) fn in_file<T>(
        path: &std::path::Path,
        work: impl FnOnce(&std::path::Path) -> Result<T, Self>,
    ) -> Result<T, Self> {
        work(path).map_err(|cause| Self::File { path: path.to_owned(), cause: Box::new(cause) })
    }
}

impl Image {
    /// The most pixels an image can have: 16384 squared, which is 1 GiB.
    pub const MAX_PIXELS: u64 = 1 << 28;

    /// An image from rows of RGBA bytes.
    pub fn new(size_px: UVec2, rgba: Vec<u8>) -> Result<Self, ImageError> {
        let expected = Self::byte_len(size_px)?;
        if rgba.len() != expected {
            return Err(ImageError::BadLength { expected, found: rgba.len() });
        }
        Ok(Self { id: Id::next(), size_px, rgba: Arc::new(rgba), levels: None })
    }

    /// An image whose pixel at `(x, y)` is `pixel(x, y)`.
    pub fn from_fn(
        size_px: UVec2,
        mut pixel: impl FnMut(u32, u32) -> Color,
    ) -> Result<Self, ImageError> {
        let mut rgba = Vec::with_capacity(Self::byte_len(size_px)?);
        for y in 0..size_px.y {
            rgba.extend((0..size_px.x).flat_map(|x| pixel(x, y).to_array()));
        }
        Self::new(size_px, rgba)
    }

    #[cfg(any(feature = "png", feature = "jpeg"))]
    pub(crate) fn with_levels(self, levels: Option<Vec<u16>>) -> Self {
        Self { levels: levels.map(Arc::from), ..self }
    }

    pub(crate) fn byte_len(size_px: UVec2) -> Result<usize, ImageError> {
        match u64::from(size_px.x) * u64::from(size_px.y) {
            pixels @ 1..=Self::MAX_PIXELS => Ok(pixels as usize * 4),
            _ => Err(ImageError::BadSize { size_px }),
        }
    }

    /// The identity that clones share.
    #[inline]
    pub fn id(&self) -> Id {
        self.id
    }

    /// A reference that dies with the last clone, which tells a cache when to drop what it made of
    /// this.
    pub fn liveness(&self) -> Weak<dyn Any + Send + Sync> {
        Arc::<Vec<u8>>::downgrade(&self.rgba)
    }

    /// Width and height.
    #[inline]
    pub fn size_px(&self) -> UVec2 {
        self.size_px
    }

    /// The rows, top first, four bytes a pixel.
    #[inline]
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    /// The pixel at `(x, y)`; beyond an edge, the nearest one.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        bytemuck::cast_slice(self.rgba())[self.index(x, y)]
    }

    /// The mean of red, green and blue at `(x, y)`, from 0 to 1, for an image that holds heights
    /// or other data. It has all 16 bits of a file that has them, and ignores a colour profile.
    #[inline]
    pub fn level(&self, x: u32, y: u32) -> f32 {
        match &self.levels {
            Some(levels) => f32::from(levels[self.index(x, y)]) / f32::from(u16::MAX),
            None => self.pixel(x, y).to_vec4().truncate().element_sum() / 3.0,
        }
    }

    #[inline]
    fn index(&self, x: u32, y: u32) -> usize {
        let at = UVec2::new(x, y).min(self.size_px - 1);
        (at.y * self.size_px.x + at.x) as usize
    }
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
            || (self.size_px == other.size_px
                && self.rgba == other.rgba
                && self.levels == other.levels)
    }
}

impl Eq for Image {}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Image({}x{})", self.size_px.x, self.size_px.y)
    }
}
