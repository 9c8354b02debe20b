//! Vertices as one array a channel, so that a node touches only the channel it changes.

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::data::channels::for_each_channel;
use crate::error::Result;
use crate::{Channels, Color, MeshError, VertexData};

/// In a table of vertices, an empty slot.
pub(crate) const NONE: u32 = u32::MAX;

/// Runs `$body` on each channel of `$data`, paired with the same channel of `$other` if given.
macro_rules! each_channel {
    ($data:ident $(, $other:ident)? => |$mine:ident $(, $theirs:ident)?| $body:expr) => {
        each_channel!(@one positions $data $mine $($other $theirs)? => $body);
        macro_rules! one {
            ($name:ident, $array:ident, $query:ident, $neutral:expr) => {
                each_channel!(@one $array $data $mine $($other $theirs)? => $body)
            };
        }
        for_each_channel!(one);
        each_channel!(@many float_attributes $data $mine $($other $theirs)? => $body);
        each_channel!(@many int_attributes $data $mine $($other $theirs)? => $body);
    };
    (@one $field:ident $data:ident $mine:ident $($other:ident $theirs:ident)? => $body:expr) => {{
        let $mine = &mut $data.$field;
        $(let $theirs = &$other.$field;)?
        $body;
    }};
    (@many $field:ident $data:ident $mine:ident $($other:ident $theirs:ident)? => $body:expr) => {
        $($data.$field.resize_with($other.$field.len(), Default::default);)?
        for slot in 0..$data.$field.len() {
            $(
                $data.$field[slot].0 = $other.$field[slot].0;
                let $theirs = &$other.$field[slot].1;
            )?
            let $mine = &mut $data.$field[slot].1;
            $body;
        }
    };
}

/// These leave `indices` alone. Where two sets of vertices meet, `self` has no vertices yet or
/// has the same channels as the other.
impl VertexData {
    pub(crate) fn channels(&self) -> Channels {
        let mut channels = Channels {
            float_attributes: self.float_attributes.iter().map(|(id, _)| *id).collect(),
            int_attributes: self.int_attributes.iter().map(|(id, _)| *id).collect(),
            ..Channels::default()
        };
        macro_rules! note {
            ($name:ident, $array:ident, $($rest:tt)*) => {
                channels.$name = !self.$array.is_empty()
            };
        }
        for_each_channel!(note);
        channels.settle();
        channels
    }

    pub(crate) fn clear(&mut self) {
        self.float_attributes.clear();
        self.int_attributes.clear();
        each_channel!(self => |values| values.clear());
    }

    pub(crate) fn append(&mut self, other: &Self) {
        each_channel!(self, other => |mine, theirs| mine.extend_from_slice(theirs));
    }

    /// Appends the vertices of `other` that `picks` lists.
    pub(crate) fn append_picked(&mut self, other: &Self, picks: &[u32]) {
        each_channel!(self, other => |mine, theirs| if !theirs.is_empty() {
            mine.extend(picks.iter().map(|&pick| theirs[pick as usize]));
        });
    }

    /// Appends a copy of each vertex that `picks` lists.
    pub(crate) fn append_copies(&mut self, picks: &[u32]) {
        each_channel!(self => |values| if !values.is_empty() {
            picks.iter().for_each(|&pick| values.push(values[pick as usize]));
        });
    }

    /// Appends a vertex halfway between each pair. A pair may name an earlier pair's midpoint.
    pub(crate) fn append_midpoints(&mut self, pairs: &[[u32; 2]]) {
        let first = self.normals.len();
        each_channel!(self => |values| if !values.is_empty() {
            for &[a, b] in pairs {
                values.push(Halfway::halfway(values[a as usize], values[b as usize]));
            }
        });
        for normals in [&mut self.normals, &mut self.end_normals] {
            normals
                .iter_mut()
                .skip(first)
                .for_each(|normal| *normal = normal.normalize_or(Vec3::Z));
        }
        let new = self.positions.len() - pairs.len()..self.weights.len();
        for (vertex, pair) in new.zip(pairs) {
            let [a, b] = pair.map(|end| (self.joints[end as usize], self.weights[end as usize]));
            let all = [a, b].into_iter().flat_map(|it| it.0.into_iter().zip(it.1.to_array()));
            (self.joints[vertex], self.weights[vertex]) = strongest_joints(all);
        }
    }

    /// Makes room for `total` vertices in each channel that `like` has.
    pub(crate) fn try_reserve(&mut self, like: &Self, total: usize) -> Result<()> {
        each_channel!(self, like => |mine, theirs| if !theirs.is_empty() {
            mine.try_reserve_exact(total - mine.len()).map_err(|_| MeshError::OutOfMemory)?;
        });
        Ok(())
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        each_channel!(self => |values| values.shrink_to_fit());
    }

