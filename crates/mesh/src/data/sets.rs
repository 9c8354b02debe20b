//! Union-find, for working out which corners belong together.

/// Disjoint sets of corners: each names another of its set, and the root names itself.
pub(crate) struct Sets(Vec<u32>);

impl Sets {
    pub(crate) fn new(corners: usize) -> Self {
        Self((0..corners as u32).collect())
    }

    pub(crate) fn root(&mut self, mut corner: u32) -> u32 {
        while self.0[corner as usize] != corner {
            let grandparent = self.0[self.0[corner as usize] as usize];
            self.0[corner as usize] = grandparent;
            corner = grandparent;
        }
        corner
    }

    pub(crate) fn unite(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
