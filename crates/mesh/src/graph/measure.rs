//! Queries about a whole mesh. They visit one block at a time, so they need little memory.

use glam::DVec3;

use crate::data::bounds::Extent;
use crate::error::Result;
use crate::{BakeProgress, Bounds, Mesh, MeshError};

impl Mesh {
    /// The box around the finite positions, at both ends of a morph; `None` if there are none.
    pub fn bounds(&self) -> Result<Option<Bounds>, MeshError> {
        self.prepared()?;
        self.measure_bounds(&BakeProgress::default())
    }

    /// The total area of the faces, as they are triangulated.
    pub fn area(&self) -> Result<f64, MeshError> {
        self.sum_over_triangles(|[a, b, c]| (b - a).cross(c - a).length() / 2.0)
    }

    /// The volume that a closed mesh encloses; negative if its faces point inward.
    pub fn volume(&self) -> Result<f64, MeshError> {
        // Measuring from a point of the mesh keeps the digits of one that is far from the origin.
        let mut apex = None;
        self.sum_over_triangles(|[a, b, c]| {
            let apex = *apex.get_or_insert(a);
            (a - apex).dot((b - apex).cross(c - apex)) / 6.0
        })
    }

    pub(crate) fn measure_bounds(&self, progress: &BakeProgress) -> Result<Option<Bounds>> {
        let mut extent = Extent::default();
        self.scan(progress, |_, block| {
            extent = extent.union(Extent::of(&block.vertices));
            Ok(())
        })?;
        Ok(extent.bounds)
    }

    fn sum_over_triangles(&self, mut term: impl FnMut([DVec3; 3]) -> f64) -> Result<f64> {
        self.prepared()?;
        let (mut sum, mut triangles) = (0.0, Vec::new());
        self.scan(&BakeProgress::default(), |_, block| {
            triangles.clear();
            block.triangulate(0..block.len(), &mut triangles);
            for triangle in triangles.as_chunks::<3>().0 {
                sum += term(triangle.map(|v| block.vertices.positions[v as usize].as_dvec3()));
            }
            Ok(())
        })?;
        Ok(sum)
    }
}
