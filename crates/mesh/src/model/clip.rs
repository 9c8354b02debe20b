//! Animations: values at key times, and the curves between them.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

use crate::MeshError;
use crate::error::Result;

/// An animation of some of a model's nodes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Clip {
    /// Its name, which may be empty.
    pub name: String,
    /// What it moves.
    pub tracks: Vec<Track>,
}

impl Clip {
    /// A clip of these tracks.
    pub fn new(name: &str, tracks: impl IntoIterator<Item = Track>) -> Self {
        Self { name: name.into(), tracks: tracks.into_iter().collect() }
    }

    /// The time of its last key.
    pub fn seconds(&self) -> f32 {
        self.tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max)
    }

    /// Where in the clip it is after `seconds`, if it starts again whenever it has ended.
    pub fn looped(&self, seconds: f64) -> f32 {
        match f64::from(self.seconds()) {
            length if length > 0.0 && seconds != length => seconds.rem_euclid(length) as f32,
            length => length as f32,
        }
    }
}

/// One property of one node over time. Before its first key and after its last it stands still.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Track {
    /// The node.
    pub node: usize,
    /// What it changes there.
    pub property: Property,
    /// How it gets from one key to the next.
    pub interpolation: Interpolation,
    /// The keys, in seconds and in order.
    pub times: Arc<[f32]>,
    /// The numbers of each key's value in turn. A cubic key has the slope before it, its value, and
    /// the slope after it.
    pub values: Arc<[f32]>,
}

/// What a [`Track`] changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Three numbers.
    Translation,
    /// Four numbers: a quaternion.
    Rotation,
    /// Three numbers.
    Scale,
    /// One number for each morph target.
    Weights,
}

/// How a [`Track`] gets from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It jumps at each key.
    Step,
    /// At an even pace. A rotation takes the shorter way.
    Linear,
    /// Along a cubic Hermite curve.
    Cubic,
}

/// Where a time is among a track's keys.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    keys: [usize; 2],
    share: f32,
    seconds_between: f32,
}

impl Track {
    /// A track that goes evenly from key to key.
    pub fn new(
        node: usize,
        property: Property,
        times: impl Into<Arc<[f32]>>,
        values: impl Into<Arc<[f32]>>,
    ) -> Self {
        let (times, values) = (times.into(), values.into());
        Self { node, property, interpolation: Interpolation::Linear, times, values }
    }

    /// Sets how it gets from key to key.
    #[must_use]
    pub fn with_interpolation(self, interpolation: Interpolation) -> Self {
        Self { interpolation, ..self }
    }

    /// Passes if the track has a value at each key, for a node of this many morph targets.
    pub(crate) fn check(&self, targets: usize) -> Result<()> {
        let width = match self.property {
            Property::Translation | Property::Scale => 3,
            Property::Rotation => 4,
            Property::Weights => targets,
        };
        let per_key = if self.interpolation == Interpolation::Cubic { 3 * width } else { width };
        let (keys, numbers) = (self.times.len(), self.values.len());
        if keys > 0 && numbers == keys * per_key {
            return Ok(());
        }
        let problem = format!("a track has {numbers} numbers for {keys} keys of {per_key}");
        Err(MeshError::Inconsistent(problem))
    }

    pub(super) fn moment(&self, seconds: f32) -> Moment {
        let next = self.times.partition_point(|&time| time <= seconds);
        let keys = [next.saturating_sub(1), next.min(self.times.len() - 1)];
        let seconds_between = self.times[keys[1]] - self.times[keys[0]];
        let moves = seconds_between > 0.0 && self.interpolation != Interpolation::Step;
        let share = if moves { (seconds - self.times[keys[0]]) / seconds_between } else { 0.0 };
        Moment { keys, share, seconds_between }
    }

    /// One of the `width` numbers of the value.
    pub(super) fn number(&self, moment: Moment, width: usize, index: usize) -> f32 {
        let Moment { keys: [from, to], share: t, seconds_between } = moment;
        let at = |row: usize| self.values[row * width + index];
        if self.interpolation != Interpolation::Cubic {
            return at(from) * (1.0 - t) + at(to) * t;
        }
        let eased = t * t * (3.0 - 2.0 * t);
        let slopes = at(3 * from + 2) * (1.0 - t) - at(3 * to) * t;
        at(3 * from + 1) * (1.0 - eased)
            + at(3 * to + 1) * eased
            + slopes * t * (1.0 - t) * seconds_between
    }

    pub(super) fn vector(&self, moment: Moment) -> Vec3 {
        std::array::from_fn(|index| self.number(moment, 3, index)).into()
    }

    pub(super) fn rotation(&self, moment: Moment) -> Quat {
        let unit = |numbers: Vec4| Quat::from_vec4(numbers.normalize_or(Vec4::W));
        if self.interpolation == Interpolation::Cubic {
            return unit(std::array::from_fn(|index| self.number(moment, 4, index)).into());
        }
        let [from, to] = moment.keys.map(|key| unit(Vec4::from_slice(&self.values[4 * key..])));
        from.slerp(to, moment.share)
    }
}
