//! egui's textures and meshes, as the journal's.

use std::collections::HashMap;

use daybook_base::{Color, Filter, Sampler, Wrap};
use daybook_journal::{DrawError, Journal, PixelFormat, PixelRect, Rect, Texture};
use egui::epaint::{ImageDelta, Primitive};
use egui::{
    ClippedPrimitive, ImageData, TextureFilter, TextureId, TextureOptions, TextureWrapMode,
    TexturesDelta,
};
use glam::{UVec2, Vec2, Vec3};

/// Draws egui's output, for a program that runs egui itself.
#[derive(Debug, Default)]
pub struct Painter {
    textures: HashMap<TextureId, Texture>,
    /// The program's own textures, which it lends for one frame.
    lent: Vec<Texture>,
}

impl Painter {
    /// The name by which egui can show `texture` in the next [`Painter::paint`].
    pub fn lend(&mut self, texture: &Texture) -> TextureId {
        self.lent.push(texture.clone());
        TextureId::User(self.lent.len() as u64 - 1)
    }

    /// Takes the changes out of `delta`, and draws `primitives` with the current material.
    /// Callbacks for other painters are left out.
    pub fn paint(
        &mut self,
        journal: &mut Journal,
        primitives: &[ClippedPrimitive],
        delta: &mut TexturesDelta,
        pixels_per_point: f32,
    ) -> Result<(), DrawError> {
        let mut outcome = Ok(());
        for (id, changes) in delta.set.drain() {
            outcome = outcome.and(changes.iter().try_for_each(|change| self.change(id, change)));
        }
        journal.push_matrix();
        journal.transform(glam::Mat4::from_scale(Vec3::from((
            Vec2::splat(pixels_per_point / journal.scale_factor()),
            1.0,
        ))));
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            match primitive {
                Primitive::Mesh(mesh) => {
                    let Some(texture) = self.texture(mesh.texture_id) else { continue };
                    journal.push_clip(on_pixels(*clip_rect, pixels_per_point));
                    journal.draw_premultiplied(
                        bytemuck::cast_slice(&mesh.vertices),
                        &mesh.indices,
                        texture,
                    );
                }
                Primitive::Clear(rect) => {
                    journal.push_clip(on_pixels(clip_rect.intersect(*rect), pixels_per_point));
                    journal.clear(Color::TRANSPARENT);
                }
                Primitive::Callback(_) => continue,
            }
            journal.pop_clip();
        }
        journal.pop_matrix();
        delta.free.drain().for_each(|id| _ = self.textures.remove(&id));
        self.lent.clear();
        outcome
    }

    fn texture(&self, id: TextureId) -> Option<&Texture> {
        match id {
            TextureId::User(index) => self.lent.get(usize::try_from(index).ok()?),
            managed => self.textures.get(&managed),
        }
    }

    fn change(
        &mut self,
        id: TextureId,
        ImageDelta { image: ImageData::Color(image), options, pos }: &ImageDelta,
    ) -> Result<(), DrawError> {
        let pixels = |pair: [usize; 2]| UVec2::from(pair.map(|it| it as u32));
        let (size, format) = (pixels(image.resolution()), PixelFormat::Rgba8Premultiplied);
        let texture = match pos.zip(self.textures.get(&id)) {
            Some((origin, texture)) => {
                texture
                    .region(PixelRect { origin: pixels(origin), size })?
                    .update(format, image.as_raw())?;
                texture.clone()
            }
            None => Texture::new(size, format, image.as_raw())?,
        };
        self.textures.insert(id, texture.with_sampler(sampler(*options)));
        Ok(())
    }
}

/// egui expects each side of a clip to be rounded to the nearest border between pixels.
fn on_pixels(rect: egui::Rect, pixels_per_point: f32) -> Rect {
    let [min, max] = [rect.min, rect.max]
        .map(|it| (Vec2::new(it.x, it.y) * pixels_per_point).round() / pixels_per_point);
    Rect { min, max }
}

fn sampler(options: TextureOptions) -> Sampler {
    let filter =
        |filter| if filter == TextureFilter::Nearest { Filter::Nearest } else { Filter::Linear };
    let wrap = match options.wrap_mode {
        TextureWrapMode::ClampToEdge => Wrap::Clamp,
        TextureWrapMode::Repeat => Wrap::Repeat,
        TextureWrapMode::MirroredRepeat => Wrap::Mirror,
    };
    let sampler = Sampler::LINEAR
        .with_filters(filter(options.minification), filter(options.magnification))
        .with_wrap(wrap, wrap);
    options.mipmap_mode.map_or(sampler, |between| sampler.with_mipmaps(filter(between)))
}
