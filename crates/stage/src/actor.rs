//! A model whose meshes are baked, as a flat list of what its nodes show.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use daybook_base::{Color, Id};
use daybook_journal::{Instances, Light, Lights};
use daybook_mesh::{
    AlphaMode, Bounds, Deformation, Elements, MeshError, Model, Pbr, Pose, Primitive,
};
use glam::Mat4;

use crate::Prop;

/// A [`Model`] that is ready for a [`Stage`](crate::Stage), in any number of poses. It is cheap to
/// clone. All its coordinates are relative to the model's
/// [origin](daybook_mesh::ModelData::origin).
///
/// Whatever takes an actor and a pose panics if the pose is of a model with fewer nodes.
#[derive(Clone, Debug)]
pub struct Actor(Arc<Baked>);

#[derive(Debug)]
struct Baked {
    model: Model,
    pieces: Vec<Piece>,
    /// The nodes that have a light.
    lamps: Vec<usize>,
}

/// One primitive on one node.
#[derive(Debug)]
pub(crate) struct Piece {
    pub(crate) node: usize,
    primitive: Primitive,
    pub(crate) prop: Prop,
    pub(crate) finish: Arc<Finish>,
    pub(crate) instances: Option<Instances>,
}

/// A material of the model, with an identity for what is derived from it.
#[derive(Debug)]
pub(crate) struct Finish {
    pub(crate) id: Id,
    pub(crate) pbr: Pbr,
}

impl Actor {
    /// Bakes each mesh that the model shows, once.
    pub fn new(model: &Model) -> Result<Self, MeshError> {
        let (mut props, mut finishes, mut pieces) = (HashMap::new(), HashMap::new(), Vec::new());
        for (node, primitive) in model.shown() {
            let pbr = primitive.material.map(|index| &model.materials[index]);
            let is_see_through =
                pbr.is_some_and(|it| it.alpha_mode == AlphaMode::Blend || it.transmission > 0.0);
            let prop: &Prop = match props.entry(std::ptr::from_ref(primitive)) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    new.insert(Prop::of(primitive.geometry.bake()?, is_see_through)?)
                }
            };
            // Lines and points have no side to be lit on, unless they bring normals.
            let is_unlit =
                prop.mesh().elements() != Elements::Triangles && !prop.mesh().channels().normal;
            let finish = finishes.entry((primitive.material, is_unlit)).or_insert_with(|| {
                let pbr = pbr.cloned().unwrap_or_else(plain_finish);
                Arc::new(Finish { id: Id::next(), pbr: if is_unlit { pbr.unlit() } else { pbr } })
            });
            let (listed, offset) =
                (&model.nodes[node].instances, Mat4::from_translation(primitive.offset.as_vec3()));
            let instances =
                (!listed.is_empty()).then(|| Instances::new(listed.iter().map(|&it| it * offset)));
            let mut primitive = Primitive::clone(primitive);
            primitive.geometry = prop.mesh().into();
            if instances.is_some() {
                primitive.offset = glam::DVec3::ZERO;
            }
            pieces.push(Piece {
                node,
                primitive,
                prop: prop.clone(),
                finish: Arc::clone(finish),
                instances,
            });
        }
        let lamps =
            (0..model.nodes.len()).filter(|&node| model.nodes[node].light.is_some()).collect();
        Ok(Self(Arc::new(Baked { model: model.clone(), pieces, lamps })))
    }

    /// The model.
    pub fn model(&self) -> &Model {
        &self.0.model
    }

    /// A box around it in this pose, which may be a little larger than it need be.
    pub fn bounds(&self, pose: &Pose) -> Option<Bounds> {
        let of_piece = |piece: &Piece| {
            let own = piece.prop.mesh().deformed_bounds(piece.deformation(pose))?;
            piece.placements(pose).map(|(_, matrix)| own.transformed(&matrix)).reduce(Bounds::union)
        };
        self.pieces().iter().filter_map(of_piece).reduce(Bounds::union)
    }

    /// The model's own lights, when it stands in this pose under `matrix`.
    pub fn lights(&self, pose: &Pose, matrix: Mat4) -> impl Iterator<Item = Light> {
        self.0.lamps.iter().filter_map(move |&node| {
            Some(Light::of_model(self.0.model.nodes[node].light?, matrix * pose.matrix(node)))
        })
    }

    /// `lights`, and as many of the model's own as there is room for.
    pub fn with_lights(&self, lights: Lights, pose: &Pose, matrix: Mat4) -> Lights {
        let room = Lights::MAX - lights.as_slice().len();
        self.lights(pose, matrix).take(room).fold(lights, Lights::with_light)
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }
}

/// For the formats that have no materials. Their meshes are often open, or inside out.
fn plain_finish() -> Pbr {
    Pbr::new(Color::hex(0xe4e4e4)).with_roughness(0.6).with_double_sided(true)
}

impl Piece {
    pub(crate) fn deformation<'a>(&self, pose: &'a Pose) -> Deformation<'a> {
        pose.deformation(self.node)
    }

    /// From its mesh, or from its instances, to the model's origin.
    pub(crate) fn matrix(&self, pose: &Pose) -> Mat4 {
        pose.placement(self.node, &self.primitive, Mat4::IDENTITY)
    }

    /// The matrix of each copy, with its number if it is an instance.
    pub(crate) fn placements(&self, pose: &Pose) -> impl Iterator<Item = (Option<usize>, Mat4)> {
        let (matrix, listed) =
            (self.matrix(pose), self.instances.iter().flat_map(Instances::as_slice));
        let copies = listed.enumerate().map(move |(index, it)| (Some(index), matrix * it.matrix));
        copies.chain(self.instances.is_none().then_some((None, matrix)))
    }
}
