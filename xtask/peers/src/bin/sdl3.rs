//! SDL3's renderer, with its `opengl` driver on the `offscreen` video driver. SDL has no atlas and
//! no matrix stack, so turned quads take its direct calls, and each blend mode stays on its
//! texture.
//!
//! Every SDL object lives until the process ends, on the main thread.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use anyhow::{Result, bail};
use bench::glam::Vec2;
use bench::{
    Blend, Content, Contestant, Facts, GLYPH_SHEET, Job, Rect, SPRITE_PX, Scene, TILE_PX, Tile,
};
use glow::HasContext;
use sdl3_sys::everything::*;

struct Sdl {
    gl: glow::Context,
    scene: Scene,
    renderer: *mut SDL_Renderer,
    textures: Vec<*mut SDL_Texture>,
}

fn main() {
    bench::serve(|job| Ok(Box::new(Sdl::new(job)?)));
}

impl Sdl {
    fn new(job: &Job) -> Result<Self> {
        let scene = Scene::new(job)?;
        let [width, height] = scene.size_px.as_ivec2().to_array();
        let (format, side) = (SDL_PIXELFORMAT_RGBA32, scene.texture_px as i32);
        // SAFETY: each object is checked before use, and every texture of a scene has this size.
        unsafe {
            SDL_SetHint(SDL_HINT_VIDEO_DRIVER, c"offscreen".as_ptr());
            // Skips looking up every object in a table of the valid ones.
            SDL_SetHint(SDL_HINT_INVALID_PARAM_CHECKS, c"1".as_ptr());
            check(SDL_Init(SDL_INIT_VIDEO))?;
            let window = made(SDL_CreateWindow(c"".as_ptr(), width, height, SDL_WINDOW_OPENGL))?;
            let renderer = made(SDL_CreateRenderer(window, c"opengl".as_ptr()))?;
            let target =
                SDL_CreateTexture(renderer, format, SDL_TEXTUREACCESS_TARGET, width, height);
            check(SDL_SetRenderTarget(renderer, made(target)?))?;

            let mut textures = Vec::new();
            for (pixels, blend) in &scene.materials {
                let access = SDL_TEXTUREACCESS_STATIC;
                let texture = made(SDL_CreateTexture(renderer, format, access, side, side))?;
                check(SDL_UpdateTexture(texture, null(), pixels.as_ptr().cast(), 4 * side))?;
                check(SDL_SetTextureBlendMode(texture, blend_mode(*blend)))?;
                textures.push(texture);
            }
            let gl = glow::Context::from_loader_function_cstr(|name| {
                SDL_GL_GetProcAddress(name.as_ptr()).map_or(null(), |function| function as _)
            });
            Ok(Self { gl, scene, renderer, textures })
        }
    }

    fn draw(&self, material: u32, texels: Option<Rect>, rect: Rect) {
        let texels = texels.map(sdl_rect);
        let texels = texels.as_ref().map_or(null(), std::ptr::from_ref);
        let texture = self.textures[material as usize];
        // SAFETY: the objects are alive.
        unsafe { SDL_RenderTexture(self.renderer, texture, texels, &sdl_rect(rect)) };
    }

    fn fill(&self, [r, g, b, a]: [u8; 4], rect: Rect) {
        // SAFETY: the renderer is alive.
        unsafe {
            SDL_SetRenderDrawColor(self.renderer, r, g, b, a);
            SDL_RenderFillRect(self.renderer, &sdl_rect(rect));
        }
    }

    fn draw_tile(&self, tile: &Tile) {
        let x = tile.angle.map_or(Vec2::X, Vec2::from_angle) * TILE_PX;
        let [r, g, b, a] = peers::unit_color(tile.premultiplied);
        let vertices = [Vec2::ZERO, x, x + x.perp(), x.perp()].map(|corner| SDL_Vertex {
            position: SDL_FPoint { x: tile.position.x + corner.x, y: tile.position.y + corner.y },
            color: SDL_FColor { r, g, b, a },
            tex_coord: SDL_FPoint::default(),
        });
        let indices = [0, 1, 2, 0, 2, 3];
        let blend = if tile.angle.is_some() { Blend::Replace } else { Blend::Over };
        // SAFETY: the renderer is alive, and each count is the length of its array.
        unsafe {
            SDL_SetRenderDrawBlendMode(self.renderer, blend_mode(blend));
            SDL_RenderGeometry(
                self.renderer,
                null_mut(),
                vertices.as_ptr(),
                4,
                indices.as_ptr(),
                6,
            );
        }
    }

