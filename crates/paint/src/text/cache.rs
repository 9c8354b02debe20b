//! A map with a budget in bytes. A hit only stamps its entry; going over the budget drops the
//! least recently used quarter at once, so eviction costs little per insertion.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// The size of the table of hints.
const HINTS: usize = 1 << 10;

pub(super) struct Cache<K, V> {
    entries: Vec<Entry<K, V>>,
    indices: FxHashMap<K, usize>,
    /// By the low bits of a key's hash, where the entry was that last had them. This answers most
    /// look-ups sooner than the map.
    hints: Box<[u32; HINTS]>,
    /// The latest value that was too large to keep.
    passing: Option<V>,
    clock: u64,
    bytes: usize,
    limit_bytes: usize,
}

struct Entry<K, V> {
    key: K,
    last_used: u64,
    value: V,
    bytes: usize,
}

impl<K: Copy + Eq + Hash, V> Cache<K, V> {
    pub(super) fn new(limit_bytes: usize) -> Self {
        let (entries, indices) = Default::default();
        Self {
            entries,
            indices,
            hints: Box::new([0; HINTS]),
            passing: None,
            clock: 0,
            bytes: 0,
            limit_bytes,
        }
    }

    #[inline]
    pub(super) fn get(&mut self, key: &K) -> Option<&V> {
        self.find(key).map(|index| &self.entries[index].value)
    }

    /// The value for `key`. If there is none, `make` gives it, and the bytes that it owns.
    #[inline]
    pub(super) fn get_or_insert_with(&mut self, key: K, make: impl FnOnce() -> (V, usize)) -> &V {
        match self.find(&key) {
            Some(index) => &self.entries[index].value,
            None => {
                std::hint::cold_path();
                let (value, heap_bytes) = make();
                self.insert(key, value, heap_bytes)
            }
        }
    }

    #[inline]
    fn find(&mut self, key: &K) -> Option<usize> {
        let hint = &mut self.hints[FxBuildHasher.hash_one(key) as usize % HINTS];
        if self.entries.get(*hint as usize).is_none_or(|entry| entry.key != *key) {
            *hint = *self.indices.get(key)? as u32;
        }
        self.clock += 1;
        self.entries[*hint as usize].last_used = self.clock;
        Some(*hint as usize)
    }

    /// Keeps `value`, which owns `heap_bytes`, unless it alone would push out most of the rest.
    pub(super) fn insert(&mut self, key: K, value: V, heap_bytes: usize) -> &V {
        let bytes = heap_bytes + size_of::<(K, usize, Entry<K, V>)>();
        if bytes > self.room_after_eviction() {
            return self.passing.insert(value);
        }
        self.clock += 1;
        self.bytes += bytes;
        let entry = Entry { key, last_used: self.clock, value, bytes };
        match self.indices.get(&key) {
            Some(&index) => self.bytes -= std::mem::replace(&mut self.entries[index], entry).bytes,
            None => {
                self.indices.insert(key, self.entries.len());
                self.entries.push(entry);
            }
        }
        // The newest entry fits, so it is never among those that go.
        self.keep_within_limit();
        &self.entries[self.indices[&key]].value
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn set_limit(&mut self, limit_bytes: usize) {
        self.limit_bytes = limit_bytes;
        self.keep_within_limit();
    }

    pub(super) fn clear(&mut self) {
        *self = Self::new(self.limit_bytes);
    }

    fn room_after_eviction(&self) -> usize {
        self.limit_bytes / 4 * 3
    }

    fn keep_within_limit(&mut self) {
        if self.bytes <= self.limit_bytes {
            return;
        }
        self.entries.sort_unstable_by_key(|entry| std::cmp::Reverse(entry.last_used));
        while self.bytes > self.room_after_eviction() {
            self.bytes -= self.entries.pop().map_or(self.bytes, |entry| entry.bytes);
        }
        self.indices.clear();
        self.indices
            .extend(self.entries.iter().enumerate().map(|(index, entry)| (entry.key, index)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_in_use_survives_any_amount_of_churn() {
        let mut cache = Cache::new(10_000);
        for key in 0..1000 {
            cache.insert(key, key, 100);
            assert_eq!(cache.get(&0), Some(&0));
            assert!(cache.bytes() <= 10_000);
            assert_eq!(cache.bytes(), cache.entries.iter().map(|entry| entry.bytes).sum::<usize>());
        }
        assert_eq!(cache.get(&1), None);
    }

    #[test]
    fn an_oversized_value_evicts_nothing() {
        let mut cache = Cache::new(10_000);
        cache.insert(1, (), 100);
        cache.insert(2, (), 20_000);
        assert_eq!([1, 2].map(|key| cache.get(&key).is_some()), [true, false]);
    }
}
