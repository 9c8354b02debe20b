//! The backend that owns its device. Each flush is one submission.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use daybook_journal::ir::{Batches, FrameCounter, Topology};
use daybook_journal::{
    Backend, BackendOptions, BackendStats, DrawError, Limits, Msaa, Pixels, RenderTarget,
};
use daybook_mesh::VertexArray;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use crate::context;
use crate::draw::{Resources, Slot};
use crate::gpu::Gpu;
use crate::read_back::Reader;
use crate::targets::Canvas;
use crate::window::WindowSurface;

/// One frame is being encoded while the device draws the other.
const FRAMES_IN_FLIGHT: usize = 2;

/// Draws with Vulkan, Metal, Direct3D 12 or WebGPU, on a device of its own.
///
/// ```
/// use daybook_backend_wgpu::WgpuBackend;
/// use daybook_journal::{BackendOptions, Journal};
/// use daybook_base::Color;
///
/// let mut backend = WgpuBackend::headless(BackendOptions::default())?;
/// let mut journal = Journal::new([64, 64]);
/// journal.clear(Color::rgb(0, 128, 255));
/// assert_eq!(journal.read_back(&mut backend, None)?.pixel(0, 0), [0, 128, 255, 255]);
/// # Ok::<(), daybook_journal::DrawError>(())
/// ```
pub struct WgpuBackend {
    window: Option<WindowSurface>,
    screen: Option<Canvas>,
    msaa: Msaa,
    frames: FrameCounter,
    /// One for each flush of two frames. The one that has rested longest comes first.
    slots: VecDeque<(Slot, Option<wgpu::SubmissionIndex>)>,
    resources: Resources,
    reader: Reader,
    gpu: Gpu,
}

#[cfg(not(target_family = "wasm"))]
impl WgpuBackend {
    /// A backend whose screen is offscreen. It needs no display. It takes a GPU before a software
    /// rasteriser, and `DAYBOOK_GPU` chooses one by a part of its name.
    ///
    /// # Errors
    /// [`DrawError::NoDriver`] if wgpu finds no device.
    pub fn headless(options: BackendOptions) -> Result<Self, DrawError> {
        let adapter =
            pollster::block_on(context::choose_adapter(&context::create_instance(options)?, None))?;
        Self::new(pollster::block_on(context::open(&adapter, options))?, None, options)
    }

    /// A backend that [presents](Backend::present) its screen in `window`, which it keeps alive.
    ///
    /// # Errors
    /// [`DrawError::NoDriver`] if wgpu finds no device that can draw to the window.
    pub fn windowed(
        window: Arc<impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static>,
        options: BackendOptions,
    ) -> Result<Self, DrawError> {
        let instance = context::create_instance(options)?;
        let surface = instance.create_surface(window).map_err(unusable)?;
        let adapter = pollster::block_on(context::choose_adapter(&instance, Some(&surface)))?;
        let gpu = pollster::block_on(context::open(&adapter, options))?;
        Self::new(gpu, Some(WindowSurface::new(surface, &adapter, options.vsync)?), options)
    }
}

/// A browser gives a device only after a while, so there both constructors are `async`.
#[cfg(target_family = "wasm")]
impl WgpuBackend {
    /// A backend whose screen is offscreen.
    pub async fn headless(options: BackendOptions) -> Result<Self, DrawError> {
        let adapter = context::choose_adapter(&context::create_instance(options)?, None).await?;
        Self::new(context::open(&adapter, options).await?, None, options)
    }

    /// A backend that [presents](Backend::present) its screen in a canvas. If there is no device,
    /// the canvas is left free for WebGL.
    pub async fn windowed(
        window: Arc<impl HasWindowHandle + HasDisplayHandle + Send + Sync + 'static>,
        options: BackendOptions,
    ) -> Result<Self, DrawError> {
        let instance = context::create_instance(options)?;
        let adapter = context::choose_adapter(&instance, None).await?;
        let gpu = context::open(&adapter, options).await?;
        let surface = instance.create_surface(window).map_err(unusable)?;
        Self::new(gpu, Some(WindowSurface::new(surface, &adapter, options.vsync)?), options)
    }
}

