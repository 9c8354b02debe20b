//! The window, divided: menus on top, properties on the right, and the preview over the graph.

mod chooser;
mod dialogs;
mod fields;
mod number;
mod params;
mod preview;
mod properties;
mod search;

use daybook::gui::Host;
use egui::{
    self, Align, CentralPanel, Context, Frame, Id, Label, Layout, MenuBar, Panel, RichText,
    ScrollArea, TextEdit, Ui,
};

pub(crate) use self::chooser::{Chooser, Purpose};
pub(crate) use self::dialogs::{BLANK, Dialog};
pub(crate) use self::preview::Preview;
pub(crate) use self::properties::Renaming;
pub(crate) use self::search::{Joint, Search};
use super::build::GRACE;
use super::canvas::{self, MISTAKE};
use super::commands::{self, Command};
use super::session::Session;

pub(crate) fn set_style(context: &Context) {
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        style.visuals.panel_fill = egui::Color32::from_rgb(0x22, 0x25, 0x2c);
        style.visuals.window_fill = style.visuals.panel_fill;
        style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(0xc8);
        style.visuals.widgets.inactive.fg_stroke.color = egui::Color32::from_gray(0xd8);
        // A caret that blinks would keep an idle window drawing.
        style.visuals.text_cursor.blink = false;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = egui::vec2(5.0, 4.0);
    });
}

pub(crate) fn show(ui: &mut Ui, host: &mut Host<'_>, session: &mut Session) {
    session.presses += u64::from(ui.input(|input| input.pointer.any_pressed()));
    properties::finish_renaming(ui.ctx(), session);
    commands::follow_keys(ui.ctx(), session);
    session.shows_text |= session.document.sketch.syntax_error.is_some();

    Panel::top("menus").show(ui, |ui| {
        MenuBar::new().ui(ui, |ui| {
            for (title, commands) in commands::MENUS {
                ui.menu_button(title, |ui| commands::menu(ui, commands, session));
            }
        });
    });
    Panel::bottom("status").show(ui, |ui| ui.horizontal(|ui| status(ui, session)));
    Panel::right("properties").default_size(340.0).size_range(260.0..=700.0).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            properties::show(ui, session);
            params::show(ui, session);
        });
    });
    let height = ui.available_height();
    let preview =
        Panel::top("preview").frame(Frame::NONE).resizable(true).default_size(0.45 * height);
    preview
        .size_range(60.0..=(height - 60.0).max(60.0))
        .show(ui, |ui| preview::show(ui, host, session));
    CentralPanel::no_frame().show(ui, |ui| {
        if session.shows_text { text(ui, session) } else { canvas::show(ui, session) }
    });
    dialogs::show(ui.ctx(), session);
}

impl Session {
    /// What tells one drag or one run of typing in a `field` from every other.
    fn gesture(&self, ui: &Ui, field: Id) -> Option<u64> {
        Some(field.with((self.presses, ui.memory(|memory| memory.focused()))).value())
    }
}

fn text(ui: &mut Ui, session: &mut Session) {
    let mut text = session.document.text().to_string();
    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        let response = ui.add(
            TextEdit::multiline(&mut text)
                .id(Id::unique("text"))
                .code_editor()
                .desired_width(f32::INFINITY)
                .min_size(ui.available_size()),
        );
        if response.changed() {
            session.replace_text(&text, session.gesture(ui, response.id));
        }
    });
}

fn status(ui: &mut Ui, session: &mut Session) {
    let (sketch, survey) = (&session.document.sketch, &session.builds.survey);
    let broken = Vec::from_iter(
        sketch
            .cards
            .iter()
            .filter(|card| session.note(card).is_some_and(|note| note.mistake.is_some()))
            .map(|card| card.name.clone()),
    );
    let line = match (&session.notice, sketch.syntax_error.as_ref().or(survey.mistakes.first())) {
        (Some(notice), _) if !notice.is_refusal => RichText::new(&notice.text),
        (Some(notice), _) => RichText::new(&notice.text).color(MISTAKE),
        (None, Some(mistake)) => RichText::new(mistake).color(MISTAKE),
        (None, None) => RichText::new("Shift+A adds a node. Drag from a socket to link it. The right button pans, and the wheel zooms.").weak(),
    };
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        let count = format!("⚠ {} with a mistake", broken.len());
        if !broken.is_empty()
            && ui
                .button(RichText::new(count).color(MISTAKE))
                .on_hover_text("Go to the next")
                .clicked()
        {
            let next = broken
                .iter()
                .position(|name| Some(name) == session.active.as_ref())
                .map_or(0, |index| (index + 1) % broken.len());
            session.select([broken[next].clone()]);
            Command::FrameSelection.run(ui.ctx(), session);
        }
        if session.exports.is_busy() {
            ui.label("Exporting…");
        } else if session.builds.busy_for().is_some_and(|time| time > GRACE / 2) {
            ui.label("Building…");
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(line).truncate())
        });
    });
}
