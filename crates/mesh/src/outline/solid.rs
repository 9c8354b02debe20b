//! Meshes from outlines. An extrusion's ends, bevels and walls are all made from the same rings of
//! integers, and so it is closed whatever the outline was.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3, vec2};
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::{IntOverlayOptions, Overlay};
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;
use rustc_hash::FxHashSet;

use super::grid::{Grid, Piece, Point};
use super::{Corners, Outline, Ring, signed_area};
use crate::data::block::{Block, Vertex};
use crate::error::{Arguments, Result};
use crate::generators::planar_vertices;
use crate::generators::strips::smooth_strips;
use crate::graph::node::Prepared;
use crate::{Mesh, join, lathe};

/// As for the walls, bends of over 40 degrees stay sharp.
const CREASE_RADIANS: f32 = 0.698;

/// How the edges of an extrusion's two ends are taken off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bevel {
    /// How far it reaches inward and along z: at most half of the depth. Where the outline is too
    /// narrow for it, the end stays lower.
    pub size: f32,
    /// 1 is a chamfer, and more make it round. The most is 64.
    pub segments: u32,
}

impl Bevel {
    /// A bevel of this size and these segments.
    pub fn new(size: f32, segments: u32) -> Self {
        Self { size, segments }
    }
}

/// The triangles inside `outline` and outside `holes`. Rings may run either way, and may touch,
/// overlap or cross. Points are [`Vec2`] or [`DVec2`].
pub fn polygon_with_holes<P: Into<DVec2>>(
    outline: impl IntoIterator<Item = P>,
    holes: impl IntoIterator<Item = Vec<P>>,
) -> Mesh {
    // An `Outline` would drop the points along a straight edge, which a neighbour may share.
    with_holes("polygon_with_holes", outline, holes, |outline, holes| {
        let (outline, holes) = ([outline.clone()], holes.to_vec());
        Mesh::leaf(move || {
            let grid = Grid::around(outline.iter().chain(&holes));
            // Each hole is first made to run the same way as the others.
            let holes = grid.rings(&holes).into_iter().flat_map(|it| with_all_points(&[it], &[]));
            let pieces = with_all_points(&grid.rings(&outline), &Vec::from_iter(holes.flatten()));
            Prepared::stored(filled(grid, &pieces, false, |_| 0.0))
        })
    })
}

/// A [`polygon_with_holes`] made solid, as [`Outline::extrude`] does it.
#[doc(alias = "extrusion")]
pub fn extrude<P: Into<DVec2>>(
    outline: impl IntoIterator<Item = P>,
    holes: impl IntoIterator<Item = Vec<P>>,
    depth: f32,
) -> Mesh {
    with_holes("extrude", outline, holes, move |outline, holes| {
        let holes = holes.iter().map(|hole| Outline::non_zero([hole.clone()]));
        Outline::polygon(outline.iter().copied()).difference(holes).extrude(depth)
    })
}

fn with_holes<P: Into<DVec2>>(
    name: &'static str,
    outline: impl IntoIterator<Item = P>,
    holes: impl IntoIterator<Item = Vec<P>>,
    make: impl Fn(&Ring, &[Ring]) -> Mesh + Send + 'static,
) -> Mesh {
    let narrowed =
        |ring: Vec<P>| Vec::from_iter(ring.into_iter().map(|point| point.into().as_vec2()));
    let (outline, holes) =
        (narrowed(Vec::from_iter(outline)), Vec::from_iter(holes.into_iter().map(narrowed)));
    Mesh::deferred(move || {
        let arguments =
            Arguments(name).require(outline.len() >= 3, "the outline needs three points")?;
        arguments.require(
            holes.iter().flatten().chain(&outline).all(|it| it.is_finite()),
            "the points must be finite",
        )?;
        Ok(make(&outline, &holes))
    })
}

impl Outline {
    /// Triangles that face +z. A texture is stretched upright over its bounds.
    pub fn fill(&self) -> Mesh {
        let outline = self.clone();
        Mesh::leaf(move || {
            let grid = Grid::around(outline.rings()?);
            Prepared::stored(filled(
                grid,
                &with_all_points(&grid.rings(outline.rings()?), &[]),
                false,
                |_| 0.0,
            ))
        })
    }

    /// A closed solid from z = `-depth / 2` to `depth / 2`. Bends of over 40 degrees stay sharp.
    ///
    /// The texture covers each end, and wraps once around each wall.
    pub fn extrude(&self, depth: f32) -> Mesh {
        self.extrude_beveled(depth, Bevel::new(0.0, 1))
    }

    /// The same, with the edges of both ends taken off.
    pub fn extrude_beveled(&self, depth: f32, bevel: Bevel) -> Mesh {
        let outline = self.clone();
        Mesh::deferred(move || {
            let arguments = Arguments("extrude").positive("depth", depth)?;
            arguments.require(
                (0.0..=0.5 * depth).contains(&bevel.size),
                "the bevel must be from 0 to half of the depth",
            )?;
            arguments.at_least("bevel segments", bevel.segments, 1)?.at_most(
                "bevel segments",
                bevel.segments,
                64,
            )?;
            extrusion(outline.rings()?, depth, bevel)
        })
    }

