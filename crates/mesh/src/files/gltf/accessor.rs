//! An accessor is checked against its buffers once, and then read in place, element by element.
//! Many primitives may share one, so each pays only for the elements that it uses.

use glam::Vec4;
use gltf::json::accessor::{ComponentType, sparse::Sparse};
use gltf::json::{self, Index};
use rustc_hash::FxHashMap;

use super::document::{Document, slice, valid};
use crate::files::error::{Result, malformed};

pub(super) struct Accessor<'a> {
    pub count: usize,
    pub components: usize,
    component: ComponentType,
    normalized: bool,
    /// The elements and their stride; without them, all are zero.
    dense: Option<(&'a [u8], usize)>,
    /// The elements that a sparse accessor replaces.
    replaced: FxHashMap<usize, &'a [u8]>,
}

impl<'a> Accessor<'a> {
    pub(super) fn new(document: &'a Document, index: Index<json::Accessor>) -> Result<Self> {
        let json = document.get("accessor", index)?;
        let component = valid("component type", json.component_type)?.0;
        let components = valid("accessor type", json.type_)?.multiplicity();
        let (count, size) = (json.count.0, components * component.size());
        let too_long =
            || malformed(format!("accessor {index} claims {count} elements, more than its data"));
        // Zeros take no room, but they only ever stand beside elements that do.
        if count > document.stored_bytes {
            return Err(too_long());
        }
        let dense = json.buffer_view.map(|view| {
            let (bytes, stride) = document.view(view)?;
            let stride = stride.unwrap_or(size);
            if stride < size {
                return Err(malformed(format!("the elements of accessor {index} overlap")));
            }
            let last = count.checked_sub(1).map(|last| last.saturating_mul(stride as u64));
            let length = last.map_or(0, |last| last.saturating_add(size as u64));
            let start = json.byte_offset.map_or(0, |offset| offset.0);
            Ok((slice(bytes, start, length).ok_or_else(too_long)?, stride))
        });
        let replaced = json.sparse.as_ref().map(|sparse| replacements(document, sparse, size));
        let replaced = replaced.transpose()?.unwrap_or_default();
        if replaced.keys().any(|&element| element as u64 >= count) {
            return Err(malformed(format!("accessor {index} replaces an element that it lacks")));
        }
        Ok(Self {
            count: count as usize,
            components,
            component,
            normalized: json.normalized,
            dense: dense.transpose()?,
            replaced,
        })
    }

    pub(super) fn holds_indices(&self) -> bool {
        self.components == 1 && is_unsigned(self.component)
    }

    /// An element of an accessor that [holds indices](Self::holds_indices).
    #[inline]
    pub(super) fn index(&self, element: usize) -> u32 {
        self.bytes(element).map_or(0, unsigned)
    }

    /// An element's first four components, with zero for those that it lacks.
    #[inline]
    pub(super) fn vector(&self, element: usize) -> Vec4 {
        self.decode(element, self.normalized)
    }

    /// Like [`vector`](Self::vector), but whole numbers are fractions even if the file omits to say.
    pub(super) fn color(&self, element: usize) -> Vec4 {
        let color = self.decode(element, true);
        if self.components < 4 { color.with_w(1.0) } else { color }
    }

    #[inline]
    fn decode(&self, element: usize, normalized: bool) -> Vec4 {
        let bytes = self.bytes(element).unwrap_or_default();
        let scaled =
            |value: f32, one: f32| if normalized { (value / one).max(-1.0) } else { value };
        match self.component {
            ComponentType::F32 => components(bytes, f32::from_le_bytes),
            ComponentType::I8 => {
                components(bytes, |it| scaled(i8::from_le_bytes(it).into(), 127.0))
            }
            ComponentType::U8 => components(bytes, |[it]| scaled(it.into(), 255.0)),
            ComponentType::I16 => {
                components(bytes, |it| scaled(i16::from_le_bytes(it).into(), 32767.0))
            }
            ComponentType::U16 => {
                components(bytes, |it| scaled(u16::from_le_bytes(it).into(), 65535.0))
            }
            ComponentType::U32 => components(bytes, |it| u32::from_le_bytes(it) as f32),
        }
    }

    #[inline]
    fn bytes(&self, element: usize) -> Option<&'a [u8]> {
        let size = self.components * self.component.size();
        let dense = || self.dense.map(|(bytes, stride)| &bytes[element * stride..][..size]);
        self.replaced.get(&element).copied().or_else(dense)
    }
}

fn replacements<'a>(
    document: &'a Document,
    Sparse { count, indices, values, .. }: &Sparse,
    value_size: usize,
) -> Result<FxHashMap<usize, &'a [u8]>> {
    let index_type = valid("component type", indices.component_type)?.0;
    let packed = |view, start: u64, size: usize| {
        let bytes = slice(document.view(view)?.0, start, count.0.saturating_mul(size as u64));
        let too_long = || malformed(format!("a sparse accessor runs past buffer view {view}"));
        bytes.map(|bytes| bytes.chunks_exact(size)).ok_or_else(too_long)
    };
    let indices = packed(indices.buffer_view, indices.byte_offset.0, index_type.size())?;
    let values = packed(values.buffer_view, values.byte_offset.0, value_size)?;
    Ok(indices.map(|index| unsigned(index) as usize).zip(values).collect())
}

fn is_unsigned(component: ComponentType) -> bool {
    matches!(component, ComponentType::U8 | ComponentType::U16 | ComponentType::U32)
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
