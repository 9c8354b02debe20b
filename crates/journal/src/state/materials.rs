//! The current material, and the values of hooks' uniforms.
//!
//! Programs switch among a few materials at almost every draw. Each is cloned once a flush and then
//! known by its index, so that a switch touches no reference count.

use std::convert::Infallible;

use daybook_base::Id;
use glam::Affine2;
use rustc_hash::FxHashMap;

use crate::hook::UniformWords;
use crate::resource::Cache;
use crate::{Cull, Material, PolygonMode, Shader};

const RECENT: usize = 16;

pub(crate) struct Materials {
    /// Those of this flush.
    used: Vec<Material>,
    by_id: FxHashMap<Id, Traits>,
    /// By the low bits of the id. This answers sooner than the map.
    recent: [Traits; RECENT],
    current: Traits,
    pub(crate) default: Material,
    uniforms: Cache<Id, UniformWords>,
}

/// What each draw asks about a material.
#[derive(Clone, Copy)]
pub(crate) struct Traits {
    pub(crate) id: Id,
    pub(crate) index: u32,
    pub(crate) has_textures: bool,
    pub(crate) has_one_layer: bool,
    /// Whether it has one layer, and a quad stays within its corners and fills them.
    pub(crate) is_plain: bool,
    /// Whether it has no texture of its own, and no rule for combining the paint's.
    pub(crate) shows_texture_as_is: bool,
    /// Whether the first layer's coordinates reach the sampler as the paint gave them.
    pub(crate) can_crop: bool,
    /// Whether it is plain, shows the texture as it is, and draws both sides.
    pub(crate) is_bare: bool,
    pub(crate) is_order_free: bool,
    pub(crate) is_lit: bool,
    pub(crate) is_glass: bool,
}

impl Traits {
    fn new(material: &Material, index: usize) -> Self {
        let (style, textures) = (material.style(), material.textures());
        let has_textures = textures.iter().any(Option::is_some);
        // The maps of a physical material take the bindings that further layers would.
        let has_one_layer = style.active_layers() <= 1
            && textures[1..].iter().all(Option::is_none)
            && style.physical.is_none();
        let is_plain =
            style.shader.is_none() && style.polygon_mode == PolygonMode::Fill && has_one_layer;
        let shows_texture_as_is = !has_textures && style.active_layers() == 0;
        let moves_uv = style.shader.as_ref().is_some_and(Shader::has_vertex);
        Self {
            id: material.id(),
            index: index as u32,
            has_textures,
            has_one_layer,
            is_plain,
            shows_texture_as_is,
            can_crop: !moves_uv && style.layers[0].matrix() == Affine2::IDENTITY,
            is_bare: is_plain && shows_texture_as_is && style.cull == Cull::None,
            is_order_free: style.is_order_free(),
            is_lit: style.is_lit(),
            is_glass: style.is_glass(),
        }
    }
}

impl Materials {
    pub(super) fn new() -> Self {
        let material = Material::new();
        Self {
            used: vec![material.clone()],
            by_id: FxHashMap::default(),
            recent: [Traits::new(&material, 0); RECENT],
            current: Traits::new(&material, 0),
            default: material,
            uniforms: Cache::default(),
        }
    }

    #[inline]
    pub(crate) fn current(&self) -> &Material {
        &self.used[self.current.index as usize]
    }

    #[inline]
    pub(crate) fn traits(&self) -> &Traits {
        &self.current
    }

    #[inline]
    pub(crate) fn set(&mut self, material: &Material) {
        let recent = &self.recent[material.id().get() as usize % RECENT];
        if recent.id == material.id() {
            self.current = *recent;
        } else {
            self.look_up(material);
        }
    }

    #[inline(never)]
    fn look_up(&mut self, material: &Material) {
        match self.by_id.get(&material.id()) {
            Some(known) => self.current = *known,
            None => self.add(material),
        }
        self.recent[material.id().get() as usize % RECENT] = self.current;
    }

    #[cold]
    fn add(&mut self, material: &Material) {
        self.current = Traits::new(material, self.used.len());
        self.used.push(material.clone());
        self.by_id.insert(self.current.id, self.current);
    }

    pub(crate) fn uniforms(&self, shader: &Shader) -> &UniformWords {
        self.uniforms.get(&shader.id()).unwrap_or(&[0; _])
    }

    pub(crate) fn uniforms_mut(&mut self, shader: &Shader) -> &mut UniformWords {
        let zeroed = || Ok::<_, Infallible>((shader.liveness(), [0; _]));
        let Ok(words) = self.uniforms.get_or_create(shader.id(), zeroed);
        words
    }

    /// Lets go of all materials but the current one.
    pub(crate) fn end_flush(&mut self) {
        self.used.swap(0, self.current.index as usize);
        self.used.truncate(1);
        self.current.index = 0;
        self.recent = [self.current; RECENT];
        self.by_id.clear();
        self.by_id.insert(self.current.id, self.current);
        self.uniforms.sweep(|_, _| {});
    }
}
