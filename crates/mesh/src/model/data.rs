//! What a model consists of. Its parts refer to each other by their places in its lists.

use glam::{DAffine3, DVec3, Mat4, Quat, Vec3};

use crate::error::Result;
use crate::{Clip, Mesh, MeshError, MeshSource, Pbr};

/// The lists of a [`Model`](crate::Model).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelData {
    /// Its nodes, each after its parent.
    pub nodes: Vec<ModelNode>,
    /// Its meshes, of which several nodes can show one.
    pub meshes: Vec<ModelMesh>,
    /// Its materials.
    pub materials: Vec<Pbr>,
    /// Its skins.
    pub skins: Vec<Skin>,
    /// Its animations.
    pub clips: Vec<Clip>,
    /// The point that it is posed and drawn relative to. That is zero, unless a file lies so far
    /// from zero that 32 bits would crumple it.
    pub origin: DVec3,
}

/// A named place in a model, and what is there.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelNode {
    /// Its name, which may be empty.
    pub name: String,
    /// The node that it moves with.
    pub parent: Option<usize>,
    /// Where it is in the default pose. Clips replace this.
    pub transform: Transform,
    /// A fixed matrix between `transform` and the parent.
    pub base: DAffine3,
    /// The mesh that it shows.
    pub mesh: Option<usize>,
    /// The skin that moves the mesh, which then ignores where this node is.
    pub skin: Option<usize>,
    /// The weight of each of the mesh's morph targets in the default pose.
    pub weights: Vec<f32>,
    /// If there are any, the mesh is shown once under each, and not by itself.
    pub instances: Vec<Mat4>,
    /// A camera, which looks along the node's -z.
    pub camera: Option<ModelCamera>,
    /// A light, which shines along the node's -z.
    pub light: Option<ModelLight>,
}

impl ModelNode {
    /// A node that shows nothing, at `translation` from its parent.
    pub fn new(name: &str, parent: Option<usize>, translation: Vec3) -> Self {
        let transform = Transform { translation: translation.into(), ..Transform::default() };
        Self { name: name.into(), parent, transform, ..Self::default() }
    }
}

/// A scale, then a rotation, and then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// It has 64 bits, for the sake of survey coordinates.
    pub translation: DVec3,
    /// Of unit length.
    pub rotation: Quat,
    /// One factor for each axis.
    pub scale: Vec3,
}

impl Default for Transform {
    fn default() -> Self {
        Self { translation: DVec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Transform {
    /// The transform that does what `matrix` does, unless that shears or flattens.
    pub fn of(matrix: DAffine3) -> Option<Self> {
        let size = matrix.matrix3.to_cols_array().into_iter().map(f64::abs).fold(0.0, f64::max);
        let (scale, rotation, translation) = (matrix.matrix3.determinant() != 0.0)
            .then(|| matrix.to_scale_rotation_translation())?;
        let rotation = rotation.normalize().as_quat();
        let found = Self { translation, rotation, scale: scale.as_vec3() };
        found.to_affine().matrix3.abs_diff_eq(matrix.matrix3, 1e-5 * size).then_some(found)
    }

    /// As a matrix.
    #[inline]
    pub fn to_affine(self) -> DAffine3 {
        let Self { translation, rotation, scale } = self;
        DAffine3::from_scale_rotation_translation(scale.into(), rotation.as_dquat(), translation)
    }
}

/// Geometry in one or more materials.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelMesh {
    /// Its name, which may be empty.
    pub name: String,
    /// Its parts.
    pub primitives: Vec<Primitive>,
}

impl ModelMesh {
    /// A mesh of these parts.
    pub fn new(name: &str, primitives: impl IntoIterator<Item = Primitive>) -> Self {
        Self { name: name.into(), primitives: primitives.into_iter().collect() }
    }
}

/// Geometry in one material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Primitive {
    /// Triangles, lines or points.
    pub geometry: MeshSource,
    /// Without one it has only its own colours and surfaces, and shows both sides.
    pub material: Option<usize>,
    /// What is added to its positions, so that those of a distant part can be small.
    pub offset: DVec3,
}

impl Primitive {
    /// The geometry, in one of the model's materials.
    pub fn new(geometry: impl Into<MeshSource>, material: Option<usize>) -> Self {
        Self { geometry: geometry.into(), material, offset: DVec3::ZERO }
    }
}

/// The bones that a mesh's joint numbers stand for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Skin {
    /// For each joint its node, and the matrix from the mesh to that node as it stood when the two
    /// were bound.
    pub joints: Vec<(usize, Mat4)>,
}

