//! What is done to a layer before it joins what is behind it. These are plain values.

mod color_matrix;
mod graph;

use std::sync::Arc;

use daybook_base::Color;
use glam::Vec2;

pub use color_matrix::ColorMatrix;
pub use graph::{ColorSpace, Composite, Effect, EffectGraph, EffectInput};

/// How a layer is changed, for [`Journal::push_layer`](crate::Journal::push_layer).
///
/// Lengths are in local units, under the matrix of the push. Whatever order they are set in, the
/// effects apply as in CSS: the graph, the colour matrix, the blur, the shadow, and then the
/// opacity and the blend mode.
///
/// ```
/// use daybook_base::Color;
/// use daybook_journal::{Effects, Journal, Rect, glam::vec2};
///
/// let mut journal = Journal::new([640, 480]);
/// let lifted = Effects::new().with_opacity(0.8).with_shadow(vec2(0.0, 4.0), 6.0, Color::BLACK);
/// journal.push_layer(&lifted);
/// journal.draw_rect(Rect::new(20.0, 20.0, 200.0, 120.0), Color::WHITE);
/// journal.pop_layer();
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Effects {
    pub(crate) graph: Option<Arc<EffectGraph>>,
    pub(crate) color_matrix: Option<ColorMatrix>,
    pub(crate) blur: f32,
    pub(crate) shadow: Option<Shadow>,
    pub(crate) opacity: f32,
    pub(crate) blend_mode: BlendMode,
    pub(crate) backdrop_blur: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Shadow {
    pub(crate) offset: Vec2,
    pub(crate) deviation: f32,
    pub(crate) color: Color,
}

impl Effects {
    /// The widest deviation of a blur, and the furthest that an effect looks beyond the target.
    pub const MAX_REACH_PX: f32 = 1024.0;

    /// No effect. The layer still keeps blend modes and masks within it from what is behind it.
    pub const fn new() -> Self {
        Self {
            graph: None,
            color_matrix: None,
            blur: 0.0,
            shadow: None,
            opacity: 1.0,
            blend_mode: BlendMode::Normal,
            backdrop_blur: 0.0,
        }
    }

    /// Fades the layer as a whole, from 0 to 1, so that its parts do not show through each other.
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity: length(opacity).min(1.0), ..self }
    }

    /// Sets how the layer's colours mix with those behind it.
    pub fn with_blend_mode(self, blend_mode: BlendMode) -> Self {
        Self { blend_mode, ..self }
    }

    /// Blurs the layer with this standard deviation, as CSS's `blur()` does.
    pub fn with_blur(self, deviation: f32) -> Self {
        Self { blur: length(deviation), ..self }
    }

    /// Puts a moved and blurred copy of the layer's outline under it.
    pub fn with_shadow(self, offset: Vec2, deviation: f32, color: Color) -> Self {
        let shadow = Shadow { offset, deviation: length(deviation), color };
        Self { shadow: (offset.is_finite() && color.a > 0).then_some(shadow), ..self }
    }

    /// Changes the colour of each pixel.
    pub fn with_color_matrix(self, matrix: ColorMatrix) -> Self {
        Self { color_matrix: Some(matrix).filter(|&it| it != ColorMatrix::IDENTITY), ..self }
    }

    /// Starts the layer with a blurred copy of all that is behind it within the clip.
    pub fn with_backdrop_blur(self, deviation: f32) -> Self {
        Self { backdrop_blur: length(deviation), ..self }
    }

    /// Runs the layer through any number of steps, like an SVG filter.
    pub fn with_graph(self, graph: impl Into<Arc<EffectGraph>>) -> Self {
        Self { graph: Some(graph.into()), ..self }
    }

    /// How far, in local units, a pixel of the layer can be from one that it changes.
    pub(crate) fn reach(&self) -> f32 {
        let graph = self.graph.as_deref().map_or(0.0, EffectGraph::reach);
        graph + BLUR_REACH * self.blur + self.shadow.map_or(0.0, Shadow::reach)
    }
}

impl Default for Effects {
    fn default() -> Self {
        Self::new()
    }
}

impl Shadow {
    fn reach(self) -> f32 {
        self.offset.length() + BLUR_REACH * self.deviation
    }
}

/// A blur is cut off at this many deviations, where less than half a level is left of an edge.
pub(crate) const BLUR_REACH: f32 = 3.0;

/// Zero for a negative number or NaN, and finite for any other.
fn length(value: f32) -> f32 {
    if value > 0.0 { value.min(1e30) } else { 0.0 }
}

/// What of a [mask](crate::Journal::start_mask) decides how much of the layer shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MaskMode {
    /// Its alpha.
    #[default]
    Alpha,
    /// Its brightness, times its alpha.
    Luminance,
    /// The same, with the brightness measured in linear light.
    LinearLuminance,
}

macro_rules! blend_modes {
    ($($(#[$doc:meta])* $mode:ident => $name:literal,)*) => {
        /// How a layer's colours mix with those behind it: the values of CSS's `mix-blend-mode`.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum BlendMode {
            $($(#[$doc])* $mode,)*
        }

        impl BlendMode {
            /// Every mode.
            pub const ALL: &[Self] = &[$(Self::$mode),*];
        }

        /// Its name in CSS.
        impl std::fmt::Display for BlendMode {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(match self { $(Self::$mode => $name,)* })
            }
        }
    };
}

blend_modes! {
    /// The layer covers what is behind it.
    #[default]
    Normal => "normal",
    /// The product, which darkens.
    Multiply => "multiply",
    /// The product of the complements, which lightens.
    Screen => "screen",
    /// Multiplies where the backdrop is dark, and screens where it is light.
    Overlay => "overlay",
    /// The darker of the two, in each channel.
    Darken => "darken",
    /// The lighter of the two, in each channel.
    Lighten => "lighten",
    /// Brightens the backdrop by dividing it by the layer's complement.
    ColorDodge => "color-dodge",
    /// The same for the complements, which darkens.
    ColorBurn => "color-burn",
    /// Multiplies where the layer is dark, and screens where it is light.
    HardLight => "hard-light",
    /// A gentler [`BlendMode::HardLight`].
    SoftLight => "soft-light",
    /// The lighter less the darker.
    Difference => "difference",
    /// Like the difference, with less contrast.
    Exclusion => "exclusion",
    /// The layer's hue, with the backdrop's saturation and luminosity.
    Hue => "hue",
    /// The layer's saturation, with the backdrop's hue and luminosity.
    Saturation => "saturation",
    /// The layer's hue and saturation, with the backdrop's luminosity.
    Color => "color",
    /// The layer's luminosity, with the backdrop's hue and saturation.
    Luminosity => "luminosity",
    /// The sum, alpha too.
    PlusLighter => "plus-lighter",
}
