//! Faces that were meant to lie in one plane miss it by a rounding error, and would leave a film
//! between them. So on each axis, coordinates that are as good as equal are made exactly equal.

use std::ops::IndexMut;

/// Relative to the largest coordinate of a list, this is a few roundings.
const TOLERANCE: f32 = 1e-6;
/// A run of close neighbours ends after this many tolerances.
const MAX_RUN: f32 = 4.0;

pub(crate) trait Point: Copy + IndexMut<usize, Output = f32> {
    const AXES: usize = size_of::<Self>() / size_of::<f32>();
}

impl Point for glam::Vec2 {}
impl Point for glam::Vec3 {}

/// Where lists disagree, the earliest one's coordinate is kept. Each list has a tolerance for its
/// own size, and the smaller counts, so that a huge cutter does not blur a small part.
pub(crate) fn snap_together<P: Point>(lists: &mut [&mut Vec<P>]) {
    let size = |list: &Vec<P>| {
        list.iter().flat_map(|it| (0..P::AXES).map(|axis| it[axis].abs())).fold(0.0, f32::max)
    };
    let tolerances: Vec<f32> = lists.iter().map(|list| TOLERANCE * size(list)).collect();
    let mut entries = Vec::with_capacity(lists.iter().map(|list| list.len()).sum());
    for axis in 0..P::AXES {
        entries.clear();
        for (list, points) in (0_u32..).zip(&*lists) {
            entries.extend(
                (0_u32..).zip(&**points).map(|(index, point)| (point[axis] + 0.0, list, index)),
            );
        }
        entries.sort_unstable_by_key(|&(value, ..)| in_order(value));
        let mut rest = &entries[..];
        while let [(start, ..), ..] = *rest {
            let is_close = |&&[(before, a, _), (value, b, _)]: &&[(f32, u32, u32); 2]| {
                let tolerance = tolerances[a as usize].min(tolerances[b as usize]);
                value - before <= tolerance && value - start <= MAX_RUN * tolerance
            };
            let run = rest
                .split_off(..1 + rest.array_windows().take_while(is_close).count())
                .unwrap_or_default();
            let kept = run
                .iter()
                .min_by_key(|&&(_, list, index)| (list, index))
                .map_or(start, |entry| entry.0);
            run.iter()
                .for_each(|&(_, list, index)| lists[list as usize][index as usize][axis] = kept);
        }
    }
}

/// Integers sort faster than floats.
fn in_order(value: f32) -> i32 {
    let bits = value.to_bits().cast_signed();
    bits ^ (bits >> 31 & i32::MAX)
}
