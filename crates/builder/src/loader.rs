//! Builds a graph, inputs first, and remembers each node for the next time.
//!
//! Meshes are lazy, so building is quick and the limits are checked before any slow work starts.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use daybook::mesh::{BakeProgress, FaceCollection, MeshError};
use daybook::paint::Fonts;
use daybook::{Environment, HdrImage, Id, Mesh};

use crate::cache::{Built, Cache};
use crate::error::{Place, Result};
use crate::graph::{Mistakes, Nodes, Settings, Source};
use crate::registry::Product;
use crate::stamps::{Stamps, file_size};
use crate::studio::Studio;
use crate::weight::{Weight, check_totals};
use crate::wording::quoted;
use crate::{
    Graph, GraphNode, Inputs, Registry, Scene, SceneError, SceneErrorKind, Setting, Type, Value,
    ViewOptions,
};

/// The nodes that one load has built, by their indices in the graph.
pub(crate) type Made = HashMap<usize, (Arc<Built>, Weight)>;

/// Loads scenes with the kinds of a [`Registry`]. Loading a scene again builds only the nodes that
/// changed, and those that depend on them.
///
/// ```no_run
/// use daybook_builder::{Loader, Registry};
///
/// let mut loader = Loader::new(Registry::new());
/// loader.load("garden.toml")?;
/// assert_eq!(loader.load("garden.toml")?.built().count(), 0);
/// # Ok::<(), daybook_builder::SceneError>(())
/// ```
#[derive(Debug, Default)]
pub struct Loader {
    pub(crate) registry: Registry,
    pub(crate) cache: Cache,
    settings: Settings,
    output: Option<String>,
    fonts: OnceLock<Fonts>,
    model_root: Option<PathBuf>,
    studio: Studio,
    /// The file of the studio's environment, as it was when that was read.
    studio_stamps: Stamps,
    /// The files of the last attempt, as far as it got.
    pub(crate) stamps: Stamps,
}

impl Loader {
    /// A loader that remembers nothing yet.
    pub fn new(registry: Registry) -> Self {
        Self { registry, ..Self::default() }
    }

    /// Lets models and SVGs name any file within the folder `root`, as
    /// [`Model::load_within`](daybook::mesh::Model::load_within) does.
    #[must_use]
    pub fn with_model_root(self, root: impl Into<PathBuf>) -> Self {
        Self { model_root: Some(root.into()), cache: Cache::default(), ..self }
    }

    /// Changes how the scenes that it loads are shown.
    #[must_use]
    pub fn with_view(self, options: ViewOptions) -> Self {
        Self { studio: Studio { options, environment: None }, ..self }
    }

    /// Shows the node of this name in place of the scene's output.
    #[must_use]
    pub fn with_output(self, node: &str) -> Self {
        Self { output: Some(node.to_owned()), ..self }
    }

    /// Gives one of the scene's `[params]` this value in every later load, which builds again only
    /// what depends on it. That load fails if the scene has no such parameter.
    pub fn set_param(&mut self, name: &str, value: impl Into<Setting>) {
        self.settings.insert(name.to_owned(), value.into());
    }

    /// Loads a scene file, or a model or an SVG as a scene of one node.
    ///
    /// Every node is checked, but only those that the output uses are built.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<Scene, SceneError> {
        let graph = self
            .read(path.as_ref(), None, &mut Mistakes::default())?
            .graph(self.output.as_deref())?;
        let (used, progress) = (graph.used(), BakeProgress::default());
        check_totals(used.iter().map(|(_, node)| *node))?;

