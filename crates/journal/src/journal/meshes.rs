//! Baked meshes. Each draw is one instance, so neighbours of the same mesh are one draw call.

use std::ops::Range;

use daybook_mesh::VertexArray;

use super::Journal;
use super::brush::Tip;
use super::footprint::Reach;
use crate::log::{Extras, Record};
use crate::paint::Coordinates;
use crate::shader::Detail;
use crate::{DrawError, Paint, Rect, Vertex};

impl Journal {
    /// Draws a baked mesh with its own colours and surfaces, times the paint's colour.
    #[doc(alias = "render_vertex_array")]
    pub fn draw_mesh<'a>(&mut self, mesh: &VertexArray, paint: impl Into<Paint<'a>>) {
        self.draw_morph(mesh, 0.0, paint);
    }

    /// Draws a mesh this far from its positions (0) towards its end positions (1).
    pub fn draw_morph<'a>(&mut self, mesh: &VertexArray, weight: f32, paint: impl Into<Paint<'a>>) {
        self.log_mesh(mesh, 0..mesh.parts().len(), weight, &paint.into());
    }

    /// Draws one of a mesh's [parts](VertexArray::parts), so that translucent ones can be sorted.
    pub fn draw_mesh_part<'a>(
        &mut self,
        mesh: &VertexArray,
        part: usize,
        weight: f32,
        paint: impl Into<Paint<'a>>,
    ) {
        let count = mesh.parts().len();
        if part >= count {
            let index = u32::try_from(part).unwrap_or(u32::MAX);
            return self.log.fail(DrawError::IndexOutOfRange { what: "parts", index, count });
        }
        self.log_mesh(mesh, part..part + 1, weight, &paint.into());
    }

    fn log_mesh(
        &mut self,
        array: &VertexArray,
        parts: Range<usize>,
        weight: f32,
        paint: &Paint<'_>,
    ) {
        self.begin_draw();
        if !(array.is_finite() && weight.is_finite()) {
            self.log.stats.skipped += 1;
            return;
        }
        let overshoots = array.channels().end_position && !(0.0..=1.0).contains(&weight);
        let reach = if overshoots { Reach::Anywhere } else { Reach::Exact };
        let Some(mut site) = array.bounds().and_then(|bounds| self.site(bounds, reach)) else {
            return;
        };

        let matrix = self.matrices.get();
        let is_mirrored = self.is_mirrored();
        let matrix_link = if site.placement.is_none() {
            self.log.table.push_matrix(&matrix)
        } else {
            Extras::NONE
        };
        let extras = (site.clip != Extras::NONE)
            .then(|| Extras { clip: site.clip, ..Extras::plain(paint.color) });
        let flags = match paint.coordinates {
            Coordinates::Within(_) | Coordinates::PerLayer(_) => 0,
            Coordinates::Mapped(_) => Record::MAPPED,
            Coordinates::Radial(_) => {
                site.need(Detail::Shapes);
                Record::MAPPED
            }
        };
        // The entry is where the paint takes these three points; the shader extends that to all.
        let basis = Rect::UNIT.corners().map(|corner| Vertex::from(corner).with_uv(corner));

        self.log.stats.entries += parts.len().saturating_sub(1);
        for part in parts {
            let Some(brush) = self.brush(Tip::Mesh { array, part, is_mirrored }, paint.texture)
            else {
                continue;
            };
            let start = self.log.record_count();
            let reference = flags | self.push_entry(&brush, paint, &basis, extras);
            self.log.records.push(Record::instance(matrix_link, weight, paint.color, reference));
            self.finish_draw(start, brush.state, &site);
        }
    }

    /// Whether the view and the matrix together turn a right hand into a left one.
    #[inline]
    pub(super) fn is_mirrored(&self) -> bool {
        (glam::Mat3A::from_mat4(self.matrices.get()).determinant() < 0.0) != self.view.is_mirrored
    }
}
