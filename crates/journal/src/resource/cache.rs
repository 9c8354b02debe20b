//! Ties a backend's objects to the handles that they are copies of.

use std::any::Any;
use std::collections::hash_map::Entry;
use std::hash::Hash;
use std::sync::{Arc, Weak};

use daybook_base::Image;
use daybook_mesh::VertexArray;
use rustc_hash::FxHashMap;

/// Tells whether any handle to a resource is left, without keeping it alive.
#[derive(Clone, Debug)]
pub struct Liveness(Option<Weak<dyn Any + Send + Sync>>);

impl Liveness {
    /// Never ends.
    pub const FOREVER: Self = Self(None);

    pub(crate) fn of<T: Any + Send + Sync>(shared: &Arc<T>) -> Self {
        Self(Some(Arc::<T>::downgrade(shared)))
    }

    /// Whether the resource can still appear in a flush.
    pub fn is_alive(&self) -> bool {
        self.0.as_ref().is_none_or(|weak| weak.strong_count() > 0)
    }
}

impl From<&VertexArray> for Liveness {
    fn from(array: &VertexArray) -> Self {
        Self(Some(array.liveness()))
    }
}

impl From<&Image> for Liveness {
    fn from(image: &Image) -> Self {
        Self(Some(image.liveness()))
    }
}

/// A map whose values last as long as the resources that they belong to.
#[derive(Debug)]
pub struct Cache<K, V>(FxHashMap<K, (Liveness, V)>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<K: Eq + Hash, V> Cache<K, V> {
    /// The value for `key`.
    pub fn get(&self, key: &K) -> Option<&V> {
        self.0.get(key).map(|(_, value)| value)
    }

    /// The value for `key`.
    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        self.0.get_mut(key).map(|(_, value)| value)
    }

    /// The value for `key`, made by `create` if there is none yet.
    pub fn get_or_create<E>(
        &mut self,
        key: K,
        create: impl FnOnce() -> Result<(Liveness, V), E>,
    ) -> Result<&mut V, E> {
        let (_, value) = match self.0.entry(key) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(create()?),
        };
        Ok(value)
    }

    /// Sets the value for `key`, and returns the one before.
    pub fn insert(&mut self, key: K, liveness: Liveness, value: V) -> Option<V> {
        self.0.insert(key, (liveness, value)).map(|(_, value)| value)
    }

    /// Hands each entry whose resource is gone to `free`.
    pub fn sweep(&mut self, mut free: impl FnMut(K, V)) {
        for (key, (_, value)) in self.0.extract_if(|_, (liveness, _)| !liveness.is_alive()) {
            free(key, value);
        }
    }

    /// Takes out all values.
    pub fn drain(&mut self) -> impl Iterator<Item = V> {
        self.0.drain().map(|(_, (_, value))| value)
    }

    /// All values, in no order.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &V> {
        self.0.values().map(|(_, value)| value)
    }
}
