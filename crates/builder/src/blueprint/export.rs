//! A blueprint at time zero as a model: a node for each thing that it draws, among which the copies
//! of a mesh share it.

use std::collections::HashMap;
use std::sync::Arc;

use daybook::Color;
use daybook::glam::{DAffine3, DMat4, Mat4, Vec3};
use daybook::mesh::{MeshError, Model, ModelData, ModelMesh, ModelNode, Pbr, Primitive, Transform};

use super::{Blueprint, Drawn, Role, tinted};

/// What the nodes around one do to it.
#[derive(Clone, Copy)]
struct Around {
    matrix: DAffine3,
    tint: Color,
    material: Option<usize>,
}

#[derive(Default)]
struct Export {
    data: ModelData,
    /// By the baked mesh that nodes share, the tint and the material.
    meshes: HashMap<(*const (), Color, Option<usize>), usize>,
    /// Where the meshes of each model start.
    models: HashMap<*const (), usize>,
    materials: HashMap<*const Pbr, usize>,
}

impl Blueprint {
    pub(crate) fn model(&self) -> Result<Model, MeshError> {
        let mut export = Export::default();
        export.add(self, Around { matrix: DAffine3::IDENTITY, tint: Color::WHITE, material: None });
        Model::new(export.data)
    }
}

impl Around {
    fn within(self, matrix: Mat4, tint: Color) -> Self {
        Self {
            matrix: self.matrix * DAffine3::from_mat4(matrix.as_dmat4()),
            tint: self.tint * tint,
            ..self
        }
    }
}

impl Export {
    fn add(&mut self, blueprint: &Blueprint, around: Around) {
        let mut descend =
            |around| blueprint.shown().iter().for_each(|child| self.add(child, around));
        match &blueprint.0.role {
            Role::Group | Role::First | Role::Offscreen => descend(around),
            Role::Placed(matrix) => descend(around.within(*matrix, Color::WHITE)),
            Role::Tinted(tint) => descend(around.within(Mat4::IDENTITY, *tint)),
            Role::Copies(copies) => {
                copies.iter().for_each(|&(matrix, tint)| descend(around.within(matrix, tint)));
            }
            Role::Bound(pbr) => {
                let material = pbr.as_deref().map(|pbr| self.material(pbr));
                blueprint
                    .shown()
                    .iter()
                    .for_each(|child| self.add(child, Around { material, ..around }));
            }
            Role::Model(drawn @ Drawn { model: Some(model), .. }, name) => {
                let root = self.node(
                    name,
                    around.matrix * DAffine3::from_translation(-model.origin),
                    None,
                );
                self.graft(model, Arc::as_ptr(&drawn.baked).cast(), root);
            }
            Role::Mesh(drawn, name) | Role::Model(drawn, name) => {
                let key = (Arc::as_ptr(&drawn.baked).cast(), around.tint, around.material);
                // glTF has no node that shears, so such a copy is a mesh of its own.
                let is_plain = Transform::of(around.matrix).is_some();
                let known = self.meshes.get(&key).copied().filter(|_| is_plain);
                let mesh = known.unwrap_or_else(|| {
                    let mesh = tinted(drawn.mesh.clone(), around.tint);
                    let mesh = if is_plain {
                        mesh
                    } else {
                        mesh.transform(DMat4::from(around.matrix).as_mat4())
                    };
                    self.data
                        .meshes
                        .push(ModelMesh::new(name, [Primitive::new(mesh, around.material)]));
                    self.data.meshes.len() - 1
                });
                self.meshes.extend(is_plain.then_some((key, mesh)));
                self.node(
                    name,
                    if is_plain { around.matrix } else { DAffine3::IDENTITY },
                    Some(mesh),
                );
            }
        }
    }

    fn node(&mut self, name: &str, matrix: DAffine3, mesh: Option<usize>) -> usize {
        let mut node = ModelNode::new(name, None, Vec3::ZERO);
        (node.base, node.mesh) = (matrix, mesh);
        self.data.nodes.push(node);
        self.data.nodes.len() - 1
    }

    fn material(&mut self, pbr: &Pbr) -> usize {
        let materials = &mut self.data.materials;
        let next = materials.len();
        let index = *self.materials.entry(pbr).or_insert(next);
        materials.extend((index == next).then(|| pbr.clone()));
        index
    }

    /// Adds a whole model under the node `root`.
    fn graft(&mut self, model: &Model, identity: *const (), root: usize) {
        let ModelData { nodes, meshes, materials, skins, clips, .. } = &mut self.data;
        let first_mesh = *self.models.entry(identity).or_insert_with(|| {
            let (first_mesh, first_material) = (meshes.len(), materials.len());
            materials.extend_from_slice(&model.materials);
            meshes.extend_from_slice(&model.meshes);
            let primitives = meshes[first_mesh..].iter_mut().flat_map(|mesh| &mut mesh.primitives);
            primitives
                .flat_map(|it| &mut it.material)
                .for_each(|material| *material += first_material);
            first_mesh
        });
        let (first_node, first_skin, first_clip) = (nodes.len(), skins.len(), clips.len());
        for mut node in model.nodes.iter().cloned() {
            node.parent = Some(node.parent.map_or(root, |parent| first_node + parent));
            node.mesh = node.mesh.map(|mesh| first_mesh + mesh);
            node.skin = node.skin.map(|skin| first_skin + skin);
            nodes.push(node);
        }
        skins.extend_from_slice(&model.skins);
        clips.extend_from_slice(&model.clips);
        let joints =
            skins[first_skin..].iter_mut().flat_map(|skin| &mut skin.joints).map(|it| &mut it.0);
        let moved =
            clips[first_clip..].iter_mut().flat_map(|clip| &mut clip.tracks).map(|it| &mut it.node);
        joints.chain(moved).for_each(|node| *node += first_node);
    }
}
