//! Where things are on the plane, and what is under a point of it.

use egui::{Pos2, Rect, Vec2, pos2};

use crate::editor::document::{Card, HEADER_HEIGHT, Plug, ROW_HEIGHT, Sketch};

/// How near the pointer must come to a socket or a link, in points of the screen.
const REACH: f32 = 10.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Hit {
    Output(String),
    Socket(Plug),
    Card(String),
    /// The link that ends at this socket.
    Link(Plug),
    Nothing,
}

pub(crate) fn output_position(card: Rect) -> Pos2 {
    card.right_top() + Vec2::Y * HEADER_HEIGHT / 2.0
}

/// The left end of the middle of a row. The sockets have the first rows.
pub(crate) fn socket_position(card: Rect, row: usize) -> Pos2 {
    pos2(card.left(), card.top() + HEADER_HEIGHT + 3.0 + (row as f32 + 0.5) * ROW_HEIGHT)
}

/// A link leaves and arrives level.
pub(super) struct Curve([Pos2; 4]);

impl Curve {
    pub(super) fn new(from: Pos2, to: Pos2) -> Self {
        let pull = Vec2::X * ((to.x - from.x).abs() / 2.0).max(from.distance(to).min(120.0) / 3.0);
        Self([from, from + pull, to - pull, to])
    }

    pub(super) fn bounds(&self) -> Rect {
        Rect::from_points(&self.0)
    }

    pub(super) fn points(&self, steps: usize) -> impl Iterator<Item = Pos2> {
        let [a, b, c, d] = self.0;
        (0..=steps).map(move |step| {
            let t = step as f32 / steps as f32;
            let middle = b.lerp(c, t);
            a.lerp(b, t).lerp(middle, t).lerp(middle.lerp(c.lerp(d, t), t), t)
        })
    }

    /// Whether it runs through `rect`, which is no smaller than a few points.
    fn meets(&self, rect: Rect) -> bool {
        let steps =
            (self.bounds().size().length() / rect.size().min_elem() * 3.0).clamp(8.0, 4096.0);
        self.bounds().intersects(rect)
            && self.points(steps as usize).any(|point| rect.contains(point))
    }
}

pub(super) fn hit(sketch: &Sketch, at: Pos2, zoom: f32) -> Hit {
    // From far away a card must stay easy to take hold of.
    let reach = (REACH / zoom).min(2.0 * REACH);
    let plug = |card: &Card, socket| Plug { node: card.name.clone(), socket };
    for card in sketch.cards.iter().rev().filter(|card| card.rect.expand(reach).contains(at)) {
        let distance = |socket: &usize| socket_position(card.rect, *socket).distance(at);
        let nearest = (0..card.sockets.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(socket) = nearest.filter(|socket| distance(socket) <= reach) {
            return Hit::Socket(plug(card, socket));
        } else if output_position(card.rect).distance(at) <= reach {
            return Hit::Output(card.name.clone());
        } else if card.rect.contains(at) {
            return Hit::Card(card.name.clone());
        }
    }
    links_through(sketch, Rect::from_center_size(at, Vec2::splat(reach)))
        .next()
        .map_or(Hit::Nothing, Hit::Link)
}

pub(super) fn links_through(sketch: &Sketch, rect: Rect) -> impl Iterator<Item = Plug> {
    sketch.cards.iter().flat_map(move |card| {
        card.sockets.iter().enumerate().filter_map(move |(socket, it)| {
            let curve = Curve::new(
                output_position(sketch.cards[it.source?].rect),
                socket_position(card.rect, socket),
            );
            curve.meets(rect).then(|| Plug { node: card.name.clone(), socket })
        })
    })
}
