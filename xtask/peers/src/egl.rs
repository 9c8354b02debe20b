//! An OpenGL context with no window, on the first EGL device that can make one.

use anyhow::{Context, Result};
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
use glutin::display::GlDisplay;

/// A context that is current on this thread for as long as it lives.
pub struct Headless {
    pub gl: glow::Context,
    display: Display,
    _context: PossiblyCurrentContext,
}

impl Headless {
    /// An OpenGL 3.3 core context.
    pub fn core() -> Result<Self> {
        Self::new(GlProfile::Core, Version::new(3, 3))
    }

    /// A context that has the old entry points too.
    pub fn compatibility() -> Result<Self> {
        Self::new(GlProfile::Compatibility, Version::new(2, 1))
    }

    /// The address of one of the context's functions.
    pub fn function(&self, name: &std::ffi::CStr) -> *const std::ffi::c_void {
        self.display.get_proc_address(name)
    }

    fn new(profile: GlProfile, version: Version) -> Result<Self> {
        let software = std::env::var_os("LIBGL_ALWAYS_SOFTWARE").is_some();
        Device::query_devices()?
            .filter(|device| !software || device.extensions().contains("EGL_MESA_device_software"))
            .find_map(|device| Self::on(&device, profile, version).ok())
            .context("no EGL device makes an OpenGL context")
    }

    fn on(device: &Device, profile: GlProfile, version: Version) -> Result<Self> {
        let template = ConfigTemplateBuilder::new()
            .with_api(Api::OPENGL)
            .with_surface_type(ConfigSurfaceTypes::empty());
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(ContextApi::OpenGl(Some(version)))
            .with_profile(profile);
        // SAFETY: no native handle is involved, and the functions are loaded from a current
        // context.
        unsafe {
            let display = Display::with_device(device, None)?;
            let config = display.find_configs(template.build())?.next().context("no config")?;
            let context = display.create_context(&config, &attributes.build(None))?;
            let _context = context.make_current_surfaceless()?;
            let gl =
                glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
            Ok(Self { gl, display, _context })
        }
    }
}
