//! Every test that needs a graphics driver, in one binary so that it is linked once.
//!
//! Run it with `cargo test --all-features --test suite`. A missing driver fails the tests.
//! `cargo xtask web --test` runs those that need no desktop in a browser.

#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, unused_imports, reason = "only some of the tests run there")
)]

#[cfg(target_family = "wasm")]
#[macro_use]
extern crate browser_test;

#[cfg(target_family = "wasm")]
mod browser;
mod conformance;
#[cfg(not(target_family = "wasm"))]
mod gui;
mod nodes;
mod paint;
mod stage;
#[cfg(not(target_family = "wasm"))]
mod stress;
mod support;
#[cfg(not(target_family = "wasm"))]
mod wgpu_host;
#[cfg(not(target_family = "wasm"))]
mod window;
