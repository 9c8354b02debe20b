//! Framebuffers. The screen is one like any other, with its top row first, and is turned over only
//! when it is copied to a window or a host. So edges, winding and depth are the same everywhere.

use std::rc::Rc;

use daybook_base::Id;
use daybook_journal::ir::{Cache, Origin, Pass, PixelCopy, Storage, StorageFormat};
use daybook_journal::{DrawError, PixelRect};
use glam::{IVec2, UVec2};
use glow::{COLOR_ATTACHMENT0, DRAW_FRAMEBUFFER, HasContext, READ_FRAMEBUFFER};

use crate::device::{Device, unknown};
use crate::objects::{self, Object};
use crate::settings::Setting;
use crate::textures::{Format, TextureCopy};

#[derive(Default)]
pub(crate) struct Targets {
    screen: Option<Target>,
    offscreen: Cache<Id, Target>,
}

impl Targets {
    /// Gives the screen this size. It starts afresh if it had another.
    pub(crate) fn fit_screen(&mut self, gl: &Rc<Device>, size_px: UVec2) -> Result<(), DrawError> {
        if self.screen.as_ref().is_none_or(|screen| screen.size_px != size_px) {
            // The old one goes first, so that both are never in memory.
            self.screen = None;
            self.screen =
                Some(Target::new(gl, size_px, StorageFormat::Rgba8, gl.limits.screen_samples)?);
        }
        Ok(())
    }

    /// The screen, which has no size before the first draw.
    pub(crate) fn screen(&mut self) -> Result<&mut Target, DrawError> {
        self.screen.as_mut().ok_or(DrawError::ZeroSize { size_px: UVec2::ZERO })
    }

    pub(crate) fn get(&mut self, id: Id) -> Option<&mut Target> {
        self.offscreen.get_mut(&id)
    }

    pub(crate) fn get_or_create(
        &mut self,
        gl: &Rc<Device>,
        storage: &Storage,
    ) -> Result<&mut Target, DrawError> {
        self.offscreen.get_or_create(storage.id(), || match storage.origin() {
            Origin::Target(msaa) => Ok((
                storage.liveness(),
                Target::new(gl, storage.size_px(), storage.format(), msaa.samples())?,
            )),
            other => Err(unknown(other)),
        })
    }

    pub(crate) fn copy(&mut self, gl: &Rc<Device>, copy: &PixelCopy) -> Result<(), DrawError> {
        let from = match &copy.from {
            Some(storage) => self.get_or_create(gl, storage)?,
            None => self.screen()?,
        };
        let from = from.resolve(gl);
        let to = self.get_or_create(gl, &copy.to)?;
        to.color.mark_changed();
        let sides = |origin: UVec2| [origin, origin + copy.region.size].map(|it| it.as_ivec2());
        blit_sides(
            gl,
            [Some(from), Some(to.resolved.name())],
            [copy.region.origin, copy.to_origin].map(sides),
            None,
        );
        Ok(())
    }

    pub(crate) fn sweep(&mut self) {
        self.offscreen.sweep(|_, _| {});
    }
}

/// Something to draw into and then sample.
pub(crate) struct Target {
    pub(crate) size_px: UVec2,
    samples: u32,
    /// Has `color` attached, which in a target without colour holds the depths.
    resolved: Object<objects::Framebuffer>,
    pub(crate) color: TextureCopy,
    multisampled: Option<Multisampled>,
    /// Added by the first pass that needs it. Most 2D targets never do.
    depth: Option<Object<objects::Renderbuffer>>,
    /// Whether that holds depths which the next pass goes on with.
    has_depths: bool,
}

struct Multisampled {
    framebuffer: Object<objects::Framebuffer>,
    _color: Object<objects::Renderbuffer>,
    is_resolved: bool,
}

impl Target {
    /// A transparent target.
    fn new(
        gl: &Rc<Device>,
        size_px: UVec2,
        format: StorageFormat,
        samples: u32,
    ) -> Result<Self, DrawError> {
        let color = TextureCopy::new(gl, size_px, None, format)?;
        let resolved = Object::<objects::Framebuffer>::new(gl)?;
        draw_into(gl, Some(resolved.name()), size_px);
        let (texture, has_color) = (Some(color.name()), format != StorageFormat::Depth24);
        let attachment = if has_color { COLOR_ATTACHMENT0 } else { glow::DEPTH_ATTACHMENT };
        // SAFETY: the context is current.
        unsafe {
            gl.framebuffer_texture_2d(DRAW_FRAMEBUFFER, attachment, glow::TEXTURE_2D, texture, 0);
        };
        if !has_color {
            gl.set(Setting::Framebuffer(READ_FRAMEBUFFER, Some(resolved.name())));
            // SAFETY: the context is current. Both are state of a framebuffer of our own.
            unsafe {
                gl.draw_buffers(&[glow::NONE]);
                gl.read_buffer(glow::NONE);
            }
        }
        check_complete(gl)?;
        let mut target = Self {
            size_px,
            samples,
            resolved,
            color,
            multisampled: None,
            depth: None,
            has_depths: false,
        };
        if samples > 1 {
            let framebuffer = Object::<objects::Framebuffer>::new(gl)?;
            draw_into(gl, Some(framebuffer.name()), size_px);
            let _color = target.attach(gl, COLOR_ATTACHMENT0, format)?;
            target.multisampled = Some(Multisampled { framebuffer, _color, is_resolved: false });
        }
        clear_color(gl, [0.0; 4]);
        Ok(target)
    }

