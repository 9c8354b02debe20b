//! The host: an ordinary wgpu renderer that knows nothing of Daybook.

use std::error::Error;
use std::sync::Arc;

use daybook::wgpu_31::wgpu::{self, CurrentSurfaceTexture, TextureFormat};
use winit::window::Window;

pub(crate) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth24PlusStencil8;

pub(crate) struct Host {
    pub(crate) window: Arc<Window>,
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) config: wgpu::SurfaceConfiguration,
    pub(crate) backdrop: wgpu::RenderPipeline,
    pub(crate) vignette: wgpu::RenderPipeline,
    surface: wgpu::Surface<'static>,
    /// `None` while the surface needs configuring.
    depth: Option<wgpu::TextureView>,
}

/// The attachments of one frame.
pub(crate) struct Frame {
    pub(crate) texture: wgpu::SurfaceTexture,
    depth: wgpu::TextureView,
}

impl Host {
    pub(crate) fn new(window: Arc<Window>) -> Result<Self, Box<dyn Error>> {
        let instance = wgpu::Instance::default();
        let surface = instance.create_surface(Arc::clone(&window))?;
        let wishes = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wishes))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;

        let mut config = surface.get_default_config(&adapter, 1, 1).ok_or("no surface format")?;
        config.present_mode = wgpu::PresentMode::AutoVsync;
        let plain = config.format.remove_srgb_suffix();
        if surface.get_capabilities(&adapter).formats.contains(&plain) {
            config.format = plain;
        }
        let [backdrop, vignette] =
            ["backdrop", "vignette"].map(|entry| pipeline(&device, config.format, entry));
        Ok(Self { window, device, queue, config, backdrop, vignette, surface, depth: None })
    }

    /// The next frame, unless the window takes none now.
    pub(crate) fn next_frame(&mut self) -> Result<Option<Frame>, Box<dyn Error>> {
        let size = self.window.inner_size();
        if size.width == 0 || size.height == 0 {
            return Ok(None);
        }
        let is_resized = (size.width, size.height) != (self.config.width, self.config.height);
        (self.config.width, self.config.height) = size.into();
        let depth = self.depth.take().filter(|_| !is_resized).unwrap_or_else(|| self.configure());
        self.depth = Some(depth.clone());
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => Ok(Some(Frame { texture, depth })),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Ok(None),
            CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated => {
                self.depth = None;
                Ok(None)
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                Err("the window's surface was lost".into())
            }
        }
    }

    /// Configures the surface, and returns a depth buffer of its size.
    fn configure(&self) -> wgpu::TextureView {
        self.surface.configure(&self.device, &self.config);
        let wgpu::SurfaceConfiguration { width, height, .. } = self.config;
        let depth = self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("host depth"),
            size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        depth.create_view(&Default::default())
    }
}

impl Frame {
    pub(crate) fn begin_pass<'e>(
        &self,
        encoder: &'e mut wgpu::CommandEncoder,
    ) -> wgpu::RenderPass<'e> {
        let store = wgpu::StoreOp::Discard;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("host pass"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &self.texture.texture.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations::default(),
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0), store }),
            }),
            ..Default::default()
        })
    }
}

/// A pipeline that blends one fragment shader over the whole pass, in a draw of three vertices.
fn pipeline(device: &wgpu::Device, format: TextureFormat, entry: &str) -> wgpu::RenderPipeline {
    let module = &device.create_shader_module(wgpu::include_wgsl!("host.wgsl"));
    let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(entry),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(false),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
        }),
        multiview_mask: None,
        cache: None,
    })
}
