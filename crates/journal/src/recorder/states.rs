//! Finds the state for a material, a texture and a kind of geometry.
//!
//! Building a [`State`] is slow, so it happens once a flush for each combination. After that a draw
//! compares a few integers and touches no reference count. A texture that has a slot is no part of
//! the combination.

use std::sync::Arc;

use daybook_base::Id;
use daybook_mesh::{AlphaMode, Part, VertexArray};
use rustc_hash::FxHashMap;

use super::Recorder;
use super::recent::Recent;
use super::textures::{Scope, can_fold, can_slot, has_slots, set_size, slot_bit};
use crate::instances::Copies;
use crate::log::{Binding, Fixed, MeshForm, MeshPart, Primitive, Scene, Slots, State, StateKey};
use crate::material::MAX_LAYERS;
use crate::record::{Region, SOLID};
use crate::resource::Cache;
use crate::state::DrawState;
use crate::texture::TextureKey;
use crate::{DrawError, Rect, Texture};

/// All that a draw needs to write its records.
#[derive(Clone, Copy)]
pub(super) struct Prepared {
    pub(super) state: StateKey,
    /// The set of slots, unless the draw samples none.
    pub(super) set: Option<u32>,
    pub(super) slots: u16,
    /// Where the first layer's texels are. It is white unless the shader keeps to a region.
    pub(super) region: Region,
    /// The reference of a record that shows the whole of each texture.
    pub(super) whole: u32,
    /// The layers in each record's entry.
    pub(super) layers: u8,
    /// The [version](crate::Material::version) of the material's textures.
    pub(super) material_version: u64,
}

/// A [`Primitive`] that is only borrowed.
#[derive(Clone, Copy)]
pub(super) enum Geometry<'a> {
    Face,
    Line,
    Point,
    Mesh { array: &'a VertexArray, part: usize, form: MeshForm, copies: Option<&'a Arc<Copies>> },
}

/// What a [`Prepared`] was made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    scope: Scope,
    scene: u32,
    material: u32,
    material_version: u64,
    mesh: u64,
    part: u64,
    copies: Option<Id>,
    texture: TextureKey,
}

/// In a key, stands for any texture that has a slot.
const SLOTTED: TextureKey = TextureKey::UNLIKE_ANY;

#[derive(Default)]
pub(super) struct StateCache {
    recent: Recent<Key, Prepared, 6>,
    all: FxHashMap<Key, Prepared>,
    /// The stamp of the latest scene, and its index in the log.
    scene: (u64, u32),
    /// The textures of meshes' images, by whether their alpha is ignored.
    surfaces: Cache<(Id, bool), Texture>,
}

impl StateCache {
    pub(super) fn clear(&mut self) {
        self.all.clear();
        self.scene = (0, 0);
        self.surfaces.sweep(|_, _| {});
    }

    fn surface_texture(&mut self, part: &Part) -> Result<Option<Texture>, DrawError> {
        let (Some(image), Some(surface)) = (&part.image, part.surface) else { return Ok(None) };
        let is_opaque = surface.alpha_mode == AlphaMode::Opaque;
        let convert =
            if is_opaque { Texture::from_image_without_alpha } else { Texture::from_image };
        let create = || convert(image).map(|texture| (image.into(), texture));
        let texture = self.surfaces.get_or_create((image.id(), is_opaque), create)?;
        Ok(Some(texture.with_sampler(surface.sampler)))
    }
}

impl Key {
    #[inline(always)]
    fn hash(&self) -> u64 {
        let small = u64::from(self.material) * 5 + self.part * 3 + u64::from(self.scene) * 11;
        small
            .wrapping_add(self.mesh >> 1 ^ self.mesh << 5)
            .wrapping_add(self.texture.pixels.rotate_right(19))
    }
}

impl Recorder {
    /// `None` drops the draw, and leaves the reason for the flush to report. This can start a new
    /// pass.
    #[inline(always)]
    pub(super) fn prepare(
        &mut self,
        state: &DrawState,
        geometry: Geometry<'_>,
        texture: Option<&Texture>,
    ) -> Option<Prepared> {
        match texture.filter(|texture| state.materials.traits().has_one_layer && can_slot(texture))
        {
            Some(texture) => {
                let slotted = self.slot(state, texture)?;
                let Prepared { state, material_version, .. } =
                    self.look_up(state, geometry, None, SLOTTED)?;
                let (set, slots) = (Some(slotted.set), slotted.bit);
                Some(Prepared {
                    state,
                    set,
                    slots,
                    region: slotted.region,
                    whole: slotted.whole,
                    layers: 1,
                    material_version,
                })
            }
            None => self.look_up(state, geometry, texture, TextureKey::of(texture)),
        }
    }

    #[inline(always)]
    fn look_up(
        &mut self,
        state: &DrawState,
        geometry: Geometry<'_>,
        texture: Option<&Texture>,
        texture_key: TextureKey,
    ) -> Option<Prepared> {
        let (mesh, part) = match geometry {
            Geometry::Face => (0, 0),
            Geometry::Line => (0, 1),
            Geometry::Point => (0, 2),
            Geometry::Mesh { array, part, form, .. } => {
                let bits = [form.is_mirrored, form.is_skinned, form.is_morphed].map(u64::from);
                let mesh = array.id().get() << 3 | bits[2] << 2 | bits[1] << 1 | bits[0];
                (mesh, part as u64)
            }
        };
        let traits = state.materials.traits();
        let key = Key {
            scope: self.scope(state),
            scene: self.scene(state),
            material: traits.index,
            material_version: if traits.has_textures {
                state.materials.current().version()
            } else {
                0
            },
            mesh,
            part,
            copies: if let Geometry::Mesh { copies, .. } = geometry {
                copies.map(|it| it.id())
            } else {
                None
            },
            texture: texture_key,
        };
        if self.states.recent.get(key.hash(), key).is_none() {
            self.look_further(state, geometry, texture, key)?;
        }
        self.states.recent.latest(key.hash()).copied()
    }

