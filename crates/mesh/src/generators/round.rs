//! Surfaces of revolution: a profile turned about the y axis. Textures wrap once around, with the
//! seam at the back (-z), and run from the top of the profile to its bottom.

use glam::{Vec2, Vec3, vec2};

use super::lattice::Lattice;
use super::strips::{Knot, smooth_strips};
use super::{disc, turn};
use crate::data::block::Vertex;
use crate::error::{Arguments, Result};
use crate::graph::node::Prepared;
use crate::{Mesh, join};

/// Turns a profile of `rows + 1` knots, with x as the distance from the axis. Where an end of it
/// is on the axis, the faces there are triangles.
fn revolve(
    segments: u32,
    rows: u32,
    profile: impl Fn(u32) -> Knot + Send + Sync + 'static,
) -> Result<Prepared> {
    let poles = [0, rows].map(|row| profile(row).point.x == 0.0);
    let column = move |x: f64| {
        let u = x / f64::from(segments);
        (-turn(u), u as f32)
    };
    Lattice { poles, ..Lattice::new(segments, rows) }.prepare(
        column,
        profile,
        |(around, u), knot| {
            let place = |v: Vec2| Vec3::new(v.x * around.y, v.y, v.x * around.x);
            Vertex {
                position: place(knot.point),
                normal: place(knot.normal),
                uv: vec2(u, knot.along),
            }
        },
    )
}

/// The direction in a profile that lies this many turns clockwise from straight up.
fn from_top(turns: f64) -> Vec2 {
    let direction = turn(turns);
    vec2(direction.y, direction.x)
}

/// A sphere of radius 1, with `segments` faces around and `rings` from pole to pole.
#[doc(alias = "uv_sphere")]
pub fn sphere(segments: u32, rings: u32) -> Mesh {
    Mesh::leaf(move || {
        Arguments("sphere").at_least("segments", segments, 3)?.at_least("rings", rings, 2)?;
        revolve(segments, rings, move |row| {
            let along = f64::from(row) / f64::from(rings);
            let normal = from_top(along / 2.0);
            Knot { point: normal, normal, along: along as f32 }
        })
    })
}

/// A torus about the y axis: a circle of `radius`, thickened by `tube_radius`. It has `segments`
/// faces around the axis and `sides` around the tube.
pub fn torus(radius: f32, tube_radius: f32, segments: u32, sides: u32) -> Mesh {
    Mesh::leaf(move || {
        let arguments = Arguments("torus").positive("radius", radius)?;
        arguments.positive("tube_radius", tube_radius)?;
        arguments.at_least("segments", segments, 3)?.at_least("sides", sides, 3)?;
        revolve(segments, sides, move |row| {
            let along = f64::from(row) / f64::from(sides);
            // The seam is on the inside.
            let normal = from_top(along + 0.75);
            Knot { point: vec2(radius, 0.0) + normal * tube_radius, normal, along: along as f32 }
        })
    })
}

/// A cylinder of `length` along the y axis with a hemisphere of `rings` rings on each end, so
/// `length + 2 * radius` in all.
pub fn capsule(radius: f32, length: f32, segments: u32, rings: u32) -> Mesh {
    Mesh::leaf(move || {
        let arguments = Arguments("capsule").positive("radius", radius)?;
        arguments.require(length >= 0.0 && length.is_finite(), "length must be zero or more")?;
        arguments.at_least("segments", segments, 3)?.at_least("rings", rings, 1)?;
        let waist = u32::from(length > 0.0);
        let rows =
            rings.checked_mul(2).ok_or_else(|| arguments.error("rings must be below 2^31"))?;
        let arc = std::f32::consts::PI * radius;
        revolve(segments, rows + waist, move |row| {
            let lower = u32::from(row > rings) * waist;
            let bend = f64::from(row - lower) / f64::from(rows);
            let (normal, drop) = (from_top(bend / 2.0), lower as f32 * length);
            let point = normal * radius + vec2(0.0, length / 2.0 - drop);
            Knot { point, normal, along: (bend as f32 * arc + drop) / (arc + length) }
        })
    })
}

/// A closed cylinder along the y axis, centred on the origin. Each end shows a disc of the texture.
pub fn cylinder(radius: f32, height: f32, segments: u32) -> Mesh {
    frustum("cylinder", radius, radius, height, segments)
}

/// A closed cone with its tip towards +y, halfway through the origin.
pub fn cone(radius: f32, height: f32, segments: u32) -> Mesh {
    frustum("cone", 0.0, radius, height, segments)
}

fn frustum(name: &'static str, top: f32, radius: f32, height: f32, segments: u32) -> Mesh {
    Mesh::deferred(move || {
        let arguments = Arguments(name).positive("radius", radius)?.positive("height", height)?;
        arguments.at_least("segments", segments, 3)?;
        let side = lathe([vec2(top, height / 2.0), vec2(radius, -height / 2.0)], segments);
        // Exact axes put the disc's rim on the very points of the side's.
        let cap = |radius: f32, up: f32| {
            let axes = [Vec3::NEG_Z, Vec3::NEG_X * up, Vec3::Y * up, Vec3::Y * (up * height / 2.0)];
            let matrix = glam::Affine3A::from_cols_array_2d(&axes.map(|axis| axis.to_array()));
            disc(radius, segments).transform(matrix.into())
        };
        let lid = (top > 0.0).then(|| cap(top, 1.0));
        Ok(join([side, cap(radius, -1.0)].into_iter().chain(lid)))
    })
}

/// Turns `profile` about the y axis; x is the distance from the axis.
///
/// The profile may run either way: the surface faces outward. Start and end it on the axis, or end
/// it where it began, for a closed solid. Bends of over 40 degrees stay sharp.
pub fn lathe(profile: impl IntoIterator<Item = Vec2>, segments: u32) -> Mesh {
    let mut profile: Vec<Vec2> = profile.into_iter().collect();
    // A profile made from sines misses the axis by a rounding error, on either side.
    let noise = 1e-6 * profile.iter().fold(0.0, |widest, point| point.x.max(widest));
    profile.iter_mut().filter(|point| point.x.abs() <= noise).for_each(|point| point.x = 0.0);
    profile.dedup();
    Mesh::deferred(move || {
        let arguments = Arguments("lathe").at_least("segments", segments, 3)?;
        arguments.require(profile.len() >= 2, "the profile needs two different points")?;
        let valid = profile.iter().all(|point| point.is_finite() && point.x >= 0.0);
        arguments.require(valid, "the profile's points must be finite, with x at least 0")?;

        let mut profile = profile.clone();
        let rise =
            |edge: &[Vec2]| f64::from(edge[0].x + edge[1].x) * f64::from(edge[1].y - edge[0].y);
        if profile.windows(2).map(rise).sum::<f64>() > 0.0 {
            profile.reverse();
        }
        let strips = smooth_strips(&profile, |point| point.x == 0.0).into_iter();
        let off_axis = strips.filter(|strip| strip.iter().any(|knot| knot.point.x > 0.0));
        Ok(join(off_axis.map(|strip| {
            Mesh::leaf(move || {
                let strip = strip.clone();
                revolve(segments, strip.len() as u32 - 1, move |row| strip[row as usize])
            })
        })))
    })
}
