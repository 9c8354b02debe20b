//! Turns what a group asks for, once a pass, into what a backend binds, and holds it to the
//! device's limits. It also adds the uploads that have to come before the pass.

use bytemuck::{Pod, Zeroable};
use daybook_base::{Id, Sampler};
use daybook_mesh::Elements;
use rustc_hash::{FxHashMap, FxHashSet};

use super::lighting::Derived;
use super::pool::Pool;
use super::{Destination, max_stream_texels};
use crate::hook::UniformWords;
use crate::ir::{
    Batches, MAX_TEXTURES, MaterialBatch, Origin, PackedMesh, Pipeline, Revision, Step, Storage,
    TextureBinding, Topology, VertexLayout,
};
use crate::log::{Binding, Fixed, Log, MeshPart, PassLog, Primitive, Source, State, StateKey};
use crate::material::{MAX_LAYERS, premultiplied};
use crate::needs::Needs;
use crate::record::{MAX_SLOTS, NONE, STREAM_TEXEL_BYTES};
use crate::resource::{Atlas, Heap};
use crate::shader::{BLOCK_BYTES, MaterialBlock, Program, Sampling, SlotBlock};
use crate::{
    Cull, DrawError, JournalOptions, Limits, PixelFormat, PixelRect, PolygonMode, Shader, Texture,
};

/// What every device has.
const MAX_VERTEX_INPUTS: u64 = 16;

/// What stays the same throughout one flush.
#[derive(Clone, Copy)]
pub(super) struct Flush<'a> {
    pub(super) log: &'a Log,
    pub(super) destination: &'a Destination<'a>,
    pub(super) pool: &'a Pool,
    pub(super) options: JournalOptions,
    pub(super) table_start: u32,
}

/// What decides a group's program and textures.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub(super) state: StateKey,
    pub(super) set: u32,
    pub(super) slots: u16,
    pub(super) needs: Needs,
}

pub(super) struct Resolved {
    /// Without its scissor and its draws.
    pub(super) material: MaterialBatch,
    pub(super) layers: usize,
    /// Of the blocks of the scene, the material, the ambience and the physical material.
    pub(super) offsets: [u32; 4],
}

/// The memory that resolving keeps from one flush to the next.
#[derive(Default)]
pub(super) struct Resolver {
    /// For each request, its place in `resolved`, or `None` if it cannot be drawn.
    places: FxHashMap<Request, Option<usize>>,
    resolved: Vec<Resolved>,
    scene_offsets: Vec<u32>,
    /// The link to the uniforms that a block was last made of, and that block's offset.
    hook_block: Option<(u32, u32)>,
    /// The textures that have been uploaded for the current pass.
    uploaded: FxHashSet<Id>,
    meshes: FxHashSet<(Id, bool)>,
    /// Stands in for a picture without a page, and for a texture beyond the limits, whose batch may
    /// hold other draws too.
    transparent: Option<Texture>,
    transparent_array: Option<Texture>,
    derived: Derived,
    /// Kept for its memory.
    extra_textures: Vec<(Storage, Option<Sampler>)>,
}

/// A resolver at work on one flush. Dropping it lets go of all handles.
pub(super) struct Resolving<'a> {
    pub(super) flush: Flush<'a>,
    pub(super) out: &'a mut Batches,
    memory: &'a mut Resolver,
    atlas: &'a mut Atlas,
    heap: &'a mut Heap,
}

impl Resolver {
    pub(super) fn begin<'a>(
        &'a mut self,
        flush: Flush<'a>,
        atlas: &'a mut Atlas,
        heap: &'a mut Heap,
        out: &'a mut Batches,
    ) -> Resolving<'a> {
        self.derived.begin_flush(flush.log.scenes.len());
        let mut resolving = Resolving { flush, out, memory: self, atlas, heap };
        for scene in &flush.log.scenes {
            let offset = resolving.push_block(&scene.block);
            resolving.memory.scene_offsets.push(offset);
        }
        resolving
    }
}

