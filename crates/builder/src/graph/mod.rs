//! A scene as plain data, checked but not built.

mod document;
mod links;
mod mistakes;
mod order;
mod param_table;
mod params;
mod reader;
mod value;

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::mistakes::Mistakes;
pub(crate) use self::params::Settings;
pub use self::params::{SceneParam, Setting};
pub(crate) use self::reader::{Nodes, Source};
pub use self::value::Value;
#[cfg(feature = "editor")]
pub(crate) use self::{reader::conversion, value::number};
use crate::error::Place;
use crate::stamps::Stamps;
use crate::wording::quoted;
use crate::{Kind, Registry, SceneError, SceneErrorKind, Type, Unit};

/// The nodes of a scene and of the files it imports, with every kind, value and link checked.
///
/// ```no_run
/// use daybook_builder::{Graph, Registry};
///
/// let graph = Graph::read("garden.toml", &Registry::new())?;
/// for node in graph.nodes() {
///     let inputs: Vec<_> = node.inputs().iter().map(|&i| graph.nodes()[i].name()).collect();
///     println!("{}: {} of {inputs:?}", node.name(), node.kind().name());
/// }
/// # Ok::<(), daybook_builder::SceneError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Graph {
    nodes: Arc<[GraphNode]>,
    output: usize,
    params: Vec<SceneParam>,
    unit: Option<Unit>,
}

impl Graph {
    /// Reads a scene and those it imports. It builds nothing, and opens no model or image.
    pub fn read(path: impl AsRef<Path>, registry: &Registry) -> Result<Self, SceneError> {
        let source = Source { path: path.as_ref(), text: None, settings: &Settings::new() };
        Nodes::read(source, registry, &mut Stamps::default(), &mut Mistakes::default())?.graph(None)
    }

    /// Every node, each after those that it links to.
    pub fn nodes(&self) -> &[GraphNode] {
        &self.nodes
    }

    /// The node that the scene shows: a mesh, a frame node or a window.
    pub fn output(&self) -> &GraphNode {
        &self.nodes[self.output]
    }

    /// The file's `[params]`, in their order.
    pub fn params(&self) -> &[SceneParam] {
        &self.params
    }

    /// The file's `unit`.
    pub fn unit(&self) -> Option<Unit> {
        self.unit
    }

    /// The nodes that the output is made from, and last the output, with their indices.
    pub(crate) fn used(&self) -> Vec<(usize, &GraphNode)> {
        let mut is_used = vec![false; self.nodes.len()];
        is_used[self.output] = true;
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if is_used[index] {
                node.inputs.iter().for_each(|&input| is_used[input] = true);
            }
        }
        self.nodes.iter().enumerate().filter(|(index, _)| is_used[*index]).collect()
    }
}

/// One node of a [`Graph`].
#[derive(Clone, Debug)]
pub struct GraphNode {
    name: String,
    pub(crate) place: Place,
    kind: Kind,
    /// One for each of the kind's parameters, as are the lines.
    pub(crate) values: Vec<Option<Value>>,
    lines: Vec<Option<usize>>,
    output: Type,
    inputs: Vec<usize>,
    /// It tells apart the nodes of a file that is imported with different arguments.
    pub(crate) variant: u64,
}

impl GraphNode {
    /// Its name, which is unique within its file. One that is written in place is named for where
    /// that is: `lid.meshes[1]`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file that it is in.
    pub fn path(&self) -> &Path {
        &self.place.path
    }

    /// The line of its name, counted from 1. The node that stands for a model file has none.
    pub fn line(&self) -> Option<usize> {
        self.place.line
    }

    /// Its kind.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Its type.
    pub fn output(&self) -> Type {
        self.output
    }

    /// What the file gives for a parameter, or else the default, if there is one.
    pub fn value(&self, param: &str) -> Option<&Value> {
        self.values[self.kind.position(param)?].as_ref()
    }

    /// An index into [`Graph::nodes`] for each link, in the order of the file. An `import` has one:
    /// the node that it imports.
    pub fn inputs(&self) -> &[usize] {
        &self.inputs
    }

    pub(crate) fn beside(&self, path: &Path) -> PathBuf {
        self.path().parent().unwrap_or(Path::new("")).join(path)
    }

    pub(crate) fn place_of(&self, param: &str) -> Place {
        let line = self.kind.position(param).and_then(|param| self.lines[param]);
        line.map_or_else(|| self.place.clone(), |line| self.place.at_line(line))
    }

    pub(crate) fn error(&self, kind: SceneErrorKind, problem: impl Display) -> SceneError {
        self.error_at(&self.place, kind, problem)
    }

    pub(crate) fn error_at(
        &self,
        place: &Place,
        kind: SceneErrorKind,
        problem: impl Display,
    ) -> SceneError {
        match place.line {
            Some(_) => place.error(kind, format!("in {}: {problem}", quoted(&self.name))),
            // Nobody named the node that stands for a model file.
            None => place.error(kind, problem.to_string()),
        }
    }
}
