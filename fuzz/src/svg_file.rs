//! Any bytes are refused as an SVG, or give a drawing that can be batched.

#![no_main]

use daybook::paint::{Canvas, Svg};
use daybook::{Journal, Limits, Rect};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(svg) = Svg::from_bytes(bytes) {
        let mut journal = Journal::new([64, 64]);
        journal.draw_svg(&svg, Rect::new(0.0, 0.0, 64.0, 64.0));
        // A drawing may be past the limits of a device, which is an error and no panic.
        _ = journal.batch(&Limits::default());
    }
});
