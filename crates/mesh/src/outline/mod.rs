//! Flat regions as values, and the meshes that are made from them.

mod grid;
mod solid;

use std::sync::Arc;

use glam::{Affine2, DVec2, Vec2, vec2};
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::Overlay;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_triangle::i_overlay::mesh::float::style::{LineJoin, OutlineStyle};

use self::grid::Grid;
pub use self::solid::{Bevel, extrude, polygon_with_holes};
use crate::data::snap::snap_together;
use crate::error::{Arguments, Result, check_limit};
use crate::generators::turn;
use crate::{Mesh, MeshError};

/// A closed line. It runs counter-clockwise around what is inside, and clockwise around a hole.
type Ring = Vec<Vec2>;

/// A region of the xy plane with y up, which may have holes and several pieces. It is cheap to
/// clone.
///
/// As with a mesh, a bad argument is reported only when the result is used.
///
/// ```
/// use daybook_mesh::{Outline, glam::vec2};
///
/// let hole = Outline::circle(2.0, 32).translate(vec2(15.0, 0.0));
/// let tag = Outline::rounded_rect(vec2(40.0, 12.0), 3.0, 8).difference([hole]).extrude(2.0);
/// assert!(tag.is_closed()?);
/// # Ok::<(), daybook_mesh::MeshError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Outline(Result<Arc<[Ring]>>);

/// What [`Outline::offset`] makes of a corner that it moves away from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Corners {
    /// An arc.
    Round,
    /// A corner, unless it would be a spike of under 20 degrees.
    Sharp,
}

/// The empty region.
impl Default for Outline {
    fn default() -> Self {
        Self(Ok(Arc::default()))
    }
}

impl Outline {
    /// What lies within these corners, which may run either way and may cross.
    pub fn polygon(corners: impl IntoIterator<Item = Vec2>) -> Self {
        let ring = Vec::from_iter(corners);
        let checked =
            Arguments("outline").require(ring.len() >= 3, "an outline needs three points");
        Self(checked.and_then(|_| Self::non_zero([ring]).0))
    }

    /// What these rings wind around more often one way than the other.
    pub fn non_zero(rings: impl IntoIterator<Item = Vec<Vec2>>) -> Self {
        Self(resolve(
            rings.into_iter().collect(),
            Vec::new(),
            OverlayRule::Subject,
            FillRule::NonZero,
        ))
    }

    /// What lies within an odd number of these rings.
    pub fn even_odd(rings: impl IntoIterator<Item = Vec<Vec2>>) -> Self {
        Self(resolve(
            rings.into_iter().collect(),
            Vec::new(),
            OverlayRule::Subject,
            FillRule::EvenOdd,
        ))
    }

    /// A circle about the origin, of this many sides.
    pub fn circle(radius: f32, segments: u32) -> Self {
        let checked = || {
            Arguments("circle")
                .positive("radius", radius)?
                .at_least("segments", segments, 3)?
                .at_most("segments", segments, 1 << 20)
        };
        let ring = |_| {
            (0..segments).map(|side| radius * turn(f64::from(side) / f64::from(segments))).collect()
        };
        Self(checked().map(ring).map(|ring| [ring].into()))
    }

