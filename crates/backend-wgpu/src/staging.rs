//! Uploads as commands of an encoder, from mapped buffers that are used again.
//!
//! `Queue::write_texture` would run ahead of the whole submission, so an update between two draws
//! would reach both, and it makes a buffer for each call. wgpu's `StagingBelt` panics when the
//! device is lost, and its number of buffers depends on timing.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use daybook_journal::{DrawError, PixelRect};

use crate::gpu::{Counted, Gpu, driver_error};
use crate::image::{extent, texel_at};
use crate::receipt::Receipt;

const SMALLEST_CHUNK_BYTES: u64 = 64 << 10;

/// The most that one copy moves, which keeps it within every device's limit on buffers.
pub(crate) const BAND_BYTES: u32 = 16 << 20;

/// How many flushes in a row may leave a chunk unused before it is freed.
const IDLE_FLUSHES: u32 = 60;

/// What buffer offsets in a copy to a texture must be multiples of, on Direct3D 12.
const OFFSET_ALIGNMENT_BYTES: u64 = 512;

/// The buffers that one flush at a time uploads from.
#[derive(Debug, Default)]
pub(crate) struct Staging {
    chunks: Vec<Chunk>,
    last_flush: Option<Receipt>,
}

#[derive(Debug)]
struct Chunk {
    buffer: Counted<wgpu::Buffer>,
    used_bytes: u64,
    idle_flushes: u32,
    /// A browser may not have handed it back by the next flush.
    is_mapped: Arc<AtomicBool>,
}

impl Staging {
    /// Whether the device may still read the last flush's bytes.
    #[cfg(feature = "host")]
    pub(crate) fn is_busy(&self) -> bool {
        self.last_flush.as_ref().is_some_and(Receipt::is_pending)
    }

    /// Notes that the queue refused the last flush.
    #[cfg(feature = "device")]
    pub(crate) fn abandon(&self) {
        self.last_flush.iter().for_each(Receipt::abandon);
    }

    /// A chunk with room for `bytes`: the smallest, so that one made for a burst falls idle.
    fn chunk(&mut self, gpu: &mut Gpu, bytes: u64) -> Result<&mut Chunk, DrawError> {
        let has_room = |chunk: &Chunk| {
            chunk.used_bytes + bytes <= chunk.buffer.size()
                && chunk.is_mapped.load(Ordering::Acquire)
        };
        if let Some(index) = self.chunks.iter().position(has_room) {
            return Ok(&mut self.chunks[index]);
        }
        let used_bytes = self.chunks.iter().map(|chunk| chunk.used_bytes).sum::<u64>();
        let doubled = used_bytes.clamp(SMALLEST_CHUNK_BYTES, BAND_BYTES.into());
        let size = bytes.max(doubled).next_power_of_two();
        let usage = wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC;
        let buffer = gpu.create_buffer("daybook staging", usage, size)?;
        let index = self.chunks.partition_point(|chunk| chunk.buffer.size() <= size);
        self.chunks.insert(
            index,
            Chunk { buffer, used_bytes: 0, idle_flushes: 0, is_mapped: Arc::new(true.into()) },
        );
        Ok(&mut self.chunks[index])
    }
}

/// An encoder together with the means to upload through it.
pub(crate) struct Transfer<'a> {
    pub(crate) gpu: &'a mut Gpu,
    pub(crate) encoder: &'a mut wgpu::CommandEncoder,
    pub(crate) receipt: Receipt,
    staging: &'a mut Staging,
}

impl<'a> Transfer<'a> {
    /// The device must be done with `staging`'s last flush.
    pub(crate) fn new(
        gpu: &'a mut Gpu,
        encoder: &'a mut wgpu::CommandEncoder,
        staging: &'a mut Staging,
    ) -> Self {
        let receipt = Receipt::default();
        if staging.last_flush.replace(receipt.clone()).is_some_and(|last| last.is_abandoned()) {
            // Nothing will map these again.
            staging.chunks.clear();
        }
        Self { gpu, encoder, receipt, staging }
    }

    /// Fills the start of `buffer` with `bytes`, a whole number of words.
    pub(crate) fn write_buffer(
        &mut self,
        buffer: &wgpu::Buffer,
        bytes: &[u8],
    ) -> Result<(), DrawError> {
        let starts = (0..).step_by(BAND_BYTES as usize);
        for (start, band) in starts.zip(bytes.chunks(BAND_BYTES as usize)) {
            let (source, offset) = self.stage(band, band.len(), band.len())?;
            self.encoder.copy_buffer_to_buffer(&source, offset, buffer, start, band.len() as u64);
        }
        Ok(())
    }

    /// Fills a region of one layer, which is not empty, with tightly packed rows.
    pub(crate) fn write_texture(
        &mut self,
        texture: &wgpu::Texture,
        layer: u32,
        region: PixelRect,
        bytes: &[u8],
    ) -> Result<(), DrawError> {
        let row_bytes = bytes.len() / region.size.y as usize;
        let pitch_bytes = (row_bytes as u32).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band_rows = (BAND_BYTES / pitch_bytes) as usize;
        let tops = (region.origin.y..).step_by(band_rows);
        for (top, band) in tops.zip(bytes.chunks(band_rows * row_bytes)) {
            let (buffer, offset) = self.stage(band, row_bytes, pitch_bytes as usize)?;
            let bytes_per_row = Some(pitch_bytes);
            let layout =
                wgpu::TexelCopyBufferLayout { offset, bytes_per_row, rows_per_image: None };
            self.encoder.copy_buffer_to_texture(
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                texel_at(texture, region.origin.x, top, layer),
                extent(region.size.with_y((band.len() / row_bytes) as u32), 1),
            );
        }
        Ok(())
    }

    /// Puts rows into a chunk, `pitch_bytes` apart, and tells where.
    fn stage(
        &mut self,
        rows: &[u8],
        row_bytes: usize,
        pitch_bytes: usize,
    ) -> Result<(wgpu::Buffer, u64), DrawError> {
        let size = (rows.len() / row_bytes * pitch_bytes) as u64;
        let size = size.next_multiple_of(OFFSET_ALIGNMENT_BYTES);
        let chunk = self.staging.chunk(self.gpu, size)?;
        let offset = chunk.used_bytes;
        let mut view =
            chunk.buffer.get_mapped_range_mut(offset..offset + size).map_err(driver_error)?;
        chunk.used_bytes += size;
        for (start, row) in (0..).step_by(pitch_bytes).zip(rows.chunks_exact(row_bytes)) {
            view.slice(start..start + row_bytes).copy_from_slice(row);
        }
        self.gpu.totals.upload_bytes += rows.len() as u64;
        Ok((chunk.buffer.clone(), offset))
    }
}

impl Drop for Transfer<'_> {
    /// Hands the chunks to the device, to be mapped again once it has read them.
    fn drop(&mut self) {
        self.staging.chunks.retain_mut(|chunk| {
            if std::mem::take(&mut chunk.used_bytes) == 0 {
                chunk.idle_flushes += 1;
            } else {
                chunk.idle_flushes = 0;
                chunk.buffer.unmap();
                let is_mapped = Arc::clone(&chunk.is_mapped);
                is_mapped.store(false, Ordering::Release);
                self.encoder.map_buffer_on_submit(
                    &chunk.buffer,
                    wgpu::MapMode::Write,
                    ..,
                    move |mapped| is_mapped.store(mapped.is_ok(), Ordering::Release),
                );
            }
            chunk.idle_flushes < IDLE_FLUSHES
        });
        self.receipt.follow(self.encoder);
    }
}
