//! A window gets a copy of the screen when it is presented.
//!
//! That way the screen can be read back and keeps its contents between flushes, no surface
//! texture is held while the program runs, and sRGB and plain surfaces show the same values.

use std::sync::Arc;

use daybook_journal::DrawError;
use glam::UVec2;
use wgpu::{CurrentSurfaceTexture, PresentMode, TextureFormat};

use crate::blit::Effect;
use crate::draw::Resources;
use crate::gpu::Gpu;
use crate::image::Image;

#[derive(Debug)]
pub(crate) struct WindowSurface {
    /// The texture to show next, if it has been asked for already. It is dropped first.
    next: Option<wgpu::SurfaceTexture>,
    /// Keeps the window alive.
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

impl WindowSurface {
    pub(crate) fn new(
        surface: wgpu::Surface<'static>,
        adapter: &wgpu::Adapter,
        vsync: bool,
    ) -> Result<Self, DrawError> {
        let mut config = surface.get_default_config(adapter, 1, 1).ok_or_else(|| {
            DrawError::Unsupported(format!(
                "{} cannot draw to this window",
                adapter.get_info().name
            ))
        })?;
        let offered = surface.get_capabilities(adapter);
        config.format = closest_format(&offered.formats).unwrap_or(config.format);
        config.present_mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
        Ok(Self { next: None, surface, config, is_configured: false })
    }

    /// Whether the window has given a texture for a frame of this size.
    pub(crate) fn is_ready(&mut self, gpu: &Gpu, size_px: UVec2) -> Result<bool, DrawError> {
        if size_px != [self.config.width, self.config.height].into() {
            (self.next, self.is_configured) = (None, false);
            [self.config.width, self.config.height] = size_px.into();
        }
        if self.next.is_none() {
            self.next = self.acquire(gpu)?;
        }
        Ok(self.next.is_some())
    }

    pub(crate) fn present(
        &mut self,
        gpu: &mut Gpu,
        resources: &mut Resources,
        screen: &Arc<Image>,
    ) -> Result<(), DrawError> {
        self.is_ready(gpu, screen.shape.size_px)?;
        let Some(frame) = self.next.take() else { return Ok(()) };

        let watch = gpu.watch();
        let mut encoder = gpu.encoder();
        let view = frame.texture.create_view(&Default::default());
        let outcome = resources
            .overwrite(gpu, &mut encoder, Effect::Copy, screen, &view)
            .and_then(|()| gpu.submit(encoder))
            .map(|_| gpu.queue.present(frame));
        gpu.verdict(watch).and(outcome)
    }

    /// The texture to show next, or `None` if the window takes no frame now.
    fn acquire(&mut self, gpu: &Gpu) -> Result<Option<wgpu::SurfaceTexture>, DrawError> {
        // An outdated surface gets a second try. After that, the window is still being resized.
        for _ in 0..2 {
            if !self.is_configured {
                gpu.checked(|device| self.surface.configure(device, &self.config))
                    .map_err(as_lost)?;
                self.is_configured = true;
            }
            match gpu.checked(|_| self.surface.get_current_texture()).map_err(as_lost)? {
                CurrentSurfaceTexture::Success(frame) => return Ok(Some(frame)),
                CurrentSurfaceTexture::Suboptimal(frame) => {
                    self.is_configured = false;
                    return Ok(Some(frame));
                }
                CurrentSurfaceTexture::Outdated => self.is_configured = false,
                CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => break,
                CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                    return Err(DrawError::SurfaceLost("the window gives no more frames".into()));
                }
            }
        }
        Ok(None)
    }
}

/// The first format that shows the screen's bytes with the least conversion.
fn closest_format(offered: &[TextureFormat]) -> Option<TextureFormat> {
    let has_bytes = |format: &TextureFormat| {
        matches!(format.remove_srgb_suffix(), TextureFormat::Bgra8Unorm | TextureFormat::Rgba8Unorm)
    };
    offered.iter().copied().filter(has_bytes).min_by_key(TextureFormat::has_srgb_suffix)
}

/// wgpu reports a window that is gone as an invalid use of its surface.
fn as_lost(error: DrawError) -> DrawError {
    match error {
        DrawError::Driver(message) => DrawError::SurfaceLost(message),
        other => other,
    }
}
