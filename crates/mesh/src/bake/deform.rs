//! Skins and morph targets. A device applies them when it draws; here are the bounds of the result,
//! and the same arithmetic for whoever needs the vertices.

use glam::{Mat4, Vec3, Vec4};

use crate::error::Result;
use crate::{Bounds, MeshError, VertexArray, VertexData};

/// How far each vertex moves when a morph target has the weight 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// What is added to each position.
    pub positions: Vec<Vec3>,
    /// What is added to each normal. It may be empty.
    pub normals: Vec<Vec3>,
}

/// The state of a mesh's skin and morph targets. The default changes nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deformation<'a> {
    /// For each joint, where it takes the vertices that follow it. With none, nothing is skinned.
    pub joints: &'a [Mat4],
    /// The weight of each morph target. Those that it lacks are zero.
    pub weights: &'a [f32],
}

/// What the bounds of any deformation can be worked out from.
#[derive(Clone, Debug, Default)]
pub(super) struct Extents {
    /// Around the vertices that each joint moves.
    joints: Vec<Option<Bounds>>,
    /// Around each target's displacements.
    targets: Vec<Bounds>,
}

impl Extents {
    pub(super) fn new(data: &VertexData, targets: &[MorphTarget]) -> Self {
        let mut joints = Vec::<Option<Bounds>>::new();
        for (vertex, (numbers, weights)) in data.joints.iter().zip(&data.weights).enumerate() {
            let start = data.positions[vertex];
            let own = Bounds::new(start, data.end_positions.get(vertex).copied().unwrap_or(start));
            for (&joint, _) in numbers.iter().zip(weights.to_array()).filter(|(_, it)| *it != 0.0) {
                joints.resize(joints.len().max(usize::from(joint) + 1), None);
                let known = &mut joints[usize::from(joint)];
                *known = Some(known.map_or(own, |known| known.union(own)));
            }
        }
        let reach = |target: &MorphTarget| {
            let all = Bounds::from_points(target.positions.iter().copied());
            all.unwrap_or(Bounds::new(Vec3::ZERO, Vec3::ZERO))
        };
        Self { joints, targets: targets.iter().map(reach).collect() }
    }
}

impl VertexArray {
    /// How many joints a [`Deformation`] needs to skin this. It is zero for a mesh without joints.
    #[inline]
    pub fn joint_count(&self) -> usize {
        self.extents().joints.len()
    }

    /// A box around the deformed mesh, which may be a little larger than it need be.
    pub fn deformed_bounds(&self, Deformation { joints, weights }: Deformation) -> Option<Bounds> {
        let (mut least, mut most) = (Vec3::ZERO, Vec3::ZERO);
        for (reach, &weight) in self.extents().targets.iter().zip(weights) {
            let moved = Bounds::new(reach.min * weight, reach.max * weight);
            (least, most) = (least + moved.min, most + moved.max);
        }
        let morphed = |bounds: Bounds| Bounds { min: bounds.min + least, max: bounds.max + most };
        if joints.is_empty() || self.joint_count() == 0 {
            return self.bounds().map(morphed);
        }
        // A vertex lands between the places to which each of its joints alone would take it.
        let boxes = self.extents().joints.iter().zip(joints);
        let boxes =
            boxes.filter_map(|(bounds, joint)| Some(morphed((*bounds)?).transformed(joint)));
        boxes.reduce(Bounds::union)
    }

    /// Whether the skin turns the mesh into its mirror image, going by the first joint in use.
    pub fn is_mirrored_by(&self, deformation: Deformation) -> bool {
        let mut pairs = self.extents().joints.iter().zip(deformation.joints);
        pairs.find(|(bounds, _)| bounds.is_some()).is_some_and(|(_, it)| it.determinant() < 0.0)
    }

    /// The vertices, morphed and then skinned.
    ///
    /// # Errors
    ///
    /// There are too few joints, or those of [`data`](Self::data).
    pub fn deformed(&self, deformation: Deformation) -> Result<VertexData, MeshError> {
        let (Deformation { joints, weights }, needed) = (deformation, self.joint_count());
        if (1..needed).contains(&joints.len()) {
            let problem = format!("the mesh has {needed} joints, but the skin {}", joints.len());
            return Err(MeshError::Inconsistent(problem));
        }
        let mut data = VertexData::clone(&*self.data()?);
        let morphs = self.morph_targets().iter().zip(weights).filter(|(_, weight)| **weight != 0.0);
        let is_changed = morphs.clone().next().is_some() || !joints.is_empty();
        for (target, &weight) in morphs {
            let positions = data.positions.iter_mut().zip(&target.positions);
            let normals = data.normals.iter_mut().zip(&target.normals);
            positions.chain(normals).for_each(|(value, change)| *value += change * weight);
        }
        for vertex in (0..data.weights.len()).filter(|_| !joints.is_empty() && needed > 0) {
            let matrix = blend(joints, data.joints[vertex], data.weights[vertex]);
            for points in [&mut data.positions, &mut data.end_positions] {
                points
                    .get_mut(vertex)
                    .into_iter()
                    .for_each(|it| *it = matrix.transform_point3(*it));
            }
            let for_normals = matrix.try_inverse().unwrap_or_default().transpose();
            for normals in [&mut data.normals, &mut data.end_normals] {
                let normal = normals.get_mut(vertex).into_iter();
                normal.for_each(|it| *it = for_normals.transform_vector3(*it));
            }
        }
        let normals = data.normals.iter_mut().chain(&mut data.end_normals).filter(|_| is_changed);
        normals.for_each(|normal| *normal = normal.normalize_or(Vec3::Z));
        Ok(data)
    }
}

fn blend(joints: &[Mat4], numbers: [u16; 4], weights: Vec4) -> Mat4 {
    let used = numbers.into_iter().zip(weights.to_array()).filter(|&(_, weight)| weight != 0.0);
    used.map(|(joint, weight)| joints[usize::from(joint)] * weight).sum()
}
