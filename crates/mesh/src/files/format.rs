//! The formats, and the one place that knows which of them this build has.

use std::fmt;
use std::io::Write;
use std::path::Path;

use super::context::Context;
use super::error::{ModelError, Result, unsupported};
use super::save::Export;
use crate::ModelData;

/// A model file format. Each needs its cargo feature; without it, using the format is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ModelFormat {
    /// Wavefront OBJ with MTL (feature `obj`).
    Obj,
    /// STL, read as text or binary and written as binary (feature `stl`).
    Stl,
    /// PLY, read as text or in either byte order and written little-endian (feature `ply`).
    Ply,
    /// glTF 2.0 as JSON, which is only read (feature `gltf`).
    Gltf,
    /// glTF 2.0 as one binary file (feature `gltf`).
    Glb,
}

type Reader = fn(&[u8], &mut Context) -> Result<ModelData>;

pub(super) enum Writer {
    /// For a format that holds one mesh.
    Mesh(fn(&Export, &mut dyn Write) -> Result<()>),
    Model(fn(&ModelData, &mut dyn Write) -> Result<()>),
}

impl ModelFormat {
    /// The format that a file's extension names, in upper or lower case.
    ///
    /// ```
    /// use daybook_mesh::ModelFormat;
    ///
    /// assert_eq!(ModelFormat::from_path("BRACKET.STL"), Some(ModelFormat::Stl));
    /// assert_eq!(ModelFormat::from_path("notes.txt"), None);
    /// ```
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        let all = [Self::Obj, Self::Stl, Self::Ply, Self::Gltf, Self::Glb];
        all.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Its extension, in lower case and without the dot.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Obj => "obj",
            Self::Stl => "stl",
            Self::Ply => "ply",
            Self::Gltf => "gltf",
            Self::Glb => "glb",
        }
    }

    #[allow(unreachable_patterns, reason = "the last arm is for features that are off")]
    pub(super) fn reader(self) -> Result<Reader> {
        match self {
            #[cfg(feature = "obj")]
            Self::Obj => Ok(super::obj::read),
            #[cfg(feature = "stl")]
            Self::Stl => Ok(super::stl::read),
            #[cfg(feature = "ply")]
            Self::Ply => Ok(super::ply::read),
            #[cfg(feature = "gltf")]
            Self::Gltf | Self::Glb => Ok(super::gltf::read),
            _ => Err(self.feature_is_off()),
        }
    }

    #[allow(unreachable_patterns, reason = "the last arm is for features that are off")]
    pub(super) fn writer(self) -> Result<Writer> {
        match self {
            #[cfg(feature = "obj")]
            Self::Obj => Ok(Writer::Mesh(super::obj::write)),
            #[cfg(feature = "stl")]
            Self::Stl => Ok(Writer::Mesh(super::stl::write)),
            #[cfg(feature = "ply")]
            Self::Ply => Ok(Writer::Mesh(super::ply::write)),
            #[cfg(feature = "gltf")]
            Self::Glb => Ok(Writer::Model(super::gltf::write)),
            Self::Gltf => Err(unsupported("glTF is written as one binary file; use .glb")),
            _ => Err(self.feature_is_off()),
        }
    }

    fn feature_is_off(self) -> ModelError {
        let feature = if self == Self::Glb { Self::Gltf } else { self }.extension();
        unsupported(format!("{self} files need the cargo feature `{feature}`"))
    }
}

impl fmt::Display for ModelFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gltf => f.pad("glTF"),
            _ => f.pad(&self.extension().to_uppercase()),
        }
    }
}
