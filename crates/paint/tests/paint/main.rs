//! Shapes and text through the public API, with no GPU.

#[cfg(feature = "text")]
mod caches;
#[cfg(feature = "text")]
mod carets;
#[cfg(feature = "text")]
mod layout;
mod shapes;
#[cfg(feature = "text")]
mod spans;
#[cfg(feature = "svg")]
mod svg;

use daybook_journal::{Journal, Limits, Stats};

/// The counts of one frame, which must hold no mistake.
#[track_caller]
fn frame(journal: &mut Journal, draw: impl FnOnce(&mut Journal)) -> Stats {
    draw(journal);
    *journal.batch(&Limits::default()).expect("the frame is batched").stats()
}

#[cfg(feature = "text")]
fn style(size: f32) -> daybook_paint::TextStyle {
    daybook_paint::TextStyle::new(&daybook_paint::Fonts::new(), size)
}
