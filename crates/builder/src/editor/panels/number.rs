//! The field of a number: drag it, or click it and type a number or an expression.

use egui::text::CCursorRange;
use egui::{Align2, Color32, CursorIcon, Id, Rect, Response, Sense, TextEdit, TextStyle, Ui, vec2};

use crate::editor::text::Data;

const EXPRESSION: Color32 = Color32::from_rgb(0xc4, 0xb5, 0xfd);

/// What is known of a number besides its value.
#[derive(Clone, Copy, Default)]
pub(super) struct Scale<'a> {
    /// A drag stays within these. With both, the field is a slider.
    pub(super) min: Option<f64>,
    pub(super) max: Option<f64>,
    pub(super) is_whole: bool,
    pub(super) unit: &'a str,
}

pub(super) fn number(ui: &mut Ui, id: Id, data: &mut Data, scale: Scale<'_>) {
    let size = vec2(ui.available_width(), ui.spacing().interact_size.y);
    let written = data.as_text().map_or_else(|| data.to_string(), str::to_owned);
    let is_typing = ui.memory_mut(|memory| {
        memory.interested_in_focus(id, ui.layer_id());
        memory.has_focus(id)
    });
    if is_typing {
        // The field keeps its own text, since "1." and "1" are one number.
        let mut text = ui.data(|store| store.get_temp(id)).unwrap_or_else(|| {
            select_all(ui, id, &written);
            written
        });
        if ui.add_sized(size, TextEdit::singleline(&mut text).id(id)).changed()
            && !text.trim().is_empty()
        {
            let number =
                text.trim().parse().ok().filter(|it: &f64| it.is_finite()).map(Data::Number);
            *data = number
                .or(text.trim().parse().ok().map(Data::Bool))
                .unwrap_or_else(|| text.trim().into());
        }
        ui.data_mut(|store| store.insert_temp(id, text));
        return;
    }
    ui.data_mut(|store| store.remove::<String>(id));
    let rect = ui.allocate_space(size).1;
    let mut response = ui.interact(rect, id, Sense::click_and_drag());
    if let Data::Number(number) = data {
        response = response.on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        drag(ui, &response, number, scale);
    }
    if response.clicked() {
        response.request_focus();
    }
    paint(ui, rect, &response, data, &written, scale);
}

pub(super) fn select_all(ui: &Ui, id: Id, text: &str) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::select_all_str(text)));
    state.store(ui.ctx(), id);
}

fn drag(ui: &Ui, response: &Response, number: &mut f64, scale: Scale<'_>) {
    let Some(pointer) = response.interact_pointer_pos() else { return };
    // The number in the file is rounded, so a slow drag keeps count elsewhere, along with where the
    // pointer was.
    let (start, id) = (
        ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.any_pressed())),
        response.id,
    );
    let (exact, last_x) = start
        .map(|start| (*number, start.x))
        .or(ui.data(|store| store.get_temp(id)))
        .unwrap_or((*number, pointer.x));
    let x = if response.dragged() || response.drag_stopped() { pointer.x } else { last_x };
    let points = f64::from(x - last_x);
    let mut step = match (scale.min, scale.max) {
        (Some(min), Some(max)) if max > min => (max - min) / f64::from(response.rect.width()),
        _ if scale.is_whole => (exact / 100.0).max(0.1),
        _ if scale.unit == "°" => 1.0,
        _ => exact.abs().max(1.0) / 100.0,
    };
    step /= if ui.input(|input| input.modifiers.shift) { 10.0 } else { 1.0 };
    let within =
        |number: f64| number.max(scale.min.unwrap_or(f64::MIN)).min(scale.max.unwrap_or(f64::MAX));
    let exact = if points == 0.0 { exact } else { within(exact + points * step) };
    ui.data_mut(|store| store.insert_temp(id, (exact, x)));
    if points != 0.0 {
        let decimals = if scale.is_whole { 0 } else { (-step.log10()).round().max(0.0) as usize };
        *number = format!("{exact:.decimals$}").parse().map_or(exact, within);
    }
}

fn paint(ui: &Ui, rect: Rect, response: &Response, data: &Data, written: &str, scale: Scale<'_>) {
    let (visuals, painter) = (ui.style().interact(response), ui.painter_at(rect));
    painter.rect_filled(rect, visuals.corner_radius, visuals.weak_bg_fill);
    if let (Some(number), Some(min), Some(max)) = (data.as_number(), scale.min, scale.max) {
        let share = ((number - min) / (max - min).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0) as f32;
        painter.rect_filled(
            rect.with_max_x(rect.left() + share * rect.width()),
            visuals.corner_radius,
            ui.visuals().selection.bg_fill,
        );
    }
    let (text, color) = match data {
        Data::Number(_) => (format!("{written}{}", scale.unit), visuals.text_color()),
        _ => (written.to_owned(), EXPRESSION),
    };
    let galley = painter.layout_no_wrap(text, TextStyle::Button.resolve(ui.style()), color);
    let place = Align2::CENTER_CENTER
        .align_size_within_rect(galley.size(), rect)
        .min
        .max(rect.min + vec2(3.0, 0.0));
    painter.galley(place, galley, color);
}
