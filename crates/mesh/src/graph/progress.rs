//! Long work looks up between blocks, to say how far it is and to see whether it is still wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use crate::MeshError;
use crate::error::Result;

/// A view of a bake from another thread. Clones share their state.
#[derive(Clone, Debug, Default)]
pub struct BakeProgress(Arc<State>);

#[derive(Debug, Default)]
struct State {
    /// The same as `cancelled`, for the library that works out booleans.
    #[cfg(feature = "solids")]
    token: manifold_rust::cancel::CancelToken,
    fraction_bits: AtomicU32,
    cancelled: AtomicBool,
}

impl BakeProgress {
    /// The share of the faces that is done, from 0 to 1. It is 0 while nodes are being prepared.
    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.0.fraction_bits.load(Ordering::Relaxed))
    }

    /// Makes the bake end with [`MeshError::Cancelled`] after the faces it is working on.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
        #[cfg(feature = "solids")]
        self.0.token.cancel();
    }

    /// Whether [`BakeProgress::cancel`] has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.cancelled.load(Ordering::Relaxed)
    }

    #[cfg(feature = "solids")]
    pub(crate) fn token(&self) -> &manifold_rust::cancel::CancelToken {
        &self.0.token
    }

    pub(crate) fn set(&self, done: u64, total: u64) {
        self.0.fraction_bits.store((done as f32 / total as f32).to_bits(), Ordering::Relaxed);
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(MeshError::Cancelled) } else { Ok(()) }
    }
}
