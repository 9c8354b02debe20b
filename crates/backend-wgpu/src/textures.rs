//! The device's copy of each texture, brought up to date in the order of the draws.
//!
//! A host renders a prepared frame later than it was prepared, so a write never touches an image
//! that such a frame still samples: it goes to a copy, which takes the image's place.

use std::ops::Range;
use std::sync::Arc;

use daybook_base::Id;
use daybook_journal::DrawError;
use daybook_journal::ir::{Cache, Origin, Revision, Storage};
use glam::UVec2;

use crate::convert;
use crate::gpu::Gpu;
use crate::image::{COLOR_FORMAT, Image, Shape, extent};
use crate::receipt::Writes;
use crate::staging::Transfer;
use crate::targets::Attachments;

#[derive(Debug, Default)]
pub(crate) struct Textures {
    copies: Cache<Id, TextureCopy>,
    transparent: Option<Arc<Image>>,
}

#[derive(Debug)]
pub(crate) struct TextureCopy {
    pub(crate) image: Arc<Image>,
    /// The rest of a render target.
    pub(crate) attachments: Attachments,
    /// Images that were replaced while they were pinned, to take turns with.
    spares: Vec<Arc<Image>>,
    stamp: Option<Id>,
    /// The layers whose smaller mipmaps are out of date.
    stale_layers: Range<u32>,
    writes: Writes,
}

impl Textures {
    pub(crate) fn sweep(&mut self) {
        self.copies.sweep(|_, _| ());
    }

    /// The copy of `storage`, if there is one and it holds what was written to it.
    pub(crate) fn get(&mut self, storage: &Storage) -> Option<&mut TextureCopy> {
        self.copies.get_mut(&storage.id()).filter(|copy| !copy.writes.have_gap())
    }

    /// The copy of `storage`, which starts transparent.
    pub(crate) fn get_or_create(
        &mut self,
        gpu: &mut Gpu,
        storage: &Storage,
    ) -> Result<&mut TextureCopy, DrawError> {
        if self.get(storage).is_none() {
            let shape = Shape {
                array_layers: storage.array_layers(),
                is_target: matches!(storage.origin(), Origin::Target(_)),
                ..Shape::plain(storage.size_px(), convert::storage_format(storage.format())?)
            };
            self.insert(storage, Image::new(gpu, "daybook texture", shape)?);
        }
        Ok(self.copies.get_mut(&storage.id()).expect("it was found or inserted above"))
    }

    pub(crate) fn insert(&mut self, storage: &Storage, image: Arc<Image>) {
        let copy = TextureCopy {
            image,
            attachments: Attachments::default(),
            spares: Vec::new(),
            stamp: None,
            stale_layers: 0..0,
            writes: Writes::default(),
        };
        self.copies.insert(storage.id(), storage.liveness(), copy);
    }

    pub(crate) fn upload(
        &mut self,
        transfer: &mut Transfer,
        revision: &Revision,
    ) -> Result<(), DrawError> {
        let copy = self.get_or_create(transfer.gpu, revision.storage())?;
        if copy.stamp != Some(revision.stamp()) {
            for patch in revision.patches_since(copy.stamp.take()) {
                copy.prepare_write(transfer, patch.layer)?;
                transfer.write_texture(
                    copy.image.texture(),
                    patch.layer,
                    patch.region,
                    &patch.bytes,
                )?;
            }
            copy.stamp = Some(revision.stamp());
        }
        Ok(())
    }

    /// What is sampled in place of lost contents.
    pub(crate) fn transparent(&mut self, gpu: &mut Gpu) -> Result<&Arc<Image>, DrawError> {
        let shape = Shape::plain(UVec2::ONE, COLOR_FORMAT);
        Ok(match &mut self.transparent {
            Some(image) => image,
            none => none.insert(Image::new(gpu, "daybook transparent", shape)?),
        })
    }
}

impl TextureCopy {
    /// Makes `image` one that the commands of `transfer` may change a layer of.
    pub(crate) fn prepare_write(
        &mut self,
        transfer: &mut Transfer,
        layer: u32,
    ) -> Result<(), DrawError> {
        if self.image.is_pinned() {
            let next = match self.spares.iter().position(|spare| !spare.is_pinned()) {
                Some(index) => self.spares.swap_remove(index),
                None => Image::new(transfer.gpu, "daybook texture", self.image.shape)?,
            };
            let pinned = self.move_to(transfer, next);
            self.spares.push(pinned);
        }
        let Range { start, end } = self.stale_layers;
        self.stale_layers =
            if start == end { layer..layer + 1 } else { start.min(layer)..end.max(layer + 1) };
        self.writes.add(&transfer.receipt);
        Ok(())
    }

    /// Gives `image` mipmap levels, and returns the layers in which the caller must draw them.
    ///
    /// Most textures are never sampled with mipmaps, so none has them until it is.
    pub(crate) fn prepare_mipmaps(
        &mut self,
        transfer: &mut Transfer,
    ) -> Result<Range<u32>, DrawError> {
        if !self.image.shape.has_mipmaps {
            let shape = Shape { has_mipmaps: true, ..self.image.shape };
            let next = Image::new(transfer.gpu, "daybook mipmapped texture", shape)?;
            self.move_to(transfer, next);
            self.spares.clear();
        }
        if !self.stale_layers.is_empty() {
            self.writes.add(&transfer.receipt);
        }
        Ok(std::mem::take(&mut self.stale_layers))
    }

    /// Carries the pixels over to `next`, and returns the image that it replaces.
    fn move_to(&mut self, transfer: &mut Transfer, next: Arc<Image>) -> Arc<Image> {
        let shape = next.shape;
        transfer.encoder.copy_texture_to_texture(
            self.image.texture().as_image_copy(),
            next.texture().as_image_copy(),
            extent(shape.size_px, shape.layers()),
        );
        self.stale_layers = 0..shape.layers();
        std::mem::replace(&mut self.image, next)
    }
}
