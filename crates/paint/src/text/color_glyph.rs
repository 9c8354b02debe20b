//! A colour glyph becomes one small picture, so that emoji batch with the letters around them. A
//! font has either a program of layers for it (COLR, version 0 or 1), or pictures of a few sizes.

use cosmic_text::skrifa::bitmap::{BitmapData, BitmapGlyph, Origin};
use cosmic_text::skrifa::color::{Brush, ColorGlyph, ColorPainter, CompositeMode, Transform};
use cosmic_text::skrifa::instance::Size;
use cosmic_text::skrifa::metrics::BoundingBox;
use cosmic_text::skrifa::{GlyphId, MetadataProvider};
use daybook_base::{Color, Image};
use daybook_journal::Rect;
use glam::{Affine2, IVec2, Vec2, Vec4};

use super::color_paint::{brush_color, composite};
use super::faces::Face;
use super::glyph::{unscaled_outline, window_around};
use crate::Path;
use crate::coverage::fill_pixels;

/// The most pixels that all steps of one glyph may touch together. The rest is left out.
const MAX_WORK_PX: usize = 1 << 26;

/// The glyph's window and its premultiplied pixels, if it is in colour. `placing` is applied to it
/// once it has its size.
pub(super) fn draw(
    face: &Face,
    id: GlyphId,
    em_px: f32,
    placing: Affine2,
) -> Option<([IVec2; 2], Vec<u8>)> {
    let tables = face.tables();
    let (window, pixels) = match tables.color_glyphs().get(id) {
        Some(glyph) => paint_layers(face, &glyph, em_px, placing)?,
        None => resize(
            face,
            &tables.bitmap_strikes().glyph_for_size(Size::new(em_px), id)?,
            em_px,
            placing.translation,
        )?,
    };
    Some((
        window,
        pixels.into_iter().flat_map(|pixel| Color::from_vec4(pixel).to_array()).collect(),
    ))
}

/// The centre of each pixel, row by row.
fn centers([first, end]: [IVec2; 2]) -> impl Iterator<Item = Vec2> {
    (first.y..end.y)
        .flat_map(move |y| (first.x..end.x).map(move |x| IVec2::new(x, y).as_vec2() + 0.5))
}

/// Each pixel is the mean of a square of the font's picture: its own, or a texel if that is larger.
fn resize(
    face: &Face,
    glyph: &BitmapGlyph<'_>,
    em_px: f32,
    shift: Vec2,
) -> Option<([IVec2; 2], Vec<Vec4>)> {
    let (size, texels): (_, Vec<[u8; 4]>) = match glyph.data {
        BitmapData::Png(bytes) => {
            let image = Image::decode(bytes).ok()?;
            let texels = image
                .rgba()
                .as_chunks()
                .0
                .iter()
                .map(|&[r, g, b, a]| Color::rgba(r, g, b, a).premultiplied());
            (image.size_px().as_vec2(), texels.collect())
        }
        BitmapData::Bgra(bytes) => {
            let texels = bytes.as_chunks().0.iter().map(|&[b, g, r, a]| [r, g, b, a]);
            (Vec2::new(glyph.width as f32, glyph.height as f32), texels.collect())
        }
        BitmapData::Mask(_) => return None,
    };
    let scale = em_px / glyph.ppem_y.max(1.0);
    let top = glyph.inner_bearing_y
        + if glyph.placement_origin == Origin::BottomLeft { size.y } else { 0.0 };
    let bearing = Vec2::new(glyph.bearing_x, -glyph.bearing_y) * em_px / face.units_per_em;
    let corner = shift + bearing + Vec2::new(glyph.inner_bearing_x, -top) * scale;
    let (window, side) =
        (window_around(Rect::from_min_size(corner, size * scale), em_px)?, scale.recip().max(1.0));
    let mean = |center: Vec2| {
        let square = Rect::from_center_size((center - corner) / scale, Vec2::splat(side));
        let touched =
            [square.min.max(Vec2::ZERO).as_ivec2(), square.max.ceil().min(size).as_ivec2()];
        let weighted = centers(touched).filter_map(|at| {
            let share =
                square.intersection(Rect::from_center_size(at, Vec2::ONE)).size().element_product();
            let texel = texels.get(at.y as usize * size.x as usize + at.x as usize)?;
            Some(Vec4::from(texel.map(f32::from)) * share)
        });
        weighted.sum::<Vec4>() / (255.0 * side * side)
    };
    Some((window, centers(window).map(mean).collect()))
}

