//! Baked meshes. Each draw is one instance, so neighbours of the same mesh are one draw call.
//!
//! ```text
//! record     [matrix, morph weight, joints, morph targets] [first copy, copies, color, ref]
//! joints     three rows of a matrix for each
//! targets    [count], and then for each that has a weight [first texel of the target, weight]
//! ```

use std::ops::Range;
use std::sync::Arc;

use daybook_mesh::{Bounds, Deformation, Elements, VertexArray};
use glam::{Mat4, Vec3A};

use super::Recorder;
use super::footprint::{Footprint, Outcome, Overhang, project_in};
use super::states::{Geometry, Prepared};
use crate::frustum::Frustum;
use crate::instances::Copies;
use crate::log::{Caster, Drawn, MeshForm};
use crate::paint::Coordinates;
use crate::record::{Links, MAPPED, NONE, Record, Sections, Texel};
use crate::state::DrawState;
use crate::{DrawError, Paint, Rect, Vertex};

/// Some parts of a mesh, and the shape that it is in.
#[derive(Clone)]
pub(crate) struct MeshDraw<'a> {
    pub(crate) array: &'a VertexArray,
    pub(crate) parts: Range<usize>,
    pub(crate) morph: f32,
    pub(crate) deformation: Deformation<'a>,
}

impl Recorder {
    pub(crate) fn mesh(&mut self, state: &DrawState, draw: &MeshDraw<'_>, paint: &Paint<'_>) {
        let matrix = state.matrices.get();
        let Some((bounds, overhang)) = self.begin_mesh(draw) else { return };
        let seen = self.footprint(state, &matrix, bounds, overhang);
        let (is_seen, camera) = (seen.is_some(), self.casting_camera(state));
        let Some(mut footprint) = seen.or_else(|| camera.map(|_| self.unseen_footprint(state)))
        else {
            return;
        };
        let (record, form) = self.instance(state, draw, paint, &mut footprint, &matrix);
        self.log.stats.entries += if is_seen { draw.parts.len().saturating_sub(1) } else { 0 };
        for part in draw.parts.clone() {
            let geometry = Geometry::Mesh { array: draw.array, part, form, copies: None };
            let Some((prepared, reference)) =
                self.mesh_entry(state, geometry, paint, &mut footprint)
            else {
                continue;
            };
            let (start, record) = (self.log.record_count(), Record { reference, ..record });
            if let Some(camera) = camera.filter(|_| self.log.states[prepared.state].casts_shadow())
            {
                let record = self.with_own_matrix(record, &matrix);
                let is_bounded = overhang != Overhang::Anywhere;
                self.cast(
                    state,
                    camera,
                    &prepared,
                    Drawn::Record(record),
                    (bounds, &matrix),
                    is_bounded,
                );
            }
            if is_seen {
                self.log.push_record(record);
                self.finish_draw(state, start, &prepared, &footprint);
            }
        }
    }

