//! The widget for each type of value. Each edits a copy, and whoever shows it writes back the
//! difference.

use daybook::Color;
use egui::{Align, Button, ComboBox, Id, Label, Layout, Response, RichText, TextEdit, Ui, vec2};

use super::number::{Scale, number};
use crate::editor::canvas::MISTAKE;
use crate::editor::document::blank;
use crate::editor::text::Data;
use crate::{ParamType, Value};

const LABEL_WIDTH: f32 = 96.0;
/// A longer list is data, and is better edited as text.
const MAX_ITEMS_SHOWN: usize = 64;

/// A label on the left, `end` at the far right, and `middle` in all that is between.
pub(super) fn row(
    ui: &mut Ui,
    label: RichText,
    help: &str,
    middle: impl FnOnce(&mut Ui),
    end: impl FnOnce(&mut Ui),
) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(
            vec2(LABEL_WIDTH, ui.spacing().interact_size.y),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_width(LABEL_WIDTH);
                let response = ui.add(Label::new(label).truncate());
                (!help.is_empty()).then(|| response.on_hover_text(help));
            },
        );
        beside(ui, middle, end);
    });
}

/// `end` at the far right, and `rest` in what that leaves.
pub(super) fn beside(ui: &mut Ui, rest: impl FnOnce(&mut Ui), end: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Min), |ui| {
        end(ui);
        ui.with_layout(Layout::top_down(Align::Min), rest);
    });
}

/// A small button, which Tab passes by on its way from field to field.
pub(super) fn tool(ui: &mut Ui, is_shown: bool, sign: &str, help: &str) -> Response {
    let button = Button::new(sign)
        .frame_when_inactive(false)
        .sense(egui::Sense::CLICK)
        .min_size(vec2(20.0, 0.0));
    ui.add_visible(is_shown, button).on_hover_text(help)
}

pub(super) fn text(ui: &mut Ui, id: Id, text: &mut String) {
    let rows = if text.contains('\n') {
        TextEdit::multiline(text).desired_rows(2)
    } else {
        TextEdit::singleline(text)
    };
    let response = ui.add(rows.id(id).desired_width(ui.available_width()));
    if response.gained_focus() {
        super::number::select_all(ui, id, text);
    }
}

pub(super) fn field(
    ui: &mut Ui,
    id: Id,
    param_type: &ParamType,
    data: &mut Data,
    scale: Scale<'_>,
) {
    let at_least_zero = Scale { min: scale.min.or(Some(0.0)), ..scale };
    match (param_type, &mut *data) {
        (ParamType::Bool, Data::Bool(value)) => _ = ui.checkbox(value, ""),
        (ParamType::Bool, Data::Text(_)) | (ParamType::Number, Data::Number(_) | Data::Text(_)) => {
            number(ui, id, data, scale);
        }
        (ParamType::Count, Data::Number(_) | Data::Text(_)) => {
            number(ui, id, data, Scale { is_whole: true, ..at_least_zero });
        }
        (ParamType::Seconds, Data::Number(_) | Data::Text(_)) => {
            number(ui, id, data, Scale { unit: " s", ..at_least_zero });
        }
        (ParamType::Scale, _) => factors(ui, id, data),
        (ParamType::Text | ParamType::File | ParamType::Formula, Data::Text(value)) => {
            text(ui, id, value);
        }
        (ParamType::Color, Data::Text(value)) => color(ui, id, value),
        (ParamType::Choice(words), Data::Text(value)) => {
            ComboBox::from_id_salt(id).selected_text(&*value).width(ui.available_width()).show_ui(
                ui,
                |ui| {
                    words
                        .iter()
                        .for_each(|word| _ = ui.selectable_value(value, word.clone(), word));
                },
            );
        }
        (ParamType::OrLink(written, _), _) => field(ui, id, written, data, scale),
        (ParamType::Array(item, count), Data::List(items)) if items.len() == *count => {
            array(ui, id, item, items, scale);
        }
        (ParamType::List(item), Data::List(items)) => list(ui, id, item, items, scale),
        (ParamType::Settings, Data::Table(_)) => settings(ui, id, data),
        _ => {
            if ui
                .add(Button::new(RichText::new(data.to_string()).color(MISTAKE)).truncate())
                .on_hover_text("Replace it with a value that fits")
                .clicked()
            {
                *data = blank(param_type);
            }
        }
    }
}

