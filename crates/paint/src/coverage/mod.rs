//! From a path to the exact share of each pixel that it covers.
//!
//! Curves become lines (`flatten`), a stroke is cut into `dashes` and becomes the edges of its ink
//! (`pen`), and the edges are added up pixel by pixel (`raster`). No step looks for crossings, so
//! the time is linear in the points and in the pixels that the edges pass through. The result is
//! kept with the path (`kept`).

mod dashes;
mod edges;
mod flatten;
mod kept;
mod pen;
mod raster;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::sync::Arc;

use daybook_journal::{Coverage, Mask, MaskRequest, Polyline, Rect};
use glam::{DAffine2, DVec2, IVec2, Vec2};

use self::edges::Edges;
use self::flatten::Flattener;
pub(crate) use self::kept::KeptMasks;
use crate::path::Segment;
use crate::{Cap, FillRule, Join, Path, Stroke};

/// How far a line may be from the curve that it stands for, before it is moved to split the error.
const TOLERANCE_PX: f64 = 0.2;

/// A shorter polyline is cheap enough as a mask, which has its exact joins.
const MIN_POLYLINE_POINTS: usize = 256;
/// In a thinner line, a round join passes for any other.
const MAX_WIDTH_OF_ANY_JOIN_PX: f32 = 3.0;
/// In a wider line, segments would draw each pixel too many times.
const MAX_POLYLINE_WIDTH_PX: f32 = 16.0;

/// A path, filled or stroked.
pub(crate) struct Ink<'a> {
    pub(crate) path: Cow<'a, Path>,
    pub(crate) stroke: Option<Stroke>,
    /// Dashes of any number, in place of the stroke's. A path must always be given the same.
    pub(crate) dashes: Option<Arc<[f32]>>,
    /// Whether a pixel is covered wholly or not at all. A path must always be given the same.
    pub(crate) is_crisp: bool,
}

impl Coverage for Ink<'_> {
    fn bounds(&self) -> Option<Rect> {
        Some(self.path.bounds()?.expanded(self.stroke.map_or(0.0, Stroke::reach)))
    }

    fn texture_bounds(&self) -> Rect {
        self.path
            .bounds()
            .unwrap_or_default()
            .expanded(self.stroke.map_or(0.0, |stroke| stroke.width / 2.0))
    }

    fn rasterize(&self, request: &MaskRequest) -> (Mask, IVec2) {
        let bounds = self.bounds().unwrap_or_default();
        self.path.masks().get(self.stroke, bounds, request, |matrix, window| {
            self.mask(matrix, window, request.is_dense)
        })
    }

    fn as_polyline(&self, pixels_per_unit: f32) -> Option<Polyline<'_>> {
        let is_plain =
            |stroke: &Stroke| stroke.dash_count == 0 && self.dashes.is_none() && !self.is_crisp;
        let Stroke { width, cap, join, .. } = self.stroke.filter(is_plain)?;
        let points =
            self.path.as_polyline().filter(|points| points.len() >= MIN_POLYLINE_POINTS)?;
        let max_width_px =
            if join == Join::Round { MAX_POLYLINE_WIDTH_PX } else { MAX_WIDTH_OF_ANY_JOIN_PX };
        let is_thin = width * pixels_per_unit <= MAX_WIDTH_OF_ANY_JOIN_PX;
        let inset = match cap {
            Cap::Round => 0.0,
            // A round end that is drawn back this far has the area of a flat one.
            Cap::Butt if is_thin => width * std::f32::consts::FRAC_PI_8,
            _ => return None,
        };
        (width * pixels_per_unit <= max_width_px).then_some(Polyline { points, width, inset })
    }

    fn to_shared(&self) -> Arc<dyn Coverage> {
        let (path, dashes) = (Cow::Owned(Path::clone(&self.path)), self.dashes.clone());
        Arc::new(Ink { path, dashes, stroke: self.stroke, is_crisp: self.is_crisp })
    }
}

impl<'a> Ink<'a> {
    pub(crate) fn new(path: Cow<'a, Path>, stroke: Option<Stroke>) -> Self {
        Self { path, stroke, dashes: None, is_crisp: false }
    }

