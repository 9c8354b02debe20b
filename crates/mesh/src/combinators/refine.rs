//! Cutting faces into smaller ones. How many a face becomes depends only on its corner count, so
//! the parent of any face is found by a search among runs and a division.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::data::block::Block;
use crate::data::triangulate::{diagonal_is_inside, splits_at_first_corner};
use crate::error::{Arguments, Result};
use crate::graph::node::{Prepared, Stage};
use crate::graph::topology::{Run, Topology};
use crate::{Mesh, MeshError};

impl Mesh {
    /// Cuts every face into triangles, as baking does: n corners give n - 2.
    pub fn triangulate(&self) -> Self {
        self.refine(Cut::Triangles)
    }

    /// Cuts every face in four, `levels` times (at most 31), without changing the shape. Quads stay
    /// quads; faces with more corners are triangulated first.
    ///
    /// New corners take the mean of each channel, and the lesser of two integer attributes.
    pub fn subdivide(&self, levels: u32) -> Self {
        match Arguments("subdivide").at_most("levels", levels, 31) {
            Ok(_) => (0..levels).fold(self.clone(), |mesh, _| mesh.refine(Cut::Quarters)),
            Err(error) => Self::failing(error),
        }
    }

    fn refine(&self, cut: Cut) -> Self {
        self.derive(move |input, progress| {
            let mut summary = input.summary().clone();
            summary.topology = Topology::from_runs([])?;
            let (mut families, mut first_parent) = (Vec::new(), 0);
            for parents in input.runs(progress)? {
                let children = cut.children(parents.corners);
                if children.faces > 0 {
                    let first_face = summary.topology.faces;
                    families.push(Family { first_face, first_parent, children: children.faces });
                }
                let faces = parents.faces.checked_mul(children.faces).ok_or(MeshError::Overflow)?;
                summary.topology.push(Run { faces, ..children })?;
                // A large face would otherwise be cut again for each block of its children.
                summary.block_faces = summary.block_faces.max(children.faces);
                first_parent += parents.faces;
            }
            Ok(Prepared::stage(summary, Refine { cut, families }))
        })
    }
}

#[derive(Clone, Copy)]
enum Cut {
    Triangles,
    Quarters,
}

impl Cut {
    fn children(self, corners: usize) -> Run {
        let triangles = corners.saturating_sub(2) as u64;
        match self {
            Self::Triangles => Run { faces: triangles, corners: 3 },
            Self::Quarters if corners == 4 => Run { faces: 4, corners: 4 },
            Self::Quarters => Run { faces: 4 * triangles, corners: 3 },
        }
    }
}

/// Consecutive faces of the input that have the same number of children.
struct Family {
    first_face: u64,
    first_parent: u64,
    children: u64,
}

struct Refine {
    cut: Cut,
    families: Vec<Family>,
}

impl Refine {
    /// The parent of `face`, and how many of its children come before `face`.
    fn parent(&self, face: u64) -> (u64, u64) {
        let later = self.families.partition_point(|family| family.first_face <= face);
        let Family { first_face, first_parent, children } = self.families[later - 1];
        (first_parent + (face - first_face) / children, (face - first_face) % children)
    }
}

impl Stage for Refine {
    fn needs(&self, faces: Range<u64>, ask: &mut dyn FnMut(usize, Range<u64>)) {
        ask(0, self.parent(faces.start).0..self.parent(faces.end - 1).0 + 1);
    }

    fn apply(&self, faces: Range<u64>, block: &mut Block) -> Result<()> {
        let (mut children, mut triangles) = (Block::default(), Vec::new());
        let mut midpoints = Midpoints::after(block.vertices.positions.len());
        for (parents, surface) in block.surface_runs() {
            children.change_surface(children.len(), surface);
            for parent in parents {
                if let (Cut::Quarters, &[a, b, c, d]) = (self.cut, block.corners(parent)) {
                    let quarters = midpoints.quarter_quad(block, [a, b, c, d]);
                    quarters.into_iter().for_each(|quad| children.push_face(quad));
                    continue;
                }
                triangles.clear();
                block.triangulate(parent..parent + 1, &mut triangles);
                for &triangle in triangles.as_chunks::<3>().0 {
                    match self.cut {
                        Cut::Triangles => children.push_face(triangle),
                        Cut::Quarters => (midpoints.quarter_triangle(triangle).into_iter())
                            .for_each(|triangle| children.push_face(triangle)),
                    }
                }
            }
        }
        block.vertices.append_midpoints(&midpoints.pairs);
        block.vertices.indices = children.vertices.indices;
        (block.ends, block.surfaces) = (children.ends, children.surfaces);
        let elder = self.parent(faces.start).1 as usize;
        block.keep(elder..elder + (faces.end - faces.start) as usize);
        Ok(())
    }
}

/// The vertices to be added, each halfway between a pair.
struct Midpoints {
    first: u32,
    pairs: Vec<[u32; 2]>,
    of_edges: FxHashMap<[u32; 2], u32>,
}

impl Midpoints {
    fn after(vertices: usize) -> Self {
        Self { first: vertices as u32, pairs: Vec::new(), of_edges: FxHashMap::default() }
    }

    fn between(&mut self, a: u32, b: u32) -> u32 {
        *self.of_edges.entry([a.min(b), a.max(b)]).or_insert_with(|| {
            self.pairs.push([a, b]);
            self.first + self.pairs.len() as u32 - 1
        })
    }

    fn quarter_triangle(&mut self, [a, b, c]: [u32; 3]) -> [[u32; 3]; 4] {
        let (ab, bc, ca) = (self.between(a, b), self.between(b, c), self.between(c, a));
        [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
    }

    fn quarter_quad(&mut self, block: &Block, [a, b, c, d]: [u32; 4]) -> [[u32; 4]; 4] {
        let [ab, bc, cd, da] = [(a, b), (b, c), (c, d), (d, a)].map(|(p, q)| self.between(p, q));
        let positions = &block.vertices.positions;
        // The mean of a concave quad may lie outside it, so that one is cut along its diagonal.
        let middle = if !splits_at_first_corner(positions, [a, b, c, d]) {
            self.between(b, d)
        } else if !diagonal_is_inside(positions, [b, c, d, a]) {
            self.between(a, c)
        } else {
            self.between(ab, cd)
        };
        [[a, ab, middle, da], [ab, b, bc, middle], [middle, bc, c, cd], [da, middle, cd, d]]
    }
}
