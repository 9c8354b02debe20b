//! What the menus and the keys can ask for, each said once.

use egui::{self, Button, Context, Key, KeyboardShortcut, Modifiers, Ui, vec2};

use super::files::Next;
use super::panels::{Dialog, Joint, Purpose, Renaming, Search};
use super::session::Session;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    New,
    Open,
    Save,
    SaveAs,
    ExportPicture,
    ExportModel,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    SelectAll,
    Add,
    Duplicate,
    Delete,
    Rename,
    Pin,
    MakeOutput,
    FrameAll,
    FrameSelection,
    Arrange,
    Play,
    Text,
}

use Command::*;

const FILE: &[Command] = &[New, Open, Save, SaveAs, ExportPicture, ExportModel, Quit];
pub(crate) const NODE: &[Command] = &[Add, Duplicate, Delete, Rename, Pin, MakeOutput];
pub(crate) const MENUS: [(&str, &[Command]); 4] = [
    ("File", FILE),
    ("Edit", &[Undo, Redo, Cut, Copy, Paste, SelectAll]),
    ("Node", NODE),
    ("View", &[FrameAll, FrameSelection, Arrange, Play, Text]),
];

const PLAIN: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;
const BOTH: Modifiers = COMMAND.plus(SHIFT);

impl Command {
    /// Its words in a menu, and its keys, of which the first is shown there.
    fn describe(self) -> (&'static str, &'static [(Modifiers, Key)]) {
        match self {
            New => ("New…", &[(COMMAND, Key::N)]),
            Open => ("Open…", &[(COMMAND, Key::O)]),
            Save => ("Save", &[(COMMAND, Key::S)]),
            SaveAs => ("Save as…", &[(BOTH, Key::S)]),
            ExportPicture => ("Export picture…", &[(BOTH, Key::E)]),
            ExportModel => ("Export model…", &[(COMMAND, Key::E)]),
            Quit => ("Quit", &[(COMMAND, Key::Q)]),
            Undo => ("Undo", &[(COMMAND, Key::Z)]),
            Redo => ("Redo", &[(BOTH, Key::Z), (COMMAND, Key::Y)]),
            Cut => ("Cut", &[(COMMAND, Key::X)]),
            Copy => ("Copy", &[(COMMAND, Key::C)]),
            Paste => ("Paste", &[(COMMAND, Key::V)]),
            SelectAll => ("Select all", &[(COMMAND, Key::A)]),
            Add => ("Add…", &[(SHIFT, Key::A)]),
            Duplicate => ("Duplicate", &[(COMMAND, Key::D), (SHIFT, Key::D)]),
            Delete => ("Delete", &[(PLAIN, Key::Delete), (PLAIN, Key::Backspace), (PLAIN, Key::X)]),
            Rename => ("Rename", &[(PLAIN, Key::F2)]),
            Pin => ("Pin in the preview", &[(PLAIN, Key::P)]),
            MakeOutput => ("Make the output", &[(PLAIN, Key::O)]),
            FrameAll => ("Frame all", &[(PLAIN, Key::Home)]),
            FrameSelection => ("Frame the selection", &[(PLAIN, Key::F)]),
            Arrange => ("Arrange the nodes", &[(SHIFT, Key::L)]),
            Play => ("Play or pause", &[(PLAIN, Key::Space)]),
            Text => ("Graph or text", &[(COMMAND, Key::T)]),
        }
    }

    fn is_possible(self, session: &Session) -> bool {
        match self {
            ExportPicture | ExportModel => session.shown().is_some(),
            Undo => session.document.can_undo(),
            Redo => session.document.can_redo(),
            Cut | Copy | Duplicate | Delete | FrameSelection => !session.selection.is_empty(),
            Rename | MakeOutput => session.active.is_some(),
            Pin => session.active.is_some() || session.pinned.is_some(),
            _ => true,
        }
    }