    /// The length of the first channel that is neither absent nor as long as `positions`.
    pub(crate) fn odd_length(&mut self) -> Option<usize> {
        let count = self.positions.len();
        each_channel!(self => |values| if !values.is_empty() && values.len() != count {
            return Some(values.len());
        });
        None
    }
}

impl VertexData {
    /// The positions at the start of a morph and at its end.
    pub(crate) fn all_positions(&mut self) -> impl Iterator<Item = &mut Vec3> {
        self.positions.iter_mut().chain(&mut self.end_positions)
    }

    /// Exchanges the two ends of the morph, so that code for the start can serve the end.
    pub(crate) fn swap_morph_ends(&mut self) {
        std::mem::swap(&mut self.positions, &mut self.end_positions);
        std::mem::swap(&mut self.normals, &mut self.end_normals);
    }

    /// Given indices into `other` and no vertices, copies the vertices in use and renumbers.
    pub(crate) fn fetch_indexed(&mut self, other: &Self) {
        let picks = renumber(&mut self.indices);
        self.append_picked(other, &picks);
    }
}

/// Numbers the vertices of `indices` in order of first use, and returns their old numbers.
pub(crate) fn renumber(indices: &mut [u32]) -> Vec<u32> {
    let mut picks = Vec::new();
    let mut assign = |slot: &mut u32, index: &mut u32| {
        if *slot == NONE {
            *slot = picks.len() as u32;
            picks.push(*index);
        }
        *index = *slot;
    };
    let low = indices.iter().copied().min().unwrap_or(0);
    let spread = (indices.iter().copied().max().unwrap_or(0) - low) as usize + 1;
    // A table is quicker than a map, unless it would be far larger than the job.
    if spread / 16 <= indices.len() {
        let mut table = vec![NONE; spread];
        indices.iter_mut().for_each(|i| assign(&mut table[(*i - low) as usize], i));
    } else {
        let mut map = FxHashMap::default();
        indices.iter_mut().for_each(|i| assign(map.entry(*i).or_insert(NONE), i));
    }
    picks
}

/// The four joints with the most weight, and weights for them that add up to 1.
pub(crate) fn strongest_joints(all: impl IntoIterator<Item = (u16, f32)>) -> ([u16; 4], Vec4) {
    let mut kept = [(0, 0.0); 5];
    for (joint, weight) in all.into_iter().filter(|&(_, weight)| weight > 0.0) {
        let slot = kept[..4].iter().position(|&(known, sum)| known == joint && sum > 0.0);
        kept[slot.unwrap_or(4)] = (joint, weight + slot.map_or(0.0, |slot| kept[slot].1));
        kept.sort_by(|a, b| f32::total_cmp(&b.1, &a.1).then(a.0.cmp(&b.0)));
    }
    let weights = Vec4::from_array(std::array::from_fn(|slot| kept[slot].1));
    let weights = Some(weights / weights.element_sum()).filter(|it| it.is_finite());
    (std::array::from_fn(|slot| kept[slot].0), weights.unwrap_or(Vec4::X))
}

/// The values of the attribute `id`; empty when it is absent.
pub(crate) fn attribute<T>(attributes: &[(u32, Vec<T>)], id: u32) -> &[T] {
    attributes.iter().find(|(found, _)| *found == id).map_or(&[], |(_, values)| values)
}

/// Replaces the values of the attribute `id`, keeping the ids ascending.
pub(crate) fn set_attribute<T>(attributes: &mut Vec<(u32, Vec<T>)>, id: u32, values: Vec<T>) {
    match attributes.binary_search_by_key(&id, |(id, _)| *id) {
        Ok(slot) => attributes[slot].1 = values,
        Err(slot) => attributes.insert(slot, (id, values)),
    }
}

/// A mean that is the same whichever way round an edge is walked, so neighbours agree on it.
trait Halfway {
    fn halfway(self, other: Self) -> Self;
}

macro_rules! halfway {
    ($($type:ty: $mean:expr;)*) => {$(
        impl Halfway for $type {
            fn halfway(self, other: Self) -> Self {
                $mean(self, other)
            }
        }
    )*};
}

halfway! {
    Vec3: Vec3::midpoint;
    Vec2: Vec2::midpoint;
    Vec4: Vec4::midpoint;
    // `append_midpoints` works these out together with their weights.
    [u16; 4]: |a, _| a;
    f32: f32::midpoint;
    // Integers are labels, and a mean of two would be a third.
    i32: i32::min;
    Color: |a: Color, b: Color| {
        Color::rgba(a.r.midpoint(b.r), a.g.midpoint(b.g), a.b.midpoint(b.b), a.a.midpoint(b.a))
    };
}
