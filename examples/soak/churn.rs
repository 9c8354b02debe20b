//! Small frames that create, update and drop one of everything.

use std::collections::VecDeque;
use std::error::Error;

use daybook::glam::{UVec2, Vec2};
use daybook::mesh::{BakeOptions, sphere};
use daybook::paint::{Canvas, Fonts, TextStyle};
use daybook::{
    Backend, Color, Fog, Journal, Material, PixelFormat, PixelRect, Recording, Rect, RenderTarget,
    Texture,
};

const SCREEN: Rect = Rect::new(0.0, 0.0, 32.0, 32.0);

/// Small, so that glyphs and layouts are evicted all the time.
const FONT_CACHE_BYTES: usize = 64 << 10;

pub(crate) struct Churn {
    journal: Journal,
    text: TextStyle,
    /// It lives throughout, and changes in every frame.
    canvas: Texture,
    /// These live for a few frames.
    recent: VecDeque<(Texture, Recording, RenderTarget)>,
    frame: u32,
}

impl Churn {
    pub(crate) fn new() -> Self {
        let fonts = Fonts::new();
        fonts.set_cache_limit(FONT_CACHE_BYTES);
        Self {
            journal: Journal::new(SCREEN.size().as_uvec2()),
            text: TextStyle::new(&fonts, 12.0),
            canvas: texture(UVec2::splat(16)),
            recent: VecDeque::new(),
            frame: 0,
        }
    }

    pub(crate) fn frame(&mut self, backend: &mut dyn Backend) -> Result<(), Box<dyn Error>> {
        let Self { journal, text, canvas, recent, frame } = self;
        *frame += 1;
        let size_px = UVec2::new(*frame % 50, *frame % 30) + 1;
        let (sprite, target) = (texture(size_px), RenderTarget::new(size_px)?);
        let mesh = sphere(3 + *frame % 5, 3).bake_with(BakeOptions::default().with_keep(false))?;
        let label = text.with_size(8.0 + (*frame % 25) as f32).layout(&frame.to_string());
        let recording = Recording::new(|journal| journal.draw_rect(Rect::UNIT, &sprite))?;
        let texel = canvas.region(PixelRect::new(*frame % 16, *frame % 15, 1, 1))?;
        texel.update(PixelFormat::Rgba8, &frame.to_le_bytes())?;

        journal.clear(Color::BLACK);
        journal.push_target(&target);
        journal.draw_mesh(&mesh, &sprite);
        journal.pop_target();
        journal.set_material(&Material::new().with_fog(Fog::exp(Color::GRAY, *frame as f32)));
        journal.draw_rect(SCREEN, &*canvas);
        journal.draw_text(&label, Vec2::ZERO, Color::WHITE);
        recent.push_front((sprite, recording, target));
        recent.truncate(4);
        for (sprite, recording, target) in &*recent {
            journal.draw_rect(Rect::UNIT, sprite);
            journal.draw_recording(recording);
            journal.draw_rect(Rect::UNIT, target.texture());
        }
        journal.flush(backend)?;
        Ok(())
    }
}

/// How many objects are alive on the device.
pub(crate) fn objects(backend: &dyn Backend) -> usize {
    let stats = backend.stats();
    stats.buffers + stats.textures + stats.pipelines + stats.bindings
}

fn texture(size_px: UVec2) -> Texture {
    let bytes = vec![200; size_px.element_product() as usize * 4];
    Texture::new(size_px, PixelFormat::Rgba8, &bytes).expect("the bytes match the size")
}
