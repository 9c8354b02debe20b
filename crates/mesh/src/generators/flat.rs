//! Flat shapes. Those given in two dimensions lie in the xy plane and face +z. A texture is
//! stretched upright over the shape's bounding rectangle.

use glam::{DVec3, Vec2, Vec3, vec2};

use super::lattice::Lattice;
use super::turn;
use crate::data::block::Vertex;
use crate::data::block::{Block, area_vector};
use crate::error::{Arguments, Result, check_limit};
use crate::graph::node::Prepared;
use crate::{Bounds, Mesh};

/// One triangle, counter-clockwise from the front.
pub fn triangle(a: Vec3, b: Vec3, c: Vec3) -> Mesh {
    face("triangle", vec![a, b, c], None)
}

/// One quad, counter-clockwise from the front. The texture's bottom left is at `a`, its bottom
/// right at `b`, its top right at `c` and its top left at `d`.
pub fn quad(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> Mesh {
    face("quad", vec![a, b, c, d], Some(&[Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO]))
}

/// One face with any number of corners, concave or not, counter-clockwise from the front.
pub fn polygon(corners: impl IntoIterator<Item = Vec3>) -> Mesh {
    face("polygon", corners.into_iter().collect(), None)
}

fn face(name: &'static str, corners: Vec<Vec3>, uvs: Option<&'static [Vec2]>) -> Mesh {
    Mesh::leaf(move || {
        check_limit("corners in one face", corners.len() as u64, Mesh::MAX_FACE_CORNERS)?;
        let arguments =
            Arguments(name).require(corners.len() >= 3, "a face needs three corners")?;
        arguments.require(corners.iter().all(|p| p.is_finite()), "the corners must be finite")?;
        let normal = area_vector(corners.iter().copied()).normalize_or(DVec3::Z).as_vec3();
        let mut block = planar_vertices(corners.clone(), normal);
        if let Some(uvs) = uvs {
            block.vertices.uvs = uvs.to_vec();
        }
        block.push_face(0..corners.len() as u32);
        Prepared::stored(block)
    })
}

/// A block without faces, of points in the plane that has this normal.
pub(crate) fn planar_vertices(positions: Vec<Vec3>, normal: Vec3) -> Block {
    let right = Vec3::Y.cross(normal).normalize_or(Vec3::X);
    let down = right.cross(normal);
    let flat = positions.iter().map(|point| Vec3::new(point.dot(right), point.dot(down), 0.0));
    let mut block = Block::default();
    if let Some(bounds) = Bounds::from_points(flat.clone()) {
        let size = bounds.size().max(Vec3::splat(f32::MIN_POSITIVE));
        block.vertices.uvs = flat.map(|point| ((point - bounds.min) / size).truncate()).collect();
    }
    block.vertices.normals = vec![normal; positions.len()];
    block.vertices.positions = positions;
    block
}

/// A square of side 1 centred on the origin, divided into `columns` by `rows` quads.
#[doc(alias = "plane")]
pub fn grid(columns: u32, rows: u32) -> Mesh {
    Mesh::leaf(move || {
        Arguments("grid").at_least("columns", columns, 1)?.at_least("rows", rows, 1)?;
        Lattice::new(columns, rows).prepare_by_uv(|uv| {
            let position = Vec3::new(uv.x - 0.5, 0.5 - uv.y, 0.0);
            Vertex { position, normal: Vec3::Z, uv }
        })
    })
}

/// A disc centred on the origin: a fan of `segments` triangles.
#[doc(alias = "circle")]
pub fn disc(radius: f32, segments: u32) -> Mesh {
    Mesh::leaf(move || {
        annulus(Arguments("disc").positive("radius", radius)?, 0.0, radius, segments)
    })
}

/// The area between two circles centred on the origin, as `segments` quads.
#[doc(alias = "annulus")]
pub fn ring(inner_radius: f32, outer_radius: f32, segments: u32) -> Mesh {
    Mesh::leaf(move || {
        let arguments = Arguments("ring").positive("outer_radius", outer_radius)?;
        let ordered = (0.0..outer_radius).contains(&inner_radius);
        arguments.require(ordered, "inner_radius must be from 0 up to outer_radius")?;
        annulus(arguments, inner_radius, outer_radius, segments)
    })
}

fn annulus(arguments: Arguments, inner: f32, outer: f32, segments: u32) -> Result<Prepared> {
    arguments.at_least("segments", segments, 3)?;
    Lattice { poles: [inner == 0.0, false], ..Lattice::new(segments, 1) }.prepare(
        move |x| turn(x / f64::from(segments)),
        move |row| if row == 0 { inner } else { outer },
        move |direction, radius| Vertex {
            position: (direction * radius).extend(0.0),
            normal: Vec3::Z,
            uv: direction * vec2(0.5, -0.5) * (radius / outer) + 0.5,
        },
    )
}
