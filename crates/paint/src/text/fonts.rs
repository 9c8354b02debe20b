//! The fonts and the caches live behind one shared handle, so that styles and laid-out text can
//! carry them along and no call needs a context.

use std::fmt;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxBuildHasher;

use super::cache::Cache;
use super::faces::Faces;
use super::glyphs::Glyphs;
use super::layout::Layout;
use super::shaping;
use super::span::Run;
use super::style::Format;

const DEFAULT_CACHE_BYTES: usize = 16 << 20;

/// A set of fonts, with caches of the layouts and glyphs made from them.
///
/// Clones share everything. Make one and keep it, or the [`TextStyle`](crate::TextStyle)s made
/// from it. A character that the chosen family lacks is taken from any other font of the set.
///
/// ```no_run
/// use daybook_paint::{Fonts, TextStyle};
///
/// let fonts = Fonts::new();
/// let family = fonts.load(daybook_base::files::read_file("Inter.ttf")?)?;
/// let heading = TextStyle::new(&fonts, 28.0).with_family(&family);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Fonts(Arc<Mutex<State>>);

pub(super) struct State {
    pub(super) faces: Faces,
    /// By a hash of the string and format, so that a look-up copies neither.
    layouts: Cache<u64, Arc<Layout>>,
    pub(super) glyphs: Glyphs,
    layouts_shaped: u64,
}

/// The work that a set of [`Fonts`] has done since it was made, and the memory it holds now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FontStats {
    /// Strings that were not in the cache, and were shaped.
    pub layouts_shaped: u64,
    /// Glyphs that were not in the cache, and were rasterised.
    pub glyphs_rasterized: u64,
    /// The size of the cache of layouts.
    pub layout_bytes: usize,
    /// The size of the cache of glyphs.
    pub glyph_bytes: usize,
}

/// Why a font could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FontError {
    /// The data is a compressed web font.
    #[error("this is a WOFF web font; convert it to TrueType or OpenType")]
    WebFont,
    /// The data is not a font, is cut short, or is damaged.
    #[error("this is not a complete TrueType or OpenType font or collection")]
    Invalid,
}

impl Fonts {
    /// The default family of [`Fonts::new`]. It has a regular and a bold face.
    pub const SANS: &str = "DejaVu Sans";

    /// The fixed-width family of [`Fonts::new`].
    pub const MONO: &str = "DejaVu Sans Mono";

    /// The built-in fonts, which cover Latin, Greek, Cyrillic, Hebrew, Arabic and many symbols.
    /// They add 1.8 MB to a program that calls this, and look the same on every machine.
    pub fn new() -> Self {
        let mut faces = Faces::new();
        for font in [dejavu::sans::regular(), dejavu::sans::bold(), dejavu::sans_mono::regular()] {
            faces.load(Arc::new(font)).expect("the built-in fonts are valid");
        }
        Self::with_faces(faces)
    }

    /// A set without the built-in fonts, whose default family is that of this font file.
    pub fn from_bytes(font: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, FontError> {
        let mut faces = Faces::new();
        faces.load(Arc::new(font))?;
        Ok(Self::with_faces(faces))
    }

    fn with_faces(faces: Faces) -> Self {
        Self(Arc::new(Mutex::new(State {
            faces,

            layouts: Cache::new(DEFAULT_CACHE_BYTES),
            glyphs: Glyphs::new(DEFAULT_CACHE_BYTES),
            layouts_shaped: 0,
        })))
    }

    /// Adds the faces in the contents of a TrueType or OpenType file or collection, and returns
    /// the family of the first.
    pub fn load(
        &self,
        font: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<String, FontError> {
        let mut state = self.lock();
        let family = state.faces.load(Arc::new(font))?;
        state.layouts.clear();
        Ok(family)
    }

    /// Adds the fonts that are installed on this machine. There are none on the web.
    pub fn load_system(&self) {
        let mut state = self.lock();
        state.faces.load_system();
        state.layouts.clear();
    }

    /// The names of the families, sorted.
    pub fn families(&self) -> Vec<String> {
        self.lock().faces.families()
    }

    /// Sets the most that each cache holds: of layouts, of glyphs, and of lines that are ready to
    /// draw. The default is 16 MiB.
    pub fn set_cache_limit(&self, bytes: usize) {
        let mut state = self.lock();
        state.layouts.set_limit(bytes);
        state.glyphs.set_limit(bytes);
    }

    /// The work done so far, and the memory held.
    pub fn stats(&self) -> FontStats {
        let State { layouts, glyphs, layouts_shaped, .. } = &*self.lock();
        FontStats {
            layouts_shaped: *layouts_shaped,
            glyphs_rasterized: glyphs.rasterized,
            layout_bytes: layouts.bytes(),
            glyph_bytes: glyphs.bytes(),
        }
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    pub(super) fn layout(&mut self, string: &str, runs: &[Run], format: &Format) -> Arc<Layout> {
        let hash = FxBuildHasher.hash_one((string, runs, format));
        if let Some(layout) = self.layouts.get(&hash)
            && *layout.string == *string
            && layout.format == *format
            && *layout.runs == *runs
        {
            return Arc::clone(layout);
        }
        let layout = Arc::new(shaping::lay_out(&mut self.faces, string, runs, format));
        self.layouts_shaped += 1;
        self.layouts.insert(hash, Arc::clone(&layout), layout.bytes());
        layout
    }
}

impl Default for Fonts {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fonts").finish_non_exhaustive()
    }
}
