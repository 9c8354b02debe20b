//! Writing bakes the mesh, completes every file under a temporary name, and only then renames them,
//! so a failure leaves what was there before.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::ModelFormat;
use super::error::{ModelError, ModelErrorKind, Result, unsupported};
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
    /// ```no_run
    /// daybook_mesh::sphere(32, 16).save("ball.glb")?;
    /// # Ok::<(), daybook_mesh::ModelError>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), ModelError> {
        let path = path.as_ref();
        save(self, path).map_err(|error| error.in_file(path))
    }

    /// The bytes of a model file. They are what [`save`](Self::save) writes, except that an OBJ
    /// names no materials.
    pub fn encode(&self, format: ModelFormat) -> Result<Vec<u8>, ModelError> {
        let mut bytes = Vec::new();
        format.writer()?(&Export::new(self)?, &mut bytes)?;
        Ok(bytes)
    }
}

fn save(mesh: &Mesh, path: &Path) -> Result<()> {
    let format = ModelFormat::from_path(path).ok_or(ModelErrorKind::UnknownFormat)?;
    let write = format.writer()?;
    let mut export = Export::new(mesh)?;
    let companions: Vec<(String, Vec<u8>)> = match format {
        #[cfg(feature = "obj")]
        ModelFormat::Obj => super::obj::companions(&export.baked, path)?,
        _ => Vec::new(),
    };
    export.library = companions.last().map(|(name, _)| name.clone());

    let model = Draft::write(path, |out| write(&export, out))?;
    let mut drafts = Vec::new();
    for (name, bytes) in companions {
        let path = path.with_file_name(name);
        let draft = Draft::write(&path, |out| Ok(out.write_all(&bytes)?));
        drafts.push(draft.map_err(|error| error.in_file(&path))?);
    }
    // The model comes last, so that whoever sees it finds what it names.
    drafts.into_iter().chain([model]).try_for_each(Draft::replace_target)
}

/// A complete file under a temporary name. Dropping it deletes it.
struct Draft {
    temporary: tempfile::TempPath,
    target: PathBuf,
}

impl Draft {
    fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<Self> {
        // Through a link, the file that it points to is replaced and the link stays.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&target).ok();
        if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
            let problem = "this is read-only, or not a regular file";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, problem).into());
        }
        // A rename is atomic only within one folder. `create_new` gives the usual permissions,
        // where a temporary file's own would be private.
        let folder = target.parent().unwrap_or(Path::new(""));
        let file: NamedTempFile =
            tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        let mut out = BufWriter::with_capacity(1 << 16, file.as_file());
        fill(&mut out)?;
        out.into_inner().map_err(|error| error.into_error())?.sync_all()?;
        Ok(Self { temporary: file.into_temp_path(), target })
    }

    fn replace_target(self) -> Result<()> {
        let renamed = self.temporary.persist(&self.target);
        renamed.map_err(|failure| ModelError::from(failure.error).in_file(&self.target))
    }
}
