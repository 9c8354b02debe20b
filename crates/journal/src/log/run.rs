//! A run is some neighbouring records that are drawn alike.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::Range;

use glam::Vec3;
use rustc_hash::FxBuildHasher;

use super::StateKey;
use crate::Rect;
use crate::needs::Needs;
use crate::record::NONE;

#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    /// Indices of the log's records, or of its replays if the state is one for those.
    pub(crate) records: Range<u32>,
    pub(crate) state: StateKey,
    /// The pass's set of slots that its textures are in.
    pub(crate) set: u32,
    pub(crate) usage: Usage,
    /// If the run is one draw, its place among the log's outlines, counted from 1. Otherwise each
    /// record is a quad and a draw of its own, whose corners say where it is.
    pub(crate) outline: Option<NonZeroU32>,
    /// The index of its layer's offset, or 0 outside layers. The log fills it in.
    pub(crate) place: u32,
}

/// What is known of a run that is one draw. Runs of quads are many, and do without it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    /// The pixels that it may touch.
    pub(crate) bounds_px: Rect,
    /// The index of its matrix among the log's models, unless that is folded into the records.
    pub(crate) model: Option<u32>,
    pub(crate) tie: Tie,
}

/// What the records of a run or a draw call ask of it. It is added up, so it ends no batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    pub(crate) needs: Needs,
    /// A bit for each slot that is sampled.
    pub(crate) slots: u16,
    /// The link to the hook's uniforms, which is all records' unless they need `UNIFORMS`.
    pub(crate) uniforms: u32,
    /// The rectangular clip that all records share, in pixels. It is empty if they share none.
    pub(crate) clip_px: [u16; 4],
}

impl Default for Usage {
    fn default() -> Self {
        Self { needs: Needs::NOTHING, slots: 0, uniforms: NONE, clip_px: [0; 4] }
    }
}

impl Usage {
    #[inline]
    pub(crate) fn under(visible_px: Rect) -> Self {
        Self { clip_px: visible_px.to_vec4().to_array().map(|side| side as u16), ..Self::default() }
    }

    pub(crate) fn shared_clip_px(&self) -> Option<Rect> {
        Some(Rect::from_vec4(self.clip_px.map(f32::from).into())).filter(|clip| clip.max.x > 0.0)
    }

    #[inline]
    pub(crate) fn include(&mut self, other: &Self) {
        self.needs |= other.needs;
        self.slots |= other.slots;
        if self.uniforms != other.uniforms {
            self.needs |= Needs::UNIFORMS;
        }
        if self.clip_px != other.clip_px {
            self.clip_px = [0; 4];
        }
    }
}

impl Run {
    /// Takes in the run of quads that follows, if it is drawn alike and at a like cost.
    #[inline]
    pub(super) fn continue_with(&mut self, next: &Self) -> bool {
        let is_costly = |run: &Self| run.usage.needs.has_any(Needs::FOR_PIXELS);
        let continues = self.outline.is_none()
            && (self.records.end, self.state, self.set, self.place)
                == (next.records.start, next.state, next.set, next.place)
            && is_costly(self) == is_costly(next);
        if continues {
            self.records.end = next.records.end;
            self.usage.include(&next.usage);
        }
        continues
    }
}

/// Draws that the depth test sorts may swap, unless their depths can be foreseen to be equal.
/// This says which other draws that holds for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Tie {
    /// The same mesh under the same matrix. For quads, the plane at the z that their record has.
    #[default]
    FromRecord,
    /// Those with the same number: a hash of a plane, or of geometry that is in none.
    Alike(u32),
}

impl Tie {
    /// For what is flat and lies in this plane of the world.
    pub(crate) fn in_plane(normal: Vec3, point: Vec3) -> Self {
        // Rounding lets a floor and a decal agree though their matrices were worked out apart.
        let normal = normal.normalize_or_zero();
        let direction = (normal * 1024.0).round().as_ivec3();
        let sign = direction.to_array().into_iter().find(|&part| part != 0).unwrap_or(1).signum();
        let distance = normal.dot(point) * sign as f32;
        let distance =
            if distance.abs() < 1e-4 { 0 } else { (distance.to_bits() + (1 << 9)) >> 10 };
        Self::of((direction * sign, distance))
    }

    pub(crate) fn of(geometry: impl std::hash::Hash) -> Self {
        Self::Alike(FxBuildHasher.hash_one(geometry) as u32)
    }
}
