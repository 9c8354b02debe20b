//! Draws a block of a recording. Its records go to the heap once and never change, so a replay is
//! a matrix, a clip, and a list that says where the block's textures are in this pass.

use std::ops::Range;

use daybook_base::{Id, Sampler};
use daybook_mesh::Bounds;
use glam::Mat4;
use rustc_hash::FxHashMap;

use super::Recorder;
use super::clips::ClipLink;
use super::footprint::{Outcome, Overhang, project_in};
use super::textures::{Scope, set_size, slot_bit};
use crate::Rect;
use crate::log::{
    Binding, Caster, Drawn, Outline, Primitive, Replay, Run, SlotPlace, State, StateKey, Tie, Usage,
};
use crate::needs::Needs;
use crate::record::{NONE, Record, Texel, texture_number};
use crate::resource::{KeptStorage, Revision};
use crate::state::DrawState;

/// Draws that were logged and batched together, with nothing between them that depends on where
/// they are replayed.
pub(crate) struct Block {
    pub(crate) id: Id,
    /// The records, and then their table.
    pub(crate) texels: Vec<Texel>,
    pub(crate) table_start: u32,
    /// Those that the records' regions count.
    pub(crate) textures: Vec<(KeptStorage, Sampler)>,
    pub(crate) pieces: Vec<Piece>,
    /// If draws were moved, the stretches of each piece's records in the order they were drawn in.
    pub(crate) original_order: Vec<(usize, Range<u32>)>,
    /// Whether any were moved on the grounds that the depth test sorts them.
    pub(crate) relies_on_depth: bool,
    /// `None` unless everything is flat and has known bounds.
    pub(crate) bounds: Option<Rect>,
    /// Around all that can cast or receive a shadow.
    pub(crate) solid_bounds: Option<Bounds>,
}

/// One draw call of a block.
pub(crate) struct Piece {
    /// Its pass and its scene have no meaning.
    pub(crate) state: State,
    /// For each of [`State::revisions_mut`], the pixels that it had.
    pub(crate) kept: Vec<KeptStorage>,
    pub(crate) needs: Needs,
    pub(crate) records: Range<u32>,
    /// The block's texture that the number 0 stands for, and the numbers that are used.
    pub(crate) first_texture: usize,
    pub(crate) numbers: Vec<u32>,
}

#[derive(Default)]
pub(super) struct ReplayCache {
    /// For each block, the heap's address of the list of its textures, and where they start in
    /// `places`.
    lists: FxHashMap<(Id, Scope), (u32, usize)>,
    /// `None` for a texture that cannot be sampled.
    places: Vec<Option<SlotPlace>>,
    texels: Vec<Texel>,
    /// Replays of many recordings mostly have one state.
    latest: Option<StateKey>,
}

impl ReplayCache {
    pub(super) fn clear(&mut self) {
        self.lists.clear();
        self.places.clear();
        self.latest = None;
    }
}

impl State {
    /// The textures that are not in slots.
    pub(crate) fn revisions_mut(&mut self) -> impl Iterator<Item = &mut Revision> {
        let first = match &mut self.first_layer {
            Binding::Slots => None,
            Binding::Array(revision, _) => Some(revision),
            Binding::Fixed(fixed) => Some(&mut fixed.revision),
        };
        first
            .into_iter()
            .chain(self.later_layers.iter_mut().flatten().map(|fixed| &mut fixed.revision))
    }
}

