//! What egui asks of the window.

use daybook_frame::{Cursor, Env};
use daybook_journal::Rect;
use egui::{CursorIcon, OutputCommand, PlatformOutput, ViewportCommand, ViewportOutput};

/// What egui asked for last. Only changes are passed on, so that other nodes can ask too.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    cursor: CursorIcon,
    caret: Option<Rect>,
}

impl Requests {
    pub(crate) fn pass_on(
        &mut self,
        env: &mut Env,
        output: &PlatformOutput,
        viewport: Option<&ViewportOutput>,
        zoom: f32,
    ) {
        if self.cursor != output.cursor_icon {
            self.cursor = output.cursor_icon;
            env.set_cursor(cursor(self.cursor));
        }
        let caret = output
            .ime
            .map(|ime| ime.cursor_rect * zoom)
            .map(|it| Rect::new(it.min.x, it.min.y, it.width(), it.height()));
        if self.caret != caret {
            self.caret = caret;
            env.set_ime_caret(caret);
        }
        for command in &output.commands {
            if let OutputCommand::CopyText(text) = command {
                env.set_clipboard_text(text).unwrap_or_else(|error| log::warn!("{error}"));
            }
        }
        let Some(viewport) = viewport else { return };
        // egui says "never" with the longest time that there is.
        if viewport.repaint_delay < std::time::Duration::MAX {
            env.request_redraw_after(viewport.repaint_delay);
        }
        for command in &viewport.commands {
            match command {
                ViewportCommand::Close => env.quit(),
                ViewportCommand::Title(title) => env.set_title(title),
                ViewportCommand::Fullscreen(is_on) => env.set_fullscreen(*is_on),
                _ => {}
            }
        }
    }
}

fn cursor(icon: CursorIcon) -> Cursor {
    use CursorIcon as Icon;
    match icon {
        Icon::Default => Cursor::Arrow,
        Icon::None => Cursor::Hidden,
        Icon::ContextMenu => Cursor::ContextMenu,
        Icon::Help => Cursor::Help,
        Icon::PointingHand => Cursor::Hand,
        Icon::Progress => Cursor::Progress,
        Icon::Wait => Cursor::Wait,
        Icon::Cell => Cursor::Cell,
        Icon::Crosshair => Cursor::Crosshair,
        Icon::Text => Cursor::Text,
        Icon::VerticalText => Cursor::VerticalText,
        Icon::Alias => Cursor::Alias,
        Icon::Copy => Cursor::Copy,
        Icon::Move => Cursor::Move,
        Icon::NoDrop => Cursor::NoDrop,
        Icon::NotAllowed => Cursor::NotAllowed,
        Icon::Grab => Cursor::Grab,
        Icon::Grabbing => Cursor::Grabbing,
        Icon::AllScroll => Cursor::AllScroll,
        Icon::ResizeHorizontal | Icon::ResizeEast | Icon::ResizeWest => Cursor::ResizeHorizontal,
        Icon::ResizeVertical | Icon::ResizeNorth | Icon::ResizeSouth => Cursor::ResizeVertical,
        Icon::ResizeNeSw | Icon::ResizeNorthEast | Icon::ResizeSouthWest => Cursor::ResizeRising,
        Icon::ResizeNwSe | Icon::ResizeNorthWest | Icon::ResizeSouthEast => Cursor::ResizeFalling,
        Icon::ResizeColumn => Cursor::ResizeColumn,
        Icon::ResizeRow => Cursor::ResizeRow,
        Icon::ZoomIn => Cursor::ZoomIn,
        Icon::ZoomOut => Cursor::ZoomOut,
    }
}
