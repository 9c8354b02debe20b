//! A scene as a model file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use daybook::mesh::{Elements, MeshSource, ModelFiles, ModelFormat};

use crate::error::Place;
use crate::{Scene, SceneError, SceneErrorKind, Unit};

/// A model that is ready to be written.
#[derive(Debug)]
#[non_exhaustive]
pub struct Export {
    /// The model's file, and any that go with it.
    pub files: ModelFiles,
    /// What the format leaves out, or why the model may not print.
    pub warnings: Vec<String>,
}

impl Export {
    /// The format that a file of this name is written in. It can be asked before a scene is loaded.
    ///
    /// # Errors
    ///
    /// No format that can be written has this ending.
    pub fn format_of(path: &Path) -> Result<ModelFormat, SceneError> {
        let problem = "the name must end in .glb, .obj, .stl or .ply";
        let format = ModelFormat::from_path(path).filter(|&format| format != ModelFormat::Gltf);
        format.ok_or_else(|| Place::file(path).error(SceneErrorKind::Output, problem))
    }
}

impl Scene {
    /// The output as a .glb, .obj, .stl or .ply. With a `unit`, or else the scene's own, a .glb is
    /// in metres and a .stl in millimetres.
    ///
    /// # Errors
    ///
    /// The name has another ending, the mesh is empty, or one of the files is an input of the
    /// scene.
    pub fn export(&self, path: &Path, unit: Option<Unit>) -> Result<Export, SceneError> {
        let fail = |problem: &dyn std::fmt::Display| {
            Place::file(path).error(SceneErrorKind::Output, problem.to_string())
        };
        let format = Export::format_of(path)?;
        let (mut model, mut warnings) = (self.model()?, Vec::new());
        if let Some(scale) = unit
            .or(self.graph().unit())
            .map(|unit| unit.scale_for(format))
            .filter(|&scale| scale != 1.0)
        {
            model = model.scaled(scale).map_err(|error| fail(&error))?;
        }
        let is_specks = |source: &MeshSource| match source {
            MeshSource::Baked(array) => array.elements() != Elements::Triangles,
            _ => false,
        };
        if format != ModelFormat::Glb && model.shown().any(|(_, part)| is_specks(&part.geometry)) {
            warnings.push("lines and points are left out; only a .glb keeps them".to_owned());
        }
        let files = ModelFiles::of_model(&model, path).map_err(|error| fail(error.kind()))?;
        if format == ModelFormat::Stl
            && !model.local_mesh().is_closed().map_err(|error| fail(&error))?
        {
            warnings.push("the mesh is not closed, so it may not print".to_owned());
        }
        self.refuse_inputs(files.paths())?;
        Ok(Export { files, warnings })
    }

    /// Fails if the scene was made from one of `outputs`. A slip of the hand must not replace a
    /// model or a texture with what was made from it.
    pub fn refuse_inputs(
        &self,
        outputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<(), SceneError> {
        let inputs: HashSet<PathBuf> =
            self.files().iter().flat_map(|file| file.canonicalize()).collect();
        let input = outputs
            .into_iter()
            .find(|output| output.as_ref().canonicalize().is_ok_and(|real| inputs.contains(&real)));
        input.map_or(Ok(()), |input| {
            Err(Place::file(input.as_ref())
                .error(SceneErrorKind::Output, "this is an input; choose another name"))
        })
    }
}
