//! Rewrites a hook that has been checked, so that it means the same to every driver.

use std::collections::HashMap;
use std::ops::Range;

use naga::proc::IndexableLength;
use naga::valid::ModuleInfo;
use naga::{Expression, Module};

use super::tokens::Token;

/// A range of bytes, and what replaces it.
type Splice = (Range<usize>, String);

pub(super) fn rewrite(
    source: &str,
    tokens: &[Token<'_>],
    module: &Module,
    info: &ModuleInfo,
) -> String {
    let mut splices = clamp_indices(tokens, module, info);
    splices.extend(drop_locations(tokens));
    splices.sort_by_key(|(range, _)| range.start);
    let (mut rewritten, mut done) = (String::new(), 0);
    for (range, text) in &splices {
        rewritten.extend([&source[done..range.start.max(done)], text]);
        done = range.end.max(done);
    }
    rewritten + &source[done..]
}

/// Here a location is the number of an attribute, which a float and an integer may share. Browsers
/// refuse that.
fn drop_locations(tokens: &[Token<'_>]) -> impl Iterator<Item = Splice> {
    let starts = (0..tokens.len()).filter(|&at| {
        matches!(tokens[at..], [Token { text: "@", .. }, Token { text: "location", .. }, ..])
    });
    starts.filter_map(|at| {
        let mut depth = 0;
        let closing = tokens[at + 2..].iter().find(|token| {
            depth += i32::from(token.text == "(") - i32::from(token.text == ")");
            depth == 0
        })?;
        Some((tokens[at].offset..closing.offset + 1, " ".to_owned()))
    })
}

/// Holds each index that is not a constant to the last element. wgpu would do so, but naga's GLSL
/// has no such checks, and OpenGL may then read anything or crash.
fn clamp_indices(tokens: &[Token<'_>], module: &Module, info: &ModuleInfo) -> Vec<Splice> {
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
                    (opening + 1..opening + 1, "db_index(u32(".to_owned()),
                    (closing..closing, format!("), {}u)", length - 1)),
                ]);
            }
        }
    }
    insertions
}
