//! Opening, saving and leaving a document, in such a way that no work is lost: the user's, or that
//! of another program on the same file.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use daybook::glam::Vec2;
use egui::pos2;

use super::canvas::Canvas;
use super::document::{Document, Recovery, SceneFile, Unsaved, relative_path};
use super::panels::{BLANK, Chooser, Dialog, Preview, Purpose};
use super::session::Session;
use super::text::Data;
use crate::{Kind, Param};

/// What the user is leaving the document for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Next {
    New,
    Open,
    Quit,
}

impl Session {
    pub(crate) fn start(&mut self, file: SceneFile) {
        self.document = Document::new(&file.saved, Rc::clone(&self.document.registry));
        (self.canvas, self.preview, self.shows_text) =
            (Canvas::default(), Preview::default(), false);
        (self.builds.picture, self.builds.survey) = Default::default();
        (self.file, self.dialog, self.pinned, self.renaming) = (file, None, None, None);
        self.select(None);
    }

    pub(crate) fn open(&mut self, path: &Path) -> io::Result<()> {
        let path = std::path::absolute(path)?;
        let blank = SceneFile::untitled(path.parent().unwrap_or(&path), BLANK);
        if self.reader_of(&path).is_some_and(|(kind, _)| kind.output().is_some()) {
            path.metadata()?;
            self.start(blank);
            self.drop_file(&path, None);
            self.file.saved = self.document.text().clone();
        } else if path.try_exists()? {
            self.start(SceneFile::read(&path)?);
        } else {
            self.start(blank);
            (self.file.path, self.file.is_named) = (path, true);
        }
        self.is_newly_opened = true;
        Ok(())
    }

    /// The first kind that reads files with this ending, and its parameter for them.
    fn reader_of(&self, path: &Path) -> Option<(Kind, Param)> {
        let reads = |param: &&Param| {
            param.is_required() && param.endings().iter().any(|ending| has_ending(path, ending))
        };
        self.document
            .registry
            .kinds()
            .iter()
            .find_map(|kind| Some((kind.clone(), kind.params().iter().find(reads)?.clone())))
    }

    pub(crate) fn drop_file(&mut self, path: &Path, pointer: Option<Vec2>) {
        let Some((kind, param)) = self.reader_of(path) else {
            return self.refuse(format!("No kind of node reads {}.", path.display()));
        };
        self.dialog.take_if(|dialog| matches!(dialog, Dialog::Welcome));
        let position =
            self.canvas.free_place(&self.document.sketch, pointer.map(|at| pos2(at.x, at.y)));
        let file = Data::Text(relative_path(path, self.file.folder()));
        let added = self.rewire(|edit| {
            let name = edit.add(&kind, position)?;
            edit.set(&name, param.name(), Some(&file)).map(|()| name)
        });
        self.select(added);
    }

    /// Goes on to `next`, but first asks about unsaved changes.
    pub(crate) fn leave_for(&mut self, next: Next) {
        if self.is_changed() {
            self.dialog = Some(Dialog::Unsaved(next));
        } else {
            self.go_on(Some(next));
        }
    }

    pub(crate) fn go_on(&mut self, next: Option<Next>) {
        match next {
            Some(Next::New) => self.dialog = Some(Dialog::Welcome),
            Some(Next::Open) => self.choose(Purpose::Open),
            Some(Next::Quit) => self.is_quitting = true,
            None => {}
        }
    }

    pub(crate) fn choose(&mut self, purpose: Purpose) {
        self.dialog = Some(Dialog::Choose(Chooser::new(purpose, self)));
    }

    pub(crate) fn save(&mut self, next: Option<Next>) {
        match self.file.changed() {
            _ if !self.file.is_named => self.choose(Purpose::SaveAs(next)),
            _ if !self.is_changed() && self.file.path.exists() => self.go_on(next),
            Ok(None) => self.save_as(self.file.path.clone(), next),
            Ok(Some(theirs)) => {
                self.dialog = Some(Dialog::ChangedOutside { theirs, is_saving: true, next });
            }
            Err(error) => self.fail_to_save(&self.file.path.clone(), &error),
        }
    }

    pub(crate) fn save_as(&mut self, path: PathBuf, next: Option<Next>) {
        let moved = self.document.moved(self.file.folder(), path.parent().unwrap_or(&path));
        match self.file.write(&path, moved.text()) {
            Ok(file) => {
                (self.document, self.file) = (moved, file);
                self.tell(format!("Saved {}", path.display()));
                self.go_on(next);
            }
            Err(error) => self.fail_to_save(&path, &error),
        }
    }

    fn fail_to_save(&mut self, path: &Path, error: &io::Error) {
        let advice =
            "Nothing was written. Your changes are still here, and Save as can put them elsewhere.";
        self.dialog = Some(Dialog::Error(format!("{}: {error}\n\n{advice}", path.display())));
    }

    /// Takes over what another program wrote, as a step that can be undone.
    pub(crate) fn load_theirs(&mut self, theirs: SceneFile) {
        self.replace_text(&theirs.saved, None);
        self.file = theirs;
    }

    pub(crate) fn replace_text(&mut self, text: &str, gesture: Option<u64>) {
        self.edit(gesture, |edit| {
            edit.replace(text);
            Ok(())
        });
    }

    pub(crate) fn follow_disk(&mut self) {
        if std::mem::take(&mut self.is_newly_opened) {
            let is_wanted = |work: &Unsaved| {
                !self.file.is_named || (work.file.is_named && work.file.path == self.file.path)
            };
            if let Some(work) = self.recovery.as_ref().and_then(|recovery| recovery.find(is_wanted))
            {
                self.dialog = Some(Dialog::Recover(work));
            }
        }
        if self.dialog.is_none() && self.watcher.take_change() {
            match self.file.changed() {
                Ok(Some(theirs)) if self.is_changed() && theirs.saved != *self.document.text() => {
                    self.dialog =
                        Some(Dialog::ChangedOutside { theirs, is_saving: false, next: None });
                }
                Ok(Some(theirs)) => self.load_theirs(theirs),
                Ok(None) => {}
                Err(error) => self.refuse(format!("{}: {error}", self.file.path.display())),
            }
        }
    }

    /// If the file has changed since the work was left, that is noticed as any change from outside
    /// is.
    pub(crate) fn recover(&mut self, work: Unsaved) {
        self.start(work.file.clone());
        self.replace_text(&work.text, None);
        self.watcher.look_again();
        self.recovery = Some(Recovery::adopting(work));
    }

    pub(crate) fn keep_unsaved(&mut self) {
        let text = Some(self.document.text()).filter(|_| self.is_changed() && !self.is_quitting);
        if let Some(Err(error)) =
            self.recovery.as_mut().map(|recovery| recovery.keep(&self.file, text))
        {
            self.refuse(format!("Unsaved work cannot be kept safe from a crash: {error}"));
        }
    }
}

pub(crate) fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}
