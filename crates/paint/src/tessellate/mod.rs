//! From a path to triangles that never overlap, so that translucent paint is even.
//!
//! Curves become lines (`flatten`), a stroke becomes the outline of its ink (`outline`), lyon
//! resolves crossings and the fill rule (`region`), and the region's edge becomes a one-pixel ramp
//! of alpha (`fringe`). All of it happens in pixels, so tolerances mean the same at any zoom.

mod flatten;
mod fold;
mod fringe;
mod outline;
mod region;
#[cfg(test)]
mod tests;

use daybook_base::Color;
use daybook_journal::{Rect, Vertex};
use glam::Vec2;

use crate::{FillRule, Path, Stroke};
use region::Region;

/// How far a line may be from the curve that it stands for.
const TOLERANCE_PX: f32 = 0.05;

/// A path that reaches further from its origin is treated as infinite: `f32` has no digits left.
const MAX_REACH_PX: f32 = 1e9;

/// What to make of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Job {
    pub(crate) style: Style,
    /// Pixels per unit along each axis, positive and finite.
    pub(crate) scale: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Style {
    Fill,
    Stroke(Stroke),
    /// The inside, with no fringe.
    Clip,
}

/// Indexed triangles in the path's own units, with coverage as their alpha.
#[derive(Debug, Default)]
pub(crate) struct Triangles {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
}

/// Triangles in pixels, before they are handed over.
#[derive(Default)]
struct Coverage {
    /// Positions, each with an alpha.
    points: Vec<(Vec2, f32)>,
    indices: Vec<u32>,
}

impl Job {
    /// A rectangle around all that the job draws, if the path is not empty.
    pub(crate) fn bounds(self, path: &Path) -> Option<Rect> {
        let reach = if let Style::Stroke(stroke) = self.style { stroke.reach() } else { 0.0 };
        Some(path.bounds()?.expanded(reach + 2.0 / self.scale.min_element()))
    }

    pub(crate) fn run(self, path: &Path) -> Triangles {
        self.try_run(path).unwrap_or_else(Triangles::not_finite)
    }

    fn try_run(self, path: &Path) -> Option<Triangles> {
        let Some(bounds) = path.bounds() else { return Some(Triangles::default()) };
        let width = if let Style::Stroke(stroke) = self.style { stroke.width } else { 0.0 };
        let finest = self.scale.max_element();
        let reach_px = (bounds.min.abs().max(bounds.max.abs()) + width) * finest;
        if !reach_px.cmplt(Vec2::splat(MAX_REACH_PX)).all() {
            return None;
        }
        // Growing with the path, the tolerance bounds the lines that one curve can become.
        let tolerance = TOLERANCE_PX.max(reach_px.max_element() * 1e-6) / finest;
        let contours = flatten::flatten(path, tolerance);

        let (mut polygons, rule, opacity) = if let Style::Stroke(stroke) = self.style {
            // A line thinner than a pixel is a whole pixel wide, and fainter.
            let drawn = Stroke { width: stroke.width.max(finest.recip()), ..stroke };
            let polygons = outline::outline(&contours, drawn, tolerance);
            (polygons, FillRule::NonZero, stroke.width / drawn.width)
        } else {
            (contours.iter().map(flatten::Contour::polygon).collect(), path.fill_rule, 1.0)
        };
        polygons.iter_mut().flatten().for_each(|point| *point *= self.scale);
        let region = Region::fill(&polygons, rule)?;
        let coverage =
            if self.style == Style::Clip { region.into() } else { fringe::anti_alias(&region)? };

        let uv_bounds = bounds.expanded(width / 2.0);
        let vertex = |(position_px, alpha): (Vec2, f32)| {
            let position = position_px / self.scale;
            let uv = (position - uv_bounds.min) / uv_bounds.size().max(Vec2::splat(tolerance));
            Vertex::from(position).with_uv(uv).with_color(Color::WHITE.with_alpha(alpha * opacity))
        };
        let vertices = coverage.points.into_iter().map(vertex).collect();
        Some(Triangles { vertices, indices: coverage.indices })
    }
}

impl Triangles {
    /// Stands for a path that cannot be drawn. The journal skips it, and counts that it did.
    fn not_finite() -> Self {
        Self { vertices: vec![Vec2::NAN.into()], indices: vec![0; 3] }
    }
}

impl From<Region> for Coverage {
    fn from(region: Region) -> Self {
        let points = region.points.into_iter().map(|point| (point, 1.0)).collect();
        Self { points, indices: region.indices }
    }
}

/// Each item with the one before it and the one after it, around a loop.
fn with_neighbours<T: Copy>(items: &[T]) -> impl Iterator<Item = [T; 3]> {
    let count = items.len();
    (0..count).map(move |at| [items[(at + count - 1) % count], items[at], items[(at + 1) % count]])
}
