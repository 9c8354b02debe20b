//! The general path for streamed geometry: triangles, lines, points, and the quads that the lane
//! does not take.

use daybook_base::Color;
use daybook_mesh::Bounds;
use glam::{Vec2, Vec3, Vec4};

use super::Journal;
use super::brush::{Brush, Tip};
use super::footprint::Reach;
use crate::log::{Extras, Record};
use crate::paint::Coordinates;
use crate::shader::Detail;
use crate::{DrawError, Paint, Rect, Sdf, Vertex};

/// What all records of one draw share.
#[derive(Clone, Copy)]
struct Kind {
    tip: Tip<'static>,
    flags: u32,
    sdf: Option<[Vec4; 3]>,
}

impl Kind {
    const TRIANGLE: Self = Self { tip: Tip::Face, flags: Record::TRIANGLE, sdf: None };
    const LINE: Self = Self { tip: Tip::Line, flags: 0, sdf: None };
    const POINT: Self = Self { tip: Tip::Point, flags: 0, sdf: None };
}

impl Journal {
    /// Draws a triangle for each three vertices.
    pub fn draw_triangles<'a>(&mut self, vertices: &[Vertex], paint: impl Into<Paint<'a>>) {
        let triangles = vertices.as_chunks().0.iter().map(|&corners| Record::wind(corners));
        self.log_list(Kind::TRIANGLE, triangles, &paint.into());
    }

    /// Draws a triangle for each three indices.
    pub fn draw_indexed<'a>(
        &mut self,
        vertices: &[Vertex],
        indices: &[u32],
        paint: impl Into<Paint<'a>>,
    ) {
        let Some(indices) = self.log.accept(check_indices(indices, vertices.len())) else { return };
        let triangles = indices
            .iter()
            .map(|&corners| Record::wind(corners).map(|index| vertices[index as usize]));
        self.log_list(Kind::TRIANGLE, triangles, &paint.into());
    }

    /// Draws a line, one pixel wide at any scale, for each two vertices.
    pub fn draw_lines<'a>(&mut self, vertices: &[Vertex], paint: impl Into<Paint<'a>>) {
        let lines = vertices.as_chunks().0.iter().map(|&[start, end]| [start, end, start]);
        self.log_list(Kind::LINE, lines, &paint.into());
    }

    /// Draws one pixel for each vertex.
    pub fn draw_points<'a>(&mut self, vertices: &[Vertex], paint: impl Into<Paint<'a>>) {
        self.log_list(Kind::POINT, vertices.iter().map(|&vertex| [vertex; 3]), &paint.into());
    }

    /// Draws an anti-aliased shape. A texture spans the shape's rectangle.
    pub fn draw_sdf<'a>(&mut self, shape: Sdf, paint: impl Into<Paint<'a>>) {
        self.log_sdf(shape, &paint.into());
    }

    fn log_sdf(&mut self, shape: Sdf, paint: &Paint<'_>) {
        if !shape.is_finite() {
            self.begin_draw();
            self.log.stats.skipped += 1;
            return;
        }
        let quad = shape.quad(self.pixel_size_at(shape.rect.center()));
        let uv =
            |corner: Vec2| (corner - shape.rect.min) / shape.rect.size().max(Vec2::splat(1e-6));
        let corners =
            quad.corners().map(|corner| Vertex::from(shape.turned(corner)).with_uv(uv(corner)));
        self.log_parallelogram(corners, paint, Some(shape.to_vectors(quad)));
    }

    pub(super) fn log_quad(&mut self, rect: Rect, paint: &Paint<'_>) {
        let (places, uvs) = (rect.corners(), Rect::UNIT.corners());
        let corners = std::array::from_fn(|at| Vertex::from(places[at]).with_uv(uvs[at]));
        self.log_parallelogram(corners, paint, None);
    }

    fn log_parallelogram(
        &mut self,
        corners: [Vertex; 3],
        paint: &Paint<'_>,
        sdf: Option<[Vec4; 3]>,
    ) {
        self.begin_draw();
        let [a, b, c] = corners.map(|corner| corner.position);
        let d = b + c - a;
        if !d.is_finite() {
            self.log.stats.skipped += 1;
            return;
        }
        let bounds = Bounds { min: a.min(b).min(c).min(d), max: a.max(b).max(c).max(d) };
        self.log_records(
            Kind { tip: Tip::Face, flags: 0, sdf },
            bounds,
            std::iter::once(corners),
            paint,
        );
    }

    /// Skips each primitive that is not finite, and draws the rest.
    fn log_list(
        &mut self,
        kind: Kind,
        list: impl Iterator<Item = [Vertex; 3]> + Clone,
        paint: &Paint<'_>,
    ) {
        self.begin_draw();
        let is_finite =
            |corners: &[Vertex; 3]| corners.iter().all(|corner| corner.position.is_finite());
        let (mut min, mut max) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for corners in list.clone() {
            let [a, b, c] = corners.map(|corner| corner.position);
            match is_finite(&corners) {
                true => (min, max) = (min.min(a).min(b).min(c), max.max(a).max(b).max(c)),
                false => self.log.stats.skipped += 1,
            }
        }
        if min.is_finite() {
            self.log_records(kind, Bounds { min, max }, list.filter(is_finite), paint);
        }
    }

    #[inline]
    pub(super) fn begin_draw(&mut self) {
        self.close_lane();
        self.log.stats.entries += 1;
    }

    fn log_records(
        &mut self,
        kind: Kind,
        bounds: Bounds,
        list: impl Iterator<Item = [Vertex; 3]>,
        paint: &Paint<'_>,
    ) {
        let reach = if matches!(kind.tip, Tip::Face) { Reach::Exact } else { Reach::OnePixel };
        let Some(mut site) = self.site(bounds, reach) else { return };
        let Some(brush) = self.brush(kind.tip, paint.texture) else { return };

        // A hook must see local positions, and a record has no room for a w.
        let is_merged = site.placement.is_none();
        let is_folded = is_merged
            && self.matrix().row(3) == Vec4::W
            && self.material().style().shader.is_none();
        let (table, matrix) = (&mut self.log.table, self.matrices.get());
        let matrix_link =
            if is_merged && !is_folded { table.push_matrix(&matrix) } else { Extras::NONE };
        let sdf_link = kind.sdf.map_or(Extras::NONE, |vectors| table.push_vectors(&vectors));
        if kind.sdf.is_some() || matches!(paint.coordinates, Coordinates::Radial(_)) {
            site.need(Detail::Shapes);
        }

        let start = self.log.record_count();
        for corners in list {
            let places = corners.map(|it| {
                if is_folded { matrix.transform_point3(it.position) } else { it.position }
            });
            let [color, colors @ ..] = corners.map(|corner| modulate(corner.color, paint.color));
            let unclipped = Extras {
                z: places.map(|it| it.z),
                sdf: sdf_link,
                matrix: matrix_link,
                clip: Extras::NONE,
                colors,
            };
            if unclipped != Extras::plain(color) {
                site.need(Detail::Extras);
            }
            let extras = Some(Extras { clip: site.clip, ..unclipped })
                .filter(|it| *it != Extras::plain(color));
            let reference = kind.flags | self.push_entry(&brush, paint, &corners, extras);
            self.log.records.push(Record { corners: places.map(Vec3::truncate), color, reference });
        }
        self.finish_draw(start, brush.state, &site);
    }

    /// Adds what a record needs to the table, and returns its reference.
    #[inline]
    pub(super) fn push_entry(
        &mut self,
        brush: &Brush,
        paint: &Paint<'_>,
        corners: &[Vertex; 3],
        extras: Option<Extras>,
    ) -> u32 {
        let uvs =
            |layer: u8| corners.each_ref().map(|corner| paint.coordinates.at(layer.into(), corner));
        let mut flags =
            if matches!(paint.coordinates, Coordinates::Radial(_)) { Record::RADIAL } else { 0 };
        match extras {
            Some(extras) => {
                self.log.table.push_extras(extras);
                flags |= Record::EXTRAS | brush.whole & Record::SOLID;
            }
            None if (0..brush.layers).all(|layer| uvs(layer) == Rect::UNIT.corners()) => {
                return flags | brush.whole;
            }
            None => {}
        }
        let entry = self.log.table.next_index();
        for layer in 0..brush.layers {
            self.log.table.push_layer(uvs(layer), brush.region);
        }
        flags | entry
    }
}

/// The indices as whole triangles, if all are below `count`.
pub(super) fn check_indices(indices: &[u32], count: usize) -> Result<&[[u32; 3]], DrawError> {
    match indices.iter().copied().max() {
        Some(index) if index as usize >= count => {
            Err(DrawError::IndexOutOfRange { what: "vertices", index, count })
        }
        _ => Ok(indices.as_chunks().0),
    }
}

#[inline]
fn modulate(color: Color, tint: Color) -> Color {
    if color == Color::WHITE {
        return tint;
    }
    let (color, tint) = (color.to_array(), tint.to_array());
    let [r, g, b, a] =
        std::array::from_fn(|at| ((u16::from(color[at]) * u16::from(tint[at]) + 127) / 255) as u8);
    Color::rgba(r, g, b, a)
}
