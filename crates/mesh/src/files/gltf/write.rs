//! A GLB of one node, with one primitive for each surface. The primitives share their vertices.

use std::collections::HashMap;
use std::io::{self, Write};

use glam::Vec3;
use gltf::json::accessor::{FLOAT, UNSIGNED_INT, UNSIGNED_SHORT};
use gltf::json::buffer::{ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER};
use gltf::json::texture::{MagFilter, WrappingMode};
use serde_json::{Value, json};

use super::material::MIN_FILTERS;
use crate::error::check_limit;
use crate::files::error::Result;
use crate::files::save::Export;
use crate::{AlphaMode, Bounds, Color, Filter, Id, Image, Sampler, Surface, VertexData, Wrap};

pub(in crate::files) fn write(export: &Export, out: &mut dyn Write) -> Result<()> {
    let mut glb = Glb {
        root: json!({ "asset": { "version": "2.0", "generator": "Daybook" } }),
        binary: Vec::new(),
        images: HashMap::new(),
    };
    glb.add_scene(export)?;
    let json = glb.root.to_string();
    // The container adds three headers and some padding, and counts its length in 32 bits.
    check_limit("bytes for one GLB", (json.len() + glb.binary.len() + 40) as u64, u32::MAX.into())?;
    let container = gltf::Glb {
        header: gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 },
        json: json.as_bytes().into(),
        bin: (!glb.binary.is_empty()).then(|| glb.binary.into()),
    };
    Ok(container.to_writer(out).map_err(|error| match error {
        gltf::Error::Io(error) => error,
        other => io::Error::other(other),
    })?)
}

struct Glb {
    root: Value,
    binary: Vec<u8>,
    images: HashMap<Id, usize>,
}

impl Glb {
    fn add_scene(&mut self, export: &Export) -> Result<()> {
        let shared = self.add_vertices(&export.data);
        let mut primitives = Vec::new();
        for part in export.baked.parts() {
            let triangles =
                &export.triangles()[part.indices.start as usize / 3..part.indices.end as usize / 3];
            let image = part.image.as_ref().filter(|_| export.baked.channels().uv);
            let groups = match part.surface {
                Some(surface) => vec![(surface, triangles.to_vec())],
                None => by_opacity(triangles, &export.data.colors).into(),
            };
            for (surface, triangles) in groups.into_iter().filter(|group| !group.1.is_empty()) {
                let indices = triangles.as_flattened();
                let bytes = indices.iter().flat_map(|index| index.to_le_bytes());
                let view = self.add_view(bytes, Some(ELEMENT_ARRAY_BUFFER));
                let mut primitive = shared.clone();
                primitive["indices"] =
                    self.add_accessor(view, UNSIGNED_INT, "SCALAR", indices.len()).into();
                primitive["material"] = self.add_material(surface, image)?.into();
                primitives.push(primitive);
            }
        }
        self.add("meshes", json!({ "primitives": primitives }));
        self.add("nodes", json!({ "mesh": 0 }));
        self.root["scene"] = self.add("scenes", json!({ "nodes": [0] })).into();
        self.add("buffers", json!({ "byteLength": self.binary.len() }));
        Ok(())
    }

    /// Returns a primitive that has only its attributes and morph target.
    fn add_vertices(&mut self, data: &VertexData) -> Value {
        let mut primitive =
            json!({ "attributes": { "POSITION": self.add_points(&data.positions) } });
        if !data.end_positions.is_empty() {
            let change = |starts: &[Vec3], ends: &[Vec3]| -> Vec<Vec3> {
                starts.iter().zip(ends).map(|(start, end)| end - start).collect()
            };
            let mut target = json!({ "POSITION": self.add_points(&change(&data.positions, &data.end_positions)) });
            if !data.end_normals.is_empty() {
                target["NORMAL"] =
                    self.add_floats(&change(&data.normals, &data.end_normals), "VEC3").into();
            }
            primitive["targets"] = json!([target]);
        }
        let attributes = &mut primitive["attributes"];
        if !data.normals.is_empty() {
            attributes["NORMAL"] = self.add_floats(&data.normals, "VEC3").into();
        }
        if !data.uvs.is_empty() {
            attributes["TEXCOORD_0"] = self.add_floats(&data.uvs, "VEC2").into();
        }
        if !data.colors.is_empty() {
            // glTF's colours are linear, where it takes 16 bits to tell our darkest levels apart.
            let levels =
                data.colors.iter().flat_map(|color| (color.to_linear() * 65535.0).to_array());
            let bytes = levels.flat_map(|level| (level.round() as u16).to_le_bytes());
            let view = self.add_view(bytes, Some(ARRAY_BUFFER));
            let accessor = self.add_accessor(view, UNSIGNED_SHORT, "VEC4", data.colors.len());
            self.root["accessors"][accessor]["normalized"] = true.into();
            attributes["COLOR_0"] = accessor.into();
        }
        primitive
    }

