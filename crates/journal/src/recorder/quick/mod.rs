//! The quick path, which most rectangles, glyphs and shapes take.
//!
//! It keeps a run of quads open in the log. While the state's stamp stays the same, a level quad
//! that no clip touches costs one comparison of its texture, one of its corners, and one record.

mod rects;
mod shapes;

use std::array::from_fn;

use glam::{Vec2, Vec4, Vec4Swizzles};

use super::Recorder;
use super::states::Geometry;
use super::textures::Scope;
use crate::log::{Run, Usage};
use crate::needs::Needs;
use crate::record::{Links, Region, SOLID, Sections};
use crate::state::DrawState;
use crate::texture::TextureKey;
use crate::{Rect, Texture};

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
