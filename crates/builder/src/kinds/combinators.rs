//! Kinds that make a mesh from other meshes.

use std::time::Duration;

use daybook::glam::{Vec2, Vec3};
use daybook::mesh::{self, AlphaMode, Surface};
use daybook::{Bounds, Color, Filter, Image, Mesh, Wrap};

use super::movements::{rotation, steps};
use super::textures::sampler;
use crate::registry::{Copies, Levels, Points, Scale};
use crate::{Blueprint, Kind, Movement, kinds};

pub(super) fn kinds() -> Vec<Kind> {
    placing().into_iter().chain(reshaping()).chain(painting()).collect()
}

fn placing() -> Vec<Kind> {
    Vec::from(kinds! {
        /// Moves a mesh.
        translate(
            /// The mesh.
            mesh: Mesh,
            /// How far along x, y and z.
            by: Vec3 = [0, 0, 0],
        ) -> Mesh {
            mesh.translate(by)
        }

        /// Turns a mesh about the origin.
        rotate(
            /// The mesh.
            mesh: Mesh,
            /// Degrees about x, then y, then z.
            #[unit("°")]
            by: Vec3 = [0, 0, 0],
        ) -> Mesh {
            mesh.rotate(rotation(by))
        }

        /// Scales a mesh about the origin.
        scale(
            /// The mesh.
            mesh: Mesh,
            /// The factor.
            by: Scale = 1,
        ) -> Mesh {
            mesh.scale(by.0)
        }

        /// Reflects a mesh in a plane through the origin.
        mirror(
            /// The mesh.
            mesh: Mesh,
            /// The normal of the plane.
            normal: Vec3 = [1, 0, 0],
        ) -> Mesh {
            mesh.mirror(normal)
        }

        /// Puts a mesh where a movement is at time zero.
        transform(
            /// The mesh.
            mesh: Mesh,
            /// The movement, usually a `pose` or a `matrix`.
            movement: Movement,
        ) -> Mesh {
            mesh.transform(movement.at(Duration::ZERO))
        }

        /// Centres a mesh in a box, and scales it evenly to just fit.
        fit(
            /// The mesh.
            mesh: Mesh,
            /// One corner of the box.
            min: Vec3 = [-1, -1, -1],
            /// The opposite corner.
            max: Vec3 = [1, 1, 1],
        ) -> Mesh {
            mesh.fit(Bounds::new(min, max))
        }

        /// Several meshes as one.
        join(
            /// The meshes.
            meshes: Vec<Mesh>,
        ) -> Mesh {
            mesh::join(meshes)
        }

        /// Copies of a mesh, each one step on from the last: a row, a ring or a spiral.
        repeat(
            /// The mesh.
            mesh: Mesh,
            /// How many, the first of which is not moved.
            count: Copies = 2,
            /// The step, as it is at time zero.
            step: Movement,
        ) -> Mesh {
            mesh.repeat(steps(&step, count)?)
        }

        /// A copy of a mesh at each point.
        repeat_at(
            /// The mesh.
            mesh: Mesh,
            /// The points.
            points: Points,
        ) -> Mesh {
            mesh.repeat_at(points.0)
        }

        /// The meshes that a frame node draws at time zero, placed and tinted.
        flatten(
            /// The frame node.
            node: Blueprint,
        ) -> Mesh {
            node.mesh()
        }
    })
}

