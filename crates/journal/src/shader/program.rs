//! The key of a shader: all that changes its source, and nothing else.

use daybook_base::{Filter, Id, Wrap};

use crate::ir::{MAX_LAYERS, StorageFormat, TextureBinding, Topology, VertexLayout};
use crate::log::{Addressing, Binding, Shape, State};
use crate::material::{FogCurve, SurfaceAlpha};
use crate::{Combine, Compare, PixelRect, PolygonMode, Shader};

/// Stands for the source of a shader. Equal keys have equal sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Program {
    pub(crate) primitive: Primitive,
    pub(super) detail: Detail,
    pub(super) layers: [Option<LayerProgram>; MAX_LAYERS],
    /// One bit for each location that a mesh supplies.
    pub(super) mesh_inputs: u16,
    pub(super) alpha_test: Option<Compare>,
    pub(super) surface_alpha: SurfaceAlpha,
    pub(super) fog: Option<FogCurve>,
    pub(super) is_lit: bool,
    pub(super) is_tinted: bool,
    hook: Option<Id>,
}

/// What the vertex shader makes of a record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Primitive {
    Face,
    FaceEdges,
    FaceCorners,
    Line,
    Point,
    Instance,
}

/// How much of a record a program looks at. Each level can draw the records of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Detail {
    /// Flat, of one colour, and clipped by a scissor at most.
    Plain,
    /// With depth, corner colours, a matrix or a clip.
    Extras,
    /// With a signed distance field or a radial gradient.
    Shapes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct LayerProgram {
    pub(super) combine: [Combine; 2],
    pub(super) has_matrix: bool,
    pub(super) sampling: Option<Sampling>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Sampling {
    pub(super) format: StorageFormat,
    pub(super) is_array: bool,
    pub(super) access: Access,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Access {
    /// The sampler does everything.
    Whole,
    /// The shader wraps coordinates around the region in the material's block.
    Part(Filter, [Wrap; 2]),
    /// The shader clamps coordinates to each record's region.
    Folded(Filter),
}

impl Program {
    pub(crate) fn new(
        state: &State,
        textures: &[Option<TextureBinding>; MAX_LAYERS],
        vertex_layout: &VertexLayout,
        detail: Detail,
        is_tinted: bool,
    ) -> Self {
        let (style, layer_count) = (&state.style, state.layers());
        let layer = |index: usize| LayerProgram {
            combine: style.layers[index].combine,
            has_matrix: style.layers[index].matrix() != glam::Affine2::IDENTITY,
            sampling: Option::zip(state.bindings[index].as_ref(), textures[index].as_ref())
                .map(|(binding, texture)| Sampling::new(binding, texture)),
        };
        Self {
            primitive: Primitive::of(state),
            detail,
            layers: std::array::from_fn(|index| (index < layer_count).then(|| layer(index))),
            mesh_inputs: vertex_layout.present(),
            alpha_test: style.alpha_test.map(|(compare, _)| compare),
            surface_alpha: style.surface_alpha,
            fog: style.fog.map(|fog| fog.curve),
            is_lit: style.lighting.is_some(),
            is_tinted,
            hook: style.shader.as_ref().map(Shader::id),
        }
    }
}

impl Sampling {
    fn new(binding: &Binding, TextureBinding { storage, sampler }: &TextureBinding) -> Self {
        let whole = PixelRect::of_size(storage.size_px());
        let access = match binding.addressing {
            Addressing::Folded => Access::Folded(sampler.mag),
            Addressing::Fixed { region, .. } if region == whole => Access::Whole,
            Addressing::Fixed { .. } => Access::Part(sampler.mag, [sampler.wrap_u, sampler.wrap_v]),
        };
        Self { format: storage.format(), is_array: storage.array_layers().is_some(), access }
    }
}

impl Primitive {
    fn of(state: &State) -> Self {
        match (&state.shape, state.style.polygon_mode) {
            (Shape::Face, PolygonMode::Fill) => Self::Face,
            (Shape::Face, PolygonMode::Wireframe) => Self::FaceEdges,
            (Shape::Face, PolygonMode::Points) => Self::FaceCorners,
            (Shape::Line, _) => Self::Line,
            (Shape::Point, _) => Self::Point,
            (Shape::Mesh(_), _) => Self::Instance,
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

    pub(crate) fn topology(self, mode: PolygonMode) -> Topology {
        match (self, mode) {
            (Self::Point, _) | (_, PolygonMode::Points) => Topology::Points,
            (Self::Line, _) | (_, PolygonMode::Wireframe) => Topology::Lines,
            (_, PolygonMode::Fill) => Topology::Triangles,
        }
    }
}
