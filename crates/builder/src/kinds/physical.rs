//! Kinds of physical material: one with what every surface has, and one for each further finish.

use daybook::glam::{Affine2, Vec2};
use daybook::mesh::{AlphaMode, Map, MapKind, Pbr};
use daybook::{Color, Image, Material, Shader};

use crate::registry::choices;
use crate::{BuildError, Kind, kinds};

choices!(AlphaMode: "opaque" => AlphaMode::Opaque, "mask" => AlphaMode::Mask(128), "blend" => AlphaMode::Blend);

pub(super) fn kinds() -> Vec<Kind> {
    Vec::from(kinds! {
        /// A material of metal and roughness, as in glTF. Each number is multiplied by its map.
        physical[inputs](
            /// The base colour, which multiplies those of the mesh.
            color: Color = "#ffffff",
            /// 1 for a metal, and 0 for anything else.
            #[range(0.0..=1.0)]
            metallic: f32 = 0,
            /// From 0, a mirror, to 1, matte.
            #[range(0.0..=1.0)]
            roughness: f32 = 0.5,
            /// The colour of the light that it gives off.
            emissive: Color = "#000000",
            /// A factor on that light.
            emissive_strength: f32 = 1,
            /// The index of refraction.
            #[range(1.0..=3.0)]
            ior: f32 = 1.5,
            /// The strength of a non-metal's reflection, from 0 to 1.
            #[range(0.0..=1.0)]
            specular: f32 = 1,
            /// Whether it shows its base colour exactly, with no light.
            unlit: bool = false,
            /// What alpha means; a mask cuts at one half. By default it blends if the colour is
            /// translucent.
            alpha: Option<AlphaMode>,
            /// Whether the backs of faces are drawn.
            double_sided: bool = false,
            /// Colour and alpha.
            color_map: Option<Image>,
            /// Roughness in green, and metal in blue.
            metallic_roughness_map: Option<Image>,
            /// The normal, with red to the right in the image and green up.
            normal_map: Option<Image>,
            /// In red, the share of the surroundings' light that arrives.
            occlusion_map: Option<Image>,
            /// The colour of the light that it gives off.
            emissive_map: Option<Image>,
            /// How many times the maps fit across and down.
            tiles: Vec2 = [1, 1],
            /// Hooks of your own.
            shader: Option<Shader>,
        ) -> Material {
            let mut pbr = Pbr::new(color)
                .with_metallic(metallic)
                .with_roughness(roughness)
                .with_emissive(emissive, emissive_strength)
                .with_ior(ior)
                .with_specular(specular, Color::WHITE)
                .with_double_sided(double_sided);
            (pbr.name, pbr.is_unlit) = (inputs.name().into(), unlit);
            pbr.alpha_mode = alpha.unwrap_or(pbr.alpha_mode);
            let maps = [
                (MapKind::BaseColor, color_map),
                (MapKind::MetallicRoughness, metallic_roughness_map),
                (MapKind::Normal, normal_map),
                (MapKind::Occlusion, occlusion_map),
                (MapKind::Emissive, emissive_map),
            ];
            let tiled = |image: Image| Map::from(&image).with_transform(Affine2::from_scale(tiles));
            pbr.maps
                .extend(maps.into_iter().filter_map(|(kind, image)| Some((kind, tiled(image?)))));
            Material::physical(&pbr).with_shader(shader.as_ref())
        }

        /// A physical material under a clear coat, as on a car.
        clearcoat(
            /// The physical material.
            material: Material,
            /// The strength of the coat, from 0 to 1.
            #[range(0.0..=1.0)]
            strength: f32 = 1,
            /// Its roughness.
            #[range(0.0..=1.0)]
            roughness: f32 = 0.05,
        ) -> Material {
            edited(&material, |pbr| pbr.with_clearcoat(strength, roughness))?
        }

        /// A physical material with the soft shine of cloth.
        sheen(
            /// The physical material.
            material: Material,
            /// The colour of the shine.
            color: Color = "#ffffff",
            /// Its roughness.
            #[range(0.0..=1.0)]
            roughness: f32 = 0.5,
        ) -> Material {
            edited(&material, |pbr| pbr.with_sheen(color, roughness))?
        }

        /// A physical material that lets light through.
        glass(
            /// The physical material.
            material: Material,
            /// The share of light that passes, from 0 to 1.
            #[range(0.0..=1.0)]
            transmission: f32 = 1,
            /// How far it travels inside, in the mesh's units. At 0 it is not bent.
            thickness: f32 = 0,
            /// What white light has become after `distance` inside.
            color: Color = "#ffffff",
            /// That distance.
            distance: f32 = 1,
        ) -> Material {
            edited(&material, |pbr| {
                pbr.with_transmission(transmission).with_volume(thickness, color, distance)
            })?
        }
    })
}

fn edited(material: &Material, edit: impl FnOnce(Pbr) -> Pbr) -> Result<Material, BuildError> {
    let pbr = material.pbr().ok_or("`material` must be made by a `physical` node")?;
    Ok(material.with_physical(&edit(pbr.clone())))
}
