//! A bare CGL context. glutin's goes through AppKit, which waits for the main thread's run loop,
//! and a headless program has none.

use std::ptr;

use cgl::{CGLContextObj, CGLError};
use daybook_journal::{BackendOptions, DrawError};
use glutin::display::{Display, DisplayApiPreference};
use raw_window_handle::{AppKitDisplayHandle, RawWindowHandle};

use super::{Context, Failure, GlApi};

pub(super) const ADVICE: &str = "macOS has OpenGL 3.3 and no OpenGL ES; or use the wgpu backend";

/// `kCGLOGLPVersion_3_2_Core`, which gives the newest core profile that there is.
const CORE_PROFILE: cgl::CGLPixelFormatAttribute = 0x3200;

pub(super) fn window_api(_window: RawWindowHandle) -> DisplayApiPreference {
    DisplayApiPreference::Cgl
}

pub(super) struct Headless {
    context: CGLContextObj,
    functions: Display,
}

impl Headless {
    pub(super) fn new(api: GlApi, _options: BackendOptions) -> Result<Self, Failure> {
        if api != GlApi::Desktop {
            return Err("CGL does not have it".into());
        }
        let attributes =
            [cgl::kCGLPFAOpenGLProfile, CORE_PROFILE, cgl::kCGLPFAAllowOfflineRenderers, 0];
        let (mut format, mut count, mut context) = (ptr::null_mut(), 0, ptr::null_mut());
        // SAFETY: the attributes end in 0, the outputs are live variables, and the context keeps
        // a reference of its own to the pixel format.
        unsafe {
            let functions =
                Display::new(AppKitDisplayHandle::new().into(), DisplayApiPreference::Cgl)?;
            check(cgl::CGLChoosePixelFormat(attributes.as_ptr(), &mut format, &mut count))?;
            let status = cgl::CGLCreateContext(format, ptr::null_mut(), &mut context);
            cgl::CGLDestroyPixelFormat(format);
            check(status)?;
            Ok(Self { context, functions })
        }
    }
}

impl Context for Headless {
    fn make_current(&self) -> Result<(), DrawError> {
        // SAFETY: the context is alive, and never leaves this thread.
        check(unsafe { cgl::CGLSetCurrentContext(self.context) }).map_err(DrawError::ContextLost)
    }

    fn load(&self) -> glow::Context {
        super::load_from(&self.functions)
    }
}

impl Drop for Headless {
    fn drop(&mut self) {
        // SAFETY: the context is alive, and is not left current once it is destroyed.
        unsafe {
            if cgl::CGLGetCurrentContext() == self.context {
                cgl::CGLSetCurrentContext(ptr::null_mut());
            }
            cgl::CGLDestroyContext(self.context);
        }
    }
}

fn check(status: CGLError) -> Result<(), String> {
    if status == cgl::kCGLNoError { Ok(()) } else { Err(format!("CGL error {status}")) }
}
