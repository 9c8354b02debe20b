//! Scales are rounded before they become cache keys, so that a matrix that only turns, or zooms a
//! little, finds what an earlier frame made.

/// The nearest number with `bits` binary digits after its leading one.
pub(crate) fn round_to_bits(value: f32, bits: u32) -> f32 {
    let dropped = f32::MANTISSA_DIGITS - 1 - bits;
    f32::from_bits(value.to_bits().saturating_add(1 << (dropped - 1)) >> dropped << dropped)
}

/// `pixels_per_unit` to within 2%. Every multiple of 1/8 up to 8 is kept exactly.
pub(crate) fn coarse(pixels_per_unit: f32) -> f32 {
    if pixels_per_unit.is_nan() {
        1.0
    } else {
        round_to_bits(pixels_per_unit.clamp(1e-12, 1e12), 5)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_scale_factors_are_kept_and_rounding_noise_is_not() {
        for scale in (1..=64).map(|eighths| eighths as f32 / 8.0) {
            assert_eq!([scale.next_down(), scale, scale.next_up()].map(coarse), [scale; 3]);
        }
    }

    #[test]
    fn any_scale_becomes_positive_and_finite() {
        for scale in [0.0, -1.0, f32::NAN, f32::INFINITY, f32::MAX].map(coarse) {
            assert!(scale > 0.0 && scale.is_finite());
        }
    }
}
