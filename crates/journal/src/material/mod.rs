//! Materials: immutable values that say how geometry is coloured.

mod blend;
mod layer;
mod physical;
mod raster;
mod shading;
mod style;

use std::sync::Arc;

use daybook_base::{Color, Id};
use daybook_mesh::{Pbr, Surface};

pub use blend::{Blend, BlendFactor, BlendRule, ColorMask};
pub use layer::{Combine, Layer, Operand};
pub(crate) use layer::{LayerStyle, Source};
pub(crate) use physical::{Finishes, Physical, PhysicalBlock};
pub use raster::{Compare, Cull, Depth, PolygonMode, Winding};
pub(crate) use shading::FogCurve;
pub use shading::{Fog, Lighting};
pub(crate) use style::{Style, SurfaceAlpha};

use crate::{Shader, Texture};

/// The most layers that a material has.
pub(crate) const MAX_LAYERS: usize = 4;

pub(crate) fn premultiplied(color: Color) -> [f32; 4] {
    let straight = color.to_vec4();
    (straight.truncate() * straight.w).extend(straight.w).into()
}

/// How geometry is coloured: texture layers, blending, depth, culling, fog and lighting.
///
/// A material never changes: each `with_*` method returns a new one. It is cheap to clone, needs no
/// device, and batches with any material that has the same settings.
///
/// ```
/// use daybook_journal::{Blend, Depth, Material};
///
/// let glow = Material::new().with_blend(Blend::ADD).with_depth(Depth::READ_ONLY);
/// ```
#[derive(Clone, Debug)]
pub struct Material(Arc<Parts>);

#[derive(Clone, Debug)]
struct Parts {
    id: Id,
    style: Style,
    textures: [Option<Texture>; MAX_LAYERS],
    pbr: Option<Arc<Pbr>>,
}

impl Material {
    /// For 2D: blends by alpha, ignores depth and draws both sides.
    pub fn new() -> Self {
        let parts = Parts {
            id: Id::next(),
            style: Style::default(),
            textures: Default::default(),
            pbr: None,
        };
        Self(Arc::new(parts))
    }

    /// For 3D: does not blend, tests and writes depth, and leaves out back faces.
    pub fn opaque() -> Self {
        Self::new().with_blend(Blend::REPLACE).with_depth(Depth::READ_WRITE).with_cull(Cull::Back)
    }

    /// [`Material::opaque`] with [`Lighting::MATTE`].
    pub fn lit() -> Self {
        Self::opaque().with_lighting(Lighting::MATTE)
    }

    /// [`Material::opaque`], made of `pbr`.
    pub fn physical(pbr: &Pbr) -> Self {
        Self::opaque().with_physical(pbr)
    }

    /// Makes it of `pbr`, in place of any other lighting, with the alpha mode and the sides that
    /// that asks for. The colours of the draw and of the mesh, and any layers, multiply the base
    /// colour. A mesh's own texture takes the place of its map.
    #[must_use]
    pub fn with_physical(&self, pbr: &Pbr) -> Self {
        let surface =
            Surface::default().with_alpha_mode(pbr.alpha_mode).with_double_sided(pbr.double_sided);
        let physical = Some(Arc::new(Physical::new(pbr)));
        self.edited(|parts| {
            parts.style = Style {
                physical,
                lighting: None,
                backs_yield: true,
                ..parts.style.for_surface(surface)
            };
            parts.pbr = Some(Arc::new(pbr.clone()));
        })
    }

    /// Sets the layers, of which there are at most four. The texture of a [`Paint`](crate::Paint)
    /// or of a mesh's surface takes the place of the first layer's.
    #[must_use]
    pub fn with_layers<const N: usize>(&self, layers: [Layer; N]) -> Self {
        const { assert!(N <= MAX_LAYERS, "a material has at most four layers") };
        let mut layers = layers.into_iter();
        self.edited(|parts| {
            for (texture, style) in parts.textures.iter_mut().zip(&mut parts.style.layers) {
                let layer = layers.next().unwrap_or_default();
                (*texture, *style) = (layer.texture, layer.style);
            }
        })
    }

    /// Sets the blend mode.
    #[must_use]
    pub fn with_blend(&self, blend: Blend) -> Self {
        self.edited(|parts| parts.style.blend = blend)
    }

    /// Keeps only fragments whose alpha compares so with `reference`, from 0 to 1.
    #[must_use]
    pub fn with_alpha_test(&self, compare: Compare, reference: f32) -> Self {
        self.edited(|parts| parts.style.set_alpha_test(compare, reference))
    }

