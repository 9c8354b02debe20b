//! The lights that lit materials answer.

use daybook_base::Color;
use daybook_mesh::{LightShape, ModelLight};
use glam::{Mat4, Vec3, Vec4};

/// One light, in world space.
///
/// Physical materials take its intensity in lux if it is directional, and otherwise in candela,
/// which fall off with the square of the distance. So a white one needs pi lux to look white, where
/// [`Lighting::MATTE`](crate::Lighting::MATTE) needs an intensity of 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Light {
    /// A homogeneous point, which is the direction towards a directional light.
    place: Vec4,
    linear_color: Vec3,
    range: f32,
    /// The way that a spot light points, and the angles from that between which it fades.
    beam: Option<(Vec3, [f32; 2])>,
}

impl Light {
    /// Parallel light that travels along `direction`, as from the sun.
    pub fn directional(direction: Vec3, color: Color) -> Self {
        let place = -direction.normalize_or(Vec3::NEG_Y).extend(0.0);
        Self { place, linear_color: color.to_linear().truncate(), range: f32::MAX, beam: None }
    }

    /// Light from `position`, which fades smoothly to nothing at the distance `range`.
    pub fn point(position: Vec3, range: f32, color: Color) -> Self {
        let range = range.max(f32::MIN_POSITIVE);
        Self {
            place: position.extend(1.0),
            linear_color: color.to_linear().truncate(),
            range,
            beam: None,
        }
    }

    /// A point light that shines along `direction`, and fades between two angles from it.
    pub fn spot(
        position: Vec3,
        direction: Vec3,
        [inner_radians, outer_radians]: [f32; 2],
        range: f32,
        color: Color,
    ) -> Self {
        let beam = Some((direction.normalize_or(Vec3::NEG_Y), [inner_radians, outer_radians]));
        Self { beam, ..Self::point(position, range, color) }
    }

    /// One of a model's lights, on a node that has this matrix.
    pub fn of_model(light: ModelLight, matrix: Mat4) -> Self {
        let (position, direction) = (matrix.w_axis.truncate(), -matrix.z_axis.truncate());
        let white = match light.shape {
            LightShape::Directional => Self::directional(direction, Color::WHITE),
            LightShape::Point => Self::point(position, light.range, Color::WHITE),
            LightShape::Spot { inner_radians, outer_radians } => Self::spot(
                position,
                direction,
                [inner_radians, outer_radians],
                light.range,
                Color::WHITE,
            ),
        };
        Self { linear_color: light.color * light.intensity, ..white }
    }

    /// Multiplies the light's strength.
    #[must_use]
    pub fn with_intensity(self, intensity: f32) -> Self {
        Self { linear_color: self.linear_color * intensity, ..self }
    }

    /// The place, the colour with the reciprocal of the range, and a plane whose value at the
    /// direction of a ray is how far within the beam that is.
    pub(crate) fn to_vectors(self) -> [Vec4; 3] {
        let beam = self.beam.map_or(Vec4::W, |(direction, [inner, outer])| {
            direction.extend(-outer.cos()) / (inner.cos() - outer.cos()).max(1e-3)
        });
        [self.place, self.linear_color.extend(self.place.w / self.range), beam]
    }

    pub(crate) fn position(self) -> Vec3 {
        self.place.truncate()
    }

    /// The way that a directional light or a spot light points.
    pub(crate) fn direction(self) -> Vec3 {
        self.beam.map_or(-self.place.truncate(), |(direction, _)| direction)
    }

    /// The angle at which a spot light ends.
    pub(crate) fn cone(self) -> Option<f32> {
        self.beam.map(|(_, [_, outer])| outer)
    }

    pub(crate) fn range(self) -> f32 {
        self.range
    }
}

/// Ambient light, and up to [`Lights::MAX`] others.
///
/// The default is a soft ambient light and one from the upper left front. For physical materials an
/// [`Environment`](crate::Environment) takes the place of that ambient light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lights {
    pub(crate) ambient: Color,
    lights: [Light; Self::MAX],
    /// How many were added, which may be more than were kept.
    pub(crate) count: usize,
    /// Whether the ambient light is the default one.
    pub(crate) has_studio: bool,
}

impl Lights {
    /// The most lights at once. The flush reports any more as an error.
    pub const MAX: usize = 8;

    /// No light, for a scene that its environment alone is to light.
    pub const NONE: Self = Self::ambient(Color::BLACK);

    /// Light of this colour from everywhere, and no other.
    pub const fn ambient(color: Color) -> Self {
        let unused = Light { place: Vec4::ZERO, linear_color: Vec3::ZERO, range: 0.0, beam: None };
        Self { ambient: color, lights: [unused; Self::MAX], count: 0, has_studio: false }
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

    /// Those that cast shadows, with their places: the first directional light, and the spot
    /// lights.
    pub(crate) fn casting(&self) -> impl Iterator<Item = (usize, Light)> {
        let sun = self.as_slice().iter().position(|light| light.place.w == 0.0);
        let all = self.as_slice().iter().copied().enumerate();
        let is_finite = |light: &Light| light.to_vectors().iter().all(|it| it.is_finite());
        all.filter(move |(index, light)| {
            (Some(*index) == sun || light.beam.is_some()) && is_finite(light)
        })
    }

    /// The lights besides the ambient one.
    pub fn as_slice(&self) -> &[Light] {
        &self.lights[..self.count.min(Self::MAX)]
    }
}

impl Default for Lights {
    fn default() -> Self {
        let key = Light::directional(Vec3::new(0.45, -0.75, -0.55), Color::WHITE);
        Self {
            has_studio: true,
            ..Self::ambient(Color::hex(0x70747c)).with_light(key.with_intensity(0.85))
        }
    }
}
