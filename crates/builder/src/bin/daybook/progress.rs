//! Signs of life on stderr. They show only in a terminal, and vanish when they are dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

fn styled(bar: ProgressBar, template: &str, message: String) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are sound");
    let bar = bar.with_style(style).with_message(message).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(100));
    bar
}

/// For work of unknown length.
pub(crate) fn spinner(message: String) -> ProgressBar {
    styled(ProgressBar::new_spinner(), "{spinner} {msg}", message)
}

/// For so many equal steps.
pub(crate) fn counter(message: &str, steps: u32) -> ProgressBar {
    styled(ProgressBar::new(steps.into()), "{msg} {wide_bar} {pos}/{len} {eta}", message.into())
}

/// For work that reports the share that is done.
pub(crate) struct Share(ProgressBar);

impl Share {
    const STEPS: u64 = 1000;

    pub(crate) fn new(message: &str) -> Self {
        Self(styled(ProgressBar::new(Self::STEPS), "{msg} {wide_bar} {percent}%", message.into()))
    }

    pub(crate) fn set(&self, share: f32) {
        self.0.set_position((share * Self::STEPS as f32) as u64);
    }
}
