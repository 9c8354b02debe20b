//! Materials that are derived from the current one. Making one allocates, so each is kept for as
//! long as every frame asks for it.

use daybook_base::Id;
use daybook_journal::{Blend, Compare, Cull, Depth, Material};
use rustc_hash::FxHashMap;

use crate::actor::Finish;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Variant {
    /// It blends, and so hides nothing behind it.
    Blending,
    /// Only where alpha is 1, and there it hides what is behind it.
    SolidSpots,
    /// Everywhere else.
    ClearSpots,
    Culling(Cull),
    /// Made of one of a model's materials.
    Finished(Id),
}

#[derive(Debug, Default)]
pub(crate) struct Variants {
    this_frame: FxHashMap<(Id, Variant), Material>,
    last_frame: FxHashMap<(Id, Variant), Material>,
}

impl Variants {
    pub(crate) fn end_frame(&mut self) {
        std::mem::swap(&mut self.this_frame, &mut self.last_frame);
        self.this_frame.clear();
    }

    /// `material` itself, if it blends already.
    pub(crate) fn blending(&mut self, material: &Material) -> Material {
        if material.blend() != Blend::REPLACE {
            return material.clone();
        }
        let depth = Depth::new(material.depth().compare, false);
        self.get(material, Variant::Blending, || material.with_blend(Blend::OVER).with_depth(depth))
    }

    /// The two halves of a material that blends: the solid one, and the rest.
    pub(crate) fn split(&mut self, material: &Material) -> [Material; 2] {
        let depth = Depth::new(material.depth().compare, true);
        let solid = || material.with_depth(depth).with_alpha_test(Compare::GreaterEqual, 1.0);
        let clear = || material.with_alpha_test(Compare::Less, 1.0);
        [
            self.get(material, Variant::SolidSpots, solid),
            self.get(material, Variant::ClearSpots, clear),
        ]
    }

    pub(crate) fn culling(&mut self, material: &Material, cull: Cull) -> Material {
        self.get(material, Variant::Culling(cull), || material.with_cull(cull))
    }

    /// It keeps the fog and the hooks of `material`, unless that is one for 2D.
    pub(crate) fn finished(&mut self, material: &Material, finish: &Finish) -> Material {
        self.get(material, Variant::Finished(finish.id), || match material.depth() {
            Depth::OFF => Material::physical(&finish.pbr),
            _ => material.with_cull(Cull::Back).with_physical(&finish.pbr),
        })
    }

    fn get(
        &mut self,
        base: &Material,
        variant: Variant,
        make: impl FnOnce() -> Material,
    ) -> Material {
        let key = (base.id(), variant);
        let kept = || self.last_frame.remove(&key).unwrap_or_else(make);
        self.this_frame.entry(key).or_insert_with(kept).clone()
    }
}
