//! Finds the state for a material, a texture and a kind of geometry.
//!
//! Building a [`State`] is slow, so it happens once a flush for each combination. After that a draw
//! hashes a few integers and touches no reference count.

use std::convert::Infallible;

use daybook_base::Id;
use daybook_mesh::{AlphaMode, Part, VertexArray};
use rustc_hash::FxHashMap;

use super::Journal;
use super::brush_cache::{BrushCache, BrushKey};
use crate::ir::{Cache, MAX_LAYERS};
use crate::log::{Binding, Context, MeshPart, Record, Shape, State, StateKey, TexelRegion};
use crate::shader::UniformWords;
use crate::{DrawError, Material, PolygonMode, Rect, Shader, ShaderError, Texture, UniformValue};

/// What a draw needs to write its records.
#[derive(Clone, Copy)]
pub(super) struct Brush {
    pub(super) state: StateKey,
    /// Where the first layer's texels are.
    pub(super) region: TexelRegion,
    /// The reference of a record that shows the whole of each texture.
    pub(super) whole: u32,
    pub(super) layers: u8,
    pub(super) takes_flat_quads: bool,
}

/// A [`Shape`] that is only borrowed.
#[derive(Clone, Copy)]
pub(super) enum Tip<'a> {
    Face,
    Line,
    Point,
    Mesh { array: &'a VertexArray, part: usize, is_mirrored: bool },
}

/// A material, with what each draw asks about it.
#[derive(Clone, Copy)]
struct Current {
    id: Id,
    index: u32,
    has_textures: bool,
    has_uniforms: bool,
    /// Whether a quad stays within its corners and fills them.
    is_plain: bool,
}

impl Current {
    fn new(material: &Material, index: usize) -> Self {
        let style = material.style();
        Self {
            id: material.id(),
            index: index as u32,
            has_textures: material.textures().iter().any(Option::is_some),
            has_uniforms: style.shader.as_ref().is_some_and(Shader::has_uniforms),
            is_plain: style.shader.is_none() && style.polygon_mode == PolygonMode::Fill,
        }
    }
}

pub(super) struct Palette {
    /// The materials of this flush.
    materials: Vec<Material>,
    by_id: FxHashMap<Id, Current>,
    current: Current,
    pub(super) default_material: Material,
    brushes: BrushCache,
    uniforms: Cache<Id, UniformWords>,
    /// The textures of meshes' images, by whether their alpha is ignored.
    surfaces: Cache<(Id, bool), Texture>,
}

impl Palette {
    pub(super) fn new() -> Self {
        let material = Material::new();
        Self {
            materials: vec![material.clone()],
            by_id: FxHashMap::default(),
            current: Current::new(&material, 0),
            default_material: material,
            brushes: BrushCache::new(),
            uniforms: Cache::default(),
            surfaces: Cache::default(),
        }
    }

    /// Changes whenever the pixels do that a draw with this texture would sample.
    #[inline]
    pub(super) fn version(&self, texture: Option<&Texture>) -> u64 {
        let own = texture.map_or(0, |texture| texture.storage().version());
        if self.current.has_textures { own + self.material().version() } else { own }
    }

    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.current.is_plain
    }

    #[inline]
    fn material(&self) -> &Material {
        &self.materials[self.current.index as usize]
    }

    #[cold]
    fn add(&mut self, material: &Material) -> Current {
        let current = Current::new(material, self.materials.len());
        self.materials.push(material.clone());
        self.by_id.insert(current.id, current);
        current
    }

    pub(super) fn forget_brushes(&mut self) {
        self.brushes.clear();
    }

    pub(super) fn end_flush(&mut self) {
        self.forget_brushes();
        self.materials.swap(0, std::mem::take(&mut self.current.index) as usize);
        self.materials.truncate(1);
        self.by_id.clear();
        self.by_id.insert(self.current.id, self.current);
        self.uniforms.sweep(|_, _| {});
        self.surfaces.sweep(|_, _| {});
    }

    fn surface_texture(
        &mut self,
        array: &VertexArray,
        part: &Part,
    ) -> Result<Option<Texture>, DrawError> {
        let (Some(image), Some(surface)) = (&part.image, part.surface) else { return Ok(None) };
        let is_opaque = surface.alpha_mode == AlphaMode::Opaque;
        let convert =
            if is_opaque { Texture::from_image_without_alpha } else { Texture::from_image };
        let create = || convert(image).map(|texture| (array.into(), texture));
        let texture = self.surfaces.get_or_create((image.id(), is_opaque), create)?;
        Ok(Some(texture.with_sampler(surface.sampler)))
    }
}

impl Journal {
    /// Sets the material of the draws that follow.
    #[cfg_attr(not(debug_assertions), inline)]
    pub fn set_material(&mut self, material: &Material) {
        if material.id() != self.palette.current.id {
            self.close_lane();
            let known = self.palette.by_id.get(&material.id()).copied();
            self.palette.current = known.unwrap_or_else(|| self.palette.add(material));
        }
    }

    /// The current material.
    #[inline]
    pub fn material(&self) -> &Material {
        self.palette.material()
    }

