//! The lights that lit materials answer.

use daybook_base::Color;
use glam::{Vec3, Vec4};

/// One light, in world space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Light {
    /// A homogeneous point, which is the direction towards a directional light.
    place: Vec4,
    linear_color: Vec3,
    range: f32,
}

impl Light {
    /// Parallel light that travels along `direction`, as from the sun.
    pub fn directional(direction: Vec3, color: Color) -> Self {
        let place = -direction.normalize_or(Vec3::NEG_Y).extend(0.0);
        Self { place, linear_color: color.to_linear().truncate(), range: f32::MAX }
    }

    /// Light from `position`, which fades smoothly to nothing at the distance `range`.
    pub fn point(position: Vec3, range: f32, color: Color) -> Self {
        let range = range.max(f32::MIN_POSITIVE);
        Self { place: position.extend(1.0), linear_color: color.to_linear().truncate(), range }
    }

    /// Multiplies the light's strength.
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { linear_color: self.linear_color * intensity, ..self }
    }

    /// The place, and the colour with the reciprocal of the range.
    pub(crate) fn to_vectors(self) -> [Vec4; 2] {
        [self.place, self.linear_color.extend(self.place.w / self.range)]
    }
}

/// Ambient light, and up to [`Lights::MAX`] others.
///
/// The default is a soft ambient light and one from the upper left front.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lights {
    pub(crate) ambient: Color,
    lights: [Light; Self::MAX],
    /// How many were added, which may be more than were kept.
    pub(crate) count: usize,
}

impl Lights {
    /// The most lights at once. The flush reports any more as an error.
    pub const MAX: usize = 8;

    /// Light of this colour from everywhere, and no other.
    pub fn ambient(color: Color) -> Self {
        Self { ambient: color, lights: Default::default(), count: 0 }
    }

    /// Adds a light.
    #[must_use]
    pub fn with_light(mut self, light: Light) -> Self {
        if let Some(slot) = self.lights.get_mut(self.count) {
            *slot = light;
        }
        self.count += 1;
        self
    }

    pub(crate) fn as_slice(&self) -> &[Light] {
        &self.lights[..self.count.min(Self::MAX)]
    }
}

impl Default for Lights {
    fn default() -> Self {
        let key = Light::directional(Vec3::new(0.45, -0.75, -0.55), Color::WHITE);
        Self::ambient(Color::hex(0x70747c)).with_light(key.with_intensity(0.85))
    }
}
