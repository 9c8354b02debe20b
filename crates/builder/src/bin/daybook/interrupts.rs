//! An interrupt must leave no draft behind.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::Result;

/// Lets Ctrl+C end the program at once, except while a file is being written.
pub(crate) struct Interrupts {
    are_allowed: Arc<AtomicBool>,
    /// The signal that came while they were not, or 0.
    held: Arc<AtomicUsize>,
}

impl Interrupts {
    pub(crate) fn new() -> Result<Self> {
        let (are_allowed, held) = (Arc::new(AtomicBool::new(true)), Arc::default());
        for signal in [SIGINT, SIGTERM] {
            flag::register_usize(signal, Arc::clone(&held), signal as usize)?;
            flag::register_conditional_default(signal, Arc::clone(&are_allowed))?;
        }
        Ok(Self { are_allowed, held })
    }

    /// Runs `write` to its end, and only then acts on an interrupt.
    pub(crate) fn after<E: Into<Box<dyn std::error::Error>>>(
        &self,
        write: impl FnOnce() -> std::result::Result<(), E>,
    ) -> Result {
        self.are_allowed.store(false, Ordering::SeqCst);
        let written = write();
        self.are_allowed.store(true, Ordering::SeqCst);
        if let signal @ 1.. = self.held.load(Ordering::SeqCst) {
            low_level::emulate_default_handler(signal as i32)?;
        }
        written.map_err(Into::into)
    }
}
