//! Kinds that make a mesh from numbers.

use daybook::glam::{DVec2, Vec2, Vec3};
use daybook::mesh::{self, Bevel, Buffers, Outline};
use daybook::{Color, Image, Mesh};

use crate::registry::Flat;
use crate::{Kind, kinds};

pub(super) fn kinds() -> Vec<Kind> {
    Vec::from(kinds! {
        /// A cube of side 1, centred on the origin.
        cube() -> Mesh {
            mesh::cube()
        }

        /// A box, centred on the origin.
        cuboid(
            /// Its length along x, y and z.
            size: Vec3 = [1, 1, 1],
        ) -> Mesh {
            mesh::cuboid(size)
        }

        /// A box with rounded edges.
        rounded_box(
            /// Its length along x, y and z.
            size: Vec3 = [1, 1, 1],
            /// The radius of the edges: at most half of the shortest side.
            radius: f32 = 0.1,
            /// Faces from a side to the middle of an edge.
            segments: u32 = 4,
        ) -> Mesh {
            mesh::rounded_box(size, radius, segments)
        }

        /// A sphere of radius 1.
        sphere(
            /// Faces around.
            segments: u32 = 48,
            /// Faces from pole to pole.
            rings: u32 = 24,
        ) -> Mesh {
            mesh::sphere(segments, rings)
        }

        /// A sphere of radius 1, made of nearly equal triangles.
        icosphere(
            /// How many times each of the first 20 faces is cut in four.
            #[range(0.0..=6.0)]
            levels: u32 = 3,
        ) -> Mesh {
            mesh::icosphere(levels)
        }

        /// A closed cylinder along the y axis, centred on the origin.
        cylinder(
            /// Its radius.
            radius: f32 = 0.5,
            /// Its height.
            height: f32 = 1,
            /// Faces around.
            segments: u32 = 48,
        ) -> Mesh {
            mesh::cylinder(radius, height, segments)
        }

        /// A closed cone with its tip towards +y, halfway through the origin.
        cone(
            /// The radius of its base.
            radius: f32 = 0.5,
            /// Its height.
            height: f32 = 1,
            /// Faces around.
            segments: u32 = 48,
        ) -> Mesh {
            mesh::cone(radius, height, segments)
        }

        /// A cylinder along the y axis with a hemisphere on each end.
        capsule(
            /// Its radius.
            radius: f32 = 0.5,
            /// Its length without the ends.
            length: f32 = 1,
            /// Faces around.
            segments: u32 = 48,
            /// Rings of faces in each end.
            rings: u32 = 12,
        ) -> Mesh {
            mesh::capsule(radius, length, segments, rings)
        }

        /// A torus about the y axis.
        torus(
            /// From the axis to the middle of the tube.
            radius: f32 = 1,
            /// The radius of the tube.
            tube_radius: f32 = 0.25,
            /// Faces around the axis.
            segments: u32 = 64,
            /// Faces around the tube.
            sides: u32 = 24,
        ) -> Mesh {
            mesh::torus(radius, tube_radius, segments, sides)
        }

        /// One triangle.
        triangle(
            /// Its corners, counter-clockwise from the front.
            corners: [Vec3; 3] = [[0, 0, 0], [1, 0, 0], [0, 1, 0]],
        ) -> Mesh {
            mesh::triangle(corners[0], corners[1], corners[2])
        }

        /// One quad, which shows the whole texture.
        quad(
            /// Its corners, counter-clockwise from the bottom left.
            corners: [Vec3; 4] = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]],
        ) -> Mesh {
            mesh::quad(corners[0], corners[1], corners[2], corners[3])
        }

        /// One face with any number of corners, concave or not.
        polygon(
            /// Its corners, counter-clockwise from the front.
            corners: Vec<Vec3>,
        ) -> Mesh {
            mesh::polygon(corners)
        }

        /// A flat shape with holes, in the xy plane and facing +z.
        polygon_with_holes(
            /// The points of its edge.
            outline: Vec<DVec2>,
            /// The points of each hole.
            holes: Vec<Vec<DVec2>> = [],
        ) -> Mesh {
            mesh::polygon_with_holes(outline, holes)
        }

        /// A square of side 1 divided into quads, in the xy plane and facing +z.
        grid(
            /// Quads along x.
            columns: u32 = 1,
            /// Quads along y.
            rows: u32 = 1,
        ) -> Mesh {
            mesh::grid(columns, rows)
        }

        /// A disc, in the xy plane and facing +z.
        disc(
            /// Its radius.
            radius: f32 = 1,
            /// Faces around.
            segments: u32 = 48,
        ) -> Mesh {
            mesh::disc(radius, segments)
        }

        /// The area between two circles, in the xy plane and facing +z.
        ring(
            /// The radius of the hole.
            inner_radius: f32 = 0.5,
            /// The radius of the edge.
            outer_radius: f32 = 1,
            /// Faces around.
            segments: u32 = 48,
        ) -> Mesh {
            mesh::ring(inner_radius, outer_radius, segments)
        }

        /// A flat shape made solid along z. It is always closed.
        extrude(
            /// The points of its edge, or an outline.
            outline: Flat<DVec2>,
            /// The points of each hole.
            holes: Vec<Vec<DVec2>> = [],
            /// Its thickness, half on each side of the xy plane.
            depth: f32 = 1,
            /// How much is taken off the edges of both ends.
            bevel: f32 = 0,
            /// Faces across a bevel: one makes a chamfer, and more make it round.
            bevel_segments: u32 = 1,
        ) -> Mesh {
            let polygon =
                |points: Vec<DVec2>| Outline::polygon(points.iter().map(|point| point.as_vec2()));
            let solid = |outline: Outline, holes: Vec<_>| {
                outline
                    .difference(holes.into_iter().map(polygon))
                    .extrude_beveled(depth, Bevel::new(bevel, bevel_segments))
            };
            match outline {
                Flat::Points(points) if bevel == 0.0 => mesh::extrude(points, holes, depth),
                Flat::Points(points) => solid(polygon(points), holes),
                Flat::Outline(outline) => solid(outline, holes),
            }
        }

        /// A profile turned about the y axis. Bends of over 40 degrees stay sharp.
        lathe(
            /// Points as distance from the axis, and height; or an outline, whose right half makes
            /// a solid.
            profile: Flat<Vec2>,
            /// Faces around.
            segments: u32 = 48,
        ) -> Mesh {
            match profile {
                Flat::Points(points) => mesh::lathe(points, segments),
                Flat::Outline(outline) => outline.lathe(segments),
            }
        }

        /// A round tube along a path. A path that ends where it began makes a loop.
        tube(
            /// The points of its middle.
            path: Vec<Vec3>,
            /// Its radius.
            radius: f32 = 0.1,
            /// Faces around.
            sides: u32 = 16,
        ) -> Mesh {
            mesh::tube(path, radius, sides)
        }

        /// A square of side 1 in the xz plane, with a vertex for each pixel of an image.
        height_field(
            /// The heights: black is 0 and white is 1.
            texture: Image,
        ) -> Mesh {
            mesh::height_field_from_image(&texture)
        }

        /// A mesh written out as vertices and faces.
        buffers(
            /// Where each vertex is.
            positions: Vec<Vec3>,
            /// The vertices of each face, counted from 0 and counter-clockwise.
            faces: Vec<Vec<u32>>,
            /// A normal for each vertex, or none.
            normals: Vec<Vec3> = [],
            /// A colour for each vertex, or none.
            colors: Vec<Color> = [],
            /// Texture coordinates for each vertex, or none.
            uvs: Vec<Vec2> = [],
        ) -> Mesh {
            let mut buffers = Buffers::default();
            buffers.corner_counts = faces.iter().map(|face| face.len() as u32).collect();
            buffers.vertices.indices = faces.concat();
            buffers.vertices.positions = positions;
            buffers.vertices.normals = normals.into_iter().map(Vec3::normalize_or_zero).collect();
            buffers.vertices.colors = colors;
            buffers.vertices.uvs = uvs;
            Mesh::from_buffers(buffers)?
        }
    })
}
