//! Copies of textures, patched up to the revision that a flush asks for. Mipmaps are made when a
//! sampler first needs them, so a texture that never has them pays nothing.

use std::collections::hash_map::Entry;
use std::rc::Rc;

use daybook_base::{Filter, Id, Sampler, Wrap};
use daybook_journal::DrawError;
use daybook_journal::PixelRect;
use daybook_journal::ir::{Cache, Origin, Patch, Revision, StorageFormat, TextureBinding};
use glam::UVec2;
use glow::{HasContext, PixelUnpackData, TEXTURE_2D, TEXTURE_2D_ARRAY, UNSIGNED_BYTE};
use rustc_hash::FxHashMap;

use crate::device::{Device, unknown};
use crate::objects::{self, Object};
use crate::settings::Setting;
use crate::targets::Targets;

/// From `GL_EXT_texture_sRGB_decode`.
const TEXTURE_SRGB_DECODE: u32 = 0x8a48;
const SKIP_DECODE: u32 = 0x8a4a;

pub(crate) struct Textures {
    /// Each with the stamp of its revision.
    copies: Cache<Id, (TextureCopy, Option<Id>)>,
    /// The host's own, which are neither changed nor deleted.
    pub(crate) imported: Cache<Id, glow::Texture>,
    samplers: FxHashMap<(Sampler, StorageFormat), Object<objects::Sampler>>,
    /// Stands in for lost contents.
    transparent: TextureCopy,
}

impl Textures {
    pub(crate) fn new(gl: &Rc<Device>) -> Result<Self, DrawError> {
        let mut transparent = TextureCopy::new(gl, UVec2::ONE, None, StorageFormat::Rgba8)?;
        transparent.write(gl, PixelRect::new(0, 0, 1, 1), 0, &[0; 4]);
        let (copies, imported, samplers) = Default::default();
        Ok(Self { copies, imported, samplers, transparent })
    }

    pub(crate) fn upload(&mut self, gl: &Rc<Device>, revision: &Revision) -> Result<(), DrawError> {
        let storage = revision.storage();
        let (copy, stamp) = self.copies.get_or_create(storage.id(), || {
            let copy =
                TextureCopy::new(gl, storage.size_px(), storage.array_layers(), storage.format())?;
            Ok::<_, DrawError>((storage.liveness(), (copy, None)))
        })?;
        if *stamp != Some(revision.stamp()) {
            for Patch { region, layer, bytes, .. } in revision.patches_since(*stamp) {
                copy.write(gl, *region, *layer, bytes);
            }
            *stamp = Some(revision.stamp());
        }
        Ok(())
    }

    /// Binds a layer's texture and sampler. If that fails with [`DrawError::ContentsLost`], a
    /// transparent texture is bound in its place.
    pub(crate) fn bind(
        &mut self,
        gl: &Rc<Device>,
        unit: u32,
        binding: &TextureBinding,
        targets: &mut Targets,
    ) -> Result<(), DrawError> {
        let (id, mut sampler) = (binding.storage.id(), binding.sampler);
        let mipmapped = sampler.is_some_and(|sampler| sampler.mipmap.is_some());
        let found = match binding.storage.origin() {
            Origin::Pixels => {
                self.copies.get_mut(&id).map(|(copy, _)| copy.bind(gl, unit, mipmapped))
            }
            Origin::Target(_) => {
                targets.get(id).map(|target| target.color.bind(gl, unit, mipmapped))
            }
            Origin::Host => self.imported.get(&id).map(|&texture| {
                // It may have no mipmaps, and would then be black.
                sampler.iter_mut().for_each(|sampler| sampler.mipmap = None);
                gl.set(Setting::Texture { unit, target: TEXTURE_2D, texture: Some(texture) });
            }),
            other => return Err(unknown(other)),
        };
        let sampler = sampler
            .map(|sampler| self.sampler(gl, sampler, binding.storage.format()))
            .transpose()?;
        gl.set(Setting::Sampler { unit, sampler });
        if found.is_some() {
            return Ok(());
        }
        self.transparent.bind(gl, unit, false);
        binding.storage.check_missing()
    }

