//! Cuts a path into dashes. Only those in view are made: along the rest, the pattern just moves on.

use glam::DVec2;

use super::flatten::{Flattener, MAX_HALVINGS, bend, halves};
use super::pen::Step;

/// A finer pattern is stretched to this period, which leaves the share of each pixel that it
/// covers.
const MIN_PERIOD_PX: f64 = 0.25;

/// The most dashes and gaps in view. A pattern that has more is stretched too.
const MAX_DASHES: f64 = (1 << 19) as f64;

/// Part of a contour.
#[derive(Clone, Copy)]
enum Stretch {
    Start(DVec2),
    Line([DVec2; 2]),
    /// A curve that is as good as a line, with its length.
    Curve([DVec2; 4], f64),
    /// This length is out of view.
    Hidden(f64),
    Close,
}

/// Calls `draw` with the steps of each dash.
pub(super) fn cut(
    steps: impl Iterator<Item = Step> + Clone,
    (lengths, offset): (&[f32], f32),
    flattener: &Flattener,
    pixels_per_unit: f64,
    draw: impl FnMut(Step),
) {
    let mut length_in_view = 0.0;
    measure(steps.clone(), flattener, &mut |stretch| match stretch {
        Stretch::Line([from, to]) => length_in_view += from.distance(to),
        Stretch::Curve(_, length) => length_in_view += length,
        _ => {}
    });
    // An odd list runs twice, with dashes and gaps changing places.
    let count = lengths.len() * (1 + lengths.len() % 2);
    let mut ends = Vec::with_capacity(count);
    let period = lengths
        .iter()
        .cycle()
        .take(count)
        .fold(0.0, |sum, &length| *ends.push_mut(sum + f64::from(length)));
    let least = (MIN_PERIOD_PX / pixels_per_unit).max(length_in_view * count as f64 / MAX_DASHES);
    let stretching = (least / period).max(1.0);
    ends.iter_mut().for_each(|end| *end *= stretching);

    let mut cutter = Cutter {
        ends,
        offset: f64::from(offset) * stretching,
        phase: 0.0,
        index: 0,
        is_drawing: false,
        first_dash: Vec::new(),
        is_in_first_dash: false,
        draw,
    };
    measure(steps, flattener, &mut |stretch| cutter.follow(stretch));
    cutter.end_contour(false);
}

fn measure(
    steps: impl Iterator<Item = Step>,
    flattener: &Flattener,
    visit: &mut impl FnMut(Stretch),
) {
    let (mut start, mut at) = (DVec2::ZERO, DVec2::ZERO);
    for step in steps {
        match step {
            Step::Move(point) | Step::Dot(point, _) => {
                (start, at) = (point, point);
                visit(Stretch::Start(point));
            }
            Step::Line(end) => {
                measure_line([std::mem::replace(&mut at, end), end], flattener, visit);
            }
            Step::Cubic([b, c, end]) => {
                measure_curve([std::mem::replace(&mut at, end), b, c, end], 0, flattener, visit);
            }
            Step::Close => {
                measure_line([at, start], flattener, visit);
                visit(Stretch::Close);
            }
        }
    }
}

fn measure_line([from, to]: [DVec2; 2], flattener: &Flattener, visit: &mut impl FnMut(Stretch)) {
    let length = from.distance(to);
    let [low, high] = flattener.seen.map(|side| (side - from) / (to - from));
    // Along an axis that the line does not move on, these are infinite, or NaN if it is on the
    // side.
    let enters = low.x.min(high.x).max(low.y.min(high.y)).max(0.0);
    let leaves = low.x.max(high.x).min(low.y.max(high.y)).min(1.0);
    if enters >= leaves {
        return visit(Stretch::Hidden(length));
    }
    let end = if leaves == 1.0 { to } else { from.lerp(to, leaves) };
    visit(Stretch::Hidden(length * enters));
    visit(Stretch::Line([from.lerp(to, enters), end]));
    visit(Stretch::Hidden(length * (1.0 - leaves)));
}

fn measure_curve(
    points @ [a, b, c, d]: [DVec2; 4],
    halvings: u32,
    flattener: &Flattener,
    visit: &mut impl FnMut(Stretch),
) {
    // The length of a gentle curve is very near to the mean of these two.
    let (chord, legs) = (a.distance(d), a.distance(b) + b.distance(c) + c.distance(d));
    let is_hidden = flattener.hides(points);
    let is_gentle =
        (is_hidden && legs - chord <= legs * 1e-3) || bend(points) <= flattener.tolerance;
    if !is_gentle && halvings < MAX_HALVINGS {
        for half in halves(points) {
            measure_curve(half, halvings + 1, flattener, visit);
        }
        return;
    }
    let length = chord.midpoint(legs);
    visit(if is_hidden { Stretch::Hidden(length) } else { Stretch::Curve(points, length) });
}

