//! A kind is declared once, like a function. Its signature is what files are checked against and
//! what the reference shows, and its body builds the node.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::product::Product;
use super::{Argument, ParamType, Type};
use crate::weight::Demand;
use crate::{BuildError, Inputs, Value};

/// Declares an array of [`Kind`]s, for [`Registry::register`](crate::Registry::register).
///
/// Each is written like a function. Doc comments become the help, a parameter's type is any
/// [`Argument`], its default is written as in a scene file, and the result is any
/// [`Output`](crate::Output). A parameter without a default is required, unless it is an `Option`.
/// The body may use `?`, and owns the variables that it captures. Write `name[inputs](..)` to have
/// the node's [`Inputs`] too.
///
/// For the editor, a parameter's help may be followed by `#[range(0.0..=1.0)]`, `#[unit("°")]` and
/// `#[endings("png", "jpg")]`, in that order. [`Param`] says what they mean.
///
/// ```
/// use daybook::{Mesh, glam::Vec3};
/// use daybook_builder::{Registry, kinds};
///
/// let mut registry = Registry::new();
/// registry.register(kinds! {
///     /// Leans a mesh towards +x.
///     lean(
///         /// The mesh to lean.
///         mesh: Mesh,
///         /// How far it moves for each unit of height.
///         #[range(-1.0..=1.0)]
///         slope: f32 = 0.25,
///     ) -> Mesh {
///         mesh.map_positions(move |p| p + Vec3::X * p.y * slope).flat_normals()
///     }
/// })?;
/// assert_eq!(registry.kind("lean")?.params()[1].name(), "slope");
/// # Ok::<(), daybook_builder::RegistryError>(())
/// ```
#[macro_export]
macro_rules! kinds {
    ($(
        $(#[doc = $help:literal])+
        $name:ident $([$inputs:ident])? ($(
            $(#[doc = $param_help:literal])+
            $(#[range($range:expr)])?
            $(#[unit($unit:literal)])?
            $(#[endings($($ending:literal),+)])?
            $param:ident: $type:ty $(= $default:expr)?
        ),* $(,)?) -> $output:ty $body:block
    )*) => {
        [$($crate::Kind::__new(
            stringify!($name),
            concat!($($help),+),
            Some(<$output as $crate::Output>::TYPE),
            vec![$($crate::Param::__new::<$type>(
                stringify!($param),
                concat!($($param_help),+),
                concat!($(stringify!($default))?),
            )$(.__with_range($range))?$(.__with_unit($unit))?$(.__with_endings(&[$($ending),+]))?),*],
            move |_inputs| {
                $(let $param = _inputs.__get::<$type>(stringify!($param))?;)*
                $(let $inputs = _inputs;)?
                let output: $output = $body;
                Ok($crate::Output::__into_product(output))
            },
        )),*]
    };
}

type Build = dyn Fn(&Inputs<'_>) -> Result<Product, BuildError> + Send + Sync;

/// A sort of node: its name, parameters and type. Made by [`kinds!`], and cheap to clone.
///
/// It prints as its page of help.
#[derive(Clone)]
pub struct Kind(Arc<Definition>);

struct Definition {
    name: &'static str,
    help: &'static str,
    output: Option<Type>,
    params: Vec<Param>,
    build: Box<Build>,
}

impl Kind {
    #[doc(hidden)]
    pub fn __new(
        name: &'static str,
        help: &'static str,
        output: Option<Type>,
        params: Vec<Param>,
        build: impl Fn(&Inputs<'_>) -> Result<Product, BuildError> + Send + Sync + 'static,
    ) -> Self {
        let name = name.trim_start_matches("r#");
        Self(Arc::new(Definition {
            name,
            help: help.trim(),
            output,
            params,
            build: Box::new(build),
        }))
    }

    /// What a node writes for `kind`.
    pub fn name(&self) -> &str {
        self.0.name
    }

    /// What it makes, in a sentence or two.
    pub fn help(&self) -> &str {
        self.0.help
    }

    /// The type of its nodes. `import` alone has none: it takes that of the node it imports.
    pub fn output(&self) -> Option<Type> {
        self.0.output
    }

    /// Its parameters.
    pub fn params(&self) -> &[Param] {
        &self.0.params
    }

    pub(crate) fn position(&self, param: &str) -> Option<usize> {
        self.params().iter().position(|known| known.name == param)
    }

    pub(crate) fn build(&self, inputs: &Inputs<'_>) -> Result<Product, BuildError> {
        (self.0.build)(inputs)
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Kind").field(&self.name()).finish()
    }
}

/// One parameter of a [`Kind`].
#[derive(Clone, Debug)]
pub struct Param {
    name: &'static str,
    help: &'static str,
    param_type: ParamType,
    is_optional: bool,
    /// As it would be written in a file, or empty.
    pub(crate) default_text: &'static str,
    /// An error here keeps the kind out of the registry.
    pub(super) default: Result<Option<Value>, String>,
    pub(crate) demand: fn(&Value) -> Demand,
    range: Option<RangeInclusive<f64>>,
    unit: &'static str,
    endings: &'static [&'static str],
}

impl Param {
    #[doc(hidden)]
    pub fn __new<T: Argument>(
        name: &'static str,
        help: &'static str,
        default: &'static str,
    ) -> Self {
        let param_type = T::param_type();
        let parsed = (!default.is_empty()).then(|| Value::parse(default, &param_type));
        Self {
            name: name.trim_start_matches("r#"),
            help: help.trim(),
            is_optional: T::__absent().is_some(),
            default_text: default,
            default: parsed.transpose(),
            param_type,
            demand: T::__demand,
            range: None,
            unit: "",
            endings: &[],
        }
    }

    #[doc(hidden)]
    pub fn __with_range(self, range: RangeInclusive<f64>) -> Self {
        Self { range: Some(range), ..self }
    }

    #[doc(hidden)]
    pub fn __with_unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    #[doc(hidden)]
    pub fn __with_endings(self, endings: &'static [&'static str]) -> Self {
        Self { endings, ..self }
    }

    /// The numbers that its slider spans. A file may have others.
    pub fn range(&self) -> Option<&RangeInclusive<f64>> {
        self.range.as_ref()
    }

    /// What is shown after its numbers, such as `°`, or nothing.
    pub fn unit(&self) -> &'static str {
        self.unit
    }

    /// The endings of the files that it reads. A file that is dropped on the editor becomes a node
    /// of the first kind that requires one like it.
    pub fn endings(&self) -> &'static [&'static str] {
        self.endings
    }

    /// Its key in a node.
    pub fn name(&self) -> &str {
        self.name
    }

    /// What it means.
    pub fn help(&self) -> &str {
        self.help
    }

    /// What may be written for it.
    pub fn param_type(&self) -> &ParamType {
        &self.param_type
    }

    /// Its value where a node leaves it out, if it then has one.
    pub fn default_value(&self) -> Option<&Value> {
        self.default.as_ref().ok()?.as_ref()
    }

    /// Whether every node must give it.
    pub fn is_required(&self) -> bool {
        !self.is_optional && self.default_text.is_empty()
    }
}
