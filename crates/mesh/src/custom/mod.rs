//! Where a user's own geometry enters the graph, and how the graph answers in the same terms.

pub(crate) mod buffers;
pub(crate) mod collection;
pub(crate) mod forward;
mod query;
mod wrapped;
