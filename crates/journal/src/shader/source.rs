//! Turns a [`Program`] into WGSL, by telling the templates what it needs.

use daybook_base::{Filter, Wrap};

use super::hook::PRELUDE;
use super::program::{Access, LayerProgram};
use super::template::{Scope, expand};
use super::{Detail, HookAttribute, Primitive, Program, Shader};
use crate::ir::{FIRST_HOOK_LOCATION, STREAM_WIDTH, StorageFormat};
use crate::material::{FogCurve, Source, SurfaceAlpha};
use crate::{Combine, Compare, Operand};

const TEMPLATE: &str = concat!(
    include_str!("wgsl/interface.wgsl"),
    include_str!("wgsl/stream.wgsl"),
    include_str!("wgsl/vertex.wgsl"),
    include_str!("wgsl/layers.wgsl"),
    include_str!("wgsl/lighting.wgsl"),
    include_str!("wgsl/sdf.wgsl"),
    include_str!("wgsl/fragment.wgsl"),
);

impl Program {
    /// The hook's text goes in as it is, and never through the templates.
    pub(crate) fn wgsl(&self, hook: Option<&Shader>) -> String {
        let attributes = (FIRST_HOOK_LOCATION..).zip(hook.map_or(&[][..], Shader::attributes));
        let attributes = attributes.filter(|&(location, _)| self.has_input(location));
        let layers = self.layers.iter().flatten().enumerate();
        let scope = Scope {
            flags: self.flags(hook),
            values: vec![
                ("STREAM_WIDTH", STREAM_WIDTH.to_string()),
                ("VERTICES_PER_RECORD", self.primitive.vertices_per_record().to_string()),
                ("ALPHA_TEST", alpha_test(self.alpha_test.unwrap_or(Compare::Always)).into()),
            ],
            lists: vec![
                ("layers", layers.map(layer_scope).collect()),
                ("attributes", attributes.map(attribute_scope).collect()),
            ],
        };
        [hook.map_or("", Shader::source), PRELUDE, &expand(TEMPLATE, &scope)].join("\n")
    }

    fn has_input(&self, location: usize) -> bool {
        self.mesh_inputs >> location & 1 == 1
    }

    fn flags(&self, hook: Option<&Shader>) -> Vec<(&'static str, bool)> {
        let mut samplings = self.layers.iter().flatten().filter_map(|layer| layer.sampling);
        let is_folded = samplings.clone().any(|it| matches!(it.access, Access::Folded(_)));
        let is_shaded = self.is_lit || hook.is_some_and(Shader::has_fragment);
        let is_one_color = self.primitive != Primitive::Instance && self.detail == Detail::Plain;
        vec![
            ("MESH", self.primitive == Primitive::Instance),
            ("FACE_EDGES", self.primitive == Primitive::FaceEdges),
            ("FACE_CORNERS", self.primitive == Primitive::FaceCorners),
            ("EXTRAS", self.detail >= Detail::Extras),
            ("SHAPES", self.detail >= Detail::Shapes),
            ("MESH_END_POSITION", self.has_input(1)),
            ("MESH_NORMAL", self.has_input(2)),
            ("MESH_COLOR", self.has_input(3)),
            ("MESH_UV", self.has_input(4)),
            ("MESH_ARRAY_LAYER", self.has_input(5)),
            ("ANY_LAYER", self.layers[0].is_some()),
            ("ANY_FOLDED", is_folded),
            ("VARYING_COLOR", !(is_folded && is_one_color)),
            ("ANY_ARRAY", samplings.any(|sampling| sampling.is_array)),
            ("ALPHA_TEST", self.alpha_test.is_some()),
            ("OPAQUE_SURFACE", self.surface_alpha == SurfaceAlpha::Opaque),
            ("MASKED_SURFACE", self.surface_alpha == SurfaceAlpha::Masked),
            ("FOG", self.fog.is_some()),
            ("LINEAR_FOG", self.fog == Some(FogCurve::Linear)),
            ("EXP2_FOG", self.fog == Some(FogCurve::Exp2)),
            ("LIT", self.is_lit),
            ("SHADED", is_shaded),
            ("SMOOTH", is_shaded && self.has_input(2)),
            ("TINTED", self.is_tinted),
            ("HOOK", hook.is_some()),
            ("VERTEX_HOOK", hook.is_some_and(Shader::has_vertex)),
            ("FRAGMENT_HOOK", hook.is_some_and(Shader::has_fragment)),
            ("HOOK_UNIFORMS", hook.is_some_and(Shader::has_uniforms)),
            ("HOOK_ATTRIBUTES", hook.is_some_and(Shader::has_attributes)),
        ]
    }
}

