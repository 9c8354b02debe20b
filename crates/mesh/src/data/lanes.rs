//! Four vectors with one in each SIMD lane, so that no lane idles and one square root serves all.

use glam::{Mat3, Vec3, Vec4};

/// The x, y and z of four vectors.
#[derive(Clone, Copy)]
pub(crate) struct Lanes([Vec4; 3]);

/// Replaces `vectors` with what `map` makes of them. Lanes do not affect each other, so a vector
/// gives the same bits alone as in any company.
#[inline]
pub(crate) fn four_at_a_time(vectors: &mut [Vec3], map: impl Fn(Lanes) -> Lanes) {
    let (fours, rest) = vectors.as_chunks_mut();
    for four in fours {
        *four = map(Lanes::from_vectors(*four)).to_vectors();
    }
    for vector in rest {
        *vector = map(Lanes::from_vectors([*vector; 4])).to_vectors()[0];
    }
}

impl Lanes {
    #[inline(always)]
    fn from_vectors([a, b, c, d]: [Vec3; 4]) -> Self {
        Self([
            Vec4::new(a.x, b.x, c.x, d.x),
            Vec4::new(a.y, b.y, c.y, d.y),
            Vec4::new(a.z, b.z, c.z, d.z),
        ])
    }

    #[inline(always)]
    fn to_vectors(self) -> [Vec3; 4] {
        let [x, y, z] = self.0.map(|axis| axis.to_array());
        std::array::from_fn(|lane| Vec3::new(x[lane], y[lane], z[lane]))
    }

    #[inline(always)]
    pub(crate) fn times(self, matrix: &Mat3) -> Self {
        let [x, y, z] = self.0;
        let dot = |row: Vec3| x * row.x + y * row.y + z * row.z;
        Self([dot(matrix.row(0)), dot(matrix.row(1)), dot(matrix.row(2))])
    }

    #[inline(always)]
    pub(crate) fn plus(self, offset: Vec3) -> Self {
        let [x, y, z] = self.0;
        Self([x + offset.x, y + offset.y, z + offset.z])
    }

    /// Unit vectors, or those of `fallback` where there is no direction.
    #[inline(always)]
    pub(crate) fn normalize_or(self, fallback: Self) -> Self {
        let [x, y, z] = self.0;
        let scale = (x * x + y * y + z * z).sqrt().recip();
        let valid = scale.cmpgt(Vec4::ZERO) & scale.cmplt(Vec4::INFINITY);
        Self(std::array::from_fn(|axis| {
            Vec4::select(valid, self.0[axis] * scale, fallback.0[axis])
        }))
    }
}
