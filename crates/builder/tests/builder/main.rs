//! The tests of scene files and of the command, in one binary so that it is linked once.

mod command;
mod extending;
mod fuzz;
mod limits;
mod mistakes;
mod models;
mod params;
mod pictures;
mod reading;
mod reloading;
mod support;
mod version_1;
#[cfg(target_os = "linux")]
mod viewer;
