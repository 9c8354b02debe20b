//! Streams as integer textures, and the uniform buffer that is bound with them.
//!
//! Each flush in flight has a [`Stream`] to itself, which grows to the largest flush it has held.

use std::sync::Arc;

use daybook_base::Id;
use daybook_journal::ir::{
    Batches, Cache, Liveness, RetainedStream, STREAM_TEXEL_BYTES, STREAM_WIDTH,
};
use daybook_journal::{DrawError, PixelRect};
use glam::UVec2;

use crate::bindings::Bindings;
use crate::gpu::{Counted, Gpu};
use crate::image::{Image, Shape};
use crate::receipt::Receipt;
use crate::staging::Transfer;

const ROW_BYTES: usize = (STREAM_WIDTH * STREAM_TEXEL_BYTES) as usize;
const SMALLEST_UNIFORMS_BYTES: u64 = 16 << 10;

/// The vertex data and uniforms of one flush.
#[derive(Debug, Default)]
pub(crate) struct Stream {
    texels: Option<Arc<Image>>,
    uniforms: Option<Counted<wgpu::Buffer>>,
    /// The uniforms bound with each image: the texels above, or a recording's.
    groups: Cache<Id, Counted<wgpu::BindGroup>>,
}

impl Stream {
    pub(crate) fn upload(
        &mut self,
        transfer: &mut Transfer,
        batches: &Batches,
    ) -> Result<(), DrawError> {
        let gpu = &mut *transfer.gpu;
        self.groups.sweep(|_, _| ());

        let bytes = batches.uniforms().len() as u64;
        let uniforms = match &mut self.uniforms {
            Some(buffer) if buffer.size() >= bytes => buffer,
            outgrown => {
                self.groups = Cache::default();
                let size = grown(bytes.max(SMALLEST_UNIFORMS_BYTES), gpu.limits.max_buffer_bytes);
                let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
                outgrown.insert(gpu.create_buffer("daybook uniforms", usage, size)?)
            }
        };

        let rows = rows_of(batches.stream());
        let texels = match &mut self.texels {
            Some(image) if image.shape.size_px.y >= rows => image,
            outgrown => {
                self.groups = Cache::default();
                let rows = grown(rows.into(), gpu.limits.max_texture_side_px.into()) as u32;
                outgrown.insert(create_texels(gpu, "daybook stream", rows)?)
            }
        };

        transfer.write_buffer(uniforms, batches.uniforms())?;
        write_texels(transfer, texels, batches.stream())
    }

    /// The bind group for draws from this stream, or from a recording's.
    pub(crate) fn group(
        &mut self,
        gpu: &mut Gpu,
        bindings: &Bindings,
        recording: Option<(&Image, Liveness)>,
    ) -> Result<wgpu::BindGroup, DrawError> {
        let (Some(uniforms), Some(texels)) = (&self.uniforms, &self.texels) else {
            unreachable!("a flush starts with `upload`");
        };
        let (image, liveness) = recording.unwrap_or((texels, Liveness::FOREVER));
        let create =
            || bindings.create_stream_group(gpu, uniforms, image).map(|group| (liveness, group));
        Ok(self.groups.get_or_create(image.id, create)?.clone())
    }
}

/// The streams of recordings, each uploaded once.
#[derive(Debug, Default)]
pub(crate) struct Recordings(Cache<Id, (Arc<Image>, Receipt)>);

impl Recordings {
    pub(crate) fn sweep(&mut self) {
        self.0.sweep(|_, _| ());
    }

    pub(crate) fn get(
        &mut self,
        transfer: &mut Transfer,
        stream: &RetainedStream,
    ) -> Result<&Image, DrawError> {
        let (image, receipt) = self.0.get_or_create(stream.id(), || {
            let image = create_texels(transfer.gpu, "daybook recording", rows_of(stream.bytes()))?;
            write_texels(transfer, &image, stream.bytes())?;
            Ok::<_, DrawError>((stream.liveness(), (image, transfer.receipt.clone())))
        })?;
        if receipt.is_abandoned() {
            write_texels(transfer, image, stream.bytes())?;
            *receipt = transfer.receipt.clone();
        }
        Ok(image)
    }
}

/// A capacity for `needed` that leaves room to grow, as far as `limit` allows.
pub(crate) fn grown(needed: u64, limit: u64) -> u64 {
    needed.next_power_of_two().min(limit).max(needed)
}

fn rows_of(stream: &[u8]) -> u32 {
    stream.len().div_ceil(ROW_BYTES).max(1) as u32
}

fn create_texels(gpu: &mut Gpu, label: &str, rows: u32) -> Result<Arc<Image>, DrawError> {
    let size = UVec2::new(STREAM_WIDTH, rows);
    Image::new(gpu, label, Shape::plain(size, wgpu::TextureFormat::Rgba32Uint))
}

fn write_texels(transfer: &mut Transfer, image: &Image, stream: &[u8]) -> Result<(), DrawError> {
    let rows = (stream.len() / ROW_BYTES) as u32;
    let (whole_rows, rest) = stream.split_at(rows as usize * ROW_BYTES);
    let blocks = [
        (whole_rows, PixelRect::new(0, 0, STREAM_WIDTH, rows)),
        (rest, PixelRect::new(0, rows, rest.len() as u32 / STREAM_TEXEL_BYTES, 1)),
    ];
    for (bytes, region) in blocks.into_iter().filter(|(bytes, _)| !bytes.is_empty()) {
        transfer.write_texture(image.texture(), 0, region, bytes)?;
    }
    Ok(())
}