        let (mut made, mut fresh) = (Made::new(), Vec::new());
        for &(index, _) in &used {
            fresh.extend(self.make(&graph, index, &mut made, &progress)?.then_some(index));
        }
        // Inputs first, so that a bad argument is blamed on the node that has it.
        for &(index, node) in &used {
            made[&index]
                .0
                .product
                .as_mesh()
                .map(|mesh| prepare(node, mesh, &progress))
                .transpose()?;
        }
        let wanted: HashSet<Id> = made.values().map(|(built, _)| built.id).collect();
        self.cache.retain(|id| wanted.contains(&id));
        let output = &made[&used[used.len() - 1].0].0.product;
        self.scene(graph, &made, output, fresh)
    }

    /// Begins a load. `text` stands for the file's contents.
    pub(crate) fn read(
        &mut self,
        path: &Path,
        text: Option<&str>,
        mistakes: &mut Mistakes,
    ) -> Result<Nodes> {
        self.stamps = Stamps::default();
        Nodes::read(
            Source { path, text, settings: &self.settings },
            &self.registry,
            &mut self.stamps,
            mistakes,
        )
    }

    /// Adds a node to those that are `made`, which its inputs must be. Returns whether it had to be
    /// built.
    pub(crate) fn make(
        &mut self,
        graph: &Graph,
        index: usize,
        made: &mut Made,
        progress: &BakeProgress,
    ) -> Result<bool> {
        let node = &graph.nodes()[index];
        let mut weight = Weight::of(node, node.inputs().iter().map(|input| made[input].1))?;
        let inputs: Vec<_> = node.inputs().iter().map(|input| &*made[input].0).collect();
        let remembered = self.remembered(node, &inputs);
        let is_fresh = remembered.is_none();
        let built = remembered.map_or_else(|| self.build(node, &inputs, graph), Ok)?;
        if let Some(mesh) = built.product.as_mesh().filter(|_| is_generator(node, graph)) {
            weight = prepare(node, mesh, progress)?;
        }
        made.insert(index, (built, weight));
        Ok(is_fresh)
    }

    /// Ends a load, once all that the graph's output uses is `made`.
    pub(crate) fn scene(
        &mut self,
        graph: Graph,
        made: &Made,
        output: &Product,
        fresh: Vec<usize>,
    ) -> Result<Scene> {
        let (mut frames, mut warnings) = (Vec::new(), Vec::new());
        for (index, node) in graph.used() {
            let built = &made[&index].0;
            frames.extend(built.product.as_frame().map(|frame| (index, frame.clone())));
            warnings
                .extend(built.warnings.iter().map(|warning| format!("{}: {warning}", node.place)));
        }
        self.read_environment()?;
        Scene::new(graph, output, frames, fresh, warnings, &self.stamps, &self.studio)
    }

    fn read_environment(&mut self) -> Result {
        let Some(path) = &self.studio.options.environment else { return Ok(()) };
        if !self.studio_stamps.are_current() {
            (self.studio.environment, self.studio_stamps) = Default::default();
        }
        self.studio_stamps.note(path, crate::stamps::now());
        self.stamps.include(&self.studio_stamps);
        if self.studio.environment.is_none() {
            let unreadable = |problem: &dyn Display| {
                Place::file(path).error(SceneErrorKind::Io, problem.to_string())
            };
            file_size(path).map_err(|error| unreadable(&error))?;
            let bytes = daybook::read_file(path).map_err(|error| unreadable(&error))?;
            self.studio.environment = Some(Environment::from(
                &HdrImage::decode(&bytes).map_err(|error| unreadable(&error))?,
            ));
        }
        Ok(())
    }

    fn remembered(&mut self, node: &GraphNode, inputs: &[&Built]) -> Option<Arc<Built>> {
        self.cache.get(node, inputs).inspect(|built| self.stamps.include(&built.stamps))
    }

    fn build(&mut self, node: &GraphNode, inputs: &[&Built], graph: &Graph) -> Result<Arc<Built>> {
        let names = node.inputs().iter().map(|&input| graph.nodes()[input].name());
        let linked = names.zip(inputs.iter().map(|input| &input.product)).collect();
        let context = Inputs::new(node, linked, &self.fonts, self.model_root.as_deref());
        let product = node.kind().build(&context).map_err(|error| context.locate(&error));
        let stamps = context.stamps.into_inner();
        self.stamps.include(&stamps);
        let built = Arc::new(Built {
            id: Id::next(),
            stamps,
            warnings: context.warnings.into_inner(),
            product: product?,
        });
        // Even if a later node fails, this one need not be built again once that is mended.
        self.cache.insert(node, inputs, Arc::clone(&built));
        Ok(built)
    }
}

/// Whether the faces of this mesh are its own, so that only the mesh can count them.
fn is_generator(node: &GraphNode, graph: &Graph) -> bool {
    let mut inputs = node.inputs().iter().map(|&input| graph.nodes()[input].output());
    !inputs.any(|input| matches!(input, Type::Mesh | Type::Frame))
}

pub(crate) fn prepare(node: &GraphNode, mesh: &Mesh, progress: &BakeProgress) -> Result<Weight> {
    mesh.prepare_with(progress).map_err(|error| mesh_error(node, &error))?;
    Weight::of_faces(node, mesh.face_count())
}

pub(crate) fn mesh_error(node: &GraphNode, error: &MeshError) -> SceneError {
    match error {
        MeshError::TooLarge { .. } | MeshError::Overflow => {
            node.error(SceneErrorKind::TooLarge, error)
        }
        MeshError::NotClosed { input, open_edges, near, .. } => {
            let name = match node.value("meshes").and_then(|meshes| meshes.items().get(*input)) {
                Some(Value::Link(name)) => quoted(name),
                _ => return node.error(SceneErrorKind::Build, error),
            };
            let problem = format!(
                "{name} is not a closed solid: it has {open_edges} open edges, one of them at {near}"
            );
            node.error(SceneErrorKind::Build, problem)
        }
        _ => node.error(SceneErrorKind::Build, error),
    }
}
