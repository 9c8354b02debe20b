//! The walk over a flush's steps and its three levels. What cannot be drawn is left out and
//! reported, and the rest is drawn.

use std::sync::Arc;

use daybook_journal::DrawError;
use daybook_journal::ir::{
    Batches, Call, Geometry, MaterialBatch, Origin, Pass, PixelCopy, Step, Storage, TextureBinding,
};

use crate::bindings::{Bindings, Layers, kinds_of};
use crate::blit::{Blits, Effect};
use crate::commands::{Commands, State};
use crate::gpu::{Gpu, unknown};
use crate::image::{Image, extent, texel_at};
use crate::meshes::Meshes;
use crate::pipelines::Pipelines;
use crate::staging::{Staging, Transfer};
use crate::stream::Stream;
use crate::targets::{Canvas, Formats, begin_overwrite};
use crate::textures::Textures;

/// Everything on the device that lasts from flush to flush.
#[derive(Debug)]
pub(crate) struct Resources {
    pub(crate) textures: Textures,
    pub(crate) meshes: Meshes,
    pipelines: Pipelines,
    bindings: Bindings,
    blits: Blits,
    /// Kept for its memory.
    commands: Commands,
}

/// What a flush needs to itself until the device has drawn it.
#[derive(Debug, Default)]
pub(crate) struct Slot {
    pub(crate) staging: Staging,
    stream: Stream,
}

impl Resources {
    pub(crate) fn new(gpu: &Gpu) -> Result<Self, DrawError> {
        Ok(Self {
            textures: Textures::default(),
            meshes: Meshes::default(),
            pipelines: Pipelines::default(),
            bindings: Bindings::default(),
            blits: Blits::new(gpu)?,
            commands: Commands::default(),
        })
    }

    /// Encodes `batches`, and hands each pass into the screen to `draw_screen`. Those go to
    /// `screen`, unless they go straight into a host's pass.
    ///
    /// The inner error is the first reason why something was left out.
    pub(crate) fn encode(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        slot: &mut Slot,
        batches: &Batches,
        screen: Option<&wgpu::Texture>,
        mut draw_screen: impl FnMut(&mut Flush, &Pass) -> Result<(), DrawError>,
    ) -> Result<Option<DrawError>, DrawError> {
        self.sweep();
        let watch = gpu.watch();
        let transfer = Transfer::new(gpu, encoder, &mut slot.staging);
        let mut flush =
            Flush { resources: self, transfer, stream: &mut slot.stream, batches, error: None };
        let outcome = flush.stream.upload(&mut flush.transfer, batches).map(|()| {
            for step in batches.steps() {
                let outcome = match step {
                    Step::Upload(revision) => {
                        flush.resources.textures.upload(&mut flush.transfer, revision)
                    }
                    Step::UploadMesh(mesh) => {
                        flush.resources.meshes.upload(&mut flush.transfer, mesh)
                    }
                    Step::Pass(pass) => match &pass.target {
                        Some(target) => flush.draw_target(target, pass),
                        None => draw_screen(&mut flush, pass),
                    },
                    Step::Copy(copy) => flush.copy(copy, screen),
                    other => Err(unknown(other)),
                };
                flush.note(outcome);
            }
            flush.error.take()
        });
        drop(flush);
        self.meshes.drop_spares();
        gpu.verdict(watch).and(outcome)
    }

    /// Adds a draw over the whole target to `commands`.
    pub(crate) fn blit(
        &mut self,
        gpu: &mut Gpu,
        commands: &mut Commands,
        effect: Effect,
        formats: Formats,
        source: Option<&Arc<Image>>,
    ) -> Result<(), DrawError> {
        self.blits.draw(gpu, &mut self.bindings, commands, (effect, formats), source)
    }

    /// Encodes a pass that replaces all of `target`.
    pub(crate) fn overwrite(
        &mut self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        effect: Effect,
        source: &Arc<Image>,
        target: &wgpu::TextureView,
    ) -> Result<(), DrawError> {
        let formats = Formats::color_only(target.texture().format());
        let mut commands = Commands::default();
        self.blit(gpu, &mut commands, effect, formats, Some(source))?;
        commands.replay(&mut begin_overwrite(encoder, "daybook blit", target));
        Ok(())
    }

