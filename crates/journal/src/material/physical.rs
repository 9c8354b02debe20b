//! A [`Pbr`] as the device reads it: a block of numbers, a list of images, and the key of a shader.

use std::hash::{BuildHasher, Hash, Hasher};

use bytemuck::{Pod, Zeroable};
use daybook_base::{Image, Sampler};
use daybook_mesh::{AlphaMode, Map, MapKind, Pbr};
use glam::{Vec3, Vec4};
use rustc_hash::FxBuildHasher;

/// It is laid out as `DbPhysical` in `surface.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PhysicalBlock {
    pub(super) base_color: Vec4,
    /// With the strength of the occlusion map.
    emissive: Vec4,
    /// What a non-metal reflects head on, but for the maps, with the strength of its reflection.
    specular: Vec4,
    /// Metal, roughness, the normal map's scale, and the index of refraction.
    finish: Vec4,
    /// Strength, roughness, and the normal map's scale.
    clearcoat: Vec4,
    /// With its roughness.
    sheen: Vec4,
    /// How fast each channel fades inside, with the thickness.
    volume: Vec4,
    transmission: Vec4,
    /// From a pixel to the backdrop's coordinates: a scale and an offset.
    pub(crate) backdrop: Vec4,
    /// For each kind of map its axes, and then its translation and whether it uses the second set.
    maps: [[Vec4; 2]; MapKind::COUNT],
}

/// The parts of the shader that a material has a use for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Finishes {
    pub(crate) is_unlit: bool,
    /// It shows the environment, behind everything.
    pub(crate) is_sky: bool,
    pub(crate) has_clearcoat: bool,
    pub(crate) has_sheen: bool,
    pub(crate) has_transmission: bool,
}

#[derive(Clone)]
pub(crate) struct Physical {
    pub(crate) block: PhysicalBlock,
    pub(crate) finishes: Finishes,
    /// Those that have an effect, by kind.
    pub(crate) maps: [Option<(Image, Sampler)>; MapKind::COUNT],
    hash: u64,
}

impl Physical {
    pub(crate) fn new(pbr: &Pbr) -> Self {
        let is_lit = !pbr.is_unlit;
        let finishes = Finishes {
            is_unlit: pbr.is_unlit,
            is_sky: false,
            has_clearcoat: is_lit && pbr.clearcoat > 0.0,
            has_sheen: is_lit && pbr.sheen_color.max_element() > 0.0,
            has_transmission: is_lit && pbr.transmission > 0.0,
        };
        let (mut block, mut maps) = (PhysicalBlock::new(pbr), <[_; MapKind::COUNT]>::default());
        for (&kind, map) in pbr.maps.iter().filter(|(kind, _)| finishes.reads(**kind)) {
            block.maps[kind as usize] = placement(map);
            maps[kind as usize] = Some((map.image.clone(), map.sampler));
        }
        let physical = Self { block, finishes, maps, hash: 0 };
        Self { hash: FxBuildHasher.hash_one(physical.key()), ..physical }
    }

    pub(crate) fn sky() -> Self {
        let unlit = Self::new(&Pbr::default().unlit());
        Self { finishes: Finishes { is_sky: true, ..unlit.finishes }, ..unlit }
    }

    /// The same with nothing but its colour and alpha.
    pub(crate) fn without_light(&self) -> Self {
        let finishes = Finishes { is_unlit: true, ..Finishes::default() };
        let mut unlit = Self { finishes, ..self.clone() };
        unlit.maps[MapKind::BaseColor as usize + 1..].fill(None);
        unlit
    }

    fn key(&self) -> impl Eq + std::hash::Hash {
        let maps =
            self.maps.each_ref().map(|map| map.as_ref().map(|(image, it)| (image.id(), *it)));
        (bytemuck::bytes_of(&self.block), self.finishes, maps)
    }
}

impl Finishes {
    fn reads(self, kind: MapKind) -> bool {
        use MapKind::*;
        match kind {
            BaseColor => true,
            Clearcoat | ClearcoatRoughness | ClearcoatNormal => self.has_clearcoat,
            SheenColor | SheenRoughness => self.has_sheen,
            Transmission | Thickness => self.has_transmission,
            _ => !self.is_unlit,
        }
    }
}

impl PhysicalBlock {
    fn new(pbr: &Pbr) -> Self {
        // One NaN would blacken the whole surface.
        let positive = |color: Vec3| color.map(|it| if it > 0.0 { it.min(1e30) } else { 0.0 });
        let unit = |number: f32| positive(Vec3::splat(number)).x.min(1.0);
        let ior = positive(Vec3::splat(pbr.ior)).x;
        let head_on = positive(pbr.specular_color) * ((ior - 1.0) / (ior + 1.0)).powi(2);
        let kept = positive(pbr.attenuation_color).clamp(Vec3::splat(1e-6), Vec3::ONE);
        let alpha = if pbr.alpha_mode == AlphaMode::Opaque { 1.0 } else { unit(pbr.base_color.w) };
        let unmoved = [Vec4::new(1.0, 0.0, 0.0, 1.0), Vec4::ZERO];
        Self {
            base_color: positive(pbr.base_color.truncate()).extend(alpha),
            emissive: positive(pbr.emissive).extend(unit(pbr.occlusion_strength)),
            specular: head_on.extend(unit(pbr.specular)),
            finish: Vec4::new(
                unit(pbr.metallic),
                unit(pbr.roughness),
                pbr.normal_scale,
                ior.max(1.0),
            ),
            clearcoat: Vec4::new(
                unit(pbr.clearcoat),
                unit(pbr.clearcoat_roughness),
                pbr.clearcoat_normal_scale,
                0.0,
            ),
            sheen: positive(pbr.sheen_color).extend(unit(pbr.sheen_roughness)),
            volume: positive(-kept.map(f32::ln) / pbr.attenuation_distance)
                .extend(pbr.thickness.max(0.0)),
            transmission: Vec4::splat(unit(pbr.transmission)),
            backdrop: Vec4::ZERO,
            maps: [unmoved; MapKind::COUNT],
        }
    }
}

fn placement(Map { transform, uses_second_uv, .. }: &Map) -> [Vec4; 2] {
    let rest = (transform.translation, f32::from(*uses_second_uv), 0.0);
    [(transform.x_axis, transform.y_axis).into(), rest.into()]
}

impl PartialEq for Physical {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || (self.hash == other.hash && self.key() == other.key())
    }
}

impl Eq for Physical {}

impl Hash for Physical {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl std::fmt::Debug for Physical {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Physical").field(&self.finishes).finish_non_exhaustive()
    }
}
