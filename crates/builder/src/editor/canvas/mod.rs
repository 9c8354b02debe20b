//! The graph, on a plane that pans and zooms. It is one widget that draws and picks for itself, so
//! a frame costs what is in view.

mod gestures;
mod paint;
mod shapes;

use std::collections::BTreeSet;

use egui::emath::TSTransform;
use egui::{Popup, Pos2, Rect, Sense, Ui, Vec2, vec2};

use self::gestures::Drag;
pub(crate) use self::paint::{MISTAKE, WARNING, color_of, figures};
#[cfg(test)]
pub(crate) use self::shapes::{output_position, socket_position};
use super::commands;
use super::document::{CARD_WIDTH, Sketch};
use super::session::Session;

const MIN_ZOOM: f32 = 0.02;
const MAX_ZOOM: f32 = 2.5;
const ZOOM_PER_POINT_SCROLLED: f32 = 0.004;

pub(crate) struct Canvas {
    /// From the plane to the screen.
    pub(crate) view: TSTransform,
    pub(crate) rect: Rect,
    drag: Option<Drag>,
    /// It waits for a frame, since only then is the canvas's size known.
    wants_all: bool,
}

impl Default for Canvas {
    fn default() -> Self {
        Self { view: TSTransform::IDENTITY, rect: Rect::ZERO, drag: None, wants_all: true }
    }
}

impl Canvas {
    pub(crate) fn frame_all(&mut self) {
        self.wants_all = true;
    }

    /// Brings a part of the plane into view, at no more than its natural size.
    pub(crate) fn frame(&mut self, bounds: Rect) {
        let bounds = if bounds.is_positive() {
            bounds.expand(24.0)
        } else {
            Rect::from_min_size(Pos2::ZERO, self.rect.size())
        };
        let zoom = (self.rect.size() / bounds.size()).min_elem().clamp(MIN_ZOOM, 1.0);
        self.view = TSTransform::new(self.rect.center() - zoom * bounds.center(), zoom);
    }

    pub(crate) fn bounds(&self, sketch: &Sketch, names: &BTreeSet<String>) -> Rect {
        names
            .iter()
            .filter_map(|name| sketch.card(name))
            .fold(Rect::NOTHING, |bounds, card| bounds | card.rect)
    }

    pub(crate) fn on_plane(&self, on_screen: Pos2) -> Pos2 {
        self.view.inverse() * on_screen
    }

    /// Where a new card hides no other: at the pointer if that is over the canvas, or else in the
    /// middle, or below.
    pub(crate) fn free_place(&self, sketch: &Sketch, pointer: Option<Pos2>) -> Pos2 {
        let wish = self
            .on_plane(pointer.filter(|&at| self.rect.contains(at)).unwrap_or(self.rect.center()));
        let mut place = Rect::from_min_size(wish, vec2(CARD_WIDTH, 48.0));
        while let Some(card) = sketch.cards.iter().find(|card| card.rect.intersects(place)) {
            place = place.translate(Vec2::Y * (card.rect.bottom() + 16.0 - place.top()));
        }
        place.min
    }

    fn zoom_at(&mut self, pivot: Pos2, factor: f32) {
        let zoom = (self.view.scaling * factor).clamp(MIN_ZOOM, MAX_ZOOM);
        self.view = TSTransform::new(pivot - zoom * self.on_plane(pivot), zoom);
    }
}

pub(crate) fn show(ui: &mut Ui, session: &mut Session) {
    let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK | Sense::DRAG);
    let canvas = &mut session.canvas;
    // The plane stays where it is in the panel when that moves.
    canvas.view.translation += rect.min - canvas.rect.min;
    canvas.rect = rect;
    if std::mem::take(&mut canvas.wants_all) {
        canvas.frame(
            session
                .document
                .sketch
                .cards
                .iter()
                .fold(Rect::NOTHING, |bounds, card| bounds | card.rect),
        );
    }
    if let Some(pointer) = response.hover_pos() {
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta(), input.zoom_delta()));
        canvas.zoom_at(pointer, pinch * (scroll.y * ZOOM_PER_POINT_SCROLLED).exp());
        canvas.view.translation.x += scroll.x;
    }
    if session.dialog.is_none() && !Popup::is_any_open(ui.ctx()) {
        gestures::follow(ui, session);
    }
    response.context_menu(|ui| commands::menu(ui, commands::NODE, session));
    paint::paint(ui, &response, session);
}
