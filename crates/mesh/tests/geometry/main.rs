//! The mesh library, through its public interface.

mod agreement;
mod baking;
mod collections;
mod combinators;
mod generators;
mod limits;
mod polygons;
mod support;
mod wrappers;