    /// An accessor with the bounds that the standard requires of positions.
    fn add_points(&mut self, points: &[Vec3]) -> usize {
        let accessor = self.add_floats(points, "VEC3");
        if let Some(Bounds { min, max }) = Bounds::from_points(points.iter().copied()) {
            self.root["accessors"][accessor]["min"] = json!(min.to_array());
            self.root["accessors"][accessor]["max"] = json!(max.to_array());
        }
        accessor
    }

    fn add_floats<T: bytemuck::Pod>(&mut self, vectors: &[T], shape: &str) -> usize {
        let floats: &[f32] = bytemuck::cast_slice(vectors);
        let view = self.add_view(floats.iter().flat_map(|x| x.to_le_bytes()), Some(ARRAY_BUFFER));
        self.add_accessor(view, FLOAT, shape, vectors.len())
    }

    fn add_accessor(&mut self, view: usize, component: u32, shape: &str, count: usize) -> usize {
        let accessor = json!({ "bufferView": view, "componentType": component, "type": shape, "count": count });
        self.add("accessors", accessor)
    }

    fn add_view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let start = self.binary.len().next_multiple_of(4);
        self.binary.resize(start, 0);
        self.binary.extend(bytes);
        let length = self.binary.len() - start;
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": length });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        self.add("bufferViews", view)
    }

    fn add_material(&mut self, surface: Surface, image: Option<&Image>) -> Result<usize> {
        let mut material = json!({
            "doubleSided": surface.double_sided,
            "pbrMetallicRoughness": { "metallicFactor": 0 },
        });
        match surface.alpha_mode {
            AlphaMode::Opaque => {}
            AlphaMode::Blend => material["alphaMode"] = "BLEND".into(),
            AlphaMode::Mask(cutoff) => {
                material["alphaMode"] = "MASK".into();
                material["alphaCutoff"] = (f64::from(cutoff) / 255.0).into();
            }
        }
        if let Some(image) = image {
            let sampler = self.add("samplers", sampler_json(surface.sampler));
            let texture = json!({ "source": self.add_image(image)?, "sampler": sampler });
            let info = json!({ "index": self.add("textures", texture) });
            material["pbrMetallicRoughness"]["baseColorTexture"] = info;
        }
        Ok(self.add("materials", material))
    }

    fn add_image(&mut self, image: &Image) -> Result<usize> {
        if !self.images.contains_key(&image.id()) {
            let view = self.add_view(image.encode_png().map_err(io::Error::other)?, None);
            let index = self.add("images", json!({ "bufferView": view, "mimeType": "image/png" }));
            self.images.insert(image.id(), index);
        }
        Ok(self.images[&image.id()])
    }

    /// Appends to one of the document's lists, and returns the new item's index.
    fn add(&mut self, list: &str, item: Value) -> usize {
        if let Value::Array(items) = &mut self.root[list] {
            items.push(item);
            return items.len() - 1;
        }
        self.root[list] = Value::Array(vec![item]);
        0
    }
}

/// Surfaces for triangles that have none. A primitive without a material would be opaque and fully
/// metallic, and one blended material for all would spoil the depth of those that are solid.
fn by_opacity(triangles: &[[u32; 3]], colors: &[Color]) -> [(Surface, Vec<[u32; 3]>); 2] {
    let is_solid = |&vertex: &u32| colors.get(vertex as usize).is_none_or(|color| color.a == 255);
    let (solid, translucent) = triangles.iter().partition(|triangle| triangle.iter().all(is_solid));
    [
        (Surface::default(), solid),
        (Surface::default().with_alpha_mode(AlphaMode::Blend), translucent),
    ]
}

fn sampler_json(sampler: Sampler) -> Value {
    let wrap = |wrap| match wrap {
        Wrap::Clamp => WrappingMode::ClampToEdge,
        Wrap::Repeat => WrappingMode::Repeat,
        Wrap::Mirror => WrappingMode::MirroredRepeat,
    };
    let min = MIN_FILTERS.iter().find(|min| (min.1, min.2) == (sampler.min, sampler.mipmap));
    let mag = if sampler.mag == Filter::Nearest { MagFilter::Nearest } else { MagFilter::Linear };
    json!({
        "minFilter": min.map(|min| min.0),
        "magFilter": mag,
        "wrapS": wrap(sampler.wrap_u),
        "wrapT": wrap(sampler.wrap_v),
    })
}
