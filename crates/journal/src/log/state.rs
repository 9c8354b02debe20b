//! Everything that two draws must share to be one draw call, interned to a small integer.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use daybook_base::Id;
use daybook_mesh::{Elements, VertexArray};

use super::{Binding, Fixed, PageId};
use crate::instances::Copies;
use crate::material::{MAX_LAYERS, Style};
use crate::{IndexSet, PolygonMode};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    /// Indices into the log's lists.
    pub(crate) pass: u32,
    pub(crate) scene: u32,
    pub(crate) primitive: Primitive,
    pub(crate) style: Style,
    pub(crate) first_layer: Binding,
    pub(crate) later_layers: [Option<Fixed>; MAX_LAYERS - 1],
    /// Whether the records are a recording's, and so in the heap.
    pub(crate) is_replay: bool,
}

/// What a record stands for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Primitive {
    /// A quad or a triangle.
    Face,
    Line,
    Point,
    Mesh(MeshPart),
    /// A quad whose colours are worked out from pictures on pages.
    Effect(Processing),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Processing {
    pub(crate) formula: Formula,
    pub(crate) pages: [Option<PageId>; 2],
    /// Whether a picture is converted between sRGB and linear light as it is read.
    pub(crate) converts: bool,
}

/// What `effects.wgsl` makes of one picture, or of two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Formula {
    Copy,
    Blur,
    Matrix,
    Tile,
    Composite,
    Arithmetic,
    Blend,
}

#[derive(Clone, Debug)]
pub(crate) struct MeshPart {
    pub(crate) array: VertexArray,
    pub(crate) part: usize,
    pub(crate) form: MeshForm,
    /// If there are any, each record stands for one of their clusters.
    pub(crate) copies: Option<Arc<Copies>>,
}

/// What a draw does to its mesh that the draw call has to know of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MeshForm {
    pub(crate) is_mirrored: bool,
    pub(crate) is_skinned: bool,
    pub(crate) is_morphed: bool,
}

impl MeshPart {
    fn key(&self) -> (Id, usize, MeshForm, Option<Id>) {
        (self.array.id(), self.part, self.form, self.copies.as_deref().map(Copies::id))
    }

    /// The instances that each record stands for.
    pub(crate) fn copies_per_record(&self) -> u32 {
        self.copies.as_ref().map_or(1, |copies| copies.per_cluster)
    }
}

impl PartialEq for MeshPart {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for MeshPart {}

impl Hash for MeshPart {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

impl State {
    /// The number of layers that every record's entry has. With none, an entry may still have one.
    /// A hook always gets texture coordinates, and so do the maps on what is no mesh.
    pub(crate) fn layers(&self) -> usize {
        let bound = match self.later_layers.iter().rposition(Option::is_some) {
            Some(last) => last + 2,
            None => usize::from(self.first_layer != Binding::Slots),
        };
        let is_mapped =
            self.style.physical.is_some() && !matches!(self.primitive, Primitive::Mesh(_));
        bound.max(self.style.active_layers()).max((self.style.shader.is_some() || is_mapped).into())
    }

    /// Whether it is a mesh whose faces hide what is behind them.
    #[inline]
    pub(crate) fn casts_shadow(&self) -> bool {
        let is_solid = self.style.depth.write
            && self.style.polygon_mode == PolygonMode::Fill
            && !self.style.is_glass();
        match &self.primitive {
            Primitive::Mesh(mesh) => is_solid && mesh.array.elements() == Elements::Triangles,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct StateKey(u32);

impl StateKey {
    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Default)]
pub(crate) struct States(IndexSet<State>);

impl States {
    pub(crate) fn intern(&mut self, state: State) -> StateKey {
        StateKey(self.0.insert_full(state).0 as u32)
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = &State> {
        self.0.iter()
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }
}

impl std::ops::Index<StateKey> for States {
    type Output = State;

    #[inline]
    fn index(&self, key: StateKey) -> &State {
        &self.0[key.index()]
    }
}
