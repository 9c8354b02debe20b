//! A small glyph is a hinted bitmap, made for its exact size and place within a pixel. A large one
//! is a path, whose memory does not grow with the square of the size.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use cosmic_text::skrifa::instance::Size;
use cosmic_text::skrifa::outline::{DrawSettings, HintingInstance, OutlinePen, SmoothMode, Target};
use cosmic_text::skrifa::{GlyphId, MetadataProvider};
use daybook_journal::{PixelFormat, Rect, Texture};
use glam::{Affine2, IVec2, Vec2};

use super::color_glyph;
use super::faces::{Face, FaceNumber};
use crate::Path;
use crate::coverage::fill_pixels;

/// How far an upright font leans when italic is asked of it: the tangent of 12 degrees.
const SLANT: f32 = 0.2126;

/// No glyph's bitmap reaches further from its origin than this many ems.
const MAX_REACH_EM: f32 = 8.0;

/// Hinting only moves points up and down, which sharpens stems and keeps the advances.
const HINTING: Target = Target::Smooth {
    mode: SmoothMode::Lcd,
    symmetric_rendering: true,
    preserve_linear_metrics: true,
};

/// The faces and sizes whose hinting is kept ready.
const MAX_HINTERS: usize = 8;

/// The places within a pixel, on each axis, that a glyph can start at.
pub(super) const PHASES: u8 = 4;

/// The largest em that is drawn from bitmaps.
const MAX_BITMAP_EM_PX: f32 = 160.0;

/// Colour glyphs have no single outline. Above this em they are enlarged bitmaps.
const MAX_COLOR_EM_PX: f32 = 384.0;

/// What a texture's handle and bookkeeping take, beside its pixels.
const TEXTURE_OVERHEAD_BYTES: usize = 256;

/// About what the masks take that a large glyph keeps.
const PATH_MASK_BYTES: usize = 32 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GlyphKey {
    pub(super) face: FaceNumber,
    pub(super) id: u16,
    /// How many quarters of a pixel it is moved right and down.
    pub(super) phase: [u8; 2],
    pub(super) is_hinted: bool,
    pub(super) em_px_bits: u32,
}

/// In two words, because a look-up is most of what placing a glyph costs.
impl Hash for GlyphKey {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [right, down] = self.phase.map(u64::from);
        let small = u64::from(self.id) | right << 16 | down << 20 | u64::from(self.is_hinted) << 24;
        state.write_u64(small | u64::from(self.em_px_bits) << 32);
        self.face.hash(state);
    }
}

/// A glyph, in pixels from its origin on the baseline.
#[derive(Clone)]
pub(super) enum Picture {
    Blank,
    Bitmap { texture: Texture, rect_px: Rect, has_color: bool },
    Path { path: Arc<Path>, origin_px: Vec2 },
}

impl Picture {
    pub(super) fn moved(mut self, offset_px: Vec2) -> Self {
        match &mut self {
            Self::Blank => {}
            Self::Bitmap { rect_px, .. } => *rect_px = rect_px.translated(offset_px),
            Self::Path { origin_px, .. } => *origin_px += offset_px,
        }
        self
    }

    pub(super) fn heap_bytes(&self) -> usize {
        match self {
            Self::Blank => 0,
            Self::Bitmap { texture, has_color, .. } => {
                let pixels = texture.size_px().element_product() as usize;
                pixels * if *has_color { 4 } else { 1 } + TEXTURE_OVERHEAD_BYTES
            }
            Self::Path { path, .. } => path.heap_bytes() + PATH_MASK_BYTES,
        }
    }
}

/// The hinters that were used last, each with its face and its size.
#[derive(Default)]
pub(super) struct Rasterizer(Vec<((FaceNumber, u32), Option<HintingInstance>)>);

