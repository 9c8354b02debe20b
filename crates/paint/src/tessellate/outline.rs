//! A stroke is the union of a rectangle for each line, a wedge for each join and the caps. Walking
//! out along one side and back along the other traces all of them in the same sense, so the
//! non-zero rule fills exactly that union.
//!
//! lyon's own stroker is not used: its triangles overlap where a line crosses itself, which shows
//! in translucent paint and leaves no single edge to anti-alias.

use std::f32::consts::PI;

use glam::Vec2;

use super::flatten::{Contour, Point};
use super::with_neighbours;
use crate::{Cap, Join, Stroke};

/// Polygons whose non-zero fill is the stroke.
pub(super) fn outline(contours: &[Contour], stroke: Stroke, tolerance: f32) -> Vec<Vec<Vec2>> {
    let radius = stroke.width / 2.0;
    let arc_step = (8.0 * tolerance / radius).sqrt().min(PI / 4.0);
    let mut pen = Pen { stroke, radius, arc_step, points: Vec::new() };
    let mut polygons = Vec::new();
    for contour in contours {
        let backward: Vec<Point> = contour.points.iter().rev().copied().collect();
        let sides = [(&contour.points, contour.outward[1]), (&backward, contour.outward[0])];
        if let [dot] = backward[..] {
            pen.cap(dot.position, Vec2::X);
            pen.cap(dot.position, Vec2::NEG_X);
        } else if contour.is_closed {
            for (side, _) in sides {
                with_neighbours(side).for_each(|corner| pen.join(corner));
                polygons.push(std::mem::take(&mut pen.points));
            }
        } else {
            for (side, outward) in sides {
                side.array_windows().for_each(|&corner| pen.join(corner));
                let (before, end) = (side[side.len() - 2].position, side[side.len() - 1].position);
                pen.end(end, (end - before).normalize(), outward);
            }
        }
        polygons.push(std::mem::take(&mut pen.points));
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
}

impl Pen {
    fn offset(&self, direction: Vec2) -> Vec2 {
        direction.perp() * -self.radius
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
            if cut_back <= incoming_length.min(outgoing_length) / 2.0 && miter.is_finite() {
                self.points.push(pivot + miter);
            } else {
                self.points.extend([pivot + from, pivot, pivot + to]);
            }
            return;
        }
        let join = if at.is_corner { self.stroke.join } else { Join::Round };
        let within_limit = (1.0 + cosine) * self.stroke.miter_limit.clamp(1.0, 1e3).powi(2) >= 2.0;
        match join {
            _ if turn < self.arc_step / 2.0 => self.points.push(pivot + miter),
            Join::Miter if within_limit => self.points.push(pivot + miter),
            Join::Miter | Join::Bevel => self.points.extend([pivot + from, pivot + to]),
            Join::Round => self.arc(pivot, from, turn),
        }
    }

    /// Caps an open end, square to the curve's own direction where that is near the last line's.
    fn end(&mut self, at: Vec2, last_line: Vec2, curve: Option<Vec2>) {
        let is_near = |curve: &Vec2| self.stroke.cap != Cap::Round && curve.dot(last_line) > 0.95;
        self.cap(at, curve.filter(is_near).unwrap_or(last_line));
    }

    fn cap(&mut self, at: Vec2, outward: Vec2) {
        let side = self.offset(outward);
        let beyond = at + outward * self.radius;
        match self.stroke.cap {
            Cap::Butt => self.points.extend([at + side, at - side]),
            Cap::Square => self.points.extend([beyond + side, beyond - side]),
            Cap::Round => self.arc(at, side, PI),
        }
    }

    fn arc(&mut self, center: Vec2, from: Vec2, turn: f32) {
        let count = (turn / self.arc_step).ceil().max(1.0);
        let point = |step: u32| center + Vec2::from_angle(turn * step as f32 / count).rotate(from);
        self.points.extend((0..=count as u32).map(point));
    }
}