    /// Draws a mesh at each of `copies`, with one record for each of their clusters that is in
    /// view.
    pub(crate) fn mesh_copies(
        &mut self,
        state: &DrawState,
        draw: &MeshDraw<'_>,
        copies: &Arc<Copies>,
        paint: &Paint<'_>,
    ) {
        let matrix = state.matrices.get();
        let Some((bounds, overhang)) = self.begin_mesh(draw) else { return };
        let (bounds, overhang) = super::footprint::reach_of(state, bounds, overhang);
        let reach = Vec3A::from(bounds.min.abs().max(bounds.max.abs()));
        let mut in_view = std::mem::take(&mut self.copies_in_view);
        in_view.clear();
        let bounds_px = self.cull_copies(state, copies, reach, overhang, &mut in_view);
        self.log.stats.culled += usize::from(in_view.is_empty());
        let camera = self.casting_camera(state);
        let mut footprint = match in_view.is_empty() {
            true => self.unseen_footprint(state),
            false => self.footprint_within(state, &matrix, bounds_px),
        };
        let (record, mut form) = self.instance(state, draw, paint, &mut footprint, &matrix);
        form.is_mirrored ^= copies.is_mirrored;
        for part in draw.parts.clone().filter(|_| camera.is_some() || !in_view.is_empty()) {
            let geometry = Geometry::Mesh { array: draw.array, part, form, copies: Some(copies) };
            let Some((prepared, reference)) =
                self.mesh_entry(state, geometry, paint, &mut footprint)
            else {
                continue;
            };
            let (start, record) = (self.log.record_count(), Record { reference, ..record });
            if let Some(camera) = camera.filter(|_| self.log.states[prepared.state].casts_shadow())
            {
                let (record, is_bounded) =
                    (self.with_own_matrix(record, &matrix), overhang != Overhang::Anywhere);
                let drawn = self.log.shadows.add_copies(record, copies, reach, matrix);
                self.cast(
                    state,
                    camera,
                    &prepared,
                    drawn,
                    (copies.bounds(reach), &matrix),
                    is_bounded,
                );
            }
            for instances in &in_view {
                copies
                    .records(record, instances.clone())
                    .for_each(|record| self.log.push_record(record));
            }
            self.finish_draw(state, start, &prepared, &footprint);
        }
        self.copies_in_view = in_view;
    }

    /// Adds the copies that may be seen to `in_view`, and returns the pixels that they may touch.
    fn cull_copies(
        &mut self,
        state: &DrawState,
        copies: &Copies,
        reach: Vec3A,
        overhang: Overhang,
        in_view: &mut Vec<Range<u32>>,
    ) -> Rect {
        let matrix = state.matrices.get();
        let Outcome::Within(all_px) = project_in(state, &matrix, copies.bounds(reach), overhang)
        else {
            return Rect::NOTHING;
        };
        let frustum = match overhang {
            Overhang::Anywhere => Frustum::EVERYTHING,
            _ => Frustum::new(
                &(state.view.pixels_from_world * matrix),
                state.clips.visible_px().expanded(1.0),
                Some(0.0),
            ),
        };
        for branch in copies.within(&frustum, reach) {
            self.receive(state, &matrix, branch.bounds(reach));
            in_view.push(branch.instances());
        }
        all_px
    }

    /// The bounds of the deformed mesh, unless there is nothing to draw.
    #[inline(always)]
    fn begin_mesh(
        &mut self,
        &MeshDraw { array, morph, deformation, .. }: &MeshDraw<'_>,
    ) -> Option<(Bounds, Overhang)> {
        if !self.begin_draw() {
            return None;
        }
        let Deformation { joints, weights } = deformation;
        if (1..array.joint_count()).contains(&joints.len()) {
            let (index, count) = (array.joint_count() as u32 - 1, joints.len());
            self.log.fail(DrawError::IndexOutOfRange { what: "joints", index, count });
            return None;
        }
        let is_posed_finitely =
            joints.iter().all(Mat4::is_finite) && weights.iter().all(|it| it.is_finite());
        if !(array.is_finite() && morph.is_finite() && is_posed_finitely) {
            self.log.stats.skipped += 1;
            return None;
        }
        let overhang = match array.elements() {
            _ if array.channels().end_position && !(0.0..=1.0).contains(&morph) => {
                Overhang::Anywhere
            }
            Elements::Triangles => Overhang::None,
            Elements::Lines | Elements::Points => Overhang::OnePixel,
        };
        let is_rigid = joints.is_empty() && weights.is_empty();
        Some((
            if is_rigid { array.bounds() } else { array.deformed_bounds(deformation) }?,
            overhang,
        ))
    }

