//! Light from all around. One texture holds the panorama, its blurs for rougher surfaces in a row
//! below it, and the table of `response.rs`. Each picture has a border of one texel, which wraps.

use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2, Vec3, Vec3A, Vec4};
use half::f16;

use super::panorama::{Panorama, direction};
use super::response;
use crate::DrawError;
use crate::resource::{Storage, StorageFormat};

/// The most columns of each picture. Level `n` is for a roughness of `(n / 8)^1.5`, and the first
/// two are as good as sharp. With its border the first fits the smallest device.
const WIDTHS: [usize; LEVELS] = [2046, 512, 256, 128, 64, 64, 32, 32, 32];
pub(crate) const LEVELS: usize = 9;

/// Light from all around, which physical materials reflect and which can be the sky. It is cheap to
/// clone. Making one takes about a tenth of a second, so keep it.
#[derive(Clone, Debug)]
pub struct Environment {
    prepared: Arc<Prepared>,
    intensity: f32,
    rotation_radians: f32,
}

#[derive(Debug)]
struct Prepared {
    texture: Storage,
    /// The origin and the size of each level, and then of the table, in texture coordinates.
    places: [Vec4; LEVELS + 1],
}

impl Environment {
    /// An environment from a panorama of linear colours. The top row is straight up, and the middle
    /// column looks along x. From there the columns turn towards z.
    ///
    /// # Errors
    /// The size is zero, or is not that of `pixels`.
    pub fn new(size_px: impl Into<UVec2>, pixels: &[Vec3]) -> Result<Self, DrawError> {
        let size_px = size_px.into();
        DrawError::check_size(size_px, u32::MAX)?;
        let expected = (size_px.x as usize).saturating_mul(size_px.y as usize);
        if pixels.len() != expected {
            let expected = expected.saturating_mul(size_of::<Vec3>());
            return Err(DrawError::WrongByteCount { expected, actual: size_of_val(pixels) });
        }
        Ok(Self::of_panorama(size_px, |index| pixels[index]))
    }

    /// An environment whose linear colour in each unit direction is `light(direction)`.
    pub fn from_fn(light: impl Fn(Vec3) -> Vec3) -> Self {
        let size_px = UVec2::new(256, 128);
        Self::of_panorama(size_px, |index| light(direction(index % 256, index / 256, size_px)))
    }

    /// The same linear colour from everywhere.
    pub fn uniform(light: Vec3) -> Self {
        Self::of_panorama(UVec2::ONE, |_| light)
    }

    /// Reads a panorama from a Radiance `.hdr` file.
    #[cfg(feature = "hdr")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, daybook_base::ImageError> {
        daybook_base::HdrImage::load(path).map(|image| Self::from(&image))
    }

    /// A photographer's studio with three soft lamps, in which most things look good.
    pub fn studio() -> Self {
        static STUDIO: LazyLock<Environment> = LazyLock::new(|| Environment::from_fn(studio_light));
        STUDIO.clone()
    }

    /// Multiplies its light.
    #[must_use]
    pub fn with_intensity(&self, intensity: f32) -> Self {
        Self { intensity: self.intensity * intensity, ..self.clone() }
    }

    /// Turns it about the y axis.
    #[must_use]
    pub fn with_rotation(&self, radians: f32) -> Self {
        Self { rotation_radians: self.rotation_radians + radians, ..self.clone() }
    }

    /// No light. It still has the table, which physical materials always need.
    pub(crate) fn darkness() -> Self {
        static DARKNESS: LazyLock<Environment> = LazyLock::new(|| Environment::uniform(Vec3::ZERO));
        DARKNESS.clone()
    }

    pub(crate) fn texture(&self) -> &Storage {
        &self.prepared.texture
    }

    pub(crate) fn places(&self) -> [Vec4; LEVELS + 1] {
        self.prepared.places
    }

    /// The intensity, and the rotation in whole turns.
    pub(crate) fn settings(&self) -> Vec2 {
        Vec2::new(self.intensity, self.rotation_radians / std::f32::consts::TAU)
    }

    fn of_panorama(size_px: UVec2, pixel: impl Fn(usize) -> Vec3) -> Self {
        // This also turns NaN into zero.
        let sound = |index| Vec3A::from(pixel(index).map(|it| it.max(0.0))).min(Vec3A::splat(1e9));
        let width = (size_px.x as usize).next_multiple_of(2).clamp(8, WIDTHS[0]);
        let mut levels = vec![Panorama::resampled(size_px, sound, width)];
        let mut sharp = levels[0].narrowed(WIDTHS[1]);
        for (level, &width) in WIDTHS.iter().enumerate().skip(1) {
            sharp = sharp.narrowed(width);
            let roughness = (level as f32 / (LEVELS - 1) as f32).powf(1.5);
            levels.push(if level == 1 { sharp.narrowed(width) } else { sharp.blurred(roughness) });
        }
        Self { prepared: Arc::new(pack(&levels)), intensity: 1.0, rotation_radians: 0.0 }
    }
}

