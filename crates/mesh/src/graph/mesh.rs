//! A mesh is a handle to a node in a shared graph. A node is only a recipe until something asks
//! for its faces. Preparing and dropping keep their own stacks, so a graph can be of any depth.

use std::fmt;
use std::sync::{Arc, Mutex, OnceLock};

use crate::data::block::Block;
use crate::error::Result;
use crate::graph::carried::Carried;
use crate::graph::lock;
use crate::graph::node::{Prepared, Summary};
use crate::{BakeProgress, MeshError};

/// A lazy list of faces: cheap to make, clone and send between threads.
///
/// Generators such as [`sphere`](crate::sphere) start a mesh, and its methods make new meshes
/// from it without computing anything. [`bake`](Self::bake) does the work, and reports any bad
/// argument in the chain. Single faces are read through [`FaceCollection`](crate::FaceCollection).
///
/// ```
/// use daybook_mesh::{Color, cube, glam::Vec3, sphere};
///
/// let ball = sphere(32, 16).scale(Vec3::splat(0.5)).translate(Vec3::Y).color(Color::RED);
/// let baked = cube().join(ball).bake()?;
/// assert_eq!(baked.triangle_count(), 12 + 960);
/// # Ok::<(), daybook_mesh::MeshError>(())
/// ```
#[derive(Clone)]
#[doc(alias = "P")]
#[must_use = "a mesh does nothing until it is baked or drawn"]
pub struct Mesh(Arc<Node>);

/// Makes a node from its inputs, which are prepared. A long one watches for cancellation.
type Recipe = Box<dyn Fn(&[Mesh], &BakeProgress) -> Result<Prepared> + Send>;

struct Node {
    inputs: Vec<Mesh>,
    /// Locked while it runs, so that it runs once however many threads ask.
    recipe: Mutex<Option<Recipe>>,
    prepared: OnceLock<Result<Prepared>>,
    /// The face last made for a per-corner query; the next query is most likely about it too.
    last_face: Mutex<Option<(u64, Arc<Block>)>>,
}

impl Mesh {
    /// A node. Its recipe may hold on to `inputs` and to what is below them.
    pub(crate) fn node(
        inputs: Vec<Self>,
        recipe: impl Fn(&[Self], &BakeProgress) -> Result<Prepared> + Send + 'static,
    ) -> Self {
        Self(Arc::new(Node {
            inputs,
            recipe: Mutex::new(Some(Box::new(recipe))),
            prepared: OnceLock::new(),
            last_face: Mutex::new(None),
        }))
    }

    /// A node without inputs.
    pub(crate) fn leaf(recipe: impl Fn() -> Result<Prepared> + Send + 'static) -> Self {
        Self::node(Vec::new(), move |_, _| recipe())
    }

    /// A node that reports `error` when it is prepared.
    pub(crate) fn failing(error: MeshError) -> Self {
        Self::leaf(move || Err(error.clone()))
    }

    /// A node whose one input is `self`.
    pub(crate) fn derive(
        &self,
        recipe: impl Fn(&Self, &BakeProgress) -> Result<Prepared> + Send + 'static,
    ) -> Self {
        Self::node(vec![self.clone()], move |inputs, progress| recipe(&inputs[0], progress))
    }

    /// The mesh that `build` returns, built when it is first needed.
    pub(crate) fn deferred(build: impl Fn() -> Result<Self> + Send + 'static) -> Self {
        Self::computed(Vec::new(), move |_, _| build())
    }

    /// The same, from `inputs` once they are prepared.
    pub(crate) fn computed(
        inputs: Vec<Self>,
        build: impl Fn(&[Self], &BakeProgress) -> Result<Self> + Send + 'static,
    ) -> Self {
        Self::node(inputs, move |inputs, progress| {
            let built = build(inputs, progress)?;
            built.prepare_watching(progress)?;
            Ok(Prepared::carry(&built, Carried::default()))
        })
    }

    /// Does what [`prepare`](crate::FaceCollection::prepare) does, unless another thread cancels
    /// `progress`.
    pub fn prepare_with(&self, progress: &BakeProgress) -> Result<(), MeshError> {
        self.prepare_watching(progress).map(drop)
    }

    /// How many triangles its faces make, known without a look at them. A face of a collection of
    /// your own counts as one, and a bake may drop some that have no area.
    pub fn triangle_estimate(&self) -> Result<u64, MeshError> {
        Ok(self.prepared()?.summary.topology.triangles)
    }

    #[inline]
    pub(crate) fn prepared(&self) -> Result<&Prepared> {
        match self.0.prepared.get() {
            Some(Ok(prepared)) => Ok(prepared),
            _ => self.prepare_watching(&BakeProgress::default()),
        }
    }

    /// Prepares every node that is not yet, inputs first.
    pub(crate) fn prepare_watching(&self, progress: &BakeProgress) -> Result<&Prepared> {
        let mut stack = vec![(self, self.inputs().iter())];
        while let Some((mesh, inputs)) = stack.last_mut() {
            match (mesh.0.prepared.get(), inputs.next()) {
                (Some(Err(error)), _) => return Err(error.clone()),
                (Some(Ok(_)), _) => drop(stack.pop()),
                (None, Some(input)) => stack.push((input, input.inputs().iter())),
                (None, None) => mesh.0.run_recipe(progress)?,
            }
        }
        Ok(self.ready())
    }

    /// The node, for code that runs only after it was prepared.
    #[inline]
    pub(crate) fn ready(&self) -> &Prepared {
        match self.0.prepared.get() {
            Some(Ok(prepared)) => prepared,
            _ => unreachable!("inputs are prepared before the nodes that use them"),
        }
    }

    #[inline]
    pub(crate) fn summary(&self) -> &Summary {
        &self.ready().summary
    }

    #[inline]
    pub(crate) fn inputs(&self) -> &[Self] {
        &self.0.inputs
    }

    pub(crate) fn remembered_face(&self, face: u64) -> Option<Arc<Block>> {
        let last = lock(&self.0.last_face);
        last.as_ref().filter(|(last, _)| *last == face).map(|(_, block)| Arc::clone(block))
    }

    pub(crate) fn remember_face(&self, face: u64, block: Arc<Block>) {
        *lock(&self.0.last_face) = Some((face, block));
    }
}

impl Node {
    fn run_recipe(&self, progress: &BakeProgress) -> Result<()> {
        progress.check()?;
        let mut recipe = lock(&self.recipe);
        if let Some(run) = &*recipe {
            let outcome = run(&self.inputs, progress);
            // Cancellation says nothing about the node, so the next bake tries again.
            if matches!(outcome, Err(MeshError::Cancelled)) {
                return Err(MeshError::Cancelled);
            }
            self.prepared.get_or_init(|| outcome);
            *recipe = None;
        }
        Ok(())
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.inputs);
        // These may hold further handles to the inputs. Letting go of them first leaves the
        // last handle to each in `pending`, where dropping it does not recurse.
        self.prepared.take();
        lock(&self.recipe).take();
        while let Some(Mesh(node)) = pending.pop() {
            if let Some(mut node) = Arc::into_inner(node) {
                pending.append(&mut node.inputs);
            }
        }
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.prepared.get() {
            Some(Ok(prepared)) => write!(f, "Mesh({} faces)", prepared.summary.topology.faces),
            Some(Err(error)) => write!(f, "Mesh({error})"),
            None => f.write_str("Mesh(unprepared)"),
        }
    }
}
