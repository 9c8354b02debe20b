//! Scenes with known pictures. Each is written once and drawn by every driver and strategy.

mod atlas;
mod backends;
mod blending;
mod capacity;
mod clips;
mod deforming;
mod effects;
pub(crate) mod gl_host;
mod hook_language;
mod hooks;
mod layers;
mod lighting;
mod log;
mod meshes;
mod physical;
mod props;
mod random;
mod raster;
mod recordings;
mod shadows;
mod sheets;
mod showcase;
mod targets;
mod textures;
mod ties;
