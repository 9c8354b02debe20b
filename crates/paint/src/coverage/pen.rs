//! The edges of a stroke's ink.
//!
//! The ink is a sum of simple pieces that all wind the same way: a strip along each line, and a
//! wedge at each join. Where pieces overlap the winding is above one, which still counts as one, so
//! a stroke is even however it crosses itself. Sides that two pieces share cancel, and are left
//! out.

use glam::DVec2;

use super::dashes;
use super::edges::Edges;
use super::flatten::Flattener;
use crate::path::Segment;
use crate::{Cap, Join, Path, Stroke};

/// The cosine of the sharpest turn that one step of a curve may have without a round join.
const MIN_SMOOTH_COSINE: f64 = 0.8;

/// A point of the path, and the unit direction there.
#[derive(Clone, Copy)]
struct Heading {
    at: DVec2,
    along: DVec2,
    /// How much of the line that ends or starts here a join may use up. A curve has none to give.
    room: f64,
}

/// Edges on the left of the path run with it, and those on the right against it.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, PartialEq)]
enum Corner {
    Of(Join),
    /// Within a curve, where the pen swings round on both sides.
    Swept,
}

struct Pen<'a, 'b> {
    edges: &'a mut Edges<'b>,
    stroke: Stroke,
    radius: f64,
    tolerance: f64,
    start: DVec2,
    at: DVec2,
    /// Where the contour began and where it is, once it has any length.
    ends: Option<[Heading; 2]>,
    /// Whether the contour has more than a move.
    is_drawn: bool,
}

/// What the pen is told to do.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Move(DVec2),
    Line(DVec2),
    Cubic([DVec2; 3]),
    Close,
    /// A contour of no length, and the direction that its caps have.
    Dot(DVec2, DVec2),
}

impl From<Segment> for Step {
    #[inline]
    fn from(segment: Segment) -> Self {
        match segment {
            Segment::Move(point) => Self::Move(point.as_dvec2()),
            Segment::Line(end) => Self::Line(end.as_dvec2()),
            Segment::Cubic(rest) => Self::Cubic(rest.map(|point| point.as_dvec2())),
            Segment::Close => Self::Close,
        }
    }
}

pub(super) fn trace(
    path: &Path,
    (stroke, dashes): (Stroke, &[f32]),
    flattener: &Flattener,
    pixels_per_unit: f64,
    edges: &mut Edges<'_>,
) {
    let (radius, tolerance) = (f64::from(stroke.width) / 2.0, flattener.tolerance);
    let (start, at) = (DVec2::ZERO, DVec2::ZERO);
    let mut pen = Pen { edges, stroke, radius, tolerance, start, at, ends: None, is_drawn: false };
    let (steps, draw) = (path.segments().map(Step::from), |step| pen.take(step, flattener));
    match dashes {
        [] => steps.for_each(draw),
        _ => dashes::cut(steps, (dashes, stroke.dash_offset), flattener, pixels_per_unit, draw),
    }
    pen.lift();
}

impl Side {
    fn sign(self) -> f64 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }
}

impl Pen<'_, '_> {
    #[inline]
    fn take(&mut self, step: Step, flattener: &Flattener) {
        match step {
            Step::Move(point) => {
                self.lift();
                (self.start, self.at) = (point, point);
            }
            Step::Line(end) => self.line_to(end, Corner::Of(self.stroke.join)),
            Step::Cubic(rest) => self.curve_to(rest, flattener),
            Step::Close => self.close(),
            Step::Dot(at, along) => {
                self.lift();
                self.ends =
                    Some([Heading { at, along: along.normalize_or(DVec2::X), room: 0.0 }; 2]);
            }
        }
    }

    #[inline]
    fn edge(&mut self, side: Side, from: DVec2, to: DVec2) {
        let [from, to] = if side == Side::Left { [from, to] } else { [to, from] };
        self.edges.add(from, to);
    }

    fn line_to(&mut self, end: DVec2, corner: Corner) {
        self.is_drawn = true;
        let length = self.at.distance(end);
        if length > 0.0 {
            let room = if corner == Corner::Swept { 0.0 } else { length / 2.0 };
            let heading = Heading { at: self.at, along: (end - self.at) / length, room };
            self.turn_to(heading, corner);
            self.advance(Heading { at: end, ..heading });
        }
    }

    fn curve_to(&mut self, [b, c, d]: [DVec2; 3], flattener: &Flattener) {
        self.is_drawn = true;
        let a = self.at;
        // Such handles are the noise of an editor. They would turn the ends, and bend nothing.
        if a.distance_squared(b).max(c.distance_squared(d)) < a.distance_squared(d) * 1e-6 {
            return self.line_to(d, Corner::Of(self.stroke.join));
        }
        let Some(along) = [b - a, c - a, d - a].into_iter().find_map(DVec2::try_normalize) else {
            return;
        };
        self.turn_to(Heading { at: a, along, room: 0.0 }, Corner::Of(self.stroke.join));
        // The outer edge of a step falls short of its arc by a quarter of the radius times the
        // versine.
        let smooth_cosine = MIN_SMOOTH_COSINE.max(1.0 - 6.0 * self.tolerance / self.radius);
        let mut before = along;
        flattener.cubic([a, b, c, d], self.radius, &mut |at, direction| {
            let heading = Heading { at, along: direction.normalize_or(before), room: 0.0 };
            if before.dot(heading.along) >= smooth_cosine {
                self.advance(heading);
            } else {
                self.line_to(at, Corner::Swept);
                self.turn_to(heading, Corner::Swept);
            }
            before = heading.along;
        });
    }

