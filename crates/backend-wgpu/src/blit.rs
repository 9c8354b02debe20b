//! Draws that cover a whole target: mipmaps, presenting, and what a host's pass has no call for.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use daybook_journal::{Compare, Depth, DrawError};
use rustc_hash::FxHashMap;
use wgpu::{BlendFactor, BlendState, ColorWrites, TextureFormat};

use crate::bindings::{Bindings, kinds_of, single_layer};
use crate::commands::{Commands, State};
use crate::convert;
use crate::gpu::{Counted, Gpu};
use crate::image::Image;
use crate::pipelines::{Recipe, compile};
use crate::targets::Formats;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "host"), expect(dead_code, reason = "only a host's pass takes the rest"))]
pub(crate) enum Effect {
    /// Makes the next mipmap level from the source.
    Downsample,
    /// Replaces the target by the source.
    Copy,
    /// Blends the source over a target that holds sRGB values.
    Over,
    /// With `Add` after it, blends the source over a target that holds linear light.
    ///
    /// Blending there cannot happen in sRGB space, as ours does. These two steps give the same
    /// result where a channel of the target is 0 or 1, and go in a straight line between.
    Attenuate,
    /// Adds the source to the target.
    Add,
    /// Sets colour to the blend constant and depth to 1.
    Clear { color: bool, depth: bool },
}

/// Whether shaders write linear light to this format, and not sRGB values.
pub(crate) fn holds_linear_light(format: TextureFormat) -> bool {
    use TextureFormat::{Rg11b10Ufloat, Rgba16Float, Rgba32Float};
    format.has_srgb_suffix() || matches!(format, Rgba16Float | Rgba32Float | Rg11b10Ufloat)
}

#[derive(Debug)]
pub(crate) struct Blits {
    module: wgpu::ShaderModule,
    pipelines: FxHashMap<(Effect, Formats), Counted<wgpu::RenderPipeline>>,
}

impl Blits {
    pub(crate) fn new(gpu: &Gpu) -> Result<Self, DrawError> {
        Ok(Self {
            module: compile(gpu, include_str!("blit.wgsl"))?,
            pipelines: FxHashMap::default(),
        })
    }

    /// Adds `effect` to `commands`. Every effect but a clear has a source.
    pub(crate) fn draw(
        &mut self,
        gpu: &mut Gpu,
        bindings: &mut Bindings,
        commands: &mut Commands,
        (effect, formats): (Effect, Formats),
        source: Option<&Arc<Image>>,
    ) -> Result<(), DrawError> {
        let layers = single_layer(source);
        let pipeline = match self.pipelines.entry((effect, formats)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                let layout = source.map(|_| bindings.layers_layout(gpu, kinds_of(&layers)));
                entry
                    .insert(recipe(&self.module, layout.transpose()?, effect, formats).create(gpu)?)
            }
        };
        commands.set(State::Pipeline(pipeline.clone()));
        bindings.bind_layers(gpu, commands, layers)?;
        commands.draw(3);
        Ok(())
    }
}

fn recipe(
    module: &wgpu::ShaderModule,
    source_layout: Option<wgpu::BindGroupLayout>,
    effect: Effect,
    formats: Formats,
) -> Recipe<'_> {
    let sum = |src_factor, dst_factor| {
        let rule =
            wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
        Some(BlendState { color: rule, alpha: rule })
    };
    let source = if formats.color.is_some_and(holds_linear_light) { "decoded" } else { "stored" };
    let (fragment_entry, blend) = match effect {
        Effect::Downsample => ("downsample", None),
        Effect::Copy => (source, None),
        Effect::Over => (source, sum(BlendFactor::One, BlendFactor::OneMinusSrcAlpha)),
        Effect::Attenuate => ("transmittance", sum(BlendFactor::Zero, BlendFactor::Src)),
        Effect::Add => (source, sum(BlendFactor::One, BlendFactor::One)),
        Effect::Clear { .. } => ("white", sum(BlendFactor::Constant, BlendFactor::Zero)),
    };
    let (writes_color, writes_depth) = match effect {
        Effect::Clear { color, depth } => (color, depth),
        _ => (true, false),
    };
    let write_mask = if writes_color { ColorWrites::ALL } else { ColorWrites::empty() };
    Recipe {
        module,
        entries: ["cover", fragment_entry],
        layouts: [None, source_layout],
        stride_bytes: 0,
        attributes: &[],
        primitive: wgpu::PrimitiveState::default(),
        depth_stencil: formats.depth_stencil.map(|format| {
            convert::depth_stencil(Depth::new(Compare::Always, writes_depth), format)
        }),
        color: formats.color.map(|format| wgpu::ColorTargetState { format, blend, write_mask }),
        samples: formats.samples,
    }
}
