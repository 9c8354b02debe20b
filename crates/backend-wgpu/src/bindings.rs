//! The two bind groups of every program, as the [`ir`](daybook_journal::ir) module lays them out.
//! A group of layers is made once for each set of images and samplers, and goes when one of them does.

use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use daybook_base::{Id, Sampler};
use daybook_journal::DrawError;
use daybook_journal::ir::{MAX_LAYERS, UNIFORM_BLOCK_BYTES};
use rustc_hash::FxHashMap;
use wgpu::{BindGroupEntry, BindingResource, BindingType, ShaderStages, TextureViewDimension};

use crate::commands::{Commands, State};
use crate::convert;
use crate::gpu::{Counted, Gpu, Kind};
use crate::image::Image;

/// The group of the uniform blocks and the stream.
pub(crate) const STREAM_GROUP: u32 = 0;

/// The group of a material's textures and samplers.
pub(crate) const LAYERS_GROUP: u32 = 1;

const STREAM_BINDING: u32 = UNIFORM_BLOCK_BYTES.len() as u32;

/// What each layer samples.
pub(crate) type Layers = [Option<(Arc<Image>, Sampler)>; MAX_LAYERS];

/// For each layer that has a texture, whether it is an array.
pub(crate) type LayerKinds = [Option<bool>; MAX_LAYERS];

pub(crate) fn single_layer(image: Option<&Arc<Image>>) -> Layers {
    let mut layers = Layers::default();
    layers[0] = image.map(|image| (Arc::clone(image), Sampler::LINEAR));
    layers
}

pub(crate) fn kinds_of(layers: &Layers) -> LayerKinds {
    layers
        .each_ref()
        .map(|layer| layer.as_ref().map(|(image, _)| image.shape.array_layers.is_some()))
}

#[derive(Debug)]
pub(crate) struct Bindings {
    pub(crate) stream_layout: wgpu::BindGroupLayout,
    layer_layouts: FxHashMap<LayerKinds, wgpu::BindGroupLayout>,
    samplers: FxHashMap<Sampler, Counted<wgpu::Sampler>>,
    groups: FxHashMap<[Option<(Id, Sampler)>; MAX_LAYERS], LayersGroup>,
}

#[derive(Debug)]
struct LayersGroup {
    group: Counted<wgpu::BindGroup>,
    images: Vec<Weak<Image>>,
}

impl Bindings {
    pub(crate) fn new(gpu: &Gpu) -> Result<Self, DrawError> {
        let blocks = UNIFORM_BLOCK_BYTES.map(|bytes| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: wgpu::BufferSize::new(bytes.into()),
        });
        let stream = texture_type(wgpu::TextureSampleType::Uint, false);
        let entries = (0..).zip(blocks).chain([(STREAM_BINDING, stream)]);
        Ok(Self {
            stream_layout: create_layout(gpu, "daybook stream", entries)?,
            layer_layouts: FxHashMap::default(),
            samplers: FxHashMap::default(),
            groups: FxHashMap::default(),
        })
    }

    pub(crate) fn sweep(&mut self) {
        self.groups.retain(|_, group| group.images.iter().all(|image| image.strong_count() > 0));
    }

    pub(crate) fn create_stream_group(
        &self,
        gpu: &mut Gpu,
        buffer: &wgpu::Buffer,
        stream: &Image,
    ) -> Result<Counted<wgpu::BindGroup>, DrawError> {
        let blocks = UNIFORM_BLOCK_BYTES.map(|bytes| {
            let size = wgpu::BufferSize::new(bytes.into());
            BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size })
        });
        let stream = BindingResource::TextureView(&stream.view);
        let entries = (0..).zip(blocks).chain([(STREAM_BINDING, stream)]);
        create_group(gpu, "daybook stream", &self.stream_layout, entries)
    }

    pub(crate) fn layers_layout(
        &mut self,
        gpu: &Gpu,
        kinds: LayerKinds,
    ) -> Result<wgpu::BindGroupLayout, DrawError> {
        let entries = per_layer(&kinds, |&is_array| {
            let texture =
                texture_type(wgpu::TextureSampleType::Float { filterable: true }, is_array);
            [texture, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)]
        });
        Ok(match self.layer_layouts.entry(kinds) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => {
                entry.insert(create_layout(gpu, "daybook layers", entries)?).clone()
            }
        })
    }

    /// Binds `layers` for the next draws of `commands`, if any has a texture.
    pub(crate) fn bind_layers(
        &mut self,
        gpu: &mut Gpu,
        commands: &mut Commands,
        layers: Layers,
    ) -> Result<(), DrawError> {
        if layers.iter().any(Option::is_some) {
            commands.set(State::Layers(self.layers_group(gpu, &layers)?));
            layers.into_iter().flatten().for_each(|(image, _)| commands.pin(image));
        }
        Ok(())
    }

    fn layers_group(
        &mut self,
        gpu: &mut Gpu,
        layers: &Layers,
    ) -> Result<wgpu::BindGroup, DrawError> {
        let key =
            layers.each_ref().map(|layer| layer.as_ref().map(|(image, how)| (image.id, *how)));
        if let Some(known) = self.groups.get(&key) {
            return Ok(known.group.clone());
        }
        for &(_, sampler) in layers.iter().flatten() {
            if let Entry::Vacant(entry) = self.samplers.entry(sampler) {
                let descriptor = convert::sampler(sampler);
                entry.insert(
                    gpu.create(Kind::Binding, |device| device.create_sampler(&descriptor))?,
                );
            }
        }
        let layout = self.layers_layout(gpu, kinds_of(layers))?;
        let entries = per_layer(layers, |(image, sampler)| {
            [
                BindingResource::TextureView(&image.view),
                BindingResource::Sampler(&self.samplers[sampler]),
            ]
        });
        let group = create_group(gpu, "daybook layers", &layout, entries)?;
        let images = layers.iter().flatten().map(|(image, _)| Arc::downgrade(image)).collect();
        Ok(self.groups.entry(key).or_insert(LayersGroup { group, images }).group.clone())
    }
}

/// Numbers the texture and the sampler of each layer that has them.
fn per_layer<'a, L, T>(
    layers: &'a [Option<L>],
    pair: impl Fn(&'a L) -> [T; 2],
) -> impl Iterator<Item = (u32, T)> {
    let present = (0..).zip(layers).filter_map(|(index, layer)| Some((index, layer.as_ref()?)));
    present.flat_map(move |(index, layer)| (2 * index..).zip(pair(layer)))
}

fn texture_type(sample_type: wgpu::TextureSampleType, is_array: bool) -> BindingType {
    let view_dimension =
        if is_array { TextureViewDimension::D2Array } else { TextureViewDimension::D2 };
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

fn create_layout(
    gpu: &Gpu,
    label: &str,
    entries: impl Iterator<Item = (u32, BindingType)>,
) -> Result<wgpu::BindGroupLayout, DrawError> {
    let visibility = ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = entries
        .map(|(binding, ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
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
    gpu.create(Kind::Binding, |device| device.create_bind_group(&descriptor))
}
