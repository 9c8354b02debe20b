//! The nodes and the headless runner, on a supplied clock and with no driver.

mod cameras;
mod meshes;
mod routing;
mod runner;
mod state;
mod support;
mod timing;
