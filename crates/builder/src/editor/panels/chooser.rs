//! Asks for a file. It is drawn in egui like the rest, so it needs no toolkit of the desktop's.

use std::path::{Path, PathBuf};
use std::{fs, io};

use egui::{Button, Id, Key, Modifiers, ScrollArea, TextEdit, Ui, Vec2};

use super::Dialog;
use super::number::select_all;
use crate::Param;
use crate::editor::canvas::{MISTAKE, WARNING};
use crate::editor::document::relative_path;
use crate::editor::files::{Next, has_ending};
use crate::editor::session::Session;
use crate::editor::text::Data;

pub(crate) enum Purpose {
    Open,
    SaveAs(Option<Next>),
    Picture,
    Model,
    /// A parameter of this node.
    Param(String, Param),
}

impl Purpose {
    /// The title, the word on the button, and the endings of the files to list. One that is to be
    /// written gets the first, unless it has another of them.
    fn describe(&self) -> (&'static str, &'static str, &[&'static str]) {
        match self {
            Self::Open => ("Open a scene", "Open", &["toml"]),
            Self::SaveAs(_) => ("Save the scene", "Save", &["toml"]),
            Self::Picture => ("Export the preview as a PNG", "Export", &["png"]),
            Self::Model => {
                ("Export as .glb, .obj, .stl or .ply", "Export", &["glb", "obj", "stl", "ply"])
            }
            Self::Param(_, param) => ("Choose a file", "Choose", param.endings()),
        }
    }

    fn writes(&self) -> bool {
        matches!(self, Self::SaveAs(_) | Self::Picture | Self::Model)
    }
}

pub(crate) struct Chooser {
    purpose: Purpose,
    folder: PathBuf,
    /// Each with whether it is a file. Folders come first.
    entries: io::Result<Vec<(bool, PathBuf)>>,
    name: String,
    is_fresh: bool,
    /// A file that exists, and that the user has asked once to replace.
    endangered: Option<PathBuf>,
}

impl Chooser {
    pub(crate) fn new(purpose: Purpose, session: &Session) -> Self {
        let name = match (&purpose, session.shown()) {
            (Purpose::SaveAs(_), _) => session.file.name(),
            (Purpose::Picture | Purpose::Model, Some(card)) => {
                format!("{}.{}", card.title().replace(['/', '\\'], "_"), purpose.describe().2[0])
            }
            _ => String::new(),
        };
        let mut chooser = Self {
            purpose,
            folder: PathBuf::new(),
            entries: Ok(Vec::new()),
            name,
            is_fresh: true,
            endangered: None,
        };
        chooser.enter(session.file.folder());
        chooser
    }

    fn enter(&mut self, folder: &Path) {
        let endings = self.purpose.describe().2;
        let is_listed = |(is_file, path): &(bool, PathBuf)| {
            let is_hidden =
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            !is_hidden
                && (!is_file
                    || endings.is_empty()
                    || endings.iter().any(|ending| has_ending(path, ending)))
        };
        self.entries = fs::read_dir(folder).map(|entries| {
            let mut entries = Vec::from_iter(
                entries
                    .flatten()
                    .map(|entry| (!entry.path().is_dir(), entry.path()))
                    .filter(is_listed),
            );
            entries.sort();
            entries
        });
        self.folder = folder.to_owned();
    }

    /// Returns whether it is done.
    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session) -> bool {
        let (title, verb, _) = self.purpose.describe();
        ui.set_width(480.0);
        ui.heading(title);
        let mut is_confirmed = ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Enter));
        ui.horizontal(|ui| {
            if let Some(parent) =
                self.folder.parent().map(Path::to_owned).filter(|_| ui.button("Up").clicked())
            {
                self.enter(&parent);
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
        is_confirmed |= self.listing(ui);
        let id = Id::unique("name of the file");
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_fresh) {
            ui.memory_mut(|memory| memory.request_focus(id));
            select_all(
                ui,
                id,
                Path::new(&self.name)
                    .file_stem()
                    .and_then(|stem| stem.to_str())
                    .unwrap_or_default(),
            );
        }
        if ui
            .add(
                TextEdit::singleline(&mut self.name)
                    .id(id)
                    .hint_text("A name or a path")
                    .desired_width(f32::INFINITY),
            )
            .changed()
        {
            self.endangered = None;
        }
        let is_cancelled = ui.horizontal(|ui| {
            is_confirmed |=
                ui.button(if self.endangered.is_some() { "Replace" } else { verb }).clicked();
            let is_cancelled = ui.button("Cancel").clicked();
            self.endangered.as_ref().map(|_| ui.colored_label(WARNING, "That file exists."));
            is_cancelled
        });
        is_cancelled.inner || (is_confirmed && !self.name.is_empty() && self.confirm(session))
    }

    /// Returns whether a file was double-clicked.
    fn listing(&mut self, ui: &mut Ui) -> bool {
        let entries = self
            .entries
            .as_deref()
            .inspect_err(|error| _ = ui.colored_label(MISTAKE, error.to_string()))
            .unwrap_or_default();
        let mut clicked = None;
        let area =
            ScrollArea::vertical().min_scrolled_height(260.0).max_height(260.0).auto_shrink(false);
        area.show_rows(ui, ui.spacing().interact_size.y, entries.len(), |ui, rows| {
            for (is_file, path) in &entries[rows] {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let button = Button::selectable(
                    *is_file && name == self.name,
                    format!("{name}{}", if *is_file { "" } else { "/" }),
                );
                let response =
                    ui.add(button.right_text("").min_size(Vec2::X * ui.available_width()));
                clicked = clicked.take().or(response.clicked().then(|| {
                    (is_file.then(|| name.to_string()), path.clone(), response.double_clicked())
                }));
            }
        });
        match clicked {
            Some((Some(name), _, is_double)) => {
                let is_again = name == self.name;
                (self.name, self.endangered) = (name, None);
                return is_double && is_again;
            }
            Some((None, folder, _)) => self.enter(&folder),
            None => {}
        }
        false
    }

    /// Returns whether the name is final.
    fn confirm(&mut self, session: &mut Session) -> bool {
        let (mut path, endings) = (self.folder.join(&self.name), self.purpose.describe().2);
        if path.is_dir() {
            self.enter(&path.canonicalize().unwrap_or(path));
            self.name.clear();
            return false;
        }
        if self.purpose.writes() {
            let is_whole = |path: &Path| endings.iter().any(|ending| has_ending(path, ending));
            if !is_whole(&path) {
                path.add_extension(endings[0]);
            } else if is_whole(&path.with_extension("")) {
                // A whole name was typed before the ending that was offered.
                path.set_extension("");
            }
        }
        if self.purpose.writes()
            && path.exists()
            && self.endangered.replace(path.clone()).as_ref() != Some(&path)
        {
            return false;
        }
        match &self.purpose {
            Purpose::Open => {
                let opened = path.metadata().and_then(|_| session.open(&path));
                opened.unwrap_or_else(|error| {
                    session.dialog = Some(Dialog::Error(format!("{}: {error}", path.display())));
                });
            }
            Purpose::SaveAs(next) => session.save_as(path, *next),
            Purpose::Picture | Purpose::Model => session.exports.waiting.push(path),
            Purpose::Param(node, param) => {
                let file = Data::Text(relative_path(&path, session.file.folder()));
                session.edit(None, |edit| edit.set(node, param.name(), Some(&file)));
            }
        }
        true
    }
}
