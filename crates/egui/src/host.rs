//! Daybook, as it is seen from within egui.

use daybook_frame::{Env, Event, FrameError, Pane};
use daybook_journal::{Journal, Texture};
use egui::emath::GuiRounding;
use egui::load::SizedTexture;
use egui::{Color32, Rect, Response, Sense, Ui, pos2};
use glam::{UVec2, Vec2};

use crate::Painter;

/// What the code of an interface can reach besides egui.
#[derive(Debug)]
pub struct Host<'a> {
    /// The clock, the input and the window.
    pub env: &'a mut Env,
    pub(crate) journal: &'a mut Journal,
    pub(crate) painter: &'a mut Painter,
    /// Those since the last frame.
    pub(crate) events: &'a [Event],
    pub(crate) error: Option<FrameError>,
}

impl Host<'_> {
    /// A texture for egui to show in this frame, as in `ui.image(host.texture(&sprite))`.
    pub fn texture(&mut self, texture: &Texture) -> SizedTexture {
        let size = texture.size_px().as_vec2();
        SizedTexture::new(self.painter.lend(texture), [size.x, size.y])
    }

    /// Fills what is left of `ui` with a tree of nodes. It gets the presses and the scrolling that
    /// start on it, and the keys while the pointer is over it. If it fails, the frame does.
    pub fn pane(&mut self, ui: &mut Ui, pane: &mut Pane) -> Response {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        self.forward_events(ui, pane, rect, &response);
        let size_px = (rect.size() * ui.pixels_per_point()).round();
        match pane.draw(self.env, self.journal, UVec2::new(size_px.x as u32, size_px.y as u32)) {
            Ok(texture) => {
                let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
                ui.painter().image(self.painter.lend(texture), rect, whole, Color32::WHITE);
            }
            Err(error) => self.error = Some(error),
        }
        response
    }

    fn forward_events(&mut self, ui: &Ui, pane: &mut Pane, rect: Rect, response: &Response) {
        let zoom = ui.ctx().zoom_factor();
        let is_aimed_here = |at: Vec2| {
            let at = pos2(at.x, at.y) / zoom;
            let is_on_top = ui.ctx().layer_id_at(at).is_none_or(|layer| layer == ui.layer_id());
            let is_for_another = ui.ctx().dragged_id().is_some_and(|id| id != response.id);
            rect.intersect(ui.clip_rect()).contains(at) && is_on_top && !is_for_another
        };
        let takes_keys = response.hovered() && !ui.ctx().egui_wants_keyboard_input();
        for event in self.events {
            let is_for_it = match event {
                _ if let Some(aim) = event.aim() => is_aimed_here(aim),
                Event::KeyDown { .. } | Event::Text(_) | Event::Composition { .. } => takes_keys,
                Event::PointerMoved { .. } | Event::PointerLeft => {
                    response.hovered() || pane.is_in_use()
                }
                _ => event.is_broadcast() || pane.is_in_use(),
            };
            if is_for_it {
                pane.send(
                    self.env,
                    &event.clone().translated(-zoom * Vec2::new(rect.min.x, rect.min.y)),
                );
            }
        }
        if response.hovered() {
            ui.input_mut(|input| input.smooth_scroll_delta = egui::Vec2::ZERO);
        }
    }
}
