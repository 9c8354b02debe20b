//! Geometry in memory, and the arithmetic on it. Nothing here knows of the graph.

pub(crate) mod block;
pub(crate) mod bounds;
pub(crate) mod channels;
pub(crate) mod face;
pub(crate) mod lanes;
pub(crate) mod random;
pub(crate) mod rows;
pub(crate) mod sets;
pub(crate) mod shell;
pub(crate) mod snap;
pub(crate) mod surface;
pub(crate) mod triangulate;
pub(crate) mod vertex_data;
pub(crate) mod weld;
