//! The scene of `forest`. The eye is in the middle of a round wood, and sees a third of the way
//! round.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Mat4, Quat, Vec2, Vec3};

const TREES: usize = 50_000;
const RADIUS: f32 = 250.0;

/// Lit meshes, each with its instances.
#[derive(Clone, Debug, PartialEq)]
pub struct Forest(pub Vec<Species>);

/// One mesh of a [`Forest`].
#[derive(Clone, Debug, PartialEq)]
pub struct Species {
    /// Three for each triangle, which is shaded flat.
    pub corners: Vec<Vec3>,
    /// Its sRGB colour.
    pub color: [u8; 4],
    /// Where its instances are.
    pub places: Vec<Mat4>,
}

impl Forest {
    /// Where the camera stands.
    pub const EYE: Vec3 = Vec3::new(0.0, 14.0, 0.0);
    /// What it looks at.
    pub const TARGET: Vec3 = Vec3::new(0.0, 8.0, -40.0);
    /// From the top of the picture to the bottom, which makes 120 degrees across.
    pub const FIELD_OF_VIEW_RADIANS: f32 = 1.545;
    /// The nearest and the farthest distance that is drawn.
    pub const DEPTH_RANGE: [f32; 2] = [1.0, 400.0];
    /// The way that the sun's light travels.
    pub const SUN: Vec3 = Vec3::new(0.4, -1.0, -0.5);
    /// The sun's intensity in lux.
    pub const SUN_LUX: f32 = 1.5;
    /// The linear light from everywhere.
    pub const AMBIENT: f32 = 0.5;
    /// The roughness of every mesh.
    pub const ROUGHNESS: f32 = 0.8;

    pub(crate) fn new(rng: &mut Rng) -> Self {
        let kinds = [
            (6, 0.7, 3.0, [40, 110, 60]),
            (8, 0.9, 2.0, [90, 140, 50]),
            (5, 0.6, 0.8, [130, 125, 115]),
        ];
        let mut place = |_| {
            let at = Vec2::from_angle(rng.f32() * TAU) * RADIUS * rng.f32().sqrt();
            let (size, turn) =
                (Vec3::splat(0.7 + 0.6 * rng.f32()), Quat::from_rotation_y(rng.f32() * TAU));
            Mat4::from_scale_rotation_translation(size, turn, Vec3::new(at.x, 0.0, at.y))
        };
        let species =
            kinds.into_iter().enumerate().map(|(index, (sides, radius, height, [r, g, b]))| {
                Species {
                    corners: spindle(sides, radius, height),
                    color: [r, g, b, 255],
                    places: (index..TREES).step_by(kinds.len()).map(&mut place).collect(),
                }
            });
        Self(species.collect())
    }
}

/// Two cones on one base, which is a quarter of the way up.
fn spindle(sides: u8, radius: f32, height: f32) -> Vec<Vec3> {
    let rim = |side: u8| {
        Quat::from_rotation_y(f32::from(side) / f32::from(sides) * TAU)
            * Vec3::new(radius, 0.25 * height, 0.0)
    };
    let pair =
        |side| [rim(side), rim(side + 1), Vec3::Y * height, rim(side + 1), rim(side), Vec3::ZERO];
    (0..sides).flat_map(pair).collect()
}