    /// A rectangle about the origin, whose corners are arcs of `segments` sides. The radius may be
    /// zero, and is at most half of the shorter side.
    pub fn rounded_rect(size: Vec2, radius: f32, segments: u32) -> Self {
        let checked = || {
            let arguments =
                Arguments("rounded_rect").positive("width", size.x)?.positive("height", size.y)?;
            arguments
                .require(radius >= 0.0, "the radius must be zero or more")?
                .at_least("segments", segments, 1)?
                .at_most("segments", segments, 1 << 18)
        };
        let radius = radius.min(0.5 * size.min_element());
        let corners = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0), vec2(1.0, -1.0)]
            .into_iter()
            .zip(0..);
        let ring = corners.flat_map(|(side, quarter)| {
            let on_arc = move |step| {
                turn((f64::from(quarter) + f64::from(step) / f64::from(segments)) / 4.0)
            };
            (0..=segments).map(move |step| 0.5 * size * side + radius * (on_arc(step) - side))
        });
        Self(checked().and_then(|_| Self::polygon(ring).0))
    }

    /// What lies in any of `outlines`.
    pub fn union_of(outlines: impl IntoIterator<Item = Self>) -> Self {
        Self::default().combined(outlines, OverlayRule::Union)
    }

    /// What lies in this or in any of `others`.
    pub fn union(&self, others: impl IntoIterator<Item = Self>) -> Self {
        self.combined(others, OverlayRule::Union)
    }

    /// What lies in this and in none of `others`.
    pub fn difference(&self, others: impl IntoIterator<Item = Self>) -> Self {
        self.combined(others, OverlayRule::Difference)
    }

    /// What lies in this and in all of `others`.
    pub fn intersection(&self, others: impl IntoIterator<Item = Self>) -> Self {
        others
            .into_iter()
            .fold(self.clone(), |common, other| common.combined([other], OverlayRule::Intersect))
    }

    /// Moves its edge outward by `distance`, or inward if that is negative.
    pub fn offset(&self, distance: f32, corners: Corners) -> Self {
        let join = match corners {
            Corners::Round => LineJoin::Round(0.1),
            Corners::Sharp => LineJoin::Miter(20_f64.to_radians()),
        };
        self.changed(|rings| {
            let size = rings
                .iter()
                .flatten()
                .fold(distance.abs(), |most, it| most.max(it.abs().max_element()));
            Arguments("offset")
                .require(distance.is_finite() && size < 1e30, "the distance must be finite")?;
            let rings: Vec<Vec<[f64; 2]>> = rings
                .iter()
                .map(|ring| ring.iter().map(|it| it.as_dvec2().into()).collect())
                .collect();
            let moved = rings
                .outline(&OutlineStyle::new(f64::from(distance)).line_join(join))
                .into_iter()
                .flatten();
            Self::non_zero(
                moved.map(|ring| ring.into_iter().map(|it| DVec2::from(it).as_vec2()).collect()),
            )
            .0
        })
    }

    /// Moves it.
    pub fn translate(&self, offset: Vec2) -> Self {
        self.transform(Affine2::from_translation(offset))
    }

    /// Applies any matrix. What is inside stays inside under a mirror.
    pub fn transform(&self, matrix: Affine2) -> Self {
        self.changed(|rings| {
            Self::non_zero(
                rings
                    .iter()
                    .map(|ring| ring.iter().map(|&it| matrix.transform_point2(it)).collect()),
            )
            .0
        })
    }

    /// Its edge as closed lines that do not cross. Each runs counter-clockwise around what is
    /// inside, and clockwise around a hole.
    pub fn rings(&self) -> Result<&[Vec<Vec2>], MeshError> {
        self.0.as_deref().map_err(Clone::clone)
    }

    /// Its area.
    pub fn area(&self) -> Result<f64, MeshError> {
        Ok(self.rings()?.iter().map(|ring| signed_area(ring)).sum())
    }

    /// The least and the greatest coordinates, unless it is empty.
    pub fn bounds(&self) -> Result<Option<[Vec2; 2]>, MeshError> {
        let points = self.rings()?.iter().flatten().map(|&point| [point; 2]);
        Ok(points.reduce(|[min, max], [point, _]| [min.min(point), max.max(point)]))
    }

    fn changed(&self, change: impl FnOnce(&[Ring]) -> Result<Arc<[Ring]>>) -> Self {
        Self(self.rings().and_then(change))
    }

    fn combined(&self, others: impl IntoIterator<Item = Self>, rule: OverlayRule) -> Self {
        self.changed(|own| {
            let (mut all, mut count) = (Vec::new(), 0);
            for other in others {
                count += other.rings()?.iter().map(Vec::len).sum::<usize>();
                check_corners(count)?;
                all.extend_from_slice(other.rings()?);
            }
            resolve(own.to_vec(), all, rule, FillRule::NonZero)
        })
    }
}

fn check_corners(count: usize) -> Result<()> {
    check_limit("corners in one outline", count as u64, Mesh::MAX_FACE_CORNERS)
}

fn signed_area(ring: &[Vec2]) -> f64 {
    let spoke = |point: Vec2| point.as_dvec2() - ring[0].as_dvec2();
    ring.array_windows().map(|&[a, b]| 0.5 * spoke(a).perp_dot(spoke(b))).sum()
}

/// The edge of what `rule` keeps of two regions.
fn resolve(
    mut own: Vec<Ring>,
    mut others: Vec<Ring>,
    rule: OverlayRule,
    fill: FillRule,
) -> Result<Arc<[Ring]>> {
    check_corners(own.iter().chain(&others).map(Vec::len).sum())?;
    let is_finite = own.iter().chain(&others).flatten().all(|point| point.is_finite());
    Arguments("outline").require(is_finite, "the points must be finite")?;
    snap_together(&mut Vec::from_iter(own.iter_mut().chain(&mut others)));
    let grid = Grid::around(own.iter().chain(&others));
    let rings = Overlay::from_subj_and_clip(&grid.rings(&own), &grid.rings(&others))
        .overlay(rule, fill)
        .into_iter()
        .flatten();
    Ok(rings.map(|ring| grid.points(&ring)).filter(|ring| ring.len() >= 3).collect())
}
