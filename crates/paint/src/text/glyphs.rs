//! The pictures of glyphs, and of whole lines of them. A line that is drawn again at the same size
//! finds all its pictures with one look-up.

use std::sync::Arc;

use daybook_base::Id;
use glam::Vec2;

use super::cache::Cache;
use super::faces::Faces;
use super::glyph::{GlyphKey, Picture, Rasterizer};
use super::layout::Layout;
use super::outline::line_path;
use crate::Path;

/// A layout, a piece of one of its lines, and the bits of the scale that it is drawn at.
pub(super) type LineKey = (Id, usize, u32);

pub(super) struct Glyphs {
    rasterizer: Rasterizer,
    pictures: Cache<GlyphKey, Picture>,
    /// Drawing from these does not mark a picture as used, and they keep dropped pictures alive.
    /// So they are forgotten each time an eighth of the pictures' room has been filled.
    lines: Cache<LineKey, Box<[Picture]>>,
    /// The paths of lines that have a border, by layout and line.
    outlines: Cache<(Id, usize), Arc<Path>>,
    bytes_since_forgetting: usize,
    limit_bytes: usize,
    pub(super) rasterized: u64,
}

impl Glyphs {
    pub(super) fn new(limit_bytes: usize) -> Self {
        let (pictures, lines) = (Cache::new(limit_bytes), Cache::new(limit_bytes));
        Self {
            rasterizer: Rasterizer::default(),
            pictures,
            lines,
            outlines: Cache::new(limit_bytes),
            bytes_since_forgetting: 0,
            limit_bytes,
            rasterized: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.pictures.bytes()
    }

    pub(super) fn set_limit(&mut self, limit_bytes: usize) {
        self.pictures.set_limit(limit_bytes);
        self.outlines.set_limit(limit_bytes);
        (self.lines, self.limit_bytes) = (Cache::new(limit_bytes), limit_bytes);
    }

    #[inline]
    pub(super) fn picture(&mut self, faces: &Faces, key: GlyphKey) -> &Picture {
        if self.bytes_since_forgetting > self.limit_bytes / 8 {
            self.bytes_since_forgetting = 0;
            self.lines.clear();
        }
        self.pictures.get_or_insert_with(key, || {
            let picture = self.rasterizer.picture(faces.get(key.face), key);
            let bytes = picture.heap_bytes();
            self.rasterized += 1;
            self.bytes_since_forgetting += bytes;
            (picture, bytes)
        })
    }

    pub(super) fn outline(&mut self, faces: &Faces, layout: &Layout, line: usize) -> &Path {
        self.outlines.get_or_insert_with((layout.id, line), || {
            let path = line_path(faces, layout, &layout.lines[line]);
            // The masks that it keeps take a few times the memory of its points.
            let bytes = 8 * path.heap_bytes();
            (path.into(), bytes)
        })
    }

    /// Calls `draw` with the pictures of these glyphs, each moved by its number of pixels.
    #[inline]
    pub(super) fn with_line(
        &mut self,
        faces: &Faces,
        key: LineKey,
        glyphs: impl Iterator<Item = (GlyphKey, Vec2)>,
        draw: impl FnOnce(&[Picture]),
    ) {
        if let Some(line) = self.lines.get(&key) {
            return draw(line);
        }
        let pictures =
            glyphs.map(|(key, offset_px)| self.picture(faces, key).clone().moved(offset_px));
        let line: Box<[Picture]> =
            pictures.filter(|picture| !matches!(picture, Picture::Blank)).collect();
        let bytes = size_of_val(&*line);
        draw(self.lines.insert(key, line, bytes));
    }
}
