//! A GLB while it is put together: its JSON, and the one buffer that holds all of its data.

use std::collections::BTreeSet;
use std::io::Write;

use serde_json::{Value, json};

use crate::error::check_limit;
use crate::files::error::Result;
use crate::files::gltf::document::{BINARY_CHUNK, JSON_CHUNK};
use crate::files::gltf::schema::FLOAT;

/// What a buffer view is for, where that is drawing.
pub(super) const VERTICES: Option<u32> = Some(34962);
pub(super) const INDICES: Option<u32> = Some(34963);

pub(super) struct Glb {
    pub root: Value,
    binary: Vec<u8>,
}

/// The value at a JSON pointer, which is made if need be.
fn reach<'a>(json: &'a mut Value, pointer: &str) -> &'a mut Value {
    pointer.split('/').skip(1).fold(json, |value, key| match key.parse::<usize>() {
        Ok(index) => &mut value[index],
        Err(_) => &mut value[key],
    })
}

pub(super) fn set(json: &mut Value, pointer: &str, value: Value) {
    *reach(json, pointer) = value;
}

impl Glb {
    pub(super) fn new() -> Self {
        let asset = json!({ "version": "2.0", "generator": "Daybook" });
        Self { root: json!({ "asset": asset, "scene": 0, "scenes": [{}] }), binary: Vec::new() }
    }

    /// Appends to the list at a JSON pointer, and returns the new item's index.
    pub(super) fn add(&mut self, list: &str, item: Value) -> usize {
        match reach(&mut self.root, list) {
            Value::Array(items) => {
                items.push(item);
                items.len() - 1
            }
            none => {
                *none = Value::Array(vec![item]);
                0
            }
        }
    }

    pub(super) fn add_view(
        &mut self,
        bytes: impl IntoIterator<Item = u8>,
        target: Option<u32>,
    ) -> usize {
        let start = self.binary.len().next_multiple_of(4);
        self.binary.resize(start, 0);
        self.binary.extend(bytes);
        let mut view =
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start });
        target.inspect(|&target| view["target"] = target.into());
        self.add("/bufferViews", view)
    }

    /// An accessor of numbers that have `N` bytes each.
    pub(super) fn add_numbers<const N: usize>(
        &mut self,
        numbers: impl ExactSizeIterator<Item = [u8; N]>,
        component: u32,
        shape: &str,
        target: Option<u32>,
    ) -> usize {
        let count = numbers.len() / width(shape);
        let view = self.add_view(numbers.flatten(), target);
        self.add("/accessors", json!({ "bufferView": view, "componentType": component, "type": shape, "count": count }))
    }

    pub(super) fn add_floats(&mut self, floats: &[f32], shape: &str, target: Option<u32>) -> usize {
        self.add_numbers(floats.iter().map(|float| float.to_le_bytes()), FLOAT, shape, target)
    }

    /// The same, with the bounds that the standard requires of positions and of times.
    pub(super) fn add_bounded(
        &mut self,
        floats: &[f32],
        shape: &str,
        target: Option<u32>,
    ) -> usize {
        let (accessor, width) = (self.add_floats(floats, shape, target), width(shape));
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            let bound = |axis: usize| floats[axis..].iter().step_by(width).copied().reduce(pick);
            self.root["accessors"][accessor][key] = (0..width).map(bound).collect();
        }
        accessor
    }

    pub(super) fn write(mut self, out: &mut dyn Write) -> Result<()> {
        self.add("/buffers", json!({ "byteLength": self.binary.len() }));
        let mut used = BTreeSet::new();
        list_extensions(&self.root, &mut used);
        if !used.is_empty() {
            self.root["extensionsUsed"] = json!(used);
        }
        let mut json = self.root.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let length = (12 + 8 + json.len() + 8 + self.binary.len()) as u64;
        check_limit("bytes for one GLB", length, u32::MAX.into())?;
        out.write_all(
            [*b"glTF", 2u32.to_le_bytes(), (length as u32).to_le_bytes()].as_flattened(),
        )?;
        for (kind, chunk) in [(JSON_CHUNK, json), (BINARY_CHUNK, self.binary)] {
            out.write_all([(chunk.len() as u32).to_le_bytes(), kind].as_flattened())?;
            out.write_all(&chunk)?;
        }
        Ok(())
    }
}

fn width(shape: &str) -> usize {
    match shape {
        "VEC2" => 2,
        "VEC3" => 3,
        "VEC4" => 4,
        "MAT4" => 16,
        _ => 1,
    }
}

fn list_extensions(json: &Value, used: &mut BTreeSet<String>) {
    match json {
        Value::Array(items) => items.iter().for_each(|item| list_extensions(item, used)),
        Value::Object(fields) => {
            let names = fields.get("extensions").and_then(Value::as_object).into_iter();
            used.extend(names.flat_map(|names| names.keys().cloned()));
            fields.values().for_each(|field| list_extensions(field, used));
        }
        _ => {}
    }
}
