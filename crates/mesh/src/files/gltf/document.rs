//! The JSON and the buffers of a glTF file, with every look-up checked.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io;

use serde_json::Value;

use super::compression::decode_view;
use super::schema::Root;
use crate::ModelWarning;
use crate::files::context::{Context, Purpose};
use crate::files::error::{ModelError, Result, malformed, unsupported};
use crate::files::text::{self, quoted};

/// The extensions that are read, and those that say nothing about the picture. Of a model's
/// variants, the default one is read.
const EXTENSIONS: [&str; 20] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_clearcoat",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
    "KHR_xmp",
    "KHR_xmp_json_ld",
];

pub(super) const JSON_CHUNK: [u8; 4] = *b"JSON";
pub(super) const BINARY_CHUNK: [u8; 4] = *b"BIN\0";

pub(super) struct Document<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The contents of the buffer views that are compressed.
    decoded: HashMap<usize, Vec<u8>>,
    /// The size of all of those, and of the buffers.
    pub stored_bytes: u64,
}

/// What a URI stands for.
pub(super) enum Resource<'a> {
    Embedded(Vec<u8>),
    File(Cow<'a, str>),
}

impl<'a> Resource<'a> {
    fn file_name(uri: &'a str) -> Option<Cow<'a, str>> {
        let is_data = uri.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"));
        let name = uri.strip_prefix("file://").unwrap_or(uri);
        (!is_data).then(|| percent_encoding::percent_decode_str(name).decode_utf8_lossy())
    }

    pub(super) fn parse(uri: &'a str) -> Result<Self> {
        if let Some(name) = Self::file_name(uri) {
            return Ok(Self::File(name));
        }
        let decoded = data_url::DataUrl::process(uri).ok().and_then(|url| url.decode_to_vec().ok());
        let damaged = || malformed(format!("the data URI {} is damaged", quoted(uri)));
        decoded.map(|(bytes, _)| Self::Embedded(bytes)).ok_or_else(damaged)
    }
}

impl<'a> Document<'a> {
    pub(super) fn parse(bytes: &'a [u8], context: &mut Context) -> Result<Self> {
        let (json, mut chunk) = split_container(bytes)?;
        let root = parse_json(&text::decode(json))?;
        for name in root.extensions_used.iter().filter(|name| !EXTENSIONS.contains(&name.as_str()))
        {
            context.note(format!("the extension {} was left out", quoted(name)));
        }
        let mut buffers = Vec::new();
        for (number, buffer) in root.buffers.iter().enumerate() {
            let no_data = || malformed(format!("buffer {number} has no data"));
            let is_fallback = buffer.extensions.meshopt.as_ref().is_some_and(|it| it.fallback);
            buffers.push(match buffer.uri.as_deref().map(Resource::parse).transpose()? {
                _ if is_fallback => Cow::default(),
                None => chunk.take().ok_or_else(no_data)?.into(),
                Some(Resource::Embedded(bytes)) => bytes.into(),
                Some(Resource::File(name)) => read_buffer(&name, context)?.into(),
            });
        }
        for uri in root.images.iter().filter_map(|image| image.uri.as_deref()) {
            if let Some(name) = Resource::file_name(uri) {
                context.mention(&name, None);
            }
        }
        let mut document = Self { root, buffers, decoded: HashMap::new(), stored_bytes: 0 };
        document.decode_views(context)?;
        let lengths = document.buffers.iter().map(|it| it.len());
        document.stored_bytes =
            lengths.chain(document.decoded.values().map(Vec::len)).sum::<usize>() as u64;
        Ok(document)
    }

    fn decode_views(&mut self, context: &mut Context) -> Result<()> {
        let views = self.root.buffer_views.iter().enumerate();
        let packed =
            views.filter_map(|(index, view)| Some((index, view.extensions.meshopt.as_ref()?)));
        for (_, it) in packed.clone() {
            context.count_bytes(it.count.saturating_mul(it.byte_stride as u64))?;
        }
        for (index, it) in packed {
            let bytes = self.part_of_buffer(index, it.buffer, it.byte_offset, it.byte_length)?;
            let damaged =
                || malformed(format!("the meshopt data of buffer view {index} is damaged"));
            self.decoded.insert(index, decode_view(it, bytes).ok_or_else(damaged)?);
        }
        Ok(())
    }

