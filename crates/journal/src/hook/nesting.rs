//! Bounds the depth of the syntax tree, because naga and the drivers recurse over it.
//!
//! A chain such as `a + b + c` or `else if` nests as surely as brackets do, so the depth of an
//! expression or statement is at most its links plus the depth of its deepest bracket.

use super::Fault;
use super::tokens::Token;

const MAX_DEPTH: usize = 128;

/// A bracket takes several of naga's stack frames.
const BRACKET_DEPTH: usize = 4;

/// GLSL spells `%` with each operand twice, so nested ones double the text each time.
const REMAINDER_DEPTH: usize = 12;

/// The inside of one pair of brackets: a list of expressions or statements.
#[derive(Default)]
struct List {
    /// The depth of the deepest item that has ended.
    deepest_item: usize,
    /// Of the current item.
    links: usize,
    /// Of the current item.
    deepest_bracket: usize,
    /// Commas still to come in `array<T, N>` and the like, which end no item.
    template_commas: usize,
}

impl List {
    fn depth(&self) -> usize {
        self.deepest_item.max(self.links + self.deepest_bracket)
    }

    fn end_item(&mut self) {
        *self = Self { deepest_item: self.depth(), ..Self::default() };
    }
}

pub(super) fn check(tokens: &[Token<'_>]) -> Result<(), Fault> {
    let mut list = List::default();
    let mut outer_lists = Vec::new();
    // What the lists around this one add to its depth.
    let mut outer_depth = 0;
    for (index, &token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).map_or("", |next| next.text);
        match token.text {
            "(" | "[" | "{" => {
                list.links += usize::from(token.text == "[");
                outer_depth += list.links + BRACKET_DEPTH;
                outer_lists.push((token, std::mem::take(&mut list)));
            }
            ")" | "]" | "}" => {
                let depth = list.depth() + BRACKET_DEPTH;
                list = match outer_lists.pop() {
                    Some((opener, outer)) if closer_of(opener) == token.text => outer,
                    Some((opener, _)) => return Err(unclosed(opener)),
                    None => {
                        return Err(token.fault(format!("this `{}` closes nothing", token.text)));
                    }
                };
                outer_depth -= list.links + BRACKET_DEPTH;
                list.deepest_bracket = list.deepest_bracket.max(depth);
                if token.text == "}" && next != "else" {
                    list.end_item();
                }
            }
            "array" | "ptr" if next == "<" => list.template_commas += 1,
            "," if list.template_commas > 0 => list.template_commas -= 1,
            "," | ";" => list.end_item(),
            "%" => list.links += REMAINDER_DEPTH,
            "else" => list.links += BRACKET_DEPTH,
            "+" | "-" | "*" | "/" | "&" | "|" | "^" | "<" | ">" | "=" | "!" | "~" | "." => {
                list.links += 1;
            }
            _ => {}
        }
        if list.depth() + outer_depth > MAX_DEPTH {
            return Err(token.fault("this is nested too deeply: split it with `let` or a function"));
        }
    }
    outer_lists.pop().map_or(Ok(()), |(opener, _)| Err(unclosed(opener)))
}

fn closer_of(opener: Token<'_>) -> &'static str {
    match opener.text {
        "(" => ")",
        "[" => "]",
        _ => "}",
    }
}

fn unclosed(opener: Token<'_>) -> Fault {
    opener.fault(format!("this `{}` has no `{}`", opener.text, closer_of(opener)))
}
