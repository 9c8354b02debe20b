//! A finished picture on a page, and the quads that read one.
//!
//! Moving, cutting and tinting a picture only change how it is read, so they take no pass.
//!
//! ```text
//! effect     [scale, offset] from the quad's pixels to the first picture's texels
//!            [left, top, right, bottom] of that picture, in texels
//!            the same two texels for the second picture
//!            [first tint, second tint, first flags | second flags << 8, opacity]
//!            the formula's numbers, in one texel or more
//! ```

use daybook_base::Color;
use glam::{Mat4, Vec2, Vec4};

use crate::log::{
    Binding, Formula, PageId, Primitive, Processing, Room, Scene, State, StateKey, Usage,
};
use crate::material::Style;
use crate::record::{
    EXTENDED, FLOODED, Links, Record, SILHOUETTE, SOLID, Sections, TO_LINEAR, TO_SRGB,
};
use crate::recorder::Recorder;
use crate::recorder::clips::ClipLink;
use crate::state::DrawState;
use crate::{Blend, ColorSpace, Rect};

#[derive(Clone, Copy)]
pub(crate) struct Picture {
    page: Option<PageId>,
    texels: Rect,
    /// Where the top left corner lies in the layer, and how large a texel is there.
    origin_px: Vec2,
    pub(super) texel_px: Vec2,
    pub(super) flags: u32,
    /// The colour of a silhouette.
    tint: Color,
    pub(super) space: ColorSpace,
}

impl Picture {
    pub(super) const TRANSPARENT: Self = Self {
        page: None,
        texels: Rect::new(0.0, 0.0, 0.0, 0.0),
        origin_px: Vec2::ZERO,
        texel_px: Vec2::ONE,
        flags: 0,
        tint: Color::WHITE,
        space: ColorSpace::Srgb,
    };

    pub(super) fn new(room: Option<Room>, rect_px: Rect) -> Self {
        room.map_or(Self::TRANSPARENT, |Room { page, origin }| Self {
            page: Some(page),
            texels: Rect::from_min_size(origin, rect_px.size()),
            origin_px: rect_px.min,
            ..Self::TRANSPARENT
        })
    }

    pub(super) fn flood(rect_px: Rect, color: Color) -> Self {
        let white = Self { texels: rect_px, origin_px: rect_px.min, ..Self::TRANSPARENT };
        Self { flags: FLOODED, ..white }.silhouette(color)
    }

    pub(super) fn is_transparent(&self) -> bool {
        self.texels.is_empty()
    }

    /// The whole pixels that it touches.
    pub(super) fn bounds_px(&self) -> Rect {
        match self.is_transparent() {
            true => Rect::NOTHING,
            false => Rect::from_min_size(self.origin_px, self.texels.size() * self.texel_px)
                .rounded_out(),
        }
    }

    pub(super) fn moved(self, offset_px: Vec2) -> Self {
        match offset_px.is_finite() {
            true => Self { origin_px: self.origin_px + offset_px, ..self },
            false => Self::TRANSPARENT,
        }
    }

    /// Each texel spans this many times its pixels, counted from the layer's origin.
    pub(super) fn enlarged(self, factors: Vec2) -> Self {
        Self { origin_px: self.origin_px * factors, texel_px: self.texel_px * factors, ..self }
    }

    pub(super) fn silhouette(self, color: Color) -> Self {
        let alpha = if self.is_silhouette() { self.tint.to_vec4().w } else { 1.0 };
        let tint = color.with_alpha(color.to_vec4().w * alpha);
        Self { flags: self.flags | SILHOUETTE, tint, space: ColorSpace::Srgb, ..self }
    }

    pub(super) fn is_silhouette(&self) -> bool {
        self.flags & SILHOUETTE != 0
    }

    /// These texels, read as those of `other` are.
    pub(super) fn read_like(self, other: &Self) -> Self {
        let flags = other.flags & (SILHOUETTE | EXTENDED);
        Self { flags, tint: other.tint, space: other.space, ..self }
    }

    /// The part within `rect_px`, if texels are pixels or nothing has to go.
    pub(super) fn cut(self, rect_px: Rect) -> Option<Self> {
        let part_px = self.bounds_px().intersection(rect_px);
        if part_px.is_empty() {
            return Some(Self::TRANSPARENT);
        }
        let texels = part_px.translated(self.texels.min - self.origin_px);
        match self.is_on_pixels() {
            true => Some(Self { texels, origin_px: part_px.min, ..self }),
            false => (part_px == self.bounds_px()).then_some(self),
        }
    }

    pub(super) fn is_on_pixels(&self) -> bool {
        self.texel_px == Vec2::ONE && self.origin_px == self.origin_px.floor()
    }

    fn flags_in(&self, space: ColorSpace) -> u32 {
        match (self.space, space) {
            (ColorSpace::Srgb, ColorSpace::Linear) => self.flags | TO_LINEAR,
            (ColorSpace::Linear, ColorSpace::Srgb) => self.flags | TO_SRGB,
            _ => self.flags,
        }
    }
}

