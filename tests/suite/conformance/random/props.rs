//! The materials, meshes and textures that random scenes choose from.

use daybook::mesh::{AlphaMode, Pbr};
use daybook::paint::Fonts;
use daybook::{
    Blend, Depth, Filter, Image, Layer, Material, Mesh, PixelFormat, PixelRect, Rect, Sampler,
    Shader, Texture, VertexArray,
};

use super::scene::Placement;
use crate::conformance::props::{area, corners, noise, noise_image, panel_buffers};

pub(super) const MATERIALS: usize = 10;
pub(super) const TEXTURES: usize = 24;

/// What all scenes share, so that each shader is compiled once.
#[derive(Clone)]
pub(super) struct Props {
    pub(super) is_anywhere: bool,
    pub(super) fonts: Fonts,
    wide: Image,
    pub(super) sampler: Sampler,
    pub(super) materials: [Material; MATERIALS],
    pub(super) ripple: Shader,
    pub(super) meshes: [VertexArray; 2],
}

impl Props {
    pub(super) fn new() -> Self {
        let ripple = "struct Uniforms { phase: f32 }
            fn fragment(f: Fragment) -> vec4f {
                return f.color * (0.7 + 0.3 * sin(f.position.x * 0.2 + f.uv.y + uniforms.phase));
            }";
        let slide =
            "fn vertex(v: Vertex) -> Vertex { var out = v; out.position.x += 4.0; return out; }";
        let [ripple, slide] = [ripple, slide].map(|source| Shader::new(source).unwrap());
        let plain = Material::new();
        let materials = [
            plain.clone(),
            plain.with_blend(Blend::ADD),
            plain.with_shader(&ripple),
            plain.with_blend(Blend::REPLACE).with_depth(Depth::READ_WRITE),
            plain.with_depth(Depth::READ_ONLY),
            plain.with_layers([Layer::default(), Layer::new(&noise([1, 1], 9))]),
            plain.with_blend(Blend::MULTIPLY),
            plain.with_shader(&slide),
            plain.with_shader(&slide.with_margin(4.0)),
            plain.with_physical(&Pbr::default().unlit().with_alpha_mode(AlphaMode::Blend)),
        ];
        let meshes = [area(0, 0, 1, 1), area(2, -2, 1, 1)].map(|end| {
            let mut buffers = panel_buffers(Rect::UNIT);
            buffers.vertices.end_positions = corners(end).map(|corner| corner.extend(0.0)).to_vec();
            Mesh::from_buffers(buffers).unwrap().bake().unwrap()
        });
        Self {
            is_anywhere: false,
            fonts: Fonts::new(),
            wide: noise_image([1024, 8], 5),
            sampler: Sampler::LINEAR,
            materials,
            ripple,
            meshes,
        }
    }

    pub(super) fn for_scenes(&self, placement: Placement, is_filtered: bool) -> Self {
        let filter = if is_filtered { Filter::Linear } else { Filter::Nearest };
        Self {
            is_anywhere: placement == Placement::Anywhere,
            sampler: self.sampler.with_filters(filter, filter),
            ..self.clone()
        }
    }

    /// All sides are powers of two, since a software driver compiles anew for each mixture of
    /// others.
    ///
    /// New ones are made for each picture, because a scene updates some. Each view has 4x4 texels,
    /// so that in a rectangle on the grid no pixel's centre is between two.
    pub(super) fn textures(&self) -> [Texture; TEXTURES] {
        let coverage =
            Texture::new([4, 4], PixelFormat::Alpha8, &[255, 0, 90, 200, 30].repeat(4)[..16])
                .unwrap();
        let part = |sheet: Texture, x| {
            sheet.region(PixelRect::new(x, 4, 4, 4)).unwrap().with_sampler(self.sampler)
        };
        std::array::from_fn(|at| match at {
            0..3 => noise([4, 4], at as u32).with_sampler(self.sampler),
            3 => coverage.with_sampler(self.sampler),
            4 => {
                part(noise([16, 16], 4), 8).with_sampler(self.sampler.with_mipmaps(Filter::Linear))
            }
            // These are too wide for the atlas, and too many for one draw call.
            _ => part(Texture::from_image(&self.wide).unwrap(), 500 - 4 * at as u32),
        })
    }
}
