//! A stroke is the union of a rectangle for each line, a wedge for each join and the caps. Walking
//! out along one side and back along the other traces all of them in the same sense, so the
//! non-zero rule fills exactly that union. The inside of a tight curve is made of fans (`fold`).
//!
//! lyon's own stroker is not used: its triangles overlap where a line crosses itself, which shows
//! in translucent paint and leaves no single edge to anti-alias.

use std::f32::consts::PI;

use glam::Vec2;

use super::flatten::{Contour, Point};
use super::fold::{Fold, Normal};
use super::with_neighbours;
use crate::{Cap, Join, Stroke};

/// Polygons whose non-zero fill is the stroke.
pub(super) fn outline(contours: &[Contour], stroke: Stroke, tolerance: f32) -> Vec<Vec<Vec2>> {
    let radius = stroke.width / 2.0;
    let arc_step = (8.0 * tolerance / radius).sqrt().min(PI / 4.0);
    let mut pen = Pen { stroke, radius, arc_step, points: Vec::new(), fold: Fold::default() };
    let mut polygons = Vec::new();
    for contour in contours {
        let backward: Vec<Point> = contour.points.iter().rev().copied().collect();
        if let [dot] = backward[..] {
            pen.cap(dot.position, Vec2::X);
            pen.cap(dot.position, Vec2::NEG_X);
        } else if contour.is_closed {
            for side in [&contour.points, &backward] {
                with_neighbours(side).for_each(|corner| pen.join(corner));
                polygons.push(pen.lift());
            }
        } else {
            let [start, end] = contour.outward;
            pen.open_side(&contour.points, [start, end]);
            pen.open_side(&backward, [end, start]);
        }
        polygons.push(pen.lift());
    }
    polygons
}

/// Traces the side of a line that is a quarter turn back from its direction.
struct Pen {
    stroke: Stroke,
    radius: f32,
    /// The widest angle that one line of a round join or cap may span.
    arc_step: f32,
    points: Vec<Vec2>,
    /// What follows `points`, and may still grow.
    fold: Fold,
}

impl Pen {
    fn offset(&self, direction: Vec2) -> Vec2 {
        direction.perp() * -self.radius
    }

    fn normal(&self, foot: Vec2, direction: Vec2) -> Normal {
        Normal { foot, offset: self.offset(direction) }
    }

    fn trace(&mut self, points: impl IntoIterator<Item = Vec2>) {
        self.fold.trace(&mut self.points);
        self.points.extend(points);
    }

    /// Ends the polygon.
    fn lift(&mut self) -> Vec<Vec2> {
        self.fold.trace(&mut self.points);
        std::mem::take(&mut self.points)
    }

    /// One side of an open contour, and the cap at its end.
    fn open_side(&mut self, side: &[Point], [start, end]: [Option<Vec2>; 2]) {
        let [first, second, before, last] =
            [0, 1, side.len() - 2, side.len() - 1].map(|at| side[at].position);
        let (first_line, last_line) = ((second - first).normalize(), (last - before).normalize());
        let leaving = -self.cap_direction(-first_line, start);
        let arriving = self.cap_direction(last_line, end);
        self.fold_between(
            self.normal(first, leaving),
            self.normal(first.midpoint(second), first_line),
        );
        side.array_windows().for_each(|&corner| self.join(corner));
        self.fold_between(
            self.normal(before.midpoint(last), last_line),
            self.normal(last, arriving),
        );
        self.cap(last, arriving);
    }

    fn join(&mut self, [before, at, after]: [Point; 3]) {
        let pivot = at.position;
        let (incoming, incoming_length) = (pivot - before.position).normalize_and_length();
        let (outgoing, outgoing_length) = (after.position - pivot).normalize_and_length();
        let (from, to) = (self.offset(incoming), self.offset(outgoing));
        let (sine, cosine) = (incoming.perp_dot(outgoing), incoming.dot(outgoing));
        let turn = sine.abs().atan2(cosine);
        let miter = (from + to) / (1.0 + cosine);

        if sine < 0.0 {
            // On the inside, the two edges meet if both lines are long enough. If not, going
            // through the pivot keeps both rectangles whole.
            let cut_back = self.radius * (turn / 2.0).tan().abs();
            let shorter = incoming_length.min(outgoing_length);
            if cut_back <= shorter / 2.0 && miter.is_finite() {
                self.trace([pivot + miter]);
            } else if at.is_corner && turn >= self.arc_step / 2.0 {
                self.trace([pivot + from, pivot, pivot + to]);
            } else {
                // Lines of like length stand for an arc, whose normals are those at their middles.
                let is_even = cosine > 0.0 && incoming_length.max(outgoing_length) < 2.0 * shorter;
                let middle =
                    |other: Point, offset| Normal { foot: pivot.midpoint(other.position), offset };
                if !(is_even && self.fold_between(middle(before, from), middle(after, to))) {
                    self.fan([from, to].map(|offset| Normal { foot: pivot, offset }), pivot);
                }
            }
            return;
        }
        let join = if at.is_corner { self.stroke.join } else { Join::Round };
        let within_limit = (1.0 + cosine) * self.stroke.miter_limit.clamp(1.0, 1e3).powi(2) >= 2.0;
        match join {
            _ if turn < self.arc_step / 2.0 => self.trace([pivot + miter]),
            Join::Miter if within_limit => self.trace([pivot + miter]),
            Join::Miter | Join::Bevel => self.trace([pivot + from, pivot + to]),
            Join::Round => self.arc(pivot, from, turn),
        }
    }

    /// Sweeps from one normal to the next if they cross, and tells whether they do.
    fn fold_between(&mut self, from: Normal, to: Normal) -> bool {
        from.crossing(to).map(|crossing| self.fan([from, to], crossing)).is_some()
    }

    fn fan(&mut self, normals: [Normal; 2], crossing: Vec2) {
        if self.fold.ends_before(normals[0]) {
            self.fold.trace(&mut self.points);
        }
        self.fold.add(normals, crossing, self.arc_step);
    }

    /// A flat cap is square to the curve's own direction, where that is near the last line's.
    fn cap_direction(&self, last_line: Vec2, curve: Option<Vec2>) -> Vec2 {
        let is_near = |curve: &Vec2| self.stroke.cap != Cap::Round && curve.dot(last_line) > 0.95;
        curve.filter(is_near).unwrap_or(last_line)
    }

    fn cap(&mut self, at: Vec2, outward: Vec2) {
        let side = self.offset(outward);
        let beyond = at + outward * self.radius;
        match self.stroke.cap {
            Cap::Butt => self.trace([at + side, at - side]),
            Cap::Square => self.trace([beyond + side, beyond - side]),
            Cap::Round => self.arc(at, side, PI),
        }
    }

    fn arc(&mut self, center: Vec2, from: Vec2, turn: f32) {
        let count = (turn / self.arc_step).ceil().max(1.0);
        let point = |step: u32| center + Vec2::from_angle(turn * step as f32 / count).rotate(from);
        self.trace((0..=count as u32).map(point));
    }
}
