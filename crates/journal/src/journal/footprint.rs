//! Where a draw lands: whether it can be dropped, what it may overlap, and whether the clip cuts it.

use daybook_mesh::Bounds;
use glam::{BVec4A, Mat4, Vec4, Vec4Swizzles};

use super::Journal;
use crate::log::{Extras, Placement, Run, StateKey, Usage};
use crate::shader::Detail;
use crate::{PolygonMode, Rect, Shader};

/// How far past its bounds a draw can reach.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reach {
    Exact,
    /// Lines and points are a pixel wide at any scale.
    OnePixel,
    Anywhere,
}

pub(super) enum Outcome {
    NotFinite,
    Outside,
    Within(Rect),
}

pub(super) struct Footprint {
    pub(super) bounds_px: Rect,
    /// Whether a part of it is in the target but outside the clip.
    pub(super) is_cut: bool,
}

/// How the records of one draw get their matrix and their clip.
pub(super) struct Site {
    bounds_px: Rect,
    /// `None` if the records have to carry both.
    pub(super) placement: Option<u32>,
    /// The link to the clip in the table, if the records have to carry one.
    pub(super) clip: u32,
    usage: Usage,
}

impl Site {
    #[inline]
    pub(super) fn need(&mut self, detail: Detail) {
        self.usage.detail = self.usage.detail.max(detail);
    }
}

impl Journal {
    /// Counts a draw of the current material, and finds its place. `None` drops it.
    pub(super) fn site(&mut self, bounds: Bounds, reach: Reach) -> Option<Site> {
        let style = self.material().style();
        let margin = style.shader.as_ref().map_or(Some(0.0), Shader::margin);
        let (margin, material_reach) = match (margin, style.polygon_mode) {
            (None, _) => (0.0, Reach::Anywhere),
            (Some(margin), PolygonMode::Fill) => (margin, Reach::Exact),
            (Some(margin), _) => (margin, Reach::OnePixel),
        };
        let bounds = Bounds { min: bounds.min - margin, max: bounds.max + margin };
        let Footprint { bounds_px, is_cut } = self.footprint(bounds, reach.max(material_reach))?;

        let visible_px = self.clips.current.visible_px;
        let mut site = Site {
            bounds_px,
            placement: None,
            clip: Extras::NONE,
            usage: Usage::plain(visible_px),
        };
        if !self.options.merges() {
            let placement = Placement { model: self.matrices.get(), visible_px, retained: None };
            site.placement = Some(self.log.place(placement));
        } else if is_cut {
            site.clip = self.push_clip_sides();
            site.usage.cut_px = visible_px;
        }
        Some(site)
    }

    /// Puts the clip into the table, for the fragment shader to cut by.
    pub(super) fn push_clip_sides(&mut self) -> u32 {
        self.log.table.push_vectors(&[self.clips.current.visible_px.to_vec4()])
    }

    /// Makes a run of the records from `start` on.
    #[inline]
    pub(super) fn finish_draw(&mut self, start: u32, state: StateKey, site: &Site) {
        let records = start..self.log.record_count();
        let run =
            Run { records, state, placement: site.placement, bounds_px: Some(site.bounds_px) };
        self.log.push_run(run, site.usage);
    }

    /// `None` if the draw is dropped, which is counted.
    pub(super) fn footprint(&mut self, bounds: Bounds, reach: Reach) -> Option<Footprint> {
        let visible_px = self.clips.current.visible_px;
        let bounds_px = match self.project(bounds, reach) {
            Outcome::Within(bounds_px) => bounds_px,
            Outcome::NotFinite => {
                self.log.stats.skipped += 1;
                return None;
            }
            // The other strategies leave it to the device, which makes them a check on this one.
            Outcome::Outside if !self.options.merges() && !visible_px.is_empty() => visible_px,
            Outcome::Outside => {
                self.log.stats.culled += 1;
                return None;
            }
        };
        let is_cut = !visible_px.encloses(bounds_px.intersection(self.view.target_px));
        // A recording can be replayed at any angle, from which only flat things keep their overlaps.
        let is_flat = self.matrices.is_flat() && bounds.min.z == 0.0 && bounds.max.z == 0.0;
        let is_unknown = self.view.is_recording && !(is_flat && reach == Reach::Exact);
        let bounds_px =
            if is_unknown { Rect::EVERYTHING } else { bounds_px.intersection(visible_px) };
        Some(Footprint { bounds_px, is_cut })
    }

    pub(super) fn project(&self, bounds: Bounds, reach: Reach) -> Outcome {
        let (visible_px, is_recording) = (self.clips.current.visible_px, self.view.is_recording);
        let (matrix, tests_depth) = (self.to_pixels(), !is_recording);
        let outcome = match reach {
            Reach::Exact => project(bounds, &matrix, visible_px, tests_depth),
            Reach::OnePixel if !is_recording => {
                match project(bounds, &matrix, visible_px.expanded(1.0), tests_depth) {
                    Outcome::Within(bounds_px) => Outcome::Within(bounds_px.expanded(1.0)),
                    dropped => dropped,
                }
            }
            Reach::OnePixel | Reach::Anywhere => {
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
}

/// A box is outside if all its corners are beyond the same side, which also holds behind the eye.
pub(super) fn project(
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
