//! Model files. Each format's reader turns bytes into indexed polygons, and all of them share one
//! way to find the files beside a model, to report what they left out, and to check the result.

// The shared modules serve every format, so with only some formats parts of them are idle.
#![cfg_attr(
    not(all(feature = "obj", feature = "stl", feature = "ply", feature = "gltf")),
    allow(dead_code, unused_variables)
)]

mod assemble;
mod context;
mod error;
mod format;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "obj")]
mod obj;
mod origin;
#[cfg(feature = "ply")]
mod ply;
mod save;
#[cfg(feature = "stl")]
mod stl;
mod text;
#[cfg(any(feature = "obj", feature = "ply", feature = "gltf"))]
mod textures;

use std::path::{Path, PathBuf};

use self::context::Context;
pub use self::error::{ModelError, ModelErrorKind};
use self::error::{Result, malformed};
pub use self::format::ModelFormat;
pub use self::save::ModelFiles;
use crate::{FaceCollection, Mesh, MeshSource, Model};

/// # Files
///
/// ```no_run
/// use daybook_mesh::Model;
///
/// let model = Model::load("castle.obj")?;
/// for warning in model.warnings() {
///     eprintln!("warning: {warning}");
/// }
/// let baked = model.mesh().bake()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
impl Model {
    /// The most bytes in a model and the files that it names, together: 16 GiB.
    pub const MAX_BYTES: u64 = 1 << 34;

    /// The most triangles in a model, counting every instance, line and point: as many as can be
    /// baked.
    pub const MAX_TRIANGLES: u64 = Mesh::MAX_BAKED_TRIANGLES;

    /// The most instances that a model's nodes list.
    pub const MAX_INSTANCES: u64 = 1 << 24;
    /// The most pixels in all of a model's textures together: 128 textures of 4096 squared.
    pub const MAX_TEXTURE_PIXELS: u64 = 1 << 31;

    /// Reads a file in the format that its extension names, with its materials and textures.
    ///
    /// A model cannot name just any file on the machine. With links resolved, a buffer must lie
    /// within the model's folder, and a texture or material library within that folder's parent.
    ///
    /// # Errors
    ///
    /// The file is unreadable, broken or past a limit, or it needs something that Daybook lacks.
    /// A missing material library or texture is only a [warning](Self::warnings).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        Self::open(path.as_ref(), None)
    }

    /// [`load`](Self::load), for a model that may also name any file within the folder `root`.
    pub fn load_within(path: impl AsRef<Path>, root: impl AsRef<Path>) -> Result<Self, ModelError> {
        let root = root.as_ref();
        let real_root = daybook_base::files::real_path(root)
            .map_err(|error| ModelError::from(error).in_file(root))?;
        Self::open(path.as_ref(), Some(real_root))
    }

    fn open(path: &Path, root: Option<PathBuf>) -> Result<Self> {
        let load = || {
            let format = ModelFormat::from_path(path).ok_or(ModelErrorKind::UnknownFormat)?;
            let mut context = Context::beside(path, root);
            Self::read(&context.read(path)?, format, context)
        };
        load().map_err(|error| error.in_file(path))
    }

    /// Reads a model that is in memory. It opens no file, so those that the model names count as
    /// missing. Of the formats, GLB alone usually holds its own textures.
    pub fn from_bytes(bytes: &[u8], format: ModelFormat) -> Result<Self, ModelError> {
        Self::from_bytes_with(bytes, format, std::iter::empty::<(String, Vec<u8>)>())
    }

    /// [`from_bytes`](Self::from_bytes), with the name and the contents of each file that the model
    /// may name. Names are matched as forgivingly as on a disk.
    pub fn from_bytes_with(
        bytes: &[u8],
        format: ModelFormat,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
    ) -> Result<Self, ModelError> {
        let files = files.into_iter().map(|(name, bytes)| (name.into(), bytes.into()));
        let mut context = Context::in_memory(files);
        context.count_bytes(bytes.len() as u64)?;
        Self::read(bytes, format, context)
    }

    fn read(bytes: &[u8], format: ModelFormat, mut context: Context) -> Result<Self> {
        if bytes.is_empty() {
            return Err(malformed("the file is empty"));
        }
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(malformed("this is a Git LFS pointer; `git lfs pull` fetches the model"));
        }
        let mut model = Self::new(format.reader()?(bytes, &mut context)?)?;
        let is_empty = |geometry: &MeshSource| match geometry {
            MeshSource::Lazy(mesh) => mesh.prepare().map(|()| mesh.face_count() == 0),
            MeshSource::Baked(array) => Ok(array.index_count() == 0),
        };
        let empty: Result<Vec<bool>, _> =
            model.shown().map(|(_, it)| is_empty(&it.geometry)).collect();
        if !empty?.contains(&false) {
            context.note("the model has no faces");
        }
        let (warnings, files) = context.finish();
        (model.warnings, model.files) = (warnings.into(), files.into());
        Ok(model)
    }
}