    /// Sets the channels that are written.
    #[must_use]
    pub fn with_color_mask(&self, mask: ColorMask) -> Self {
        self.edited(|parts| parts.style.color_mask = mask)
    }

    /// Sets the use of the depth buffer.
    #[must_use]
    pub fn with_depth(&self, depth: Depth) -> Self {
        self.edited(|parts| parts.style.depth = depth)
    }

    /// Sets the faces that are left out. A mesh under a mirroring matrix still faces outward.
    #[must_use]
    pub fn with_cull(&self, cull: Cull) -> Self {
        self.edited(|parts| parts.style.cull = cull)
    }

    /// Draws both sides. Unlike with [`Cull::None`] alone, of two lit faces that are stored back to
    /// back the one that is turned to the eye shows.
    #[must_use]
    pub fn two_sided(&self) -> Self {
        self.edited(|parts| (parts.style.cull, parts.style.backs_yield) = (Cull::None, true))
    }

    /// Sets the winding of front faces.
    #[must_use]
    pub fn with_front_face(&self, winding: Winding) -> Self {
        self.edited(|parts| parts.style.front_face = winding)
    }

    /// Sets what is drawn of each triangle.
    #[must_use]
    pub fn with_polygon_mode(&self, mode: PolygonMode) -> Self {
        self.edited(|parts| parts.style.polygon_mode = mode)
    }

    /// Sets the fog, or turns it off with `None`.
    #[must_use]
    pub fn with_fog(&self, fog: impl Into<Option<Fog>>) -> Self {
        self.edited(|parts| parts.style.fog = fog.into())
    }

    /// Sets the lighting, or turns it off with `None`.
    #[must_use]
    pub fn with_lighting(&self, lighting: impl Into<Option<Lighting>>) -> Self {
        self.edited(|parts| {
            (parts.style.lighting, parts.style.physical, parts.pbr) = (lighting.into(), None, None);
        })
    }

    /// Sets the custom shader hooks, or removes them with `None`.
    #[must_use]
    pub fn with_shader<'a>(&self, shader: impl Into<Option<&'a Shader>>) -> Self {
        self.edited(|parts| parts.style.shader = shader.into().cloned())
    }

    /// The blend mode.
    pub fn blend(&self) -> Blend {
        self.style().blend
    }

    /// The use of the depth buffer.
    pub fn depth(&self) -> Depth {
        self.style().depth
    }

    /// The faces that are left out.
    pub fn cull(&self) -> Cull {
        self.style().cull
    }

    /// Whether it has an alpha test.
    pub fn tests_alpha(&self) -> bool {
        self.style().alpha_test.is_some()
    }

    /// What it is made of, if it is a physical material.
    pub fn pbr(&self) -> Option<&Pbr> {
        self.0.pbr.as_deref()
    }

    /// Whether it lets light through, and so has to be drawn after what is behind it.
    pub fn is_glass(&self) -> bool {
        self.style().is_glass()
    }

    /// It shows the environment, on the far plane.
    pub(crate) fn sky() -> Self {
        let behind = Self::new().with_blend(Blend::REPLACE).with_depth(Depth::READ_ONLY);
        behind.edited(|parts| parts.style.physical = Some(Arc::new(Physical::sky())))
    }

    /// Equal for a material and its clones, and for no two others.
    #[inline]
    pub fn id(&self) -> Id {
        self.0.id
    }

    #[inline]
    pub(crate) fn style(&self) -> &Style {
        &self.0.style
    }

    #[inline]
    pub(crate) fn textures(&self) -> &[Option<Texture>; MAX_LAYERS] {
        &self.0.textures
    }

    /// Grows whenever the pixels of any of its textures change.
    #[inline]
    pub(crate) fn version(&self) -> u64 {
        self.0.textures.iter().flatten().map(|texture| texture.storage().version()).sum()
    }

    /// This material with each of its textures replaced.
    pub(crate) fn with_textures(&self, textures: [Option<Texture>; MAX_LAYERS]) -> Self {
        self.edited(|parts| parts.textures = textures)
    }

    fn edited(&self, edit: impl FnOnce(&mut Parts)) -> Self {
        let mut parts = Parts { id: Id::next(), ..Parts::clone(&self.0) };
        edit(&mut parts);
        Self(Arc::new(parts))
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::new()
    }
}
