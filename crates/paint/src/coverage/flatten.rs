//! Cubic curves as lines. A curve that is out of view becomes one line, which leaves the winding of
//! everything in view as it was, so a huge path costs only its visible part.

use glam::DVec2;

/// A curve that needs more lines is halved, so that each half can be found to be out of view.
const MAX_LINES: f64 = 48.0;
/// By this depth the halves of any finite curve have no digits left.
pub(super) const MAX_HALVINGS: u32 = 64;

pub(super) struct Flattener {
    /// The least and the greatest corner of all that can affect the picture.
    pub(super) seen: [DVec2; 2],
    pub(super) tolerance: f64,
}

impl Flattener {
    pub(super) fn new(seen: [DVec2; 2], tolerance: f64) -> Self {
        // Growing with the view, the tolerance bounds the lines that one curve can become.
        Self { seen, tolerance: tolerance.max((seen[1] - seen[0]).max_element() * 1e-7) }
    }

    /// Calls `line_to` with each point after the first, and the curve's direction there, which may
    /// be zero. The lines also suit the curves that run `offset` to either side.
    pub(super) fn cubic(
        &self,
        points: [DVec2; 4],
        offset: f64,
        line_to: &mut impl FnMut(DVec2, DVec2),
    ) {
        self.part(points, offset, 0, line_to);
    }

    #[inline]
    pub(super) fn hides(&self, [a, b, c, d]: [DVec2; 4]) -> bool {
        let (min, max) = (a.min(b).min(c.min(d)), a.max(b).max(c.max(d)));
        max.cmplt(self.seen[0]).any() || min.cmpgt(self.seen[1]).any()
    }

    fn part(
        &self,
        [a, b, c, d]: [DVec2; 4],
        offset: f64,
        halvings: u32,
        line_to: &mut impl FnMut(DVec2, DVec2),
    ) {
        if self.hides([a, b, c, d]) {
            return line_to(d, d - c);
        }
        // Wang's formula, from the second differences of the control points.
        let (bend_at_start, bend_at_end) = (a - 2.0 * b + c, b - 2.0 * c + d);
        let mut wanted = (0.75 * bend([a, b, c, d]) / self.tolerance).sqrt();
        if offset > self.tolerance {
            wanted = wanted.max(
                turn_radians([b - a, c - b, d - c]) * (offset / (4.0 * self.tolerance)).sqrt(),
            );
        }
        if wanted > MAX_LINES && halvings < MAX_HALVINGS {
            let [first, second] = halves([a, b, c, d]);
            self.part(first, offset, halvings + 1, line_to);
            return self.part(second, offset, halvings + 1, line_to);
        }

        let count = (wanted.min(MAX_LINES) as u32 + 1).max(2);
        let step = 1.0 / f64::from(count);
        // Chords cut every bend short. Moving the inner points outwards by two thirds of that gives
        // the lines the area of the curve, and halves their greatest distance from it.
        let outwards = step * step / 2.0 * f64::from(count) / f64::from(count - 1);
        let (linear, square, cube) =
            (3.0 * (b - a), 3.0 * bend_at_start, bend_at_end - bend_at_start);
        for t in (1..count).map(|index| f64::from(index) * step) {
            let point = a + (linear + (square + cube * t) * t) * t;
            let direction = linear + (2.0 * square + 3.0 * cube * t) * t;
            line_to(point - (bend_at_start + cube * t) * outwards, direction);
        }
        line_to(
            d,
            [d - c, d - b, d - a].into_iter().find(|&leg| leg != DVec2::ZERO).unwrap_or_default(),
        );
    }
}

/// The greater second difference of the control points, which is zero for a line of even speed.
#[inline]
pub(super) fn bend([a, b, c, d]: [DVec2; 4]) -> f64 {
    (a - 2.0 * b + c).length_squared().max((b - 2.0 * c + d).length_squared()).sqrt()
}

pub(super) fn halves([a, b, c, d]: [DVec2; 4]) -> [[DVec2; 4]; 2] {
    let (ab, bc, cd) = (a.midpoint(b), b.midpoint(c), c.midpoint(d));
    let (abc, bcd) = (ab.midpoint(bc), bc.midpoint(cd));
    let middle = abc.midpoint(bcd);
    [[a, ab, abc, middle], [middle, bcd, cd, d]]
}

/// About how far a curve with these legs of its control polygon turns.
fn turn_radians(legs: [DVec2; 3]) -> f64 {
    let mut directions = legs.into_iter().filter_map(DVec2::try_normalize);
    let Some(first) = directions.next() else { return 0.0 };
    directions
        .fold((first, 0.0), |(before, turn), next| (next, turn + 1.2 * before.distance(next)))
        .1
}
