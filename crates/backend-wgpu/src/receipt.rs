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
    pub(crate) fn is_pending(&self) -> bool {
        self.0.load(Ordering::Acquire) == PENDING
    }

    /// Whether the commands will never run.
    pub(crate) fn is_abandoned(&self) -> bool {
        self.0.load(Ordering::Acquire) == ABANDONED
    }
}

/// The receipts of the writes to one object that are not known to have run.
#[derive(Debug, Default)]
pub(crate) struct Writes(Vec<Receipt>);

impl Writes {
    pub(crate) fn add(&mut self, write: &Receipt) {
        let is_open = |it: &Receipt| it.is_pending() || it.is_abandoned();
        self.0.retain(|earlier| is_open(earlier) && !Arc::ptr_eq(&earlier.0, &write.0));
        self.0.push(write.clone());
    }

    /// Whether the object lacks something that was written to it.
    pub(crate) fn have_gap(&self) -> bool {
        self.0.iter().any(Receipt::is_abandoned)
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
