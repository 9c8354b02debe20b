//! Joins files into one graph. Each is read once for each set of arguments, and its links' types
//! are checked.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use daybook_base::files::{read_file, real_path};

use super::document::{Declaration, Document};
use super::links::{Links, find};
use super::param_table::Given;
use super::{Graph, GraphNode, Mistakes, SceneParam, Settings};
use crate::SceneErrorKind::{self, Io, Output, TooLarge, UnknownParam, WrongType};
use crate::error::{Place, Result};
use crate::stamps::{Stamps, file_size};
use crate::wording::quoted;
use crate::{Registry, Scene, Type, Unit, Value};

/// A scene file, and what is set from outside it.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) path: &'a Path,
    /// What stands for the file's contents, while they are being edited.
    pub(crate) text: Option<&'a str>,
    pub(crate) settings: &'a Settings,
}

/// The sound nodes of a scene, before one is chosen to be shown.
pub(crate) struct Nodes {
    pub(crate) all: Arc<[GraphNode]>,
    pub(crate) top: Scope,
    file: Place,
}

/// What one file offers.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) nodes: BTreeMap<String, usize>,
    /// A file of parts has none, which is a mistake only if something asks for it.
    pub(crate) output: Result<usize>,
    pub(crate) params: Vec<SceneParam>,
    unit: Option<Unit>,
}

impl Nodes {
    /// Reads a scene, and notes in `stamps` each file that it tried.
    pub(crate) fn read(
        source: Source<'_>,
        registry: &Registry,
        stamps: &mut Stamps,
        mistakes: &mut Mistakes,
    ) -> Result<Self> {
        let (nodes, scopes, open) = Default::default();
        let mut reader = Reader { registry, stamps, nodes, scopes, open, bytes: 0, variants: 0 };
        let (file, given) =
            (Place::file(source.path), Given { settings: source.settings, place: None });
        let top = reader.file(&file, source.text, given, mistakes)?;
        Ok(Self { all: reader.nodes.into(), top: Scope::clone(&top), file })
    }

    /// The graph whose output is the node at this index, whatever its type.
    pub(crate) fn showing(&self, output: usize) -> Graph {
        Graph {
            nodes: Arc::clone(&self.all),
            output,
            params: self.top.params.clone(),
            unit: self.top.unit,
        }
    }

    /// The graph whose output is the node of this name, or else the file's own.
    pub(crate) fn graph(&self, output: Option<&str>) -> Result<Graph> {
        let output = output.map_or_else(
            || self.top.output.clone(),
            |name| find(&self.top.nodes, name, &self.file),
        )?;
        let node = &self.all[output];
        if !matches!(node.output, Type::Mesh | Type::Frame | Type::Window) {
            let problem = "a scene's output must be a mesh, a frame node or a window";
            let advice = conversion(node.output, Type::Mesh);
            return Err(node.error(
                Output,
                format!("{problem}, but this is {}{advice}", node.output.with_article()),
            ));
        }
        Ok(self.showing(output))
    }
}

struct Reader<'a> {
    registry: &'a Registry,
    stamps: &'a mut Stamps,
    nodes: Vec<GraphNode>,
    /// The files that are done, by their real paths and the hashes of their arguments.
    scopes: HashMap<(PathBuf, u64), (Value, Rc<Scope>)>,
    /// The chain of imports that leads to the file being read: real paths, and those given.
    open: Vec<(PathBuf, Place)>,
    bytes: u64,
    /// How many times a file was read with arguments.
    variants: usize,
}