/// What a quad shows.
#[derive(Clone, Copy)]
pub(super) struct Recipe<'a> {
    pub(super) formula: Formula,
    pub(super) pictures: [Picture; 2],
    pub(super) numbers: &'a [Vec4],
    /// The space that the pictures are read in, and so that of the result.
    pub(super) space: ColorSpace,
    pub(super) opacity: f32,
}

impl<'a> Recipe<'a> {
    pub(super) fn copy(picture: Picture) -> Self {
        Self::new(Formula::Copy, [picture, Picture::TRANSPARENT], &[Vec4::ZERO])
    }

    pub(super) fn new(formula: Formula, pictures: [Picture; 2], numbers: &'a [Vec4]) -> Self {
        Self { formula, pictures, numbers, space: ColorSpace::Srgb, opacity: 1.0 }
    }

    pub(super) fn in_space(self, space: ColorSpace) -> Self {
        Self { space, ..self }
    }

    /// Around both pictures.
    pub(super) fn bounds_px(&self) -> Rect {
        self.pictures[0].bounds_px().union(self.pictures[1].bounds_px())
    }
}

impl Recorder {
    /// A new picture of `rect_px`, with the recipes drawn over each other.
    pub(super) fn make<'a>(
        &mut self,
        rect_px: Rect,
        recipes: impl IntoIterator<Item = Recipe<'a>, IntoIter: Clone>,
    ) -> Picture {
        if rect_px.is_empty() {
            return Picture::TRANSPARENT;
        }
        let recipes = recipes.into_iter();
        let level = recipes.clone().map(|recipe| self.level_above(&recipe)).max().unwrap_or(0);
        let (room, pass) = self.log.passes_mut().add_picture(rect_px, level);
        let mut picture = Picture::new(Some(room), rect_px);
        for mut recipe in recipes {
            recipe.pictures = recipe.pictures.map(|read| read.moved(room.origin - rect_px.min));
            picture.space = recipe.space;
            let state = self.effect_state(pass, &recipe, Blend::OVER);
            self.push_effect(picture.texels, &recipe, state, ClipLink::NONE, Usage::default());
        }
        picture
    }

    /// Draws a recipe over `rect_px` of the current target or layer, under its clip.
    pub(super) fn show(
        &mut self,
        state: &DrawState,
        rect_px: Rect,
        recipe: &Recipe<'_>,
        blend: Blend,
    ) {
        let rect_px = rect_px.intersection(state.clips.visible_px());
        if rect_px.is_empty() || !self.begin_draw() {
            return;
        }
        let level = self.level_above(recipe);
        self.log.passes_mut().raise_level(level);
        let is_clear = state.clips.clear_px().encloses(rect_px);
        let clip = if is_clear { ClipLink::NONE } else { self.clip_link(state) };
        let key = self.effect_state(self.log.passes().current_index(), recipe, blend);
        let usage = Usage { needs: clip.needs, ..Usage::under(state.clips.visible_px()) };
        self.push_effect(rect_px, recipe, key, clip, usage);
    }

    fn level_above(&self, recipe: &Recipe<'_>) -> u32 {
        let pages = recipe.pictures.iter().filter_map(|picture| picture.page);
        pages.map(|page| self.log.passes().pages().level_above(page)).max().unwrap_or(0)
    }

    fn effect_state(&mut self, pass: u32, recipe: &Recipe<'_>, blend: Blend) -> StateKey {
        let Recipe { formula, pictures, space, .. } = *recipe;
        let converts = pictures.iter().any(|it| !it.is_transparent() && it.space != space);
        let processing = Processing { formula, pages: pictures.map(|it| it.page), converts };
        *self.layers.states.entry((pass, processing, blend)).or_insert_with(|| {
            let scene = Scene::dark(Mat4::IDENTITY);
            self.log.states.intern(State {
                pass,
                scene: self.log.scenes.insert_full(scene).0 as u32,
                primitive: Primitive::Effect(processing),
                style: Style { blend, ..Style::default() },
                first_layer: Binding::Slots,
                later_layers: Default::default(),
                is_replay: false,
            })
        })
    }

    fn push_effect(
        &mut self,
        rect_px: Rect,
        recipe: &Recipe<'_>,
        state: StateKey,
        clip: ClipLink,
        usage: Usage,
    ) {
        let table = &mut self.log.table;
        let link = table.next_index();
        for Picture { texels, origin_px, texel_px, .. } in recipe.pictures {
            let mapping = (texel_px.recip(), texels.min - origin_px / texel_px).into();
            table.push_vectors(&[mapping, texels.to_vec4()]);
        }
        let [first, second] = recipe.pictures.map(|it| bytemuck::cast(it.tint));
        let flags = recipe.pictures.map(|picture| picture.flags_in(recipe.space));
        table.push(&[[first, second, flags[0] | flags[1] << 8, recipe.opacity.to_bits()]]);
        table.push_vectors(recipe.numbers);

        let links = Links { clip: clip.link, uniforms: link, ..Links::EMPTY };
        let flags = table.push_sections(&Sections { links, ..Sections::EMPTY });
        let reference = flags | SOLID | table.next_index();
        let record = Record { corners: rect_px.corners(), color: Color::WHITE, reference };
        self.log.push_quad(record, state, usage);
    }
}