    /// The clip holds until the next one, and clearing ignores it.
    fn clip(&self, Rect { x, y, w, h }: Rect) {
        let clip = SDL_Rect { x: x as i32, y: y as i32, w: w as i32, h: h as i32 };
        // SAFETY: the renderer is alive.
        unsafe { SDL_SetRenderClipRect(self.renderer, &clip) };
    }

    fn draw_content(&self) -> Result<()> {
        let square = |at: Vec2| Rect { x: at.x, y: at.y, w: SPRITE_PX, h: SPRITE_PX };
        match &self.scene.content {
            Content::Sprites(sprites) => {
                for sprite in sprites {
                    self.draw(sprite.material, None, square(sprite.position));
                }
            }
            Content::Rotated(sprites) => {
                for sprite in sprites {
                    let texture = self.textures[sprite.material as usize];
                    let rect = sdl_rect(square(sprite.position - SPRITE_PX / 2.0));
                    let (degrees, flip) = (sprite.angle.to_degrees().into(), SDL_FLIP_NONE);
                    let renderer = self.renderer;
                    // SAFETY: the objects are alive.
                    unsafe {
                        SDL_RenderTextureRotated(
                            renderer,
                            texture,
                            null(),
                            &rect,
                            degrees,
                            null(),
                            flip,
                        )
                    };
                }
            }
            Content::Widgets(widgets) => {
                for widget in widgets {
                    self.clip(widget.clip());
                    self.fill(widget.color, widget.background());
                    self.draw(widget.icon, None, widget.icon_rect());
                    for (rect, texels) in widget.glyphs() {
                        self.draw(GLYPH_SHEET as u32, Some(texels), rect);
                    }
                }
            }
            Content::Quads(quads) => {
                quads.iter().for_each(|quad| self.draw(quad.material, None, quad.rect));
            }
            Content::Tiles { clip, tiles } => {
                self.clip(*clip);
                tiles.iter().for_each(|tile| self.draw_tile(tile));
            }
            Content::Cuts(cuts) => {
                cuts.iter().for_each(|cut| self.draw(cut.material, Some(cut.texels), cut.rect))
            }
            _ => bail!("takes no part in this workload"),
        }
        Ok(())
    }
}

impl Contestant for Sdl {
    fn frame(&mut self) -> Result<()> {
        let [r, g, b, a] = self.scene.background;
        // SAFETY: the renderer is alive, and flushing leaves its context current.
        unsafe {
            SDL_SetRenderDrawColor(self.renderer, r, g, b, a);
            SDL_RenderClear(self.renderer);
            self.draw_content()?;
            check(SDL_FlushRenderer(self.renderer))?;
            self.gl.finish();
        }
        Ok(())
    }

    fn facts(&mut self) -> Result<Facts> {
        Ok(peers::facts(&self.gl))
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        // SAFETY: each surface is checked before use, and holds `h` rows of `pitch` bytes.
        unsafe {
            let surface = made(SDL_RenderReadPixels(self.renderer, null()))?;
            let surface = &*made(SDL_ConvertSurface(surface, SDL_PIXELFORMAT_RGBA32))?;
            let bytes = (surface.h * surface.pitch) as usize;
            Ok(std::slice::from_raw_parts(surface.pixels.cast(), bytes).to_vec())
        }
    }
}

fn sdl_rect(Rect { x, y, w, h }: Rect) -> SDL_FRect {
    SDL_FRect { x, y, w, h }
}

fn blend_mode(blend: Blend) -> SDL_BlendMode {
    let (source, destination) = match blend {
        Blend::Replace => return SDL_BLENDMODE_NONE,
        Blend::Over => return SDL_BLENDMODE_BLEND_PREMULTIPLIED,
        Blend::Add => (SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE),
        Blend::Multiply => (SDL_BLENDFACTOR_DST_COLOR, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA),
        Blend::Screen => (SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_COLOR),
    };
    let add = SDL_BLENDOPERATION_ADD;
    SDL_ComposeCustomBlendMode(source, destination, add, source, destination, add)
}

fn check(succeeded: bool) -> Result<()> {
    if !succeeded {
        // SAFETY: SDL always returns a string.
        bail!("{}", unsafe { CStr::from_ptr(SDL_GetError()) }.to_string_lossy());
    }
    Ok(())
}

fn made<T>(object: *mut T) -> Result<*mut T> {
    check(!object.is_null()).map(|()| object)
}
