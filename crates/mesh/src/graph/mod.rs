//! The lazy graph: a [`Mesh`](crate::Mesh) is a handle to a node, and faces are gathered from it a
//! block at a time. `mesh`, `node` and `route` are one recursive type, and the rest walk it.

pub(crate) mod bulk;
pub(crate) mod carried;
pub(crate) mod limits;
pub(crate) mod measure;
pub(crate) mod mesh;
pub(crate) mod node;
pub(crate) mod parallel;
pub(crate) mod progress;
pub(crate) mod route;
pub(crate) mod stored;
pub(crate) mod topology;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Our locks guard single assignments, which a panic in a user's closure cannot leave half done.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
