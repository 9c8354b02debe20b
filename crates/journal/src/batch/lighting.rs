//! Resolves what a lit or deformed draw binds besides its layers. [`Extras`] says what that is.

use std::convert::Infallible;

use daybook_base::{Filter, Id, Image, Sampler};
use daybook_mesh::{MapKind, VertexArray};
use glam::{Vec2, Vec3, Vec4};

use super::resolve::{Resolving, check_storage};
use crate::DrawError;
use crate::log::{MeshPart, Primitive, State};
use crate::material::Physical;
use crate::record::Texel;
use crate::resource::{Cache, Liveness, Storage, StorageFormat};
use crate::shader::{AmbienceBlock, Extras, PhysicalProgram};

/// Textures that are made from an image or a mesh, for as long as that lives.
#[derive(Default)]
pub(super) struct Derived {
    /// By whether they hold colours.
    images: Cache<(Id, bool), Storage>,
    morph_targets: Cache<Id, Storage>,
    /// For each scene, the offset of its block of ambience once that is written.
    ambience_offsets: Vec<Option<u32>>,
}

impl Derived {
    pub(super) fn begin_flush(&mut self, scenes: usize) {
        self.images.sweep(|_, _| {});
        self.morph_targets.sweep(|_, _| {});
        self.ambience_offsets.clear();
        self.ambience_offsets.resize(scenes, None);
    }

    fn image(&mut self, image: &Image, is_color: bool) -> Storage {
        let format = if is_color { StorageFormat::Rgba8Srgb } else { StorageFormat::Rgba8 };
        let create = || {
            Ok::<_, Infallible>((
                Liveness::from(image),
                Storage::filled(image.size_px(), format, image.rgba().into()),
            ))
        };
        let Ok(storage) = self.images.get_or_create((image.id(), is_color), create);
        storage.clone()
    }

    /// One texel for each vertex of each target: its displacement, and its normal's in 10 bits an
    /// axis.
    fn morph_targets(&mut self, array: &VertexArray) -> Storage {
        let texel = |position: &Vec3, normal: Option<&Vec3>| -> Texel {
            let turn =
                normal.map_or(Vec3::ZERO, |it| it.clamp(Vec3::splat(-2.0), Vec3::splat(2.0)));
            let ([x, y, z], turn) =
                (position.to_array().map(f32::to_bits), (turn * 255.0 + 512.5).as_uvec3());
            [x, y, z, turn.x | turn.y << 10 | turn.z << 20]
        };
        let texels = array.morph_targets().iter().flat_map(|target| {
            target
                .positions
                .iter()
                .enumerate()
                .map(|(vertex, it)| texel(it, target.normals.get(vertex)))
        });
        let create = || Ok::<_, Infallible>((array.into(), Storage::of_texels(texels.collect())));
        let Ok(storage) = self.morph_targets.get_or_create(array.id(), create);
        storage.clone()
    }
}

impl Resolving<'_> {
    /// What the state needs, with the textures for it in the order in which [`Extras`] counts them.
    pub(super) fn extras(
        &mut self,
        state: &State,
        textures: &mut Vec<(Storage, Option<Sampler>)>,
    ) -> Result<Extras, DrawError> {
        let (log, style) = (self.flush.log, &state.style);
        let scene = &log.scenes[state.scene as usize];
        let mesh = if let Primitive::Mesh(mesh) = &state.primitive { Some(mesh) } else { None };
        let mut extras = Extras {
            physical: style.physical.as_ref().map(|it| self.maps(it, mesh, textures)),
            ..Extras::default()
        };
        let finishes = extras.physical.map(|physical| physical.finishes);
        extras.has_environment = match finishes {
            Some(finishes) => finishes.is_sky || !finishes.is_unlit,
            None => style.is_lit() && scene.ambience.environment.is_some(),
        };
        if extras.has_environment {
            textures.push((scene.environment().texture().clone(), Some(Sampler::LINEAR)));
        }
        if let Some(target) =
            log.shadows.target().filter(|_| style.is_lit() && scene.ambience.has_shadows)
        {
            extras.has_shadows = true;
            textures.push((target.clone(), Some(Sampler::LINEAR)));
        }
        if style.is_glass() {
            let backdrop =
                log.passes().get(state.pass).backdrop.as_ref().map(|it| it.target.clone());
            let backdrop = backdrop.unwrap_or_else(|| self.transparent().storage().clone());
            textures.push((backdrop, Some(Sampler::LINEAR.with_mipmaps(Filter::Linear))));
        }
        if let Some(MeshPart { array, form, copies, .. }) = mesh {
            (extras.is_skinned, extras.is_morphed, extras.has_copies) =
                (form.is_skinned, form.is_morphed, copies.is_some());
            let targets = form.is_morphed.then(|| self.derived().morph_targets(array));
            for data in targets.into_iter().chain(copies.as_ref().map(|it| it.texture.clone())) {
                check_storage(&data, &self.flush.destination.limits)?;
                textures.push((data, None));
            }
        }
        Ok(extras)
    }

    /// A mesh's own texture takes the place of the base colour's map. Maps that read one image in
    /// one way share a binding.
    fn maps(
        &mut self,
        physical: &Physical,
        mesh: Option<&MeshPart>,
        textures: &mut Vec<(Storage, Option<Sampler>)>,
    ) -> PhysicalProgram {
        let part = mesh.map(|mesh| &mesh.array.parts()[mesh.part]);
        let own = part.and_then(|part| {
            Some((part.image.as_ref()?, part.surface?.sampler.with_anisotropy(true)))
        });
        let maps = MapKind::ALL.map(|kind| {
            let given =
                physical.maps[kind as usize].as_ref().map(|(image, sampler)| (image, *sampler));
            let (image, sampler) = own.filter(|_| kind == MapKind::BaseColor).or(given)?;
            let storage = self.derived().image(image, kind.is_color());
            let known =
                textures.iter().position(|it| (it.0.id(), it.1) == (storage.id(), Some(sampler)));
            Some(known.unwrap_or_else(|| {
                textures.push((storage, Some(sampler)));
                textures.len() - 1
            }) as u8)
        });
        PhysicalProgram { finishes: physical.finishes, maps }
    }

    /// The offsets of the blocks of ambience and of the physical material. Any does for one not in
    /// use.
    pub(super) fn lighting_blocks(&mut self, state: &State, extras: &Extras) -> [u32; 2] {
        let log = self.flush.log;
        let mut offsets = [0; 2];
        if extras.has_environment || extras.has_shadows {
            let known = self.derived().ambience_offsets[state.scene as usize];
            let block = || AmbienceBlock::new(&log.scenes[state.scene as usize], &log.shadows);
            offsets[0] = known.unwrap_or_else(|| self.push_block(&block()));
            self.derived().ambience_offsets[state.scene as usize] = Some(offsets[0]);
        }
        if let Some(physical) = &state.style.physical {
            let mut block = physical.block;
            if let Some(backdrop) = &log.passes().get(state.pass).backdrop {
                let scale: Vec2 = backdrop.area_px.size().recip();
                block.backdrop = Vec4::from((scale, -backdrop.area_px.min * scale));
            }
            offsets[1] = self.push_block(&block);
        }
        offsets
    }
}
