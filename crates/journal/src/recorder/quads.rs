//! The quick path, which most rectangles, glyphs and shapes take.
//!
//! It keeps a run of quads open in the log. While the state's stamp stays the same, a level quad
//! that no clip touches costs one comparison of its texture, one of its corners, and one record.

use std::array::from_fn;

use daybook_base::Color;
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::Recorder;
use super::states::Geometry;
use super::textures::Scope;
use crate::log::{Run, Usage};
use crate::paint::{Coordinates, is_crop};
use crate::record::{Links, Needs, Record, Region, SOLID, Sections};
use crate::state::DrawState;
use crate::texture::TextureKey;
use crate::{Paint, Rect, Sdf, Texture};

/// Shapes have runs of their own, so that many sprites need not share their costlier shader. With
/// the state's stamp, this makes the ticket of the open run.
#[derive(Clone, Copy)]
enum Class {
    Sprites = 1,
    Shapes,
}

/// What the quick path has worked out. Each part names what it holds for.
#[derive(Default)]
pub(super) struct Quick {
    /// The stamp of the place that the next five fields are for.
    stamp: u64,
    /// Where no clip touches a quad.
    clear: Area,
    /// Where anything shows. It is empty if the view does not keep the axes.
    visible: Area,

    /// Whether the clip is no more than the visible area.
    can_trim: bool,
    /// What a run starts with.
    usage: Usage,
    /// Whether a quad's z has no bearing on its pixels.
    ignores_z: bool,
    /// The texture that the open run last took, and how a record shows it.
    texture: TextureKey,
    /// If the material has textures, whose pixels may change, that texture is here instead, with
    /// the material's version.
    with_material: Option<(TextureKey, u64)>,
    whole: u32,
    region: Region,
    /// The scope in which any texture with a slot can join the open run, if that holds.
    slots_scope: Option<Scope>,

    /// The scene and the axes for which a pixel has this local size.
    pixel_size: (u64, Vec4, f32),
    /// The latest shape that needed no other section, and its reference.
    shape: Option<([Vec4; 3], u32)>,
}

/// A rectangle of the world: its least and its greatest position, each twice over.
#[derive(Clone, Copy, Default)]
struct Area([Vec4; 2]);

impl Area {
    fn new(rect: Option<Rect>) -> Self {
        let sides = rect.unwrap_or(Rect::NOTHING).to_vec4();
        Self([sides.xyxy(), sides.zwzw()])
    }

    /// Whether it holds all four corners. A NaN is not held: each side keeps those of one pair,
    /// which glam's `min` and `max` do not promise.
    #[inline(always)]
    fn holds(&self, [top, bottom]: [Vec4; 2]) -> bool {
        let least = from_fn(|at| if top[at] < bottom[at] { top[at] } else { bottom[at] });
        let greatest = from_fn(|at| if bottom[at] > top[at] { bottom[at] } else { top[at] });
        let [min, max] = self.0;
        (Vec4::from_array(least).cmpge(min) & Vec4::from_array(greatest).cmple(max)).all()
    }

    /// Whether a quad is wholly outside, or has no area.
    fn hides(&self, [top, bottom]: [Vec4; 2]) -> bool {
        let (bounds, [min, max]) = (Rect::around(top, bottom).to_vec4(), self.0);
        let (least, greatest) = (bounds.xyxy(), bounds.zwzw());
        (greatest.cmple(min) | least.cmpge(max) | least.cmpeq(greatest)).any()
    }
}

/// What becomes of a quad that the shortest way did not take.
enum Route {
    General,
    Culled,
    Quick { z: f32, is_cut: bool },
}

