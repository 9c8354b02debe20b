//! Effects that feed each other, as the primitives of an SVG filter do.

use daybook_base::Color;
use glam::Vec2;

use super::{BLUR_REACH, BlendMode, ColorMatrix, length};
use crate::Rect;

/// Steps that each make a picture from the layer, or from the steps before. The last one's takes
/// the place of the layer, and without any steps nothing shows.
///
/// ```
/// use daybook_journal::glam::Vec2;
/// use daybook_journal::{ColorSpace, Effect, EffectGraph, EffectInput, Effects, Rect};
///
/// let region = Rect::new(0.0, 0.0, 640.0, 480.0);
/// let mut glow = EffectGraph::new(region);
/// let blur = Effect::Blur { input: EffectInput::CONTENT, deviation: Vec2::splat(8.0) };
/// let halo = glow.add(blur, region, ColorSpace::Linear);
/// glow.add(Effect::Merge(vec![halo, halo, EffectInput::CONTENT]), region, ColorSpace::Linear);
/// let effects = Effects::new().with_graph(glow);
/// ```
#[derive(Clone, Debug)]
pub struct EffectGraph {
    pub(crate) region: Rect,
    pub(crate) steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) effect: Effect,
    pub(crate) region: Rect,
    pub(crate) space: ColorSpace,
    /// How far its result can be from the content that it depends on.
    reach: f32,
}

/// A picture that a step can read. One from another graph may be transparent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EffectInput(pub(crate) usize);

impl EffectInput {
    /// What was drawn into the layer.
    pub const CONTENT: Self = Self(0);
    /// The same, in black.
    pub const CONTENT_ALPHA: Self = Self(1);
    const FIRST_STEP: usize = 2;
}

/// One step of an [`EffectGraph`]. Lengths are in local units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum Effect {
    /// One colour everywhere.
    Flood(Color),
    /// A Gaussian blur, with a standard deviation along x and another along y.
    Blur { input: EffectInput, deviation: Vec2 },
    /// The input, moved to the nearest pixel.
    Offset { input: EffectInput, offset: Vec2 },
    /// The input over a moved and blurred copy of its outline in one colour.
    Shadow { input: EffectInput, offset: Vec2, deviation: Vec2, color: Color },
    /// The input with each colour changed.
    ColorMatrix { input: EffectInput, matrix: ColorMatrix },
    /// The inputs over each other, with the last on top.
    Merge(Vec<EffectInput>),
    /// One input over another, with their colours mixed.
    Blend { above: EffectInput, below: EffectInput, mode: BlendMode },
    /// Two inputs, combined by a rule.
    Composite { above: EffectInput, below: EffectInput, rule: Composite },
}

/// How [`Effect::Composite`] combines two pictures.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Composite {
    /// The upper over the lower.
    Over,
    /// The upper, where the lower is.
    In,
    /// The upper, where the lower is not.
    Out,
    /// The upper over the lower, where the lower is.
    Atop,
    /// Each, where the other is not.
    Xor,
    /// The sum of their product, the upper, the lower and 1, premultiplied and with these weights.
    Arithmetic([f32; 4]),
}

/// The values that a step works on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColorSpace {
    /// Those that are stored, as everywhere else in 2D.
    #[default]
    Srgb,
    /// Linear light, in 8 bits.
    Linear,
}

impl EffectGraph {
    /// A graph without steps, which neither reads nor draws outside `region`. If the matrix turns
    /// that, the upright rectangle around it counts.
    pub fn new(region: Rect) -> Self {
        Self { region, steps: Vec::new() }
    }

    /// Adds a step, whose result is cut to `region`, and returns that result.
    pub fn add(&mut self, effect: Effect, region: Rect, space: ColorSpace) -> EffectInput {
        let of = |input: &EffectInput| {
            let step = self.steps.get(input.0.wrapping_sub(EffectInput::FIRST_STEP));
            step.map_or(0.0, |step| step.reach)
        };
        let blurred = |deviation: &Vec2| BLUR_REACH * length(deviation.max_element());
        let reach = match &effect {
            Effect::Flood(_) => 0.0,
            Effect::Blur { input, deviation } => of(input) + blurred(deviation),
            Effect::Offset { input, offset } => of(input) + length(offset.length()),
            Effect::Shadow { input, offset, deviation, .. } => {
                of(input) + length(offset.length()) + blurred(deviation)
            }
            Effect::ColorMatrix { input, .. } => of(input),
            Effect::Merge(inputs) => inputs.iter().map(of).fold(0.0, f32::max),
            Effect::Blend { above, below, .. } | Effect::Composite { above, below, .. } => {
                of(above).max(of(below))
            }
        };
        self.steps.push(Step { effect, region, space, reach });
        EffectInput(EffectInput::FIRST_STEP + self.steps.len() - 1)
    }

    pub(crate) fn reach(&self) -> f32 {
        self.steps.last().map_or(0.0, |step| step.reach)
    }
}