    /// The record of each part, but for its reference.
    #[inline(always)]
    fn instance(
        &mut self,
        state: &DrawState,
        &MeshDraw { array, morph, deformation, .. }: &MeshDraw<'_>,
        paint: &Paint<'_>,
        footprint: &mut Footprint,
        matrix: &Mat4,
    ) -> (Record, MeshForm) {
        let is_skinned = !deformation.joints.is_empty() && array.joint_count() > 0;
        let form = MeshForm {
            is_mirrored: state.is_mirrored(matrix)
                != (is_skinned && array.is_mirrored_by(deformation)),
            is_skinned,
            is_morphed: !deformation.weights.is_empty() && !array.morph_targets().is_empty(),
        };
        let joints = if is_skinned {
            self.link_joints(&deformation.joints[..array.joint_count()])
        } else {
            NONE
        };
        let targets =
            if form.is_morphed { self.link_targets(array, deformation.weights) } else { NONE };
        let matrix = self.link_matrix(footprint, matrix);
        (Record::instance(matrix, morph, [joints, targets], paint.color), form)
    }

    /// The parts of a figure are drawn one after another, and share their joints.
    fn link_joints(&mut self, joints: &[Mat4]) -> u32 {
        let rows = || {
            joints
                .iter()
                .flat_map(|it| [0, 1, 2].map(|row| bytemuck::cast::<_, Texel>(it.row(row))))
        };
        let table = &mut self.log.table;
        if !table.texels(self.latest_joints, 3 * joints.len()).iter().copied().eq(rows()) {
            self.latest_joints = table.next_index();
            table.extend(rows());
        }
        self.latest_joints
    }

    fn link_targets(&mut self, array: &VertexArray, weights: &[f32]) -> u32 {
        let all = (0..array.morph_targets().len()).zip(weights);
        let weighted = all.filter(|(_, weight)| **weight != 0.0);
        let link = self.log.table.push(&[[weighted.clone().count() as u32; 4]]);
        let texel = |(target, weight): (usize, &f32)| {
            [(target * array.vertex_count()) as u32, weight.to_bits(), 0, 0]
        };
        self.log.table.extend(weighted.map(texel));
        link
    }

    /// A part's state, and the reference of its records.
    #[inline(always)]
    fn mesh_entry(
        &mut self,
        state: &DrawState,
        geometry: Geometry<'_>,
        paint: &Paint<'_>,
        footprint: &mut Footprint,
    ) -> Option<(Prepared, u32)> {
        let (prepared, cropping) = self.prepare_cropped(state, geometry, paint, false)?;
        self.note_paint(footprint, paint, &cropping);
        let flags = match paint.coordinates {
            Coordinates::Within(Rect::UNIT) if footprint.links == Links::EMPTY => {
                return Some((prepared, prepared.whole));
            }
            Coordinates::Within(_) | Coordinates::PerLayer(_) => 0,
            Coordinates::Mapped(_) | Coordinates::Ramp(..) => MAPPED,
        };
        // The entry is where the paint takes these three points; the shader extends that to all.
        let basis = Rect::UNIT.corners().map(|corner| Vertex::from(corner).with_uv(corner));
        let sections = Sections { links: footprint.links, ..Sections::EMPTY };
        Some((prepared, flags | self.push_entry(&prepared, paint, &cropping, &basis, sections)))
    }

    /// A caster always carries its matrix, whatever the strategy.
    fn with_own_matrix(&mut self, record: Record, matrix: &Mat4) -> Record {
        match record.instance_matrix() {
            NONE => record.with_instance_matrix(self.log.table.push_matrix(matrix)),
            _ => record,
        }
    }

    #[inline]
    fn cast(
        &mut self,
        state: &DrawState,
        camera: u32,
        prepared: &Prepared,
        drawn: Drawn,
        (bounds, matrix): (Bounds, &Mat4),
        is_bounded: bool,
    ) {
        let (bounds, overhang) = super::footprint::reach_of(state, bounds, Overhang::None);
        self.log.push_caster(Caster {
            camera,
            state: prepared.state,
            slots: (prepared.set.unwrap_or(0), prepared.slots),
            bounds: bounds.transformed(matrix),
            is_bounded: is_bounded && overhang != Overhang::Anywhere,
            drawn,
        });
    }
}
