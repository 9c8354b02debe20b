//! Shapes of one colour on the quick path. Neighbours of the same size share their entry.

use glam::{Vec2, Vec4};

use super::{Class, Route, three_corners};
use crate::record::{Record, SOLID, Sections};
use crate::recorder::Recorder;
use crate::state::DrawState;
use crate::{Paint, Sdf};

impl Recorder {
    /// Draws a shape with a distance function.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn sdf(&mut self, state: &DrawState, shape: &Sdf, paint: &Paint<'_>) {
        let color =
            paint.as_color().filter(|_| shape.is_finite() && state.matrices.lift().is_some());
        let Some(color) = color else { return self.general_sdf(state, shape, paint) };
        let quad = shape.quad(self.pixel_size(state));
        let corners = match shape.is_turned() {
            false => state.matrices.corners(quad),
            true => {
                let [a, b, c] =
                    quad.corners().map(|corner| state.matrices.place(shape.turned(corner)));
                [(a, b).into(), (c, b + c - a).into()]
            }
        };
        let vectors = shape.to_vectors(quad);
        let is_ready = self.is_ready(state, Class::Shapes) && state.matrices.is_flat();
        let reference = match self.quick.shape {
            Some((latest, reference))
                if is_ready && latest == vectors && self.quick.clear.holds(corners) =>
            {
                reference
            }
            _ => match self.shape_entry(state, corners, vectors) {
                Ok(reference) => reference,
                Err(Route::Culled) => return,
                Err(_) => return self.general_sdf(state, shape, paint),
            },
        };
        self.log.open_run().usage.needs |= shape.needs();
        self.log.push_record(Record { corners: three_corners(corners), color, reference });
    }

    #[inline(never)]
    fn shape_entry(
        &mut self,
        state: &DrawState,
        corners: [Vec4; 2],
        vectors: [Vec4; 3],
    ) -> Result<u32, Route> {
        let (z, is_cut) = match self.route(state, corners, state.materials.traits().is_bare) {
            Route::Quick { z, is_cut }
                if self.is_ready(state, Class::Shapes)
                    || self.enter(state, Class::Shapes, None) =>
            {
                (z, is_cut)
            }
            route => return Err(route),
        };
        let sections = Sections { shape: Some(vectors), ..self.placing(state, z, is_cut) };
        let reference =
            self.log.table.push_sections(&sections) | SOLID | self.log.table.next_index();
        if z == 0.0 && !is_cut {
            self.quick.shape = Some((vectors, reference));
        }
        Ok(reference)
    }

    #[inline(always)]
    fn pixel_size(&mut self, state: &DrawState) -> f32 {
        let (scene, axes, _) = self.quick.pixel_size;
        if (scene, axes) != (state.scene_stamp, state.matrices.axes()) {
            std::hint::cold_path();
            self.quick.pixel_size =
                (state.scene_stamp, state.matrices.axes(), state.pixel_size_at(Vec2::ZERO));
        }
        self.quick.pixel_size.2
    }
}
