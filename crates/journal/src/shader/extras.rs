//! What a program has besides its layers: a physical material, light from its surroundings, and
//! ways to deform or repeat a mesh. Their textures follow those of the layers, in the order of the
//! fields.

use daybook_mesh::MapKind;

use super::template::Scope;
use crate::material::Finishes;

/// The templates' flag for each kind of map.
const MAP_NAMES: [&str; MapKind::COUNT] = [
    "BASE_COLOR_MAP",
    "METALLIC_ROUGHNESS_MAP",
    "NORMAL_MAP",
    "EMISSIVE_MAP",
    "OCCLUSION_MAP",
    "TRANSMISSION_MAP",
    "THICKNESS_MAP",
    "SPECULAR_COLOR_MAP",
    "SPECULAR_MAP",
    "CLEARCOAT_MAP",
    "CLEARCOAT_ROUGHNESS_MAP",
    "CLEARCOAT_NORMAL_MAP",
    "SHEEN_COLOR_MAP",
    "SHEEN_ROUGHNESS_MAP",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Extras {
    pub(crate) physical: Option<PhysicalProgram>,
    pub(crate) has_environment: bool,
    pub(crate) has_shadows: bool,
    // The backdrop of glass comes here.
    pub(crate) is_morphed: bool,
    pub(crate) has_copies: bool,
    pub(crate) is_skinned: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PhysicalProgram {
    pub(crate) finishes: Finishes,
    /// For each kind of map, which of the material's textures holds it.
    pub(crate) maps: [Option<u8>; MapKind::COUNT],
}

impl Extras {
    pub(crate) fn has_maps(&self) -> bool {
        self.physical.is_some_and(|it| it.maps.iter().any(Option::is_some))
    }

    pub(crate) fn has_normal_maps(&self) -> bool {
        let kinds = [MapKind::Normal, MapKind::ClearcoatNormal];
        self.physical.is_some_and(|it| kinds.iter().any(|&kind| it.maps[kind as usize].is_some()))
    }

    /// The uniform blocks that the program binds.
    pub(crate) fn block_count(&self) -> usize {
        match self.physical {
            Some(_) => 6,
            None => 4 + usize::from(self.has_environment || self.has_shadows),
        }
    }

    /// Tells the templates of all this. Its textures are numbered from `first`, and this returns
    /// the number after theirs.
    pub(super) fn describe(&self, first: usize, scope: &mut Scope) -> usize {
        let PhysicalProgram { finishes, maps } = self.physical.unwrap_or_default();
        let bindings = |texture: usize| {
            [("TEXTURE_BINDING", 2 * texture), ("SAMPLER_BINDING", 2 * texture + 1)]
        };
        let numbers = |numbers: &[(&'static str, usize)]| Scope {
            values: numbers.iter().map(|&(name, number)| (name, number.to_string())).collect(),
            ..Scope::default()
        };
        let images = maps.iter().flatten().max().map_or(0, |&last| usize::from(last) + 1);
        let image =
            |image: usize| numbers(&[&[("T", image)][..], &bindings(first + image)].concat());
        let map = |(kind, image): (usize, &Option<u8>)| {
            Some(numbers(&[("N", kind), ("T", (*image)?.into())]))
        };
        scope.lists.push(("images", (0..images).map(image).collect()));
        scope.lists.push(("maps", maps.iter().enumerate().filter_map(map).collect()));
        scope.flags.extend(MAP_NAMES.into_iter().zip(maps.map(|map| map.is_some())));
        scope.values.extend(MAP_NAMES.into_iter().zip((0..).map(|kind: usize| kind.to_string())));

        let mut next = first + images;
        let others = [
            ("ENVIRONMENT", "environment", self.has_environment),
            ("SHADOWS", "shadows", self.has_shadows),
            ("TRANSMISSION", "backdrop", finishes.has_transmission),
            ("MORPH_TARGETS", "morph_targets", self.is_morphed),
            ("COPIES", "copies", self.has_copies),
        ];
        for (flag, list, is_bound) in others {
            scope.flags.push((flag, is_bound));
            scope.lists.push((list, Vec::from_iter(is_bound.then(|| numbers(&bindings(next))))));
            next += usize::from(is_bound);
        }
        scope.flags.extend([
            ("PHYSICAL", self.physical.is_some()),
            ("REFLECTS", self.physical.is_some() && !finishes.is_unlit),
            ("SKY", finishes.is_sky),
            ("CLEARCOAT", finishes.has_clearcoat),
            ("SHEEN", finishes.has_sheen),
            ("MAPS", images > 0),
            ("NORMAL_MAPS", self.has_normal_maps()),
            ("SKINNED", self.is_skinned),
        ]);
        next
    }
}
