//! An accessor is checked against its buffers once, and then read in place, element by element.
//! Many primitives may share one, so each pays only for the elements that it uses.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;

use super::document::{Document, get, slice};
use super::schema::{
    self, BYTE, FLOAT, SHORT, Sparse, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT,
};
use crate::files::error::{Result, malformed};

/// A document's accessors, each opened when it is first needed.
pub(super) struct Accessors<'a> {
    pub document: &'a Document<'a>,
    opened: HashMap<usize, Rc<Accessor<'a>>>,
    lists: HashMap<usize, Arc<[f32]>>,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document) -> Self {
        Self { document, opened: HashMap::new(), lists: HashMap::new() }
    }

    pub(super) fn get(&mut self, index: usize) -> Result<Rc<Accessor<'a>>> {
        Ok(Rc::clone(match self.opened.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Rc::new(Accessor::new(self.document, index)?)),
        }))
    }

    /// All of an accessor's numbers, which must be finite. All who ask share the list.
    pub(super) fn numbers(&mut self, index: usize) -> Result<Arc<[f32]>> {
        if !self.lists.contains_key(&index) {
            let accessor = self.get(index)?;
            let all: Arc<[f32]> = (0..accessor.count).flat_map(|at| accessor.numbers(at)).collect();
            if !all.iter().all(|number| number.is_finite()) {
                return Err(malformed(format!("accessor {index} has a number that is not finite")));
            }
            self.lists.insert(index, all);
        }
        Ok(Arc::clone(&self.lists[&index]))
    }
}

pub(super) struct Accessor<'a> {
    pub count: usize,
    pub components: usize,
    component: u32,
    component_bytes: usize,
    normalized: bool,
    /// The elements and their stride; without them, all are zero.
    dense: Option<(Cow<'a, [u8]>, usize)>,
    /// The elements that a sparse accessor replaces.
    replaced: FxHashMap<usize, &'a [u8]>,
}

impl<'a> Accessor<'a> {
    fn new(document: &'a Document, index: usize) -> Result<Self> {
        let json = get("accessor", &document.root.accessors, index)?;
        let mut accessor = Self::of_shape(json)?;
        let (count, size) = (json.count, accessor.components * accessor.component_bytes);
        let too_long =
            || malformed(format!("accessor {index} claims {count} elements, more than its data"));
        // Zeros take no room, but they only ever stand beside elements that do. Draco's take
        // little.
        if count
            > document.stored_bytes.saturating_mul(if json.buffer_view.is_none() { 16 } else { 1 })
        {
            return Err(too_long());
        }
        if let Some(view) = json.buffer_view {
            let (bytes, stride) = document.view(view)?;
            let stride = stride.unwrap_or(size);
            if stride < size {
                return Err(malformed(format!("the elements of accessor {index} overlap")));
            }
            let last = count.checked_sub(1).map(|last| last.saturating_mul(stride as u64));
            let length = last.map_or(0, |last| last.saturating_add(size as u64));
            let bytes = slice(bytes, json.byte_offset, length).ok_or_else(too_long)?;
            accessor.dense = Some((bytes.into(), stride));
        }
        if let Some(sparse) = &json.sparse {
            accessor.replaced = replacements(document, sparse, size)?;
        }
        if accessor.replaced.keys().any(|&element| element as u64 >= count) {
            return Err(malformed(format!("accessor {index} replaces an element that it lacks")));
        }
        Ok(Self { count: count as usize, ..accessor })
    }

    /// An accessor of the shape that `json` gives, with an attribute of a Draco mesh for its data.
    pub(super) fn of_draco(
        json: &schema::Accessor,
        mesh: &draco_core::Mesh,
        id: u32,
    ) -> Result<Self> {
        let (shape, count) = (Self::of_shape(json)?, mesh.num_points());
        let missing = || malformed(format!("the Draco data has no attribute {id}"));
        let numbers =
            mesh.attribute_by_unique_id(id).ok_or_else(missing)?.read_f32s(count, shape.components);
        let (component, size) = (shape.component, shape.component_bytes);
        let stored = |number: f32| match component {
            FLOAT => number.to_le_bytes(),
            _ => (number as i32).to_le_bytes(),
        };
        let bytes = numbers.into_iter().flat_map(|number| stored(number).into_iter().take(size));
        Ok(Self { count, dense: Some((bytes.collect(), size * shape.components)), ..shape })
    }

