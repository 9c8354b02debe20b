//! Keeps every index within its array. wgpu would do so, but naga's GLSL has no such checks, and OpenGL may then
//! read anything or crash. Doing it in the text gives all backends the same picture.

use std::collections::HashMap;

use naga::proc::IndexableLength;
use naga::valid::ModuleInfo;
use naga::{Expression, Module};

use super::tokens::Token;

/// `source`, with each index that is not a constant held to the last element.
pub(super) fn clamped(
    source: &str,
    tokens: &[Token<'_>],
    module: &Module,
    info: &ModuleInfo,
) -> String {
    let (mut open, mut opening_of) = (Vec::new(), HashMap::new());
    for token in tokens {
        match token.text {
            "[" => open.push(token.offset),
            "]" => opening_of.extend(open.pop().map(|opening| (token.offset, opening))),
            _ => {}
        }
    }
    let mut insertions = Vec::new();
    for (handle, function) in module.functions.iter() {
        for (access, expression) in function.expressions.iter() {
            if let Expression::Access { base, .. } = *expression
                && let Ok(IndexableLength::Known(length)) = info[handle][base]
                    .ty
                    .inner_with(&module.types)
                    .indexable_length_resolved(module)
                && let Some(closing) =
                    function.expressions.get_span(access).to_range().map(|span| span.end - 1)
                && let Some(opening) = opening_of.remove(&closing)
            {
                insertions.extend([
                    (opening + 1, "db_index(u32(".to_owned()),
                    (closing, format!("), {}u)", length - 1)),
                ]);
            }
        }
    }
    insertions.sort();
    let (mut clamped, mut done) = (String::new(), 0);
    for (offset, text) in &insertions {
        clamped.extend([&source[done..*offset], text]);
        done = *offset;
    }
    clamped + &source[done..]
}
