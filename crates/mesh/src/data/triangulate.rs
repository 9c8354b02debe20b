//! A face of n corners always becomes n - 2 triangles, wound as it was. Convex faces are fans;
//! the others are laid flat and cut by `earcut`.

use std::ops::Range;

use earcut::Earcut;
use glam::{DVec2, Vec3};

use crate::data::block::{Block, area_vector};

impl Block {
    /// Appends the triangles of `faces` to `out`.
    pub(crate) fn triangulate(&self, faces: Range<usize>, out: &mut Vec<u32>) {
        let (positions, indices) = (&self.vertices.positions, &self.vertices.indices);
        let (mut start, mut ends) = (self.span(faces.clone()).start, &self.ends[faces]);
        while let [end, later @ ..] = ends {
            let corners = &indices[start..*end as usize];
            if self.convex && corners.len() == 4 {
                // The common case, many at a time.
                let count = 1 + ends.windows(2).take_while(|pair| pair[1] - pair[0] == 4).count();
                let quads = indices[start..][..4 * count].as_chunks().0;
                out.extend(quads.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]));
                (start, ends) = (start + 4 * count, &ends[count..]);
                continue;
            }
            (start, ends) = (*end as usize, later);
            match *corners {
                [a, b, c, d] if splits_at_first_corner(positions, [a, b, c, d]) => {
                    out.extend_from_slice(&[a, b, c, a, c, d]);
                }
                [a, b, c, d] => out.extend_from_slice(&[a, b, d, b, c, d]),
                [a, b, c] => out.extend_from_slice(&[a, b, c]),
                [] | [_] | [_, _] => {}
                _ => triangulate_polygon(positions, corners, out),
            }
        }
    }
}

/// Whether to cut a quad from its first corner: yes, unless only the other diagonal is inside.
#[inline]
pub(crate) fn splits_at_first_corner(positions: &[Vec3], [a, b, c, d]: [u32; 4]) -> bool {
    diagonal_is_inside(positions, [a, b, c, d]) || !diagonal_is_inside(positions, [b, c, d, a])
}

/// Whether the triangles on either side of the diagonal from the first corner face the same way.
#[inline]
pub(crate) fn diagonal_is_inside(positions: &[Vec3], quad: [u32; 4]) -> bool {
    let [a, b, c, d] = quad.map(|vertex| positions[vertex as usize].as_dvec3());
    (b - a).cross(c - a).dot((c - a).cross(d - a)) > 0.0
}

fn triangulate_polygon(positions: &[Vec3], corners: &[u32], out: &mut Vec<u32>) {
    let count = corners.len();
    let points = corners.iter().map(|&vertex| positions[vertex as usize]);
    // Dropping an axis is exact, where a rotation would bend straight edges.
    let normal = area_vector(points.clone());
    let axis = normal.abs().max_position();
    let (x, y) = ((axis + 1) % 3, (axis + 2) % 3);
    let (x, y) = if normal[axis] < 0.0 { (y, x) } else { (x, y) };
    let flat: Vec<DVec2> = points.map(|p| DVec2::new(p[x].into(), p[y].into())).collect();

    let turns_left = |i: usize| turn(flat[i], flat[(i + 1) % count], flat[(i + 2) % count]) > 0.0;
    if !normal.is_finite() || (0..count).all(turns_left) {
        out.extend(corners[1..].windows(2).flat_map(|edge| [corners[0], edge[0], edge[1]]));
        return;
    }
    let mut triangles = cut_ears(&flat);
    // Earcut leaves out corners that lie on a straight edge. A neighbouring face may meet them,
    // so each is stitched back in with a triangle of no area.
    let mut used = vec![false; count];
    triangles.iter().for_each(|&corner| used[corner as usize] = true);
    let first = used.iter().position(|&used| used).unwrap_or(0);
    let mut anchor = first;
    for corner in (first + 1..first + count).map(|corner| corner % count) {
        if used[corner] {
            anchor = corner;
        } else {
            triangles.extend([anchor, corner, (corner + 1) % count].map(|corner| corner as u32));
        }
    }
    triangles.resize(3 * (count - 2), 0);
    out.extend(triangles.iter().map(|&corner| corners[corner as usize]));
}

/// Counter-clockwise triangles that fill a polygon.
fn cut_ears(points: &[DVec2]) -> Vec<u32> {
    let mut triangles: Vec<u32> = Vec::new();
    Earcut::new().earcut(points.iter().map(DVec2::to_array), &[], &mut triangles);
    let point = |index: u32| points[index as usize];
    let area: f64 =
        triangles.chunks_exact(3).map(|t| turn(point(t[0]), point(t[1]), point(t[2]))).sum();
    if area < 0.0 {
        triangles.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
    }
    triangles
}

fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - b)
}
