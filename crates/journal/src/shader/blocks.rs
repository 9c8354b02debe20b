//! The uniform blocks, laid out as `interface.wgsl` and `ambience.wgsl` declare them.

use bytemuck::{Pod, Zeroable};
use daybook_base::{Color, Filter, Sampler};
use glam::{Mat4, Vec2, Vec4};

use super::program::Filtering;
use crate::hook::UniformWords;
use crate::lighting::LEVELS;
use crate::log::{Fixed, MAX_CASCADES, Scene, SceneBlock, Shadows};
use crate::material::{MAX_LAYERS, PhysicalBlock, Style, premultiplied};
use crate::record::{
    BLENDS_LEVELS, FILTERS_DIFFER, HAS_LEVELS, MAGNIFIES_NEAREST, MAX_SLOTS, ONE_CHANNEL,
};
use crate::resource::{Storage, StorageFormat};
use crate::{Lights, ToneMapping};

pub(crate) static BLOCK_BYTES: [u32; 6] = [
    size_of::<DrawBlock>() as u32,
    size_of::<SceneBlock>() as u32,
    size_of::<MaterialBlock>() as u32,
    size_of::<UniformWords>() as u32,
    size_of::<AmbienceBlock>() as u32,
    size_of::<PhysicalBlock>() as u32,
];

/// What changes with every draw call.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct DrawBlock {
    pub(crate) model: Mat4,
    /// Where the first record is: in the stream, or in the heap if it is a recording's.
    pub(crate) first_texel: u32,
    pub(crate) table_start: u32,
    pub(crate) tint: Color,
    /// Where in the table the links of several replays start.
    pub(crate) replay_links: u32,
    /// For a lone replay, what the table would have held of it.
    pub(crate) replay: [u32; 4],
    /// The size of a pixel in clip space.
    pub(crate) pixel_size: Vec2,
    /// From a layer's pixels to those of its page.
    pub(crate) offset_px: Vec2,
    /// Where in the table the records' own offsets start.
    pub(crate) offsets: u32,
    /// With padding.
    pub(crate) copies_per_record: [u32; 3],
}

/// The numbers of a material, which do not change its program.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaterialBlock {
    layers: [LayerBlock; MAX_LAYERS],
    pub(crate) slots: [SlotBlock; MAX_SLOTS as usize],
    array_layers: [f32; MAX_LAYERS],
    fog_color: Vec4,
    fog: [f32; 2],
    highlight: [f32; 2],
    /// Out of 255, and padding.
    alpha_reference: [f32; 4],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct LayerBlock {
    /// The axes, the translation, and padding.
    matrix: [Vec2; 4],
    texture: SlotBlock,
    /// Origin and size, in texels.
    region: [Vec2; 2],
    constant: [f32; 4],
}

/// What the shader has to know of a texture to keep within a region of it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SlotBlock {
    texel_size: Vec2,
    flags: u32,
    /// Which of the first layer's bindings holds it.
    binding: u32,
}

impl SlotBlock {
    pub(crate) fn new(storage: &Storage, sampler: Sampler, binding: u32) -> Self {
        let flags = [
            (ONE_CHANNEL, storage.format() == StorageFormat::R8),
            (MAGNIFIES_NEAREST, sampler.mag == Filter::Nearest),
            (FILTERS_DIFFER, sampler.min != sampler.mag),
            (HAS_LEVELS, sampler.mipmap.is_some()),
            (BLENDS_LEVELS, sampler.mipmap == Some(Filter::Linear)),
        ];
        let flags = flags.into_iter().filter(|&(_, is_set)| is_set).map(|(flag, _)| flag).sum();
        Self { texel_size: storage.size_px().as_vec2().recip(), flags, binding }
    }

    pub(crate) fn with_flags_of(self, other: Self) -> Self {
        Self { flags: self.flags | other.flags, ..self }
    }

    pub(crate) fn filtering(self) -> Filtering {
        Filtering {
            one_channel: self.flags & ONE_CHANNEL != 0,
            nearest: self.flags & MAGNIFIES_NEAREST != 0,
            minifies: self.flags & (HAS_LEVELS | FILTERS_DIFFER) != 0,
        }
    }
}

impl MaterialBlock {
    pub(crate) fn new(style: &Style) -> Self {
        let layer = |index: usize| {
            let matrix = style.layers[index].matrix();
            LayerBlock {
                matrix: [matrix.x_axis, matrix.y_axis, matrix.translation, Vec2::ZERO],
                constant: premultiplied(style.layers[index].constant),
                ..LayerBlock::zeroed()
            }
        };
        Self {
            layers: std::array::from_fn(layer),
            fog_color: style.fog.map_or(Vec4::ZERO, |fog| fog.color.to_vec4()),
            fog: style.fog.map_or([0.0; 2], |fog| fog.parameters()),
            highlight: style.lighting.map_or([0.0; 2], |lighting| lighting.parameters()),
            alpha_reference: [style.alpha_test.map_or(0.0, |(_, bits)| f32::from_bits(bits)); 4],
            ..Self::zeroed()
        }
    }

    pub(crate) fn set_fixed(&mut self, layer: usize, storage: &Storage, fixed: &Fixed) {
        self.layers[layer].texture = SlotBlock::new(storage, fixed.sampler, 0);
        self.layers[layer].region = [fixed.region.origin.as_vec2(), fixed.region.size.as_vec2()];
        self.array_layers[layer] = fixed.array_layer.into();
    }
}

/// The environment, the shadows and the tone mapping of one scene.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct AmbienceBlock {
    places: [Vec4; LEVELS + 1],
    settings: Vec4,
    ambient: Vec4,
    views_of: [[u32; 4]; Lights::MAX],
    /// The sun's cascades, and a view for each other light. Each is a matrix and a tile.
    views: [[Vec4; 5]; MAX_CASCADES + Lights::MAX - 1],
}

impl AmbienceBlock {
    pub(crate) fn new(scene: &Scene, shadows: &Shadows) -> Self {
        let (Scene { lights, ambience, .. }, environment) = (scene, scene.environment());
        let texel = shadows.target().map_or(0.0, |target| (target.size_px().x as f32).recip());
        let ambient = if lights.has_studio { Color::BLACK } else { lights.ambient };
        let is_mapped = ambience.tone_mapping == ToneMapping::Neutral;
        let mut block = Self {
            places: environment.places(),
            settings: (environment.settings(), ambience.exposure, f32::from(is_mapped)).into(),
            ambient: ambient.to_linear().with_w(texel),
            ..Self::zeroed()
        };
        let mut count = 0;
        for (index, light) in lights.casting().filter(|_| ambience.has_shadows) {
            let first = count;
            for (view, tile_px) in shadows.views_of(scene.projection, light) {
                let Mat4 { x_axis, y_axis, z_axis, w_axis } = view.tile_from_world;
                let tile = (tile_px.min * texel, tile_px.size().x * texel, view.texel_size);
                block.views[count] = [x_axis, y_axis, z_axis, w_axis, tile.into()];
                count += 1;
            }
            block.views_of[index] = [first as u32, count as u32, 0, 0];
        }
        block
    }
}
