//! Draws the canvas. What is out of view is skipped, and so is text that would be too small to
//! read.

use egui::emath::TSTransform;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align2, Color32, CornerRadius, FontId, Painter, PopupAnchor, Pos2, Rect, Response, Stroke,
    StrokeKind, Tooltip, Ui, Vec2, vec2,
};

use super::gestures::{Drag, Held};
use super::shapes::{Curve, Hit, hit, output_position, socket_position};
use crate::Type;
use crate::editor::build::Note;
use crate::editor::document::{CARD_WIDTH, Card, HEADER_HEIGHT, Plug};
use crate::editor::session::Session;

pub(crate) const MISTAKE: Color32 = Color32::from_rgb(0xff, 0x7b, 0x72);
pub(crate) const WARNING: Color32 = Color32::from_rgb(0xf2, 0xc1, 0x4e);
const BACKGROUND: Color32 = Color32::from_rgb(0x15, 0x17, 0x1c);
const GRID: Color32 = Color32::from_rgb(0x1d, 0x20, 0x27);
const CARD: Color32 = Color32::from_rgb(0x2b, 0x2f, 0x38);
const SELECTED: Color32 = Color32::from_rgb(0xf5, 0x9e, 0x0b);
const TEXT: Color32 = Color32::from_gray(0xe0);
const WEAK: Color32 = Color32::from_rgb(0x9a, 0xa1, 0xae);
/// Below this zoom a card shows only its name, and below the next nothing.
const DETAIL_ZOOM: f32 = 0.5;
const NAME_ZOOM: f32 = 0.22;

pub(crate) fn color_of(output: Option<Type>) -> Color32 {
    let [_, r, g, b] = u32::to_be_bytes(match output {
        Some(Type::Mesh) => 0x34d399,
        Some(Type::Outline) => 0x22d3ee,
        Some(Type::Texture) => 0xfb923c,
        Some(Type::Material) => 0xf472b6,
        Some(Type::Layer) => 0xd6b08c,
        Some(Type::Shader) => 0xa3e635,
        Some(Type::Light) => 0xfde047,
        Some(Type::Movement) => 0xc084fc,
        Some(Type::Frame) => 0x60a5fa,
        Some(Type::Window) => 0xe2e8f0,
        None => 0x9ca3af,
    });
    Color32::from_rgb(r, g, b)
}

/// A node's triangles and the time that it took to build.
pub(crate) fn figures(note: &Note) -> String {
    let triangles = note.triangles.map(|count| match count {
        0..10_000 => format!("{count} triangles"),
        10_000..10_000_000 => format!("{}k triangles", count / 1000),
        _ => format!("{}M triangles", count / 1_000_000),
    });
    let time = note.time.map(|time| match time.as_secs_f32() * 1e3 {
        short @ ..10.0 => format!("{short:.1} ms"),
        long => format!("{long:.0} ms"),
    });
    Vec::from_iter(triangles.into_iter().chain(time)).join(", ")
}

pub(super) fn paint(ui: &Ui, response: &Response, session: &Session) {
    let (canvas, sketch) = (&session.canvas, &session.document.sketch);
    let drag = canvas.drag.as_ref().filter(|drag| drag.has_moved);
    let carried =
        drag.filter(|drag| matches!(drag.held, Held::Cards(_))).map(|drag| drag.offset(session));
    let place = |card: &Card| {
        card.rect.translate(
            carried.filter(|_| session.selection.contains(&card.name)).unwrap_or_default(),
        )
    };
    let plane = Plane {
        painter: ui.painter_at(canvas.rect),
        view: canvas.view,
        session,
        rects: sketch.cards.iter().map(place).collect(),
    };
    let target = drag.and_then(|drag| drag.target(session));

    plane.background();
    let lifted = drag.and_then(|drag| {
        if let Held::Link { lifted, .. } = &drag.held { lifted.as_ref() } else { None }
    });
    plane.links(
        lifted,
        target.iter().flatten().next().filter(|_| carried.is_some()).map(|link| &link.1),
    );
    let (visible, shown, output) =
        (canvas.view.inverse() * canvas.rect.expand(20.0), session.shown(), sketch.output());
    for (card, &rect) in
        sketch.cards.iter().zip(&plane.rects).filter(|(_, rect)| rect.intersects(visible))
    {
        let is = |other: Option<&Card>| other.is_some_and(|other| std::ptr::eq(other, card));
        let badges = [
            (is(output), "output"),
            (is(shown), if session.pinned.is_some() { "pinned" } else { "shown" }),
        ];
        plane.card(
            card,
            rect,
            &Vec::from_iter(badges.iter().filter(|badge| badge.0).map(|badge| badge.1)).join(", "),
        );
    }
    if let Some(drag) = drag {
        plane.drag(drag, target.as_ref().and_then(|it| it.as_ref().ok()));
    }
    let hovered = response
        .hover_pos()
        .filter(|_| canvas.drag.is_none())
        .map(|at| hit(sketch, canvas.on_plane(at), canvas.view.scaling));
    if let Some(tip) = target.and_then(Result::err).or_else(|| tip(hovered?, session)) {
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, PopupAnchor::Pointer)
            .gap(16.0)
            .show(|ui| ui.label(tip));
    }
}

