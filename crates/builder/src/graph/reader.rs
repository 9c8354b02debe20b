//! Joins files into one graph: each is read once, its links are resolved, and their types checked.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use super::document::{Declaration, Document};
use super::order::{Cycle, inputs_first};
use super::{Graph, GraphNode};
use crate::SceneErrorKind::{self, Io, MissingLink, Output, TooLarge, WrongType};
use crate::error::{Place, Result};
use crate::stamps::{Stamps, file_size};
use crate::wording::{listed, quoted, suggestion};
use crate::{Registry, Scene, Type, Value};

/// Reads the scene at `path`, and notes in `stamps` each file that it tried.
pub(crate) fn read(path: &Path, registry: &Registry, stamps: &mut Stamps) -> Result<Graph> {
    let (nodes, scopes, open) = Default::default();
    let mut reader = Reader { registry, stamps, nodes, scopes, open, bytes: 0 };
    let file = Place::file(path);
    let output = reader.file(&file, None)?.output.clone()?;
    let node = &reader.nodes[output];
    if !matches!(node.output, Type::Mesh | Type::Frame | Type::Window) {
        let problem = "a scene's output must be a mesh, a frame node or a window";
        return Err(node.error(Output, format!("{problem}, but this is a {}", node.output)));
    }
    Ok(Graph { nodes: reader.nodes, output })
}

struct Reader<'a> {
    registry: &'a Registry,
    stamps: &'a mut Stamps,
    nodes: Vec<GraphNode>,
    /// The files that are done, by their real paths.
    scopes: HashMap<PathBuf, Rc<Scope>>,
    /// The chain of imports that leads to the file being read: real paths, and those given.
    open: Vec<(PathBuf, Place)>,
    bytes: u64,
}

/// What other files can import from one.
struct Scope {
    nodes: BTreeMap<String, usize>,
    /// A file of parts has none, which is a mistake only if something asks for it.
    output: Result<usize>,
}

impl Reader<'_> {
    /// What is wrong with the file as a whole is blamed on the line that `imports` it.
    fn file(&mut self, file: &Place, imports: Option<&Place>) -> Result<Rc<Scope>> {
        let blame = |kind, problem: String| match imports {
            Some(line) => line.error(kind, format!("{file}: {problem}")),
            None => file.error(kind, problem),
        };
        let unreadable = |error: std::io::Error| blame(Io, error.to_string());
        self.stamps.note(&file.path, SystemTime::now());
        let size = file_size(&file.path).map_err(unreadable)?;
        let real = fs::canonicalize(&file.path).map_err(unreadable)?;
        if let Some(scope) = self.scopes.get(&real) {
            return Ok(Rc::clone(scope));
        }
        if let Some(first) = self.open.iter().position(|(open, _)| *open == real) {
            let files = self.open[first..].iter().map(|(_, file)| file).chain([file]);
            let chain = files.map(Place::to_string).collect::<Vec<_>>().join(" -> ");
            return Err(blame(SceneErrorKind::Cycle, format!("the imports form a cycle: {chain}")));
        }
        if self.open.len() > Scene::MAX_IMPORT_DEPTH {
            let limit = Scene::MAX_IMPORT_DEPTH;
            return Err(blame(TooLarge, format!("imports are nested past the limit of {limit}")));
        }
        let document = match Document::of_asset(file, self.registry) {
            Some(asset) => asset,
            None => {
                self.bytes = self.bytes.saturating_add(size);
                if self.bytes > Scene::MAX_BYTES {
                    let (bytes, limit) = (self.bytes, Scene::MAX_BYTES);
                    let problem = format!("the scene has {bytes} bytes, and the limit is {limit}");
                    return Err(blame(TooLarge, problem));
                }
                Document::parse(&fs::read(&real).map_err(unreadable)?, file, self.registry)?
            }
        };
        self.open.push((real.clone(), file.clone()));
        let scope = Rc::new(self.link(document, file)?);
        self.open.pop();
        self.scopes.insert(real, Rc::clone(&scope));
        Ok(scope)
    }

    fn link(&mut self, document: Document, file: &Place) -> Result<Scope> {
        let links = resolve(&document.nodes)?;
        let order = inputs_first(&links).map_err(|cycle| cycle_error(&cycle, &document.nodes))?;
        let root = only_root(&document.nodes, &links, file);

        let mut declared: Vec<_> = document.nodes.into_iter().map(Some).collect();
        let (mut indices, mut nodes) = (vec![0; declared.len()], BTreeMap::new());
        for local in order {
            let Some(node) = declared[local].take() else { continue };
            let node =
                self.typed(node, links[local].iter().map(|&input| indices[input]).collect())?;
            indices[local] = self.nodes.len();
            nodes.insert(node.name.clone(), self.nodes.len());
            self.nodes.push(node);
        }
        let output = match document.output {
            Some((name, place)) => Ok(find(&nodes, &name, &place)?),
            None => root.map(|local| indices[local]),
        };
        Ok(Scope { nodes, output })
    }

    /// `inputs` are the nodes that the links name.
    fn typed(&mut self, node: Declaration, mut inputs: Vec<usize>) -> Result<GraphNode> {
        for (link, &input) in node.links.iter().zip(&inputs) {
            let (param, found) = (&node.kind.params()[link.param], self.nodes[input].output);
            if let Some(wanted) = param.param_type().linked().filter(|&wanted| wanted != found) {
                let (param, name, input) = (param.name(), quoted(&node.name), quoted(&link.name));
                let advice = conversion(found, wanted);
                let message = format!(
                    "`{param}` of {name} must be a {wanted}, but {input} is a {found}{advice}"
                );
                return Err(link.place.error(WrongType, message));
            }
        }
        let Declaration { name, place, kind, values, lines, .. } = node;
        let declared = kind.output();
        let output = declared.unwrap_or(Type::Mesh);
        let mut node = GraphNode { name, place, kind, values, lines, output, inputs: Vec::new() };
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
        let scope = self.file(&Place::file(&node.beside(path)), Some(&node.place_of("file")))?;
        match node.value("node") {
            Some(Value::Text(name)) => find(&scope.nodes, name, &node.place_of("node")),
            _ => scope.output.clone(),
        }
    }
}

