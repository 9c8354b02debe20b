//! The data that is new every flush, uploaded to where the GPU is not reading.
//!
//! The stream goes into the least recently used of three frames' worth of textures, straight from
//! the journal's memory, so the only copy is the driver's. The uniform buffer is orphaned, which
//! has the driver do the same rotation.

use std::rc::Rc;

use daybook_journal::DrawError;
use daybook_journal::ir::{self, Batches, FrameCounter};
use glow::{HasContext, PixelUnpackData};

use crate::device::Device;
use crate::glsl::{FIRST_UNIFORM_BINDING, STREAM_UNIT};
use crate::objects::{self, Object};
use crate::settings::Setting;

/// One frame is being written, one is queued and one is being drawn from.
const FRAMES_IN_FLIGHT: usize = 3;

pub(crate) struct Streams {
    pub(crate) frames: FrameCounter,
    /// The first holds this flush's stream. All have one size.
    ring: Vec<StreamTexture>,
    uniforms: Object<objects::Buffer>,
}

impl Streams {
    pub(crate) fn new(gl: &Rc<Device>) -> Result<Self, DrawError> {
        Ok(Self {
            frames: FrameCounter::default(),
            ring: vec![StreamTexture::new(gl, 1)?],
            uniforms: Object::new(gl)?,
        })
    }

    pub(crate) fn upload(&mut self, gl: &Rc<Device>, batches: &Batches) -> Result<(), DrawError> {
        let (rows, uniforms) = (batches.stream_rows(), batches.uniforms());
        let length = FRAMES_IN_FLIGHT * self.frames.count(batches);
        if rows > 0 {
            if rows > self.ring[0].rows {
                self.ring = vec![StreamTexture::new(
                    gl,
                    (rows + rows / 2).min(gl.limits.max_texture_side_px),
                )?];
            }
            // All are made together, so that the very next frame is warm.
            while self.ring.len() < length {
                self.ring.push(StreamTexture::new(gl, self.ring[0].rows)?);
            }
            self.ring.rotate_left(1);
            self.ring[0].write(gl, batches);
        }
        if !uniforms.is_empty() {
            gl.set(Setting::Buffer(glow::UNIFORM_BUFFER, Some(self.uniforms.name())));
            // SAFETY: the context is current, and the length is the slice's own.
            unsafe { gl.buffer_data_u8_slice(glow::UNIFORM_BUFFER, uniforms, glow::STREAM_DRAW) };
            gl.count_upload(uniforms);
        }
        Ok(())
    }

    pub(crate) fn bind(&self, gl: &Device) {
        let texture = Some(self.ring[0].object.name());
        gl.set(Setting::Texture { unit: STREAM_UNIT, target: glow::TEXTURE_2D, texture });
        gl.set(Setting::Sampler { unit: STREAM_UNIT, sampler: None });
    }

    #[inline]
    pub(crate) fn bind_uniforms(
        &self,
        gl: &Device,
        block: usize,
        offset_bytes: u32,
        size_bytes: u32,
    ) {
        gl.set(Setting::UniformRange {
            index: FIRST_UNIFORM_BINDING + block as u32,
            buffer: Some(self.uniforms.name()),
            offset: offset_bytes as i32,
            size: size_bytes as i32,
        });
    }
}

struct StreamTexture {
    object: Object<objects::Texture>,
    rows: u32,
}

impl StreamTexture {
    fn new(gl: &Rc<Device>, rows: u32) -> Result<Self, DrawError> {
        use glow::{RGBA_INTEGER, RGBA32UI, TEXTURE_2D, UNSIGNED_INT};
        let object = Object::<objects::Texture>::new(gl)?;
        gl.edit_texture(STREAM_UNIT, TEXTURE_2D, object.name());
        let (width, height) = (ir::STREAM_WIDTH as i32, rows as i32);
        // SAFETY: the context is current, and no pixels are read.
        unsafe {
            if gl.fast_paths.immutable_textures {
                gl.tex_storage_2d(TEXTURE_2D, 1, RGBA32UI, width, height);
            } else {
                let (stored, none) = (RGBA32UI as i32, PixelUnpackData::Slice(None));
                gl.tex_image_2d(
                    TEXTURE_2D,
                    0,
                    stored,
                    width,
                    height,
                    0,
                    RGBA_INTEGER,
                    UNSIGNED_INT,
                    none,
                );
            }
            // With any other filter an integer texture is incomplete, even to `texelFetch`.
            for filter in [glow::TEXTURE_MIN_FILTER, glow::TEXTURE_MAG_FILTER] {
                gl.tex_parameter_i32(TEXTURE_2D, filter, glow::NEAREST as i32);
            }
        }
        gl.check().map(|()| Self { object, rows })
    }

    fn write(&self, gl: &Device, batches: &Batches) {
        use glow::{RGBA_INTEGER, TEXTURE_2D, UNSIGNED_INT};
        gl.edit_texture(STREAM_UNIT, TEXTURE_2D, self.object.name());
        for (region, bytes) in batches.stream() {
            let ([x, y], [width, height]) =
                (region.origin.as_ivec2().into(), region.size.as_ivec2().into());
            let texels = PixelUnpackData::Slice(Some(bytes));
            // SAFETY: the context is current, rows are unpacked tightly, and the bytes fill the
            // region.
            unsafe {
                gl.tex_sub_image_2d(
                    TEXTURE_2D,
                    0,
                    x,
                    y,
                    width,
                    height,
                    RGBA_INTEGER,
                    UNSIGNED_INT,
                    texels,
                );
            };
            gl.count_upload(bytes);
        }
    }
}
