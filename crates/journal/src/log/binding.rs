//! How a layer finds its texels. Whatever can go into the table does, because what remains in the
//! binding is state, and a change of state ends a batch.
//!
//! Most textures of the first layer are in no binding at all. Each is given a *slot* in the pass,
//! and a record names the slot and its region there. One draw call binds a *set* of up to
//! [`MAX_SLOTS`] slots, and its shader chooses among them.

use daybook_base::Sampler;
use rustc_hash::FxHashMap;

use crate::record::{MAX_SLOTS, Region};
use crate::resource::Revision;
use crate::{PixelRect, Texture};

/// The texture of the first layer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binding {
    /// Each record names a slot and a region, or has no texture.
    Slots,
    /// Each record names a layer of this array texture, and a region.
    Array(Revision, Sampler),
    /// The sampler needs more than a clamp in the shader can give.
    Fixed(Fixed),
}

/// A part of a texture that every record reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Fixed {
    pub(crate) revision: Revision,
    pub(crate) sampler: Sampler,
    pub(crate) region: PixelRect,
    pub(crate) array_layer: u16,
}

impl Fixed {
    pub(crate) fn new(texture: &Texture) -> Self {
        let view = texture.view();
        let revision = texture.storage().revision();
        Self { revision, sampler: view.sampler, region: view.region, array_layer: view.layer }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot {
    pub(crate) source: Source,
    pub(crate) sampler: Sampler,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// A page of the journal's atlas, which may gain tiles until the flush.
    Page(usize),
    Texture(Revision),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SlotPlace {
    pub(crate) set: u32,
    pub(crate) number: u32,
}

/// The slots of one pass.
#[derive(Default)]
pub(crate) struct Slots {
    /// By slot, and by the size of the set that was asked for.
    places: FxHashMap<(Slot, u32), SlotPlace>,
    /// Those past `set_count` are empty, and kept for their memory.
    sets: Vec<Vec<Slot>>,
    set_count: usize,
    /// The set that has room for more.
    filling: Option<usize>,
}

impl Slots {
    /// The size of a set that a draw call can bind.
    pub(crate) const SHARED: u32 = MAX_SLOTS;
    /// In a scene that may also bind an environment, shadows, morph targets and instances.
    pub(crate) const IN_SCENE: u32 = MAX_SLOTS - 4;
    /// For a draw that shares its draw call with no other texture.
    pub(crate) const ALONE: u32 = 1;
    /// A recording only numbers its textures. They get real slots when it is replayed.
    pub(crate) const RECORDED: u32 = Region::NUMBERS;

    /// Where `slot` is, in a set of at most `set_size`. It keeps that place for the whole pass.
    pub(crate) fn place(&mut self, slot: Slot, set_size: u32) -> SlotPlace {
        let Self { places, sets, set_count, filling } = self;
        *places.entry((slot, set_size)).or_insert_with_key(|(slot, _)| {
            let has_room = |&set: &usize| sets[set].len() < set_size as usize;
            let set = filling.filter(has_room).unwrap_or_else(|| {
                *set_count += 1;
                sets.resize_with(sets.len().max(*set_count), Vec::new);
                *set_count - 1
            });
            if set_size != Self::ALONE {
                *filling = Some(set);
            }
            sets[set].push(slot.clone());
            SlotPlace { set: set as u32, number: sets[set].len() as u32 - 1 }
        })
    }

    pub(crate) fn sets(&self) -> &[Vec<Slot>] {
        &self.sets[..self.set_count]
    }

    pub(crate) fn set(&self, set: u32) -> &[Slot] {
        self.sets.get(set as usize).map_or(&[], Vec::as_slice)
    }

    pub(super) fn clear(&mut self) {
        self.places.clear();
        self.sets[..self.set_count].iter_mut().for_each(Vec::clear);
        (self.set_count, self.filling) = (0, None);
    }
}
