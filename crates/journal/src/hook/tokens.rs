//! Just enough of WGSL's lexical rules to look at names and nesting before naga, whose lexer is
//! private, recurses into them.

use super::Fault;

/// A word, a number, or one other character.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) offset: usize,
}

impl Token<'_> {
    pub(super) fn fault(self, message: impl Into<String>) -> Fault {
        Fault::at(self.offset, message)
    }
}

/// The tokens of `source`, without blanks and comments.
pub(super) fn split(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let run_of = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let (length, is_token) = match first {
            '/' if rest.starts_with("//") => (run_of(|c| !ends_line(c)), false),
            '/' if rest.starts_with("/*") => (block_comment_length(rest), false),
            '0'..='9' => (run_of(|c| is_in_word(c) || c == '.'), true),
            _ if is_in_word(first) => (run_of(is_in_word), true),
            _ => (first.len_utf8(), !is_blank(first)),
        };
        if is_token {
            tokens.push(Token { text: &rest[..length], offset: source.len() - rest.len() });
        }
        rest = &rest[length..];
    }
    tokens
}

fn ends_line(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(c: char) -> bool {
    ends_line(c) || matches!(c, ' ' | '\t' | '\u{200e}' | '\u{200f}')
}

fn is_in_word(c: char) -> bool {
    c == '_' || c.is_ascii_alphanumeric() || !(c.is_ascii() || is_blank(c))
}

/// Block comments nest. One that never ends takes all of `text`.
fn block_comment_length(text: &str) -> usize {
    let (mut depth, mut length) = (1, 2);
    while depth > 0 && length < text.len() {
        let (change, step) = match text.as_bytes()[length..] {
            [b'/', b'*', ..] => (1, 2),
            [b'*', b'/', ..] => (-1, 2),
            _ => (0, 1),
        };
        depth += change;
        length += step;
    }
    length
}
