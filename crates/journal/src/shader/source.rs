//! Turns a [`Program`] into WGSL, by telling the templates what it needs.

use daybook_base::Wrap;

use super::program::{Filtering, LayerProgram, Uncovered};
use super::template::{Scope, expand};
use super::{Assembly, MESH_INPUTS, Program, Sampling, location_of};
use crate::hook::{HookAttribute, PRELUDE};
use crate::log::Formula;
use crate::material::{FogCurve, Source, SurfaceAlpha};
use crate::needs::Needs;
use crate::record::wgsl_constants;
use crate::{BlendMode, Combine, Compare, Operand, Shader};

/// Browsers would refuse a hook that samples within a branch, which every other driver takes.
const DIRECTIVES: &str = "diagnostic(off, derivative_uniformity);";

const TEMPLATE: &str = concat!(
    include_str!("wgsl/interface.wgsl"),
    include_str!("wgsl/stream.wgsl"),
    include_str!("wgsl/mesh.wgsl"),
    include_str!("wgsl/vertex.wgsl"),
    include_str!("wgsl/regions.wgsl"),
    include_str!("wgsl/ramp.wgsl"),
    include_str!("wgsl/layers.wgsl"),
    include_str!("wgsl/ambience.wgsl"),
    include_str!("wgsl/lighting.wgsl"),
    include_str!("wgsl/surface.wgsl"),
    include_str!("wgsl/reflection.wgsl"),
    include_str!("wgsl/sdf.wgsl"),
    include_str!("wgsl/coverage.wgsl"),
    include_str!("wgsl/blending.wgsl"),
    include_str!("wgsl/effects.wgsl"),
    include_str!("wgsl/fragment.wgsl"),
);

impl Program {
    /// The hook's text goes in as it is, and never through the templates.
    pub(crate) fn wgsl(&self, hook: Option<&Shader>) -> String {
        let attributes = (MESH_INPUTS.len()..).zip(hook.map_or(&[][..], Shader::attributes));
        let location = |input: usize| location_of(self.mesh_inputs, input) as usize;
        let attributes = attributes
            .filter(|&(input, _)| self.has_input(input))
            .map(|(input, it)| (location(input), it));
        let (mut layers, mut textures) = (Vec::new(), self.effect.map_or(0, |_| 2));
        for (index, layer) in self.layers.iter().flatten().enumerate() {
            layers.push(self.with_pair(index, layer_scope(index, layer, textures)));
            textures += layer.sampling.map_or(0, Sampling::texture_count);
        }
        let mut scope = Scope { flags: self.flags(hook), ..Scope::default() };
        textures = self.extras.describe(textures, &mut scope);
        scope.values.extend([
            ("VERTICES_PER_RECORD", self.assembly.vertices_per_record().to_string()),
            ("ALPHA_TEST", alpha_test(self.alpha_test.unwrap_or(Compare::Always)).into()),
            ("HEAP_BINDING", (2 * textures).to_string()),
            ("UNIFORM_LOADS", hook.map(Shader::uniform_loads).unwrap_or_default()),
        ]);
        scope
            .values
            .extend(MESH_INPUTS.into_iter().zip((0..).map(|input| location(input).to_string())));
        let mode = |&mode: &BlendMode| Scope {
            values: vec![
                ("NAME", mode.to_string().replace('-', "_").to_uppercase()),
                ("N", (mode as u32).to_string()),
            ],
            ..Scope::default()
        };
        scope.lists.extend([
            ("layers", layers),
            ("blend_modes", BlendMode::ALL.iter().map(mode).collect()),
            ("attributes", attributes.map(attribute_scope).collect()),
        ]);
        let ours = expand(TEMPLATE, &scope);
        [DIRECTIVES, hook.map_or("", Shader::source), PRELUDE, &wgsl_constants(), &ours].join("\n")
    }

