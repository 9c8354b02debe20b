//! Finds what an `<image>` names. A file may have been written to do harm, so its names reach only
//! as far as those of a model's textures.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use usvg::ImageKind;

use super::error::Result;
use super::omissions::brief;
use super::source::Source;
use super::{SvgError, SvgErrorKind};

impl Source<'_> {
    pub(super) fn embedded_image(self, bytes: Arc<Vec<u8>>) -> Option<ImageKind> {
        self.or_warn("an embedded image", || self.image(bytes))
    }

    pub(super) fn named_image(self, name: &str) -> Option<ImageKind> {
        self.or_warn(&format!("the image {}", brief(name)), || {
            self.image(self.tally.read_file(&self.find(name)?)?.into())
        })
    }

    fn or_warn(self, what: &str, load: impl FnOnce() -> Result<ImageKind>) -> Option<ImageKind> {
        self.tally.check_excess().ok()?;
        let note = |error: SvgError| match error.kind() {
            SvgErrorKind::TooLarge => {
                self.tally.note_excess(SvgError::new(error.kind(), error.message()));
            }
            _ => self.tally.warn(format!("{what} is left out: {error}")),
        };
        load().map_err(note).ok()
    }

    /// Files often give the wrong type for an image, so its own first bytes decide.
    fn image(self, bytes: Arc<Vec<u8>>) -> Result<ImageKind> {
        Ok(match bytes[..] {
            [0x89, b'P', b'N', b'G', ..] => ImageKind::PNG(bytes),
            [0xff, 0xd8, ..] => ImageKind::JPEG(bytes),
            [b'G', b'I', b'F', ..] => ImageKind::GIF(bytes),
            [b'R', b'I', b'F', b'F', ..] => ImageKind::WEBP(bytes),
            // As in a browser, an SVG that is an image names no files.
            _ => ImageKind::SVG(Self { folder: None, color: None, ..self }.parse(&bytes)?),
        })
    }

    fn find(self, name: &str) -> Result<PathBuf> {
        let refused = |why: &dyn std::fmt::Display| SvgError::new(SvgErrorKind::Io, why);
        let name = name.trim().replace('\\', "/");
        let name = name.strip_prefix("file://").filter(|it| it.starts_with('/')).unwrap_or(&name);
        // On Windows, merely asking about `//host/share` would reach the network.
        let decoded =
            percent_encoding::percent_decode_str(name).decode_utf8_lossy().replace('\\', "/");
        if name.contains("://") || decoded.starts_with("//") {
            return Err(refused(&"no URL is fetched"));
        }
        let folder = self.folder.ok_or_else(|| refused(&"this SVG may open no file"))?;
        let real = |path: &Path| {
            daybook_base::files::real_path(&path.join(".")).map_err(|error| refused(&error))
        };
        let near = real(&folder.join(".."))?;
        let roots = [Some(near), self.root.map(real).transpose()?];

        // Editors often write the path on the artist's disk, and the image then travels beside the
        // file.
        let last_part = decoded.rsplit('/').next().unwrap_or_default();
        let mut failure = refused(&"there is no such file");
        for path in [&*decoded, name, last_part].map(|name| folder.join(name)) {
            self.tally.mention(&path);
            let Ok(found) = daybook_base::files::real_path(&path) else { continue };
            if roots.iter().flatten().any(|root| found.starts_with(root)) {
                return Ok(path);
            }
            failure =
                refused(&"it lies outside the folders around the file; name a root that holds it");
        }
        Err(failure)
    }
}
