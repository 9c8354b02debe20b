//! Where a ray meets a mesh.

mod ray;
mod tree;

use glam::Vec3;

pub use self::ray::Ray;
pub use self::tree::BoundsTree;
use crate::{Bounds, VertexData};

/// Where a [`Ray`] meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriangleHit {
    /// How far along the ray that is.
    pub distance: f32,
    /// The triangle, whose corners start at three times this in [`VertexData::indices`].
    pub triangle: usize,
    /// The share that each corner has in the point.
    pub shares: Vec3,
    /// The unit normal of the triangle's front.
    pub normal: Vec3,
}

fn corners(data: &VertexData, triangle: usize) -> [Vec3; 3] {
    [0, 1, 2].map(|corner| data.positions[data.indices[3 * triangle + corner] as usize])
}

pub(crate) fn tree_of_triangles(data: &VertexData) -> BoundsTree {
    let triangles = 0..data.indices.len() / 3;
    BoundsTree::new(triangles.map(|triangle| Bounds::from_points(corners(data, triangle))))
}

/// The nearest triangle that `ray` meets from either side.
pub(crate) fn cast(data: &VertexData, tree: &BoundsTree, ray: Ray) -> Option<TriangleHit> {
    let hit = tree.nearest(ray, |triangle| {
        let [a, b, c] = corners(data, triangle).map(|it| it.as_dvec3() - ray.origin().as_dvec3());
        // Neighbours work out the same volume for the edge that they share, so no ray slips
        // between.
        let direction = ray.direction().as_dvec3();
        let volumes =
            glam::DVec3::from([(b, c), (c, a), (a, b)].map(|(p, q)| direction.dot(p.cross(q))));
        let is_inside = volumes.min_element() >= 0.0 || volumes.max_element() <= 0.0;
        let shares = volumes / volumes.element_sum();
        let distance = direction.dot(a * shares.x + b * shares.y + c * shares.z) as f32;
        let normal = (b - a).cross(c - a).normalize_or_zero().as_vec3();
        let hit = TriangleHit { distance, triangle, shares: shares.as_vec3(), normal };
        (is_inside && distance >= 0.0).then_some((distance, hit))
    });
    hit.map(|(_, hit)| hit)
}
