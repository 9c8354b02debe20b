//! Curves become runs of short lines, which remember where the path had real corners.

use glam::Vec2;
use lyon_tessellation::geom::CubicBezierSegment;

use crate::Path;
use crate::path::Segment;

/// A run of straight lines. It has a point, and no two neighbours are the same.
#[derive(Clone)]
pub(super) struct Contour {
    pub(super) points: Vec<Point>,
    pub(super) is_closed: bool,
    /// The directions in which the path leaves its start and its end. On a curve they differ from
    /// those of the first and last line, which a wide stroke's flat cap would show.
    pub(super) outward: [Option<Vec2>; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Point {
    pub(super) position: Vec2,
    /// Whether segments meet here at an angle, or the path ends.
    pub(super) is_corner: bool,
}

/// The contours of `path`, less those that are only a move.
pub(super) fn flatten(path: &Path, tolerance: f32) -> Vec<Contour> {
    let runs = path.segments.chunk_by(|_, next| !matches!(next, Segment::Move(_)));
    runs.filter(|run| run.len() > 1).map(|run| Contour::new(run, tolerance)).collect()
}

impl Contour {
    fn new(segments: &[Segment], tolerance: f32) -> Self {
        let mut contour = Self { points: Vec::new(), is_closed: false, outward: [None; 2] };
        // Points this close give no trustworthy direction.
        let resolution = tolerance / 4.0;
        let mut pen = Vec2::ZERO;
        for &segment in segments {
            let (start, count) = (pen, contour.points.len());
            let handles = match segment {
                Segment::Move(end) | Segment::Line(end) => {
                    pen = end;
                    [end, start]
                }
                Segment::Cubic([a, b, end]) => {
                    let [from, ctrl1, ctrl2, to] = [start, a, b, end].map(|p| p.to_array().into());
                    let curve = CubicBezierSegment { from, ctrl1, ctrl2, to };
                    curve.for_each_flattened(tolerance, &mut |line| {
                        contour.add(line.to.to_array().into(), false, resolution);
                    });
                    pen = end;
                    [a, b]
                }
                Segment::Close => {
                    contour.is_closed = true;
                    continue;
                }
            };
            contour.add(pen, true, resolution);
            if count > 0 && contour.points.len() > count {
                let backward = (start - handles[0]).try_normalize();
                if count == 1 {
                    contour.outward[0] = backward;
                } else if are_opposite([backward, contour.outward[1]]) {
                    contour.points[count - 1].is_corner = false;
                }
                contour.outward[1] = (pen - handles[1]).try_normalize();
            }
        }
        while contour.is_closed
            && let [first, .., last] = contour.points[..]
            && first.position.distance(last.position) < resolution
        {
            contour.points.pop();
            contour.points[0].is_corner = !are_opposite(contour.outward);
        }
        contour
    }

    fn add(&mut self, position: Vec2, is_corner: bool, resolution: f32) {
        match self.points.last_mut() {
            Some(last) if last.position.distance(position) < resolution => {
                last.is_corner |= is_corner;
            }
            _ => self.points.push(Point { position, is_corner }),
        }
    }

    pub(super) fn polygon(&self) -> Vec<Vec2> {
        self.points.iter().map(|point| point.position).collect()
    }
}

/// Whether two unit directions are opposite, but for rounding.
fn are_opposite([a, b]: [Option<Vec2>; 2]) -> bool {
    a.zip(b).is_some_and(|(a, b)| a.abs_diff_eq(-b, 1e-3))
}
