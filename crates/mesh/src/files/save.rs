//! Writing bakes the mesh, completes every file under a temporary name, and only then renames them,
//! so a failure leaves what was there before.

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use daybook_base::Draft;
use glam::DVec3;

use super::ModelFormat;
use super::error::{ModelError, ModelErrorKind, Result, unsupported};
use super::format::Writer;
use crate::{Mesh, MeshSource, Model, ModelData, VertexArray, VertexData};

/// What the writer of a format that holds one mesh is given.
pub(super) struct Export {
    pub baked: VertexArray,
    pub data: Arc<VertexData>,
    /// What the positions are relative to.
    pub origin: DVec3,
    /// The name of the file beside the model that describes its surfaces, if there is one.
    pub library: Option<String>,
}

/// A model that is baked for its writer.
enum Job {
    Mesh(fn(&Export, &mut dyn Write) -> Result<()>, Export),
    Model(fn(&ModelData, &mut dyn Write) -> Result<()>, ModelData),
}

impl Job {
    fn new(model: &Model, format: ModelFormat) -> Result<Self> {
        match format.writer()? {
            Writer::Mesh(write) => {
                let baked = model.local_mesh().bake()?;
                check([&baked])?;
                let (data, origin) = (baked.data()?, model.origin);
                Ok(Self::Mesh(write, Export { data, baked, origin, library: None }))
            }
            Writer::Model(write) => {
                let (mut data, mut all) = (ModelData::clone(model), Vec::new());
                for primitive in data.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
                    primitive.geometry =
                        MeshSource::from(&*all.push_mut(primitive.geometry.bake()?));
                }
                check(&all).map(|()| Self::Model(write, data))
            }
        }
    }

    fn write(&self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Mesh(write, export) => write(export, out),
            Self::Model(write, data) => write(data, out),
        }
    }
}

fn check<'a>(arrays: impl IntoIterator<Item = &'a VertexArray> + Copy) -> Result<()> {
    if arrays.into_iter().all(|array| array.index_count() == 0) {
        return Err(unsupported("the mesh is empty, so there is nothing to write"));
    }
    if !arrays.into_iter().all(VertexArray::is_finite) {
        return Err(unsupported("a model file cannot hold a position that is NaN or infinite"));
    }
    Ok(())
}

impl Export {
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
        Model::new(ModelData::of_mesh(self.clone()))?.encode(format)
    }
}

impl Model {
    /// Like [`Mesh::save`]. A GLB holds the whole model, and the other formats its
    /// [mesh](Self::mesh).
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ModelError> {
        ModelFiles::of_model(self, path)?.write()
    }

    /// Like [`Mesh::encode`].
    pub fn encode(&self, format: ModelFormat) -> Result<Vec<u8>, ModelError> {
        let mut bytes = Vec::new();
        Job::new(self, format)?.write(&mut bytes)?;
        Ok(bytes)
    }
}

/// A mesh that is ready to be [saved](Mesh::save), and can say beforehand which files that makes.
pub struct ModelFiles {
    path: PathBuf,
    job: Job,
    /// The files beside the model, with their bytes.
    companions: Vec<(PathBuf, Vec<u8>)>,
}

impl ModelFiles {
    /// Bakes `mesh` for the format that the extension of `path` names. It writes nothing.
    pub fn new(mesh: &Mesh, path: impl AsRef<Path>) -> Result<Self, ModelError> {
        Self::of_model(&Model::new(ModelData::of_mesh(mesh.clone()))?, path)
    }

    /// The same for a whole model.
    pub fn of_model(model: &Model, path: impl AsRef<Path>) -> Result<Self, ModelError> {
        let path = path.as_ref();
        Self::prepare(model, path).map_err(|error| error.in_file(path))
    }

    fn prepare(model: &Model, path: &Path) -> Result<Self> {
        let format = ModelFormat::from_path(path).ok_or(ModelErrorKind::UnknownFormat)?;
        let mut job = Job::new(model, format)?;
        let named: Vec<(String, Vec<u8>)> = match (format, &mut job) {
            #[cfg(feature = "obj")]
            (ModelFormat::Obj, Job::Mesh(_, export)) => {
                let named = super::obj::companions(&export.baked, path)?;
                export.library = named.last().map(|(name, _)| name.clone());
                named
            }
            _ => Vec::new(),
        };
        let companions = named.into_iter().map(|(name, bytes)| (path.with_file_name(name), bytes));
        Ok(Self { path: path.to_owned(), job, companions: companions.collect() })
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
        let model = Draft::write(&self.path, |out| self.job.write(out));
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
