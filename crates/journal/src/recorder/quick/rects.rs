//! Rectangles on the quick path.

use daybook_base::Color;
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::{Class, Route, three_corners};
use crate::needs::Needs;
use crate::paint::{Coordinates, is_crop};
use crate::record::{Record, Region, SOLID, Sections};
use crate::recorder::Recorder;
use crate::state::DrawState;
use crate::{Paint, Rect, Texture};

impl Recorder {
    /// Not generic, and not inlined without optimisation, so that a program's debug build can call
    /// the optimised copy in this crate.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rect(&mut self, state: &DrawState, rect: Rect, paint: &Paint<'_>) {
        let Paint { color, texture, coordinates: Coordinates::Within(uv) } = *paint else {
            return self.general_rect(state, rect, paint);
        };
        let corners = state.matrices.corners(rect);
        if self.is_ready(state, Class::Sprites)
            && self.quick.clear.holds(corners)
            && self.takes(state, texture)
        {
            let is_whole = uv == Rect::UNIT || self.quick.whole == SOLID;
            let reference = match state.matrices.is_flat() {
                true if is_whole => Some(self.quick.whole),
                true => self.part_entry(state, uv, uv),
                false if is_whole => self.lifted_entry(state),
                false => None,
            };
            if let Some(reference) = reference {
                return self.log.push_record(Record {
                    corners: three_corners(corners),
                    color,
                    reference,
                });
            }
        }
        std::hint::cold_path();
        self.other_rect(state, rect.to_vec4(), uv.to_vec4(), color, texture);
    }

    /// The entry of a quad that shows `uv`, which is all or some of the `part` that its paint
    /// picks.
    #[inline(always)]
    fn part_entry(&mut self, state: &DrawState, part: Rect, uv: Rect) -> Option<u32> {
        if !is_crop(part) {
            return Some(self.log.table.push_layer(uv.corners(), self.quick.region));
        }
        self.can_crop(state).then(|| {
            self.log.open_run().usage.needs |= Needs::CROP;
            self.log.table.push_cropped(part, uv, self.quick.region)
        })
    }

    #[inline(always)]
    fn can_crop(&self, state: &DrawState) -> bool {
        self.quick.region != Region::WHITE && state.materials.traits().can_crop
    }

    /// The entry of a quad that shows its whole texture at the z of the matrix.
    #[inline(always)]
    fn lifted_entry(&mut self, state: &DrawState) -> Option<u32> {
        let z = state.matrices.lift().filter(|_| self.quick.ignores_z)?;
        self.log.open_run().usage.needs |= Needs::PLACING;
        Some(self.log.table.push_lifted(self.quick.whole, z))
    }

    /// Opens a run, drops, trims or cuts a quad that is not wholly visible, or hands it on.
    ///
    /// It takes vectors, because passing the rectangles would put them in memory for the shortest
    /// way too.
    #[inline(never)]
    fn other_rect(
        &mut self,
        state: &DrawState,
        rect: Vec4,
        uv: Vec4,
        color: Color,
        texture: Option<&Texture>,
    ) {
        let (rect, uv) = (Rect::from_vec4(rect), Rect::from_vec4(uv));
        let mut corners = state.matrices.corners(rect);
        let reference = match self.route(state, corners, state.materials.traits().is_plain) {
            Route::Culled => return,
            Route::Quick { z, is_cut } if self.enter(state, Class::Sprites, texture) => {
                let can_trim =
                    is_cut && self.quick.can_trim && state.matrices.axes().yz() == Vec2::ZERO;
                let shown = if can_trim { self.trim(&mut corners, uv) } else { uv };
                match self.quick.whole {
                    _ if z != 0.0 || (is_cut && !can_trim) => {
                        self.placed_entry(state, [uv, shown], z, is_cut && !can_trim)
                    }
                    whole if whole == SOLID || shown == Rect::UNIT => Some(whole),
                    _ => self.part_entry(state, uv, shown),
                }
            }
            Route::Quick { .. } | Route::General => None,
        };
        match reference {
            Some(reference) => {
                self.log.push_record(Record { corners: three_corners(corners), color, reference });
            }
            None => self.general_rect(
                state,
                rect,
                &Paint { color, texture, coordinates: Coordinates::Within(uv) },
            ),
        }
    }

    /// Cuts an upright quad down to what is visible, and returns what is left of `uv`.
    #[inline(always)]
    fn trim(&self, corners: &mut [Vec4; 2], uv: Rect) -> Rect {
        let ([top, bottom], [min, max]) = (*corners, self.quick.visible.0);
        let (whole, sides) = (Vec4::from((top.xy(), bottom.zw())), uv.to_vec4());
        let trimmed = whole.max(min).min(max);
        let shares = (trimmed - whole.xyxy()) / (whole.zwzw() - whole.xyxy());
        *corners = [trimmed.xyzy(), trimmed.xwzw()];
        Rect::from_vec4(sides.xyxy() * (1.0 - shares) + sides.zwzw() * shares)
    }

    /// As `part_entry`, for a quad that may have a z, or a clip for the shader to cut by.
    #[inline(never)]
    fn placed_entry(
        &mut self,
        state: &DrawState,
        [part, uv]: [Rect; 2],
        z: f32,
        is_cut: bool,
    ) -> Option<u32> {
        let crop = (is_crop(part) && self.quick.whole != SOLID).then_some(part);
        if crop.is_some() {
            if !self.can_crop(state) {
                return None;
            }
            self.log.open_run().usage.needs |= Needs::CROP;
        }
        let sections = Sections { crop, ..self.placing(state, z, is_cut) };
        let flags = self.log.table.push_sections(&sections);
        Some(match self.quick.whole {
            SOLID => flags | SOLID | self.log.table.next_index(),
            whole if flags == 0 && uv == Rect::UNIT => whole,
            _ => flags | self.log.table.push_layer(uv.corners(), self.quick.region),
        })
    }
}
