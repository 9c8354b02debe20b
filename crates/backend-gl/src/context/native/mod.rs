//! Makes OpenGL contexts: for a window through glutin, and with no display in each platform's way.

#[cfg_attr(target_os = "macos", path = "cgl.rs")]
#[cfg_attr(windows, path = "wgl.rs")]
#[cfg_attr(not(any(target_os = "macos", windows)), path = "egl.rs")]
mod platform;
mod window;

use std::sync::Arc;

use daybook_journal::{BackendOptions, DrawError};
use glutin::config::{Api, ColorBufferType, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Robustness, Version};
use glutin::error::{Error, ErrorKind};
use glutin::prelude::*;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawWindowHandle};

use self::window::WindowContext;
use super::{Context, GlApi};

impl GlApi {
    fn name(self) -> &'static str {
        match self {
            Self::Desktop => "OpenGL 3.3",
            Self::Es => "OpenGL ES 3.0",
        }
    }
}

pub(crate) fn headless(
    apis: &[GlApi],
    options: BackendOptions,
) -> Result<Box<dyn Context>, DrawError> {
    first_that_opens(apis, |api| platform::Headless::new(api, options))
}

pub(crate) fn windowed(
    window: Arc<impl HasWindowHandle + HasDisplayHandle + 'static>,
    options: BackendOptions,
) -> Result<Box<dyn Context>, DrawError> {
    first_that_opens(GlApi::ALL, |api| WindowContext::new(Arc::clone(&window), api, options))
}

fn load_from(display: &impl GlDisplay) -> glow::Context {
    // SAFETY: the context is current, and these are its own functions.
    unsafe { glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name)) }
}

/// Why a context could not be made.
type Failure = Box<dyn std::error::Error>;

fn first_that_opens<C: Context + 'static>(
    apis: &[GlApi],
    open: impl Fn(GlApi) -> Result<C, Failure>,
) -> Result<Box<dyn Context>, DrawError> {
    let mut message = String::new();
    for &api in apis {
        match open(api) {
            Ok(context) => return Ok(Box::new(context)),
            Err(failure) => message += &format!("{} failed ({failure}); ", api.name()),
        }
    }
    Err(DrawError::NoDriver(message + platform::ADVICE))
}

/// The leanest 8-bit config, as a surface only ever receives a copy of the finished picture.
///
/// # Safety
/// `window` is alive.
unsafe fn choose_config<D: GlDisplay>(
    display: &D,
    api: GlApi,
    window: Option<RawWindowHandle>,
) -> Result<D::Config, Failure> {
    let template = ConfigTemplateBuilder::new()
        .with_api(if api == GlApi::Es { Api::GLES3 } else { Api::OPENGL })
        .with_alpha_size(0)
        .with_depth_size(0)
        .with_stencil_size(0);
    let template = match window {
        Some(window) => template.compatible_with_native_window(window),
        None => template.with_surface_type(ConfigSurfaceTypes::empty()),
    };
    let rgb8 = Some(ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 });
    // SAFETY: as the caller promises.
    let config = unsafe { display.find_configs(template.build()) }?
        .filter(|config| config.num_samples() <= 1)
        // Windows also lists the formats of its own software renderer, which has only OpenGL 1.1.
        .min_by_key(|it| {
            (
                !it.hardware_accelerated(),
                it.color_buffer_type() != rgb8,
                it.alpha_size(),
                it.depth_size(),
            )
        });
    Ok(config.ok_or("the driver has no pixel format for it")?)
}

/// A context that reports a reset of the GPU, where the driver offers that.
///
/// # Safety
/// `window` outlives the context.
unsafe fn create_context<D: GlDisplay>(
    display: &D,
    config: &D::Config,
    api: GlApi,
    window: Option<RawWindowHandle>,
    options: BackendOptions,
) -> Result<D::NotCurrentContext, Error> {
    let create = |robustness| {
        let attributes = ContextAttributesBuilder::new()
            .with_context_api(match api {
                GlApi::Desktop => ContextApi::OpenGl(Some(Version::new(3, 3))),
                GlApi::Es => ContextApi::Gles(Some(Version::new(3, 0))),
            })
            .with_debug(options.validation)
            .with_robustness(robustness);
        // SAFETY: as the caller promises.
        unsafe { display.create_context(config, &attributes.build(window)) }
    };
    create(Robustness::RobustLoseContextOnReset).or_else(|_| create(Robustness::NotRobust))
}

/// Sorts the failure of a context that worked before by what the program can do about it.
fn runtime_error(error: Error) -> DrawError {
    use ErrorKind::*;
    match error.error_kind() {
        ContextLost | BadContext | BadDisplay | InitializationFailed => {
            DrawError::ContextLost(error.to_string())
        }
        BadSurface | BadCurrentSurface | BadNativeWindow => {
            DrawError::SurfaceLost(error.to_string())
        }
        _ => DrawError::Driver(error.to_string()),
    }
}
