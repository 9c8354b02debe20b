//! The camera and the lights.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec4};

use crate::{Ambience, Environment, Lights, Projection};

pub(crate) struct Scene {
    pub(crate) block: SceneBlock,
    pub(crate) projection: Projection,
    pub(crate) lights: Lights,
    pub(crate) ambience: Ambience,
}

/// It is laid out as `DbScene` in `interface.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SceneBlock {
    pub(crate) pixels_from_world: Mat4,
    distance_from_world: Vec4,
    eye: Vec4,
    /// The linear colour, and the number of other lights.
    ambient: Vec4,
    lights: [[Vec4; 3]; Lights::MAX],
}

impl Scene {
    pub(crate) fn new(
        pixels_from_world: Mat4,
        projection: Projection,
        lights: Lights,
        ambience: Ambience,
    ) -> Self {
        let (ambient, all) = (lights.ambient.to_linear().truncate(), lights.as_slice());
        let block = SceneBlock {
            pixels_from_world,
            distance_from_world: -projection.view_from_world().row(2),
            eye: projection.eye(),
            ambient: ambient.extend(all.len() as f32),
            lights: std::array::from_fn(|at| {
                all.get(at).map_or([Vec4::ZERO; 3], |it| it.to_vectors())
            }),
        };
        Self { block, projection, lights, ambience }
    }

    /// A view with no light, for draws that need none.
    pub(crate) fn dark(pixels_from_world: Mat4) -> Self {
        Self::new(pixels_from_world, Projection::PIXELS, Lights::NONE, Ambience::default())
    }

    /// What physical materials reflect.
    pub(crate) fn environment(&self) -> Environment {
        let built_in =
            if self.lights.has_studio { Environment::studio } else { Environment::darkness };
        self.ambience.environment.clone().unwrap_or_else(built_in)
    }
}

impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        bytemuck::bytes_of(&self.block) == bytemuck::bytes_of(&other.block)
            && (self.lights.has_studio, &self.ambience)
                == (other.lights.has_studio, &other.ambience)
    }
}

impl Eq for Scene {}

impl Hash for Scene {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(bytemuck::bytes_of(&self.block));
    }
}
