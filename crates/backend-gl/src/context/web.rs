//! A WebGL 2 context on a canvas, which only ever receives a copy of the screen.

use std::sync::Arc;

use daybook_journal::{BackendOptions, DrawError};
use glam::UVec2;
use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawWindowHandle};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{HtmlCanvasElement, WebGl2RenderingContext, WebGlContextAttributes};

use super::{Context, GlApi};
use crate::device::Device;
use crate::targets::Target;

struct Canvas {
    element: HtmlCanvasElement,
    gl: WebGl2RenderingContext,
}

pub(crate) fn headless(apis: &[GlApi], _: BackendOptions) -> Result<Box<dyn Context>, DrawError> {
    let element =
        web_sys::window().and_then(|window| window.document()?.create_element("canvas").ok());
    let element = element.filter(|_| apis.contains(&GlApi::Es));
    open(
        element
            .ok_or_else(|| {
                DrawError::NoDriver("a browser has only WebGL, and only on a page".into())
            })?
            .unchecked_into(),
    )
}

pub(crate) fn windowed(
    window: Arc<impl HasWindowHandle + HasDisplayHandle + 'static>,
    _: BackendOptions,
) -> Result<Box<dyn Context>, DrawError> {
    let Ok(RawWindowHandle::WebCanvas(handle)) =
        window.window_handle().map(|handle| handle.as_raw())
    else {
        return Err(DrawError::NoDriver("the window is not a canvas".into()));
    };
    // SAFETY: such a handle points to the canvas's `JsValue` for as long as `window` lives.
    open(unsafe { handle.obj.cast::<JsValue>().as_ref() }.clone().unchecked_into())
}

fn open(element: HtmlCanvasElement) -> Result<Box<dyn Context>, DrawError> {
    let attributes = WebGlContextAttributes::new();
    attributes.set_alpha(false);
    attributes.set_antialias(false);
    attributes.set_depth(false);
    let gl = element.get_context_with_context_options("webgl2", &attributes).ok().flatten();
    let gl = gl
        .ok_or_else(|| DrawError::NoDriver("this browser gives no WebGL 2 context".into()))?
        .unchecked_into();
    Ok(Box::new(Canvas { element, gl }))
}

impl Context for Canvas {
    fn make_current(&self) -> Result<(), DrawError> {
        if self.gl.is_context_lost() {
            Err(DrawError::ContextLost("the browser took the WebGL context away".into()))
        } else {
            Ok(())
        }
    }

    fn load(&self) -> glow::Context {
        glow::Context::from_webgl2_context(self.gl.clone())
    }

    fn present(&self, gl: &Device, screen: &mut Target) -> Result<(), DrawError> {
        // Setting a side clears the canvas even if it has that size already.
        if UVec2::new(self.element.width(), self.element.height()) != screen.size_px {
            self.element.set_width(screen.size_px.x);
            self.element.set_height(screen.size_px.y);
        }
        screen.copy_out(gl, None, screen.size_px.y, None);
        Ok(())
    }
}

/// A page may have only a few contexts, and the browser would otherwise take back one that is in
/// use.
impl Drop for Canvas {
    fn drop(&mut self) {
        if let Some(extension) = self
            .gl
            .get_extension("WEBGL_lose_context")
            .ok()
            .flatten()
            .filter(|_| !self.element.is_connected())
        {
            extension.unchecked_into::<web_sys::WebglLoseContext>().lose_context();
        }
    }
}
