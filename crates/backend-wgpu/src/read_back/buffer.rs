//! Pixels come back through one mappable buffer, a band of rows at a time.

use std::sync::mpsc;

use daybook_journal::{DrawError, Pixels};

use crate::gpu::{Counted, Gpu, driver_error};
use crate::image::{Image, extent, texel_at};
use crate::staging::BAND_BYTES;

#[derive(Debug, Default)]
pub(crate) struct Reader(Option<Counted<wgpu::Buffer>>);

impl Reader {
    pub(super) fn download(&mut self, gpu: &mut Gpu, image: &Image) -> Result<Pixels, DrawError> {
        let size_px = image.shape.size_px;
        Pixels::byte_len(size_px)?;
        let row_bytes = size_px.x as usize * 4;
        let pitch_bytes = (size_px.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band_rows = (BAND_BYTES / pitch_bytes).min(size_px.y);
        let band_bytes = u64::from(band_rows * pitch_bytes);
        // A failure leaves the buffer in an unknown state, so it is put back only on success.
        let buffer = match self.0.take() {
            Some(buffer) if buffer.size() >= band_bytes => buffer,
            _ => {
                let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
                gpu.create_buffer("daybook read-back", usage, band_bytes)?
            }
        };

        let mut rgba = Vec::with_capacity(row_bytes * size_px.y as usize);
        for top in (0..size_px.y).step_by(band_rows as usize) {
            let rows = band_rows.min(size_px.y - top);
            let mut encoder = gpu.encoder();
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(pitch_bytes),
                ..Default::default()
            };
            encoder.copy_texture_to_buffer(
                texel_at(image.texture(), 0, top, 0),
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                extent(size_px.with_y(rows), 1),
            );
            let band = submit_and_map(gpu, encoder, &buffer, (rows * pitch_bytes).into())?;
            band.chunks(pitch_bytes as usize)
                .for_each(|row| rgba.extend_from_slice(&row[..row_bytes]));
            drop(band);
            buffer.unmap();
        }
        self.0 = Some(buffer);
        Pixels::new(size_px, rgba)
    }
}

fn submit_and_map(
    gpu: &Gpu,
    encoder: wgpu::CommandEncoder,
    buffer: &wgpu::Buffer,
    bytes: u64,
) -> Result<wgpu::BufferView, DrawError> {
    // On a host's device, the callback may run on whichever thread polls first.
    let (sender, receiver) = mpsc::channel();
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, ..bytes, move |outcome| {
        sender.send(outcome).ok();
    });
    gpu.wait(gpu.submit(encoder)?)?;
    receiver.recv().map_err(driver_error)?.map_err(driver_error)?;
    buffer.get_mapped_range(..bytes).map_err(driver_error)
}
