//! Scenes with known pictures. Each is written once and drawn by every driver and strategy.

mod atlas;
#[cfg(not(target_family = "wasm"))]
mod backends;
mod blending;
mod capacity;
mod clips;
mod deforming;
mod effects;
#[cfg(not(target_family = "wasm"))]
pub(crate) mod gl_host;
mod hook_language;
mod hooks;
mod layers;
mod lighting;
mod log;
mod meshes;
mod physical;
mod props;
#[cfg(not(target_family = "wasm"))]
mod random;
mod raster;
mod recordings;
mod shadows;
mod sheets;
mod showcase;
mod targets;
mod textures;
mod ties;
