//! Queries about a whole mesh. They visit one block at a time, so they need little memory.

use glam::DVec3;

use crate::data::bounds::Extent;
use crate::data::shell::Shell;
use crate::data::snap::snap_together;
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
        let sixfold = self.sum_over_triangles(|[a, b, c]| {
            let apex = *apex.get_or_insert(a);
            (a - apex).dot((b - apex).cross(c - apex))
        });
        Ok(sixfold? / 6.0)
    }

    /// Whether it is the surface of solids: every edge has a face on its other side, and that face
    /// is wound to match. Corners meet if they agree to about a millionth of their size.
    ///
    /// This needs the whole mesh in memory.
    pub fn is_closed(&self) -> Result<bool, MeshError> {
        let mut block =
            self.collect(0..self.prepared()?.summary.topology.faces, &BakeProgress::default())?;
        snap_together(&mut [&mut block.vertices.positions]);
        Ok(block.vertices.positions.iter().all(|it| it.is_finite())
            && Shell::of(&block).edges().open.is_empty())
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
