//! Fog, and the way a surface answers light.

use daybook_base::Color;

/// Fades towards a colour with the distance along the viewing direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fog {
    pub(crate) curve: FogCurve,
    pub(crate) color: Color,
    /// As bits, so that styles can be hashed.
    parameters: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FogCurve {
    Linear = 1,
    Exp,
    Exp2,
}

impl Fog {
    /// No fog up to `start`, and nothing but fog from `end` on.
    pub fn linear(color: Color, start: f32, end: f32) -> Self {
        let per_unit = (end - start).recip().clamp(-1e20, 1e20);
        Self { curve: FogCurve::Linear, color, parameters: [per_unit, end].map(f32::to_bits) }
    }

    /// Leaves e^(-density x distance) of the surface's colour.
    pub fn exp(color: Color, density: f32) -> Self {
        Self { curve: FogCurve::Exp, color, parameters: [density.to_bits(), 0] }
    }

    /// Leaves e^(-(density x distance)^2) of the surface's colour.
    pub fn exp2(color: Color, density: f32) -> Self {
        Self { curve: FogCurve::Exp2, ..Self::exp(color, density) }
    }

    pub(crate) fn parameters(self) -> [f32; 2] {
        self.parameters.map(f32::from_bits)
    }
}

/// How a surface answers the journal's [`Light`](crate::Light)s: Lambert, with a Blinn-Phong
/// highlight. Geometry without normals is shaded flat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lighting {
    /// As bits, so that styles can be hashed.
    parameters: [u32; 2],
}

impl Lighting {
    /// No highlight.
    pub const MATTE: Self = Self::glossy(0.0, 1.0);

    /// A highlight of this `strength` (0 to 1), which narrows as `shininess` (1 to 1000) grows.
    pub const fn glossy(strength: f32, shininess: f32) -> Self {
        Self { parameters: [strength.to_bits(), shininess.max(1.0).to_bits()] }
    }

    pub(crate) fn parameters(self) -> [f32; 2] {
        self.parameters.map(f32::from_bits)
    }
}
