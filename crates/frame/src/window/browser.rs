//! What is particular to a canvas. Nothing may block there: the browser runs the loop, and a
//! backend is opened by a task that wakes the loop when it is done.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Once};

use daybook_journal::{Backend, BackendOptions, DrawError};
use wasm_bindgen::closure::Closure;
use winit::event_loop::EventLoop;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::WindowAttributes;

use super::app::{App, check_size};
use super::{NativeWindow, Window};
use crate::clipboard::Clipboard;
use crate::error::Result;
use crate::{BackendKind, Env, FrameError, Node, page, show_error};

pub(super) const CLIPBOARD: Clipboard = Clipboard::Page;
/// How often to look whether a lost WebGL context is back.
const RESTORE_POLL_MS: u32 = 100;

/// A panic would otherwise say nothing but "unreachable".
pub(super) fn show_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let earlier = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            earlier(panic);
            show_error(panic);
        }));
    });
}

pub(super) fn run(settings: Window, root: Node) -> Result {
    start(settings, root).inspect_err(|error| show_error(error))
}

fn start(settings: Window, root: Node) -> Result {
    check_size(settings.size)?;
    let kind = Rc::new(Cell::new(settings.backend.map_or_else(BackendKind::from_env, Ok)?));
    let event_loop = EventLoop::new().map_err(|error| FrameError::Window(error.to_string()))?;
    let (proxy, opened, mut is_opening) =
        (event_loop.create_proxy(), Rc::new(Cell::new(None)), false);
    let open = move |window, options| {
        if let Some(backend) = opened.take() {
            is_opening = false;
            return Result::map(backend, Some);
        }
        if !std::mem::replace(&mut is_opening, true) {
            let (kind, opened, proxy) = (Rc::clone(&kind), Rc::clone(&opened), proxy.clone());
            wasm_bindgen_futures::spawn_local(async move {
                opened.set(Some(open_backend(&kind, window, options).await));
                proxy.send_event(()).ok();
            });
        }
        Ok(None)
    };
    let app = App::new(settings, open, root, &event_loop);
    event_loop.spawn_app(app);
    Ok(())
}

/// A canvas keeps the first API that it is given, so `kind` remembers a fall back.
async fn open_backend(
    kind: &Cell<BackendKind>,
    window: Arc<NativeWindow>,
    options: BackendOptions,
) -> Result<Box<dyn Backend>, DrawError> {
    #[cfg(feature = "wgpu")]
    if kind.get() == BackendKind::Wgpu {
        match daybook_backend_wgpu::WgpuBackend::windowed(Arc::clone(&window), options).await {
            Err(DrawError::NoDriver(_)) if cfg!(feature = "gl") => {}
            opened => return Ok(Box::new(opened?)),
        }
    }
    if kind.replace(BackendKind::Gl) == BackendKind::Wgpu {
        page::warn("There is no WebGPU, so WebGL 2 is used.");
    }
    loop {
        match BackendKind::Gl.windowed(Arc::clone(&window), options) {
            Err(DrawError::ContextLost(_)) => page::sleep(RESTORE_POLL_MS).await,
            opened => return opened,
        }
    }
}

pub(super) fn attributes(settings: &Window, env: &Env) -> WindowAttributes {
    let waker = env.waker();
    let wake = Closure::<dyn Fn()>::new(move || waker.wake_by_ref()).into_js_value();
    let canvas = page::take_canvas(settings.size.x, settings.size.y, wake);
    page::set_title(&settings.title);
    WindowAttributes::default().with_canvas(Some(canvas))
}
