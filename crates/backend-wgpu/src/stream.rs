//! Streams as integer textures, and the uniform buffer that is bound with them.
//!
//! Each flush in flight has a [`Stream`] to itself, which grows to the largest flush it has held.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use daybook_journal::DrawError;
use daybook_journal::ir::{Batches, STREAM_WIDTH};
use glam::UVec2;
use rustc_hash::FxHashMap;

use crate::bindings::{Bindings, Blocks};
use crate::gpu::{Counted, Gpu};
use crate::image::{Image, Shape};
use crate::staging::Transfer;

const SMALLEST_UNIFORMS_BYTES: u64 = 16 << 10;

/// The vertex data and uniforms of one flush.
#[derive(Debug, Default)]
pub(crate) struct Stream {
    texels: Option<Arc<Image>>,
    uniforms: Option<Counted<wgpu::Buffer>>,
    groups: FxHashMap<Blocks, Counted<wgpu::BindGroup>>,
}

impl Stream {
    pub(crate) fn upload(
        &mut self,
        transfer: &mut Transfer,
        batches: &Batches,
    ) -> Result<(), DrawError> {
        let gpu = &mut *transfer.gpu;

        let bytes = batches.uniforms().len() as u64;
        let uniforms = match &mut self.uniforms {
            Some(buffer) if buffer.size() >= bytes => buffer,
            outgrown => {
                self.groups.clear();
                let size = grown(bytes.max(SMALLEST_UNIFORMS_BYTES), gpu.limits.max_buffer_bytes);
                let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
                outgrown.insert(gpu.create_buffer("daybook uniforms", usage, size)?)
            }
        };

        let rows = batches.stream_rows().max(1);
        let texels = match &mut self.texels {
            Some(image) if image.shape.size_px.y >= rows => image,
            outgrown => {
                self.groups.clear();
                let rows = grown(rows.into(), gpu.limits.max_texture_side_px.into()) as u32;
                outgrown.insert(create_texels(gpu, "daybook stream", rows)?)
            }
        };

        transfer.write_buffer(uniforms, batches.uniforms())?;
        batches.stream().try_for_each(|(region, bytes)| {
            transfer.write_texture(texels.texture(), 0, region, bytes)
        })
    }

    /// The bind group for programs with these uniform blocks.
    pub(crate) fn group(
        &mut self,
        gpu: &mut Gpu,
        bindings: &mut Bindings,
        blocks: Blocks,
    ) -> Result<wgpu::BindGroup, DrawError> {
        let (Some(uniforms), Some(texels)) = (&self.uniforms, &self.texels) else {
            unreachable!("a flush starts with `upload`");
        };
        Ok(match self.groups.entry(blocks) {
            Entry::Occupied(entry) => wgpu::BindGroup::clone(entry.get()),
            Entry::Vacant(entry) => {
                entry.insert(bindings.create_stream_group(gpu, blocks, uniforms, texels)?).clone()
            }
        })
    }
}

/// A capacity for `needed` that leaves room to grow, as far as `limit` allows.
pub(crate) fn grown(needed: u64, limit: u64) -> u64 {
    needed.next_power_of_two().min(limit).max(needed)
}

fn create_texels(gpu: &mut Gpu, label: &str, rows: u32) -> Result<Arc<Image>, DrawError> {
    let size = UVec2::new(STREAM_WIDTH, rows);
    Image::new(gpu, label, Shape::plain(size, wgpu::TextureFormat::Rgba32Uint))
}
