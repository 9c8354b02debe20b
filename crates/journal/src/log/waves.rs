//! Lets layers share passes.
//!
//! Nobody knows how large a layer is until it is popped. So it is logged in its own pixels, in one
//! pass that all layers share, and at the pop its runs move to a rectangle of a page, with an
//! offset that takes them there. The pages that wait for more pictures are a *wave*. It ends as
//! soon as any other pass has to be closed, because that one may read it.
//!
//! A layer that is still open then gets a page to itself, of all the area that it could draw on,
//! and goes on like a render target.

use glam::{UVec2, Vec2};

use super::passes::{Open, PageCopy};
use super::{Output, PageId, PageKind, Pages, Passes, Run};
use crate::resource::Storage;
use crate::{BreakReason, Msaa, PixelRect, Rect};

/// Once pictures of this many pixels wait to be read, they are, so that their pages can be used
/// again.
const MAX_UNREAD_PX: u64 = 1 << 24;

pub(super) struct OpenLayer {
    /// All that it can draw on.
    area_px: Rect,
    /// While it has no place, where its runs start in the wave's pass, and the level that they
    /// need.
    first_run: usize,
    level: u32,
}

/// Where on a page a rectangle of pixels is.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    pub(crate) page: PageId,
    pub(crate) origin: Vec2,
}

impl Passes {
    pub(crate) fn pages(&self) -> &Pages {
        &self.pages
    }

    /// From the pixels that a run was logged in to those of its pass.
    #[inline]
    pub(crate) fn offset_px(&self, place: u32) -> Vec2 {
        self.offsets_px[place as usize]
    }

    /// Whether the draws go to a layer that has no place yet.
    pub(super) fn is_unplaced(&self) -> bool {
        self.wave == Some(self.current.pass)
    }

    /// All that the current layer has drawn, unless it has a place already.
    pub(crate) fn unplaced_runs(&self) -> Option<&[Run]> {
        let layer = self.current.layer.as_ref().filter(|_| self.is_unplaced())?;
        Some(self.list[self.current.pass].runs.get(layer.first_run..).unwrap_or_default())
    }

    /// The pages of the open layers, innermost first. No wave may be open.
    pub(crate) fn open_pages(&self) -> impl Iterator<Item = PageId> {
        let open = std::iter::once(&self.current).chain(self.suspended.iter().rev());
        open.filter_map(|open| match self.list[open.pass].output {
            Output::Page(page) => Some(page),
            _ => None,
        })
    }

    /// Opens a layer. It goes on from what `inherited` holds, if an earlier flush began it.
    pub(crate) fn push_layer(&mut self, area_px: Rect, inherited: Option<Storage>) {
        let (msaa, place) = (self.current.msaa, self.offsets_px.len() as u32);
        self.offsets_px.push(-area_px.min);
        let pass = match inherited {
            None => self.open_wave(),
            Some(_) => {
                self.close_wave();
                let page = self.pages.add(drawn(0, msaa), page_size(area_px), inherited);
                self.list.open(Output::Page(page))
            }
        };
        let layer = OpenLayer { area_px, first_run: self.list[pass].runs.len(), level: 0 };
        self.enter(Open { pass, place, msaa, layer: Some(layer) });
    }

    /// Closes the current layer, and returns where its pixels within `bounds_px` are, if there are
    /// any. It has drawn nothing outside those.
    pub(crate) fn pop_layer(&mut self, bounds_px: Rect) -> Option<Room> {
        if !self.is_unplaced() {
            self.close_wave();
        }
        let Open { pass, place, msaa, layer } = self.leave();
        let OpenLayer { area_px, first_run, level } = layer?;
        if let Output::Page(page) = self.list[pass].output {
            self.closed.push(pass);
            self.unread_px += page_size(area_px).as_u64vec2().element_product();
            let origin = bounds_px.min - area_px.min;
            return (!bounds_px.is_empty()).then_some(Room { page, origin });
        }
        if bounds_px.is_empty() {
            self.list[pass].runs.truncate(first_run);
            return None;
        }
        let (room, page_pass) = self.allocate(drawn(level, msaa), bounds_px);
        self.offsets_px[place as usize] = room.origin - bounds_px.min;
        self.list.move_runs(pass, first_run, page_pass);
        Some(room)
    }

