//! How a line is drawn along a shape. The names and defaults are SVG's.

/// The width of a line, and the form of its ends and corners. A number converts into one.
///
/// ```
/// use daybook_paint::{Cap, Join, Stroke};
///
/// let pen = Stroke::new(3.0).with_cap(Cap::Round).with_join(Join::Round);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub(crate) width: f32,
    pub(crate) cap: Cap,
    pub(crate) join: Join,
    pub(crate) miter_limit: f32,
    dashes: [f32; Self::MAX_DASHES],
    pub(crate) dash_count: u8,
    pub(crate) dash_offset: f32,
}

/// The form of a line's ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cap {
    /// Cut off at the end point.
    #[default]
    Butt,
    /// A half circle around the end point.
    Round,
    /// Cut off half a width past the end point.
    Square,
}

/// The form of the outside of a line's corners.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Join {
    /// Pointed, or bevelled beyond the [miter limit](Stroke::with_miter_limit).
    #[default]
    Miter,
    /// Pointed, with the point cut off at the miter limit.
    MiterClip,
    /// An arc around the corner.
    Round,
    /// Cut straight across.
    Bevel,
}

impl Stroke {
    const MAX_DASHES: usize = 8;

    /// A line of this width in local units, centred on the shape's edge. A width of zero or less
    /// draws nothing, and one below a pixel draws a fainter line.
    pub const fn new(width: f32) -> Self {
        Self {
            width,
            cap: Cap::Butt,
            join: Join::Miter,
            miter_limit: 4.0,
            dashes: [0.0; _],
            dash_count: 0,
            dash_offset: 0.0,
        }
    }

    /// Sets the form of the ends.
    #[must_use]
    pub const fn with_cap(self, cap: Cap) -> Self {
        Self { cap, ..self }
    }

    /// Sets the form of the corners.
    #[must_use]
    pub const fn with_join(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// Sets how many half widths a pointed corner may reach from the path. The default is 4.
    #[must_use]
    pub const fn with_miter_limit(self, miter_limit: f32) -> Self {
        Self { miter_limit, ..self }
    }

    /// Breaks the line into dashes and gaps of these lengths in turn, of which there are at most
    /// eight. Each dash has the line's caps, so one of no length can be a dot. If a length is
    /// negative, or all are zero, the line is whole.
    #[must_use]
    pub fn with_dashes<const N: usize>(self, lengths: [f32; N]) -> Self {
        const { assert!(N <= Self::MAX_DASHES, "a stroke has at most eight lengths of dashes and gaps") };
        let total: f32 = lengths.iter().sum();
        let is_valid = total > 0.0 && total.is_finite() && lengths.iter().all(|&it| it >= 0.0);
        let lengths = if is_valid { &lengths[..] } else { &[] };
        let dashes = std::array::from_fn(|index| lengths.get(index).copied().unwrap_or(0.0));
        Self { dashes, dash_count: lengths.len() as u8, ..self }
    }

    /// Sets how far into its dashes each contour starts. Change it over time to make them crawl.
    #[must_use]
    pub const fn with_dash_offset(self, offset: f32) -> Self {
        Self { dash_offset: if offset.is_finite() { offset } else { 0.0 }, ..self }
    }

    pub(crate) fn dashes(&self) -> &[f32] {
        &self.dashes[..self.dash_count.into()]
    }

    /// The furthest that the line can be from its path.
    pub(crate) fn reach(self) -> f32 {
        let miter = match self.join {
            Join::Miter => self.miter_limit,
            Join::MiterClip => self.miter_limit.hypot(1.0),
            Join::Round | Join::Bevel => 1.0,
        };
        0.5 * self.width * miter.max(std::f32::consts::SQRT_2)
    }

    /// Whether a right angle comes out pointed.
    pub(crate) fn miters_right_angles(self) -> bool {
        matches!(self.join, Join::Miter | Join::MiterClip)
            && self.miter_limit >= std::f32::consts::SQRT_2
    }
}

impl From<f32> for Stroke {
    fn from(width: f32) -> Self {
        Self::new(width)
    }
}