impl Drop for Resolving<'_> {
    fn drop(&mut self) {
        let Resolver { places, resolved, scene_offsets, hook_block, meshes, .. } = self.memory;
        places.clear();
        resolved.clear();
        scene_offsets.clear();
        meshes.clear();
        *hook_block = None;
    }
}

impl Resolving<'_> {
    pub(super) fn begin_pass(&mut self) {
        self.memory.uploaded.clear();
    }

    /// The place of what `request` resolves to, unless it cannot be drawn.
    pub(super) fn resolve(&mut self, request: Request) -> Option<usize> {
        if let Some(&place) = self.memory.places.get(&request) {
            return place;
        }
        let resolved = self.build(request);
        let place = self.out.accept(resolved).map(|resolved| {
            self.memory.resolved.push(resolved);
            self.memory.resolved.len() - 1
        });
        self.memory.places.insert(request, place);
        place
    }

    pub(super) fn resolved(&mut self, place: usize) -> (&Resolved, &mut Batches) {
        (&self.memory.resolved[place], self.out)
    }

    pub(super) fn derived(&mut self) -> &mut Derived {
        &mut self.memory.derived
    }

    /// Adds a uniform block, and returns its offset.
    pub(super) fn push_block(&mut self, block: &impl Pod) -> u32 {
        let alignment = self.flush.destination.limits.uniform_alignment_bytes.max(16);
        let offset = self.out.uniforms.len().next_multiple_of(alignment as usize);
        self.out.uniforms.resize(offset, 0);
        self.out.uniforms.extend_from_slice(bytemuck::bytes_of(block));
        offset as u32
    }

    /// The offset of the block of a hook's uniforms. Without one, any offset does.
    pub(super) fn hook_block(&mut self, state: &State, link: u32, needs: Needs) -> u32 {
        let shader =
            state.style.shader.as_ref().filter(|_| link != NONE && !needs.has(Needs::UNIFORMS));
        let Some(shader) = shader else { return 0 };
        if let Some((_, offset)) = self.memory.hook_block.filter(|&(known, _)| known == link) {
            return offset;
        }
        let mut words: UniformWords = [0; _];
        let texels =
            self.flush.log.table.texels(link, shader.used_words(&words).len() / 4).as_flattened();
        words[..texels.len()].copy_from_slice(texels);
        let offset = self.push_block(&words);
        self.memory.hook_block = Some((link, offset));
        offset
    }

    /// Binds the textures in the order that [`Program`] numbers them in.
    fn build(&mut self, request: Request) -> Result<Resolved, DrawError> {
        let state = &self.flush.log.states[request.state];
        let (style, first_texture) = (&state.style, self.out.textures.len());
        let mut extra_textures = std::mem::take(&mut self.memory.extra_textures);
        let extras = self.extras(state, &mut extra_textures)?;
        let has_heap = state.is_replay || request.needs.has(Needs::MASKS);
        let room = MAX_TEXTURES.saturating_sub(extra_textures.len() + usize::from(has_heap));
        let mut block = MaterialBlock::new(style);
        let mut samplings = [None; MAX_LAYERS];
        samplings[0] = match &state.first_layer {
            Binding::Slots => self.bind_slots(
                request,
                self.flush.log.passes().get(state.pass),
                room as u32,
                &mut block.slots,
            ),
            Binding::Array(revision, sampler) => {
                block.slots[0] =
                    SlotBlock::new(&self.bind(revision.clone(), Some(*sampler)), *sampler, 0);
                Some(Sampling::Array(block.slots[0].filtering()))
            }
            Binding::Fixed(fixed) => Some(self.bind_fixed(fixed, 0, &mut block)),
        };
        for (layer, fixed) in (1..).zip(&state.later_layers) {
            samplings[layer] =
                fixed.as_ref().map(|fixed| self.bind_fixed(fixed, layer, &mut block));
        }
        if let Primitive::Effect(processing) = &state.primitive {
            for page in processing.pages {
                let revision = match page {
                    Some(page) => self.flush.pool.get(page).revision(),
                    None => self.transparent(),
                };
                self.bind(revision, Some(Sampler::LINEAR));
            }
        }
        for (storage, sampler) in extra_textures.drain(..) {
            self.bind(storage.revision(), sampler);
        }
        self.memory.extra_textures = extra_textures;
        if has_heap {
            self.bind_heap()?;
        }
        let bound = (self.out.textures.len() - first_texture) as u64;
        DrawError::check_limit("the number of textures in one draw", bound, MAX_TEXTURES as u64)?;

        let (mesh, attributes) = match &state.primitive {
            Primitive::Mesh(mesh) => {
                (Some(mesh), style.shader.as_ref().map_or(&[][..], Shader::attributes))
            }
            _ => (None, &[][..]),
        };
        let topology = topology(&state.primitive, style.polygon_mode);
        mesh.map(|mesh| self.upload_mesh(mesh, topology)).transpose()?;
        let vertex_layout = mesh
            .map(|mesh| VertexLayout::of(mesh.array.channels(), &extras, attributes))
            .unwrap_or_default();
        let inputs = vertex_layout.present().count_ones().into();
        DrawError::check_limit(
            "the number of a mesh's channels and attributes in one draw",
            inputs,
            MAX_VERTEX_INPUTS,
        )?;
        // Where no side is told from the other, a mirror image needs no pipeline of its own.
        let tells_sides = style.cull != Cull::None || style.is_lit() || style.shader.is_some();
        let is_mirrored = tells_sides && mesh.is_some_and(|mesh| mesh.form.is_mirrored);
        let program = Program::new(
            state,
            samplings,
            extras,
            request.needs,
            vertex_layout.present(),
            self.flush.options.tint_batches && !style.is_caster,
        );
        let material = MaterialBatch {
            pipeline: Pipeline {
                program,
                vertex_layout,
                topology,
                blend: Some(style.blend.rules)
                    .filter(|_| !style.blend.replaces() && !style.is_caster),
                color_mask: style.color_mask,
                depth: style.depth,
                cull: style.cull,
                front_face: if is_mirrored {
                    style.front_face.reversed()
                } else {
                    style.front_face
                },
            },
            block_bytes: &BLOCK_BYTES[..extras.block_count()],
            scissor: PixelRect::default(),
            blend_constant: premultiplied(style.blend.constant),
            shader: style.shader.clone(),
            textures: first_texture..self.out.textures.len(),
            draws: 0..0,
        };
        let [ambience, physical] = self.lighting_blocks(state, &extras);
        let offsets = [
            self.memory.scene_offsets[state.scene as usize],
            self.push_block(&block),
            ambience,
            physical,
        ];
        Ok(Resolved { material, layers: program.layer_count(), offsets })
    }

    /// Binds only the slots in use, and so tells the shader which binding each slot has.
    fn bind_slots(
        &mut self,
        request: Request,
        pass: &PassLog,
        room: u32,
        blocks: &mut [SlotBlock; MAX_SLOTS as usize],
    ) -> Option<Sampling> {
        let used = pass
            .slots
            .set(request.set)
            .iter()
            .enumerate()
            .filter(|(number, _)| request.slots >> number & 1 == 1);
        let (mut count, mut all) = (0, SlotBlock::zeroed());
        for (number, slot) in used {
            let revision = match &slot.source {
                Source::Page(page) => self.atlas.revision(*page),
                Source::Texture(revision) => revision.clone(),
            };
            blocks[number] =
                SlotBlock::new(&self.bind(revision, Some(slot.sampler)), slot.sampler, count);
            all = blocks[number].with_flags_of(all);
            count += 1;
        }
        if count == 1 {
            blocks[0] = all;
        }
        let last = self.out.textures.last().filter(|_| count > 0)?.clone();
        // There are programs for only a few counts, so that a new texture seldom needs a new one.
        let bindings = [1, 4]
            .into_iter()
            .find(|&most| count <= most)
            .unwrap_or(MAX_SLOTS.min(room).max(count));
        self.out.textures.extend((count..bindings).map(|_| last.clone()));
        let filtering = if count == 1 { all.filtering() } else { all.filtering().of_any_texture() };
        Some(Sampling::Slots(bindings as u8, filtering))
    }

    fn bind_fixed(&mut self, fixed: &Fixed, layer: usize, block: &mut MaterialBlock) -> Sampling {
        let storage = self.bind(fixed.revision.clone(), Some(fixed.sampler));
        block.set_fixed(layer, &storage, fixed);
        Sampling::fixed(&storage, fixed)
    }

    fn bind_heap(&mut self) -> Result<(), DrawError> {
        let limits = &self.flush.destination.limits;
        let [bytes, limit] = [self.heap.len(), max_stream_texels(limits)]
            .map(|texels| u64::from(texels) * u64::from(STREAM_TEXEL_BYTES));
        DrawError::check_limit(
            "the size in bytes of the recordings and kept paths in use",
            bytes,
            limit,
        )?;
        let revision = self.heap.revision(limits.max_texture_side_px);
        self.bind(revision, None);
        Ok(())
    }

    fn bind(&mut self, mut revision: Revision, sampler: Option<Sampler>) -> Storage {
        if self
            .out
            .accept(check_storage(revision.storage(), &self.flush.destination.limits))
            .is_none()
        {
            // The program has been told whether to expect an array.
            let create = || {
                Texture::array([1, 1], 1, PixelFormat::Rgba8, &[0; 4])
                    .expect("one pixel is a texture")
            };
            revision = match revision.storage().array_layers() {
                Some(_) => {
                    self.memory.transparent_array.get_or_insert_with(create).storage().revision()
                }
                None => self.transparent(),
            };
        }
        let storage = revision.storage().clone();
        if storage.origin() == Origin::Pixels && self.memory.uploaded.insert(storage.id()) {
            self.out.steps.push(Step::Upload(revision));
        }
        self.out.textures.push(TextureBinding { storage: storage.clone(), sampler });
        storage
    }

    pub(super) fn transparent(&mut self) -> Revision {
        let create =
            || Texture::new([1, 1], PixelFormat::Rgba8, &[0; 4]).expect("one pixel is a texture");
        self.memory.transparent.get_or_insert_with(create).storage().revision()
    }

    /// Baking a released mesh again runs a user's code, so it happens here and not in a backend.
    fn upload_mesh(
        &mut self,
        MeshPart { array, .. }: &MeshPart,
        topology: Topology,
    ) -> Result<(), DrawError> {
        let destination = self.flush.destination;
        PackedMesh::check(array, topology, &destination.limits)?;
        let key = (array.id(), topology == Topology::Lines);
        if !(destination.has_mesh)(array, topology) && !self.memory.meshes.contains(&key) {
            self.out.steps.push(Step::UploadMesh(PackedMesh::new(array, topology)?));
            self.memory.meshes.insert(key);
        }
        Ok(())
    }
}

fn topology(primitive: &Primitive, mode: PolygonMode) -> Topology {
    match (primitive, mode) {
        (Primitive::Mesh(mesh), _) if mesh.array.elements() == Elements::Points => Topology::Points,
        (Primitive::Mesh(mesh), PolygonMode::Fill) if mesh.array.elements() == Elements::Lines => {
            Topology::Lines
        }
        (Primitive::Point, _) | (_, PolygonMode::Points) => Topology::Points,
        (Primitive::Line, _) | (_, PolygonMode::Wireframe) => Topology::Lines,
        (_, PolygonMode::Fill) => Topology::Triangles,
    }
}

pub(super) fn check_storage(storage: &Storage, limits: &Limits) -> Result<(), DrawError> {
    DrawError::check_size(storage.size_px(), limits.max_texture_side_px)?;
    let layers = storage.array_layers().unwrap_or(1);
    DrawError::check_limit(
        "the number of array layers",
        layers.into(),
        limits.max_array_layers.into(),
    )
}
