//! Rectangles, and the lane: the fast path that most of them take.
//!
//! While nothing but the matrix changes, a flat quad that is wholly visible costs one comparison of
//! its texture, one of its corners, and one record. All else leaves the lane or reopens it.

use std::array::from_fn;

use daybook_base::Color;
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::Journal;
use super::brush::Tip;
use crate::log::{Extras, Record, TexelRegion};
use crate::paint::Coordinates;
use crate::{Paint, Rect, Texture};

pub(super) struct Lane {
    /// The least and the greatest visible world position, each twice over.
    visible: [Vec4; 2],
    /// The id of the paint's texture, 0 for none, or `CLOSED`.
    texture: u64,
    version: u64,
    whole: u32,
    region: TexelRegion,
}

impl Lane {
    const CLOSED: u64 = u64::MAX;

    /// Whether all four corners are visible. A NaN is not: each side keeps those of one pair, which
    /// glam's `min` and `max` do not promise.
    #[inline(always)]
    fn holds(&self, top: Vec4, bottom: Vec4) -> bool {
        let least = from_fn(|at| if top[at] < bottom[at] { top[at] } else { bottom[at] });
        let greatest = from_fn(|at| if bottom[at] > top[at] { bottom[at] } else { top[at] });
        let [min, max] = self.visible;
        (Vec4::from_array(least).cmpge(min) & Vec4::from_array(greatest).cmple(max)).all()
    }
}

impl Default for Lane {
    fn default() -> Self {
        let (visible, region) = Default::default();
        Self { visible, texture: Self::CLOSED, version: 0, whole: 0, region }
    }
}

impl Journal {
    /// Draws a rectangle in a colour, a texture or any other [`Paint`].
    #[inline]
    pub fn draw_rect<'a>(&mut self, rect: Rect, paint: impl Into<Paint<'a>>) {
        self.log_rect(rect, &paint.into());
    }

    /// Draws many rectangles, each given as its place and its part of the paint's texture.
    pub fn draw_rects<'a>(
        &mut self,
        rects: impl IntoIterator<Item = (Rect, Rect)>,
        paint: impl Into<Paint<'a>>,
    ) {
        let paint = paint.into();
        for (rect, uv) in rects {
            self.log_rect(rect, &paint.with_uv(uv));
        }
    }

    /// Not generic, and not inlined without optimisation, so that a program's debug build can call
    /// the optimised copy in this crate.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn log_rect(&mut self, rect: Rect, paint: &Paint<'_>) {
        let Paint { color, texture, coordinates: Coordinates::Within(uv) } = *paint else {
            return self.log_quad(rect, paint);
        };
        let part = part_of_texture(uv);
        let [top, bottom] = self.matrices.corners(rect);
        if self.lane.holds(top, bottom) && self.matrices.is_flat() && self.enter_lane(texture) {
            self.push_flat_quad([top.xy(), top.zw(), bottom.xy()], part, color);
        } else {
            std::hint::cold_path();
            self.log_rect_at_edge(rect.to_vec4(), uv.to_vec4(), color, texture);
        }
    }

    #[inline(always)]
    fn push_flat_quad(&mut self, corners: [Vec2; 3], part: Option<Rect>, color: Color) {
        let reference = match part.filter(|_| self.lane.whole != Record::SOLID) {
            Some(uv) => self.log.table.push_layer(uv.corners(), self.lane.region),
            None => self.lane.whole,
        };
        self.log.records.push(Record { corners, color, reference });
    }

    /// Drops, trims or cuts a flat quad that is not wholly visible, and hands on any other.
    ///
    /// It takes vectors, because passing the rectangles would put them in memory for the lane too.
    #[inline(never)]
    fn log_rect_at_edge(&mut self, rect: Vec4, uv: Vec4, color: Color, texture: Option<&Texture>) {
        let [rect, uv] = [rect, uv].map(Rect::from_vec4);
        let ([top, bottom], [min, max]) = (self.matrices.corners(rect), self.lane.visible);
        let is_flat = self.matrices.is_flat() && min.x < max.x && (top + bottom).is_finite();
        let bounds = Rect::around(top, bottom).to_vec4();
        let (least, greatest) = (bounds.xyxy(), bounds.zwzw());
        let is_hidden = (greatest.cmple(min) | least.cmpge(max) | least.cmpeq(greatest)).any();
        if is_flat && is_hidden && self.palette.is_plain() {
            self.log.stats.entries += 1;
            self.log.stats.culled += 1;
        } else if !(is_flat && self.enter_lane(texture)) {
            self.log_quad(rect, &Paint { color, texture, coordinates: Coordinates::Within(uv) });
        } else if self.matrices.is_upright() {
            let (whole, uv) = (Vec4::from((top.xy(), bottom.zw())), uv.to_vec4());
            let trimmed = whole.max(min).min(max);
            let shares = (trimmed - whole.xyxy()) / (whole.zwzw() - whole.xyxy());
            let uv = Rect::from_vec4(uv.xyxy() * (1.0 - shares) + uv.zwzw() * shares);
            self.push_flat_quad(Rect::from_vec4(trimmed).corners(), Some(uv), color);
        } else if self.clips.current.visible_px == self.view.target_px {
            self.push_flat_quad([top.xy(), top.zw(), bottom.xy()], part_of_texture(uv), color);
        } else {
            self.push_cut_quad([top.xy(), top.zw(), bottom.xy()], uv, color);
        }
    }

    fn push_cut_quad(&mut self, corners: [Vec2; 3], uv: Rect, color: Color) {
        let clip = self.push_clip_sides();
        self.log.table.push_extras(Extras { clip, ..Extras::plain(color) });
        let entry = match self.lane.whole {
            Record::SOLID => Record::SOLID | self.log.table.next_index(),
            _ => self.log.table.push_layer(uv.corners(), self.lane.region),
        };
        self.log.records.push(Record { corners, color, reference: Record::EXTRAS | entry });
        self.log.cut_flat_run(self.clips.current.visible_px);
    }

    /// Whether flat quads of this texture can now be pushed.
    #[inline(always)]
    fn enter_lane(&mut self, texture: Option<&Texture>) -> bool {
        let (id, version) = (texture.map_or(0, |it| it.id().get()), self.palette.version(texture));
        (id, version) == (self.lane.texture, self.lane.version)
            || self.open_lane(texture, id, version)
    }

    #[inline(never)]
    fn open_lane(&mut self, texture: Option<&Texture>, id: u64, version: u64) -> bool {
        let Some(brush) = self.brush(Tip::Face, texture).filter(|brush| brush.takes_flat_quads)
        else {
            return false;
        };
        self.log.begin_flat_run(brush.state, self.clips.current.visible_px);
        self.lane =
            Lane { texture: id, version, whole: brush.whole, region: brush.region, ..self.lane };
        true
    }

    /// Comes with every change of state but the matrix, and before any other kind of draw.
    #[inline]
    pub(super) fn close_lane(&mut self) {
        self.lane.texture = Lane::CLOSED;
        self.log.end_flat_run();
    }

    /// Follows a change of the view, the clip or the options.
    #[inline]
    pub(super) fn realign_lane(&mut self) {
        self.close_lane();
        let visible =
            self.view.world_rect(self.clips.current.visible_px).filter(|_| self.options.merges());
        let sides = visible.unwrap_or(Rect::NOTHING).to_vec4();
        self.lane.visible = [sides.xyxy(), sides.zwzw()];
    }
}

/// `None` for all of it, which needs no entry in the table.
#[inline(always)]
fn part_of_texture(uv: Rect) -> Option<Rect> {
    (uv != Rect::UNIT).then_some(uv)
}
