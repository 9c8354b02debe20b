//! Turns each state of a flush, once, into what a backend binds, and holds it to the device's limits.

use bytemuck::Pod;

use crate::atlas::Atlas;
use crate::ir::{
    Batches, MaterialBatch, Origin, PackedMesh, Pass, Pipeline, Revision, Stencil, Step, Storage,
    TextureBinding, VertexLayout,
};
use crate::log::{Context, Log, Shape, State, StateKey};
use crate::material::Style;
use crate::shader::{Detail, MaterialBlock, Program, SceneBlock};
use crate::{Blend, ColorMask, DrawError, Limits, PixelFormat, PixelRect, Shader, Texture};

/// What stays the same throughout one flush.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub(super) log: &'a Log,
    pub(super) limits: &'a Limits,
    pub(super) table_start: u32,
    pub(super) is_tinted: bool,
}

pub(super) struct Resolved {
    /// Without its scissor and its draws.
    pub(super) material: MaterialBatch,
    pub(super) layers: usize,
    /// Of the scene, the material and the hook's values.
    pub(super) uniform_offsets: [u32; 3],
}

#[derive(Default)]
pub(super) struct Resolver {
    /// For each state that was asked for, its place in `resolved`, or `None` if it cannot be drawn.
    places: Vec<Option<Option<usize>>>,
    resolved: Vec<Resolved>,
    stencil_place: Option<usize>,
    scene_offsets: Vec<u32>,
    hook_offsets: Vec<u32>,
    /// Stands in for a texture beyond the limits, whose batch may hold other draws too.
    transparent: Option<Texture>,
}

impl Resolver {
    pub(super) fn begin(&mut self, Frame { log, limits, .. }: Frame<'_>, out: &mut Batches) {
        self.places.resize(log.states.len(), None);
        self.scene_offsets.extend(log.scenes.iter().map(|scene| push_block(out, limits, scene)));
        self.hook_offsets
            .extend(log.hook_values.iter().map(|words| push_block(out, limits, words)));
    }

    /// Lets go of all handles.
    pub(super) fn end(&mut self) {
        self.places.clear();
        self.resolved.clear();
        self.stencil_place = None;
        self.scene_offsets.clear();
        self.hook_offsets.clear();
    }

    /// Also adds the steps that have to come before the state's pass.
    pub(super) fn state(
        &mut self,
        key: StateKey,
        frame: Frame<'_>,
        atlas: &mut Atlas,
        out: &mut Batches,
    ) -> Option<&Resolved> {
        if self.places[key.index()].is_none() {
            let resolved = self.resolve(key, frame, atlas, out);
            let place = out.accept(resolved).map(|resolved| self.keep(resolved));
            self.places[key.index()] = Some(place);
        }
        self.places[key.index()]?.map(|place| &self.resolved[place])
    }

    /// The state in which clip shapes are drawn, but for its use of the stencil buffer.
    pub(super) fn stencil(&mut self, limits: &Limits, out: &mut Batches) -> &Resolved {
        let place = self.stencil_place.unwrap_or_else(|| {
            let state = State {
                context: Context { pass: 0, scene: 0, stencil: None },
                shape: Shape::Face,
                style: Style {
                    blend: Blend::REPLACE,
                    color_mask: ColorMask::NONE,
                    ..Style::default()
                },
                bindings: Default::default(),
                hook_values: None,
            };
            let material = material_batch(&state, Default::default(), Detail::Plain, false);
            let uniform_offsets = [push_block(out, limits, &SceneBlock::flat(0.5)), 0, 0];
            self.keep(Resolved { material, layers: 0, uniform_offsets })
        });
        &self.resolved[*self.stencil_place.insert(place)]
    }

    fn keep(&mut self, resolved: Resolved) -> usize {
        self.resolved.push(resolved);
        self.resolved.len() - 1
    }

