//! The floor for `sprites`: fill 40-byte records, upload them, and draw once. The vertex shader
//! fetches its quad's record, which llvmpipe runs faster than an instance for each quad.

use anyhow::{Error, Result, bail, ensure};
use bench::glam::UVec2;
use bench::{Content, Contestant, Counts, Facts, Job, SPRITE_PX, Scene, Sprite, TEXTURE_PX};
use bytemuck::{Pod, Zeroable};
use glow::{HasContext, PixelUnpackData};
use peers::Headless;

const VERTEX_SHADER: &str = "#version 330 core
uniform usamplerBuffer records;
uniform vec2 size_px;
out vec2 uv;
flat out vec4 color;
vec2 floats(int at) { return uintBitsToFloat(texelFetch(records, at).xy); }
void main() {
    int at = (gl_VertexID >> 2) * 5;
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1);
    vec2 position = floats(at) + corner.x * floats(at + 1) + corner.y * floats(at + 2);
    gl_Position = vec4(position / size_px * 2.0 - 1.0, 0.0, 1.0);
    uvec2 region = texelFetch(records, at + 3).xy;
    uv = mix(vec2(region & 0xffffu), vec2(region >> 16), corner) / 65535.0;
    color = vec4((texelFetch(records, at + 4).xxxx >> uvec4(0, 8, 16, 24)) & 0xffu) / 255.0;
}";

const FRAGMENT_SHADER: &str = "#version 330 core
uniform sampler2D image;
in vec2 uv;
flat in vec4 color;
out vec4 result;
void main() { result = color * texture(image, uv); }";

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Record {
    origin: [f32; 2],
    x_axis: [f32; 2],
    y_axis: [f32; 2],
    u_range: [u16; 2],
    v_range: [u16; 2],
    color: [u8; 4],
    padding: u32,
}

struct RawGl {
    context: Headless,
    size_px: UVec2,
    sprites: Vec<Sprite>,
    records: Vec<Record>,
}

fn main() {
    bench::serve(|job| Ok(Box::new(RawGl::new(job)?)));
}

impl RawGl {
    fn new(job: &Job) -> Result<Self> {
        let Scene { size_px, background, materials, content, .. } = Scene::new(job)?;
        let (Content::Sprites(sprites), [(pixels, _)]) = (content, &materials[..]) else {
            bail!("draws only `sprites`");
        };
        let context = Headless::core()?;
        let gl = &context.gl;
        peers::bind_target(gl, size_px, false)?;
        set_blending(gl, background);
        bind_texture(gl, pixels)?;
        bind_buffers(gl, sprites.len() as u32)?;
        bind_program(gl, size_px)?;
        Ok(Self { context, size_px, sprites, records: Vec::new() })
    }
}

impl Contestant for RawGl {
    fn frame(&mut self) -> Result<()> {
        let gl = &self.context.gl;
        self.records.clear();
        self.records.extend(self.sprites.iter().map(|sprite| Record {
            origin: sprite.position.into(),
            x_axis: [SPRITE_PX, 0.0],
            y_axis: [0.0, SPRITE_PX],
            u_range: [0, u16::MAX],
            v_range: [0, u16::MAX],
            color: [255; 4],
            padding: 0,
        }));
        // SAFETY: the context is current, and the index buffer holds six indices for each sprite.
        unsafe {
            gl.clear(glow::COLOR_BUFFER_BIT);
            let bytes = bytemuck::cast_slice(&self.records);
            gl.buffer_data_u8_slice(glow::TEXTURE_BUFFER, bytes, glow::STREAM_DRAW);
            gl.draw_elements(glow::TRIANGLES, 6 * self.records.len() as i32, glow::UNSIGNED_INT, 0);
            gl.finish();
        }
        Ok(())
    }

    fn facts(&mut self) -> Result<Facts> {
        let upload_bytes = Some(size_of_val(&self.records[..]) as u64);
        let (draw_calls, vertex_bytes) = (Some(1), upload_bytes);
        let counts = Counts { draw_calls, upload_bytes, vertex_bytes, ..Counts::default() };
        Ok(Facts { counts, ..peers::facts(&self.context.gl) })
    }

    fn picture(&mut self) -> Result<Vec<u8>> {
        Ok(peers::read_pixels(&self.context.gl, self.size_px))
    }
}

fn set_blending(gl: &glow::Context, background: [u8; 4]) {
    let [r, g, b, a] = peers::unit_color(background);
    // SAFETY: the context is current.
    unsafe {
        gl.clear_color(r, g, b, a);
        gl.enable(glow::BLEND);
        gl.blend_func(glow::ONE, glow::ONE_MINUS_SRC_ALPHA);
    }
}

fn bind_texture(gl: &glow::Context, pixels: &[u8]) -> Result<()> {
    use glow::{RGBA, RGBA8, TEXTURE_2D, UNSIGNED_BYTE};
    let (side, pixels) = (TEXTURE_PX as i32, PixelUnpackData::Slice(Some(pixels)));
    // SAFETY: the context is current, and every texture of a scene has this size.
    unsafe {
        gl.bind_texture(TEXTURE_2D, Some(gl.create_texture().map_err(Error::msg)?));
        gl.tex_image_2d(TEXTURE_2D, 0, RGBA8 as i32, side, side, 0, RGBA, UNSIGNED_BYTE, pixels);
        gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MIN_FILTER, glow::LINEAR as i32);
        gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE as i32);
        gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE as i32);
    }
    Ok(())
}

fn bind_buffers(gl: &glow::Context, quads: u32) -> Result<()> {
    use glow::{ELEMENT_ARRAY_BUFFER, STATIC_DRAW, TEXTURE_BUFFER};
    let indices: Vec<_> = (0..quads).map(|quad| [0, 1, 2, 2, 1, 3].map(|i| quad * 4 + i)).collect();
    // SAFETY: the context is current.
    unsafe {
        gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(Error::msg)?));
        gl.bind_buffer(ELEMENT_ARRAY_BUFFER, Some(gl.create_buffer().map_err(Error::msg)?));
        gl.buffer_data_u8_slice(ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&indices), STATIC_DRAW);
        let records = Some(gl.create_buffer().map_err(Error::msg)?);
        gl.bind_buffer(TEXTURE_BUFFER, records);
        gl.active_texture(glow::TEXTURE1);
        gl.bind_texture(TEXTURE_BUFFER, Some(gl.create_texture().map_err(Error::msg)?));
        gl.tex_buffer(TEXTURE_BUFFER, glow::RG32UI, records);
    }
    Ok(())
}

fn bind_program(gl: &glow::Context, size_px: UVec2) -> Result<()> {
    let stages = [(glow::VERTEX_SHADER, VERTEX_SHADER), (glow::FRAGMENT_SHADER, FRAGMENT_SHADER)];
    let [width, height] = size_px.as_vec2().to_array();
    // SAFETY: the context is current.
    unsafe {
        let program = gl.create_program().map_err(Error::msg)?;
        for (stage, source) in stages {
            let shader = gl.create_shader(stage).map_err(Error::msg)?;
            gl.shader_source(shader, source);
            gl.compile_shader(shader);
            ensure!(gl.get_shader_compile_status(shader), gl.get_shader_info_log(shader));
            gl.attach_shader(program, shader);
        }
        gl.link_program(program);
        ensure!(gl.get_program_link_status(program), gl.get_program_info_log(program));
        gl.use_program(Some(program));
        gl.uniform_1_i32(gl.get_uniform_location(program, "records").as_ref(), 1);
        gl.uniform_2_f32(gl.get_uniform_location(program, "size_px").as_ref(), width, height);
    }
    Ok(())
}
