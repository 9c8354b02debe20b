//! Where a draw lands: whether it can be dropped, what it may overlap, and whether the clip cuts
//! it.

use daybook_mesh::Bounds;
use glam::{BVec4A, Mat4, Vec3, Vec4, Vec4Swizzles};

use super::Recorder;
use super::clips::ClipLink;
use super::states::Prepared;
use crate::log::{Outline, Run, Tie, Usage};
use crate::needs::Needs;
use crate::record::{Links, NONE};
use crate::state::DrawState;
use crate::{PolygonMode, Rect, Shader};

/// How far past its bounds a draw can reach.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Overhang {
    None,
    /// Lines, points and soft edges are a pixel wide at any scale.
    OnePixel,
    Anywhere,
}

pub(crate) enum Outcome {
    NotFinite,
    Outside,
    Within(Rect),
}

/// What all records of one draw on the general path share.
pub(super) struct Footprint {
    pub(super) bounds_px: Rect,
    /// The clip and the hook's uniforms, where the records have to carry them.
    pub(super) links: Links,
    /// The matrix, if the draw call has to carry that.
    pub(super) model: Option<u32>,
    pub(super) usage: Usage,
    pub(super) tie: Tie,
}

impl Recorder {
    /// Places a draw of the current material, whose `bounds` are under `matrix`. `None` drops it.
    #[inline(always)]
    pub(super) fn footprint(
        &mut self,
        state: &DrawState,
        matrix: &Mat4,
        bounds: Bounds,
        overhang: Overhang,
    ) -> Option<Footprint> {
        let (reach, overhang) = reach_of(state, bounds, overhang);
        let (bounds_px, is_in_view) = self.cull(state, matrix, reach, overhang)?;
        if is_in_view {
            self.receive(state, matrix, reach);
        }
        let is_order_free = state.materials.traits().is_order_free;
        if state.view.is_recording
            && (state.materials.traits().is_lit || state.materials.current().depth().write)
        {
            let own = reach.transformed(matrix);
            self.log.solid_bounds = Some(self.log.solid_bounds.map_or(own, |all| all.union(own)));
        }
        let tie = is_order_free.then(|| plane_of(bounds, matrix)).flatten().unwrap_or_default();
        Some(Footprint { tie, ..self.footprint_within(state, matrix, bounds_px) })
    }

    /// The same for a draw that is known to land within `bounds_px`. Glass can start a new pass.
    #[inline(always)]
    pub(super) fn footprint_within(
        &mut self,
        state: &DrawState,
        matrix: &Mat4,
        bounds_px: Rect,
    ) -> Footprint {
        if state.materials.traits().is_glass {
            self.prepare_backdrop(state);
        }
        let (bounds_px, clip) = self.clip(state, bounds_px);
        let uniforms = self.uniforms_link(state, state.materials.current().style().shader.as_ref());
        Footprint {
            bounds_px,
            links: Links { clip: clip.link, uniforms, ..Links::EMPTY },
            model: (!state.merges()).then(|| self.log.add_model(*matrix)),
            usage: Usage { needs: clip.needs, uniforms, ..Usage::under(state.clips.visible_px()) },
            tie: Tie::default(),
        }
    }

    /// For a draw that is out of view, and is logged for its shadow alone.
    pub(super) fn unseen_footprint(&mut self, state: &DrawState) -> Footprint {
        let uniforms = self.uniforms_link(state, state.materials.current().style().shader.as_ref());
        let links = Links { uniforms, ..Links::EMPTY };
        Footprint {
            bounds_px: Rect::NOTHING,
            links,
            model: None,
            usage: Usage::default(),
            tie: Tie::default(),
        }
    }

    /// The pixels that a draw may touch, and its clip if that cuts it. `None` if the draw is
    /// dropped, which is counted.
    #[inline(always)]
    pub(super) fn cull_and_clip(
        &mut self,
        state: &DrawState,
        matrix: &Mat4,
        bounds: Bounds,
        overhang: Overhang,
    ) -> Option<(Rect, ClipLink)> {
        let (bounds_px, _) = self.cull(state, matrix, bounds, overhang)?;
        Some(self.clip(state, bounds_px))
    }

