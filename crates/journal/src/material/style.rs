//! A material without its textures: the value that a journal interns.

use std::sync::Arc;

use daybook_mesh::{AlphaMode, Surface};

use super::{
    Blend, ColorMask, Compare, Cull, Depth, Fog, LayerStyle, Lighting, MAX_LAYERS, Physical,
    PolygonMode, Winding,
};
use crate::Shader;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Style {
    pub(crate) layers: [LayerStyle; MAX_LAYERS],
    pub(crate) blend: Blend,
    pub(crate) color_mask: ColorMask,
    pub(crate) depth: Depth,
    pub(crate) cull: Cull,
    /// Whether the back of a face gives way to a front in the same place.
    pub(crate) backs_yield: bool,
    pub(crate) front_face: Winding,
    pub(crate) polygon_mode: PolygonMode,
    /// The reference, out of 255, is kept as bits, so that styles can be hashed.
    pub(crate) alpha_test: Option<(Compare, u32)>,
    pub(crate) surface_alpha: SurfaceAlpha,
    pub(crate) fog: Option<Fog>,
    pub(crate) lighting: Option<Lighting>,
    pub(crate) physical: Option<Arc<Physical>>,
    pub(crate) shader: Option<Shader>,
    /// Whether it draws depths alone, for a shadow.
    pub(crate) is_caster: bool,
}

/// What becomes of the alpha of a mesh's own colours and texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum SurfaceAlpha {
    #[default]
    Kept,
    /// It is ignored.
    Opaque,
    /// It counts for the alpha test alone.
    Masked,
}

impl Style {
    pub(super) fn set_alpha_test(&mut self, compare: Compare, reference: f32) {
        // Alpha is compared in whole levels, so that equality does not hang on rounding.
        let level = (reference * 255.0 * 1024.0).round() / 1024.0;
        self.alpha_test = (compare != Compare::Always).then_some((compare, level.to_bits()));
    }

    /// This style with the alpha mode and sidedness of a mesh's surface.
    pub(crate) fn for_surface(&self, surface: Surface) -> Self {
        let mut style = self.clone();
        if surface.double_sided {
            style.cull = Cull::None;
        } else if surface.hides_back && self.cull == Cull::None {
            style.cull = Cull::Back;
        }
        if surface.alpha_mode == AlphaMode::Blend && self.surface_alpha == SurfaceAlpha::Opaque {
            style.surface_alpha = SurfaceAlpha::Kept;
        }
        match surface.alpha_mode {
            AlphaMode::Blend if self.blend.replaces() => {
                style.blend = Blend::OVER;
                style.depth.write = false;
            }
            AlphaMode::Mask(cutoff) => {
                style.set_alpha_test(Compare::GreaterEqual, f32::from(cutoff) / 255.0);
                style.surface_alpha = SurfaceAlpha::Masked;
            }
            AlphaMode::Opaque => style.surface_alpha = SurfaceAlpha::Opaque,
            _ => {}
        }
        style
    }

    /// Whether it answers lights.
    pub(crate) fn is_lit(&self) -> bool {
        self.lighting.is_some() || self.physical.as_ref().is_some_and(|it| !it.finishes.is_unlit)
    }

    pub(crate) fn is_glass(&self) -> bool {
        self.physical.as_ref().is_some_and(|physical| physical.finishes.has_transmission)
    }

    /// The number of layers that do something even without a texture.
    pub(crate) fn active_layers(&self) -> usize {
        self.layers.iter().rposition(|layer| *layer != LayerStyle::default()).map_or(0, |at| at + 1)
    }

    /// Whether the nearest fragment wins outright, so that such draws can go in any order.
    pub(crate) fn is_order_free(&self) -> bool {
        self.blend.replaces()
            && self.color_mask == ColorMask::ALL
            && self.depth.write
            && matches!(self.depth.compare, Compare::Less | Compare::LessEqual)
    }
}
