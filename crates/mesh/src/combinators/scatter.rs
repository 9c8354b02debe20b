//! Random places on a surface, evenly by area.

use std::f64::consts::TAU;

use glam::{Mat4, Quat, Vec3};

use crate::data::random::share_for;
use crate::error::{Arguments, Result, check_limit};
use crate::{BakeProgress, Mesh, MeshError};

/// How copies are strewn over a surface. Each is turned at random about its own y axis.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scatter {
    /// How many there are, which is at most [`Scatter::MAX_COUNT`].
    pub count: u32,
    /// Another seed gives other places.
    pub seed: u64,
    /// Each is scaled by a factor between these two.
    pub scales: [f32; 2],
    /// Whether their y axes stay upright, as trees do. Otherwise they follow the normal.
    pub is_upright: bool,
}

impl Scatter {
    /// The most copies.
    pub const MAX_COUNT: u32 = 1 << 24;

    /// Copies at their own size, which follow the normal. A larger count keeps the places of a
    /// smaller one.
    pub fn new(count: u32, seed: u64) -> Self {
        Self { count, seed, scales: [1.0; 2], is_upright: false }
    }

    /// Scales each by a factor between these two.
    #[must_use]
    pub fn with_scales(self, least: f32, most: f32) -> Self {
        Self { scales: [least, most], ..self }
    }

    /// Sets whether they stay upright.
    #[must_use]
    pub fn with_upright(self, is_upright: bool) -> Self {
        Self { is_upright, ..self }
    }

    /// The matrix of each copy on `surface`, as instances need them.
    pub fn places(self, surface: &Mesh) -> Result<Vec<Mat4>, MeshError> {
        surface.prepared()?;
        self.places_watching(surface, &BakeProgress::default())
    }

    fn places_watching(self, surface: &Mesh, progress: &BakeProgress) -> Result<Vec<Mat4>> {
        check_limit("copies to scatter", self.count.into(), Self::MAX_COUNT.into())?;
        let (whole, mut corners) = (surface.whole(progress)?, Vec::new());
        whole.triangulate(0..whole.len(), &mut corners);
        let (triangles, data) = (corners.as_chunks::<3>().0, &whole.vertices);
        let points =
            |triangle: [u32; 3]| triangle.map(|vertex| data.positions[vertex as usize].as_dvec3());
        let mut area = 0.0;
        let totals = Vec::from_iter(triangles.iter().map(|&it| points(it)).map(|[a, b, c]| {
            area += (b - a).cross(c - a).length();
            area
        }));
        Arguments("scatter")
            .require(area > 0.0 && area.is_finite(), "the surface must have an area")?;

        let place = |copy: u32| {
            let [which, out, across, turn, size] =
                [0, 1, 2, 3, 4].map(|key| share_for([self.seed, copy.into(), key]));
            let triangle = triangles
                [totals.partition_point(|&total| total <= which * area).min(totals.len() - 1)];
            let ([a, b, c], out) = (points(triangle), out.sqrt());
            let normal_at = |vertex: u32| {
                data.normals.get(vertex as usize).map_or((b - a).cross(c - a), |it| it.as_dvec3())
            };
            let [on, normal] = [[a, b, c], triangle.map(normal_at)]
                .map(|[a, b, c]| a.lerp(b.lerp(c, across), out));
            let up = if self.is_upright {
                Vec3::Y
            } else {
                normal.normalize_or(glam::DVec3::Y).as_vec3()
            };
            let rotation =
                Quat::from_rotation_arc(Vec3::Y, up) * Quat::from_rotation_y((turn * TAU) as f32);
            let scale = self.scales[0] + (self.scales[1] - self.scales[0]) * size as f32;
            Mat4::from_scale_rotation_translation(Vec3::splat(scale), rotation, on.as_vec3())
        };
        Ok((0..self.count).map(place).collect())
    }
}

impl Mesh {
    /// Copies of this mesh with their origins on `surface`, which is not itself part of the result.
    pub fn scatter(&self, surface: &Self, scatter: Scatter) -> Self {
        Self::computed(vec![self.clone(), surface.clone()], move |inputs, progress| {
            Ok(inputs[0].repeat(scatter.places_watching(&inputs[1], progress)?))
        })
    }
}
