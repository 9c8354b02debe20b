//! Every test that needs a graphics driver, in one binary so that it is linked once.
//!
//! Run it with `cargo test --all-features --test suite`. A missing driver fails the tests.

mod conformance;
mod gui;
mod nodes;
mod paint;
mod stage;
mod stress;
mod support;
mod wgpu_host;
mod window;
