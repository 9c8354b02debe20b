//! The two bind groups of every program, as the [`ir`](daybook_journal::ir) module lays them out.
//! A group of layers is made once for each set of images and samplers, and goes when one of them
//! does.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use arrayvec::ArrayVec;
use daybook_base::{Id, Sampler};
use daybook_journal::DrawError;
use daybook_journal::ir::MAX_TEXTURES;
use rustc_hash::FxHashMap;
use wgpu::{BindGroupEntry, BindingResource, BindingType, ShaderStages, TextureViewDimension};

use crate::commands::{Commands, State};
use crate::convert;
use crate::gpu::{Counted, Gpu, ObjectKind};
use crate::image::Image;

/// The group of the uniform blocks and the stream.
pub(crate) const STREAM_GROUP: u32 = 0;

/// The group of a material's textures and samplers.
pub(crate) const LAYERS_GROUP: u32 = 1;

/// The most groups of layers that are kept.
const MAX_GROUPS: usize = 1 << 14;

/// The images that a draw reads, each with its sampler unless it holds integers.
pub(crate) type Layers = ArrayVec<(Arc<Image>, Option<Sampler>), MAX_TEXTURES>;

/// What a bind group's layout says of one texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TextureKind {
    is_array: bool,
    is_sampled: bool,
    is_depth: bool,
}

pub(crate) type LayerKinds = ArrayVec<TextureKind, MAX_TEXTURES>;

/// The sizes of a program's uniform blocks.
pub(crate) type Blocks = &'static [u32];

pub(crate) fn single_layer(image: Option<&Arc<Image>>) -> Layers {
    image.map(|image| (Arc::clone(image), Some(Sampler::LINEAR))).into_iter().collect()
}

pub(crate) fn kinds_of(layers: &Layers) -> LayerKinds {
    let kind = |(image, sampler): &(Arc<Image>, Option<Sampler>)| TextureKind {
        is_array: image.shape.array_layers.is_some(),
        is_sampled: sampler.is_some(),
        is_depth: image.holds_depths(),
    };
    layers.iter().map(kind).collect()
}

#[derive(Debug, Default)]
pub(crate) struct Bindings {
    stream_layouts: FxHashMap<Blocks, wgpu::BindGroupLayout>,
    layer_layouts: FxHashMap<LayerKinds, wgpu::BindGroupLayout>,
    /// Each with whether it compares depths.
    samplers: FxHashMap<(Sampler, bool), Counted<wgpu::Sampler>>,
    groups: FxHashMap<ArrayVec<(Id, Option<Sampler>), MAX_TEXTURES>, LayersGroup>,
}

#[derive(Debug)]
struct LayersGroup {
    group: Counted<wgpu::BindGroup>,
    images: Vec<Weak<Image>>,
}

impl Bindings {
    pub(crate) fn sweep(&mut self) {
        // Sets of slots can come in ever new orders while their images live on.
        if self.groups.len() > MAX_GROUPS {
            self.groups.clear();
        }
        self.groups.retain(|_, group| group.images.iter().all(|image| image.strong_count() > 0));
    }

