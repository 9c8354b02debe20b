//! The meshes that chains start from. All have unit normals and texture coordinates.

mod boxes;
mod flat;
mod icosphere;
mod lattice;
mod round;
pub(crate) mod strips;
mod surfaces;
mod tube;

use glam::Vec2;

pub(crate) use self::boxes::SIDES;
pub use self::boxes::{cube, cuboid, rounded_box};
pub(crate) use self::flat::planar_vertices;
pub use self::flat::{disc, grid, polygon, quad, ring, triangle};
pub use self::icosphere::icosphere;
pub use self::round::{capsule, cone, cylinder, lathe, sphere, torus};
pub use self::surfaces::{height_field, height_field_from_image, parametric};
pub use self::tube::tube;

/// The cosine and sine of an angle in turns. Quarter turns are exact, so seams and poles close.
pub(crate) fn turn(turns: f64) -> Vec2 {
    let quarters = (turns * 4.0).round();
    let (sin, cos) = ((turns - quarters / 4.0) * std::f64::consts::TAU).sin_cos();
    let near_axis = Vec2::new(cos as f32, sin as f32);
    [near_axis, near_axis.perp(), -near_axis, -near_axis.perp()][quarters as usize % 4]
}
