//! Custom shader hooks, checked without a device so that what passes runs on every backend.
//!
//! The user's text comes first in the program that is checked, so naga's positions are the user's
//! own.

mod attributes;
mod error;
mod names;
mod nesting;
mod parse;
mod portable;
mod stages;
#[cfg(test)]
mod tests;
mod tokens;
mod types;
mod uniforms;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use daybook_base::Id;

pub(crate) use attributes::{HookAttribute, MAX_HOOK_ATTRIBUTES};
use error::Fault;
pub use error::ShaderError;
use stages::Hooks;
use uniforms::Uniform;
pub use uniforms::UniformValue;
pub(crate) use uniforms::UniformWords;

use crate::resource::Liveness;

/// The types that hooks take and return.
pub(crate) const PRELUDE: &str = include_str!("prelude.wgsl");

const MAX_SOURCE_BYTES: usize = 64 * 1024;

/// Your own WGSL, run for each vertex or fragment of a [`Material`](crate::Material).
///
/// The source defines one or both of these hooks, with any helpers, constants and structs:
///
/// | Hook | Fields of its argument |
/// |---|---|
/// | `fn vertex(v: Vertex) -> Vertex` | `position`, `normal`, `color`, `uv`, `custom` |
/// | `fn fragment(f: Fragment) -> vec4f` | those, and `world_position` |
///
/// Positions are local, colours are premultiplied, and `custom` is a `vec4f` that the vertex hook
/// passes to the fragment hook. Hooks can also use:
///
/// - `uniforms`, if the source declares `struct Uniforms`. See [`UniformValue`].
/// - `attributes`, in the vertex hook, if the source declares `struct Attributes`. A field
///   `@location(ID) name: f32` or `i32` holds the mesh's float or integer attribute `ID`, or 0.
/// - `sample_layer(layer: u32, uv: vec2f) -> vec4f`, in the fragment hook.
///
/// ```
/// use daybook_journal::{Material, Shader};
///
/// let fade = Shader::new(
///     "struct Uniforms { opacity: f32 }
///      fn fragment(f: Fragment) -> vec4f { return f.color * uniforms.opacity; }",
/// )?;
/// let material = Material::new().with_shader(&fade);
/// # Ok::<(), daybook_journal::ShaderError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shader(Arc<Checked>);

#[derive(Clone, Debug)]
struct Checked {
    id: Id,
    source: Box<str>,
    hooks: Hooks,
    uniforms: Vec<Uniform>,
    attributes: Vec<HookAttribute>,
    margin: Option<f32>,
}

impl Shader {
    /// Checks `wgsl`, of at most 64 KiB. A mistake, or anything that OpenGL 3.3 or OpenGL ES 3.0
    /// lacks, is an error with its line and column.
    pub fn new(wgsl: &str) -> Result<Self, ShaderError> {
        if wgsl.len() > MAX_SOURCE_BYTES {
            return Err(ShaderError::TooLong { bytes: wgsl.len(), limit: MAX_SOURCE_BYTES });
        }
        let source = wgsl.trim_start_matches('\u{feff}');
        let checked = Checked::new(source).map_err(|fault| fault.locate(source))?;
        if !(checked.hooks.vertex || checked.hooks.fragment) {
            return Err(ShaderError::NoHook);
        }
        Ok(Self(Arc::new(checked)))
    }

    /// Promises that the vertex hook moves no vertex farther than `margin`, in local units.
    ///
    /// Without that promise a draw could land anywhere, so it is never culled or reordered.
    #[must_use]
    pub fn with_margin(self, margin: f32) -> Self {
        let margin = margin.is_finite().then_some(margin.abs());
        Self(Arc::new(Checked { id: Id::next(), margin, ..Arc::unwrap_or_clone(self.0) }))
    }

    pub(crate) fn id(&self) -> Id {
        self.0.id
    }

    pub(crate) fn liveness(&self) -> Liveness {
        Liveness::of(&self.0)
    }

    pub(crate) fn source(&self) -> &str {
        &self.0.source
    }

    pub(crate) fn has_vertex(&self) -> bool {
        self.0.hooks.vertex
    }

    pub(crate) fn has_fragment(&self) -> bool {
        self.0.hooks.fragment
    }

    pub(crate) fn has_uniforms(&self) -> bool {
        !self.0.uniforms.is_empty()
    }

    /// WGSL that fills the variable `uniforms` from the texels at `first`.
    pub(crate) fn uniform_loads(&self) -> String {
        self.0.uniforms.iter().map(Uniform::load).collect()
    }

    /// The words of `words` that the hook's uniforms reach, in whole texels.
    pub(crate) fn used_words<'a>(&self, words: &'a UniformWords) -> &'a [u32] {
        let end_bytes = self.0.uniforms.last().map_or(0, Uniform::end_bytes);
        &words[..end_bytes.div_ceil(16) * 4]
    }

    pub(crate) fn has_attributes(&self) -> bool {
        !self.0.attributes.is_empty()
    }

    pub(crate) fn attributes(&self) -> &[HookAttribute] {
        &self.0.attributes
    }

    /// How far a vertex may move, or `None` if there is no telling.
    pub(crate) fn margin(&self) -> Option<f32> {
        if self.has_vertex() { self.0.margin } else { Some(0.0) }
    }

    /// Stores `value` where the uniform `name` is in a block.
    pub(crate) fn write_uniform(
        &self,
        words: &mut UniformWords,
        name: &str,
        value: UniformValue,
    ) -> Result<(), ShaderError> {
        match self.0.uniforms.iter().find(|uniform| uniform.name == name) {
            Some(uniform) => uniform.write(words, value),
            None => Err(ShaderError::UnknownUniform { name: name.to_owned() }),
        }
    }
}

impl Checked {
    fn new(source: &str) -> Result<Self, Fault> {
        let tokens = tokens::split(source);
        nesting::check(&tokens)?;
        let declarations = names::check(&tokens)?;
        let module = parse::parse(source, &declarations)?;
        let uniforms = uniforms::reflect(&module, &declarations)?;
        let attributes = attributes::reflect(&module, &declarations)?;
        types::check(&module)?;
        let hooks = stages::check(&module)?;
        let info = parse::validate(&module, source)?;
        Ok(Self {
            id: Id::next(),
            source: portable::rewrite(source, &tokens, &module, &info).into(),
            hooks,
            uniforms,
            attributes,
            margin: None,
        })
    }
}

impl PartialEq for Shader {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Shader {}

impl Hash for Shader {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}
