//! Encoded is not executed: a host may drop its encoder, and the queue may refuse one. Whatever
//! was uploaded through an encoder keeps its receipt, so that it is uploaded again if need be.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

// A fate is only ever replaced by a higher one.
const PENDING: u8 = 0;
const EXECUTED: u8 = 1;
const ABANDONED: u8 = 2;

/// Tells what became of the commands of one flush.
#[derive(Clone, Debug)]
pub(crate) struct Receipt(Arc<AtomicU8>);

impl Default for Receipt {
    fn default() -> Self {
        Self(Arc::new(PENDING.into()))
    }
}

impl Receipt {
    /// Settles this receipt when the device has executed `encoder`, or when it is dropped.
    pub(crate) fn follow(&self, encoder: &wgpu::CommandEncoder) {
        let outstanding = Outstanding(Some(self.clone()));
        encoder.on_submitted_work_done(move || outstanding.execute());
    }

    pub(crate) fn abandon(&self) {
        self.0.store(ABANDONED, Ordering::Release);
    }

    /// Whether the commands may yet run.
    #[cfg(feature = "host")]
    pub(crate) fn is_pending(&self) -> bool {
        self.0.load(Ordering::Acquire) == PENDING
    }

    /// Whether the commands will never run.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.0.load(Ordering::Acquire) == ABANDONED
    }
}

struct Outstanding(Option<Receipt>);

impl Outstanding {
    fn execute(mut self) {
        if let Some(Receipt(fate)) = self.0.take() {
            fate.fetch_max(EXECUTED, Ordering::Release);
        }
    }
}

impl Drop for Outstanding {
    fn drop(&mut self) {
        self.0.iter().for_each(Receipt::abandon);
    }
}
