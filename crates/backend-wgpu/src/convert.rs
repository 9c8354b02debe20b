//! The IR's words in wgpu's. The IR follows WebGPU's conventions, so nothing here computes.

use daybook_base::{Filter, Sampler, Wrap};
use daybook_journal::ir::{Attribute, AttributeFormat, Pipeline, StorageFormat, Topology};
use daybook_journal::{
    BlendFactor, BlendRule, ColorMask, Compare, Cull, Depth, DrawError, Winding,
};
use wgpu::{ColorWrites, CompareFunction};

use crate::gpu::unknown;

pub(crate) fn color(rgba: [f32; 4]) -> wgpu::Color {
    let [r, g, b, a] = rgba.map(f64::from);
    wgpu::Color { r, g, b, a }
}

pub(crate) fn storage_format(format: StorageFormat) -> Result<wgpu::TextureFormat, DrawError> {
    match format {
        StorageFormat::Rgba8 => Ok(wgpu::TextureFormat::Rgba8Unorm),
        StorageFormat::Rgba8Srgb => Ok(wgpu::TextureFormat::Rgba8UnormSrgb),
        StorageFormat::Rgba16Float => Ok(wgpu::TextureFormat::Rgba16Float),
        StorageFormat::Rgba32Uint => Ok(wgpu::TextureFormat::Rgba32Uint),
        StorageFormat::Depth24 => Ok(wgpu::TextureFormat::Depth24Plus),
        StorageFormat::R8 => Ok(wgpu::TextureFormat::R8Unorm),
        other => Err(unknown(other)),
    }
}

pub(crate) fn sampler(sampler: Sampler, compares: bool) -> wgpu::SamplerDescriptor<'static> {
    let filter = |filter| match filter {
        Filter::Nearest => wgpu::FilterMode::Nearest,
        Filter::Linear => wgpu::FilterMode::Linear,
    };
    let wrap = |wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
    };
    wgpu::SamplerDescriptor {
        label: Some("daybook"),
        address_mode_u: wrap(sampler.wrap_u),
        address_mode_v: wrap(sampler.wrap_v),
        mag_filter: filter(sampler.mag),
        min_filter: filter(sampler.min),
        mipmap_filter: match sampler.mipmap {
            Some(Filter::Linear) => wgpu::MipmapFilterMode::Linear,
            Some(Filter::Nearest) | None => wgpu::MipmapFilterMode::Nearest,
        },
        // A quarter still rounds to the largest level. Zero would turn minifying into magnifying.
        lod_max_clamp: if sampler.mipmap.is_some() { 32.0 } else { 0.25 },
        compare: compares.then_some(CompareFunction::LessEqual),
        anisotropy_clamp: sampler.anisotropy(),
        ..Default::default()
    }
}

pub(crate) fn attribute(attribute: Attribute) -> Result<wgpu::VertexAttribute, DrawError> {
    let format = match attribute.format {
        AttributeFormat::Float32 => wgpu::VertexFormat::Float32,
        AttributeFormat::Float32x2 => wgpu::VertexFormat::Float32x2,
        AttributeFormat::Float32x3 => wgpu::VertexFormat::Float32x3,
        AttributeFormat::Float32x4 => wgpu::VertexFormat::Float32x4,
        AttributeFormat::Uint16x4 => wgpu::VertexFormat::Uint16x4,
        AttributeFormat::Unorm8x4 => wgpu::VertexFormat::Unorm8x4,
        AttributeFormat::Sint32 => wgpu::VertexFormat::Sint32,
        other => return Err(unknown(other)),
    };
    let offset = attribute.offset_bytes.into();
    Ok(wgpu::VertexAttribute { format, offset, shader_location: attribute.location })
}

pub(crate) fn primitive(pipeline: &Pipeline) -> Result<wgpu::PrimitiveState, DrawError> {
    Ok(wgpu::PrimitiveState {
        topology: match pipeline.topology {
            Topology::Triangles => wgpu::PrimitiveTopology::TriangleList,
            Topology::Lines => wgpu::PrimitiveTopology::LineList,
            Topology::Points => wgpu::PrimitiveTopology::PointList,
            other => return Err(unknown(other)),
        },
        front_face: match pipeline.front_face {
            Winding::CounterClockwise => wgpu::FrontFace::Ccw,
            Winding::Clockwise => wgpu::FrontFace::Cw,
        },
        cull_mode: match pipeline.cull {
            Cull::None => None,
            Cull::Front => Some(wgpu::Face::Front),
            Cull::Back => Some(wgpu::Face::Back),
        },
        ..Default::default()
    })
}

