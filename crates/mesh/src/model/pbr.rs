//! A physical material as plain data, in the terms of glTF and its extensions.

use std::collections::BTreeMap;

use glam::{Affine2, Vec3, Vec4};

use crate::{AlphaMode, Color, Filter, Image, Sampler, Wrap};

/// What a surface is made of. All colours are linear, and each number is multiplied by its map.
///
/// ```
/// use daybook_mesh::{Color, Pbr};
///
/// let gold = Pbr::new(Color::hex(0xffd77a)).with_metallic(1.0).with_roughness(0.3);
/// let glass = Pbr::new(Color::WHITE).with_roughness(0.0).with_transmission(1.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pbr {
    /// Its name in a model.
    pub name: String,
    /// The colour, and the alpha.
    pub base_color: Vec4,
    /// 1 for a metal, and 0 for anything else.
    pub metallic: f32,
    /// From 0, a mirror, to 1, matte.
    pub roughness: f32,
    /// The light that it gives off, which may be above 1.
    pub emissive: Vec3,
    /// A factor on the slopes of the normal map.
    pub normal_scale: f32,
    /// How much of the occlusion map counts, from 0 to 1.
    pub occlusion_strength: f32,
    /// Whether it shows its base colour exactly, with no light and no tone mapping.
    pub is_unlit: bool,
    /// The index of refraction.
    pub ior: f32,
    /// The strength of a non-metal's reflection, from 0 to 1.
    pub specular: f32,
    /// The colour of that reflection, seen head on.
    pub specular_color: Vec3,
    /// The strength of a clear coat over it, from 0 to 1.
    pub clearcoat: f32,
    /// The roughness of that coat.
    pub clearcoat_roughness: f32,
    /// A factor on the slopes of the coat's normal map.
    pub clearcoat_normal_scale: f32,
    /// The colour of the soft shine of cloth. Black is none.
    pub sheen_color: Vec3,
    /// The roughness of that shine.
    pub sheen_roughness: f32,
    /// The share of light that passes through, where it would be scattered back.
    pub transmission: f32,
    /// How far that light travels inside, in the mesh's units. At 0 it is not bent.
    pub thickness: f32,
    /// What white light has become after `attenuation_distance` inside.
    pub attenuation_color: Vec3,
    /// That distance, in the world's units.
    pub attenuation_distance: f32,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// Whether the back is drawn too.
    pub double_sided: bool,
    /// Its maps, which use at most [`Pbr::MAX_IMAGES`] images.
    pub maps: BTreeMap<MapKind, Map>,
}

/// What a [`Map`] says about each point of a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MapKind {
    /// Colour and alpha.
    BaseColor,
    /// Roughness in green, and metal in blue.
    MetallicRoughness,
    /// The normal, with red to the right in the image and green up.
    Normal,
    /// A colour.
    Emissive,
    /// In red, the share of the surroundings' light that arrives.
    Occlusion,
    /// In red.
    Transmission,
    /// In green.
    Thickness,
    /// A colour.
    SpecularColor,
    /// In alpha.
    Specular,
    /// In red.
    Clearcoat,
    /// In green.
    ClearcoatRoughness,
    /// As `Normal`.
    ClearcoatNormal,
    /// A colour.
    SheenColor,
    /// In alpha.
    SheenRoughness,
}

impl MapKind {
    /// The number of kinds.
    pub const COUNT: usize = Self::SheenRoughness as usize + 1;
    /// Every kind, from the one that shows most to the one that shows least.
    pub const ALL: [Self; Self::COUNT] = {
        use MapKind::*;
        [
            BaseColor,
            MetallicRoughness,
            Normal,
            Emissive,
            Occlusion,
            Transmission,
            Thickness,
            SpecularColor,
            Specular,
            Clearcoat,
            ClearcoatRoughness,
            ClearcoatNormal,
            SheenColor,
            SheenRoughness,
        ]
    };

    /// Whether its image holds sRGB colours, and not plain numbers.
    pub fn is_color(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive | Self::SpecularColor | Self::SheenColor)
    }
}

/// An image, and how it lies on a surface. It converts from an [`Image`], which then repeats.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Map {
    /// The image.
    pub image: Image,
    /// How it is filtered and wrapped.
    pub sampler: Sampler,
    /// Whether it follows the mesh's second texture coordinates.
    pub uses_second_uv: bool,
    /// What is done to the coordinates first.
    pub transform: Affine2,
}

impl Map {
    /// Smooth at every distance and angle, and repeating.
    pub const SAMPLER: Sampler = Sampler::LINEAR
        .with_mipmaps(Filter::Linear)
        .with_wrap(Wrap::Repeat, Wrap::Repeat)
        .with_anisotropy(true);

