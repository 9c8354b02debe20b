//! A browser maps a buffer only later, but it gives the pixels of a canvas at once. A canvas would
//! change colours that are not opaque, so the colours and the alphas each go through it as an
//! opaque picture.

use daybook_journal::{DrawError, Pixels};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{OffscreenCanvas, OffscreenCanvasRenderingContext2d};

use crate::gpu::{Gpu, driver_error};
use crate::image::{COLOR_FORMAT, Image};
use crate::pipelines::compile;
use crate::targets::begin_overwrite;

const SHADER: &str = "
    @group(0) @binding(0) var image: texture_2d<f32>;
    @vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
    }
    @fragment fn colors(@builtin(position) at: vec4f) -> @location(0) vec4f {
        return vec4f(textureLoad(image, vec2u(at.xy), 0).rgb, 1.0);
    }
    @fragment fn alphas(@builtin(position) at: vec4f) -> @location(0) vec4f {
        return vec4f(textureLoad(image, vec2u(at.xy), 0).aaa, 1.0);
    }";

#[derive(Debug, Default)]
pub(crate) struct Reader(Option<[wgpu::RenderPipeline; 2]>);

impl Reader {
    pub(super) fn download(&mut self, gpu: &mut Gpu, image: &Image) -> Result<Pixels, DrawError> {
        Pixels::byte_len(image.shape.size_px)?;
        let [colors, alphas] = match &mut self.0 {
            Some(pipelines) => pipelines,
            none => {
                let module = compile(gpu, SHADER)?;
                none.insert(["colors", "alphas"].map(|entry| pipeline(gpu, &module, entry)))
            }
        };
        let (mut rgba, alphas) =
            (through_canvas(gpu, image, colors)?, through_canvas(gpu, image, alphas)?);
        rgba.chunks_mut(4).zip(alphas.chunks(4)).for_each(|(pixel, alpha)| pixel[3] = alpha[0]);
        Pixels::new(image.shape.size_px, rgba)
    }
}

fn pipeline(gpu: &Gpu, module: &wgpu::ShaderModule, entry: &str) -> wgpu::RenderPipeline {
    let (compilation_options, targets) =
        (wgpu::PipelineCompilationOptions::default, &[Some(COLOR_FORMAT.into())]);
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("daybook read-back"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: Some("cover"),
            compilation_options: compilation_options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: compilation_options(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn through_canvas(
    gpu: &Gpu,
    image: &Image,
    pipeline: &wgpu::RenderPipeline,
) -> Result<Vec<u8>, DrawError> {
    let [width, height] = image.shape.size_px.into();
    let (canvas, instance) =
        (OffscreenCanvas::new(width, height).map_err(refused)?, wgpu::Instance::default());
    let surface = instance
        .create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas.clone()))
        .map_err(driver_error)?;
    let config = wgpu::SurfaceConfiguration {
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        format: COLOR_FORMAT,
        color_space: Default::default(),
        width,
        height,
        present_mode: wgpu::PresentMode::Fifo,
        desired_maximum_frame_latency: 1,
        alpha_mode: wgpu::CompositeAlphaMode::Opaque,
        view_formats: Vec::new(),
    };
    surface.configure(&gpu.device, &config);
    let wgpu::CurrentSurfaceTexture::Success(frame) = surface.get_current_texture() else {
        return Err(refused(JsValue::NULL));
    };

    let entries = &[wgpu::BindGroupEntry {
        binding: 0,
        resource: wgpu::BindingResource::TextureView(&image.view),
    }];
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries,
    });
    let mut encoder = gpu.encoder();
    let mut pass = begin_overwrite(
        &mut encoder,
        "daybook read-back",
        &frame.texture.create_view(&Default::default()),
    );
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
    drop(pass);
    gpu.submit(encoder)?;
    pixels_of(&canvas).map_err(refused)
}

fn pixels_of(canvas: &OffscreenCanvas) -> Result<Vec<u8>, JsValue> {
    let copy = OffscreenCanvas::new(canvas.width(), canvas.height())?
        .get_context("2d")?
        .ok_or(JsValue::NULL)?;
    let copy: OffscreenCanvasRenderingContext2d = copy.unchecked_into();
    copy.draw_image_with_offscreen_canvas(canvas, 0.0, 0.0)?;
    Ok(copy.get_image_data(0.0, 0.0, canvas.width().into(), canvas.height().into())?.data().0)
}

fn refused(thrown: JsValue) -> DrawError {
    driver_error(format!("the browser gives no canvas to read pixels through: {thrown:?}"))
}
