//! Normals from the shape itself. For smooth ones, corners that meet across a gentle edge are put
//! in one set, and each set shares the mean of its faces' normals.

use std::f32::consts::PI;

use glam::{Vec3, Vec3A};

use crate::data::block::{Block, area_vector};
use crate::data::sets::Sets;
use crate::data::weld::weld_places;
use crate::error::Arguments;
use crate::{Channels, Mesh};

fn with_normal(channels: &mut Channels) {
    channels.normal = true;
}

impl Mesh {
    /// Changes each normal to `map(normal)`, made unit length. A mesh without normals starts from
    /// flat ones.
    pub fn map_normals(&self, map: impl Fn(Vec3) -> Vec3 + Send + Sync + 'static) -> Self {
        self.edit(with_normal, move |_, block| {
            let data = &mut block.vertices;
            let normals = data.normals.iter_mut().chain(&mut data.end_normals);
            normals.for_each(|normal| *normal = map(*normal).normalize_or(*normal));
        })
    }

    /// Gives each corner the normal of its face.
    pub fn flat_normals(&self) -> Self {
        self.edit(with_normal, |_, block| block.set_flat_normals())
    }

    /// Shares normals across every edge where faces meet at an angle of at most `crease_radians`;
    /// sharper edges stay sharp. Faces meet where their positions agree to a millionth of the
    /// mesh's size, whatever their other channels say.
    ///
    /// This needs the whole mesh at once, and keeps it as [`cache`](Self::cache) does.
    pub fn smooth_normals(&self, crease_radians: f32) -> Self {
        self.derive(move |input, progress| {
            let problem = "the crease angle must be zero or more";
            Arguments("smooth_normals").require(crease_radians >= 0.0, problem)?;
            let mut whole = input.whole(progress)?;
            whole.set_normals(|whole| {
                let place_of = weld_places(&whole.vertices.positions);
                let sets = smooth_sets(whole, &place_of, crease_radians);
                let normals = mean_normals(whole, &place_of, sets);
                whole.split(&normals)
            });
            progress.check()?;
            input.stored_as(whole)
        })
    }
}

/// A face's unit normal; zero if it has no area.
fn face_normals(block: &Block) -> impl Iterator<Item = Vec3> {
    block.faces(0).map(|face| area_vector(face.positions()).normalize_or_zero().as_vec3())
}

/// One side of an edge, with its ends in the order of their places.
struct Side {
    places: [u32; 2],
    corners: [u32; 2],
    face: u32,
    backwards: bool,
}

fn smooth_sets(block: &Block, place_of: &[u32], crease_radians: f32) -> Sets {
    /// How many sides of one edge are compared with each other, so that a hinge stays linear.
    const COMPARED: usize = 8;
    let indices = &block.vertices.indices;
    let mut sets = Sets::new(indices.len());
    let mut sides = Vec::with_capacity(indices.len());
    for face in 0..block.len() {
        let span = block.span(face..face + 1);
        for from in span.clone() {
            let to = if from + 1 == span.end { span.start } else { from + 1 };
            let mut ends = [from, to].map(|end| (place_of[indices[end] as usize], end as u32));
            let backwards = ends[0].0 > ends[1].0;
            ends.sort_unstable();
            let (places, corners) = (ends.map(|end| end.0), ends.map(|end| end.1));
            if places[0] == places[1] {
                sets.unite(corners[0], corners[1]);
            } else {
                sides.push(Side { places, corners, face: face as u32, backwards });
            }
        }
    }
    sides.sort_unstable_by_key(|side| (side.places, side.corners[0]));

    // The two sides of a sheet are never neighbours, and an angle that equals the limit is within
    // it.
    let least_cos = (crease_radians.min(PI).cos() - 1e-6).max(-0.9999);
    let normals: Vec<Vec3> = face_normals(block).collect();
    for edge in sides.chunk_by(|a, b| a.places == b.places) {
        for (index, side) in edge.iter().enumerate() {
            for other in edge[index + 1..].iter().take(COMPARED) {
                let [own, its] = [side, other].map(|side| normals[side.face as usize]);
                if side.backwards != other.backwards && own.dot(its) >= least_cos {
                    sets.unite(side.corners[0], other.corners[0]);
                    sets.unite(side.corners[1], other.corners[1]);
                }
            }
        }
    }
    sets
}

/// The normal of each corner. A face counts by its angle there, so how it is cut does not matter.
fn mean_normals(block: &Block, place_of: &[u32], mut sets: Sets) -> Vec<Vec3> {
    let data = &block.vertices;
    let mut sums = vec![Vec3::ZERO; data.indices.len()];
    let mut distinct = Vec::new();
    for (face, normal) in face_normals(block).enumerate() {
        // Neighbouring corners in one place, as at a pole, have one angle between them.
        let place = |corner: usize| place_of[data.indices[corner] as usize];
        distinct.clear();
        distinct.extend(block.span(face..face + 1));
        distinct.dedup_by_key(|corner| place(*corner));
        if let [first, .., last] = distinct[..]
            && place(first) == place(last)
        {
            distinct.pop();
        }
        let count = distinct.len();
        let point =
            |at: usize| Vec3A::from(data.positions[data.indices[distinct[at % count]] as usize]);
        for (at, &corner) in distinct.iter().enumerate() {
            let [next, previous] = [at + 1, at + count - 1].map(|to| point(to) - point(at));
            let sine = next.cross(previous).dot(normal.into());
            let angle = sine.atan2(next.dot(previous));
            // Below zero is a reflex corner, unless it is only the rounding of a sliver.
            let weight = if angle < -1e-3 { angle + 2.0 * PI } else { angle.max(1e-6) };
            if weight.is_finite() {
                sums[sets.root(corner as u32) as usize] += normal * weight;
            }
        }
    }
    (0..sums.len() as u32).map(|at| sums[sets.root(at) as usize].normalize_or(Vec3::Z)).collect()
}
