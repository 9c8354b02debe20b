//! Paths from the `d` attribute of SVG, and from usvg.

use glam::{DVec2, Vec2};
use svgtypes::{SimplePathSegment, SimplifyingPathParser};
use usvg::tiny_skia_path::{self, PathSegment, Point};

use crate::Path;

/// SVG path data has a mistake. The message says at which character.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this is not SVG path data: {0}")]
pub struct PathDataError(String);

impl Path {
    /// A path from SVG path data, with all of its commands.
    ///
    /// ```
    /// let heart = daybook_paint::Path::from_svg("M12 21 3 12a5 5 0 0 1 9-6 5 5 0 0 1 9 6z")?;
    /// assert!(heart.contains(glam::vec2(12.0, 12.0)));
    /// # Ok::<(), daybook_paint::PathDataError>(())
    /// ```
    pub fn from_svg(data: &str) -> Result<Self, PathDataError> {
        let at = |x, y| DVec2::new(x, y).as_vec2();
        SimplifyingPathParser::from(data).try_fold(Self::new(), |path, segment| {
            Ok(match segment.map_err(|error| PathDataError(error.to_string()))? {
                SimplePathSegment::MoveTo { x, y } => path.move_to(at(x, y)),
                SimplePathSegment::LineTo { x, y } => path.line_to(at(x, y)),
                SimplePathSegment::Quadratic { x1, y1, x, y } => path.quad_to(at(x1, y1), at(x, y)),
                SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                    path.cubic_to(at(x1, y1), at(x2, y2), at(x, y))
                }
                SimplePathSegment::ClosePath => path.close(),
            })
        })
    }
}

pub(super) fn path_of(data: &tiny_skia_path::Path) -> Path {
    let at = |point: Point| Vec2::new(point.x, point.y);
    data.segments().fold(Path::new(), |path, segment| match segment {
        PathSegment::MoveTo(point) => path.move_to(at(point)),
        PathSegment::LineTo(end) => path.line_to(at(end)),
        PathSegment::QuadTo(control, end) => path.quad_to(at(control), at(end)),
        PathSegment::CubicTo(a, b, end) => path.cubic_to(at(a), at(b), at(end)),
        PathSegment::Close => path.close(),
    })
}