    /// Puts the answer into the table of recent ones.
    #[cold]
    fn look_further(
        &mut self,
        state: &DrawState,
        geometry: Geometry<'_>,
        texture: Option<&Texture>,
        mut key: Key,
    ) -> Option<()> {
        let prepared = match self.states.all.get(&key) {
            Some(&prepared) => prepared,
            None => {
                let textures = state.materials.current().textures();
                let prepared =
                    self.build(state, geometry, texture, textures, key.texture == SLOTTED);
                let prepared = self.log.accept(prepared)?;
                key.scope = self.scope(state);
                self.states.all.insert(key, prepared);
                prepared
            }
        };
        self.states.recent.insert(key.hash(), key, prepared);
        Some(())
    }

    /// The same, with these textures in place of the material's. Nothing is remembered.
    pub(super) fn prepare_with(
        &mut self,
        state: &DrawState,
        geometry: Geometry<'_>,
        textures: &[Option<Texture>; MAX_LAYERS],
    ) -> Option<Prepared> {
        let prepared = self.build(state, geometry, None, textures, false);
        self.log.accept(prepared)
    }

    /// The index in the log of the current view and lights.
    #[inline]
    pub(super) fn scene(&mut self, state: &DrawState) -> u32 {
        if self.states.scene.0 != state.scene_stamp {
            std::hint::cold_path();
            let scene = Scene::new(
                state.view.pixels_from_world,
                state.view.projection,
                state.lights,
                state.ambience.clone(),
            );
            self.states.scene = (state.scene_stamp, self.log.scenes.insert_full(scene).0 as u32);
        }
        self.states.scene.1
    }

    fn build(
        &mut self,
        state: &DrawState,
        geometry: Geometry<'_>,
        texture: Option<&Texture>,
        [own, later @ ..]: &[Option<Texture>; MAX_LAYERS],
        is_slotted: bool,
    ) -> Result<Prepared, DrawError> {
        let mut style = state.materials.current().style().clone();
        let mut surface_texture = None;
        let primitive = match geometry {
            Geometry::Face => Primitive::Face,
            Geometry::Line => Primitive::Line,
            Geometry::Point => Primitive::Point,
            Geometry::Mesh { array, part: index, form, copies } => {
                let part = &array.parts()[index];
                style = part.surface.map(|surface| style.for_surface(surface)).unwrap_or(style);
                // A physical material reads the image as a map, in linear light.
                if style.physical.is_none() {
                    surface_texture = self.states.surface_texture(part)?;
                }
                Primitive::Mesh(MeshPart {
                    array: array.clone(),
                    part: index,
                    form,
                    copies: copies.cloned(),
                })
            }
        };
        let first = texture.or(surface_texture.as_ref()).or(own.as_ref()).filter(|_| !is_slotted);

        // Sampling can start a new pass, so the slot and the state come after all of it.
        let later_layers = later.each_ref().map(|texture| texture.as_ref().map(Fixed::new));
        let first_revision = first.map(|texture| texture.storage().revision());
        let revisions = later_layers.iter().flatten().map(|fixed| &fixed.revision);
        self.log.passes_mut().sample(revisions.chain(&first_revision))?;

        let has_one_layer = state.materials.traits().has_one_layer;
        let (mut set, mut slots, mut region) = (None, 0, Region::WHITE);
        let first_layer = match first {
            None => Binding::Slots,
            Some(texture) if can_slot(texture) && has_slots(state) => {
                let (view, set_size) =
                    (texture.view(), if has_one_layer { set_size(state) } else { Slots::ALONE });
                let (place, origin) =
                    self.place(state, texture.storage(), view.sampler, set_size)?;
                (set, slots) = (Some(place.set), slot_bit(place));
                region = Region::new(origin + view.region.origin, view.region.size, place.number);
                Binding::Slots
            }
            Some(texture) if can_fold(texture) && texture.storage().array_layers().is_some() => {
                let view = texture.view();
                region = Region::new(view.region.origin, view.region.size, view.layer.into());
                Binding::Array(texture.storage().revision(), view.sampler)
            }
            Some(texture) => Binding::Fixed(Fixed::new(texture)),
        };

        let material_version = state.materials.current().version();
        let (pass, scene) = (self.log.passes().current_index(), self.scene(state));
        let state =
            State { pass, scene, primitive, style, first_layer, later_layers, is_replay: false };
        let layers = state.layers().max(first.is_some().into()) as u8;
        let whole = if layers == 0 { SOLID } else { self.log.table.next_index() };
        for _ in 0..layers {
            self.log.table.push_layer(Rect::UNIT.corners(), region);
        }
        Ok(Prepared {
            state: self.log.states.intern(state),
            set,
            slots,
            region,
            whole,
            layers,
            material_version,
        })
    }
}