fn reshaping() -> Vec<Kind> {
    Vec::from(kinds! {
        /// Turns every face the other way.
        flip(
            /// The mesh.
            mesh: Mesh,
        ) -> Mesh {
            mesh.flip()
        }

        /// Cuts every face into triangles.
        triangulate(
            /// The mesh.
            mesh: Mesh,
        ) -> Mesh {
            mesh.triangulate()
        }

        /// Cuts every face in four, without changing the shape.
        subdivide(
            /// The mesh.
            mesh: Mesh,
            /// How many times.
            #[range(0.0..=6.0)]
            levels: Levels = 1,
        ) -> Mesh {
            mesh.subdivide(levels.0)
        }

        /// Shades each face flat.
        flat_normals(
            /// The mesh.
            mesh: Mesh,
        ) -> Mesh {
            mesh.flat_normals()
        }

        /// Shades smoothly across all but the sharp edges.
        smooth_normals(
            /// The mesh.
            mesh: Mesh,
            /// Faces that meet at more than so many degrees keep their edge.
            #[range(0.0..=180.0)]
            #[unit("°")]
            crease: f32 = 40,
        ) -> Mesh {
            mesh.smooth_normals(crease.to_radians())
        }

        /// Gives a mesh a second shape, for `morph` to move to.
        morph_to(
            /// The first shape.
            mesh: Mesh,
            /// The second, with as many faces and corners.
            target: Mesh,
        ) -> Mesh {
            mesh.morph_to(target)
        }

        /// Computes a mesh once and keeps it, for one that is costly and is repeated.
        cache(
            /// The mesh.
            mesh: Mesh,
        ) -> Mesh {
            mesh.cache()
        }
    })
}

fn painting() -> Vec<Kind> {
    Vec::from(kinds! {
        /// Gives a mesh one colour.
        color(
            /// The mesh.
            mesh: Mesh,
            /// The colour.
            color: Color = "#ffffff",
        ) -> Mesh {
            mesh.color(color)
        }

        /// Blends a mesh's colour from one point to another.
        color_gradient(
            /// The mesh.
            mesh: Mesh,
            /// The colour at `from`, and at `to`.
            colors: [Color; 2] = ["#000000", "#ffffff"],
            /// Where the blend starts.
            from: Vec3 = [0, -1, 0],
            /// Where it ends.
            to: Vec3 = [0, 1, 0],
        ) -> Mesh {
            mesh.color_gradient((from, colors[0]), (to, colors[1]))
        }

        /// Shows a mesh's normals as colours.
        color_from_normals(
            /// The mesh.
            mesh: Mesh,
        ) -> Mesh {
            mesh.color_from_normals()
        }

        /// Shows an image on every face. It stays with the mesh when that is joined or exported.
        texture(
            /// The mesh.
            mesh: Mesh,
            /// The image.
            texture: Image,
            /// How many times the image fits across and down.
            tiles: Vec2 = [1, 1],
            /// How texels are mixed.
            filter: Filter = "linear",
            /// What lies beyond the image's edge.
            wrap: Wrap = "repeat",
            /// What the image's alpha means; a mask cuts at one half.
            alpha: AlphaMode = "opaque",
            /// Whether the backs of faces are drawn.
            double_sided: bool = false,
        ) -> Mesh {
            let surface = Surface::default()
                .with_texture(0)
                .with_sampler(sampler(filter, wrap, true))
                .with_double_sided(double_sided)
                .with_alpha_mode(alpha);
            mesh.map_uvs(move |uv| uv * tiles).texture_faces([texture], move |_| Some(surface))
        }

        /// Projects the texture along one direction, with its middle on the origin.
        planar_uvs(
            /// The mesh.
            mesh: Mesh,
            /// The image's rightward axis. One of length 2 shows it twice in a unit.
            right: Vec3 = [1, 0, 0],
            /// The image's downward axis.
            down: Vec3 = [0, -1, 0],
        ) -> Mesh {
            mesh.planar_uvs(right, down)
        }

        /// Projects the texture onto each face from the side of a cube that it is turned to.
        box_uvs(
            /// The mesh.
            mesh: Mesh,
        ) -> Mesh {
            mesh.box_uvs()
        }

        /// Wraps the texture once around the y axis.
        cylindrical_uvs(
            /// The mesh.
            mesh: Mesh,
        ) -> Mesh {
            mesh.cylindrical_uvs()
        }

        /// Wraps the texture around the origin, by longitude and latitude.
        spherical_uvs(
            /// The mesh.
            mesh: Mesh,
        ) -> Mesh {
            mesh.spherical_uvs()
        }
    })
}