impl Recorder {
    pub(crate) fn replay(&mut self, state: &DrawState, block: &Block) {
        if !self.begin_draw() {
            return;
        }
        self.log.stats.entries += block.pieces.len() - 1;
        let model: Mat4 = state.matrices.get();
        let overhang = if block.bounds.is_some() { Overhang::None } else { Overhang::Anywhere };
        let bounds = block.bounds.unwrap_or_default().to_box();
        let (seen, shading) = (
            self.cull_and_clip(state, &model, bounds, overhang),
            self.shading(state, block, &model),
        );
        if seen.is_none() && shading.is_none() {
            return;
        }
        let (bounds_px, clip) = seen.unwrap_or((Rect::NOTHING, ClipLink::NONE));
        let address = self.heap.place(block.id, &block.texels);

        let mut draw = |piece: &Piece, records: Range<u32>| {
            let is_glass = piece.state.style.is_glass() && seen.is_some();
            if is_glass {
                self.prepare_backdrop(state);
            }
            let Some((key, (textures, first_place))) =
                self.replay_state(state, block, piece, &model)
            else {
                return;
            };
            let first_place = first_place + piece.first_texture;
            let push = |recorder: &mut Self, records: Range<u32>, set: Option<u32>, slots: u16| {
                let index = recorder.log.replays.len() as u32;
                recorder.log.replays.push(Replay {
                    model,
                    first_texel: address.wrapping_add(records.start * Record::TEXELS),
                    table_start: address.wrapping_add(block.table_start),
                    count: records.len() as u32,
                    clip: clip.link,
                    textures: textures.wrapping_add(piece.first_texture as u32),
                });
                if let Some((camera, bounds)) = shading.filter(|_| piece.state.casts_shadow()) {
                    let is_bounded =
                        piece.state.style.shader.as_ref().is_none_or(|it| it.margin().is_some());
                    let (slots, drawn) = ((set.unwrap_or(0), slots), Drawn::Replay(index));
                    recorder.log.push_caster(Caster {
                        camera,
                        state: key,
                        slots,
                        bounds,
                        is_bounded,
                        drawn,
                    });
                }
                if seen.is_none() {
                    return;
                }
                let run = Run {
                    records: index..index + 1,
                    state: key,
                    set: set.unwrap_or_else(|| recorder.set_for_solid(state)),
                    usage: Usage {
                        needs: piece.needs | clip.needs,
                        slots,
                        ..Usage::under(state.clips.visible_px())
                    },
                    ..Run::default()
                };
                recorder
                    .log
                    .push_draw(run, Outline { bounds_px, model: None, tie: Tie::FromRecord });
                if is_glass {
                    recorder.log.passes_mut().current().keep_backdrop_fresh();
                }
            };
            let mut places = piece
                .numbers
                .iter()
                .map(|&number| self.replays.places[first_place + number as usize]);
            let shared = places.try_fold((None, 0), |(set, slots), place| {
                let place = place.filter(|place| set.is_none_or(|set| set == place.set))?;
                Some((Some(place.set), slots | slot_bit(place)))
            });
            if let Some((set, slots)) = shared {
                return push(self, records, set, slots);
            }
            // Its textures are in several sets, so it is cut wherever the set changes.
            let (mut start, mut set, mut slots) = (records.start, None, 0);
            for index in records.clone() {
                let Some(number) = block.texture_number(index) else { continue };
                let place = self.replays.places[first_place + number as usize];
                if place.is_none_or(|place| set.is_some_and(|set| set != place.set)) {
                    if start < index {
                        push(self, start..index, set, slots);
                    }
                    (start, slots) = (index + u32::from(place.is_none()), 0);
                }
                set = place.map(|place| place.set);
                slots |= place.map_or(0, slot_bit);
            }
            if start < records.end {
                push(self, start..records.end, set, slots);
            }
        };

        let keeps_order = !state.merges()
            || !state.options.reorder
            || (block.relies_on_depth && state.options.exact_depth_ties);
        if keeps_order && !block.original_order.is_empty() {
            block
                .original_order
                .iter()
                .for_each(|(piece, records)| draw(&block.pieces[*piece], records.clone()));
        } else {
            block.pieces.iter().for_each(|piece| draw(piece, piece.records.clone()));
        }
    }

    /// The camera and the world's box for a block's shadows, if it has a part in any.
    fn shading(&mut self, state: &DrawState, block: &Block, model: &Mat4) -> Option<(u32, Bounds)> {
        let (bounds, camera) = (block.solid_bounds?, self.casting_camera(state)?);
        if let Outcome::Within(_) = project_in(state, model, bounds, Overhang::None) {
            self.log.shadows.receive(camera, bounds.transformed(model));
        }
        Some((camera, bounds.transformed(model)))
    }

    /// The piece's state in this log, and the list of the block's textures that holds there.
    fn replay_state(
        &mut self,
        state: &DrawState,
        block: &Block,
        piece: &Piece,
        model: &Mat4,
    ) -> Option<(StateKey, (u32, usize))> {
        let mut replayed = piece.state.clone();
        if !piece.kept.is_empty() {
            let revisions: [_; 4] =
                std::array::from_fn(|at| piece.kept.get(at).map(|kept| kept.get().revision()));
            let sampled = self.log.passes_mut().sample(revisions.iter().flatten());
            self.log.accept(sampled)?;
            replayed
                .revisions_mut()
                .zip(revisions.into_iter().flatten())
                .for_each(|(old, new)| *old = new);
        }
        // A piece with slots has no other textures, so the pass cannot change after this.
        let list =
            if piece.numbers.is_empty() { (NONE, 0) } else { self.texture_list(state, block) };
        (replayed.pass, replayed.scene) = (self.log.passes().current_index(), self.scene(state));
        if let Primitive::Mesh(mesh) = &mut replayed.primitive {
            mesh.form.is_mirrored ^= state.is_mirrored(model);
        }
        let latest = self.replays.latest.filter(|&key| self.log.states[key] == replayed);
        let key = latest.unwrap_or_else(|| self.log.states.intern(replayed));
        self.replays.latest = Some(key);
        Some((key, list))
    }

    /// Gives all of a block's textures slots in one pass, and writes down each one's origin and
    /// slot.
    fn texture_list(&mut self, state: &DrawState, block: &Block) -> (u32, usize) {
        if let Some(&list) = self.replays.lists.get(&(block.id, self.scope(state))) {
            return list;
        }
        let first = self.replays.places.len();
        // A texture that starts a new pass leaves those before it behind. None does so twice.
        loop {
            let scope = self.scope(state);
            self.replays.places.truncate(first);
            self.replays.texels.clear();
            for (storage, sampler) in &block.textures {
                let placed = self.place(state, storage.get(), *sampler, set_size(state));
                let placed = self.log.accept(placed);
                let (place, origin) = placed.unwrap_or_default();
                self.replays.places.push(placed.map(|(place, _)| place));
                self.replays.texels.push([origin.x, origin.y, place.number, 0]);
            }
            if scope == self.scope(state) {
                let list = (self.heap.share(&self.replays.texels), first);
                self.replays.lists.insert((block.id, scope), list);
                return list;
            }
        }
    }
}

impl Block {
    /// The number of the texture of a record's first layer, if it has one.
    pub(crate) fn texture_number(&self, record: u32) -> Option<u32> {
        let [.., reference] = self.texels[(record * Record::TEXELS + 1) as usize];
        texture_number(&self.texels[self.table_start as usize..], reference)
    }
}
