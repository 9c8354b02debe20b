//! A small renderer that owns a device and a pass, and lets Daybook draw in it.
//!
//! It installs no error handler, so wgpu panics at any invalid call.

use daybook::glam::UVec2;
use daybook::wgpu_31::wgpu::{self, TextureFormat, TextureUsages};
use daybook::wgpu_31::{HostedWgpuBackend, PassFormat, Prepared};
use daybook::{Color, Journal, Pixels};

use crate::support::{Picture, Pictures};

/// Covers the pass at depth 0.5.
const COVER: &str = "
    @vertex fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.5, 1.0);
    }
    @fragment fn fragment() -> @location(0) vec4f { return vec4f(1.0); }";

/// The colour format, the depth and stencil format, and the samples per pixel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Setup(pub TextureFormat, pub Option<TextureFormat>, pub u32);

impl Setup {
    /// Has all that Daybook can use.
    pub(crate) const FULL: Self =
        Self(TextureFormat::Rgba8Unorm, Some(TextureFormat::Depth24PlusStencil8), 1);
    /// Has nothing that Daybook can draw straight into.
    pub(crate) const SRGB: Self = Self(TextureFormat::Bgra8UnormSrgb, None, 1);
    pub(crate) const ALL: [Self; 8] = [
        Self::FULL,
        Self::SRGB,
        Self(TextureFormat::Bgra8Unorm, None, 1),
        Self(TextureFormat::Bgra8Unorm, Some(TextureFormat::Depth32Float), 1),
        Self(TextureFormat::Rgba8Unorm, Some(TextureFormat::Stencil8), 1),
        Self(TextureFormat::Rgba8Unorm, Some(TextureFormat::Depth24PlusStencil8), 4),
        Self(TextureFormat::Rgba8UnormSrgb, Some(TextureFormat::Depth32Float), 4),
        Self(TextureFormat::Rgba16Float, None, 1),
    ];

    pub(crate) fn pass_format(self) -> PassFormat {
        let format = PassFormat::new(self.0).with_samples(self.2);
        self.1.map_or(format, |depth_stencil| format.with_depth_stencil(depth_stencil))
    }
}

pub(crate) struct Host {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) backend: HostedWgpuBackend,
    setup: Setup,
    size_px: UVec2,
}

impl Host {
    /// On a new device, which has no optional feature and the lowest limits that wgpu names.
    pub(crate) fn new(setup: Setup, size_px: [u32; 2]) -> Self {
        let instance = wgpu::Instance::default();
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults();
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        let backend = HostedWgpuBackend::new(&device, &queue, setup.pass_format()).unwrap();
        Self { device, queue, backend, setup, size_px: size_px.into() }
    }

    pub(crate) fn journal(&self) -> Journal {
        Journal::new(self.size_px)
    }