    fn sampler(
        &mut self,
        gl: &Rc<Device>,
        sampler: Sampler,
        format: StorageFormat,
    ) -> Result<glow::Sampler, DrawError> {
        Ok(match self.samplers.entry((sampler, format)) {
            Entry::Occupied(entry) => entry.get().name(),
            Entry::Vacant(entry) => entry.insert(create_sampler(gl, sampler, format)?).name(),
        })
    }

    pub(crate) fn sweep(&mut self) {
        self.copies.sweep(|_, _| {});
        self.imported.sweep(|_, _| {});
    }
}

/// OpenGL's three names for a format: as it is stored, and as it is uploaded.
pub(crate) struct Format {
    pub(crate) stored: u32,
    channels: u32,
    scalar: u32,
}

impl Format {
    pub(crate) fn of(format: StorageFormat) -> Result<Self, DrawError> {
        let (stored, channels, scalar) = match format {
            StorageFormat::Rgba8 => (glow::RGBA8, glow::RGBA, UNSIGNED_BYTE),
            StorageFormat::Rgba8Srgb => (glow::SRGB8_ALPHA8, glow::RGBA, UNSIGNED_BYTE),
            StorageFormat::Rgba16Float => (glow::RGBA16F, glow::RGBA, glow::HALF_FLOAT),
            StorageFormat::R8 => (glow::R8, glow::RED, UNSIGNED_BYTE),
            StorageFormat::Rgba32Uint => (glow::RGBA32UI, glow::RGBA_INTEGER, glow::UNSIGNED_INT),
            StorageFormat::Depth24 => {
                (glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT)
            }
            other => return Err(unknown(other)),
        };
        Ok(Self { stored, channels, scalar })
    }
}

/// A texture object of our own.
pub(crate) struct TextureCopy {
    object: Object<objects::Texture>,
    target: u32,
    /// The format of uploads, and the size of one of their pixels.
    channels: u32,
    scalar: u32,
    pixel_bytes: usize,
    mipmaps_are_fresh: bool,
}

impl TextureCopy {
    /// A texture of undefined contents.
    pub(crate) fn new(
        gl: &Rc<Device>,
        size_px: UVec2,
        array_layers: Option<u32>,
        format: StorageFormat,
    ) -> Result<Self, DrawError> {
        let (side, limit) = (size_px.max_element(), gl.limits.max_texture_side_px);
        DrawError::check_limit("the side of a texture or target", side.into(), limit.into())?;
        let Format { stored, channels, scalar } = Format::of(format)?;
        let stored = stored as i32;
        let target = if array_layers.is_some() { TEXTURE_2D_ARRAY } else { TEXTURE_2D };
        let object = Object::<objects::Texture>::new(gl)?;
        gl.edit_texture(0, target, object.name());
        let ([width, height], none) = (size_px.as_ivec2().to_array(), PixelUnpackData::Slice(None));
        // SAFETY: the context is current, and no pixels are read.
        unsafe {
            match array_layers.map(|layers| layers as i32) {
                Some(layers) => gl.tex_image_3d(
                    target, 0, stored, width, height, layers, 0, channels, scalar, none,
                ),
                None => {
                    gl.tex_image_2d(target, 0, stored, width, height, 0, channels, scalar, none);
                }
            }
            // Drivers take the default filter as a hint to set aside room for mipmaps, and with any
            // but this one a texture of integers is incomplete.
            for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                gl.tex_parameter_i32(target, filter, glow::NEAREST as i32);
            }
        }
        gl.check()?;
        let pixel_bytes = format.pixel_bytes();
        Ok(Self { object, target, channels, scalar, pixel_bytes, mipmaps_are_fresh: false })
    }

    pub(crate) fn name(&self) -> glow::Texture {
        self.object.name()
    }

    pub(crate) fn mark_changed(&mut self) {
        self.mipmaps_are_fresh = false;
    }

    pub(crate) fn bind(&mut self, gl: &Device, unit: u32, mipmapped: bool) {
        gl.set(Setting::Texture { unit, target: self.target, texture: Some(self.name()) });
        if mipmapped && !self.mipmaps_are_fresh {
            gl.edit_texture(unit, self.target, self.name());
            // SAFETY: the context is current.
            unsafe { gl.generate_mipmap(self.target) };
            self.mipmaps_are_fresh = true;
        }
    }

    fn write(&mut self, gl: &Device, region: PixelRect, layer: u32, bytes: &[u8]) {
        let &mut Self { target, channels, scalar, pixel_bytes, .. } = self;
        let bytes = &bytes[..region.size.x as usize * region.size.y as usize * pixel_bytes];
        let [[x, y], [width, height]] =
            [region.origin, region.size].map(|v| v.as_ivec2().to_array());
        let pixels = PixelUnpackData::Slice(Some(bytes));
        gl.edit_texture(0, target, self.name());
        // SAFETY: the context is current, rows are unpacked tightly, and `bytes` holds them all.
        unsafe {
            if target == TEXTURE_2D {
                gl.tex_sub_image_2d(target, 0, x, y, width, height, channels, scalar, pixels);
            } else {
                let z = layer as i32;
                gl.tex_sub_image_3d(target, 0, x, y, z, width, height, 1, channels, scalar, pixels);
            }
        }
        gl.count_upload(bytes);
        self.mark_changed();
    }
}

