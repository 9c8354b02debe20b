//! Drawing on a host's device, in wgpu's middleware shape: `prepare`, then `render`.

use std::fmt;
use std::sync::Arc;

use daybook_journal::ir::{Batches, Origin, Pass, Topology};
use daybook_journal::{
    Backend, BackendStats, DrawError, Journal, Limits, Msaa, PixelRect, Pixels, RenderTarget,
    Texture,
};
use daybook_mesh::VertexArray;
use glam::UVec2;
use wgpu::TextureFormat;

use crate::blit::{Effect, holds_linear_light};
use crate::commands::{Commands, State};
use crate::draw::{Flush, Resources, Slot};
use crate::gpu::Gpu;
use crate::image::Image;
use crate::read_back::Reader;
use crate::route::{Route, route};
use crate::targets::{Canvas, Formats, begin_overwrite};

/// The attachments of the host's render pass: one for colour, and perhaps one for depth and
/// stencil.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PassFormat(Formats);

impl PassFormat {
    /// A pass whose colour view has this format, with one sample and nothing else attached.
    pub const fn new(color: TextureFormat) -> Self {
        Self(Formats::color_only(color))
    }

    /// Sets the format of the depth or stencil attachment, which the pass must allow writing to.
    #[must_use]
    pub const fn with_depth_stencil(self, format: TextureFormat) -> Self {
        Self(Formats { depth_stencil: Some(format), ..self.0 })
    }

    /// Sets the samples per pixel.
    #[must_use]
    pub const fn with_samples(self, samples: u32) -> Self {
        Self(Formats { samples, ..self.0 })
    }
}

/// Draws a journal into a host's render pass.
///
/// It never submits a frame, and leaves the device's error and loss handlers to the host.
///
/// ```
/// use daybook_backend_wgpu::wgpu_31::{HostedWgpuBackend, wgpu};
/// use daybook_journal::{DrawError, Journal};
///
/// fn draw(
///     backend: &mut HostedWgpuBackend,
///     journal: &mut Journal,
///     encoder: &mut wgpu::CommandEncoder,
///     hosts_pass: &wgpu::RenderPassDescriptor,
/// ) -> Result<(), DrawError> {
///     let prepared = backend.prepare(journal, encoder)?;
///     let mut pass = encoder.begin_render_pass(hosts_pass);
///     prepared.render(&mut pass);
///     Ok(())
/// }
/// ```
pub struct HostedWgpuBackend {
    formats: Formats,
    /// Each with a token that the prepared frame which draws from it shares.
    slots: Vec<(Slot, Arc<()>)>,
    /// Screens for the frames that cannot be drawn straight into the host's pass.
    canvases: Vec<Canvas>,
    resources: Resources,
    reader: Reader,
    gpu: Gpu,
}