    /// Room for a picture of this level, and the pass that is to draw it.
    pub(crate) fn add_picture(&mut self, rect: Rect, level: u32) -> (Room, u32) {
        self.allocate(drawn(level, Some(Msaa::Off)), rect)
    }

    /// Notes that the current layer reads a picture which needs this level.
    pub(crate) fn raise_level(&mut self, level: u32) {
        if let Some(layer) = &mut self.current.layer {
            layer.level = layer.level.max(level);
        }
    }

    /// Copies `rect_px` of what is being drawn into. Unless `is_drawn_on`, no run of the current
    /// pass touches that, and the pass can stay open.
    pub(crate) fn copy(&mut self, rect_px: Rect, is_drawn_on: bool) -> Room {
        if self.is_unplaced() {
            self.close_wave();
        }
        let pass = &self.list[self.current.pass];
        if (is_drawn_on && !pass.runs.is_empty()) || pass.clear_color.is_some() {
            self.split(BreakReason::Backdrop);
        }
        let from = self.current().output.clone();
        let origin = (rect_px.min + self.offset_px(self.current.place)).as_uvec2();
        let region = PixelRect { origin, size: rect_px.size().as_uvec2() };
        let kind = PageKind { level: 0, msaa: Some(Msaa::Off), is_copied: true };
        let (room, pass) = self.allocate(kind, rect_px);
        self.list[pass].copies.push(PageCopy { from, region, to_origin: room.origin.as_uvec2() });
        room
    }

    /// Has all pictures so far read, if they have come to take much memory.
    pub(crate) fn free_pages_if_many(&mut self) {
        if self.unread_px > MAX_UNREAD_PX {
            self.unread_px = 0;
            self.close_wave();
            self.split_open(|_| true);
        }
    }

    fn allocate(&mut self, kind: PageKind, rect: Rect) -> (Room, u32) {
        self.open_wave();
        let size_px = rect.size().as_uvec2();
        self.unread_px += size_px.as_u64vec2().element_product();
        let (page, pass, origin) =
            self.pages.allocate(kind, size_px, |page| match kind.is_copied {
                true => self.list.open(Output::Page(page)),
                false => self.list.open_cleared(page),
            });
        (Room { page, origin: origin.as_vec2() }, pass)
    }

    fn open_wave(&mut self) -> u32 {
        *self.wave.get_or_insert_with(|| self.list.open(Output::Undecided))
    }

    /// Closes the passes of the waiting pages, and gives each open layer a page of its own.
    pub(crate) fn close_wave(&mut self) {
        let Some(wave) = self.wave.take() else { return };
        self.closed.extend(self.pages.close());
        for depth in (0..=self.suspended.len()).rev() {
            let &mut Open { pass, msaa, ref layer, .. } = self.open_at(depth);
            let Some(&OpenLayer { area_px, first_run, .. }) =
                layer.as_ref().filter(|_| pass == wave)
            else {
                break;
            };
            let page = self.pages.add(drawn(0, msaa), page_size(area_px), None);
            let mut pass = self.list.open_cleared(page);
            self.list.move_runs(wave, first_run, pass);
            // These runs see the wave's revisions of textures, so they must run with it.
            if !self.list[pass].runs.is_empty() {
                pass = self.continuation(pass, BreakReason::Pass);
            }
            self.open_at(depth).pass = pass;
        }
    }
}

fn drawn(level: u32, msaa: Option<Msaa>) -> PageKind {
    PageKind { level, msaa, is_copied: false }
}

fn page_size(area_px: Rect) -> UVec2 {
    area_px.size().as_uvec2().max(UVec2::ONE)
}
