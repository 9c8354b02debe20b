//! glTF's names and numbers for what Daybook has types for. Reading and writing share these tables.

use std::slice::from_mut;

use crate::{Filter, Interpolation, MapKind, Pbr, Property, Wrap};

/// Each minifying filter, and ours with the filter between mipmap levels.
pub(super) const MIN_FILTERS: [(u32, (Filter, Option<Filter>)); 6] = [
    (9728, (Filter::Nearest, None)),
    (9729, (Filter::Linear, None)),
    (9984, (Filter::Nearest, Some(Filter::Nearest))),
    (9985, (Filter::Linear, Some(Filter::Nearest))),
    (9986, (Filter::Nearest, Some(Filter::Linear))),
    (9987, (Filter::Linear, Some(Filter::Linear))),
];
pub(super) const MAG_FILTERS: [(u32, Filter); 2] =
    [(9728, Filter::Nearest), (9729, Filter::Linear)];
pub(super) const WRAPS: [(u32, Wrap); 3] =
    [(33071, Wrap::Clamp), (33648, Wrap::Mirror), (10497, Wrap::Repeat)];

pub(super) const PROPERTIES: [(&str, Property); 4] = [
    ("translation", Property::Translation),
    ("rotation", Property::Rotation),
    ("scale", Property::Scale),
    ("weights", Property::Weights),
];
pub(super) const INTERPOLATIONS: [(&str, Interpolation); 3] = [
    ("STEP", Interpolation::Step),
    ("LINEAR", Interpolation::Linear),
    ("CUBICSPLINE", Interpolation::Cubic),
];

/// Where in a material each map is, as a JSON pointer.
pub(super) const MAPS: [(&str, MapKind); MapKind::COUNT] = [
    ("/pbrMetallicRoughness/baseColorTexture", MapKind::BaseColor),
    ("/pbrMetallicRoughness/metallicRoughnessTexture", MapKind::MetallicRoughness),
    ("/normalTexture", MapKind::Normal),
    ("/emissiveTexture", MapKind::Emissive),
    ("/occlusionTexture", MapKind::Occlusion),
    ("/extensions/KHR_materials_transmission/transmissionTexture", MapKind::Transmission),
    ("/extensions/KHR_materials_volume/thicknessTexture", MapKind::Thickness),
    ("/extensions/KHR_materials_specular/specularColorTexture", MapKind::SpecularColor),
    ("/extensions/KHR_materials_specular/specularTexture", MapKind::Specular),
    ("/extensions/KHR_materials_clearcoat/clearcoatTexture", MapKind::Clearcoat),
    ("/extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture", MapKind::ClearcoatRoughness),
    ("/extensions/KHR_materials_clearcoat/clearcoatNormalTexture", MapKind::ClearcoatNormal),
    ("/extensions/KHR_materials_sheen/sheenColorTexture", MapKind::SheenColor),
    ("/extensions/KHR_materials_sheen/sheenRoughnessTexture", MapKind::SheenRoughness),
];

pub(super) const EMISSIVE_STRENGTH: &str =
    "/extensions/KHR_materials_emissive_strength/emissiveStrength";
pub(super) const UNLIT: &str = "/extensions/KHR_materials_unlit";

/// What glTF gives a material that says nothing: white, rough metal.
pub(super) fn default_material() -> Pbr {
    Pbr::default().with_metallic(1.0).with_roughness(1.0)
}

/// Where in a material each of its numbers is.
pub(super) fn numbers(pbr: &mut Pbr) -> [(&'static str, &mut [f32]); 18] {
    [
        ("/pbrMetallicRoughness/baseColorFactor", pbr.base_color.as_mut()),
        ("/pbrMetallicRoughness/metallicFactor", from_mut(&mut pbr.metallic)),
        ("/pbrMetallicRoughness/roughnessFactor", from_mut(&mut pbr.roughness)),
        ("/emissiveFactor", pbr.emissive.as_mut()),
        ("/normalTexture/scale", from_mut(&mut pbr.normal_scale)),
        ("/occlusionTexture/strength", from_mut(&mut pbr.occlusion_strength)),
        ("/extensions/KHR_materials_ior/ior", from_mut(&mut pbr.ior)),
        ("/extensions/KHR_materials_specular/specularFactor", from_mut(&mut pbr.specular)),
        ("/extensions/KHR_materials_specular/specularColorFactor", pbr.specular_color.as_mut()),
        ("/extensions/KHR_materials_clearcoat/clearcoatFactor", from_mut(&mut pbr.clearcoat)),
        (
            "/extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor",
            from_mut(&mut pbr.clearcoat_roughness),
        ),
        (
            "/extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale",
            from_mut(&mut pbr.clearcoat_normal_scale),
        ),
        ("/extensions/KHR_materials_sheen/sheenColorFactor", pbr.sheen_color.as_mut()),
        (
            "/extensions/KHR_materials_sheen/sheenRoughnessFactor",
            from_mut(&mut pbr.sheen_roughness),
        ),
        (
            "/extensions/KHR_materials_transmission/transmissionFactor",
            from_mut(&mut pbr.transmission),
        ),
        ("/extensions/KHR_materials_volume/thicknessFactor", from_mut(&mut pbr.thickness)),
        ("/extensions/KHR_materials_volume/attenuationColor", pbr.attenuation_color.as_mut()),
        (
            "/extensions/KHR_materials_volume/attenuationDistance",
            from_mut(&mut pbr.attenuation_distance),
        ),
    ]
}

/// Our value for one of glTF's.
pub(super) fn ours<K: PartialEq, V: Copy>(table: &[(K, V)], key: K) -> Option<V> {
    table.iter().find(|row| row.0 == key).map(|row| row.1)
}

/// glTF's value for one of ours.
pub(super) fn theirs<K: Copy, V: PartialEq>(table: &[(K, V)], value: V) -> Option<K> {
    table.iter().find(|row| row.1 == value).map(|row| row.0)
}
