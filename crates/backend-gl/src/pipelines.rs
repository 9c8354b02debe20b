//! A pipeline is a cached program, and fixed-function state that is set piece by piece.

use std::convert::Infallible;
use std::rc::Rc;

use daybook_journal::ir::{self, Cache, MaterialBatch, Topology};
use daybook_journal::{
    BlendFactor, BlendRule, ColorMask, Compare, Cull, Depth, DrawError, Winding,
};

use crate::device::{Device, unknown};
use crate::glsl::Program;
use crate::settings::Setting;

/// The programs in use. A failure is kept too, so that it is not compiled again every frame.
#[derive(Default)]
pub(crate) struct Pipelines(Cache<(ir::Program, bool), Result<Program, DrawError>>);

/// What draw calls need to know of the pipeline in force.
#[derive(Clone, Copy)]
pub(crate) struct BoundPipeline {
    /// The kind of primitive.
    pub(crate) mode: u32,
    /// Which uniform blocks the program reads.
    pub(crate) blocks: [bool; ir::MAX_BLOCKS],
}

impl Pipelines {
    pub(crate) fn bind(
        &mut self,
        gl: &Rc<Device>,
        material: &MaterialBatch,
    ) -> Result<BoundPipeline, DrawError> {
        let pipeline = &material.pipeline;
        let mode = match pipeline.topology {
            Topology::Triangles => glow::TRIANGLES,
            Topology::Lines => glow::LINES,
            Topology::Points => glow::POINTS,
            other => return Err(unknown(other)),
        };
        let draws_points = mode == glow::POINTS;
        let Ok(program) = self.0.get_or_create((pipeline.program, draws_points), || {
            let program = Program::new(gl, &material.wgsl(), draws_points);
            Ok::<_, Infallible>((material.program_liveness(), program))
        });
        let program = program.as_ref().map_err(DrawError::clone)?;
        gl.set(Setting::Program(Some(program.object.name())));

        let ColorMask { r, g, b, a } = pipeline.color_mask;
        gl.set(Setting::ColorMask([r, g, b, a]));
        set_blend(gl, pipeline.blend, material.blend_constant)?;
        set_depth(gl, pipeline.depth);
        set_faces(gl, pipeline.cull, pipeline.front_face);
        Ok(BoundPipeline { mode, blocks: program.blocks })
    }

    pub(crate) fn sweep(&mut self) {
        self.0.sweep(|_, _| {});
    }
}

fn set_blend(
    gl: &Device,
    rules: Option<[BlendRule; 2]>,
    constant: [f32; 4],
) -> Result<(), DrawError> {
    gl.enable(glow::BLEND, rules.is_some());
    if let Some([color, alpha]) = rules {
        let (color, alpha) = (blend_rule(color)?, blend_rule(alpha)?);
        gl.set(Setting::BlendEquations([color[0], alpha[0]]));
        gl.set(Setting::BlendFactors([color[1], color[2], alpha[1], alpha[2]]));
        gl.set(Setting::BlendConstant(constant));
    }
    Ok(())
}

/// The equation, the source factor and the destination factor.
fn blend_rule(rule: BlendRule) -> Result<[u32; 3], DrawError> {
    let (equation, from, onto) = match rule {
        BlendRule::Add(from, onto) => (glow::FUNC_ADD, from, onto),
        BlendRule::Subtract(from, onto) => (glow::FUNC_SUBTRACT, from, onto),
        BlendRule::ReverseSubtract(from, onto) => (glow::FUNC_REVERSE_SUBTRACT, from, onto),
        BlendRule::Min => (glow::MIN, BlendFactor::One, BlendFactor::One),
        BlendRule::Max => (glow::MAX, BlendFactor::One, BlendFactor::One),
        other => return Err(unknown(other)),
    };
    Ok([equation, blend_factor(from)?, blend_factor(onto)?])
}

fn blend_factor(factor: BlendFactor) -> Result<u32, DrawError> {
    Ok(match factor {
        BlendFactor::Zero => glow::ZERO,
        BlendFactor::One => glow::ONE,
        BlendFactor::Source => glow::SRC_COLOR,
        BlendFactor::OneMinusSource => glow::ONE_MINUS_SRC_COLOR,
        BlendFactor::SourceAlpha => glow::SRC_ALPHA,
        BlendFactor::OneMinusSourceAlpha => glow::ONE_MINUS_SRC_ALPHA,
        BlendFactor::Destination => glow::DST_COLOR,
        BlendFactor::OneMinusDestination => glow::ONE_MINUS_DST_COLOR,
        BlendFactor::DestinationAlpha => glow::DST_ALPHA,
        BlendFactor::OneMinusDestinationAlpha => glow::ONE_MINUS_DST_ALPHA,
        BlendFactor::Constant => glow::CONSTANT_COLOR,
        BlendFactor::OneMinusConstant => glow::ONE_MINUS_CONSTANT_COLOR,
        other => return Err(unknown(other)),
    })
}

fn set_depth(gl: &Device, depth: Depth) {
    // OpenGL writes depth only while it tests it, so `Always` with writes needs the test on.
    gl.enable(glow::DEPTH_TEST, depth != Depth::OFF);
    if depth != Depth::OFF {
        gl.set(Setting::DepthMask(depth.write));
        gl.set(Setting::DepthFunction(match depth.compare {
            Compare::Never => glow::NEVER,
            Compare::Less => glow::LESS,
            Compare::Equal => glow::EQUAL,
            Compare::LessEqual => glow::LEQUAL,
            Compare::Greater => glow::GREATER,
            Compare::NotEqual => glow::NOTEQUAL,
            Compare::GreaterEqual => glow::GEQUAL,
            Compare::Always => glow::ALWAYS,
        }));
    }
}

fn set_faces(gl: &Device, cull: Cull, front_face: Winding) {
    // The picture is upside down to OpenGL, which turns every winding round.
    gl.set(Setting::FrontFace(match front_face {
        Winding::CounterClockwise => glow::CW,
        Winding::Clockwise => glow::CCW,
    }));
    gl.enable(glow::CULL_FACE, cull != Cull::None);
    match cull {
        Cull::None => {}
        Cull::Front => gl.set(Setting::CullFace(glow::FRONT)),
        Cull::Back => gl.set(Setting::CullFace(glow::BACK)),
    }
}
