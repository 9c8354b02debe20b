//! The camera and the lights, as the device reads them.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};

use crate::{Lights, Projection};

/// It is laid out as `DbScene` in `interface.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Scene {
    pub(crate) pixels_from_world: Mat4,
    distance_from_world: Vec4,
    eye: Vec4,
    /// The linear colour, and the number of other lights.
    ambient: Vec4,
    lights: [[Vec4; 2]; Lights::MAX],
}

impl Scene {
    pub(crate) fn new(pixels_from_world: Mat4, projection: &Projection, lights: &Lights) -> Self {
        let (ambient, lights) = (lights.ambient.to_linear().truncate(), lights.as_slice());
        Self {
            pixels_from_world,
            distance_from_world: -projection.view_from_world().row(2),
            eye: projection.eye(),
            ambient: ambient.extend(lights.len() as f32),
            lights: std::array::from_fn(|at| {
                lights.get(at).map_or([Vec4::ZERO; 2], |it| it.to_vectors())
            }),
        }
    }
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        bytemuck::bytes_of(self) == bytemuck::bytes_of(other)
    }
}

impl Eq for Scene {}

impl Hash for Scene {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(bytemuck::bytes_of(self));
    }
}