fn paint_layers(
    face: &Face,
    glyph: &ColorGlyph<'_>,
    em_px: f32,
    placing: Affine2,
) -> Option<([IVec2; 2], Vec<Vec4>)> {
    let palettes = face.tables().color_palettes();
    let colors = palettes.get(0).map(|palette| palette.colors().to_vec()).unwrap_or_default();
    let mut painter = Painter {
        face,
        palette: colors
            .iter()
            .map(|color| Color::rgba(color.red, color.green, color.blue, color.alpha).to_vec4())
            .collect(),
        matrices: vec![placing * Affine2::from_scale(Vec2::splat(em_px / face.units_per_em))],
        bounds: None,
        window: [IVec2::ZERO; 2],
        clips: Vec::new(),
        layers: vec![(Vec::new(), CompositeMode::SrcOver)],
        work_px: 0,
    };
    // The first run has no pixels, and only finds the bounds.
    glyph.paint(&face.location, &mut painter).ok()?;
    painter.window = window_around(painter.bounds?, em_px)?;
    painter.layers[0].0 = vec![Vec4::ZERO; centers(painter.window).count()];
    glyph.paint(&face.location, &mut painter).ok()?;
    Some((painter.window, painter.layers.swap_remove(0).0))
}

struct Painter<'a> {
    face: &'a Face,
    palette: Vec<Vec4>,
    /// To pixels. It is never empty, and neither is `layers`.
    matrices: Vec<Affine2>,
    /// Around the outermost clips.
    bounds: Option<Rect>,
    window: [IVec2; 2],
    /// Each is the product of those before it too.
    clips: Vec<Vec<u8>>,
    layers: Vec<(Vec<Vec4>, CompositeMode)>,
    work_px: usize,
}

impl Painter<'_> {
    fn matrix(&self) -> Affine2 {
        self.matrices[self.matrices.len() - 1]
    }

    /// The pixels that the next step may work on: all of them, or none if too much has been done.
    fn next_step(&mut self) -> usize {
        self.work_px += self.layers[0].0.len();
        if self.work_px <= MAX_WORK_PX { self.layers[0].0.len() } else { 0 }
    }

    fn push_clip(&mut self, path: &Path) {
        if let Some(bounds) = path.bounds().filter(|_| self.clips.is_empty()) {
            self.bounds = Some(self.bounds.map_or(bounds, |known| known.union(bounds)));
        }
        let mut clip =
            if self.next_step() > 0 { fill_pixels(path, self.window) } else { Vec::new() };
        for (level, &outer) in clip.iter_mut().zip(self.clips.last().into_iter().flatten()) {
            *level = ((u16::from(*level) * u16::from(outer) + 127) / 255) as u8;
        }
        self.clips.push(clip);
    }
}

impl ColorPainter for Painter<'_> {
    fn push_transform(&mut self, Transform { xx, yx, xy, yy, dx, dy }: Transform) {
        self.matrices.push(self.matrix() * Affine2::from_cols_array(&[xx, yx, xy, yy, dx, dy]));
    }

    fn pop_transform(&mut self) {
        self.matrices.truncate((self.matrices.len() - 1).max(1));
    }

    fn push_clip_glyph(&mut self, id: GlyphId) {
        self.push_clip(&unscaled_outline(self.face, id, self.matrix()));
    }

    fn push_clip_box(&mut self, BoundingBox { x_min, y_min, x_max, y_max }: BoundingBox) {
        let corners = [[x_min, y_min], [x_max, y_min], [x_max, y_max], [x_min, y_max]];
        self.push_clip(&Path::from_iter(
            corners.map(|corner| self.matrix().transform_point2(corner.into())),
        ));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn fill(&mut self, brush: Brush<'_>) {
        let (count, brush_from_pixels) = (self.next_step(), self.matrix().inverse());
        let Some(((pixels, _), clip)) = self.layers.last_mut().zip(self.clips.last()) else {
            return;
        };
        let covered = pixels.iter_mut().zip(centers(self.window)).zip(clip).take(count);
        for ((pixel, center), &level) in covered.filter(|&(_, &level)| level > 0) {
            let color =
                brush_color(&brush, &self.palette, brush_from_pixels.transform_point2(center));
            *pixel = composite(CompositeMode::SrcOver, color * f32::from(level) / 255.0, *pixel);
        }
    }

    fn push_layer(&mut self, mode: CompositeMode) {
        let pixels = vec![Vec4::ZERO; self.next_step()];
        self.layers.push((pixels, mode));
    }

    fn pop_layer(&mut self) {
        if let [.., (below, _), (above, mode)] = &mut self.layers[..] {
            below
                .iter_mut()
                .zip(above)
                .for_each(|(below, above)| *below = composite(*mode, *above, *below));
            self.layers.pop();
        }
    }
}
