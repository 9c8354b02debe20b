//! What lives on the device from one flush to the next, described without a device.

mod atlas;
mod cache;
mod heap;
mod revision;
mod storage;

pub(crate) use atlas::Atlas;
pub use cache::{Cache, Liveness};
pub(crate) use heap::Heap;
pub(crate) use revision::{History, KeptStorage};
pub use revision::{Patch, Revision};
pub(crate) use storage::coverage_to_rgba;
pub use storage::{Origin, Storage, StorageFormat};
