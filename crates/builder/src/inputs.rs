//! What a kind's body can see of the node that it builds.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use daybook::mesh::ModelError;
use daybook::paint::{Fonts, SvgError};

use crate::error::Place;
use crate::registry::Product;
use crate::stamps::{Stamps, file_size};
use crate::{Argument, BuildError, GraphNode, SceneError, SceneErrorKind, Value};

/// The node that a [kind](crate::kinds) is building.
#[derive(Debug)]
pub struct Inputs<'a> {
    node: &'a GraphNode,
    /// What it links to, by name.
    linked: HashMap<&'a str, &'a Product>,
    fonts: &'a OnceLock<Fonts>,
    pub(crate) model_root: Option<&'a Path>,
    start: SystemTime,
    /// The parameter that could not be converted.
    blamed: Cell<Option<&'static str>>,
    pub(crate) stamps: RefCell<Stamps>,
    pub(crate) warnings: RefCell<Vec<String>>,
}

impl<'a> Inputs<'a> {
    pub(crate) fn new(
        node: &'a GraphNode,
        linked: HashMap<&'a str, &'a Product>,
        fonts: &'a OnceLock<Fonts>,
        model_root: Option<&'a Path>,
    ) -> Self {
        let (blamed, stamps, warnings) = Default::default();
        Self {
            node,
            linked,
            fonts,
            model_root,
            start: crate::stamps::now(),
            blamed,
            stamps,
            warnings,
        }
    }

    /// The node's name.
    pub fn name(&self) -> &str {
        self.node.name()
    }

    /// Adds to [`Scene::warnings`](crate::Scene::warnings).
    pub fn warn(&self, warning: impl Display) {
        self.warnings.borrow_mut().push(warning.to_string());
    }

    /// Has the node built again when this file changes or appears. A file that a parameter names
    /// is watched already.
    pub fn watch(&self, path: &Path) {
        self.stamps.borrow_mut().note(path, self.start);
    }

    #[doc(hidden)]
    pub fn __get<T: Argument>(&self, param: &'static str) -> Result<T, BuildError> {
        let param = param.trim_start_matches("r#");
        let argument = match self.node.value(param) {
            Some(value) => T::from_value(value, self),
            None => T::__absent().ok_or_else(|| format!("`{param}` is missing").into()),
        };
        argument.inspect_err(|_| self.blamed.set(Some(param)))
    }

    pub(crate) fn linked(&self, link: &Value) -> Result<&Product, BuildError> {
        let found = if let Value::Link(name) = link { self.linked.get(&**name) } else { None };
        found.copied().ok_or_else(|| "a link must be written in the scene".into())
    }

    pub(crate) fn imported(&self) -> Result<Product, BuildError> {
        self.linked.values().next().map(|&it| it.clone()).ok_or_else(|| "nothing to import".into())
    }

    pub(crate) fn existing_file(&self, path: &Path) -> Result<PathBuf, BuildError> {
        let path = self.node.beside(path);
        self.watch(&path);
        file_size(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(path)
    }

    /// One set for the whole scene, so that its text shares glyphs.
    pub(crate) fn fonts(&self) -> &Fonts {
        self.fonts.get_or_init(Fonts::new)
    }

    /// Puts a failure of the kind's body on the line that is most to blame.
    pub(crate) fn locate(&self, error: &BuildError) -> SceneError {
        let (node, kind) = (self.node, SceneErrorKind::Build);
        match (self.blamed.get(), error.downcast_ref::<ModelError>()) {
            (Some(param), _) => {
                node.error_at(&node.place_of(param), kind, format!("`{param}`: {error}"))
            }
            // No scene names the model, so the model's own file and line say it all.
            (None, Some(model)) if node.line().is_none() => {
                let path = model.path().unwrap_or(node.path()).into();
                Place { path, line: model.line() }.error(kind, model.kind().to_string())
            }
            _ => match error.downcast_ref::<SvgError>() {
                Some(svg) if node.line().is_none() => {
                    Place { path: node.path().into(), line: svg.line() }.error(kind, svg.message())
                }
                _ => node.error(kind, error),
            },
        }
    }
}
