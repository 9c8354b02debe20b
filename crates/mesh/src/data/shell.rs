//! A mesh as a surface: vertices in one place count as one, whatever their other channels say.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::block::Block;

pub(crate) struct Shell {
    /// For each vertex, the first one in exactly its place.
    pub place_of: Vec<u32>,
    /// Their vertices. None has two corners in one place.
    pub triangles: Vec<[u32; 3]>,
    /// Where the triangles of each run of one surface end.
    #[cfg_attr(not(feature = "solids"), expect(dead_code, reason = "only solids carry surfaces"))]
    pub run_ends: Vec<usize>,
}

/// What is odd among a shell's edges.
pub(crate) struct Edges {
    /// One end of each that is walked more often in one direction than in the other.
    pub open: Vec<u32>,
    /// Whether more than two faces meet at any.
    pub has_branches: bool,
}

/// For each position, the first that is exactly equal to it.
pub(crate) fn exact_places(positions: &[Vec3]) -> Vec<u32> {
    let mut first = FxHashMap::with_capacity_and_hasher(positions.len(), Default::default());
    let key = |position: &Vec3| (position + 0.0).to_array().map(f32::to_bits);
    (0..)
        .zip(positions)
        .map(|(vertex, position)| *first.entry(key(position)).or_insert(vertex))
        .collect()
}

impl Shell {
    pub(crate) fn of(block: &Block) -> Self {
        let place_of = exact_places(&block.vertices.positions);
        let (mut triangles, mut run_ends, mut corners) = (Vec::new(), Vec::new(), Vec::new());
        for (faces, _) in block.surface_runs() {
            corners.clear();
            block.triangulate(faces, &mut corners);
            let has_area = |triangle: &&[u32; 3]| {
                let [a, b, c] = triangle.map(|vertex| place_of[vertex as usize]);
                a != b && b != c && c != a
            };
            triangles.extend(corners.as_chunks().0.iter().filter(has_area));
            run_ends.push(triangles.len());
        }
        Self { place_of, triangles, run_ends }
    }

    pub(crate) fn places(&self, triangle: [u32; 3]) -> [u32; 3] {
        triangle.map(|vertex| self.place_of[vertex as usize])
    }

    /// Sorts the edges by their lesser end, by counting, and then compares those of each end.
    pub(crate) fn edges(&self) -> Edges {
        let walked = || {
            self.triangles
                .iter()
                .map(|&it| self.places(it))
                .flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)])
        };
        let mut starts = vec![0_u32; self.place_of.len() + 1];
        walked().for_each(|(from, to)| starts[from.min(to) as usize] += 1);
        (1..starts.len()).for_each(|place| starts[place] += starts[place - 1]);
        // Each is its greater end, and in the lowest bit its direction.
        let mut ends = vec![0_u32; 3 * self.triangles.len()];
        for (from, to) in walked() {
            let start = &mut starts[from.min(to) as usize];
            *start -= 1;
            ends[*start as usize] = from.max(to) << 1 | u32::from(from < to);
        }

        let mut edges = Edges { open: Vec::new(), has_branches: false };
        for (place, &[start, end]) in (0..).zip(starts.array_windows()) {
            let own = &mut ends[start as usize..end as usize];
            own.sort_unstable();
            for sides in own.chunk_by(|a, b| a >> 1 == b >> 1) {
                let forwards = sides.iter().filter(|&&side| side & 1 == 1).count();
                edges.open.extend((2 * forwards != sides.len()).then_some(place));
                edges.has_branches |= sides.len() > 2;
            }
        }
        edges
    }
}