fn tip(hit: Hit, session: &Session) -> Option<String> {
    let sketch = &session.document.sketch;
    match hit {
        Hit::Card(name) => session.note(sketch.card(&name)?)?.mistake.clone(),
        Hit::Output(name) => session.type_of(sketch.card(&name)?).map(|output| output.to_string()),
        Hit::Socket(plug) => {
            let (kind, socket) = (sketch.card(&plug.node)?.kind.as_ref()?, sketch.socket(&plug)?);
            Some(format!(
                "{}: {}",
                socket.wanted?,
                kind.params()[kind.position(&socket.param)?].help()
            ))
        }
        Hit::Link(_) | Hit::Nothing => None,
    }
}

struct Plane<'a> {
    painter: Painter,
    view: TSTransform,
    session: &'a Session,
    /// Where each card is, with those that are being carried.
    rects: Vec<Rect>,
}

impl Plane<'_> {
    fn background(&self) {
        let (rect, origin) = (self.painter.clip_rect(), self.view * Pos2::ZERO);
        self.painter.rect_filled(rect, 0, BACKGROUND);
        let step = 48.0 * 2f32.powf(self.view.scaling.log2().rem_euclid(1.0));
        let lines = |from: f32, to: f32, origin: f32| {
            (0..)
                .map(move |line| from + (origin - from).rem_euclid(step) + line as f32 * step)
                .take_while(move |&at| at < to)
        };
        lines(rect.left(), rect.right(), origin.x)
            .for_each(|x| _ = self.painter.vline(x, rect.y_range(), (1.0, GRID)));
        lines(rect.top(), rect.bottom(), origin.y)
            .for_each(|y| _ = self.painter.hline(rect.x_range(), y, (1.0, GRID)));
        if self.rects.is_empty() {
            self.painter.text(
                rect.center(),
                Align2::CENTER_CENTER,
                "Double-click to add a node, or drop a file here",
                FontId::proportional(16.0),
                WEAK,
            );
        }
    }

    fn links(&self, lifted: Option<&Plug>, aimed_at: Option<&Plug>) {
        let cards = &self.session.document.sketch.cards;
        for (card, &rect) in cards.iter().zip(&self.rects) {
            let is_selected = self.session.selection.contains(&card.name);
            for (index, socket) in card.sockets.iter().enumerate() {
                let is = |plug: Option<&Plug>| {
                    plug.is_some_and(|plug| plug.socket == index && plug.node == card.name)
                };
                let Some(source) = socket.source.filter(|_| !is(lifted)) else { continue };
                let output = self.session.type_of(&cards[source]);
                let color = match socket.accepts(output) {
                    _ if is(aimed_at) => Color32::WHITE,
                    true if is_selected || self.session.selection.contains(&cards[source].name) => {
                        color_of(output)
                    }
                    true => color_of(output).lerp_to_gamma(BACKGROUND, 0.45),
                    false => MISTAKE,
                };
                self.link(output_position(self.rects[source]), socket_position(rect, index), color);
            }
        }
    }

    fn link(&self, from: Pos2, to: Pos2, color: Color32) {
        let curve = Curve::new(from, to);
        let bounds = self.view * curve.bounds();
        if bounds.intersects(self.painter.clip_rect()) {
            let points =
                curve.points((1.5 * bounds.size().length().sqrt()).clamp(3.0, 64.0) as usize);
            self.painter.line(
                points.map(|point| self.view * point).collect(),
                Stroke::new((2.0 * self.view.scaling).clamp(1.0, 3.0), color),
            );
        }
    }

    fn card(&self, card: &Card, rect: Rect, badge: &str) {
        let (session, zoom, note) = (self.session, self.view.scaling, self.session.note(card));
        let (color, radius) = (
            color_of(session.type_of(card)),
            if zoom < NAME_ZOOM { 0 } else { (5.0 * zoom) as u8 },
        );
        let header =
            if zoom < DETAIL_ZOOM { rect } else { rect.with_max_y(rect.top() + HEADER_HEIGHT) };
        if header != rect {
            self.painter.rect_filled(self.view * rect, radius, CARD);
        }
        let corners = CornerRadius {
            nw: radius,
            ne: radius,
            ..CornerRadius::same(if header == rect { radius } else { 0 })
        };
        self.painter.rect_filled(
            self.view * header,
            corners,
            color.lerp_to_gamma(CARD, if card.is_in_place() { 0.8 } else { 0.62 }),
        );
        let outline = match session.selection.contains(&card.name) {
            true => Some(if session.active.as_ref() == Some(&card.name) {
                Color32::WHITE
            } else {
                SELECTED
            }),
            false => note.and_then(|note| note.mistake.as_ref()).map(|_| MISTAKE),
        };
        outline.map(|color| {
            self.painter.rect_stroke(self.view * rect, radius, (1.5, color), StrokeKind::Outside)
        });
        self.text(
            rect.right_top() - vec2(0.0, 9.0 / zoom.min(1.0)),
            Align2::RIGHT_CENTER,
            badge,
            11.0 / zoom.min(1.0),
            f32::INFINITY,
            SELECTED,
        );
        if zoom >= DETAIL_ZOOM {
            self.details(card, rect, note);
        } else if zoom >= NAME_ZOOM {
            // Of a kind's name, the end says the most.
            let title = card
                .title()
                .split_once('_')
                .filter(|_| card.is_in_place())
                .map_or(card.title(), |parts| parts.1);
            self.text(rect.center(), Align2::CENTER_CENTER, title, 10.0 / zoom, CARD_WIDTH, TEXT);
        }
        if zoom >= NAME_ZOOM {
            self.socket(output_position(rect), color, true);
            for (index, socket) in card.sockets.iter().enumerate() {
                self.socket(
                    socket_position(rect, index),
                    color_of(socket.wanted),
                    socket.link.is_some(),
                );
            }
        }
    }

    fn details(&self, card: &Card, rect: Rect, note: Option<&Note>) {
        let (inset, width, end) = (Vec2::X * 10.0, CARD_WIDTH - 20.0, output_position(rect));
        let used = self.text(
            end + inset - Vec2::X * CARD_WIDTH,
            Align2::LEFT_CENTER,
            card.title(),
            13.0,
            width,
            Color32::WHITE,
        );
        if !card.title().starts_with(card.kind_name()) && width - used > 30.0 {
            self.text(
                end - inset,
                Align2::RIGHT_CENTER,
                card.kind_name(),
                11.0,
                width - used - 6.0,
                TEXT.gamma_multiply(0.7),
            );
        }
        let sockets =
            card.sockets.iter().map(|socket| match (&socket.link, socket.indices.last()) {
                (Some(name), _) if socket.source.is_none() => {
                    (format!("{}: {name}?", socket.param), MISTAKE)
                }
                (None, _) if socket.is_listed => (format!("+ {}", socket.param), WEAK),
                (_, Some(index)) => (format!("{} {}", socket.param, index + 1), TEXT),
                (_, None) => (socket.param.clone(), TEXT),
            });
        let status = match note {
            Some(Note { mistake: Some(mistake), .. }) => (format!("⚠ {mistake}"), MISTAKE),
            Some(note) if !note.warnings.is_empty() => (format!("⚠ {}", figures(note)), WARNING),
            _ => (note.map(figures).unwrap_or_default(), WEAK.gamma_multiply(0.75)),
        };
        for (row, (line, color)) in sockets
            .chain(card.summary.iter().map(|line| (line.clone(), WEAK)))
            .chain([status])
            .enumerate()
        {
            self.text(
                socket_position(rect, row) + inset,
                Align2::LEFT_CENTER,
                &line,
                12.0,
                width,
                color,
            );
        }
    }

    fn socket(&self, at: Pos2, color: Color32, is_filled: bool) {
        let fill = if is_filled { color } else { BACKGROUND };
        self.painter.circle(
            self.view * at,
            4.0 * self.view.scaling,
            fill,
            (1.5 * self.view.scaling, color),
        );
    }

    /// One line, cut short at `width`. It returns the width that it took. All lengths are on the
    /// plane.
    fn text(
        &self,
        at: Pos2,
        align: Align2,
        text: &str,
        size: f32,
        width: f32,
        color: Color32,
    ) -> f32 {
        if text.is_empty() {
            return 0.0;
        }
        // With few sizes and widths, a zoom finds most glyphs and lines in egui's caches.
        let (zoom, points) = (self.view.scaling, (size * self.view.scaling).round());
        let mut job =
            LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(points), color);
        job.wrap = TextWrapping::truncate_at_width((width * zoom / 8.0).round() * 8.0);
        let galley = self.painter.layout_job(job);
        let rect = align.anchor_size(self.view * at, galley.size());
        self.painter.galley(rect.min, galley, color);
        rect.width() / zoom
    }

    fn drag(&self, drag: &Drag, target: Option<&(String, Plug)>) {
        let (sketch, pointer) = (&self.session.document.sketch, self.view.inverse() * drag.pointer);
        let (from, to) = match (&drag.held, target) {
            (Held::View | Held::Cards(_), _) => return,
            (Held::Box(_), _) => {
                let area = self.view * Rect::from_two_pos(drag.start, pointer);
                self.painter.rect(
                    area,
                    0,
                    SELECTED.gamma_multiply(0.08),
                    (1.0, SELECTED),
                    StrokeKind::Inside,
                );
                return;
            }
            (_, Some((from, to))) => (Some(from), Some(to)),
            (Held::Link { from, .. }, None) => (Some(from), None),
            (Held::Socket(to), None) => (None, Some(to)),
        };
        let (source, wanted) = (
            from.and_then(|name| sketch.card(name)),
            to.and_then(|plug| sketch.socket(plug)?.wanted),
        );
        let end =
            to.and_then(|plug| Some(socket_position(sketch.card(&plug.node)?.rect, plug.socket)));
        let color = color_of(source.map_or(wanted, |card| self.session.type_of(card)));
        self.link(
            source.map_or(pointer, |card| output_position(card.rect)),
            end.unwrap_or(pointer),
            color,
        );
    }
}
