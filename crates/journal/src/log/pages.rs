//! The *pages* that layers and their effects are drawn on.
//!
//! A page is only a number and a size until the flush, which lends it a render target. Pictures
//! share a page if they have the same *level*, which is one more than that of anything that they
//! read. So a page is never read while it is drawn on, and one pass draws all of it.

use glam::UVec2;

use crate::Msaa;
use crate::resource::Storage;

/// The largest texture that every device has. A larger picture has a page to itself.
const SHARED_SIDE_PX: u32 = 2048;

/// How many of the latest shelves are tried before a new one is started.
const SHELVES_TRIED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PageId(pub(crate) u32);

/// What pictures must have in common to share a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PageKind {
    pub(crate) level: u32,
    /// `None` for as many samples as the screen has.
    pub(crate) msaa: Option<Msaa>,
    /// Whether it is filled by copies, and not by draws.
    pub(crate) is_copied: bool,
}

pub(crate) struct Page {
    pub(crate) kind: PageKind,
    /// As far as its pictures reach.
    pub(crate) size_px: UVec2,
    /// Its target, if an earlier flush began to draw on it.
    pub(crate) inherited: Option<Storage>,
    /// The pass that draws it, for as long as that can take more pictures.
    waiting_pass: Option<u32>,
}

/// A row of pictures of about one height.
struct Shelf {
    page: PageId,
    free: UVec2,
    height: u32,
}

#[derive(Default)]
pub(crate) struct Pages {
    all: Vec<Page>,
    /// Those that can take more pictures, and their shelves.
    waiting: Vec<PageId>,
    shelves: Vec<Shelf>,
}

impl Pages {
    pub(crate) fn all(&self) -> &[Page] {
        &self.all
    }

    /// The lowest level of a picture that reads this page.
    pub(crate) fn level_above(&self, page: PageId) -> u32 {
        let page = &self.all[page.0 as usize];
        page.waiting_pass.map_or(0, |_| page.kind.level + 1)
    }

    /// A page for one picture, whose passes are the caller's to log.
    pub(super) fn add(
        &mut self,
        kind: PageKind,
        size_px: UVec2,
        inherited: Option<Storage>,
    ) -> PageId {
        self.all.push(Page { kind, size_px, inherited, waiting_pass: None });
        PageId(self.all.len() as u32 - 1)
    }

    /// Finds room for a picture, and returns its page, that page's pass, and its origin there.
    pub(super) fn allocate(
        &mut self,
        kind: PageKind,
        size_px: UVec2,
        open_pass: impl FnOnce(PageId) -> u32,
    ) -> (PageId, u32, UVec2) {
        let fits = |shelf: &Shelf| {
            self.all[shelf.page.0 as usize].kind == kind
                && shelf.free.x + size_px.x <= SHARED_SIDE_PX
                && (size_px.y..=size_px.y * 3 / 2 + 4).contains(&shelf.height)
        };
        let first_tried = self.shelves.len().saturating_sub(SHELVES_TRIED);
        let shelf = match self.shelves[first_tried..].iter().rposition(fits) {
            Some(index) => &mut self.shelves[first_tried + index],
            None => self.add_shelf(kind, size_px, open_pass),
        };
        let (id, origin) = (shelf.page, shelf.free);
        shelf.free.x += size_px.x;
        let end = UVec2::new(shelf.free.x, origin.y + shelf.height);
        let page = &mut self.all[id.0 as usize];
        page.size_px = page.size_px.max(end);
        (id, page.waiting_pass.expect("only a waiting page has shelves"), origin)
    }

    fn add_shelf(
        &mut self,
        kind: PageKind,
        size_px: UVec2,
        open_pass: impl FnOnce(PageId) -> u32,
    ) -> &mut Shelf {
        // Neighbours that differ by a pixel or two then share it.
        let height = size_px.y.next_multiple_of(4);
        let has_room = |id: &&PageId| {
            let page = &self.all[id.0 as usize];
            let width = page.size_px.x.max(size_px.x);
            page.kind == kind && width.max(page.size_px.y + height) <= SHARED_SIDE_PX
        };
        let latest = self.waiting.iter().rev().take(SHELVES_TRIED).find(has_room).copied();
        let page = latest.unwrap_or_else(|| {
            let id = self.add(kind, UVec2::ZERO, None);
            self.all[id.0 as usize].waiting_pass = Some(open_pass(id));
            *self.waiting.push_mut(id)
        });
        let free = UVec2::new(0, self.all[page.0 as usize].size_px.y);
        self.shelves.push_mut(Shelf { page, free, height })
    }

    /// Ends all waiting pages, and returns their passes in the order in which they are to run.
    pub(super) fn close(&mut self) -> impl Iterator<Item = u32> {
        let Self { all, waiting, shelves } = self;
        shelves.clear();
        waiting.sort_unstable_by_key(|id| (all[id.0 as usize].kind.level, id.0));
        waiting.drain(..).filter_map(|id| all[id.0 as usize].waiting_pass.take())
    }

    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.waiting.clear();
        self.shelves.clear();
    }
}
