//! Keeping a mesh's faces trades memory for never computing them again.

use crate::data::block::Block;
use crate::error::Result;
use crate::graph::node::{Prepared, Stage, Summary};
use crate::{BakeProgress, Mesh};

impl Mesh {
    /// Computes the faces once, when they are first needed, and keeps them in memory.
    ///
    /// Use it on a costly mesh that is repeated, baked often, or read corner by corner.
    pub fn cache(&self) -> Self {
        self.derive(|input, progress| input.stored_as(input.whole(progress)?))
    }

    /// Every face of this prepared mesh, in one block.
    pub(crate) fn whole(&self, progress: &BakeProgress) -> Result<Block> {
        self.collect(0..self.summary().topology.faces, progress)
    }

    /// A source of `block`, for a node that has this mesh as its first input and for its textures.
    pub(crate) fn stored_as(&self, block: Block) -> Result<Prepared> {
        let mut prepared = Prepared::stored(block)?;
        prepared.summary.textures = self.summary().textures;
        Ok(prepared)
    }
}

impl Prepared {
    /// A stage that reads more faces than it gives. In a chain of those the waste would multiply,
    /// so past a small factor the faces are kept instead.
    pub(super) fn wasteful_stage(
        inputs: &[Mesh],
        summary: Summary,
        stage: impl Stage + Clone + 'static,
        progress: &BakeProgress,
    ) -> Result<Self> {
        const MAX_EFFORT: f64 = 16.0;
        if summary.effort <= MAX_EFFORT {
            return Ok(Self::stage(summary, stage));
        }
        let recipe = move |_: &[Mesh], _: &_| Ok(Self::stage(summary.clone(), stage.clone()));
        let lazy = Mesh::node(inputs.to_vec(), recipe);
        lazy.prepare_watching(progress)?;
        lazy.stored_as(lazy.whole(progress)?)
    }
}
