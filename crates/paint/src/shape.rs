//! A shape is one quad with a distance function wherever that gives the right picture, and a path
//! everywhere else.

use std::borrow::Cow;
use std::f32::consts::{FRAC_PI_2, TAU};

use daybook_journal::{Rect, Sdf};
use glam::Vec2;

use crate::coverage::Ink;
use crate::{Cap, Join, Path, Stroke};

/// Something to fill, stroke or clip with. A [`Rect`] and a `&`[`Path`] convert into one.
///
/// Angles run from the x axis towards the y axis, which is clockwise on the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape<'a>(Form<'a>);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form<'a> {
    Rect { rect: Rect, radius: f32 },
    Corners { rect: Rect, radii: [f32; 4] },
    Ellipse(Rect),
    Line(Vec2, Vec2),
    Arc(Sector),
    Pie(Sector),
    Path(&'a Path),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Sector {
    center: Vec2,
    radius: f32,
    start: f32,
    sweep: f32,
}

impl<'a> Shape<'a> {
    /// A rectangle with round corners. The radius is at most half of the shorter side.
    #[inline]
    pub fn rounded_rect(rect: Rect, radius: f32) -> Self {
        Self(Form::Rect { rect, radius })
    }

    /// A rectangle with a radius for each corner, clockwise from the top left one. If two do not
    /// fit along a side, all shrink in proportion, as in CSS.
    pub fn rounded_corners(rect: Rect, radii: [f32; 4]) -> Self {
        match radii == [radii[0]; 4] {
            true => Self::rounded_rect(rect, radii[0]),
            false => Self(Form::Corners { rect, radii }),
        }
    }

    /// A circle.
    #[inline]
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::ellipse(Rect { min: center - radius, max: center + radius })
    }

    /// The ellipse that fills `rect`.
    #[inline]
    pub fn ellipse(rect: Rect) -> Self {
        Self(Form::Ellipse(rect))
    }

    /// A straight line, to stroke.
    pub fn line(start: Vec2, end: Vec2) -> Self {
        Self(Form::Line(start, end))
    }

    /// Part of a circle's edge, to stroke. Filled, it is closed by a straight line.
    pub fn arc(center: Vec2, radius: f32, start_radians: f32, sweep_radians: f32) -> Self {
        Self(Form::Arc(Sector { center, radius, start: start_radians, sweep: sweep_radians }))
    }

    /// A slice of a disc.
    pub fn pie(center: Vec2, radius: f32, start_radians: f32, sweep_radians: f32) -> Self {
        Self(Form::Pie(Sector { center, radius, start: start_radians, sweep: sweep_radians }))
    }

    /// Whether filling the shape would cover `point`.
    pub fn contains(self, point: Vec2) -> bool {
        Ink::new(self.to_path(), None).covers(point)
    }

    /// Whether stroking the shape would cover `point`. The gaps between dashes do not.
    pub fn stroke_contains(self, stroke: impl Into<Stroke>, point: Vec2) -> bool {
        let stroke = stroke.into();
        stroke.width > 0.0 && Ink::new(self.to_path(), Some(stroke)).covers(point)
    }

    /// The rectangle, if that is all the shape is.
    #[inline]
    pub(crate) fn as_rect(self) -> Option<Rect> {
        match self.0 {
            Form::Rect { rect, radius } if radius <= 0.0 => Some(rect),
            _ => None,
        }
    }

    /// The inside as one quad, if it can be.
    #[inline]
    pub(crate) fn fill_sdf(self) -> Option<Sdf> {
        match self.0 {
            Form::Rect { rect, radius } => Some(Sdf::rounded_rect(rect, radius)),
            Form::Corners { rect, radii } => Some(Sdf::rounded_corners(rect, radii)),
            Form::Ellipse(rect) => Some(Sdf::ellipse(rect)),
            Form::Pie(pie) => Some(Sdf::pie(pie.center, pie.radius, pie.start, pie.sweep)),
            Form::Line(..) | Form::Arc(_) | Form::Path(_) => None,
        }
    }

    /// The stroke as one quad, if it can be.
    #[inline]
    pub(crate) fn stroke_sdf(self, stroke: Stroke) -> Option<Sdf> {
        let width = stroke.width;
        let outline = || self.fill_sdf().map(|sdf| sdf.stroked(width));
        match self.0 {
            _ if stroke.dash_count > 0 => None,
            Form::Corners { radii, .. }
                if radii.iter().all(|&radius| radius > 0.0) || stroke.miters_right_angles() =>
            {
                outline()
            }
            Form::Rect { radius, .. } if radius > 0.0 || stroke.miters_right_angles() => outline(),
            Form::Ellipse(_) => outline(),
            Form::Pie(_) if stroke.join == Join::Round => outline(),
            Form::Line(start, end) => Some(match stroke.cap {
                Cap::Round => Sdf::line(start, end, width),
                Cap::Butt => Sdf::line(start, end, width).with_flat_ends(),
                Cap::Square => {
                    let cap = (end - start).normalize_or(Vec2::X) * width / 2.0;
                    Sdf::line(start - cap, end + cap, width).with_flat_ends()
                }
            }),
            Form::Arc(Sector { center, radius, start, sweep }) => {
                let arc = Sdf::arc(center, radius, start, sweep, width);
                match stroke.cap {
                    Cap::Round => Some(arc),
                    // A wider line sweeps past the centre, and out of its sector.
                    Cap::Butt if width <= 2.0 * radius.abs() => Some(arc.with_flat_ends()),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    pub(crate) fn to_path(self) -> Cow<'a, Path> {
        let arc = |path: Path, of: Sector| path.arc(of.center, of.radius, of.start, of.sweep);
        Cow::Owned(match self.0 {
            Form::Path(path) => return Cow::Borrowed(path),
            Form::Rect { rect, radius } => rounded_rect_path(rect, [radius; 4]),
            Form::Corners { rect, radii } => rounded_rect_path(rect, radii),
            Form::Ellipse(rect) => {
                Path::new().elliptical_arc(rect.center(), rect.size() / 2.0, 0.0, TAU).close()
            }
            Form::Line(start, end) => Path::from_iter([start, end]),
            Form::Arc(sector) => arc(Path::new(), sector),
            Form::Pie(pie) if pie.sweep.abs() >= TAU => arc(Path::new(), pie).close(),
            Form::Pie(pie) => arc(Path::new().move_to(pie.center), pie).close(),
        })
    }
}

/// It starts at the left of the top side and runs clockwise, so that dashes fall as in SVG.
fn rounded_rect_path(rect: Rect, radii: [f32; 4]) -> Path {
    let (radii, half_size) = (Sdf::fitted_radii(rect, radii), rect.size().abs() / 2.0);
    let sides = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(Vec2::from);
    let add_corner = |path: Path, corner: usize| {
        let center = rect.center() + (half_size - radii[corner]) * sides[corner];
        path.arc(center, radii[corner], (corner + 2) as f32 * FRAC_PI_2, FRAC_PI_2)
    };
    let start = Path::new().move_to(rect.center() - half_size + Vec2::X * radii[0]);
    [1, 2, 3, 0].into_iter().fold(start, add_corner).close()
}

impl From<Rect> for Shape<'_> {
    #[inline]
    fn from(rect: Rect) -> Self {
        Self::rounded_rect(rect, 0.0)
    }
}

impl<'a> From<&'a Path> for Shape<'a> {
    #[inline]
    fn from(path: &'a Path) -> Self {
        Self(Form::Path(path))
    }
}
