//! All that one window of the editor remembers, and the one way to change its document.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use daybook::frame::Env;
use egui::Pos2;

use super::build::{Builds, GRACE, Note, Order};
use super::canvas::Canvas;
use super::document::{Card, Document, Edit, Recovery, Refusal, SceneFile};
use super::export::Exports;
use super::panels::{BLANK, Dialog, Preview, Renaming};
use super::watcher::Watcher;
use crate::{Loader, Type};

const NOTICE_TIME: Duration = Duration::from_secs(8);

pub(crate) struct Session {
    pub(crate) document: Document,
    pub(crate) file: SceneFile,
    pub(crate) selection: BTreeSet<String>,
    /// The node that was clicked last, whose properties are shown.
    pub(crate) active: Option<String>,
    pub(crate) pinned: Option<String>,
    pub(crate) renaming: Option<Renaming>,
    pub(crate) canvas: Canvas,
    pub(crate) preview: Preview,
    pub(crate) shows_text: bool,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) notice: Option<Notice>,
    pub(crate) builds: Builds,
    pub(crate) exports: Exports,
    pub(crate) watcher: Watcher,
    pub(crate) recovery: Option<Recovery>,
    /// Whether work that a crash left behind has yet to be looked for.
    pub(crate) is_newly_opened: bool,
    pub(crate) is_quitting: bool,
    /// How often a button of the pointer has gone down. It tells one drag from the next.
    pub(crate) presses: u64,
}

/// A line at the bottom of the window.
pub(crate) struct Notice {
    pub(crate) text: String,
    pub(crate) is_refusal: bool,
    end: Option<Duration>,
}

impl Session {
    pub(crate) fn new(loader: Loader) -> Self {
        Self {
            document: Document::new(BLANK, Rc::new(loader.registry.clone())),
            file: SceneFile::untitled(&std::env::current_dir().unwrap_or_default(), BLANK),
            selection: BTreeSet::new(),
            active: None,
            pinned: None,
            renaming: None,
            canvas: Canvas::default(),
            preview: Preview::default(),
            shows_text: false,
            dialog: Some(Dialog::Welcome),
            notice: None,
            builds: Builds::new(loader),
            exports: Exports::default(),
            watcher: Watcher::default(),
            recovery: dirs::data_local_dir()
                .map(|data| Recovery::new(data.join("daybook").join("unsaved"))),
            is_newly_opened: true,
            is_quitting: false,
            presses: 0,
        }
    }

    /// Does what needs no user: builds, exports, and keeping up with the disk.
    pub(crate) fn update(&mut self, env: &mut Env) {
        self.follow_disk();
        let order = self.order();
        self.builds.update(&order, env.waker());
        if self.builds.busy_for().is_some() {
            env.request_redraw_after(GRACE / 2);
        }
        self.watcher.watch(&self.file, &self.builds.survey.stamps, env.waker());
        match self.exports.update(&self.builds, &order, &self.preview, env.waker()) {
            Some(Ok(news)) => self.tell(news),
            Some(Err(error)) => {
                self.dialog = Some(Dialog::Error(error));
                env.request_redraw();
            }
            None => {}
        }
        self.keep_unsaved();

        let now = env.time();
        self.notice.take_if(|notice| *notice.end.get_or_insert(now + NOTICE_TIME) <= now);
        self.notice
            .iter()
            .flat_map(|notice| notice.end)
            .for_each(|end| env.request_redraw_after(end - now));
        env.set_title(&format!(
            "{}{} - Daybook",
            if self.is_changed() { "*" } else { "" },
            self.file.name()
        ));
        if self.is_quitting {
            env.quit();
        }
    }

    pub(crate) fn order(&self) -> Order {
        let (path, text) = (self.file.path.clone(), Arc::clone(self.document.text()));
        Order {
            path,
            text,
            shown: self.shown().map(|card| card.name.clone()),
            revision: self.watcher.revision,
        }
    }

    /// The node that the preview is of.
    pub(crate) fn shown(&self) -> Option<&Card> {
        let sketch = &self.document.sketch;
        [&self.pinned, &self.active]
            .into_iter()
            .flatten()
            .find_map(|name| sketch.card(name))
            .or_else(|| sketch.output())
    }

    pub(crate) fn is_changed(&self) -> bool {
        *self.document.text() != self.file.saved
    }

    pub(crate) fn note(&self, card: &Card) -> Option<&Note> {
        self.builds.survey.notes.get(&card.name)
    }

    /// The type of a node. That of an import is known once it has been read.
    pub(crate) fn type_of(&self, card: &Card) -> Option<Type> {
        card.output().or_else(|| self.note(card)?.output)
    }

    pub(crate) fn select(&mut self, names: impl IntoIterator<Item = String>) {
        self.selection = names.into_iter().collect();
        self.active = self.selection.first().filter(|_| self.selection.len() == 1).cloned();
    }

    pub(crate) fn tell(&mut self, text: String) {
        self.notice = Some(Notice { text, is_refusal: false, end: None });
    }

    pub(crate) fn refuse(&mut self, text: Refusal) {
        self.notice = Some(Notice { text, is_refusal: true, end: None });
    }

    /// Makes one step of editing, or one part of the `gesture`. If it is refused, nothing changes.
    pub(crate) fn edit<T>(
        &mut self,
        gesture: Option<u64>,
        change: impl FnOnce(&mut Edit) -> Result<T, Refusal>,
    ) -> Option<T> {
        let mut edit = self.document.edit();
        let result = change(&mut edit).map_err(|refusal| self.refuse(refusal)).ok()?;
        self.selection = self.selection.iter().map(|name| edit.follow(name)).collect();
        [&mut self.active, &mut self.pinned]
            .into_iter()
            .flatten()
            .for_each(|name| *name = edit.follow(name));
        self.document.commit(edit, gesture);
        self.notice = None;
        self.forget_missing();
        Some(result)
    }

    /// An edit of the nodes or their links, after which the file still has an output.
    pub(crate) fn rewire<T>(
        &mut self,
        change: impl FnOnce(&mut Edit) -> Result<T, Refusal>,
    ) -> Option<T> {
        let before = Rc::clone(&self.document.sketch);
        self.edit(None, |edit| {
            change(edit).and_then(|result| edit.settle_output(&before).map(|()| result))
        })
    }

    pub(crate) fn paste(&mut self, text: &str, corner: Pos2) {
        if let Some(names) = self.rewire(|edit| edit.paste(text, corner)) {
            self.select(names);
        }
    }

    pub(crate) fn forget_missing(&mut self) {
        let sketch = &self.document.sketch;
        // Half-typed text has no nodes, but they will be back.
        if sketch.syntax_error.is_none() {
            self.selection.retain(|name| sketch.find(name).is_some());
            self.active.take_if(|name| sketch.find(name).is_none());
            self.pinned.take_if(|name| sketch.find(name).is_none());
        }
    }
}
