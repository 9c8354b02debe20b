//! Writing bakes the mesh, completes every file under a temporary name, and only then renames them,
//! so a failure leaves what was there before.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use daybook_base::Draft;

use super::ModelFormat;
use super::error::{ModelError, ModelErrorKind, Result, unsupported};
use super::format::Writer;
use crate::{Mesh, VertexArray, VertexData};

/// What a format's writer is given.
pub(super) struct Export {
    pub baked: VertexArray,
    pub data: Arc<VertexData>,
    /// The name of the file beside the model that describes its surfaces, if there is one.
    pub library: Option<String>,
}

impl Export {
    fn new(mesh: &Mesh) -> Result<Self> {
        let baked = mesh.bake()?;
        if baked.triangle_count() == 0 {
            return Err(unsupported("the mesh is empty, so there is nothing to write"));
        }
        if !baked.is_finite() {
            return Err(unsupported("a model file cannot hold a position that is NaN or infinite"));
        }
        Ok(Self { data: baked.data()?, baked, library: None })
    }

    pub(super) fn triangles(&self) -> &[[u32; 3]] {
        self.data.indices.as_chunks().0
    }
}

impl Mesh {
    /// Writes the mesh as triangles, in the format that the extension of `path` names. An existing
    /// file is replaced only once the new one is complete.
    ///
    /// A textured `NAME.obj` also gets `NAME.mtl`, `NAME-0.png` and so on beside it.
    ///
    /// A mesh without triangles is an error, since no program would show the file.
    ///
    /// ```no_run
    /// daybook_mesh::sphere(32, 16).save("ball.glb")?;
    /// # Ok::<(), daybook_mesh::ModelError>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ModelError> {
        ModelFiles::new(self, path)?.write()
    }

    /// The bytes of a model file. They are what [`save`](Self::save) writes, except that an OBJ
    /// names no materials.
    pub fn encode(&self, format: ModelFormat) -> Result<Vec<u8>, ModelError> {
        let mut bytes = Vec::new();
        format.writer()?(&Export::new(self)?, &mut bytes)?;
        Ok(bytes)
    }
}

/// A mesh that is ready to be [saved](Mesh::save), and can say beforehand which files that makes.
pub struct ModelFiles {
    path: PathBuf,
    writer: Writer,
    export: Export,
    /// The files beside the model, with their bytes.
    companions: Vec<(PathBuf, Vec<u8>)>,
}

impl ModelFiles {
    /// Bakes `mesh` for the format that the extension of `path` names. It writes nothing.
    pub fn new(mesh: &Mesh, path: impl AsRef<Path>) -> Result<Self, ModelError> {
        let path = path.as_ref();
        Self::prepare(mesh, path).map_err(|error| error.in_file(path))
    }

    fn prepare(mesh: &Mesh, path: &Path) -> Result<Self> {
        let format = ModelFormat::from_path(path).ok_or(ModelErrorKind::UnknownFormat)?;
        let writer = format.writer()?;
        let mut export = Export::new(mesh)?;
        let named: Vec<(String, Vec<u8>)> = match format {
            #[cfg(feature = "obj")]
            ModelFormat::Obj => super::obj::companions(&export.baked, path)?,
            _ => Vec::new(),
        };
        export.library = named.last().map(|(name, _)| name.clone());
        let companions = named.into_iter().map(|(name, bytes)| (path.with_file_name(name), bytes));
        Ok(Self { path: path.to_owned(), writer, export, companions: companions.collect() })
    }

    /// Every file that [`write`](Self::write) makes or replaces, the model's own last.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.companions.iter().map(|(path, _)| path.as_path()).chain([self.path.as_path()])
    }

    /// Writes the files. None is replaced until all are complete.
    pub fn write(&self) -> Result<(), ModelError> {
        let mut drafts = Vec::new();
        for (path, bytes) in &self.companions {
            let draft = Draft::write(path, |out| out.write_all(bytes).map_err(ModelError::from));
            drafts.push(draft.map_err(|error| error.in_file(path))?);
        }
        // The model comes last, so that whoever sees it finds what it names.
        let model = Draft::write(&self.path, |out| (self.writer)(&self.export, out));
        drafts.push(model.map_err(|error| error.in_file(&self.path))?);
        for (draft, path) in drafts.into_iter().zip(self.paths()) {
            draft.commit().map_err(|error| ModelError::from(error).in_file(path))?;
        }
        Ok(())
    }
}

impl fmt::Debug for ModelFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.paths()).finish()
    }
}
