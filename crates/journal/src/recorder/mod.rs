//! The recorder writes each draw into the log, as records in their final form.
//!
//! It only reads the [`DrawState`]. Most draws take the *quick path* of `quick/`, and the rest
//! the general one of `streamed.rs`, `meshes.rs`, `coverage.rs` and `replay.rs`. `layers/` draws
//! finished layers.

mod clips;
mod coverage;
mod footprint;
mod layers;
mod lighting;
mod meshes;
mod premultiplied;
mod quick;
mod recent;
mod replay;
mod states;
mod streamed;
mod textures;

use daybook_base::Id;
use rustc_hash::FxHashMap;

pub(crate) use coverage::MaskGrid;
pub(crate) use footprint::{Outcome, Overhang, project, project_in};
pub(crate) use layers::Picture;
pub(crate) use meshes::MeshDraw;
pub(crate) use replay::{Block, Piece};
pub(crate) use streamed::ListOf;

use crate::log::Log;
use crate::record::{IN_HEAP, NONE, STREAM_TEXEL_BYTES};
use crate::resource::{Atlas, Heap};
use crate::state::DrawState;
use crate::{Mask, Shader};

pub(crate) struct Recorder {
    pub(crate) log: Log,
    pub(crate) atlas: Atlas,
    pub(crate) heap: Heap,
    /// Tells this log from every other.
    flush: Id,
    quick: quick::Quick,
    states: states::StateCache,
    textures: textures::TextureCache,
    clips: clips::ClipLinks,
    replays: replay::ReplayCache,
    layers: layers::LayerCache,
    lighting: lighting::LightingCache,
    /// The link to the joints that a mesh was last skinned with.
    latest_joints: u32,
    /// Kept for its memory.
    copies_in_view: Vec<std::ops::Range<u32>>,
    /// Where in the table the coverage of each mask is, and the stretches of each gradient.
    shared: FxHashMap<Id, u32>,
    /// The link to the uniforms that a hook was last drawn with.
    uniforms: Option<(Id, u32)>,
}

impl Recorder {
    pub(crate) fn new() -> Self {
        Self {
            log: Log::default(),
            atlas: Atlas::default(),
            heap: Heap::default(),
            flush: Id::next(),
            quick: quick::Quick::default(),
            states: states::StateCache::default(),
            textures: textures::TextureCache::default(),
            clips: clips::ClipLinks::default(),
            replays: replay::ReplayCache::default(),
            layers: layers::LayerCache::default(),
            lighting: lighting::LightingCache::default(),
            latest_joints: 0,
            copies_in_view: Vec::new(),
            shared: FxHashMap::default(),
            uniforms: None,
        }
    }

    /// Empties the log, and forgets all that refers to it.
    pub(crate) fn start_next_log(&mut self, max_heap_texels: u32) {
        self.log.clear();
        self.atlas.end_flush();
        self.heap.end_flush(max_heap_texels);
        self.flush = Id::next();
        self.quick = quick::Quick::default();
        self.states.clear();
        self.textures.clear();
        self.clips.clear();
        self.replays.clear();
        self.layers.clear();
        self.lighting.clear();
        self.shared.clear();
        self.uniforms = None;
    }

    /// Counts a draw that does not take the quick path. False if there is no use in logging it.
    #[inline]
    pub(crate) fn begin_draw(&mut self) -> bool {
        self.log.end_run();
        self.log.stats.entries += 1;
        self.log.overflow.is_none()
    }

    /// The address of a mask's coverage. It moves to the heap when a second flush draws it.
    fn mask_address(&mut self, mask: &Mask) -> u32 {
        if mask.is_drawn_again(self.flush) {
            return IN_HEAP
                | self.heap.place(mask.id(), mask.texels()).wrapping_mul(STREAM_TEXEL_BYTES);
        }
        let link =
            self.shared.entry(mask.id()).or_insert_with(|| self.log.table.push(mask.texels()));
        link.wrapping_mul(STREAM_TEXEL_BYTES)
    }

    /// The link to the current values of the hook's uniforms, if it has any.
    #[inline]
    fn uniforms_link(&mut self, state: &DrawState, shader: Option<&Shader>) -> u32 {
        let Some(shader) = shader.filter(|shader| shader.has_uniforms()) else { return NONE };
        let texels = shader.used_words(state.materials.uniforms(shader)).as_chunks().0;
        let table = &mut self.log.table;
        let unchanged = self
            .uniforms
            .filter(|&(id, link)| id == shader.id() && table.texels(link, texels.len()) == texels);
        self.uniforms.insert(unchanged.unwrap_or_else(|| (shader.id(), table.push(texels)))).1
    }
}
