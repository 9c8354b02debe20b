//! The clip stack. A clip is a rectangle of whole pixels, cut further by any number of shapes in
//! the stencil buffer.

use std::ops::Range;

use daybook_base::Color;
use daybook_mesh::Bounds;
use glam::{Affine2, Mat4, Vec2, Vec4Swizzles};

use super::Journal;
use super::footprint::{Outcome, Reach, project};
use super::primitives::check_indices;
use super::transform::planar;
use crate::log::{Log, Record, StencilShape};
use crate::{DrawError, Rect};

/// An infinite side is brought in to here, so that a matrix does not make NaN of it.
const FAR: f32 = 1e9;

/// A side that slants by less than this over its length is upright.
const MAX_SLANT_PX: f32 = 1.0 / 512.0;

pub(super) struct Clips {
    pub(super) current: Clip,
    outer: Vec<Clip>,
    /// Those of all clips on the stack, kept so that they outlast a flush.
    shapes: Vec<Shape>,
    triangles: Vec<Record>,
}

#[derive(Clone, Copy)]
pub(super) struct Clip {
    pub(super) visible_px: Rect,
    shape_count: u32,
    /// Whether the last of those shapes is in the current target.
    is_shaped: bool,
}

struct Shape {
    pixels_from_local: Mat4,
    triangles: Range<usize>,
    depth: u8,
    /// Its index among the log's stencil shapes.
    key: u32,
}

impl Clips {
    pub(super) fn new(target_px: Rect) -> Self {
        let current = Clip { visible_px: target_px, shape_count: 0, is_shaped: false };
        Self { current, outer: Vec::new(), shapes: Vec::new(), triangles: Vec::new() }
    }

    pub(super) fn open_target(&mut self, target_px: Rect) {
        self.current = Clip { visible_px: target_px, is_shaped: false, ..self.current };
    }

    pub(super) fn count(&self) -> usize {
        self.outer.len()
    }

    #[inline]
    pub(super) fn save(&mut self) {
        self.outer.push(self.current);
    }

    /// Pops all but `count` clips.
    #[inline]
    pub(super) fn restore(&mut self, count: usize) {
        let Some(&outer) = self.outer.get(count) else { return };
        self.current = outer;
        self.outer.truncate(count);
        if let Some(first_gone) = self.shapes.get(outer.shape_count as usize) {
            self.triangles.truncate(first_gone.triangles.start);
            self.shapes.truncate(outer.shape_count as usize);
        }
    }

    #[inline]
    pub(super) fn stencil(&self) -> Option<u32> {
        self.shapes.last().filter(|_| self.current.is_shaped).map(|shape| shape.key)
    }

    /// Puts the shapes from `first` on into the log.
    pub(super) fn log_shapes(&mut self, first: usize, log: &mut Log) {
        for index in first..self.shapes.len() {
            let Shape { pixels_from_local, ref triangles, depth, .. } = self.shapes[index];
            log.stencils.push(StencilShape {
                parent: (depth > 1).then(|| self.shapes[index - 1].key),
                depth,
                pixels_from_local,
                table_index: log.table.push_records(&self.triangles[triangles.clone()]),
                triangles: triangles.len() as u32,
                retained: None,
            });
            self.shapes[index].key = log.stencils.len() as u32 - 1;
        }
    }
}

impl Journal {
    /// Keeps only the pixels whose centres are inside `rect`, under the current matrix, and inside
    /// all outer clips. It ends no batch unless the rectangle is turned or in perspective.
    pub fn push_clip(&mut self, rect: Rect) {
        self.clips.save();
        if rect.is_empty() {
            return self.narrow_clip(Rect::NOTHING);
        }
        let rect = rect.intersection(Rect { min: Vec2::splat(-FAR), max: Vec2::splat(FAR) });
        let [top, bottom] = self.matrices.corners(rect);
        match self.view.pixel_rect((top.xy(), bottom.zw()).into()) {
            Some(rect_px) if self.matrices.is_upright() => self.narrow_clip(rect_px),
            _ => self.clip_under_any_matrix(rect),
        }
    }

