//! Where a model's nodes are at one moment. Matrices are multiplied in 64 bits, and are rounded
//! only once they are relative to the model's origin.

use std::sync::Arc;

use glam::{DAffine3, DMat4, Mat4};

use crate::{Deformation, ModelData, Primitive, Property, Transform};

/// Where each node of a [`Model`](crate::Model) is, and how far each of its meshes is morphed.
///
/// Keep one and change it: that allocates nothing. Its methods panic if given the place of a node
/// or a clip that the model lacks.
#[derive(Clone, Debug)]
pub struct Pose {
    data: Arc<ModelData>,
    transforms: Vec<Transform>,
    weights: Vec<Vec<f32>>,
    /// From each node to the model's origin.
    matrices: Vec<DAffine3>,
    /// For each skin, from the mesh to the model's origin by way of each joint.
    joints: Vec<Vec<Mat4>>,
}

impl Pose {
    pub(crate) fn new(data: Arc<ModelData>) -> Self {
        let mut pose = Self {
            transforms: data.nodes.iter().map(|node| node.transform).collect(),
            weights: data.nodes.iter().map(|node| node.weights.clone()).collect(),
            matrices: vec![DAffine3::IDENTITY; data.nodes.len()],
            joints: data.skins.iter().map(|skin| vec![Mat4::IDENTITY; skin.joints.len()]).collect(),
            data,
        };
        pose.settle();
        pose
    }

    /// The model that this is a pose of.
    pub fn data(&self) -> &ModelData {
        &self.data
    }

    /// Becomes the pose of a clip at this time within it. Without a clip it becomes the default
    /// pose.
    pub fn set_clip(&mut self, clip: impl Into<Option<usize>>, seconds: f32) {
        for (index, node) in self.data.nodes.iter().enumerate() {
            self.transforms[index] = node.transform;
            self.weights[index].copy_from_slice(&node.weights);
        }
        for track in clip.into().map_or(&[][..], |clip| &self.data.clips[clip].tracks) {
            let (moment, transform) = (track.moment(seconds), &mut self.transforms[track.node]);
            match track.property {
                Property::Translation => transform.translation = track.vector(moment).into(),
                Property::Rotation => transform.rotation = track.rotation(moment),
                Property::Scale => transform.scale = track.vector(moment),
                Property::Weights => {
                    let weights = &mut self.weights[track.node];
                    for index in 0..weights.len() {
                        weights[index] = track.number(moment, weights.len(), index);
                    }
                }
            }
        }
        self.settle();
    }

    /// Moves this share of the way, from 0 to 1, towards another pose of the same model.
    pub fn blend(&mut self, other: &Self, share: f32) {
        for (own, other) in self.transforms.iter_mut().zip(&other.transforms) {
            own.translation = own.translation.lerp(other.translation, share.into());
            own.rotation = own.rotation.slerp(other.rotation, share);
            own.scale = own.scale.lerp(other.scale, share);
        }
        let pairs = self.weights.iter_mut().flatten().zip(other.weights.iter().flatten());
        pairs.for_each(|(own, other)| *own += (other - *own) * share);
        self.settle();
    }

    /// Changes the nodes' transforms, as when a head is turned by hand.
    pub fn edit(&mut self, edit: impl FnOnce(&mut [Transform])) {
        edit(&mut self.transforms);
        self.settle();
    }

    /// The weights of a node's morph targets, to change by hand.
    pub fn weights_mut(&mut self, node: usize) -> &mut [f32] {
        &mut self.weights[node]
    }

    /// From a node to the model's origin. Draw under this to attach something to a joint.
    pub fn matrix(&self, node: usize) -> Mat4 {
        rounded(self.matrices[node])
    }

    /// How a node's mesh is skinned and morphed.
    pub fn deformation(&self, node: usize) -> Deformation<'_> {
        let joints = self.data.nodes[node].skin.map_or(&[][..], |skin| &self.joints[skin]);
        Deformation { joints, weights: &self.weights[node] }
    }

    /// From a primitive of a node, once it is deformed, to the model's origin. `instance` is one of
    /// the node's instances, or the identity.
    pub fn placement(&self, node: usize, primitive: &Primitive, instance: Mat4) -> Mat4 {
        rounded(self.exact_placement(node, primitive, instance))
    }

    pub(crate) fn exact_placement(
        &self,
        node: usize,
        primitive: &Primitive,
        instance: Mat4,
    ) -> DAffine3 {
        let instance = DAffine3::from_mat4(instance.as_dmat4());
        if self.data.nodes[node].skin.is_some() && primitive.geometry.has_joints() {
            return instance;
        }
        self.matrices[node] * instance * DAffine3::from_translation(primitive.offset)
    }

    /// The placement of each copy of a primitive that a node shows.
    pub(crate) fn exact_placements(
        &self,
        node: usize,
        primitive: &Primitive,
    ) -> impl Iterator<Item = DAffine3> {
        let instances = &self.data.nodes[node].instances;
        let all = instances.iter().copied().chain(instances.is_empty().then_some(Mat4::IDENTITY));
        all.map(move |instance| self.exact_placement(node, primitive, instance))
    }

    fn settle(&mut self) {
        let root = DAffine3::from_translation(-self.data.origin);
        for (index, node) in self.data.nodes.iter().enumerate() {
            let parent = node.parent.map_or(root, |parent| self.matrices[parent]);
            let parent = if node.base == DAffine3::IDENTITY { parent } else { parent * node.base };
            self.matrices[index] = parent * self.transforms[index].to_affine();
        }
        for (skin, matrices) in self.data.skins.iter().zip(&mut self.joints) {
            for (&(node, from_mesh), matrix) in skin.joints.iter().zip(matrices) {
                *matrix = rounded(self.matrices[node]) * from_mesh;
            }
        }
    }
}

fn rounded(matrix: DAffine3) -> Mat4 {
    DMat4::from(matrix).as_mat4()
}
