//! The meshes of interface libraries. They are mostly glyphs, whose two triangles become one
//! record, and the thin, untextured triangles of soft edges.

use daybook_mesh::Bounds;
use glam::{Affine2, Mat4, Vec2, Vec4, Vec4Swizzles};

use super::Recorder;
use super::footprint::Overhang;
use super::states::Geometry;
use crate::needs::Needs;
use crate::record::{Record, Region, SOLID, Sections, TRIANGLE};
use crate::state::DrawState;
use crate::{Paint, PremultipliedVertex, Texture};

impl Recorder {
    pub(crate) fn premultiplied(
        &mut self,
        state: &DrawState,
        vertices: &[PremultipliedVertex],
        indices: &[u32],
        texture: &Texture,
    ) {
        if !self.begin_draw() || indices.is_empty() {
            return;
        }
        let Some(bounds) = bounds_of(vertices) else {
            self.log.stats.skipped += 1;
            return;
        };
        let (matrix, paint) = (state.matrices.get(), Paint::from(texture));
        let footprint = self.footprint(state, &matrix, bounds, Overhang::None);
        let Some(mut draw) = footprint
            .and_then(|it| self.open_draw(state, it, &matrix, Geometry::Face, &paint, false))
        else {
            return;
        };
        if draw.folded.take_if(|matrix| matrix.row(2).with_z(0.0) != Vec4::ZERO).is_some() {
            draw.footprint.links.matrix = self.link_matrix(&mut draw.footprint, &matrix);
        }
        draw.footprint.usage.needs |= Needs::PLACING;
        let fold = draw
            .folded
            .filter(|&it| it != Mat4::IDENTITY)
            .map(|it| Affine2::from_cols(it.x_axis.xy(), it.y_axis.xy(), it.w_axis.xy()));
        let (links, layers, region) =
            (draw.footprint.links, draw.prepared.layers, draw.prepared.region);
        let can_be_solid = layers == 1 && region != Region::WHITE;

        let mut rest = indices.as_chunks::<3>().0;
        while let Some(&triangle) = rest.split_off_first() {
            let [a, b, c] = Record::wind(triangle).map(|index| &vertices[index as usize]);
            let is_quad = rest.first().is_some_and(|&[third, second, fourth]| {
                [second, third] == triangle[1..] && completes([a, b, c], &vertices[fourth as usize])
            });
            rest = &rest[usize::from(is_quad)..];

            let is_plain = a.color[3] == u8::MAX && a.color == b.color && a.color == c.color;
            let colors = (!is_plain).then(|| [b.color, c.color].map(bytemuck::cast));
            let (table, uvs) = (&mut self.log.table, [a.uv, b.uv, c.uv]);
            let mut reference = table.push_sections(&Sections {
                colors,
                is_premultiplied: true,
                links,
                ..Sections::EMPTY
            });
            reference |= table.next_index() | if is_quad { 0 } else { TRIANGLE };
            if can_be_solid && bytemuck::cast::<_, [u64; 3]>(uvs) == [0; 3] {
                reference |= SOLID;
            } else {
                (0..layers).for_each(|_| _ = table.push_layer(uvs, region));
            }
            let corners = [a.position, b.position, c.position];
            let corners =
                fold.map_or(corners, |fold| corners.map(|corner| fold.transform_point2(corner)));
            self.log.push_record(Record { corners, color: bytemuck::cast(a.color), reference });
        }
        self.close_draw(state, &draw);
    }
}

/// Whether `d` is the fourth corner of an upright rectangle of one colour, in which `b` is below
/// `a`.
#[inline]
fn completes([a, b, c]: [&PremultipliedVertex; 3], d: &PremultipliedVertex) -> bool {
    let [a_all, b_all, c_all, d_all] = [a, b, c, d].map(|it| Vec4::from((it.position, it.uv)));
    let x_and_y = |x: Vec4, y: Vec4| Vec4::new(x.x, y.y, x.z, y.w);
    [b.color, c.color, d.color] == [a.color; 3]
        && b_all == x_and_y(a_all, d_all)
        && c_all == x_and_y(d_all, a_all)
}

/// `None` unless all are finite.
fn bounds_of(vertices: &[PremultipliedVertex]) -> Option<Bounds> {
    let (mut min, mut max, mut poison) = (Vec4::INFINITY, Vec4::NEG_INFINITY, Vec4::ZERO);
    for vertex in vertices {
        let all = Vec4::from((vertex.position, vertex.uv));
        (min, max, poison) = (min.min(all), max.max(all), poison + all * 0.0);
    }
    Vec2::is_finite(poison.xy())
        .then(|| Bounds { min: min.xy().extend(0.0), max: max.xy().extend(0.0) })
}