#[inline(always)]
fn three_corners([top, bottom]: [Vec4; 2]) -> [Vec2; 3] {
    [top.xy(), top.zw(), bottom.xy()]
}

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

    #[inline(always)]
    fn is_ready(&self, state: &DrawState, class: Class) -> bool {
        self.log.is_open(state.stamp() + class as u64)
    }

    /// Whether the open run can show this texture, which it is then set up for.
    #[inline(always)]
    fn takes(&mut self, state: &DrawState, texture: Option<&Texture>) -> bool {
        let key = TextureKey::of(texture);
        key == self.quick.texture || self.switch_slot(key) || self.keeps_material(state, key)
    }

    #[inline(always)]
    fn keeps_material(&self, state: &DrawState, key: TextureKey) -> bool {
        std::hint::cold_path();
        self.quick
            .with_material
            .is_some_and(|known| known == (key, state.materials.current().version()))
    }

    #[inline(always)]
    fn switch_slot(&mut self, key: TextureKey) -> bool {
        let Some(scope) = self.quick.slots_scope else { return false };
        let (whole, region) = if key == TextureKey::default() {
            (SOLID, Region::WHITE)
        } else {
            let run = self.log.open_run();
            let Some(slotted) = self.textures.recent(key, scope).filter(|it| it.set == run.set)
            else {
                return false;
            };
            run.usage.slots |= slotted.bit;
            (slotted.whole, slotted.region)
        };
        (self.quick.texture, self.quick.whole, self.quick.region) = (key, whole, region);
        true
    }

    /// The entry of a quad that shows `uv`, which is all or some of the `part` that its paint picks.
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
                self.log.push_record(Record { corners: three_corners(corners), color, reference })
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

    /// Draws a shape with a distance function.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn sdf(&mut self, state: &DrawState, shape: &Sdf, paint: &Paint<'_>) {
        let color =
            paint.as_color().filter(|_| shape.is_finite() && state.matrices.lift().is_some());
        let Some(color) = color else { return self.general_sdf(state, shape, paint) };
        let quad = shape.quad(self.pixel_size(state));
        let corners = match shape.is_turned() {
            false => state.matrices.corners(quad),
            true => {
                let [a, b, c] =
                    quad.corners().map(|corner| state.matrices.place(shape.turned(corner)));
                [(a, b).into(), (c, b + c - a).into()]
            }
        };
        let vectors = shape.to_vectors(quad);
        let is_ready = self.is_ready(state, Class::Shapes) && state.matrices.is_flat();
        let reference = match self.quick.shape {
            Some((latest, reference))
                if is_ready && latest == vectors && self.quick.clear.holds(corners) =>
            {
                reference
            }
            _ => match self.shape_entry(state, corners, vectors) {
                Ok(reference) => reference,
                Err(Route::Culled) => return,
                Err(_) => return self.general_sdf(state, shape, paint),
            },
        };
        self.log.open_run().usage.needs |= shape.needs();
        self.log.push_record(Record { corners: three_corners(corners), color, reference });
    }

    #[inline(never)]
    fn shape_entry(
        &mut self,
        state: &DrawState,
        corners: [Vec4; 2],
        vectors: [Vec4; 3],
    ) -> Result<u32, Route> {
        let (z, is_cut) = match self.route(state, corners, state.materials.traits().is_bare) {
            Route::Quick { z, is_cut }
                if self.is_ready(state, Class::Shapes)
                    || self.enter(state, Class::Shapes, None) =>
            {
                (z, is_cut)
            }
            route => return Err(route),
        };
        let sections = Sections { shape: Some(vectors), ..self.placing(state, z, is_cut) };
        let reference =
            self.log.table.push_sections(&sections) | SOLID | self.log.table.next_index();
        if z == 0.0 && !is_cut {
            self.quick.shape = Some((vectors, reference));
        }
        Ok(reference)
    }

    #[inline(always)]
    fn pixel_size(&mut self, state: &DrawState) -> f32 {
        let (scene, axes, _) = self.quick.pixel_size;
        if (scene, axes) != (state.scene_stamp, state.matrices.axes()) {
            std::hint::cold_path();
            self.quick.pixel_size =
                (state.scene_stamp, state.matrices.axes(), state.pixel_size_at(Vec2::ZERO));
        }
        self.quick.pixel_size.2
    }

    #[inline(always)]
    fn route(&mut self, state: &DrawState, corners: [Vec4; 2], suits_material: bool) -> Route {
        self.follow(state);
        let z = state.matrices.lift().filter(|&z| z == 0.0 || self.quick.ignores_z);
        let Some(z) = z.filter(|_| suits_material) else { return Route::General };
        if self.quick.clear.holds(corners) {
            return Route::Quick { z, is_cut: false };
        }
        let [min, max] = self.quick.visible.0;
        if min.x >= max.x || !(corners[0] + corners[1]).is_finite() {
            return Route::General;
        }
        if self.quick.visible.hides(corners) {
            self.log.stats.entries += 1;
            self.log.stats.culled += 1;
            return Route::Culled;
        }
        Route::Quick { z, is_cut: true }
    }

    /// Brings what depends on the view and the clip up to date.
    #[inline(always)]
    fn follow(&mut self, state: &DrawState) {
        if self.quick.stamp != state.place_stamp() {
            let area =
                |rect_px| Area::new(state.view.world_rect(rect_px).filter(|_| state.merges()));
            (self.quick.clear, self.quick.visible) =
                (area(state.clips.clear_px()), area(state.clips.visible_px()));
            self.quick.usage = Usage::under(state.clips.visible_px());
            self.quick.can_trim = state.clips.shapes().is_empty() && !state.view.is_recording;
            self.quick.ignores_z = state.view.ignores_z();
            self.quick.stamp = state.place_stamp();
        }
    }

    /// The sections that lift a quad and cut it.
    #[inline(always)]
    fn placing(&mut self, state: &DrawState, z: f32, is_cut: bool) -> Sections {
        let mut sections = Sections::EMPTY;
        if z != 0.0 {
            sections.depths = Some([z; 3]);
            self.log.open_run().usage.needs |= Needs::PLACING;
        }
        // The device cuts at the edge of the target by itself.
        if is_cut && state.clips.clear_px() != state.view.target_px {
            let clip = self.clip_link(state);
            sections.links = Links { clip: clip.link, ..Links::EMPTY };
            self.log.open_run().usage.needs |= clip.needs;
        }
        sections
    }

    /// Makes the open run one that takes quads of this class and texture, if there can be one.
    #[inline(always)]
    fn enter(&mut self, state: &DrawState, class: Class, texture: Option<&Texture>) -> bool {
        debug_assert_eq!(
            self.quick.stamp,
            state.place_stamp(),
            "an open run relies on the two areas"
        );
        if self.is_ready(state, class) && self.takes(state, texture) {
            return true;
        }
        let Some(prepared) = self.prepare(state, Geometry::Face, texture) else { return false };
        let set = prepared.set.unwrap_or_else(|| self.set_for_solid(state));
        let joins = self.is_ready(state, class) && {
            let run = self.log.open_run();
            run.state == prepared.state && (run.set == set || prepared.set.is_none())
        };
        if joins {
            self.log.open_run().usage.slots |= prepared.slots;
        } else {
            let usage = Usage { slots: prepared.slots, ..self.quick.usage };
            self.log.start_run(
                state.stamp() + class as u64,
                Run { state: prepared.state, set, usage, ..Run::default() },
            );
        }

        let traits = state.materials.traits();
        let has_slots = prepared.set.is_some() || prepared.whole == SOLID;
        self.quick.slots_scope =
            (has_slots && traits.shows_texture_as_is).then(|| self.scope(state));
        (self.quick.texture, self.quick.whole, self.quick.region) =
            (TextureKey::of(texture), prepared.whole, prepared.region);
        self.quick.with_material = None;
        if traits.has_textures {
            self.quick.with_material = Some((self.quick.texture, prepared.material_version));
            self.quick.texture = TextureKey::UNLIKE_ANY;
        }
        true
    }
}
