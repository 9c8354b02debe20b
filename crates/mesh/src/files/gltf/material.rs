//! A glTF material becomes a [`Pbr`]. Only those in use are read, and each image is decoded once.

use std::collections::{HashMap, HashSet};

use glam::{Affine2, Vec2};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::document::{Document, Resource, get};
use super::fields::{self, MAG_FILTERS, MAPS, MIN_FILTERS, WRAPS, ours};
use super::schema::{self, TextureUse};
use crate::files::context::Context;
use crate::files::error::{Result, malformed};
use crate::files::text::quoted;
use crate::files::textures::Textures;
use crate::{AlphaMode, Color, Image, Map, MapKind, Pbr, Sampler, Wrap};

const GLOSSY: &str = "/extensions/KHR_materials_pbrSpecularGlossiness";

/// The file's sets of texture coordinates that a material uses as its first and its second.
pub(super) type UvSets = [Option<u32>; 2];

pub(super) struct Materials<'a> {
    document: &'a Document<'a>,
    /// Those that have been read.
    pub all: Vec<(Pbr, UvSets)>,
    /// By the file's numbers, their places there.
    places: HashMap<Option<usize>, usize>,
    textures: Textures,
    images: HashMap<usize, Option<Image>>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        let (all, places, images) = Default::default();
        Self { document, all, places, textures: Textures::ignoring_profiles(), images }
    }

    /// The place of one of the file's materials, or of the one that stands for none.
    pub(super) fn place(&mut self, index: Option<usize>, context: &mut Context) -> Result<usize> {
        if !self.places.contains_key(&index) {
            let json = index.map(|index| get("material", &self.document.root.materials, index));
            let material = self.read(json.transpose()?.unwrap_or(&Value::Null), context)?;
            self.places.insert(index, self.all.len());
            self.all.push(material);
        }
        Ok(self.places[&index])
    }

    fn read(&mut self, json: &Value, context: &mut Context) -> Result<(Pbr, UvSets)> {
        let mut pbr = fields::default_material();
        for (pointer, numbers) in fields::numbers(&mut pbr) {
            read_numbers(json, pointer, numbers)?;
        }
        pbr.name = field(json, "/name")?.unwrap_or_default();
        pbr.emissive *= field(json, fields::EMISSIVE_STRENGTH)?.unwrap_or(1.0);
        pbr.is_unlit = json.pointer(fields::UNLIT).is_some();
        pbr.double_sided = field(json, "/doubleSided")?.unwrap_or(false);
        let cutoff: f32 = field(json, "/alphaCutoff")?.unwrap_or(0.5);
        pbr.alpha_mode = match field::<String>(json, "/alphaMode")?.as_deref() {
            None | Some("OPAQUE") => AlphaMode::Opaque,
            Some("MASK") => AlphaMode::Mask((cutoff * 255.0).round() as u8),
            Some("BLEND") => AlphaMode::Blend,
            Some(_) => return Err(malformed("there is an unknown alpha mode")),
        };
        let mut pointers = Vec::from(MAPS.map(|(pointer, kind)| (pointer.to_owned(), kind)));
        if json.pointer(GLOSSY).is_some() {
            let replaced = [MapKind::BaseColor, MapKind::MetallicRoughness, MapKind::SpecularColor];
            pointers.retain(|(_, kind)| !replaced.contains(kind));
            pointers.insert(0, (format!("{GLOSSY}/diffuseTexture"), MapKind::BaseColor));
            pointers
                .insert(1, (format!("{GLOSSY}/specularGlossinessTexture"), MapKind::SpecularColor));
        }
        let uv_sets = self.read_maps(json, &pointers, &mut pbr, context)?;
        if let Some(glossy) = json.pointer(GLOSSY) {
            self.convert_glossy(glossy, &mut pbr)?;
        }
        keep_within_limit(&mut pbr, context);
        Ok((pbr, uv_sets))
    }

    fn read_maps(
        &mut self,
        json: &Value,
        pointers: &[(String, MapKind)],
        pbr: &mut Pbr,
        context: &mut Context,
    ) -> Result<UvSets> {
        let mut uv_sets: UvSets = [None; 2];
        for (pointer, kind) in pointers {
            let Some(used) = field::<TextureUse>(json, pointer)? else { continue };
            let moved = &used.extensions.transform;
            let set = Some(moved.tex_coord.unwrap_or(used.tex_coord));
            // The first two sets keep their places wherever they can.
            let order = if set == Some(1) { [1, 0] } else { [0, 1] };
            let find = |wanted| order.into_iter().find(|&slot| uv_sets[slot] == wanted);
            let Some(slot) = find(set).or(find(None)) else {
                context.note(format!(
                    "{} was left out: it needs a third set of coordinates",
                    name_of(pointer)
                ));
                continue;
            };
            uv_sets[slot] = set;
            let texture = get("texture", &self.document.root.textures, used.index)?;
            let Some(image) = self.image_of(texture, context)? else { continue };
            let sampler =
                texture.sampler.map(|it| get("sampler", &self.document.root.samplers, it));
            // The angle is counter-clockwise in the image, where `v` points down.
            let scale = moved.scale.map_or(Vec2::ONE, Vec2::from);
            let map = Map {
                image,
                sampler: sampler.transpose()?.map_or(Map::SAMPLER, convert_sampler),
                uses_second_uv: slot == 1,
                transform: Affine2::from_scale_angle_translation(
                    scale,
                    -moved.rotation,
                    moved.offset.into(),
                ),
            };
            pbr.maps.insert(*kind, map);
        }
        Ok(uv_sets)
    }

    /// Older Sketchfab downloads give a specular colour and a glossiness. With an index of
    /// refraction of 0, that colour is exactly what a non-metal reflects.
    fn convert_glossy(&mut self, json: &Value, pbr: &mut Pbr) -> Result<()> {
        (pbr.base_color, pbr.specular_color) = (glam::Vec4::ONE, glam::Vec3::ONE);
        read_numbers(json, "/diffuseFactor", pbr.base_color.as_mut())?;
        read_numbers(json, "/specularFactor", pbr.specular_color.as_mut())?;
        let glossiness: f32 = field(json, "/glossinessFactor")?.unwrap_or(1.0);
        (pbr.metallic, pbr.ior, pbr.roughness) = (0.0, 0.0, 1.0 - glossiness);
        if let Some(map) = pbr.maps.get(&MapKind::SpecularColor).cloned() {
            let roughness =
                |x, y| (255.0 - glossiness * f32::from(map.image.pixel(x, y).a)).round() as u8;
            let image =
                Image::from_fn(map.image.size_px(), |x, y| Color::rgb(0, roughness(x, y), 0));
            let image =
                self.textures.count(image.expect("the size is that of an existing image"))?;
            pbr.maps.insert(MapKind::MetallicRoughness, Map { image, ..map });
            pbr.roughness = 1.0;
        }
        Ok(())
    }

    fn image_of(
        &mut self,
        texture: &schema::Texture,
        context: &mut Context,
    ) -> Result<Option<Image>> {
        let Some(index) = texture.source.or(texture.extensions.webp.as_ref().map(|it| it.source))
        else {
            context.note("a texture that is not PNG, JPEG or WebP was left out");
            return Ok(None);
        };
        if let Some(image) = self.images.get(&index) {
            return Ok(image.clone());
        }
        let json = get("image", &self.document.root.images, index)?;
        let name = format!("image {index}");
        let image = match (json.buffer_view, json.uri.as_deref().map(Resource::parse)) {
            (Some(view), _) => self.textures.decode(self.document.view(view)?.0, name, context)?,
            (_, Some(Ok(Resource::Embedded(bytes)))) => {
                self.textures.decode(&bytes, name, context)?
            }
            (_, Some(Ok(Resource::File(file)))) => self.textures.load(&file, None, context)?,
            (_, Some(Err(_)) | None) => {
                context.note(format!("the data of {name} is missing or damaged"));
                None
            }
        };
        self.images.insert(index, image.clone());
        Ok(image)
    }
}

