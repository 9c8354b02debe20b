//! What is particular to a window on the desktop.

use std::sync::Arc;

use daybook_journal::BackendOptions;
use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
use winit::window::WindowAttributes;

use super::app::{App, check_size};
use super::output::Opened;
use super::{NativeWindow, Window};
use crate::clipboard::Clipboard;
use crate::error::Result;
use crate::{BackendKind, Env, FrameError, Node};

pub(super) const CLIPBOARD: Clipboard = Clipboard::System(None);

pub(super) fn run(settings: Window, root: Node) -> Result {
    let kind = settings.backend.map_or_else(BackendKind::from_env, Ok)?;
    run_with(settings, move |window, options| kind.windowed(window, options).map(Some), root)
}

pub(super) fn run_with(
    settings: Window,
    open: impl FnMut(Arc<NativeWindow>, BackendOptions) -> Opened,
    root: Node,
) -> Result {
    check_size(settings.size)?;
    let event_loop = event_loop()?;
    let mut app = App::new(settings, open, root, &event_loop);
    let ended = event_loop.run_app(&mut app).map_err(|error| FrameError::Window(error.to_string()));
    app.error.map_or(ended, Err)
}

pub(super) fn attributes(settings: &Window, _: &Env) -> WindowAttributes {
    WindowAttributes::default().with_inner_size(LogicalSize::new(settings.size.x, settings.size.y))
}

fn event_loop() -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    // Off the main thread, as in a test, winit would panic. The X11 call covers Wayland too.
    #[cfg(any(target_os = "linux", target_os = "freebsd"))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    // The Quit in winit's menu ends the process without asking. Without the menu, Cmd+Q reaches us
    // as a key.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => {
            FrameError::Window("a process can run only one window".into())
        }
        // The message starts with a place in winit's source.
        error => FrameError::NoDisplay(match error.to_string().split_once(": ") {
            Some((_, cause)) => cause.to_owned(),
            None => error.to_string(),
        }),
    })
}
