//! macroquad, drawing into a render target. As an expert would, this builds its texture atlas,
//! turns quads by a parameter (a model matrix would end the batch), and fits the capacity of a draw
//! call to the scene: each draw call owns buffers of that capacity.

use std::ffi::CStr;

use anyhow::{Result, bail};
use bench::{Blend, Content, Contestant, Facts, GLYPH_SHEET, Job, SPRITE_PX, Scene, TEXTURE_PX};
use bench::{Shape, TILE_PX};
use macroquad::camera::Camera;
use macroquad::miniquad::{BlendFactor, BlendState, BlendValue, Equation, gl};
use macroquad::prelude::*;
use macroquad::texture::RenderPass;

/// macroquad's own shaders, which a material with another blend mode must bring along.
const SHADER: ShaderSource = ShaderSource::Glsl {
    vertex: "#version 100
        attribute vec3 position;
        attribute vec2 texcoord;
        attribute vec4 color0;
        uniform mat4 Model;
        uniform mat4 Projection;
        varying vec2 uv;
        varying lowp vec4 color;
        void main() {
            gl_Position = Projection * Model * vec4(position, 1);
            uv = texcoord;
            color = color0 / 255.0;
        }",
    fragment: "#version 100
        uniform sampler2D Texture;
        varying highp vec2 uv;
        varying lowp vec4 color;
        void main() { gl_FragColor = color * texture2D(Texture, uv); }",
};

struct Macroquad {
    scene: Scene,
    view: View,
    textures: Vec<Texture2D>,
    /// One for each blend mode, in the order of [`Blend`].
    materials: Vec<Material>,
    /// One for each shape and texture.
    meshes: Vec<Vec<Mesh>>,
}

struct View {
    projection: Mat4,
    target: RenderTarget,
    depth: bool,
}

fn main() {
    let conf = Conf { window_width: 64, window_height: 64, ..Conf::default() };
    macroquad::Window::from_config(conf, async {
        bench::serve(|job| Ok(Box::new(Macroquad::new(job)?)))
    });
}

impl Macroquad {
    fn new(job: &Job) -> Result<Self> {
        let scene = Scene::new(job)?;
        let (vertices, indices) = match scene.content {
            Content::Widgets(_) => (36, 54),
            Content::Quads(_) => (8, 12),
            Content::Meshes { .. } => (64, 256),
            _ => (65_536, 98_304),
        };
        gl_set_drawcall_buffer_capacity(vertices, indices);

        let side = TEXTURE_PX as u16;
        let texture = |(pixels, _): &(Vec<u8>, _)| Texture2D::from_rgba8(side, side, pixels);
        let textures: Vec<_> = scene.materials.iter().map(texture).collect();
        if textures.len() > 1 {
            build_textures_atlas();
            // The atlas starts out with the nearest filter, whatever the default is.
            set_default_filter_mode(FilterMode::Linear);
        }

        let [width, height] = scene.size_px.to_array();
        let mut projection = Mat4::orthographic_rh_gl(0., width as f32, height as f32, 0., -1., 1.);
        let mut meshes = Vec::new();
        if let Content::Meshes { projection: perspective, shapes, .. } = &scene.content {
            projection = Mat4::from_cols_array(peers::gl_projection(*perspective).as_ref());
            let variants = |shape| textures.iter().map(|texture| mesh(shape, texture)).collect();
            meshes.extend(shapes.iter().map(variants));
        }
        let depth = !meshes.is_empty();
        let target = render_target_ex(width, height, RenderTargetParams { sample_count: 1, depth });

        let blends = [Blend::Replace, Blend::Over, Blend::Add, Blend::Multiply, Blend::Screen];
        let materials =
            blends.iter().map(|blend| material(*blend, depth)).collect::<Result<_>>()?;
        Ok(Self { scene, view: View { projection, target, depth }, textures, materials, meshes })
    }

    fn blend(&self, blend: Blend) {
        gl_use_material(&self.materials[blend as usize]);
    }

    fn draw(&self, texture: u32, rect: bench::Rect, params: DrawTextureParams) {
        let params = DrawTextureParams { dest_size: Some(vec2(rect.w, rect.h)), ..params };
        draw_texture_ex(&self.textures[texture as usize], rect.x, rect.y, WHITE, params);
    }