    pub(crate) fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Prepares a journal that has no mistakes.
    #[track_caller]
    pub(crate) fn prepare(
        &mut self,
        journal: &mut Journal,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Prepared {
        let prepared = self.backend.prepare(journal, encoder).unwrap();
        assert!(prepared.error().is_none(), "{:?}: {prepared:?}", self.setup);
        prepared
    }

    /// A frame of `journal` alone, over the host's `background`.
    #[track_caller]
    pub(crate) fn show(&mut self, background: Color, journal: &mut Journal) -> Pictures {
        let mut encoder = self.encoder();
        let prepared = self.prepare(journal, &mut encoder);
        self.finish(encoder, background, |pass| prepared.render(pass))
    }

    /// Adds the host's pass to `encoder`, submits it, and reads the picture as sRGB values.
    pub(crate) fn finish(
        &self,
        mut encoder: wgpu::CommandEncoder,
        background: Color,
        draw: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Pictures {
        let Setup(color, depth_stencil, samples) = self.setup;
        let attachment = |format, samples, usage| {
            let usage = usage | TextureUsages::RENDER_ATTACHMENT;
            self.texture(self.size_px, format, samples, usage).create_view(&Default::default())
        };
        let screen = attachment(color, 1, TextureUsages::COPY_SRC);
        let sampled = (samples > 1).then(|| attachment(color, samples, TextureUsages::empty()));
        let depth = depth_stencil.map(|format| attachment(format, samples, TextureUsages::empty()));
        let is_linear = color.has_srgb_suffix() || color == TextureFormat::Rgba16Float;
        let background = if is_linear { background.to_linear() } else { background.to_vec4() };
        let [r, g, b, a] = background.as_dvec4().into();

        draw(&mut encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: sampled.as_ref().unwrap_or(&screen),
                depth_slice: None,
                resolve_target: sampled.as_ref().and(Some(&screen)),
                ops: cleared_to(wgpu::Color { r, g, b, a }),
            })],
            depth_stencil_attachment: depth.as_ref().map(|view| {
                let format = view.texture().format();
                wgpu::RenderPassDepthStencilAttachment {
                    view,
                    depth_ops: format.has_depth_aspect().then(|| cleared_to(1.0)),
                    // Daybook must not rely on finding zeros.
                    stencil_ops: format.has_stencil_aspect().then(|| cleared_to(7)),
                }
            }),
            ..Default::default()
        }));
        Picture::new(format!("{:?}", self.setup), self.submit_and_read(encoder, &screen)).into()
    }

    /// The host's own draw: sets these channels to 1 everywhere, at depth 0.5.
    pub(crate) fn cover(&self, pass: &mut wgpu::RenderPass<'_>, write_mask: wgpu::ColorWrites) {
        let Setup(format, depth_stencil, count) = self.setup;
        let source = wgpu::ShaderSource::Wgsl(COVER.into());
        let module =
            &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        pass.set_pipeline(&self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: depth_stencil.map(|format| wgpu::DepthStencilState {
                format,
                depth_write_enabled: Some(format.has_depth_aspect()),
                depth_compare: Some(wgpu::CompareFunction::Always),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count, ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(wgpu::ColorTargetState { format, blend: None, write_mask })],
            }),
            multiview_mask: None,
            cache: None,
        }));
        pass.draw(0..3, 0..1);
    }

    pub(crate) fn texture(
        &self,
        size_px: UVec2,
        format: TextureFormat,
        sample_count: u32,
        usage: TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size_px.x, height: size_px.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[format.remove_srgb_suffix()],
            texture_binding_view_dimension: None,
        })
    }

    fn submit_and_read(
        &self,
        mut encoder: wgpu::CommandEncoder,
        screen: &wgpu::TextureView,
    ) -> Pixels {
        let texture = screen.texture();
        let pixel_bytes = texture.format().block_copy_size(None).unwrap();
        let pitch_bytes = (self.size_px.x * pixel_bytes).next_multiple_of(256);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: (pitch_bytes * self.size_px.y).into(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch_bytes), ..Default::default() };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();

        let bytes = buffer.get_mapped_range(..).unwrap();
        let pixels = (bytes.chunks(pitch_bytes as usize))
            .flat_map(|row| row.chunks(pixel_bytes as usize).take(self.size_px.x as usize));
        let rgba = pixels.flat_map(|pixel| to_rgba(texture.format(), pixel));
        Pixels::new(self.size_px, rgba.collect()).unwrap()
    }
}

fn cleared_to<V>(value: V) -> wgpu::Operations<V> {
    wgpu::Operations { load: wgpu::LoadOp::Clear(value), store: wgpu::StoreOp::Store }
}

fn to_rgba(format: TextureFormat, pixel: &[u8]) -> [u8; 4] {
    match format.remove_srgb_suffix() {
        TextureFormat::Rgba8Unorm => [0, 1, 2, 3].map(|channel| pixel[channel]),
        TextureFormat::Bgra8Unorm => [2, 1, 0, 3].map(|channel| pixel[channel]),
        TextureFormat::Rgba16Float => {
            // A half's bits, moved into a float, lack only the difference in exponent bias.
            let widen = |half| f32::from_bits(u32::from(half) << 13) * 2f32.powi(127 - 15);
            let halves = pixel.as_chunks().0;
            let linear = [0, 1, 2, 3].map(|channel| widen(u16::from_le_bytes(halves[channel])));
            Color::from_linear(linear.into()).to_array()
        }
        other => panic!("this host cannot read {other:?}"),
    }
}
