//! Brings the window in line with what the nodes have asked for, touching only what differs.

use winit::dpi::{LogicalPosition, LogicalSize};
use winit::window::{CursorGrabMode, CursorIcon, Fullscreen, Window};

use crate::Cursor;
use crate::env::Controls;

pub(super) fn fullscreen(on: bool) -> Option<Fullscreen> {
    on.then_some(Fullscreen::Borderless(None))
}

/// `applied` is how the window is, before and after. The pointer is free while the focus is
/// elsewhere.
pub(super) fn apply(window: &Window, applied: &mut Controls, wanted: &Controls, focused: bool) {
    if applied.title != wanted.title {
        window.set_title(&title(&wanted.title));
        #[cfg(target_family = "wasm")]
        crate::page::set_title(&wanted.title);
    }
    if applied.fullscreen != wanted.fullscreen {
        window.set_fullscreen(fullscreen(wanted.fullscreen));
    }
    if applied.ime_caret.is_some() != wanted.ime_caret.is_some() {
        window.set_ime_allowed(wanted.ime_caret.is_some());
    }
    if let Some(caret) = wanted.ime_caret.filter(|&caret| applied.ime_caret != Some(caret)) {
        let size = LogicalSize::new(caret.size().x, caret.size().y);
        window.set_ime_cursor_area(LogicalPosition::new(caret.min.x, caret.min.y), size);
    }
    let mut grabbed = applied.pointer_grabbed;
    if grabbed != (wanted.pointer_grabbed && focused) && grab(window, !grabbed) {
        grabbed = !grabbed;
    }
    let cursor = if grabbed { Cursor::Hidden } else { wanted.cursor };
    if applied.cursor != cursor {
        window.set_cursor(icon(cursor));
        window.set_cursor_visible(cursor != Cursor::Hidden);
    }
    applied.title.clone_from(&wanted.title);
    (applied.fullscreen, applied.ime_caret) = (wanted.fullscreen, wanted.ime_caret);
    (applied.pointer_grabbed, applied.cursor) = (grabbed, cursor);
}

/// winit panics at a NUL in an X11 title, and Wayland drops a client whose message is too long.
pub(super) fn title(text: &str) -> String {
    text.chars().filter(|&character| character != '\0').take(512).collect()
}

/// Whether it worked; it can fail while another program has the pointer, and is then tried again.
/// X11 can only confine the pointer and macOS can only lock it.
fn grab(window: &Window, on: bool) -> bool {
    let modes: &[_] = if on {
        &[CursorGrabMode::Locked, CursorGrabMode::Confined]
    } else {
        &[CursorGrabMode::None]
    };
    modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok())
}

fn icon(cursor: Cursor) -> CursorIcon {
    match cursor {
        Cursor::Arrow | Cursor::Hidden => CursorIcon::Default,
        Cursor::Hand => CursorIcon::Pointer,
        Cursor::Text => CursorIcon::Text,
        Cursor::Crosshair => CursorIcon::Crosshair,
        Cursor::Grab => CursorIcon::Grab,
        Cursor::Grabbing => CursorIcon::Grabbing,
        Cursor::ResizeHorizontal => CursorIcon::EwResize,
        Cursor::ResizeVertical => CursorIcon::NsResize,
        Cursor::Move => CursorIcon::Move,
        Cursor::ResizeRising => CursorIcon::NeswResize,
        Cursor::ResizeFalling => CursorIcon::NwseResize,
        Cursor::ResizeColumn => CursorIcon::ColResize,
        Cursor::ResizeRow => CursorIcon::RowResize,
        Cursor::Progress => CursorIcon::Progress,
        Cursor::Help => CursorIcon::Help,
        Cursor::ContextMenu => CursorIcon::ContextMenu,
        Cursor::Cell => CursorIcon::Cell,
        Cursor::VerticalText => CursorIcon::VerticalText,
        Cursor::Copy => CursorIcon::Copy,
        Cursor::Alias => CursorIcon::Alias,
        Cursor::NoDrop => CursorIcon::NoDrop,
        Cursor::AllScroll => CursorIcon::AllScroll,
        Cursor::ZoomIn => CursorIcon::ZoomIn,
        Cursor::ZoomOut => CursorIcon::ZoomOut,
        Cursor::Wait => CursorIcon::Wait,
        Cursor::NotAllowed => CursorIcon::NotAllowed,
    }
}