    /// Sets how it is filtered and wrapped.
    #[must_use]
    pub fn with_sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }

    /// Has it follow the mesh's second texture coordinates.
    #[must_use]
    pub fn with_second_uv(self) -> Self {
        Self { uses_second_uv: true, ..self }
    }

    /// Sets what is done to the coordinates first.
    #[must_use]
    pub fn with_transform(self, transform: Affine2) -> Self {
        Self { transform, ..self }
    }
}

impl From<&Image> for Map {
    fn from(image: &Image) -> Self {
        let (image, sampler) = (image.clone(), Self::SAMPLER);
        Self { image, sampler, uses_second_uv: false, transform: Affine2::IDENTITY }
    }
}

/// White, half rough, and not a metal.
impl Default for Pbr {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}

impl Pbr {
    /// The most different images in one material, which leaves every device room for its lights.
    /// An image counts again for each further sampler, and if it is read both as colour and as
    /// numbers.
    pub const MAX_IMAGES: usize = 10;

    /// Half rough, and not a metal. A translucent colour makes it blend.
    pub fn new(color: Color) -> Self {
        Self {
            name: String::new(),
            base_color: color.to_linear(),
            metallic: 0.0,
            roughness: 0.5,
            emissive: Vec3::ZERO,
            normal_scale: 1.0,
            occlusion_strength: 1.0,
            is_unlit: false,
            ior: 1.5,
            specular: 1.0,
            specular_color: Vec3::ONE,
            clearcoat: 0.0,
            clearcoat_roughness: 0.0,
            clearcoat_normal_scale: 1.0,
            sheen_color: Vec3::ZERO,
            sheen_roughness: 0.0,
            transmission: 0.0,
            thickness: 0.0,
            attenuation_color: Vec3::ONE,
            attenuation_distance: f32::INFINITY,
            alpha_mode: if color.a < 255 { AlphaMode::Blend } else { AlphaMode::Opaque },
            double_sided: false,
            maps: BTreeMap::new(),
        }
    }

    /// Sets how much of a metal it is.
    #[must_use]
    pub fn with_metallic(self, metallic: f32) -> Self {
        Self { metallic, ..self }
    }

    /// Sets the roughness.
    #[must_use]
    pub fn with_roughness(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    /// Makes it glow. The glow lights nothing else.
    #[must_use]
    pub fn with_emissive(self, color: Color, strength: f32) -> Self {
        Self { emissive: color.to_linear().truncate() * strength, ..self }
    }

    /// Makes it show its base colour exactly.
    #[must_use]
    pub fn unlit(self) -> Self {
        Self { is_unlit: true, ..self }
    }

    /// Sets the index of refraction, which is 1.5 at first.
    #[must_use]
    pub fn with_ior(self, ior: f32) -> Self {
        Self { ior, ..self }
    }

    /// Sets the strength and the colour of a non-metal's reflection.
    #[must_use]
    pub fn with_specular(self, specular: f32, color: Color) -> Self {
        Self { specular, specular_color: color.to_linear().truncate(), ..self }
    }

    /// Adds a clear coat, as on a car.
    #[must_use]
    pub fn with_clearcoat(self, clearcoat: f32, roughness: f32) -> Self {
        Self { clearcoat, clearcoat_roughness: roughness, ..self }
    }

    /// Adds the soft shine of cloth.
    #[must_use]
    pub fn with_sheen(self, color: Color, roughness: f32) -> Self {
        Self { sheen_color: color.to_linear().truncate(), sheen_roughness: roughness, ..self }
    }

    /// Lets this share of light through, as glass does.
    #[must_use]
    pub fn with_transmission(self, transmission: f32) -> Self {
        Self { transmission, ..self }
    }

    /// Makes glass solid: it bends light, and turns white into `color` over `distance`.
    #[must_use]
    pub fn with_volume(self, thickness: f32, color: Color, distance: f32) -> Self {
        let attenuation_color = color.to_linear().truncate();
        Self { thickness, attenuation_color, attenuation_distance: distance, ..self }
    }

    /// Sets what alpha means.
    #[must_use]
    pub fn with_alpha_mode(self, alpha_mode: AlphaMode) -> Self {
        Self { alpha_mode, ..self }
    }

    /// Sets whether the back is drawn too.
    #[must_use]
    pub fn with_double_sided(self, double_sided: bool) -> Self {
        Self { double_sided, ..self }
    }

    /// Sets a map.
    #[must_use]
    pub fn with_map(mut self, kind: MapKind, map: impl Into<Map>) -> Self {
        self.maps.insert(kind, map.into());
        self
    }
}
