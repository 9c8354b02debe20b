//! A frame node has state and one parent, but a scene's node may be used twice, and is built on
//! any thread. So a scene builds blueprints, and each use makes its own node from one.

use std::collections::HashSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use daybook::frame::{Node, group, render};
use daybook::glam::Vec2;
use daybook::mesh::{MeshError, join};
use daybook::{Mesh, VertexArray};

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
    /// From the meshes that the children show at time zero, the one that this shows.
    flatten: Box<dyn Fn(Vec<Mesh>) -> Mesh + Send + Sync>,
    flattened: OnceLock<Mesh>,
    drawn: Option<Drawn>,
    /// Whether it draws a mesh without saying how that is to be seen.
    needs_camera: bool,
    /// The size of a drawing that has one of its own.
    size: Option<Vec2>,
}

/// A mesh that is baked once, when it is first needed, for all the nodes that draw it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drawn {
    pub(crate) mesh: Mesh,
    pub(crate) baked: Arc<OnceLock<Result<VertexArray, MeshError>>>,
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

    pub(crate) fn render(drawn: Drawn) -> Self {
        let (mesh, shared) = (drawn.mesh.clone(), drawn.clone());
        let make = move |_, _: &mut Cameras| {
            shared.baked.get_or_init(|| shared.mesh.bake()).clone().map(render)
        };
        let plan = Plan::fallible(Vec::new(), make).flattening(move |_| mesh.clone());
        Plan { drawn: Some(drawn), needs_camera: true, ..plan }.into()
    }

    pub(crate) fn instantiate(&self, cameras: &mut Cameras) -> Result<Node, MeshError> {
        let children = self.0.children.iter().map(|child| child.instantiate(cameras));
        (self.0.make)(children.collect::<Result<_, _>>()?, cameras)
    }

    /// The meshes that this draws at time zero, each in its place.
    pub(crate) fn mesh(&self) -> Mesh {
        let flatten = || (self.0.flatten)(self.0.children.iter().map(Self::mesh).collect());
        self.0.flattened.get_or_init(flatten).clone()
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
            self.0.drawn.iter().for_each(&mut *visit);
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
            flatten: Box::new(join),
            flattened: OnceLock::new(),
            drawn: None,
            size: None,
        }
    }

    pub(crate) fn flattening(
        self,
        flatten: impl Fn(Vec<Mesh>) -> Mesh + Send + Sync + 'static,
    ) -> Self {
        Self { flatten: Box::new(flatten), ..self }
    }

    /// For a node that shows one of its children, or a picture over the first.
    pub(crate) fn showing_first(self) -> Self {
        self.flattening(|meshes| meshes.into_iter().next().unwrap_or_default())
    }

    pub(crate) fn needing_camera(self, needs_camera: bool) -> Self {
        Self { needs_camera, ..self }
    }

    pub(crate) fn of_size(self, size: Vec2) -> Self {
        Self { size: Some(size), ..self }
    }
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