    /// The bytes of a buffer view, and its stride if it states one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>)> {
        let view = get("buffer view", &self.root.buffer_views, index)?;
        let bytes = match self.decoded.get(&index) {
            Some(bytes) => bytes,
            None => self.part_of_buffer(index, view.buffer, view.byte_offset, view.byte_length)?,
        };
        Ok((bytes, Some(view.byte_stride).filter(|&stride| stride > 0)))
    }

    fn part_of_buffer(&self, view: usize, number: usize, start: u64, length: u64) -> Result<&[u8]> {
        let buffer = get("buffer", &self.buffers, number)?;
        slice(buffer, start, length).ok_or_else(|| {
            let length = buffer.len();
            malformed(format!("buffer view {view} runs past the {length} bytes of buffer {number}"))
        })
    }
}

/// The item at `index` of a list whose items are called `what`.
pub(super) fn get<'a, T>(what: &str, list: &'a [T], index: usize) -> Result<&'a T> {
    list.get(index).ok_or_else(|| malformed(format!("there is no {what} {index}")))
}

pub(super) fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

/// The JSON and the binary chunk. The content decides, as files often have the other extension.
fn split_container(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let word = |index: usize| bytes.as_chunks().0.get(index).copied().map(u32::from_le_bytes);
    if let Some(version) = word(1).filter(|&version| version != 2) {
        return Err(unsupported(format!("this is GLB version {version}, and only 2 is read")));
    }
    let length = word(2).unwrap_or(0);
    let mut rest = bytes.get(12..length as usize).ok_or_else(|| {
        malformed(format!("the header claims {length} bytes, but the file has {}", bytes.len()))
    })?;
    let mut chunks = Vec::new();
    while let Some((&[a, b, c, d, kind @ ..], after)) = rest.split_first_chunk::<8>() {
        let split = after.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize);
        let (chunk, after) =
            split.ok_or_else(|| malformed("bad GLB: a chunk runs past its end"))?;
        chunks.extend([JSON_CHUNK, BINARY_CHUNK].contains(&kind).then_some((kind, chunk)));
        rest = after;
    }
    let find = |kind| chunks.iter().find(|chunk| chunk.0 == kind).map(|chunk| chunk.1);
    Ok((find(JSON_CHUNK).ok_or_else(|| malformed("bad GLB: it has no JSON"))?, find(BINARY_CHUNK)))
}

fn parse_json(text: &str) -> Result<Root> {
    let invalid = |cause| malformed(format!("this is not valid glTF: {cause}"));
    // The chunk should be padded with spaces, but some exporters use NUL.
    let mut value: Value = serde_json::from_str(text.trim_end_matches('\0')).map_err(invalid)?;
    let version = &value["asset"]["version"];
    if version.is_null() {
        return Err(malformed("this is not valid glTF: it has no `asset` with a `version`"));
    }
    if !version.as_str().is_some_and(|version| version.starts_with('2')) {
        return Err(unsupported(format!("this is glTF version {version}, and only 2 is read")));
    }
    let mut required = value["extensionsRequired"].as_array().into_iter().flatten();
    if let Some(name) = required.find(|name| !EXTENSIONS.iter().any(|known| name == known)) {
        return Err(unsupported(format!("it requires the extension {name}, which Daybook lacks")));
    }
    tidy(&mut value);
    serde_json::from_value(value).map_err(invalid)
}

/// The standard lets an integer be written `1.0`, and exporters write `null` for what they lack.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(tidy);
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Number(number) => {
            if let Some(float) = number.as_f64().filter(|&float| float == float as u32 as f64) {
                *number = (float as u32).into();
            }
        }
        _ => {}
    }
}

fn read_buffer(name: &str, context: &mut Context) -> Result<Vec<u8>> {
    let path = context.find(name, None, Purpose::Geometry).map_err(|warning| {
        let kind = match warning {
            ModelWarning::OutsideRoot { .. } => io::ErrorKind::PermissionDenied,
            _ => io::ErrorKind::NotFound,
        };
        ModelError::from(io::Error::new(kind, format!("its geometry cannot be read: {warning}")))
    })?;
    context.read(&path).map_err(|error| error.in_file(&path))
}
