//! Baked meshes. Each draw is one instance, so neighbours of the same mesh are one draw call.

use std::ops::Range;

use daybook_mesh::VertexArray;

use super::Recorder;
use super::footprint::Overhang;
use super::states::Geometry;
use crate::paint::Coordinates;
use crate::record::{Links, MAPPED, Record, Sections};
use crate::state::DrawState;
use crate::{Paint, Rect, Vertex};

impl Recorder {
    pub(crate) fn mesh(
        &mut self,
        state: &DrawState,
        array: &VertexArray,
        parts: Range<usize>,
        weight: f32,
        paint: &Paint<'_>,
    ) {
        if !self.begin_draw() {
            return;
        }
        if !(array.is_finite() && weight.is_finite()) {
            self.log.stats.skipped += 1;
            return;
        }
        let overshoots = array.channels().end_position && !(0.0..=1.0).contains(&weight);
        let overhang = if overshoots { Overhang::Anywhere } else { Overhang::None };
        let matrix = state.matrices.get();
        let footprint =
            array.bounds().and_then(|bounds| self.footprint(state, &matrix, bounds, overhang));
        let Some(mut footprint) = footprint else { return };

        let is_mirrored = state.is_mirrored(&matrix);
        let matrix_link = self.link_matrix(&mut footprint, &matrix);
        let flags = match paint.coordinates {
            Coordinates::Within(_) | Coordinates::PerLayer(_) => 0,
            Coordinates::Mapped(_) | Coordinates::Ramp(..) => MAPPED,
        };
        // The entry is where the paint takes these three points; the shader extends that to all.
        let basis = || Rect::UNIT.corners().map(|corner| Vertex::from(corner).with_uv(corner));
        let is_plain = matches!(paint.coordinates, Coordinates::Within(Rect::UNIT))
            && footprint.links == Links::EMPTY;

        self.log.stats.entries += parts.len().saturating_sub(1);
        for part in parts {
            let geometry = Geometry::Mesh { array, part, is_mirrored };
            let Some((prepared, cropping)) = self.prepare_cropped(state, geometry, paint, false)
            else {
                continue;
            };
            self.note_paint(&mut footprint, paint, &cropping);
            let (start, sections) =
                (self.log.record_count(), Sections { links: footprint.links, ..Sections::EMPTY });
            let reference = match is_plain {
                true => prepared.whole,
                false => flags | self.push_entry(&prepared, paint, &cropping, &basis(), sections),
            };
            self.log.push_record(Record::instance(matrix_link, weight, paint.color, reference));
            self.finish_draw(state, start, &prepared, &footprint);
        }
    }
}
