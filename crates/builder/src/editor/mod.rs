//! The visual editor: a graph of nodes, a preview and a panel of properties, all in egui.
//!
//! | In | Is |
//! |---|---|
//! | `text/` | TOML, changed byte by byte |
//! | `document/` | The graph that the text describes, its edits, its history and its file |
//! | `build/` | The thread that builds it |
//! | `session.rs`, `files.rs`, `commands.rs` | The state of the window, and what the user can ask of it |
//! | `canvas/`, `panels/` | What is drawn |
//!
//! Nothing here knows a kind by name, but for the scenes in `starters/`.

mod build;
mod canvas;
mod commands;
mod document;
mod export;
mod files;
mod panels;
mod session;
#[cfg(test)]
mod tests;
mod text;
mod watcher;

use std::path::{Path, PathBuf};
use std::{fmt, io};

use daybook::Journal;
use daybook::frame::{BackendKind, Env, Event, FrameError, MainLoopItem, Response};
use daybook::gui::Gui;

use self::document::Recovery;
use self::files::Next;
use self::session::Session;
use crate::error::Place;
use crate::{Loader, SceneError, SceneErrorKind};

/// The editor of `daybook edit`, as a frame node. It has the kinds of the [`Loader`] that it is
/// given.
///
/// ```no_run
/// use daybook::frame::{Redraw, Window};
/// use daybook_builder::{Editor, Loader, Registry};
///
/// let editor = Editor::open("garden.toml", Loader::new(Registry::new()))?;
/// Window::new("Editor").with_redraw(Redraw::OnDemand).run(editor)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Editor {
    gui: Gui,
    session: Session,
}

impl Editor {
    /// An editor without a file, which offers a blank scene and a few starting points.
    pub fn new(loader: Loader) -> Self {
        let gui = Gui::new();
        panels::set_style(gui.context());
        Self { gui, session: Session::new(loader) }
    }

    /// An editor of a scene file, which may have mistakes and need not exist yet. A model, an image
    /// or an SVG opens as a new scene of one node.
    ///
    /// # Errors
    ///
    /// The file cannot be read, or is not text.
    pub fn open(path: impl AsRef<Path>, loader: Loader) -> Result<Self, SceneError> {
        let (path, mut editor) = (path.as_ref(), Self::new(loader));
        let unreadable =
            |error: io::Error| Place::file(path).error(SceneErrorKind::Io, error.to_string());
        editor.session.open(path).map_err(unreadable)?;
        Ok(editor)
    }

    /// Sets where unsaved work is kept, to be offered again after a crash. By default that is
    /// `daybook/unsaved` in the user's folder for local data.
    #[must_use]
    pub fn with_recovery_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.session.recovery = Some(Recovery::new(folder.into()));
        self
    }

    /// Chooses the backend that draws exported pictures, in place of [`BackendKind::from_env`].
    #[must_use]
    pub fn with_backend(mut self, backend: BackendKind) -> Self {
        self.session.exports.backend = Some(backend);
        self
    }
}

impl MainLoopItem for Editor {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        let session = &mut self.session;
        session.update(env);
        self.gui.run(env, journal, |ui, host| panels::show(ui, host, session))?;
        // What this frame changed is built without waiting for the next.
        session.update(env);
        Ok(())
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        match event {
            Event::CloseRequested => self.session.leave_for(Next::Quit),
            Event::FileDropped(path) => self.session.drop_file(path, env.pointer()),
            Event::DrawFailed(reason) => self.session.preview.fail(env, reason),
            _ => return self.gui.handle_event(env, event),
        }
        Response::Consumed
    }
}

impl fmt::Debug for Editor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Editor").field("path", &self.session.file.path).finish_non_exhaustive()
    }
}
