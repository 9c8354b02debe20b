//! The JSON and the buffers of a glTF file, parsed by `gltf`, with every look-up checked.
//!
//! That crate's own accessors panic on a bad index or an empty count, and its validation refuses
//! sound files, such as those with quantised positions. So only its schema and container are used.

use std::borrow::Cow;
use std::io;

use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{self, Index, Root};
use serde_json::Value;

use crate::files::context::{Context, Purpose};
use crate::files::error::{ModelError, ModelWarning, Result, malformed, unsupported};
use crate::files::text::{self, quoted};

/// Those that a file may require. Of a material only the base colour is read, lit or not; and
/// lights, which Blender marks as required, are no more part of a mesh than cameras are.
const EXTENSIONS: [&str; 5] = [
    "KHR_lights_punctual",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub(super) struct Document<'a> {
    pub root: Root,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The size of all the buffers.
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
        let root = parse_json(&text::decode(&json))?;
        if root.extensions_used.iter().any(|name| name == "EXT_mesh_gpu_instancing") {
            context.note("the copies that EXT_mesh_gpu_instancing makes were left out");
        }
        let mut buffers = Vec::new();
        for (number, buffer) in root.buffers.iter().enumerate() {
            let no_data = || malformed(format!("buffer {number} has no data"));
            buffers.push(match buffer.uri.as_deref().map(Resource::parse).transpose()? {
                None => chunk.take().ok_or_else(no_data)?,
                Some(Resource::Embedded(bytes)) => bytes.into(),
                Some(Resource::File(name)) => read_buffer(&name, context)?.into(),
            });
        }
        for uri in root.images.iter().filter_map(|image| image.uri.as_deref()) {
            if let Some(name) = Resource::file_name(uri) {
                context.mention(&name, None);
            }
        }
        let stored_bytes = buffers.iter().map(|buffer| buffer.len() as u64).sum();
        Ok(Self { root, buffers, stored_bytes })
    }

    /// The item at `index` of the list whose items are called `what`.
    pub(super) fn get<T>(&self, what: &str, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| malformed(format!("there is no {what} {index}")))
    }

    /// The bytes of a buffer view, and its stride if it states one.
    pub(super) fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = self.get("buffer view", index)?;
        self.get("buffer", view.buffer)?;
        let buffer = &self.buffers[view.buffer.value()];
        let start = view.byte_offset.map_or(0, |offset| offset.0);
        let bytes = slice(buffer, start, view.byte_length.0).ok_or_else(|| {
            let (number, length) = (view.buffer, buffer.len());
            malformed(format!(
                "buffer view {index} runs past the {length} bytes of buffer {number}"
            ))
        })?;
        // Early exporters wrote a stride of zero for packed data.
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }
}

pub(super) fn slice(bytes: &[u8], start: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(start).ok()?..)?.get(..usize::try_from(length).ok()?)
}

pub(super) fn valid<T: Copy>(what: &str, value: Checked<T>) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(malformed(format!("there is an unknown {what}"))),
    }
}

type Chunk<'a> = Cow<'a, [u8]>;

/// The JSON and the binary chunk. The content decides, as files often have the other extension.
fn split_container(bytes: &[u8]) -> Result<(Chunk<'_>, Option<Chunk<'_>>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes.into(), None));
    }
    let word = |index: usize| bytes.as_chunks().0.get(index).copied().map(u32::from_le_bytes);
    if let Some(version) = word(1).filter(|&version| version != 2) {
        return Err(unsupported(format!("this is GLB version {version}, and only 2 is read")));
    }
    // `Glb::from_slice` overflows on a length that is less than the header's own.
    let length = word(2).unwrap_or(0);
    let whole =
        bytes.get(..length as usize).filter(|whole| whole.len() >= 12).ok_or_else(|| {
            malformed(format!("the header claims {length} bytes, but the file has {}", bytes.len()))
        })?;
    let glb =
        gltf::Glb::from_slice(whole).map_err(|cause| malformed(format!("bad GLB: {cause}")))?;
    Ok((glb.json, glb.bin))
}

fn parse_json(text: &str) -> Result<Root> {
    let invalid = |cause| malformed(format!("this is not valid glTF: {cause}"));
    // The chunk should be padded with spaces, but some exporters use NUL.
    let mut value: Value = serde_json::from_str(text.trim_end_matches('\0')).map_err(invalid)?;
    let version = &value["asset"]["version"];
    if !version.is_null() && !version.as_str().is_some_and(|version| version.starts_with('2')) {
        return Err(unsupported(format!("this is glTF version {version}, and only 2 is read")));
    }
    let mut required = value["extensionsRequired"].as_array().into_iter().flatten();
    if let Some(name) = required.find(|name| !EXTENSIONS.iter().any(|known| name == known)) {
        return Err(unsupported(format!("it requires the extension {name}, which Daybook lacks")));
    }
    mend_values(&mut value);
    mend_fields(&mut value);
    serde_json::from_value(value).map_err(invalid)
}

/// The standard lets `extras` be any value and an integer be written `1.0`; the crate does not.
fn mend_values(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.remove("extras");
            fields.values_mut().for_each(mend_values);
        }
        Value::Array(items) => items.iter_mut().for_each(mend_values),
        Value::Number(number) => {
            if let Some(float) = number.as_f64().filter(|&float| float == float as u32 as f64) {
                *number = (float as u32).into();
            }
        }
        _ => {}
    }
}

/// The crate's schema insists on fields that the standard and its extensions let a file omit.
fn mend_fields(root: &mut Value) {
    fn objects<'a>(
        root: &'a mut Value,
        list: &str,
    ) -> impl Iterator<Item = &'a mut serde_json::Map<String, Value>> {
        let items = root.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        items.filter_map(Value::as_object_mut)
    }
    if let Some(root) = root.as_object_mut() {
        root.retain(|key, _| !matches!(key.as_str(), "animations" | "cameras" | "skins"));
    }
    for scene in objects(root, "scenes") {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for mesh in objects(root, "meshes") {
        mesh.entry("primitives").or_insert(Value::Array(Vec::new()));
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
