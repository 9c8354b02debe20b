//! A small glyph is a hinted bitmap, made for its exact size and place within a pixel. A large one
//! is a path, whose memory does not grow with the square of the size.

use std::hash::{Hash, Hasher};

use daybook_journal::{PixelFormat, Rect, Texture};
use glam::{UVec2, Vec2};
use swash::scale::image::{Content, Image};
use swash::scale::outline::Outline;
use swash::scale::{Render, ScaleContext, Scaler, Source, StrikeWith};
use swash::zeno::{Angle, Command, PathData, Point, Transform, Vector};

use super::faces::{Face, FaceNumber, WEIGHT_AXIS};
use crate::Path;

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

/// In two words, because a look-up is most of what drawing a glyph costs.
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
pub(super) enum Picture {
    Blank,
    Bitmap { texture: Texture, rect_px: Rect, has_color: bool },
    Path(Box<Path>),
}

impl Picture {
    pub(super) fn heap_bytes(&self) -> usize {
        match self {
            Self::Blank => 0,
            Self::Bitmap { texture, has_color, .. } => {
                let pixels = texture.size_px().element_product() as usize;
                pixels * if *has_color { 4 } else { 1 } + TEXTURE_OVERHEAD_BYTES
            }
            Self::Path(path) => path.heap_bytes() + PATH_MASK_BYTES,
        }
    }
}

#[derive(Default)]
pub(super) struct Rasterizer(ScaleContext);

impl Rasterizer {
    pub(super) fn picture(&mut self, face: &Face, key: GlyphKey) -> Picture {
        let em_px = f32::from_bits(key.em_px_bits);
        let slant =
            face.is_slanted.then(|| Transform::skew(Angle::from_degrees(12.0), Angle::ZERO));
        let render = |sources: &[Source], scaler: &mut Scaler<'_>| {
            let [right, down] = key.phase.map(|phase| f32::from(phase) / f32::from(PHASES));
            let offset = Vector::new(right, -down);
            Render::new(sources).offset(offset).transform(slant).render(scaler, key.id)
        };

        let color_em_px = em_px.min(MAX_COLOR_EM_PX);
        let in_color = [Source::ColorOutline(0), Source::ColorBitmap(StrikeWith::BestFit)];
        let picture = if let Some(image) =
            render(&in_color, &mut self.scaler(face, color_em_px, key.is_hinted))
        {
            bitmap(&image, em_px / color_em_px)
        } else if em_px <= MAX_BITMAP_EM_PX {
            let image = render(&[Source::Outline], &mut self.scaler(face, em_px, key.is_hinted));
            image.and_then(|image| bitmap(&image, 1.0))
        } else {
            let outline = self.scaler(face, 0.0, false).scale_outline(key.id);
            let px_per_unit = em_px / f32::from(face.as_swash().metrics(&[]).units_per_em);
            let transform =
                slant.unwrap_or(Transform::IDENTITY).then_scale(px_per_unit, -px_per_unit);
            outline.map(|outline| Picture::Path(Box::new(path(&outline, transform))))
        };
        picture.unwrap_or(Picture::Blank)
    }

    /// A size of zero gives the font's own units.
    fn scaler<'a>(&'a mut self, face: &'a Face, em_px: f32, is_hinted: bool) -> Scaler<'a> {
        let font = face.as_swash();
        let weight = font.variations().normalized_coords([(WEIGHT_AXIS, f32::from(face.weight))]);
        // swash hints only vertically, which sharpens stems and keeps the advances.
        self.0.builder(font).size(em_px).hint(is_hinted).normalized_coords(weight).build()
    }
}

fn bitmap(image: &Image, enlargement: f32) -> Option<Picture> {
    let (format, pixel_bytes) = match (image.content, image.source) {
        (Content::Mask, _) => (PixelFormat::Alpha8, 1),
        (_, Source::ColorOutline(_)) => (PixelFormat::Rgba8Premultiplied, 4),
        _ => (PixelFormat::Rgba8, 4),
    };
    let place = image.placement;
    if place.width == 0 || place.height == 0 {
        return None;
    }
    // A clear border lets the ink fade out, not end with the quad, when the text is turned.
    let size_px = UVec2::new(place.width, place.height) + 2;
    let stride = size_px.x as usize * pixel_bytes;
    let mut bytes = vec![0; stride * size_px.y as usize];
    let rows = image.data.chunks_exact(stride - 2 * pixel_bytes);
    for (padded, row) in bytes.chunks_exact_mut(stride).skip(1).zip(rows) {
        padded[pixel_bytes..stride - pixel_bytes].copy_from_slice(row);
    }
    let corner = Vec2::new(place.left as f32, -place.top as f32) - 1.0;
    Some(Picture::Bitmap {
        texture: Texture::new(size_px, format, &bytes).ok()?,
        rect_px: Rect::from_min_size(corner * enlargement, size_px.as_vec2() * enlargement),
        has_color: pixel_bytes == 4,
    })
}

fn path(outline: &Outline, transform: Transform) -> Path {
    let at = |point: Point| Vec2::from(<[f32; 2]>::from(transform.transform_point(point)));
    outline.path().commands().fold(Path::new(), |path, command| match command {
        Command::MoveTo(point) => path.move_to(at(point)),
        Command::LineTo(end) => path.line_to(at(end)),
        Command::QuadTo(control, end) => path.quad_to(at(control), at(end)),
        Command::CurveTo(a, b, end) => path.cubic_to(at(a), at(b), at(end)),
        Command::Close => path.close(),
    })
}