impl Reader<'_> {
    /// What is wrong with the file as a whole is blamed on the line that imports it.
    fn file(
        &mut self,
        file: &Place,
        text: Option<&str>,
        given: Given<'_>,
        mistakes: &mut Mistakes,
    ) -> Result<Rc<Scope>> {
        let blame = |kind, problem: String| match given.place {
            Some(line) => line.error(kind, format!("{file}: {problem}")),
            None => file.error(kind, problem),
        };
        let unreadable = |error: std::io::Error| blame(Io, error.to_string());
        let (size, real) = match text {
            Some(text) => (text.len() as u64, real_path(&file.path).unwrap_or_default()),
            None => {
                self.stamps.note(&file.path, crate::stamps::now());
                (
                    file_size(&file.path).map_err(unreadable)?,
                    real_path(&file.path).map_err(unreadable)?,
                )
            }
        };
        let arguments = Value::Settings(given.settings.clone());
        let variant = BuildHasherDefault::<DefaultHasher>::new().hash_one(&arguments);
        if let Some((_, scope)) =
            self.scopes.get(&(real.clone(), variant)).filter(|known| known.0 == arguments)
        {
            return Ok(Rc::clone(scope));
        }
        self.variants += usize::from(!given.settings.is_empty());
        self.check_nesting(&real, file).map_err(|(kind, problem)| blame(kind, problem))?;
        let document = match Document::of_asset(file, self.registry).filter(|_| text.is_none()) {
            Some(_) if !given.settings.is_empty() => {
                return Err(blame(UnknownParam, "only a scene file has parameters to set".into()));
            }
            Some(asset) => asset,
            None => {
                self.bytes = self.bytes.saturating_add(size);
                if self.bytes > Scene::MAX_BYTES {
                    let (bytes, limit) = (self.bytes, Scene::MAX_BYTES);
                    return Err(blame(
                        TooLarge,
                        format!("the scene has {bytes} bytes, and the limit is {limit}"),
                    ));
                }
                let bytes = text
                    .map_or_else(|| read_file(&file.path), |text| Ok(text.into()))
                    .map_err(unreadable)?;
                Document::parse(&bytes, file, self.registry, given, mistakes)?
            }
        };
        self.open.push((real.clone(), file.clone()));
        let scope = self.link(document, file, given.place.map_or(0, |_| variant), mistakes);
        self.open.pop();
        let scope = Rc::new(scope?);
        self.scopes.insert((real, variant), (arguments, Rc::clone(&scope)));
        Ok(scope)
    }

    fn check_nesting(&self, real: &Path, file: &Place) -> Result<(), (SceneErrorKind, String)> {
        if let Some(first) = self.open.iter().position(|(open, _)| open == real) {
            let files = self.open[first..].iter().map(|(_, file)| file).chain([file]);
            let chain = files.map(Place::to_string).collect::<Vec<_>>().join(" -> ");
            return Err((SceneErrorKind::Cycle, format!("the imports form a cycle: {chain}")));
        }
        let (depth, variants) = (Scene::MAX_IMPORT_DEPTH, Scene::MAX_IMPORT_VARIANTS);
        if self.open.len() > depth {
            return Err((TooLarge, format!("imports are nested past the limit of {depth}")));
        }
        if self.variants > variants {
            return Err((
                TooLarge,
                format!("the imports with different arguments are past the limit of {variants}"),
            ));
        }
        Ok(())
    }

    fn link(
        &mut self,
        document: Document,
        file: &Place,
        variant: u64,
        mistakes: &mut Mistakes,
    ) -> Result<Scope> {
        let links = Links::of(&document, mistakes)?;
        let root = links.only_root(&document.nodes, file).map(|root| &document.nodes[root]);
        let output = document
            .output
            .map_or_else(|| root.map(|root| (root.name.clone(), root.place.clone())), Ok);

        let mut declared: Vec<_> = document.nodes.into_iter().map(Some).collect();
        let (mut indices, mut nodes) = (vec![None; declared.len()], BTreeMap::new());
        for &local in &links.order {
            let inputs: Option<Vec<usize>> =
                links.inputs[local].iter().map(|&input| indices[input]).collect();
            let Some((node, inputs)) = declared[local].take().zip(inputs) else { continue };
            let name = node.name.clone();
            if let Some(node) = mistakes.keep(Some(&name), self.typed(node, inputs, variant))? {
                indices[local] = Some(self.nodes.len());
                nodes.insert(name, self.nodes.len());
                self.nodes.push(node);
            }
        }
        let output = output.and_then(|(name, place)| find(&nodes, &name, &place));
        // A name that is given must lead somewhere, even if nothing asks for the output.
        if let Err(error) = &output
            && error.kind() != Output
            && mistakes.found.is_empty()
        {
            mistakes.note(None, error.clone())?;
        }
        Ok(Scope { nodes, output, params: document.params, unit: document.unit })
    }

    /// `inputs` are the nodes that the links name.
    fn typed(
        &mut self,
        node: Declaration,
        mut inputs: Vec<usize>,
        variant: u64,
    ) -> Result<GraphNode> {
        for (link, &input) in node.links.iter().zip(&inputs) {
            let (param, found) = (&node.kind.params()[link.param], self.nodes[input].output);
            if let Some(wanted) = param.param_type().linked().filter(|&wanted| wanted != found) {
                let (param, name, input) = (param.name(), quoted(&node.name), quoted(&link.name));
                let (advice, wanted, found) =
                    (conversion(found, wanted), wanted.with_article(), found.with_article());
                let message =
                    format!("`{param}` of {name} must be {wanted}, but {input} is {found}{advice}");
                return Err(link.place.error(WrongType, message));
            }
        }
        let Declaration { name, place, kind, values, lines, .. } = node;
        let declared = kind.output();
        let output = declared.unwrap_or(Type::Mesh);
        let mut node =
            GraphNode { name, place, kind, values, lines, output, inputs: Vec::new(), variant };
        if declared.is_none() {
            let imported = self.import(&node)?;
            node.output = self.nodes[imported].output;
            inputs.push(imported);
        }
        Ok(GraphNode { inputs, ..node })
    }

    fn import(&mut self, node: &GraphNode) -> Result<usize> {
        let Some(Value::File(path)) = node.value("file") else {
            return Err(node.error(SceneErrorKind::MissingParam, "an import needs a `file`"));
        };
        let (settings, place) = match node.value("args") {
            Some(Value::Settings(settings)) => (settings, node.place_of("args")),
            _ => (&Settings::new(), node.place_of("file")),
        };
        let given = Given { settings, place: Some(&place) };
        let scope =
            self.file(&Place::file(&node.beside(path)), None, given, &mut Mistakes::default())?;
        match node.value("node") {
            Some(Value::Text(name)) => find(&scope.nodes, name, &node.place_of("node")),
            _ => scope.output.clone(),
        }
    }
}

pub(crate) fn conversion(found: Type, wanted: Type) -> &'static str {
    match (found, wanted) {
        (Type::Mesh, Type::Frame) => "; a `render` node draws a mesh",
        (Type::Frame, Type::Mesh) => "; a `flatten` node makes a mesh of one",
        (Type::Outline, Type::Mesh) => "; an `extrude` node makes a mesh of one",
        (Type::Texture, Type::Layer) => "; a `layer` node puts a texture in a material",
        _ => "",
    }
}
