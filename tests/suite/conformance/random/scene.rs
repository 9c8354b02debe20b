//! A scene as plain data, so that a failing one can be shrunk and printed.

use daybook::glam::{Affine2, Mat4, Vec2, Vec3};
use daybook::{
    Blend, Color, Depth, Filter, Journal, Layer, Material, Mesh, Paint, PixelFormat, Recording,
    Rect, RenderTarget, Sampler, Sdf, Shader, Texture, Vertex, VertexArray,
};

use crate::conformance::props::{area, corners, noise, panel, panel_buffers, shift, under};

pub(super) const SIZE_PX: [u32; 2] = [128, 96];
pub(super) const MATERIALS: usize = 9;
pub(super) const TEXTURES: usize = 4;

#[derive(Clone, Debug)]
pub(super) enum Item {
    Draw(Draw),
    Transformed(Affine2, Vec<Item>),
    Clipped(Rect, Vec<Item>),
    /// Clips to half of the rectangle.
    ClippedToTriangle(Rect, Vec<Item>),
    /// Draws into a new target, and then draws that.
    Offscreen(Vec2, Vec<Item>),
    Recorded(Vec<Draw>),
    UpdateTexture(Color),
}

#[derive(Clone, Debug)]
pub(super) struct Draw {
    pub(super) shape: Shape,
    pub(super) rect: Rect,
    pub(super) color: Color,
    pub(super) material: usize,
    pub(super) texture: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Shape {
    Quad,
    Triangle,
    Hairline,
    Smooth,
    Mesh,
    Morph,
}

/// What all scenes share, so that each shader is compiled once.
#[derive(Clone)]
pub(super) struct Props {
    sampler: Sampler,
    materials: [Material; MATERIALS],
    ripple: Shader,
    square: VertexArray,
    morph: VertexArray,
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
            plain.with_blend(Blend::MULTIPLY),
            plain.with_blend(Blend::REPLACE).with_depth(Depth::READ_WRITE),
            plain.with_depth(Depth::READ_ONLY),
            plain.with_layers([Layer::default(), Layer::new(&noise([1, 1], 9))]),
            plain.with_shader(&ripple),
            plain.with_shader(&slide),
            plain.with_shader(&slide.with_margin(4.0)),
        ];
        let mut morph = panel_buffers(Rect::UNIT);
        morph.vertices.end_positions =
            corners(area(2, -2, 1, 1)).map(|end| end.extend(0.0)).to_vec();
        let [square, morph] = [panel(Rect::UNIT), Mesh::from_buffers(morph).unwrap()]
            .map(|mesh| mesh.bake().unwrap());
        Self { sampler: Sampler::LINEAR, materials, ripple, square, morph }
    }

    pub(super) fn with_filtering(&self, is_filtered: bool) -> Self {
        let filter = if is_filtered { Filter::Linear } else { Filter::Nearest };
        Self { sampler: self.sampler.with_filters(filter, filter), ..self.clone() }
    }
}

/// Draws one scene once.
pub(super) struct Painter<'a> {
    props: &'a Props,
    /// Of 4x4 texels, so that in a rectangle on the grid no pixel's centre is between two.
    textures: [Texture; TEXTURES],
    draws: u32,
}

impl<'a> Painter<'a> {
    pub(super) fn new(props: &'a Props) -> Self {
        let coverage =
            Texture::new([4, 4], PixelFormat::Alpha8, &[255, 0, 90, 200, 30].repeat(4)[..16]);
        let textures = [noise([4, 4], 0), noise([4, 4], 1), noise([4, 4], 2), coverage.unwrap()];
        Self {
            props,
            textures: textures.map(|texture| texture.with_sampler(props.sampler)),
            draws: 0,
        }
    }

    pub(super) fn draw_all(&mut self, journal: &mut Journal, items: &[Item]) {
        for item in items {
            self.draw_item(journal, item);
        }
    }

    fn draw_item(&mut self, journal: &mut Journal, item: &Item) {
        match item {
            Item::Draw(draw) => self.draw(journal, draw),
            Item::Transformed(matrix, items) => {
                let [x, y, origin] =
                    matrix.to_cols_array_2d().map(|column| Vec2::from(column).extend(0.0));
                let matrix = Mat4::from_cols(
                    x.extend(0.0),
                    y.extend(0.0),
                    Vec3::Z.extend(0.0),
                    origin.extend(1.0),
                );
                under(journal, matrix, |journal| self.draw_all(journal, items));
            }
            Item::Clipped(rect, items) => {
                journal.push_clip(*rect);
                self.draw_all(journal, items);
                journal.pop_clip();
            }
            Item::ClippedToTriangle(rect, items) => {
                journal.push_clip_triangles(&corners(*rect), &[0, 1, 2]);
                self.draw_all(journal, items);
                journal.pop_clip();
            }
            Item::Offscreen(at, items) => {
                let target = RenderTarget::new([64, 48]).unwrap();
                journal.push_target(&target);
                self.draw_all(journal, items);
                journal.pop_target();
                journal.set_material(&self.props.materials[0]);
                journal.draw_rect(
                    area(0, 0, 64, 48).translated(*at),
                    &target.texture().with_sampler(self.props.sampler),
                );
            }
            Item::Recorded(draws) => {
                let recording = Recording::new(|recorder| {
                    draws.iter().for_each(|draw| self.draw(recorder, draw));
                });
                journal.draw_recording(&recording.unwrap());
            }
            Item::UpdateTexture(color) => {
                self.textures[0].update(PixelFormat::Rgba8, &color.to_array().repeat(16)).unwrap();
            }
        }
    }

    fn draw(
        &mut self,
        journal: &mut Journal,
        &Draw { shape, rect, color, material, texture }: &Draw,
    ) {
        let Props { materials, ripple, square, morph, .. } = self.props;
        journal.set_material(&materials[material]);
        journal.set_uniform(ripple, "phase", f32::from(color.r % 2)).unwrap();
        let paint =
            texture.map_or(color.into(), |at| Paint::from(&self.textures[at]).with_color(color));

        // No two draws that use depth share one. The rest stay flat, as in most programs.
        self.draws += 1;
        let z = if materials[material].depth() == Depth::OFF { 0 } else { self.draws * 389 % 1009 };
        let (positions, uvs) = (corners(rect), corners(Rect::UNIT));
        let vertices = [0, 1, 2].map(|at| Vertex::from(positions[at]).with_uv(uvs[at]));
        let fill = Mat4::from_translation(rect.min.extend(0.0))
            * Mat4::from_scale(rect.size().extend(1.0));
        under(journal, shift(0.0, 0.0, z as f32), |journal| match shape {
            Shape::Quad => journal.draw_rect(rect, paint),
            Shape::Triangle => journal.draw_triangles(&vertices, paint),
            Shape::Hairline => {
                journal.draw_lines(&[0, 1, 1, 2, 2, 0].map(|at| vertices[at]), color);
            }
            Shape::Smooth => journal.draw_sdf(Sdf::rounded_rect(rect, 3.0).stroked(2.0), color),
            Shape::Mesh => under(journal, fill, |journal| journal.draw_mesh(square, paint)),
            Shape::Morph => under(journal, fill, |journal| {
                journal.draw_morph(morph, f32::from(color.g % 3) / 2.0, paint);
            }),
        });
    }
}