    /// Directs draws to this target.
    pub(crate) fn bind(&mut self, gl: &Device) {
        self.color.mark_changed();
        let framebuffer = match &mut self.multisampled {
            Some(multisampled) => {
                multisampled.is_resolved = false;
                &multisampled.framebuffer
            }
            None => &self.resolved,
        };
        draw_into(gl, Some(framebuffer.name()), self.size_px);
    }

    /// Binds the target, and clears what the pass asks for.
    pub(crate) fn begin_pass(&mut self, gl: &Rc<Device>, pass: &Pass) -> Result<(), DrawError> {
        self.bind(gl);
        if let Some(color) = pass.color.clear {
            clear_color(gl, color);
        }
        // Depths are cleared only once a pass has a use for them.
        self.has_depths &= pass.depth.clear.is_none();
        if pass.depth.is_used && !self.has_depths {
            if self.depth.is_none() && pass.color.is_used {
                self.depth = Some(self.attach(gl, glow::DEPTH_ATTACHMENT, pass.depth.format)?);
            }
            gl.enable(glow::SCISSOR_TEST, false);
            gl.set(Setting::DepthMask(true));
            // SAFETY: the context is current, and a depth has one value.
            unsafe { gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[1.0]) };
            self.has_depths = true;
        }
        Ok(())
    }

    /// Resolves the samples, and tells the driver which buffers it need not store.
    pub(crate) fn end_pass(&mut self, gl: &Device, pass: &Pass) {
        let drops_depths = self.has_depths && !pass.depth.is_kept;
        self.has_depths &= pass.depth.is_kept;
        if drops_depths {
            invalidate(gl, DRAW_FRAMEBUFFER, glow::DEPTH_ATTACHMENT);
        }
        // The screen is never sampled, so while its samples are kept it waits to be shown or read.
        if pass.target.is_some() || !pass.color.is_kept {
            self.resolve(gl);
        }
        if self.multisampled.is_some() && !pass.color.is_kept {
            invalidate(gl, READ_FRAMEBUFFER, COLOR_ATTACHMENT0);
        }
    }

    /// Makes the next pass start as it would with a new depth buffer.
    #[cfg(feature = "host")]
    pub(crate) fn forget_depths(&mut self) {
        self.has_depths = false;
    }

    /// Brings `color` up to date with the samples, and returns the framebuffer that holds it.
    pub(crate) fn resolve(&mut self, gl: &Device) -> glow::Framebuffer {
        let resolved = self.resolved.name();
        if let Some(multisampled) = self.multisampled.as_mut().filter(|it| !it.is_resolved) {
            multisampled.is_resolved = true;
            gl.set(Setting::Framebuffer(DRAW_FRAMEBUFFER, Some(resolved)));
            invalidate(gl, DRAW_FRAMEBUFFER, COLOR_ATTACHMENT0);
            let rows = [0, self.size_px.y as i32];
            blit(
                gl,
                Some(multisampled.framebuffer.name()),
                Some(resolved),
                self.size_px,
                rows,
                None,
            );
        }
        resolved
    }

    /// Copies the picture, or only `part`, to a framebuffer whose rows count upwards, with its top
    /// at row `top`.
    pub(crate) fn copy_out(
        &mut self,
        gl: &Device,
        to: Option<glow::Framebuffer>,
        top: u32,
        part: Option<PixelRect>,
    ) {
        let from = Some(self.resolve(gl));
        blit(
            gl,
            from,
            to,
            self.size_px,
            [top as i32, top as i32 - self.size_px.y as i32],
            part.map(|part| upside_down(part, top)),
        );
    }

    /// Fills `part` of `color` from a framebuffer whose rows count upwards. Returns whether that is
    /// all there is to fill: a blit cannot reach the samples of a multisampled target.
    #[cfg(feature = "host")]
    pub(crate) fn copy_in(
        &mut self,
        gl: &Device,
        from: Option<glow::Framebuffer>,
        part: PixelRect,
    ) -> bool {
        blit(
            gl,
            from,
            Some(self.resolved.name()),
            self.size_px,
            [self.size_px.y as i32, 0],
            Some(part),
        );
        self.multisampled.is_none()
    }

    /// Adds a renderbuffer of this target's shape to the bound framebuffer.
    fn attach(
        &self,
        gl: &Rc<Device>,
        attachment: u32,
        format: StorageFormat,
    ) -> Result<Object<objects::Renderbuffer>, DrawError> {
        use glow::RENDERBUFFER;
        let format = Format::of(format)?.stored;
        let buffer = Object::<objects::Renderbuffer>::new(gl)?;
        gl.set(Setting::Renderbuffer(Some(buffer.name())));
        // To OpenGL, even one sample means multisampling.
        let samples = if self.samples > 1 { self.samples as i32 } else { 0 };
        let [width, height] = self.size_px.as_ivec2().to_array();
        // SAFETY: the context is current.
        unsafe {
            gl.renderbuffer_storage_multisample(RENDERBUFFER, samples, format, width, height);
            gl.framebuffer_renderbuffer(
                DRAW_FRAMEBUFFER,
                attachment,
                RENDERBUFFER,
                Some(buffer.name()),
            );
        }
        check_complete(gl).map(|()| buffer)
    }
}