    fn clip_under_any_matrix(&mut self, rect: Rect) {
        let matrix = self.to_pixels();
        // A recording can still be tilted, which would show at what depth a clip was.
        let is_planar = self.matrices.is_flat() || !self.view.is_recording;
        match planar(&matrix).filter(|it| is_planar && keeps_upright(it, rect.size())) {
            Some(affine) if affine.is_finite() => {
                let [a, b] = [rect.min, rect.max].map(|corner| affine.transform_point2(corner));
                self.narrow_clip(Rect::spanning(a, b));
            }
            _ => self.clip_to_rect_shape(matrix, rect),
        }
    }

    /// Keeps only the pixels inside any of these triangles, each given by three indices, under the
    /// current matrix. Shapes nest 255 deep.
    pub fn push_clip_triangles(&mut self, points: &[Vec2], indices: &[u32]) {
        self.clips.save();
        let indices = self.log.accept(check_indices(indices, points.len())).unwrap_or_default();
        let triangles = indices.iter().map(|triangle| triangle.map(|index| points[index as usize]));
        self.clip_to_shape(self.to_pixels(), triangles);
    }

    /// Undoes the latest [`Journal::push_clip`] or [`Journal::push_clip_triangles`].
    pub fn pop_clip(&mut self) {
        if self.clips.count() == self.scopes.last().map_or(0, |scope| scope.clip_count) {
            return self.log.fail(DrawError::UnbalancedPop("pop_clip"));
        }
        self.clips.restore(self.clips.count() - 1);
        self.realign_lane();
    }

    /// Whether anything drawn inside `rect` could show. Use it to skip work.
    pub fn is_visible(&self, rect: Rect) -> bool {
        let bounds = Bounds { min: rect.min.extend(0.0), max: rect.max.extend(0.0) };
        matches!(self.project(bounds, Reach::Exact), Outcome::Within(_))
    }

    #[inline]
    pub(super) fn narrow_clip(&mut self, rect_px: Rect) {
        let snapped = match self.view.is_recording {
            _ if rect_px.is_empty() => Rect::NOTHING,
            true => rect_px,
            false => Rect::from_vec4((rect_px.to_vec4() - 0.5).ceil()),
        };
        self.clips.current.visible_px = self.clips.current.visible_px.intersection(snapped);
        self.realign_lane();
    }

    pub(super) fn clip_to_rect_shape(&mut self, pixels_from_local: Mat4, rect: Rect) {
        let [a, b, c] = rect.corners();
        self.clip_to_shape(pixels_from_local, [[a, b, c], [b, c, rect.max]].into_iter());
    }

    fn clip_to_shape(
        &mut self,
        pixels_from_local: Mat4,
        triangles: impl Iterator<Item = [Vec2; 3]> + Clone,
    ) {
        let triangles = triangles.filter(|corners| corners.iter().all(|corner| corner.is_finite()));
        let bounds =
            Bounds::from_points(triangles.clone().flatten().map(|point| point.extend(0.0)));
        let depth = self.log.stencil_depth(self.clips.stencil(), 1);
        let (Some(bounds), Some(depth)) = (bounds, self.log.accept(depth)) else {
            return self.narrow_clip(Rect::NOTHING);
        };
        let bounds_px =
            match project(bounds, &pixels_from_local, self.clips.current.visible_px, false) {
                Outcome::Within(bounds_px) => bounds_px,
                Outcome::Outside | Outcome::NotFinite => return self.narrow_clip(Rect::NOTHING),
            };

        let Clips { current, shapes, triangles: records, .. } = &mut self.clips;
        let start = records.len();
        records.extend(triangles.map(|corners| Record {
            corners,
            color: Color::WHITE,
            reference: Record::TRIANGLE,
        }));
        shapes.push(Shape { pixels_from_local, triangles: start..records.len(), depth, key: 0 });
        (current.shape_count, current.is_shaped) = (shapes.len() as u32, true);
        let newest = shapes.len() - 1;
        self.clips.log_shapes(newest, &mut self.log);
        // The margin leaves the edges to the stencil alone.
        self.narrow_clip(bounds_px.expanded(1.0));
    }
}

fn keeps_upright(matrix: &Affine2, size: Vec2) -> bool {
    let (across, down) = (matrix.x_axis.abs() * size.x, matrix.y_axis.abs() * size.y);
    across.y.max(down.x) < MAX_SLANT_PX || across.x.max(down.y) < MAX_SLANT_PX
}
