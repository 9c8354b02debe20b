//! A model's textures are decoded once each, within one budget, and a bad one is only a warning.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::context::Context;
use super::error::Result;
use crate::error::check_limit;
use crate::{Filter, Image, Model, Sampler, Wrap};

/// How a model's texture is sampled unless the file says otherwise.
pub(super) const TILED: Sampler =
    Sampler::LINEAR.with_mipmaps(Filter::Linear).with_wrap(Wrap::Repeat, Wrap::Repeat);

#[derive(Default)]
pub(super) struct Textures {
    by_path: HashMap<PathBuf, Option<Image>>,
    pixels: u64,
    ignores_profiles: bool,
}

impl Textures {
    /// For glTF, whose specification says that a texture is sRGB whatever its profile is.
    pub(super) fn ignoring_profiles() -> Self {
        Self { ignores_profiles: true, ..Self::default() }
    }

    /// The image file that `name` means, as [`Context::find`] sees it.
    pub(super) fn load(
        &mut self,
        name: &str,
        named_in: Option<&Path>,
        context: &mut Context,
    ) -> Result<Option<Image>> {
        let Some(path) = context.find_optional(name, named_in) else { return Ok(None) };
        if let Some(image) = self.by_path.get(&path) {
            return Ok(image.clone());
        }
        let image = match context.read_optional(&path)? {
            Some(bytes) => self.decode(&bytes, path.display(), context)?,
            None => None,
        };
        self.by_path.insert(path, image.clone());
        Ok(image)
    }

    pub(super) fn decode(
        &mut self,
        bytes: &[u8],
        name: impl Display,
        context: &mut Context,
    ) -> Result<Option<Image>> {
        let decode =
            if self.ignores_profiles { Image::decode_as_stored } else { Image::decode_unturned };
        let image = decode(bytes).map_err(|cause| {
            context.note(format!("{name} could not be read as an image: {cause}"));
        });
        image.ok().map(|image| self.count(image)).transpose()
    }

    pub(super) fn count(&mut self, image: Image) -> Result<Image> {
        self.pixels += image.size_px().as_u64vec2().element_product();
        check_limit("pixels of texture", self.pixels, Model::MAX_TEXTURE_PIXELS)?;
        Ok(image)
    }
}