    fn draw_content(&self) -> Result<()> {
        let square =
            |at: bench::glam::Vec2| bench::Rect { x: at.x, y: at.y, w: SPRITE_PX, h: SPRITE_PX };
        let plain = DrawTextureParams::default;
        self.blend(Blend::Over);
        match &self.scene.content {
            Content::Sprites(sprites) => {
                for sprite in sprites {
                    self.draw(sprite.material, square(sprite.position), plain());
                }
            }
            Content::Rotated(sprites) => {
                for sprite in sprites {
                    let params = DrawTextureParams { rotation: sprite.angle, ..plain() };
                    self.draw(sprite.material, square(sprite.position - SPRITE_PX / 2.0), params);
                }
            }
            Content::Widgets(widgets) => {
                for widget in widgets {
                    clip(widget.clip());
                    let bench::Rect { x, y, w, h } = widget.background();
                    draw_rectangle(x, y, w, h, widget.color.into());
                    self.draw(widget.icon, widget.icon_rect(), plain());
                    for (rect, bench::Rect { x, y, w, h }) in widget.glyphs() {
                        let source = Some(Rect { x, y, w, h });
                        self.draw(
                            GLYPH_SHEET as u32,
                            rect,
                            DrawTextureParams { source, ..plain() },
                        );
                    }
                }
            }
            Content::Quads(quads) => {
                for quad in quads {
                    self.blend(self.scene.materials[quad.material as usize].1);
                    self.draw(quad.material, quad.rect, plain());
                }
            }
            Content::Tiles { clip: area, tiles } => {
                clip(*area);
                for tile in tiles {
                    let ([x, y], color) = (tile.position.into(), tile.premultiplied.into());
                    if let Some(rotation) = tile.angle {
                        self.blend(Blend::Replace);
                        let params = DrawRectangleParams { rotation, color, offset: Vec2::ZERO };
                        draw_rectangle_ex(x, y, TILE_PX, TILE_PX, params);
                    } else {
                        self.blend(Blend::Over);
                        draw_rectangle(x, y, TILE_PX, TILE_PX, color);
                    }
                }
            }
            Content::Meshes { draws, .. } => {
                self.blend(Blend::Replace);
                for draw in draws {
                    let modelview = Mat4::from_cols_array(draw.modelview.as_ref());
                    with_batcher(|batcher| batcher.push_model_matrix(modelview));
                    draw_mesh(&self.meshes[draw.shape as usize][draw.material as usize]);
                    with_batcher(QuadGl::pop_model_matrix);
                }
            }
            _ => bail!("takes no part in this workload"),
        }
        Ok(())
    }
}

impl Contestant for Macroquad {
    fn frame(&mut self) -> Result<()> {
        set_camera(&self.view);
        clear_background(self.scene.background.into());
        self.draw_content()?;
        // SAFETY: this runs inside macroquad's frame, and nothing else borrows its context.
        unsafe {
            get_internal_gl().flush();
            gl::glFinish();
        }
        Ok(())
    }

    fn facts(&mut self) -> Result<Facts> {
        // SAFETY: the context is current, so the name is a string.
        let adapter = unsafe { CStr::from_ptr(gl::glGetString(glow::RENDERER).cast()) };
        Ok(Facts { adapter: Some(adapter.to_string_lossy().into()), ..Facts::default() })
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        let Image { bytes, width, .. } = self.view.target.texture.get_texture_data();
        Ok(bytes.rchunks(4 * usize::from(width)).flatten().copied().collect())
    }
}

impl Camera for View {
    fn matrix(&self) -> Mat4 {
        self.projection
    }

    fn depth_enabled(&self) -> bool {
        self.depth
    }

    fn render_pass(&self) -> Option<RenderPass> {
        Some(self.target.render_pass.clone())
    }

    fn viewport(&self) -> Option<(i32, i32, i32, i32)> {
        None
    }
}

fn with_batcher(change: impl FnOnce(&mut QuadGl)) {
    // SAFETY: this runs inside macroquad's frame, and the borrow ends before any other call to it.
    change(unsafe { get_internal_gl() }.quad_gl);
}

/// The clip holds until the next one, and clearing ignores it.
fn clip(bench::Rect { x, y, w, h }: bench::Rect) {
    with_batcher(|batcher| batcher.scissor(Some((x as i32, y as i32, w as i32, h as i32))));
}

fn material(blend: Blend, depth: bool) -> Result<Material> {
    use BlendFactor::{One, OneMinusValue, Value};
    use BlendValue::{DestinationColor, SourceAlpha, SourceColor};
    let factors = match blend {
        Blend::Replace => None,
        Blend::Over => Some((One, OneMinusValue(SourceAlpha))),
        Blend::Add => Some((One, One)),
        Blend::Multiply => Some((Value(DestinationColor), OneMinusValue(SourceAlpha))),
        Blend::Screen => Some((One, OneMinusValue(SourceColor))),
    };
    let pipeline_params = PipelineParams {
        color_blend: factors.map(|(source, target)| BlendState::new(Equation::Add, source, target)),
        depth_test: if depth { Comparison::Less } else { Comparison::Always },
        depth_write: depth,
        ..PipelineParams::default()
    };
    Ok(load_material(SHADER, MaterialParams { pipeline_params, ..MaterialParams::default() })?)
}

fn mesh(shape: &Shape, texture: &Texture2D) -> Mesh {
    let vertices =
        shape.vertices.iter().map(|(p, uv)| Vertex::new(p.x, p.y, p.z, uv.x, uv.y, WHITE));
    Mesh {
        vertices: vertices.collect(),
        indices: shape.indices.clone(),
        texture: Some(texture.clone()),
    }
}
