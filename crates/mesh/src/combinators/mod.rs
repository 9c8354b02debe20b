//! The methods that make one mesh from others.

mod attribute;
mod cache;
mod color;
mod displace;
mod filter;
mod join;
mod morph;
mod normals;
mod refine;
mod scatter;
mod smooth;
mod texture;
mod transform;
mod warp;

use std::ops::Range;
use std::sync::Arc;

pub use self::displace::Noise;
pub use self::join::join;
pub use self::scatter::Scatter;
use crate::data::block::Block;
use crate::error::Result;
use crate::graph::node::{Prepared, Stage};
use crate::{Channels, Mesh};

/// A stage that keeps the faces of its input and edits their values.
struct Edit<F>(Arc<F>);

impl<F: Fn(u64, &mut Block) + Send + Sync> Stage for Edit<F> {
    fn apply(&self, faces: Range<u64>, block: &mut Block) -> Result<()> {
        self.0(faces.start, block);
        Ok(())
    }
}

impl Mesh {
    /// Runs `edit` on each block, with the index of its first face. The block already has the
    /// channels that `add` turns on, with neutral values if the input lacks them.
    pub(crate) fn edit(
        &self,
        add: impl Fn(&mut Channels) + Send + 'static,
        edit: impl Fn(u64, &mut Block) + Send + Sync + 'static,
    ) -> Self {
        let edit = Arc::new(edit);
        self.derive(move |input, _| {
            let mut summary = input.summary().clone();
            add(&mut summary.channels);
            summary.channels.settle();
            Ok(Prepared::stage(summary, Edit(Arc::clone(&edit))))
        })
    }

    /// This mesh if the arguments were `checked` successfully, or else one that reports why not.
    fn provided<T>(self, checked: Result<T>) -> Self {
        match checked {
            Ok(_) => self,
            Err(error) => Self::failing(error),
        }
    }
}
