//! How a draw's colour meets what is already in the target. Both are premultiplied.

use daybook_base::Color;

/// A blend mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Blend {
    pub(crate) rules: [BlendRule; 2],
    pub(crate) constant: Color,
}

impl Blend {
    /// Ordinary transparency. The default.
    pub const OVER: Self = Self::sum(BlendFactor::One, BlendFactor::OneMinusSourceAlpha);
    /// No blending: the source replaces the destination, alpha too.
    pub const REPLACE: Self = Self::sum(BlendFactor::One, BlendFactor::Zero);
    /// Adds light.
    pub const ADD: Self = Self::sum(BlendFactor::One, BlendFactor::One);
    /// Darkens an opaque destination by the source.
    pub const MULTIPLY: Self =
        Self::sum(BlendFactor::Destination, BlendFactor::OneMinusSourceAlpha);
    /// Lightens the destination by the source.
    pub const SCREEN: Self = Self::sum(BlendFactor::One, BlendFactor::OneMinusSource);
    /// Makes the destination transparent where the source is opaque.
    pub const ERASE: Self = Self::sum(BlendFactor::Zero, BlendFactor::OneMinusSourceAlpha);

    /// Blends colour and alpha each by its own rule.
    pub const fn new(color: BlendRule, alpha: BlendRule) -> Self {
        Self { rules: [color, alpha], constant: Color::TRANSPARENT }
    }

    /// Source x `source` + destination x `destination`, for colour and alpha alike.
    pub const fn sum(source: BlendFactor, destination: BlendFactor) -> Self {
        let rule = BlendRule::Add(source, destination);
        Self::new(rule, rule)
    }

    /// Sets the colour, premultiplied before use, of [`BlendFactor::Constant`].
    #[must_use]
    pub const fn with_constant(self, constant: Color) -> Self {
        Self { constant, ..self }
    }

    /// Whether a transparent source changes nothing, so that alpha can stand for coverage.
    pub(crate) fn fades_out(self) -> bool {
        use BlendFactor::{One, OneMinusSource, OneMinusSourceAlpha};
        self.rules.iter().all(|rule| match rule {
            BlendRule::Add(_, kept) | BlendRule::ReverseSubtract(_, kept) => {
                matches!(kept, One | OneMinusSource | OneMinusSourceAlpha)
            }
            BlendRule::Max => true,
            BlendRule::Subtract(..) | BlendRule::Min => false,
        })
    }

    pub(crate) fn replaces(self) -> bool {
        self.rules == Self::REPLACE.rules
    }
}

impl Default for Blend {
    fn default() -> Self {
        Self::OVER
    }
}

/// A blend equation. The first factor weighs the source, and the second the destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendRule {
    /// Source plus destination.
    Add(BlendFactor, BlendFactor),
    /// Source minus destination.
    Subtract(BlendFactor, BlendFactor),
    /// Destination minus source.
    ReverseSubtract(BlendFactor, BlendFactor),
    /// The smaller of the two.
    Min,
    /// The larger of the two.
    Max,
}

/// A weight in a [`BlendRule`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BlendFactor {
    /// 0.
    Zero,
    /// 1.
    One,
    /// The source, channel by channel.
    Source,
    /// 1 - the source.
    OneMinusSource,
    /// The source's alpha.
    SourceAlpha,
    /// 1 - the source's alpha.
    OneMinusSourceAlpha,
    /// The destination, channel by channel.
    Destination,
    /// 1 - the destination.
    OneMinusDestination,
    /// The destination's alpha.
    DestinationAlpha,
    /// 1 - the destination's alpha.
    OneMinusDestinationAlpha,
    /// The colour given to [`Blend::with_constant`].
    Constant,
    /// 1 - that colour.
    OneMinusConstant,
}

/// The channels that a draw writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ColorMask {
    /// Red.
    pub r: bool,
    /// Green.
    pub g: bool,
    /// Blue.
    pub b: bool,
    /// Alpha.
    pub a: bool,
}

impl ColorMask {
    /// Every channel. The default.
    pub const ALL: Self = Self { r: true, g: true, b: true, a: true };
    /// No channel, to write depth alone.
    pub const NONE: Self = Self { r: false, g: false, b: false, a: false };
}

impl Default for ColorMask {
    fn default() -> Self {
        Self::ALL
    }
}
