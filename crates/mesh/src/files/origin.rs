//! Scans and maps are often hundreds of kilometres from zero, where 32 bits cannot tell their
//! centimetres apart. Such positions are kept relative to a point among them.

use glam::{DVec3, Vec3};

/// The point that these should be relative to. It is zero unless they are far away, and is exact in
/// 32 bits, so that a program can undo it with `translate`.
pub(super) fn origin_for(points: impl IntoIterator<Item = DVec3>) -> DVec3 {
    let finite = points.into_iter().filter(|point| point.as_vec3().is_finite());
    let (min, max) = finite.fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(min, max), point| {
        (min.min(point), max.max(point))
    });
    let (center, size) = (min.midpoint(max), (max - min).max_element());
    let distance = center.abs().max_element();
    let is_far = distance > 8192.0 * size || (distance > 10_000.0 && distance > 8.0 * size);
    if size > 0.0 && is_far { center.as_vec3().into() } else { DVec3::ZERO }
}

/// The origin for `points`, and each of them relative to it.
pub(super) fn recentred(points: &[DVec3]) -> (DVec3, Vec<Vec3>) {
    let origin = origin_for(points.iter().copied());
    (origin, points.iter().map(|point| (point - origin).as_vec3()).collect())
}

/// The same in place, for positions that a file stores in 32 bits.
pub(super) fn recentre(points: &mut [Vec3]) -> DVec3 {
    let origin = origin_for(points.iter().map(|point| point.as_dvec3()));
    if origin != DVec3::ZERO {
        points.iter_mut().for_each(|point| *point -= origin.as_vec3());
    }
    origin
}
