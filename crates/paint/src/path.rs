//! A path is a list of lines and cubic curves that remembers the masks it was last drawn as.

use std::f32::consts::{FRAC_PI_4, TAU};
use std::fmt;
use std::sync::{Arc, OnceLock};

use daybook_journal::Rect;
use glam::{Affine2, Vec2};

use crate::coverage::KeptMasks;
use crate::{Shape, Stroke};

/// An outline of lines and curves, to fill, stroke or clip with.
///
/// A path keeps its pixels, so one that is kept and drawn again, in place or moved, is not
/// rasterised again. Its clones share them. One with a NaN or infinite coordinate is skipped as a
/// whole.
///
/// ```
/// use daybook_paint::Path;
/// use glam::vec2;
///
/// let leaf = Path::new()
///     .move_to(vec2(0.0, 40.0))
///     .quad_to(vec2(0.0, 0.0), vec2(40.0, 0.0))
///     .quad_to(vec2(40.0, 40.0), vec2(0.0, 40.0))
///     .close();
/// let chart: Path = (0..100).map(|x| vec2(x as f32, (x as f32 / 9.0).sin())).collect();
/// ```
#[derive(Default)]
pub struct Path {
    /// Each contour starts with a move.
    verbs: Vec<Verb>,
    /// Those of each verb in turn.
    points: Vec<Vec2>,
    pub(crate) fill_rule: FillRule,
    /// Holds the control points too.
    bounds: Option<Rect>,
    has_non_finite: bool,
    /// Whether there is any verb but lines after the first.
    has_more_than_lines: bool,
    contour_start: Vec2,
    masks: OnceLock<Arc<KeptMasks>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verb {
    Move,
    Line,
    Cubic,
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Segment {
    Move(Vec2),
    Line(Vec2),
    Cubic([Vec2; 3]),
    Close,
}

/// Which parts of a path that crosses itself, or has several contours, are inside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FillRule {
    /// Those that the path winds around. A hole must run the other way than its outline.
    #[default]
    NonZero,
    /// Those behind an odd number of edges.
    EvenOdd,
}

impl Path {
    /// An empty path.
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a new contour at `point`.
    #[must_use]
    pub fn move_to(mut self, point: Vec2) -> Self {
        self.contour_start = point;
        self.with_segment(Verb::Move, &[point])
    }

    /// Adds a straight line. On an empty path it starts the first contour.
    #[must_use]
    pub fn line_to(self, end: Vec2) -> Self {
        if self.verbs.is_empty() {
            return self.move_to(end);
        }
        self.continued(end).0.with_segment(Verb::Line, &[end])
    }

    /// Adds a quadratic Bézier curve.
    #[must_use]
    pub fn quad_to(self, control: Vec2, end: Vec2) -> Self {
        let (path, start) = self.continued(control);
        path.cubic_to(start.lerp(control, 2.0 / 3.0), end.lerp(control, 2.0 / 3.0), end)
    }

    /// Adds a cubic Bézier curve.
    #[must_use]
    pub fn cubic_to(self, control_1: Vec2, control_2: Vec2, end: Vec2) -> Self {
        let points = [control_1, control_2, end];
        self.continued(control_1).0.with_segment(Verb::Cubic, &points)
    }

    /// Adds an arc of at most a full turn. An open contour is joined to its start by a straight
    /// line. Angles run from the x axis towards the y axis.
    #[must_use]
    pub fn arc(self, center: Vec2, radius: f32, start_radians: f32, sweep_radians: f32) -> Self {
        self.elliptical_arc(center, Vec2::splat(radius.abs()), start_radians, sweep_radians)
    }

    /// Joins the contour's end to its start. Filling does so by itself.
    #[must_use]
    pub fn close(self) -> Self {
        if self.is_open() { self.with_segment(Verb::Close, &[]) } else { self }
    }

    /// Sets which parts are inside.
    #[must_use]
    pub fn with_fill_rule(self, fill_rule: FillRule) -> Self {
        Self { fill_rule, masks: OnceLock::new(), ..self }
    }

    /// Whether filling the path would cover `point`.
    pub fn contains(&self, point: Vec2) -> bool {
        Shape::from(self).contains(point)
    }

    /// Whether stroking the path would cover `point`. The gaps between dashes do not.
    pub fn stroke_contains(&self, stroke: impl Into<Stroke>, point: Vec2) -> bool {
        Shape::from(self).stroke_contains(stroke, point)
    }

    /// Adds the contours of `other`, under `matrix`.
    #[must_use]
    pub fn with_path(self, other: &Self, matrix: Affine2) -> Self {
        let place = |point| matrix.transform_point2(point);
        other.segments().fold(self, |path, segment| match segment {
            Segment::Move(point) => path.move_to(place(point)),
            Segment::Line(end) => path.line_to(place(end)),
            Segment::Cubic([a, b, end]) => path.cubic_to(place(a), place(b), place(end)),
            Segment::Close => path.close(),
        })
    }

