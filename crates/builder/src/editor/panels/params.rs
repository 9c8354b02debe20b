//! What belongs to the whole file: its `[params]` and its unit.

use std::rc::Rc;

use egui::{ComboBox, Id, Popup, PopupCloseBehavior, RichText, Ui};

use super::fields::{self, field, row, tool};
use super::number::{Scale, number};
use crate::editor::session::Session;
use crate::editor::text::{Data, address};
use crate::expression::is_name;
use crate::{ParamType, SceneParam, Unit};

pub(super) fn show(ui: &mut Ui, session: &mut Session) {
    let sketch = Rc::clone(&session.document.sketch);
    let params = sketch.data.get("params").unwrap_or(Data::NOTHING);
    ui.strong("Parameters");
    for (name, before) in params.entries() {
        let (id, known) = (
            Id::unique(("parameter", name)),
            session.builds.survey.params.iter().find(|param| param.name == *name),
        );
        let after = param(ui, id, name, before, known);
        if after.as_ref() != Some(before) {
            session.edit(session.gesture(ui, id), |edit| {
                edit.write(&address(["params", name]), after.as_ref())
            });
        }
    }
    match fields::new_name(ui, Id::unique("new parameter"), "The name of a new parameter") {
        Some(name) if !is_name(&name) => session.refuse(
            "A parameter's name has letters, digits and `_`, and starts with no digit.".to_owned(),
        ),
        Some(name) => {
            if params.get(&name).is_none() {
                session.edit(None, |edit| {
                    edit.write(&address(["params", &name]), Some(&Data::Number(1.0)))
                });
            }
            ui.memory_mut(|memory| memory.request_focus(Id::unique(("parameter", &name))));
        }
        None => {}
    }
    ui.separator();

    let before = sketch.data.get("unit").and_then(Data::as_text).map(str::to_owned);
    let mut after = before.clone();
    let choose = |ui: &mut Ui| {
        ComboBox::from_id_salt("unit").selected_text(before.as_deref().unwrap_or("none")).show_ui(
            ui,
            |ui| {
                ui.selectable_value(&mut after, None, "none");
                for unit in Unit::ALL.map(|unit| unit.to_string()) {
                    ui.selectable_value(&mut after, Some(unit.clone()), unit);
                }
            },
        );
    };
    row(ui, "unit".into(), "What the scene's numbers measure, for exported models", choose, |_| ());
    if after != before {
        session.edit(None, |edit| edit.write(&address(["unit"]), after.map(Data::Text).as_ref()));
    }
}

/// Returns what the parameter is to be, or `None` if it is to go.
fn param(
    ui: &mut Ui,
    id: Id,
    name: &str,
    before: &Data,
    known: Option<&SceneParam>,
) -> Option<Data> {
    // A bare value is short for a table.
    let is_bare = !matches!(before, Data::Table(_));
    let mut table = if is_bare {
        Data::Table(vec![("value".to_owned(), before.clone())])
    } else {
        before.clone()
    };
    let key = if table.get("text").is_some() { "text" } else { "value" };
    let old = table.get(key).cloned().unwrap_or(Data::Number(0.0));
    let param_type = match &old {
        Data::Text(text) if key == "text" && text.starts_with('#') => ParamType::Color,
        _ if key == "text" => ParamType::Text,
        Data::Bool(_) => ParamType::Bool,
        _ => ParamType::Number,
    };
    let scale = Scale {
        min: known.and_then(|it| it.min),
        max: known.and_then(|it| it.max),
        ..Scale::default()
    };
    let worked_out = known
        .filter(|_| key == "value" && old.as_text().is_some())
        .map(|it| format!(" = {}", Data::from(&it.value)));
    let (label, help) = (
        RichText::new(format!("{name}{}", worked_out.unwrap_or_default())),
        known.map_or("", |it| &it.help),
    );
    let (mut new, mut is_kept) = (old.clone(), true);
    row(
        ui,
        label,
        help,
        |ui| field(ui, id, &param_type, &mut new, scale),
        |ui| {
            let menu = Popup::menu(&tool(ui, true, "…", "Its range, its help and more"))
                .id(id.with("menu"));
            menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside)
                .show(|ui| is_kept = options(ui, id, &mut table));
        },
    );
    if new != old {
        table.put(key, Some(new));
    }
    let bare = table.get("value").filter(|_| is_bare && table.entries().len() == 1).cloned();
    is_kept.then(|| bare.unwrap_or(table))
}

/// Returns whether the parameter is to stay.
fn options(ui: &mut Ui, id: Id, table: &mut Data) -> bool {
    ui.set_width(240.0);
    let (mut is_text, value) =
        (table.get("text").is_some(), table.get("value").and_then(Data::as_number).unwrap_or(1.0));
    if ui.checkbox(&mut is_text, "It is text or a colour").changed() {
        ["value", "text", "min", "max"].into_iter().for_each(|key| table.put(key, None));
        if is_text {
            table.put("text", Some("".into()));
        } else {
            table.put("value", Some(Data::Number(1.0)));
        }
    }
    let mut has_range = table.get("min").or(table.get("max")).is_some();
    if !is_text && ui.checkbox(&mut has_range, "It has a range").changed() {
        table.put("min", has_range.then_some(Data::Number((2.0 * value).min(0.0))));
        table.put("max", has_range.then_some(Data::Number((2.0 * value).max(1.0))));
    }
    for key in ["min", "max"] {
        if let Some(mut bound) = table.get(key).cloned() {
            row(
                ui,
                key.into(),
                "",
                |ui| number(ui, id.with(key), &mut bound, Scale::default()),
                |_| (),
            );
            table.put(key, Some(bound));
        }
    }
    let before = table.get("help").and_then(Data::as_text).unwrap_or_default().to_owned();
    let mut help = before.clone();
    row(ui, "help".into(), "", |ui| fields::text(ui, id.with("help"), &mut help), |_| ());
    if help != before {
        table.put("help", (!help.is_empty()).then_some(Data::Text(help)));
    }
    !ui.button("Delete the parameter").clicked()
}
