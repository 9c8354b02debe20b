//! The uniform blocks, laid out as `interface.wgsl` declares them.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};
use daybook_base::Color;
use glam::{Mat4, Vec2, Vec4};

use super::UniformWords;
use crate::ir::{MAX_LAYERS, TextureBinding};
use crate::log::{Addressing, State};
use crate::{Lights, Projection};

pub(crate) const BLOCK_BYTES: [u32; 4] = [
    size_of::<DrawBlock>() as u32,
    size_of::<SceneBlock>() as u32,
    size_of::<MaterialBlock>() as u32,
    size_of::<UniformWords>() as u32,
];

/// What changes with every draw call.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct DrawBlock {
    pub(crate) model: Mat4,
    /// Where in the stream the first record is.
    pub(crate) first_texel: u32,
    pub(crate) table_start: u32,
    /// 1 if clips are in the space of the records, and 0 if they are in pixels.
    pub(crate) is_recorded: u32,
    pub(crate) tint: Color,
    /// The size of a pixel in clip space, and padding.
    pub(crate) pixel_size: [Vec2; 2],
}

/// The camera and the lights.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct SceneBlock {
    pub(crate) pixels_from_world: Mat4,
    distance_from_world: Vec4,
    eye: Vec4,
    /// The linear colour, and the number of other lights.
    ambient: Vec4,
    lights: [[Vec4; 2]; Lights::MAX],
}

impl SceneBlock {
    pub(crate) fn new(pixels_from_world: Mat4, projection: &Projection, lights: &Lights) -> Self {
        let (ambient, lights) = (lights.ambient.to_linear().truncate(), lights.as_slice());
        Self {
            pixels_from_world,
            distance_from_world: -projection.view_from_world().row(2),
            eye: projection.eye(),
            ambient: ambient.extend(lights.len() as f32),
            lights: std::array::from_fn(|at| {
                lights.get(at).map_or([Vec4::ZERO; 2], |it| it.to_vectors())
            }),
        }
    }

    /// For geometry that is already in pixels, and is drawn at this depth.
    pub(crate) fn flat(depth: f32) -> Self {
        let pixels_from_world =
            Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::ZERO, Vec4::new(0.0, 0.0, depth, 1.0));
        Self { pixels_from_world, ..Self::zeroed() }
    }
}

impl PartialEq for SceneBlock {
    fn eq(&self, other: &Self) -> bool {
        bytemuck::bytes_of(self) == bytemuck::bytes_of(other)
    }
}

impl Eq for SceneBlock {}

impl Hash for SceneBlock {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(bytemuck::bytes_of(self));
    }
}

/// The numbers of a material, which do not change its program.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaterialBlock {
    layers: [LayerBlock; MAX_LAYERS],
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
    matrix: [f32; 6],
    texel_size: Vec2,
    /// Origin and size, in texels.
    region: [Vec2; 2],
    constant: [f32; 4],
}

impl MaterialBlock {
    pub(crate) fn new(state: &State, textures: &[Option<TextureBinding>; MAX_LAYERS]) -> Self {
        let style = &state.style;
        let mut block = Self {
            fog_color: style.fog.map_or(Vec4::ZERO, |fog| fog.color.to_vec4()),
            fog: style.fog.map_or([0.0; 2], |fog| fog.parameters()),
            highlight: style.lighting.map_or([0.0; 2], |lighting| lighting.parameters()),
            alpha_reference: [style.alpha_test.map_or(0.0, |(_, bits)| f32::from_bits(bits)); 4],
            ..Self::zeroed()
        };
        for (index, layer) in block.layers.iter_mut().enumerate().take(state.layers()) {
            layer.matrix = style.layers[index].matrix().to_cols_array();
            layer.constant = crate::paint::premultiplied(style.layers[index].constant);
            let (Some(binding), Some(texture)) = (&state.bindings[index], &textures[index]) else {
                continue;
            };
            layer.texel_size = texture.storage.size_px().as_vec2().recip();
            if let Addressing::Fixed { region, array_layer } = binding.addressing {
                layer.region = [region.origin.as_vec2(), region.size.as_vec2()];
                block.array_layers[index] = array_layer.into();
            }
        }
        block
    }
}