    /// Whether it covers most of a tiny pixel around `point`, so that this agrees with the picture.
    pub(crate) fn covers(&self, point: Vec2) -> bool {
        let Some(bounds) = self.bounds().filter(|bounds| bounds.contains(point)) else {
            return false;
        };
        let finest = self.stroke.map_or(bounds.size().min_element() / 256.0, |stroke| stroke.width);
        let scale = DAffine2::from_scale(DVec2::splat(256.0 / f64::from(finest)));
        let centered = DAffine2::from_translation(DVec2::splat(0.5))
            * scale
            * DAffine2::from_translation(-point.as_dvec2());
        let mask = self.mask(centered, [IVec2::ZERO, IVec2::ONE], true);
        mask.coverage().first().is_some_and(|&level| level >= 128)
    }

    /// The mask of what lies within `window`.
    fn mask(&self, mut pixels_from_local: DAffine2, window: [IVec2; 2], is_dense: bool) -> Mask {
        // Of two pixels that an edge covers by half, only the later one then counts.
        let nudge_px = DVec2::splat(if self.is_crisp { 1.0 / 64.0 } else { 0.0 });
        pixels_from_local.translation += nudge_px;
        let corners_px = window.map(|corner| corner.as_dvec2());
        let reach = f64::from(self.stroke.map_or(0.0, Stroke::reach));
        let seen = transformed_box(pixels_from_local.inverse(), corners_px);
        let scale = pixels_from_local.x_axis.length().max(pixels_from_local.y_axis.length());
        let flattener = Flattener::new([seen[0] - reach, seen[1] + reach], TOLERANCE_PX / scale);
        let rule = if self.stroke.is_some() { FillRule::NonZero } else { self.path.fill_rule };
        raster::with_scratch(|scratch| {
            let mut edges = Edges::new(&mut scratch.lines, pixels_from_local, window);
            match self.stroke {
                Some(stroke) => {
                    let dashes = self.dashes.as_deref().unwrap_or(stroke.dashes());
                    pen::trace(&self.path, (stroke, dashes), &flattener, scale, &mut edges);
                }
                None => trace_inside(&self.path, &flattener, &mut edges),
            }
            let touched = edges.touched(is_dense);
            scratch.rasterize(window[0], touched, rule, is_dense, self.is_crisp)
        })
    }
}

/// How much of each pixel of `window` a filled path covers, row by row.
#[cfg(feature = "text")]
pub(crate) fn fill_pixels(path: &Path, [first, end]: [IVec2; 2]) -> Vec<u8> {
    let mask = Ink::new(Cow::Borrowed(path), None).mask(DAffine2::IDENTITY, [first, end], true);
    let size = (end - first).as_usizevec2();
    let mut pixels = vec![0; size.element_product()];
    if let Some(piece) = mask.pieces().first() {
        let (corner, [width, height]) =
            ((piece.origin - first).as_usizevec2(), piece.size.map(usize::from));
        for (x, column) in
            (corner.x..).zip(mask.coverage().chunks(height.next_multiple_of(8)).take(width))
        {
            let places = pixels[corner.y * size.x + x..].iter_mut().step_by(size.x);
            places.zip(&column[..height]).for_each(|(pixel, &level)| *pixel = level);
        }
    }
    pixels
}

fn trace_inside(path: &Path, flattener: &Flattener, edges: &mut Edges<'_>) {
    let (mut start, mut at) = (DVec2::ZERO, DVec2::ZERO);
    for segment in path.segments() {
        match segment {
            Segment::Move(point) => {
                edges.add(at, start);
                (start, at) = (point.as_dvec2(), point.as_dvec2());
            }
            Segment::Line(end) => {
                edges.add(at, end.as_dvec2());
                at = end.as_dvec2();
            }
            Segment::Cubic([a, b, end]) => {
                flattener.cubic(
                    [at, a.as_dvec2(), b.as_dvec2(), end.as_dvec2()],
                    0.0,
                    &mut |point, _| {
                        edges.add(at, point);
                        at = point;
                    },
                );
            }
            // The next move closes the contour, and so does the end of the path.
            Segment::Close => {}
        }
    }
    edges.add(at, start);
}

/// The least and the greatest corner of a box around a transformed one.
fn transformed_box(matrix: DAffine2, [min, max]: [DVec2; 2]) -> [DVec2; 2] {
    let corners = [min, min.with_x(max.x), max.with_x(min.x), max]
        .map(|corner| matrix.transform_point2(corner));
    corners.into_iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], corner| {
        [min.min(corner), max.max(corner)]
    })
}
