//! Kinds that say how things are coloured: materials, their layers, and lights.

use daybook::glam::{Affine2, Vec2, Vec3};
use daybook::{
    Blend, BlendFactor, BlendRule, Color, ColorMask, Combine, Compare, Cull, Depth, Filter, Fog,
    Layer, Light, Lighting, Material, Operand, PolygonMode, Shader, Texture, Winding, Wrap,
};

use super::textures::sampler;
use crate::registry::choices;
use crate::{Kind, kinds};

struct Equation(fn(BlendFactor, BlendFactor) -> BlendRule);
struct Rule(fn([Operand; 3]) -> Combine);

choices!(Blend:
    "replace" => Blend::REPLACE,
    "over" => Blend::OVER,
    "add" => Blend::ADD,
    "multiply" => Blend::MULTIPLY,
    "screen" => Blend::SCREEN,
    "erase" => Blend::ERASE,
);
choices!(Equation:
    "add" => Equation(BlendRule::Add),
    "subtract" => Equation(BlendRule::Subtract),
    "reverse-subtract" => Equation(BlendRule::ReverseSubtract),
    "min" => Equation(|_, _| BlendRule::Min),
    "max" => Equation(|_, _| BlendRule::Max),
);
choices!(BlendFactor:
    "zero" => BlendFactor::Zero,
    "one" => BlendFactor::One,
    "source" => BlendFactor::Source,
    "1-source" => BlendFactor::OneMinusSource,
    "source-alpha" => BlendFactor::SourceAlpha,
    "1-source-alpha" => BlendFactor::OneMinusSourceAlpha,
    "destination" => BlendFactor::Destination,
    "1-destination" => BlendFactor::OneMinusDestination,
    "destination-alpha" => BlendFactor::DestinationAlpha,
    "1-destination-alpha" => BlendFactor::OneMinusDestinationAlpha,
    "constant" => BlendFactor::Constant,
    "1-constant" => BlendFactor::OneMinusConstant,
);
choices!(Compare:
    "never" => Compare::Never,
    "less" => Compare::Less,
    "equal" => Compare::Equal,
    "less-equal" => Compare::LessEqual,
    "greater" => Compare::Greater,
    "not-equal" => Compare::NotEqual,
    "greater-equal" => Compare::GreaterEqual,
    "always" => Compare::Always,
);
choices!(Cull: "back" => Cull::Back, "front" => Cull::Front, "none" => Cull::None);
choices!(Winding: "ccw" => Winding::CounterClockwise, "cw" => Winding::Clockwise);
choices!(PolygonMode:
    "fill" => PolygonMode::Fill,
    "wireframe" => PolygonMode::Wireframe,
    "points" => PolygonMode::Points,
);
choices!(Rule:
    "modulate" => Rule(|[a, b, _]| Combine::Modulate(a, b)),
    "replace" => Rule(|[a, _, _]| Combine::Replace(a)),
    "add" => Rule(|[a, b, _]| Combine::Add(a, b)),
    "add-signed" => Rule(|[a, b, _]| Combine::AddSigned(a, b)),
    "subtract" => Rule(|[a, b, _]| Combine::Subtract(a, b)),
    "interpolate" => Rule(|[a, b, c]| Combine::Interpolate(a, b, c)),
    "dot3" => Rule(|[a, b, _]| Combine::Dot3(a, b)),
);
choices!(Operand, operands());

fn operands() -> impl Iterator<Item = (String, Operand)> {
    let sources = [
        ("texture", Operand::TEXTURE),
        ("previous", Operand::PREVIOUS),
        ("color", Operand::DRAW_COLOR),
        ("constant", Operand::CONSTANT),
    ];
    sources.into_iter().flat_map(|(name, operand)| {
        [
            (name.to_owned(), operand),
            (format!("{name}-alpha"), operand.alpha()),
            (format!("1-{name}"), operand.inverted()),
            (format!("1-{name}-alpha"), operand.alpha().inverted()),
        ]
    })
}

pub(super) fn kinds() -> Vec<Kind> {
    materials().into_iter().chain(parts()).collect()
}