    /// Has wgpu check that a layer can sample `image`.
    #[cfg(feature = "host")]
    pub(crate) fn check_sampling(
        &mut self,
        gpu: &mut Gpu,
        image: &Arc<Image>,
    ) -> Result<(), DrawError> {
        self.bindings.bind_layers(
            gpu,
            &mut Commands::default(),
            crate::bindings::single_layer(Some(image)),
        )
    }

    /// Frees the copies of handles that are gone.
    fn sweep(&mut self) {
        self.textures.sweep();
        self.meshes.sweep();
        self.pipelines.sweep();
        self.bindings.sweep();
    }
}

/// One flush while it is encoded.
pub(crate) struct Flush<'a> {
    pub(crate) resources: &'a mut Resources,
    pub(crate) transfer: Transfer<'a>,
    stream: &'a mut Stream,
    batches: &'a Batches,
    error: Option<DrawError>,
}

impl Flush<'_> {
    fn note(&mut self, outcome: Result<(), DrawError>) {
        self.error = self.error.take().or(outcome.err());
    }

    pub(crate) fn draw_canvas(
        &mut self,
        canvas: &mut Canvas,
        pass: &Pass,
    ) -> Result<(), DrawError> {
        let formats = Formats::of(pass, canvas.msaa.samples())?;
        self.with_commands(pass, formats, |flush, commands| {
            let Transfer { gpu, encoder, .. } = &mut flush.transfer;
            commands.replay(&mut canvas.attachments.begin(
                gpu,
                encoder,
                &canvas.image,
                pass,
                formats,
            )?);
            Ok(())
        })
    }

    fn draw_target(&mut self, target: &Storage, pass: &Pass) -> Result<(), DrawError> {
        let outcome = pass.begin(self.resources.textures.get(target).is_some());
        self.note(outcome);
        let formats = Formats::of(pass, pass.samples)?;
        self.with_commands(pass, formats, |flush, commands| {
            let copy = flush.resources.textures.get_or_create(flush.transfer.gpu, target)?;
            copy.prepare_write(&mut flush.transfer, 0)?;
            let Transfer { gpu, encoder, .. } = &mut flush.transfer;
            commands.replay(&mut copy.attachments.begin(
                gpu,
                encoder,
                &copy.image,
                pass,
                formats,
            )?);
            Ok(())
        })
    }

    fn copy(&mut self, copy: &PixelCopy, screen: Option<&wgpu::Texture>) -> Result<(), DrawError> {
        let textures = &mut self.resources.textures;
        let from = match &copy.from {
            Some(storage) => {
                textures.get_or_create(self.transfer.gpu, storage)?.image.texture().clone()
            }
            None => screen.expect("a flush that reads the screen is given a canvas").clone(),
        };
        let to = textures.get_or_create(self.transfer.gpu, &copy.to)?;
        to.prepare_write(&mut self.transfer, 0)?;
        self.transfer.encoder.copy_texture_to_texture(
            texel_at(&from, copy.region.origin.x, copy.region.origin.y, 0),
            texel_at(to.image.texture(), copy.to_origin.x, copy.to_origin.y, 0),
            extent(copy.region.size, 1),
        );
        Ok(())
    }

    /// Records `pass`, and has `encode` replay it.
    fn with_commands(
        &mut self,
        pass: &Pass,
        formats: Formats,
        encode: impl FnOnce(&mut Self, &Commands) -> Result<(), DrawError>,
    ) -> Result<(), DrawError> {
        let mut commands = std::mem::take(&mut self.resources.commands);
        self.record(&mut commands, pass, formats);
        commands.add_to(&mut self.transfer.gpu.totals);
        let outcome = encode(self, &commands);
        commands.clear();
        self.resources.commands = commands;
        outcome
    }

    /// Adds the draws of `pass`, without its clears, to `commands`.
    pub(crate) fn record(&mut self, commands: &mut Commands, pass: &Pass, formats: Formats) {
        for layout in self.batches.layouts(pass) {
            for material in self.batches.materials(layout) {
                let outcome = self
                    .bind_material(commands, material, formats)
                    .and_then(|()| self.record_draws(commands, &layout.geometry, material));
                self.note(outcome);
            }
        }
    }

    fn bind_material(
        &mut self,
        commands: &mut Commands,
        material: &MaterialBatch,
        formats: Formats,
    ) -> Result<(), DrawError> {
        let mut layers = Layers::default();
        for binding in self.batches.textures(material) {
            layers.push((self.image_to_sample(binding)?, binding.sampler));
        }
        let (gpu, Resources { pipelines, bindings, .. }) =
            (&mut *self.transfer.gpu, &mut *self.resources);
        let pipeline = pipelines.get(gpu, bindings, material, kinds_of(&layers), formats)?;
        commands.set(State::Pipeline(pipeline));
        commands.set(State::Scissor(material.scissor));
        commands.set(State::BlendConstant(material.blend_constant));
        bindings.bind_layers(gpu, commands, layers)
    }

    fn record_draws(
        &mut self,
        commands: &mut Commands,
        geometry: &Geometry,
        material: &MaterialBatch,
    ) -> Result<(), DrawError> {
        let (gpu, Resources { meshes, bindings, .. }) =
            (&mut *self.transfer.gpu, &mut *self.resources);
        let stream = self.stream.group(gpu, bindings, material.block_bytes)?;
        if let Geometry::Mesh(array) = geometry {
            // A mesh is missing only if its upload failed, which has been noted.
            let (vertices, indices) =
                meshes.buffers(array, material.pipeline.topology).ok_or(DrawError::ContentsLost)?;
            commands.set(State::Vertices(vertices.clone()));
            commands.set(State::Indices(indices.clone()));
        }
        for draw in self.batches.draws(material) {
            let offsets = self.batches.uniform_offsets(draw).iter().copied().collect();
            commands.set(State::Stream(stream.clone(), offsets));
            match &draw.call {
                Call::Quads { count } => {
                    commands
                        .set(State::Indices(meshes.quad_indices(gpu, self.batches.max_quads())?));
                    commands.draw_indexed(0..6 * count, 1);
                }
                Call::Vertices { count } => commands.draw(*count),
                Call::Mesh { indices, instances } => {
                    commands.draw_indexed(indices.clone(), *instances);
                }
                other => return Err(unknown(other)),
            }
        }
        Ok(())
    }

    fn image_to_sample(&mut self, binding: &TextureBinding) -> Result<Arc<Image>, DrawError> {
        let Some(copy) = self.resources.textures.get(&binding.storage) else {
            // Pixels are missing only if their upload failed, which has been noted.
            if binding.storage.origin() == Origin::Pixels {
                return Err(DrawError::ContentsLost);
            }
            self.note(binding.storage.check_missing());
            return self.resources.textures.transparent(self.transfer.gpu).cloned();
        };
        // A host's texture is sampled with the mipmaps that it has.
        if binding.sampler.is_none_or(|sampler| sampler.mipmap.is_none())
            || binding.storage.origin() == Origin::Host
        {
            return Ok(Arc::clone(&copy.image));
        }
        let stale_layers = copy.prepare_mipmaps(&mut self.transfer)?;
        let image = Arc::clone(&copy.image);
        let Transfer { gpu, encoder, .. } = &mut self.transfer;
        for layer in stale_layers {
            for (level, [larger, smaller]) in (0..).zip(image.levels(layer).array_windows()) {
                let copy = image.copy_to_sample(gpu, encoder, layer, level)?;
                self.resources.overwrite(
                    gpu,
                    encoder,
                    Effect::Downsample,
                    copy.as_ref().unwrap_or(larger),
                    &smaller.view,
                )?;
            }
        }
        Ok(image)
    }
}
