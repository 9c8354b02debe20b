//! A context on an EGL device, which needs no display server with Mesa or with NVIDIA's driver.

use daybook_journal::ir::WantedGpu;
use daybook_journal::{BackendOptions, DrawError};
use glow::HasContext;
use glutin::api::egl::context::PossiblyCurrentContext;
use glutin::api::egl::device::Device;
use glutin::api::egl::display::Display;
use glutin::display::{DisplayApiPreference, GetGlDisplay};
use glutin::prelude::*;
use raw_window_handle::RawWindowHandle;

use super::{Context, Failure, GlApi, choose_config, create_context, runtime_error};

pub(super) const ADVICE: &str = "install EGL and your GPU's driver, or Mesa \
    (on Debian and Ubuntu: libegl1, libegl-mesa0 and libgl1-mesa-dri)";

pub(super) fn window_api(_window: RawWindowHandle) -> DisplayApiPreference {
    DisplayApiPreference::Egl
}

pub(super) struct Headless(PossiblyCurrentContext);

impl Headless {
    pub(super) fn new(api: GlApi, options: BackendOptions) -> Result<Self, Failure> {
        let devices =
            Device::query_devices().map_err(|error| format!("no EGL devices: {error}"))?;
        let is_software =
            |device: &Device| device.extensions().contains("EGL_MESA_device_software");
        let wants_software = std::env::var("LIBGL_ALWAYS_SOFTWARE")
            .is_ok_and(|it| !["", "0", "false", "no"].contains(&&*it.to_lowercase()));
        let mut devices: Vec<_> = devices.collect();
        devices.sort_by_key(|device| is_software(device) != wants_software);
        let (wanted, mut others, mut failure) =
            (WantedGpu::from_env(), Vec::new(), "no EGL devices".into());
        for device in &devices {
            match Self::on_device(device, api, options) {
                Ok(context) => {
                    // SAFETY: the context is current.
                    let name = unsafe { context.load().get_parameter_string(glow::RENDERER) };
                    if wanted.is(&name) {
                        return Ok(context);
                    }
                    others.push(name);
                }
                Err(error) => failure = error,
            }
        }
        Err(if others.is_empty() { failure } else { wanted.is_none_of(&others).into() })
    }

    fn on_device(device: &Device, api: GlApi, options: BackendOptions) -> Result<Self, Failure> {
        // SAFETY: no native display or window is involved.
        let context = unsafe {
            let display = Display::with_device(device, None)?;
            let config = choose_config(&display, api, None)?;
            create_context(&display, &config, api, None, options)?
        };
        Ok(Self(context.make_current_surfaceless()?))
    }
}

impl Context for Headless {
    fn make_current(&self) -> Result<(), DrawError> {
        if self.0.is_current() {
            return Ok(());
        }
        self.0.make_current_surfaceless().map_err(runtime_error)
    }

    fn load(&self) -> glow::Context {
        super::load_from(&self.0.display())
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        // EGL puts off destroying a context for as long as it is current.
        if self.0.is_current() {
            _ = self.0.make_not_current_in_place();
        }
    }
}
