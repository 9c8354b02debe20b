//! The key of a shader: all that changes its source, and nothing else.

use daybook_base::{Id, Wrap};

use super::{Extras, SlotBlock};
use crate::log::{Fixed, Formula, Primitive, State};
use crate::material::{FogCurve, MAX_LAYERS, SurfaceAlpha};
use crate::needs::Needs;
use crate::resource::Storage;
use crate::{Combine, Compare, Cull, PixelRect, PolygonMode, Shader};

/// The templates' flag for each vertex channel, in order.
pub(crate) const MESH_INPUTS: [&str; 11] = [
    "MESH_POSITION",
    "MESH_END_POSITION",
    "MESH_NORMAL",
    "MESH_END_NORMAL",
    "MESH_COLOR",
    "MESH_UV",
    "MESH_ARRAY_LAYER",
    "MESH_SECOND_UV",
    "MESH_TANGENT",
    "MESH_JOINTS",
    "MESH_WEIGHTS",
];

/// The location of an input, in a program that has the inputs whose bits are set in `present`.
pub(crate) fn location_of(present: u32, input: usize) -> u32 {
    (present & ((1 << input) - 1)).count_ones()
}

/// Stands for the source of a shader. Equal keys have equal sources.
///
/// Its textures are numbered layer by layer, or are an effect's two pages. Those of its extras
/// follow, and the heap comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub(crate) assembly: Assembly,
    pub(super) needs: Needs,
    pub(super) is_replay: bool,
    pub(super) layers: [Option<LayerProgram>; MAX_LAYERS],
    pub(super) extras: Extras,
    /// One bit for each input that a mesh supplies.
    pub(super) mesh_inputs: u32,
    pub(super) alpha_test: Option<Compare>,
    pub(super) surface_alpha: SurfaceAlpha,
    pub(super) uncovered: Uncovered,
    pub(super) fog: Option<FogCurve>,
    pub(super) is_lit: bool,
    pub(super) is_caster: bool,
    /// Whether the back of a face gives way to a front in the same place.
    pub(super) backs_yield: bool,
    pub(super) is_tinted: bool,
    /// With whether it converts between sRGB and linear light.
    pub(super) effect: Option<(Formula, bool)>,
    pub(super) hook: Option<Id>,
}

/// What the vertex shader makes of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Assembly {
    Face,
    FaceEdges,
    FaceCorners,
    Line,
    Point,
    Instance,
}

/// What becomes of a fragment that a shape or a clip covers in part, or not at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Uncovered {
    /// It fades, and a transparent one does no harm.
    Fades,
    /// It fades, and a transparent one is discarded, because it would write its depth.
    Discarded,
    /// The blend mode cannot fade, so a clip keeps it whole or not at all.
    Cut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LayerProgram {
    pub(super) combine: [Combine; 2],
    pub(super) has_matrix: bool,
    pub(super) sampling: Option<Sampling>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sampling {
    /// Each record names one of this many textures, and a region that the shader clamps to.
    Slots(u8, Filtering),
    /// Each record names a layer of an array texture, and a region.
    Array(Filtering),
    /// The shader wraps coordinates around the region in the material's block.
    Part { is_array: bool, wraps: [Wrap; 2], filtering: Filtering },
    /// The sampler does everything.
    Whole { is_array: bool, one_channel: bool },
}

/// What any of a layer's textures may ask of the shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Filtering {
    pub(super) one_channel: bool,
    pub(super) nearest: bool,
    /// Whether it matters how small the texture is drawn.
    pub(super) minifies: bool,
}

impl Filtering {
    /// With the two cheap cases always handled.
    pub(crate) fn of_any_texture(self) -> Self {
        Self { one_channel: true, nearest: true, ..self }
    }
}

impl Program {
    pub(crate) fn new(
        state: &State,
        samplings: [Option<Sampling>; MAX_LAYERS],
        extras: Extras,
        needs: Needs,
        mesh_inputs: u32,
        is_tinted: bool,
    ) -> Self {
        let (style, layer_count) =
            (&state.style, state.layers().max(samplings[0].is_some().into()));
        let layer = |index: usize| LayerProgram {
            combine: style.layers[index].combine,
            has_matrix: style.layers[index].matrix() != glam::Affine2::IDENTITY,
            sampling: samplings[index],
        };
        let uncovered = match (style.blend.fades_out(), style.depth.write) {
            (true, false) => Uncovered::Fades,
            (true, true) => Uncovered::Discarded,
            (false, _) => Uncovered::Cut,
        };
        let has_coverage = needs.has_any(Needs::FOR_PIXELS | Needs::RECT_CLIP);
        Self {
            assembly: Assembly::of(state),
            needs,
            is_replay: state.is_replay,
            layers: std::array::from_fn(|index| (index < layer_count).then(|| layer(index))),
            extras,
            mesh_inputs,
            alpha_test: style.alpha_test.map(|(compare, _)| compare),
            surface_alpha: style.surface_alpha,
            uncovered: if has_coverage { uncovered } else { Uncovered::Fades },
            fog: style.fog.map(|fog| fog.curve),
            is_lit: style.lighting.is_some(),
            is_caster: style.is_caster,
            backs_yield: style.backs_yield && style.cull == Cull::None && !style.is_caster,
            is_tinted,
            effect: match state.primitive {
                Primitive::Effect(processing) => Some((processing.formula, processing.converts)),
                _ => None,
            },
            hook: style.shader.as_ref().map(Shader::id),
        }
    }

    pub(crate) fn layer_count(&self) -> usize {
        self.layers.iter().flatten().count()
    }
}

impl Sampling {
    pub(crate) fn fixed(storage: &Storage, Fixed { sampler, region, .. }: &Fixed) -> Self {
        let (is_array, filtering) =
            (storage.array_layers().is_some(), SlotBlock::new(storage, *sampler, 0).filtering());
        if *region == PixelRect::of_size(storage.size_px()) {
            Self::Whole { is_array, one_channel: filtering.one_channel }
        } else {
            Self::Part { is_array, wraps: [sampler.wrap_u, sampler.wrap_v], filtering }
        }
    }

    pub(super) fn texture_count(self) -> usize {
        if let Self::Slots(count, _) = self { count.into() } else { 1 }
    }

    pub(super) fn is_array(self) -> bool {
        matches!(
            self,
            Self::Array(_) | Self::Part { is_array: true, .. } | Self::Whole { is_array: true, .. }
        )
    }

    /// Whether the region comes from the record.
    pub(super) fn is_folded(self) -> bool {
        matches!(self, Self::Slots(..) | Self::Array(_))
    }
}

impl Assembly {
    fn of(state: &State) -> Self {
        match (&state.primitive, state.style.polygon_mode) {
            (Primitive::Face, PolygonMode::Fill) | (Primitive::Effect(_), _) => Self::Face,
            (Primitive::Face, PolygonMode::Wireframe) => Self::FaceEdges,
            (Primitive::Face, PolygonMode::Points) => Self::FaceCorners,
            (Primitive::Line, _) => Self::Line,
            (Primitive::Point, _) => Self::Point,
            (Primitive::Mesh(_), _) => Self::Instance,
        }
    }

    pub(crate) fn vertices_per_record(self) -> u32 {
        match self {
            Self::Face | Self::FaceCorners => 4,
            Self::FaceEdges => 10,
            Self::Line => 2,
            Self::Point | Self::Instance => 1,
        }
    }
}