    fn resolve(
        &mut self,
        key: StateKey,
        frame: Frame<'_>,
        atlas: &mut Atlas,
        out: &mut Batches,
    ) -> Result<Resolved, DrawError> {
        let Frame { log, limits, is_tinted, .. } = frame;
        let state = &log.states[key];
        let textures = state.bindings.each_ref().map(|binding| {
            let binding = binding.as_ref()?;
            let storage = self.prepare_texture(binding.revision(atlas), limits, out);
            Some(TextureBinding { storage, sampler: binding.sampler })
        });
        let uniform_offsets = [
            self.scene_offsets[state.context.scene as usize],
            push_block(out, limits, &MaterialBlock::new(state, &textures)),
            state.hook_values.map_or(0, |index| self.hook_offsets[index as usize]),
        ];
        let mut material =
            material_batch(state, textures, log.states.usage(key).detail_needed(true), is_tinted);
        if let Some(stencil) = state.context.stencil {
            material.pipeline.stencil = Stencil::Test;
            material.stencil_reference = log.stencils[stencil as usize].depth;
        }
        if let Shape::Mesh(mesh) = &state.shape {
            PackedMesh::check(&mesh.array, material.pipeline.topology, limits)?;
        }
        Ok(Resolved { material, layers: state.layers(), uniform_offsets })
    }

    fn prepare_texture(
        &mut self,
        mut revision: Revision,
        limits: &Limits,
        out: &mut Batches,
    ) -> Storage {
        if out.accept(check_storage(revision.storage(), limits)).is_none() {
            let create = || {
                Texture::new([1, 1], PixelFormat::Rgba8, &[0; 4]).expect("one pixel is a texture")
            };
            revision = self.transparent.get_or_insert_with(create).storage().revision();
        }
        let storage = revision.storage().clone();
        match storage.origin() {
            Origin::Pixels => out.steps.push(Step::Upload(revision)),
            Origin::Target(_) if storage.mark_drawn() => {
                let pass = Pass::new(Some(storage.clone()), storage.size_px());
                out.steps.push(Step::Pass(Pass { clear_color: Some([0.0; 4]), ..pass }));
            }
            Origin::Target(_) | Origin::Host => {}
        }
        storage
    }
}

fn material_batch(
    state: &State,
    textures: [Option<TextureBinding>; crate::ir::MAX_LAYERS],
    detail: Detail,
    is_tinted: bool,
) -> MaterialBatch {
    let style = &state.style;
    let (vertex_layout, is_mirrored) = match &state.shape {
        Shape::Mesh(mesh) => {
            let attributes = style.shader.as_ref().map_or(&[][..], Shader::attributes);
            (VertexLayout::of(mesh.array.channels(), attributes), mesh.is_mirrored)
        }
        _ => (VertexLayout::default(), false),
    };
    let program = Program::new(state, &textures, &vertex_layout, detail, is_tinted);
    let pipeline = Pipeline {
        program,
        vertex_layout,
        topology: program.primitive.topology(style.polygon_mode),
        blend: Some(style.blend.rules).filter(|_| !style.blend.replaces()),
        color_mask: style.color_mask,
        depth: style.depth,
        cull: style.cull,
        front_face: if is_mirrored { style.front_face.reversed() } else { style.front_face },
        stencil: Stencil::Off,
    };
    MaterialBatch {
        pipeline,
        textures,
        scissor: PixelRect::default(),
        blend_constant: crate::paint::premultiplied(style.blend.constant),
        stencil_reference: 0,
        shader: style.shader.clone(),
        draws: 0..0,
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

/// Adds a uniform block, and returns its offset.
pub(super) fn push_block(out: &mut Batches, limits: &Limits, block: &impl Pod) -> u32 {
    let offset =
        out.uniforms.len().next_multiple_of(limits.uniform_alignment_bytes.max(16) as usize);
    out.uniforms.resize(offset, 0);
    out.uniforms.extend_from_slice(bytemuck::bytes_of(block));
    offset as u32
}
