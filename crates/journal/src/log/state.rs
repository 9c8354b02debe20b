//! Everything that two draws must share to be one draw call, interned to a small integer.

use std::hash::{Hash, Hasher};

use daybook_mesh::VertexArray;

use super::{Addressing, Binding};
use crate::ir::MAX_LAYERS;
use crate::material::Style;
use crate::shader::Detail;
use crate::{IndexSet, Rect};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub(crate) context: Context,
    pub(crate) shape: Shape,
    pub(crate) style: Style,
    pub(crate) bindings: [Option<Binding>; MAX_LAYERS],
    /// An index into the log's hook values.
    pub(crate) hook_values: Option<u32>,
}

/// Where a draw goes, as indices into the log's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Context {
    pub(crate) pass: u32,
    pub(crate) scene: u32,
    pub(crate) stencil: Option<u32>,
}

/// What a record stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    /// A quad or a triangle.
    Face,
    Line,
    Point,
    Mesh(MeshPart),
}

#[derive(Clone, Debug)]
pub(crate) struct MeshPart {
    pub(crate) array: VertexArray,
    pub(crate) part: usize,
    pub(crate) is_mirrored: bool,
}

impl PartialEq for MeshPart {
    fn eq(&self, other: &Self) -> bool {
        self.array.id() == other.array.id()
            && (self.part, self.is_mirrored) == (other.part, other.is_mirrored)
    }
}

impl Eq for MeshPart {}

impl Hash for MeshPart {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.array.id(), self.part, self.is_mirrored).hash(state);
    }
}

impl State {
    /// The number of layers in each record's entry. A hook always gets texture coordinates.
    pub(crate) fn layers(&self) -> usize {
        let bound = self.bindings.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        bound.max(self.style.active_layers()).max(self.style.shader.is_some().into())
    }

    /// The state of the untextured records that this one draws just as well.
    fn solid(&self) -> Option<Self> {
        let is_folded = self.bindings[0].as_ref()?.addressing == Addressing::Folded;
        (is_folded && self.layers() == 1 && self.style.active_layers() == 0)
            .then(|| Self { bindings: Default::default(), ..self.clone() })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StateKey(u32);

impl StateKey {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// What the draws of one state ask of it. It is settled at the flush, so it ends no batch.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Usage {
    pub(crate) detail: Detail,
    /// The union of the draws' clips.
    pub(crate) visible_px: Rect,
    /// The intersection of the clips that were left to the fragment shader.
    pub(crate) cut_px: Rect,
}

impl Usage {
    pub(crate) const NONE: Self =
        Self { detail: Detail::Plain, visible_px: Rect::NOTHING, cut_px: Rect::EVERYTHING };

    #[inline]
    pub(crate) fn plain(visible_px: Rect) -> Self {
        Self { visible_px, ..Self::NONE }
    }

    #[inline]
    fn include(&mut self, other: Self) {
        self.detail = self.detail.max(other.detail);
        self.visible_px = self.visible_px.union(other.visible_px);
        self.cut_px = self.cut_px.intersection(other.cut_px);
    }

    /// The detail that the program needs. If all draws share one clip, a scissor can do the cutting.
    pub(crate) fn detail_needed(&self, has_scissor: bool) -> Detail {
        let uncut_px = if has_scissor { self.visible_px } else { Rect::EVERYTHING };
        if self.cut_px.encloses(uncut_px) { self.detail } else { self.detail.max(Detail::Extras) }
    }
}

struct Notes {
    usage: Usage,
    /// The untextured state whose records this one can draw.
    solid: Option<StateKey>,
    /// The state that this one's records are drawn with: itself, or a textured one.
    drawn_as: StateKey,
    is_order_free: bool,
}

#[derive(Default)]
pub(crate) struct States {
    states: IndexSet<State>,
    /// Apart from the states, which are large, because every change of state reads them.
    notes: Vec<Notes>,
}

impl States {
    /// With `takes_solids`, untextured draws will be drawn with this state where they can.
    pub(crate) fn intern(&mut self, state: State, takes_solids: bool) -> StateKey {
        let (index, is_new) = self.states.insert_full(state);
        let key = StateKey(index as u32);
        if is_new {
            let solid = if takes_solids { self[key].solid() } else { None };
            let is_order_free = self[key].style.is_order_free();
            self.notes.push(Notes {
                usage: Usage::NONE,
                solid: None,
                drawn_as: key,
                is_order_free,
            });
            if let Some(solid) = solid.map(|solid| self.intern(solid, false)) {
                self.notes[key.index()].solid = Some(solid);
                let notes = &mut self.notes[solid.index()];
                if notes.drawn_as == solid {
                    notes.drawn_as = key;
                    let usage = notes.usage;
                    self.include(key, usage);
                }
            }
        }
        key
    }

    /// The state to log a draw with: `previous`, if it does just as well.
    #[inline]
    pub(crate) fn following(&self, previous: Option<StateKey>, state: StateKey) -> StateKey {
        match previous {
            Some(previous) if self.notes[previous.index()].solid == Some(state) => previous,
            _ => self.drawn_as(state),
        }
    }

    #[inline]
    pub(crate) fn drawn_as(&self, key: StateKey) -> StateKey {
        self.notes[key.index()].drawn_as
    }

    #[inline]
    pub(crate) fn include(&mut self, key: StateKey, usage: Usage) {
        self.notes[key.index()].usage.include(usage);
    }

    /// The same as including [`Usage::plain`].
    #[inline]
    pub(crate) fn include_visible(&mut self, key: StateKey, visible_px: Rect) {
        let usage = &mut self.notes[key.index()].usage;
        // Mostly it is the same, and a store would hold up the next change of state.
        if usage.visible_px.to_vec4() != visible_px.to_vec4() {
            usage.visible_px = usage.visible_px.union(visible_px);
        }
    }

    #[inline]
    pub(crate) fn is_order_free(&self, key: StateKey) -> bool {
        self.notes[key.index()].is_order_free
    }

    pub(crate) fn usage(&self, key: StateKey) -> Usage {
        self.notes[key.index()].usage
    }

    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    pub(super) fn clear(&mut self) {
        self.states.clear();
        self.notes.clear();
    }
}

impl std::ops::Index<StateKey> for States {
    type Output = State;

    fn index(&self, key: StateKey) -> &State {
        &self.states[key.index()]
    }
}
