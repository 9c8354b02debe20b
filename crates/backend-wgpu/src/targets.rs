//! Render passes into our own images. Depths are attached only to passes that use them, so plain
//! 2D never pays for them.

use std::sync::Arc;

use daybook_journal::ir::Pass;
use daybook_journal::{DrawError, Msaa};
use glam::UVec2;
use wgpu::{LoadOp, Operations, StoreOp, TextureFormat};

use crate::convert;
use crate::gpu::Gpu;
use crate::image::{COLOR_FORMAT, Image, Shape};

/// The attachments of a render pass, which every pipeline drawn in it must name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Formats {
    pub(crate) color: Option<TextureFormat>,
    pub(crate) depth_stencil: Option<TextureFormat>,
    pub(crate) samples: u32,
}

impl Formats {
    pub(crate) const fn color_only(color: TextureFormat) -> Self {
        Self { color: Some(color), depth_stencil: None, samples: 1 }
    }

    /// Those that [`Attachments::begin`] gives `pass`.
    pub(crate) fn of(pass: &Pass, samples: u32) -> Result<Self, DrawError> {
        let depth_stencil =
            pass.depth.is_used.then_some(convert::storage_format(pass.depth.format)?);
        let color = pass.color.is_used.then_some(convert::storage_format(pass.color.format)?);
        Ok(Self { color, depth_stencil, samples })
    }
}

#[cfg(feature = "host")]
impl Formats {
    pub(crate) fn has_depth(self) -> bool {
        self.depth_stencil.is_some_and(|format| format.has_depth_aspect())
    }
}

/// What drawing into an image takes beside the image.
#[derive(Debug, Default)]
pub(crate) struct Attachments {
    multisampled: Option<Arc<Image>>,
    depth: Option<Arc<Image>>,
    /// Whether depth was drawn since it was last to be cleared.
    has_depth: bool,
    /// Whether the next pass that clears nothing starts from transparent all the same.
    is_blank: bool,
}

impl Attachments {
    pub(crate) fn begin<'e>(
        &mut self,
        gpu: &mut Gpu,
        encoder: &'e mut wgpu::CommandEncoder,
        image: &Image,
        pass: &Pass,
        formats: Formats,
    ) -> Result<wgpu::RenderPass<'e>, DrawError> {
        let mut create = |label, format| {
            Image::new(gpu, label, Shape::target(pass.size_px, format, formats.samples))
        };
        if let (Some(format), 2.., None) = (formats.color, formats.samples, &self.multisampled) {
            self.multisampled = Some(create("daybook samples", format)?);
        }
        if let (Some(format), None, false) =
            (formats.depth_stencil, &self.depth, image.holds_depths())
        {
            self.depth = Some(create("daybook depth", format)?);
        }

        let blank = std::mem::take(&mut self.is_blank).then_some([0.0; 4]);
        let load =
            pass.color.clear.or(blank).map(convert::color).map_or(LoadOp::Load, LoadOp::Clear);
        let color = match &self.multisampled {
            Some(samples) => {
                let ops = Operations { load, store: store(pass.color.is_kept) };
                wgpu::RenderPassColorAttachment {
                    ops,
                    ..color_attachment(&samples.view, Some(image.attachment()), load)
                }
            }
            None => color_attachment(image.attachment(), None, load),
        };

        self.has_depth &= pass.depth.clear.is_none();
        let load = if self.has_depth { LoadOp::Load } else { LoadOp::Clear(1.0) };
        let depth_stencil = formats.depth_stencil.map(|_| {
            let depth_ops = Some(Operations { load, store: store(pass.depth.is_kept) });
            wgpu::RenderPassDepthStencilAttachment {
                view: &self.depth.as_deref().unwrap_or(image).view,
                depth_ops,
                stencil_ops: None,
            }
        });
        self.has_depth = (self.has_depth || pass.depth.is_used) && pass.depth.is_kept;
        let colors = [Some(color)];
        Ok(encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("daybook pass"),
            color_attachments: if formats.color.is_some() { &colors } else { &[] },
            depth_stencil_attachment: depth_stencil,
            ..Default::default()
        }))
    }
}

/// A screen of our own. A window or a host gets a copy of it.
#[derive(Debug)]
pub(crate) struct Canvas {
    pub(crate) image: Arc<Image>,
    pub(crate) attachments: Attachments,
    pub(crate) msaa: Msaa,
}

impl Canvas {
    pub(crate) fn new(gpu: &mut Gpu, size_px: UVec2, msaa: Msaa) -> Result<Self, DrawError> {
        let image = Image::new(gpu, "daybook screen", Shape::target(size_px, COLOR_FORMAT, 1))?;
        Ok(Self { image, attachments: Attachments::default(), msaa })
    }

    /// Makes the next pass start as it would on a new canvas.
    #[cfg(feature = "host")]
    pub(crate) fn erase(&mut self) {
        self.attachments.is_blank = true;
        self.attachments.has_depth = false;
    }
}

/// Begins a pass that replaces every pixel of `view`.
pub(crate) fn begin_overwrite<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    label: &str,
    view: &wgpu::TextureView,
) -> wgpu::RenderPass<'e> {
    let color = color_attachment(view, None, LoadOp::Clear(wgpu::Color::TRANSPARENT));
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(color)],
        ..Default::default()
    })
}

fn color_attachment<'v>(
    view: &'v wgpu::TextureView,
    resolve_target: Option<&'v wgpu::TextureView>,
    load: LoadOp<wgpu::Color>,
) -> wgpu::RenderPassColorAttachment<'v> {
    let ops = Operations { load, store: StoreOp::Store };
    wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target, ops }
}

fn store(is_kept: bool) -> StoreOp {
    if is_kept { StoreOp::Store } else { StoreOp::Discard }
}
