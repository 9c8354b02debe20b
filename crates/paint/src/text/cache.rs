//! A map with a budget in bytes. A hit only stamps its entry; going over the budget drops the
//! least recently used quarter at once, so eviction costs little per insertion.

use std::hash::Hash;

use rustc_hash::FxHashMap;

pub(super) struct Cache<K, V> {
    entries: FxHashMap<K, Entry<V>>,
    clock: u64,
    bytes: usize,
    limit_bytes: usize,
}

struct Entry<V> {
    value: V,
    bytes: usize,
    last_used: u64,
}

impl<K: Eq + Hash, V> Cache<K, V> {
    pub(super) fn new(limit_bytes: usize) -> Self {
        Self { entries: FxHashMap::default(), clock: 0, bytes: 0, limit_bytes }
    }

    #[inline]
    pub(super) fn get(&mut self, key: &K) -> Option<&V> {
        let entry = self.entries.get_mut(key)?;
        self.clock += 1;
        entry.last_used = self.clock;
        Some(&entry.value)
    }

    /// Keeps `value`, which owns `heap_bytes`, unless it alone would push out most of the rest.
    pub(super) fn insert(&mut self, key: K, value: V, heap_bytes: usize) {
        let bytes = heap_bytes + size_of::<(K, Entry<V>)>();
        if bytes > self.room_after_eviction() {
            return;
        }
        self.clock += 1;
        let replaced = self.entries.insert(key, Entry { value, bytes, last_used: self.clock });
        self.bytes = self.bytes + bytes - replaced.map_or(0, |entry| entry.bytes);
        self.keep_within_limit();
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn set_limit(&mut self, limit_bytes: usize) {
        self.limit_bytes = limit_bytes;
        self.keep_within_limit();
    }

    pub(super) fn clear(&mut self) {
        self.entries.clear();
        self.bytes = 0;
    }

    fn room_after_eviction(&self) -> usize {
        self.limit_bytes / 4 * 3
    }

    fn keep_within_limit(&mut self) {
        if self.bytes <= self.limit_bytes {
            return;
        }
        let mut ages: Vec<_> = self.entries.values().map(|e| (e.last_used, e.bytes)).collect();
        ages.sort_unstable();
        let mut newest_dropped = 0;
        for (last_used, bytes) in ages {
            if self.bytes <= self.room_after_eviction() {
                break;
            }
            self.bytes -= bytes;
            newest_dropped = last_used;
        }
        self.entries.retain(|_, entry| entry.last_used > newest_dropped);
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
            assert_eq!(
                cache.bytes(),
                cache.entries.values().map(|entry| entry.bytes).sum::<usize>()
            );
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
