//! Cogl, on a context of ours through its stub window system. As an expert would, this puts
//! textures in Cogl's atlas, derives pipelines from one template, uses the rectangle clips that its
//! journal can apply in software, and keeps meshes in primitives.
//!
//! Every Cogl object lives until the process ends, on the thread whose context is current.

mod ffi;

use std::ffi::CStr;
use std::ptr::null_mut;

use anyhow::{Result, bail};
use bench::glam::Mat4;
use bench::{
    Blend, Content, Contestant, Facts, GLYPH_SHEET, Job, Rect, SPRITE_PX, Scene, Shape, TEXTURE_PX,
    TILE_PX,
};
use ffi::*;
use peers::Headless;

struct Cogl {
    headless: Headless,
    scene: Scene,
    target: Object,
    pipelines: Vec<Object>,
    primitives: Vec<Object>,
    /// Solid colours get two pipelines, since a colour that turns blending on flushes the journal.
    opaque: Object,
    translucent: Object,
}

fn main() {
    bench::serve(|job| Ok(Box::new(Cogl::new(job)?)));
}

impl Cogl {
    fn new(job: &Job) -> Result<Self> {
        let scene = Scene::new(job)?;
        let headless = Headless::compatibility()?;
        let [width, height] = scene.size_px.as_ivec2().to_array();
        // SAFETY: a context is current, and each object is valid since Cogl aborts on an error.
        unsafe {
            let renderer = cogl_renderer_new();
            cogl_renderer_set_winsys_id(renderer, WINSYS_ID_STUB);
            cogl_renderer_set_driver(renderer, DRIVER_GL);
            let context = cogl_context_new(cogl_display_new(renderer, null_mut()), null_mut());
            let texture = cogl_texture_2d_new_with_size(context, width, height);
            let target = cogl_offscreen_new_with_texture(texture);
            cogl_framebuffer_set_dither_enabled(target, 0);
            cogl_framebuffer_orthographic(target, 0.0, 0.0, width as f32, height as f32, -1.0, 1.0);

            let mut primitives = Vec::new();
            if let Content::Meshes { projection, shapes, .. } = &scene.content {
                let projection = matrix(&peers::gl_projection(*projection));
                cogl_framebuffer_set_projection_matrix(target, &projection);
                primitives.extend(shapes.iter().map(|shape| primitive(context, shape)));
            }
            let pipelines = pipelines(context, &scene);
            let [opaque, translucent] = [(); 2].map(|()| cogl_pipeline_new(context));
            Ok(Self { headless, scene, target, pipelines, primitives, opaque, translucent })
        }
    }

    fn draw(&self, pipeline: Object, Rect { x, y, w, h }: Rect) {
        // SAFETY: the objects are alive.
        unsafe { cogl_framebuffer_draw_rectangle(self.target, pipeline, x, y, x + w, y + h) };
    }

    fn draw_glyph(&self, Rect { x, y, w, h }: Rect, texels: Rect) {
        let (target, pipeline) = (self.target, self.pipelines[GLYPH_SHEET]);
        let [s1, t1, s2, t2] = [texels.x, texels.y, texels.x + texels.w, texels.y + texels.h]
            .map(|texel| texel / TEXTURE_PX as f32);
        let (x2, y2) = (x + w, y + h);
        // SAFETY: the objects are alive.
        unsafe {
            cogl_framebuffer_draw_textured_rectangle(
                target, pipeline, x, y, x2, y2, s1, t1, s2, t2,
            );
        }
    }

    fn fill(&self, [r, g, b, a]: [u8; 4], rect: Rect) {
        let pipeline = if a == 255 { self.opaque } else { self.translucent };
        // SAFETY: the pipeline is alive.
        unsafe { cogl_pipeline_set_color4ub(pipeline, r, g, b, a) };
        self.draw(pipeline, rect);
    }

    fn clipped(&self, Rect { x, y, w, h }: Rect, draw: impl FnOnce()) {
        // SAFETY: the target is alive.
        unsafe {
            cogl_framebuffer_push_rectangle_clip(self.target, x, y, x + w, y + h);
            draw();
            cogl_framebuffer_pop_clip(self.target);
        }
    }

    fn placed(&self, [x, y]: [f32; 2], angle: Option<f32>, draw: impl FnOnce()) {
        // SAFETY: the target is alive.
        unsafe {
            cogl_framebuffer_push_matrix(self.target);
            cogl_framebuffer_translate(self.target, x, y, 0.0);
            if let Some(angle) = angle {
                cogl_framebuffer_rotate(self.target, angle.to_degrees(), 0.0, 0.0, 1.0);
            }
            draw();
            cogl_framebuffer_pop_matrix(self.target);
        }
    }

