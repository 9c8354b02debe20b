//! A host's own context and framebuffer, made without Daybook.

use std::sync::Arc;

use daybook::glow_0_18::HostedGlBackend;
use daybook::glow_0_18::glow::{self, HasContext};
use daybook::{BackendOptions, GlApi, Msaa, Pixels};
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;

use crate::support::{Picture, Pictures};

/// The context is current from `new` on, so a thread has one host at a time.
pub(crate) struct Host {
    pub(crate) gl: Arc<glow::Context>,
    pub(crate) api: GlApi,
    context: PossiblyCurrentContext,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Framebuffer {
    pub(crate) name: glow::Framebuffer,
    size: [i32; 2],
    format: u32,
    samples: i32,
}

impl Host {
    /// One after the other, a host on OpenGL and one on OpenGL ES.
    pub(crate) fn each() -> impl Iterator<Item = Self> {
        [GlApi::Desktop, GlApi::Es].into_iter().map(Self::new)
    }

    pub(crate) fn new(api: GlApi) -> Self {
        let (config_api, context_api) = match api {
            GlApi::Es => (Api::GLES3, ContextApi::Gles(Some(Version::new(3, 0)))),
            _ => (Api::OPENGL, ContextApi::OpenGl(Some(Version::new(3, 3)))),
        };
        let template = ConfigTemplateBuilder::new()
            .with_api(config_api)
            .with_surface_type(ConfigSurfaceTypes::empty());
        let attributes = ContextAttributesBuilder::new().with_context_api(context_api).build(None);
        // SAFETY: no native display or window is involved, and the context is current when loaded.
        let open = |device: Device| unsafe {
            let display = Display::with_device(&device, None).ok()?;
            let config = display.find_configs(template.clone().build()).ok()?.next()?;
            let context = display.create_context(&config, &attributes).ok()?;
            let context = context.make_current_surfaceless().ok()?;
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            Some(Self { gl: gl.into(), api, context })
        };
        Device::query_devices().unwrap().find_map(open).expect("an EGL device has this API")
    }

    pub(crate) fn backend(&self, framebuffer: Framebuffer, msaa: Msaa) -> HostedGlBackend {
        let mut options = BackendOptions::default();
        options.msaa = msaa;
        options.fast_paths = self.api == GlApi::Desktop;
        // SAFETY: the context is current, and each test drops its backends before its host.
        unsafe { HostedGlBackend::new(self.gl.clone(), Some(framebuffer.name), options) }.unwrap()
    }

    /// egui's own painter, which has another version of glow.
    pub(crate) fn egui_painter(&self) -> egui_glow::Painter {
        let display = self.context.display();
        // SAFETY: the context is current.
        let gl = unsafe {
            egui_glow::glow::Context::from_loader_function_cstr(|name| {
                display.get_proc_address(name)
            })
        };
        egui_glow::Painter::new(gl.into(), "", None, false).unwrap()
    }

    /// A framebuffer of one colour and a depth of 0.25, which is left bound.
    pub(crate) fn framebuffer(&self, size: [u32; 2], format: u32, samples: i32) -> Framebuffer {
        use glow::{FRAMEBUFFER, RENDERBUFFER};
        let (gl, [width, height]) = (&self.gl, size.map(|side| side as i32));
        let attachments =
            [(glow::COLOR_ATTACHMENT0, format), (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT16)];
        // SAFETY: the context is current.
        unsafe {
            let name = gl.create_framebuffer().unwrap();
            gl.bind_framebuffer(FRAMEBUFFER, Some(name));
            for (attachment, format) in attachments {
                let buffer = gl.create_renderbuffer().ok();
                gl.bind_renderbuffer(RENDERBUFFER, buffer);
                gl.renderbuffer_storage_multisample(RENDERBUFFER, samples, format, width, height);
                gl.framebuffer_renderbuffer(FRAMEBUFFER, attachment, RENDERBUFFER, buffer);
            }
            gl.clear_buffer_f32_slice(glow::COLOR, 0, &[1.0; 4]);
            gl.clear_buffer_f32_slice(glow::DEPTH, 0, &[0.25]);
            Framebuffer { name, size: [width, height], format, samples }
        }
    }

    /// Paints the lowest row, as the picture is seen, blue.
    pub(crate) fn paint_bottom_row(&self, framebuffer: Framebuffer) {
        let gl = &self.gl;
        // SAFETY: the context is current.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer.name));
            gl.enable(glow::SCISSOR_TEST);
            gl.scissor(0, 0, framebuffer.size[0], 1);
            gl.clear_buffer_f32_slice(glow::COLOR, 0, &[0.0, 0.0, 1.0, 1.0]);
            gl.disable(glow::SCISSOR_TEST);
        }
    }

    /// What a window would show, from the usual state.
    pub(crate) fn read(&self, framebuffer: Framebuffer) -> Pictures {
        let label = format!("{:?}-{:#x}-{}", self.api, framebuffer.format, framebuffer.samples);
        Picture::new(label, self.pixels(framebuffer)).into()
    }

    pub(crate) fn pixels(&self, framebuffer: Framebuffer) -> Pixels {
        use glow::{COLOR_BUFFER_BIT, NEAREST, RGBA, UNSIGNED_BYTE};
        let Framebuffer { name, size: [width, height], format, .. } = framebuffer;
        let (gl, size) = (&self.gl, [width as u32, height as u32]);
        let resolved = self.framebuffer(size, format, 0);
        let mut rgba = vec![0; (width * height * 4) as usize];
        // SAFETY: the context is current, rows are packed tightly, and `rgba` has room for them.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(name));
            gl.blit_framebuffer(
                0,
                0,
                width,
                height,
                0,
                0,
                width,
                height,
                COLOR_BUFFER_BIT,
                NEAREST,
            );
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(resolved.name));
            let pixels = glow::PixelPackData::Slice(Some(&mut rgba));
            gl.read_pixels(0, 0, width, height, RGBA, UNSIGNED_BYTE, pixels);
            assert_eq!(gl.get_error(), glow::NO_ERROR);
        }
        let top_first = rgba.rchunks(width as usize * 4).flatten().copied().collect();
        Pixels::new(size.into(), top_first).unwrap()
    }

    /// A 2D texture with one level and OpenGL's default filters, which ask for more.
    pub(crate) fn texture(
        &self,
        format: u32,
        [width, height]: [i32; 2],
        rgba: &[u8],
    ) -> glow::Texture {
        use glow::{RGBA, TEXTURE_2D, UNSIGNED_BYTE};
        assert_eq!(rgba.len(), (width * height * 4) as usize);
        let (gl, pixels) = (&self.gl, glow::PixelUnpackData::Slice(Some(rgba)));
        // SAFETY: the context is current, rows are unpacked tightly, and `rgba` holds them all.
        unsafe {
            let name = gl.create_texture().unwrap();
            gl.bind_texture(TEXTURE_2D, Some(name));
            gl.tex_image_2d(
                TEXTURE_2D,
                0,
                format as i32,
                width,
                height,
                0,
                RGBA,
                UNSIGNED_BYTE,
                pixels,
            );
            name
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        _ = self.context.make_not_current_in_place();
    }
}
