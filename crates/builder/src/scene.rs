//! A scene that has been built, as a mesh or as a frame node.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use daybook::frame::{Headless, Node};
use daybook::glam::{DVec3, UVec2, Vec2};
use daybook::mesh::{BakeOptions, FaceCollection, Model};
use daybook::{Color, Mesh, Msaa};

use crate::blueprint::Drawn;
use crate::cameras::{Cameras, UserView};
use crate::error::Result;
use crate::loader::mesh_error;
use crate::registry::Product;
use crate::stamps::Stamps;
use crate::studio::{Studio, warn_of_lights};
use crate::{Blueprint, Graph, GraphNode, Loader, SceneError, SceneErrorKind};

/// A mesh of fewer faces is baked before a progress bar could move.
const QUICK_FACES: u64 = 100_000;
const PROGRESS_INTERVAL: Duration = Duration::from_millis(20);

const MAX_DRAWING_SIDE: f32 = 4096.0;

/// What a `window` node says. A scene without one has that kind's defaults.
#[derive(Clone, Debug)]
#[expect(unnameable_types, reason = "only the built-in kind makes windows")]
pub struct WindowSettings {
    pub(crate) title: Option<String>,
    pub(crate) size: UVec2,
    pub(crate) background: Color,
    pub(crate) msaa: Msaa,
}

impl WindowSettings {
    /// A drawing that is a scene by itself has its own size, within reason, and nothing behind it.
    pub(crate) fn of_drawing(size: Vec2) -> Self {
        let fitted = size * (MAX_DRAWING_SIDE / size.max_element()).min(1.0);
        let size = fitted.round().as_uvec2().max(UVec2::ONE);
        Self { title: None, size, background: Color::TRANSPARENT, msaa: Msaa::Off }
    }
}

impl Default for WindowSettings {
    fn default() -> Self {
        let (size, background) = (UVec2::new(1280, 720), Color::hex(0x20242c));
        Self { title: None, size, background, msaa: Msaa::X4 }
    }
}

/// A scene that has been checked and built. Its meshes are baked when a node first needs them.
///
/// ```no_run
/// use daybook::frame::Headless;
/// use daybook_builder::Scene;
///
/// let scene = Scene::load("garden.toml")?;
/// println!("area: {}", scene.mesh().area()?);
/// let app = Headless::new(scene.size(), scene.view()?).with_background(scene.background());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    graph: Graph,
    /// The output, if it is a model file.
    model: Option<Model>,
    contents: Blueprint,
    /// The contents, with a camera and lights if they lack them.
    view: Blueprint,
    user_view: UserView,
    window: WindowSettings,
    /// Each frame node with its index in the graph, inputs first.
    frames: Vec<(usize, Blueprint)>,
    built: Vec<usize>,
    warnings: Vec<String>,
    files: Vec<PathBuf>,
}

/// # Limits
///
/// A scene that is past one is refused before its meshes are computed.
impl Scene {
    /// The most faces in a mesh or a frame, counting every copy.
    pub const MAX_FACES: u64 = Mesh::MAX_BAKED_TRIANGLES;
    /// The most times that frame nodes and movements run in a frame, counting every copy.
    pub const MAX_RUNS: u64 = 1 << 22;
    /// The deepest nesting of frame nodes and movements. Meshes nest to any depth.
    pub const MAX_DEPTH: u64 = 256;
    /// The most copies that all `repeat`, `scatter` and `instances` nodes ask for, added up.
    pub const MAX_COPIES: u64 = 1 << 21;
    /// The most pixels in all generated textures and targets: sixteen of 4096 squared.
    pub const MAX_PIXELS: u64 = 1 << 28;
    /// The most bytes in a scene file and the scene files that it imports.
    pub const MAX_BYTES: u64 = 1 << 24;
    /// The longest chain of imports.
    pub const MAX_IMPORT_DEPTH: usize = 32;
    /// The most imports that each have different arguments.
    pub const MAX_IMPORT_VARIANTS: usize = 4096;
    /// The most bytes in an expression, and the most that parameters add to a text.
    pub const MAX_EXPRESSION_BYTES: usize = 4096;
    /// The deepest nesting of an expression.
    pub const MAX_EXPRESSION_DEPTH: usize = 64;
}