/// Directs draws to this much of a framebuffer.
pub(crate) fn draw_into(gl: &Device, framebuffer: Option<glow::Framebuffer>, size_px: UVec2) {
    gl.set(Setting::Framebuffer(DRAW_FRAMEBUFFER, framebuffer));
    gl.set(Setting::Viewport([0, 0, size_px.x as i32, size_px.y as i32]));
}

/// Where `part` of a picture is in a framebuffer whose rows count upwards from `top` less its
/// height.
pub(crate) fn upside_down(part: PixelRect, top: u32) -> PixelRect {
    PixelRect { origin: part.origin.with_y(top - part.origin.y - part.size.y), ..part }
}

pub(crate) fn set_scissor(gl: &Device, scissor: Option<PixelRect>) {
    gl.enable(glow::SCISSOR_TEST, scissor.is_some());
    if let Some(PixelRect { origin, size }) = scissor {
        gl.set(Setting::Scissor([origin.x, origin.y, size.x, size.y].map(|value| value as i32)));
    }
}

pub(crate) fn check_complete(gl: &Device) -> Result<(), DrawError> {
    // SAFETY: the context is current.
    let status = unsafe { gl.check_framebuffer_status(DRAW_FRAMEBUFFER) };
    gl.check()?;
    if status != glow::FRAMEBUFFER_COMPLETE {
        return Err(DrawError::Unsupported(format!("a framebuffer is incomplete ({status:#06x})")));
    }
    Ok(())
}

pub(crate) fn clear_color(gl: &Device, color: [f32; 4]) {
    gl.enable(glow::SCISSOR_TEST, false);
    gl.set(Setting::ColorMask([true; 4]));
    // SAFETY: the context is current, and a colour has four values.
    unsafe { gl.clear_buffer_f32_slice(glow::COLOR, 0, &color) };
}

/// Says that an attachment of the bound framebuffer holds nothing that is needed.
fn invalidate(gl: &Device, framebuffer: u32, attachment: u32) {
    if gl.fast_paths.invalidation {
        // SAFETY: the context is current, and has this function.
        unsafe { gl.invalidate_framebuffer(framebuffer, &[attachment]) };
    }
}

/// Copies `size_px` of colour from the origin to between two rows, which may be in either order.
fn blit(
    gl: &Device,
    from: Option<glow::Framebuffer>,
    to: Option<glow::Framebuffer>,
    size_px: UVec2,
    [first_row, last_row]: [i32; 2],
    scissor: Option<PixelRect>,
) {
    let written = [IVec2::new(0, first_row), IVec2::new(size_px.x as i32, last_row)];
    blit_sides(gl, [from, to], [[IVec2::ZERO, size_px.as_ivec2()], written], scissor);
}

/// Copies colour from between two corners of one framebuffer to between two of another.
fn blit_sides(
    gl: &Device,
    [from, to]: [Option<glow::Framebuffer>; 2],
    [[a, b], [c, d]]: [[IVec2; 2]; 2],
    scissor: Option<PixelRect>,
) {
    gl.set(Setting::Framebuffer(READ_FRAMEBUFFER, from));
    gl.set(Setting::Framebuffer(DRAW_FRAMEBUFFER, to));
    set_scissor(gl, scissor);
    let (mask, filter) = (glow::COLOR_BUFFER_BIT, glow::NEAREST);
    // SAFETY: the context is current.
    unsafe { gl.blit_framebuffer(a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y, mask, filter) };
}
