//! What one draw is coloured with, on top of the current material.

use bytemuck::{Pod, Zeroable};
use daybook_base::Color;
use glam::{Affine2, Vec2, Vec3, Vec4};

use crate::gradient::RampShape;
use crate::texture::KeptTexture;
use crate::{Gradient, Rect, Texture};

/// The colour, texture and texture coordinates of one draw.
///
/// Draw calls take anything that converts into it: a [`Color`], or a `&`[`Texture`].
#[derive(Clone, Copy, Debug)]
pub struct Paint<'a> {
    pub(crate) color: Color,
    pub(crate) texture: Option<&'a Texture>,
    pub(crate) coordinates: Coordinates<'a>,
}

/// Where texture coordinates come from.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Coordinates<'a> {
    /// The geometry's own, scaled into this rectangle.
    Within(Rect),
    /// The same, with a rectangle for each layer.
    PerLayer(&'a [Rect]),
    /// The position, transformed.
    Mapped(Affine2),
    /// The offset that the transformed position has in a gradient, whose colours are the texture.
    Ramp(Affine2, &'a Gradient, RampShape),
}

impl<'a> Paint<'a> {
    /// Sets the colour, which multiplies the texture.
    #[inline]
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Shows this part of the texture, where [`Rect::UNIT`] is all of it. A part that lies within
    /// the texture shows nothing of its neighbours.
    #[inline]
    #[must_use]
    pub fn with_uv(self, uv: Rect) -> Self {
        Self { coordinates: Coordinates::Within(uv), ..self }
    }

    /// Gives each layer of the material its own [`Paint::with_uv`]. Layers past the end of the
    /// list show their whole texture.
    #[must_use]
    pub fn with_layer_uvs(self, uvs: &'a [Rect]) -> Self {
        Self { coordinates: Coordinates::PerLayer(uvs), ..self }
    }

    /// Takes texture coordinates from the position, for patterns and linear gradients.
    #[must_use]
    pub fn with_mapping(self, uv_from_position: Affine2) -> Self {
        Self { coordinates: Coordinates::Mapped(uv_from_position), ..self }
    }

    /// Moves, turns or stretches a gradient or a [mapping](Paint::with_mapping), as drawing it
    /// under `matrix` would.
    #[must_use]
    pub fn with_transform(mut self, matrix: Affine2) -> Self {
        if let Coordinates::Mapped(mapping) | Coordinates::Ramp(mapping, ..) = &mut self.coordinates
        {
            *mapping *= matrix.inverse();
        }
        self
    }

    pub(crate) fn with_ramp(
        self,
        mapping: Affine2,
        gradient: &'a Gradient,
        shape: RampShape,
    ) -> Self {
        Self { coordinates: Coordinates::Ramp(mapping, gradient, shape), ..self }
    }

    /// The colour.
    #[inline]
    pub fn color(&self) -> Color {
        self.color
    }

    /// Whether it has a texture.
    #[inline]
    pub fn has_texture(&self) -> bool {
        self.texture.is_some()
    }

    /// The colour, if that is all there is to the paint.
    #[inline]
    pub(crate) fn as_color(&self) -> Option<Color> {
        (self.texture.is_none() && matches!(self.coordinates, Coordinates::Within(_)))
            .then_some(self.color)
    }
}

/// Whether `uv` picks a part of the texture, which then must not show its neighbours.
#[inline(always)]
pub(crate) fn is_crop(uv: Rect) -> bool {
    let sides = uv.to_vec4();
    let is_within = (sides.cmpge(Vec4::ZERO) & sides.cmple(Vec4::ONE)).all();
    is_within && (uv.size().abs() != Vec2::ONE)
}

/// A paint that a recording can keep.
#[derive(Debug)]
pub(crate) struct KeptPaint {
    color: Color,
    texture: Option<KeptTexture>,
    coordinates: KeptCoordinates,
}

#[derive(Debug)]
enum KeptCoordinates {
    Within(Rect),
    PerLayer(Vec<Rect>),
    Mapped(Affine2),
    Ramp(Affine2, Gradient, RampShape),
}

impl KeptPaint {
    pub(crate) fn new(paint: &Paint<'_>) -> Self {
        let coordinates = match paint.coordinates {
            Coordinates::Within(uv) => KeptCoordinates::Within(uv),
            Coordinates::PerLayer(uvs) => KeptCoordinates::PerLayer(uvs.to_vec()),
            Coordinates::Mapped(matrix) => KeptCoordinates::Mapped(matrix),
            Coordinates::Ramp(matrix, gradient, shape) => {
                KeptCoordinates::Ramp(matrix, gradient.clone(), shape)
            }
        };
        Self { color: paint.color, texture: paint.texture.map(KeptTexture::new), coordinates }
    }

    pub(crate) fn lend(&self, draw: impl FnOnce(Paint<'_>)) {
        let texture = self.texture.as_ref().map(KeptTexture::get);
        let coordinates = match &self.coordinates {
            KeptCoordinates::Within(uv) => Coordinates::Within(*uv),
            KeptCoordinates::PerLayer(uvs) => Coordinates::PerLayer(uvs),
            KeptCoordinates::Mapped(matrix) => Coordinates::Mapped(*matrix),
            KeptCoordinates::Ramp(matrix, gradient, shape) => {
                Coordinates::Ramp(*matrix, gradient, *shape)
            }
        };
        draw(Paint { color: self.color, texture: texture.as_ref(), coordinates });
    }
}

impl Coordinates<'_> {
    /// The part of its texture that `layer` is kept to.
    #[inline]
    pub(crate) fn crop(&self, layer: usize) -> Option<Rect> {
        let uv = match self {
            Self::Within(uv) => Some(uv),
            Self::PerLayer(uvs) => uvs.get(layer),
            Self::Mapped(_) | Self::Ramp(..) => None,
        };
        uv.copied().filter(|&uv| is_crop(uv))
    }

    /// The texture coordinate of a vertex on `layer`.
    #[inline]
    pub(crate) fn at(&self, layer: usize, vertex: &Vertex) -> Vec2 {
        let within = |rect: &Rect| rect.min * (1.0 - vertex.uv) + rect.max * vertex.uv;
        match self {
            Self::Within(rect) => within(rect),
            Self::PerLayer(rects) => rects.get(layer).map_or(vertex.uv, within),
            Self::Mapped(matrix) | Self::Ramp(matrix, ..) => {
                matrix.transform_point2(vertex.position.truncate())
            }
        }
    }
}

impl From<Color> for Paint<'_> {
    #[inline]
    fn from(color: Color) -> Self {
        Self { color, texture: None, coordinates: Coordinates::Within(Rect::UNIT) }
    }
}

