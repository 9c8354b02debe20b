//! Finds a slot for a texture: on a page of the atlas if it is small, and by itself otherwise.

use daybook_base::{Sampler, Wrap};
use glam::UVec2;
use rustc_hash::FxHashMap;

use super::Recorder;
use super::recent::Recent;
use crate::log::{Slot, SlotPlace, Slots, Source};
use crate::record::Region;
use crate::resource::Storage;
use crate::state::DrawState;
use crate::texture::TextureKey;
use crate::{DrawError, Rect, Texture};

/// Where a record finds one view of a texture.
#[derive(Clone, Copy)]
pub(super) struct Slotted {
    pub(super) set: u32,
    /// The slot, as a bit of [`Usage::slots`](crate::log::Usage::slots).
    pub(super) bit: u16,
    pub(super) region: Region,
    /// The reference of a record that shows the whole view.
    pub(super) whole: u32,
}

/// What is found in one pass of one log, with one way of sharing slots, holds only there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Scope(u64);

#[derive(Default)]
pub(super) struct TextureCache {
    logs: u64,
    views: Recent<(TextureKey, Scope), Slotted, 11>,
    /// By the pixels and the sampler, with the texture's origin in the slot.
    storages: FxHashMap<(u64, Scope), (SlotPlace, UVec2)>,
    /// The pass and the set that were sampled last. Untextured draws go along with them.
    latest: (u32, u32),
}

impl TextureCache {
    pub(super) fn clear(&mut self) {
        self.logs += 1;
        self.storages.clear();
        self.latest = (0, 0);
    }

    #[inline(always)]
    pub(super) fn recent(&self, key: TextureKey, scope: Scope) -> Option<&Slotted> {
        self.views.get(hash(key), (key, scope))
    }
}

#[inline(always)]
fn hash(key: TextureKey) -> u64 {
    key.pixels.rotate_right(19).wrapping_add(key.region ^ key.region >> 13)
}

/// Whether a clamp in the shader can stand in for the texture's sampler.
#[inline]
pub(super) fn can_fold(texture: &Texture) -> bool {
    let Sampler { min, mag, mipmap, wrap_u, wrap_v, .. } = texture.view().sampler;
    (wrap_u, wrap_v) == (Wrap::Clamp, Wrap::Clamp)
        && !texture.view().sampler.is_anisotropic
        && (min == mag || mipmap.is_some())
        && texture.storage().size_px().max_element() <= Region::MAX_SIDE_PX
}

#[inline]
pub(super) fn can_slot(texture: &Texture) -> bool {
    can_fold(texture) && texture.storage().array_layers().is_none()
}

/// Whether the first layer can have a slot. Further layers leave no room for a whole set, and a
/// recording cannot promise a small one.
pub(super) fn has_slots(state: &DrawState) -> bool {
    state.materials.traits().has_one_layer || !state.view.is_recording
}

/// How many textures may share a draw call in this state.
#[inline]
pub(super) fn set_size(state: &DrawState) -> u32 {
    match state.merges() && state.options.atlas {
        _ if state.view.is_recording => Slots::RECORDED,
        true if state.view.projection.matrices().is_some()
            || state.ambience.environment.is_some() =>
        {
            Slots::IN_SCENE
        }
        true => Slots::SHARED,
        false => Slots::ALONE,
    }
}

impl Recorder {
    #[inline]
    pub(super) fn scope(&self, state: &DrawState) -> Scope {
        let shares = u64::from(set_size(state) % 16);
        Scope(
            self.textures.logs << 36 | shares << 32 | u64::from(self.log.passes().current_index()),
        )
    }

    /// The set of a draw without a texture, which only `Merged` joins to those with one.
    #[inline]
    pub(super) fn set_for_solid(&self, state: &DrawState) -> u32 {
        let (pass, set) = self.textures.latest;
        match state.merges() {
            true if pass == self.log.passes().current_index() => set,
            true => 0,
            false => u32::MAX,
        }
    }

    /// The slot of a texture that [can have one](can_slot). This can start a new pass.
    #[inline]
    pub(super) fn slot(&mut self, state: &DrawState, texture: &Texture) -> Option<Slotted> {
        let key = TextureKey::of(Some(texture));
        let slotted = match self.textures.recent(key, self.scope(state)) {
            Some(&slotted) => slotted,
            None => self.add_view(state, texture, key)?,
        };
        self.textures.latest = (self.log.passes().current_index(), slotted.set);
        Some(slotted)
    }

    fn add_view(
        &mut self,
        state: &DrawState,
        texture: &Texture,
        key: TextureKey,
    ) -> Option<Slotted> {
        let view = texture.view();
        let (place, origin) = match self.textures.storages.get(&(key.pixels, self.scope(state))) {
            Some(&found) => found,
            None => {
                let found = self.place(state, texture.storage(), view.sampler, set_size(state));
                let found = self.log.accept(found)?;
                self.textures.storages.insert((key.pixels, self.scope(state)), found);
                found
            }
        };
        let region = Region::new(origin + view.region.origin, view.region.size, place.number);
        let whole = self.log.table.push_layer(Rect::UNIT.corners(), region);
        let slotted = Slotted { set: place.set, bit: slot_bit(place), region, whole };
        self.textures.views.insert(hash(key), (key, self.scope(state)), slotted);
        Some(slotted)
    }

    /// Gives a texture a slot in a set of this size, and returns that with its origin there.
    pub(super) fn place(
        &mut self,
        state: &DrawState,
        storage: &Storage,
        sampler: Sampler,
        set_size: u32,
    ) -> Result<(SlotPlace, UVec2), DrawError> {
        // A page has no mipmaps, and a recording leaves the atlas to the journal that replays it.
        let uses_atlas = matches!(self::set_size(state), Slots::SHARED | Slots::IN_SCENE)
            && sampler.mipmap.is_none();
        let (source, origin) = match uses_atlas.then(|| self.atlas.place(storage)).flatten() {
            Some((page, origin)) => (Source::Page(page), origin),
            None => {
                let revision = storage.revision();
                self.log.passes_mut().sample([&revision].into_iter())?;
                (Source::Texture(revision), UVec2::ZERO)
            }
        };
        let place = self.log.passes_mut().current().slots.place(Slot { source, sampler }, set_size);
        Ok((place, origin))
    }
}

/// A recording's numbers go beyond the bits, but there only whether any is set counts.
#[inline]
pub(super) fn slot_bit(place: SlotPlace) -> u16 {
    1 << (place.number % u16::BITS)
}
