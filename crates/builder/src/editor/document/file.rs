//! The file behind a document.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use daybook_base::Draft;
use encoding_rs::{Encoding, UTF_8, UTF_16BE};

use super::Sketch;
use crate::editor::text::{self, string, within};
use crate::stamps::file_size;
use crate::{Kind, ParamType, Scene};

#[derive(Clone, Debug)]
pub(crate) struct SceneFile {
    /// An absolute path. A scene that was never saved has one too, which its own paths start from.
    pub(crate) path: PathBuf,
    pub(crate) is_named: bool,
    /// What the file held when it was last read or written, or what a new scene began with.
    pub(crate) saved: Arc<str>,
    /// What its byte-order mark says, if it has one.
    marked: Option<&'static Encoding>,
}

impl SceneFile {
    pub(crate) fn untitled(folder: &Path, text: &str) -> Self {
        Self {
            path: folder.join("untitled.toml"),
            is_named: false,
            saved: text.into(),
            marked: None,
        }
    }

    pub(crate) fn read(path: &Path) -> io::Result<Self> {
        if file_size(path)? > Scene::MAX_BYTES {
            return Err(io::Error::other(format!(
                "a scene may have at most {} bytes",
                Scene::MAX_BYTES
            )));
        }
        let bytes = fs::read(path)?;
        let (text, _, is_damaged) = UTF_8.decode(&bytes);
        if is_damaged {
            return Err(io::Error::other("this is not UTF-8 text"));
        }
        let marked = Encoding::for_bom(&bytes).map(|mark| mark.0);
        Ok(Self { path: std::path::absolute(path)?, is_named: true, saved: (*text).into(), marked })
    }

    /// Writes `text` in the encoding of this file, and returns the file that results. A failure
    /// leaves the old one.
    pub(crate) fn write(&self, path: &Path, text: &Arc<str>) -> io::Result<Self> {
        let marked = self.marked.map_or_else(|| text.to_string(), |_| format!("\u{feff}{text}"));
        let bytes = match self.marked {
            Some(wide) if wide != UTF_8 => marked
                .encode_utf16()
                .flat_map(if wide == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes })
                .collect(),
            _ => marked.into_bytes(),
        };
        Draft::write(path, |file| file.write_all(&bytes))?.commit()?;
        Ok(Self {
            path: path.to_owned(),
            is_named: true,
            saved: Arc::clone(text),
            marked: self.marked,
        })
    }

    /// The file as it is now, if another program has changed it.
    pub(crate) fn changed(&self) -> io::Result<Option<Self>> {
        let now = (self.is_named && self.path.try_exists()?)
            .then(|| Self::read(&self.path))
            .transpose()?;
        Ok(now.filter(|now| now.saved != self.saved))
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub(crate) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// How a scene in `folder` names `file`.
pub(crate) fn relative_path(file: &Path, folder: &Path) -> String {
    // The system follows a link before it takes a step up from it.
    let real = |folder: &Path| folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    let path = match file.strip_prefix(folder) {
        Ok(inside) => inside.to_owned(),
        Err(_) => {
            let file =
                real(file.parent().unwrap_or(file)).join(file.file_name().unwrap_or_default());
            pathdiff::diff_paths(&file, real(folder)).unwrap_or(file)
        }
    };
    path.to_string_lossy().replace('\\', "/")
}

impl Sketch {
    /// The text that names the same files from another folder.
    pub(super) fn moved(&self, from: &Path, to: &Path) -> String {
        let mut changes = Vec::new();
        for card in &self.cards {
            for param in card
                .kind
                .iter()
                .flat_map(Kind::params)
                .filter(|it| *it.param_type() == ParamType::File)
            {
                let written = card.fields.get(param.name()).and_then(|it| it.as_text());
                // A path that starts with one of the `[params]` may be absolute.
                if let Some(path) = written.filter(|it| {
                    !it.is_empty() && !it.starts_with('{') && Path::new(it).is_relative()
                }) {
                    let path = relative_path(&from.join(path.replace('\\', "/")), to);
                    changes.push((within(&card.address, param.name()), Some(string(&path))));
                }
            }
        }
        text::apply(&self.text, changes)
    }
}
