//! Finds, for a draw that the depth test sorts, the draws with which its depths will be equal.

use daybook_base::Id;
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::log::{Log, Primitive, Run, Tie};

#[derive(Default)]
pub(super) struct Ties {
    /// For each state, whether its mesh is drawn in another state too. Most never are, and their
    /// instances need no look-up.
    has_rival: Vec<bool>,
    states_by_mesh: FxHashMap<Id, u32>,
}

impl Ties {
    pub(super) fn begin_flush(&mut self, log: &Log) {
        let meshes = || {
            log.states.iter().map(|state| match &state.primitive {
                Primitive::Mesh(mesh) if !state.style.is_caster => Some(mesh.array.id()),
                _ => None,
            })
        };
        self.states_by_mesh.clear();
        meshes().flatten().for_each(|mesh| *self.states_by_mesh.entry(mesh).or_default() += 1);
        // One state can also be in several draw calls, if it has several sets of slots.
        let has_sets = log.passes().all().iter().any(|pass| pass.slots.sets().len() > 1);
        self.has_rival.clear();
        self.has_rival.extend(
            meshes()
                .map(|mesh| mesh.is_some_and(|mesh| has_sets || self.states_by_mesh[&mesh] > 1)),
        );
    }

    /// What the draw that starts at `record` has in common with those that it must stay behind.
    #[inline]
    pub(super) fn of(&self, log: &Log, run: &Run, record: u32) -> Option<Tie> {
        match log.outline(run).map(|outline| outline.tie) {
            tie @ Some(Tie::Alike(_)) => tie,
            None => {
                let z = log.table.depth(log.records[record as usize].reference);
                Some(Tie::in_plane(Vec3::Z, Vec3::Z * z))
            }
            Some(Tie::FromRecord) if self.has_rival[run.state.index()] => {
                let Primitive::Mesh(mesh) = &log.states[run.state].primitive else { return None };
                let matrix = log.table.texels(log.records[record as usize].instance_matrix(), 4);
                Some(Tie::of((mesh.array.id(), matrix)))
            }
            Some(Tie::FromRecord) => None,
        }
    }
}