struct Cutter<F> {
    /// Where each dash and each gap ends within the pattern.
    ends: Vec<f64>,
    offset: f64,
    /// The place within the pattern, and the dash or the gap that it is in. Dashes are even.
    phase: f64,
    index: usize,
    /// Whether the latest step ended here.
    is_drawing: bool,
    /// A dash at the very start waits for the end, because a closed contour joins it to the last.
    first_dash: Vec<Step>,
    is_in_first_dash: bool,
    draw: F,
}

impl<F: FnMut(Step)> Cutter<F> {
    fn follow(&mut self, stretch: Stretch) {
        match stretch {
            Stretch::Start(point) => {
                self.end_contour(false);
                self.jump_to(self.offset);
                (self.is_in_first_dash, self.is_drawing) = (self.is_in_dash(), false);
                self.is_in_first_dash &= self.ends[self.index] > self.phase;
                if self.is_in_first_dash {
                    self.first_dash.push(Step::Move(point));
                    self.is_drawing = true;
                }
            }
            Stretch::Hidden(0.0) => {}
            Stretch::Hidden(length) => {
                self.lift();
                self.jump_to(self.phase + length);
            }
            Stretch::Line([from, to]) => {
                let part =
                    |[start, end]: [f64; 2]| (from.lerp(to, start), Step::Line(from.lerp(to, end)));
                self.walk(from.distance(to), to - from, part);
            }
            Stretch::Curve(points, length) => {
                let part = |[start, end]: [f64; 2]| {
                    let [a, b, c, d] =
                        [[start; 3], [start, start, end], [start, end, end], [end; 3]]
                            .map(|shares| blossom(points, shares));
                    (a, Step::Cubic([b, c, d]))
                };
                self.walk(length, points[3] - points[0], part);
            }
            Stretch::Close => self.end_contour(true),
        }
    }

    /// `part` gives the start and the step of what lies between two shares of the length.
    fn walk(&mut self, length: f64, along: DVec2, part: impl Fn([f64; 2]) -> (DVec2, Step)) {
        let mut done = 0.0;
        while done < length {
            let left = self.ends[self.index] - self.phase;
            let until = (done + left).min(length);
            if self.is_in_dash() {
                let (start, step) = part([done / length, until / length]);
                if !self.is_drawing {
                    self.add(if until > done {
                        Step::Move(start)
                    } else {
                        Step::Dot(start, along)
                    });
                }
                if until > done {
                    self.add(step);
                }
                self.is_drawing = true;
            }
            if done + left > length {
                self.phase += length - done;
                return;
            }
            self.lift();
            self.phase =
                if self.index + 1 == self.ends.len() { 0.0 } else { self.ends[self.index] };
            (self.index, done) = ((self.index + 1) % self.ends.len(), until);
        }
    }

    fn is_in_dash(&self) -> bool {
        self.index.is_multiple_of(2)
    }

    fn jump_to(&mut self, phase: f64) {
        self.phase = phase.rem_euclid(self.ends[self.ends.len() - 1]);
        // A dash that ends here is over, unless it has no length.
        let is_past = |&end: &f64| end <= self.phase && self.phase > 0.0;
        self.index = self.ends.partition_point(is_past).min(self.ends.len() - 1);
    }

    fn lift(&mut self) {
        (self.is_drawing, self.is_in_first_dash) = (false, false);
    }

    fn add(&mut self, step: Step) {
        if self.is_in_first_dash { self.first_dash.push(step) } else { (self.draw)(step) }
    }

    fn end_contour(&mut self, is_closed: bool) {
        let is_whole = is_closed && self.is_in_first_dash;
        let joins_last = is_closed && self.is_drawing && !is_whole;
        self.first_dash.drain(..).skip(joins_last.into()).for_each(&mut self.draw);
        if is_whole {
            (self.draw)(Step::Close);
        }
        self.lift();
    }
}

/// With three equal shares this is a point of the curve. Mixing two gives the control points
/// between.
fn blossom([a, b, c, d]: [DVec2; 4], [first, second, third]: [f64; 3]) -> DVec2 {
    let [a, b, c] = [a.lerp(b, first), b.lerp(c, first), c.lerp(d, first)];
    a.lerp(b, second).lerp(b.lerp(c, second), third)
}
