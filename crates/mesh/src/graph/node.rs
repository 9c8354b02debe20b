//! What a node is once it has been prepared. There are three kinds: sources make faces, stages
//! change the faces of their inputs, and routes only say where faces are to be found.

use std::ops::Range;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::data::block::{Block, Vertex};
use crate::error::Result;
use crate::graph::carried::Carried;
use crate::graph::lock;
use crate::graph::route::Route;
use crate::graph::topology::Topology;
use crate::graph::topology::pieces;
use crate::{Channels, Image, Mesh};

/// What a node's parents need to know without visiting its faces.
#[derive(Clone, Debug)]
pub(crate) struct Summary {
    pub topology: Topology,
    pub channels: Channels,
    pub textures: usize,
    /// How many quads to ask for at a time. Vertices are shared only within a block.
    pub block_faces: u64,
    /// About how many faces the sources make for each one that is asked for.
    pub effort: f64,
}

impl Summary {
    pub(crate) const BLOCK_FACES: u64 = 1 << 14;

    pub(crate) fn new(topology: Topology, channels: Channels) -> Self {
        Self { topology, channels, textures: 0, block_faces: Self::BLOCK_FACES, effort: 1.0 }
    }

    /// `faces` in blocks, which have fewer faces where those have many corners.
    pub(crate) fn blocks(&self, faces: Range<u64>) -> impl Iterator<Item = Range<u64>> + use<> {
        let quads_per_face = self.topology.triangles / self.topology.faces.max(1) / 2;
        pieces(faces, self.block_faces.div_ceil(quads_per_face.max(1)))
    }
}

pub(crate) struct Prepared {
    pub summary: Summary,
    pub operation: Operation,
    /// The node's own textures. Where it has none, its inputs are asked.
    pub textures: Option<Textures>,
}

pub(crate) type Textures = Box<dyn Fn(usize) -> Result<Option<Image>> + Send + Sync>;

pub(crate) enum Operation {
    Source(Box<dyn Source>),
    Stage(Box<dyn Stage>),
    Route(Route),
}

pub(crate) trait Source: Send + Sync {
    /// Fills the empty block `out` with `faces`.
    fn fill(&self, faces: Range<u64>, out: &mut Block) -> Result<()>;

    fn corner_count(&self, face: u64) -> usize;

    /// One corner, without the cost of a block. Channels that the source lacks are never read.
    fn vertex(&self, face: u64, corner: usize) -> Vertex;
}

pub(crate) trait Stage: Send + Sync {
    /// Calls `ask(input, faces)` for what `faces` are made from.
    fn needs(&self, faces: Range<u64>, ask: &mut dyn FnMut(usize, Range<u64>)) {
        ask(0, faces);
    }

    /// The channels that the inputs are to be given, if not the stage's own.
    fn reads(&self) -> Option<&Channels> {
        None
    }

    /// Turns `block`, which holds all that was asked for, into `faces`.
    fn apply(&self, faces: Range<u64>, block: &mut Block) -> Result<()>;
}

impl Prepared {
    pub(crate) fn source(summary: Summary, source: impl Source + 'static) -> Self {
        Self { summary, operation: Operation::Source(Box::new(source)), textures: None }
    }

    pub(crate) fn stage(summary: Summary, stage: impl Stage + 'static) -> Self {
        Self { summary, operation: Operation::Stage(Box::new(stage)), textures: None }
    }

    pub(crate) fn route(summary: Summary, route: Route) -> Self {
        Self { summary, operation: Operation::Route(route), textures: None }
    }

    /// A node that is the prepared `input` with `carried` applied. A run of these becomes one.
    pub(crate) fn carry(input: &Mesh, carried: Carried) -> Self {
        let mut summary = input.summary().clone();
        summary.channels.color |= carried.color.is_some();
        let route = match &input.ready().operation {
            Operation::Route(Route::Carry(mesh, own)) => {
                Route::Carry(mesh.clone(), carried.after(own))
            }
            _ => Route::Carry(input.clone(), carried),
        };
        Self::route(summary, route)
    }

    /// Gives the node textures that are made on demand, and once each: a node that is used many
    /// times then has one image and not many equal ones.
    pub(crate) fn with_textures(
        self,
        make: impl Fn(usize) -> Result<Option<Image>> + Send + Sync + 'static,
    ) -> Self {
        let made = Mutex::new(FxHashMap::<usize, Option<Image>>::default());
        let textures = move |index| {
            if let Some(image) = lock(&made).get(&index) {
                return Ok(image.clone());
            }
            let image = make(index)?;
            Ok(lock(&made).entry(index).or_insert(image).clone())
        };
        Self { textures: Some(Box::new(textures)), ..self }
    }
}