impl HostedWgpuBackend {
    /// A backend on the host's device, for passes of this format. It needs no optional features.
    ///
    /// # Errors
    /// [`DrawError::Unsupported`] if the device cannot blend into such a pass.
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        format: PassFormat,
    ) -> Result<Self, DrawError> {
        let PassFormat(formats) = format;
        let mut gpu = Gpu::new(device.clone(), queue.clone(), formats.samples);
        let mut resources = Resources::new(&gpu)?;
        // Making a pipeline now has wgpu check the format, long before the host's pass begins.
        let clear = Effect::Clear { color: true, depth: false };
        resources
            .blit(&mut gpu, &mut Commands::default(), clear, formats, None)
            .map_err(|error| unsupported(error, "Daybook cannot draw into such a pass"))?;
        let (slots, canvases, reader) = Default::default();
        Ok(Self { formats, slots, canvases, resources, reader, gpu })
    }

    /// Flushes `journal`, whose size must be that of the host's attachments.
    ///
    /// Uploads and passes into render targets go into `encoder`, which the host submits no later
    /// than the pass that renders the result. Submit encoders in the order they were prepared with.
    ///
    /// # Errors
    /// Only if nothing can be drawn, as after [`DrawError::ContextLost`]. A mistake that leaves out
    /// part of the frame is in [`Prepared::error`].
    pub fn prepare(
        &mut self,
        journal: &mut Journal,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<Prepared, DrawError> {
        let mut preparing = Preparing { backend: self, encoder, prepared: None };
        let outcome = journal.flush(&mut preparing);
        // Once there is something to render, any error is a mistake that is noted in that.
        preparing.prepared.ok_or_else(|| outcome.expect_err("a flush that succeeds has drawn"))
    }

    fn encode(
        &mut self,
        batches: &Batches,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<Prepared, DrawError> {
        self.gpu.check_alive()?;
        let size_px = batches.screen_size_px();
        self.canvases.retain(|canvas| canvas.image.shape.size_px == size_px);
        let slot = self.free_slot();

        let mut commands = Commands::default();
        let route = route(batches, self.formats);
        let left_out = match route {
            Route::Direct => {
                let (formats, slot) = (self.formats, &mut self.slots[slot].0);
                self.resources.encode(
                    &mut self.gpu,
                    encoder,
                    slot,
                    batches,
                    None,
                    |flush, pass| record_direct(flush, &mut commands, pass, formats),
                )?
            }
            Route::Composite { replaces } => {
                self.composite(encoder, slot, batches, &mut commands, replaces)?
            }
        };
        // Leave the state that a new pass has, for the host's draws after ours.
        commands.set(whole(size_px));
        commands.set(State::BlendConstant([0.0; 4]));
        commands.add_to(&mut self.gpu.totals);

        let error = batches.error().cloned().or(left_out);
        Ok(Prepared { commands, size_px, route, error, _slot: Arc::clone(&self.slots[slot].1) })
    }

    /// Makes `texture`, from [`Texture::hosted`], show `source` in the frames prepared from now on.
    ///
    /// `source` is 2D, has the same size, and holds premultiplied colour. Its bytes are taken as
    /// they are, so an sRGB format needs its plain twin among its `view_formats`.
    ///
    /// # Errors
    /// [`DrawError::Unsupported`] if either texture is of another kind.
    pub fn import_texture(
        &mut self,
        texture: &Texture,
        source: &wgpu::Texture,
    ) -> Result<(), DrawError> {
        let storage = texture.storage();
        if storage.origin() != Origin::Host {
            let problem = "only a texture from `Texture::hosted` can show a host's";
            return Err(DrawError::Unsupported(problem.into()));
        }
        let (size_px, source_px) = (storage.size_px(), UVec2::new(source.width(), source.height()));
        if size_px != source_px {
            let problem =
                format!("a texture of size {size_px} cannot show a host's of size {source_px}");
            return Err(DrawError::Unsupported(problem));
        }
        if source.format().has_depth_aspect() {
            return Err(DrawError::Unsupported("a texture of depths cannot be shown".into()));
        }
        let descriptor = wgpu::TextureViewDescriptor {
            format: Some(source.format().remove_srgb_suffix()),
            usage: Some(wgpu::TextureUsages::TEXTURE_BINDING),
            ..Default::default()
        };
        let image = self
            .gpu
            .checked(|_| Image::borrowed(source.create_view(&descriptor), size_px))
            .and_then(|image| self.resources.check_sampling(&mut self.gpu, &image).map(|()| image))
            .map_err(|error| unsupported(error, "Daybook cannot sample the host's texture"))?;
        self.resources.textures.insert(storage, image);
        Ok(())
    }

    /// Waits for the device, and returns the pixels of `target` as of the host's last submission.
    ///
    /// # Errors
    /// [`DrawError::ContentsLost`] if the target was not drawn on this backend.
    pub fn read_back(&mut self, target: &RenderTarget) -> Result<Pixels, DrawError> {
        self.reader.read_target(&mut self.gpu, &mut self.resources.textures, target)
    }

    /// What the device can do.
    pub fn limits(&self) -> Limits {
        self.gpu.limits
    }

    /// What the backend holds and has done. Draws count when they are prepared.
    pub fn stats(&self) -> BackendStats {
        self.gpu.stats()
    }

    /// The index of a slot that neither the device nor a prepared frame needs.
    fn free_slot(&mut self) -> usize {
        let is_free =
            |(slot, token): &(Slot, _)| Arc::strong_count(token) == 1 && !slot.staging.is_busy();
        // The one that has rested longest comes first, so that each frees in turn what it has no
        // use for.
        let slot = self.slots.iter().position(is_free).map(|index| self.slots.remove(index));
        self.slots.push(slot.unwrap_or_default());
        self.slots.len() - 1
    }

    /// Draws the screen offscreen, and adds to `commands` what brings it into the host's pass.
    fn composite(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        slot: usize,
        batches: &Batches,
        commands: &mut Commands,
        replaces: bool,
    ) -> Result<Option<DrawError>, DrawError> {
        let Self { formats, slots, canvases, resources, gpu, .. } = self;
        let size_px = batches.screen_size_px();
        let canvas = match canvases.iter().position(|canvas| !canvas.image.is_pinned()) {
            Some(index) => &mut canvases[index],
            None => {
                let msaa = if formats.samples > 1 { Msaa::X4 } else { Msaa::Off };
                canvases.push_mut(Canvas::new(gpu, size_px, msaa)?)
            }
        };
        canvas.erase();
        let slot = &mut slots[slot].0;
        let texture = canvas.image.texture().clone();
        if batches.screen_reads().next().is_some() {
            // It may be read before the first pass erases it.
            drop(begin_overwrite(encoder, "daybook erase", &canvas.image.view));
        }
        let left_out =
            resources.encode(gpu, encoder, slot, batches, Some(&texture), |flush, pass| {
                flush.draw_canvas(canvas, pass)
            })?;

        let effects: &[_] = match (replaces, formats.color.is_some_and(holds_linear_light)) {
            (true, _) => &[Effect::Copy],
            (false, false) => &[Effect::Over],
            (false, true) => &[Effect::Attenuate, Effect::Add],
        };
        commands.set(whole(size_px));
        for &effect in effects {
            resources.blit(gpu, commands, effect, *formats, Some(&canvas.image))?;
        }
        Ok(left_out)
    }
}

impl fmt::Debug for HostedWgpuBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HostedWgpuBackend").field("formats", &self.formats).finish_non_exhaustive()
    }
}