impl Scene {
    /// Loads a scene file, or a model or an SVG as a scene of one node, with the built-in kinds.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        Loader::default().load(path)
    }

    pub(crate) fn new(
        graph: Graph,
        output: &Product,
        frames: Vec<(usize, Blueprint)>,
        built: Vec<usize>,
        mut warnings: Vec<String>,
        stamps: &Stamps,
        studio: &Studio,
    ) -> Result<Self> {
        let (node, drawn) = (graph.output(), output.as_drawn().cloned().unwrap_or_default());
        let shown = match &drawn.model {
            Some(model) => {
                warnings.extend(
                    warn_of_lights(model).map(|warning| format!("{}: {warning}", node.place)),
                );
                studio.show_model(&drawn, model)
            }
            None => {
                let contents = output
                    .as_frame()
                    .cloned()
                    .unwrap_or_else(|| Blueprint::render(drawn.clone(), node.name()));
                studio.show(&contents).map(|view| [contents, view])
            }
        };
        let [contents, view] =
            shown.map_err(|problem| node.error(SceneErrorKind::Output, problem))?;
        let user_view = UserView::new(
            &studio.options,
            drawn.model.as_ref().map_or(DVec3::ZERO, |it| it.origin),
        );
        let mut window = output.window();
        window.background = studio.options.background.unwrap_or(window.background);
        let files = stamps.paths().map(Path::to_owned).collect();
        Ok(Self {
            graph,
            model: drawn.model,
            contents,
            view,
            user_view,
            window,
            frames,
            built,
            warnings,
            files,
        })
    }

    /// The output as a model. A model file is itself. Anything else has a named node for each mesh
    /// that it draws at time zero, with its physical material if it has one.
    pub fn model(&self) -> Result<Model, SceneError> {
        let model = self.model.clone().map_or_else(|| self.contents.model(), Ok);
        model.map_err(|error| mesh_error(self.graph.output(), &error))
    }

    /// The output as a mesh. For a frame node or a window, that is the meshes it draws at time
    /// zero, placed and tinted, without its materials.
    pub fn mesh(&self) -> Mesh {
        self.model.as_ref().map_or_else(|| self.contents.mesh(), Model::mesh)
    }

    /// The output as a frame node, to put in a tree of your own. Each call makes a new one.
    pub fn node(&self) -> Result<Node, SceneError> {
        self.instantiate(&self.contents, &mut Cameras::default())
    }

    /// The output as a whole picture: like [`Scene::node`], but if a mesh is under no camera there
    /// is an orbit camera that fits it, and lights.
    pub fn view(&self) -> Result<Node, SceneError> {
        self.view_with(&mut Cameras::default())
    }

    pub(crate) fn view_with(&self, cameras: &mut Cameras) -> Result<Node> {
        cameras.view = Some(self.user_view);
        self.instantiate(&self.view, cameras)
    }

    fn instantiate(&self, blueprint: &Blueprint, cameras: &mut Cameras) -> Result<Node> {
        self.bake(|_| ())?;
        blueprint.instantiate(cameras).map_err(|error| mesh_error(self.graph.output(), &error))
    }

    /// Bakes now the meshes that the frame draws, and tells `progress` the share that is done.
    pub fn bake(&self, mut progress: impl FnMut(f32)) -> Result<(), SceneError> {
        let meshes = self.drawn();
        let total: f32 = meshes.iter().map(|(_, drawn)| drawn.mesh.face_count() as f32).sum();
        let mut done = 0.0;
        for (node, drawn) in meshes {
            let share = drawn.mesh.face_count() as f32 / total.max(1.0);
            bake(drawn, |fraction| progress(done + share * fraction))
                .map_err(|error| mesh_error(node, &error))?;
            done += share;
            progress(done.min(1.0));
        }
        Ok(())
    }

    /// The same on this thread. It returns whether anything was left to bake.
    #[cfg(feature = "editor")]
    pub(crate) fn bake_unless_cancelled(
        &self,
        progress: &daybook::mesh::BakeProgress,
    ) -> Result<bool> {
        let unbaked = Vec::from_iter(
            self.drawn().into_iter().filter(|(_, drawn)| drawn.baked.get().is_none()),
        );
        for (node, drawn) in &unbaked {
            let baked = drawn.baked.get().cloned().unwrap_or_else(|| {
                drawn.mesh.bake_with(BakeOptions::default().with_progress(progress))
            });
            drawn.baked.set(Ok(baked.map_err(|error| mesh_error(node, &error))?)).ok();
        }
        Ok(!unbaked.is_empty())
    }

    /// Each mesh that the frame draws, with the node that draws it.
    fn drawn(&self) -> Vec<(&GraphNode, &Drawn)> {
        let frames = self.frames.iter().map(|(index, frame)| (&self.graph.nodes()[*index], frame));
        let (mut seen, mut meshes) = (HashSet::new(), Vec::new());
        for (node, frame) in frames.chain([(self.graph.output(), &self.contents)]) {
            frame.each_drawn(&mut seen, &mut |drawn| meshes.push((node, drawn)));
        }
        meshes
    }

    /// Bakes the meshes and batches the first frame, which finds what loading cannot, such as a
    /// target that is drawn into itself. It needs no GPU.
    pub fn check(&self) -> Result<(), SceneError> {
        let frame = Headless::new(self.size(), self.view()?).advance(Duration::ZERO);
        frame.map(drop).map_err(|error| self.graph.output().error(SceneErrorKind::Build, error))
    }

    /// The window's title, or else the name of the file.
    pub fn title(&self) -> String {
        let file = self.graph.output().path().file_name().unwrap_or_default();
        self.window.title.clone().unwrap_or_else(|| file.to_string_lossy().into_owned())
    }

    /// The window's size in logical pixels.
    pub fn size(&self) -> UVec2 {
        self.window.size
    }

    /// The colour that each frame starts with.
    pub fn background(&self) -> Color {
        self.window.background
    }

    /// The anti-aliasing that the window asks for.
    pub fn msaa(&self) -> Msaa {
        self.window.msaa
    }

    /// Whether the output is a drawing by itself, with nothing behind it.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn is_drawing(&self) -> bool {
        self.background().a == 0
            && self.graph.output().output() == crate::Type::Frame
            && self.contents.size().is_some()
    }

    /// What it was built from.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The nodes that this load built. The [`Loader`] remembered the rest.
    pub fn built(&self) -> impl Iterator<Item = &GraphNode> {
        self.built.iter().map(|&index| &self.graph.nodes()[index])
    }

    /// What it loaded without, such as a model's missing texture.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Every file that was read or looked for.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

fn bake(drawn: &Drawn, mut progress: impl FnMut(f32)) -> Result<(), daybook::mesh::MeshError> {
    let baked = drawn.baked.get_or_init(|| {
        if drawn.mesh.face_count() < QUICK_FACES || cfg!(target_family = "wasm") {
            return drawn.mesh.bake();
        }
        let job = drawn.mesh.bake_in_background(BakeOptions::default());
        while !job.is_finished() {
            progress(job.fraction());
            std::thread::sleep(PROGRESS_INTERVAL);
        }
        job.wait()
    });
    baked.clone().map(drop)
}