    pub(crate) fn stream_layout(
        &mut self,
        gpu: &Gpu,
        blocks: Blocks,
    ) -> Result<wgpu::BindGroupLayout, DrawError> {
        if let Some(known) = self.stream_layouts.get(blocks) {
            return Ok(known.clone());
        }
        let buffers = blocks.iter().map(|&bytes| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(bytes.into()),
        });
        let stream =
            texture_type(TextureKind { is_array: false, is_sampled: false, is_depth: false });
        let layout =
            create_layout(gpu, "daybook stream", (0..).zip([stream].into_iter().chain(buffers)))?;
        Ok(self.stream_layouts.entry(blocks).or_insert(layout).clone())
    }

    pub(crate) fn create_stream_group(
        &mut self,
        gpu: &mut Gpu,
        blocks: Blocks,
        buffer: &wgpu::Buffer,
        stream: &Image,
    ) -> Result<Counted<wgpu::BindGroup>, DrawError> {
        let layout = self.stream_layout(gpu, blocks)?;
        let buffers = blocks.iter().map(|&bytes| {
            let size = wgpu::BufferSize::new(bytes.into());
            BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
        });
        let stream = BindingResource::TextureView(&stream.view);
        create_group(gpu, "daybook stream", &layout, (0..).zip([stream].into_iter().chain(buffers)))
    }

    pub(crate) fn layers_layout(
        &mut self,
        gpu: &Gpu,
        kinds: LayerKinds,
    ) -> Result<wgpu::BindGroupLayout, DrawError> {
        if let Some(known) = self.layer_layouts.get(&kinds) {
            return Ok(known.clone());
        }
        let sampler = |kind: TextureKind| {
            BindingType::Sampler(match kind.is_depth {
                true => wgpu::SamplerBindingType::Comparison,
                false => wgpu::SamplerBindingType::Filtering,
            })
        };
        let entries = per_texture(&kinds, |&kind| {
            (texture_type(kind), kind.is_sampled.then(|| sampler(kind)))
        });
        let layout = create_layout(gpu, "daybook layers", entries)?;
        Ok(self.layer_layouts.entry(kinds).or_insert(layout).clone())
    }

    /// Binds `layers` for the next draws of `commands`, if there are any.
    pub(crate) fn bind_layers(
        &mut self,
        gpu: &mut Gpu,
        commands: &mut Commands,
        layers: Layers,
    ) -> Result<(), DrawError> {
        if !layers.is_empty() {
            commands.set(State::Layers(self.layers_group(gpu, &layers)?));
            layers.into_iter().for_each(|(image, _)| commands.pin(image));
        }
        Ok(())
    }

    fn layers_group(
        &mut self,
        gpu: &mut Gpu,
        layers: &Layers,
    ) -> Result<wgpu::BindGroup, DrawError> {
        let key = layers.iter().map(|(image, sampler)| (image.id, *sampler)).collect();
        if let Some(known) = self.groups.get(&key) {
            return Ok(known.group.clone());
        }
        for (sampler, compares) in
            layers.iter().filter_map(|(image, it)| Some(((*it)?, image.holds_depths())))
        {
            if let Entry::Vacant(entry) = self.samplers.entry((sampler, compares)) {
                let descriptor = convert::sampler(sampler, compares);
                entry.insert(
                    gpu.create(ObjectKind::Binding, |device| device.create_sampler(&descriptor))?,
                );
            }
        }
        let layout = self.layers_layout(gpu, kinds_of(layers))?;
        let entries = per_texture(layers, |(image, sampler)| {
            let sampler = sampler.map(|sampler| {
                BindingResource::Sampler(&self.samplers[&(sampler, image.holds_depths())])
            });
            (BindingResource::TextureView(&image.view), sampler)
        });
        let group = create_group(gpu, "daybook layers", &layout, entries)?;
        let images = layers.iter().map(|(image, _)| Arc::downgrade(image)).collect();
        Ok(self.groups.entry(key).or_insert(LayersGroup { group, images }).group.clone())
    }
}

/// Numbers each texture, and its sampler if it has one.
fn per_texture<'a, L, T>(
    textures: &'a [L],
    pair: impl Fn(&'a L) -> (T, Option<T>),
) -> impl Iterator<Item = (u32, T)> {
    (0..).step_by(2).zip(textures).flat_map(move |(binding, texture)| {
        let (texture, sampler) = pair(texture);
        (binding..).zip([texture].into_iter().chain(sampler))
    })
}

fn texture_type(TextureKind { is_array, is_sampled, is_depth }: TextureKind) -> BindingType {
    let view_dimension =
        if is_array { TextureViewDimension::D2Array } else { TextureViewDimension::D2 };
    let sample_type = match is_sampled {
        true if is_depth => wgpu::TextureSampleType::Depth,
        true => wgpu::TextureSampleType::Float { filterable: true },
        false => wgpu::TextureSampleType::Uint,
    };
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

fn create_layout(
    gpu: &Gpu,
    label: &str,
    entries: impl Iterator<Item = (u32, BindingType)>,
) -> Result<wgpu::BindGroupLayout, DrawError> {
    let entry = |(binding, ty)| {
        // A vertex shader only ever fetches.
        let visibility = match ty {
            BindingType::Sampler(_)
            | BindingType::Texture {
                sample_type: wgpu::TextureSampleType::Float { .. } | wgpu::TextureSampleType::Depth,
                ..
            } => ShaderStages::FRAGMENT,
            _ => ShaderStages::VERTEX_FRAGMENT,
        };
        wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
    };
    let entries: Vec<_> = entries.map(entry).collect();
    let descriptor = wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries };
    gpu.checked(|device| device.create_bind_group_layout(&descriptor))
}

fn create_group<'a>(
    gpu: &mut Gpu,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    entries: impl Iterator<Item = (u32, BindingResource<'a>)>,
) -> Result<Counted<wgpu::BindGroup>, DrawError> {
    let entries: Vec<_> =
        entries.map(|(binding, resource)| BindGroupEntry { binding, resource }).collect();
    let descriptor = wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries };
    gpu.create(ObjectKind::Binding, |device| device.create_bind_group(&descriptor))
}
