//! What `drill` and `carve` cut.

use glam::Vec3;
use serde::Serialize;

use crate::{Job, Workload};

/// Solids, of which the others are taken from the first.
#[derive(Clone, Debug, Serialize)]
pub enum Solids {
    /// A box about the origin, and cylinders along y that are twice as high.
    Plate {
        /// The box's sides.
        size: Vec3,
        /// The middle of each cylinder.
        holes: Vec<Vec3>,
        /// Their radius.
        radius: f32,
        /// Their sides.
        segments: u32,
    },
    /// Two spheres of radius 1.
    Spheres {
        /// About how many triangles each has.
        triangles: u32,
        /// Where the second is.
        offset: Vec3,
    },
}

impl Solids {
    /// The solids of a job.
    pub fn new(job: &Job) -> Self {
        if job.workload == Workload::Carve {
            return Self::Spheres {
                triangles: 200_000 * job.scale as u32,
                offset: Vec3::new(0.5, 0.3, 0.2),
            };
        }
        let (columns, rows) = (40, 25 * job.scale);
        let size = Vec3::new(columns as f32, 1.0, rows as f32);
        let hole = |index| {
            Vec3::new((index % columns) as f32 + 0.5, 0.5, (index / columns) as f32 + 0.5)
                - 0.5 * size
        };
        Self::Plate {
            size,
            holes: (0..columns * rows).map(hole).collect(),
            radius: 0.3,
            segments: 32,
        }
    }
}