fn color(ui: &mut Ui, id: Id, value: &mut String) {
    ui.horizontal(|ui| {
        let mut channels = value.parse().unwrap_or(Color::BLACK).to_array();
        if ui
            .push_id(id, |ui| ui.color_edit_button_srgba_unmultiplied(&mut channels))
            .inner
            .changed()
        {
            let [r, g, b, a] = channels;
            Data::from(&Value::Color(Color::rgba(r, g, b, a)))
                .as_text()
                .unwrap_or_default()
                .clone_into(value);
        }
        text(ui, id, value);
    });
}

/// One factor for every axis, or one for each.
fn factors(ui: &mut Ui, id: Id, data: &mut Data) {
    let (first, mut is_toggled) = (data.items().first().cloned(), false);
    let param_type = if first.is_some() {
        ParamType::Array(ParamType::Number.into(), 3)
    } else {
        ParamType::Number
    };
    let (sign, help) = if first.is_some() {
        ("1", "One factor for every axis")
    } else {
        ("3", "A factor for each axis")
    };
    beside(
        ui,
        |ui| field(ui, id, &param_type, data, Scale::default()),
        |ui| is_toggled = tool(ui, true, sign, help).clicked(),
    );
    if is_toggled {
        *data = first.unwrap_or_else(|| Data::List(vec![data.clone(); 3]));
    }
}

fn array(ui: &mut Ui, id: Id, item_type: &ParamType, items: &mut [Data], scale: Scale<'_>) {
    let is_short = |item: &Data| matches!(item, Data::Number(_) | Data::Bool(_));
    if items.iter().all(is_short) && !items.is_empty() {
        ui.columns(items.len(), |columns| {
            for (index, (ui, item)) in columns.iter_mut().zip(items).enumerate() {
                field(ui, id.with(index), item_type, item, scale);
            }
        });
    } else {
        items
            .iter_mut()
            .enumerate()
            .for_each(|(index, item)| field(ui, id.with(index), item_type, item, scale));
    }
}

fn list(ui: &mut Ui, id: Id, item_type: &ParamType, items: &mut Vec<Data>, scale: Scale<'_>) {
    let (mut raised, mut removed) = (None, None);
    for (index, item) in items.iter_mut().enumerate().take(MAX_ITEMS_SHOWN) {
        beside(
            ui,
            |ui| field(ui, id.with(index), item_type, item, scale),
            |ui| {
                removed = removed.or(tool(ui, true, "✖", "Remove").clicked().then_some(index));
                raised = raised.or(tool(ui, index > 0, "⏶", "Move up").clicked().then_some(index));
            },
        );
    }
    raised.inspect(|&index| items.swap(index, index - 1));
    removed.map(|index| items.remove(index));
    if items.len() > MAX_ITEMS_SHOWN {
        ui.weak(format!("{} more are in the text", items.len() - MAX_ITEMS_SHOWN));
    } else if ui.button("Add").clicked() {
        items.push(items.last().cloned().unwrap_or_else(|| blank(item_type)));
    }
}

fn settings(ui: &mut Ui, id: Id, data: &mut Data) {
    for (name, mut value) in data.entries().to_vec() {
        let mut is_removed = false;
        ui.label(&name);
        beside(
            ui,
            |ui| number(ui, id.with(&name), &mut value, Scale::default()),
            |ui| is_removed = tool(ui, true, "✖", "Remove").clicked(),
        );
        data.put(&name, (!is_removed).then_some(value));
    }
    if let Some(name) =
        new_name(ui, id, "A parameter to set").filter(|name| data.get(name).is_none())
    {
        data.put(&name, Some(Data::Number(1.0)));
    }
}

/// A field that is empty again once Enter has been pressed in it, and then returns what it held.
pub(super) fn new_name(ui: &mut Ui, id: Id, hint: &'static str) -> Option<String> {
    let mut name: String = ui.data_mut(|store| store.remove_temp(id)).unwrap_or_default();
    let response = ui.add(
        TextEdit::singleline(&mut name).id(id).hint_text(hint).desired_width(ui.available_width()),
    );
    if response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
        return Some(name.trim().to_owned()).filter(|name| !name.is_empty());
    }
    ui.data_mut(|store| store.insert_temp(id, name));
    None
}
