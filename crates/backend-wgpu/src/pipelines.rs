//! One pipeline for each program, fixed-function state and kind of pass.
//!
//! A failure is cached like a success, so a shader that the driver refuses is compiled once.

use daybook_journal::DrawError;
use daybook_journal::ir::{Cache, FRAGMENT_ENTRY, MaterialBatch, Pipeline, Program, VERTEX_ENTRY};

use crate::bindings::{Bindings, LayerKinds};
use crate::convert;
use crate::gpu::{Counted, Gpu, ObjectKind};
use crate::targets::Formats;

type Compiled<T> = Result<T, DrawError>;

#[derive(Debug, Default)]
pub(crate) struct Pipelines {
    modules: Cache<Program, Compiled<wgpu::ShaderModule>>,
    pipelines: Cache<(Pipeline, LayerKinds, Formats), Compiled<Counted<wgpu::RenderPipeline>>>,
}

impl Pipelines {
    pub(crate) fn sweep(&mut self) {
        self.modules.sweep(|_, _| ());
        self.pipelines.sweep(|_, _| ());
    }

    pub(crate) fn get(
        &mut self,
        gpu: &mut Gpu,
        bindings: &mut Bindings,
        material: &MaterialBatch,
        kinds: LayerKinds,
        formats: Formats,
    ) -> Result<wgpu::RenderPipeline, DrawError> {
        let pipeline = &material.pipeline;
        let compiled = self.pipelines.get_or_create((*pipeline, kinds.clone(), formats), || {
            let module = self.modules.get_or_create(pipeline.program, || {
                Ok::<_, DrawError>((material.program_liveness(), compile(gpu, &material.wgsl())))
            })?;
            let layers = (!kinds.is_empty()).then(|| bindings.layers_layout(gpu, kinds));
            let attributes: Result<Vec<_>, _> =
                pipeline.vertex_layout.attributes().map(convert::attribute).collect();
            let depth_stencil =
                formats.depth_stencil.map(|format| convert::depth_stencil(pipeline.depth, format));
            let recipe = Recipe {
                module: &module.clone()?,
                entries: [VERTEX_ENTRY, FRAGMENT_ENTRY],
                layouts: [
                    Some(bindings.stream_layout(gpu, material.block_bytes)?),
                    layers.transpose()?,
                ],
                stride_bytes: pipeline.vertex_layout.stride_bytes(),
                attributes: &attributes?,
                primitive: convert::primitive(pipeline)?,
                depth_stencil,
                color: formats
                    .color
                    .map(|format| convert::color_target(pipeline, format))
                    .transpose()?,
                samples: formats.samples,
            };
            Ok::<_, DrawError>((material.program_liveness(), recipe.create(gpu)))
        })?;
        compiled.as_deref().cloned().map_err(Clone::clone)
    }
}

pub(crate) fn compile(gpu: &Gpu, wgsl: &str) -> Result<wgpu::ShaderModule, DrawError> {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let descriptor = wgpu::ShaderModuleDescriptor { label: Some("daybook"), source };
    gpu.checked(|device| device.create_shader_module(descriptor))
}

/// What our pipelines differ in.
pub(crate) struct Recipe<'a> {
    pub(crate) module: &'a wgpu::ShaderModule,
    /// The vertex and the fragment entry point.
    pub(crate) entries: [&'a str; 2],
    pub(crate) layouts: [Option<wgpu::BindGroupLayout>; 2],
    pub(crate) stride_bytes: u32,
    /// Without any, there is no vertex buffer.
    pub(crate) attributes: &'a [wgpu::VertexAttribute],
    pub(crate) primitive: wgpu::PrimitiveState,
    pub(crate) depth_stencil: Option<wgpu::DepthStencilState>,
    pub(crate) color: Option<wgpu::ColorTargetState>,
    pub(crate) samples: u32,
}

impl Recipe<'_> {
    pub(crate) fn create(self, gpu: &mut Gpu) -> Result<Counted<wgpu::RenderPipeline>, DrawError> {
        let Self { module, entries: [vertex_entry, fragment_entry], attributes, .. } = self;
        let vertices = [Some(wgpu::VertexBufferLayout {
            array_stride: self.stride_bytes.into(),
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes,
        })];
        gpu.create(ObjectKind::Pipeline, |device| {
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some("daybook"),
                bind_group_layouts: &self.layouts.each_ref().map(Option::as_ref),
                immediate_size: 0,
            });
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("daybook"),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex_entry),
                    compilation_options: Default::default(),
                    buffers: if attributes.is_empty() { &[] } else { &vertices },
                },
                primitive: self.primitive,
                depth_stencil: self.depth_stencil,
                multisample: wgpu::MultisampleState { count: self.samples, ..Default::default() },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(fragment_entry),
                    compilation_options: Default::default(),
                    targets: &Vec::from_iter(self.color.map(Some)),
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}