#[cfg(feature = "hdr")]
impl From<&daybook_base::HdrImage> for Environment {
    fn from(image: &daybook_base::HdrImage) -> Self {
        Self::of_panorama(image.size_px(), |index| image.pixels()[index])
    }
}

/// Two are equal if one is a clone of the other, with the same settings.
impl PartialEq for Environment {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.prepared, &other.prepared) && self.settings() == other.settings()
    }
}

fn pack(levels: &[Panorama]) -> Prepared {
    let table = (UVec2::splat(response::SIDE as u32), &response::TABLE[..]);
    let pictures =
        Vec::from_iter(levels.iter().map(|it| (it.size_px(), &it.pixels[..])).chain([table]));
    let (mut origins, mut next) = (vec![UVec2::ZERO], UVec2::new(0, pictures[0].0.y + 2));
    for (size_px, _) in &pictures[1..] {
        origins.push(next);
        next.x += size_px.x + 2;
    }
    let ends = origins.iter().zip(&pictures).map(|(origin, (size_px, _))| origin + size_px + 2);
    let whole_px = ends.fold(UVec2::ZERO, UVec2::max);
    let mut texels = vec![[0u16; 4]; whole_px.element_product() as usize];
    for (origin, (size_px, pixels)) in origins.iter().zip(&pictures) {
        for (x, y) in (0..size_px.y + 2).flat_map(|y| (0..size_px.x + 2).map(move |x| (x, y))) {
            let (column, row) = ((x + size_px.x - 1) % size_px.x, y.clamp(1, size_px.y) - 1);
            let light =
                pixels[(row * size_px.x + column) as usize].min(Vec3A::splat(f16::MAX.into()));
            texels[((origin.y + y) * whole_px.x + origin.x + x) as usize] =
                light.extend(1.0).to_array().map(|it| f16::from_f32(it).to_bits());
        }
    }
    let place = |index: usize| {
        // The table's cells are its samples, where a panorama's lie between them.
        let inset = if index == LEVELS { 0.5 } else { 0.0 };
        let (origin, size) =
            (origins[index].as_vec2() + 1.0 + inset, pictures[index].0.as_vec2() - 2.0 * inset);
        Vec4::from((origin / whole_px.as_vec2(), size / whole_px.as_vec2()))
    };
    let texture =
        Storage::filled(whole_px, StorageFormat::Rgba16Float, bytemuck::cast_slice(&texels).into());
    Prepared { texture, places: std::array::from_fn(place) }
}

fn studio_light(direction: Vec3) -> Vec3 {
    let lamps = [
        (Vec3::new(-0.45, 0.7, 0.6), 0.40, Vec3::new(6.4, 6.1, 5.7)),
        (Vec3::new(0.9, 0.25, 0.35), 0.45, Vec3::new(1.9, 2.0, 2.2)),
        (Vec3::new(0.1, 0.45, -0.9), 0.35, Vec3::new(4.2, 4.3, 4.5)),
    ];
    let smooth = |t: f32| t.clamp(0.0, 1.0).powi(2) * (3.0 - 2.0 * t.clamp(0.0, 1.0));
    let (floor, walls) = (Vec3::new(0.24, 0.23, 0.22), Vec3::new(0.38, 0.40, 0.43));
    let room = floor.lerp(walls * (1.0 + 0.5 * direction.y), smooth(0.5 + 4.0 * direction.y));
    let lamp = |(toward, radius, light): (Vec3, f32, Vec3)| {
        light * smooth(0.5 + (radius - direction.angle_between(toward)) / 0.12)
    };
    room + lamps.into_iter().map(lamp).sum::<Vec3>()
}
