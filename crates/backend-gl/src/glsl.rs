//! Turns the journal's WGSL into a linked program.
//!
//! naga's coordinate adjustment flips y, so row 0 of the picture is OpenGL's row 0. That one flip
//! gives WebGPU's images, edge rule, fragment positions and derivatives all at once.

use std::error::Error;
use std::rc::Rc;

use daybook_journal::{DrawError, ir};
use glow::HasContext;
use naga::back::glsl::{self, WriterFlags};
use naga::valid::{Capabilities, ModuleInfo, ValidationFlags, Validator};
use naga::{ResourceBinding, ShaderStage};

use crate::device::Device;
use crate::objects::{self, Object};
use crate::settings::Setting;

/// The texture unit of the stream. Texture n of a material has unit n.
pub(crate) const STREAM_UNIT: u32 = ir::MAX_TEXTURES as u32;

/// The uniform blocks take the last of the 24 binding points that every driver has, which a
/// host is least likely to use.
pub(crate) const FIRST_UNIFORM_BINDING: u32 = 24 - ir::MAX_BLOCKS as u32;

/// A linked program whose blocks and samplers point at their fixed places.
pub(crate) struct Program {
    pub(crate) object: Object<objects::Program>,
    /// Which uniform blocks it reads.
    pub(crate) blocks: [bool; ir::MAX_BLOCKS],
}

/// One stage in GLSL, with the names that naga gave to its resources.
struct Stage {
    kind: u32,
    source: String,
    blocks: Vec<(String, ResourceBinding)>,
    textures: Vec<(String, ResourceBinding)>,
}

impl Program {
    /// Only a program that `draws_points` writes their size, which costs every vertex an output.
    pub(crate) fn new(gl: &Rc<Device>, wgsl: &str, draws_points: bool) -> Result<Self, DrawError> {
        let stages = translate(wgsl, gl.version(), draws_points).map_err(|error| {
            DrawError::Unsupported(format!("a shader does not translate to GLSL: {error}"))
        })?;
        let object = Object::<objects::Program>::new(gl)?;
        let program = object.name();
        link(gl, program, &stages)?;

        gl.set(Setting::Program(Some(program)));
        let mut blocks = [false; ir::MAX_BLOCKS];
        for (name, resource) in stages.iter().flat_map(|stage| &stage.blocks) {
            let block = resource.binding - 1;
            // SAFETY: the context is current, and the program is linked.
            unsafe {
                let Some(index) = gl.get_uniform_block_index(program, name) else { continue };
                gl.uniform_block_binding(program, index, FIRST_UNIFORM_BINDING + block);
            }
            blocks[block as usize] = true;
        }
        for (name, resource) in stages.iter().flat_map(|stage| &stage.textures) {
            let unit = if resource.group == 0 { STREAM_UNIT } else { resource.binding / 2 };
            // SAFETY: the context is current, and the program is in use.
            unsafe {
                gl.uniform_1_i32(gl.get_uniform_location(program, name).as_ref(), unit as i32);
            };
        }
        Ok(Self { object, blocks })
    }
}

fn translate(
    wgsl: &str,
    version: &glow::Version,
    draws_points: bool,
) -> Result<[Stage; 2], Box<dyn Error>> {
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::default())
        .validate(&module)
        .map_err(|error| error.emit_to_string(wgsl))?;
    let mut options = glsl::Options {
        version: match version.is_embedded {
            true => {
                glsl::Version::Embedded { version: 300, is_webgl: cfg!(target_family = "wasm") }
            }
            false => glsl::Version::Desktop(330),
        },
        writer_flags: WriterFlags::ADJUST_COORDINATE_SPACE,
        ..glsl::Options::default()
    };
    options.writer_flags.set(WriterFlags::FORCE_POINT_SIZE, draws_points);
    let stage = |shader_stage| write_stage(&module, &info, &options, shader_stage);
    Ok([stage(ShaderStage::Vertex)?, stage(ShaderStage::Fragment)?])
}

fn write_stage(
    module: &naga::Module,
    info: &ModuleInfo,
    options: &glsl::Options,
    shader_stage: ShaderStage,
) -> Result<Stage, glsl::Error> {
    let (kind, entry_point) = match shader_stage {
        ShaderStage::Vertex => (glow::VERTEX_SHADER, ir::VERTEX_ENTRY.into()),
        _ => (glow::FRAGMENT_SHADER, ir::FRAGMENT_ENTRY.into()),
    };
    let entry = glsl::PipelineOptions { shader_stage, entry_point, multiview: None };
    let mut source = String::new();
    let bounds_checks = naga::proc::BoundsCheckPolicies::default();
    let names =
        glsl::Writer::new(&mut source, module, info, options, &entry, bounds_checks)?.write()?;

    // naga puts `gen_` before a name of the hook's that is like one of its own, and WebGL refuses
    // two underscores.
    let source = source.replace("gen__", "gen_0_");

    let locate =
        |(name, global)| Some((name, module.global_variables.try_get(global).ok()?.binding?));
    let blocks = names.uniforms.into_iter().map(|(global, name)| (name, global));
    let textures = names.texture_mapping.into_iter().map(|(name, pair)| (name, pair.texture));
    Ok(Stage {
        kind,
        source,
        blocks: blocks.filter_map(locate).collect(),
        textures: textures.filter_map(locate).collect(),
    })
}

fn link(gl: &Device, program: glow::Program, stages: &[Stage; 2]) -> Result<(), DrawError> {
    let mut log = String::new();
    // SAFETY: the context is current. A deleted shader lives on for as long as it is attached.
    unsafe {
        for stage in stages {
            let shader = gl.create_shader(stage.kind).map_err(DrawError::Driver)?;
            gl.shader_source(shader, &stage.source);
            gl.compile_shader(shader);
            if !gl.get_shader_compile_status(shader) {
                log += &gl.get_shader_info_log(shader);
            }
            gl.attach_shader(program, shader);
            gl.delete_shader(shader);
        }
        gl.link_program(program);
        if gl.get_program_link_status(program) {
            return Ok(());
        }
        log += &gl.get_program_info_log(program);
    }
    Err(DrawError::Driver(format!("a shader does not compile: {}", log.trim())))
}