fn layer_scope((index, layer): (usize, &LayerProgram)) -> Scope {
    let access = layer.sampling.map(|sampling| sampling.access);
    let is_array = layer.sampling.is_some_and(|sampling| sampling.is_array);
    let is_coverage = layer.sampling.is_some_and(|sampling| sampling.format == StorageFormat::R8);
    let (filter, wraps) = match access {
        Some(Access::Part(filter, wraps)) => (filter, wraps),
        Some(Access::Folded(filter)) => (filter, [Wrap::Clamp; 2]),
        Some(Access::Whole) | None => (Filter::Linear, [Wrap::Clamp; 2]),
    };
    let axes = |wrap| format!("vec2({}, {})", wraps[0] == wrap, wraps[1] == wrap);
    Scope {
        flags: vec![
            ("FIRST", index == 0),
            ("MATRIX", layer.has_matrix),
            ("TEXTURED", access.is_some()),
            ("ARRAY", is_array),
            ("FOLDED", matches!(access, Some(Access::Folded(_)))),
            ("PART", matches!(access, Some(Access::Part(..)))),
            ("NEAREST", filter == Filter::Nearest),
            ("SEAMS", filter == Filter::Linear && wraps.contains(&Wrap::Repeat)),
        ],
        values: vec![
            ("N", index.to_string()),
            ("TEXTURE_BINDING", (2 * index).to_string()),
            ("SAMPLER_BINDING", (2 * index + 1).to_string()),
            ("ARRAY_LAYER", if is_array { ", array_layer" } else { "" }.into()),
            ("CHANNELS", if is_coverage { "rrrr" } else { "rgba" }.into()),
            ("REPEATS", axes(Wrap::Repeat)),
            ("MIRRORS", axes(Wrap::Mirror)),
            ("COLOR_RULE", combine(layer.combine[0])),
            ("ALPHA_RULE", combine(layer.combine[1])),
        ],
        lists: Vec::new(),
    }
}

fn attribute_scope((location, attribute): (usize, &HookAttribute)) -> Scope {
    let values = vec![
        ("N", location.to_string()),
        ("NAME", attribute.name.clone()),
        ("TYPE", if attribute.is_integer { "i32" } else { "f32" }.into()),
    ];
    Scope { values, ..Scope::default() }
}

fn combine(rule: Combine) -> String {
    match rule {
        Combine::Replace(a) => operand(a),
        Combine::Modulate(a, b) => format!("{} * {}", operand(a), operand(b)),
        Combine::Add(a, b) => format!("{} + {}", operand(a), operand(b)),
        Combine::AddSigned(a, b) => format!("{} + {} - 0.5", operand(a), operand(b)),
        Combine::Subtract(a, b) => format!("{} - {}", operand(a), operand(b)),
        Combine::Interpolate(a, b, c) => {
            format!("mix({}, {}, {})", operand(b), operand(a), operand(c))
        }
        Combine::Dot3(a, b) => {
            format!("vec4f(4.0 * dot({}.rgb - 0.5, {}.rgb - 0.5))", operand(a), operand(b))
        }
    }
}

fn operand(Operand { source, alpha_only, inverted }: Operand) -> String {
    let name = match source {
        Source::Texture => "texel",
        Source::Previous => "previous",
        Source::DrawColor => "draw_color",
        Source::Constant => "constant",
    };
    let channels = if alpha_only { ".aaaa" } else { "" };
    if inverted { format!("(1.0 - {name}{channels})") } else { format!("{name}{channels}") }
}

fn alpha_test(compare: Compare) -> &'static str {
    match compare {
        Compare::Never => "false",
        Compare::Less => "level < reference",
        Compare::Equal => "level == reference",
        Compare::LessEqual => "level <= reference",
        Compare::Greater => "level > reference",
        Compare::NotEqual => "level != reference",
        Compare::GreaterEqual => "level >= reference",
        Compare::Always => "true",
    }
}
