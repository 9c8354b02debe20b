//! The light from every direction as a picture of longitudes and latitudes, and its blurs.
//!
//! Every pixel of a row sees its surroundings alike, but for a shift. So a blur works out its
//! weights once for each row, and then only adds up shifted rows. That is exact, and has no noise.

use std::f32::consts::{PI, TAU};

use glam::{UVec2, Vec3, Vec3A};

/// Where a reflection has fallen to this share of its peak, it ends.
const FAINTEST: f32 = 1e-4;

/// It is twice as wide as it is high.
pub(super) struct Panorama {
    pub(super) width: usize,
    pub(super) pixels: Vec<Vec3A>,
}

/// The direction of a pixel's centre.
pub(super) fn direction(x: usize, y: usize, size_px: UVec2) -> Vec3 {
    let longitude = ((x as f32 + 0.5) / size_px.x as f32 - 0.5) * TAU;
    let (across, up) = ((y as f32 + 0.5) / size_px.y as f32 * PI).sin_cos();
    Vec3::new(longitude.cos() * across, up, longitude.sin() * across)
}

impl Panorama {
    /// The mean of what lies under each pixel, in a picture of any shape.
    pub(super) fn resampled(size_px: UVec2, pixel: impl Fn(usize) -> Vec3A, width: usize) -> Self {
        let [columns, rows] = size_px.to_array().map(|side| side as usize);
        let across: Vec<Vec<_>> =
            (0..width).map(|x| overlaps(x, width, columns).collect()).collect();
        let mut pixels = Vec::with_capacity(width * width / 2);
        for y in 0..width / 2 {
            let with_area = |(row, share): (usize, f32)| {
                (row, share * ((row as f32 + 0.5) / rows as f32 * PI).sin())
            };
            let down: Vec<_> = overlaps(y, width / 2, rows).map(with_area).collect();
            pixels.extend(across.iter().map(|across| {
                let (mut sum, mut total) = (Vec3A::ZERO, 0.0);
                for (&(row, a), &(column, b)) in
                    down.iter().flat_map(|y| across.iter().map(move |x| (y, x)))
                {
                    (sum, total) = (sum + pixel(row * columns + column) * (a * b), total + a * b);
                }
                sum / total
            }));
        }
        Self { width, pixels }
    }

    pub(super) fn size_px(&self) -> UVec2 {
        UVec2::new(self.width as u32, self.width as u32 / 2)
    }

    pub(super) fn narrowed(&self, width: usize) -> Self {
        Self::resampled(self.size_px(), |index| self.pixels[index], width.min(self.width))
    }

    /// What a surface of this roughness reflects to an eye that looks straight at it. At a
    /// roughness of 1 that is also the light that falls on the surface, over pi.
    pub(super) fn blurred(&self, roughness: f32) -> Self {
        let (width, size_px, alpha_squared) = (self.width, self.size_px(), roughness.powi(4));
        let all =
            (0..self.pixels.len()).map(|index| direction(index % width, index / width, size_px));
        let directions: Vec<Vec3> = all.collect();
        let lobe = |cosine: f32| {
            let ggx = alpha_squared / (0.5 * (1.0 + cosine) * (alpha_squared - 1.0) + 1.0);
            (ggx * ggx - FAINTEST).max(0.0) * cosine.max(0.0)
        };
        let mut pixels = vec![Vec3A::ZERO; self.pixels.len()];
        for (out, center) in pixels.chunks_mut(width).zip(directions.iter().step_by(width)) {
            let mut total = 0.0;
            for (row, directions) in self.pixels.chunks(width).zip(directions.chunks(width)) {
                if lobe(center.dot(directions[0])) == 0.0 {
                    continue;
                }
                let area = directions[0].with_y(0.0).length();
                let weights = directions.iter().map(|other| lobe(center.dot(*other)) * area);
                for (shift, weight) in weights.enumerate().filter(|&(_, weight)| weight > 0.0) {
                    let (first, second) = out.split_at_mut(width - shift);
                    first
                        .iter_mut()
                        .zip(&row[shift..])
                        .for_each(|(sum, light)| *sum += light * weight);
                    second.iter_mut().zip(row).for_each(|(sum, light)| *sum += light * weight);
                    total += weight;
                }
            }
            out.iter_mut().for_each(|sum| *sum /= total);
        }
        Self { width, pixels }
    }
}

/// The cells among `old` that cell `index` among `new` overlaps, and by how much.
fn overlaps(index: usize, new: usize, old: usize) -> impl Iterator<Item = (usize, f32)> {
    let (start, end) = (index * old, (index + 1) * old);
    (start / new..end.div_ceil(new)).map(move |cell| {
        (cell, (end.min((cell + 1) * new) - start.max(cell * new)) as f32 / new as f32)
    })
}