    pub(crate) fn run(self, context: &Context, session: &mut Session) {
        let (selection, active) =
            (session.selection.clone(), session.active.clone().unwrap_or_default());
        let copy = |session: &mut Session| {
            session.document.edit().copy(&selection).map_err(|refusal| session.refuse(refusal)).ok()
        };
        match self {
            _ if !self.is_possible(session) => {}
            New => session.leave_for(Next::New),
            Open => session.leave_for(Next::Open),
            Save => session.save(None),
            SaveAs => session.choose(Purpose::SaveAs(None)),
            ExportPicture => session.choose(Purpose::Picture),
            ExportModel => session.choose(Purpose::Model),
            Quit => session.leave_for(Next::Quit),
            Undo => session.document.undo(),
            Redo => session.document.redo(),
            Cut => [Copy, Delete].into_iter().for_each(|command| command.run(context, session)),
            Copy => copy(session).into_iter().for_each(|text| context.copy_text(text)),
            Paste => context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
            SelectAll => session.select(Vec::from_iter(
                session.document.sketch.cards.iter().map(|card| card.name.clone()),
            )),
            Add => {
                session.dialog = Some(Dialog::Search(Search::new(
                    session,
                    context.pointer_latest_pos(),
                    Joint::None,
                )));
            }
            Duplicate => {
                let corner =
                    session.canvas.bounds(&session.document.sketch, &selection).left_bottom()
                        + vec2(0.0, 24.0);
                copy(session).into_iter().for_each(|text| session.paste(&text, corner));
            }
            Delete => _ = session.rewire(|edit| edit.delete(&selection)),
            Rename => {
                session.renaming = session.document.sketch.card(&active).map(Renaming::focused);
            }
            Pin => {
                session.pinned =
                    session.active.clone().filter(|name| session.pinned.as_ref() != Some(name));
            }
            MakeOutput => _ = session.edit(None, |edit| edit.set_output(&active)),
            FrameAll => session.canvas.frame_all(),
            FrameSelection => {
                session.canvas.frame(session.canvas.bounds(&session.document.sketch, &selection));
            }
            Arrange => session
                .edit(None, |edit| edit.arrange())
                .into_iter()
                .for_each(|()| session.canvas.frame_all()),
            Play => session.preview.is_playing ^= true,
            Text => session.shows_text ^= true,
        }
        session.forget_missing();
        context.request_repaint();
    }
}

pub(crate) fn menu(ui: &mut Ui, commands: &[Command], session: &mut Session) {
    for &command in commands {
        let (label, keys) = command.describe();
        let shortcut = ui.ctx().format_shortcut(&KeyboardShortcut::new(keys[0].0, keys[0].1));
        if ui
            .add_enabled(command.is_possible(session), Button::new(label).shortcut_text(shortcut))
            .clicked()
        {
            command.run(ui.ctx(), session);
        }
    }
}

/// Runs the commands whose keys were pressed. While the user types, those are only the ones about
/// the file; and over the preview, a key by itself is the scene's.
pub(crate) fn follow_keys(context: &Context, session: &mut Session) {
    let is_typing = context.egui_wants_keyboard_input();
    for event in context.input(|input| input.events.clone()) {
        let command = match event {
            _ if session.dialog.is_some() => return,
            egui::Event::Key { key, modifiers, pressed: true, .. } => {
                let is_pressed =
                    |keys: &(Modifiers, Key)| key == keys.1 && modifiers.matches_exact(keys.0);
                let is_heard = |command: &&Command| match is_typing {
                    true => FILE.contains(command) || **command == Text,
                    false => modifiers.any() || !session.preview.is_hovered,
                };
                MENUS
                    .iter()
                    .flat_map(|menu| menu.1)
                    .filter(is_heard)
                    .find(|it| it.describe().1.iter().any(is_pressed))
                    .copied()
            }
            _ if is_typing => None,
            egui::Event::Copy => Some(Copy),
            egui::Event::Cut => Some(Cut),
            egui::Event::Paste(text) => {
                session.paste(
                    &text,
                    session
                        .canvas
                        .free_place(&session.document.sketch, context.pointer_latest_pos()),
                );
                None
            }
            _ => None,
        };
        if let Some(command) = command {
            command.run(context, session);
            // The key has typed its letter too, which must not land in a field that the command
            // opened.
            context.input_mut(|input| {
                input.events.retain(|event| !matches!(event, egui::Event::Text(_)));
            });
        }
    }
}
