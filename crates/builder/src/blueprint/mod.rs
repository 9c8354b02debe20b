//! A frame node has state and one parent, but a scene's node may be used twice, and is built on
//! any thread. So a scene builds blueprints, and each use makes its own node from one.

mod export;

use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use daybook::frame::{Node, group, render};
use daybook::glam::{Mat4, Vec2};
use daybook::mesh::{MeshError, Model, ModelData, Pbr, join};
use daybook::stage::Actor;
use daybook::{Color, Mesh, VertexArray};

use crate::cameras::Cameras;

/// How to make a frame [`Node`]: what a [kind](crate::kinds) of frame node takes and returns.
///
/// It is cheap to clone, and all the nodes made from it share their baked meshes.
///
/// ```
/// use daybook::frame::Key;
/// use daybook_builder::{Blueprint, kinds};
///
/// let kinds = kinds! {
///     /// Shows a node while Tab is held.
///     peek(
///         /// What to show.
///         node: Blueprint,
///     ) -> Blueprint {
///         node.wrap(|node| node.show_when(|env| env.is_key_down(Key::Tab)))
///     }
/// };
/// ```
#[derive(Clone)]
#[must_use]
pub struct Blueprint(Arc<Plan>);

type Make = dyn Fn(Vec<Node>, &mut Cameras) -> Result<Node, MeshError> + Send + Sync;

pub(crate) struct Plan {
    children: Vec<Blueprint>,
    make: Box<Make>,
    role: Role,
    flattened: OnceLock<Mesh>,
    /// Whether it draws a mesh without saying how that is to be seen.
    needs_camera: bool,
    /// The size of a drawing that has one of its own.
    size: Option<Vec2>,
}

/// What a node shows at time zero, as data that a mesh or a model can be made from.
pub(crate) enum Role {
    /// All its children.
    Group,
    /// One of its children, or a picture over the first.
    First,
    /// Nothing, since it draws into a target.
    Offscreen,
    /// A mesh, with the name of the node that draws it.
    Mesh(Drawn, String),
    Model(Drawn, String),
    Placed(Mat4),
    Tinted(Color),
    Copies(Arc<[(Mat4, Color)]>),
    /// Its child, in a material that may be physical.
    Bound(Option<Box<Pbr>>),
}

/// A mesh that is baked once, when it is first needed, for all the nodes that draw it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drawn {
    pub(crate) mesh: Mesh,
    pub(crate) baked: Arc<OnceLock<Result<VertexArray, MeshError>>>,
    /// The model, if the mesh is that of a file.
    pub(crate) model: Option<Model>,
    actor: Arc<OnceLock<Result<Actor, MeshError>>>,
}

impl Drawn {
    pub(crate) fn of_mesh(mesh: Mesh) -> Self {
        Self { mesh, ..Self::default() }
    }

    pub(crate) fn of_model(model: Model) -> Self {
        Self { mesh: model.mesh(), model: Some(model), ..Self::default() }
    }

    pub(crate) fn to_model(&self) -> Result<Model, MeshError> {
        self.model.clone().map_or_else(|| Model::new(ModelData::of_mesh(self.mesh.clone())), Ok)
    }

    pub(crate) fn actor(&self) -> Result<Actor, MeshError> {
        self.actor.get_or_init(|| Actor::new(&self.to_model()?)).clone()
    }
}

impl Blueprint {
    /// Calls `make` for each use.
    pub fn new(make: impl Fn() -> Node + Send + Sync + 'static) -> Self {
        Plan::of(Vec::new(), move |_| make()).into()
    }

    /// Calls `wrap` with a node made from this, for each use.
    pub fn wrap(&self, wrap: impl Fn(Node) -> Node + Send + Sync + 'static) -> Self {
        self.wrapper(wrap).into()
    }

    pub(crate) fn wrapper(&self, wrap: impl Fn(Node) -> Node + Send + Sync + 'static) -> Plan {
        Plan::of(vec![self.clone()], move |mut nodes| wrap(nodes.remove(0)))
    }

    pub(crate) fn group(children: Vec<Self>) -> Self {
        Plan::of(children, group).into()
    }

    pub(crate) fn render(drawn: Drawn, name: &str) -> Self {
        let shared = drawn.clone();
        let make = move |_, _: &mut Cameras| {
            shared.baked.get_or_init(|| shared.mesh.bake()).clone().map(render)
        };
        Plan::fallible(Vec::new(), make)
            .in_role(Role::Mesh(drawn, name.into()))
            .needing_camera(true)
            .into()
    }

