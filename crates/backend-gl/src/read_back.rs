//! Reads a target's pixels. Its rows are stored top first, so they need no turning over.

use daybook_journal::{DrawError, Pixels, RenderTarget};
use glow::{HasContext, PixelPackData};

use crate::draw::Renderer;
use crate::settings::{FOR_READING, Setting};

impl Renderer {
    pub(crate) fn read_back(&mut self, target: Option<&RenderTarget>) -> Result<Pixels, DrawError> {
        let gl = &self.gl;
        let copy = match target {
            Some(target) => self.targets.get(target.texture().storage().id()),
            None => self.targets.screen().ok(),
        };
        let Some(target) = copy else { return Pixels::of_missing(target) };
        FOR_READING.into_iter().for_each(|setting| gl.set(setting));
        gl.set(Setting::Framebuffer(glow::READ_FRAMEBUFFER, Some(target.resolve(gl))));
        let [width, height] = target.size_px.as_ivec2().to_array();
        let mut rgba = vec![0; Pixels::byte_len(target.size_px)?];
        let pixels = PixelPackData::Slice(Some(&mut rgba));
        // SAFETY: the context is current, rows are packed tightly, and `rgba` has room for them.
        unsafe { gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels) };
        Pixels::new(target.size_px, rgba)
    }
}
