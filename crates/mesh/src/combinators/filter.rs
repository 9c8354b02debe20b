//! A filter looks at every face once and remembers a bit for each. After that it reads its input in
//! stretches that bridge short gaps, so that the faces which stay go on sharing their vertices.

use std::ops::Range;
use std::sync::Arc;

use crate::data::block::Block;
use crate::error::Result;
use crate::graph::node::{Prepared, Stage};
use crate::graph::topology::{Run, Topology};
use crate::{Face, Mesh};

impl Mesh {
    /// Only the faces for which `keep` is true. Preparing it visits every face once.
    pub fn filter_faces(&self, keep: impl Fn(&Face) -> bool + Send + 'static) -> Self {
        self.derive(move |input, progress| {
            let (mut groups, mut topology) = (Vec::<Group>::new(), Topology::from_runs([])?);
            input.scan(progress, |first, block| {
                for face in block.faces(first).filter(&keep) {
                    let index = face.index();
                    match groups.last_mut().filter(|group| index - group.first_input < 64) {
                        Some(group) => group.kept |= 1 << (index - group.first_input),
                        None => {
                            let first_face = topology.faces;
                            groups.push(Group { first_face, first_input: index, kept: 1 });
                        }
                    }
                    topology.push(Run { faces: 1, corners: face.corner_count() })?;
                }
                Ok(())
            })?;
            let (filter, mut read) = (Filter(groups.into()), 0);
            filter.needs(0..topology.faces, &mut |_, faces| read += faces.end - faces.start);
            let mut summary = input.summary().clone();
            summary.effort *= read.max(1) as f64 / topology.faces.max(1) as f64;
            summary.topology = topology;
            Prepared::wasteful_stage(std::slice::from_ref(input), summary, filter, progress)
        })
    }
}

/// Sixty-four faces of the input, the first of which is kept.
struct Group {
    first_face: u64,
    first_input: u64,
    kept: u64,
}

#[derive(Clone)]
struct Filter(Arc<[Group]>);

impl Filter {
    /// Faces this close are read together with those between them.
    const MAX_STEP: u64 = 8;

    /// Which face of the input each of `faces` is.
    fn inputs(&self, faces: Range<u64>) -> impl Iterator<Item = u64> {
        let start = self.0.partition_point(|group| group.first_face <= faces.start);
        let groups = &self.0[start.saturating_sub(1)..];
        let skipped = groups.first().map_or(0, |group| faces.start - group.first_face);
        let inputs = groups.iter().flat_map(|group| {
            let without_lowest = |&bits: &u64| Some(bits & (bits - 1)).filter(|&bits| bits != 0);
            let remaining = std::iter::successors(Some(group.kept), without_lowest);
            remaining.map(|bits| group.first_input + u64::from(bits.trailing_zeros()))
        });
        inputs.skip(skipped as usize).take((faces.end - faces.start) as usize)
    }
}

impl Stage for Filter {
    fn needs(&self, faces: Range<u64>, ask: &mut dyn FnMut(usize, Range<u64>)) {
        let mut inputs = self.inputs(faces).peekable();
        while let Some(first) = inputs.next() {
            let mut last = first;
            while let Some(next) = inputs.next_if(|next| next - last <= Self::MAX_STEP) {
                last = next;
            }
            ask(0, first..last + 1);
        }
    }

    fn apply(&self, faces: Range<u64>, block: &mut Block) -> Result<()> {
        let mut previous = None;
        *block = block.picked(self.inputs(faces).map(|input| {
            let in_block = previous.map_or(0, |(last, in_block)| match input - last {
                step @ ..=Self::MAX_STEP => in_block + step as usize,
                _ => in_block + 1,
            });
            previous = Some((input, in_block));
            in_block
        }));
        Ok(())
    }
}