impl<'a> From<&'a Texture> for Paint<'a> {
    #[inline]
    fn from(texture: &'a Texture) -> Self {
        Self { texture: Some(texture), ..Color::WHITE.into() }
    }
}

/// A corner of a free triangle, an end of a line, or a point.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Vertex {
    /// Where it is.
    pub position: Vec3,
    /// Its texture coordinate.
    pub uv: Vec2,
    /// Its colour, which multiplies the paint's.
    pub color: Color,
}

impl Vertex {
    /// A white vertex.
    #[inline]
    pub const fn new(position: Vec3) -> Self {
        Self { position, uv: Vec2::ZERO, color: Color::WHITE }
    }

    /// Sets the colour.
    #[inline]
    #[must_use]
    pub const fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets the texture coordinate.
    #[inline]
    #[must_use]
    pub const fn with_uv(self, uv: Vec2) -> Self {
        Self { uv, ..self }
    }
}

impl From<Vec2> for Vertex {
    #[inline]
    fn from(position: Vec2) -> Self {
        Self::new(position.extend(0.0))
    }
}

/// A corner of a triangle as interface libraries make them, for
/// [`Journal::draw_premultiplied`](crate::Journal::draw_premultiplied).
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PremultipliedVertex {
    /// Where it is.
    pub position: Vec2,
    /// Its texture coordinate.
    pub uv: Vec2,
    /// Red, green and blue that are multiplied by alpha already, and alpha. What exceeds alpha adds
    /// light.
    pub color: [u8; 4],
}
