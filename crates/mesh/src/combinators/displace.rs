//! Moving a surface along its normals. All the corners in one place move as one, by the mean of
//! what each would, so that a solid stays closed at its creases and seams.

use glam::{DVec3, Vec2, Vec3};

use crate::data::random::share_for;
use crate::data::weld::weld_places;
use crate::error::Arguments;
use crate::{Image, Mesh};

/// Afterwards, faces that meet at more than this keep their edge.
const CREASE_RADIANS: f32 = 1.1;

/// Smooth random hills in space. The same numbers always give the same hills.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Noise {
    /// The width of the largest hills.
    pub size: f32,
    /// Levels of detail, each half as wide and half as high as the last. At most 16 count.
    pub octaves: u32,
    /// Another seed gives other hills.
    pub seed: u64,
}

impl Noise {
    /// Hills of this width, with these levels of detail.
    pub fn new(size: f32, octaves: u32, seed: u64) -> Self {
        Self { size, octaves, seed }
    }

    /// The value at a point, from -1 to 1.
    pub fn at(self, point: Vec3) -> f32 {
        let (mut sum, mut total) = (0.0, 0.0);
        for octave in 0..self.octaves.clamp(1, 16) {
            let (frequency, key) =
                (f64::from(1 << octave), self.seed.wrapping_mul(16).wrapping_add(octave.into()));
            sum += value_noise(point.as_dvec3() * frequency / f64::from(self.size) + 0.37, key)
                / frequency;
            total += frequency.recip();
        }
        (2.0 * sum / total - 1.0) as f32
    }
}

/// Random values at the corners of unit cells, blended smoothly in between.
fn value_noise(point: DVec3, key: u64) -> f64 {
    let (cell, blend) =
        (point.floor().as_i64vec3(), point.fract_gl().map(|t| t * t * (3.0 - 2.0 * t)));
    let corner = |bits: i64| {
        let step = glam::I64Vec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
        let [x, y, z] = cell.wrapping_add(step).to_array().map(i64::cast_unsigned);
        share_for([key, x, y, z]) * (1.0 - (step.as_dvec3() - blend).abs()).element_product()
    };
    (0..8).map(corner).sum()
}

impl Mesh {
    /// Moves each corner along its normal by `height(position, uv)`, and works out new normals. It
    /// adds no corners, so [`subdivide`](Self::subdivide) a coarse mesh first.
    ///
    /// This needs the whole mesh at once, and keeps it as [`cache`](Self::cache) does.
    pub fn displace(&self, height: impl Fn(Vec3, Vec2) -> f32 + Send + 'static) -> Self {
        let moved = self.derive(move |input, progress| {
            let mut whole = input.whole(progress)?;
            if whole.vertices.normals.is_empty() {
                whole.set_flat_normals();
            }
            let data = &mut whole.vertices;
            let place_of = weld_places(&data.positions);
            let mut sums = vec![(Vec3::ZERO, 0.0, 0.0); place_of.len()];
            for (vertex, &place) in place_of.iter().enumerate() {
                let own = height(
                    data.positions[vertex],
                    data.uvs.get(vertex).copied().unwrap_or_default(),
                );
                let (normal, total, count) = sums[place as usize];
                sums[place as usize] = (normal + data.normals[vertex], total + own, count + 1.0);
            }
            let moved = |&place: &u32| {
                let (normal, total, count) = sums[place as usize];
                data.positions[place as usize] + normal.normalize_or_zero() * total / count
            };
            let positions: Vec<Vec3> = place_of.iter().map(moved).collect();
            Arguments("displace")
                .require(positions.iter().all(|it| it.is_finite()), "the heights must be finite")?;
            for (end, (new, old)) in
                data.end_positions.iter_mut().zip(positions.iter().zip(&data.positions))
            {
                *end += new - old;
            }
            (data.positions, data.tangents, whole.convex) = (positions, Vec::new(), false);
            input.stored_as(whole)
        });
        moved.smooth_normals(CREASE_RADIANS)
    }

    /// [`displace`](Self::displace), by up to `amount` outward or inward.
    pub fn displace_by_noise(&self, noise: Noise, amount: f32) -> Self {
        let checked = Arguments("displace_by_noise").positive("size", noise.size);
        self.displace(move |position, _| amount * noise.at(position)).provided(checked)
    }

    /// [`displace`](Self::displace), by an image under its texture coordinates, which repeats.
    /// Black stays where it is, and white moves outward by `amount`.
    pub fn displace_by_image(&self, image: &Image, amount: f32) -> Self {
        let image = image.clone();
        self.displace(move |_, uv| {
            let within =
                uv.map(|it| if (0.0..=1.0).contains(&it) { it } else { it.rem_euclid(1.0) });
            let at = (within * image.size_px().as_vec2() - 0.5).max(Vec2::ZERO);
            let level = |right, down| {
                let texel = (at.as_uvec2() + glam::uvec2(right, down)).min(image.size_px() - 1);
                image.level(texel.x, texel.y)
            };
            let row = |down| level(0, down) * (1.0 - at.x.fract()) + level(1, down) * at.x.fract();
            amount * (row(0) * (1.0 - at.y.fract()) + row(1) * at.y.fract())
        })
    }
}
