//! Seeded numbers. Scene files keep their shapes from release to release, so these never change.

/// SplitMix64's output for this state.
pub(crate) fn scramble(state: u64) -> u64 {
    let bits = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A number from 0 up to 1 that depends on all of `keys`.
pub(crate) fn share_for<const N: usize>(keys: [u64; N]) -> f64 {
    (keys.into_iter().fold(0, |hash, key| scramble(hash ^ key)) >> 11) as f64 / (1_u64 << 53) as f64
}
