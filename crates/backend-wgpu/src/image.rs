//! One texture on the device, with the views that it is sampled and drawn through.

use std::sync::Arc;

use daybook_base::Id;
use daybook_journal::DrawError;
use glam::UVec2;
use wgpu::{TextureFormat, TextureUsages, TextureViewDimension};

use crate::gpu::{Counted, Gpu, ObjectKind};

/// The format of the screen and of render targets.
pub(crate) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

/// Everything that two images must share to stand in for each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) size_px: UVec2,
    pub(crate) array_layers: Option<u32>,
    pub(crate) format: TextureFormat,
    pub(crate) samples: u32,
    pub(crate) has_mipmaps: bool,
    pub(crate) is_target: bool,
}

impl Shape {
    /// A texture that is only written by copies.
    pub(crate) fn plain(size_px: UVec2, format: TextureFormat) -> Self {
        Self {
            size_px,
            array_layers: None,
            format,
            samples: 1,
            has_mipmaps: false,
            is_target: false,
        }
    }

    pub(crate) fn target(size_px: UVec2, format: TextureFormat, samples: u32) -> Self {
        Self { samples, is_target: true, ..Self::plain(size_px, format) }
    }

    pub(crate) fn layers(self) -> u32 {
        self.array_layers.unwrap_or(1)
    }

    fn levels(self) -> u32 {
        if self.has_mipmaps { self.size_px.max_element().ilog2() + 1 } else { 1 }
    }

    fn usage(self) -> TextureUsages {
        let mut usage = TextureUsages::empty();
        if self.samples == 1 {
            usage =
                TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC | TextureUsages::COPY_DST;
        }
        usage.set(TextureUsages::RENDER_ATTACHMENT, self.is_target || self.has_mipmaps);
        usage
    }
}

/// A view of a texture. Draws that are yet to be encoded share it, which tells writers to keep off.
#[derive(Debug)]
pub(crate) struct Image {
    /// The key for bind groups.
    pub(crate) id: Id,
    pub(crate) shape: Shape,
    pub(crate) view: wgpu::TextureView,
    /// If there are mipmaps, each level by itself, layer after layer.
    levels: Vec<Arc<Image>>,
    _owned: Option<Counted<wgpu::Texture>>,
}

impl Image {
    /// A new texture, filled with zeros.
    pub(crate) fn new(gpu: &mut Gpu, label: &str, shape: Shape) -> Result<Arc<Self>, DrawError> {
        let (side, limit) = (shape.size_px.max_element(), gpu.limits.max_texture_side_px);
        DrawError::check_limit("the side of a texture or target", side.into(), limit.into())?;
        let dimension = match shape.array_layers {
            Some(_) => TextureViewDimension::D2Array,
            None => TextureViewDimension::D2,
        };
        let descriptor = wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(shape.size_px, shape.layers()),
            mip_level_count: shape.levels(),
            sample_count: shape.samples,
            dimension: wgpu::TextureDimension::D2,
            format: shape.format,
            usage: shape.usage(),
            view_formats: &[],
            // On OpenGL, an array of one layer or of six would otherwise be taken for something
            // else.
            texture_binding_view_dimension: Some(dimension),
        };
        let texture =
            gpu.create(ObjectKind::Texture, |device| device.create_texture(&descriptor))?;
        gpu.checked(|_| {
            let whole =
                wgpu::TextureViewDescriptor { dimension: Some(dimension), ..Default::default() };
            let view = texture.create_view(&whole);
            let levels = if shape.has_mipmaps { split_levels(&texture, shape) } else { Vec::new() };
            Arc::new(Self { id: Id::next(), shape, view, levels, _owned: Some(texture) })
        })
    }

    /// A plain 2D view of a texture that something else owns.
    pub(crate) fn borrowed(view: wgpu::TextureView, size_px: UVec2) -> Arc<Self> {
        let shape = Shape::plain(size_px, view.texture().format());
        Arc::new(Self { id: Id::next(), shape, view, levels: Vec::new(), _owned: None })
    }

    pub(crate) fn texture(&self) -> &wgpu::Texture {
        self.view.texture()
    }

    pub(crate) fn holds_depths(&self) -> bool {
        self.shape.format.has_depth_aspect()
    }

    /// The view to draw into.
    pub(crate) fn attachment(&self) -> &wgpu::TextureView {
        self.levels.first().map_or(&self.view, |level| &level.view)
    }

    /// The mipmap levels of one layer, the largest first.
    pub(crate) fn levels(&self, layer: u32) -> &[Arc<Self>] {
        let count = self.shape.levels() as usize;
        &self.levels[layer as usize * count..][..count]
    }

    /// A copy of one level of one layer, if that cannot be sampled by itself, as on OpenGL.
    pub(crate) fn copy_to_sample(
        &self,
        gpu: &mut Gpu,
        encoder: &mut wgpu::CommandEncoder,
        layer: u32,
        mip_level: u32,
    ) -> Result<Option<Arc<Self>>, DrawError> {
        if self.shape.array_layers.is_none()
            || gpu.device.adapter_info().backend != wgpu::Backend::Gl
        {
            return Ok(None);
        }
        let size_px = (self.shape.size_px >> mip_level).max(UVec2::ONE);
        let copy = Self::new(gpu, "daybook level", Shape::plain(size_px, self.shape.format))?;
        let source =
            wgpu::TexelCopyTextureInfo { mip_level, ..texel_at(self.texture(), 0, 0, layer) };
        encoder.copy_texture_to_texture(source, copy.texture().as_image_copy(), extent(size_px, 1));
        Ok(Some(copy))
    }

    /// Whether draws that are yet to be encoded sample this.
    pub(crate) fn is_pinned(self: &Arc<Self>) -> bool {
        Arc::strong_count(self) > 1
    }
}

fn split_levels(texture: &wgpu::Texture, shape: Shape) -> Vec<Arc<Image>> {
    let single = |layer, level| {
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2),
            base_mip_level: level,
            mip_level_count: Some(1),
            base_array_layer: layer,
            array_layer_count: Some(1),
            ..Default::default()
        });
        Image::borrowed(view, (shape.size_px >> level).max(UVec2::ONE))
    };
    (0..shape.layers())
        .flat_map(|layer| (0..shape.levels()).map(move |level| single(layer, level)))
        .collect()
}

pub(crate) fn extent(size_px: UVec2, layers: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size_px.x, height: size_px.y, depth_or_array_layers: layers }
}

/// One end of a copy, in the largest mipmap level.
pub(crate) fn texel_at(
    texture: &wgpu::Texture,
    x: u32,
    y: u32,
    layer: u32,
) -> wgpu::TexelCopyTextureInfo<'_> {
    wgpu::TexelCopyTextureInfo {
        origin: wgpu::Origin3d { x, y, z: layer },
        ..texture.as_image_copy()
    }
}