impl Skin {
    /// A skin of these joints.
    pub fn new(joints: impl IntoIterator<Item = (usize, Mat4)>) -> Self {
        Self { joints: joints.into_iter().collect() }
    }
}

/// A model's own view.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum ModelCamera {
    /// It sees this angle from top to bottom, between two distances. `far` may be infinite.
    Perspective { radians: f32, aspect: Option<f32>, near: f32, far: f32 },
    /// It sees this far to each side and up and down, between two distances.
    Orthographic { half_width: f32, half_height: f32, near: f32, far: f32 },
}

/// A model's own light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelLight {
    /// How it spreads.
    pub shape: LightShape,
    /// Its linear colour.
    pub color: Vec3,
    /// In lux if it is directional, and otherwise in candela.
    pub intensity: f32,
    /// Where it has faded to nothing. It may be infinite.
    pub range: f32,
}

/// How a [`ModelLight`] spreads.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each variant says what its fields are")]
pub enum LightShape {
    /// In parallel.
    Directional,
    /// In all directions.
    Point,
    /// In a cone, which fades between these two angles from its axis.
    Spot { inner_radians: f32, outer_radians: f32 },
}

impl ModelData {
    /// One node that shows `mesh`.
    pub fn of_mesh(mesh: Mesh) -> Self {
        Self::of_primitives(vec![Primitive::new(mesh, None)], DVec3::ZERO)
    }

    /// One node that shows geometry whose positions are relative to `origin`.
    pub(crate) fn of_primitives(primitives: Vec<Primitive>, origin: DVec3) -> Self {
        let transform = Transform { translation: origin, ..Transform::default() };
        let nodes = vec![ModelNode { mesh: Some(0), transform, ..ModelNode::default() }];
        Self { nodes, meshes: vec![ModelMesh::new("", primitives)], origin, ..Self::default() }
    }

    /// The place of the first node of this name.
    pub fn find_node(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }

    /// The place of the first clip of this name.
    pub fn find_clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name == name)
    }

    /// Each primitive that a node shows, with the place of that node.
    pub fn shown(&self) -> impl Iterator<Item = (usize, &Primitive)> {
        self.nodes.iter().enumerate().flat_map(move |(index, node)| {
            let primitives = node.mesh.map_or(&[][..], |mesh| &self.meshes[mesh].primitives);
            primitives.iter().map(move |primitive| (index, primitive))
        })
    }

    /// Passes if every reference leads somewhere.
    pub(super) fn check(&self) -> Result<()> {
        let find = |user: &str, what: &str, index: Option<usize>, count: usize| match index {
            Some(index) if index >= count => Err(MeshError::Inconsistent(format!(
                "{user} names {what} {index}, of which there are only {count}"
            ))),
            _ => Ok(()),
        };
        for (index, node) in self.nodes.iter().enumerate() {
            find("a node", "the earlier node", node.parent, index)?;
            find("a node", "mesh", node.mesh, self.meshes.len())?;
            find("a node", "skin", node.skin, self.skins.len())?;
        }
        for primitive in self.meshes.iter().flat_map(|mesh| &mesh.primitives) {
            find("a primitive", "material", primitive.material, self.materials.len())?;
        }
        for &(node, _) in self.skins.iter().flat_map(|skin| &skin.joints) {
            find("a skin", "node", Some(node), self.nodes.len())?;
        }
        for (node, primitive) in self.shown() {
            if let (Some(skin), MeshSource::Baked(array)) =
                (self.nodes[node].skin, &primitive.geometry)
            {
                let last = array.joint_count().checked_sub(1);
                find("a vertex", "joint", last, self.skins[skin].joints.len())?;
            }
        }
        for track in self.clips.iter().flat_map(|clip| &clip.tracks) {
            find("a clip", "node", Some(track.node), self.nodes.len())?;
            track.check(self.nodes[track.node].weights.len())?;
        }
        Ok(())
    }
}