    /// Sets a field of the shader's `struct Uniforms`, for the draws that follow. All start at zero,
    /// and last from one flush to the next.
    pub fn set_uniform(
        &mut self,
        shader: &Shader,
        name: &str,
        value: impl Into<UniformValue>,
    ) -> Result<(), ShaderError> {
        let zeroed = || Ok::<_, Infallible>((shader.liveness(), [0; _]));
        let Ok(words) = self.palette.uniforms.get_or_create(shader.id(), zeroed);
        shader.write_uniform(words, name, value.into())
    }

    /// `None` drops the draw, and leaves the reason for the flush to report.
    #[inline(always)]
    pub(super) fn brush(&mut self, tip: Tip<'_>, texture: Option<&Texture>) -> Option<Brush> {
        let hook_values = if self.palette.current.has_uniforms { self.hook_values() } else { None };
        let key = self.brush_key(tip, texture, hook_values);
        if let Some(&brush) = self.palette.brushes.get(key) {
            return Some(brush);
        }
        self.add_brush(tip, texture, hook_values)
    }

    #[cold]
    fn add_brush(
        &mut self,
        tip: Tip<'_>,
        texture: Option<&Texture>,
        hook_values: Option<u32>,
    ) -> Option<Brush> {
        let brush = self.make_brush(tip, texture, hook_values);
        let brush = self.log.accept(brush)?;
        let key = self.brush_key(tip, texture, hook_values);
        self.palette.brushes.insert(key, brush);
        Some(brush)
    }

    #[inline]
    pub(super) fn context(&mut self) -> Context {
        Context {
            pass: self.log.passes.current_index(),
            scene: self.scene(),
            stencil: self.clips.stencil(),
        }
    }

    fn hook_values(&mut self) -> Option<u32> {
        let shader = self.material().style().shader.as_ref()?;
        let words = self.palette.uniforms.get(&shader.id()).copied().unwrap_or([0; _]);
        Some(self.log.hook_values.insert_full(words).0 as u32)
    }

    #[inline(always)]
    fn brush_key(
        &mut self,
        tip: Tip<'_>,
        texture: Option<&Texture>,
        hook_values: Option<u32>,
    ) -> BrushKey {
        let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let Context { pass, scene, stencil } = self.context();
        let (mesh, part) = match tip {
            Tip::Face => (0, 0),
            Tip::Line => (0, 1),
            Tip::Point => (0, 2),
            Tip::Mesh { array, part, is_mirrored } => {
                (array.id().get() << 1 | u64::from(is_mirrored), part as u32)
            }
        };
        BrushKey {
            pass_and_scene: pair(pass, scene),
            stencil_and_hook_values: pair(
                stencil.unwrap_or(u32::MAX),
                hook_values.unwrap_or(u32::MAX),
            ),
            part_and_material: pair(part, self.palette.current.index),
            mesh,
            texture: texture.map_or(0, |texture| texture.id().get()),
            version: self.palette.version(texture),
        }
    }

    fn make_brush(
        &mut self,
        tip: Tip<'_>,
        texture: Option<&Texture>,
        hook_values: Option<u32>,
    ) -> Result<Brush, DrawError> {
        self.close_lane();
        let (mut style, mut textures) =
            (self.material().style().clone(), self.material().textures().clone());
        let shape = match tip {
            Tip::Face => Shape::Face,
            Tip::Line => Shape::Line,
            Tip::Point => Shape::Point,
            Tip::Mesh { array, part: index, is_mirrored } => {
                let part = &array.parts()[index];
                style = part.surface.map(|surface| style.for_surface(surface)).unwrap_or(style);
                textures[0] = self.palette.surface_texture(array, part)?.or(textures[0].take());
                Shape::Mesh(MeshPart { array: array.clone(), part: index, is_mirrored })
            }
        };
        textures[0] = texture.cloned().or(textures[0].take());
        let (bindings, region) = self.bind(&textures, style.shader.is_some());
        // This can start a new pass, so it comes before the context and the key.
        self.log.passes.sample(bindings.iter().flatten().filter_map(Binding::texture))?;

        let state = State { context: self.context(), shape, style, bindings, hook_values };
        let layers = state.layers() as u8;
        let whole = if layers == 0 { Record::SOLID } else { self.log.table.next_index() };
        for _ in 0..layers {
            self.log.table.push_layer(Rect::UNIT.corners(), region);
        }
        let state = self.log.states.intern(state, self.options.merges());
        Ok(Brush {
            state,
            region,
            whole,
            layers,
            takes_flat_quads: self.palette.is_plain() && layers <= 1,
        })
    }

    /// Only the first layer is folded, and none under a hook, which may sample it anywhere.
    fn bind(
        &mut self,
        textures: &[Option<Texture>; MAX_LAYERS],
        has_hook: bool,
    ) -> ([Option<Binding>; MAX_LAYERS], TexelRegion) {
        let atlas = (self.options.merges() && self.options.atlas).then_some(&mut self.atlas);
        let foldable = textures[0].as_ref().filter(|_| !has_hook);
        let (mut folded, region) =
            foldable.and_then(|texture| Binding::folded(texture, atlas)).unzip();
        let bind = |texture: &Option<Texture>| {
            folded.take().or_else(|| texture.as_ref().map(Binding::fixed))
        };
        (textures.each_ref().map(bind), region.unwrap_or_default())
    }
}
