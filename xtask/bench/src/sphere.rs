//! The mesh of the `bake` workload, and the summary that stands in for a picture of it.

use glam::{Mat4, Vec3};
use serde::{Deserialize, Serialize};

/// The faces of the sphere, which has radius 1 and its poles on the y axis.
#[derive(Clone, Copy, Debug)]
pub struct SphereSize {
    /// Faces around the equator.
    pub segments: u32,
    /// Faces from pole to pole.
    pub rings: u32,
}

impl SphereSize {
    /// A million faces, `scale` times.
    pub fn at_scale(scale: usize) -> Self {
        Self { segments: 1000, rings: 1000 * scale as u32 }
    }
}

/// The transforms that the sphere goes through, in order.
pub fn sphere_transforms() -> [Mat4; 8] {
    [
        Mat4::from_scale(Vec3::new(1.5, 1.0, 0.75)),
        Mat4::from_rotation_x(0.3),
        Mat4::from_translation(Vec3::new(1.0, 2.0, 3.0)),
        Mat4::from_rotation_y(0.7),
        Mat4::from_scale(Vec3::splat(2.0)),
        Mat4::from_translation(Vec3::new(-3.0, 0.5, 1.0)),
        Mat4::from_rotation_z(1.1),
        Mat4::from_translation(Vec3::new(0.25, -1.0, 0.0)),
    ]
}

/// What two bakes of one shape share, however they order their vertices.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct MeshSummary {
    /// The number of triangles.
    pub triangles: u64,
    /// The size of the vertices and indices.
    pub bytes: u64,
    area: f64,
    centroid: [f64; 3],
    /// The mean cosine between a triangle's normal and its first vertex's.
    normal_agreement: f64,
}

impl MeshSummary {
    /// Sums up triangles, given a function from an index to a position and a normal.
    pub fn new(indices: &[u32], vertex: impl Fn(usize) -> (Vec3, Vec3), bytes: usize) -> Self {
        let (mut area, mut moment, mut flux) = (0.0, glam::DVec3::ZERO, 0.0);
        for triangle in indices.chunks_exact(3) {
            let [a, b, c] = [0, 1, 2].map(|i| vertex(triangle[i] as usize).0.as_dvec3());
            let vector_area = (b - a).cross(c - a) / 2.0;
            area += vector_area.length();
            moment += vector_area.length() * (a + b + c) / 3.0;
            flux += vector_area.dot(vertex(triangle[0] as usize).1.as_dvec3());
        }
        Self {
            triangles: indices.len() as u64 / 3,
            bytes: bytes as u64,
            area,
            centroid: (moment / area).into(),
            normal_agreement: flux / area,
        }
    }

    /// Whether both describe the same surface, at the same resolution, with the same normals.
    pub fn matches(&self, other: &Self) -> bool {
        self.has_shape_of(other)
            && is_close(self.triangles as f64, other.triangles as f64)
            && is_close(self.normal_agreement, other.normal_agreement)
    }

    /// Whether both describe the same surface.
    pub fn has_shape_of(&self, other: &Self) -> bool {
        is_close(self.area, other.area)
            && (0..3).all(|axis| is_close(self.centroid[axis], other.centroid[axis]))
    }
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-3 * a.abs().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_summary_ignores_order_but_not_winding_or_place() {
        let corners = [Vec3::ZERO, Vec3::X, Vec3::Y];
        let summary = |indices: &[u32], offset: Vec3| {
            MeshSummary::new(indices, |index| (corners[index] + offset, Vec3::Z), 0)
        };
        let triangle = summary(&[0, 1, 2], Vec3::ZERO);
        assert!(triangle.matches(&summary(&[1, 2, 0], Vec3::ZERO)));
        assert!(!triangle.matches(&summary(&[0, 2, 1], Vec3::ZERO)));
        assert!(!triangle.matches(&summary(&[0, 1, 2], Vec3::X * 0.01)));
    }
}
