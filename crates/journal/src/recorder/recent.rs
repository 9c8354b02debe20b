//! A small table that is indexed directly, and so answers sooner than a hash map. Programs switch
//! among a few textures and materials at almost every draw, and this is where those are found.

/// Each key has one place among `2^BITS`, and a newer key takes it from an older one.
pub(super) struct Recent<K, V, const BITS: u32>(Vec<Option<(K, V)>>);

impl<K, V, const BITS: u32> Default for Recent<K, V, BITS> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: Copy + PartialEq, V: Copy, const BITS: u32> Recent<K, V, BITS> {
    /// The golden ratio spreads numbers that were handed out in sequence evenly.
    #[inline(always)]
    fn place(hash: u64) -> usize {
        (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - BITS)) as usize
    }

    #[inline(always)]
    pub(super) fn get(&self, hash: u64, key: K) -> Option<&V> {
        match self.0.get(Self::place(hash))? {
            Some((held, value)) if *held == key => Some(value),
            _ => None,
        }
    }

    /// The value that is in the place of this hash, whatever its key.
    #[inline(always)]
    pub(super) fn latest(&self, hash: u64) -> Option<&V> {
        self.0.get(Self::place(hash))?.as_ref().map(|(_, value)| value)
    }

    #[inline]
    pub(super) fn insert(&mut self, hash: u64, key: K, value: V) {
        // A journal that never needs the table, as many a small recording, never makes it.
        if self.0.is_empty() {
            self.0.resize(1 << BITS, None);
        }
        self.0[Self::place(hash)] = Some((key, value));
    }
}