    /// The pixels that a draw may touch, and whether it is in view.
    #[inline(always)]
    fn cull(
        &mut self,
        state: &DrawState,
        matrix: &Mat4,
        bounds: Bounds,
        overhang: Overhang,
    ) -> Option<(Rect, bool)> {
        let visible_px = state.clips.visible_px();
        match project_in(state, matrix, bounds, overhang) {
            Outcome::Within(bounds_px) if state.view.is_recording => {
                // It can be replayed at any angle, from which only flat things keep their overlaps.
                let row = matrix.row(2).with_z(0.0);
                let is_flat = (row, matrix.row(3).with_z(0.0)) == (Vec4::ZERO, Vec4::W)
                    && [bounds.min.z, bounds.max.z] == [0.0; 2];
                Some((
                    if is_flat && overhang == Overhang::None {
                        bounds_px
                    } else {
                        Rect::EVERYTHING
                    },
                    true,
                ))
            }
            Outcome::Within(bounds_px) => Some((bounds_px, true)),
            Outcome::NotFinite => {
                self.log.stats.skipped += 1;
                None
            }
            // The other strategies leave it to the device, which makes them a check on this one.
            Outcome::Outside if !state.merges() && !visible_px.is_empty() => {
                Some((visible_px, false))
            }
            Outcome::Outside => {
                self.log.stats.culled += 1;
                None
            }
        }
    }

    /// What the clip leaves of these pixels, and the clip itself if it cuts them.
    #[inline(always)]
    fn clip(&mut self, state: &DrawState, bounds_px: Rect) -> (Rect, ClipLink) {
        if state.view.is_recording {
            let is_cut = state.clips.recorded().is_some();
            return (bounds_px, if is_cut { self.clip_link(state) } else { ClipLink::NONE });
        }
        let is_cut = match state.merges() {
            true => !state.clips.clear_px().encloses(bounds_px.intersection(state.view.target_px)),
            // A scissor does the rest.
            false => !state.clips.shapes().is_empty(),
        };
        let clip = if is_cut { self.clip_link(state) } else { ClipLink::NONE };
        (bounds_px.intersection(state.clips.visible_px()), clip)
    }

    /// Makes a run of the records from `start` on.
    #[inline(always)]
    pub(super) fn finish_draw(
        &mut self,
        state: &DrawState,
        start: u32,
        prepared: &Prepared,
        footprint: &Footprint,
    ) {
        let end = self.log.record_count();
        if start < end {
            let set = prepared.set.unwrap_or_else(|| self.set_for_solid(state));
            let usage = Usage { slots: prepared.slots, ..footprint.usage };
            let &Footprint { bounds_px, model, tie, .. } = footprint;
            self.log.push_draw(
                Run { records: start..end, state: prepared.state, set, usage, ..Run::default() },
                Outline { bounds_px, model, tie },
            );
            if state.materials.traits().is_glass {
                self.log.passes_mut().current().keep_backdrop_fresh();
            }
        }
    }

    /// Has the records carry `matrix`, unless the draw call does.
    #[inline(always)]
    pub(super) fn link_matrix(&mut self, footprint: &mut Footprint, matrix: &Mat4) -> u32 {
        if footprint.model.is_some() {
            return NONE;
        }
        footprint.usage.needs |= Needs::PLACING;
        self.log.table.push_matrix(matrix)
    }
}

/// How far a draw reaches once the current material has moved and thickened it.
#[inline(always)]
pub(super) fn reach_of(
    state: &DrawState,
    bounds: Bounds,
    overhang: Overhang,
) -> (Bounds, Overhang) {
    let style = state.materials.current().style();
    let margin = style.shader.as_ref().map_or(Some(0.0), Shader::margin);
    let (margin, material_overhang) = match (margin, style.polygon_mode) {
        (None, _) => (0.0, Overhang::Anywhere),
        (Some(margin), PolygonMode::Fill) => (margin, Overhang::None),
        (Some(margin), _) => (margin, Overhang::OnePixel),
    };
    (Bounds { min: bounds.min - margin, max: bounds.max + margin }, overhang.max(material_overhang))
}