fn unusable(error: wgpu::CreateSurfaceError) -> DrawError {
    DrawError::NoDriver(format!("wgpu cannot use the window: {error}"))
}

impl WgpuBackend {
    fn new(
        gpu: Gpu,
        window: Option<WindowSurface>,
        options: BackendOptions,
    ) -> Result<Self, DrawError> {
        Ok(Self {
            window,
            screen: None,
            msaa: options.msaa,
            frames: FrameCounter::default(),
            slots: VecDeque::new(),
            resources: Resources::new(&gpu)?,
            reader: Reader::default(),
            gpu,
        })
    }
}

impl Backend for WgpuBackend {
    fn limits(&self) -> Limits {
        self.gpu.limits
    }

    fn draw(&mut self, batches: &Batches) -> Result<(), DrawError> {
        let gpu = &mut self.gpu;
        gpu.check_alive()?;
        let size_px = batches.screen_size_px();
        let screen = match &mut self.screen {
            Some(screen) if screen.image.shape.size_px == size_px => screen,
            resized => resized.insert(Canvas::new(gpu, size_px, self.msaa)?),
        };

        let in_flight = FRAMES_IN_FLIGHT * self.frames.count(batches);
        let rested = if self.slots.len() < in_flight { None } else { self.slots.pop_front() };
        let (slot, submission) = self.slots.push_back_mut(rested.unwrap_or_default());
        if submission.is_some() {
            gpu.wait(submission.take())?;
        }
        let mut encoder = gpu.encoder();
        let texture = screen.image.texture().clone();
        let left_out = self.resources.encode(
            gpu,
            &mut encoder,
            slot,
            batches,
            Some(&texture),
            |flush, pass| flush.draw_canvas(screen, pass),
        )?;
        *submission = gpu.submit(encoder).inspect_err(|_| slot.staging.abandon())?;
        left_out.map_or(Ok(()), Err)
    }

    fn has_mesh(&self, mesh: &VertexArray, topology: Topology) -> bool {
        self.resources.meshes.has(mesh, topology)
    }

    fn read_back(&mut self, target: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        match target {
            Some(target) => {
                self.reader.read_target(&mut self.gpu, &mut self.resources.textures, target)
            }
            None => {
                self.reader.read(&mut self.gpu, self.screen.as_ref().map(|screen| &*screen.image))
            }
        }
    }

    fn is_ready_to_present(&mut self) -> Result<bool, DrawError> {
        self.gpu.check_alive()?;
        match (&mut self.window, &self.screen) {
            (Some(window), Some(screen)) => window.is_ready(&self.gpu, screen.image.shape.size_px),
            _ => Ok(true),
        }
    }

    fn present(&mut self) -> Result<(), DrawError> {
        self.frames.end_frame();
        self.gpu.check_alive()?;
        match (&mut self.window, &self.screen) {
            (Some(window), Some(screen)) => {
                window.present(&mut self.gpu, &mut self.resources, &screen.image)
            }
            _ => Ok(()),
        }
    }

    fn wait(&mut self) -> Result<(), DrawError> {
        self.gpu.wait(None)
    }

    fn description(&self) -> String {
        let adapter = self.gpu.device.adapter_info();
        format!("wgpu on {:?}, {}", adapter.backend, adapter.name)
    }

    fn stats(&self) -> BackendStats {
        self.gpu.stats()
    }
}

/// A browser would keep the device's memory until it collects garbage.
#[cfg(target_family = "wasm")]
impl Drop for WgpuBackend {
    fn drop(&mut self) {
        self.gpu.device.destroy();
    }
}

impl fmt::Debug for WgpuBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("WgpuBackend").field(&self.description()).finish()
    }
}
