//! A source whose faces are in memory. It hands them out in blocks that are as small as they can
//! be without repeating many vertices, so that a large model too is baked in the cache.

use std::ops::Range;
use std::sync::Arc;

use crate::data::block::{Block, Vertex};
use crate::data::vertex_data::NONE;
use crate::error::Result;
use crate::graph::node::{Prepared, Source, Summary};
use crate::graph::topology::{Run, Topology};

impl Prepared {
    /// A source that reads from `block`.
    pub(crate) fn stored(block: impl Into<Arc<Block>>) -> Result<Self> {
        let block: Arc<Block> = block.into();
        let mut summary =
            Summary::new(Topology::from_runs(runs(&block))?, block.vertices.channels());
        let sharing = Sharing::of(&block, summary.blocks(0..summary.topology.faces));
        summary.block_faces <<= sharing.doublings();
        let all_used = sharing.used == block.vertices.positions.len();
        Ok(Self::source(summary, Stored { block, all_used }))
    }
}

fn runs(block: &Block) -> impl Iterator<Item = Run> {
    let mut counts = block.faces(0).map(|face| face.corner_count()).peekable();
    std::iter::from_fn(move || {
        let corners = counts.next()?;
        let more = std::iter::from_fn(|| counts.next_if_eq(&corners)).count();
        Some(Run { faces: 1 + more as u64, corners })
    })
}

/// How a block's vertices are shared among its pieces.
#[derive(Default)]
struct Sharing {
    used: usize,
    /// At `n`, the copies of vertices that are needed until pieces have doubled more than `n`
    /// times.
    copies: [usize; u32::BITS as usize],
}

impl Sharing {
    fn of(block: &Block, pieces: impl Iterator<Item = Range<u64>>) -> Self {
        let mut sharing = Self::default();
        let mut last_used_by = vec![NONE; block.vertices.positions.len()];
        for (piece, faces) in (0..).zip(pieces) {
            let span = block.span(faces.start as usize..faces.end as usize);
            for &vertex in &block.vertices.indices[span] {
                let previous = std::mem::replace(&mut last_used_by[vertex as usize], piece);
                if previous == NONE {
                    sharing.used += 1;
                } else if previous != piece {
                    // Each doubling drops one bit from the numbers of the pieces.
                    sharing.copies[(previous ^ piece).ilog2() as usize] += 1;
                }
            }
        }
        sharing
    }

    /// How often the pieces must double until copies add at most a sixteenth to the vertices. A
    /// scan whose faces come in no spatial order ends up as one piece.
    fn doublings(&self) -> usize {
        let is_wasteful = |&n: &usize| self.copies[n..].iter().sum::<usize>() > self.used / 16;
        (0..self.copies.len()).take_while(is_wasteful).count()
    }
}

struct Stored {
    block: Arc<Block>,
    all_used: bool,
}

impl Source for Stored {
    fn fill(&self, faces: Range<u64>, out: &mut Block) -> Result<()> {
        if self.all_used && faces == (0..self.block.len() as u64) {
            out.append(&self.block);
        } else {
            self.block.extract(faces.start as usize..faces.end as usize, out);
        }
        Ok(())
    }

    fn corner_count(&self, face: u64) -> usize {
        self.block.corners(face as usize).len()
    }

    fn vertex(&self, face: u64, corner: usize) -> Vertex {
        let (data, vertex) =
            (&self.block.vertices, self.block.corners(face as usize)[corner] as usize);
        Vertex {
            position: data.positions[vertex],
            normal: data.normals.get(vertex).copied().unwrap_or_default(),
            uv: data.uvs.get(vertex).copied().unwrap_or_default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;
    use crate::Mesh;

    /// 2^17 quads in rows of `columns`, where each face is `stride` on from the one before.
    fn sheet(columns: u32, stride: u32) -> Block {
        let (faces, pitch) = (1 << 17, columns + 1);
        let mut block = Block::default();
        block.vertices.positions = vec![Vec3::ZERO; (pitch * (faces / columns + 1)) as usize];
        for face in (0..faces).map(|face| face * stride % faces) {
            let first = face / columns * pitch + face % columns;
            block.push_face([first, first + 1, first + pitch + 1, first + pitch]);
        }
        block
    }

    #[test]
    fn blocks_are_the_smallest_that_repeat_at_most_a_sixteenth_of_the_vertices() {
        // Each cut between rows repeats one row of vertices.
        for (columns, stride, blocks) in [(512, 1, 8), (2048, 1, 4), (4096, 1, 2), (512, 30_011, 1)]
        {
            let block = sheet(columns, stride);
            let vertices = block.vertices.positions.len();
            let mesh = Mesh::from_block(block, [].into());
            let repeated = mesh.bake().unwrap().vertex_count() - vertices;
            assert_eq!(mesh.summary().blocks(0..1 << 17).count(), blocks, "{columns} columns");
            assert_eq!(repeated, (blocks - 1) * (columns as usize + 1));
        }
    }
}
