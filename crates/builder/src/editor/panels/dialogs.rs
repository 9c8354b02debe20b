//! The questions that hold everything else up. There is one at a time.

use egui::{Align2, Button, Color32, Context, Id, Key, Modal, Ui, Vec2, vec2};

use super::{Chooser, Purpose, Search};
use crate::editor::document::{SceneFile, Unsaved};
use crate::editor::files::Next;
use crate::editor::session::Session;

pub(crate) const BLANK: &str = "version = 1\n\n[nodes]\n";

const STARTERS: [(&str, &str, &str); 4] = [
    ("Blank scene", "Nothing yet", BLANK),
    ("A part to print", "Outlines, booleans and parameters", include_str!("../starters/part.toml")),
    (
        "An animated scene",
        "Materials, movements and light",
        include_str!("../starters/animation.toml"),
    ),
    ("A poster", "Text and effects in 2D", include_str!("../starters/poster.toml")),
];

pub(crate) enum Dialog {
    Welcome,
    Search(Search),
    Choose(Chooser),
    Unsaved(Next),
    ChangedOutside { theirs: SceneFile, is_saving: bool, next: Option<Next> },
    Recover(Unsaved),
    Error(String),
}

pub(super) fn show(context: &Context, session: &mut Session) {
    let Some(dialog) = session.dialog.take() else { return };
    let id = Id::unique(std::mem::discriminant(&dialog));
    let (modal, closes_on_click) = match &dialog {
        Dialog::Search(search) => {
            let area = Modal::default_area(id)
                .anchor(Align2::LEFT_TOP, search.corner.to_vec2())
                .fade_in(false);
            (Modal::new(id).area(area).backdrop_color(Color32::TRANSPARENT), true)
        }
        other => (Modal::new(id), matches!(other, Dialog::Welcome)),
    };
    let response = modal.show(context, |ui| dialog.show(ui, session));
    let is_dismissed = context.input(|input| input.key_pressed(Key::Escape))
        || (closes_on_click && response.backdrop_response.clicked());
    match response.inner.filter(|_| !is_dismissed) {
        // An answer may have led to another question.
        Some(open) => _ = session.dialog.get_or_insert(open),
        None => {
            context.memory_mut(|memory| memory.stop_text_input());
            context.request_repaint();
        }
    }
}

impl Dialog {
    /// Returns itself for as long as it has no answer.
    fn show(mut self, ui: &mut Ui, session: &mut Session) -> Option<Self> {
        let name = session.file.name();
        let is_done = match &mut self {
            Self::Welcome => welcome(ui, session),
            Self::Search(search) => search.show(ui, session),
            Self::Choose(chooser) => chooser.show(ui, session),
            Self::Error(message) => ask(ui, "That did not work", message, ["Close"]).is_some(),
            Self::Unsaved(next) => {
                let answer = ask(
                    ui,
                    "Unsaved changes",
                    &format!("Save the changes to {name}?"),
                    ["Save", "Discard", "Cancel"],
                );
                match answer {
                    Some("Save") => session.save(Some(*next)),
                    Some("Discard") => session.go_on(Some(*next)),
                    _ => {}
                }
                answer.is_some()
            }
            Self::ChangedOutside { theirs, is_saving, next } => {
                let question = format!(
                    "Another program has changed {name}, and you have unsaved changes. If you load theirs, Undo brings yours back."
                );
                let answer = ask(
                    ui,
                    "The file has changed",
                    &question,
                    ["Load theirs", if *is_saving { "Replace with mine" } else { "Keep mine" }],
                );
                match answer {
                    Some("Load theirs") => session.load_theirs(theirs.clone()),
                    Some(_) => {
                        session.file = theirs.clone();
                        is_saving.then(|| session.save(*next));
                    }
                    None => {}
                }
                answer.is_some()
            }
            Self::Recover(work) => {
                let question = format!(
                    "The editor ended with unsaved changes to {}.",
                    work.file.path.display()
                );
                let answer = ask(ui, "Unsaved work", &question, ["Restore", "Discard", "Later"]);
                return match (answer, self) {
                    (None, open) => Some(open),
                    (Some("Restore"), Self::Recover(work)) => {
                        session.recover(work);
                        None
                    }
                    (Some("Discard"), Self::Recover(work)) => {
                        work.discard().err().map(|error| Self::Error(error.to_string()))
                    }
                    _ => None,
                };
            }
        };
        (!is_done).then_some(self)
    }
}

/// Enter gives the first answer, which loses nothing.
fn ask<const N: usize>(
    ui: &mut Ui,
    title: &str,
    question: &str,
    answers: [&'static str; N],
) -> Option<&'static str> {
    ui.set_width(380.0);
    ui.heading(title);
    ui.label(question);
    ui.add_space(8.0);
    let is_entered = ui.input(|input| input.key_pressed(Key::Enter))
        && ui.memory(|memory| memory.focused().is_none())
        && !ui.is_sizing_pass();
    let clicked = ui.horizontal(|ui| {
        answers.map(|answer| {
            ui.add(Button::new(answer).min_size(vec2(70.0, 24.0))).clicked().then_some(answer)
        })
    });
    clicked.inner.into_iter().flatten().next().or(is_entered.then_some(answers[0]))
}

fn welcome(ui: &mut Ui, session: &mut Session) -> bool {
    ui.set_width(380.0);
    ui.heading("Start with");
    ui.add_space(4.0);
    let size = Vec2::new(ui.available_width(), 30.0);
    for (title, about, text) in STARTERS {
        if ui.add(Button::new(title).shortcut_text(about).min_size(size)).clicked() {
            session.start(SceneFile::untitled(session.file.folder(), text));
            return true;
        }
    }
    ui.separator();
    ui.add(Button::new("Open a file…").right_text("").min_size(size))
        .clicked()
        .then(|| session.choose(Purpose::Open))
        .is_some()
}
