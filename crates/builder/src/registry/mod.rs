//! The one description of every kind. Checking, building, help and the reference all read it.

mod argument;
mod kind;
mod product;
mod reference;
mod types;

use std::error::Error;
use std::fmt;

pub use self::argument::Argument;
pub(crate) use self::argument::{
    Copies, CopiesOfOne, Flat, Levels, Points, Resolution, Scale, choices,
};
pub use self::kind::{Kind, Param};
#[cfg(feature = "editor")]
pub(crate) use self::product::Built;
pub use self::product::Output;
pub(crate) use self::product::Product;
pub use self::types::{ParamType, Type};
use crate::wording::{quoted, suggestion};

/// The kinds that scene files may use.
///
/// ```
/// use daybook_builder::{Registry, Type, Value};
///
/// let registry = Registry::new();
/// let sphere = registry.kind("sphere")?;
/// assert_eq!(sphere.output(), Some(Type::Mesh));
/// assert_eq!(sphere.params()[0].default_value(), Some(&Value::Number(48.0)));
/// # Ok::<(), daybook_builder::RegistryError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Registry {
    /// Oldest first, which is the order of the reference.
    kinds: Vec<Kind>,
}

impl Registry {
    /// The built-in kinds.
    pub fn new() -> Self {
        let mut registry = Self { kinds: Vec::new() };
        registry.register(crate::kinds::built_in()).expect("the built-in kinds are sound");
        registry
    }

    /// Adds kinds that were declared with [`kinds!`](crate::kinds). One that has the name of an
    /// earlier kind takes its place, so a new built-in kind never breaks a program's own scenes.
    ///
    /// # Errors
    ///
    /// A default does not fit its type, or a parameter is named `kind` or named twice. Then none of
    /// the kinds is added.
    pub fn register(&mut self, kinds: impl IntoIterator<Item = Kind>) -> Result<(), RegistryError> {
        let kinds: Vec<_> = kinds.into_iter().collect();
        kinds.iter().try_for_each(check)?;
        for kind in kinds {
            self.kinds.retain(|earlier| earlier.name() != kind.name());
            self.kinds.push(kind);
        }
        Ok(())
    }

    /// Every kind.
    pub fn kinds(&self) -> &[Kind] {
        &self.kinds
    }

    /// The kind of this name.
    ///
    /// # Errors
    ///
    /// There is none. The message suggests the nearest.
    pub fn kind(&self, name: &str) -> Result<&Kind, RegistryError> {
        self.kinds.iter().find(|kind| kind.name() == name).ok_or_else(|| {
            let advice = suggestion(name, self.kinds.iter().map(Kind::name));
            RegistryError(format!("there is no kind {}{advice}", quoted(name)))
        })
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

fn check(kind: &Kind) -> Result<(), RegistryError> {
    for (index, param) in kind.params().iter().enumerate() {
        let problem = match &param.default {
            Err(problem) => format!("has a default that {problem}"),
            Ok(_) if param.name() == "kind" => "has a name that is reserved".to_owned(),
            Ok(_) if kind.position(param.name()) != Some(index) => "is declared twice".to_owned(),
            Ok(_) => continue,
        };
        return Err(RegistryError(format!("`{}` of `{}` {problem}", param.name(), kind.name())));
    }
    Ok(())
}

/// A kind is not in the [`Registry`], or could not be added to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegistryError(String);

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for RegistryError {}