fn create_sampler(
    gl: &Rc<Device>,
    sampler: Sampler,
    format: StorageFormat,
) -> Result<Object<objects::Sampler>, DrawError> {
    let filter = |within_level, between_levels| match (within_level, between_levels) {
        (Filter::Nearest, None) => glow::NEAREST,
        (Filter::Linear, None) => glow::LINEAR,
        (Filter::Nearest, Some(Filter::Nearest)) => glow::NEAREST_MIPMAP_NEAREST,
        (Filter::Linear, Some(Filter::Nearest)) => glow::LINEAR_MIPMAP_NEAREST,
        (Filter::Nearest, Some(Filter::Linear)) => glow::NEAREST_MIPMAP_LINEAR,
        (Filter::Linear, Some(Filter::Linear)) => glow::LINEAR_MIPMAP_LINEAR,
    };
    let wrap = |wrap| match wrap {
        Wrap::Clamp => glow::CLAMP_TO_EDGE,
        Wrap::Repeat => glow::REPEAT,
        Wrap::Mirror => glow::MIRRORED_REPEAT,
    };
    let object = Object::<objects::Sampler>::new(gl)?;
    // A host's texture may be sRGB, and its bytes are to be taken as they are.
    let is_undecoded = format == StorageFormat::Rgba8 && gl.can_skip_srgb_decoding();
    let is_anisotropic = sampler.anisotropy() > 1 && gl.has_anisotropy();
    let extras = [
        is_undecoded.then_some((TEXTURE_SRGB_DECODE, SKIP_DECODE)),
        is_anisotropic.then_some((glow::TEXTURE_MAX_ANISOTROPY, sampler.anisotropy().into())),
        (format == StorageFormat::Depth24)
            .then_some((glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE)),
    ];
    let parameters = [
        (glow::TEXTURE_MIN_FILTER, filter(sampler.min, sampler.mipmap)),
        (glow::TEXTURE_MAG_FILTER, filter(sampler.mag, None)),
        (glow::TEXTURE_WRAP_S, wrap(sampler.wrap_u)),
        (glow::TEXTURE_WRAP_T, wrap(sampler.wrap_v)),
    ];
    for (name, value) in parameters.into_iter().chain(extras.into_iter().flatten()) {
        // SAFETY: the context is current.
        unsafe { gl.sampler_parameter_i32(object.name(), name, value as i32) };
    }
    Ok(object)
}