    /// Two layers share one varying for their coordinates.
    fn with_pair(&self, index: usize, mut scope: Scope) -> Scope {
        let (first, is_textured) = (index & !1, |index: usize| {
            self.layers[index].is_some_and(|layer| layer.sampling.is_some())
        });
        let [u, v] = if index == first { ["x", "y"] } else { ["z", "w"] };
        scope.flags.push((
            "STARTS_PAIR",
            index == first && (is_textured(first) || is_textured(first + 1)),
        ));
        let pair_type = if is_textured(first + 1) { "vec4f" } else { "vec2f" };
        scope.values.extend([
            ("PAIR", format!("uvs_{first}")),
            ("PAIR_TYPE", pair_type.into()),
            ("U", u.into()),
            ("V", v.into()),
        ]);
        scope
    }

    fn has_input(&self, input: usize) -> bool {
        self.mesh_inputs >> input & 1 == 1
    }

    fn flags(&self, hook: Option<&Shader>) -> Vec<(&'static str, bool)> {
        let mut flags =
            Vec::from_iter((0..).zip(MESH_INPUTS).map(|(at, name)| (name, self.has_input(at))));
        let first = self.layers[0].and_then(|layer| layer.sampling);
        let samplings = || self.layers.iter().flatten().filter_map(|layer| layer.sampling);
        let (needs, is_mesh) = (self.needs, self.assembly == Assembly::Instance);
        let is_folded = first.is_some_and(Sampling::is_folded);
        let physical = self.extras.physical.map(|physical| physical.finishes);
        let is_shaded = self.is_lit
            || physical.is_some_and(|it| it.is_sky || !it.is_unlit)
            || hook.is_some_and(Shader::has_fragment);
        let is_one_color =
            !is_mesh && !needs.has(Needs::PLACING) && hook.is_none() && physical.is_none();
        let has_uniforms = hook.is_some_and(Shader::has_uniforms);
        let streams_uniforms = has_uniforms && needs.has(Needs::UNIFORMS);
        let clips = needs.has_any(Needs::RECT_CLIP | Needs::SHAPED_CLIP);
        let has_shapes = needs.has_any(Needs::ROUNDED_RECTS | Needs::SEGMENTS);
        let has_normal = flags.contains(&("MESH_NORMAL", true));
        // Varyings are scarce, and a fragment hook's already hold the first set of coordinates.
        let hook_has_uvs = self.extras.has_maps() && hook.is_some_and(Shader::has_fragment);
        let spare_uvs = hook_has_uvs && flags.contains(&("MESH_SECOND_UV", true));
        let formula = self.effect.map(|(formula, _)| formula);
        flags.extend([
            ("MESH", is_mesh),
            ("FACE_EDGES", self.assembly == Assembly::FaceEdges),
            ("FACE_CORNERS", self.assembly == Assembly::FaceCorners),
            ("REPLAY", self.is_replay),
            ("REPLAY_LINKS", needs.has(Needs::REPLAY_LINKS)),
            ("REPLAYED_SLOTS", self.is_replay && matches!(first, Some(Sampling::Slots(..)))),
            ("CROP", is_folded && needs.has(Needs::CROP)),
            ("PLACING", needs.has(Needs::PLACING)),
            ("CLIPS", clips),
            ("OFFSETS", needs.has(Needs::OFFSETS)),
            ("VARYING_OFFSET", clips && needs.has(Needs::OFFSETS)),
            ("EFFECT", formula.is_some()),
            ("CONVERTS", self.effect.is_some_and(|(_, converts)| converts)),
            ("COPY", formula == Some(Formula::Copy)),
            ("BLUR", formula == Some(Formula::Blur)),
            ("COLOR_MATRIX", formula == Some(Formula::Matrix)),
            ("TILE", formula == Some(Formula::Tile)),
            ("COMPOSITE", formula == Some(Formula::Composite)),
            ("ARITHMETIC", formula == Some(Formula::Arithmetic)),
            ("BLEND", formula == Some(Formula::Blend)),
            ("RECORDED_CLIP", needs.has(Needs::RECORDED_CLIP)),
            ("SHAPED_CLIPS", needs.has(Needs::SHAPED_CLIP)),
            ("MASKS", needs.has(Needs::MASKS)),
            ("FILTERED_MASKS", needs.has(Needs::FILTERED_MASKS)),
            ("ROUNDED_RECTS", needs.has(Needs::ROUNDED_RECTS)),
            ("ALL_SHAPES", needs.has(Needs::ALL_SHAPES)),
            ("SEGMENTS", needs.has(Needs::SEGMENTS)),
            ("RAMPS", needs.has(Needs::RAMPS) && first.is_some()),
            ("MAP_UVS", self.extras.has_maps() && !hook_has_uvs),
            // A mesh has neither, and a recording has no masks, though their clips may.
            ("OWN_SHAPES", has_shapes && !is_mesh),
            ("OWN_MASKS", needs.has(Needs::MASKS) && !is_mesh && !self.is_replay),
            (
                "LINKED",
                clips || streams_uniforms || needs.has_any(Needs::MASKS | Needs::RECORDED_CLIP),
            ),
            ("DISCARDS", self.alpha_test.is_some() || self.uncovered != Uncovered::Fades),
            ("DISCARDS_UNCOVERED", self.uncovered != Uncovered::Fades),
            ("HARD_CLIPS", self.uncovered == Uncovered::Cut),
            ("ANY_LAYER", self.layers[0].is_some()),
            ("ANY_FOLDED", is_folded),
            ("ANY_REGION", samplings().any(|it| !matches!(it, Sampling::Whole { .. }))),
            ("VARYING_COLOR", !(is_folded && is_one_color)),
            (
                "MESH_SCALARS",
                is_mesh
                    && (samplings().any(Sampling::is_array)
                        || self.surface_alpha == SurfaceAlpha::Masked),
            ),
            ("SPARE_UVS", spare_uvs),
            ("ALPHA_TEST", self.alpha_test.is_some()),
            ("OPAQUE_SURFACE", self.surface_alpha == SurfaceAlpha::Opaque),
            ("MASKED_SURFACE", self.surface_alpha == SurfaceAlpha::Masked),
            ("FOG", self.fog.is_some()),
            ("LINEAR_FOG", self.fog == Some(FogCurve::Linear)),
            ("EXP2_FOG", self.fog == Some(FogCurve::Exp2)),
            ("LIT", self.is_lit),
            ("CASTER", self.is_caster),
            ("BACKS_YIELD", self.backs_yield && has_normal),
            ("SHADED", is_shaded),
            ("SMOOTH", is_shaded && has_normal),
            ("TINTED", self.is_tinted),
            ("HOOK", hook.is_some()),
            ("VERTEX_HOOK", hook.is_some_and(Shader::has_vertex)),
            ("FRAGMENT_HOOK", hook.is_some_and(Shader::has_fragment)),
            ("BLOCK_UNIFORMS", has_uniforms && !streams_uniforms),
            ("STREAMED_UNIFORMS", streams_uniforms),
            ("HOOK_ATTRIBUTES", hook.is_some_and(Shader::has_attributes)),
        ]);
        flags
    }
}

