//! Of a glTF material, the base colour is read: its factor, its texture, and what alpha means.

use std::collections::HashMap;

use glam::{Affine2, Vec2, Vec4};
use gltf::json::texture::{Info, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self, Index};

use super::document::{Document, Resource, valid};
use crate::files::context::Context;
use crate::files::error::Result;
use crate::files::textures::{TILED, Textures};
use crate::{AlphaMode, Filter, Image, Sampler, Surface, Wrap};

/// Each of glTF's minifying filters, and ours with the filter between mipmap levels.
pub(super) const MIN_FILTERS: [(MinFilter, Filter, Option<Filter>); 6] = [
    (MinFilter::Nearest, Filter::Nearest, None),
    (MinFilter::Linear, Filter::Linear, None),
    (MinFilter::NearestMipmapNearest, Filter::Nearest, Some(Filter::Nearest)),
    (MinFilter::LinearMipmapNearest, Filter::Linear, Some(Filter::Nearest)),
    (MinFilter::NearestMipmapLinear, Filter::Nearest, Some(Filter::Linear)),
    (MinFilter::LinearMipmapLinear, Filter::Linear, Some(Filter::Linear)),
];

pub(super) struct Material {
    /// In linear light.
    pub factor: Vec4,
    /// Its texture, if any, is number 0: `image`.
    pub surface: Surface,
    pub image: Option<Image>,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

impl Material {
    /// What the specification gives a primitive without a material: white, opaque and one-sided.
    fn plain() -> Self {
        Self {
            factor: Vec4::ONE,
            surface: Surface::default(),
            image: None,
            uv_set: 0,
            uv_transform: Affine2::IDENTITY,
        }
    }
}

/// Decodes images as materials need them, so normal maps and the like cost nothing.
pub(super) struct Materials {
    textures: Textures,
    images: HashMap<usize, Option<Image>>,
}

impl Default for Materials {
    fn default() -> Self {
        Self { textures: Textures::ignoring_profiles(), images: HashMap::new() }
    }
}

impl Materials {
    pub(super) fn get(
        &mut self,
        document: &Document,
        index: Option<Index<json::Material>>,
        context: &mut Context,
    ) -> Result<Material> {
        let Some(index) = index else { return Ok(Material::plain()) };
        let json = document.get("material", index)?;
        let (factor, info) = base_color(json);
        let cutoff = json.alpha_cutoff.map_or(0.5, |cutoff| cutoff.0);
        let alpha_mode = match valid("alpha mode", json.alpha_mode)? {
            json::material::AlphaMode::Opaque => AlphaMode::Opaque,
            json::material::AlphaMode::Mask => AlphaMode::Mask((cutoff * 255.0).round() as u8),
            json::material::AlphaMode::Blend => AlphaMode::Blend,
        };
        let mut surface =
            Surface { alpha_mode, double_sided: json.double_sided, ..Surface::default() };
        let mut material = Material { factor, ..Material::plain() };
        if let Some(info) = info {
            let texture = document.get("texture", info.index)?;
            let sampler =
                texture.sampler.map(|index| document.get("sampler", index)).transpose()?;
            surface.sampler = sampler.map_or(TILED, convert_sampler);
            material.image = self.image(document, texture.source, context)?;
            surface.texture = material.image.as_ref().map(|_| 0);
            (material.uv_set, material.uv_transform) = uv_mapping(info);
        }
        Ok(Material { surface, ..material })
    }

    fn image(
        &mut self,
        document: &Document,
        index: Index<json::Image>,
        context: &mut Context,
    ) -> Result<Option<Image>> {
        if let Some(image) = self.images.get(&index.value()) {
            return Ok(image.clone());
        }
        // The crate's mark for a texture whose only image belongs to an extension.
        if index.value() == u32::MAX as usize {
            context.note("a texture that is neither PNG nor JPEG was left out");
            return Ok(None);
        }
        let json = document.get("image", index)?;
        let name = format!("image {index}");
        let image = match (json.buffer_view, json.uri.as_deref().map(Resource::parse)) {
            (Some(view), _) => self.textures.decode(document.view(view)?.0, name, context)?,
            (_, Some(Ok(Resource::Embedded(bytes)))) => {
                self.textures.decode(&bytes, name, context)?
            }
            (_, Some(Ok(Resource::File(file)))) => self.textures.load(&file, None, context)?,
            (_, Some(Err(_)) | None) => {
                context.note(format!("the data of {name} is missing or damaged"));
                None
            }
        };
        self.images.insert(index.value(), image.clone());
        Ok(image)
    }
}

/// Older Sketchfab downloads have their colours only in the specular-glossiness extension.
fn base_color(json: &json::Material) -> (Vec4, Option<&Info>) {
    let metallic = &json.pbr_metallic_roughness;
    match json.extensions.as_ref().and_then(|all| all.pbr_specular_glossiness.as_ref()) {
        Some(glossy) => (glossy.diffuse_factor.0.into(), glossy.diffuse_texture.as_ref()),
        None => (metallic.base_color_factor.0.into(), metallic.base_color_texture.as_ref()),
    }
}

/// Which set of coordinates a texture uses, and how they are moved.
fn uv_mapping(info: &Info) -> (u32, Affine2) {
    let Some(moved) = info.extensions.as_ref().and_then(|all| all.texture_transform.as_ref())
    else {
        return (info.tex_coord, Affine2::IDENTITY);
    };
    let (scale, offset) = (Vec2::from(moved.scale.0), Vec2::from(moved.offset.0));
    // The angle is counter-clockwise in the image, where `v` points down.
    let transform = Affine2::from_scale_angle_translation(scale, -moved.rotation.0, offset);
    (moved.tex_coord.unwrap_or(info.tex_coord), transform)
}

fn convert_sampler(json: &json::texture::Sampler) -> Sampler {
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let mut sampler = TILED.with_wrap(wrap(json.wrap_s), wrap(json.wrap_t));
    if json.mag_filter == Some(Valid(MagFilter::Nearest)) {
        sampler.mag = Filter::Nearest;
    }
    if let Some(filters) = MIN_FILTERS.iter().find(|min| json.min_filter == Some(Valid(min.0))) {
        (_, sampler.min, sampler.mipmap) = *filters;
    }
    sampler
}
