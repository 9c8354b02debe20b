//! Makes the calls that a random scene stands for.

use daybook::glam::camera::rh::proj::directx::orthographic;
use daybook::glam::{Affine2, Mat4, Vec2, Vec4};
use daybook::paint::{self, Canvas, Path, TextStyle};
use daybook::{
    Backend, BlendMode, Color, Depth, Effects, Gradient, Journal, MaskMode, Paint, PixelFormat,
    Projection, Recording, Rect, RenderTarget, Sdf, Texture, Vertex,
};

use super::props::{Props, TEXTURES};
use super::scene::{Draw, Item, Scope, Shape, Treatment};
use crate::conformance::props::{area, corners, polygons, shift, under};

/// Draws one scene once.
pub(super) struct Painter<'a, 'b> {
    props: &'a Props,
    /// For the reference, the backend that every call is flushed to.
    flushes_to: Option<&'a mut (dyn Backend + 'b)>,
    textures: [Texture; TEXTURES],
    draws: u32,
    is_recorded: bool,
    is_in_recorded_clip: bool,
    is_in_perspective: bool,
}

impl<'a, 'b> Painter<'a, 'b> {
    pub(super) fn new(props: &'a Props, flushes_to: Option<&'a mut (dyn Backend + 'b)>) -> Self {
        Self {
            props,
            flushes_to,
            textures: props.textures(),
            draws: 0,
            is_recorded: false,
            is_in_recorded_clip: false,
            is_in_perspective: false,
        }
    }

    pub(super) fn draw_all(&mut self, journal: &mut Journal, items: &[Item]) {
        for item in items {
            match item {
                // These are made for the pixels of a recording, and so must be in one for the
                // reference too.
                Item::Draw(draw)
                    if self.is_recorded && matches!(draw.shape, Shape::Text | Shape::Smooth) =>
                {
                    journal.draw_recording(
                        &Recording::new(|recorder| self.draw(recorder, draw)).unwrap(),
                    );
                }
                Item::Draw(draw) => self.draw(journal, draw),
                Item::AllTextures(start) => {
                    journal.set_material(&self.props.materials[0]);
                    for (x, texture) in (0..).step_by(3).zip(self.textures.clone()) {
                        journal.draw_rect(area(x, 0, 4, 4).translated(*start), &texture);
                        self.end_call(journal);
                    }
                }
                Item::UpdateTexture(at, color) => {
                    self.textures[*at]
                        .update(PixelFormat::Rgba8, &color.to_array().repeat(16))
                        .unwrap();
                }
                Item::Within(scope, items) => self.draw_within(journal, *scope, items),
            }
            self.end_call(journal);
        }
    }

    fn end_call(&mut self, journal: &mut Journal) {
        if let Some(backend) = &mut self.flushes_to {
            journal.flush(*backend).unwrap();
        }
    }

    fn draw_within(&mut self, journal: &mut Journal, scope: Scope, items: &[Item]) {
        match scope {
            Scope::Matrix(matrix) => {
                under(journal, lifted(matrix), |journal| self.draw_all(journal, items));
            }
            // Turned clips multiply at a shared edge, but a recording intersects those that are
            // upright in it.
            Scope::Clip(rect) if self.is_in_recorded_clip && self.props.is_anywhere => {
                self.draw_clipped(journal, paint::Shape::rounded_rect(rect, 1.0), items);
            }
            Scope::Clip(rect) => {
                let was_in_recorded_clip =
                    std::mem::replace(&mut self.is_in_recorded_clip, self.is_recorded);
                self.draw_clipped(journal, rect.into(), items);
                self.is_in_recorded_clip = was_in_recorded_clip;
            }
            Scope::RoundClip(rect) => {
                self.draw_clipped(journal, paint::Shape::rounded_rect(rect, 9.0), items);
            }
            Scope::PathClip(rect) => {
                {
                    // The nudge keeps the slope off pixels' centres, where a hard clip would hang
                    // on rounding.
                    let nudged = corners(rect.translated(Vec2::X / 64.0));
                    self.draw_clipped(journal, (&polygons(&[&nudged[..3]])).into(), items);
                }
            }
            Scope::Recording => {
                self.is_recorded = true;
                if self.flushes_to.is_some() {
                    self.draw_all(journal, items);
                } else {
                    journal.draw_recording(
                        &Recording::new(|recorder| self.draw_all(recorder, items)).unwrap(),
                    );
                }
                self.is_recorded = false;
            }
            Scope::Layer(treatment) => self.draw_layer(journal, treatment, items),
            Scope::Viewport(rect) => {
                journal.push_viewport(rect);
                self.draw_all(journal, items);
                journal.pop_viewport();
            }
            Scope::Target(at) => {
                let target = RenderTarget::new([64, 32]).unwrap();
                journal.push_target(&target);
                self.draw_all(journal, items);
                journal.pop_target();
                journal.set_material(&self.props.materials[0]);
                journal.draw_rect(
                    area(0, 0, 64, 32).translated(at),
                    &target.texture().with_sampler(self.props.sampler),
                );
            }
            Scope::Perspective(lean) => {
                let (outer, was_in_perspective) = (journal.projection(), self.is_in_perspective);
                let tilt = Mat4::from_cols(
                    Vec4::X.with_w(lean.x),
                    Vec4::Y.with_w(lean.y),
                    Vec4::Z,
                    Vec4::W,
                );
                let lens = orthographic(0.0, 128.0, 96.0, 0.0, -1200.0, 1400.0);
                journal.set_projection(Projection::new(tilt * lens, Mat4::IDENTITY));
                self.is_in_perspective = true;
                self.draw_all(journal, items);
                journal.set_projection(outer);
                self.is_in_perspective = was_in_perspective;
            }
        }
    }

    fn draw_layer(&mut self, journal: &mut Journal, treatment: Treatment, items: &[Item]) {
        let faded = Effects::new().with_opacity(0.75);
        journal.push_layer(&match treatment {
            Treatment::Faded | Treatment::Masked(_) => faded,
            Treatment::Multiplied => faded.with_blend_mode(BlendMode::Multiply),
            Treatment::Shadowed => faded.with_shadow(Vec2::new(3.0, 5.0), 4.0, Color::BLUE),
            Treatment::Frosted => faded.with_backdrop_blur(2.0),
        });
        self.draw_all(journal, items);
        if let Treatment::Masked(rect) = treatment {
            journal.start_mask(MaskMode::Luminance);
            journal.set_material(&self.props.materials[0]);
            journal.draw_rect(rect, Color::YELLOW);
            self.end_call(journal);
        }
        journal.pop_layer();
    }

    fn draw_clipped(&mut self, journal: &mut Journal, shape: paint::Shape<'_>, items: &[Item]) {
        journal.push_clip_shape(shape);
        self.draw_all(journal, items);
        journal.pop_clip();
    }

    fn draw(
        &mut self,
        journal: &mut Journal,
        &Draw { shape, rect, color, material, texture }: &Draw,
    ) {
        let Props { fonts, materials, ripple, meshes: [square, morph], .. } = self.props;
        journal.set_material(&materials[material]);
        journal.set_uniform(ripple, "phase", f32::from(color.r % 2)).unwrap();
        let paint =
            texture.map_or(color.into(), |at| Paint::from(&self.textures[at]).with_color(color));
        self.draws += 1;
        let z = match materials[material].depth() {
            // Most draws stay flat, as in most programs.
            Depth::OFF => 0,
            // Depths in one leaning plane differ by rounding alone, so no two draws share one.
            _ if self.is_in_perspective => self.draws * 389 % 1009,
            _ => u32::from(color.b % 3),
        };
        let (positions, uvs) = (corners(rect), corners(Rect::UNIT));
        let vertices = [0, 1, 2].map(|at| Vertex::from(positions[at]).with_uv(uvs[at]));
        let fill = Mat4::from_translation(rect.min.extend(0.0))
            * Mat4::from_scale(rect.size().extend(1.0));
        let [a, b, c, d] = positions;
        let knot = Path::new().move_to(a).cubic_to(c, b, d).line_to(c);
        under(journal, shift(0.0, 0.0, z as f32), |journal| match shape {
            Shape::Quad => journal.draw_rect(rect, paint),
            Shape::Tile => journal.draw_rect(rect, paint.with_uv(Rect::new(0.5, 0.0, 0.5, 0.5))),
            Shape::Triangle => journal.draw_triangles(&vertices, paint),
            // A line meets the soft edge of a recorded clip at its own point, and not at the
            // pixel's centre.
            Shape::Hairline if self.is_in_recorded_clip && self.props.is_anywhere => {}
            Shape::Hairline => {
                journal.draw_lines(&[0, 1, 1, 2, 2, 0].map(|at| vertices[at]), color);
            }
            Shape::Smooth => journal.draw_sdf(Sdf::rounded_rect(rect, 3.0).stroked(2.0), color),
            Shape::Conic => {
                let colors = Gradient::new([(0.0, color), (0.3, Color::GRAY), (1.0, color)]);
                journal.draw_rect(rect, colors.conic(a - 8.0, 0.0));
            }
            Shape::Mesh => under(journal, fill, |journal| journal.draw_mesh(square, paint)),
            Shape::Morph => under(journal, fill, |journal| {
                journal.draw_morph(morph, f32::from(color.g % 3) / 2.0, paint);
            }),
            Shape::Fill => journal.fill(&knot, paint),
            Shape::Stroke => journal.stroke(&knot, 2.0, color),
            Shape::Chart => journal.stroke(&wave(rect), 1.0, color),
            Shape::Text => journal.draw_text(&TextStyle::new(fonts, 11.0).layout("Wavy"), a, color),
        });
    }
}

fn wave(rect: Rect) -> Path {
    let point =
        |share: f32| rect.min + rect.size() * Vec2::new(share, 0.5 + 0.5 * (share * 9.0).sin());
    (0..=256_u16).map(|step| point(f32::from(step) / 256.0)).collect()
}

fn lifted(matrix: Affine2) -> Mat4 {
    let [x, y, origin] =
        matrix.to_cols_array_2d().map(|column| Vec4::from((column.into(), Vec2::ZERO)));
    Mat4::from_cols(x, y, Vec4::Z, origin + Vec4::W)
}