pub(crate) fn depth_stencil(depth: Depth, format: wgpu::TextureFormat) -> wgpu::DepthStencilState {
    // A host's attachment may have only a stencil.
    let depth = format.has_depth_aspect().then_some(depth);
    wgpu::DepthStencilState {
        format,
        depth_write_enabled: depth.map(|depth| depth.write),
        depth_compare: depth.map(|depth| compare(depth.compare)),
        stencil: wgpu::StencilState::default(),
        bias: wgpu::DepthBiasState::default(),
    }
}

fn compare(compare: Compare) -> CompareFunction {
    match compare {
        Compare::Never => CompareFunction::Never,
        Compare::Less => CompareFunction::Less,
        Compare::Equal => CompareFunction::Equal,
        Compare::LessEqual => CompareFunction::LessEqual,
        Compare::Greater => CompareFunction::Greater,
        Compare::NotEqual => CompareFunction::NotEqual,
        Compare::GreaterEqual => CompareFunction::GreaterEqual,
        Compare::Always => CompareFunction::Always,
    }
}

pub(crate) fn color_target(
    pipeline: &Pipeline,
    format: wgpu::TextureFormat,
) -> Result<wgpu::ColorTargetState, DrawError> {
    let blend = match pipeline.blend {
        Some([color, alpha]) => Some(wgpu::BlendState { color: rule(color)?, alpha: rule(alpha)? }),
        None => None,
    };
    let ColorMask { r, g, b, a } = pipeline.color_mask;
    let channels = [
        (r, ColorWrites::RED),
        (g, ColorWrites::GREEN),
        (b, ColorWrites::BLUE),
        (a, ColorWrites::ALPHA),
    ];
    let write_mask =
        channels.into_iter().filter_map(|(on, channel)| on.then_some(channel)).collect();
    Ok(wgpu::ColorTargetState { format, blend, write_mask })
}

fn rule(rule: BlendRule) -> Result<wgpu::BlendComponent, DrawError> {
    use wgpu::BlendOperation as Operation;
    let (operation, source, destination) = match rule {
        BlendRule::Add(source, destination) => (Operation::Add, source, destination),
        BlendRule::Subtract(source, destination) => (Operation::Subtract, source, destination),
        BlendRule::ReverseSubtract(source, destination) => {
            (Operation::ReverseSubtract, source, destination)
        }
        BlendRule::Min => (Operation::Min, BlendFactor::One, BlendFactor::One),
        BlendRule::Max => (Operation::Max, BlendFactor::One, BlendFactor::One),
        other => return Err(unknown(other)),
    };
    Ok(wgpu::BlendComponent {
        operation,
        src_factor: factor(source)?,
        dst_factor: factor(destination)?,
    })
}

fn factor(factor: BlendFactor) -> Result<wgpu::BlendFactor, DrawError> {
    Ok(match factor {
        BlendFactor::Zero => wgpu::BlendFactor::Zero,
        BlendFactor::One => wgpu::BlendFactor::One,
        BlendFactor::Source => wgpu::BlendFactor::Src,
        BlendFactor::OneMinusSource => wgpu::BlendFactor::OneMinusSrc,
        BlendFactor::SourceAlpha => wgpu::BlendFactor::SrcAlpha,
        BlendFactor::OneMinusSourceAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        BlendFactor::Destination => wgpu::BlendFactor::Dst,
        BlendFactor::OneMinusDestination => wgpu::BlendFactor::OneMinusDst,
        BlendFactor::DestinationAlpha => wgpu::BlendFactor::DstAlpha,
        BlendFactor::OneMinusDestinationAlpha => wgpu::BlendFactor::OneMinusDstAlpha,
        BlendFactor::Constant => wgpu::BlendFactor::Constant,
        BlendFactor::OneMinusConstant => wgpu::BlendFactor::OneMinusConstant,
        other => return Err(unknown(other)),
    })
}
