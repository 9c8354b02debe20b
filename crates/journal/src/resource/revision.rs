//! A texture's pixels as an immutable chain of patches.
//!
//! An update adds a link, so a logged draw keeps the pixels it was logged with at no cost, and a
//! backend at any revision, or at none, can work out what it has to upload.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use daybook_base::Id;

use super::Storage;
use crate::PixelRect;

/// A block of pixels and its place in a texture.
#[derive(Clone)]
#[non_exhaustive]
pub struct Patch {
    /// Where it goes.
    pub region: PixelRect,
    /// The array layer it goes into.
    pub layer: u32,
    /// Tightly packed rows, in the format of the [`Storage`].
    pub bytes: Arc<[u8]>,
}

impl std::fmt::Debug for Patch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Patch").field("region", &self.region).finish_non_exhaustive()
    }
}

/// The pixels of a texture at one moment.
#[derive(Clone, Debug)]
pub struct Revision {
    pub(crate) storage: Storage,
    pub(crate) history: History,
}

impl Revision {
    /// The texture.
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    /// What a backend remembers of the revision that its copy is at.
    pub fn stamp(&self) -> Id {
        self.history.stamp().unwrap_or(self.storage.id())
    }

    /// The patches, in order, that bring a copy from the revision `stamp` to this one. They cover
    /// all that is sampled if `stamp` is `None` or not an ancestor.
    pub fn patches_since(&self, stamp: Option<Id>) -> Vec<&Patch> {
        self.history.patches_since(stamp)
    }
}

impl PartialEq for Revision {
    fn eq(&self, other: &Self) -> bool {
        self.storage.id() == other.storage.id() && self.stamp() == other.stamp()
    }
}

impl Eq for Revision {}

impl Hash for Revision {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.stamp().hash(state);
    }
}

/// The pixels that a recording was made with.
///
/// While the texture is unchanged this is the texture itself. After an update it is a second one,
/// so that a backend need not go back and forth between two revisions in every frame.
#[derive(Debug)]
pub(crate) struct KeptStorage {
    revision: Revision,
    /// The texture's version, if it was at that revision when this was made.
    version: Option<u64>,
    snapshot: OnceLock<Storage>,
}

impl KeptStorage {
    pub(crate) fn new(revision: Revision) -> Self {
        let version = revision.storage.version();
        let is_current = revision.storage.revision() == revision;
        Self { revision, version: is_current.then_some(version), snapshot: OnceLock::new() }
    }

    #[inline]
    pub(crate) fn get(&self) -> &Storage {
        if self.version == Some(self.revision.storage.version()) {
            return &self.revision.storage;
        }
        self.snapshot.get_or_init(|| Storage::snapshot(&self.revision))
    }
}

#[derive(Clone, Default)]
pub(crate) struct History(Option<Arc<Link>>);

struct Link {
    stamp: Id,
    patch: Patch,
    /// The memory that this link and all before it hold.
    total_bytes: usize,
    before: History,
}

impl History {
    pub(crate) fn push(&mut self, patch: Patch) {
        let total_bytes = self.total_bytes() + Self::cost_bytes(&patch);
        let before = std::mem::take(self);
        self.0 = Some(Arc::new(Link { stamp: Id::next(), patch, total_bytes, before }));
    }

    /// What a patch adds to [`History::total_bytes`].
    pub(crate) fn cost_bytes(patch: &Patch) -> usize {
        patch.bytes.len() + size_of::<Link>()
    }

    pub(crate) fn stamp(&self) -> Option<Id> {
        self.0.as_ref().map(|link| link.stamp)
    }

    pub(crate) fn total_bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.total_bytes)
    }

    /// The only patch, if there is exactly one.
    pub(crate) fn sole_patch(&self) -> Option<&Patch> {
        self.0.as_deref().filter(|link| link.before.0.is_none()).map(|link| &link.patch)
    }

    pub(crate) fn patches_since(&self, stamp: Option<Id>) -> Vec<&Patch> {
        let links = std::iter::successors(self.0.as_deref(), |link| link.before.0.as_deref());
        let newer = links.take_while(|link| Some(link.stamp) != stamp);
        let mut patches: Vec<_> = newer.map(|link| &link.patch).collect();
        patches.reverse();
        patches
    }
}

impl FromIterator<Patch> for History {
    fn from_iter<I: IntoIterator<Item = Patch>>(patches: I) -> Self {
        let mut history = Self::default();
        patches.into_iter().for_each(|patch| history.push(patch));
        history
    }
}

impl Drop for History {
    /// Unlinks in a loop, because a long chain would overflow the stack.
    fn drop(&mut self) {
        while let Some(mut link) = self.0.take().and_then(Arc::into_inner) {
            self.0 = link.before.0.take();
        }
    }
}

impl std::fmt::Debug for History {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("History").field(&self.stamp()).finish()
    }
}
