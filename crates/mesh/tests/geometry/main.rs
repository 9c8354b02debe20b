//! The mesh library, through its public interface.

mod agreement;
mod baking;
mod collections;
mod combinators;
mod generators;
mod limits;
mod outlines;
mod polygons;
#[cfg(feature = "solids")]
mod solids;
mod support;
mod wrappers;
