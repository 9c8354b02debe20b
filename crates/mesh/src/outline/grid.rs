//! Outlines are cut and filled in integers, where every decision is exact. The grid is so fine that
//! it holds 32-bit coordinates as they are.

use glam::{DVec2, Vec2};
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::{IntOverlayOptions, Overlay};
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use rustc_hash::FxHashMap;

use super::Ring;

/// The bits of the largest coordinate.
const BITS: i32 = 48;
/// How far corners that touch are drawn apart, in steps of the grid. 32 bits can still tell that
/// much.
const GAP: f64 = (1_u64 << (BITS - 18)) as f64;

pub(super) type Point = IntPoint<i64>;
/// An outer ring, and then its holes.
pub(super) type Piece = Vec<Vec<Point>>;

#[derive(Clone, Copy)]
pub(super) struct Grid {
    steps_per_unit: f64,
}

impl Grid {
    pub(super) fn around<'a>(rings: impl IntoIterator<Item = &'a Ring>) -> Self {
        let largest = rings
            .into_iter()
            .flatten()
            .fold(f32::MIN_POSITIVE, |most, it| most.max(it.abs().max_element()));
        Self { steps_per_unit: 2_f64.powi(BITS - f64::from(largest).log2().ceil() as i32) }
    }

    pub(super) fn rings(self, rings: &[Ring]) -> Vec<Vec<Point>> {
        rings
            .iter()
            .map(|ring| {
                ring.iter().map(|it| nearest(it.as_dvec2() * self.steps_per_unit)).collect()
            })
            .collect()
    }

    pub(super) fn point(self, point: Point) -> Vec2 {
        (vector(point) / self.steps_per_unit).as_vec2()
    }

    /// Neighbours that round to the same place become one.
    pub(super) fn points(self, ring: &[Point]) -> Ring {
        let mut points: Ring = ring.iter().map(|&it| self.point(it)).collect();
        points.dedup();
        if points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        points
    }

    /// The pieces of a region, in which no two corners touch. Where they did, four walls would meet
    /// at one edge, which other programs do not take for a solid.
    pub(super) fn apart(self, mut rings: Vec<Vec<Point>>) -> Vec<Piece> {
        const ATTEMPTS: usize = 4;
        let cleaned = |rings: &[Vec<Point>]| {
            let options = IntOverlayOptions::keep_output_points();
            Overlay::from_subj_and_clip_custom(rings, &rings[..0], options, Default::default())
                .overlay(OverlayRule::Subject, FillRule::NonZero)
        };
        for _ in 0..ATTEMPTS {
            let (pieces, mut visits) = (cleaned(&rings), FxHashMap::<_, u32>::default());
            let key = |point: Point| self.point(point).to_array().map(f32::to_bits);
            pieces
                .iter()
                .flatten()
                .flatten()
                .for_each(|&it| *visits.entry(key(it)).or_default() += 1);
            if visits.values().all(|&count| count == 1) {
                return pieces;
            }
            let moved = |ring: &Vec<Point>| {
                let at = |index: usize| ring[index % ring.len()];
                let corner = |index: usize| {
                    let towards =
                        |other| (vector(at(other)) - vector(at(index))).normalize_or_zero();
                    let inward = towards(index - 1) + towards(index + 1);
                    if visits[&key(at(index))] > 1 {
                        nearest(vector(at(index)) + GAP * inward)
                    } else {
                        at(index)
                    }
                };
                (ring.len()..2 * ring.len()).map(corner).collect()
            };
            rings = pieces.iter().flatten().map(moved).collect();
        }
        cleaned(&rings)
    }
}

fn vector(point: Point) -> DVec2 {
    DVec2::new(point.x as f64, point.y as f64)
}

fn nearest(point: DVec2) -> Point {
    Point::new(point.x.round() as i64, point.y.round() as i64)
}
