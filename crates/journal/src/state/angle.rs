//! Sine and cosine without a call or a branch, which a sprite with an angle of its own would
//! otherwise spend a third of its time on.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2};

use glam::{Vec4, Vec4Swizzles};

/// Adding this leaves a number's nearest integer in the lowest bits.
const ROUNDER: f64 = 1.5 * (1_u64 << 52) as f64;

/// Beyond this an `f32` has too few digits left for an angle to be worth a shortcut.
const MAX_RADIANS: f32 = 1e6;

/// The Taylor series of the cosine, and of the sine over its argument, in the square of that.
const SERIES: [Vec4; 5] = {
    const fn pair(cos: f32, sin: f32) -> Vec4 {
        Vec4::new(cos, sin, cos, sin)
    }
    [
        pair(1.0, 1.0),
        pair(-1.0 / 2.0, -1.0 / 6.0),
        pair(1.0 / 24.0, 1.0 / 120.0),
        pair(-1.0 / 720.0, -1.0 / 5040.0),
        pair(1.0 / 40_320.0, 1.0 / 362_880.0),
    ]
};

/// What a number of quarter turns makes of (cos, sin, cos, sin), and of (sin, cos, sin, cos).
const QUARTERS: [[Vec4; 2]; 4] = [
    [Vec4::new(1.0, 1.0, -1.0, -1.0), Vec4::ZERO],
    [Vec4::ZERO, Vec4::new(-1.0, 1.0, 1.0, -1.0)],
    [Vec4::new(-1.0, -1.0, 1.0, 1.0), Vec4::ZERO],
    [Vec4::ZERO, Vec4::new(1.0, -1.0, -1.0, 1.0)],
];

/// Remembers the latest angle, which the labels of an axis or the tiles of a map all share.
pub(super) struct Angles {
    radians: f32,
    cos_sin: Vec4,
}

impl Angles {
    pub(crate) fn new() -> Self {
        Self { radians: 0.0, cos_sin: cos_sin(0.0) }
    }

    /// The cosine, the sine, and the negatives of both.
    #[inline]
    pub(crate) fn cos_sin(&mut self, radians: f32) -> Vec4 {
        if radians.to_bits() != self.radians.to_bits() {
            *self = Self { radians, cos_sin: cos_sin(radians) };
        }
        self.cos_sin
    }
}

#[inline]
fn cos_sin(radians: f32) -> Vec4 {
    if radians.abs() > MAX_RADIANS {
        let (sin, cos) = radians.sin_cos();
        return Vec4::new(cos, sin, -cos, -sin);
    }
    let rounded = f64::from(radians) * FRAC_2_PI + ROUNDER;
    let rest = (f64::from(radians) - (rounded - ROUNDER) * FRAC_PI_2) as f32;
    let square = Vec4::splat(rest * rest);
    let fourth = square * square;
    let high = SERIES[2] + SERIES[3] * square + SERIES[4] * fourth;
    let within = (SERIES[0] + SERIES[1] * square + high * fourth) * Vec4::new(1.0, rest, 1.0, rest);
    let [kept, swapped] = QUARTERS[rounded.to_bits() as usize % 4];
    within * kept + within.yxwz() * swapped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library_to_the_last_digit() {
        let small = (-20_000..20_000).map(|step| step as f32 * 0.001);
        for radians in small.chain((0..700).map(|power| 1.1_f32.powi(power))) {
            let (sin, cos) = radians.sin_cos();
            assert!(
                cos_sin(radians).abs_diff_eq(Vec4::new(cos, sin, -cos, -sin), 1.3e-7),
                "{radians}"
            );
        }
        assert_eq!(cos_sin(0.0), Vec4::new(1.0, 0.0, -1.0, 0.0));
        assert!(cos_sin(f32::NAN).is_nan() && cos_sin(f32::INFINITY).is_nan());
    }
}