fn materials() -> Vec<Kind> {
    Vec::from(kinds! {
        /// How surfaces are drawn. The defaults suit solid meshes under a camera.
        material(
            /// Whether lights matter.
            lit: bool = true,
            /// The strength of highlights, from 0 to 1.
            #[range(0.0..=1.0)]
            gloss: f32 = 0,
            /// How narrow highlights are, from 1 to 1000.
            shininess: f32 = 32,
            /// At most four textures, the lowest first.
            layers: Vec<Layer> = [],
            /// Hooks of your own.
            shader: Option<Shader>,
            /// How a fragment is mixed with what is there.
            blend: Blend = "replace",
            /// How a fragment's depth must compare with what is there.
            depth_test: Compare = "less-equal",
            /// Whether it hides what is drawn behind it later. By default, if it does not blend.
            depth_write: Option<bool>,
            /// The faces that are left out.
            cull: Cull = "back",
            /// Which way the corners of a front face run.
            front_face: Winding = "ccw",
            /// What is drawn of each triangle.
            polygons: PolygonMode = "fill",
            /// Whether red, green, blue and alpha are written.
            color_mask: [bool; 4] = [true, true, true, true],
        ) -> Material {
            if layers.len() > 4 {
                return Err(format!("there are {} layers, and the limit is 4", layers.len()).into());
            }
            let [r, g, b, a] = color_mask;
            let plain = Material::new()
                .with_lighting(lit.then_some(Lighting::glossy(gloss, shininess)))
                .with_shader(shader.as_ref())
                .with_blend(blend)
                .with_depth(Depth::new(depth_test, depth_write.unwrap_or(blend == Blend::REPLACE)))
                .with_cull(cull)
                .with_front_face(front_face)
                .with_polygon_mode(polygons)
                .with_color_mask(ColorMask { r, g, b, a });
            // Layers past the last are default ones in any material.
            let mut layers = layers.into_iter();
            plain.with_layers([(); 4].map(|()| layers.next().unwrap_or_default()))
        }

        /// A material that fades to a colour between two distances.
        linear_fog(
            /// The material.
            material: Material,
            /// The colour of the fog.
            color: Color = "#ffffff",
            /// Where the fog begins.
            start: f32 = 0,
            /// Where nothing else is left.
            end: f32 = 100,
        ) -> Material {
            material.with_fog(Fog::linear(color, start, end))
        }

        /// A material that fades to a colour exponentially with distance.
        exp_fog(
            /// The material.
            material: Material,
            /// The colour of the fog.
            color: Color = "#ffffff",
            /// How thick it is.
            density: f32 = 0.05,
            /// Whether the exponent is squared, which keeps near things clearer.
            squared: bool = false,
        ) -> Material {
            material.with_fog(if squared {
                Fog::exp2(color, density)
            } else {
                Fog::exp(color, density)
            })
        }

        /// A material that drops fragments by their alpha.
        alpha_test(
            /// The material.
            material: Material,
            /// How an alpha must compare with the reference to be kept.
            compare: Compare = "greater-equal",
            /// The reference, from 0 to 1.
            #[range(0.0..=1.0)]
            reference: f32 = 0.5,
        ) -> Material {
            material.with_alpha_test(compare, reference)
        }

        /// A material with a blend equation of your own. Colours are premultiplied.
        custom_blend(
            /// The material.
            material: Material,
            /// The equation for colour, and for alpha.
            equations: [Equation; 2] = ["add", "add"],
            /// The weight of the source's colour, and of the destination's.
            color_factors: [BlendFactor; 2] = ["one", "1-source-alpha"],
            /// The same for alpha.
            alpha_factors: [BlendFactor; 2] = ["one", "1-source-alpha"],
            /// The value of the `constant` factor.
            constant: Color = "#ffffff",
        ) -> Material {
            let color = equations[0].0(color_factors[0], color_factors[1]);
            let alpha = equations[1].0(alpha_factors[0], alpha_factors[1]);
            material.with_blend(Blend::new(color, alpha).with_constant(constant))
        }
    })
}

fn parts() -> Vec<Kind> {
    Vec::from(kinds! {
        /// A texture of a material, and how it is combined with the layers below.
        layer(
            /// The texture.
            texture: Texture,
            /// How many times it fits across and down.
            tiles: Vec2 = [1, 1],
            /// Degrees by which the texture coordinates are then turned.
            #[unit("°")]
            rotate: f32 = 0,
            /// What is then added to them.
            offset: Vec2 = [0, 0],
            /// How texels are mixed.
            filter: Filter = "linear",
            /// What lies beyond the texture's edge.
            wrap: Wrap = "repeat",
            /// Whether smaller copies are used in the distance.
            mipmaps: bool = true,
            /// The rule for colour, and for alpha.
            combine: [Rule; 2] = ["modulate", "modulate"],
            /// What the rule for colour works on, of which it takes as many as it needs.
            color_operands: [Operand; 3] = ["texture", "previous", "texture-alpha"],
            /// The same for alpha.
            alpha_operands: [Operand; 3] = ["texture", "previous", "texture-alpha"],
            /// The value of the `constant` operand.
            constant: Color = "#ffffff",
        ) -> Layer {
            Layer::new(&texture.with_sampler(sampler(filter, wrap, mipmaps)))
                .with_matrix(Affine2::from_scale_angle_translation(tiles, rotate.to_radians(), offset))
                .with_combine(combine[0].0(color_operands), combine[1].0(alpha_operands))
                .with_constant(constant)
        }

        /// Parallel light, as from the sun.
        directional_light(
            /// The way that it travels.
            direction: Vec3 = [1, -2, -1],
            /// Its colour.
            color: Color = "#ffffff",
            /// A factor on its strength.
            intensity: f32 = 1,
        ) -> Light {
            Light::directional(direction, color).with_intensity(intensity)
        }

        /// Light from a point.
        point_light(
            /// Where it is.
            position: Vec3 = [0, 0, 0],
            /// The distance at which it has faded to nothing.
            range: f32 = 10,
            /// Its colour.
            color: Color = "#ffffff",
            /// A factor on its strength. For physical materials it is in candela.
            intensity: f32 = 1,
        ) -> Light {
            Light::point(position, range, color).with_intensity(intensity)
        }

        /// Light from a point, within a cone.
        spot_light(
            /// Where it is.
            position: Vec3 = [0, 0, 0],
            /// The way that it points.
            direction: Vec3 = [0, -1, 0],
            /// It fades between so many degrees from that way.
            #[unit("°")]
            angles: [f32; 2] = [20, 30],
            /// The distance at which it has faded to nothing.
            range: f32 = 20,
            /// Its colour.
            color: Color = "#ffffff",
            /// A factor on its strength. For physical materials it is in candela.
            intensity: f32 = 1,
        ) -> Light {
            if !(0.0 <= angles[0] && angles[0] <= angles[1] && angles[1] <= 90.0) {
                return Err("`angles` must rise, from 0 to at most 90 degrees".into());
            }
            Light::spot(position, direction, angles.map(f32::to_radians), range, color)
                .with_intensity(intensity)
        }
    })
}