    /// A model in its own materials, in the node that `act` makes of it.
    pub(crate) fn actor(
        drawn: Drawn,
        name: &str,
        act: impl Fn(&Actor) -> Node + Send + Sync + 'static,
    ) -> Self {
        let shared = drawn.clone();
        let make = move |_, _: &mut Cameras| shared.actor().map(|actor| act(&actor));
        Plan::fallible(Vec::new(), make)
            .in_role(Role::Model(drawn, name.into()))
            .needing_camera(true)
            .into()
    }

    pub(crate) fn instantiate(&self, cameras: &mut Cameras) -> Result<Node, MeshError> {
        // The user's own view is one of the screen.
        let is_offscreen = matches!(self.0.role, Role::Offscreen);
        let view = cameras.view.take_if(|_| is_offscreen);
        let children: Result<_, _> =
            self.0.children.iter().map(|child| child.instantiate(cameras)).collect();
        cameras.view = cameras.view.or(view);
        (self.0.make)(children?, cameras)
    }

    /// The meshes that this draws at time zero, each in its place.
    pub(crate) fn mesh(&self) -> Mesh {
        let all = || join(self.shown().iter().map(Self::mesh));
        let flatten =
            || match &self.0.role {
                Role::Group | Role::First | Role::Offscreen | Role::Bound(_) => all(),
                Role::Mesh(drawn, _) => drawn.mesh.clone(),
                Role::Model(drawn, _) => {
                    drawn.model.as_ref().map_or(drawn.mesh.clone(), Model::local_mesh)
                }
                Role::Placed(matrix) => all().transform(*matrix),
                Role::Tinted(tint) => tinted(all(), *tint),
                Role::Copies(copies) => {
                    let (mesh, runs) = (all(), copies.chunk_by(|a, b| a.1 == b.1));
                    join(runs.map(|alike| {
                        tinted(mesh.repeat(alike.iter().map(|copy| copy.0)), alike[0].1)
                    }))
                }
            };
        self.0.flattened.get_or_init(flatten).clone()
    }

    /// The children that it shows at time zero.
    fn shown(&self) -> &[Self] {
        let children = &self.0.children;
        match self.0.role {
            Role::First => &children[..children.len().min(1)],
            Role::Offscreen => &[],
            _ => children,
        }
    }

    pub(crate) fn needs_camera(&self) -> bool {
        self.0.needs_camera
    }

    pub(crate) fn size(&self) -> Option<Vec2> {
        self.0.size
    }

    /// Calls `visit` with each mesh that is drawn in a part that has not been `seen`.
    pub(crate) fn each_drawn<'a>(
        &'a self,
        seen: &mut HashSet<*const Plan>,
        visit: &mut impl FnMut(&'a Drawn),
    ) {
        if seen.insert(Arc::as_ptr(&self.0)) {
            if let Role::Mesh(drawn, _) = &self.0.role {
                visit(drawn);
            }
            self.0.children.iter().for_each(|child| child.each_drawn(seen, visit));
        }
    }
}

impl Plan {
    /// `make` gets a node for each of `children`.
    pub(crate) fn of(
        children: Vec<Blueprint>,
        make: impl Fn(Vec<Node>) -> Node + Send + Sync + 'static,
    ) -> Self {
        Self::fallible(children, move |nodes, _| Ok(make(nodes)))
    }

    pub(crate) fn fallible(
        children: Vec<Blueprint>,
        make: impl Fn(Vec<Node>, &mut Cameras) -> Result<Node, MeshError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            needs_camera: children.iter().any(Blueprint::needs_camera),
            children,
            make: Box::new(make),
            role: Role::Group,
            flattened: OnceLock::new(),
            size: None,
        }
    }

    pub(crate) fn in_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub(crate) fn needing_camera(self, needs_camera: bool) -> Self {
        Self { needs_camera, ..self }
    }

    pub(crate) fn of_size(self, size: Vec2) -> Self {
        Self { size: Some(size), ..self }
    }
}

fn tinted(mesh: Mesh, tint: Color) -> Mesh {
    if tint == Color::WHITE { mesh } else { mesh.map_colors(move |color| color * tint) }
}

impl From<Plan> for Blueprint {
    fn from(plan: Plan) -> Self {
        Self(Arc::new(plan))
    }
}

impl fmt::Debug for Blueprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Blueprint")
            .field("children", &self.0.children.len())
            .finish_non_exhaustive()
    }
}
