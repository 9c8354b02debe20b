//! A model is a tree of nodes with meshes, materials, skins and clips, as plain data. It knows no
//! file format: the readers fill it in, and so can a program.

mod clip;
mod data;
mod flatten;
mod pbr;
mod pose;

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

use glam::DAffine3;

pub use self::clip::{Clip, Interpolation, Property, Track};
pub use self::data::{
    LightShape, ModelCamera, ModelData, ModelLight, ModelMesh, ModelNode, Primitive, Skin,
    Transform,
};
pub use self::pbr::{Map, MapKind, Pbr};
pub use self::pose::Pose;
use crate::error::Arguments;
use crate::graph::carried::Carried;
use crate::{Mesh, MeshError};

/// Nodes with their meshes, materials, skins and clips, which it lends as [`ModelData`]. It is
/// cheap to clone. With the feature of a file format, `Model::load` reads one.
#[derive(Clone, Debug)]
pub struct Model {
    data: Arc<ModelData>,
    local_mesh: Mesh,
    pub(crate) warnings: Arc<[ModelWarning]>,
    pub(crate) files: Arc<[PathBuf]>,
}

/// Something that a model loaded without.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ModelWarning {
    /// A material library or texture was not found.
    #[error("{} was not found", .0.display())]
    MissingFile(PathBuf),
    /// A file that the model names lies beyond the folder that it may read from.
    #[error("{} is outside {}; to allow it, name a wider root (`--root`, or `Model::load_within`)", .path.display(), .root.display())]
    OutsideRoot {
        /// The file, as the model names it.
        path: PathBuf,
        /// The folder that it would have to lie in.
        root: PathBuf,
    },
    /// Part of the model was left out or could not be read; the text says which.
    #[error("{0}")]
    Skipped(String),
}

impl Model {
    /// A model of your own making, or an error that says which of its references leads nowhere.
    pub fn new(data: ModelData) -> Result<Self, MeshError> {
        data.check()?;
        let data = Arc::new(data);
        let shared = Arc::clone(&data);
        let local_mesh = Mesh::deferred(move || flatten::flatten(&Pose::new(Arc::clone(&shared))));
        Ok(Self { data, local_mesh, warnings: Arc::default(), files: Arc::default() })
    }

    /// The faces in the default pose, with skins and default weights applied, and with the colour
    /// and the texture of each material. It keeps the file's units and axes, and has normals. The
    /// handle is cheap and outlives the model.
    pub fn mesh(&self) -> Mesh {
        match self.origin == glam::DVec3::ZERO {
            true => self.local_mesh(),
            false => {
                self.local_mesh.carry(Carried::transform(DAffine3::from_translation(self.origin)))
            }
        }
    }

    /// The same, relative to the model's [origin](ModelData::origin), so that no digits are lost.
    pub fn local_mesh(&self) -> Mesh {
        self.local_mesh.clone()
    }

    /// The same model, `factor` times as large about zero, as for a change of unit.
    pub fn scaled(&self, factor: f64) -> Result<Self, MeshError> {
        Arguments("scaled").positive("the factor", factor as f32)?;
        let (mut data, scale) =
            (ModelData::clone(self), DAffine3::from_scale(glam::DVec3::splat(factor)));
        data.origin *= factor;
        data.nodes
            .iter_mut()
            .filter(|node| node.parent.is_none())
            .for_each(|root| root.base = scale * root.base);
        Ok(Self {
            warnings: Arc::clone(&self.warnings),
            files: Arc::clone(&self.files),
            ..Self::new(data)?
        })
    }

    /// The default pose.
    pub fn pose(&self) -> Pose {
        Pose::new(Arc::clone(&self.data))
    }

    /// What was missing or left out: the first hundred different warnings.
    pub fn warnings(&self) -> &[ModelWarning] {
        &self.warnings
    }

    /// Every file that was read, named or looked for, the model's own first. Loading again can give
    /// another result when one of them changes or appears.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

impl Deref for Model {
    type Target = ModelData;

    fn deref(&self) -> &ModelData {
        &self.data
    }
}
