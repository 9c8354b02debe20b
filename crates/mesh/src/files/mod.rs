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
pub use self::error::{ModelError, ModelErrorKind, ModelWarning};
use self::error::{Result, malformed};
pub use self::format::ModelFormat;
pub use self::save::ModelFiles;
use crate::{FaceCollection, Mesh};

/// A mesh read from an OBJ, STL, PLY, glTF or GLB file, and what there is to say about it.
///
/// The mesh keeps the file's units and axes, and always has normals.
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
#[derive(Clone, Debug)]
pub struct Model {
    mesh: Mesh,
    warnings: Vec<ModelWarning>,
    files: Vec<PathBuf>,
}

impl Model {
    /// The most bytes in a model and the files that it names, together: 16 GiB.
    pub const MAX_BYTES: u64 = 1 << 34;

    /// The most triangles in a model, counting every instance: as many as can be baked.
    pub const MAX_TRIANGLES: u64 = Mesh::MAX_BAKED_TRIANGLES;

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
        let real_root =
            root.canonicalize().map_err(|error| ModelError::from(error).in_file(root))?;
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
        let mut context = Context::default();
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
        let mesh = format.reader()?(bytes, &mut context)?;
        mesh.prepare()?;
        if mesh.face_count() == 0 {
            context.note("the model has no faces");
        }
        let (warnings, files) = context.finish();
        Ok(Self { mesh, warnings, files })
    }

    /// The faces, with their colours and textures. The handle is cheap and outlives the model.
    pub fn mesh(&self) -> Mesh {
        self.mesh.clone()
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
