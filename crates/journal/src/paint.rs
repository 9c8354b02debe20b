//! What one draw is coloured with, on top of the current material.

use bytemuck::{Pod, Zeroable};
use daybook_base::Color;
use glam::{Affine2, Vec2, Vec3};

use crate::{Rect, Texture};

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
    /// The length of the transformed position, along the texture's middle row.
    Radial(Affine2),
}

impl<'a> Paint<'a> {
    /// Sets the colour, which multiplies the texture.
    #[inline]
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Shows this part of the texture, where [`Rect::UNIT`] is all of it.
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

    /// Reads the texture from left to right as the transformed position goes from the origin to
    /// the unit circle, for radial gradients.
    #[must_use]
    pub fn with_radial_mapping(self, circle_from_position: Affine2) -> Self {
        Self { coordinates: Coordinates::Radial(circle_from_position), ..self }
    }

    /// The colour.
    pub fn color(&self) -> Color {
        self.color
    }
}

impl Coordinates<'_> {
    /// The texture coordinate of a vertex on `layer`.
    #[inline]
    pub(crate) fn at(&self, layer: usize, vertex: &Vertex) -> Vec2 {
        let within = |rect: &Rect| rect.min * (1.0 - vertex.uv) + rect.max * vertex.uv;
        match self {
            Self::Within(rect) => within(rect),
            Self::PerLayer(rects) => rects.get(layer).map_or(vertex.uv, within),
            Self::Mapped(matrix) | Self::Radial(matrix) => {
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

pub(crate) fn premultiplied(color: Color) -> [f32; 4] {
    let straight = color.to_vec4();
    (straight.truncate() * straight.w).extend(straight.w).into()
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
