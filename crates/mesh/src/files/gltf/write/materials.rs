//! Materials, of which only what differs from glTF's defaults is written, and their images.

use std::collections::HashMap;
use std::io;

use glam::{Affine2, Vec2};
use serde_json::{Value, json};

use super::file::{Glb, set};
use super::named;
use crate::files::error::Result;
use crate::files::gltf::fields::{self, MAG_FILTERS, MAPS, MIN_FILTERS, WRAPS, theirs};
use crate::{AlphaMode, Channels, Id, Image, Map, MapKind, ModelData, Pbr, Sampler, Surface};

/// What a primitive's material is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    material: Option<usize>,
    surface: Option<Surface>,
    image: Option<Id>,
    has_uvs: [bool; 2],
}

pub(super) struct MaterialWriter<'a> {
    data: &'a ModelData,
    materials: HashMap<Key, usize>,
    textures: HashMap<(Id, Sampler), usize>,
    images: HashMap<Id, usize>,
}

impl<'a> MaterialWriter<'a> {
    pub(super) fn new(data: &'a ModelData) -> Self {
        let (materials, textures, images) = Default::default();
        Self { data, materials, textures, images }
    }

    /// The file's material for one of the model's, with a part's own surface and image laid over
    /// it. Every part gets one, since a part without would be rough metal.
    pub(super) fn add(
        &mut self,
        glb: &mut Glb,
        material: Option<usize>,
        (surface, image): (Option<Surface>, Option<&Image>),
        channels: &Channels,
    ) -> Result<usize> {
        let has_uvs = [channels.uv, channels.second_uv];
        let key = Key { material, surface, image: image.map(Image::id), has_uvs };
        if let Some(&known) = self.materials.get(&key) {
            return Ok(known);
        }
        let plain = || Pbr::default().with_roughness(1.0);
        let mut pbr = material.map_or_else(plain, |index| self.data.materials[index].clone());
        if let Some(surface) = surface {
            (pbr.alpha_mode, pbr.double_sided) =
                (surface.alpha_mode, pbr.double_sided || surface.double_sided);
            pbr.maps.extend(
                image.map(|it| (MapKind::BaseColor, Map::from(it).with_sampler(surface.sampler))),
            );
        }
        pbr.maps.retain(|_, map| has_uvs[usize::from(map.uses_second_uv)]);
        let json = self.material_json(glb, pbr)?;
        Ok(*self.materials.entry(key).or_insert(glb.add("/materials", json)))
    }

    fn material_json(&mut self, glb: &mut Glb, mut pbr: Pbr) -> Result<Value> {
        let mut json = named(&pbr.name, json!({ "doubleSided": pbr.double_sided }));
        for (&kind, map) in &pbr.maps {
            set(&mut json, theirs(&MAPS, kind).unwrap_or_default(), self.map_json(glb, map)?);
        }
        let strength = pbr.emissive.max_element();
        if strength > 1.0 {
            pbr.emissive /= strength;
            set(&mut json, fields::EMISSIVE_STRENGTH, strength.into());
        }
        let mut defaults = fields::default_material();
        for ((pointer, numbers), (_, default)) in
            fields::numbers(&mut pbr).into_iter().zip(fields::numbers(&mut defaults))
        {
            // A map's own number means nothing without the map.
            let map = pointer.rsplit_once('/').map(|it| it.0).filter(|it| it.ends_with("Texture"));
            if numbers != default && map.is_none_or(|map| json.pointer(map).is_some()) {
                set(
                    &mut json,
                    pointer,
                    if let [number] = numbers { json!(number) } else { json!(numbers) },
                );
            }
        }
        if pbr.is_unlit {
            set(&mut json, fields::UNLIT, json!({}));
        }
        match pbr.alpha_mode {
            AlphaMode::Opaque => {}
            AlphaMode::Blend => json["alphaMode"] = "BLEND".into(),
            AlphaMode::Mask(cutoff) => {
                json["alphaMode"] = "MASK".into();
                json["alphaCutoff"] = (f64::from(cutoff) / 255.0).into();
            }
        }
        Ok(json)
    }

    fn map_json(&mut self, glb: &mut Glb, map: &Map) -> Result<Value> {
        let Map { image, sampler, uses_second_uv, transform } = map;
        if let std::collections::hash_map::Entry::Vacant(e) = self.images.entry(image.id()) {
            let view = glb.add_view(image.encode_png().map_err(io::Error::other)?, None);
            let index = glb.add("/images", json!({ "bufferView": view, "mimeType": "image/png" }));
            e.insert(index);
        }
        let index = *self.textures.entry((image.id(), *sampler)).or_insert_with(|| {
            let sampler = glb.add("/samplers", sampler_json(*sampler));
            glb.add("/textures", json!({ "source": self.images[&image.id()], "sampler": sampler }))
        });
        let mut json = json!({ "index": index, "texCoord": u32::from(*uses_second_uv) });
        if *transform != Affine2::IDENTITY {
            let across = transform.x_axis.normalize_or(Vec2::X);
            let scale = [transform.x_axis.length(), across.perp_dot(transform.y_axis)];
            let moved = json!({ "offset": transform.translation.to_array(), "rotation": -across.to_angle(), "scale": scale });
            set(&mut json, "/extensions/KHR_texture_transform", moved);
        }
        Ok(json)
    }
}

fn sampler_json(sampler: Sampler) -> Value {
    json!({
        "minFilter": theirs(&MIN_FILTERS, (sampler.min, sampler.mipmap)),
        "magFilter": theirs(&MAG_FILTERS, sampler.mag),
        "wrapS": theirs(&WRAPS, sampler.wrap_u),
        "wrapT": theirs(&WRAPS, sampler.wrap_v),
    })
}