/// The kinds of map are in the order of how much they show, so the last ones go.
fn keep_within_limit(pbr: &mut Pbr, context: &mut Context) {
    let mut images = HashSet::new();
    pbr.maps.retain(|&kind, map| {
        let key = (map.image.id(), map.sampler, kind.is_color());
        if images.len() < Pbr::MAX_IMAGES {
            images.insert(key);
        }
        if !images.contains(&key) {
            let (name, most) =
                (name_of(fields::theirs(&MAPS, kind).unwrap_or_default()), Pbr::MAX_IMAGES);
            context.note(format!("{name} was left out: a material has at most {most} images"));
        }
        images.contains(&key)
    });
}

fn name_of(pointer: &str) -> String {
    quoted(pointer.rsplit('/').next().unwrap_or_default())
}

fn field<T: DeserializeOwned>(json: &Value, pointer: &str) -> Result<Option<T>> {
    let value = json.pointer(pointer).map(T::deserialize).transpose();
    value.map_err(|cause| malformed(format!("a material's {} is wrong: {cause}", name_of(pointer))))
}

fn read_numbers(json: &Value, pointer: &str, numbers: &mut [f32]) -> Result<()> {
    let given = match numbers.len() {
        1 => field::<f32>(json, pointer)?.map(|number| vec![number]),
        _ => field::<Vec<f32>>(json, pointer)?,
    };
    let count = numbers.len();
    match given {
        Some(given) if given.len() != count => {
            Err(malformed(format!("a material's {} needs {count} numbers", name_of(pointer))))
        }
        Some(given) => {
            numbers.copy_from_slice(&given);
            Ok(())
        }
        None => Ok(()),
    }
}

fn convert_sampler(json: &schema::Sampler) -> Sampler {
    let wrap = |mode| ours(&WRAPS, mode).unwrap_or(Wrap::Repeat);
    let mut sampler = Map::SAMPLER.with_wrap(wrap(json.wrap_s), wrap(json.wrap_t));
    sampler.mag = ours(&MAG_FILTERS, json.mag_filter).unwrap_or(sampler.mag);
    (sampler.min, sampler.mipmap) =
        ours(&MIN_FILTERS, json.min_filter).unwrap_or((sampler.min, sampler.mipmap));
    sampler
}
