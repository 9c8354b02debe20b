//! An SVG filter as an [`EffectGraph`].

use daybook_base::Color;
use daybook_journal::{
    BlendMode, ColorMatrix, ColorSpace, Composite, Effect, EffectGraph, EffectInput, Rect,
};
use glam::{Vec2, Vec4};
use usvg::filtra_types::{
    self as svg, CompositeOperator, EdgeMode, Input, Primitive, TransferFunction,
};

use super::drawing::rect_of;
use super::tally::Tally;

pub(super) fn graph_of(filter: &usvg::filter::Filter, tally: &Tally) -> EffectGraph {
    let (mut graph, mut results) = (EffectGraph::new(rect_of(filter.rect())), Vec::new());
    for (node, region) in filter.nodes().iter().zip(filter.subregions()) {
        let inputs = Vec::from_iter(node.inputs.iter().map(|input| match *input {
            Input::SourceGraphic => EffectInput::CONTENT,
            Input::SourceAlpha => EffectInput::CONTENT_ALPHA,
            Input::Result(index) => results[index],
        }));
        let effect = effect_of(&node.primitive, &inputs, tally).unwrap_or_else(|name| {
            tally.warn(format!("the filter <{name}> is left out"));
            // What it would have changed stays as it is, and what it would have made is
            // transparent.
            let is_source = name.ends_with("Lighting");
            Effect::Merge(inputs.into_iter().take((!is_source).into()).collect())
        });
        let is_linear = node.color_interpolation == svg::ColorInterpolation::LinearRgb;
        let space = if is_linear { ColorSpace::Linear } else { ColorSpace::Srgb };
        results.push(graph.add(
            effect,
            Rect::new(region.x, region.y, region.width, region.height),
            space,
        ));
    }
    graph
}

/// The error is the name of an element that has no effect to stand for it.
fn effect_of(
    primitive: &Primitive<usvg::Group>,
    inputs: &[EffectInput],
    tally: &Tally,
) -> Result<Effect, &'static str> {
    let [input, below] = [0, 1].map(|at| inputs.get(at).copied().unwrap_or(EffectInput::CONTENT));
    Ok(match primitive {
        Primitive::Flood(flood) => Effect::Flood(color_of(flood.color, flood.opacity)),
        Primitive::GaussianBlur(blur) => {
            if blur.edge_mode != EdgeMode::None {
                tally.warn("the `edgeMode` of <feGaussianBlur> is left out");
            }
            Effect::Blur { input, deviation: Vec2::new(blur.std_dev_x, blur.std_dev_y) }
        }
        Primitive::Offset(offset) => {
            Effect::Offset { input, offset: Vec2::new(offset.dx, offset.dy) }
        }
        Primitive::DropShadow(shadow) => Effect::Shadow {
            input,
            offset: Vec2::new(shadow.dx, shadow.dy),
            deviation: Vec2::new(shadow.std_dev_x, shadow.std_dev_y),
            color: color_of(shadow.color, shadow.opacity),
        },
        Primitive::ColorMatrix(matrix) => Effect::ColorMatrix { input, matrix: matrix_of(matrix) },
        Primitive::ComponentTransfer(transfer) => {
            let matrix = straight_transfer(transfer).ok_or("feComponentTransfer")?;
            Effect::ColorMatrix { input, matrix }
        }
        Primitive::Merge(_) => Effect::Merge(inputs.to_vec()),
        Primitive::Blend(blend) => {
            Effect::Blend { above: input, below, mode: blend_mode_at(blend.mode as usize) }
        }
        Primitive::Composite(composite) => {
            Effect::Composite { above: input, below, rule: rule_of(composite.operator) }
        }
        Primitive::ConvolveMatrix(_) => return Err("feConvolveMatrix"),
        Primitive::DiffuseLighting(_) => return Err("feDiffuseLighting"),
        Primitive::DisplacementMap(_) => return Err("feDisplacementMap"),
        Primitive::Image(_) => return Err("feImage"),
        Primitive::Morphology(_) => return Err("feMorphology"),
        Primitive::SpecularLighting(_) => return Err("feSpecularLighting"),
        Primitive::Tile(_) => return Err("feTile"),
        Primitive::Turbulence(_) => return Err("feTurbulence"),
    })
}

fn matrix_of(matrix: &svg::ColorMatrix) -> ColorMatrix {
    match *matrix {
        svg::ColorMatrix::Matrix(numbers) => ColorMatrix::new(bytemuck::cast(numbers)),
        svg::ColorMatrix::Saturate(amount) => ColorMatrix::saturation(amount),
        svg::ColorMatrix::HueRotate(degrees) => ColorMatrix::hue_rotation(degrees.to_radians()),
        svg::ColorMatrix::LuminanceToAlpha => ColorMatrix::luminance_to_alpha(),
    }
}

/// Transfer functions that are straight lines are a colour matrix. Those of CSS's filters all are.
fn straight_transfer(transfer: &svg::ComponentTransfer) -> Option<ColorMatrix> {
    let mut rows = [[0.0; 5]; 4];
    let functions = [&transfer.red, &transfer.green, &transfer.blue, &transfer.alpha];
    for (channel, function) in functions.into_iter().enumerate() {
        (rows[channel][channel], rows[channel][4]) = match function {
            TransferFunction::Identity => (1.0, 0.0),
            TransferFunction::Linear { slope, intercept } => (*slope, *intercept),
            TransferFunction::Table(values) | TransferFunction::Discrete(values)
                if values.is_empty() =>
            {
                (1.0, 0.0)
            }
            TransferFunction::Table(values) if values.len() <= 2 => {
                (values[values.len() - 1] - values[0], values[0])
            }
            _ => return None,
        };
    }
    Some(ColorMatrix::new(rows))
}

fn rule_of(operator: CompositeOperator) -> Composite {
    match operator {
        CompositeOperator::Over => Composite::Over,
        CompositeOperator::In => Composite::In,
        CompositeOperator::Out => Composite::Out,
        CompositeOperator::Atop => Composite::Atop,
        CompositeOperator::Xor => Composite::Xor,
        CompositeOperator::Lighter => Composite::Arithmetic([0.0, 1.0, 1.0, 0.0]),
        CompositeOperator::Arithmetic { k1, k2, k3, k4 } => Composite::Arithmetic([k1, k2, k3, k4]),
    }
}

fn color_of(svg::Color { r, g, b, a }: svg::Color, opacity: f32) -> Color {
    Color::from_vec4(Vec4::new(r, g, b, a * opacity))
}

/// usvg has one list of blend modes for groups and another for filters, in the order of ours.
pub(super) fn blend_mode_at(index: usize) -> BlendMode {
    BlendMode::ALL[index]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lists_of_blend_modes_are_in_one_order() {
        macro_rules! check {
            ($($mode:ident)*) => {$(
                assert_eq!(blend_mode_at(usvg::BlendMode::$mode as usize), BlendMode::$mode);
                assert_eq!(blend_mode_at(svg::BlendMode::$mode as usize), BlendMode::$mode);
            )*};
        }
        check!(Normal Multiply Screen Overlay Darken Lighten ColorDodge ColorBurn HardLight SoftLight);
        check!(Difference Exclusion Hue Saturation Color Luminosity);
        assert_eq!(blend_mode_at(usvg::BlendMode::PlusLighter as usize), BlendMode::PlusLighter);
    }
}
