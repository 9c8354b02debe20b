//! The name and the parameters of the active node.

use std::rc::Rc;

use egui::{Context, Id, Key, Label, RichText, TextEdit, Ui};

use super::Purpose;
use super::fields::{beside, field, row, tool};
use super::number::{Scale, select_all};
use crate::editor::canvas::{MISTAKE, WARNING, color_of, figures};
use crate::editor::document::{Card, Plug, blank, default_of};
use crate::editor::session::Session;
use crate::editor::text::Data;
use crate::{Param, ParamType};

/// A name that is being typed. The node gets it when the field is left.
pub(crate) struct Renaming {
    node: String,
    text: String,
    wants_focus: bool,
}

impl Renaming {
    pub(crate) fn focused(card: &Card) -> Self {
        Self { node: card.name.clone(), text: card.title().to_owned(), wants_focus: true }
    }
}

fn name_id() -> Id {
    Id::unique("name of the node")
}

pub(super) fn finish_renaming(context: &Context, session: &mut Session) {
    // A shortcut such as Ctrl+S is about the name that the user sees.
    let is_command = context.input(|input| input.modifiers.command && input.key_pressed(Key::S));
    let is_over = is_command || !context.memory(|memory| memory.has_focus(name_id()));
    if let Some(Renaming { node, text, .. }) =
        session.renaming.take_if(|it| is_over && !it.wants_focus)
        && !context.input(|input| input.key_pressed(Key::Escape))
    {
        session.edit(None, |edit| edit.rename(&node, text.trim()));
    }
}

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    let sketch = Rc::clone(&session.document.sketch);
    ui.add_space(6.0);
    let Some(card) = session.active.as_ref().and_then(|name| sketch.card(name)) else { return };
    name(ui, card, session);
    let output = session.type_of(card);
    ui.horizontal_wrapped(|ui| {
        ui.strong(card.kind_name());
        output.map(|output| ui.colored_label(color_of(Some(output)), output.to_string()));
        ui.weak(session.note(card).map(figures).unwrap_or_default());
    });
    card.kind.as_ref().map(|kind| ui.weak(kind.help()));
    ui.add_space(4.0);
    let params = card.kind.as_ref().map_or(&[][..], |kind| kind.params());
    for param in params {
        let is_written_out = matches!(
            (param.param_type(), card.fields.get(param.name())),
            (ParamType::OrLink(..), Some(Data::List(_)))
        );
        if param.param_type().linked().is_none() || is_written_out {
            value(ui, card, param, session);
        } else {
            links(ui, card, param, session);
        }
    }
    for (name, value) in card
        .fields
        .entries()
        .iter()
        .filter(|(name, _)| name != "kind" && params.iter().all(|param| param.name() != name))
    {
        let mut is_removed = false;
        let show = |ui: &mut Ui| _ = ui.add(Label::new(value.to_string()).truncate());
        row(ui, RichText::new(name).color(WARNING), "This program does not know it", show, |ui| {
            is_removed = tool(ui, true, "✖", "Remove").clicked();
        });
        is_removed.then(|| session.rewire(|edit| edit.set(&card.name, name, None)));
    }
    if let Some(note) = session.note(card) {
        note.mistake.iter().for_each(|mistake| _ = ui.colored_label(MISTAKE, mistake));
        note.warnings.iter().for_each(|warning| _ = ui.colored_label(WARNING, warning));
    }
    ui.separator();
}

fn name(ui: &mut Ui, card: &Card, session: &mut Session) {
    let typed = session.renaming.as_mut().filter(|it| it.node == card.name);
    let mut text = typed
        .as_ref()
        .map_or(if card.is_in_place() { "" } else { &card.name }, |it| &it.text)
        .to_owned();
    if typed.is_some_and(|it| std::mem::take(&mut it.wants_focus)) {
        ui.memory_mut(|memory| memory.request_focus(name_id()));
        select_all(ui, name_id(), &text);
    }
    let edit = TextEdit::singleline(&mut text)
        .id(name_id())
        .hint_text("No name")
        .font(egui::TextStyle::Heading);
    let response = ui.add(edit.desired_width(ui.available_width()));
    if response.changed() {
        session.renaming = Some(Renaming { node: card.name.clone(), text, wants_focus: false });
    }
    if response.lost_focus() {
        ui.ctx().request_repaint();
    }
}

fn value(ui: &mut Ui, card: &Card, param: &Param, session: &mut Session) {
    // Without the node's name in it, the focus survives a Tab out of the field of the name.
    let (id, written) = (Id::unique(("property", param.name())), card.fields.get(param.name()));
    let before = written.cloned().or_else(|| default_of(param));
    let (mut after, mut is_reset, mut is_browsed) = (before.clone(), false, false);
    let scale = Scale {
        min: param.range().map(|it| *it.start()),
        max: param.range().map(|it| *it.end()),
        is_whole: false,
        unit: param.unit(),
    };
    let edit = |ui: &mut Ui| match &mut after {
        Some(data) => field(ui, id, param.param_type(), data, scale),
        None => after = ui.button("Set").clicked().then(|| blank(param.param_type())),
    };
    let label = RichText::new(param.name());
    row(ui, if written.is_some() { label.strong() } else { label }, param.help(), edit, |ui| {
        is_reset = tool(ui, written.is_some(), "⟲", "Leave it out of the file").clicked();
        is_browsed = *param.param_type() == ParamType::File
            && tool(ui, true, "🗁", "Choose a file").clicked();
    });
    if is_browsed {
        session.choose(Purpose::Param(card.name.clone(), param.clone()));
    } else if is_reset || after != before {
        session.edit(session.gesture(ui, id), |edit| {
            edit.set(&card.name, param.name(), after.as_ref().filter(|_| !is_reset))
        });
    }
}

fn links(ui: &mut Ui, card: &Card, param: &Param, session: &mut Session) {
    let plug = |socket| Plug { node: card.name.clone(), socket };
    let sockets =
        card.sockets.iter().enumerate().filter(|(_, socket)| socket.param == param.name());
    let linked = Vec::from_iter(
        sockets.filter_map(|(index, socket)| Some((index, socket, socket.link.as_ref()?))),
    );
    let show = |ui: &mut Ui| {
        for &(index, socket, name) in &linked {
            let label = Label::new(RichText::new(name).color(color_of(socket.wanted))).truncate();
            beside(
                ui,
                |ui| _ = ui.add(label),
                |ui| {
                    if tool(ui, true, "✖", "Unlink").clicked() {
                        session.rewire(|edit| edit.unlink(&plug(index)));
                    }
                    if tool(ui, socket.is_listed && index > linked[0].0, "⏶", "Move up").clicked()
                    {
                        session.rewire(|edit| edit.move_link(&plug(index), &plug(index - 1)));
                    }
                },
            );
        }
        if let (ParamType::OrLink(written, _), []) = (param.param_type(), &linked[..]) {
            ui.button("Write it out").clicked().then(|| {
                session.edit(None, |edit| edit.set(&card.name, param.name(), Some(&blank(written))))
            });
        } else if linked.is_empty() {
            ui.weak("Not linked");
        }
    };
    row(ui, RichText::new(param.name()), param.help(), show, |_| ());
}