fn conversion(found: Type, wanted: Type) -> &'static str {
    match (found, wanted) {
        (Type::Mesh, Type::Frame) => "; a `render` node draws a mesh",
        (Type::Frame, Type::Mesh) => "; a `flatten` node makes a mesh of one",
        (Type::Texture, Type::Layer) => "; a `layer` node puts a texture in a material",
        _ => "",
    }
}

fn find<K>(nodes: &BTreeMap<K, usize>, name: &str, place: &Place) -> Result<usize>
where
    K: Ord + std::borrow::Borrow<str>,
{
    nodes.get(name).copied().ok_or_else(|| {
        let advice = suggestion(name, nodes.keys().map(K::borrow));
        place.error(MissingLink, format!("there is no node {}{advice}", quoted(name)))
    })
}

/// For each node, the positions of those that it links to.
fn resolve(nodes: &[Declaration]) -> Result<Vec<Vec<usize>>> {
    let positions: BTreeMap<_, _> = nodes.iter().map(|node| &*node.name).zip(0..).collect();
    let of_node = |node: &Declaration| {
        node.links.iter().map(|link| find(&positions, &link.name, &link.place)).collect()
    };
    nodes.iter().map(of_node).collect()
}

fn cycle_error(Cycle(cycle): &Cycle, nodes: &[Declaration]) -> crate::SceneError {
    let (first, last) = (&nodes[cycle[0]], &nodes[cycle[cycle.len() - 1]]);
    let names = cycle.iter().map(|&node| &*nodes[node].name).chain([&*first.name]);
    let closing = last.links.iter().find(|link| link.name == first.name);
    let message = format!("the links form a cycle: {}", listed(names, " -> "));
    closing.map_or(&last.place, |link| &link.place).error(SceneErrorKind::Cycle, message)
}

/// The one node that nothing links to.
fn only_root(nodes: &[Declaration], links: &[Vec<usize>], file: &Place) -> Result<usize> {
    let mut is_root = vec![true; nodes.len()];
    links.iter().flatten().for_each(|&input| is_root[input] = false);
    let roots: Vec<_> = (0..nodes.len()).filter(|&node| is_root[node]).collect();
    match roots[..] {
        [root] => Ok(root),
        [] => Err(file.at_line(1).error(Output, "the scene has no nodes; they go under `[nodes]`")),
        [first, ..] => {
            let names = listed(roots.iter().map(|&node| &*nodes[node].name), ", ");
            let advice = "choose one with `output = \"NAME\"` at the top of the file";
            Err(nodes[first].place.error(Output, format!("nothing links to {names}; {advice}")))
        }
    }
}
