//! SVG. usvg resolves a file into groups of paths, and those become a recording, whose paths, clips
//! and layers are made anew for the pixels that they land on.
//!
//! | File | Does |
//! |---|---|
//! | `source` | Turns bytes into XML, and has usvg read that |
//! | `weight`, `omissions` | Look at the XML first, for what is too large and for what will be left out |
//! | `outline` | Makes one region of all that the tree paints |
//! | `images` | Finds what an `<image>` names |
//! | `drawing`, `paints`, `filters` | Record usvg's tree |

mod drawing;
mod error;
mod filters;
mod images;
mod omissions;
mod outline;
mod paints;
mod path_data;
mod source;
mod tally;
mod weight;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use daybook_base::Color;
use daybook_journal::{Journal, Recording, Rect};
use glam::Vec2;

pub use self::error::{SvgError, SvgErrorKind};
pub use self::outline::SvgOutline;
pub use self::path_data::PathDataError;
use self::source::Source;
use self::tally::Tally;
use crate::Fonts;
use crate::text::SvgFonts;

/// A drawing, which is sharp under any matrix and batches with everything else. It is cheap to
/// clone.
///
/// ```
/// use daybook_journal::{Journal, Rect};
/// use daybook_paint::{Canvas, Svg};
///
/// let dot = Svg::from_bytes(r#"<svg viewBox="0 0 2 2"><circle cx="1" cy="1" r="1"/></svg>"#)?;
/// let mut journal = Journal::new([640, 480]);
/// journal.draw_svg(&dot, Rect::new(20.0, 20.0, 24.0, 24.0));
/// # Ok::<(), daybook_paint::SvgError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Svg {
    drawing: Recording,
    size: Vec2,
    warnings: Arc<[String]>,
    files: Arc<[PathBuf]>,
}

/// # Limits
///
/// A file that is past one is refused before it is drawn.
impl Svg {
    /// The most bytes in a file, once it is unpacked, together with the files that it names.
    pub const MAX_BYTES: u64 = 1 << 28;
    /// The deepest nesting of elements, where one that is referred to counts as inside the other.
    pub const MAX_DEPTH: u64 = 256;
    /// The most elements, with each counted every time that it is used, and once more for every 256
    /// bytes of its attributes and text.
    pub const MAX_ELEMENTS: u64 = 1_000_000;
    /// The most area in all layers and steps of filters, as a multiple of the drawing's own.
    pub const MAX_LAYER_AREA: u64 = 1024;
    /// The most pixels in all images.
    pub const MAX_IMAGE_PIXELS: u64 = 1 << 28;
}

impl Svg {
    /// Reads an SVG or SVGZ file. It may name images within the parent of its folder, and its text
    /// may use the installed fonts. No URL is fetched.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SvgError> {
        SvgReader::new().load(path)
    }

    /// Reads the contents of such a file. This opens no file, and text has the built-in fonts.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self, SvgError> {
        SvgReader::new().read(bytes)
    }

    /// Its width and height, in CSS pixels.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// What the file holds and the drawing leaves out.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every file that was read or looked for, but for fonts.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub(crate) fn draw(&self, journal: &mut Journal, rect: Rect) {
        if rect.is_empty() || !journal.is_visible(rect) {
            return;
        }
        let scale = (rect.size() / self.size).min_element();
        journal.push_matrix();
        journal.translate(rect.min + (rect.size() - self.size * scale) / 2.0);
        journal.scale(Vec2::splat(scale));
        journal.draw_recording(&self.drawing);
        journal.pop_matrix();
    }
}

/// Reads an [`Svg`] with other settings than the usual ones.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct SvgReader {
    fonts: Option<Fonts>,
    root: Option<PathBuf>,
    color: Option<Color>,
}

impl SvgReader {
    /// The settings of [`Svg::load`] and [`Svg::from_bytes`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets text in these fonts, and no others.
    pub fn with_fonts(self, fonts: &Fonts) -> Self {
        Self { fonts: Some(fonts.clone()), ..self }
    }

    /// Lets a file also name any image within this folder.
    pub fn with_root(self, folder: impl Into<PathBuf>) -> Self {
        Self { root: Some(folder.into()), ..self }
    }

    /// Sets `currentColor`, and the fill of shapes that have none of their own: the colour of an
    /// icon.
    pub fn with_color(self, color: Color) -> Self {
        Self { color: Some(color), ..self }
    }

    /// As [`Svg::load`].
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Svg, SvgError> {
        let (path, tally) = (path.as_ref(), Tally::default());
        let bytes = tally.read_file(path);
        let svg = bytes.and_then(|bytes| self.build(&bytes, path.parent(), tally));
        svg.map_err(|error| error.in_file(path))
    }

    /// As [`Svg::from_bytes`].
    pub fn read(&self, bytes: impl AsRef<[u8]>) -> Result<Svg, SvgError> {
        let (bytes, tally) = (bytes.as_ref(), Tally::default());
        tally.add_bytes(bytes.len() as u64)?;
        self.build(bytes, None, tally)
    }

    fn parse(
        &self,
        bytes: &[u8],
        folder: Option<&Path>,
        tally: &Tally,
    ) -> Result<usvg::Tree, SvgError> {
        let fonts = SvgFonts::new(self.fonts.clone(), folder.is_some());
        let (root, color) = (self.root.as_deref(), self.color);
        let tree = Source { folder, root, color, depth: 0, fonts: &fonts, tally }.parse(bytes)?;
        fonts.into_warnings().into_iter().for_each(|warning| tally.warn(warning));
        Ok(tree)
    }

    fn build(&self, bytes: &[u8], folder: Option<&Path>, tally: Tally) -> Result<Svg, SvgError> {
        let tree = self.parse(bytes, folder, &tally)?;
        let drawing = drawing::record(&tree, &tally)?;
        let (warnings, files) = tally.finish();
        let size = Vec2::new(tree.size().width(), tree.size().height());
        Ok(Svg { drawing, size, warnings: warnings.into(), files: files.into() })
    }
}
