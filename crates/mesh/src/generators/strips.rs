//! A polyline stands for a curve with corners: gentle bends are smooth, and sharp ones are creases.

use glam::Vec2;

/// The cosine of the sharpest bend that is still smooth, 40 degrees.
pub(super) const SMOOTH_COS: f32 = 0.766;

/// A point of an outline or profile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Knot {
    pub point: Vec2,
    pub normal: Vec2,
    /// The share of the whole length that comes before it.
    pub along: f32,
}

/// Cuts `points` at its creases and wherever `cut_at` says. Normals point to the left. There are
/// at least two points and neighbours differ; equal ends make a loop.
pub(crate) fn smooth_strips(points: &[Vec2], cut_at: impl Fn(Vec2) -> bool) -> Vec<Vec<Knot>> {
    let edges = || points.windows(2).map(|edge| (edge[1] - edge[0]).as_dvec2());
    let normals: Vec<Vec2> = edges().map(|edge| edge.normalize().perp().as_vec2()).collect();
    let length: f64 = edges().map(|edge| edge.length()).sum();
    let closed = points.first() == points.last();
    // The one normal at a point, if it has one.
    let shared = |at: usize| {
        let (before, after) =
            (normals[(at + normals.len() - 1) % normals.len()], normals[at % normals.len()]);
        let inner = closed || (0 < at && at < normals.len());
        let smooth = inner && before.dot(after) >= SMOOTH_COS && !cut_at(points[at]);
        smooth.then(|| (before + after).normalize())
    };
    let (mut strips, mut strip, mut walked) = (Vec::new(), Vec::new(), 0.0);
    for (index, edge) in edges().enumerate() {
        let knot = |at: usize, walked: f64| Knot {
            point: points[at],
            normal: shared(at).unwrap_or(normals[index]),
            along: (walked / length) as f32,
        };
        if strip.is_empty() {
            strip.push(knot(index, walked));
        }
        walked += edge.length();
        strip.push(knot(index + 1, walked));
        if index + 1 == normals.len() || shared(index + 1).is_none() {
            strips.push(std::mem::take(&mut strip));
        }
    }
    strips
}
