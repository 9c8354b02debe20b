//! Texture layers, and the rules by which each combines with those below it.

use daybook_base::Color;
use glam::Affine2;

use crate::Texture;

/// One texture of a material, with the way it is placed and combined.
///
/// Its sampler is that of the texture: see [`Texture::with_sampler`]. The default layer has no
/// texture, and samples as white.
#[derive(Clone, Debug, Default)]
pub struct Layer {
    pub(super) texture: Option<Texture>,
    pub(super) style: LayerStyle,
}

impl Layer {
    /// A layer that multiplies what is below it by `texture`.
    pub fn new(texture: &Texture) -> Self {
        Self { texture: Some(texture.clone()), style: LayerStyle::default() }
    }

    /// Transforms the texture coordinates before sampling.
    #[must_use]
    pub fn with_matrix(mut self, matrix: Affine2) -> Self {
        self.style.matrix = matrix.to_cols_array().map(f32::to_bits);
        self
    }

    /// Sets the rule for colour and the rule for alpha.
    #[must_use]
    pub fn with_combine(mut self, color: Combine, alpha: Combine) -> Self {
        self.style.combine = [color, alpha];
        self
    }

    /// Sets the value, premultiplied before use, of [`Operand::CONSTANT`].
    #[must_use]
    pub fn with_constant(mut self, constant: Color) -> Self {
        self.style.constant = constant;
        self
    }
}

/// A layer without its texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LayerStyle {
    pub(crate) combine: [Combine; 2],
    pub(crate) constant: Color,
    /// As bits, so that styles can be hashed.
    matrix: [u32; 6],
}

impl LayerStyle {
    pub(crate) fn matrix(&self) -> Affine2 {
        Affine2::from_cols_array(&self.matrix.map(f32::from_bits))
    }
}

impl Default for LayerStyle {
    fn default() -> Self {
        Self {
            combine: [Combine::MODULATE; 2],
            constant: Color::WHITE,
            matrix: Affine2::IDENTITY.to_cols_array().map(f32::to_bits),
        }
    }
}

/// What a layer computes, from premultiplied values. The result is clamped to 0..1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Combine {
    /// a
    Replace(Operand),
    /// a x b
    Modulate(Operand, Operand),
    /// a + b
    Add(Operand, Operand),
    /// a + b - 0.5
    AddSigned(Operand, Operand),
    /// a - b
    Subtract(Operand, Operand),
    /// a x c + b x (1 - c)
    Interpolate(Operand, Operand, Operand),
    /// 4 x the dot product of a's RGB - 0.5 and b's RGB - 0.5, in every channel
    Dot3(Operand, Operand),
}

impl Combine {
    /// The layers below times this layer's texture. The default.
    pub const MODULATE: Self = Self::Modulate(Operand::PREVIOUS, Operand::TEXTURE);
}

/// An input of a [`Combine`] rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Operand {
    pub(crate) source: Source,
    pub(crate) alpha_only: bool,
    pub(crate) inverted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Texture,
    Previous,
    DrawColor,
    Constant,
}

impl Operand {
    /// This layer's texture.
    pub const TEXTURE: Self = Self::of(Source::Texture);
    /// The result of the layer below, or the draw colour for the first layer.
    pub const PREVIOUS: Self = Self::of(Source::Previous);
    /// The colour of the draw, times that of the vertex.
    pub const DRAW_COLOR: Self = Self::of(Source::DrawColor);
    /// The colour given to [`Layer::with_constant`].
    pub const CONSTANT: Self = Self::of(Source::Constant);

    const fn of(source: Source) -> Self {
        Self { source, alpha_only: false, inverted: false }
    }

    /// Its alpha, in every channel.
    #[must_use]
    pub const fn alpha(self) -> Self {
        Self { alpha_only: true, ..self }
    }

    /// One minus it.
    #[must_use]
    pub const fn inverted(self) -> Self {
        Self { inverted: !self.inverted, ..self }
    }
}