/// The layer's textures are numbered from `first_texture`.
fn layer_scope(index: usize, layer: &LayerProgram, first_texture: usize) -> Scope {
    let sampling = layer.sampling;
    let (filtering, wraps) = match sampling {
        Some(Sampling::Slots(_, filtering) | Sampling::Array(filtering)) => {
            (filtering, [Wrap::Clamp; 2])
        }
        Some(Sampling::Part { filtering, wraps, .. }) => (filtering, wraps),
        Some(Sampling::Whole { one_channel, .. }) => {
            (Filtering { one_channel, ..Filtering::default() }, [Wrap::Clamp; 2])
        }
        None => (Filtering::default(), [Wrap::Clamp; 2]),
    };
    let (is_array, count) =
        (sampling.is_some_and(Sampling::is_array), sampling.map_or(0, Sampling::texture_count));
    let axes = |wrap| format!("vec2({}, {})", wraps[0] == wrap, wraps[1] == wrap);
    let texture = |number: usize| Scope {
        values: vec![
            ("T", number.to_string()),
            (
                "CASE",
                if number + 1 == count { "default".into() } else { format!("case {number}u") },
            ),
            ("TEXTURE_BINDING", (2 * (first_texture + number)).to_string()),
            ("SAMPLER_BINDING", (2 * (first_texture + number) + 1).to_string()),
        ],
        ..Scope::default()
    };
    Scope {
        flags: vec![
            ("FIRST", index == 0),
            ("MATRIX", layer.has_matrix),
            ("TEXTURED", sampling.is_some()),
            ("ARRAY", is_array),
            ("FOLDED", sampling.is_some_and(Sampling::is_folded)),
            ("PART", matches!(sampling, Some(Sampling::Part { .. }))),
            ("SEVERAL", count > 1),
            ("ONE_CHANNEL", filtering.one_channel),
            ("NEAREST", filtering.nearest),
            ("MINIFIES", filtering.minifies),
            ("SEAMS", !filtering.nearest && wraps.contains(&Wrap::Repeat)),
        ],
        values: vec![
            ("N", index.to_string()),
            ("ARRAY_LAYER", if is_array { ", array_layer" } else { "" }.into()),
            ("REPEATS", axes(Wrap::Repeat)),
            ("MIRRORS", axes(Wrap::Mirror)),
            ("COLOR_RULE", combine(layer.combine[0])),
            ("ALPHA_RULE", combine(layer.combine[1])),
        ],
        lists: vec![("textures", (0..count).map(texture).collect())],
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::material::Finishes;
    use crate::shader::{Extras, PhysicalProgram};

    #[test]
    fn the_largest_programs_have_no_more_varyings_than_webgl_allows() {
        let hook = Shader::new("fn fragment(f: Fragment) -> vec4f { return f.color; }").unwrap();
        let layer = |sampling| {
            Some(LayerProgram {
                combine: [Combine::Replace(Operand::TEXTURE); 2],
                has_matrix: true,
                sampling: Some(sampling),
            })
        };
        let whole = layer(Sampling::Whole { is_array: true, one_channel: false });
        let physical = PhysicalProgram {
            finishes: Finishes { has_transmission: true, ..Finishes::default() },
            maps: [Some(0); _],
        };
        let needs =
            (Needs::ALL_SHAPES | Needs::RAMPS | Needs::RECORDED_CLIP | Needs::OFFSETS).rounded_up();
        for (assembly, mesh_inputs) in
            [(Assembly::Face, 0), (Assembly::Instance, (1 << MESH_INPUTS.len()) - 1)]
        {
            for hook in [None, Some(&hook)] {
                let program = Program {
                    assembly,
                    needs,
                    is_replay: true,
                    layers: [layer(Sampling::Array(Filtering::default())), whole, whole, whole],
                    extras: Extras { physical: Some(physical), ..Extras::default() },
                    mesh_inputs,
                    alpha_test: None,
                    surface_alpha: SurfaceAlpha::Masked,
                    uncovered: Uncovered::Fades,
                    fog: Some(FogCurve::Linear),
                    is_lit: false,
                    is_caster: false,
                    backs_yield: false,
                    is_tinted: true,
                    effect: None,
                    hook: hook.map(Shader::id),
                };
                let wgsl = program.wgsl(hook);
                let varyings =
                    wgsl.split_once("struct DbVaryings").unwrap().1.split_once('}').unwrap().0;
                assert!((10..=14).contains(&varyings.matches("@location").count()), "{varyings}");
            }
        }
    }
}
