//! A morph reads the same faces of two meshes, and takes its end positions and normals from the
//! second.

use std::borrow::Borrow;
use std::ops::Range;

use glam::Vec3;

use crate::Mesh;
use crate::data::block::Block;
use crate::error::{Arguments, Result};
use crate::graph::node::{Prepared, Stage};

const ARGUMENTS: Arguments = Arguments("morph_to");
const SAME_CORNERS: &str = "each face must have as many corners as the same face of the target";

impl Mesh {
    /// Makes each corner end a morph where the same corner of `target` is, and with its normal.
    /// The two need the same number of faces, and of corners in each: make one from the other.
    pub fn morph_to(&self, target: impl Borrow<Self>) -> Self {
        Self::node(vec![self.clone(), target.borrow().clone()], |inputs, progress| {
            let (mut summary, target) = (inputs[0].summary().clone(), inputs[1].summary());
            let (own, other) = (&summary.topology, &target.topology);
            if own.faces != other.faces {
                let problem = format!("{} faces cannot become {}", own.faces, other.faces);
                return Err(ARGUMENTS.error(problem));
            }
            let runs = own.runs.as_ref().zip(other.runs.as_ref());
            ARGUMENTS.require(runs.is_none_or(|(own, other)| own == other), SAME_CORNERS)?;
            summary.channels.end_position = true;
            summary.channels.settle();
            summary.effort += target.effort;
            Prepared::wasteful_stage(inputs, summary, Morph, progress)
        })
    }
}

#[derive(Clone)]
struct Morph;

impl Stage for Morph {
    fn needs(&self, faces: Range<u64>, ask: &mut dyn FnMut(usize, Range<u64>)) {
        ask(0, faces.clone());
        ask(1, faces);
    }

    fn apply(&self, _: Range<u64>, block: &mut Block) -> Result<()> {
        let len = block.len() / 2;
        let matches = |face| block.corners(face).len() == block.corners(len + face).len();
        ARGUMENTS.require((0..len).all(matches), SAME_CORNERS)?;
        let targets = &block.vertices.indices[block.span(len..2 * len)];
        let at_targets = |values: &[Vec3]| -> Vec<Vec3> {
            targets.iter().filter_map(|&vertex| values.get(vertex as usize).copied()).collect()
        };
        let positions = at_targets(&block.vertices.positions);
        let normals = at_targets(&block.vertices.normals);
        block.keep(0..len);
        block.vertices.end_positions = block.split(&positions);
        block.vertices.end_normals = block.split(&normals);
        Ok(())
    }
}
