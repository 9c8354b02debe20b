//! The pixels of a target, as of the last submission.

#[cfg_attr(target_family = "wasm", path = "canvas.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "buffer.rs")]
mod way;

use daybook_journal::{DrawError, Pixels, RenderTarget};

pub(crate) use self::way::Reader;
use crate::gpu::Gpu;
use crate::image::Image;
use crate::textures::Textures;

impl Reader {
    pub(crate) fn read_target(
        &mut self,
        gpu: &mut Gpu,
        textures: &mut Textures,
        target: &RenderTarget,
    ) -> Result<Pixels, DrawError> {
        gpu.check_alive()?;
        match textures.get(target.texture().storage()) {
            Some(copy) => self.read(gpu, Some(&copy.image)),
            None => Pixels::of_missing(Some(target)),
        }
    }

    /// The pixels of an RGBA image after everything that has been submitted.
    pub(crate) fn read(
        &mut self,
        gpu: &mut Gpu,
        image: Option<&Image>,
    ) -> Result<Pixels, DrawError> {
        gpu.check_alive()?;
        image.map_or_else(|| Pixels::of_missing(None), |image| self.download(gpu, image))
    }
}
