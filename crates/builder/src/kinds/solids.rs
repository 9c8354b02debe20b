//! Kinds for modelling: booleans, and others that work on a mesh as a whole.

use daybook::glam::Vec3;
use daybook::mesh::{self, Noise, Scatter};
use daybook::{Bounds, Image, Mesh};

use crate::registry::{CopiesOfOne, Levels};
use crate::{Formula, Kind, kinds};

pub(super) fn kinds() -> Vec<Kind> {
    Vec::from(kinds! {
        /// The solid that fills all of some closed meshes.
        union(
            /// The meshes.
            meshes: Vec<Mesh>,
        ) -> Mesh {
            mesh::union(meshes)
        }

        /// The first of some closed meshes, with the others cut out of it.
        difference(
            /// The meshes.
            meshes: Vec<Mesh>,
        ) -> Mesh {
            mesh::difference(meshes)
        }

        /// What some closed meshes have in common.
        intersection(
            /// The meshes.
            meshes: Vec<Mesh>,
        ) -> Mesh {
            mesh::intersection(meshes)
        }

        /// The smallest convex solid around a mesh.
        convex_hull(
            /// The mesh.
            mesh: Mesh,
        ) -> Mesh {
            mesh.convex_hull()
        }

        /// A mesh with fewer triangles. A closed one stays closed.
        simplify(
            /// The mesh.
            mesh: Mesh,
            /// The share of the triangles to keep.
            #[range(0.0..=1.0)]
            share: f32 = 0.5,
            /// In place of a share: about how far the surface may move.
            error: Option<f32>,
        ) -> Mesh {
            error.map_or_else(|| mesh.simplify(share), |distance| mesh.simplify_within(distance))
        }

        /// Cuts every face into quads, and rounds the shape off.
        smooth_subdivide(
            /// The mesh.
            mesh: Mesh,
            /// How many times.
            #[range(0.0..=6.0)]
            levels: Levels = 1,
        ) -> Mesh {
            mesh.smooth_subdivide(levels.0)
        }

        /// Moves each vertex outward by an image, or else by noise.
        displace(
            /// The mesh, with as many vertices as the detail needs.
            mesh: Mesh,
            /// The farthest that a vertex moves.
            amount: f32 = 0.1,
            /// The heights, at the mesh's texture coordinates: black is 0 and white is 1.
            texture: Option<Image>,
            /// The width of the noise's largest bumps.
            size: f32 = 0.5,
            /// How many layers of noise there are, each twice as fine as the last.
            octaves: u32 = 3,
            /// Another seed gives other noise.
            seed: u32 = 0,
        ) -> Mesh {
            match texture {
                Some(image) => mesh.displace_by_image(&image, amount),
                None => mesh.displace_by_noise(Noise::new(size, octaves, seed.into()), amount),
            }
        }

        /// Twists a mesh about the y axis.
        twist(
            /// The mesh, with enough faces along y.
            mesh: Mesh,
            /// Degrees from its bottom to its top.
            #[unit("°")]
            by: f32 = 90,
        ) -> Mesh {
            mesh.twist(by.to_radians())
        }

        /// Bends the y axis of a mesh into an arc towards +x.
        bend(
            /// The mesh, with enough faces along y.
            mesh: Mesh,
            /// Degrees from its bottom to its top.
            #[unit("°")]
            by: f32 = 90,
        ) -> Mesh {
            mesh.bend(by.to_radians())
        }

        /// Narrows or widens a mesh towards its top.
        taper(
            /// The mesh.
            mesh: Mesh,
            /// The factor on x and z at the top.
            by: f32 = 0.5,
        ) -> Mesh {
            mesh.taper(by)
        }

        /// Copies of a mesh at random places on another.
        scatter(
            /// The mesh to copy, which stands on the origin.
            mesh: Mesh,
            /// What the copies stand on. It is not part of the result.
            surface: Mesh,
            /// How many.
            count: CopiesOfOne = 100,
            /// The least and the greatest size of a copy.
            scales: [f32; 2] = [1, 1],
            /// Whether they stand along y, as trees do, and not along the surface's normal.
            upright: bool = false,
            /// Another seed gives other places.
            seed: u32 = 0,
        ) -> Mesh {
            mesh.scatter(
                &surface,
                Scatter::new(count.0, seed.into())
                    .with_scales(scales[0], scales[1])
                    .with_upright(upright),
            )
        }

        /// The solid in which a distance function is negative.
        implicit(
            /// An expression in `x`, `y` and `z`.
            distance: Formula = "hypot(x, y, z) - 1",
            /// One corner of the box that it is cut to.
            min: Vec3 = [-1.5, -1.5, -1.5],
            /// The opposite corner.
            max: Vec3 = [1.5, 1.5, 1.5],
            /// The size of the finest detail. By default, a 48th of the box's longest side.
            cell: Option<f32>,
        ) -> Mesh {
            let bounds = Bounds::new(min, max);
            mesh::implicit(
                bounds,
                cell.unwrap_or(bounds.size().max_element() / 48.0),
                move |point| distance.at(point),
            )
        }
    })
}