    /// Starts the contour with `next`, or joins that on.
    #[inline]
    fn turn_to(&mut self, next: Heading, corner: Corner) {
        let first = match self.ends {
            Some([first, last]) => {
                self.join(last, next, corner);
                first
            }
            None => next,
        };
        self.ends = Some([first, next]);
    }

    /// Adds the strip that the pen sweeps on its way to `next`.
    #[inline]
    fn advance(&mut self, next: Heading) {
        let Some([first, last]) = self.ends else { return };
        let step = next.at - last.at;
        for side in [Side::Left, Side::Right] {
            let [from_arm, to_arm] =
                [last, next].map(|heading| heading.along.perp() * self.radius * side.sign());
            let (from, to) = (last.at + from_arm, next.at + to_arm);
            let share = || step.dot(next.along) / from_arm.dot(next.along);
            if (to - from).dot(step) >= 0.0 || !(0.0..=1.0).contains(&share()) {
                self.edge(side, from, to);
                continue;
            }
            // Inside a tight curve the pen's end moves backwards, past the point that it turns
            // about. The triangle that it sweeps there is turned over, to wind like the rest.
            let pivot = last.at + from_arm * share();
            for [a, b] in [[from, pivot], [pivot, to], [to, from], [from, pivot], [pivot, to]] {
                self.edge(side, a, b);
            }
        }
        (self.ends, self.at) = (Some([first, next]), next.at);
    }

    #[inline]
    fn join(&mut self, before: Heading, after: Heading, corner: Corner) {
        let (at, sine, cosine) =
            (after.at, before.along.perp_dot(after.along), before.along.dot(after.along));
        let (outer, inner) =
            if sine > 0.0 { (Side::Right, Side::Left) } else { (Side::Left, Side::Right) };
        let [from, to] =
            [before, after].map(|heading| heading.along.perp() * self.radius * outer.sign());
        if cosine > 0.0 && self.radius * sine.abs() < self.tolerance / 8.0 {
            self.edge(outer, at + from, at + to);
            return self.edge(inner, at - from, at - to);
        }
        let miter = (from + to) / (1.0 + cosine);
        match corner {
            Corner::Of(Join::Miter | Join::MiterClip)
                if (1.0 + cosine) * f64::from(self.stroke.miter_limit).powi(2) >= 2.0 =>
            {
                self.edge(outer, at + from, at + miter);
                self.edge(outer, at + miter, at + to);
            }
            Corner::Of(Join::MiterClip) => {
                let outwards = (before.along - after.along).normalize();
                let limit = f64::from(self.stroke.miter_limit) * self.radius;
                let further = ((limit - from.dot(outwards)) / before.along.dot(outwards)).max(0.0);
                let corners = [from, from + before.along * further, to - after.along * further, to];
                for &[a, b] in corners.array_windows() {
                    self.edge(outer, at + a, at + b);
                }
            }
            Corner::Of(Join::Miter | Join::Bevel) => self.edge(outer, at + from, at + to),
            Corner::Of(Join::Round) | Corner::Swept => self.arc(outer, at, [from, to]),
        }

        // Two lines that are long enough meet where their inner sides cross, and then no pixel is
        // covered twice. Otherwise each keeps its whole strip.
        let overlap = self.radius * sine.abs() / (1.0 + cosine);
        let meeting =
            if cosine > -1.0 && overlap <= before.room.min(after.room) { at - miter } else { at };
        self.edge(inner, at - from, meeting);
        self.edge(inner, meeting, at - to);
        if corner == Corner::Swept {
            self.edge(outer, at, at - from);
            self.arc(outer, at, [-from, -to]);
            self.edge(outer, at - to, at);
        }
    }

    /// An arc of at most half a turn between two arms, in the direction in which `side` is outside.
    fn arc(&mut self, side: Side, center: DVec2, [from, to]: [DVec2; 2]) {
        let radians = from.angle_to(to).abs();
        let count =
            ((radians * (self.radius / (4.0 * self.tolerance)).sqrt()) as u32 + 2).min(4096);
        let step = radians / f64::from(count);
        let turn = DVec2::from_angle(-side.sign() * step);
        // As for a curve, the inner points move out until the area is the arc's.
        let mut arm = from * (1.0 + step * step / 12.0 * f64::from(count) / f64::from(count - 1));
        let mut before = center + from;
        for _ in 1..count {
            arm = turn.rotate(arm);
            self.edge(side, before, center + arm);
            before = center + arm;
        }
        self.edge(side, before, center + to);
    }

    fn close(&mut self) {
        let corner = Corner::Of(self.stroke.join);
        self.line_to(self.start, corner);
        if let Some([first, last]) = self.ends.take() {
            self.join(last, first, corner);
            self.is_drawn = false;
        }
        self.lift();
    }

    /// Ends an open contour with its caps. One without length is a dot, if they have any size.
    fn lift(&mut self) {
        let dot = Heading { at: self.at, along: DVec2::X, room: 0.0 };
        if let Some([first, last]) = self.ends.or(self.is_drawn.then_some([dot; 2])) {
            self.cap(last.at, last.along);
            self.cap(first.at, -first.along);
        }
        (self.ends, self.is_drawn) = (None, false);
    }

    fn cap(&mut self, at: DVec2, outwards: DVec2) {
        let (ahead, left) = (outwards * self.radius, outwards.perp() * self.radius);
        match self.stroke.cap {
            Cap::Butt => self.edges.add(at + left, at - left),
            Cap::Round => self.arc(Side::Left, at, [left, -left]),
            Cap::Square => {
                for &[from, to] in [left, left + ahead, ahead - left, -left].array_windows() {
                    self.edges.add(at + from, at + to);
                }
            }
        }
    }
}
