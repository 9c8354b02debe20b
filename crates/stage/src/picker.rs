//! Two levels of trees: one over the placed things, and one over the triangles of each mesh, which
//! all its copies share. A posed mesh is worked out only if a ray reaches its box.

use std::sync::{Arc, OnceLock};

use daybook_journal::Instances;
use daybook_mesh::{Bounds, BoundsTree, Deformation, Elements, MeshError, Pose, Ray, VertexArray};
use glam::{Mat4, Vec3};

use crate::Actor;

/// Finds what a ray meets first, in time that is logarithmic in the things and in their triangles.
/// Each thing is added with an `object` of your own, which a hit gives back.
///
/// Keep a picker for what stands still, and make another for what moves when it is needed.
///
/// ```
/// use daybook_mesh::{Ray, cube, glam::{Mat4, Vec3}};
///
/// let mut picker = daybook_stage::Picker::new();
/// picker.add("crate", &cube().bake()?, Mat4::IDENTITY);
/// let hit = picker.pick(Ray::new(Vec3::Z * 5.0, Vec3::NEG_Z))?.unwrap();
/// assert_eq!((hit.object, hit.point.z), ("crate", 0.5));
/// # Ok::<(), daybook_mesh::MeshError>(())
/// ```
#[derive(Debug)]
pub struct Picker<T> {
    targets: Vec<Target<T>>,
    /// Made for the first ray after a change.
    tree: OnceLock<BoundsTree>,
}

/// Where a ray meets something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<T> {
    /// What the thing was added as.
    pub object: T,
    /// The node that shows it, if it is part of an actor.
    pub node: Option<usize>,
    /// Which copy it is, if it has instances.
    pub instance: Option<usize>,
    /// The triangle within its baked mesh.
    pub triangle: usize,
    /// The point, in the world.
    pub point: Vec3,
    /// The unit normal of the triangle's front, in the world.
    pub normal: Vec3,
    /// How far along the ray the point is.
    pub distance: f32,
}

#[derive(Debug)]
struct Target<T> {
    object: T,
    node: Option<usize>,
    instance: Option<usize>,
    matrix: Mat4,
    shape: Arc<Shape>,
}

#[derive(Debug)]
struct Shape {
    mesh: VertexArray,
    bounds: Option<Bounds>,
    joints: Vec<Mat4>,
    weights: Vec<f32>,
    deformed: OnceLock<Result<VertexArray, MeshError>>,
}

impl<T> Default for Picker<T> {
    fn default() -> Self {
        Self { targets: Vec::new(), tree: OnceLock::new() }
    }
}

impl<T: Clone> Picker<T> {
    /// A picker with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a mesh under `matrix`.
    pub fn add(&mut self, object: T, mesh: &VertexArray, matrix: Mat4) {
        self.extend(&object, None, Shape::new(mesh, Deformation::default()), [(None, matrix)]);
    }

    /// Adds a mesh at each of `instances`, under `matrix`.
    pub fn add_instances(
        &mut self,
        object: T,
        mesh: &VertexArray,
        instances: &Instances,
        matrix: Mat4,
    ) {
        let copies = instances.as_slice().iter().enumerate();
        let copies = copies.map(|(index, it)| (Some(index), matrix * it.matrix));
        self.extend(&object, None, Shape::new(mesh, Deformation::default()), copies);
    }

    /// Adds a model as it stands in this pose, under `matrix`.
    pub fn add_actor(&mut self, object: T, actor: &Actor, pose: &Pose, matrix: Mat4) {
        for piece in actor.pieces() {
            let shape = Shape::new(piece.prop.mesh(), piece.deformation(pose));
            let copies = piece.placements(pose).map(|(instance, own)| (instance, matrix * own));
            self.extend(&object, Some(piece.node), shape, copies);
        }
    }

    /// The nearest triangle that `ray` meets, from either side.
    ///
    /// # Errors
    /// Those of [`VertexArray::data`], for a mesh that the ray comes near.
    pub fn pick(&self, ray: Ray) -> Result<Option<Hit<T>>, MeshError> {
        let bounds = self.targets.iter().map(|it| Some(it.shape.bounds?.transformed(&it.matrix)));
        let tree = self.tree.get_or_init(|| {
            BoundsTree::new(bounds.map(|it| it.filter(|it| it.size().is_finite())))
        });
        let nearest = tree.nearest(ray, |target| {
            let hit = self.targets[target].meet(ray).transpose()?;
            // An error counts as nearest, which ends the search.
            Some((hit.as_ref().map_or(-1.0, |hit| hit.distance), hit))
        });
        nearest.map(|(_, hit)| hit).transpose()
    }

    fn extend(
        &mut self,
        object: &T,
        node: Option<usize>,
        shape: Shape,
        copies: impl IntoIterator<Item = (Option<usize>, Mat4)>,
    ) {
        let shape = Arc::new(shape);
        let target = |(instance, matrix)| Target {
            object: object.clone(),
            node,
            instance,
            matrix,
            shape: Arc::clone(&shape),
        };
        self.targets.extend(copies.into_iter().map(target));
        self.tree.take();
    }
}

impl<T: Clone> Target<T> {
    fn meet(&self, ray: Ray) -> Result<Option<Hit<T>>, MeshError> {
        let Some(inverse) = self.matrix.try_inverse() else { return Ok(None) };
        let local = Ray::new(
            inverse.transform_point3(ray.origin()),
            inverse.transform_vector3(ray.direction()),
        );
        if self.shape.bounds.and_then(|bounds| local.distance_to_bounds(padded(bounds))).is_none() {
            return Ok(None);
        }
        Ok(self.shape.posed()?.cast(local)?.map(|hit| {
            let point = self.matrix.transform_point3(local.at(hit.distance));
            Hit {
                object: self.object.clone(),
                node: self.node,
                instance: self.instance,
                triangle: hit.triangle,
                point,
                normal: inverse.transpose().transform_vector3(hit.normal).normalize_or_zero(),
                distance: point.distance(ray.origin()),
            }
        }))
    }
}

/// Rounding must not make a ray miss the box of a flat mesh.
fn padded(bounds: Bounds) -> Bounds {
    let slack = 1e-4 * bounds.size().max_element();
    Bounds { min: bounds.min - slack, max: bounds.max + slack }
}

impl Shape {
    fn new(mesh: &VertexArray, deformation: Deformation<'_>) -> Self {
        let (joints, weights) = (deformation.joints.to_vec(), deformation.weights.to_vec());
        let bounds = mesh.deformed_bounds(deformation).filter(|_| mesh.triangle_count() > 0);
        Self { mesh: mesh.clone(), bounds, joints, weights, deformed: OnceLock::new() }
    }

    fn posed(&self) -> Result<&VertexArray, MeshError> {
        if self.joints.is_empty() && self.weights.iter().all(|&weight| weight == 0.0) {
            return Ok(&self.mesh);
        }
        let deformed = self.deformed.get_or_init(|| {
            let vertices =
                self.mesh.deformed(Deformation { joints: &self.joints, weights: &self.weights })?;
            VertexArray::from_vertices(vertices, Elements::Triangles, Vec::new())
        });
        deformed.as_ref().map_err(Clone::clone)
    }
}
