//! Thousands of sprites, each drawn by a call of its own with one of several textures. The journal
//! finds the batches.

use std::f32::consts::TAU;

use daybook::frame::{Node, draw};
use daybook::glam::{Mat4, Vec2, Vec3, vec2, vec3};
use daybook::paint::Gradient;
use daybook::{Blend, Color, Depth, Material, Paint, PixelFormat, Rect, Texture};

const STARS: usize = 2_000;
const RING_GRAINS: usize = 18_000;

/// The textures that the sky and the ring share.
#[derive(Clone)]
pub(crate) struct Sprites {
    dot: Texture,
    glow: Texture,
    sparkle: Texture,
}

struct Sprite {
    texture: Texture,
    color: Color,
    size: f32,
    /// In the sky, a share of the window and a speed. In the ring, an angle, a radius and a height.
    place: Vec3,
}

impl Sprite {
    fn paint(&self) -> Paint<'_> {
        Paint::from(&self.texture).with_color(self.color)
    }
}

impl Sprites {
    pub(crate) fn new() -> Self {
        let fade = |at: Vec2| (1.0 - at.length()).max(0.0);
        Self {
            dot: white_texture(8, |at| 1.6 * fade(at)),
            glow: white_texture(32, |at| fade(at).powi(3)),
            sparkle: white_texture(48, |at| {
                fade(at) * (-22.0 * at.abs().min_element()).exp() + 1.5 * fade(at).powi(7)
            }),
        }
    }

    /// Mostly small dots, with a large glow or sparkle now and then.
    fn pick(&self, random: &mut Random, color: Color, size: f32, place: Vec3) -> Sprite {
        let (texture, scale, alpha) = match random.next() {
            ..0.006 => (&self.sparkle, 9.0, 1.0),
            0.006..0.08 => (&self.glow, 10.0, 0.22),
            _ => (&self.dot, 1.0, 0.25 + 0.7 * random.next()),
        };
        let size = size * scale * (0.6 + 0.8 * random.next());
        Sprite { texture: texture.clone(), color: color.with_alpha(alpha), size, place }
    }

    /// A night sky in 2D, with stars that drift.
    pub(crate) fn sky(&self) -> Node {
        let mut random = Random(1);
        let star = |_| {
            let place = vec3(random.next(), random.next(), 0.001 + 0.003 * random.next());
            let color = Color::hsv(0.58 + 0.2 * random.next(), 0.35, 0.3 + 0.5 * random.next());
            self.pick(&mut random, color, 2.2, place)
        };
        let stars: Vec<_> = (0..STARS).map(star).collect();
        let stops = [(0.0, 0x2b1b5e), (0.4, 0x14113a), (1.0, 0x05060f)];
        let night = Gradient::new(stops.map(|(offset, rgb)| (offset, Color::hex(rgb))));
        draw(move |env, journal| {
            let (window, seconds) = (Rect::from_min_size(Vec2::ZERO, env.size()), env.time());
            journal.draw_rect(window, night.radial(window.center(), 0.55 * env.size().length()));
            for star in &stars {
                let x = (star.place.x + star.place.z * seconds.as_secs_f32()).fract();
                let center = vec2(x, star.place.y) * env.size();
                let rect = Rect::from_center_size(center, Vec2::splat(star.size));
                journal.draw_rect(rect, star.paint());
            }
        })
    }

    /// Bands of grains in 3D that circle the origin, face the camera and pass behind the mesh.
    pub(crate) fn ring(&self) -> Node {
        // The radius, width and colour of each.
        let bands = [
            (1.95, 0.12, 0xffb85c),
            (2.25, 0.22, 0xff6f4a),
            (2.65, 0.16, 0xf0509b),
            (3.05, 0.30, 0x8b5cf6),
            (3.55, 0.22, 0x38a8f8),
        ];
        let mut random = Random(2);
        let grain = |index: usize| {
            let (radius, width, rgb) = bands[index % bands.len()];
            let place =
                vec3(random.next() * TAU, radius + width * random.bell(), 0.04 * random.bell());
            self.pick(&mut random, Color::hex(rgb), 0.02, place)
        };
        let grains: Vec<_> = (0..RING_GRAINS).map(grain).collect();
        let tilt = Mat4::from_translation(vec3(0.0, -0.5, 0.0)) * Mat4::from_rotation_z(0.23);
        draw(move |env, journal| {
            let Some((_, view_from_world)) = journal.projection().matrices() else { return };
            let view_from_ring = view_from_world * tilt;
            let (world_from_view, seconds) = (view_from_world.inverse(), env.time().as_secs_f32());
            for grain in &grains {
                let [angle, radius, height] = grain.place.to_array();
                let (sin, cos) = (angle + 0.6 * seconds / (radius * radius.sqrt())).sin_cos();
                let center =
                    view_from_ring.transform_point3(vec3(radius * sin, height, radius * cos));
                journal.set_matrix(world_from_view * Mat4::from_translation(center));
                let rect = Rect::from_center_size(Vec2::ZERO, Vec2::splat(grain.size));
                journal.draw_rect(rect, grain.paint());
            }
        })
        .material(Material::new().with_blend(Blend::ADD).with_depth(Depth::READ_ONLY))
    }
}

/// A white square whose alpha is a function of the position, from -1 to 1 on each axis.
fn white_texture(side_px: u32, alpha: impl Fn(Vec2) -> f32) -> Texture {
    let texel = |index: u32| {
        let center = vec2((index % side_px) as f32, (index / side_px) as f32) + 0.5;
        Color::WHITE.with_alpha(alpha(2.0 * center / side_px as f32 - 1.0)).to_array()
    };
    let rgba: Vec<u8> = (0..side_px * side_px).flat_map(texel).collect();
    Texture::new([side_px; 2], PixelFormat::Rgba8, &rgba).expect("the size matches the bytes")
}

/// A linear congruential generator, so that the picture is the same on every run.
struct Random(u64);

impl Random {
    /// Even, from 0 to 1.
    fn next(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// Mostly near 0, and within 1.5 of it.
    fn bell(&mut self) -> f32 {
        self.next() + self.next() + self.next() - 1.5
    }
}