/// The plane of a box that has no thickness along one of its axes.
#[inline(always)]
fn plane_of(bounds: Bounds, matrix: &Mat4) -> Option<Tie> {
    let is_thin = bounds.min.cmpeq(bounds.max);
    if !is_thin.any() {
        return None;
    }
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec4::truncate);
    let normal: Vec3 = match <[bool; 3]>::from(is_thin) {
        [_, _, true] => x.cross(y),
        [_, true, _] => z.cross(x),
        _ => y.cross(z),
    };
    Some(Tie::in_plane(normal, matrix.transform_point3(bounds.min)))
}

/// Where `bounds` under `matrix` land in the current view and clip.
#[inline(always)]
pub(crate) fn project_in(
    state: &DrawState,
    matrix: &Mat4,
    bounds: Bounds,
    overhang: Overhang,
) -> Outcome {
    let (visible_px, is_recording) = (state.clips.visible_px(), state.view.is_recording);
    let (matrix, tests_depth) = (state.view.pixels_from_world * *matrix, !is_recording);
    let outcome = match overhang {
        Overhang::None => project(bounds, &matrix, visible_px, tests_depth),
        Overhang::OnePixel if !is_recording => {
            match project(bounds, &matrix, visible_px.expanded(1.0), tests_depth) {
                Outcome::Within(bounds_px) => Outcome::Within(bounds_px.expanded(1.0)),
                dropped => dropped,
            }
        }
        Overhang::OnePixel | Overhang::Anywhere => {
            match project(bounds, &matrix, visible_px, false) {
                Outcome::NotFinite => Outcome::NotFinite,
                _ => Outcome::Within(Rect::EVERYTHING),
            }
        }
    };
    match outcome {
        Outcome::Within(_) if visible_px.is_empty() => Outcome::Outside,
        outcome => outcome,
    }
}

/// A box is outside if all its corners are beyond the same side, which also holds behind the eye.
pub(crate) fn project(
    bounds: Bounds,
    matrix: &Mat4,
    visible_px: Rect,
    tests_depth: bool,
) -> Outcome {
    let (near, far) = if tests_depth { (0.0, 1.0) } else { (-1e30, 1e30) };
    let (low, high) =
        (Vec4::from((visible_px.min, near, 1.0)), Vec4::from((visible_px.max, far, 1.0)));
    let (mut all_below, mut all_above) = (BVec4A::TRUE, BVec4A::TRUE);
    let (mut min, mut max) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
    let (mut least_w, mut poison) = (f32::INFINITY, Vec4::ZERO);

    let depths = [bounds.min.z, bounds.max.z];
    for z in &depths[..if depths[0] == depths[1] { 1 } else { 2 }] {
        let plane = matrix.z_axis * *z + matrix.w_axis;
        for y in [bounds.min.y, bounds.max.y] {
            for x in [bounds.min.x, bounds.max.x] {
                let corner = matrix.x_axis * x + matrix.y_axis * y + plane;
                let w = corner.wwww();
                all_below &= corner.cmplt(low * w);
                all_above &= corner.cmpgt(high * w);
                (min, max) = (min.min(corner / w), max.max(corner / w));
                least_w = least_w.min(corner.w);
                // Zero times anything is zero, except for NaN and infinity.
                poison += corner * 0.0;
            }
        }
    }
    if poison.is_nan() {
        Outcome::NotFinite
    } else if (all_below | all_above).any() {
        Outcome::Outside
    } else if least_w > 0.0 {
        Outcome::Within(Rect { min: min.xy(), max: max.xy() })
    } else {
        Outcome::Within(Rect::EVERYTHING)
    }
}