    fn draw_content(&self) -> Result<()> {
        let pipeline = |material: u32| self.pipelines[material as usize];
        let square = |x, y, side| Rect { x, y, w: side, h: side };
        match &self.scene.content {
            Content::Sprites(sprites) => {
                for sprite in sprites {
                    let rect = square(sprite.position.x, sprite.position.y, SPRITE_PX);
                    self.draw(pipeline(sprite.material), rect);
                }
            }
            Content::Rotated(sprites) => {
                let rect = square(-SPRITE_PX / 2.0, -SPRITE_PX / 2.0, SPRITE_PX);
                for sprite in sprites {
                    self.placed(sprite.position.into(), Some(sprite.angle), || {
                        self.draw(pipeline(sprite.material), rect);
                    });
                }
            }
            Content::Widgets(widgets) => {
                for widget in widgets {
                    self.clipped(widget.clip(), || {
                        self.fill(widget.color, widget.background());
                        self.draw(pipeline(widget.icon), widget.icon_rect());
                        widget.glyphs().for_each(|(rect, texels)| self.draw_glyph(rect, texels));
                    });
                }
            }
            Content::Quads(quads) => {
                quads.iter().for_each(|quad| self.draw(pipeline(quad.material), quad.rect));
            }
            Content::Tiles { clip, tiles } => self.clipped(*clip, || {
                for tile in tiles {
                    self.placed(tile.position.into(), tile.angle, || {
                        self.fill(tile.premultiplied, square(0.0, 0.0, TILE_PX));
                    });
                }
            }),
            Content::Meshes { draws, .. } => {
                for draw in draws {
                    let (target, primitive) = (self.target, self.primitives[draw.shape as usize]);
                    // SAFETY: the objects are alive.
                    unsafe {
                        cogl_framebuffer_set_modelview_matrix(target, &matrix(&draw.modelview));
                        cogl_primitive_draw(primitive, target, pipeline(draw.material));
                    }
                }
            }
            _ => bail!("takes no part in this workload"),
        }
        Ok(())
    }
}

impl Contestant for Cogl {
    fn frame(&mut self) -> Result<()> {
        let [r, g, b, a] = peers::unit_color(self.scene.background);
        let depth = if self.primitives.is_empty() { 0 } else { BUFFER_BIT_DEPTH };
        // SAFETY: the target is alive, and the context is current.
        unsafe {
            cogl_framebuffer_clear4f(self.target, BUFFER_BIT_COLOR | depth, r, g, b, a);
            self.draw_content()?;
            cogl_flush();
            glFinish();
        }
        Ok(())
    }

    fn facts(&mut self) -> Result<Facts> {
        Ok(peers::facts(&self.headless.gl))
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        let mut pixels = vec![0; 4 * self.scene.size_px.element_product() as usize];
        let [width, height] = self.scene.size_px.as_ivec2().to_array();
        let (format, into) = (PIXEL_FORMAT_RGBA_8888_PRE, pixels.as_mut_ptr());
        // SAFETY: `pixels` has room for the whole target.
        unsafe { cogl_framebuffer_read_pixels(self.target, 0, 0, width, height, format, into) };
        Ok(pixels)
    }
}

fn matrix(from: &Mat4) -> Matrix {
    let mut matrix = Matrix::default();
    // SAFETY: `Matrix` is large enough.
    unsafe { cogl_matrix_init_from_array(&mut matrix, from.as_ref()) };
    matrix
}

/// `None` stands for Cogl's default. Its parser stumbles over a factor that names no channels.
fn blend_rule(blend: Blend) -> Option<&'static CStr> {
    match blend {
        Blend::Over => None,
        Blend::Replace => Some(c"RGBA = ADD(SRC_COLOR, 0)"),
        Blend::Add => Some(c"RGBA = ADD(SRC_COLOR, DST_COLOR)"),
        Blend::Multiply => {
            Some(c"RGBA = ADD(SRC_COLOR*(DST_COLOR[RGBA]), DST_COLOR*(1-SRC_COLOR[A]))")
        }
        Blend::Screen => Some(c"RGBA = ADD(SRC_COLOR, DST_COLOR*(1-SRC_COLOR[RGBA]))"),
    }
}

fn pipelines(context: Object, scene: &Scene) -> Vec<Object> {
    let (side, format) = (TEXTURE_PX as i32, PIXEL_FORMAT_RGBA_8888_PRE);
    // SAFETY: the context is alive, and every texture of a scene has this size.
    unsafe {
        let template = cogl_pipeline_new(context);
        cogl_pipeline_set_layer_wrap_mode(template, 0, WRAP_MODE_CLAMP_TO_EDGE);
        // Primitives cannot use the atlas.
        let new_texture = if let Content::Meshes { .. } = scene.content {
            let mut depth = DepthState::default();
            cogl_depth_state_init(&mut depth);
            cogl_depth_state_set_test_enabled(&mut depth, 1);
            cogl_pipeline_set_depth_state(template, &depth, null_mut());
            cogl_texture_2d_new_from_data
        } else {
            cogl_atlas_texture_new_from_data
        };
        let pipeline = |(pixels, blend): &(Vec<u8>, Blend)| {
            let pipeline = cogl_pipeline_copy(template);
            let texture = new_texture(context, side, side, format, 0, pixels.as_ptr(), null_mut());
            cogl_pipeline_set_layer_texture(pipeline, 0, texture);
            if let Some(rule) = blend_rule(*blend) {
                cogl_pipeline_set_blend(pipeline, rule.as_ptr(), null_mut());
            }
            pipeline
        };
        scene.materials.iter().map(pipeline).collect()
    }
}

fn primitive(context: Object, Shape { vertices, indices }: &Shape) -> Object {
    let vertices: Vec<_> = vertices.iter().map(|(p, uv)| [p.x, p.y, p.z, uv.x, uv.y]).collect();
    let (mode, count) = (VERTICES_MODE_TRIANGLES, indices.len() as i32);
    // SAFETY: the context is alive, and each count is the length of its array.
    unsafe {
        let mesh = cogl_primitive_new_p3t2(context, mode, vertices.len() as i32, vertices.as_ptr());
        let buffer =
            cogl_indices_new(context, INDICES_TYPE_UNSIGNED_SHORT, indices.as_ptr(), count);
        cogl_primitive_set_indices(mesh, buffer, count);
        mesh
    }
}