/// A backend for the length of one flush, which has the host's encoder to draw into.
struct Preparing<'a> {
    backend: &'a mut HostedWgpuBackend,
    encoder: &'a mut wgpu::CommandEncoder,
    prepared: Option<Prepared>,
}

impl Backend for Preparing<'_> {
    fn limits(&self) -> Limits {
        self.backend.limits()
    }

    fn draw(&mut self, batches: &Batches) -> Result<(), DrawError> {
        self.prepared = Some(self.backend.encode(batches, self.encoder)?);
        Ok(())
    }

    fn has_mesh(&self, mesh: &VertexArray, topology: Topology) -> bool {
        self.backend.resources.meshes.has(mesh, topology)
    }

    fn read_back(&mut self, _: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        Err(DrawError::Unsupported("the host has not submitted these draws yet".into()))
    }
}

/// A flush that waits for the host's pass. Later flushes and texture updates do not change it.
///
/// Keep it until that pass is recorded, or, if the pass is in another encoder than the one given
/// to [`HostedWgpuBackend::prepare`], until both are submitted. Then drop it, to free its buffers.
#[must_use = "nothing reaches the screen until it is rendered"]
pub struct Prepared {
    commands: Commands,
    size_px: UVec2,
    route: Route,
    error: Option<DrawError>,
    _slot: Arc<()>,
}

impl Prepared {
    /// Draws into `pass`, which has the backend's [`PassFormat`] and the journal's size.
    ///
    /// Afterwards the viewport, scissor and blend constant are those of a new
    /// pass. The host sets its pipeline, bind groups and buffers again before it draws.
    pub fn render(&self, pass: &mut wgpu::RenderPass<'_>) {
        let size = self.size_px.as_vec2();
        pass.set_viewport(0.0, 0.0, size.x, size.y, 0.0, 1.0);
        self.commands.replay(pass);
    }

    /// Whether the draws meet the host's own colour and depth. If not, its pass could not give the
    /// right picture, so they went offscreen, and the result is blended over the host's colour.
    pub fn is_direct(&self) -> bool {
        self.route == Route::Direct
    }

    /// The first mistake in the frame. The draws it concerns are left out.
    pub fn error(&self) -> Option<&DrawError> {
        self.error.as_ref()
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size_px, route, error, .. } = self;
        f.debug_struct("Prepared")
            .field("size_px", size_px)
            .field("route", route)
            .field("error", error)
            .finish_non_exhaustive()
    }
}

/// Records `pass` for the host's pass, which has begun already, so that clearing takes a draw.
fn record_direct(
    flush: &mut Flush,
    commands: &mut Commands,
    pass: &Pass,
    formats: Formats,
) -> Result<(), DrawError> {
    let color = pass.color.clear.is_some();
    let depth = pass.depth.clear.is_some() && formats.has_depth();
    if color || depth {
        commands.set(whole(pass.size_px));
        commands.set(State::BlendConstant(pass.color.clear.unwrap_or_default()));
        let clear = Effect::Clear { color, depth };
        flush.resources.blit(flush.transfer.gpu, commands, clear, formats, None)?;
    }
    flush.record(commands, pass, formats);
    Ok(())
}

fn whole(size_px: UVec2) -> State {
    State::Scissor(PixelRect::new(0, 0, size_px.x, size_px.y))
}

/// wgpu's objection to something that the host supplied.
fn unsupported(error: DrawError, problem: &str) -> DrawError {
    match error {
        DrawError::Driver(reason) => DrawError::Unsupported(format!("{problem}: {reason}")),
        other => other,
    }
}
