//! The picture of one node, with its clock. It stays until there is a better one.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use daybook::frame::{Env, Event, FrameError, Key, MainLoopItem, Node, Pane, Response};
use daybook::gui::Host;
use daybook::{Id, Journal};
use egui::{self, Align, Align2, Color32, DragValue, FontId, Layout, Panel, Slider, Ui, vec2};

use crate::cameras::{Cameras, Poses};
use crate::editor::build::Picture;
use crate::editor::canvas::{MISTAKE, WARNING};
use crate::editor::document::Sketch;
use crate::editor::session::Session;

type Failure = Rc<RefCell<Option<String>>>;

pub(crate) struct Preview {
    pub(crate) is_playing: bool,
    pub(crate) is_hovered: bool,
    /// Where it is on the screen.
    pub(crate) rect: egui::Rect,
    pane: Pane,
    cameras: Cameras,
    /// What the pane shows, and the name of its node.
    shown: Option<(Id, Option<String>)>,
    /// How many links the scene had then.
    links: usize,
    failure: Failure,
    seconds: f64,
    /// Where the slider ends, and playing starts again.
    last_second: f64,
}

impl Default for Preview {
    fn default() -> Self {
        let (cameras, shown, failure) = Default::default();
        let (pane, rect) = (Pane::new(Node::empty()), egui::Rect::ZERO);
        Self {
            is_playing: false,
            is_hovered: false,
            rect,
            pane,
            cameras,
            shown,
            links: 0,
            failure,
            seconds: 0.0,
            last_second: 10.0,
        }
    }
}

impl Preview {
    pub(crate) fn time(&self) -> Duration {
        Duration::from_secs_f64(self.seconds)
    }

    pub(crate) fn poses(&self) -> Poses {
        self.cameras.poses()
    }

    pub(crate) fn fail(&mut self, env: &mut Env, reason: &str) {
        if self.failure.replace(Some(reason.to_owned())).is_none() {
            env.request_redraw();
        }
    }

    fn take(&mut self, picture: &Picture, sketch: &Sketch) {
        let shown = Some((picture.id, picture.order.shown.clone()));
        if self.shown == shown {
            return;
        }
        let is_other_node = self.shown.as_ref().is_none_or(|old| old.1 != picture.order.shown);
        // A new link may bring something of quite another size.
        let links = sketch.cards.iter().flat_map(|card| card.inputs()).count();
        let mut cameras = Cameras::keeping(self.poses(), is_other_node || links != self.links);
        (self.shown, self.links, self.failure) = (shown, links, Failure::default());
        match picture.scene.view_with(&mut cameras) {
            Ok(node) => self.pane.set_node(Node::new(Guarded(node, Rc::clone(&self.failure)))),
            Err(error) => {
                self.failure.replace(Some(error.message().to_owned()));
                return;
            }
        }
        self.cameras = cameras;
        self.pane.set_background(picture.scene.background());
        self.pane.set_msaa(picture.scene.msaa());
    }

    fn controls(&mut self, ui: &mut Ui, env: &mut Env) {
        if ui
            .button("Fit")
            .on_hover_text("Bring all of it into view (F over the picture)")
            .clicked()
        {
            for event in [Event::key_down(Key::F), Event::KeyUp { key: Key::F }] {
                self.pane.send(env, &event);
            }
        }
        ui.add(
            DragValue::new(&mut self.last_second)
                .range(0.1..=1e6)
                .speed(0.1)
                .max_decimals(1)
                .prefix("of ")
                .suffix(" s"),
        );
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            self.is_playing ^= ui
                .button(if self.is_playing { "⏸" } else { "▶" })
                .on_hover_text("Play or pause (Space)")
                .clicked();
            ui.spacing_mut().slider_width = (ui.available_width() - 60.0).max(20.0);
            ui.add(
                Slider::new(&mut self.seconds, 0.0..=self.last_second)
                    .fixed_decimals(2)
                    .trailing_fill(true),
            );
        });
        if self.is_playing {
            self.seconds =
                (self.seconds + f64::from(ui.input(|input| input.stable_dt))) % self.last_second;
            ui.ctx().request_repaint();
        }
    }
}

pub(crate) fn show(ui: &mut Ui, host: &mut Host<'_>, session: &mut Session) {
    let (caption, color) = caption(session);
    let preview = &mut session.preview;
    match &session.builds.picture {
        _ if session.document.sketch.cards.is_empty()
            && session.document.sketch.syntax_error.is_none() =>
        {
            preview.shown.take().inspect(|_| preview.pane.set_node(Node::empty()));
        }
        Some(picture) => preview.take(picture, &session.document.sketch),
        None => {}
    }
    Panel::bottom("clock").show(ui, |ui| {
        ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                preview.controls(ui, host.env);
            })
        })
    });
    preview.pane.hold_time(Some(preview.time()));
    // This shows through what is transparent.
    let behind =
        if preview.shown.is_some() { Color32::from_gray(0x50) } else { ui.visuals().panel_fill };
    ui.painter().rect_filled(ui.available_rect_before_wrap(), 0, behind);
    let response = host.pane(ui, &mut preview.pane);
    (preview.rect, preview.is_hovered) = (response.rect, response.hovered());

    let (caption, color) =
        preview.failure.borrow().clone().map_or((caption, color), |failure| (failure, MISTAKE));
    let galley = ui.painter().layout(
        caption,
        FontId::proportional(13.0),
        color,
        response.rect.width() - 24.0,
    );
    let place = Align2::LEFT_TOP.anchor_size(response.rect.min + vec2(10.0, 8.0), galley.size());
    if !galley.text().is_empty() {
        ui.painter().rect_filled(place.expand(4.0), 4, Color32::from_black_alpha(160));
        ui.painter().galley(place.min, galley, color);
    }
}

/// Which node the picture is of, or why it is not of the one that was asked for.
fn caption(session: &Session) -> (String, Color32) {
    let Some(card) = session.shown() else { return (String::new(), Color32::WHITE) };
    let is_current =
        session.builds.picture.as_ref().is_some_and(|picture| picture.order == session.order());
    match session.note(card).and_then(|note| note.mistake.as_ref()) {
        _ if is_current || session.builds.busy_for().is_some() => (
            format!("{}{}", card.name, if session.pinned.is_some() { ", pinned" } else { "" }),
            Color32::WHITE,
        ),
        Some(mistake) => (format!("{}: {mistake}", card.name), MISTAKE),
        None => (format!("{} waits for a mistake to be mended", card.name), WARNING),
    }
}

/// A scene that fails to draw says so, and the editor goes on.
struct Guarded(Node, Failure);

impl MainLoopItem for Guarded {
    fn execute(&mut self, env: &mut Env, journal: &mut Journal) -> Result<(), FrameError> {
        self.1.replace(self.0.execute(env, journal).err().map(|error| error.to_string()));
        Ok(())
    }

    fn handle_event(&mut self, env: &mut Env, event: &Event) -> Response {
        self.0.handle_event(env, event)
    }
}
