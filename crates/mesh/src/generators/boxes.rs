//! A box is six sheets. Rounding it pushes each point out from the nearest point of a smaller box.

use glam::{Vec3, vec2};

use super::lattice::Lattice;
use super::turn;
use crate::data::block::{Block, Vertex};
use crate::error::{Arguments, Result};
use crate::graph::node::Prepared;
use crate::{Mesh, join};

/// For each side, the directions that are right and down in its texture.
pub(crate) const SIDES: [(Vec3, Vec3); 6] = [
    (Vec3::NEG_Z, Vec3::NEG_Y),
    (Vec3::Z, Vec3::NEG_Y),
    (Vec3::X, Vec3::Z),
    (Vec3::X, Vec3::NEG_Z),
    (Vec3::X, Vec3::NEG_Y),
    (Vec3::NEG_X, Vec3::NEG_Y),
];

/// A cube of side 1 centred on the origin. See [`cuboid`].
pub fn cube() -> Mesh {
    cuboid(Vec3::ONE)
}

/// A box centred on the origin. Its faces are +x, -x, +y, -y, +z and -z, in that order, and each
/// shows the whole texture.
#[doc(alias = "box")]
pub fn cuboid(size: Vec3) -> Mesh {
    Mesh::leaf(move || {
        check_size(Arguments("cuboid"), size)?;
        let mut block = Block { convex: true, ..Default::default() };
        for (side, (right, down)) in (0..).zip(SIDES) {
            let normal = down.cross(right);
            for uv in [vec2(0.0, 0.0), vec2(0.0, 1.0), vec2(1.0, 1.0), vec2(1.0, 0.0)] {
                let position = (normal * 0.5 + right * (uv.x - 0.5) + down * (uv.y - 0.5)) * size;
                block.push_vertex(Vertex { position, normal, uv });
            }
            block.push_face(4 * side..4 * side + 4);
        }
        Prepared::stored(block)
    })
}

fn check_size(arguments: Arguments, size: Vec3) -> Result<Arguments> {
    arguments.positive("size.x", size.x)?.positive("size.y", size.y)?.positive("size.z", size.z)
}

/// A [`cuboid`] whose edges are rounded to `radius`, which is at most half of the shortest side.
/// Each of the two sides that meet at an edge takes `segments` faces to reach its middle.
pub fn rounded_box(size: Vec3, radius: f32, segments: u32) -> Mesh {
    Mesh::deferred(move || {
        let arguments = check_size(Arguments("rounded_box"), size)?;
        let fits = (0.0..=size.min_element() / 2.0).contains(&radius);
        arguments.require(fits, "radius must be from 0 to half of the shortest side")?;
        arguments.at_least("segments", segments, 1)?;
        arguments.require(segments < 1 << 31, "segments must be below 2^31")?;
        if radius == 0.0 {
            return Ok(cuboid(size));
        }
        let core = size / 2.0 - radius;
        Ok(join(SIDES.map(|(right, down)| {
            let across = |axis: Vec3| Across { half_flat: core.dot(axis.abs()), radius, segments };
            let (columns, rows, out) = (across(right), across(down), down.cross(right));
            Mesh::leaf(move || {
                Lattice::new(columns.faces(), rows.faces()).prepare(
                    move |x| columns.at(x as u32),
                    move |y| rows.at(y),
                    move |x, y| {
                        let normal = (out + right * x.slope + down * y.slope).normalize();
                        let nearest = (out + right * x.sign + down * y.sign) * core;
                        let uv = vec2(x.along, y.along);
                        Vertex { position: nearest + normal * radius, normal, uv }
                    },
                )
            })
        })))
    })
}

/// The way across one side: an eighth of a circle, a flat stretch, and another eighth.
#[derive(Clone, Copy)]
struct Across {
    half_flat: f32,
    radius: f32,
    segments: u32,
}

#[derive(Clone, Copy)]
struct Step {
    /// Which end of the flat stretch is nearest.
    sign: f32,
    /// The tangent of the normal's tilt.
    slope: f32,
    along: f32,
}

impl Across {
    fn faces(self) -> u32 {
        2 * self.segments + u32::from(self.half_flat > 0.0)
    }

    fn at(self, step: u32) -> Step {
        let (sign, from_edge) =
            if step <= self.segments { (-1.0, step) } else { (1.0, self.faces() - step) };
        let bend = f64::from(self.segments - from_edge) / f64::from(self.segments);
        let tilt = turn(bend / 8.0);
        let arc = self.radius * std::f32::consts::FRAC_PI_4;
        let from_middle = (self.half_flat + arc * bend as f32) / (self.half_flat + arc);
        Step { sign, slope: sign * tilt.y / tilt.x, along: 0.5 + 0.5 * sign * from_middle }
    }
}