    pub(crate) fn elliptical_arc(self, center: Vec2, radii: Vec2, start: f32, sweep: f32) -> Self {
        let sweep = sweep.clamp(-TAU, TAU);
        // A cubic follows an eighth of a circle to within five millionths of the radius.
        let count = (sweep.abs() / FRAC_PI_4).ceil().max(1.0);
        let step = sweep / count;
        let handle = 4.0 / 3.0 * (step / 4.0).tan();
        let place = |unit: Vec2| center + radii * unit;
        let first = place(Vec2::from_angle(start));
        let path = if self.is_open() { self.line_to(first) } else { self.move_to(first) };
        (0..count as u32).fold(path, |path, piece| {
            let [a, b] = [piece, piece + 1].map(|at| Vec2::from_angle(start + step * at as f32));
            path.cubic_to(place(a + a.perp() * handle), place(b - b.perp() * handle), place(b))
        })
    }

    /// A rectangle around the path and its control points: `None` if it is empty, and NaN if any
    /// coordinate is not finite.
    pub fn bounds(&self) -> Option<Rect> {
        if self.has_non_finite {
            Some(Rect { min: Vec2::NAN, max: Vec2::NAN })
        } else {
            self.bounds
        }
    }

    pub(crate) fn segments(&self) -> impl Iterator<Item = Segment> + Clone {
        let mut points = self.points.iter().copied();
        self.verbs.iter().map_while(move |verb| {
            Some(match verb {
                Verb::Move => Segment::Move(points.next()?),
                Verb::Line => Segment::Line(points.next()?),
                Verb::Cubic => Segment::Cubic([points.next()?, points.next()?, points.next()?]),
                Verb::Close => Segment::Close,
            })
        })
    }

    /// The points, if the path is one open contour of straight lines.
    pub(crate) fn as_polyline(&self) -> Option<&[Vec2]> {
        (!self.has_more_than_lines).then_some(&self.points)
    }

    /// The rectangle, if the path runs once around an upright one.
    #[cfg(feature = "svg")]
    pub(crate) fn as_rect(&self) -> Option<Rect> {
        let (&[a, b, c, d], rest) = self.points.split_first_chunk()?;
        let is_one_contour =
            self.verbs[1..].iter().all(|verb| matches!(verb, Verb::Line | Verb::Close));
        let others = [a.with_x(c.x), c.with_x(a.x)];
        let is_upright = [b, d] == others || [d, b] == others;
        (is_one_contour && is_upright && rest.iter().all(|&point| point == a))
            .then(|| Rect::spanning(a, c))
    }

    pub(crate) fn masks(&self) -> &Arc<KeptMasks> {
        self.masks.get_or_init(Arc::default)
    }

    #[cfg(feature = "text")]
    pub(crate) fn heap_bytes(&self) -> usize {
        size_of_val(&*self.verbs) + size_of_val(&*self.points)
    }

    fn is_open(&self) -> bool {
        !matches!(self.verbs.last(), None | Some(Verb::Close))
    }

    /// The path with an open contour, and where that ends. An empty path starts at `fallback`.
    fn continued(self, fallback: Vec2) -> (Self, Vec2) {
        let start = match self.points.last() {
            Some(&end) if self.is_open() => return (self, end),
            Some(_) => self.contour_start,
            None => fallback,
        };
        (self.move_to(start), start)
    }

    fn with_segment(mut self, verb: Verb, points: &[Vec2]) -> Self {
        self.has_more_than_lines |= verb != Verb::Line && !self.verbs.is_empty();
        self.verbs.push(verb);
        self.points.extend_from_slice(points);
        self.measure_from(self.points.len() - points.len());
        self.masks.take();
        self
    }

    /// Takes the points from `first` on into the bounds.
    #[inline]
    fn measure_from(&mut self, first: usize) {
        let Some((&start, _)) = self.points[first..].split_first() else { return };
        let Rect { mut min, mut max } = self.bounds.unwrap_or(Rect { min: start, max: start });
        for &point in &self.points[first..] {
            (min, max) = (min.min(point), max.max(point));
            self.has_non_finite |= !point.is_finite();
        }
        self.bounds = Some(Rect { min, max });
    }
}

/// Straight lines through the points.
impl FromIterator<Vec2> for Path {
    fn from_iter<I: IntoIterator<Item = Vec2>>(points: I) -> Self {
        let points = Vec::from_iter(points);
        let Some(&contour_start) = points.first() else { return Self::new() };
        let mut verbs = vec![Verb::Line; points.len()];
        verbs[0] = Verb::Move;
        let mut path = Self { verbs, points, contour_start, ..Self::default() };
        path.measure_from(0);
        path
    }
}

impl Clone for Path {
    fn clone(&self) -> Self {
        let masks = Arc::clone(self.masks()).into();
        Self { verbs: self.verbs.clone(), points: self.points.clone(), masks, ..*self }
    }
}

impl PartialEq for Path {
    fn eq(&self, other: &Self) -> bool {
        (self.fill_rule, &self.verbs, &self.points)
            == (other.fill_rule, &other.verbs, &other.points)
    }
}

impl fmt::Debug for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Path")
            .field(&self.fill_rule)
            .field(&Vec::from_iter(self.segments()))
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_line_after_a_close_starts_where_the_contour_did() {
        let (a, b, c) = (vec2(1.0, 2.0), vec2(3.0, 4.0), vec2(5.0, 6.0));
        let implied = Path::new().close().line_to(a).line_to(b).close().close().line_to(c);
        assert_eq!(implied, Path::new().move_to(a).line_to(b).close().move_to(a).line_to(c));
    }
}