    fn of_shape(json: &schema::Accessor) -> Result<Self> {
        let components = match json.r#type.as_str() {
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" | "MAT2" => 4,
            "MAT3" => 9,
            "MAT4" => 16,
            _ => return Err(malformed("there is an unknown accessor type")),
        };
        Ok(Self {
            count: 0,
            components,
            component: json.component_type,
            component_bytes: component_bytes(json.component_type)?,
            normalized: json.normalized,
            dense: None,
            replaced: FxHashMap::default(),
        })
    }

    pub(super) fn holds_indices(&self) -> bool {
        self.components == 1
            && [UNSIGNED_BYTE, UNSIGNED_SHORT, UNSIGNED_INT].contains(&self.component)
    }

    /// An element of an accessor that [holds indices](Self::holds_indices).
    #[inline]
    pub(super) fn index(&self, element: usize) -> u32 {
        self.bytes(element).map_or(0, unsigned)
    }

    /// An element's first four components, with zero for those that it lacks.
    #[inline]
    pub(super) fn vector(&self, element: usize) -> Vec4 {
        self.decode(self.bytes(element).unwrap_or_default(), self.normalized)
    }

    /// Like [`vector`](Self::vector), but whole numbers are fractions even if the file omits to
    /// say.
    pub(super) fn color(&self, element: usize) -> Vec4 {
        let color = self.decode(self.bytes(element).unwrap_or_default(), true);
        if self.components < 4 { color.with_w(1.0) } else { color }
    }

    /// All of an element's components.
    pub(super) fn numbers(&self, element: usize) -> impl Iterator<Item = f32> {
        let bytes = self.bytes(element).unwrap_or_default();
        let from =
            move |index: usize| bytes.get(index * self.component_bytes..).unwrap_or_default();
        (0..self.components).map(move |index| self.decode(from(index), self.normalized).x)
    }

    #[inline]
    fn decode(&self, bytes: &[u8], normalized: bool) -> Vec4 {
        let scaled =
            |value: f32, one: f32| if normalized { (value / one).max(-1.0) } else { value };
        match self.component {
            FLOAT => components(bytes, f32::from_le_bytes),
            BYTE => components(bytes, |it| scaled(i8::from_le_bytes(it).into(), 127.0)),
            UNSIGNED_BYTE => components(bytes, |[it]| scaled(it.into(), 255.0)),
            SHORT => components(bytes, |it| scaled(i16::from_le_bytes(it).into(), 32767.0)),
            UNSIGNED_SHORT => {
                components(bytes, |it| scaled(u16::from_le_bytes(it).into(), 65535.0))
            }
            _ => components(bytes, |it| u32::from_le_bytes(it) as f32),
        }
    }

    #[inline]
    fn bytes(&self, element: usize) -> Option<&[u8]> {
        let size = self.components * self.component_bytes;
        let dense =
            || self.dense.as_ref().map(|(bytes, stride)| &bytes[element * stride..][..size]);
        self.replaced.get(&element).copied().or_else(dense)
    }
}

fn component_bytes(component: u32) -> Result<usize> {
    match component {
        BYTE | UNSIGNED_BYTE => Ok(1),
        SHORT | UNSIGNED_SHORT => Ok(2),
        UNSIGNED_INT | FLOAT => Ok(4),
        _ => Err(malformed("there is an unknown component type")),
    }
}

fn replacements<'a>(
    document: &'a Document,
    Sparse { count, indices, values }: &Sparse,
    value_size: usize,
) -> Result<FxHashMap<usize, &'a [u8]>> {
    let packed = |view, start: u64, size: usize| {
        let bytes = slice(document.view(view)?.0, start, count.saturating_mul(size as u64));
        let too_long = || malformed(format!("a sparse accessor runs past buffer view {view}"));
        bytes.map(|bytes| bytes.chunks_exact(size)).ok_or_else(too_long)
    };
    let indices =
        packed(indices.buffer_view, indices.byte_offset, component_bytes(indices.component_type)?)?;
    let values = packed(values.buffer_view, values.byte_offset, value_size)?;
    Ok(indices.map(|index| unsigned(index) as usize).zip(values).collect())
}

/// The first four numbers of `N` bytes each, with zero for those that are missing.
#[inline]
fn components<const N: usize>(bytes: &[u8], read: impl Fn([u8; N]) -> f32) -> Vec4 {
    let numbers = bytes.as_chunks().0;
    std::array::from_fn(|index| numbers.get(index).copied().map_or(0.0, &read)).into()
}

/// A little-endian number of up to four bytes.
#[inline]
fn unsigned(bytes: &[u8]) -> u32 {
    match bytes.try_into() {
        Ok(word) => u32::from_le_bytes(word),
        Err(_) => bytes.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte)),
    }
}
