//! Finding the vertices that are really one, through a hash of what they hold.

use std::hash::BuildHasher;

use glam::{DVec3, IVec3, Vec3};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::data::channels::for_each_channel;
use crate::{Bounds, VertexData};

/// Indexes a list of corners, so that those equal in every channel share a vertex.
pub(crate) fn weld_corners(all: &VertexData) -> VertexData {
    fn same<T: PartialEq>(values: &[T], a: usize, b: usize) -> bool {
        values.get(a) == values.get(b)
    }
    let equal = |a, b| {
        macro_rules! compare {
            ($name:ident, $array:ident, $($rest:tt)*) => {
                if !same(&all.$array, a, b) {
                    return false;
                }
            };
        }
        for_each_channel!(compare);
        same(&all.positions, a, b)
            && all.float_attributes.iter().all(|(_, values)| same(values, a, b))
            && all.int_attributes.iter().all(|(_, values)| same(values, a, b))
    };
    let (mut welded, mut picks) = (VertexData::default(), Vec::<u32>::new());
    let mut latest = FxHashMap::<u64, u32>::default();
    latest.reserve(all.positions.len() / 3);
    for (corner, position) in all.positions.iter().enumerate() {
        let bits = |v: &Vec3| v.to_array().map(f32::to_bits);
        let uv = all.uvs.get(corner).map(|uv| bits(&uv.extend(0.0)));
        let key = (bits(position), all.normals.get(corner).map(bits), all.colors.get(corner), uv);
        let new = picks.len() as u32;
        let vertex = latest.entry(FxBuildHasher.hash_one(key)).or_insert(new);
        if *vertex == new || !equal(picks[*vertex as usize] as usize, corner) {
            *vertex = new;
            picks.push(corner as u32);
        }
        welded.indices.push(*vertex);
    }
    welded.append_picked(all, &picks);
    welded
}

/// For each position, the first one that agrees with it to a millionth of the size of them all.
/// Sines leave a gap of about that size where a surface meets itself.
pub(crate) fn weld_places(positions: &[Vec3]) -> Vec<u32> {
    /// A grid cell's side, in tolerances. Few points are near enough to a wall to look beyond it.
    const CELL: f64 = 16.0;
    let Some(bounds) = Bounds::from_points(positions.iter().copied()) else {
        return (0..positions.len() as u32).collect();
    };
    let size = (bounds.max.as_dvec3() - bounds.min.as_dvec3()).max_element();
    let per_tolerance = 1e6 / size.max(f64::MIN_POSITIVE.sqrt());
    let scaled = |point: Vec3| (point.as_dvec3() - bounds.min.as_dvec3()) * per_tolerance;
    let cell = |point: DVec3| (point / CELL + 0.5).as_ivec3();

    // Each cell has a list of its places: `newest` holds the head, and `older` the links.
    let mut newest = FxHashMap::<IVec3, u32>::default();
    let mut older = vec![None; positions.len()];
    let places = (0..).zip(positions).map(|(vertex, &position)| {
        if !position.is_finite() {
            return vertex;
        }
        let point = scaled(position);
        let (low, high) = (cell(point - 1.0), cell(point + 1.0));
        let cells = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        });
        let found = cells
            .flat_map(|cell| {
                std::iter::successors(newest.get(&cell).copied(), |&place| older[place as usize])
            })
            .find(|&place| scaled(positions[place as usize]).abs_diff_eq(point, 1.0));
        found.unwrap_or_else(|| {
            older[vertex as usize] = newest.insert(cell(point), vertex);
            vertex
        })
    });
    places.collect()
}
