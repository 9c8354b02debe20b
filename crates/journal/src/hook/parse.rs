//! Runs naga over the user's text, followed by stand-ins for what Daybook's programs declare.

use std::error::Error;

use naga::valid::{
    Capabilities, FunctionError, ModuleInfo, ValidationError, ValidationFlags, Validator,
};
use naga::{Module, Span};

use super::names::Declarations;
use super::{Fault, PRELUDE};

const SAMPLE_LAYER: &str = "fn sample_layer(layer: u32, uv: vec2f) -> vec4f { return vec4f(); }";
const UNIFORMS: &str = "@group(0) @binding(3) var<uniform> uniforms: Uniforms;";
const ATTRIBUTES: &str = "var<private> attributes: Attributes;";

pub(super) fn parse(source: &str, declarations: &Declarations<'_>) -> Result<Module, Fault> {
    let uniforms = if declarations.contains("Uniforms") { UNIFORMS } else { "" };
    let attributes = if declarations.contains("Attributes") { ATTRIBUTES } else { "" };
    let program = [source, PRELUDE, SAMPLE_LAYER, uniforms, attributes].join("\n");
    naga::front::wgsl::parse_str(&program).map_err(|error| {
        let message: Vec<_> = std::iter::once(error.message()).chain(error.notes()).collect();
        let offset = error.labels().find_map(|(span, _)| start_within(source, span));
        Fault::at(offset.unwrap_or(usize::MAX), message.join("; "))
    })
}

pub(super) fn validate(module: &Module, source: &str) -> Result<ModuleInfo, Fault> {
    let error = match Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module)
    {
        Ok(info) => return Ok(info),
        Err(error) => error,
    };
    // Spans and causes both run from the outermost, the whole function, to the most exact.
    let offset = error.spans().filter_map(|&(span, _)| start_within(source, span)).last();
    let mut cause: &dyn Error = error.as_inner();
    while let Some(deeper) = cause.source() {
        cause = deeper;
    }
    let message = match error.as_inner() {
        // naga's own words name types by their index.
        ValidationError::Function {
            source: FunctionError::InvalidReturnType { .. }, name, ..
        } => {
            format!("`{name}` must end with a `return` of its declared type")
        }
        _ => cause.to_string(),
    };
    Err(Fault::at(offset.unwrap_or(usize::MAX), message))
}

fn start_within(source: &str, span: Span) -> Option<usize> {
    span.to_range().map(|range| range.start).filter(|&start| start < source.len())
}