    /// A closed solid, made by turning it about the y axis. What lies left of that axis is left
    /// out.
    pub fn lathe(&self, segments: u32) -> Mesh {
        let outline = self.clone();
        Mesh::deferred(move || {
            Arguments("lathe").at_least("segments", segments, 3)?;
            let Some([min, max]) = outline.bounds()?.filter(|[_, max]| max.x > 0.0) else {
                return Ok(Mesh::default());
            };
            let right = outline.intersection([Self::polygon([
                min.with_x(0.0),
                min.with_x(max.x),
                max,
                max.with_x(0.0),
            ])]);
            let grid = Grid::around(right.rings()?);
            Ok(join(grid.apart(grid.rings(right.rings()?)).iter().flatten().map(|ring| {
                let ring = grid.points(ring);
                let turned = lathe(
                    ring.iter().chain(ring.first()).map(|it| it.with_x(it.x.max(0.0))),
                    segments,
                );
                if signed_area(&ring) < 0.0 { turned.flip() } else { turned }
            })))
        })
    }
}

fn extrusion(rings: &[Ring], depth: f32, Bevel { size, segments }: Bevel) -> Result<Mesh> {
    let (grid, mut z) = (Grid::around(rings), 0.5 * depth - size);
    let mut pieces = grid.apart(grid.rings(rings));
    let (mut walls, mut slopes) = (Block::default(), Block::default());
    pieces
        .iter()
        .flatten()
        .filter(|_| z > 0.0)
        .for_each(|ring| push_wall(&mut walls, grid.points(ring), z));

    // A step that is too fine for 32 bits would not clear the ring before it, and so joins the next
    // one.
    let finest =
        1e-4 * rings.iter().flatten().fold(0.0_f32, |most, it| most.max(it.abs().max_element()));
    let mut inset = 0.0;
    for step in (1..=segments).filter(|_| size > 0.0) {
        let (sine, cosine) = (FRAC_PI_2 * step as f32 / segments as f32).sin_cos();
        let (wanted, upper_z) = (size * (1.0 - cosine), 0.5 * depth - size * (1.0 - sine));
        if wanted - inset < finest && step < segments {
            continue;
        }
        let outer = pieces.concat();
        let inner = Outline::non_zero(outer.iter().map(|it| grid.points(it)))
            .offset(-(wanted - inset).max(finest), Corners::Sharp);
        pieces = grid.apart(grid.rings(inner.rings()?));
        let upper: FxHashSet<_> =
            pieces.iter().flatten().flatten().map(|it| (it.x, it.y)).collect();
        let height = |point: Point| if upper.contains(&(point.x, point.y)) { upper_z } else { z };
        slopes.append(&filled(grid, &with_all_points(&outer, &pieces.concat()), true, height));
        (inset, z) = (wanted, upper_z);
    }

    let stored = |block: Block| {
        let block = Arc::new(block);
        Mesh::leaf(move || Prepared::stored(Arc::clone(&block)))
    };
    let both_ends =
        |front: Mesh| front.join(front.mirror(Vec3::Z).map_uvs(|uv| vec2(1.0 - uv.x, uv.y)));
    let sides = if size > 0.0 {
        stored(walls).join(both_ends(stored(slopes))).smooth_normals(CREASE_RADIANS)
    } else {
        stored(walls)
    };
    Ok(both_ends(stored(filled(grid, &pieces, false, |_| z))).join(sides))
}

/// The pieces of one region without another, with every corner of both.
fn with_all_points(rings: &[Vec<Point>], without: &[Vec<Point>]) -> Vec<Piece> {
    let mut overlay = Overlay::from_subj_and_clip_custom(
        rings,
        without,
        IntOverlayOptions::keep_all_points(),
        Default::default(),
    );
    overlay.overlay(OverlayRule::Difference, FillRule::NonZero)
}

/// A slope needs `is_even` triangles, which go straight across it.
fn filled(grid: Grid, pieces: &Vec<Piece>, is_even: bool, height: impl Fn(Point) -> f32) -> Block {
    let cut = pieces.uncheck_triangulate();
    let cut = if is_even {
        cut.into_delaunay().into_triangulation::<u32>()
    } else {
        cut.into_triangulation()
    };
    let mut block = planar_vertices(
        cut.points.iter().map(|&it| grid.point(it).extend(height(it))).collect(),
        Vec3::Z,
    );
    cut.indices.as_chunks().0.iter().for_each(|&triangle| block.push_solid_triangle(triangle));
    block
}

fn push_wall(walls: &mut Block, mut points: Ring, half_depth: f32) {
    if points.len() < 3 {
        return;
    }
    // Normals point to the left, so the ring has to run the other way.
    points.push(points[0]);
    points.reverse();
    for strip in smooth_strips(&points, |_| false) {
        let first = walls.vertices.positions.len() as u32;
        for knot in &strip {
            for (z, v) in [(half_depth, 0.0), (-half_depth, 1.0)] {
                walls.push_vertex(Vertex {
                    position: knot.point.extend(z),
                    normal: knot.normal.extend(0.0),
                    uv: Vec2::new(1.0 - knot.along, v),
                });
            }
        }
        for near in (first..).step_by(2).take(strip.len() - 1) {
            walls.push_face([near, near + 2, near + 3, near + 1]);
        }
    }
}