impl Rasterizer {
    pub(super) fn picture(&mut self, face: &Face, key: GlyphKey) -> Picture {
        let (em_px, id) = (f32::from_bits(key.em_px_bits), GlyphId::from(key.id));
        let upright = pixels_from_outline(face);
        let shifted =
            Affine2::from_translation(Vec2::from(key.phase.map(f32::from)) / f32::from(PHASES))
                * upright;

        let color_em_px = em_px.min(MAX_COLOR_EM_PX);
        if let Some((window, rgba)) = color_glyph::draw(face, id, color_em_px, shifted) {
            return bitmap(window, PixelFormat::Rgba8Premultiplied, &rgba, em_px / color_em_px);
        }
        if em_px > MAX_BITMAP_EM_PX {
            let to_pixels = upright * Affine2::from_scale(Vec2::splat(em_px / face.units_per_em));
            return Picture::Path {
                path: unscaled_outline(face, id, to_pixels).into(),
                origin_px: shifted.translation,
            };
        }
        let hinter = key.is_hinted.then(|| self.hinter(face, key)).flatten();
        let unhinted = || DrawSettings::unhinted(Size::new(em_px), &face.location);
        let path = outline(
            face,
            id,
            hinter.map_or_else(unhinted, |hinter| DrawSettings::hinted(hinter, false)),
            shifted,
        );
        match path.bounds().and_then(|bounds| window_around(bounds, em_px)) {
            Some(window) => bitmap(window, PixelFormat::Alpha8, &fill_pixels(&path, window), 1.0),
            None => Picture::Blank,
        }
    }

    fn hinter(&mut self, face: &Face, key: GlyphKey) -> Option<&HintingInstance> {
        let wanted = (key.face, key.em_px_bits);
        let index = self.0.iter().position(|(known, _)| *known == wanted).unwrap_or_else(|| {
            let size = Size::new(f32::from_bits(key.em_px_bits));
            let hinter = HintingInstance::new(
                &face.tables().outline_glyphs(),
                size,
                &face.location,
                HINTING,
            );
            self.0.truncate(MAX_HINTERS - 1);
            self.0.insert(0, (wanted, hinter.ok()));
            0
        });
        self.0[..=index].rotate_right(1);
        self.0[0].1.as_ref()
    }
}

/// Turns a font's y, which is up, to ours, and leans a face that has to pass for italic.
pub(super) fn pixels_from_outline(face: &Face) -> Affine2 {
    Affine2::from_cols(
        Vec2::X,
        Vec2::new(if face.is_slanted { SLANT } else { 0.0 }, -1.0),
        Vec2::ZERO,
    )
}

/// The first pixel of a bitmap and the first past its last. A clear border lets the ink fade out,
/// and not end with the quad, when the text is turned.
pub(super) fn window_around(bounds: Rect, em_px: f32) -> Option<[IVec2; 2]> {
    let bounds = bounds.intersection(Rect::default().expanded(MAX_REACH_EM * em_px));
    (!bounds.is_empty())
        .then(|| [bounds.min.floor().as_ivec2() - 1, bounds.max.ceil().as_ivec2() + 1])
}

fn bitmap(
    [first, end]: [IVec2; 2],
    format: PixelFormat,
    bytes: &[u8],
    enlargement: f32,
) -> Picture {
    let rect_px = Rect { min: first.as_vec2() * enlargement, max: end.as_vec2() * enlargement };
    let has_color = format != PixelFormat::Alpha8;
    let texture = Texture::new((end - first).as_uvec2(), format, bytes);
    texture.map_or(Picture::Blank, |texture| Picture::Bitmap { texture, rect_px, has_color })
}

/// A glyph's outline in the font's own units, under `matrix`.
pub(super) fn unscaled_outline(face: &Face, id: GlyphId, matrix: Affine2) -> Path {
    outline(face, id, DrawSettings::unhinted(Size::unscaled(), &face.location), matrix)
}

/// It is empty if the glyph has no outline, or a damaged one.
fn outline(face: &Face, id: GlyphId, settings: DrawSettings<'_>, matrix: Affine2) -> Path {
    let mut pen = Pen { path: Path::new(), matrix };
    let drawn = face
        .tables()
        .outline_glyphs()
        .get(id)
        .and_then(|glyph| glyph.draw(settings, &mut pen).ok());
    if drawn.is_some() { pen.path } else { Path::new() }
}

struct Pen {
    path: Path,
    matrix: Affine2,
}

impl Pen {
    fn add<const N: usize>(
        &mut self,
        points: [[f32; 2]; N],
        step: impl FnOnce(Path, [Vec2; N]) -> Path,
    ) {
        let points = points.map(|point| self.matrix.transform_point2(point.into()));
        self.path = step(std::mem::take(&mut self.path), points);
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.add([[x, y]], |path, [point]| path.move_to(point));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.add([[x, y]], |path, [end]| path.line_to(end));
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        self.add([[control_x, control_y], [x, y]], |path, [control, end]| {
            path.quad_to(control, end)
        });
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.add([[ax, ay], [bx, by], [x, y]], |path, [a, b, end]| path.cubic_to(a, b, end));
    }

    fn close(&mut self) {
        self.add([], |path, []| path.close());
    }
}
